/* catch.S: call_catching(context, body), the frame behind objcrt_try. Its personality resumes at
 * the landing pad with the exception in the result register. */
#include "macros.h"

#define PC_RELATIVE_32 0x1b

.hidden call_catching_landing_pad
.globl call_catching_landing_pad

INTERNAL call_catching
    .cfi_personality PC_RELATIVE_32, catch_all_personality
#ifdef __x86_64__
    push    %rax
    .cfi_def_cfa_offset 16
    call    *%rsi
    xor     %eax, %eax
call_catching_landing_pad:
    pop     %rcx
    .cfi_def_cfa_offset 8
#else
    stp     x29, x30, [sp, #-16]!
    .cfi_def_cfa_offset 16
    .cfi_offset x29, -16
    .cfi_offset x30, -8
    mov     x29, sp
    blr     x1
    mov     x0, #0
call_catching_landing_pad:
    ldp     x29, x30, [sp], #16
    .cfi_def_cfa_offset 0
    .cfi_restore x29
    .cfi_restore x30
#endif
    ret
END call_catching
