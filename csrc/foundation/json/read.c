/* read.c: the JSON parser, whose functions return a new object, or nil and note a problem. It reads
 * UTF-8, to which other encodings are converted first. */
#include "json.h"

#include "foundation/collections/table_classes.h"
#include "foundation/values/data.h"
#include "foundation/values/decimal.h"
#include "foundation/values/error.h"
#include <math.h>

enum { MAX_DEPTH = 512, KNOWN_KEYS = 64, EXACT_DIGITS = 19, DOUBLE_DIGITS = 17 };

/* Records repeat their keys, so each key's string is made and hashed once. */
struct known_key {
    const char *bytes;
    size_t length;
    id string;
};

struct reader {
    const char *at, *end;
    NSJSONReadingOptions options;
    const char *problem;
    struct vector *pending; /* a list: the members of the collections that are open */
    struct vector *scratch; /* for the text of a string that has escapes */
    uint64_t known_mask;
    struct known_key *known;
};

static void reader_close(struct reader *reader)
{
    list_drop(&reader->pending);
    vector_drop(&reader->scratch);
    for (uint64_t mask = reader->known_mask; mask; mask &= mask - 1)
        objc_release(reader->known[__builtin_ctzll(mask)].string);
}

static id refuse(struct reader *reader, const char *problem)
{
    if (!reader->problem)
        reader->problem = reader->at < reader->end ? problem : "Unexpected end of file";
    return nil;
}

static inline unsigned char peek(const struct reader *reader)
{
    return reader->at < reader->end ? (unsigned char)*reader->at : 0;
}

static inline bool accept(struct reader *reader, char mark)
{
    bool is_next = reader->at < reader->end && *reader->at == mark;
    reader->at += is_next;
    return is_next;
}

static inline bool accept_word(struct reader *reader, const char *word)
{
    size_t length = strlen(word);
    bool is_next =
        (size_t)(reader->end - reader->at) >= length && memcmp(reader->at, word, length) == 0;
    reader->at += is_next ? length : 0;
    return is_next;
}

static inline bool is_json5(const struct reader *reader)
{
    return reader->options & NSJSONReadingJSON5Allowed;
}

static bool skip_json5_space(struct reader *reader)
{
    if (accept_word(reader, "//")) {
        while (reader->at < reader->end && *reader->at != '\n' && *reader->at != '\r')
            reader->at++;
        return true;
    }
    if (accept_word(reader, "/*")) {
        const char *close = memmem(reader->at, (size_t)(reader->end - reader->at), "*/", 2);
        reader->at = close ? close + 2 : reader->end;
        if (!close)
            refuse(reader, NULL);
        return true;
    }
    return accept(reader, '\v') || accept(reader, '\f') || accept_word(reader, "\xc2\xa0") ||
           accept_word(reader, "\xef\xbb\xbf") || accept_word(reader, "\xe2\x80\xa8") ||
           accept_word(reader, "\xe2\x80\xa9");
}

/* Returns the byte after it, or zero at the end. */
static inline unsigned char skip_space(struct reader *reader)
{
    for (;;) {
        unsigned char next = peek(reader);
        if (objcrt_likely(next > ' ' && !is_json5(reader)))
            return next;
        if (next == ' ' || next == '\n' || next == '\r' || next == '\t')
            reader->at++;
        else if (!is_json5(reader) || !skip_json5_space(reader))
            return next;
    }
}

static bool read_hex_escape(struct reader *reader, int digits, struct vector **text)
{
    uint32_t unit = 0;
    for (; digits > 0 && hex_digit_value(peek(reader)) >= 0; digits--)
        unit = unit << 4 | (uint32_t)hex_digit_value((unsigned char)*reader->at++);
    text_add_code_point(text, unit);
    return digits == 0;
}

/* After the backslash. */
static bool read_escape(struct reader *reader, struct vector **text)
{
    unsigned char letter = peek(reader);
    if (accept(reader, 'u'))
        return read_hex_escape(reader, 4, text);
    for (size_t i = 0; escape_letters[i]; i++) {
        if (accept(reader, escape_letters[i])) {
            text_add_code_point(text, (unsigned char)escaped[i]);
            return true;
        }
    }
    if (!is_json5(reader) || letter == 0 || (letter >= '1' && letter <= '9'))
        return false;
    if (accept(reader, 'x'))
        return read_hex_escape(reader, 2, text);
    if (accept_word(reader, "\r\n") || accept(reader, '\n') || accept(reader, '\r') ||
        accept_word(reader, "\xe2\x80\xa8") || accept_word(reader, "\xe2\x80\xa9") ||
        letter >= 0x80)
        return true;
    reader->at++;
    text_add_code_point(text, letter == '0' ? 0 : letter == 'v' ? '\v' : letter);
    return true;
}

/* Moves to the next quote, backslash or control character. Returns whether it passed only ASCII. */
static inline bool skip_plain_text(struct reader *reader, char quote)
{
    const char *at = reader->at;
    uint64_t seen = 0;
    for (; reader->end - at >= 8; at += 8) {
        uint64_t word = load_word(at), stops = special_bytes(word, quote);
        if (stops) {
            int passed = __builtin_ctzll(stops) / 8;
            reader->at = at + passed;
            return !((seen | (word & ((1ULL << 8 * passed) - 1))) & HIGH_BITS);
        }
        seen |= word;
    }
    for (; at < reader->end && *at != quote && *at != '\\' && (unsigned char)*at >= ' '; at++)
        seen |= (unsigned char)*at;
    reader->at = at;
    return !(seen & HIGH_BITS);
}

static id key_new(struct reader *reader, const char *bytes, size_t length)
{
    size_t slot = (length ? length * 7 + (size_t)bytes[0] * 3 + (size_t)bytes[length - 1] +
                                (size_t)bytes[length / 2] * 5
                          : 0) %
                  KNOWN_KEYS;
    struct known_key *known = &reader->known[slot];
    bool is_filled = reader->known_mask >> slot & 1;
    if (!is_filled || known->length != length || memcmp(known->bytes, bytes, length) != 0) {
        id string = string_new((span){bytes, length, false});
        objc_release(is_filled ? known->string : nil);
        *known = (struct known_key){bytes, length, string};
        reader->known_mask |= 1ULL << slot;
    }
    return retain_member(known->string);
}

static id read_string(struct reader *reader, bool is_key)
{
    char quote = *reader->at++;
    const char *start = reader->at;
    bool is_mutable = !is_key && reader->options & NSJSONReadingMutableLeaves;
    bool is_ascii = skip_plain_text(reader, quote);
    if (!is_mutable && peek(reader) == (unsigned char)quote) {
        size_t length = (size_t)(reader->at - start);
        id string = !is_ascii ? objcrt_string_new(start, length)
                    : is_key  ? key_new(reader, start, length)
                              : string_new((span){start, length, false});
        reader->at += string != nil;
        if (string)
            return string;
    }
    struct vector **text = &reader->scratch;
    if (span_of_vector(*text).is_wide)
        vector_drop(text);
    else if (*text)
        (*text)->count = 0;
    for (;;) {
        size_t length = (size_t)(reader->at - start);
        if (is_ascii) {
            text_add(text, (span){start, length, false});
        } else if (!text_add_utf8(text, start, length)) {
            reader->at = start;
            return refuse(reader, "Unable to convert data to string");
        }
        if (accept(reader, quote))
            return is_mutable ? string_new_mutable(span_of_vector(*text))
                              : string_new(span_of_vector(*text));
        if (is_json5(reader) && accept(reader, '\t'))
            text_add_ascii(text, "\t");
        else if (!accept(reader, '\\'))
            return refuse(reader, "Unescaped control character");
        else if (!read_escape(reader, text))
            return refuse(reader, "Invalid escape sequence");
        start = reader->at;
        is_ascii = skip_plain_text(reader, quote);
    }
}

static id read_key(struct reader *reader)
{
    unsigned char next = peek(reader);
    if (next == '"' || (next == '\'' && is_json5(reader)))
        return read_string(reader, true);
    const char *start = reader->at;
    while (is_json5(reader) &&
           ((next | 0x20U) - 'a' < 26 || next == '_' || next == '$' || next >= 0x80 ||
            (reader->at > start && next - (unsigned)'0' < 10))) {
        reader->at++;
        next = peek(reader);
    }
    id key = reader->at > start ? objcrt_string_new(start, (size_t)(reader->at - start)) : nil;
    return key ?: refuse(reader, "No string key for value in object");
}

/* The digits of a number, without its leading zeros. Those past the nineteenth are only counted. */
struct digits {
    uint64_t value;
    size_t count;
};

/* Returns how many it moved past. */
static inline size_t read_digits(struct reader *reader, struct digits *digits)
{
    const char *start = reader->at, *at = start;
    struct digits read = *digits;
    for (unsigned digit; at < reader->end && (digit = *at - (unsigned)'0') < 10; at++) {
        read.count += read.value || digit;
        if (read.count <= EXACT_DIGITS)
            read.value = read.value * 10 + digit;
    }
    *digits = read;
    reader->at = at;
    return (size_t)(at - start);
}

static id read_json5_number(struct reader *reader, bool is_negative)
{
    if (accept_word(reader, "Infinity"))
        return objcrt_number_new_double(is_negative ? -INFINITY : INFINITY);
    if (accept_word(reader, "NaN"))
        return objcrt_number_new_double(NAN);
    if (!accept_word(reader, "0x") && !accept_word(reader, "0X"))
        return nil;
    const char *start = reader->at;
    uint64_t size = 0;
    for (; hex_digit_value(peek(reader)) >= 0 && !(size >> 60); reader->at++)
        size = size << 4 | (uint64_t)hex_digit_value(peek(reader));
    if (reader->at == start || hex_digit_value(peek(reader)) >= 0 ||
        (is_negative && size > 1ULL << 63))
        return refuse(reader, "Invalid hexadecimal number");
    return objcrt_number_new(is_negative ? 'q' : 'Q', &(uint64_t){is_negative ? -size : size});
}

/* As on Apple, a number with more digits than an integer or a double holds is an NSDecimalNumber.
 */
static id long_number_new(span numeral, bool is_whole)
{
    NSDecimal decimal = decimal_read(numeral, &(size_t){0}, span_of_ascii("."));
    uint64_t size;
    if (is_whole && decimal_whole_part(&decimal, &size, &(bool){false}) &&
        (!decimal._isNegative || size <= 1ULL << 63))
        return objcrt_number_new(decimal._isNegative ? 'q' : 'Q',
                                 &(uint64_t){decimal._isNegative ? -size : size});
    return NSDecimalIsNotANumber(&decimal) ? nil : decimal_number_new(decimal);
}

static id read_number(struct reader *reader)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const char *start = reader->at;
    bool is_negative = accept(reader, '-');
    if (is_json5(reader)) {
        reader->at += !is_negative && peek(reader) == '+';
        id special = read_json5_number(reader, is_negative);
        if (special || reader->problem)
            return special;
    }
    struct digits digits = {0}, power = {0};
    size_t whole = accept(reader, '0') ? 1 : read_digits(reader, &digits);
    const char *whole_end = reader->at;
    bool has_point = (whole || is_json5(reader)) && accept(reader, '.');
    size_t places = has_point ? read_digits(reader, &digits) : 0;
    if (!whole && !places)
        return refuse(reader, "Invalid value");
    if (has_point && !places && !is_json5(reader))
        return refuse(reader, "Number with decimal point but no additional digits");
    bool is_small = false;
    if (accept(reader, 'e') || accept(reader, 'E')) {
        is_small = !accept(reader, '+') && accept(reader, '-');
        if (!read_digits(reader, &power))
            return refuse(reader, "Number with 'e' but no additional digits");
    }

    bool is_whole = reader->at == whole_end;
    if (is_whole && digits.count < EXACT_DIGITS)
        return objcrt_number_new_integer((long long)(is_negative ? -digits.value : digits.value));
    /* Where both the digits and the power are exact as doubles, one operation rounds rightly. */
    long exponent = (is_small ? -1 : 1) * (long)MIN(power.value, 1UL << 40) - (long)places;
    if (digits.value < 1ULL << 53 && labs(exponent) < (long)(sizeof powers / sizeof *powers)) {
        double size = exponent < 0 ? (double)digits.value / powers[-exponent]
                                   : (double)digits.value * powers[exponent];
        return objcrt_number_new_double(is_negative ? -size : size);
    }
    span numeral = {start, (size_t)(reader->at - start), false};
    /* A decimal's exponent is small, and near its lower end digits would be lost. */
    id exact = digits.count > DOUBLE_DIGITS && exponent + (long)digits.count > -90
                   ? long_number_new(numeral, is_whole)
                   : nil;
    if (exact)
        return exact;
    double real = span_read_double(numeral, &(size_t){0});
    reader->at = isfinite(real) ? reader->at : start;
    return isfinite(real) ? objcrt_number_new_double(real) : refuse(reader, "Number is too large");
}

/* Of the pending members from `first` on, which it takes. A dictionary's are keys and values. */
static id collection_new(struct reader *reader, size_t first, bool is_keyed)
{
    id *members = list_objects(reader->pending) + first;
    size_t count = vector_count(reader->pending) - first;
    bool is_mutable = reader->options & NSJSONReadingMutableContainers;
    id made;
    if (is_keyed) {
        made = dictionary_new_unfilled(count / 2, is_mutable);
        for (size_t i = 0; i < count; i += 2)
            table_adopt(TABLE(made), &members[i], &members[i + 1]);
    } else if (is_mutable) {
        made = SEND(id, objc_alloc(OBJCRT_CLASS(NSMutableArray)), "initWithObjects:count:", members,
                    count);
        for (size_t i = 0; i < count; i++)
            release_member(members[i]);
    } else {
        made = array_new_adopting(members, count);
    }
    if (count)
        reader->pending->count = first;
    return made;
}

static id read_value(struct reader *reader, size_t depth);

static bool read_member(struct reader *reader, bool is_keyed, size_t depth)
{
    if (is_keyed) {
        list_adopt(&reader->pending, read_key(reader));
        if (reader->problem || (skip_space(reader), !accept(reader, ':')))
            return refuse(reader, "No value for key in object");
    }
    list_adopt(&reader->pending, read_value(reader, depth + 1));
    return !reader->problem;
}

/* With no closing mark, it runs to the end. As on Apple, a comma may follow the last member. */
static id read_collection(struct reader *reader, bool is_keyed, char closing, size_t depth)
{
    if (depth >= MAX_DEPTH || stack_is_low())
        return refuse(reader, "Too many nested arrays or dictionaries");
    size_t first = vector_count(reader->pending);
    for (bool may_go_on = true;;) {
        skip_space(reader);
        if (closing ? accept(reader, closing) : reader->at == reader->end)
            return reader->problem ? nil : collection_new(reader, first, is_keyed);
        if (!may_go_on)
            return refuse(reader, is_keyed ? "Badly formed object" : "Badly formed array");
        if (!read_member(reader, is_keyed, depth))
            return nil;
        skip_space(reader);
        may_go_on = accept(reader, ',');
    }
}

static id read_value(struct reader *reader, size_t depth)
{
    unsigned char next = skip_space(reader);
    if (depth == 0 && next != '{' && reader->options & NSJSONReadingTopLevelDictionaryAssumed)
        return read_collection(reader, true, 0, depth);
    if (accept(reader, '{') || accept(reader, '['))
        return read_collection(reader, next == '{', next == '{' ? '}' : ']', depth);
    if (depth == 0 && !(reader->options & NSJSONReadingFragmentsAllowed))
        return refuse(
            reader,
            "JSON text did not start with array or object and option to allow fragments not set");
    if (next == '"' || (next == '\'' && is_json5(reader)))
        return read_string(reader, false);
    if (next == 'n' && accept_word(reader, "null"))
        return objcrt_null();
    if ((next == 't' && accept_word(reader, "true")) ||
        (next == 'f' && accept_word(reader, "false")))
        return objcrt_number_new('B', &(bool){next == 't'});
    return read_number(reader);
}

/* A mark of the byte order gives the encoding, and else the zeros among the first bytes do, since
 * the first character is ASCII. This moves past the mark. */
static NSStringEncoding find_encoding(const char **start, size_t length)
{
    static const struct {
        NSStringEncoding encoding;
        const char *mark;
        size_t size, ascii_at;
    } forms[] = {
        {NSUTF32BigEndianStringEncoding, "\0\0\xfe\xff", 4, 3},
        {NSUTF32LittleEndianStringEncoding, "\xff\xfe\0\0", 4, 0},
        {NSUTF16BigEndianStringEncoding, "\xfe\xff", 2, 1},
        {NSUTF16LittleEndianStringEncoding, "\xff\xfe", 2, 0},
        {NSUTF8StringEncoding, "\xef\xbb\xbf", 3, 3},
    };
    const char *bytes = *start;
    if (length < 2 || ((signed char)bytes[0] > 0 && bytes[1]))
        return NSUTF8StringEncoding;
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        if (length < forms[i].size)
            continue;
        bool is_marked = memcmp(bytes, forms[i].mark, forms[i].size) == 0, has_zeros = true;
        for (size_t j = 0; j < forms[i].size; j++)
            has_zeros &= (bytes[j] == 0) == (j != forms[i].ascii_at);
        *start += is_marked ? forms[i].size : 0;
        if (is_marked || has_zeros)
            return forms[i].encoding;
    }
    return NSUTF8StringEncoding;
}

static id error_for(const struct reader *reader, const char *start)
{
    size_t line = 1;
    const char *line_start = start;
    for (const char *at = start; at < reader->at; at++) {
        line += *at == '\n';
        line_start = *at == '\n' ? at + 1 : line_start;
    }
    OBJCRT_OWNED id detail = objcrt_string_new_format(
        "%s around line %zu, column %td.", reader->problem, line, reader->at - line_start);
    OBJCRT_OWNED id index = objcrt_number_new_integer(reader->at - start);
    id keys[] = {NSDebugDescriptionErrorKey, OBJCRT_STRING("NSJSONSerializationErrorIndex")};
    OBJCRT_OWNED id user_info = objcrt_dictionary_new((id[]){detail, index}, keys, 2);
    return error_make(NSCocoaErrorDomain, NSPropertyListReadCorruptError, user_info);
}

id json_read(id self, SEL cmd, id data, NSJSONReadingOptions options, id *error)
{
    if (options & NSJSONReadingFragmentsAllowed && options & NSJSONReadingTopLevelDictionaryAssumed)
        raise_in(self, cmd, NSInvalidArgumentException,
                 "fragments cannot be allowed when a dictionary is assumed");
    BYTES(bytes, data);
    struct known_key known[KNOWN_KEYS];
    OBJCRT_CLEANUP(reader_close)
    struct reader reader = {bytes.at, bytes.at + bytes.length, options, .known = known};
    NSStringEncoding encoding = find_encoding(&reader.at, bytes.length);
    VECTOR(converted);
    if (encoding != NSUTF8StringEncoding) {
        OBJCRT_OWNED id string =
            string_new_decoded(reader.at, (size_t)(reader.end - reader.at), encoding);
        TEXT(text, string ? string : OBJCRT_STRING(""));
        if (!span_encode(text, NSUTF8StringEncoding, &converted) || !string)
            reader.problem = "Unable to convert data to string";
        reader.at = vector_elements(converted);
        reader.end = reader.at + vector_count(converted);
    }
    const char *start = reader.at;
    OBJCRT_OWNED id result = reader.problem ? nil : read_value(&reader, 0);
    if (!reader.problem && (skip_space(&reader), reader.at < reader.end))
        refuse(&reader, "Garbage at end");
    if (!reader.problem)
        return objc_autorelease(take(&result));
    if (error)
        *error = error_for(&reader, start);
    return nil;
}
