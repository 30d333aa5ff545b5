/* json.c: NSJSONSerialization. */
#include "foundation/strings/text.h"
#include "foundation/values/data.h"
#include "foundation/values/number.h"
#include "table.h"
#include <Foundation/NSError.h>
#include <Foundation/NSJSONSerialization.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>

OBJCRT_DECLARE_CLASS(NSJSONSerialization);

/* Each of these characters is written as a backslash and the letter at the same place. */
static const char escaped[] = "\"\\/\b\f\n\r\t", escape_letters[] = "\"\\/bfnrt";

/* The index of a unit in one of those strings, or -1. */
static int escape_index(const char *choices, unichar unit)
{
    const char *found = unit && unit < 0x80 ? strchr(choices, unit) : NULL;
    return found ? (int)(found - choices) : -1;
}

/* Writing. Each function returns null, or else what is wrong. */

static void write_string(struct run **out, id string, NSJSONWritingOptions options)
{
    TEXT_FOR(text, string, nil, NULL);
    text_add_ascii(out, "\"");
    for (size_t index = 0; index < text.length;) {
        uint32_t c = span_next(text, &index);
        bool is_plain = c > 0xffff || (c == '/' && options & NSJSONWritingWithoutEscapingSlashes);
        int known = is_plain ? -1 : escape_index(escaped, (unichar)c);
        char escape[16] = {'\\'};
        if (known >= 0)
            escape[1] = escape_letters[known];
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

static const char *write_collection(struct run **out, id collection, NSJSONWritingOptions options,
                                    size_t depth)
{
    NESTING(collection, nil);
    bool is_keyed = objcrt_family_of(collection) == OBJCRT_FAMILY_DICTIONARY;
    OBJCRT_OWNED id sorted =
        is_keyed && options & NSJSONWritingSortedKeys ? keys_new_sorted(collection) : nil;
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

/* Reading. Each function returns a new object, or nil once it has noted a problem. */

struct reader {
    span text;
    size_t index;
    NSJSONReadingOptions options;
    const char *problem;
};

static id refuse(struct reader *reader, const char *problem)
{
    reader->problem = reader->index < reader->text.length ? problem : "Unexpected end of file";
    return nil;
}

static bool accept(struct reader *reader, const char *choices)
{
    bool is_next = reader->index < reader->text.length &&
                   escape_index(choices, span_at(reader->text, reader->index)) >= 0;
    reader->index += is_next;
    return is_next;
}

static bool accept_many(struct reader *reader, const char *choices)
{
    size_t start = reader->index;
    while (accept(reader, choices)) {
    }
    return reader->index > start;
}

static bool accept_mark(struct reader *reader, const char *mark)
{
    accept_many(reader, " \t\r\n");
    span wanted = span_of_ascii(mark), rest = span_from(reader->text, reader->index);
    bool is_next = span_equal(wanted, span_part(rest, 0, MIN(rest.length, wanted.length)));
    reader->index += is_next ? wanted.length : 0;
    return is_next;
}

static bool read_escape(struct reader *reader, unichar *unit)
{
    size_t start = reader->index;
    if (accept(reader, escape_letters)) {
        *unit = (unichar)escaped[escape_index(escape_letters, span_at(reader->text, start))];
        return true;
    }
    bool is_good = accept(reader, "u");
    for (int i = 0; i < 4 && is_good; i++)
        is_good = accept(reader, "0123456789abcdefABCDEF");
    char digits[5] = {0};
    span_copy(span_part(reader->text, start + is_good, is_good ? 4 : 0), digits, false);
    *unit = (unichar)strtoul(digits, NULL, 16);
    return is_good;
}

static id read_string(struct reader *reader, bool is_mutable)
{
    RUN(text);
    while (!accept(reader, "\"")) {
        unichar unit =
            reader->index < reader->text.length ? span_at(reader->text, reader->index) : 0;
        if (unit < ' ')
            return refuse(reader, "Unescaped control character");
        reader->index++;
        if (unit == '\\' && !read_escape(reader, &unit))
            return refuse(reader, "Invalid escape sequence");
        text_add_code_point(&text, unit);
    }
    return is_mutable ? string_new_mutable(span_of_run(text)) : string_new(span_of_run(text));
}

static id read_number(struct reader *reader)
{
    static const char digits[] = "0123456789";
    size_t start = reader->index;
    bool is_negative = accept(reader, "-");
    if (!accept(reader, "0") && !accept_many(reader, digits))
        return refuse(reader, "Invalid value");
    size_t whole_end = reader->index;
    if (accept(reader, ".") && !accept_many(reader, digits))
        return refuse(reader, "Number with decimal point but no additional digits");
    if (accept(reader, "eE") && !(accept(reader, "+-"), accept_many(reader, digits)))
        return refuse(reader, "Number with 'e' but no additional digits");
    span numeral = span_part(reader->text, start, reader->index - start);
    char text[24] = {0};
    if (reader->index == whole_end && numeral.length < sizeof text) {
        span_copy(numeral, text, false);
        errno = 0;
        long long integer =
            is_negative ? strtoll(text, NULL, 10) : (long long)strtoull(text, NULL, 10);
        if (errno == 0)
            return objcrt_number_new(is_negative ? 'q' : 'Q', &integer);
    }
    double real = span_read_double(numeral, &(size_t){0});
    return isfinite(real) ? objcrt_number_new_double(real) : refuse(reader, "Number is too large");
}

static id read_value(struct reader *reader, size_t depth);

static id read_collection(struct reader *reader, bool is_keyed, size_t depth)
{
    enum { MAX_DEPTH = 512 };
    if (depth >= MAX_DEPTH || stack_is_low())
        return refuse(reader, "Too many nested arrays or dictionaries");
    LIST(keys);
    LIST(values);
    while (!accept_mark(reader, is_keyed ? "}" : "]")) {
        if (values && !accept_mark(reader, ","))
            return refuse(reader, is_keyed ? "Badly formed object" : "Badly formed array");
        if (is_keyed && !accept_mark(reader, "\""))
            return refuse(reader, "No string key for value in object");
        if (is_keyed)
            list_adopt(&keys, read_string(reader, false));
        if (is_keyed && !reader->problem && !accept_mark(reader, ":"))
            return refuse(reader, "No value for key in object");
        if (!reader->problem)
            list_adopt(&values, read_value(reader, depth + 1));
        if (reader->problem)
            return nil;
    }
    OBJCRT_OWNED id result =
        is_keyed ? objcrt_dictionary_new(list_objects(values), list_objects(keys), run_count(keys))
                 : objcrt_array_new(list_objects(values), run_count(values));
    return reader->options & NSJSONReadingMutableContainers ? SEND(id, result, "mutableCopy")
                                                            : take(&result);
}

static id read_value(struct reader *reader, size_t depth)
{
    if (accept_mark(reader, "{"))
        return read_collection(reader, true, depth);
    if (accept_mark(reader, "["))
        return read_collection(reader, false, depth);
    if (depth == 0 && !(reader->options & NSJSONReadingFragmentsAllowed))
        return refuse(
            reader,
            "JSON text did not start with array or object and option to allow fragments not set");
    if (accept_mark(reader, "\""))
        return read_string(reader, reader->options & NSJSONReadingMutableLeaves);
    if (accept_mark(reader, "null"))
        return objcrt_null();
    bool is_true = accept_mark(reader, "true");
    return is_true || accept_mark(reader, "false") ? objcrt_number_new('B', &is_true)
                                                   : read_number(reader);
}

static id json_read(id self, SEL cmd, id data, NSJSONReadingOptions options, id *error)
{
    BYTES(bytes, data);
    bool is_utf16 = bytes.length >= 2 && (uint8_t)bytes.at[0] >= 0xfe;
    OBJCRT_OWNED id string = string_new_decoded(
        bytes.at, bytes.length, is_utf16 ? NSUTF16StringEncoding : NSUTF8StringEncoding);
    TEXT(text, string ? string : OBJCRT_STRING(""));
    struct reader reader = {text, 0, options, string ? NULL : "Unable to convert data to string"};
    OBJCRT_OWNED id result = string ? read_value(&reader, 0) : nil;
    accept_mark(&reader, "");
    if (result && reader.index < text.length)
        refuse(&reader, "Garbage at end");
    if (!reader.problem)
        return objc_autorelease(take(&result));
    OBJCRT_OWNED id detail =
        objcrt_string_new_format("%s around character %zu.", reader.problem, reader.index);
    OBJCRT_OWNED id user_info = objcrt_dictionary_new(&detail, &NSDebugDescriptionErrorKey, 1);
    if (error)
        *error =
            SEND(id, OBJCRT_CLASS(NSError), "errorWithDomain:code:userInfo:", NSCocoaErrorDomain,
                 (NSInteger)NSPropertyListReadCorruptError, user_info);
    return nil;
}

OBJCRT_DEFINE_CLASS(
    NSJSONSerialization, NSObject, sizeof(Class), (),
    (.methods = OBJCRT_METHODS(METHOD("isValidJSONObject:", "c@:@", json_is_valid),
                               METHOD("dataWithJSONObject:options:error:", "@@:@Q^@", json_write),
                               METHOD("JSONObjectWithData:options:error:", "@@:@Q^@", json_read))));
