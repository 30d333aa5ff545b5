/* encodings.c: strings to and from bytes. */
#include "text.h"

enum { REPLACEMENT_CHARACTER = 0xfffd, BYTE_ORDER_MARK = 0xfeff, ILL_FORMED = -1 };

static size_t ascii_prefix(const char *bytes, size_t length)
{
    size_t done = 0;
    for (uint64_t word = 0; done + 8 <= length; done += 8) {
        memcpy(&word, bytes + done, 8);
        if (word & 0x8080808080808080)
            break;
    }
    while (done < length && (uint8_t)bytes[done] < 0x80)
        done++;
    return done;
}

/* Reads a sequence of two to four bytes. Overlong forms and surrogates are ill formed. */
static int32_t read_sequence(const uint8_t *bytes, size_t length, size_t *index)
{
    static const int32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    uint8_t lead = bytes[(*index)++];
    if (lead < 0xc0 || lead > 0xf7)
        return ILL_FORMED;
    int trailing = 1 + (lead >= 0xe0) + (lead >= 0xf0);
    int32_t code_point = lead & 0x3f >> trailing;
    for (int i = 0; i < trailing; i++) {
        if (*index == length || (bytes[*index] & 0xc0) != 0x80)
            return ILL_FORMED;
        code_point = code_point << 6 | (bytes[(*index)++] & 0x3f);
    }
    if (code_point < smallest[trailing] || code_point > 0x10ffff || is_surrogate(code_point))
        return ILL_FORMED;
    return code_point;
}

bool text_add_utf8(struct run **run, const char *bytes, size_t length)
{
    bool is_well_formed = true;
    for (size_t index = 0; index < length;) {
        size_t ascii = ascii_prefix(bytes + index, length - index);
        text_add(run, (span){bytes + index, ascii, false});
        index += ascii;
        if (index < length) {
            int32_t code_point = read_sequence((const uint8_t *)bytes, length, &index);
            is_well_formed &= code_point != ILL_FORMED;
            text_add_code_point(run, code_point == ILL_FORMED ? REPLACEMENT_CHARACTER : code_point);
        }
    }
    return is_well_formed;
}

id objcrt_string_new(const char *utf8, size_t length)
{
    require_length(length);
    if (ascii_prefix(utf8, length) == length)
        return string_new((span){utf8, length, false});
    RUN(run);
    return text_add_utf8(&run, utf8, length) ? string_new(span_of_run(run)) : nil;
}

/* Unmarked UTF-16 is in the CPU's order, which is little-endian. */
static id string_new_from_utf16(const uint8_t *bytes, size_t length, NSStringEncoding encoding)
{
    if (length % 2)
        return nil;
    bool is_big = encoding == NSUTF16BigEndianStringEncoding;
    size_t index = 0;
    if (encoding == NSUTF16StringEncoding && length) {
        is_big = (bytes[0] << 8 | bytes[1]) == BYTE_ORDER_MARK;
        index = is_big || (bytes[1] << 8 | bytes[0]) == BYTE_ORDER_MARK ? 2 : 0;
    }
    RUN(run);
    for (; index < length; index += 2)
        text_add_code_point(&run, bytes[index + !is_big] << 8 | bytes[index + is_big]);
    return string_new(span_of_run(run));
}

static __attribute__((noreturn)) void raise_unknown_encoding(NSStringEncoding encoding)
{
    objcrt_raise(NSInvalidArgumentException,
                 "string encoding %#lx is not ASCII, ISO Latin 1, UTF-8 or UTF-16", encoding);
}

id string_new_decoded(const void *bytes, size_t length, NSStringEncoding encoding)
{
    require_length(length);
    switch (encoding) {
    case NSASCIIStringEncoding:
        return ascii_prefix(bytes, length) == length ? string_new((span){bytes, length, false})
                                                     : nil;
    case NSUTF8StringEncoding:
        if (length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0)
            return objcrt_string_new((const char *)bytes + 3, length - 3);
        return objcrt_string_new(bytes, length);
    case NSISOLatin1StringEncoding: {
        RUN(run);
        for (size_t i = 0; i < length; i++)
            text_add_code_point(&run, ((const uint8_t *)bytes)[i]);
        return string_new(span_of_run(run));
    }
    case NSUTF16StringEncoding:
    case NSUTF16BigEndianStringEncoding:
    case NSUTF16LittleEndianStringEncoding:
        return string_new_from_utf16(bytes, length, encoding);
    default:
        raise_unknown_encoding(encoding);
    }
}

static bool encode_utf8(span text, struct run **bytes)
{
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    if (!text.is_wide) {
        run_append(bytes, 1, text.units, text.length);
        return true;
    }
    bool is_exact = true;
    for (size_t index = 0; index < text.length;) {
        uint32_t code_point = span_next(text, &index);
        if (is_surrogate(code_point)) {
            code_point = REPLACEMENT_CHARACTER;
            is_exact = false;
        }
        int trailing = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
        uint8_t *out = run_extend(bytes, 1, trailing + 1);
        for (int i = trailing; i > 0; i--, code_point >>= 6)
            out[i] = 0x80 | (code_point & 0x3f);
        out[0] = (uint8_t)(leads[trailing] | code_point);
    }
    return is_exact;
}

bool span_encode(span text, NSStringEncoding encoding, struct run **bytes)
{
    switch (encoding) {
    case NSUTF8StringEncoding:
        return encode_utf8(text, bytes);
    case NSASCIIStringEncoding:
    case NSISOLatin1StringEncoding:
        for (size_t i = 0; i < text.length; i++) {
            if (span_at(text, i) > (encoding == NSASCIIStringEncoding ? 0x7f : 0xff))
                return false;
            *(uint8_t *)run_extend(bytes, 1, 1) = (uint8_t)span_at(text, i);
        }
        return true;
    case NSUTF16StringEncoding:
    case NSUTF16BigEndianStringEncoding:
    case NSUTF16LittleEndianStringEncoding:
        for (size_t i = 0; i < text.length; i++) {
            unichar unit = span_at(text, i);
            unit = encoding == NSUTF16BigEndianStringEncoding ? __builtin_bswap16(unit) : unit;
            run_append(bytes, 1, &unit, sizeof unit);
        }
        return true;
    default:
        raise_unknown_encoding(encoding);
    }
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
        RUN(bytes);
        encode_utf8(text, &bytes);
        utf8->length = run_count(bytes);
        utf8->allocated = allocate(utf8->length + 1, 1);
        utf8->bytes = memcpy(utf8->allocated, run_elements(bytes), utf8->length);
    }
}

void objcrt_utf8_close(objcrt_utf8 *utf8)
{
    free(utf8->allocated);
    utf8->allocated = NULL;
}

static NSUInteger string_byte_length(id self, SEL cmd, NSStringEncoding encoding)
{
    TEXT(text, self);
    RUN(bytes);
    return span_encode(text, encoding, &bytes) ? run_count(bytes) : 0;
}

static NSUInteger string_maximum_byte_length(id self, SEL cmd, NSStringEncoding encoding)
{
    RUN(bytes);
    span_encode(span_of_ascii("a"), encoding, &bytes);
    return SEND(NSUInteger, self, "length") *
           (encoding == NSUTF8StringEncoding ? 3 : run_count(bytes));
}

static BOOL string_can_be_converted(id self, SEL cmd, NSStringEncoding encoding)
{
    TEXT(text, self);
    RUN(bytes);
    return (BOOL)span_encode(text, encoding, &bytes);
}

static id string_data(id self, SEL cmd, NSStringEncoding encoding)
{
    TEXT(text, self);
    RUN(bytes);
    if (encoding == NSUTF16StringEncoding)
        run_append(&bytes, 1, &(unichar){BYTE_ORDER_MARK}, sizeof(unichar));
    if (!span_encode(text, encoding, &bytes))
        return nil;
    return objc_autorelease(objcrt_data_new(run_elements(bytes), run_count(bytes)));
}

/* The bytes last as long as the string does if they are its own, and else until the pool pops. */
static const char *string_c_string(id self, SEL cmd, NSStringEncoding encoding)
{
    TEXT(text, self);
    bool is_stored = string_is_plain(self) && !_objc_isTaggedPointer(self) && !text.is_wide;
    if (is_stored && (encoding == NSUTF8StringEncoding || encoding == NSASCIIStringEncoding))
        return text.units;
    RUN(bytes);
    if (!span_encode(text, encoding, &bytes))
        return NULL;
    run_append(&bytes, 1, &(unichar){0}, sizeof(unichar));
    id data = objc_autorelease(objcrt_data_new(run_elements(bytes), run_count(bytes)));
    return SEND(const char *, data, "bytes");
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
    RUN(bytes);
    if (!span_encode(text, encoding, &bytes) ||
        !span_encode((span){"", 1, false}, encoding, &bytes) || run_count(bytes) > capacity)
        return NO;
    memcpy(buffer, run_elements(bytes), run_count(bytes));
    return YES;
}

static NSStringEncoding default_encoding(id cls, SEL cmd)
{
    return NSUTF8StringEncoding;
}

OBJCRT_DEFINE_CATEGORY(NSString, NSStringEncodings,
    .methods = OBJCRT_METHODS(
        METHOD("UTF8String", "r*@:", string_utf8),
        METHOD("cStringUsingEncoding:", "r*@:Q", string_c_string),
        METHOD("getCString:maxLength:encoding:", "c@:*QQ", string_get_c_string, .buffer = {2, LENGTH_IN(3)}),
        METHOD("lengthOfBytesUsingEncoding:", "Q@:Q", string_byte_length),
        METHOD("maximumLengthOfBytesUsingEncoding:", "Q@:Q", string_maximum_byte_length),
        METHOD("canBeConvertedToEncoding:", "c@:Q", string_can_be_converted),
        METHOD("dataUsingEncoding:", "@@:Q", string_data)),
    .class_methods = OBJCRT_METHODS(
        METHOD("defaultCStringEncoding", "Q@:", default_encoding, .leaf = true)),
    .properties = OBJCRT_PROPERTIES({"UTF8String", "Tr*,R"}),
    .class_properties = OBJCRT_PROPERTIES({"defaultCStringEncoding", "TQ,R"}));
