/* miss_x86_64.S: the ways out of a send into C. Each saves every argument register, asks C for a
 * function, restores them and jumps there. send_x86_64.S says what r10 and the zero flag hold. */
#ifdef __x86_64__
#include "macros.h"

/* The frame, below rbp. The vector registers are at rsp, 64 bytes apart. */
#define SAVED_RDI -8
#define SAVED_RSI -16
#define SAVED_RDX -24
#define SAVED_RCX -32
#define SAVED_R8 -40
#define SAVED_R9 -48
#define SAVED_RAX -56
#define SAVED_WIDTH -64
#define SAVED_CLASS -72
#define FRAME_SIZE (80 + 8 * 64)

/* Bits of xgetbv's answer. */
#define YMM_IN_USE 0x04
#define ZMM_IN_USE 0x40

.macro SAVE_VECTORS move, kind
.irp n, 0, 1, 2, 3, 4, 5, 6, 7
    \move   %\kind\n, \n * 64(%rsp)
.endr
.endm

.macro RESTORE_VECTORS move, kind
.irp n, 0, 1, 2, 3, 4, 5, 6, 7
    \move   \n * 64(%rsp), %\kind\n
.endr
.endm

/* The C library clears the upper parts of vector registers, so they are saved too. But only when
 * they are in use, because touching them slows the SSE code that follows. */
.macro MOVE_VECTORS action
    testb   $ZMM_IN_USE, SAVED_WIDTH(%rbp)
    jnz     2f
    testb   $YMM_IN_USE, SAVED_WIDTH(%rbp)
    jnz     1f
    \action movaps, xmm
    jmp     3f
1:  \action vmovups, ymm
    jmp     3f
2:  \action vmovups, zmm
3:
.endm

.macro SAVE_INTEGERS
    push    %rbp
    .cfi_def_cfa_offset 16
    .cfi_offset %rbp, -16
    mov     %rsp, %rbp
    .cfi_def_cfa_register %rbp
    sub     $FRAME_SIZE, %rsp
    mov     %rdi, SAVED_RDI(%rbp)
    mov     %rsi, SAVED_RSI(%rbp)
    mov     %rdx, SAVED_RDX(%rbp)
    mov     %rcx, SAVED_RCX(%rbp)
    mov     %r8, SAVED_R8(%rbp)
    mov     %r9, SAVED_R9(%rbp)
    mov     %rax, SAVED_RAX(%rbp)
.endm

.macro SAVE_WHOLE_VECTORS
    xor     %eax, %eax
    cmpl    $VECTORS_ARE_AVX, cpu_vector_mode(%rip)
    jb      1f
    mov     $YMM_IN_USE, %eax
    je      1f
    mov     $1, %ecx
    xgetbv
1:  mov     %eax, SAVED_WIDTH(%rbp)
    MOVE_VECTORS SAVE_VECTORS
.endm

/* Moves the function that C returned to r11. */
.macro RESTORE_ARGUMENTS
    mov     %rax, %r11
    MOVE_VECTORS RESTORE_VECTORS
    mov     SAVED_RDI(%rbp), %rdi
    mov     SAVED_RSI(%rbp), %rsi
    mov     SAVED_RDX(%rbp), %rdx
    mov     SAVED_RCX(%rbp), %rcx
    mov     SAVED_R8(%rbp), %r8
    mov     SAVED_R9(%rbp), %r9
    mov     SAVED_RAX(%rbp), %rax
    leave
    .cfi_def_cfa %rsp, 8
    .cfi_same_value %rbp
.endm

.macro LOOK_UP function, receiver, selector
    mov     \receiver(%rbp), %rdi
    mov     \selector(%rbp), %rsi
    mov     SAVED_CLASS(%rbp), %rdx
    call    \function
.endm

/* `set_flag` leaves the zero flag as the send had it. */
.macro MISS name, receiver, selector, set_flag
FUNCTION \name
.L\name:
    SAVE_INTEGERS
    mov     %r10, SAVED_CLASS(%rbp)
    movl    $0, SAVED_WIDTH(%rbp)
    SAVE_VECTORS movaps, xmm
    LOOK_UP lookup_staying_inside, \receiver, \selector
    test    %rax, %rax
    jnz     4f
    RESTORE_VECTORS movaps, xmm
    SAVE_WHOLE_VECTORS
    LOOK_UP lookup_for_send, \receiver, \selector
4:  RESTORE_ARGUMENTS
    \set_flag %r11, %r11
    jmp     *%r11
END \name
.endm

MISS objcrt_send_miss, SAVED_RDI, SAVED_RSI, cmp
MISS objcrt_send_miss_stret, SAVED_RSI, SAVED_RDX, test

INTERNAL send_invalidated
    mov     CACHE_OWNER_OFFSET(%r10), %r10
    je      .Lobjcrt_send_miss
    jmp     .Lobjcrt_send_miss_stret
END send_invalidated

/* Only a null selector matches the empty cache's bucket. */
INTERNAL send_to_empty_cache
    mov     $0, %r10d
    je      .Lobjcrt_send_miss
    jmp     .Lobjcrt_send_miss_stret
END send_to_empty_cache

INTERNAL forward_from_cache
    jne     1f
    jmp     *forward_handler(%rip)
1:  jmp     *forward_handler_stret(%rip)
END forward_from_cache

FUNCTION _objc_msgForward
    jmp     *forward_handler(%rip)
END _objc_msgForward

FUNCTION _objc_msgForward_stret
    jmp     *forward_handler_stret(%rip)
END _objc_msgForward_stret

.macro FORWARD name, receiver, selector, stret
INTERNAL \name
    SAVE_INTEGERS
    SAVE_WHOLE_VECTORS
    lea     \receiver(%rbp), %rdi
    mov     \selector(%rbp), %rsi
    mov     $\stret, %edx
    call    forward_choose
    RESTORE_ARGUMENTS
    jmp     *%r11
END \name
.endm

FORWARD forward_default, SAVED_RDI, SAVED_RSI, 0
FORWARD forward_default_stret, SAVED_RSI, SAVED_RDX, 1

.macro INVOKE name, method
FUNCTION \name
    mov     METHOD_IMP_OFFSET(\method), %r11
    mov     (\method), \method
    jmp     *%r11
END \name
.endm

INVOKE method_invoke, %rsi
INVOKE method_invoke_stret, %rdx

#else
.section .note.GNU-stack, "", %progbits
#endif
