/* block_trampolines.h: the layout that the trampolines and imp_implementationWithBlock agree on.
 *
 * A bank is a run of identical trampolines followed by an equal run of data. Each trampoline finds
 * its block exactly one run ahead of itself, so a single template serves for all of them. */
#ifndef ASM_BLOCK_TRAMPOLINES_H
#define ASM_BLOCK_TRAMPOLINES_H

#define TRAMPOLINE_RUN_SIZE 65536 /* the largest page size of either CPU */
#define BLOCK_INVOKE_OFFSET 16

#ifdef __x86_64__
#define TRAMPOLINE_SIZE 32
#define TRAMPOLINE_STRET_ENTRY 16
#else
#define TRAMPOLINE_SIZE 16
#define TRAMPOLINE_STRET_ENTRY 0 /* the result's address has a register of its own */
#endif

#ifndef __ASSEMBLER__
extern const char block_trampoline_template[TRAMPOLINE_SIZE];
#endif

#endif
