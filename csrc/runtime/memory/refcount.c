#include "runtime/memory/refcount.h"

#include "runtime/blocks/block.h"
#include "runtime/dispatch/cache.h"
#include "runtime/memory/dealloc.h"
#include "runtime/memory/weak_table.h"

/* After losing a race for an isa, a thread stays away for this many pauses. The winner then gets
 * through many retains and releases before the cache line moves again. */
enum { CONTENTION_PAUSES = 16 };

struct side_table side_tables[STRIPE_COUNT] = STRIPES(SIDE_TABLE);

static void back_off(void)
{
    for (int i = 0; i < CONTENTION_PAUSES; i++)
        objcrt_spin_pause();
}

static uintptr_t with_extra_rc(uintptr_t isa, uintptr_t extra_rc)
{
    return (isa & (ISA_RC_ONE - 1)) | extra_rc << ISA_RC_SHIFT;
}

/* Its count is in its own flags, and a second one in the side table would not keep it alive. */
static bool is_heap_block(uintptr_t isa)
{
    return isa == (uintptr_t)OBJCRT_CLASS(__NSMallocBlock__);
}

static bool raw_try_retain(id object, Class cls)
{
    if (is_heap_block((uintptr_t)cls))
        return _Block_tryRetain(object);
    HOLD_AGAIN(&side_table_for(object)->lock);
    struct side_count *entry = side_count_add_locked(object);
    if (entry->deallocating)
        return false;
    entry->count++;
    OBJCRT_PROBE(RETAIN, object, cls, NULL, entry->count + 1UL);
    return true;
}

/* Leaves half of a full inline count in place, so that neither direction comes here again soon. */
static bool try_retain_by_overflowing(id object, uintptr_t isa)
{
    HOLD_AGAIN(&side_table_for(object)->lock);
    uintptr_t halved = with_extra_rc(isa, ISA_RC_HALF) | ISA_HAS_SIDETABLE_RC;
    if (!compare_and_swap(isa_word(object), &isa, halved))
        return false;
    struct side_count *entry = side_count_add_locked(object);
    entry->count += ISA_RC_HALF;
    OBJCRT_PROBE(RETAIN, object, isa_class(isa), NULL, ISA_RC_HALF);
    OBJCRT_PROBE(RETAIN_OVERFLOW, object, isa_class(isa), NULL, entry->count);
    return true;
}

bool root_try_retain_slow(id object)
{
    for (;; back_off()) {
        uintptr_t isa = isa_load(object);
        if (isa_is_raw(isa))
            return isa_is_of_class(isa) || raw_try_retain(object, isa_class(isa));
        if (isa_is_deallocating(isa))
            return false;
        if (isa_extra_rc(isa) == ISA_RC_MAX) {
            if (try_retain_by_overflowing(object, isa))
                return true;
        } else if (compare_and_swap(isa_word(object), &isa, isa + ISA_RC_ONE)) {
            OBJCRT_PROBE(RETAIN, object, isa_class(isa), NULL, isa_extra_rc(isa) + 1);
            return true;
        }
    }
}

/* A scheduler may run other threads here, between the load of a pointer and its use. */
static bool survives_probe(id object, uintptr_t retains)
{
    if (!objcrt_mode_is_on(OBJCRT_MODE_PROBES))
        return true;
    OBJCRT_PROBE(WILL_COUNT, object, class_of(object), NULL, retains);
    return !class_has_flag(class_of(object), RW_ZOMBIE);
}

NOINLINE static id root_retain_slow(id object)
{
    if (survives_probe(object, 1))
        root_try_retain_slow(object);
    return object;
}

ALWAYS_INLINE id root_retain(id object, uintptr_t isa)
{
    return isa_try_increment(object, isa) ? object : root_retain_slow(object);
}

static bool raw_release_was_last(id object, Class cls)
{
    HOLD_AGAIN(&side_table_for(object)->lock);
    struct side_count *entry = side_count_add_locked(object);
    if (entry->deallocating)
        return false;
    OBJCRT_PROBE(RELEASE, object, cls, NULL, entry->count);
    if (entry->count == 0) {
        entry->deallocating = true;
        return true;
    }
    if (--entry->count == 0 && !entry->has_host_state)
        side_count_remove_locked(entry);
    return false;
}

/* The side table holds a multiple of half the inline range, so a borrow never ends the object. */
static bool try_release_by_borrowing(id object, uintptr_t isa)
{
    HOLD_AGAIN(&side_table_for(object)->lock);
    struct side_count *entry = side_count_find_locked(object);
    if (entry == NULL)
        return false;
    uintptr_t left = entry->count - ISA_RC_HALF;
    uintptr_t refilled = with_extra_rc(left ? isa : isa & ~ISA_HAS_SIDETABLE_RC, ISA_RC_HALF - 1);
    if (!compare_and_swap(isa_word(object), &isa, refilled))
        return false;
    entry->count = left;
    if (left == 0)
        side_count_remove_locked(entry);
    OBJCRT_PROBE(RELEASE, object, isa_class(isa), NULL, ISA_RC_HALF - 1);
    OBJCRT_PROBE(RELEASE_BORROW, object, isa_class(isa), NULL, left);
    return true;
}

static bool root_release_was_last(id object)
{
    for (;; back_off()) {
        uintptr_t isa = isa_load(object);
        if (isa_is_raw(isa))
            return !isa_is_of_class(isa) && raw_release_was_last(object, isa_class(isa));
        if (isa_is_deallocating(isa))
            return false;
        if (isa_extra_rc(isa) == 0) {
            if (try_release_by_borrowing(object, isa))
                return false;
        } else if (host_takes_last_reference(object, isa)) {
            return false;
        } else if (compare_and_swap(isa_word(object), &isa, isa - ISA_RC_ONE)) {
            OBJCRT_PROBE(RELEASE, object, isa_class(isa), NULL, isa_extra_rc(isa) - 1);
            return isa_is_deallocating(isa - ISA_RC_ONE);
        }
    }
}

NOINLINE static void root_release_slow(id object)
{
    if (is_heap_block(isa_load(object)))
        _Block_release(object);
    else if (survives_probe(object, 0) && root_release_was_last(object))
        dealloc_start(object);
}

/* For when isa_try_decrement has declined. */
ALWAYS_INLINE void root_release_last(id object, uintptr_t isa, uintptr_t class_bits)
{
    /* With the only reference in hand, and no host or registry through which another thread could
     * get one, only a weak load can race with this release. */
    const uintptr_t count = ~(ISA_HAS_SIDETABLE_RC - 1);
    if (unlikely((isa & (count | ISA_HAS_HOST_STATE)) != ISA_RC_ONE) || objcrt_mode_is_on(~0U)) {
        root_release_slow(object);
    } else if (unlikely(isa & ISA_WEAKLY_REFERENCED)) {
        weak_entry_prefetch(object);
        if (likely(compare_and_swap(isa_word(object), &isa, isa - ISA_RC_ONE)))
            dealloc_start(object);
        else
            root_release_slow(object);
    } else if (dealloc_is_just_free(isa, load_relaxed(&rw_in_data(class_bits)->traits))) {
        /* An isa with a count in it was made for a realized class. */
        alloc_cache_put(object);
    } else {
        store_relaxed(isa_word(object), isa - ISA_RC_ONE);
        dealloc_start(object);
    }
}

ALWAYS_INLINE bool is_plainly_counted_block(uintptr_t isa)
{
    return is_heap_block(isa) && likely(!load_relaxed(&block_counting_was_changed)) &&
           !objcrt_mode_is_on(OBJCRT_MODE_PROBES);
}

id objcrt_retain_slow(id object)
{
    uintptr_t isa = isa_load(object);
    if (likely(is_plainly_counted_block(isa)))
        return _Block_copy(object);
    return isa_has_default_rr(isa) ? root_retain_slow(object)
                                   : send_from_here(object, isa_class(isa), OBJCRT_SEL("retain"));
}

void objcrt_release_slow(id object)
{
    uintptr_t isa = isa_load(object);
    uintptr_t class_bits = class_data(isa_class(isa));
    if (likely(class_bits & OBJCRT_DATA_HAS_DEFAULT_RR))
        root_release_last(object, isa, class_bits);
    else if (is_plainly_counted_block(isa))
        _Block_release(object);
    else
        send_from_here(object, isa_class(isa), OBJCRT_SEL("release"));
}

id _objc_rootRetain(id object)
{
    return is_tagged(object) ? object : root_retain(object, isa_load(object));
}

void _objc_rootRelease(id object)
{
    if (is_tagged(object))
        return;
    uintptr_t isa = isa_load(object);
    if (!isa_try_decrement(object, isa))
        root_release_last(object, isa, class_data(isa_class(isa)));
}

bool _objc_rootReleaseWasZero(id object)
{
    return !is_tagged(object) && root_release_was_last(object);
}

bool _objc_rootTryRetain(id object)
{
    return is_tagged(object) || root_try_retain(object, isa_load(object));
}

bool root_is_deallocating(id object)
{
    uintptr_t isa = isa_load(object);
    if (!isa_is_raw(isa))
        return isa_is_deallocating(isa);
    if (is_heap_block(isa))
        return _Block_isDeallocating(object);
    HOLD_AGAIN(&side_table_for(object)->lock);
    struct side_count *entry = side_count_find_locked(object);
    return entry && entry->deallocating;
}

bool _objc_rootIsDeallocating(id object)
{
    return !is_tagged(object) && root_is_deallocating(object);
}

NOINLINE static uintptr_t retain_count_with_side_table(id object)
{
    HOLD_AGAIN(&side_table_for(object)->lock);
    uintptr_t isa = isa_load(object);
    struct side_count *entry = side_count_find_locked(object);
    uintptr_t in_table = entry ? entry->count : 0;
    return in_table + (isa_is_raw(isa) ? !(entry && entry->deallocating) : isa_extra_rc(isa));
}

uintptr_t _objc_rootRetainCount(id object)
{
    if (is_tagged(object))
        return INTPTR_MAX;
    uintptr_t isa = isa_load(object);
    if (likely(!isa_is_raw(isa) && !(isa & ISA_HAS_SIDETABLE_RC)))
        return isa_extra_rc(isa);
    return is_heap_block(isa) ? block_retain_count((struct Block_layout *)object)
                              : retain_count_with_side_table(object);
}

bool objc_isUniquelyReferenced(id object)
{
    if (is_nil_or_tagged(object))
        return false;
    uintptr_t isa = isa_load(object);
    if (isa_has_default_rr(isa))
        return !isa_is_of_class(isa) && _objc_rootRetainCount(object) == 1;
    return OBJCRT_SEND(uintptr_t, object, "retainCount") == 1;
}
