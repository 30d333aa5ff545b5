/* text.h: the characters of a string, whatever its class, and the building of new strings.
 *
 * Text is a sequence of UTF-16 units. It is stored a byte to the unit if all of them are ASCII, and
 * may be stored wide even then. */
#ifndef FOUNDATION_TEXT_H
#define FOUNDATION_TEXT_H

#include "foundation/support/vector.h"
#include <Foundation/NSString.h>
#include <locale.h>

OBJCRT_DECLARE_CLASS(__NSCFString);
OBJCRT_DECLARE_CLASS(__NSCFLongString);
OBJCRT_DECLARE_CLASS(__NSCFMutableString);
OBJCRT_DECLARE_CLASS(NSTaggedPointerString);
OBJCRT_DECLARE_CLASS(NSPlaceholderString);

/* Units that something else owns. A call passes this in memory, which is slow to read back, so the
 * functions that short strings spend their time in take its fields instead. */
typedef struct {
    const void *units;
    size_t length;
    bool is_wide;
} span;

static inline unichar span_at(span text, size_t index)
{
    return text.is_wide ? ((const unichar *)text.units)[index]
                        : ((const uint8_t *)text.units)[index];
}

static inline span span_part(span text, size_t location, size_t length)
{
    return (span){(const char *)text.units + (location << text.is_wide), length, text.is_wide};
}

static inline span span_from(span text, size_t location)
{
    return span_part(text, location, text.length - location);
}

static inline span span_of_ascii(const char *ascii)
{
    return (span){ascii, strlen(ascii), false};
}

static inline span span_of_vector(const struct vector *run)
{
    return (span){vector_elements(run), vector_count(run), run && run->width == sizeof(unichar)};
}

static inline bool is_surrogate(uint32_t code_point)
{
    return (code_point & ~0x7ffu) == 0xd800;
}

/* Zero unless the two units are a surrogate pair. */
static inline uint32_t paired(uint32_t high, uint32_t low)
{
    bool is_pair = (high & 0xfc00) == 0xd800 && (low & 0xfc00) == 0xdc00;
    return is_pair ? 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)) : 0;
}

/* The code point at *index, which moves past it. A lone surrogate stands for itself. */
static inline uint32_t span_next(span text, size_t *index)
{
    uint32_t unit = span_at(text, (*index)++);
    if (objcrt_likely(!is_surrogate(unit)) || *index == text.length)
        return unit;
    uint32_t code_point = paired(unit, span_at(text, *index));
    *index += code_point != 0;
    return code_point ? code_point : unit;
}

/* The same, for the one that ends at *index. */
static inline uint32_t span_previous(span text, size_t *index)
{
    uint32_t unit = span_at(text, --*index);
    uint32_t code_point = *index ? paired(span_at(text, *index - 1), unit) : 0;
    *index -= code_point != 0;
    return code_point ? code_point : unit;
}

/* Negative for what is no digit. */
static inline int hex_digit_value(unichar unit)
{
    return (unsigned)unit - '0' < 10  ? unit - '0'
           : (unit | 0x20u) - 'a' < 6 ? (unit | 0x20) - 'a' + 10
                                      : -1;
}

/* Moves past the next unit if it is one of these ASCII characters, and returns it; else NUL. */
static inline char span_accept(span text, size_t *index, const char *choices)
{
    unichar unit = *index < text.length ? span_at(text, *index) : 0;
    for (; *choices; choices++) {
        if (*choices == unit) {
            ++*index;
            return *choices;
        }
    }
    return '\0';
}

/* Moves past as many as there are, and returns whether there were any. */
static inline bool span_accept_many(span text, size_t *index, const char *choices)
{
    size_t start = *index;
    while (span_accept(text, index, choices))
        continue;
    return *index > start;
}

/* How many surrogate pairs there are: the number of units less that of code points. */
size_t span_count_pairs(span text);

/* How many bytes at the start are ASCII. */
size_t ascii_prefix(const char *bytes, size_t length);

static inline bool bytes_are_ascii(const char *bytes, size_t length)
{
    enum { SHORT = 64 };
    if (length > SHORT)
        return ascii_prefix(bytes, length) == length;
    uint64_t bits = length < 8 ? load_short(bytes, length) : load_word(bytes + length - 8);
    for (size_t done = 0; done + 8 < length; done += 8)
        bits |= load_word(bytes + done);
    return !(bits & HIGH_BITS);
}

/* How many units at the start are the same in both. */
size_t span_common_prefix(span a, span b);

bool units_are_ascii(const unichar *units, size_t length);

static inline bool span_is_ascii(span text)
{
    return !text.is_wide || units_are_ascii(text.units, text.length);
}

NSUInteger span_hash(span text);

static inline bool span_equal(span a, span b)
{
    if (a.length != b.length)
        return false;
    if (a.is_wide == b.is_wide)
        return a.units == b.units || memcmp(a.units, b.units, a.length << a.is_wide) == 0;
    return span_common_prefix(a, b) == a.length;
}

/* Narrow output is for ASCII alone. */
void units_widen(const uint8_t *restrict from, unichar *restrict to, size_t length);
void units_narrow(const unichar *restrict from, uint8_t *restrict to, size_t length);

static inline void span_copy(span text, void *out, bool is_wide)
{
    if (text.length == 0)
        return;
    if (text.is_wide == is_wide)
        memcpy(out, text.units, text.length << is_wide);
    else if (is_wide)
        units_widen(text.units, out, text.length);
    else
        units_narrow(text.units, out, text.length);
}

/* An immutable string on the heap. A NUL follows its units if they are narrow. */
struct heap_string {
    Class isa;
    const void *units; /* they follow the object, unless it is a long one */
    uint32_t length : 31, is_wide : 1;
    uint32_t pairs;  /* of surrogates */
    NSUInteger hash; /* zero until it is first asked for */
};

static inline bool is_heap_string_class(Class cls)
{
    return objcrt_likely(cls == OBJCRT_CLASS(__NSCFString)) ||
           cls == OBJCRT_CLASS(__NSCFLongString);
}

static inline bool is_heap_string(id object)
{
    return !_objc_isTaggedPointerOrNil(object) && is_heap_string_class(real_class(object));
}

static inline span heap_span(id string)
{
    const struct heap_string *heap = (const void *)string;
    return (span){heap->units ? heap->units : "", heap->length, heap->is_wide};
}

/* A string's text as it was on opening. An immutable string must outlive this. */
struct text {
    span span;
    struct vector *run;
    char small[12];
};

/* Raises, in the name of `cmd`, if the object is no string. */
void text_open(struct text *text, id string, id self, SEL cmd);

/* The bytes of a short constant string, if they are its units; else null. */
const void *constant_string_ascii(id string);

OBJCRT_INLINE span text_open_inline(struct text *text, id string, id self, SEL cmd)
{
    Class cls = _objc_isTaggedPointerOrNil(string) ? Nil : real_class(string);
    if (is_heap_string_class(cls))
        return heap_span(string);
    const void *ascii =
        cls == OBJCRT_CLASS(NSConstantString) ? constant_string_ascii(string) : NULL;
    if (ascii)
        return (span){ascii, ((struct objcrt_constant_string *)string)->length, false};
    text_open(text, string, self, cmd);
    return text->span;
}

static inline void text_close(struct text *text)
{
    if (text->run)
        vector_drop(&text->run);
}

/* Declares `name`, a span, inside a method. */
#define TEXT(name, string) TEXT_FOR(name, string, self, cmd)
#define TEXT_FOR(name, string, self, cmd)                                                          \
    OBJCRT_CLEANUP(text_close) struct text name##_holder;                                          \
    name##_holder.run = NULL;                                                                      \
    span name = text_open_inline(&name##_holder, (string), (self), (cmd))

/* Building, in a VECTOR, which widens when it must. What is added must not lie in that run. */

void text_replace(struct vector **run, NSRange range, span text);
void text_add_converting(struct vector **run, span text);
void text_add_code_point(struct vector **run, uint32_t code_point);
void text_add_repeated(struct vector **run, char ascii, size_t count);

static inline void text_add(struct vector **run, span text)
{
    if (text.is_wide || span_of_vector(*run).is_wide)
        text_add_converting(run, text);
    else
        vector_append(run, 1, text.units, text.length);
}

/* By -descriptionWithLocale: if the object has that. */
void text_add_description_in(struct vector **run, id object, id locale);

static inline void text_add_description(struct vector **run, id object)
{
    text_add_description_in(run, object, nil);
}

static inline void text_add_ascii(struct vector **run, const char *ascii)
{
    text_add(run, span_of_ascii(ascii));
}

/* Encodings. */

/* Returns whether the bytes were well formed. U+FFFD stands for whatever was not. */
bool text_add_utf8(struct vector **run, const char *bytes, size_t length);

/* A new immutable string, or nil if the bytes are not in that encoding. */
id string_new_decoded(const void *bytes, size_t length, NSStringEncoding encoding);

/* Appends bytes to a run, and returns whether the encoding had every character. */
bool span_encode(span text, NSStringEncoding encoding, struct vector **bytes);

/* A lone surrogate becomes U+FFFD. */
bool span_encode_utf8(span text, struct vector **bytes);

/* The same, into memory of the size that the first gives. *length is then how much was used. */
size_t units_utf8_bound(const unichar *units, size_t length);
bool units_write_utf8(const unichar *units, size_t count, char *bytes, size_t *length);

static inline size_t span_utf8_bound(span text)
{
    return text.is_wide ? units_utf8_bound(text.units, text.length) : text.length;
}

static inline bool span_write_utf8(span text, char *bytes, size_t *length)
{
    if (text.is_wide)
        return units_write_utf8(text.units, text.length, bytes, length);
    span_copy(text, bytes, false);
    *length = text.length;
    return true;
}

/* The C library's locale for numbers, whatever the process's is. */
locale_t text_locale(void);

/* Strings. */

/* An immutable string: empty and constant, or tagged, or on the heap. */
id string_new_from_units(const void *units, size_t length, bool is_wide);

static inline id string_new(span text)
{
    return string_new_from_units(text.units, text.length, text.is_wide);
}

id string_new_joined(const span *parts, size_t count);
/* The units are known not to be ASCII. */
id string_new_wide(const unichar *units, size_t length, size_t pairs);

id string_new_mutable(span text);
id string_new_mutable_sharing(struct vector *run, size_t pairs);
id string_new_format(id format, va_list *arguments, id self, SEL cmd);
id string_new_localized_format(id format, id locale, va_list *arguments, id self, SEL cmd);
id string_new_c_format(const char *format, va_list *arguments);

/* The text of an unshared vector, which it may take, leaving null. */
id string_new_taking(struct vector **run);

/* A long string that shares the end of a vector's text, which has this many surrogate pairs. The
 * vector's first spare element must be a NUL. */
id string_new_sharing(struct vector *run, size_t start, size_t pairs);

/* The end of a __NSCFLongString, which shares its units if it can. */
id long_string_new_suffix(id string, size_t start);

/* A heap string whose units the caller writes. They must hold no surrogate pair. */
id string_new_unfilled(size_t length, bool is_wide, void **units);

static inline id string_from_span(span text)
{
    return objc_autorelease(string_new(text));
}

static inline id string_from_vector(const struct vector *run)
{
    return string_from_span(span_of_vector(run));
}

/* Any string as one that cannot change, autoreleased. It raises for what is no string. */
id string_plain(id self, SEL cmd, id string);

/* A constant string with that text, for a shared object to hold without looking like a leak. */
id string_kept_for_good(id string);

static inline NSRange whole_range(id string)
{
    return NSMakeRange(0, SEND(NSUInteger, string, "length"));
}

#define NOT_FOUND_RANGE NSMakeRange(NSIntegerMax, 0)

/* Whether the object is a constant, tagged or immutable heap string. */
static inline bool string_is_plain(id object)
{
    Class cls = real_class(object);
    return is_heap_string_class(cls) || cls == OBJCRT_CLASS(NSTaggedPointerString) ||
           cls == OBJCRT_CLASS(NSConstantString);
}

bool strings_are_equal(id a, id b);
NSComparisonResult strings_compare(id a, id b);
NSUInteger string_hash(id self, SEL cmd);

/* Zero unless it is a heap string that has been hashed. */
static inline NSUInteger string_known_hash(id object)
{
    return is_heap_string(object)
               ? __atomic_load_n(&((struct heap_string *)object)->hash, __ATOMIC_RELAXED)
               : 0;
}

/* A reference to the vector of a built-in mutable string. */
struct vector *mutable_string_share(id self);
objcrt_string_measures mutable_string_measure(id self);

/* Changes a built-in mutable string without a message. */
void mutable_string_replace(id self, SEL cmd, NSRange range, span text);

/* The forms of tagged strings. The first returns nil for text that has none. */
id tagged_string_make(const void *units, size_t length, bool is_wide);
size_t tagged_string_read(id string, char characters[12]);

span constant_string_span(id string);
void string_get_each_character(id string, unichar *buffer, NSRange range);

/* Searching, in a valid range, without NSRegularExpressionSearch. */

/* Where `part` first (or last) occurs. */
NSRange span_find(span text, span part, NSStringCompareOptions options, NSRange range);

/* Fills an empty vector with the NSRange of each occurrence, in order. */
void span_find_all(span text, span part, NSStringCompareOptions options, NSRange range,
                   struct vector **ranges);

/* The end of the letter at an index, with its marks unless the options say literal. */
size_t span_sequence_end(span text, size_t index, NSStringCompareOptions options);

/* Appends a range to a vector with each `part` replaced, and returns how many were. It checks its
 * arguments, and takes every option. */
size_t span_substitute(id self, SEL cmd, span text, id part, id replacement,
                       NSStringCompareOptions options, NSRange range, struct vector **out);

/* Numbers. These three read one at the very start, and return its length, or zero if there is none.
 * One that does not fit gives the nearest that does. */
size_t span_read_digits(span text, unsigned base, unsigned long long *value);
size_t span_read_integer(span text, long long *value);
size_t span_read_real(span text, unichar decimal_point, double *value);

/* The number at the start of the text, after any white space; zero if there is none. */
double span_read_double(span text, size_t *consumed);

/* These three write a NUL too, and return the length without it. */
enum { NUMERAL_SIZE = 32 };

/* A whole number with its last `places` digits, which are at most 22, after a point. */
size_t format_digits(uint64_t size, bool is_negative, int places, char text[NUMERAL_SIZE]);

/* As "%.*f" does; but it returns zero for a number that is out of the ordinary. */
size_t format_fixed(double value, int places, char text[NUMERAL_SIZE]);

/* The shortest of %.15g, %.16g and %.17g that reads back exactly. */
size_t format_double(double value, char text[NUMERAL_SIZE]);

#endif
