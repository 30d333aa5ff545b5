/* scanner.c: NSScanner. */
#include "character_set.h"
#include "foundation/locale/locale.h"

OBJCRT_DECLARE_CLASS(NSScanner);

/* clang-format off */
#define FIELDS(X) \
    X(string, OBJECT(NSString), String, 0) \
    X(charactersToBeSkipped, OBJECT(NSCharacterSet), CharactersToBeSkipped, 0) \
    X(locale, ANY, Locale, 0)
/* clang-format on */
DEFINE_RECORD(NSScanner, FIELDS);

struct scanner {
    struct record record;
    id fields[FIELD_COUNT];
    _Atomic size_t location;
    _Atomic bool is_case_sensitive;
};

#define SCANNER(object) ((struct scanner *)(object))

FIELD_ACCESSORS(charactersToBeSkipped, OBJECT(NSCharacterSet))
FIELD_ACCESSORS(locale, ANY)

static id scanner_string(id self, SEL cmd)
{
    id string = record_constant(self, FIELD_string);
    return string ? string : OBJCRT_STRING("");
}

static id default_skipped(void)
{
    return SEND(id, OBJCRT_CLASS(NSCharacterSet), "whitespaceAndNewlineCharacterSet");
}

/* Apple's only logs for nil. */
static id scanner_init(id self, SEL cmd, id string)
{
    CONSUME_SELF;
    record_initialize(self, cmd,
                      (id[]){string_plain(self, cmd, string ? string : OBJCRT_STRING(""))}, 1);
    set_charactersToBeSkipped(self, cmd, default_skipped());
    return take(&consumed);
}

static id scanner_copy(id self, SEL cmd, NSZone *zone)
{
    id copy = record_copy(self, &record_type);
    SCANNER(copy)->location = SCANNER(self)->location;
    SCANNER(copy)->is_case_sensitive = SCANNER(self)->is_case_sensitive;
    return copy;
}

static NSUInteger scanner_location(id self, SEL cmd)
{
    return SCANNER(self)->location;
}

static void move_to(id self, size_t location)
{
    __atomic_store_n((size_t *)&SCANNER(self)->location, location, __ATOMIC_RELAXED);
}

static void scanner_set_location(id self, SEL cmd, NSUInteger location)
{
    TEXT(text, scanner_string(self, cmd));
    require_range(self, cmd, NSMakeRange(location, 0), text.length);
    move_to(self, location);
}

static BOOL scanner_is_case_sensitive(id self, SEL cmd)
{
    return (BOOL)SCANNER(self)->is_case_sensitive;
}

static void scanner_set_case_sensitive(id self, SEL cmd, BOOL flag)
{
    SCANNER(self)->is_case_sensitive = flag;
}

static size_t next_start(id self, SEL cmd, span text)
{
    size_t location = MIN((size_t)SCANNER(self)->location, text.length);
    /* The default is never freed, so it need not be retained. */
    id set = record_constant(self, FIELD_charactersToBeSkipped);
    if (set && set != default_skipped())
        set = get_charactersToBeSkipped(self, cmd);
    if (!set)
        return location;
    MEMBERS(skipped, set);
    return location + span_leading(span_from(text, location), &skipped, true);
}

/* Declares `rest`, the text that is left once the characters to be skipped are, and its `start`. */
#define REST(rest, start)                                                                          \
    TEXT(whole, scanner_string(self, cmd));                                                        \
    size_t start = next_start(self, cmd, whole);                                                   \
    span rest = span_from(whole, start)

static BOOL advance(id self, span rest, size_t start, size_t length, id *result)
{
    if (length == 0)
        return NO;
    if (result)
        *result = string_from_span(span_part(rest, 0, length));
    move_to(self, start + length);
    return YES;
}

static BOOL scanner_is_at_end(id self, SEL cmd)
{
    REST(rest, start);
    return (BOOL)(rest.length == 0);
}

static NSRange find(id self, span rest, span part, NSStringCompareOptions options)
{
    options |= SCANNER(self)->is_case_sensitive ? 0 : NSCaseInsensitiveSearch;
    return span_find(rest, part, options, NSMakeRange(0, rest.length));
}

static BOOL scan_string(id self, SEL cmd, id string, id *result)
{
    TEXT(part, string);
    REST(rest, start);
    return advance(self, rest, start, find(self, rest, part, NSAnchoredSearch).length, result);
}

static BOOL scan_up_to_string(id self, SEL cmd, id string, id *result)
{
    TEXT(part, string);
    REST(rest, start);
    NSRange found = find(self, rest, part, 0);
    return advance(self, rest, start, found.length ? found.location : rest.length, result);
}

static BOOL scan_by_set(id self, SEL cmd, id set, bool is_member, id *result)
{
    MEMBERS(members, set);
    REST(rest, start);
    return advance(self, rest, start, span_leading(rest, &members, is_member), result);
}

static BOOL scan_characters(id self, SEL cmd, id set, id *result)
{
    return scan_by_set(self, cmd, set, true, result);
}

static BOOL scan_up_to_characters(id self, SEL cmd, id set, id *result)
{
    return scan_by_set(self, cmd, set, false, result);
}

/* Numbers. One that does not fit is passed over, and gives the nearest that does. */

static BOOL scan_long_long(id self, SEL cmd, long long *result)
{
    REST(rest, start);
    long long value;
    size_t length = span_read_integer(rest, &value);
    if (length && result)
        *result = value;
    return advance(self, rest, start, length, NULL);
}

static BOOL scan_unsigned(id self, SEL cmd, unsigned long long *result)
{
    REST(rest, start);
    size_t sign = 0;
    span_accept(rest, &sign, "+");
    unsigned long long value;
    size_t length = span_read_digits(span_from(rest, sign), 10, &value);
    if (length && result)
        *result = value;
    return advance(self, rest, start, length ? sign + length : 0, NULL);
}

static bool accept_hex_prefix(span text, size_t *index)
{
    size_t end = *index;
    bool is_there = span_accept(text, &end, "0") && span_accept(text, &end, "xX") &&
                    end < text.length &&
                    (hex_digit_value(span_at(text, end)) >= 0 || span_at(text, end) == '.');
    *index = is_there ? end : *index;
    return is_there;
}

static BOOL scan_hex_long_long(id self, SEL cmd, unsigned long long *result)
{
    REST(rest, start);
    size_t prefix = 0;
    accept_hex_prefix(rest, &prefix);
    unsigned long long value;
    size_t length = span_read_digits(span_from(rest, prefix), 16, &value);
    if (length && result)
        *result = value;
    return advance(self, rest, start, length ? prefix + length : 0, NULL);
}

static BOOL scan_hex_double(id self, SEL cmd, double *result)
{
    static const char digits[] = "0123456789abcdefABCDEF";
    REST(rest, start);
    size_t end = 0;
    span_accept(rest, &end, "+-");
    if (!accept_hex_prefix(rest, &end))
        return NO;
    span_accept_many(rest, &end, digits);
    if (span_accept(rest, &end, "."))
        span_accept_many(rest, &end, digits);
    if (span_accept(rest, &end, "pP")) {
        span_accept(rest, &end, "+-");
        span_accept_many(rest, &end, "0123456789");
    }
    FREED char *numeral = allocate(end + 1, 1);
    span_copy(span_part(rest, 0, end), numeral, false);
    char *stop;
    double value = strtod_l(numeral, &stop, text_locale());
    if (result)
        *result = value;
    return advance(self, rest, start, stop - numeral, NULL);
}

static unichar decimal_separator(id self, SEL cmd)
{
    id locale = get_locale(self, cmd);
    id separator = SEND(id, locale, "objectForKey:", NSLocaleDecimalSeparator);
    TEXT(text, separator ? separator : OBJCRT_STRING("."));
    return text.length ? span_at(text, 0) : '.';
}

static BOOL scan_double(id self, SEL cmd, double *result)
{
    unichar separator = decimal_separator(self, cmd);
    REST(rest, start);
    double value;
    size_t length = span_read_real(rest, separator, &value);
    if (length && result)
        *result = value;
    return advance(self, rest, start, length, NULL);
}

#define DEFINE_NARROW_SCAN(function, type, scan, wide_type, narrowed)                              \
    static BOOL function(id self, SEL cmd, type *result)                                           \
    {                                                                                              \
        wide_type value = 0;                                                                       \
        BOOL was_found = scan(self, cmd, &value);                                                  \
        if (was_found && result)                                                                   \
            *result = (type)(narrowed);                                                            \
        return was_found;                                                                          \
    }
DEFINE_NARROW_SCAN(scan_int, int, scan_long_long, long long, MAX(MIN(value, INT_MAX), INT_MIN))
DEFINE_NARROW_SCAN(scan_hex_int, unsigned, scan_hex_long_long, unsigned long long,
                   MIN(value, UINT_MAX))
DEFINE_NARROW_SCAN(scan_float, float, scan_double, double, value)
DEFINE_NARROW_SCAN(scan_hex_float, float, scan_hex_double, double, value)
DEFINE_FACTORY(scanner_with_string, "initWithString:")

static id scanner_localized(id cls, SEL cmd, id string)
{
    id scanner = SEND(id, cls, "scannerWithString:", string);
    SEND(void, scanner, "setLocale:", locale_current());
    return scanner;
}

OBJCRT_DEFINE_CLASS(NSScanner, NSObject, sizeof(struct scanner),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithString:", "@@:@", scanner_init),
         RECORD_DEALLOC_METHOD,
         COPY_METHOD(scanner_copy),
         FIELD_METHODS(charactersToBeSkipped, OBJECT(NSCharacterSet), CharactersToBeSkipped)
         FIELD_METHODS(locale, ANY, Locale)
         METHOD("string", "@@:", scanner_string),
         METHOD("isAtEnd", "c@:", scanner_is_at_end),
         METHOD("scanLocation", "Q@:", scanner_location, .leaf = true),
         METHOD("setScanLocation:", "v@:Q", scanner_set_location),
         METHOD("caseSensitive", "c@:", scanner_is_case_sensitive, .leaf = true),
         METHOD("setCaseSensitive:", "v@:c", scanner_set_case_sensitive, .leaf = true),
         METHOD("scanString:intoString:", "c@:@^@", scan_string, .out = ARG(3)),
         METHOD("scanUpToString:intoString:", "c@:@^@", scan_up_to_string, .out = ARG(3)),
         METHOD("scanCharactersFromSet:intoString:", "c@:@^@", scan_characters, .out = ARG(3)),
         METHOD("scanUpToCharactersFromSet:intoString:", "c@:@^@", scan_up_to_characters, .out = ARG(3)),
         METHOD("scanInt:", "c@:^i", scan_int, .out = ARG(2)),
         METHOD("scanInteger:", "c@:^q", scan_long_long, .out = ARG(2)),
         METHOD("scanLongLong:", "c@:^q", scan_long_long, .out = ARG(2)),
         METHOD("scanUnsignedLongLong:", "c@:^Q", scan_unsigned, .out = ARG(2)),
         METHOD("scanFloat:", "c@:^f", scan_float, .out = ARG(2)),
         METHOD("scanDouble:", "c@:^d", scan_double, .out = ARG(2)),
         METHOD("scanHexInt:", "c@:^I", scan_hex_int, .out = ARG(2)),
         METHOD("scanHexLongLong:", "c@:^Q", scan_hex_long_long, .out = ARG(2)),
         METHOD("scanHexFloat:", "c@:^f", scan_hex_float, .out = ARG(2)),
         METHOD("scanHexDouble:", "c@:^d", scan_hex_double, .out = ARG(2))),
     .properties = OBJCRT_PROPERTIES(
         COPY_PROPERTY("string", NSString),
         FIELD_PROPERTY(charactersToBeSkipped, OBJECT(NSCharacterSet))
         FIELD_PROPERTY(locale, ANY)
         {"scanLocation", "TQ"},
         {"caseSensitive", "Tc"},
         {"atEnd", "Tc,R,GisAtEnd"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         METHOD("scannerWithString:", "@@:@", scanner_with_string),
         METHOD("localizedScannerWithString:", "@@:@", scanner_localized))));
