/* date.c: NSDate. Everything goes through one primitive, -timeIntervalSinceReferenceDate. */
#include "dates.h"

#include <CoreFoundation/CoreFoundation.h>
#include <stdio.h>
#include <time.h>

OBJCRT_DECLARE_CLASS(__NSDate);
OBJCRT_DECLARE_CLASS(__NSTaggedDate);
OBJCRT_DECLARE_CLASS(__NSPlaceholderDate);
OBJCRT_DEFINE_STRING(NSSystemClockDidChangeNotification, "NSSystemClockDidChangeNotification");

/* NSDate itself has the field, so that a subclass need not bring its own. */
struct date {
    Class isa;
    double seconds;
};

static const double DISTANT_FUTURE = 63113904000.0, DISTANT_PAST = -63114076800.0;

/* A tagged date is the double with its exponent cut from 11 bits to 7: a signed offset from this.
 */
enum { FRACTION_BITS = 52, EXPONENT_BIAS = 0x3ef, TAGGED_SIGN_BIT = 59 };
static const uint64_t FRACTION_MASK = (1ull << FRACTION_BITS) - 1;

static id date_new(double seconds)
{
    uint64_t bits;
    memcpy(&bits, &seconds, sizeof bits);
    int exponent = (int)(bits >> FRACTION_BITS & 0x7ff) - EXPONENT_BIAS;
    uint64_t payload = bits >> 63 << TAGGED_SIGN_BIT |
                       (uint64_t)(exponent & 0x7f) << FRACTION_BITS | (bits & FRACTION_MASK);
    /* A payload of zero is kept for zero itself. */
    if (_objc_taggedPointersEnabled() && (!bits || (payload && exponent >= -64 && exponent < 64)))
        return _objc_makeTaggedPointer(OBJC_TAG_NSDate, bits ? payload : 0);
    id date = instance_new(OBJCRT_CLASS(__NSDate), 0);
    ((struct date *)date)->seconds = seconds;
    return date;
}

static double stored_seconds(id self, SEL cmd)
{
    if (!_objc_isTaggedPointer(self))
        return ((struct date *)self)->seconds;
    uint64_t payload = _objc_getTaggedPointerValue(self);
    uint64_t exponent = ((payload >> FRACTION_BITS & 0x7f) ^ 0x40) - 0x40 + EXPONENT_BIAS;
    uint64_t bits =
        payload >> TAGGED_SIGN_BIT << 63 | exponent << FRACTION_BITS | (payload & FRACTION_MASK);
    double seconds;
    memcpy(&seconds, &bits, sizeof seconds);
    return payload ? seconds : 0;
}

id date_at(double seconds)
{
    return objc_autorelease(date_new(seconds));
}

static double own_seconds(id date)
{
    return SEND(double, date, "timeIntervalSinceReferenceDate");
}

double date_seconds(id self, SEL cmd, id date)
{
    if (object_getClass(date) == OBJCRT_CLASS(__NSTaggedDate))
        return stored_seconds(date, cmd);
    if (date)
        require_kind(self, cmd, date, OBJCRT_CLASS(NSDate));
    return own_seconds(date);
}

/* Making dates. */

static id date_init_at(id self, SEL cmd, double seconds)
{
    if (objcrt_is_built_in(self)) {
        objc_release(self);
        return date_new(seconds);
    }
    ((struct date *)self)->seconds = seconds;
    return self;
}

static id init_at(id self, double seconds)
{
    return SEND(id, self, "initWithTimeIntervalSinceReferenceDate:", seconds);
}

/* A subclass's own initializer may send this to super, so it must not send that back. */
static id date_init(id self, SEL cmd)
{
    return date_init_at(self, cmd, CFAbsoluteTimeGetCurrent());
}

static id date_init_since_now(id self, SEL cmd, double seconds)
{
    return init_at(self, CFAbsoluteTimeGetCurrent() + seconds);
}

static id date_init_since_1970(id self, SEL cmd, double seconds)
{
    return init_at(self, seconds - REFERENCE_SINCE_1970);
}

static id date_init_since(id self, SEL cmd, double seconds, id other)
{
    CONSUME_SELF;
    seconds += date_seconds(self, cmd, other);
    return init_at(take(&consumed), seconds);
}

static id date_with_seconds(Class cls, SEL cmd, double seconds)
{
    return cls == OBJCRT_CLASS(NSDate) ? date_at(seconds)
                                       : objc_autorelease(init_at(objc_alloc(cls), seconds));
}

static id date_since_now(Class cls, SEL cmd, double seconds)
{
    return date_with_seconds(cls, cmd, CFAbsoluteTimeGetCurrent() + seconds);
}

static id date_since_1970(Class cls, SEL cmd, double seconds)
{
    return date_with_seconds(cls, cmd, seconds - REFERENCE_SINCE_1970);
}

static id date_since(Class cls, SEL cmd, double seconds, id other)
{
    return date_with_seconds(cls, cmd, date_seconds((id)cls, cmd, other) + seconds);
}

static id date_now(Class cls, SEL cmd)
{
    return date_since_now(cls, cmd, 0);
}

static id date_distant_future(Class cls, SEL cmd)
{
    return date_at(DISTANT_FUTURE);
}

static id date_distant_past(Class cls, SEL cmd)
{
    return date_at(DISTANT_PAST);
}

DEFINE_CLUSTER_ALLOC(date_alloc, NSDate, __NSPlaceholderDate)

/* Using dates. */

static double date_seconds_since_now(id self, SEL cmd)
{
    return own_seconds(self) - CFAbsoluteTimeGetCurrent();
}

static double date_seconds_since_1970(id self, SEL cmd)
{
    return own_seconds(self) + REFERENCE_SINCE_1970;
}

static double date_seconds_since(id self, SEL cmd, id other)
{
    return other ? own_seconds(self) - date_seconds(self, cmd, other) : NAN;
}

static id date_by_adding(id self, SEL cmd, double seconds)
{
    return date_at(own_seconds(self) + seconds);
}

/* Nil compares as the same, as on Apple's systems. */
static NSComparisonResult date_compare(id self, SEL cmd, id other)
{
    double mine = own_seconds(self), theirs = other ? date_seconds(self, cmd, other) : mine;
    return (mine > theirs) - (mine < theirs);
}

static id date_earlier(id self, SEL cmd, id other)
{
    return date_compare(self, cmd, other) == NSOrderedDescending ? other : self;
}

static id date_later(id self, SEL cmd, id other)
{
    return date_compare(self, cmd, other) == NSOrderedAscending ? other : self;
}

static BOOL date_is_equal(id self, SEL cmd, id other)
{
    return self == other ||
           (is_instance_of(other, OBJCRT_CLASS(NSDate)) && own_seconds(self) == own_seconds(other));
}

static NSUInteger date_hash(id self, SEL cmd)
{
    double seconds = own_seconds(self) + 0.0; /* which makes a negative zero positive */
    return hash_bytes(&seconds, sizeof seconds);
}

static id date_description(id self, SEL cmd)
{
    /* The distant past is the first day of the Julian year 1, two days before the Gregorian one. */
    double seconds = own_seconds(self);
    time_t whole =
        (time_t)(icu_time(seconds == DISTANT_PAST ? seconds + 2 * 86400 : seconds) / 1000);
    struct tm parts;
    gmtime_r(&whole, &parts);
    char text[80];
    (void)snprintf(text, sizeof text, "%04d-%02d-%02d %02d:%02d:%02d +0000", parts.tm_year + 1900,
                   parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec);
    return string_from_span(span_of_ascii(text));
}

static id date_description_in(id self, SEL cmd, id locale)
{
    enum { FULL_STYLE = 4 };
    if (!locale)
        return SEND(id, self, "description");
    OBJCRT_OWNED id formatter = objc_alloc_init(OBJCRT_CLASS(NSDateFormatter));
    if (is_instance_of(locale, OBJCRT_CLASS(NSLocale)))
        SEND(void, formatter, "setLocale:", locale);
    SEND(void, formatter, "setDateStyle:", (NSUInteger)FULL_STYLE);
    SEND(void, formatter, "setTimeStyle:", (NSUInteger)FULL_STYLE);
    return SEND(id, formatter, "stringFromDate:", self);
}

static void tagged_load(id cls, SEL cmd)
{
    if (_objc_taggedPointersEnabled())
        _objc_registerTaggedPointerClass(OBJC_TAG_NSDate, OBJCRT_CLASS(__NSTaggedDate));
}

/* clang-format off */
#define GETTERS(X) \
    X(timeIntervalSinceReferenceDate, REAL, stored_seconds, .leaf = true) \
    X(timeIntervalSinceNow, REAL, date_seconds_since_now) \
    X(timeIntervalSince1970, REAL, date_seconds_since_1970)
#define CLASS_GETTERS(X) \
    X(now, OBJECT(NSDate), date_now) \
    X(distantFuture, OBJECT(NSDate), date_distant_future) \
    X(distantPast, OBJECT(NSDate), date_distant_past) \
    X(timeIntervalSinceReferenceDate, REAL, CFAbsoluteTimeGetCurrent)
/* clang-format on */

OBJCRT_DEFINE_CLASS(NSDate, NSObject, sizeof(struct date),
    (.methods = OBJCRT_METHODS(
         GETTERS(GETTER_METHOD)
         METHOD("init", "@@:", date_init),
         METHOD("initWithTimeIntervalSinceReferenceDate:", "@@:d", date_init_at),
         METHOD("initWithTimeIntervalSinceNow:", "@@:d", date_init_since_now),
         METHOD("initWithTimeIntervalSince1970:", "@@:d", date_init_since_1970),
         METHOD("initWithTimeInterval:sinceDate:", "@@:d@", date_init_since),
         METHOD("timeIntervalSinceDate:", "d@:@", date_seconds_since, .borrows = ARG(2)),
         METHOD("dateByAddingTimeInterval:", "@@:d", date_by_adding),
         METHOD("addTimeInterval:", "@@:d", date_by_adding),
         METHOD("earlierDate:", "@@:@", date_earlier),
         METHOD("laterDate:", "@@:@", date_later),
         METHOD("compare:", "q@:@", date_compare, .borrows = ARG(2)),
         METHOD("isEqual:", "c@:@", date_is_equal, .borrows = ARG(2)),
         METHOD("isEqualToDate:", "c@:@", date_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", date_hash),
         METHOD("description", "@@:", date_description),
         METHOD("descriptionWithLocale:", "@@:@", date_description_in),
         COPY_METHOD(method_retained_self)),
     .properties = OBJCRT_PROPERTIES(GETTERS(GETTER_PROPERTY)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         CLASS_GETTERS(GETTER_METHOD)
         ALLOC_METHOD(date_alloc),
         METHOD("date", "@@:", date_now),
         METHOD("dateWithTimeIntervalSinceNow:", "@@:d", date_since_now),
         METHOD("dateWithTimeIntervalSince1970:", "@@:d", date_since_1970),
         METHOD("dateWithTimeIntervalSinceReferenceDate:", "@@:d", date_with_seconds),
         METHOD("dateWithTimeInterval:sinceDate:", "@@:d@", date_since)),
     .properties = OBJCRT_PROPERTIES(CLASS_GETTERS(GETTER_PROPERTY))));

OBJCRT_DEFINE_CLASS(__NSPlaceholderDate, NSDate, sizeof(struct date), (), ());
OBJCRT_DEFINE_CLASS(__NSDate, NSDate, sizeof(struct date), (), ());

OBJCRT_DEFINE_CLASS(__NSTaggedDate, NSDate, sizeof(struct date),
    (.methods = OBJCRT_METHODS(IMMORTAL_METHODS)),
    (.methods = OBJCRT_METHODS(
         METHOD("load", "v@:", tagged_load))));
OBJCRT_NONLAZY_CLASS(__NSTaggedDate);
