/* utf8.c: text to and from UTF-8. It uses only macros of ICU's, so it loads nothing. */
#include "foundation/unicode/icu.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

enum { REPLACEMENT_CHARACTER = 0xfffd };

/* Most text is runs of ASCII. Eight units are converted as if they were, and then as many are kept
 * as really were. */
typedef uint8_t eight_bytes __attribute__((vector_size(8)));
typedef uint16_t eight_units __attribute__((vector_size(16)));

static inline size_t leading_zero_bytes(uint64_t word)
{
    return word ? __builtin_ctzll(word) / 8 : 8;
}

static inline size_t widen_ascii(const uint8_t *bytes, UChar *out)
{
    eight_units units = __builtin_convertvector((eight_bytes)load_word(bytes), eight_units);
    memcpy(out, &units, sizeof units);
    return leading_zero_bytes(load_word(bytes) & HIGH_BITS);
}

static inline size_t narrow_ascii(const UChar *from, uint8_t *out)
{
    eight_units units;
    memcpy(&units, from, sizeof units);
    eight_bytes bytes = __builtin_convertvector(units, eight_bytes);
    memcpy(out, &bytes, sizeof bytes);
    return leading_zero_bytes((uint64_t) __builtin_convertvector(units > 0x7f, eight_bytes));
}

/* There must be room for a unit to each byte. */
static bool decode(const char *text, size_t size, UChar *out, size_t *count, size_t *pairs)
{
    const uint8_t *bytes = (const uint8_t *)text;
    int32_t length = (int32_t)size, written = 0;
    bool is_well_formed = true;
    for (int32_t index = 0; index < length;) {
        if (bytes[index] < 0x80 && length - index >= 8) {
            int32_t ascii = (int32_t)widen_ascii(bytes + index, out + written);
            index += ascii;
            written += ascii;
            continue;
        }
        UChar32 code_point;
        U8_NEXT(bytes, index, length, code_point);
        if (objcrt_unlikely(code_point < 0)) {
            is_well_formed = false;
            code_point = REPLACEMENT_CHARACTER;
        }
        *pairs += code_point > 0xffff;
        U16_APPEND_UNSAFE(out, written, code_point);
    }
    *count = (size_t)written;
    return is_well_formed;
}

bool text_add_utf8(struct vector **run, const char *bytes, size_t length)
{
    if (bytes_are_ascii(bytes, length)) {
        text_add(run, (span){bytes, length, false});
        return true;
    }
    UTF16_BUFFER(units);
    span text = {utf16_reserve(&units, length), 0, true};
    bool is_well_formed = decode(bytes, length, (UChar *)text.units, &text.length, &(size_t){0});
    text_add(run, text);
    return is_well_formed;
}

static __attribute__((noinline)) id string_new_from_utf8(const char *utf8, size_t length)
{
    if (length >= SHARED_BYTES) {
        VECTOR(run);
        UChar *out = vector_extend(&run, sizeof(UChar), length);
        return decode(utf8, length, out, &run->count, &(size_t){0}) ? string_new_taking(&run) : nil;
    }
    UTF16_BUFFER(units);
    span text = {utf16_reserve(&units, length), 0, true};
    size_t pairs = 0;
    return decode(utf8, length, (UChar *)text.units, &text.length, &pairs)
               ? string_new_wide(text.units, text.length, pairs)
               : nil;
}

id objcrt_string_new(const char *utf8, size_t length)
{
    require_length(length);
    return bytes_are_ascii(utf8, length) ? string_new((span){utf8, length, false})
                                         : string_new_from_utf8(utf8, length);
}

size_t units_utf8_bound(const unichar *units, size_t length)
{
    enum { BLOCK = 16 };
    size_t bound = length, done = 0;
    for (; done + BLOCK <= length; done += BLOCK) {
        uint16_t extra = 0;
        for (size_t i = 0; i < BLOCK; i++)
            extra += (units[done + i] > 0x7f) + (units[done + i] > 0x7ff);
        bound += extra;
    }
    for (; done < length; done++)
        bound += (units[done] > 0x7f) + (units[done] > 0x7ff);
    return bound;
}

bool units_write_utf8(const unichar *units, size_t count, char *bytes, size_t *length)
{
    const span text = {units, count, true};
    uint8_t *out = (uint8_t *)bytes;
    size_t written = 0;
    bool is_exact = true;
    for (size_t index = 0; index < text.length;) {
        if (units[index] < 0x80 && text.length - index >= 8) {
            size_t ascii = narrow_ascii(units + index, out + written);
            index += ascii;
            written += ascii;
            continue;
        }
        UChar32 code_point = (UChar32)span_next(text, &index);
        if (objcrt_unlikely(is_surrogate(code_point))) {
            is_exact = false;
            code_point = REPLACEMENT_CHARACTER;
        }
        U8_APPEND_UNSAFE(out, written, code_point);
    }
    *length = written;
    return is_exact;
}

bool span_encode_utf8(span text, struct vector **bytes)
{
    size_t bound = span_utf8_bound(text), length;
    if (!bound)
        return true;
    bool is_exact = span_write_utf8(text, vector_extend(bytes, 1, bound), &length);
    (*bytes)->count -= bound - length;
    return is_exact;
}

void objcrt_utf8_open(objcrt_utf8 *utf8, id string)
{
    TEXT_FOR(text, string, nil, NULL);
    *utf8 = (objcrt_utf8){.bytes = text.units, .length = text.length};
    if (!text.is_wide && text.units != text_holder.small && string_is_plain(string))
        return;
    if (!text.is_wide && text.length < sizeof utf8->small) {
        utf8->bytes = memcpy(utf8->small, text.units, text.length);
    } else {
        utf8->bytes = utf8->allocated = allocate(span_utf8_bound(text) + 1, 1);
        span_write_utf8(text, utf8->allocated, &utf8->length);
    }
}

void objcrt_utf8_close(objcrt_utf8 *utf8)
{
    free(utf8->allocated);
    utf8->allocated = NULL;
}
