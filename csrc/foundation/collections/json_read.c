/* json_read.c: the JSON parser, whose functions return a new object, or nil and note a problem. */
#include "foundation/values/data.h"
#include "json.h"
#include "list.h"
#include <Foundation/NSError.h>
#include <errno.h>
#include <math.h>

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
    return span_accept(reader->text, &reader->index, choices);
}

static bool accept_many(struct reader *reader, const char *choices)
{
    return span_accept_many(reader->text, &reader->index, choices);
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
    char letter = span_accept(reader->text, &reader->index, escape_letters);
    if (letter) {
        *unit = (unichar)escaped[strchr(escape_letters, letter) - escape_letters];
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

id json_read(id self, SEL cmd, id data, NSJSONReadingOptions options, id *error)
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
