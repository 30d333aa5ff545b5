/* dispatch/time.h: time, in nanoseconds on the monotonic clock. */
#ifndef OBJCRT_DISPATCH_TIME_H
#define OBJCRT_DISPATCH_TIME_H

#include <dispatch/base.h>

struct timespec;

typedef uint64_t dispatch_time_t;

#define DISPATCH_TIME_NOW (0ull)
#define DISPATCH_WALLTIME_NOW DISPATCH_TIME_NOW
#define DISPATCH_TIME_FOREVER (~0ull)
#define NSEC_PER_SEC 1000000000ull
#define NSEC_PER_MSEC 1000000ull
#define NSEC_PER_USEC 1000ull
#define USEC_PER_SEC 1000000ull
#define MSEC_PER_SEC 1000ull

OBJCRT_EXPORT dispatch_time_t dispatch_time(dispatch_time_t when, int64_t delta);

/* A time since 1970, or now if null. It does not follow a later change to the system's clock. */
OBJCRT_EXPORT dispatch_time_t dispatch_walltime(const struct timespec *when, int64_t delta);

#endif
