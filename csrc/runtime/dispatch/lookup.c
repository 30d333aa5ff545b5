#include "runtime/dispatch/lookup.h"

#include "runtime/classes/initialize.h"
#include "runtime/classes/members.h"
#include "runtime/debug/options.h"
#include "runtime/dispatch/cache.h"
#include "runtime/root/root.h"

#define FORWARD ((IMP)forward_from_cache)

static IMP search_locked(id receiver, Class cls, SEL selector)
{
    FOR_EACH_ANCESTOR (ancestor, cls) {
        Method method = class_own_method_locked(ancestor, selector);
        OBJCRT_PROBE(CLASS_SEARCH, receiver, ancestor, selector, method ? method->imp : NULL);
        if (method)
            return cache_imp_for(method);
    }
    return NULL;
}

static IMP search_and_fill(id receiver, Class cls, SEL selector, IMP if_absent)
{
    HOLD(&runtime_lock);
    IMP imp = search_locked(receiver, cls, selector);
    if (imp == NULL)
        imp = if_absent;
    if (imp && class_is_initialized(cls))
        cache_fill_locked(cls, selector, imp);
    return imp;
}

static IMP find_imp(Class cls, SEL selector)
{
    HOLD(&runtime_lock);
    Method method = class_find_method_locked(cls, selector, NULL);
    return method ? method->imp : NULL;
}

/* Sends `resolver` to `target`, and returns whether `cls` has the method afterwards. */
static bool ask_resolver(id receiver, Class cls, SEL selector, Class target, SEL resolver)
{
    if (find_imp(target->isa, resolver) == NULL)
        return false;
    BOOL claimed = OBJCRT_SEND_AS(BOOL(*)(Class, SEL, SEL))(target, resolver, selector);
    IMP imp = find_imp(cls, selector);
    OBJCRT_PROBE(RESOLVE, receiver, cls, selector, imp);
    if (claimed)
        LOG_IF(PRINT_RESOLVED_METHODS, "RESOLVE: method %c[%s %s] dynamically resolved to %p",
               class_is_meta(cls) ? '+' : '-', class_name(cls), sel_getName(selector), (void *)imp);
    return imp;
}

static void resolve(id receiver, Class cls, SEL selector)
{
    /* A class method may also be resolved as an instance method of the root class. */
    if (!class_is_meta(cls) || !ask_resolver(receiver, cls, selector, class_instance_side(cls),
                                             OBJCRT_SEL("resolveClassMethod:")))
        ask_resolver(receiver, cls, selector, cls, OBJCRT_SEL("resolveInstanceMethod:"));
}

NOINLINE static IMP look_up_uncached(id receiver, Class cls, SEL selector, bool initializes)
{
    OBJCRT_PROBE(CACHE_MISS, receiver, cls, selector, 0);
    /* Nothing but the receiver may lead from a metaclass to a class that no image lists. */
    if (!class_is_realized(cls) && receiver && class_is_meta(cls) && class_of(receiver) == cls)
        class_realize_and_follow((Class)receiver);
    class_realize_genuine(cls);
    if (initializes)
        class_initialize(cls);
    IMP imp = search_and_fill(receiver, cls, selector, NULL);
    if (imp)
        return imp;
    if (selector)
        resolve(receiver, cls, selector);
    return search_and_fill(receiver, cls, selector, FORWARD);
}

NOINLINE static IMP look_up(id receiver, Class cls, SEL selector, bool initializes)
{
    IMP imp = cache_find(cls, selector);
    if (imp == NULL)
        return look_up_uncached(receiver, cls, selector, initializes);
    OBJCRT_PROBE(CACHE_HIT, receiver, cls, selector, imp);
    return imp;
}

/* For a selector that is not null. */
ALWAYS_INLINE IMP peek_or_look_up(id receiver, Class cls, SEL selector, bool initializes)
{
    IMP imp = cache_peek(cls, selector);
    return likely(imp) ? imp : look_up(receiver, cls, selector, initializes);
}

#ifdef __x86_64__
/* These would run instructions that change the upper parts of vector registers. */
#if defined(__AVX__) || OBJCRT_UNDER_TSAN
enum { CAN_STAY_INSIDE = false };
#else
enum { CAN_STAY_INSIDE = true };
#endif

IMP lookup_staying_inside(id receiver, SEL selector, Class cls)
{
    cls = cls ? cls : class_of(receiver);
    if (!CAN_STAY_INSIDE || !class_is_initialized(cls) || class_rw(cls)->owner != cls ||
        !lock_try_fast(&runtime_lock))
        return NULL;
    /* Only the holder of the lock can turn probes on. */
    bool would_leave =
        objcrt_mode_is_on(OBJCRT_MODE_PROBES) || cache_must_grow_locked(cls, selector);
    IMP imp = would_leave ? NULL : search_locked(receiver, cls, selector);
    if (imp)
        cache_fill_locked(cls, selector, imp);
    lock_release_unprobed(&runtime_lock);
    return imp;
}
#endif

IMP lookup_for_send(id receiver, SEL selector, Class cls)
{
    return look_up(receiver, cls ? cls : class_of(receiver), selector, true);
}

IMP objcrt_lookup_imp(id receiver, Class cls, SEL selector)
{
    IMP imp = likely(selector) ? peek_or_look_up(receiver, cls, selector, true)
                               : look_up(receiver, cls, selector, true);
    return imp == FORWARD ? NULL : imp;
}

/* Whether the cache of a metaclass shows that its resolver is still NSObject's, which declines. */
static bool is_known_to_decline(Class metaclass, SEL resolver)
{
    return objcrt_cached_imp(metaclass, resolver) == OBJCRT_CAST(IMP, return_no);
}

bool lookup_resolves(Class cls, SEL selector)
{
    if (cache_find(cls, selector) == FORWARD &&
        is_known_to_decline(cls->isa, OBJCRT_SEL("resolveInstanceMethod:")) &&
        (!class_is_meta(cls) || is_known_to_decline(cls, OBJCRT_SEL("resolveClassMethod:"))))
        return false;
    return look_up_uncached(nil, cls, selector, false) != FORWARD;
}

ALWAYS_INLINE IMP implementation_or(IMP forward, id receiver, Class cls, SEL selector)
{
    if (unlikely(cls == Nil || selector == NULL))
        return NULL;
    IMP imp = peek_or_look_up(receiver, cls, selector, true);
    return likely(imp != FORWARD) ? imp : forward;
}

IMP class_getMethodImplementation(Class cls, SEL selector)
{
    return implementation_or((IMP)_objc_msgForward, nil, cls, selector);
}

IMP object_getMethodImplementation(id object, SEL selector)
{
    return implementation_or((IMP)_objc_msgForward, object, object_getClass(object), selector);
}

#ifdef __x86_64__
IMP class_getMethodImplementation_stret(Class cls, SEL selector)
{
    IMP imp = class_getMethodImplementation(cls, selector);
    return imp == (IMP)_objc_msgForward ? (IMP)_objc_msgForward_stret : imp;
}

IMP object_getMethodImplementation_stret(id object, SEL selector)
{
    return class_getMethodImplementation_stret(object_getClass(object), selector);
}
#endif

IMP class_lookupMethod(Class cls, SEL selector)
{
    return class_getMethodImplementation(cls, selector);
}

BOOL class_respondsToSelector(Class cls, SEL selector)
{
    return likely(cls && selector) && peek_or_look_up(nil, cls, selector, false) != FORWARD;
}

BOOL class_respondsToMethod(Class cls, SEL selector)
{
    return class_respondsToSelector(cls, selector);
}
