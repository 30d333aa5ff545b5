/* percent_encoding.c: adding and removing percent escapes. */
#include "url.h"

#include <CoreFoundation/CFURL.h>

/* The byte that an escape at this index stands for; negative if there is no escape. */
static int escape_at(span text, size_t index)
{
    if (index + 2 >= text.length || span_at(text, index) != '%')
        return -1;
    int high = hex_digit_value(span_at(text, index + 1));
    int low = hex_digit_value(span_at(text, index + 2));
    return high < 0 || low < 0 ? -1 : high << 4 | low;
}

static inline bool stays(span text, size_t index, const struct members *allowed,
                         struct escaping how)
{
    unichar unit = span_at(text, index);
    if (unit >= 0x80 || (unit && how.escaped && strchr(how.escaped, unit)))
        return false;
    return members_have(allowed, unit) || (how.keeps_escapes && escape_at(text, index) >= 0);
}

static inline void add_escape(struct vector **run, uint8_t byte)
{
    char *out = vector_extend(run, 1, 3);
    out[0] = '%';
    out[1] = "0123456789ABCDEF"[byte >> 4];
    out[2] = "0123456789ABCDEF"[byte & 15];
}

id string_escaped(span text, struct escaping how)
{
    OBJCRT_CLEANUP(members_close) struct members allowed = {0};
    members_open(&allowed, how.allowed, nil, NULL);
    NSStringEncoding encoding = how.encoding ? how.encoding : NSUTF8StringEncoding;
    VECTOR(result);
    for (size_t index = 0; index < text.length;) {
        unichar unit = span_at(text, index);
        if (stays(text, index++, &allowed, how)) {
            *(char *)vector_extend(&result, 1, 1) = (char)unit;
        } else if (unit < 0x80 && encoding == NSUTF8StringEncoding) {
            add_escape(&result, unit);
        } else {
            size_t start = index - 1;
            while (index < text.length && !stays(text, index, &allowed, how))
                index++;
            VECTOR(bytes);
            if (!span_encode(span_part(text, start, index - start), encoding, &bytes))
                return nil;
            for (size_t i = 0; i < vector_count(bytes); i++)
                add_escape(&result, ((uint8_t *)vector_elements(bytes))[i]);
        }
    }
    return string_from_vector(result);
}

static bool has_unit(span text, unichar unit)
{
    return span_find(text, (span){&unit, 1, true}, NSLiteralSearch, NSMakeRange(0, text.length))
        .length;
}

id string_unescaped(span text, NSStringEncoding encoding, span kept)
{
    VECTOR(result);
    for (size_t index = 0; index < text.length;) {
        size_t start = index;
        while (index < text.length && (span_at(text, index) != '%' ||
                                       (kept.length && has_unit(kept, escape_at(text, index)))))
            index++;
        if (index - start == text.length)
            return string_from_span(text);
        text_add(&result, span_part(text, start, index - start));
        VECTOR(bytes);
        for (int byte;
             (byte = escape_at(text, index)) >= 0 && !(kept.length && has_unit(kept, byte));
             index += 3)
            *(uint8_t *)vector_extend(&bytes, 1, 1) = (uint8_t)byte;
        if (!bytes && index < text.length)
            return nil;
        /* A byte order mark here is a character like any other. */
        OBJCRT_OWNED id decoded =
            encoding == NSUTF8StringEncoding
                ? objcrt_string_new(vector_elements(bytes), vector_count(bytes))
                : string_new_decoded(vector_elements(bytes), vector_count(bytes), encoding);
        if (!decoded)
            return nil;
        TEXT_FOR(characters, decoded, nil, NULL);
        text_add(&result, characters);
    }
    return string_from_vector(result);
}

id url_allowed_characters(enum url_part part)
{
    Class sets = OBJCRT_CLASS(NSCharacterSet);
    return part == URL_HOST   ? SEND(id, sets, "URLHostAllowedCharacterSet")
           : part == URL_PATH ? SEND(id, sets, "URLPathAllowedCharacterSet")
           : part > URL_PATH  ? SEND(id, sets, "URLQueryAllowedCharacterSet")
                              : SEND(id, sets, "URLUserAllowedCharacterSet");
}

static id string_adding_encoding(id self, SEL cmd, id allowed)
{
    TEXT(text, self);
    require_family(self, cmd, allowed, OBJCRT_FAMILY_CHARACTER_SET);
    return string_escaped(text, (struct escaping){.allowed = allowed});
}

static id string_removing_encoding(id self, SEL cmd)
{
    TEXT(text, self);
    return url_part_decoded(text);
}

/* The older methods encode what is legal nowhere in a URL. */
static id string_adding_escapes(id self, SEL cmd, NSStringEncoding encoding)
{
    TEXT(text, self);
    return string_escaped(text, (struct escaping){.allowed = url_allowed_characters(URL_QUERY),
                                                  .encoding = encoding});
}

static id string_replacing_escapes(id self, SEL cmd, NSStringEncoding encoding)
{
    TEXT(text, self);
    return string_unescaped(text, encoding, span_of_ascii(""));
}

CFStringRef CFURLCreateStringByAddingPercentEscapes(CFAllocatorRef allocator, CFStringRef string,
                                                    CFStringRef left_alone,
                                                    CFStringRef also_escaped,
                                                    CFStringEncoding encoding)
{
    if (!string)
        return NULL;
    OBJCRT_OWNED id allowed = SEND(id, url_allowed_characters(URL_QUERY), "mutableCopy");
    if (also_escaped)
        SEND(void, allowed, "removeCharactersInString:", also_escaped);
    if (left_alone)
        SEND(void, allowed, "addCharactersInString:", left_alone);
    TEXT_FOR(text, (id)string, nil, NULL);
    struct escaping how = {allowed,
                           .encoding = CFStringConvertEncodingToNSStringEncoding(encoding)};
    return (CFStringRef)objc_retain(string_escaped(text, how));
}

CFStringRef CFURLCreateStringByReplacingPercentEscapesUsingEncoding(CFAllocatorRef allocator,
                                                                    CFStringRef string,
                                                                    CFStringRef left_escaped,
                                                                    CFStringEncoding encoding)
{
    if (!string || !left_escaped)
        return string ? CFStringCreateCopy(allocator, string) : NULL;
    TEXT_FOR(text, (id)string, nil, NULL);
    TEXT_FOR(kept, (id)left_escaped, nil, NULL);
    return (CFStringRef)objc_retain(
        string_unescaped(text, CFStringConvertEncodingToNSStringEncoding(encoding), kept));
}

CFStringRef CFURLCreateStringByReplacingPercentEscapes(CFAllocatorRef allocator, CFStringRef string,
                                                       CFStringRef left_escaped)
{
    return CFURLCreateStringByReplacingPercentEscapesUsingEncoding(allocator, string, left_escaped,
                                                                   kCFStringEncodingUTF8);
}

OBJCRT_DEFINE_CATEGORY(NSString, NSURLUtilities,
    .methods = OBJCRT_METHODS(
        METHOD("stringByAddingPercentEncodingWithAllowedCharacters:", "@@:@", string_adding_encoding),
        METHOD("stringByRemovingPercentEncoding", "@@:", string_removing_encoding),
        METHOD("stringByAddingPercentEscapesUsingEncoding:", "@@:Q", string_adding_escapes),
        METHOD("stringByReplacingPercentEscapesUsingEncoding:", "@@:Q", string_replacing_escapes)),
    .properties = OBJCRT_PROPERTIES(
        COPY_PROPERTY("stringByRemovingPercentEncoding", NSString)));
