/* posix_time.c: stand-ins that read the run's clock, and sleep on it. */
#include "scheduler/takeover.h"

#include <sys/time.h>
#include <unistd.h>

/* A reading takes time, so that two differ and a loop that polls the clock ends soon. */
enum { READING_NS = 1000, SECOND_NS = 1000 * 1000 * 1000 };

static int64_t clock_ns(const struct run *run, clockid_t clock)
{
    bool is_wall_clock = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE;
    return run->now_ns + (is_wall_clock ? run->wall_clock_offset_ns : 0);
}

int64_t nanoseconds(const struct timespec *time)
{
    return time->tv_sec >= INT64_MAX / SECOND_NS ? INT64_MAX
                                                 : time->tv_sec * SECOND_NS + time->tv_nsec;
}

int64_t time_left_ns(const struct run *run, clockid_t clock, const struct timespec *time)
{
    if (!time)
        return -1;
    int64_t now = clock_ns(run, clock);
    return nanoseconds(time) > now ? nanoseconds(time) - now : 0;
}

static struct player *thread_on_run_clock(void)
{
    struct player *self = scheduled_thread();
    return self && run_turn(self->run) != EVERYONE ? self : NULL;
}

static int scheduled_clock_gettime(clockid_t clock, struct timespec *time)
{
    struct player *self = thread_on_run_clock();
    if (!self)
        return clock_gettime(clock, time);
    self->run->now_ns += READING_NS;
    int64_t now = clock_ns(self->run, clock);
    *time = (struct timespec){now / SECOND_NS, now % SECOND_NS};
    return 0;
}

static int scheduled_gettimeofday(struct timeval *time, void *zone)
{
    struct timespec now;
    scheduled_clock_gettime(CLOCK_REALTIME, &now);
    if (time)
        *time = (struct timeval){now.tv_sec, now.tv_nsec / 1000};
    return 0;
}

static time_t scheduled_time(time_t *result)
{
    struct timespec now;
    scheduled_clock_gettime(CLOCK_REALTIME, &now);
    return result ? *result = now.tv_sec : now.tv_sec;
}

static int scheduled_nanosleep(const struct timespec *length, struct timespec *left)
{
    struct player *self = thread_on_run_clock();
    if (!self)
        return nanosleep(length, left);
    int64_t start = self->run->now_ns, total = nanoseconds(length);
    if (total <= 0)
        thread_yield(self, CALLER);
    pthread_testcancel();
    while (thread_on_run_clock() && self->run->now_ns - start < total) {
        thread_wait(self, &(objcrt_wait){.what = "sleep",
                                         .timeout_ns = total - (self->run->now_ns - start)});
        pthread_testcancel();
    }
    return 0;
}

static int scheduled_usleep(useconds_t length)
{
    return scheduled_nanosleep(&(struct timespec){length / 1000000, length % 1000000 * 1000L},
                               NULL);
}

static unsigned scheduled_sleep(unsigned seconds)
{
    struct timespec left = {0};
    return scheduled_nanosleep(&(struct timespec){seconds, 0}, &left) ? (unsigned)left.tv_sec : 0;
}

const struct stand_in time_stand_ins[] = {
    STAND_IN(clock_gettime),
    STAND_IN(gettimeofday),
    STAND_IN(time),
    STAND_IN(nanosleep),
    STAND_IN(usleep),
    STAND_IN(sleep),
    {0},
};
