/* hosted.h: all the extra care that is taken under a host such as Python, whose users' mistakes
 * must raise. A native program has no host, and gets Apple's behaviour at Apple's cost.
 *
 * Foundation asks the questions below, and never whether there is a host. Some care is taken in any
 * process that has one, and some only for an object that the host has seen. */
#ifndef CALLING_HOSTED_H
#define CALLING_HOSTED_H

#include <objc/objc-internal.h>
#include <objcrt/callee.h>
#include <objcrt/host.h>

extern const objcrt_calling_host *calling_host __attribute__((visibility("hidden")));

static inline bool is_hosted(void)
{
    return calling_host != NULL;
}

/* In any hosted process. */

/* Whether what a user's override returns is checked for its class before it is relied on. */
static inline bool checks_overrides(void)
{
    return is_hosted();
}

/* Whether a signature that is taken from a method carries its contract, for a forwarded send. */
static inline bool describes_forwarded_calls(void)
{
    return is_hosted();
}

/* Whether an exception's call stack ends where the host called in. The host has its own traceback
 * from there on, and walking its frames would be most of the cost of a throw. */
static inline bool ends_call_stacks_at_host(void)
{
    return is_hosted();
}

/* Whether the host can be told of this object's death. A block on the stack just vanishes. */
bool is_watchable(id object);

/* False for a host's object that is in its dealloc, since no retain can keep that. */
static inline bool is_keepable(id object)
{
    return !is_hosted() || object == nil || !objcrt_has_host_state(object) ||
           !_objc_rootIsDeallocating(object);
}

void require_keepable(id object);

/* For a value that is about to be collected. A dying one reads as it would through a weak slot. */
static inline id nil_if_dying(id object)
{
    return is_keepable(object) ? object : nil;
}

/* For a lent value that is used while a user's code runs, which might replace it. */
static inline id keep_while_in_use(id object)
{
    return objcrt_likely(!is_hosted()) || object == nil || _objc_rootIsDeallocating(object)
               ? object
               : objc_retainAutorelease(object);
}

/* For what a method found by name has returned. Apple leaks one that the caller owns. */
static inline id lend_result(id result, Class cls, SEL selector)
{
    return is_hosted() && objcrt_callee_in_class(cls, selector).facts.result != OBJCRT_RESULT_LENT
               ? objc_autorelease(result)
               : result;
}

static inline void note_if_class(const objcrt_type *type, id value)
{
    if (type->kind == OBJCRT_KIND_CLASS && is_hosted())
        calling_host->note_class((Class)value);
}

/* After a setter of this class has been called in some other way than by objcrt_callee_call. */
void note_setter_call(Class cls, void *const *arguments);

/* Object ivars, by their own memory semantics. A load gives a +0 result, and a store into an ivar
 * of unknown ownership retains. */
id ivar_load(id object, Ivar ivar);
void ivar_store(id object, Ivar ivar, id value);

/* These two need a host. The first is a fault if the object in the slot is known to have died. */
id unretained_slot_load(id owner, id *slot);
void unretained_slot_note(id owner, id *slot, id value);

/* For an object that the host has seen. */

/* False if the next is so for every collection. */
static inline bool may_lend_through_pool(void)
{
    return is_hosted();
}

/* Its members are returned autoreleased, as another of the host's threads may remove them. */
static inline bool lends_through_pool(id collection)
{
    return may_lend_through_pool() && objcrt_has_host_state(collection);
}

/* It watches the objects that it does not retain, and checks the calls that it makes. */
static inline bool guards_unretained(id holder)
{
    return objcrt_has_host_state(holder);
}

/* The host answers for its last reference, so it must not release itself. */
static inline bool is_released_by_host(id object)
{
    return objcrt_has_host_state(object);
}

#endif
