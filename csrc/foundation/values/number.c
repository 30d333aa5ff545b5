/* number.c: NSNumber.
 *
 * A whole number of 56 bits is tagged: the payload is the value above four bits that give its type.
 * As on Apple, an unsigned value is kept in the next wider signed type. */
#include "number.h"

#include "decimal.h"
#include "foundation/strings/text.h"
#include <CoreFoundation/CFNumber.h>
#include <math.h>
#include <objcrt/direct.h>
#include <stdio.h>

struct numeric {
    char type; /* one of "csiqQfd"; zero is like 'c' */
    union {
        long long integer;
        double real;
    };
};

struct number {
    Class isa;
    struct numeric numeric;
};

enum { TYPE_BITS = 4, VALUE_BITS = 56 };
static const char tagged_types[1 << TYPE_BITS] = "csiqfd";

OBJCRT_DECLARE_CLASS(NSPlaceholderNumber);

static struct number booleans[] = {
    {OBJCRT_CLASS(__NSCFBoolean), {'c', {0}}},
    {OBJCRT_CLASS(__NSCFBoolean), {'c', {1}}},
};
const CFBooleanRef kCFBooleanFalse = (CFBooleanRef)&booleans[0];
const CFBooleanRef kCFBooleanTrue = (CFBooleanRef)&booleans[1];

static struct number specials[] = {
    {OBJCRT_CLASS(__NSCFNumber), {'d', {.real = INFINITY}}},
    {OBJCRT_CLASS(__NSCFNumber), {'d', {.real = -INFINITY}}},
    {OBJCRT_CLASS(__NSCFNumber), {'d', {.real = NAN}}},
};
const CFNumberRef kCFNumberPositiveInfinity = (CFNumberRef)&specials[0];
const CFNumberRef kCFNumberNegativeInfinity = (CFNumberRef)&specials[1];
const CFNumberRef kCFNumberNaN = (CFNumberRef)&specials[2];

static inline bool is_real(struct numeric n)
{
    return n.type == 'f' || n.type == 'd';
}

OBJCRT_INLINE id tagged_make(struct numeric n)
{
    const long long limit = 1LL << (VALUE_BITS - 1);
    bool fits = is_real(n) ? fabs(n.real) < (double)limit && (double)(long long)n.real == n.real &&
                                 !(n.real == 0 && signbit(n.real))
                           : n.type != 'Q' && n.integer >= -limit && n.integer < limit;
    if (!fits || !_objc_taggedPointersEnabled())
        return nil;
    uintptr_t whole = is_real(n) ? (long long)n.real : n.integer;
    uintptr_t code = n.type == 'q'   ? 3
                     : n.type == 'd' ? 5
                     : n.type == 'i' ? 2
                     : n.type == 'f' ? 4
                                     : n.type == 's';
    return _objc_makeTaggedPointer(OBJC_TAG_NSNumber, whole << TYPE_BITS | code);
}

id tagged_integer_make(long long value)
{
    return tagged_make((struct numeric){'q', {value}});
}

OBJCRT_INLINE id number_new(struct numeric n)
{
    id tagged = tagged_make(n);
    if (tagged)
        return tagged;
    struct number *number = (void *)instance_new(OBJCRT_CLASS(__NSCFNumber), 0);
    number->numeric = n;
    return (id)number;
}

/* Of a built-in number. */
static inline struct numeric stored(id number)
{
    if (!_objc_isTaggedPointer(number))
        return ((struct number *)number)->numeric;
    intptr_t payload = _objc_getTaggedPointerSignedValue(number);
    struct numeric n = {tagged_types[payload & ((1 << TYPE_BITS) - 1)], {payload >> TYPE_BITS}};
    if (is_real(n))
        n.real = (double)n.integer;
    return n;
}

static inline struct numeric load(char type, const void *value)
{
    switch (type) {
    case 'B':
    case 'c':
        return (struct numeric){'c', {*(const signed char *)value}};
    case 'C':
        return (struct numeric){'s', {*(const unsigned char *)value}};
    case 's':
        return (struct numeric){'s', {*(const short *)value}};
    case 'S':
        return (struct numeric){'i', {*(const unsigned short *)value}};
    case 'i':
    case 'l':
        return (struct numeric){'i', {*(const int *)value}};
    case 'I':
    case 'L':
        return (struct numeric){'q', {*(const unsigned *)value}};
    case 'q':
        return (struct numeric){'q', {*(const long long *)value}};
    case 'Q':
        return (struct numeric){*(const long long *)value < 0 ? 'Q' : 'q',
                                {*(const long long *)value}};
    case 'f':
        return (struct numeric){'f', {.real = *(const float *)value}};
    case 'd':
        return (struct numeric){'d', {.real = *(const double *)value}};
    default:
        objcrt_raise(NSInvalidArgumentException, "'%c' is not the type of a number", type);
    }
}

/* A real that is too large for any integer gives the nearest one, and NaN gives zero. */
static inline long long as_integer(struct numeric n, bool is_unsigned)
{
    if (!is_real(n))
        return n.integer;
    if (n.real >= 0x1p63)
        return !is_unsigned       ? LLONG_MAX
               : n.real >= 0x1p64 ? -1
                                  : (long long)(unsigned long long)n.real;
    return n.real <= -0x1p63 ? LLONG_MIN : isnan(n.real) ? 0 : (long long)n.real;
}

static inline double as_double(struct numeric n)
{
    return is_real(n)      ? n.real
           : n.type == 'Q' ? (double)(unsigned long long)n.integer
                           : (double)n.integer;
}

static inline void store(struct numeric n, char type, void *value)
{
    switch (type) {
    case 'B':
        *(bool *)value = is_real(n) ? n.real != 0 : n.integer != 0;
        break;
    case 'c':
    case 'C':
        *(uint8_t *)value = (uint8_t)as_integer(n, false);
        break;
    case 's':
    case 'S':
        *(uint16_t *)value = (uint16_t)as_integer(n, false);
        break;
    case 'i':
    case 'I':
    case 'l':
    case 'L':
        *(uint32_t *)value = (uint32_t)as_integer(n, false);
        break;
    case 'q':
    case 'Q':
        *(long long *)value = as_integer(n, type == 'Q');
        break;
    case 'f':
        *(float *)value = (float)as_double(n);
        break;
    default:
        *(double *)value = as_double(n);
    }
}

/* An integer if it is one of 64 bits, and else the nearest double. */
static struct numeric numeric_of_decimal(const NSDecimal *decimal)
{
    uint64_t size;
    bool is_exact;
    if (!decimal_whole_part(decimal, &size, &is_exact) || !is_exact ||
        (decimal->_isNegative && size > 1ULL << 63))
        return (struct numeric){'d', {.real = decimal_to_double(decimal)}};
    return decimal->_isNegative ? (struct numeric){'q', {(long long)-size}} : load('Q', &size);
}

static NSDecimal decimal_of(struct numeric n)
{
    if (is_real(n))
        return decimal_from_real(n.real, n.type == 'f');
    bool is_negative = n.type != 'Q' && n.integer < 0;
    return decimal_with_parts(is_negative ? -(uint64_t)n.integer : (uint64_t)n.integer, 0,
                              is_negative);
}

static struct numeric numeric_of_other(id number)
{
    if (is_decimal_number(number))
        return numeric_of_decimal(&((struct decimal_number *)number)->value);
    require_family(nil, NULL, number, OBJCRT_FAMILY_NUMBER);
    const char *type = SEND(const char *, number, "objCType");
    require_pointer(number, OBJCRT_SEL("objCType"), type, "the result");
    char code = *type;
    max_align_t value = {0};
    SEND(void, number, "getValue:", &value);
    return load(code, &value);
}

static inline struct numeric numeric_of(id number)
{
    return objcrt_likely(number_is_plain(number)) ? stored(number) : numeric_of_other(number);
}

inline id objcrt_number_new(char type, const void *value)
{
    struct numeric n = load(type, value);
    return type == 'B' ? (id)&booleans[n.integer != 0] : number_new(n);
}

id objcrt_number_new_integer(long long value)
{
    return number_new((struct numeric){'q', {value}});
}

id objcrt_number_new_double(double value)
{
    return number_new((struct numeric){'d', {.real = value}});
}

void objcrt_number_read(id number, char type, void *value)
{
    struct numeric n;
    if (number_is_plain(number))
        n = stored(number);
    else if (objcrt_family_of(number) == OBJCRT_FAMILY_NUMBER)
        n = numeric_of(number);
    else if (type == 'f' || type == 'd')
        n = (struct numeric){'d', {.real = SEND(double, number, "doubleValue")}};
    else if (type == 'B')
        n = (struct numeric){'c', {SEND(BOOL, number, "boolValue")}};
    else
        n = (struct numeric){'q', {SEND(long long, number, "longLongValue")}};
    store(n, type, value);
}

char objcrt_number_type(id number)
{
    char type = numeric_of(number).type;
    return (char)(real_class(number) == OBJCRT_CLASS(__NSCFBoolean) ? 'B' : type ? type : 'c');
}

char objcrt_direct_number(id object, long long *integer, double *real)
{
    if (!number_is_plain(object))
        return '\0';
    struct numeric n = stored(object);
    *integer = n.integer;
    *real = n.real;
    return (char)(is_real(n)                                          ? 'd'
                  : n.type == 'Q'                                     ? 'Q'
                  : real_class(object) == OBJCRT_CLASS(__NSCFBoolean) ? 'B'
                                                                      : 'q');
}

/* On both CPUs, a long double holds every value exactly. */
static long double exact(struct numeric n)
{
    return is_real(n)      ? n.real
           : n.type == 'Q' ? (long double)(unsigned long long)n.integer
                           : (long double)n.integer;
}

NSDecimal number_decimal(id self, SEL cmd)
{
    return is_decimal_number(self) ? ((struct decimal_number *)self)->value
                                   : decimal_of(numeric_of(self));
}

/* Beside a decimal, a binary fraction stands for its shortest decimal, so that 0.1 equals 0.1. */
static NSComparisonResult compare_as_decimals(id a, id b, double nearest)
{
    NSDecimal binary = decimal_from_real(nearest, false);
    NSDecimal x =
        !is_decimal_number(a) && is_real(numeric_of(a)) ? binary : number_decimal(a, NULL);
    NSDecimal y =
        !is_decimal_number(b) && is_real(numeric_of(b)) ? binary : number_decimal(b, NULL);
    return NSDecimalCompare(&x, &y);
}

/* Whether it is a tagged number. Such a one is whole, whatever its type. */
static inline bool read_tagged(id object, intptr_t *value)
{
    uintptr_t bits = _objc_decodeTaggedPointer(object);
    *value = (intptr_t)bits >> (_OBJC_TAG_PAYLOAD_RSHIFT + TYPE_BITS);
    return _objc_isTaggedPointer(object) && real_class(object) == OBJCRT_CLASS(__NSCFNumber);
}

static __attribute__((noinline)) NSComparisonResult compare_values(id a, id b)
{
    struct numeric m = numeric_of(a), n = numeric_of(b);
    if (!is_real(m) && !is_real(n) && m.type != 'Q' && n.type != 'Q')
        return (m.integer > n.integer) - (m.integer < n.integer);
    if ((is_decimal_number(a) || is_decimal_number(b)) && as_double(m) == as_double(n))
        return compare_as_decimals(a, b, as_double(m));
    if (is_real(m) && is_real(n) && !isunordered(m.real, n.real))
        return (m.real > n.real) - (m.real < n.real);
    long double x = exact(m), y = exact(n);
    if (isnan(x) || isnan(y))
        return !isnan(x) - !isnan(y);
    return (x > y) - (x < y);
}

NSComparisonResult numbers_compare(id a, id b)
{
    intptr_t x, y;
    return read_tagged(a, &x) && read_tagged(b, &y) ? (x > y) - (x < y) : compare_values(a, b);
}

NSUInteger number_hash(id self, SEL cmd)
{
    const NSUInteger spread = 2654435761U;
    intptr_t whole;
    if (read_tagged(self, &whole))
        return (NSUInteger)whole * spread;
    struct numeric n = numeric_of(self);
    if (is_real(n) && isnan(n.real))
        return 0;
    bool is_whole =
        !is_real(n) || (n.real >= -0x1p63 && n.real < 0x1p64 && trunc(n.real) == n.real);
    return is_whole ? (NSUInteger)as_integer(n, true) * spread : hash_mix(0, n.integer);
}

static NSComparisonResult number_compare(id self, SEL cmd, id other)
{
    if (!number_is_plain(other))
        require_family(self, cmd, other, OBJCRT_FAMILY_NUMBER);
    return numbers_compare(self, other);
}

static BOOL number_is_equal(id self, SEL cmd, id other)
{
    return (BOOL)(is_in_family(other, OBJCRT_FAMILY_NUMBER) &&
                  numbers_compare(self, other) == NSOrderedSame);
}

static id number_string(id self, SEL cmd)
{
    struct numeric n = numeric_of(self);
    if (is_real(n))
        return objc_autorelease(objcrt_string_new_format("%.*g", n.type == 'f' ? 7 : 16, n.real));
    char numeral[NUMERAL_SIZE];
    bool is_negative = n.type != 'Q' && n.integer < 0;
    uint64_t size = is_negative ? -(uint64_t)n.integer : (uint64_t)n.integer;
    return string_from_span((span){numeral, format_digits(size, is_negative, 0, numeral), false});
}

void number_spell(id number, char text[NUMBER_TEXT_SIZE])
{
    struct numeric n = stored(number);
    if (number == (id)&booleans[0] || number == (id)&booleans[1])
        (void)snprintf(text, NUMBER_TEXT_SIZE, "%s", n.integer ? "YES" : "NO");
    else if (is_real(n))
        (void)snprintf(text, NUMBER_TEXT_SIZE, "%.*g", n.type == 'f' ? 7 : 16, n.real);
    else
        (void)snprintf(text, NUMBER_TEXT_SIZE, n.type == 'Q' ? "%llu" : "%lld", n.integer);
}

static id number_describe_for_locale(id self, SEL cmd, id locale)
{
    if (!locale)
        return SEND(id, self, "description");
    struct numeric n = numeric_of(self);
    id text = objc_alloc(OBJCRT_CLASS(NSString));
    id (*format)(id, SEL, id, id, ...) = OBJCRT_SEND_AS(__typeof__(format));
    SEL selector = OBJCRT_SEL("initWithFormat:locale:");
    if (is_real(n))
        return objc_autorelease(
            format(text, selector, OBJCRT_STRING("%.*g"), locale, n.type == 'f' ? 7 : 16, n.real));
    return objc_autorelease(format(text, selector,
                                   n.type == 'Q' ? OBJCRT_STRING("%llu") : OBJCRT_STRING("%lld"),
                                   locale, n.integer));
}

static const char *concrete_type(id self, SEL cmd)
{
    static const char names[] = "c\0s\0i\0q\0Q\0f\0d";
    char type = stored(self).type;
    return type ? memchr(names, type, sizeof names) : names;
}

static void concrete_get_value(id self, SEL cmd, void *value)
{
    require_pointer(self, cmd, value, "the buffer");
    store(stored(self), *concrete_type(self, cmd), value);
}

/* Each kind: its name in selectors, its getter, its C type, its encoding and its conversion. */
#define NUMBER_KINDS(X)                                                                            \
    X(Char, charValue, signed char, "c", 'c')                                                      \
    X(UnsignedChar, unsignedCharValue, unsigned char, "C", 'C')                                    \
    X(Short, shortValue, short, "s", 's')                                                          \
    X(UnsignedShort, unsignedShortValue, unsigned short, "S", 'S')                                 \
    X(Int, intValue, int, "i", 'i')                                                                \
    X(UnsignedInt, unsignedIntValue, unsigned, "I", 'I')                                           \
    X(Long, longValue, long, "q", 'q')                                                             \
    X(UnsignedLong, unsignedLongValue, unsigned long, "Q", 'Q')                                    \
    X(LongLong, longLongValue, long long, "q", 'q')                                                \
    X(UnsignedLongLong, unsignedLongLongValue, unsigned long long, "Q", 'Q')                       \
    X(Integer, integerValue, NSInteger, "q", 'q')                                                  \
    X(UnsignedInteger, unsignedIntegerValue, NSUInteger, "Q", 'Q')                                 \
    X(Float, floatValue, float, "f", 'f')                                                          \
    X(Double, doubleValue, double, "d", 'd')                                                       \
    X(Bool, boolValue, BOOL, "c", 'B')

static id finish_init(id self, SEL cmd, char type, const void *value)
{
    CONSUME_SELF;
    OBJCRT_OWNED id number = objcrt_number_new(type, value);
    if (is_decimal_number(self))
        return decimal_number_init(take(&consumed), cmd, number_decimal(number, cmd));
    return replace_receiver(self, cmd, number);
}

#define DEFINE_KIND(Name, getter, type, encoding, code)                                            \
    static id number_with##Name(id cls, SEL cmd, type value)                                       \
    {                                                                                              \
        if ((Class)cls != OBJCRT_CLASS(NSNumber))                                                  \
            return objc_autorelease(                                                               \
                SEND(id, objc_alloc((Class)cls), "initWith" #Name ":", value));                    \
        return objc_autorelease(objcrt_number_new(code, &value));                                  \
    }                                                                                              \
    static id number_init##Name(id self, SEL cmd, type value)                                      \
    {                                                                                              \
        return finish_init(self, cmd, code, &value);                                               \
    }                                                                                              \
    static type number_##getter(id self, SEL cmd)                                                  \
    {                                                                                              \
        type value = 0;                                                                            \
        store(numeric_of(self), code, &value);                                                     \
        return value;                                                                              \
    }                                                                                              \
    static type concrete_##getter(id self, SEL cmd)                                                \
    {                                                                                              \
        type value = 0;                                                                            \
        store(stored(self), code, &value);                                                         \
        return value;                                                                              \
    }
NUMBER_KINDS(DEFINE_KIND)

#define FACTORY_OF(Name, getter, type, encoding, code)                                             \
    METHOD("numberWith" #Name ":", "@@:" encoding, number_with##Name),
/* clang-format off */
#define METHODS_OF(Name, getter, type, encoding, code) \
    METHOD("initWith" #Name ":", "@@:" encoding, number_init##Name), \
    METHOD(#getter, encoding "@:", number_##getter),

/* clang-format on */
#define CONCRETE_METHOD_OF(Name, getter, type, encoding, code)                                     \
    METHOD(#getter, encoding "@:", concrete_##getter, .leaf = true),
#define PROPERTY_OF(Name, getter, type, encoding, code) {#getter, "T" encoding ",R"},

static id number_init_with_bytes(id self, SEL cmd, const void *value, const char *type)
{
    if (!value || !type) {
        CONSUME_SELF;
        require_pointer(self, cmd, NULL, "the value or its type");
    }
    return finish_init(self, cmd, *type, value);
}

static void number_load(id cls, SEL cmd)
{
    if (_objc_taggedPointersEnabled())
        _objc_registerTaggedPointerClass(OBJC_TAG_NSNumber, OBJCRT_CLASS(__NSCFNumber));
}

DEFINE_CLUSTER_ALLOC(number_alloc, NSNumber, NSPlaceholderNumber)

OBJCRT_DEFINE_CLASS(NSNumber, NSValue, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         NUMBER_KINDS(METHODS_OF) METHOD("initWithBytes:objCType:", "@@:r^vr*", number_init_with_bytes, .buffer = {2, ENCODING_IN(3)}),
         METHOD("compare:", "q@:@", number_compare),
         METHOD("isEqual:", "c@:@", number_is_equal, .borrows = ARG(2)),
         METHOD("isEqualToNumber:", "c@:@", number_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", number_hash),
         METHOD("decimalValue", DECIMAL_TYPE "@:", number_decimal),
         METHOD("descriptionWithLocale:", "@@:@", number_describe_for_locale),
         METHOD("stringValue", "@@:", number_string),
         METHOD("description", "@@:", number_string)),
     .properties = OBJCRT_PROPERTIES(
         NUMBER_KINDS(PROPERTY_OF) COPY_PROPERTY("stringValue", NSString),
         {"decimalValue", "T" DECIMAL_TYPE ",R"})),
    (.methods = OBJCRT_METHODS(
         NUMBER_KINDS(FACTORY_OF) ALLOC_METHOD(number_alloc))));

#define CONCRETE_METHODS                                                                           \
    NUMBER_KINDS(CONCRETE_METHOD_OF)                                                               \
    METHOD("objCType", "r*@:", concrete_type, .leaf = true),                                       \
        METHOD("getValue:", "v@:^v", concrete_get_value, .buffer = {2, RECEIVER_TYPE},             \
               .leaf = true)

OBJCRT_DEFINE_CLASS(__NSCFNumber, NSNumber, sizeof(struct number),
    (.methods = OBJCRT_METHODS(
         CONCRETE_METHODS)),
    (.methods = OBJCRT_METHODS(
         METHOD("load", "v@:", number_load))));
OBJCRT_NONLAZY_CLASS(__NSCFNumber);

OBJCRT_DEFINE_CLASS(__NSCFBoolean, NSNumber, sizeof(struct number),
    (.methods = OBJCRT_METHODS(
         CONCRETE_METHODS,
         IMMORTAL_METHODS)),
    ());
OBJCRT_NONLAZY_CLASS(__NSCFBoolean);

OBJCRT_DEFINE_CLASS(NSPlaceholderNumber, NSNumber, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("init", "@@:", method_init_to_nil))),
    ());
