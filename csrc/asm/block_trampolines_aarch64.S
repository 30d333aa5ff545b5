/* Turns a method call, (self, _cmd, ...), into a block call, (block, self, ...).
 * This is data: it runs only where it has been copied to. */
#ifdef __aarch64__
#include "asm/block_trampolines.h"

    .section .rodata
    .balign TRAMPOLINE_SIZE
    .globl  block_trampoline_template
    .hidden block_trampoline_template
block_trampoline_template:
0:  mov     x1, x0
    ldr     x0, 0b + TRAMPOLINE_RUN_SIZE
    ldr     x16, [x0, #BLOCK_INVOKE_OFFSET]
    br      x16
    .org    0b + TRAMPOLINE_SIZE
#endif

    .section .note.GNU-stack, "", %progbits
