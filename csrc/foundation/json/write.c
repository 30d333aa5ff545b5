/* write.c: NSJSONSerialization, and its writer, whose functions return null or what is wrong. */
#include "json.h"

#include "foundation/collections/sequence.h"
#include "foundation/collections/table_classes.h"
#include "foundation/values/data.h"
#include "foundation/values/decimal.h"
#include <math.h>
#include <objcrt/direct.h>
#include <stdio.h>

struct writer {
    struct vector *bytes;
    NSJSONWritingOptions options;
    struct vector *scratch; /* for a string as UTF-8 */
};

static void writer_close(struct writer *writer)
{
    vector_drop(&writer->bytes);
    vector_drop(&writer->scratch);
}

static inline void put_byte(struct writer *writer, char byte)
{
    *(char *)vector_extend(&writer->bytes, 1, 1) = byte;
}

static inline void put_text(struct writer *writer, const char *text)
{
    vector_append(&writer->bytes, 1, text, strlen(text));
}

static inline void put_span(struct writer *writer, span text)
{
    if (text.is_wide)
        span_encode_utf8(text, &writer->bytes);
    else
        vector_append(&writer->bytes, 1, text.units, text.length);
}

static inline bool is_plain_word(uint64_t word)
{
    return !(special_bytes(word, '"') | special_bytes(word, '/'));
}

static void write_string(struct writer *writer, id string)
{
    TEXT_FOR(text, string, nil, NULL);
    /* Bytes are searched eight at a time. Only a lone surrogate, which has none, needs the units.
     */
    if (text.is_wide) {
        if (writer->scratch)
            writer->scratch->count = 0;
        if (span_encode_utf8(text, &writer->scratch))
            text = span_of_vector(writer->scratch);
    }
    unichar slash = writer->options & NSJSONWritingWithoutEscapingSlashes ? 0 : '/';
    put_byte(writer, '"');
    size_t written = 0;
    for (size_t index = 0; index < text.length;) {
        while (!text.is_wide && index + 8 <= text.length &&
               is_plain_word(load_word(span_from(text, index).units)))
            index += 8;
        if (index == text.length)
            break;
        size_t start = index;
        uint32_t c =
            is_surrogate(span_at(text, index)) ? span_next(text, &index) : span_at(text, index++);
        if (c >= ' ' && c != '"' && c != '\\' && c != slash && !is_surrogate(c))
            continue;
        put_span(writer, span_part(text, written, start - written));
        written = index;
        const char *known = c && c < 0x80 ? strchr(escaped, (int)c) : NULL;
        char escape[16] = {'\\'};
        if (known)
            escape[1] = escape_letters[known - escaped];
        else
            (void)snprintf(escape, sizeof escape, "\\u%04x", c);
        put_text(writer, escape);
    }
    put_span(writer, span_from(text, written));
    put_byte(writer, '"');
}

static const char *write_number(struct writer *writer, id number)
{
    char numeral[NUMERAL_SIZE];
    double real = 0;
    long long integer = 0;
    char type = objcrt_direct_number(number, &integer, &real);
    if (!type) {
        type = objcrt_number_type(number);
        objcrt_number_read(number, 'd', &real);
        objcrt_number_read(number, 'q', &integer);
    }
    bool is_real = type == 'f' || type == 'd', is_negative = type != 'Q' && integer < 0;
    if (is_real && !isfinite(real))
        return "Invalid number value (NaN or infinite) in JSON write";
    if (type == 'B') {
        put_text(writer, integer ? "true" : "false");
    } else if (!is_real) {
        uint64_t size = is_negative ? -(uint64_t)integer : (uint64_t)integer;
        put_span(writer, (span){numeral, format_digits(size, is_negative, 0, numeral), false});
    } else if (is_decimal_number(number)) {
        TEXT_FOR(text, NSDecimalString(&((struct decimal_number *)number)->value, nil), nil, NULL);
        put_span(writer, text);
    } else {
        put_span(writer, (span){numeral, format_double(real, numeral), false});
    }
    return NULL;
}

static inline void start_line(struct writer *writer, size_t depth)
{
    if (writer->options & NSJSONWritingPrettyPrinted) {
        put_byte(writer, '\n');
        memset(vector_extend(&writer->bytes, 1, 2 * depth), ' ', 2 * depth);
    }
}

static NSInteger compare_keys(id a, id b, void *keys)
{
    id first = ((id *)keys)[(size_t)a], second = ((id *)keys)[(size_t)b];
    NSStringCompareOptions options = NSNumericSearch | NSCaseInsensitiveSearch;
    return SEND(NSInteger, first, "compare:options:", second, options)
               ?: SEND(NSInteger, first, "compare:", second);
}

static const char *write_value(struct writer *writer, id value, size_t depth);

/* An array has no keys. `order`, if there is one, gives the positions to take in turn. */
static const char *write_members(struct writer *writer, const char *brackets, const id *keys,
                                 const id *values, const id *order, size_t count, size_t depth)
{
    put_byte(writer, brackets[0]);
    for (size_t step = 0; step < count; step++) {
        size_t i = order ? (size_t)order[step] : step;
        if (step)
            put_byte(writer, ',');
        start_line(writer, depth + 1);
        if (keys) {
            write_string(writer, keys[i]);
            put_text(writer, writer->options & NSJSONWritingPrettyPrinted ? " : " : ":");
        }
        const char *problem = write_value(writer, values[i], depth + 1);
        if (problem)
            return problem;
    }
    if (count == 0)
        start_line(writer, 0);
    start_line(writer, depth);
    put_byte(writer, brackets[1]);
    return NULL;
}

static const char *write_dictionary(struct writer *writer, id dictionary, size_t depth)
{
    NESTING(dictionary, nil);
    ENTRIES(keys, values, dictionary);
    size_t count = vector_count(keys);
    FREED id *order =
        writer->options & NSJSONWritingSortedKeys ? allocate(count, sizeof(id)) : NULL;
    for (size_t i = 0; i < count; i++) {
        if (objcrt_family_of(list_objects(keys)[i]) != OBJCRT_FAMILY_STRING)
            return "Invalid (non-string) key in JSON dictionary";
        if (order)
            order[i] = (id)i;
    }
    if (order)
        sort_pointers(order, count, compare_keys, list_objects(keys));
    return write_members(writer, "{}", list_objects(keys), list_objects(values), order, count,
                         depth);
}

static const char *write_array(struct writer *writer, id array, size_t depth)
{
    NESTING(array, nil);
    OBJCRT_ITEMS(items, array);
    return write_members(writer, "[]", NULL, items.at, NULL, items.count, depth);
}

static const char *write_value(struct writer *writer, id value, size_t depth)
{
    objcrt_family family = objcrt_family_of(value);
    if (family == OBJCRT_FAMILY_DICTIONARY)
        return write_dictionary(writer, value, depth);
    if (family == OBJCRT_FAMILY_ARRAY)
        return write_array(writer, value, depth);
    if (depth == 0 && !(writer->options & NSJSONWritingFragmentsAllowed))
        return "Invalid top-level type in JSON write";
    if (family == OBJCRT_FAMILY_NUMBER)
        return write_number(writer, value);
    if (family == OBJCRT_FAMILY_STRING)
        write_string(writer, value);
    else if (family == OBJCRT_FAMILY_NULL)
        put_text(writer, "null");
    else
        return "Invalid type in JSON write";
    return NULL;
}

static BOOL json_is_valid(id self, SEL cmd, id object)
{
    OBJCRT_CLEANUP(writer_close) struct writer writer = {0};
    return (BOOL)!write_value(&writer, object, 0);
}

static id json_write(id self, SEL cmd, id object, NSJSONWritingOptions options, id *error)
{
    OBJCRT_CLEANUP(writer_close) struct writer writer = {.options = options};
    const char *problem = write_value(&writer, object, 0);
    if (problem)
        raise_in(self, cmd, NSInvalidArgumentException, "%s", problem);
    return data_taking_vector(&writer.bytes);
}

OBJCRT_DEFINE_CLASS(NSJSONSerialization, NSObject, sizeof(Class),
    (),
    (.methods = OBJCRT_METHODS(
         METHOD("isValidJSONObject:", "c@:@", json_is_valid, .borrows = ARG(2)),
         METHOD("dataWithJSONObject:options:error:", "@@:@Q^@", json_write, .out = ARG(4)),
         METHOD("JSONObjectWithData:options:error:", "@@:@Q^@", json_read, .out = ARG(4)))));
