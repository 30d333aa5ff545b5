/* mach/mach_time.h: the clock that Darwin's benchmarks read. It ticks in nanoseconds. */
#if __has_include_next(<mach/mach_time.h>)
#include_next <mach/mach_time.h> /* a ported program may bring a fuller one */
#elif !defined(OBJCRT_MACH_MACH_TIME_H)
#define OBJCRT_MACH_MACH_TIME_H

#include <stdint.h>
#include <time.h>

typedef int kern_return_t;
#define KERN_SUCCESS 0

typedef struct mach_timebase_info {
    uint32_t numer, denom;
} mach_timebase_info_data_t, *mach_timebase_info_t;

static inline kern_return_t mach_timebase_info(mach_timebase_info_t info)
{
    info->numer = info->denom = 1;
    return KERN_SUCCESS;
}

static inline uint64_t clock_gettime_nsec_np(clockid_t clock)
{
    struct timespec now = {0, 0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static inline uint64_t mach_absolute_time(void)
{
    return clock_gettime_nsec_np(CLOCK_MONOTONIC);
}

/* This one goes on while the machine sleeps. */
static inline uint64_t mach_continuous_time(void)
{
    return clock_gettime_nsec_np(CLOCK_BOOTTIME);
}

#define mach_approximate_time mach_absolute_time
#define CLOCK_UPTIME_RAW CLOCK_MONOTONIC

#endif
