/* takeover.h: routing everything that can wait, switch or tell the time through the scheduler.
 *
 * The runtime and Foundation have hooks. For the C library, each image that uses the runtime has
 * its imports rebound to the stand-ins listed here. A stand-in called by a thread that is not
 * scheduled calls the real function, so nothing is ever bound back. */
#ifndef SCHEDULER_TAKEOVER_H
#define SCHEDULER_TAKEOVER_H

#include "scheduler/run.h"

#include <time.h>

/* Returns false if there is no room for another listener. Calls nest. */
bool takeover_begin(void);
void takeover_end(void);

/* Rebinds the images that have been loaded since it was last called. */
void takeover_new_images(void);

struct stand_in {
    const char *name; /* null at the end of a list */
    void *function;
};

#define STAND_IN(name)                                                                             \
    {                                                                                              \
#name, (void *)scheduled_##name                                                            \
    }
#define CALLER ((uintptr_t)__builtin_return_address(0))

extern const struct stand_in thread_stand_ins[], lock_stand_ins[], time_stand_ins[],
    dispatch_stand_ins[];

/* rebinding.c. Gives a number that grows whenever an image is loaded. */
unsigned long long images_loaded(void);
void rebind_imports(const struct stand_in *list);
void each_image_needing(const char *library, void (*visit)(const char *path, const void *inside));

/* posix_threads.c. The calling thread finishes once its thread-local destructors have run. */
void finish_at_thread_exit(struct player *self);

/* Given the kernel's number for a thread of this process. False if it has ended. */
bool signal_thread(pid_t thread, int number);

/* posix_locks.c. The thread of the run that a waiting one waits for, if that is known. */
struct player *thread_awaited(const struct player *self);

/* posix_time.c. How long there is until a time on that clock; -1 for a null time. */
int64_t time_left_ns(const struct run *run, clockid_t clock, const struct timespec *time);
int64_t nanoseconds(const struct timespec *time);

/* On the real clock, for a client's own time limits. */
static inline double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline bool is_send(const objcrt_event *event)
{
    return event->kind == OBJCRT_EVENT_CACHE_HIT || event->kind == OBJCRT_EVENT_CACHE_MISS;
}

static inline void pass_choice(struct player *self, const char *what, uintptr_t site)
{
    thread_pass(self, (struct point){.site = site, .is_choice = true, .what = what});
}

#endif
