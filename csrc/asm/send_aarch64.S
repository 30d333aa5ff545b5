/* send_aarch64.S: the cached send. dispatch/cache.h describes the tables.
 *
 * At the jump to a bucket's IMP, and at a miss, x15 holds the class to search. A bucket's two words
 * may be seen in either order, since its IMP is always safe to jump to. */
#ifdef __aarch64__
#include "macros.h"

.macro LOAD_ADDRESS register, symbol
    adrp    \register, :got:\symbol
    ldr     \register, [\register, :got_lo12:\symbol]
.endm

.macro LOOK_UP
    ldr     x10, [x15, #CLASS_CACHE_OFFSET]
    and     x11, x1, x10, lsr #(CACHE_MASK_SHIFT - BUCKET_SHIFT)
    and     x10, x10, #((1 << CACHE_MASK_SHIFT) - 1)
    and     x11, x11, #-BUCKET_SIZE
    add     x12, x10, x11
    ldp     x9, x17, [x12]
    cmp     x9, x1
    b.ne    1f
    br      x17

1:  ldp     x13, x17, [x12, #BUCKET_SIZE]
    cmp     x13, x1
    b.ne    2f
    br      x17

2:  cbz     x9, 3f
    ldur    x12, [x10, #CACHE_OFFSET_MASK_OFFSET]
    cmp     x9, #BUCKET_SEALED
    b.eq    4f
    ldur    w9, [x10, #CACHE_STEP_OFFSET]
    add     x11, x11, x9
    and     x11, x11, x12
    add     x12, x10, x11
    ldp     x9, x17, [x12]
    cmp     x9, x1
    b.ne    2b
    br      x17

4:  ldur    x11, [x10, #CACHE_MULTIPLIER_OFFSET]
    mul     x11, x11, x1
    and     x11, x12, x11, lsr #SEALED_HASH_SHIFT
    add     x12, x10, x11
    ldp     x9, x17, [x12, #BUCKET_SIZE]
    cmp     x9, x1
    b.ne    3f
    br      x17

3:  LOAD_ADDRESS x17, objcrt_send_miss
    br      x17
.endm

SEND_FUNCTION objc_msgSend
    cbz     x0, 8f
    tbnz    x0, #0, 9f
    ldr     x15, [x0]
    and     x15, x15, #ISA_CLASS_MASK
7:  LOOK_UP

8:  mov     x1, #0
    movi    v0.2d, #0
    movi    v1.2d, #0
    movi    v2.2d, #0
    movi    v3.2d, #0
    ret

9:  LOAD_ADDRESS x10, objc_debug_taggedpointer_classes
    and     x11, x0, #TAG_SLOT_MASK
    ldr     x15, [x10, x11, lsl #3]
    LOAD_ADDRESS x10, OBJC_CLASS_$___NSUnrecognizedTaggedPointer
    cmp     x15, x10
    b.ne    7b
    LOAD_ADDRESS x10, objc_debug_taggedpointer_ext_classes
    lsr     x11, x0, #TAG_EXTENDED_SHIFT
    and     x11, x11, #TAG_EXTENDED_MASK
    ldr     x15, [x10, x11, lsl #3]
    b       7b
END objc_msgSend

SEND_FUNCTION objc_msgSendSuper
    ldp     x0, x15, [x0]
    LOOK_UP
END objc_msgSendSuper

SEND_FUNCTION objc_msgSendSuper2
    ldp     x0, x15, [x0]
    ldr     x15, [x15, #CLASS_SUPERCLASS_OFFSET]
    LOOK_UP
END objc_msgSendSuper2

#else
.section .note.GNU-stack, "", %progbits
#endif
