/* date.c: NSDate. */
#include "scheduler.h"

#include <CoreFoundation/CFBase.h>
#include <math.h>
#include <time.h>

OBJCRT_DECLARE_CLASS(NSDate);

struct date {
    Class isa;
    double seconds; /* since the reference date, the start of 2001 */
};

static const double REFERENCE_SINCE_1970 = 978307200.0;
static const double DISTANT_FUTURE = 63113904000.0, DISTANT_PAST = -63114076800.0;

static double seconds_of(id date)
{
    return SEND(double, date, "timeIntervalSinceReferenceDate");
}

static id date_with_seconds(Class cls, SEL cmd, double seconds)
{
    struct date *date = (struct date *)instance_new(cls, 0);
    date->seconds = seconds;
    return objc_autorelease((id)date);
}

static id date_since_now(Class cls, SEL cmd, double seconds)
{
    return date_with_seconds(cls, cmd, CFAbsoluteTimeGetCurrent() + seconds);
}

static id date_since_1970(Class cls, SEL cmd, double seconds)
{
    return date_with_seconds(cls, cmd, seconds - REFERENCE_SINCE_1970);
}

static id date_now(Class cls, SEL cmd)
{
    return date_since_now(cls, cmd, 0);
}

static id date_distant_future(Class cls, SEL cmd)
{
    return date_with_seconds(cls, cmd, DISTANT_FUTURE);
}

static id date_distant_past(Class cls, SEL cmd)
{
    return date_with_seconds(cls, cmd, DISTANT_PAST);
}

static id date_init_since_now(struct date *self, SEL cmd, double seconds)
{
    self->seconds = CFAbsoluteTimeGetCurrent() + seconds;
    return (id)self;
}

static id date_init(struct date *self, SEL cmd)
{
    return date_init_since_now(self, cmd, 0);
}

static double date_seconds(struct date *self, SEL cmd)
{
    return self->seconds;
}

static double date_seconds_since_now(struct date *self, SEL cmd)
{
    return self->seconds - CFAbsoluteTimeGetCurrent();
}

static double date_seconds_since_1970(struct date *self, SEL cmd)
{
    return self->seconds + REFERENCE_SINCE_1970;
}

static double date_seconds_since(struct date *self, SEL cmd, id other)
{
    return self->seconds - seconds_of(other);
}

static id date_by_adding(struct date *self, SEL cmd, double seconds)
{
    return date_with_seconds(OBJCRT_CLASS(NSDate), cmd, self->seconds + seconds);
}

static NSComparisonResult date_compare(struct date *self, SEL cmd, id other)
{
    double seconds = seconds_of(other);
    return (self->seconds > seconds) - (self->seconds < seconds);
}

static BOOL date_is_equal(struct date *self, SEL cmd, id other)
{
    return is_instance_of(other, OBJCRT_CLASS(NSDate)) && self->seconds == seconds_of(other);
}

static NSUInteger date_hash(struct date *self, SEL cmd)
{
    return (NSUInteger)llround(self->seconds);
}

static id date_description(struct date *self, SEL cmd)
{
    double seconds = fmax(DISTANT_PAST, fmin(self->seconds, DISTANT_FUTURE));
    time_t whole = (time_t)floor(seconds + REFERENCE_SINCE_1970);
    struct tm parts;
    char text[32];
    size_t length = strftime(text, sizeof(text), "%F %T +0000", gmtime_r(&whole, &parts));
    return objc_autorelease(objcrt_string_new(text, length));
}

OBJCRT_DEFINE_CLASS(NSDate, NSObject, sizeof(struct date),
    (.methods = OBJCRT_METHODS(
         METHOD("init", "@@:", date_init),
         METHOD("initWithTimeIntervalSinceNow:", "@@:d", date_init_since_now),
         METHOD("timeIntervalSinceReferenceDate", "d@:", date_seconds, .leaf = true),
         METHOD("timeIntervalSinceNow", "d@:", date_seconds_since_now, .leaf = true),
         METHOD("timeIntervalSince1970", "d@:", date_seconds_since_1970, .leaf = true),
         METHOD("timeIntervalSinceDate:", "d@:@", date_seconds_since),
         METHOD("dateByAddingTimeInterval:", "@@:d", date_by_adding),
         METHOD("compare:", "q@:@", date_compare),
         METHOD("isEqual:", "c@:@", date_is_equal, .borrows = ARG(2)),
         METHOD("isEqualToDate:", "c@:@", date_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", date_hash, .leaf = true),
         COPY_METHOD(method_retained_self),
         METHOD("description", "@@:", date_description)),
     .properties = OBJCRT_PROPERTIES(
         {"timeIntervalSinceReferenceDate", "Td,R"},
         {"timeIntervalSinceNow", "Td,R"},
         {"timeIntervalSince1970", "Td,R"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         METHOD("date", "@@:", date_now),
         METHOD("now", "@@:", date_now),
         METHOD("distantFuture", "@@:", date_distant_future),
         METHOD("distantPast", "@@:", date_distant_past),
         METHOD("timeIntervalSinceReferenceDate", "d@:", CFAbsoluteTimeGetCurrent),
         METHOD("dateWithTimeIntervalSinceNow:", "@@:d", date_since_now),
         METHOD("dateWithTimeIntervalSince1970:", "@@:d", date_since_1970),
         METHOD("dateWithTimeIntervalSinceReferenceDate:", "@@:d", date_with_seconds)),
     .properties = OBJCRT_PROPERTIES(
         {"now", "T@\"NSDate\",R,C"},
         {"distantFuture", "T@\"NSDate\",R,C"},
         {"distantPast", "T@\"NSDate\",R,C"},
         {"timeIntervalSinceReferenceDate", "Td,R"})));
