/* json_write.c: NSJSONSerialization, and its writer, whose functions return null or what is wrong.
 */
#include "foundation/values/number.h"
#include "json.h"
#include "sequence.h"
#include "table_classes.h"
#include <math.h>
#include <stdio.h>

static void write_string(struct run **out, id string, NSJSONWritingOptions options)
{
    TEXT_FOR(text, string, nil, NULL);
    text_add_ascii(out, "\"");
    for (size_t index = 0; index < text.length;) {
        uint32_t c = span_next(text, &index);
        bool is_plain =
            c == 0 || c >= 0x80 || (c == '/' && options & NSJSONWritingWithoutEscapingSlashes);
        const char *known = is_plain ? NULL : strchr(escaped, (int)c);
        char escape[16] = {'\\'};
        if (known)
            escape[1] = escape_letters[known - escaped];
        else if (c < ' ' || is_surrogate(c))
            (void)snprintf(escape, sizeof escape, "\\u%04x", c);
        if (escape[1])
            text_add_ascii(out, escape);
        else
            text_add_code_point(out, c);
    }
    text_add_ascii(out, "\"");
}

static const char *write_number(struct run **out, id number)
{
    char type = objcrt_number_type(number), digits[32];
    double value = 0;
    objcrt_number_read(number, 'd', &value);
    if (!isfinite(value))
        return "Invalid number value (NaN or infinite) in JSON write";
    if (type == 'B') {
        text_add_ascii(out, value != 0 ? "true" : "false");
    } else if (type == 'f' || type == 'd') {
        format_double(value, digits);
        text_add_ascii(out, digits);
    } else {
        text_add_description(out, number);
    }
    return NULL;
}

static const char *write_value(struct run **out, id value, NSJSONWritingOptions options,
                               size_t depth);

static void start_line(struct run **out, NSJSONWritingOptions options, size_t depth)
{
    if (options & NSJSONWritingPrettyPrinted) {
        text_add_ascii(out, "\n");
        text_add_repeated(out, ' ', 2 * depth);
    }
}

static NSInteger compare_keys(id a, id b, void *context)
{
    if (objcrt_family_of(a) != OBJCRT_FAMILY_STRING || objcrt_family_of(b) != OBJCRT_FAMILY_STRING)
        return NSOrderedSame;
    return SEND(NSInteger, a, "compare:options:", b,
                (NSUInteger)(NSNumericSearch | NSCaseInsensitiveSearch))
               ?: SEND(NSInteger, a, "compare:", b);
}

static const char *write_collection(struct run **out, id collection, NSJSONWritingOptions options,
                                    size_t depth)
{
    NESTING(collection, nil);
    bool is_keyed = objcrt_family_of(collection) == OBJCRT_FAMILY_DICTIONARY;
    OBJCRT_OWNED id sorted =
        is_keyed && options & NSJSONWritingSortedKeys
            ? array_new_sorted_by_function(collection, NULL, compare_keys, NULL)
            : nil;
    OBJCRT_ITEMS(items, sorted ? sorted : collection);
    text_add_ascii(out, is_keyed ? "{" : "[");
    for (size_t i = 0; i < items.count; i++) {
        text_add_ascii(out, i ? "," : "");
        start_line(out, options, depth + 1);
        if (is_keyed && objcrt_family_of(items.at[i]) != OBJCRT_FAMILY_STRING)
            return "Invalid (non-string) key in JSON dictionary";
        if (is_keyed) {
            write_string(out, items.at[i], options);
            text_add_ascii(out, options & NSJSONWritingPrettyPrinted ? " : " : ":");
        }
        OBJCRT_OWNED id value = is_keyed ? dictionary_copy_value(collection, items.at[i]) : nil;
        const char *problem = write_value(out, is_keyed ? value : items.at[i], options, depth + 1);
        if (problem)
            return problem;
    }
    start_line(out, options, depth);
    text_add_ascii(out, is_keyed ? "}" : "]");
    return NULL;
}

static const char *write_value(struct run **out, id value, NSJSONWritingOptions options,
                               size_t depth)
{
    objcrt_family family = objcrt_family_of(value);
    if (family == OBJCRT_FAMILY_ARRAY || family == OBJCRT_FAMILY_DICTIONARY)
        return write_collection(out, value, options, depth);
    if (depth == 0 && !(options & NSJSONWritingFragmentsAllowed))
        return "Invalid top-level type in JSON write";
    if (family == OBJCRT_FAMILY_NUMBER)
        return write_number(out, value);
    if (family == OBJCRT_FAMILY_STRING)
        write_string(out, value, options);
    else if (family == OBJCRT_FAMILY_NULL)
        text_add_ascii(out, "null");
    else
        return "Invalid type in JSON write";
    return NULL;
}

static BOOL json_is_valid(id self, SEL cmd, id object)
{
    RUN(text);
    return (BOOL)!write_value(&text, object, 0, 0);
}

static id json_write(id self, SEL cmd, id object, NSJSONWritingOptions options, id *error)
{
    RUN(text);
    const char *problem = write_value(&text, object, options, 0);
    if (problem)
        raise_in(self, cmd, NSInvalidArgumentException, "%s", problem);
    RUN(bytes);
    span_encode(span_of_run(text), NSUTF8StringEncoding, &bytes);
    return objc_autorelease(objcrt_data_new(run_elements(bytes), run_count(bytes)));
}

OBJCRT_DEFINE_CLASS(NSJSONSerialization, NSObject, sizeof(Class),
    (),
    (.methods = OBJCRT_METHODS(
         METHOD("isValidJSONObject:", "c@:@", json_is_valid, .borrows = ARG(2)),
         METHOD("dataWithJSONObject:options:error:", "@@:@Q^@", json_write, .out = ARG(4)),
         METHOD("JSONObjectWithData:options:error:", "@@:@Q^@", json_read, .out = ARG(4)))));
