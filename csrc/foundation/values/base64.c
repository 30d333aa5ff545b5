#include "base64.h"

#include "data.h"
#include "foundation/strings/text.h"
#include <Foundation/NSData.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

enum { NO_DIGIT = 0xff };
static uint8_t digit_values[256];

__attribute__((constructor)) static void invert_digits(void)
{
    memset(digit_values, NO_DIGIT, sizeof digit_values);
    for (uint8_t value = 0; value < 64; value++)
        digit_values[(uint8_t)digits[value]] = value;
}

static inline void encode_group(char *text, const uint8_t group[3])
{
    uint32_t bits = group[0] << 16 | group[1] << 8 | group[2];
    text[0] = digits[bits >> 18];
    text[1] = digits[bits >> 12 & 63];
    text[2] = digits[bits >> 6 & 63];
    text[3] = digits[bits & 63];
}

void base64_encode(struct vector **out, const char *bytes, size_t length)
{
    char *text = vector_extend(out, 1, (length + 2) / 3 * 4);
    for (; length >= 3; length -= 3, bytes += 3, text += 4)
        encode_group(text, (const uint8_t *)bytes);
    if (length) {
        encode_group(text, (uint8_t[]){bytes[0], length == 2 ? bytes[1] : 0, 0});
        memset(text + length + 1, '=', 3 - length);
    }
}

id base64_new_decoded(const char *text, size_t length, bool is_lenient)
{
    FREED uint8_t *bytes = allocate(length / 4 + 1, 3);
    const uint8_t *next = (const uint8_t *)text, *end = next + length;
    size_t count = 0, padding = 0;
    uint32_t bits = 0;
    for (uint8_t *out = bytes; next < end; next++) {
        uint8_t value = digit_values[*next];
        if (objcrt_unlikely(value == NO_DIGIT || padding)) {
            if (value == NO_DIGIT && *next != '=' && is_lenient)
                continue;
            if (*next != '=' || count % 4 < 2)
                return nil;
            padding++;
            value = 0;
        }
        bits = bits << 6 | value;
        if (++count % 4 == 0) {
            *out++ = (uint8_t)(bits >> 16);
            *out++ = (uint8_t)(bits >> 8);
            *out++ = (uint8_t)bits;
        }
    }
    if (count % 4)
        return nil;
    id data = data_new_adopting(bytes, count / 4 * 3 - padding);
    bytes = NULL;
    return data;
}

static void encode_lines(id self, SEL cmd, NSDataBase64EncodingOptions options, struct vector **out)
{
    BYTES(contents, self);
    size_t width = options & NSDataBase64Encoding64CharacterLineLength   ? 48
                   : options & NSDataBase64Encoding76CharacterLineLength ? 57
                                                                         : contents.length;
    bool has_return = options & NSDataBase64EncodingEndLineWithCarriageReturn;
    bool has_feed = options & NSDataBase64EncodingEndLineWithLineFeed;
    const char *ending = has_return == has_feed ? "\r\n" : has_return ? "\r" : "\n";
    for (size_t done = 0; done < contents.length; done += width) {
        vector_append(out, 1, ending, done ? strlen(ending) : 0);
        base64_encode(out, contents.at + done, MIN(width, contents.length - done));
    }
}

static id data_encoded_data(id self, SEL cmd, NSDataBase64EncodingOptions options)
{
    VECTOR(text);
    encode_lines(self, cmd, options, &text);
    return data_taking_vector(&text);
}

static id data_encoded_string(id self, SEL cmd, NSDataBase64EncodingOptions options)
{
    VECTOR(text);
    encode_lines(self, cmd, options, &text);
    return objc_autorelease(string_new_taking(&text));
}

static id data_encoding(id self, SEL cmd)
{
    return data_encoded_string(self, cmd, 0);
}

static id init_decoding(id self, SEL cmd, const char *text, size_t length, NSUInteger options)
{
    CONSUME_SELF;
    OBJCRT_OWNED id data =
        base64_new_decoded(text, length, options & NSDataBase64DecodingIgnoreUnknownCharacters);
    return data_init_or_fail(take(&consumed), cmd, data);
}

static id data_init_with_data(id self, SEL cmd, id data, NSUInteger options)
{
    CONSUME_SELF;
    BYTES(text, data);
    return init_decoding(take(&consumed), cmd, text.at, text.length, options);
}

static id data_init_with_string(id self, SEL cmd, id string, NSUInteger options)
{
    CONSUME_SELF;
    require_family(self, cmd, string, OBJCRT_FAMILY_STRING);
    OBJCRT_UTF8(text, string);
    return init_decoding(take(&consumed), cmd, text.bytes, text.length, options);
}

static id data_init_leniently(id self, SEL cmd, id string)
{
    return data_init_with_string(self, cmd, string, NSDataBase64DecodingIgnoreUnknownCharacters);
}

OBJCRT_DEFINE_CATEGORY(NSData, NSDataBase64Encoding,
    .methods = OBJCRT_METHODS(
        METHOD("initWithBase64EncodedString:options:", "@@:@Q", data_init_with_string),
        METHOD("initWithBase64EncodedData:options:", "@@:@Q", data_init_with_data),
        METHOD("initWithBase64Encoding:", "@@:@", data_init_leniently),
        METHOD("base64EncodedStringWithOptions:", "@@:Q", data_encoded_string),
        METHOD("base64EncodedDataWithOptions:", "@@:Q", data_encoded_data),
        METHOD("base64Encoding", "@@:", data_encoding)));
