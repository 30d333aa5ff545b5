/* Turns a method call, (self, _cmd, ...), into a block call, (block, self, ...).
 * This is data: it runs only where it has been copied to. */
#ifdef __x86_64__
#include "asm/block_trampolines.h"

    .section .rodata
    .balign TRAMPOLINE_SIZE
    .globl  block_trampoline_template
    .hidden block_trampoline_template
block_trampoline_template:
0:  mov     %rdi, %rsi
    mov     0b + TRAMPOLINE_RUN_SIZE(%rip), %rdi
    jmp     *BLOCK_INVOKE_OFFSET(%rdi)

    /* The same, with the result's address in front. */
    .org    0b + TRAMPOLINE_STRET_ENTRY, 0xcc
    mov     %rsi, %rdx
    mov     0b + TRAMPOLINE_RUN_SIZE(%rip), %rsi
    jmp     *BLOCK_INVOKE_OFFSET(%rsi)
    .org    0b + TRAMPOLINE_SIZE, 0xcc
#endif

    .section .note.GNU-stack, "", %progbits
