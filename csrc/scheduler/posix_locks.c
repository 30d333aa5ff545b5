/* posix_locks.c: stand-ins for mutexes, conditions, read-write locks, semaphores and barriers.
 *
 * The real object keeps the state, so threads outside the run can share it. A scheduled thread only
 * ever tries it, and between tries waits for a word of glibc's structure to change. */
#include "scheduler/takeover.h"

#include <errno.h>
#include <objcrt/thread_sanitizer.h>
#include <semaphore.h>

/* Only glibc 2.30 and later have these, and only there are their stand-ins called. */
#define WEAK __attribute__((weak))
WEAK int pthread_mutex_clocklock(pthread_mutex_t *, clockid_t, const struct timespec *);
WEAK int pthread_cond_clockwait(pthread_cond_t *, pthread_mutex_t *, clockid_t,
                                const struct timespec *);
WEAK int pthread_rwlock_clockrdlock(pthread_rwlock_t *, clockid_t, const struct timespec *);
WEAK int pthread_rwlock_clockwrlock(pthread_rwlock_t *, clockid_t, const struct timespec *);

/* A mutex may change hands while a thread waits, and a thread may be joined before it has begun. */
struct player *thread_awaited(const struct player *self)
{
    const objcrt_wait *wait = &self->wait;
    long owner =
        self->waits_for_zero ? ((const pthread_mutex_t *)wait->resource)->__data.__owner : 0;
    for (struct player *each = self->run->threads;
         self->is_waiting && each < self->run->threads + self->run->thread_count; each++)
        if (each == wait->resource || (owner && each->id == owner) ||
            (wait->holder && each->number == wait->holder))
            return each;
    return NULL;
}

static int after_try(int error, const void *lock)
{
    if (!error)
        objcrt_happens_after(lock);
    return error;
}

static void before(const char *what, uintptr_t site)
{
    struct player *self = scheduled_thread();
    if (self)
        pass_choice(self, what, site);
}

/* Mutexes. */

static int lock_mutex(pthread_mutex_t *mutex, clockid_t clock, const struct timespec *limit,
                      uintptr_t site)
{
    for (struct player *self; (self = scheduled_thread());) {
        bool is_mine = mutex->__data.__owner == self->id;
        if (is_mine && (mutex->__data.__kind & 3) == PTHREAD_MUTEX_ERRORCHECK)
            return EDEADLK;
        objcrt_wait wait = {.what = "pthread_mutex_lock",
                            .resource = mutex,
                            .word = (uint32_t *)&mutex->__data.__lock,
                            .timeout_ns = time_left_ns(self->run, clock, limit),
                            .may_throw = true};
        if (!is_mine || (mutex->__data.__kind & 3) != PTHREAD_MUTEX_RECURSIVE)
            thread_pass_when_free(self, &wait, site);
        int error = after_try(pthread_mutex_trylock(mutex), mutex);
        if (error != EBUSY)
            return error;
        if (wait.timeout_ns == 0)
            return ETIMEDOUT;
    }
    if (!limit)
        return pthread_mutex_lock(mutex);
    return clock == CLOCK_REALTIME ? pthread_mutex_timedlock(mutex, limit)
                                   : pthread_mutex_clocklock(mutex, clock, limit);
}

static int scheduled_pthread_mutex_lock(pthread_mutex_t *mutex)
{
    return lock_mutex(mutex, 0, NULL, CALLER);
}

static int scheduled_pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *limit)
{
    return lock_mutex(mutex, CLOCK_REALTIME, limit, CALLER);
}

static int scheduled_pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock,
                                             const struct timespec *limit)
{
    return lock_mutex(mutex, clock, limit, CALLER);
}

static int scheduled_pthread_mutex_trylock(pthread_mutex_t *mutex)
{
    before("pthread_mutex_trylock", CALLER);
    return after_try(pthread_mutex_trylock(mutex), mutex);
}

static int scheduled_pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    before("pthread_mutex_unlock", CALLER);
    objcrt_happens_before(mutex);
    return pthread_mutex_unlock(mutex);
}

/* Conditions. A signal wakes the thread that has waited longest, and none wakes spuriously. */

static int wait_for_condition(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
                              const struct timespec *limit, uintptr_t site)
{
    struct player *self = scheduled_thread();
    pass_choice(self, "pthread_cond_wait", site);
    pthread_testcancel();
    objcrt_happens_before(condition);
    objcrt_happens_before(mutex);
    int error = pthread_mutex_unlock(mutex);
    if (error)
        return error;
    self->condition = condition;
    self->place_in_line = ++self->run->waiters_so_far;
    objcrt_wait wait = {"pthread_cond_wait", condition, &self->place_in_line, self->place_in_line,
                        .may_throw = false};
    wait.timeout_ns = time_left_ns(self->run, clock, limit);
    /* It returns early if it is stuck, since a thread outside the run signals the real condition.
     */
    if (wait.timeout_ns != 0)
        thread_wait(self, &wait);
    bool timed_out = self->place_in_line && time_left_ns(self->run, clock, limit) == 0;
    if (scheduled_thread())
        self->condition = NULL;
    lock_mutex(mutex, 0, NULL, site);
    pthread_testcancel();
    return timed_out ? ETIMEDOUT : 0;
}

static int scheduled_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    return scheduled_thread() ? wait_for_condition(condition, mutex, 0, NULL, CALLER)
                              : pthread_cond_wait(condition, mutex);
}

static int scheduled_pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                            const struct timespec *limit)
{
    /* A time since 1970 is far larger than one since the machine started. */
    enum { YEAR_2000 = 946684800 };
    clockid_t clock = limit->tv_sec > YEAR_2000 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    return scheduled_thread() ? wait_for_condition(condition, mutex, clock, limit, CALLER)
                              : pthread_cond_timedwait(condition, mutex, limit);
}

static int scheduled_pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                            clockid_t clock, const struct timespec *limit)
{
    return scheduled_thread() ? wait_for_condition(condition, mutex, clock, limit, CALLER)
                              : pthread_cond_clockwait(condition, mutex, clock, limit);
}

static bool wake_first(const void *condition)
{
    struct player *self = scheduled_thread(), *first = NULL;
    for (uint32_t i = 0; self && i < self->run->thread_count; i++) {
        struct player *each = &self->run->threads[i];
        if (each->condition == condition && each->place_in_line &&
            (!first || each->place_in_line < first->place_in_line))
            first = each;
    }
    objcrt_happens_before(condition);
    if (first)
        first->place_in_line = 0;
    return first;
}

static int scheduled_pthread_cond_signal(pthread_cond_t *condition)
{
    before("pthread_cond_signal", CALLER);
    return wake_first(condition) ? 0 : pthread_cond_signal(condition);
}

static int scheduled_pthread_cond_broadcast(pthread_cond_t *condition)
{
    before("pthread_cond_broadcast", CALLER);
    while (wake_first(condition))
        continue;
    return pthread_cond_broadcast(condition);
}

/* The rest are taken in one way. */

struct attempt {
    const char *what;
    int (*try)(void *lock); /* gives zero, EBUSY, or an error to pass on */
    void *lock;
    const void *word; /* changes whenever a try could go otherwise */
    const struct timespec *limit;
    clockid_t clock;
};

/* Gives -1 if the thread is not scheduled, or is no longer. */
static int keep_trying(struct attempt attempt, uintptr_t site)
{
    before(attempt.what, site);
    for (struct player *self; (self = scheduled_thread());) {
        int error = attempt.try(attempt.lock);
        int64_t left = time_left_ns(self->run, attempt.clock, attempt.limit);
        if (error != EBUSY || left == 0)
            return error == EBUSY ? ETIMEDOUT : error;
        const uint32_t *word = attempt.word;
        thread_wait(self, &(objcrt_wait){attempt.what, attempt.lock, word, *word,
                                         .timeout_ns = left, .may_throw = true});
    }
    return -1;
}

/* Readers follow writers, and a writer follows both. Readers use the lock's second byte. */

static int try_reading(void *lock)
{
    return after_try(pthread_rwlock_tryrdlock(lock), lock);
}

static int try_writing(void *lock)
{
    return after_try(after_try(pthread_rwlock_trywrlock(lock), lock), (char *)lock + 1);
}

static int scheduled_pthread_rwlock_rdlock(pthread_rwlock_t *lock)
{
    struct attempt attempt = {"pthread_rwlock_rdlock", try_reading, lock, &lock->__data.__readers,
                              .limit = NULL};
    int error = keep_trying(attempt, CALLER);
    return error < 0 ? pthread_rwlock_rdlock(lock) : error;
}

static int scheduled_pthread_rwlock_wrlock(pthread_rwlock_t *lock)
{
    struct attempt attempt = {"pthread_rwlock_wrlock", try_writing, lock, &lock->__data.__readers,
                              .limit = NULL};
    int error = keep_trying(attempt, CALLER);
    return error < 0 ? pthread_rwlock_wrlock(lock) : error;
}

#define DEFINE_TIMED(kind, try)                                                                    \
    static int scheduled_pthread_rwlock_timed##kind(pthread_rwlock_t *lock,                        \
                                                    const struct timespec *limit)                  \
    {                                                                                              \
        struct attempt attempt = {"pthread_rwlock_" #kind, try,   lock,                            \
                                  &lock->__data.__readers, limit, CLOCK_REALTIME};                 \
        int error = keep_trying(attempt, CALLER);                                                  \
        return error < 0 ? pthread_rwlock_timed##kind(lock, limit) : error;                        \
    }                                                                                              \
    static int scheduled_pthread_rwlock_clock##kind(pthread_rwlock_t *lock, clockid_t clock,       \
                                                    const struct timespec *limit)                  \
    {                                                                                              \
        struct attempt attempt = {"pthread_rwlock_" #kind, try,   lock,                            \
                                  &lock->__data.__readers, limit, clock};                          \
        int error = keep_trying(attempt, CALLER);                                                  \
        return error < 0 ? pthread_rwlock_clock##kind(lock, clock, limit) : error;                 \
    }
DEFINE_TIMED(rdlock, try_reading)
DEFINE_TIMED(wrlock, try_writing)

static int scheduled_pthread_rwlock_tryrdlock(pthread_rwlock_t *lock)
{
    before("pthread_rwlock_tryrdlock", CALLER);
    return try_reading(lock);
}

static int scheduled_pthread_rwlock_trywrlock(pthread_rwlock_t *lock)
{
    before("pthread_rwlock_trywrlock", CALLER);
    return try_writing(lock);
}

static int scheduled_pthread_rwlock_unlock(pthread_rwlock_t *lock)
{
    before("pthread_rwlock_unlock", CALLER);
    objcrt_happens_before((char *)lock + !lock->__data.__cur_writer);
    return pthread_rwlock_unlock(lock);
}

static int try_spin_lock(void *lock)
{
    return after_try(pthread_spin_trylock(lock), lock);
}

static int scheduled_pthread_spin_lock(pthread_spinlock_t *lock)
{
    struct attempt attempt = {"pthread_spin_lock", try_spin_lock, (void *)lock, (void *)lock,
                              .limit = NULL};
    int error = keep_trying(attempt, CALLER);
    return error < 0 ? pthread_spin_lock(lock) : error;
}

static int scheduled_pthread_spin_trylock(pthread_spinlock_t *lock)
{
    before("pthread_spin_trylock", CALLER);
    return try_spin_lock((void *)lock);
}

static int scheduled_pthread_spin_unlock(pthread_spinlock_t *lock)
{
    before("pthread_spin_unlock", CALLER);
    objcrt_happens_before((void *)lock);
    return pthread_spin_unlock(lock);
}

static int try_semaphore(void *semaphore)
{
    pthread_testcancel();
    int error = after_try(sem_trywait(semaphore) ? errno : 0, semaphore);
    return error == EAGAIN ? EBUSY : error;
}

static int wait_for_semaphore(sem_t *semaphore, const struct timespec *limit, uintptr_t site)
{
    struct attempt attempt = {"sem_wait", try_semaphore, semaphore, semaphore, .limit = limit};
    int error = keep_trying(attempt, site);
    if (error < 0)
        return limit ? sem_timedwait(semaphore, limit) : sem_wait(semaphore);
    if (error)
        errno = error;
    return error ? -1 : 0;
}

static int scheduled_sem_wait(sem_t *semaphore)
{
    return wait_for_semaphore(semaphore, NULL, CALLER);
}

static int scheduled_sem_timedwait(sem_t *semaphore, const struct timespec *limit)
{
    return wait_for_semaphore(semaphore, limit, CALLER);
}

static int scheduled_sem_trywait(sem_t *semaphore)
{
    before("sem_trywait", CALLER);
    return after_try(sem_trywait(semaphore), semaphore);
}

static int scheduled_sem_post(sem_t *semaphore)
{
    before("sem_post", CALLER);
    objcrt_happens_before(semaphore);
    return sem_post(semaphore);
}

/* A barrier cannot be tried, so its waiters stand in line as a condition's do. */
static int scheduled_pthread_barrier_wait(pthread_barrier_t *barrier)
{
    struct player *self = scheduled_thread();
    if (!self)
        return pthread_barrier_wait(barrier);
    pass_choice(self, "pthread_barrier_wait", CALLER);
    objcrt_happens_before(barrier);
    uint32_t arrived = 1, wanted = ((const uint32_t *)barrier)[2];
    for (uint32_t i = 0; i < self->run->thread_count; i++)
        arrived +=
            self->run->threads[i].condition == barrier && self->run->threads[i].place_in_line;
    if (arrived >= wanted) {
        while (wake_first(barrier))
            continue;
    } else {
        self->condition = barrier;
        self->place_in_line = 1;
        while (scheduled_thread() && self->place_in_line)
            thread_wait(self, &(objcrt_wait){"pthread_barrier_wait", barrier, &self->place_in_line,
                                             1, .timeout_ns = -1, .may_throw = true});
    }
    objcrt_happens_after(barrier);
    return arrived >= wanted ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

const struct stand_in lock_stand_ins[] = {
    STAND_IN(pthread_mutex_lock),
    STAND_IN(pthread_mutex_timedlock),
    STAND_IN(pthread_mutex_trylock),
    STAND_IN(pthread_mutex_unlock),
    STAND_IN(pthread_mutex_clocklock),
    STAND_IN(pthread_rwlock_timedrdlock),
    STAND_IN(pthread_rwlock_timedwrlock),
    STAND_IN(pthread_rwlock_clockrdlock),
    STAND_IN(pthread_rwlock_clockwrlock),
    STAND_IN(pthread_cond_wait),
    STAND_IN(pthread_cond_timedwait),
    STAND_IN(pthread_cond_clockwait),
    STAND_IN(pthread_cond_signal),
    STAND_IN(pthread_cond_broadcast),
    STAND_IN(pthread_rwlock_rdlock),
    STAND_IN(pthread_rwlock_wrlock),
    STAND_IN(pthread_rwlock_tryrdlock),
    STAND_IN(pthread_rwlock_trywrlock),
    STAND_IN(pthread_rwlock_unlock),
    STAND_IN(pthread_spin_lock),
    STAND_IN(pthread_spin_trylock),
    STAND_IN(pthread_spin_unlock),
    STAND_IN(sem_wait),
    STAND_IN(sem_timedwait),
    STAND_IN(sem_trywait),
    STAND_IN(sem_post),
    STAND_IN(pthread_barrier_wait),
    {0},
};
