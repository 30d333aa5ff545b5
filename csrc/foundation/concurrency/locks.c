/* locks.c: users' locks: os_unfair_lock, OSSpinLock, and the classes of NSLock.h.
 *
 * Each is one word: zero, or its owner's thread number with a flag for waiters. The runtime's own
 * lock does not serve, being twice as wide and having no deadline. */
#include "condition.h"
#include "foundation/support/fields.h"

#include <libkern/OSAtomic.h>
#include <objcrt/fault.h>
#include <objcrt/probes.h>
#include <objcrt/thread_sanitizer.h>
#include <os/lock.h>

static const uint32_t HAS_WAITERS = 1u << 31;

static bool is_mine(const uint32_t *word)
{
    return (__atomic_load_n(word, __ATOMIC_RELAXED) & ~HAS_WAITERS) == objcrt_thread_number();
}

static bool replace(uint32_t *word, uint32_t expected, uint32_t desired)
{
    return __atomic_compare_exchange_n(word, &expected, desired, false, __ATOMIC_ACQUIRE,
                                       __ATOMIC_RELAXED);
}

/* Takes a lock that is free, or whose owner did not survive a fork. */
static bool claim(uint32_t *word, uint32_t mine)
{
    if (!replace(word, 0, mine)) {
        uint32_t seen = __atomic_load_n(word, __ATOMIC_RELAXED);
        if (seen == 0 || !objcrt_thread_was_lost_in_fork(seen & ~HAS_WAITERS) ||
            !replace(word, seen, mine))
            return false;
    }
    objcrt_happens_after(word);
    return true;
}

static bool try_lock(uint32_t *word)
{
    OBJCRT_PROBE(LOCK, word, Nil, NULL, OBJCRT_RANK_USER);
    return claim(word, objcrt_thread_number());
}

static bool wait_for_lock(uint32_t *word, objcrt_wait wait, dispatch_time_t deadline)
{
    wait.word = word;
    /* Whoever has waited cannot know that it was the only one, so it keeps the flag set. */
    while (!claim(word, objcrt_thread_number() | HAS_WAITERS)) {
        uint32_t seen = __atomic_load_n(word, __ATOMIC_RELAXED);
        wait.value = seen | HAS_WAITERS;
        wait.holder = seen & ~HAS_WAITERS;
        if (seen != 0 && replace(word, seen, wait.value) && !wait_until(wait, deadline))
            return false;
    }
    return true;
}

static void lock(uint32_t *word, const char *what, const void *resource)
{
    if (try_lock(word))
        return;
    if (is_mine(word))
        objcrt_fail(OBJCRT_FAULT_DEADLOCK, NULL, NULL,
                    "deadlock: Trying to recursively lock an %s (%p)", what, resource);
    wait_for_lock(word, (objcrt_wait){.what = what, .resource = resource, .may_throw = true},
                  DISPATCH_TIME_FOREVER);
}

static void unlock(uint32_t *word)
{
    objcrt_happens_before(word);
    if (__atomic_exchange_n(word, 0, __ATOMIC_RELEASE) & HAS_WAITERS)
        objcrt_wake(word, 1);
    OBJCRT_PROBE(UNLOCK, word, Nil, NULL, OBJCRT_RANK_USER);
}

/* Reports it if not. */
static bool is_owned(const uint32_t *word, const char *deed, const char *what)
{
    if (is_mine(word))
        return true;
    objcrt_complain(OBJCRT_FAULT_MISUSE, NULL, NULL, "%s of an %s not owned by current thread",
                    deed, what);
    return false;
}

/* os_unfair_lock. */

void os_unfair_lock_lock(os_unfair_lock_t unfair)
{
    lock(&unfair->_os_unfair_lock_opaque, "os_unfair_lock", unfair);
}

bool os_unfair_lock_trylock(os_unfair_lock_t unfair)
{
    return try_lock(&unfair->_os_unfair_lock_opaque);
}

void os_unfair_lock_unlock(os_unfair_lock_t unfair)
{
    if (is_owned(&unfair->_os_unfair_lock_opaque, "Unlock", "os_unfair_lock"))
        unlock(&unfair->_os_unfair_lock_opaque);
}

void os_unfair_lock_assert_owner(const os_unfair_lock *unfair)
{
    is_owned(&unfair->_os_unfair_lock_opaque, "Assertion", "os_unfair_lock");
}

void os_unfair_lock_assert_not_owner(const os_unfair_lock *unfair)
{
    if (is_mine(&unfair->_os_unfair_lock_opaque))
        objcrt_complain(OBJCRT_FAULT_MISUSE, NULL, NULL,
                        "Assertion failed: Lock unexpectedly owned by current thread");
}

/* OSSpinLock. Its holder may lock it again, counting on another thread to unlock it. */

void OSSpinLockLock(volatile OSSpinLock *spin)
{
    uint32_t *word = (uint32_t *)spin;
    if (!try_lock(word))
        wait_for_lock(word,
                      (objcrt_wait){.what = "OSSpinLock", .resource = word, .may_throw = true},
                      DISPATCH_TIME_FOREVER);
}

bool OSSpinLockTry(volatile OSSpinLock *spin)
{
    return try_lock((uint32_t *)spin);
}

void OSSpinLockUnlock(volatile OSSpinLock *spin)
{
    unlock((uint32_t *)spin);
}

/* The classes, which share a layout. */

OBJCRT_DECLARE_CLASS(NSLock);
OBJCRT_DECLARE_CLASS(NSRecursiveLock);
OBJCRT_DECLARE_CLASS(NSCondition);
OBJCRT_DECLARE_CLASS(NSConditionLock);
OBJCRT_DECLARE_PROTOCOL(NSLocking);

struct lock {
    Class isa;
    id name;
    uint32_t word;
    struct condition changed; /* NSCondition and NSConditionLock */
    uint32_t reentrant;       /* NSRecursiveLock: the thread whose reentries these are */
    size_t reentries;
    NSInteger condition; /* NSConditionLock; atomic */
};

static id lock_name(id self, SEL cmd)
{
    return objc_getProperty(self, cmd, offsetof(struct lock, name), YES);
}

static void lock_set_name(id self, SEL cmd, id name)
{
    objc_setProperty_atomic_copy(self, cmd, name, offsetof(struct lock, name));
}

static void lock_lock(struct lock *self, SEL cmd)
{
    lock(&self->word, "NSLock", self);
}

static BOOL lock_try(struct lock *self, SEL cmd)
{
    return try_lock(&self->word);
}

static BOOL lock_before_date(struct lock *self, SEL cmd, id date)
{
    objcrt_wait wait = {.what = "NSLock", .resource = self, .may_throw = true};
    dispatch_time_t deadline = time_of_date(date);
    return try_lock(&self->word) || wait_for_lock(&self->word, wait, deadline);
}

static void lock_unlock(struct lock *self, SEL cmd)
{
    if (!is_owned(&self->word, "Unlock", "NSLock"))
        return;
    if (self->reentries > 0 && self->reentrant == objcrt_thread_number())
        self->reentries--;
    else
        unlock(&self->word);
}

static bool reenter(struct lock *self)
{
    if (!is_mine(&self->word))
        return false;
    /* After a fork, the count may be that of a thread from which the lock was taken. */
    self->reentries = self->reentrant == objcrt_thread_number() ? self->reentries + 1 : 1;
    self->reentrant = objcrt_thread_number();
    return true;
}

static void recursive_lock(struct lock *self, SEL cmd)
{
    if (!reenter(self))
        lock(&self->word, "NSRecursiveLock", self);
}

static BOOL recursive_try(struct lock *self, SEL cmd)
{
    return reenter(self) || lock_try(self, cmd);
}

static BOOL recursive_before_date(struct lock *self, SEL cmd, id date)
{
    return reenter(self) || lock_before_date(self, cmd, date);
}

static void relock(struct lock **condition)
{
    wait_for_lock(&(*condition)->word, (objcrt_wait){.what = "NSLock", .resource = *condition},
                  DISPATCH_TIME_FOREVER);
}

/* Gives up the lock, and waits for the next broadcast. */
static bool unlock_and_wait(struct lock *self, const char *what, dispatch_time_t deadline)
{
    objcrt_wait wait = condition_prepare(
        &self->changed, (objcrt_wait){.what = what, .resource = self, .may_throw = true});
    unlock(&self->word);
    while (__atomic_load_n(wait.word, __ATOMIC_RELAXED) == wait.value)
        if (!wait_until(wait, deadline))
            return false;
    return true;
}

static BOOL condition_wait_until(struct lock *self, dispatch_time_t deadline)
{
    if (!is_owned(&self->word, "Wait", "NSCondition"))
        return NO;
    OBJCRT_CLEANUP(relock) struct lock *condition = self;
    return unlock_and_wait(condition, "NSCondition", deadline);
}

static void condition_wait(struct lock *self, SEL cmd)
{
    condition_wait_until(self, DISPATCH_TIME_FOREVER);
}

static BOOL condition_wait_until_date(struct lock *self, SEL cmd, id date)
{
    return condition_wait_until(self, time_of_date(date));
}

/* A signal wakes every waiter too. That is allowed: each must test its predicate again anyway. */
static void condition_signal(struct lock *self, SEL cmd)
{
    condition_broadcast(&self->changed);
}

/* NSConditionLock. */

static id condition_lock_init(struct lock *self, SEL cmd, NSInteger condition)
{
    __atomic_store_n(&self->condition, condition, __ATOMIC_RELAXED);
    return (id)self;
}

static NSInteger condition_lock_condition(struct lock *self, SEL cmd)
{
    return __atomic_load_n(&self->condition, __ATOMIC_RELAXED);
}

/* A thread may wait for a lock that it has, counting on another thread to unlock it. */
static bool lock_when(struct lock *self, const NSInteger *condition, dispatch_time_t deadline)
{
    objcrt_wait wait = {.what = "NSConditionLock", .resource = self, .may_throw = true};
    while (try_lock(&self->word) || wait_for_lock(&self->word, wait, deadline)) {
        if (condition == NULL || *condition == condition_lock_condition(self, NULL))
            return true;
        if (!unlock_and_wait(self, wait.what, deadline))
            break;
    }
    return false;
}

static void condition_lock_lock(struct lock *self, SEL cmd)
{
    lock_when(self, NULL, DISPATCH_TIME_FOREVER);
}

static void condition_lock_when(struct lock *self, SEL cmd, NSInteger condition)
{
    lock_when(self, &condition, DISPATCH_TIME_FOREVER);
}

static BOOL condition_lock_try_when(struct lock *self, SEL cmd, NSInteger condition)
{
    return lock_when(self, &condition, DISPATCH_TIME_NOW);
}

static BOOL condition_lock_when_before(struct lock *self, SEL cmd, NSInteger condition, id date)
{
    return lock_when(self, &condition, time_of_date(date));
}

/* As on Apple, any thread may unlock it. */
static void condition_lock_unlock_with(struct lock *self, SEL cmd, NSInteger condition)
{
    if (__atomic_load_n(&self->word, __ATOMIC_RELAXED) == 0) {
        objcrt_complain(OBJCRT_FAULT_MISUSE, self, cmd,
                        "Unlock of an NSConditionLock that is not locked");
        return;
    }
    if (condition != condition_lock_condition(self, cmd)) {
        __atomic_store_n(&self->condition, condition, __ATOMIC_RELAXED);
        condition_broadcast(&self->changed);
    }
    unlock(&self->word);
}

static void condition_lock_unlock(struct lock *self, SEL cmd)
{
    condition_lock_unlock_with(self, cmd, condition_lock_condition(self, cmd));
}

OBJCRT_DEFINE_PROTOCOL(NSLocking,
    .methods = OBJCRT_METHODS(
        METHOD("lock", "v@:", NULL),
        METHOD("unlock", "v@:", NULL)));

/* clang-format off */
#define DEFINE_LOCK_CLASS(Name, property_list, ...) \
    DEFINE_FIELDS(Name, Name, FIELD(lock, name)) \
    OBJCRT_DEFINE_CLASS(Name, NSObject, sizeof(struct lock), \
        (.methods = OBJCRT_METHODS( \
             __VA_ARGS__, \
             METHOD("name", "@@:", lock_name), \
             METHOD("setName:", "v@:@", lock_set_name), \
             METHOD("dealloc", "v@:", Name##_dealloc)), \
         .properties = OBJCRT_PROPERTIES({"name", "T@\"NSString\",C"}, OBJCRT_UNWRAP property_list), \
         .protocols = OBJCRT_PROTOCOLS(OBJCRT_PROTOCOL_DATA(NSLocking))), \
        ())

DEFINE_LOCK_CLASS(NSLock, (),
    METHOD("unlock", "v@:", lock_unlock),
    METHOD("lock", "v@:", lock_lock),
    METHOD("tryLock", "c@:", lock_try),
    METHOD("lockBeforeDate:", "c@:@", lock_before_date));

DEFINE_LOCK_CLASS(NSRecursiveLock, (),
    METHOD("unlock", "v@:", lock_unlock),
    METHOD("lock", "v@:", recursive_lock),
    METHOD("tryLock", "c@:", recursive_try),
    METHOD("lockBeforeDate:", "c@:@", recursive_before_date));

DEFINE_LOCK_CLASS(NSCondition, (),
    METHOD("unlock", "v@:", lock_unlock),
    METHOD("lock", "v@:", lock_lock),
    METHOD("wait", "v@:", condition_wait),
    METHOD("waitUntilDate:", "c@:@", condition_wait_until_date),
    METHOD("signal", "v@:", condition_signal),
    METHOD("broadcast", "v@:", condition_signal));

DEFINE_LOCK_CLASS(NSConditionLock, ({"condition", "Tq,R"}),
    METHOD("initWithCondition:", "@@:q", condition_lock_init),
    METHOD("condition", "q@:", condition_lock_condition, .leaf = true),
    METHOD("lock", "v@:", condition_lock_lock),
    METHOD("tryLock", "c@:", lock_try),
    METHOD("lockBeforeDate:", "c@:@", lock_before_date),
    METHOD("lockWhenCondition:", "v@:q", condition_lock_when),
    METHOD("tryLockWhenCondition:", "c@:q", condition_lock_try_when),
    METHOD("lockWhenCondition:beforeDate:", "c@:q@", condition_lock_when_before),
    METHOD("unlock", "v@:", condition_lock_unlock),
    METHOD("unlockWithCondition:", "v@:q", condition_lock_unlock_with));
/* clang-format on */
