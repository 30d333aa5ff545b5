/* time_zone.c: NSTimeZone. A zone is its name, and the rules are ICU's. */
#include "dates.h"

#include "calling/interned.h"
#include "foundation/concurrency/unregistered.h"
#include "foundation/support/shared.h"
#include "foundation/values/coder.h"
#include <CoreFoundation/CoreFoundation.h>
#include <Foundation/NSTimeZone.h>
#include <objc/objc-abi.h>
#include <unicode/udat.h>

OBJCRT_DECLARE_CLASS(__NSLocalTimeZone);
OBJCRT_DEFINE_STRING(NSSystemTimeZoneDidChangeNotification,
                     "kCFTimeZoneSystemTimeZoneDidChangeNotification");

enum { FARTHEST_OFFSET = 18 * 3600 };

UCalendar *icu_calendar_open(id zone, const char *locale)
{
    UTF16_OF(name, SEND(id, zone ? zone : time_zone_default(), "name"));
    return ICU_CHECKED("opening a calendar",
                       ICU(ucal_open)(name.at, name.length, locale, UCAL_DEFAULT, &status));
}

void icu_calendar_close(void *calendar)
{
    if (calendar)
        ICU(ucal_close)(calendar);
}

static void *open_calendar(void *zone)
{
    return icu_calendar_open(zone, "en_US");
}

/* The offset is there only if it never changes. */
/* clang-format off */
#define FIELDS(X) \
    X(name, OBJECT(NSString), Name, 0) \
    X(offset, INTEGER, Offset, 0)
/* clang-format on */
DEFINE_RECORD(NSTimeZone, FIELDS, .handle = {open_calendar, icu_calendar_close});

/* The offsets from 1933 to 2069, which are the seconds that 32 bits hold, are kept in a table. */
struct period {
    int32_t start, offset;
};

struct zone {
    struct record record;
    id fields[FIELD_COUNT];
    struct vector *periods; /* null until it is first needed */
    size_t recent;          /* the period that was last asked about */
};

static void zone_dealloc(id self, SEL cmd)
{
    vector_drop(&((struct zone *)self)->periods);
    record_dealloc(self, cmd);
}

/* Making zones. */

/* Apple rounds an offset to the minute. */
static id init_with_offset(id self, NSInteger seconds)
{
    CONSUME_SELF;
    if (seconds < -FARTHEST_OFFSET || seconds > FARTHEST_OFFSET)
        return nil;
    int minutes = (int)(labs(seconds) + 30) / 60;
    OBJCRT_OWNED id name = objcrt_string_new_format(
        minutes ? "GMT%c%02d%02d" : "GMT", seconds < 0 ? '-' : '+', minutes / 60, minutes % 60);
    record_initialize(
        self, NULL,
        (id[]){string_kept_for_good(name), box_integer(minutes * (seconds < 0 ? -60 : 60))}, 2);
    return take(&consumed);
}

/* Reads "GMT" or "UTC", alone or with an offset such as +1, +0530 or -03:30. */
static bool read_offset(span name, NSInteger *seconds)
{
    size_t index = MIN(name.length, 3ul);
    span start = span_part(name, 0, index);
    if (!span_equal(start, span_of_ascii("GMT")) && !span_equal(start, span_of_ascii("UTC")))
        return false;
    unsigned long long hours = 0, minutes = 0;
    char sign = span_accept(name, &index, "+-");
    size_t digits = sign ? span_read_digits(span_from(name, index), 10, &hours) : 0;
    index += digits;
    if (digits > 2)
        minutes = hours % 100, hours /= 100;
    else if (digits && span_accept(name, &index, ":"))
        index += span_read_digits(span_from(name, index), 10, &minutes);
    *seconds = (NSInteger)(hours % 100 * 3600 + minutes % 100 * 60) * (sign == '-' ? -1 : 1);
    return index == name.length && (digits || !sign) && hours < 100 && minutes < 60;
}

static bool is_known(span name)
{
    UTF16(units, name);
    UBool is_system = false;
    return ICU_STRING(ICU(ucal_getCanonicalTimeZoneID)(units.at, units.length, out, capacity,
                                                       &is_system, &status)) &&
           is_system;
}

static id zone_init(id self, SEL cmd, id name)
{
    CONSUME_SELF;
    if (!name)
        return nil;
    TEXT(text, name);
    NSInteger offset;
    if (read_offset(text, &offset))
        return init_with_offset(take(&consumed), offset);
    if (!is_known(text))
        return nil;
    record_initialize(self, cmd, (id[]){string_kept_for_good(string_from_span(text))}, 1);
    return take(&consumed);
}

static void *new_slot(const char *name, void *context)
{
    return zeroed_alloc(sizeof(id));
}

/* Each of ICU's few hundred zones is made once, and kept. */
static id zone_with_name(Class cls, SEL cmd, id name)
{
    static struct interned *zones;
    if (cls != OBJCRT_CLASS(NSTimeZone) || !name)
        return objc_autorelease(SEND(id, objc_alloc(cls), "initWithName:", name));
    OBJCRT_UTF8(text, name);
    objcrt_span key = {text.bytes, text.length};
    id *slot = interned_get(&zones, key, NULL, NULL);
    id zone = slot ? __atomic_load_n(slot, __ATOMIC_ACQUIRE) : nil;
    if (zone)
        return zone;
    zone = zone_init(create_unregistered(cls), cmd, name);
    if (!zone || record_constant(zone, FIELD_offset))
        return objc_autorelease(zone);
    return share_once(interned_get(&zones, key, new_slot, NULL), zone);
}

static id zone_with_offset(id cls, SEL cmd, NSInteger seconds)
{
    return objc_autorelease(init_with_offset(instance_new(OBJCRT_CLASS(NSTimeZone), 0), seconds));
}

id time_zone_gmt(void)
{
    return SINGLETON(init_with_offset(create_unregistered(OBJCRT_CLASS(NSTimeZone)), 0));
}

/* The process's zones. The slots are used as atomic properties are. */

static struct {
    Class unused;
    id system, chosen, abbreviations;
} shared;

static id shared_get(id *slot)
{
    return objc_getProperty((id)&shared, NULL, (char *)slot - (char *)&shared, YES);
}

static void shared_set(id *slot, id value)
{
    objc_setProperty_atomic((id)&shared, NULL, value, (char *)slot - (char *)&shared);
}

/* ICU reads TZ only once, and a program may set it and then reset the system's zone. */
static id find_system_zone(void)
{
    const char *variable = getenv("TZ");
    variable = variable ? variable + (*variable == ':') : NULL;
    id name = variable ? objc_autorelease(objcrt_string_new(variable, strlen(variable)))
                       : ICU_STRING(ICU(ucal_getDefaultTimeZone)(out, capacity, &status));
    id zone =
        objc_autorelease(zone_init(create_unregistered(OBJCRT_CLASS(NSTimeZone)), NULL, name));
    return zone ? zone : time_zone_gmt();
}

static id zone_system(id cls, SEL cmd)
{
    id zone = shared_get(&shared.system);
    if (!zone)
        shared_set(&shared.system, zone = find_system_zone());
    return zone;
}

static void zone_reset_system(id cls, SEL cmd)
{
    shared_set(&shared.system, nil);
    records_retire_handles();
}

id time_zone_default(void)
{
    id zone = shared_get(&shared.chosen);
    return zone ? zone : zone_system(nil, NULL);
}

/* The local zone stands for whichever is the default. */
static id actual(id zone)
{
    return is_instance_of(zone, OBJCRT_CLASS(__NSLocalTimeZone)) ? time_zone_default() : zone;
}

static void zone_set_default(id cls, SEL cmd, id zone)
{
    if (zone)
        expect_instance(zone, OBJCRT_CLASS(NSTimeZone), "+setDefaultTimeZone:");
    shared_set(&shared.chosen, actual(zone));
    records_retire_handles();
}

static id zone_local(id cls, SEL cmd)
{
    return SINGLETON(create_unregistered(OBJCRT_CLASS(__NSLocalTimeZone)));
}

static id known_names(id cls, SEL cmd)
{
    id names = array_from_enumeration(ICU_CHECKED(
        "listing time zones", ICU(ucal_openTimeZoneIDEnumeration)(UCAL_ZONE_TYPE_CANONICAL_LOCATION,
                                                                  NULL, NULL, &status)));
    return SEND(id, names, "arrayByAddingObject:", OBJCRT_STRING("GMT"));
}

static id data_version(id cls, SEL cmd)
{
    return string_from_span(
        span_of_ascii(ICU_CHECKED("reading time zones", ICU(ucal_getTZDataVersion)(&status))));
}

static id zone_abbreviations(id cls, SEL cmd)
{
    static const char pairs[] =
        "ADT America/Halifax AKDT America/Juneau AKST America/Juneau "
        "ART America/Argentina/Buenos_Aires AST America/Halifax BDT Asia/Dhaka "
        "BRST America/Sao_Paulo BRT America/Sao_Paulo BST Europe/London CAT Africa/Harare "
        "CDT America/Chicago CEST Europe/Paris CET Europe/Paris CLST America/Santiago "
        "CLT America/Santiago COT America/Bogota CST America/Chicago EAT Africa/Addis_Ababa "
        "EDT America/New_York EEST Europe/Athens EET Europe/Athens EST America/New_York GMT GMT "
        "GST Asia/Dubai HKT Asia/Hong_Kong HST Pacific/Honolulu ICT Asia/Bangkok IRST Asia/Tehran "
        "IST Asia/Kolkata JST Asia/Tokyo KST Asia/Seoul MDT America/Denver MSD Europe/Moscow "
        "MSK Europe/Moscow MST America/Phoenix NDT America/St_Johns NST America/St_Johns "
        "NZDT Pacific/Auckland NZST Pacific/Auckland PDT America/Los_Angeles PET America/Lima "
        "PHT Asia/Manila PKT Asia/Karachi PST America/Los_Angeles SGT Asia/Singapore "
        "TRT Europe/Istanbul UTC UTC WAT Africa/Lagos WEST Europe/Lisbon WET Europe/Lisbon "
        "WIT Asia/Jakarta";
    id known = shared_get(&shared.abbreviations);
    if (known)
        return known;
    OBJCRT_ITEMS(words, SEND(id, string_from_span(span_of_ascii(pairs)),
                             "componentsSeparatedByString:", OBJCRT_STRING(" ")));
    OBJCRT_OWNED id table = objc_alloc_init(OBJCRT_CLASS(NSMutableDictionary));
    for (size_t i = 0; i < words.count; i += 2)
        SEND(void, table, "setObject:forKey:", words.at[i + 1], words.at[i]);
    return objc_autorelease(SEND(id, table, "copy"));
}

static void zone_set_abbreviations(id cls, SEL cmd, id table)
{
    require_family(cls, cmd, table, OBJCRT_FAMILY_DICTIONARY);
    shared_set(&shared.abbreviations, objc_autorelease(SEND(id, table, "copy")));
}

static id zone_with_abbreviation(id cls, SEL cmd, id abbreviation)
{
    if (!abbreviation)
        return nil;
    TEXT_FOR(text, abbreviation, cls, cmd);
    bool is_offset = read_offset(text, &(NSInteger){0});
    id name = is_offset ? abbreviation
                        : SEND(id, zone_abbreviations(cls, cmd), "objectForKey:", abbreviation);
    return SEND(id, cls, "timeZoneWithName:", name);
}

/* Questions about a zone. */

static id zone_name(id self, SEL cmd)
{
    return record_required(actual(self), cmd, FIELD_name);
}

#define CALENDAR_AT(calendar, date)                                                                \
    UDate moment = icu_time(date_seconds(self, cmd, date));                                        \
    LEASE(calendar, record_lease(self, &record_type));                                             \
    UErrorCode status = U_ZERO_ERROR;                                                              \
    ICU(ucal_setMillis)(calendar, moment, &status)

static int32_t offset_now(UCalendar *calendar)
{
    UErrorCode status = U_ZERO_ERROR;
    return (ICU(ucal_get)(calendar, UCAL_ZONE_OFFSET, &status) +
            ICU(ucal_get)(calendar, UCAL_DST_OFFSET, &status)) /
           1000;
}

static struct vector *find_periods(id self)
{
    LEASE(calendar, record_lease(self, &record_type));
    VECTOR(periods);
    UErrorCode status = U_ZERO_ERROR;
    UDate moment = icu_time(INT32_MIN);
    do {
        ICU(ucal_setMillis)(calendar, moment, &status);
        struct period period = {(int32_t)seconds_from_icu(moment), offset_now(calendar)};
        vector_append(&periods, sizeof period, &period, 1);
    } while (
        ICU(ucal_getTimeZoneTransitionDate)(calendar, UCAL_TZ_TRANSITION_NEXT, &moment, &status) &&
        moment <= icu_time(INT32_MAX));
    struct vector *first = NULL, *made = periods;
    if (!__atomic_compare_exchange_n(&((struct zone *)self)->periods, &first, made, false,
                                     __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return first;
    periods = NULL;
    return made;
}

static NSInteger zone_offset_at(id self, SEL cmd, id date)
{
    double seconds = date_seconds(self, cmd, date);
    self = actual(self);
    id fixed = record_constant(self, FIELD_offset);
    if (fixed)
        return UNBOX_INTEGER(fixed);
    if (!(fabs(seconds) < INT32_MAX)) {
        CALENDAR_AT(calendar, date);
        return offset_now(calendar);
    }
    struct vector *table = __atomic_load_n(&((struct zone *)self)->periods, __ATOMIC_ACQUIRE);
    table = table ? table : find_periods(self);
    const struct period *first = vector_elements(table), *period = first;
    size_t *recent = &((struct zone *)self)->recent,
           known = __atomic_load_n(recent, __ATOMIC_RELAXED);
    int32_t whole = (int32_t)seconds - ((int32_t)seconds > seconds);
    if (first[known].start <= whole &&
        (known + 1 == table->count || whole < first[known + 1].start))
        return first[known].offset;
    for (size_t count = vector_count(table); count > 1; count -= count / 2)
        period += period[count / 2].start <= whole ? count / 2 : 0;
    __atomic_store_n(recent, (size_t)(period - first), __ATOMIC_RELAXED);
    return period->offset;
}

static double zone_saving_at(id self, SEL cmd, id date)
{
    CALENDAR_AT(calendar, date);
    return ICU(ucal_get)(calendar, UCAL_DST_OFFSET, &status) / 1000.0;
}

static BOOL zone_is_saving_at(id self, SEL cmd, id date)
{
    return zone_saving_at(self, cmd, date) != 0;
}

static id zone_transition_after(id self, SEL cmd, id date)
{
    CALENDAR_AT(calendar, date);
    return ICU(ucal_getTimeZoneTransitionDate)(calendar, UCAL_TZ_TRANSITION_NEXT, &moment, &status)
               ? date_at(seconds_from_icu(moment))
               : nil;
}

static id zone_localized_name(id self, SEL cmd, NSTimeZoneNameStyle style, id locale)
{
    static const UCalendarDisplayNameType types[] = {UCAL_STANDARD, UCAL_SHORT_STANDARD, UCAL_DST,
                                                     UCAL_SHORT_DST};
    if (style >= NSTimeZoneNameStyleGeneric) {
        OBJCRT_OWNED id formatter = objc_alloc_init(OBJCRT_CLASS(NSDateFormatter));
        SEND(void, formatter, "setLocale:", locale);
        SEND(void, formatter, "setTimeZone:", self);
        SEND(void, formatter, "setDateFormat:",
             style == NSTimeZoneNameStyleGeneric ? OBJCRT_STRING("vvvv") : OBJCRT_STRING("v"));
        return SEND(id, formatter, "stringFromDate:", date_at(CFAbsoluteTimeGetCurrent()));
    }
    struct locale_name name = locale ? locale_name(locale) : (struct locale_name){"en_US"};
    LEASE(calendar, record_lease(self, &record_type));
    return style < 0 ? nil
                     : ICU_STRING(ICU(ucal_getTimeZoneDisplayName)(
                           calendar, types[style], name.text, out, capacity, &status));
}

static id zone_abbreviation_at(id self, SEL cmd, id date)
{
    static const UChar pattern[] = {'z'};
    CALENDAR_AT(calendar, date);
    UDateFormat *format =
        ICU_CHECKED("opening a date format", ICU(udat_open)(UDAT_PATTERN, UDAT_PATTERN, "en_US",
                                                            NULL, 0, pattern, 1, &status));
    UTF16_BUFFER(text);
    ICU_FILL(text, 0, ICU(udat_formatCalendar)(format, calendar, out, capacity, NULL, &status));
    ICU(udat_close)(format);
    return string_from_span(span_of_utf16(&text));
}

#define DEFINE_NOW(function, type, selector)                                                       \
    static type function(id self, SEL cmd)                                                         \
    {                                                                                              \
        return SEND(type, self, selector, date_at(CFAbsoluteTimeGetCurrent()));                    \
    }
DEFINE_NOW(zone_offset, NSInteger, "secondsFromGMTForDate:")
DEFINE_NOW(zone_abbreviation, id, "abbreviationForDate:")
DEFINE_NOW(zone_is_saving, BOOL, "isDaylightSavingTimeForDate:")
DEFINE_NOW(zone_saving, double, "daylightSavingTimeOffsetForDate:")
DEFINE_NOW(zone_next_transition, id, "nextDaylightSavingTimeTransitionAfterDate:")

/* As a value. */

static BOOL zone_is_equal(id self, SEL cmd, id other)
{
    return self == other || (is_instance_of(other, OBJCRT_CLASS(NSTimeZone)) &&
                             objcrt_equal(SEND(id, self, "name"), SEND(id, other, "name")));
}

static NSUInteger zone_hash(id self, SEL cmd)
{
    return objcrt_hash(SEND(id, self, "name"));
}

static id zone_description(id self, SEL cmd)
{
    return objc_autorelease(objcrt_string_new_format(
        "%@ (%@) offset %ld%s", SEND(id, self, "name"), zone_abbreviation(self, cmd),
        zone_offset(self, cmd), zone_is_saving(self, cmd) ? " (Daylight)" : ""));
}

static Class zone_class_for_coder(id self, SEL cmd)
{
    return OBJCRT_CLASS(NSTimeZone);
}

static void zone_encode(id self, SEL cmd, id coder)
{
    coder_put(coder, OBJCRT_STRING("NS.name"), SEND(id, self, "name"));
}

static id zone_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    id name = coder_get(coder, OBJCRT_STRING("NS.name"), OBJCRT_CLASS(NSString));
    return zone_init(take(&consumed), cmd, name);
}

/* clang-format off */
#define GETTERS(X) \
    X(name, OBJECT(NSString), zone_name) \
    X(secondsFromGMT, INTEGER, zone_offset) \
    X(abbreviation, OBJECT(NSString), zone_abbreviation) \
    X(daylightSavingTime, FLAG(isDaylightSavingTime), zone_is_saving) \
    X(daylightSavingTimeOffset, REAL, zone_saving) \
    X(nextDaylightSavingTimeTransition, OBJECT(NSDate), zone_next_transition)
#define CLASS_GETTERS(X) \
    X(systemTimeZone, OBJECT(NSTimeZone), zone_system) \
    X(localTimeZone, OBJECT(NSTimeZone), zone_local) \
    X(knownTimeZoneNames, OBJECT(NSArray), known_names) \
    X(timeZoneDataVersion, OBJECT(NSString), data_version)
/* clang-format on */

OBJCRT_DEFINE_CLASS(NSTimeZone, NSObject, sizeof(struct zone),
    (.methods = OBJCRT_METHODS(
         GETTERS(GETTER_METHOD)
         METHOD("initWithName:", "@@:@", zone_init),
         METHOD("secondsFromGMTForDate:", "q@:@", zone_offset_at),
         METHOD("abbreviationForDate:", "@@:@", zone_abbreviation_at),
         METHOD("isDaylightSavingTimeForDate:", "c@:@", zone_is_saving_at),
         METHOD("daylightSavingTimeOffsetForDate:", "d@:@", zone_saving_at),
         METHOD("nextDaylightSavingTimeTransitionAfterDate:", "@@:@", zone_transition_after),
         METHOD("localizedName:locale:", "@@:q@", zone_localized_name),
         METHOD("isEqual:", "c@:@", zone_is_equal, .borrows = ARG(2)),
         METHOD("isEqualToTimeZone:", "c@:@", zone_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", zone_hash),
         METHOD("description", "@@:", zone_description),
         METHOD("classForCoder", "#@:", zone_class_for_coder),
         METHOD("encodeWithCoder:", "v@:@", zone_encode),
         METHOD("initWithCoder:", "@@:@", zone_decode),
         COPY_METHOD(method_retained_self),
         METHOD("dealloc", "v@:", zone_dealloc)),
     .properties = OBJCRT_PROPERTIES(GETTERS(GETTER_PROPERTY)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, SECURE_CODING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         CLASS_GETTERS(GETTER_METHOD)
         SECURE_CODING_METHOD,
         METHOD("defaultTimeZone", "@@:", time_zone_default),
         METHOD("setDefaultTimeZone:", "v@:@", zone_set_default),
         METHOD("abbreviationDictionary", "@@:", zone_abbreviations),
         METHOD("setAbbreviationDictionary:", "v@:@", zone_set_abbreviations),
         METHOD("resetSystemTimeZone", "v@:", zone_reset_system),
         METHOD("timeZoneWithName:", "@@:@", zone_with_name),
         METHOD("timeZoneWithAbbreviation:", "@@:@", zone_with_abbreviation),
         METHOD("timeZoneForSecondsFromGMT:", "@@:q", zone_with_offset)),
     .properties = OBJCRT_PROPERTIES(
         CLASS_GETTERS(GETTER_PROPERTY)
         FIELD_PROPERTY(defaultTimeZone, OBJECT(NSTimeZone))
         FIELD_PROPERTY(abbreviationDictionary, OBJECT(NSDictionary)))));

OBJCRT_DEFINE_CLASS(__NSLocalTimeZone, NSTimeZone, sizeof(struct zone), (), ());
