/* date_interval.c: NSDateInterval, which includes both of its ends. */
#include "dates.h"

#include "foundation/values/coder.h"
#include <CoreFoundation/CoreFoundation.h>

OBJCRT_DECLARE_CLASS(NSDateInterval);

/* clang-format off */
#define FIELDS(X) \
    X(startDate, OBJECT(NSDate), StartDate, 0) \
    X(endDate, OBJECT(NSDate), EndDate, 0) \
    X(duration, REAL, Duration, 0)
/* clang-format on */
DEFINE_RECORD(NSDateInterval, FIELDS);
FIELDS(CONSTANT_GETTER)

struct bounds {
    double start, end;
};

static struct bounds bounds_of(id self, SEL cmd, id interval)
{
    require_kind(self, cmd, interval, OBJCRT_CLASS(NSDateInterval));
    return (struct bounds){date_seconds(self, cmd, SEND(id, interval, "startDate")),
                           date_seconds(self, cmd, SEND(id, interval, "endDate"))};
}

static id init_with(id self, SEL cmd, id start, id end, double duration)
{
    CONSUME_SELF;
    require_pointer(self, cmd, start, "the start date");
    double from = date_seconds(self, cmd, start),
           to = end ? date_seconds(self, cmd, end) : from + duration;
    if (!(to >= from))
        raise_in(self, cmd, NSGenericException,
                 "Start date cannot be later in time than end date!");
    id values[] = {date_at(from), date_at(to), box_real(end ? to - from : duration)};
    record_initialize(self, cmd, values, FIELD_COUNT);
    return take(&consumed);
}

static id interval_init_with_duration(id self, SEL cmd, id start, double duration)
{
    return init_with(self, cmd, start, nil, duration);
}

static id interval_init_with_end(id self, SEL cmd, id start, id end)
{
    return init_with(self, cmd, start, end, NAN);
}

static id interval_init(id self, SEL cmd)
{
    return init_with(self, cmd, date_at(CFAbsoluteTimeGetCurrent()), nil, 0);
}

static NSComparisonResult interval_compare(id self, SEL cmd, id other)
{
    struct bounds a = bounds_of(self, cmd, self), b = bounds_of(self, cmd, other);
    return a.start != b.start ? (a.start > b.start) - (a.start < b.start)
                              : (a.end > b.end) - (a.end < b.end);
}

static BOOL interval_is_equal(id self, SEL cmd, id other)
{
    return is_instance_of(other, OBJCRT_CLASS(NSDateInterval)) &&
           !interval_compare(self, cmd, other);
}

static id interval_intersection(id self, SEL cmd, id other)
{
    struct bounds a = bounds_of(self, cmd, self), b = bounds_of(self, cmd, other);
    double start = fmax(a.start, b.start), end = fmin(a.end, b.end);
    return start > end ? nil
                       : objc_autorelease(init_with(instance_new(OBJCRT_CLASS(NSDateInterval), 0),
                                                    cmd, date_at(start), date_at(end), 0));
}

static BOOL interval_intersects(id self, SEL cmd, id other)
{
    return interval_intersection(self, cmd, other) != nil;
}

static BOOL interval_contains(id self, SEL cmd, id date)
{
    struct bounds bounds = bounds_of(self, cmd, self);
    double seconds = date_seconds(self, cmd, date);
    return date && seconds >= bounds.start && seconds <= bounds.end;
}

static NSUInteger interval_hash(id self, SEL cmd)
{
    return hash_mix(objcrt_hash(get_startDate(self, cmd)), objcrt_hash(get_endDate(self, cmd)));
}

static id interval_description(id self, SEL cmd)
{
    return objc_autorelease(
        objcrt_string_new_format("<%s: %p> (Start Date) %@ + (Duration) %f seconds = (End Date) %@",
                                 object_getClassName(self), self, get_startDate(self, cmd),
                                 get_duration(self, cmd), get_endDate(self, cmd)));
}

static void interval_encode(id self, SEL cmd, id coder)
{
    coder_put(coder, OBJCRT_STRING("NS.startDate"), get_startDate(self, cmd));
    coder_put(coder, OBJCRT_STRING("NS.endDate"), get_endDate(self, cmd));
}

static id interval_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    id start = coder_get(coder, OBJCRT_STRING("NS.startDate"), OBJCRT_CLASS(NSDate));
    id end = coder_get(coder, OBJCRT_STRING("NS.endDate"), OBJCRT_CLASS(NSDate));
    if (!start || !end || !(date_seconds(self, cmd, start) <= date_seconds(self, cmd, end)))
        return coder_fail(coder, "a date interval needs a start, and an end that is no earlier");
    return init_with(take(&consumed), cmd, start, end, 0);
}

OBJCRT_DEFINE_CLASS(NSDateInterval, NSObject, RECORD_SIZE,
    (.methods = OBJCRT_METHODS(
         FIELDS(CONSTANT_METHOD)
         METHOD("init", "@@:", interval_init),
         METHOD("initWithStartDate:duration:", "@@:@d", interval_init_with_duration),
         METHOD("initWithStartDate:endDate:", "@@:@@", interval_init_with_end),
         METHOD("compare:", "q@:@", interval_compare),
         METHOD("isEqual:", "c@:@", interval_is_equal, .borrows = ARG(2)),
         METHOD("isEqualToDateInterval:", "c@:@", interval_is_equal, .borrows = ARG(2)),
         METHOD("intersectsDateInterval:", "c@:@", interval_intersects),
         METHOD("intersectionWithDateInterval:", "@@:@", interval_intersection),
         METHOD("containsDate:", "c@:@", interval_contains),
         METHOD("hash", "Q@:", interval_hash),
         METHOD("description", "@@:", interval_description),
         METHOD("encodeWithCoder:", "v@:@", interval_encode),
         METHOD("initWithCoder:", "@@:@", interval_decode),
         COPY_METHOD(method_retained_self),
         RECORD_DEALLOC_METHOD),
     .properties = OBJCRT_PROPERTIES(FIELDS(GETTER_PROPERTY)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, SECURE_CODING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(SECURE_CODING_METHOD)));
