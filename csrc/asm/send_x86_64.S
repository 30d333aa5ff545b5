/* send_x86_64.S: the cached send. dispatch/cache.h describes the tables.
 *
 * Only r10 and r11 are free. At the jump to a bucket's IMP, r10 points at the buckets, and the zero
 * flag is set for a plain send and clear for a _stret one. The runtime's own stand-ins for an IMP
 * need both. A miss leaves with the class to search in r10. */
#ifdef __x86_64__
#include "macros.h"

/* The receiver of a super send replaces the objc_super that it came in. */
.macro JUMP_TO_IMP self, super, stret
.if \super
    mov     (\self), \self
.endif
.if \stret
    test    %r10, %r10
.endif
    jmp     *8(%r10,%r11)
.endm

.macro LOAD_CLASS self, super
.if \super
    mov     8(\self), %r10
.if \super == 2
    mov     CLASS_SUPERCLASS_OFFSET(%r10), %r10
.endif
.else
    movabs  $ISA_CLASS_MASK, %r10
    and     (\self), %r10
.endif
.endm

/* With the class in r10. `super` is 0, 1 for Super, or 2 for Super2. */
.macro FIRST_PROBE self, selector, selector32, super, stret
    mov     CLASS_CACHE_OFFSET(%r10), %r10
    mov     %r10, %r11
    shr     $(CACHE_MASK_SHIFT - BUCKET_SHIFT), %r11
    and     \selector32, %r11d
    shl     $(64 - CACHE_MASK_SHIFT), %r10
    shr     $(64 - CACHE_MASK_SHIFT), %r10
    cmp     (%r10,%r11), \selector
    jne     1f
    JUMP_TO_IMP \self, \super, \stret
.endm

.macro LATER_PROBES self, selector, super, stret
1:  test    $(BUCKET_SIZE - 1), %r11b   /* not a registered selector */
    jnz     6f
    add     $BUCKET_SIZE, %r11d
    cmp     (%r10,%r11), \selector
    jne     3f
    JUMP_TO_IMP \self, \super, \stret

3:  sub     $BUCKET_SIZE, %r11d
2:  cmpq    $BUCKET_SEALED, (%r10,%r11)
    jbe     4f
    add     CACHE_STEP_OFFSET(%r10), %r11d
    and     CACHE_OFFSET_MASK_OFFSET(%r10), %r11d
    cmp     (%r10,%r11), \selector
    jne     2b
    JUMP_TO_IMP \self, \super, \stret

4:  jne     6f
    mov     \selector, %r11
    imul    CACHE_MULTIPLIER_OFFSET(%r10), %r11
    shr     $SEALED_HASH_SHIFT, %r11
    and     CACHE_OFFSET_MASK_OFFSET(%r10), %r11
    add     $BUCKET_SIZE, %r11
    cmp     (%r10,%r11), \selector
    jne     6f
    JUMP_TO_IMP \self, \super, \stret

6:
.if \super
    LOAD_CLASS \self, \super
    mov     (\self), \self
.else
    xor     %r10d, %r10d                /* the receiver's own */
.endif
.if \stret
    jmp     *objcrt_send_miss_stret@GOTPCREL(%rip)
.else
    jmp     *objcrt_send_miss@GOTPCREL(%rip)
.endif
.endm

/* A message to nil gives zero, on the x87 stack too if the result goes there. The rare cases are in
 * an order that keeps the fast path's branches short, and so the path within one cache line. */
.macro SEND name, self, self32, self8, selector, selector32, stret, x87_results
SEND_FUNCTION \name
    test    \self, \self
    jz      8f
    test    $1, \self8
    jnz     9f
    LOAD_CLASS \self, 0
7:  FIRST_PROBE \self, \selector, \selector32, 0, \stret

8:
.if \stret
    mov     %rdi, %rax
.else
.rept \x87_results
    fldz
.endr
    xor     %eax, %eax
    xor     %edx, %edx
    xorps   %xmm0, %xmm0
    xorps   %xmm1, %xmm1
.endif
    ret

9:  mov     objc_debug_taggedpointer_classes@GOTPCREL(%rip), %r10
    mov     \self32, %r11d
    and     $TAG_SLOT_MASK, %r11d
    mov     (%r10,%r11,8), %r10
    cmp     OBJC_CLASS_$___NSUnrecognizedTaggedPointer@GOTPCREL(%rip), %r10
    jne     7b
    mov     objc_debug_taggedpointer_ext_classes@GOTPCREL(%rip), %r10
    mov     \self32, %r11d
    shr     $TAG_EXTENDED_SHIFT, %r11d
    and     $TAG_EXTENDED_MASK, %r11d
    mov     (%r10,%r11,8), %r10
    jmp     7b

    .p2align 6                          /* the second probe has one cache line too */
    LATER_PROBES \self, \selector, 0, \stret
END \name
.endm

.macro SEND_SUPER name, self, selector, selector32, super, stret
SEND_FUNCTION \name
    LOAD_CLASS \self, \super
    FIRST_PROBE \self, \selector, \selector32, \super, \stret
    LATER_PROBES \self, \selector, \super, \stret
END \name
.endm

SEND objc_msgSend,        %rdi, %edi, %dil, %rsi, %esi, 0, 0
SEND objc_msgSend_fpret,  %rdi, %edi, %dil, %rsi, %esi, 0, 1
SEND objc_msgSend_fp2ret, %rdi, %edi, %dil, %rsi, %esi, 0, 2
SEND objc_msgSend_stret,  %rsi, %esi, %sil, %rdx, %edx, 1, 0

SEND_SUPER objc_msgSendSuper,        %rdi, %rsi, %esi, 1, 0
SEND_SUPER objc_msgSendSuper2,       %rdi, %rsi, %esi, 2, 0
SEND_SUPER objc_msgSendSuper_stret,  %rsi, %rdx, %edx, 1, 1
SEND_SUPER objc_msgSendSuper2_stret, %rsi, %rdx, %edx, 2, 1

#else
.section .note.GNU-stack, "", %progbits
#endif
