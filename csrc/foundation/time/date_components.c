/* date_components.c: NSDateComponents. */
#include "date_components.h"

#include "foundation/values/coder.h"

#define UNIT_FACTS(name, Name, field) {NSCalendarUnit##Name, field, #name},
const struct unit_facts unit_facts[UNIT_COUNT] = {CALENDAR_UNITS(UNIT_FACTS)};

enum unit unit_of(NSCalendarUnit flags)
{
    enum unit unit = 0;
    while (unit < UNIT_COUNT && !has_unit(flags, unit))
        unit++;
    return unit;
}

/* clang-format off */
#define FIELDS(X) \
    X(calendar, OBJECT(NSCalendar), Calendar, 0) \
    X(timeZone, OBJECT(NSTimeZone), TimeZone, 0)
/* clang-format on */
DEFINE_RECORD(NSDateComponents, FIELDS);
FIELDS(FIELD_ACCESSORS)

enum { LEAP_MONTH = UNIT_COUNT };

/* Values are XORed with NSDateComponentUndefined, so that zeros mean that. */
struct date_components {
    struct record record;
    id fields[FIELD_COUNT];
    NSInteger values[UNIT_COUNT + 1];
};

static NSInteger load(id self, int index)
{
    return __atomic_load_n(&((struct date_components *)self)->values[index], __ATOMIC_RELAXED) ^
           NSDateComponentUndefined;
}

static void store(id self, int index, NSInteger value)
{
    __atomic_store_n(&((struct date_components *)self)->values[index],
                     value ^ NSDateComponentUndefined, __ATOMIC_RELAXED);
}

struct components components_undefined(void)
{
    struct components components = {.leap_month = NSDateComponentUndefined};
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++)
        components.at[unit] = NSDateComponentUndefined;
    return components;
}

struct components components_read(id self, SEL cmd, id object)
{
    if (!is_instance_of(object, OBJCRT_CLASS(NSDateComponents)))
        raise_in(self, cmd, NSInvalidArgumentException, "%s is not an NSDateComponents",
                 object_getClassName(object));
    struct components components = {.leap_month = load(object, LEAP_MONTH),
                                    .calendar = get_calendar(object, cmd),
                                    .zone = get_timeZone(object, cmd)};
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++)
        components.at[unit] = load(object, unit);
    return components;
}

id components_object(const struct components *components)
{
    id object = objc_autorelease(instance_new(OBJCRT_CLASS(NSDateComponents), 0));
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++)
        store(object, unit, components->at[unit]);
    store(object, LEAP_MONTH, components->leap_month);
    if (components->calendar)
        set_calendar(object, NULL, components->calendar);
    if (components->zone)
        set_timeZone(object, NULL, components->zone);
    return object;
}

#define UNIT_ACCESSORS(name, Name, field)                                                          \
    static NSInteger get_##name(id self, SEL cmd)                                                  \
    {                                                                                              \
        return load(self, UNIT_##Name);                                                            \
    }                                                                                              \
    static void set_##name(id self, SEL cmd, NSInteger value)                                      \
    {                                                                                              \
        store(self, UNIT_##Name, value);                                                           \
    }
CALENDAR_UNITS(UNIT_ACCESSORS)

static BOOL get_leapMonth(id self, SEL cmd)
{
    return load(self, LEAP_MONTH) == 1;
}

static void set_leapMonth(id self, SEL cmd, BOOL is_leap)
{
    store(self, LEAP_MONTH, is_leap != NO);
}

static NSInteger components_value(id self, SEL cmd, NSCalendarUnit flag)
{
    return unit_of(flag) < UNIT_COUNT ? load(self, unit_of(flag))
                                      : (NSInteger)NSDateComponentUndefined;
}

static void components_set_value(id self, SEL cmd, NSInteger value, NSCalendarUnit flag)
{
    if (unit_of(flag) < UNIT_COUNT)
        store(self, unit_of(flag), value);
}

static id components_date(id self, SEL cmd)
{
    return SEND(id, get_calendar(self, cmd), "dateFromComponents:", self);
}

/* They are valid if the date that they make has them. */
static BOOL components_are_valid_in(id self, SEL cmd, id calendar)
{
    require_kind(self, cmd, calendar, OBJCRT_CLASS(NSCalendar));
    struct components wanted = components_read(self, cmd, self);
    NSInteger nanosecond = wanted.at[UNIT_Nanosecond];
    if (is_defined(nanosecond) && (nanosecond < 0 || nanosecond >= 1000000000))
        return NO;
    wanted.at[UNIT_Nanosecond] = NSDateComponentUndefined;
    if (wanted.zone) {
        calendar = objc_autorelease(SEND(id, calendar, "copy"));
        SEND(void, calendar, "setTimeZone:", wanted.zone);
    }
    id whole = components_object(&wanted), date = SEND(id, calendar, "dateFromComponents:", whole);
    return date && SEND(BOOL, calendar, "date:matchesComponents:", date, whole);
}

static BOOL components_are_valid(id self, SEL cmd)
{
    id calendar = get_calendar(self, cmd);
    return calendar && components_are_valid_in(self, cmd, calendar);
}

static id components_copy(id self, SEL cmd, NSZone *zone)
{
    id copy = record_copy(self, &record_type);
    for (int index = 0; index <= LEAP_MONTH; index++)
        store(copy, index, load(self, index));
    return copy;
}

static BOOL components_are_equal(id self, SEL cmd, id other)
{
    bool is_same = records_are_equal(self, other, &record_type);
    for (enum unit unit = 0; is_same && unit < UNIT_COUNT; unit++)
        is_same = load(self, unit) == load(other, unit);
    return is_same && get_leapMonth(self, cmd) == get_leapMonth(other, cmd);
}

static NSUInteger components_hash(id self, SEL cmd)
{
    NSUInteger hash = 0;
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++)
        hash = hash_mix(hash, load(self, unit));
    return hash;
}

static id components_description(id self, SEL cmd)
{
    id text = SEND(id, OBJCRT_CLASS(NSMutableString), "string");
    for (enum unit unit = 0; unit < UNIT_COUNT; unit++) {
        OBJCRT_OWNED id line =
            objcrt_string_new_format("\n    %s: %ld", unit_facts[unit].name, load(self, unit));
        if (is_defined(load(self, unit)))
            SEND(void, text, "appendString:", line);
    }
    return objc_autorelease(
        objcrt_string_new_format("<%s: %p> {%@\n}", object_getClassName(self), self, text));
}

static id key_of(int index)
{
    return objc_autorelease(objcrt_string_new_format(
        "NS.%s", index == LEAP_MONTH ? "leapMonth" : unit_facts[index].name));
}

static void components_encode(id self, SEL cmd, id coder)
{
    record_encode(self, &record_type, coder);
    for (int index = 0; index <= LEAP_MONTH; index++) {
        if (is_defined(load(self, index)))
            SEND(void, coder, "encodeInteger:forKey:", load(self, index), key_of(index));
    }
}

static id components_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    if (!record_decode(self, cmd, &record_type, coder))
        return nil;
    for (int index = 0; index <= LEAP_MONTH; index++) {
        if (SEND(BOOL, coder, "containsValueForKey:", key_of(index)))
            store(self, index, SEND(NSInteger, coder, "decodeIntegerForKey:", key_of(index)));
    }
    return take(&consumed);
}

#define UNIT_METHODS(name, Name, field) FIELD_METHODS(name, INTEGER, Name)
#define UNIT_PROPERTY(name, Name, field) FIELD_PROPERTY(name, INTEGER)

OBJCRT_DEFINE_CLASS(NSDateComponents, NSObject, sizeof(struct date_components),
    (.methods = OBJCRT_METHODS(
         FIELDS(FIELD_METHODS)
         CALENDAR_UNITS(UNIT_METHODS)
         FIELD_METHODS(leapMonth, FLAG(isLeapMonth), LeapMonth)
         METHOD("week", "q@:", get_weekOfYear),
         METHOD("setWeek:", "v@:q", set_weekOfYear),
         METHOD("valueForComponent:", "q@:Q", components_value, .leaf = true),
         METHOD("setValue:forComponent:", "v@:qQ", components_set_value, .leaf = true),
         METHOD("date", "@@:", components_date),
         METHOD("isValidDate", "c@:", components_are_valid),
         METHOD("isValidDateInCalendar:", "c@:@", components_are_valid_in),
         METHOD("isEqual:", "c@:@", components_are_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", components_hash, .leaf = true),
         METHOD("description", "@@:", components_description),
         METHOD("encodeWithCoder:", "v@:@", components_encode),
         METHOD("initWithCoder:", "@@:@", components_decode),
         COPY_METHOD(components_copy),
         RECORD_DEALLOC_METHOD),
     .properties = OBJCRT_PROPERTIES(
         FIELDS(FIELD_PROPERTY)
         CALENDAR_UNITS(UNIT_PROPERTY)
         FIELD_PROPERTY(leapMonth, FLAG(isLeapMonth))
         FIELD_PROPERTY(week, INTEGER)
         GETTER_PROPERTY(validDate, FLAG(isValidDate))
         COPY_PROPERTY("date", NSDate)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, SECURE_CODING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(SECURE_CODING_METHOD)));
