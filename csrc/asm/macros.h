/* macros.h: how the assembly files declare their functions. */
#ifndef ASM_MACROS_H
#define ASM_MACROS_H

#include "layout.h"

/* clang-format off */
.macro FUNCTION name, alignment=4
    .text
    .p2align \alignment
    .globl \name
    .type \name, %function
\name:
    .cfi_startproc
.endm

.macro INTERNAL name
    .hidden \name
    FUNCTION \name
.endm

.macro END name
    .cfi_endproc
    .size \name, . - \name
.endm

/* A jump to distant code is slower to predict, so each image links a hidden copy of the send
 * functions. Each starts a cache line, which its fast path fits in. */
.macro SEND_FUNCTION name
#ifdef OBJCRT_LOCAL_COPY
    .hidden \name
#endif
    FUNCTION \name, 6
.endm

.section .note.GNU-stack, "", %progbits
/* clang-format on */

#endif
