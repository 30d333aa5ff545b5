/* lock.h: the one lock, and the one way to wait, of the runtime and the layers above it.
 *
 * Every wait is a loop around objcrt_wait_once, and so passes through the wait hook. That is how
 * Python gives up its GIL and sees Ctrl-C, and how a scheduler learns who waits on whom. */
#ifndef OBJCRT_LOCK_H
#define OBJCRT_LOCK_H

#include <objcrt/base.h>

/* The lock order: a thread that holds one lock takes only locks further down this list, or a
 * stripe of the same rank at a higher address. A user's code runs under the first two ranks, so
 * they are exempt. */
#define OBJCRT_LOCK_RANKS(X)                                                                       \
    X(USER, "user's lock")                                                                         \
    X(LOAD, "+load lock")                                                                          \
    X(HOST, "host lock")                                                                           \
    X(FOUNDATION, "Foundation lock")                                                               \
    X(PROPERTY, "property lock")                                                                   \
    X(SYNC_TABLE, "@synchronized table lock")                                                      \
    X(SIDE_TABLE, "side table lock")                                                               \
    X(RUNTIME, "runtime lock")                                                                     \
    X(SELECTOR, "selector lock")                                                                   \
    X(LEAF, "leaf lock")

typedef enum {
#define OBJCRT_RANK_ENUM(name, text) OBJCRT_RANK_##name,
    OBJCRT_LOCK_RANKS(OBJCRT_RANK_ENUM)
#undef OBJCRT_RANK_ENUM
} objcrt_lock_rank;

/* Not recursive. All zeros is an unlocked lock of rank USER. */
typedef struct {
    uint32_t owner;   /* a thread number, or zero; see also objcrt/object_lock.h */
    uint16_t waiters; /* not zero if the next release should wake one */
    uint16_t rank;
} objcrt_lock;

#define OBJCRT_LOCK_INIT(rank)                                                                     \
    {                                                                                              \
        0, 0, OBJCRT_RANK_##rank                                                                   \
    }

OBJCRT_EXPORT void objcrt_lock_acquire(objcrt_lock *lock);
OBJCRT_EXPORT bool objcrt_lock_try(objcrt_lock *lock);
OBJCRT_EXPORT void objcrt_lock_release(objcrt_lock *lock);

/* For a lock that lies in an object and is held briefly, such as a mutable collection's. A fork
 * waits until no other thread holds one, so the child finds each free and its object whole.
 * Acquiring returns false, and does nothing, if this thread holds the lock already. */
OBJCRT_EXPORT bool objcrt_object_lock_acquire(objcrt_lock *lock);
OBJCRT_EXPORT void objcrt_object_lock_release(objcrt_lock *lock);

/* As pthread_atfork, but `prepare` runs once the object locks are free. Use it for a lock that a
 * thread may need while it holds one of those. */
OBJCRT_EXPORT void objcrt_at_fork(void (*prepare)(void), void (*in_parent)(void),
                                  void (*in_child)(void));

/* The calling thread's number: counted from 1 in order of first use, and never reused. */
OBJCRT_EXPORT uint32_t objcrt_thread_number(void);

/* Whether this is the child of a fork, and the number is that of one of the parent's other
 * threads. A lock that such a thread held counts as free. */
OBJCRT_EXPORT bool objcrt_thread_was_lost_in_fork(uint32_t number);

typedef struct {
    const char *what;     /* static text such as "side table lock" or "+initialize" */
    const void *resource; /* the lock, object, class or queue waited for */
    const uint32_t *word; /* the wait may end once *word != value */
    uint32_t value;
    uint32_t holder;    /* number of the thread waited on, or zero if unknown */
    int64_t timeout_ns; /* time left until the caller's own deadline; negative for none */
    bool may_throw;     /* the waiter holds no internal lock, so the hook may end it by throwing */
    bool will_be_woken; /* whoever changes the word wakes it, so with no hook it need not poll */
    bool is_idle;       /* it has nothing to do, so waiting for ever would be no deadlock */
    bool is_open_ended; /* its deadline is only the next timer's, and it has none of its own */
} objcrt_wait;

/* Waits for a while, through the hook. It may return early, so test the condition again. */
OBJCRT_EXPORT void objcrt_wait_once(const objcrt_wait *wait);

/* The sleep itself, for hooks to call. It returns within 20 ms, so a hook can poll for signals. */
OBJCRT_EXPORT void objcrt_wait_sleep(const objcrt_wait *wait);

/* Tells the processor that this is a busy wait. */
static inline void objcrt_spin_pause(void)
{
#ifdef __x86_64__
    __builtin_ia32_pause();
#else
    __asm__ volatile("yield");
#endif
}

/* Wakes up to `count` threads that sleep on a word. Change the word first. */
OBJCRT_EXPORT void objcrt_wake(const uint32_t *word, int count);

typedef void (*objcrt_wait_hook)(const objcrt_wait *wait);

/* Returns the previous hook, which is objcrt_wait_sleep at first. */
OBJCRT_EXPORT objcrt_wait_hook objcrt_set_wait_hook(objcrt_wait_hook hook);

#endif
