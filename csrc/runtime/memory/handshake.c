#include "runtime/memory/handshake.h"

#include "runtime/memory/refcount.h"
#include <objcrt/host.h>

/* Unoptimized code that has cleanups saves the result, jumps to the very next instruction and loads
 * it again before the claim. */
enum { UNOPTIMIZED_CLAIM_DISTANCE = 40 };

#define pool (this_thread.pool)

NOINLINE void autorelease_offer(void)
{
    /* A custom autorelease may itself leave an offer. */
    for (id object; (object = pool.offered);) {
        pool.offered = nil;
        OBJCRT_PROBE(HANDSHAKE_MISS, object, class_of(object), NULL, 0);
        objc_autorelease(object);
    }
}

id objcrt_offer_slow(id object, const char *return_address)
{
    thread_start();
    settle_offer();
    OBJCRT_PROBE(HANDSHAKE_OFFER, object, class_of(object), NULL, 0);
    pool.offered_to = return_address;
    return pool.offered = object;
}

/* Whether the code at a return address is "mov %rax, %rdi" and a call, through a bound PLT entry,
 * to the claim that takes no reference. Each byte is read only once those before it have matched.
 */
NOINLINE static bool caller_drops_result(const char *code)
{
#ifdef __x86_64__
    int32_t offset;
    if (strncmp(code, "\x48\x89\xc7\xe8", 4) != 0)
        return false;
    memcpy(&offset, code + 4, sizeof offset);
    code += CLAIM_DISTANCE + offset;
    code += strncmp(code, "\xf3\x0f\x1e\xfa", 4) == 0 ? 4 : 0; /* endbr64 */
    code += *code == '\xf2';                                   /* bnd */
    if (strncmp(code, "\xff\x25", 2) != 0)
        return false;
    memcpy(&offset, code + 2, sizeof offset);
    return load_relaxed((void *const *)(code + 6 + offset)) ==
           (void *)objc_unsafeClaimAutoreleasedReturnValue;
#else
    return false;
#endif
}

id objcrt_retain_and_offer_slow(id object, const char *return_address)
{
    /* Only a custom retain could tell that a result nobody wants was retained and released. */
    if (!isa_has_default_rr(isa_load(object)) && caller_drops_result(return_address)) {
        settle_offer();
        return object;
    }
    return offer(objcrt_retain_slow(object), return_address);
}

ALWAYS_INLINE bool claim(id object)
{
    if (pool.offered != object || object == nil)
        return false;
    pool.offered = nil;
    OBJCRT_PROBE(HANDSHAKE_CLAIM, object, class_of(object), NULL, 0);
    return true;
}

static bool has_jump_to_next_instruction(const char *code, size_t length)
{
#ifdef __aarch64__
    return memmem(code, length, "\x01\x00\x00\x14", 4);
#else
    return memmem(code, length, "\xe9\x00\x00\x00\x00", 5) || memmem(code, length, "\xeb\x00", 2);
#endif
}

NOINLINE static bool claim_or_settle(id object, size_t distance)
{
    if (distance <= UNOPTIMIZED_CLAIM_DISTANCE &&
        has_jump_to_next_instruction(pool.offered_to, distance) && claim(object))
        return true;
    autorelease_offer();
    return false;
}

ALWAYS_INLINE bool claim_from(id object, const char *return_address)
{
    size_t distance = (uintptr_t)return_address - (uintptr_t)pool.offered_to;
    return likely(distance == CLAIM_DISTANCE && claim(object)) ||
           (pool.offered && claim_or_settle(object, distance));
}

id objcrt_claim_slow(id object, const char *return_address)
{
    return claim_from(object, return_address) ? object : objc_retain(object);
}

/* This form has no marker instruction in front of it on AArch64. */
id objc_claimAutoreleasedReturnValue(id object)
{
    const char *return_address = __builtin_return_address(0);
#ifdef __aarch64__
    return_address += (uintptr_t)return_address - (uintptr_t)pool.offered_to == 4 ? 4 : 0;
#endif
    return objcrt_claim_slow(object, return_address);
}

id objc_unsafeClaimAutoreleasedReturnValue(id object)
{
    if (claim_from(object, __builtin_return_address(0)))
        objc_release(object);
    return object;
}

id objcrt_claim_result(id object)
{
    return claim(object) ? object : objc_retain(object);
}
