/* miss_aarch64.S: the ways out of a send into C. Each saves every argument register (x8, the result
 * buffer, among them), asks C for a function, restores them and jumps there. */
#ifdef __aarch64__
#include "macros.h"

#define SAVED_X0 16
#define FRAME_SIZE 224

.macro MOVE_ARGUMENTS pair, single
    \pair   x0, x1, [sp, #SAVED_X0]
    \pair   x2, x3, [sp, #32]
    \pair   x4, x5, [sp, #48]
    \pair   x6, x7, [sp, #64]
    \single x8, [sp, #80]
    \pair   q0, q1, [sp, #96]
    \pair   q2, q3, [sp, #128]
    \pair   q4, q5, [sp, #160]
    \pair   q6, q7, [sp, #192]
.endm

.macro SAVE_ARGUMENTS
    stp     x29, x30, [sp, #-FRAME_SIZE]!
    .cfi_def_cfa_offset FRAME_SIZE
    .cfi_offset x29, -FRAME_SIZE
    .cfi_offset x30, -FRAME_SIZE + 8
    mov     x29, sp
    MOVE_ARGUMENTS stp, str
.endm

.macro RESTORE_ARGUMENTS_AND_JUMP
    mov     x17, x0
    MOVE_ARGUMENTS ldp, ldr
    ldp     x29, x30, [sp], #FRAME_SIZE
    .cfi_def_cfa_offset 0
    .cfi_restore x29
    .cfi_restore x30
    br      x17
.endm

FUNCTION objcrt_send_miss
.Lmiss:
    SAVE_ARGUMENTS
    mov     x2, x15
    bl      lookup_for_send
    RESTORE_ARGUMENTS_AND_JUMP
END objcrt_send_miss

.irp name, send_invalidated, send_to_empty_cache
INTERNAL \name
    b       .Lmiss
END \name
.endr

.hidden forward_from_cache
.irp name, forward_from_cache, _objc_msgForward
FUNCTION \name
    adrp    x17, forward_handler
    ldr     x17, [x17, :lo12:forward_handler]
    br      x17
END \name
.endr

INTERNAL forward_default
    SAVE_ARGUMENTS
    add     x0, sp, #SAVED_X0
    mov     w2, #0
    bl      forward_choose
    RESTORE_ARGUMENTS_AND_JUMP
END forward_default

FUNCTION method_invoke
    ldr     x17, [x1, #METHOD_IMP_OFFSET]
    ldr     x1, [x1]
    br      x17
END method_invoke

#else
.section .note.GNU-stack, "", %progbits
#endif
