/* scanner.c: NSScanner. */
#include "foundation/support/holdings.h"
#include "text.h"
#include <objc/objc-abi.h>

OBJCRT_DECLARE_CLASS(NSScanner);

struct scanner {
    Class isa;
    id string, skipped; /* held as atomic properties are */
    _Atomic size_t location;
    _Atomic bool is_case_sensitive;
};

#define SCANNER(object) ((struct scanner *)(object))

static id scanner_string(id self, SEL cmd)
{
    id string = objc_getProperty(self, cmd, offsetof(struct scanner, string), YES);
    return string ? objc_autorelease(objc_retain(string)) : OBJCRT_STRING("");
}

static id scanner_skipped(id self, SEL cmd)
{
    return objc_getProperty(self, cmd, offsetof(struct scanner, skipped), YES);
}

static void scanner_set_skipped(id self, SEL cmd, id set)
{
    if (set)
        require_family(self, cmd, set, OBJCRT_FAMILY_CHARACTER_SET);
    objc_setProperty_atomic_copy(self, cmd, set, offsetof(struct scanner, skipped));
}

static id scanner_init(id self, SEL cmd, id string)
{
    CONSUME_SELF;
    require_family(self, cmd, string, OBJCRT_FAMILY_STRING);
    objc_setProperty_atomic_copy(self, cmd, string, offsetof(struct scanner, string));
    scanner_set_skipped(self, cmd,
                        SEND(id, OBJCRT_CLASS(NSCharacterSet), "whitespaceAndNewlineCharacterSet"));
    return take(&consumed);
}

bool scanner_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(object, OBJCRT_CLASS(NSScanner)))
        return false;
    visit_one(__atomic_load_n(&SCANNER(object)->string, __ATOMIC_RELAXED), "string", visit,
              context);
    visit_one(__atomic_load_n(&SCANNER(object)->skipped, __ATOMIC_RELAXED), "charactersToBeSkipped",
              visit, context);
    return true;
}

static void scanner_dealloc(id self, SEL cmd)
{
    objc_release(SCANNER(self)->string);
    objc_release(SCANNER(self)->skipped);
    instance_finish(self);
}

static NSUInteger scanner_location(id self, SEL cmd)
{
    return SCANNER(self)->location;
}

static void scanner_set_location(id self, SEL cmd, NSUInteger location)
{
    TEXT(text, scanner_string(self, cmd));
    require_range(self, cmd, NSMakeRange(location, 0), text.length);
    SCANNER(self)->location = location;
}

static BOOL scanner_is_case_sensitive(id self, SEL cmd)
{
    return (BOOL)SCANNER(self)->is_case_sensitive;
}

static void scanner_set_case_sensitive(id self, SEL cmd, BOOL flag)
{
    SCANNER(self)->is_case_sensitive = flag;
}

/* How many units at the start are in the set, or are not. */
static size_t leading_length(span text, id set, bool is_member)
{
    size_t end = 0;
    for (size_t next = 0; next < text.length; end = next) {
        if (character_set_has(set, span_next(text, &next)) != is_member)
            break;
    }
    return end;
}

static size_t next_start(id self, SEL cmd, span text)
{
    size_t location = MIN((size_t)SCANNER(self)->location, text.length);
    id skipped = objc_autorelease(objc_retain(scanner_skipped(self, cmd)));
    return location + (skipped ? leading_length(span_from(text, location), skipped, true) : 0);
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
        *result = objc_autorelease(string_new(span_part(rest, 0, length)));
    SCANNER(self)->location = start + length;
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
    require_family(self, cmd, set, OBJCRT_FAMILY_CHARACTER_SET);
    REST(rest, start);
    return advance(self, rest, start, leading_length(rest, set, is_member), result);
}

static BOOL scan_characters(id self, SEL cmd, id set, id *result)
{
    return scan_by_set(self, cmd, set, true, result);
}

static BOOL scan_up_to_characters(id self, SEL cmd, id set, id *result)
{
    return scan_by_set(self, cmd, set, false, result);
}

/* Moves past a numeral and returns it, or returns nil. */
static id scan_numeral(id self, SEL cmd, bool is_real)
{
    REST(rest, start);
    id numeral = nil;
    advance(self, rest, start, span_numeral_length(rest, is_real), &numeral);
    return numeral;
}

#define DEFINE_NUMBER_SCAN(function, type, is_real, getter)                                        \
    static BOOL function(id self, SEL cmd, void *result)                                           \
    {                                                                                              \
        id numeral = scan_numeral(self, cmd, is_real);                                             \
        if (numeral && result)                                                                     \
            *(type *)result = SEND(type, numeral, getter);                                         \
        return (BOOL)(numeral != nil);                                                             \
    }
DEFINE_NUMBER_SCAN(scan_int, int, false, "intValue")
DEFINE_NUMBER_SCAN(scan_long_long, long long, false, "longLongValue")
DEFINE_NUMBER_SCAN(scan_float, float, true, "floatValue")
DEFINE_NUMBER_SCAN(scan_double, double, true, "doubleValue")
DEFINE_FACTORY(scanner_with_string, "initWithString:")

OBJCRT_DEFINE_CLASS(NSScanner, NSObject, sizeof(struct scanner),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithString:", "@@:@", scanner_init),
         METHOD("dealloc", "v@:", scanner_dealloc),
         METHOD("string", "@@:", scanner_string),
         METHOD("isAtEnd", "c@:", scanner_is_at_end),
         METHOD("scanLocation", "Q@:", scanner_location),
         METHOD("setScanLocation:", "v@:Q", scanner_set_location),
         METHOD("charactersToBeSkipped", "@@:", scanner_skipped),
         METHOD("setCharactersToBeSkipped:", "v@:@", scanner_set_skipped),
         METHOD("caseSensitive", "c@:", scanner_is_case_sensitive),
         METHOD("setCaseSensitive:", "v@:c", scanner_set_case_sensitive),
         METHOD("scanString:intoString:", "c@:@^@", scan_string, .out = ARG(3)),
         METHOD("scanUpToString:intoString:", "c@:@^@", scan_up_to_string, .out = ARG(3)),
         METHOD("scanCharactersFromSet:intoString:", "c@:@^@", scan_characters, .out = ARG(3)),
         METHOD("scanUpToCharactersFromSet:intoString:", "c@:@^@", scan_up_to_characters, .out = ARG(3)),
         METHOD("scanInt:", "c@:^i", scan_int, .out = ARG(2)),
         METHOD("scanInteger:", "c@:^q", scan_long_long, .out = ARG(2)),
         METHOD("scanLongLong:", "c@:^q", scan_long_long, .out = ARG(2)),
         METHOD("scanFloat:", "c@:^f", scan_float, .out = ARG(2)),
         METHOD("scanDouble:", "c@:^d", scan_double, .out = ARG(2))),
     .properties = OBJCRT_PROPERTIES(
         COPY_PROPERTY("string", NSString),
         {"scanLocation", "TQ"},
         {"charactersToBeSkipped", "T@\"NSCharacterSet\",C"},
         {"caseSensitive", "Tc"},
         {"atEnd", "Tc,R,GisAtEnd"})),
    (.methods = OBJCRT_METHODS(
         METHOD("scannerWithString:", "@@:@", scanner_with_string))));
