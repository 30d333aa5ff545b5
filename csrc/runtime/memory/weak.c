#include "runtime/memory/weak.h"

#include "runtime/classes/initialize.h"
#include "runtime/debug/options.h"
#include "runtime/memory/custom_counting.h"
#include <limits.h>
#include <objcrt/host.h>

/* The thread that has frozen weak loads of objects with host state, or zero. */
static uint32_t freezer;

ALWAYS_INLINE void register_locked(id object, id *variable)
{
    OBJCRT_PROBE(WEAK_REGISTER, object, class_of(object), NULL, variable);
    weak_table_add_locked(object, variable);
}

ALWAYS_INLINE void unregister_locked(id object, id *variable)
{
    weak_entry *entry = weak_entry_find_locked(object);
    if (entry == NULL)
        return;
    OBJCRT_PROBE(WEAK_UNREGISTER, object, class_of(object), NULL, variable);
    weak_table_remove_locked(object, entry, variable);
}

void weak_clear_locked(id object)
{
    lock_assert_held(&side_table_for(object)->lock);
    weak_entry *entry = weak_entry_find_locked(object);
    if (entry == NULL)
        return;
    objcrt_table referrers = weak_entry_view(entry);
    for (size_t i = 0; i < referrers.capacity; i++) {
        id *variable = undisguise(((uintptr_t *)referrers.entries)[i]);
        id held = variable ? load_relaxed(variable) : nil;
        if (held == object) {
            store_release(variable, nil);
            OBJCRT_PROBE(WEAK_CLEAR, object, class_of(object), NULL, variable);
        } else if (held) {
            REPORT(DEBUG_WEAK_ERRORS,
                   "__weak variable at %p holds %p instead of %p. This is probably incorrect use "
                   "of objc_storeWeak() and objc_loadWeak().",
                   (void *)variable, (void *)held, (void *)object);
        }
    }
    weak_table_remove_entry_locked(object, entry);
}

ALWAYS_INLINE objcrt_lock *lock_for(id *variable, id held)
{
    return &side_table_for(is_nil_or_tagged(held) ? (void *)variable : held)->lock;
}

/* Sets the isa's flag, unless the object is deallocating. */
ALWAYS_INLINE bool mark_weakly_referenced_locked(id object)
{
    uintptr_t isa = isa_load(object);
    if (unlikely(isa_is_raw(isa)))
        return !root_is_deallocating(object);
    while (!isa_is_deallocating(isa))
        if ((isa & ISA_WEAKLY_REFERENCED) ||
            compare_and_swap(isa_word(object), &isa, isa | ISA_WEAKLY_REFERENCED))
            return true;
    return false;
}

/* Asks an object that counts its own references. The caller keeps it in memory, so no lock is
 * needed; and no later load will have to run +initialize under one. */
NOINLINE static bool custom_allows_weak_reference(id object)
{
    Class cls = class_of(object);
    class_initialize(cls);
    if (isa_has_default_rr(isa_load(object)))
        return true;
    SEL question = OBJCRT_SEL("allowsWeakReference");
    IMP imp = objcrt_lookup_imp(object, cls, question);
    if (imp == NULL || !OBJCRT_CAST(BOOL(*)(id, SEL), imp)(object, question))
        return false;
    if (isa_is_raw(isa_load(object)))
        tell_raw_object(object, OBJCRT_SEL("_setWeaklyReferenced"));
    return true;
}

NOINLINE static void refuse_dying(id object)
{
    objcrt_complain(OBJCRT_FAULT_WEAK_TO_DYING, object, NULL,
                    "Cannot form weak reference to instance (%p) of class %s. It is possible that "
                    "this object was over-released, or is in the process of deallocation.",
                    (void *)object, object_getClassName(object));
}

enum { HAS_OLD_VALUE = 1, DYING_GIVES_NIL = 2 };

ALWAYS_INLINE id store(id *variable, id object, int how)
{
    bool is_counted = !is_nil_or_tagged(object);
    bool allowed =
        !is_counted || isa_has_default_rr(isa_load(object)) || custom_allows_weak_reference(object);
    if (is_counted)
        weak_entry_prefetch(object);
    objcrt_lock *old_lock, *new_lock;
    id old = nil;
    for (;;) {
        if (how & HAS_OLD_VALUE)
            old = load_acquire(variable);
        old_lock = lock_for(variable, how & HAS_OLD_VALUE ? old : object);
        new_lock = is_counted ? &side_table_for(object)->lock : old_lock;
        lock_acquire_two(old_lock, new_lock);
        if (!(how & HAS_OLD_VALUE) || likely(load_acquire(variable) == old))
            break;
        lock_release_two(old_lock, new_lock);
    }
    if (!is_nil_or_tagged(old))
        unregister_locked(old, variable);
    if (is_counted && (allowed = allowed && mark_weakly_referenced_locked(object)))
        register_locked(object, variable);
    store_release(variable, allowed ? object : nil);
    lock_release_two(old_lock, new_lock);

    if (likely(allowed))
        return object;
    if (!(how & DYING_GIVES_NIL))
        refuse_dying(object);
    return nil;
}

ALWAYS_INLINE id initialize(id *variable, id object, int how)
{
    return is_nil_or_tagged(object) ? (*variable = object) : store(variable, object, how);
}

id objc_storeWeak(id *variable, id object)
{
    return store(variable, object, HAS_OLD_VALUE);
}

id objc_storeWeakOrNil(id *variable, id object)
{
    return store(variable, object, HAS_OLD_VALUE | DYING_GIVES_NIL);
}

id objc_initWeak(id *variable, id object)
{
    return initialize(variable, object, 0);
}

id objc_initWeakOrNil(id *variable, id object)
{
    return initialize(variable, object, DYING_GIVES_NIL);
}

/* Gives what the variable holds. If that is a counted object, its side table is left locked. */
ALWAYS_INLINE id load_and_lock(id *variable)
{
    for (;;) {
        id object = load_acquire(variable);
        if (is_nil_or_tagged(object))
            return object;
        lock_acquire(&side_table_for(object)->lock);
        if (likely(load_acquire(variable) == object))
            return object;
        lock_release(&side_table_for(object)->lock);
    }
}

void objc_destroyWeak(id *variable)
{
    id object = load_and_lock(variable);
    if (is_nil_or_tagged(object))
        return;
    unregister_locked(object, variable);
    lock_release(&side_table_for(object)->lock);
}

void objc_moveWeak(id *destination, id *source)
{
    id object = load_and_lock(source);
    store_release(destination, object);
    store_release(source, nil);
    if (is_nil_or_tagged(object))
        return;
    /* In this order the entry is never empty. */
    register_locked(object, destination);
    unregister_locked(object, source);
    lock_release(&side_table_for(object)->lock);
}

void objc_copyWeak(id *destination, id *source)
{
    id object = objc_loadWeakRetained(source);
    objc_initWeakOrNil(destination, object);
    objc_release(object);
}

static bool must_wait_for_thaw(id object)
{
    uint32_t thread = load_relaxed(&freezer);
    return thread && thread != thread_number() && objcrt_has_host_state(object);
}

static void wait_for_thaw(void)
{
    for (uint32_t thread; (thread = load_acquire(&freezer));)
        objcrt_wait_once(&(objcrt_wait){.what = "garbage collection",
                                        .word = &freezer,
                                        .value = thread,
                                        .holder = thread,
                                        .timeout_ns = -1});
}

/* Finishes a load, and releases the side table's lock. */
NOINLINE static id load_slow_locked(id *variable, id object)
{
    SEL selector = OBJCRT_SEL("retainWeakReference");
    enum { UNREGISTERED, FROZEN, PINNED } state;
    {
        HOLDING(&side_table_for(object)->lock);
        if (weak_entry_find_locked(object) == NULL) {
            state = UNREGISTERED;
        } else if (must_wait_for_thaw(object)) {
            state = FROZEN;
        } else {
            Class cls = class_of(object);
            OBJCRT_PROBE(WEAK_LOAD, object, cls, NULL, variable);
            bool is_default = isa_has_default_rr(isa_load(object)) || class_is_meta(cls);
            if (!is_default && !must_call_unlocked(cls, selector) &&
                !must_call_unlocked(cls, OBJCRT_SEL("_tryRetain")))
                return OBJCRT_SEND(BOOL, object, "retainWeakReference") ? object : nil;
            if (!root_try_retain_slow(object))
                return nil;
            if (is_default)
                return object;
            state = PINNED;
        }
    }
    if (state == FROZEN) {
        wait_for_thaw();
        return objc_loadWeakRetained(variable);
    }
    if (state == UNREGISTERED) {
        weak_scan();
        objcrt_complain(OBJCRT_FAULT_MISUSE, object, NULL,
                        "Weak reference loaded from %p contains %p which is not in the weak "
                        "references table",
                        (void *)variable, (void *)object);
        return nil;
    }
    id pinned OBJCRT_CLEANUP(unpin) = object;
    return OBJCRT_SEND(BOOL, pinned, "retainWeakReference") ? object : nil;
}

id objc_loadWeakRetained(id *variable)
{
    id object = load_and_lock(variable);
    if (is_nil_or_tagged(object))
        return object;
    uintptr_t isa = likely((uintptr_t)object % sizeof(id) == 0) ? isa_load(object) : 0;
    if (unlikely(!(isa & ISA_WEAKLY_REFERENCED) || !isa_has_default_rr(isa) ||
                 load_relaxed(&freezer) || !isa_try_increment(object, isa)))
        return load_slow_locked(variable, object);
    lock_release(&side_table_for(object)->lock);
    return object;
}

id objc_loadWeak(id *variable)
{
    return objc_autorelease(objc_loadWeakRetained(variable));
}

void objcrt_freeze_weak_loads(void)
{
    /* A load reads `freezer` under its lock, so one that has missed it is over once the lock has
     * been free. Reading each lock by read-modify-write orders that against the next taker. */
    __atomic_store_n(&freezer, thread_number(), __ATOMIC_SEQ_CST);
    for (size_t i = 0; i < STRIPE_COUNT; i++) {
        objcrt_lock *lock = &side_tables[i].lock;
        if (__atomic_fetch_add(&lock->owner, 0, __ATOMIC_ACQ_REL) && !lock_is_mine(lock)) {
            lock_acquire(lock);
            lock_release(lock);
        }
    }
}

void objcrt_thaw_weak_loads(void)
{
    store_release(&freezer, 0);
    objcrt_wake(&freezer, INT_MAX);
}

void weak_recover_from_fork(void)
{
    if (freezer != thread_number())
        freezer = 0;
}
