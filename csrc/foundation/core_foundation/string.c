/* string.c: CFString's functions, on NSString. */
#include "bridging.h"

#include "foundation/strings/encodings.h"
#include <CoreFoundation/CFString.h>
#include <strings.h>

OBJCRT_DECLARE_CLASS(NSLocale);

#define STRING(name, reference) TEXT_FOR(name, OBJECT(reference), nil, NULL)

/* Encodings. */

static const struct encoding *encoding_for_cf(CFStringEncoding number)
{
    const struct encoding *encoding = encodings;
    while (encoding->number && encoding->cf_number != number)
        encoding++;
    return encoding->number ? encoding : NULL;
}

unsigned long CFStringConvertEncodingToNSStringEncoding(CFStringEncoding number)
{
    return encoding_for_cf(number) ? encoding_for_cf(number)->number : 0x80000000 | number;
}
#define NS_ENCODING CFStringConvertEncodingToNSStringEncoding

CFStringEncoding CFStringConvertNSStringEncodingToEncoding(unsigned long number)
{
    return encoding_numbered(number) ? encoding_numbered(number)->cf_number
                                     : kCFStringEncodingInvalidId;
}

CFStringRef CFStringConvertEncodingToIANACharSetName(CFStringEncoding number)
{
    const struct encoding *encoding = encoding_for_cf(number);
    return encoding ? (CFStringRef)string_from_span(span_of_ascii(encoding->name)) : NULL;
}

CFStringEncoding CFStringConvertIANACharSetNameToEncoding(CFStringRef name)
{
    OBJCRT_UTF8(text, OBJECT(name));
    for (const struct encoding *encoding = encodings; encoding->number; encoding++) {
        if (strcasecmp(encoding->name, text.bytes) == 0)
            return encoding->cf_number;
    }
    return kCFStringEncodingInvalidId;
}

Boolean CFStringIsEncodingAvailable(CFStringEncoding number)
{
    return encoding_for_cf(number) != NULL;
}

CFStringEncoding CFStringGetSystemEncoding(void)
{
    return kCFStringEncodingUTF8;
}

CFStringEncoding CFStringGetFastestEncoding(CFStringRef string)
{
    return CFStringConvertNSStringEncodingToEncoding(
        SEND(NSUInteger, OBJECT(string), "fastestEncoding"));
}

CFIndex CFStringGetMaximumSizeForEncoding(CFIndex length, CFStringEncoding number)
{
    CFIndex size;
    return __builtin_mul_overflow(
               length, encoding_for_cf(number) ? encoding_for_cf(number)->most_bytes : 1, &size)
               ? kCFNotFound
               : size;
}

/* Making strings. */

/* Without a mark, UTF-16 and UTF-32 that are not an external form are in the CPU's order. */
CFStringRef CFStringCreateWithBytes(CFAllocatorRef allocator, const UInt8 *bytes, CFIndex length,
                                    CFStringEncoding encoding, Boolean is_external)
{
    if (!is_external && !encoding_by_mark(bytes, length))
        encoding = encoding == kCFStringEncodingUTF16   ? kCFStringEncodingUTF16LE
                   : encoding == kCFStringEncodingUTF32 ? kCFStringEncodingUTF32LE
                                                        : encoding;
    return (CFStringRef)string_new_decoded(bytes, length, NS_ENCODING(encoding));
}

CFStringRef CFStringCreateWithCString(CFAllocatorRef allocator, const char *text,
                                      CFStringEncoding encoding)
{
    return CFStringCreateWithBytes(allocator, (const UInt8 *)text, (CFIndex)strlen(text), encoding,
                                   false);
}

CFStringRef CFStringCreateWithCharacters(CFAllocatorRef allocator, const UniChar *characters,
                                         CFIndex length)
{
    return (CFStringRef)objcrt_string_new_utf16(characters, length);
}

/* The contents are copied after all, so they can be freed at once. */
static CFStringRef after_freeing(CFStringRef string, const void *contents,
                                 CFAllocatorRef deallocator)
{
    free(string && deallocator != kCFAllocatorNull ? (void *)contents : NULL);
    return string;
}

CFStringRef CFStringCreateWithBytesNoCopy(CFAllocatorRef allocator, const UInt8 *bytes,
                                          CFIndex length, CFStringEncoding encoding,
                                          Boolean is_external, CFAllocatorRef deallocator)
{
    return after_freeing(CFStringCreateWithBytes(allocator, bytes, length, encoding, is_external),
                         bytes, deallocator);
}

CFStringRef CFStringCreateWithCStringNoCopy(CFAllocatorRef allocator, const char *text,
                                            CFStringEncoding encoding, CFAllocatorRef deallocator)
{
    return after_freeing(CFStringCreateWithCString(allocator, text, encoding), text, deallocator);
}

CFStringRef CFStringCreateWithCharactersNoCopy(CFAllocatorRef allocator, const UniChar *characters,
                                               CFIndex length, CFAllocatorRef deallocator)
{
    return after_freeing(CFStringCreateWithCharacters(allocator, characters, length), characters,
                         deallocator);
}

CFStringRef CFStringCreateCopy(CFAllocatorRef allocator, CFStringRef string)
{
    return SEND(CFStringRef, OBJECT(string), "copy");
}

CFStringRef CFStringCreateWithSubstring(CFAllocatorRef allocator, CFStringRef string, CFRange range)
{
    STRING(text, string);
    require_range(nil, NULL, range_from_cf(range), text.length);
    return (CFStringRef)string_new(span_part(text, range.location, range.length));
}

CFStringRef CFStringCreateWithFormatAndArguments(CFAllocatorRef allocator, CFDictionaryRef options,
                                                 CFStringRef format, va_list arguments)
{
    va_list copy;
    va_copy(copy, arguments);
    id string = string_new_format(OBJECT(format), &copy, nil, NULL);
    va_end(copy);
    return (CFStringRef)string;
}

CFStringRef CFStringCreateWithFormat(CFAllocatorRef allocator, CFDictionaryRef options,
                                     CFStringRef format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    CFStringRef string =
        CFStringCreateWithFormatAndArguments(allocator, options, format, arguments);
    va_end(arguments);
    return string;
}

CFStringRef CFStringCreateFromExternalRepresentation(CFAllocatorRef allocator, CFDataRef data,
                                                     CFStringEncoding encoding)
{
    return SEND(CFStringRef, objc_alloc(OBJCRT_CLASS(NSString)),
                "initWithData:encoding:", OBJECT(data), NS_ENCODING(encoding));
}

CFDataRef CFStringCreateExternalRepresentation(CFAllocatorRef allocator, CFStringRef string,
                                               CFStringEncoding encoding, UInt8 stand_in)
{
    STRING(text, string);
    VECTOR(bytes);
    add_byte_order_mark(NS_ENCODING(encoding), &bytes);
    if (span_encode_some(text, NS_ENCODING(encoding), (char)stand_in, MAX_LENGTH, &bytes) <
        text.length)
        return NULL;
    return (CFDataRef)objcrt_data_new(vector_elements(bytes), vector_count(bytes));
}

CFArrayRef CFStringCreateArrayBySeparatingStrings(CFAllocatorRef allocator, CFStringRef string,
                                                  CFStringRef separator)
{
    return (CFArrayRef)objc_retain(
        SEND(id, OBJECT(string), "componentsSeparatedByString:", separator));
}

CFStringRef CFStringCreateByCombiningStrings(CFAllocatorRef allocator, CFArrayRef strings,
                                             CFStringRef separator)
{
    return (CFStringRef)objc_retain(
        SEND(id, OBJECT(strings), "componentsJoinedByString:", separator));
}

/* Reading. */

CFIndex CFStringGetLength(CFStringRef string)
{
    return SEND(CFIndex, OBJECT(string), "length");
}

UniChar CFStringGetCharacterAtIndex(CFStringRef string, CFIndex index)
{
    return SEND(UniChar, OBJECT(string), "characterAtIndex:", index);
}

void CFStringGetCharacters(CFStringRef string, CFRange range, UniChar *buffer)
{
    SEND(void, OBJECT(string), "getCharacters:range:", buffer, range_from_cf(range));
}

Boolean CFStringGetCString(CFStringRef string, char *buffer, CFIndex size,
                           CFStringEncoding encoding)
{
    return size > 0 && SEND(BOOL, OBJECT(string), "getCString:maxLength:encoding:", buffer, size,
                            NS_ENCODING(encoding));
}

/* Null units, unless the string has storage of its own that will not change. */
static span stored_text(id string)
{
    if (!string_is_plain(string) || _objc_isTaggedPointer(string))
        return (span){0};
    TEXT_FOR(text, string, nil, NULL);
    return text;
}

const char *CFStringGetCStringPtr(CFStringRef string, CFStringEncoding encoding)
{
    span text = stored_text(OBJECT(string));
    bool extends_ascii = encoding == kCFStringEncodingUTF8 || encoding == kCFStringEncodingASCII ||
                         encoding == kCFStringEncodingISOLatin1 ||
                         encoding == kCFStringEncodingMacRoman;
    return extends_ascii && !text.is_wide ? text.units : NULL;
}

const UniChar *CFStringGetCharactersPtr(CFStringRef string)
{
    span text = stored_text(OBJECT(string));
    return text.is_wide ? text.units : NULL;
}

CFIndex CFStringGetBytes(CFStringRef string, CFRange range, CFStringEncoding encoding,
                         UInt8 stand_in, Boolean is_external, UInt8 *buffer, CFIndex capacity,
                         CFIndex *used)
{
    STRING(text, string);
    require_range(nil, NULL, range_from_cf(range), text.length);
    size_t written;
    size_t done =
        span_get_bytes(span_part(text, range.location, range.length), NS_ENCODING(encoding),
                       (char)stand_in, is_external, buffer, MAX(capacity, 0), &written);
    if (used)
        *used = (CFIndex)written;
    return (CFIndex)done;
}

SInt32 CFStringGetIntValue(CFStringRef string)
{
    return SEND(int, OBJECT(string), "intValue");
}

double CFStringGetDoubleValue(CFStringRef string)
{
    return SEND(double, OBJECT(string), "doubleValue");
}

static CFRange cf_range(NSRange range)
{
    return CFRangeMake(range.location == NSNotFound ? kCFNotFound : (CFIndex)range.location,
                       (CFIndex)range.length);
}

CFRange CFStringGetRangeOfComposedCharactersAtIndex(CFStringRef string, CFIndex index)
{
    return cf_range(
        SEND(NSRange, OBJECT(string), "rangeOfComposedCharacterSequenceAtIndex:", index));
}

/* Comparing and searching. The flags are NSString's, but literal by default. */

static NSStringCompareOptions ns_options(CFStringCompareFlags flags)
{
    return (flags & ~(kCFCompareNonliteral | kCFCompareLocalized)) |
           (flags & kCFCompareNonliteral ? 0 : NSLiteralSearch);
}

static id locale_for(CFStringCompareFlags flags)
{
    return flags & kCFCompareLocalized ? SEND(id, OBJCRT_CLASS(NSLocale), "currentLocale") : nil;
}

CFComparisonResult CFStringCompareWithOptions(CFStringRef string, CFStringRef other, CFRange range,
                                              CFStringCompareFlags flags)
{
    return SEND(CFComparisonResult, OBJECT(string), "compare:options:range:locale:", OBJECT(other),
                ns_options(flags), range_from_cf(range), locale_for(flags));
}

CFComparisonResult CFStringCompare(CFStringRef string, CFStringRef other,
                                   CFStringCompareFlags flags)
{
    return CFStringCompareWithOptions(string, other, CFRangeMake(0, CFStringGetLength(string)),
                                      flags);
}

Boolean CFStringFindWithOptions(CFStringRef string, CFStringRef part, CFRange range,
                                CFStringCompareFlags flags, CFRange *result)
{
    NSRange found =
        SEND(NSRange, OBJECT(string), "rangeOfString:options:range:locale:", OBJECT(part),
             ns_options(flags), range_from_cf(range), locale_for(flags));
    if (found.length && result)
        *result = cf_range(found);
    return found.length != 0;
}

CFRange CFStringFind(CFStringRef string, CFStringRef part, CFStringCompareFlags flags)
{
    CFRange found = CFRangeMake(kCFNotFound, 0);
    CFStringFindWithOptions(string, part, CFRangeMake(0, CFStringGetLength(string)), flags, &found);
    return found;
}

Boolean CFStringHasPrefix(CFStringRef string, CFStringRef prefix)
{
    return SEND(BOOL, OBJECT(string), "hasPrefix:", prefix);
}

Boolean CFStringHasSuffix(CFStringRef string, CFStringRef suffix)
{
    return SEND(BOOL, OBJECT(string), "hasSuffix:", suffix);
}

/* Changing. */

CFMutableStringRef CFStringCreateMutable(CFAllocatorRef allocator, CFIndex limit)
{
    return (CFMutableStringRef)string_new_mutable(span_of_ascii(""));
}

CFMutableStringRef CFStringCreateMutableCopy(CFAllocatorRef allocator, CFIndex limit,
                                             CFStringRef string)
{
    return SEND(CFMutableStringRef, OBJECT(string), "mutableCopy");
}

void CFStringAppend(CFMutableStringRef string, CFStringRef tail)
{
    SEND(void, OBJECT(string), "appendString:", tail);
}

/* It uses up the tail. Bytes that could not be read add nothing. */
static void append_new(CFMutableStringRef string, CFStringRef tail)
{
    OBJCRT_OWNED id owned = (id)tail;
    if (tail)
        CFStringAppend(string, tail);
}

void CFStringAppendCString(CFMutableStringRef string, const char *text, CFStringEncoding encoding)
{
    append_new(string, CFStringCreateWithCString(NULL, text, encoding));
}

void CFStringAppendCharacters(CFMutableStringRef string, const UniChar *characters, CFIndex length)
{
    append_new(string, CFStringCreateWithCharacters(NULL, characters, length));
}

void CFStringAppendFormatAndArguments(CFMutableStringRef string, CFDictionaryRef options,
                                      CFStringRef format, va_list arguments)
{
    append_new(string, CFStringCreateWithFormatAndArguments(NULL, options, format, arguments));
}

void CFStringAppendFormat(CFMutableStringRef string, CFDictionaryRef options, CFStringRef format,
                          ...)
{
    va_list arguments;
    va_start(arguments, format);
    CFStringAppendFormatAndArguments(string, options, format, arguments);
    va_end(arguments);
}

void CFStringReplace(CFMutableStringRef string, CFRange range, CFStringRef replacement)
{
    SEND(void, OBJECT(string), "replaceCharactersInRange:withString:", range_from_cf(range),
         replacement);
}

void CFStringInsert(CFMutableStringRef string, CFIndex index, CFStringRef inserted)
{
    CFStringReplace(string, CFRangeMake(index, 0), inserted);
}

void CFStringDelete(CFMutableStringRef string, CFRange range)
{
    SEND(void, OBJECT(string), "deleteCharactersInRange:", range_from_cf(range));
}

void CFStringReplaceAll(CFMutableStringRef string, CFStringRef replacement)
{
    SEND(void, OBJECT(string), "setString:", replacement);
}

CFIndex CFStringFindAndReplace(CFMutableStringRef string, CFStringRef part, CFStringRef replacement,
                               CFRange range, CFStringCompareFlags flags)
{
    return SEND(CFIndex, OBJECT(string),
                "replaceOccurrencesOfString:withString:options:range:", part, replacement,
                ns_options(flags), range_from_cf(range));
}

#define BECOME(string, ...)                                                                        \
    CFStringReplaceAll(string, SEND(CFStringRef, OBJECT(string), __VA_ARGS__))

void CFStringPad(CFMutableStringRef string, CFStringRef padding, CFIndex length, CFIndex index)
{
    BECOME(string, "stringByPaddingToLength:withString:startingAtIndex:", length,
           padding ? (id)padding : OBJCRT_STRING(""), index);
}

void CFStringTrim(CFMutableStringRef string, CFStringRef trimmed)
{
    CFIndex length = CFStringGetLength(trimmed);
    while (CFStringHasPrefix(string, trimmed))
        CFStringDelete(string, CFRangeMake(0, length));
    while (CFStringHasSuffix(string, trimmed))
        CFStringDelete(string, CFRangeMake(CFStringGetLength(string) - length, length));
}

void CFStringTrimWhitespace(CFMutableStringRef string)
{
    BECOME(string, "stringByTrimmingCharactersInSet:",
           SEND(id, OBJCRT_CLASS(NSCharacterSet), "whitespaceAndNewlineCharacterSet"));
}

void CFStringLowercase(CFMutableStringRef string, CFLocaleRef locale)
{
    BECOME(string, "lowercaseStringWithLocale:", locale);
}

void CFStringUppercase(CFMutableStringRef string, CFLocaleRef locale)
{
    BECOME(string, "uppercaseStringWithLocale:", locale);
}

void CFStringCapitalize(CFMutableStringRef string, CFLocaleRef locale)
{
    BECOME(string, "capitalizedStringWithLocale:", locale);
}

void CFStringFold(CFMutableStringRef string, CFStringCompareFlags flags, CFLocaleRef locale)
{
    BECOME(string, "stringByFoldingWithOptions:locale:", ns_options(flags), locale);
}

void CFStringNormalize(CFMutableStringRef string, CFStringNormalizationForm form)
{
    if (form == kCFStringNormalizationFormD)
        BECOME(string, "decomposedStringWithCanonicalMapping");
    else if (form == kCFStringNormalizationFormKD)
        BECOME(string, "decomposedStringWithCompatibilityMapping");
    else if (form == kCFStringNormalizationFormC)
        BECOME(string, "precomposedStringWithCanonicalMapping");
    else
        BECOME(string, "precomposedStringWithCompatibilityMapping");
}

Boolean CFStringTransform(CFMutableStringRef string, CFRange *range, CFStringRef transform,
                          Boolean is_reversed)
{
    NSRange changed = range ? range_from_cf(*range) : whole_range(OBJECT(string));
    BOOL was_done =
        SEND(BOOL, OBJECT(string), "applyTransform:reverse:range:updatedRange:", transform,
             (BOOL)(is_reversed != 0), changed, &changed);
    if (range)
        *range = cf_range(changed);
    return was_done;
}
