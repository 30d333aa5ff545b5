/* encodings.c: strings to and from bytes. Unicode's forms, ASCII and Latin 1 do not need ICU. */
#include "encodings.h"

#include "folding.h"
#include "foundation/support/properties.h"
#include "foundation/values/data.h"
#include <stdio.h>
#include <unicode/ucnv.h>
#include <unicode/utf16.h>

enum { BYTE_ORDER_MARK = 0xfeff };

OBJCRT_DEFINE_STRING(NSCharacterConversionException, "NSCharacterConversionException");

/* An encoding with no constant of its own is Core Foundation's number with the top bit set. */
#define FROM_CF(number) 0x80000000 | (number), number

const struct encoding encodings[] = {
    {NSUTF8StringEncoding, 0x08000100, "utf-8", "Unicode (UTF-8)", 3},
    {NSASCIIStringEncoding, 0x600, "us-ascii", "Western (ASCII)", 1},
    {NSISOLatin1StringEncoding, 0x201, "iso-8859-1", "Western (ISO Latin 1)", 1},
    {NSUTF16StringEncoding, 0x100, "utf-16", "Unicode (UTF-16)", 2},
    {FROM_CF(0x10000100), "utf-16be", "Unicode (UTF-16BE)", 2},
    {FROM_CF(0x14000100), "utf-16le", "Unicode (UTF-16LE)", 2},
    {FROM_CF(0x0c000100), "utf-32", "Unicode (UTF-32)", 4},
    {FROM_CF(0x18000100), "utf-32be", "Unicode (UTF-32BE)", 4},
    {FROM_CF(0x1c000100), "utf-32le", "Unicode (UTF-32LE)", 4},
    {NSNonLossyASCIIStringEncoding, 0xbff, "x-nonlossy-ascii", "Non-lossy ASCII", 6},
    {NSMacOSRomanStringEncoding, 0, "macintosh", "Western (Mac OS Roman)", 1},
    {NSJapaneseEUCStringEncoding, 0x920, "euc-jp", "Japanese (EUC)", 3},
    {NSShiftJISStringEncoding, 0x420, "cp932", "Japanese (Windows, DOS)", 2},
    {NSISO2022JPStringEncoding, 0x820, "iso-2022-jp", "Japanese (ISO 2022-JP)", 8},
    {NSISOLatin2StringEncoding, 0x202, "iso-8859-2", "Central European (ISO Latin 2)", 1},
    {NSWindowsCP1250StringEncoding, 0x501, "windows-1250", "Central European (Windows Latin 2)", 1},
    {NSWindowsCP1251StringEncoding, 0x502, "windows-1251", "Cyrillic (Windows)", 1},
    {NSWindowsCP1252StringEncoding, 0x500, "windows-1252", "Western (Windows Latin 1)", 1},
    {NSWindowsCP1253StringEncoding, 0x503, "windows-1253", "Greek (Windows)", 1},
    {NSWindowsCP1254StringEncoding, 0x504, "windows-1254", "Turkish (Windows Latin 5)", 1},
    {FROM_CF(0x205), "iso-8859-5", "Cyrillic (ISO 8859-5)", 1},
    {FROM_CF(0x207), "iso-8859-7", "Greek (ISO 8859-7)", 1},
    {FROM_CF(0x209), "iso-8859-9", "Turkish (ISO Latin 5)", 1},
    {FROM_CF(0x20f), "iso-8859-15", "Western (ISO Latin 9)", 1},
    {FROM_CF(0x400), "cp437", "Latin-US (DOS)", 1},
    {FROM_CF(0x505), "windows-1255", "Hebrew (Windows)", 1},
    {FROM_CF(0x506), "windows-1256", "Arabic (Windows)", 1},
    {FROM_CF(0x631), "gbk", "Chinese (GBK)", 2},
    {FROM_CF(0x632), "gb18030", "Chinese (GB 18030)", 4},
    {FROM_CF(0x930), "gb2312", "Simplified Chinese (GB 2312)", 2},
    {FROM_CF(0x940), "euc-kr", "Korean (EUC)", 2},
    {FROM_CF(0xa01), "shift_jis", "Japanese (Shift JIS)", 2},
    {FROM_CF(0xa02), "koi8-r", "Cyrillic (KOI8-R)", 1},
    {FROM_CF(0xa03), "big5", "Traditional Chinese (Big 5)", 2},
    {0},
};

const struct encoding *encoding_numbered(NSStringEncoding number)
{
    const struct encoding *encoding = encodings;
    while (encoding->number && encoding->number != number)
        encoding++;
    return encoding->number ? encoding : NULL;
}

/* The bytes in a unit of UTF-16 or UTF-32; one for any other encoding. */
static size_t unit_size(NSStringEncoding encoding)
{
    switch (encoding) {
    case NSUTF16StringEncoding:
    case NSUTF16BigEndianStringEncoding:
    case NSUTF16LittleEndianStringEncoding:
        return 2;
    case NSUTF32StringEncoding:
    case NSUTF32BigEndianStringEncoding:
    case NSUTF32LittleEndianStringEncoding:
        return 4;
    default:
        return 1;
    }
}

static bool is_big_endian(NSStringEncoding encoding)
{
    return encoding == NSUTF16BigEndianStringEncoding || encoding == NSUTF32BigEndianStringEncoding;
}

static bool takes_mark(NSStringEncoding encoding)
{
    return encoding == NSUTF16StringEncoding || encoding == NSUTF32StringEncoding;
}

static uint32_t read_unit(const uint8_t *bytes, size_t size, bool is_big)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < size; i++)
        unit = unit << 8 | bytes[is_big ? i : size - 1 - i];
    return unit;
}

static bool has_mark(const void *bytes, size_t length, size_t size, bool is_big)
{
    return length >= size && read_unit(bytes, size, is_big) == BYTE_ORDER_MARK;
}

static bool has_utf8_mark(const void *bytes, size_t length)
{
    return length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0;
}

NSStringEncoding encoding_by_mark(const void *bytes, size_t length)
{
    if (has_mark(bytes, length, 4, true) || has_mark(bytes, length, 4, false))
        return NSUTF32StringEncoding;
    if (has_mark(bytes, length, 2, true) || has_mark(bytes, length, 2, false))
        return NSUTF16StringEncoding;
    return has_utf8_mark(bytes, length) ? NSUTF8StringEncoding : 0;
}

void add_byte_order_mark(NSStringEncoding encoding, struct vector **bytes)
{
    if (takes_mark(encoding))
        vector_append(bytes, 1, &(uint32_t){BYTE_ORDER_MARK}, unit_size(encoding));
}

/* Decoding. */

/* With no mark to say otherwise, the order is big-endian. */
static bool decode_units(struct utf16 *buffer, const uint8_t *bytes, size_t length,
                         NSStringEncoding encoding)
{
    size_t size = unit_size(encoding), index = 0;
    bool is_big = is_big_endian(encoding);
    if (takes_mark(encoding)) {
        is_big = !has_mark(bytes, length, size, false);
        index = has_mark(bytes, length, size, is_big) ? size : 0;
    }
    UChar *out = utf16_reserve(buffer, size == 1 ? length : length / 2);
    for (buffer->length = 0; index + size <= length; index += size) {
        uint32_t unit = read_unit(bytes + index, size, is_big);
        if (size == 4 && (unit > 0x10ffff || is_surrogate(unit)))
            return false;
        U16_APPEND_UNSAFE(out, buffer->length, unit);
    }
    return index == length;
}

/* Non-lossy ASCII has three escapes: two backslashes, three octal digits, and \u with four. */
static bool decode_escapes(struct utf16 *buffer, span text)
{
    UChar *out = utf16_reserve(buffer, text.length);
    buffer->length = 0;
    for (size_t index = 0; index < text.length;) {
        unichar unit = span_at(text, index++);
        if (unit == '\\' && !span_accept(text, &index, "\\")) {
            bool is_hex = span_accept(text, &index, "uU");
            int base = is_hex ? 16 : 8;
            unit = 0;
            for (int i = is_hex ? 4 : 3; i > 0; i--) {
                int digit = index < text.length ? hex_digit_value(span_at(text, index++)) : -1;
                if (digit < 0 || digit >= base)
                    return false;
                unit = unit * base + digit;
            }
        }
        out[buffer->length++] = unit;
    }
    return true;
}

static void close_converter(UConverter **converter)
{
    ICU(ucnv_close)(*converter);
}

/* It stops at the first fault, where ICU would substitute. */
static UConverter *open_converter(const struct encoding *encoding)
{
    UErrorCode status = U_ZERO_ERROR;
    UConverter *converter = ICU(ucnv_open)(encoding->name, &status);
    ICU(ucnv_setToUCallBack)(converter, ICU(UCNV_TO_U_CALLBACK_STOP), NULL, NULL, NULL, &status);
    ICU(ucnv_setFromUCallBack)
    (converter, ICU(UCNV_FROM_U_CALLBACK_STOP), NULL, NULL, NULL, &status);
    icu_require(status, encoding->name);
    return converter;
}

#define CONVERTER(name, encoding)                                                                  \
    OBJCRT_CLEANUP(close_converter) UConverter *name = open_converter(encoding)

id string_new_decoded(const void *bytes, size_t length, NSStringEncoding number)
{
    require_length(length);
    if (number == NSUTF8StringEncoding) {
        size_t mark = has_utf8_mark(bytes, length) ? 3 : 0;
        return objcrt_string_new(length ? (const char *)bytes + mark : "", length - mark);
    }
    const struct encoding *encoding = encoding_numbered(number);
    span ascii = {bytes, length, false};
    UTF16_BUFFER(units);
    bool is_good = encoding;
    if (number == NSASCIIStringEncoding) {
        return ascii_prefix(bytes, length) == length ? string_new(ascii) : nil;
    } else if (number == NSNonLossyASCIIStringEncoding) {
        is_good = ascii_prefix(bytes, length) == length && decode_escapes(&units, ascii);
    } else if (number == NSISOLatin1StringEncoding || unit_size(number) > 1) {
        is_good = decode_units(&units, bytes, length, number);
    } else if (encoding) {
        CONVERTER(converter, encoding);
        is_good = ICU_FILL(units, length,
                           ICU(ucnv_toUChars)(converter, out, capacity, bytes, length, &status));
    }
    return is_good ? string_new(span_of_utf16(&units)) : nil;
}

/* Encoding. */

static bool encode_units(span text, NSStringEncoding encoding, struct vector **bytes)
{
    size_t size = unit_size(encoding),
           count = text.length - (size == 4 ? span_count_pairs(text) : 0);
    uint32_t highest = encoding == NSASCIIStringEncoding ? 0x7f : size == 1 ? 0xff : 0x10ffff;
    uint8_t *out = vector_extend(bytes, 1, count * size);
    bool is_big = is_big_endian(encoding);
    for (size_t index = 0; index < text.length; out += size) {
        uint32_t unit = size == 4 ? span_next(text, &index) : span_at(text, index++);
        if (unit > highest || (size == 4 && is_surrogate(unit)))
            return false;
        for (size_t i = 0; i < size; i++)
            out[is_big ? size - 1 - i : i] = (uint8_t)(unit >> 8 * i);
    }
    return true;
}

static void encode_escapes(span text, struct vector **bytes)
{
    for (size_t i = 0; i < text.length; i++) {
        unichar unit = span_at(text, i);
        char escape[8] = {(char)unit, '\\'};
        int length = unit >= 0x100  ? snprintf(escape, sizeof escape, "\\u%04x", unit)
                     : unit >= 0x80 ? snprintf(escape, sizeof escape, "\\%03o", unit)
                                    : 1 + (unit == '\\');
        vector_append(bytes, 1, escape, length);
    }
}

bool span_encode(span text, NSStringEncoding number, struct vector **bytes)
{
    bool is_latin = number == NSASCIIStringEncoding || number == NSISOLatin1StringEncoding;
    if (number == NSUTF8StringEncoding || (is_latin && !text.is_wide))
        return span_encode_utf8(text, bytes);
    if (is_latin || unit_size(number) > 1)
        return encode_units(text, number, bytes);
    if (number == NSNonLossyASCIIStringEncoding) {
        encode_escapes(text, bytes);
        return true;
    }
    const struct encoding *encoding = encoding_numbered(number);
    if (!encoding)
        return false;
    CONVERTER(converter, encoding);
    UTF16(units, text);
    int32_t capacity = (int32_t)MIN(text.length * encoding->most_bytes + 8, (size_t)MAX_LENGTH);
    FREED char *out = allocate(capacity, 1);
    UErrorCode status = U_ZERO_ERROR;
    int32_t length =
        ICU(ucnv_fromUChars)(converter, out, capacity, units.at, units.length, &status);
    vector_append(bytes, 1, out, U_SUCCESS(status) ? length : 0);
    return U_SUCCESS(status);
}

/* Appends all of the text, or if that cannot be done within the capacity, nothing. */
static bool try_to_encode(span text, NSStringEncoding encoding, size_t capacity,
                          struct vector **bytes)
{
    VECTOR(trial);
    if (text.length / 2 > capacity || !span_encode(text, encoding, &trial) ||
        vector_count(trial) > capacity)
        return false;
    vector_append(bytes, 1, vector_elements(trial), vector_count(trial));
    return true;
}

/* A letter loses its accent before it gives way to the stand-in. */
static bool encode_lossily(span character, NSStringEncoding encoding, char stand_in,
                           size_t capacity, struct vector **bytes)
{
    VECTOR(ignored);
    if (!stand_in || span_encode(character, encoding, &ignored))
        return false;
    FOLDING(scratch);
    span plain = span_fold(&scratch, character, NSDiacriticInsensitiveSearch);
    return try_to_encode(plain, encoding, capacity, bytes) ||
           try_to_encode((span){&stand_in, 1, false}, encoding, capacity, bytes);
}

/* It takes steps that double while they succeed, so good text is encoded in long runs. */
size_t span_encode_some(span text, NSStringEncoding encoding, char stand_in, size_t capacity,
                        struct vector **bytes)
{
    size_t done = 0, before = vector_count(*bytes);
    for (size_t step = text.length; done < text.length;) {
        size_t end = MIN(done + step, text.length) - 1,
               room = capacity - (vector_count(*bytes) - before);
        span_next(text, &end);
        span part = span_part(text, done, end - done);
        if (try_to_encode(part, encoding, room, bytes))
            step *= 2;
        else if (step > 1)
            step /= 2, end = done;
        else if (!encode_lossily(part, encoding, stand_in & 0x7f, room, bytes))
            break;
        done = end;
    }
    return done;
}

size_t span_get_bytes(span text, NSStringEncoding encoding, char stand_in, bool is_marked,
                      void *buffer, size_t capacity, size_t *written)
{
    VECTOR(bytes);
    capacity = buffer ? capacity : MAX_LENGTH;
    if (is_marked && capacity >= unit_size(encoding))
        add_byte_order_mark(encoding, &bytes);
    size_t done =
        span_encode_some(text, encoding, stand_in, capacity - vector_count(bytes), &bytes);
    *written = vector_count(bytes);
    if (buffer)
        memcpy(buffer, vector_elements(bytes), *written);
    return done;
}

/* NSString's methods. */

static NSUInteger string_byte_length(id self, SEL cmd, NSStringEncoding encoding)
{
    TEXT(text, self);
    if (!text.is_wide && encoding == NSUTF8StringEncoding)
        return text.length;
    VECTOR(bytes);
    return span_encode(text, encoding, &bytes) ? vector_count(bytes) : 0;
}

static NSUInteger string_maximum_byte_length(id self, SEL cmd, NSStringEncoding number)
{
    const struct encoding *encoding = encoding_numbered(number);
    return encoding ? SEND(NSUInteger, self, "length") * encoding->most_bytes : 0;
}

static BOOL string_can_be_converted(id self, SEL cmd, NSStringEncoding encoding)
{
    TEXT(text, self);
    VECTOR(bytes);
    return (BOOL)span_encode(text, encoding, &bytes);
}

static id string_data_lossily(id self, SEL cmd, NSStringEncoding encoding, BOOL is_lossy)
{
    TEXT(text, self);
    if (!text.is_wide && encoding == NSUTF8StringEncoding)
        return objc_autorelease(objcrt_data_new(text.units, text.length));
    VECTOR(bytes);
    add_byte_order_mark(encoding, &bytes);
    if (is_lossy ? span_encode_some(text, encoding, '?', MAX_LENGTH, &bytes) < text.length
                 : !span_encode(text, encoding, &bytes))
        return nil;
    return data_taking_vector(&bytes);
}

static id string_data(id self, SEL cmd, NSStringEncoding encoding)
{
    return string_data_lossily(self, cmd, encoding, NO);
}

/* Its bytes follow it. */
OBJCRT_DECLARE_CLASS(__NSCStringBuffer);
OBJCRT_DEFINE_CLASS(__NSCStringBuffer, NSObject, sizeof(Class), (), ());

/* The bytes last as long as the string does if they are its own, and else until the pool pops. */
static const char *string_c_string(id self, SEL cmd, NSStringEncoding encoding)
{
    TEXT(text, self);
    bool is_stored = string_is_plain(self) && !_objc_isTaggedPointer(self) && !text.is_wide;
    if (is_stored && (encoding == NSUTF8StringEncoding || encoding == NSASCIIStringEncoding))
        return text.units;
    if (encoding == NSUTF8StringEncoding) {
        id buffer = instance_new(OBJCRT_CLASS(__NSCStringBuffer), span_utf8_bound(text) + 1);
        char *utf8 = (char *)objc_autorelease(buffer) + sizeof(Class);
        return span_write_utf8(text, utf8, &(size_t){0}) ? utf8 : NULL;
    }
    VECTOR(bytes);
    if (!span_encode(text, encoding, &bytes))
        return NULL;
    vector_append(&bytes, 1, &(uint32_t){0}, sizeof(uint32_t));
    return SEND(const char *, data_taking_vector(&bytes), "bytes");
}

static const char *string_utf8(id self, SEL cmd)
{
    return string_c_string(self, cmd, NSUTF8StringEncoding);
}

static BOOL string_get_c_string(id self, SEL cmd, char *buffer, NSUInteger capacity,
                                NSStringEncoding encoding)
{
    require_pointer(self, cmd, buffer, "the buffer");
    TEXT(text, self);
    VECTOR(bytes);
    if (!span_encode(text, encoding, &bytes) ||
        !span_encode((span){"", 1, false}, encoding, &bytes) || vector_count(bytes) > capacity)
        return NO;
    memcpy(buffer, vector_elements(bytes), vector_count(bytes));
    return YES;
}

static BOOL string_get_bytes(id self, SEL cmd, void *buffer, NSUInteger capacity, NSUInteger *used,
                             NSStringEncoding encoding, NSStringEncodingConversionOptions options,
                             NSRange range, NSRange *remaining)
{
    TEXT(text, self);
    require_range(self, cmd, range, text.length);
    size_t written;
    size_t done = span_get_bytes(span_part(text, range.location, range.length), encoding,
                                 options & NSStringEncodingConversionAllowLossy ? '?' : 0,
                                 options & NSStringEncodingConversionExternalRepresentation, buffer,
                                 capacity, &written);
    if (used)
        *used = written;
    if (remaining)
        *remaining = NSMakeRange(range.location + done, range.length - done);
    return done > 0 || range.length == 0;
}

static NSStringEncoding string_fastest_encoding(id self, SEL cmd)
{
    TEXT(text, self);
    return text.is_wide ? NSUTF16StringEncoding : NSASCIIStringEncoding;
}

static NSStringEncoding string_smallest_encoding(id self, SEL cmd)
{
    return string_can_be_converted(self, cmd, NSASCIIStringEncoding) ? NSASCIIStringEncoding
           : string_can_be_converted(self, cmd, NSISOLatin1StringEncoding)
               ? NSISOLatin1StringEncoding
               : NSUTF16StringEncoding;
}

static NSStringEncoding default_encoding(id cls, SEL cmd)
{
    return NSUTF8StringEncoding;
}

static NSStringEncoding available[sizeof encodings / sizeof *encodings];

__attribute__((constructor)) static void list_encodings(void)
{
    for (size_t i = 0; encodings[i].number; i++)
        available[i] = encodings[i].number;
}

static const NSStringEncoding *available_encodings(id cls, SEL cmd)
{
    return available;
}

static id encoding_title(id cls, SEL cmd, NSStringEncoding number)
{
    const struct encoding *encoding = encoding_numbered(number);
    return string_from_span(span_of_ascii(encoding ? encoding->title : ""));
}

OBJCRT_DEFINE_CATEGORY(NSString, NSStringEncodings,
    .methods = OBJCRT_METHODS(
        METHOD("UTF8String", "r*@:", string_utf8),
        METHOD("cString", "r*@:", string_utf8),
        METHOD("cStringUsingEncoding:", "r*@:Q", string_c_string),
        METHOD("getCString:maxLength:encoding:", "c@:*QQ", string_get_c_string, .buffer = {2, LENGTH_IN(3)}),
        METHOD("getBytes:maxLength:usedLength:encoding:options:range:remainingRange:", "c@:^vQ^QQQ" RANGE_TYPE "^" RANGE_TYPE, string_get_bytes, .buffer = {2, LENGTH_IN(3)}, .nullable = ARG(2), .out = ARG(4) | ARG(8)),
        METHOD("lengthOfBytesUsingEncoding:", "Q@:Q", string_byte_length),
        METHOD("maximumLengthOfBytesUsingEncoding:", "Q@:Q", string_maximum_byte_length),
        METHOD("canBeConvertedToEncoding:", "c@:Q", string_can_be_converted),
        METHOD("fastestEncoding", "Q@:", string_fastest_encoding),
        METHOD("smallestEncoding", "Q@:", string_smallest_encoding),
        METHOD("dataUsingEncoding:", "@@:Q", string_data),
        METHOD("dataUsingEncoding:allowLossyConversion:", "@@:Qc", string_data_lossily)),
    .class_methods = OBJCRT_METHODS(
        METHOD("defaultCStringEncoding", "Q@:", default_encoding, .leaf = true),
        METHOD("availableStringEncodings", "r^Q@:", available_encodings, .leaf = true),
        METHOD("localizedNameOfStringEncoding:", "@@:Q", encoding_title)),
    .properties = OBJCRT_PROPERTIES(
        {"UTF8String", "Tr*,R"},
        {"fastestEncoding", "TQ,R"},
        {"smallestEncoding", "TQ,R"}),
    .class_properties = OBJCRT_PROPERTIES(
        {"defaultCStringEncoding", "TQ,R"},
        {"availableStringEncodings", "Tr^Q,R"}));
