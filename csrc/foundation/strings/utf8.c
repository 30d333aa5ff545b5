/* utf8.c: text to and from UTF-8. It uses only macros of ICU's, so it loads nothing. */
#include "foundation/unicode/icu.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

enum { REPLACEMENT_CHARACTER = 0xfffd };

static bool is_ascii(const char *bytes, size_t length)
{
    return ascii_prefix(bytes, length) == length;
}

static bool decode(struct utf16 *buffer, const char *text, size_t size)
{
    const uint8_t *bytes = (const uint8_t *)text;
    UChar *out = utf16_reserve(buffer, size);
    int32_t length = (int32_t)size, written = 0;
    bool is_well_formed = true;
    for (int32_t index = 0; index < length;) {
        UChar32 code_point;
        U8_NEXT(bytes, index, length, code_point);
        if (objcrt_unlikely(code_point < 0)) {
            is_well_formed = false;
            code_point = REPLACEMENT_CHARACTER;
        }
        U16_APPEND_UNSAFE(out, written, code_point);
    }
    buffer->length = written;
    return is_well_formed;
}

bool text_add_utf8(struct vector **run, const char *bytes, size_t length)
{
    if (is_ascii(bytes, length)) {
        text_add(run, (span){bytes, length, false});
        return true;
    }
    UTF16_BUFFER(units);
    bool is_well_formed = decode(&units, bytes, length);
    text_add(run, span_of_utf16(&units));
    return is_well_formed;
}

id objcrt_string_new(const char *utf8, size_t length)
{
    require_length(length);
    if (is_ascii(utf8, length))
        return string_new((span){utf8, length, false});
    UTF16_BUFFER(units);
    return decode(&units, utf8, length) ? string_new(span_of_utf16(&units)) : nil;
}

bool span_encode_utf8(span text, struct vector **bytes)
{
    if (!text.is_wide) {
        vector_append(bytes, 1, text.units, text.length);
        return true;
    }
    enum { CHUNK = 1024 };
    const UChar *units = text.units;
    bool is_exact = true;
    for (size_t index = 0; index < text.length;) {
        uint8_t out[CHUNK * 3 + 1];
        size_t written = 0;
        for (size_t end = MIN(index + CHUNK, text.length); index < end;) {
            UChar32 code_point = units[index++];
            if (objcrt_unlikely(is_surrogate(code_point))) {
                index--;
                code_point = (UChar32)span_next(text, &index);
                is_exact &= !is_surrogate(code_point);
                code_point = is_surrogate(code_point) ? REPLACEMENT_CHARACTER : code_point;
            }
            U8_APPEND_UNSAFE(out, written, code_point);
        }
        vector_append(bytes, 1, out, written);
    }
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
        VECTOR(bytes);
        span_encode_utf8(text, &bytes);
        utf8->length = vector_count(bytes);
        utf8->allocated = allocate(utf8->length + 1, 1);
        utf8->bytes = memcpy(utf8->allocated, vector_elements(bytes), utf8->length);
    }
}

void objcrt_utf8_close(objcrt_utf8 *utf8)
{
    free(utf8->allocated);
    utf8->allocated = NULL;
}
