/* CFString.h: text, as NSString. */
#ifndef COREFOUNDATION_CFSTRING_H
#define COREFOUNDATION_CFSTRING_H

#include <CoreFoundation/CFBase.h>
#include <MacTypes.h>
#include <stdarg.h>

CF_IMPLICIT_BRIDGING_ENABLED

typedef const struct CF_BRIDGED_TYPE(id) __CFLocale *CFLocaleRef;

typedef uint32_t CFStringEncoding;
#define kCFStringEncodingInvalidId 0xffffffffU
typedef CF_ENUM(CFStringEncoding, CFStringBuiltInEncodings) {
    kCFStringEncodingMacRoman = 0x0,
    kCFStringEncodingISOLatin1 = 0x201,
    kCFStringEncodingISOLatin2 = 0x202,
    kCFStringEncodingISOLatinCyrillic = 0x205,
    kCFStringEncodingISOLatinGreek = 0x207,
    kCFStringEncodingISOLatin5 = 0x209,
    kCFStringEncodingISOLatin9 = 0x20f,
    kCFStringEncodingDOSLatinUS = 0x400,
    kCFStringEncodingDOSJapanese = 0x420,
    kCFStringEncodingWindowsLatin1 = 0x500,
    kCFStringEncodingWindowsLatin2 = 0x501,
    kCFStringEncodingWindowsCyrillic = 0x502,
    kCFStringEncodingWindowsGreek = 0x503,
    kCFStringEncodingWindowsLatin5 = 0x504,
    kCFStringEncodingWindowsHebrew = 0x505,
    kCFStringEncodingWindowsArabic = 0x506,
    kCFStringEncodingASCII = 0x600,
    kCFStringEncodingGBK_95 = 0x631,
    kCFStringEncodingGB_18030_2000 = 0x632,
    kCFStringEncodingISO_2022_JP = 0x820,
    kCFStringEncodingEUC_JP = 0x920,
    kCFStringEncodingEUC_CN = 0x930,
    kCFStringEncodingEUC_KR = 0x940,
    kCFStringEncodingShiftJIS = 0xa01,
    kCFStringEncodingKOI8_R = 0xa02,
    kCFStringEncodingBig5 = 0xa03,
    kCFStringEncodingNonLossyASCII = 0xbff,
    kCFStringEncodingUnicode = 0x100,
    kCFStringEncodingUTF8 = 0x8000100,
    kCFStringEncodingUTF16 = 0x100,
    kCFStringEncodingUTF16BE = 0x10000100,
    kCFStringEncodingUTF16LE = 0x14000100,
    kCFStringEncodingUTF32 = 0xc000100,
    kCFStringEncodingUTF32BE = 0x18000100,
    kCFStringEncodingUTF32LE = 0x1c000100,
};

typedef CF_OPTIONS(CFOptionFlags, CFStringCompareFlags) {
    kCFCompareCaseInsensitive = 1,
    kCFCompareBackwards = 4,
    kCFCompareAnchored = 8,
    kCFCompareNonliteral = 16,
    kCFCompareLocalized = 32,
    kCFCompareNumerically = 64,
    kCFCompareDiacriticInsensitive = 128,
    kCFCompareWidthInsensitive = 256,
    kCFCompareForcedOrdering = 512,
};

typedef CF_ENUM(CFIndex, CFStringNormalizationForm) {
    kCFStringNormalizationFormD,
    kCFStringNormalizationFormKD,
    kCFStringNormalizationFormC,
    kCFStringNormalizationFormKC,
};

CF_EXPORT const CFStringRef kCFStringTransformLatinKatakana;
CF_EXPORT const CFStringRef kCFStringTransformLatinHiragana;
CF_EXPORT const CFStringRef kCFStringTransformLatinHangul;
CF_EXPORT const CFStringRef kCFStringTransformLatinArabic;
CF_EXPORT const CFStringRef kCFStringTransformLatinHebrew;
CF_EXPORT const CFStringRef kCFStringTransformLatinThai;
CF_EXPORT const CFStringRef kCFStringTransformLatinCyrillic;
CF_EXPORT const CFStringRef kCFStringTransformLatinGreek;
CF_EXPORT const CFStringRef kCFStringTransformToLatin;
CF_EXPORT const CFStringRef kCFStringTransformMandarinLatin;
CF_EXPORT const CFStringRef kCFStringTransformHiraganaKatakana;
CF_EXPORT const CFStringRef kCFStringTransformFullwidthHalfwidth;
CF_EXPORT const CFStringRef kCFStringTransformToXMLHex;
CF_EXPORT const CFStringRef kCFStringTransformToUnicodeName;
CF_EXPORT const CFStringRef kCFStringTransformStripCombiningMarks;
CF_EXPORT const CFStringRef kCFStringTransformStripDiacritics;

/* Encodings. */
CF_EXPORT unsigned long CFStringConvertEncodingToNSStringEncoding(CFStringEncoding number);
CF_EXPORT CFStringEncoding CFStringConvertNSStringEncodingToEncoding(unsigned long number);
CF_EXPORT CFStringRef CFStringConvertEncodingToIANACharSetName(CFStringEncoding number);
CF_EXPORT CFStringEncoding CFStringConvertIANACharSetNameToEncoding(CFStringRef name);
CF_EXPORT Boolean CFStringIsEncodingAvailable(CFStringEncoding number);
CF_EXPORT CFStringEncoding CFStringGetSystemEncoding(void);
CF_EXPORT CFStringEncoding CFStringGetFastestEncoding(CFStringRef string);
CF_EXPORT CFIndex CFStringGetMaximumSizeForEncoding(CFIndex length, CFStringEncoding number);

/* Making strings. */
CF_EXPORT CFStringRef CFStringCreateWithBytes(CFAllocatorRef allocator, const UInt8 *bytes,
                                              CFIndex length, CFStringEncoding encoding,
                                              Boolean isExternal);
CF_EXPORT CFStringRef CFStringCreateWithCString(CFAllocatorRef allocator, const char *text,
                                                CFStringEncoding encoding);
CF_EXPORT CFStringRef CFStringCreateWithCharacters(CFAllocatorRef allocator,
                                                   const UniChar *characters, CFIndex length);
CF_EXPORT CFStringRef CFStringCreateWithBytesNoCopy(CFAllocatorRef allocator, const UInt8 *bytes,
                                                    CFIndex length, CFStringEncoding encoding,
                                                    Boolean isExternal, CFAllocatorRef deallocator);
CF_EXPORT CFStringRef CFStringCreateWithCStringNoCopy(CFAllocatorRef allocator, const char *text,
                                                      CFStringEncoding encoding,
                                                      CFAllocatorRef deallocator);
CF_EXPORT CFStringRef CFStringCreateWithCharactersNoCopy(CFAllocatorRef allocator,
                                                         const UniChar *characters, CFIndex length,
                                                         CFAllocatorRef deallocator);
CF_EXPORT CFStringRef CFStringCreateCopy(CFAllocatorRef allocator, CFStringRef string);
CF_EXPORT CFStringRef CFStringCreateWithSubstring(CFAllocatorRef allocator, CFStringRef string,
                                                  CFRange range);
CF_EXPORT CFStringRef CFStringCreateWithFormatAndArguments(CFAllocatorRef allocator,
                                                           CFDictionaryRef options,
                                                           CFStringRef format, va_list arguments);
CF_EXPORT CFStringRef CFStringCreateWithFormat(CFAllocatorRef allocator, CFDictionaryRef options,
                                               CFStringRef format, ...);
CF_EXPORT CFStringRef CFStringCreateFromExternalRepresentation(CFAllocatorRef allocator,
                                                               CFDataRef data,
                                                               CFStringEncoding encoding);
CF_EXPORT CFDataRef CFStringCreateExternalRepresentation(CFAllocatorRef allocator,
                                                         CFStringRef string,
                                                         CFStringEncoding encoding, UInt8 standIn);
CF_EXPORT CFArrayRef CFStringCreateArrayBySeparatingStrings(CFAllocatorRef allocator,
                                                            CFStringRef string,
                                                            CFStringRef separator);
CF_EXPORT CFStringRef CFStringCreateByCombiningStrings(CFAllocatorRef allocator, CFArrayRef strings,
                                                       CFStringRef separator);

/* Reading. */
CF_EXPORT CFIndex CFStringGetLength(CFStringRef string);
CF_EXPORT UniChar CFStringGetCharacterAtIndex(CFStringRef string, CFIndex index);
CF_EXPORT void CFStringGetCharacters(CFStringRef string, CFRange range, UniChar *buffer);
CF_EXPORT Boolean CFStringGetCString(CFStringRef string, char *buffer, CFIndex size,
                                     CFStringEncoding encoding);
CF_EXPORT const char *CFStringGetCStringPtr(CFStringRef string, CFStringEncoding encoding);
CF_EXPORT const UniChar *CFStringGetCharactersPtr(CFStringRef string);
CF_EXPORT CFIndex CFStringGetBytes(CFStringRef string, CFRange range, CFStringEncoding encoding,
                                   UInt8 standIn, Boolean isExternal, UInt8 *buffer,
                                   CFIndex capacity, CFIndex *used);
CF_EXPORT SInt32 CFStringGetIntValue(CFStringRef string);
CF_EXPORT double CFStringGetDoubleValue(CFStringRef string);
CF_EXPORT CFRange CFStringGetRangeOfComposedCharactersAtIndex(CFStringRef string, CFIndex index);

/* Comparing and searching. */
CF_EXPORT CFComparisonResult CFStringCompareWithOptions(CFStringRef string, CFStringRef other,
                                                        CFRange range, CFStringCompareFlags flags);
CF_EXPORT CFComparisonResult CFStringCompare(CFStringRef string, CFStringRef other,
                                             CFStringCompareFlags flags);
CF_EXPORT Boolean CFStringFindWithOptions(CFStringRef string, CFStringRef part, CFRange range,
                                          CFStringCompareFlags flags, CFRange *result);
CF_EXPORT CFRange CFStringFind(CFStringRef string, CFStringRef part, CFStringCompareFlags flags);
CF_EXPORT Boolean CFStringHasPrefix(CFStringRef string, CFStringRef prefix);
CF_EXPORT Boolean CFStringHasSuffix(CFStringRef string, CFStringRef suffix);

/* Changing. */
CF_EXPORT CFMutableStringRef CFStringCreateMutable(CFAllocatorRef allocator, CFIndex limit);
CF_EXPORT CFMutableStringRef CFStringCreateMutableCopy(CFAllocatorRef allocator, CFIndex limit,
                                                       CFStringRef string);
CF_EXPORT void CFStringAppend(CFMutableStringRef string, CFStringRef tail);
CF_EXPORT void CFStringAppendCString(CFMutableStringRef string, const char *text,
                                     CFStringEncoding encoding);
CF_EXPORT void CFStringAppendCharacters(CFMutableStringRef string, const UniChar *characters,
                                        CFIndex length);
CF_EXPORT void CFStringAppendFormatAndArguments(CFMutableStringRef string, CFDictionaryRef options,
                                                CFStringRef format, va_list arguments);
CF_EXPORT void CFStringAppendFormat(CFMutableStringRef string, CFDictionaryRef options,
                                    CFStringRef format, ...);
CF_EXPORT void CFStringReplace(CFMutableStringRef string, CFRange range, CFStringRef replacement);
CF_EXPORT void CFStringInsert(CFMutableStringRef string, CFIndex index, CFStringRef inserted);
CF_EXPORT void CFStringDelete(CFMutableStringRef string, CFRange range);
CF_EXPORT void CFStringReplaceAll(CFMutableStringRef string, CFStringRef replacement);
CF_EXPORT CFIndex CFStringFindAndReplace(CFMutableStringRef string, CFStringRef part,
                                         CFStringRef replacement, CFRange range,
                                         CFStringCompareFlags flags);
CF_EXPORT void CFStringPad(CFMutableStringRef string, CFStringRef padding, CFIndex length,
                           CFIndex index);
CF_EXPORT void CFStringTrim(CFMutableStringRef string, CFStringRef trimmed);
CF_EXPORT void CFStringTrimWhitespace(CFMutableStringRef string);
CF_EXPORT void CFStringLowercase(CFMutableStringRef string, CFLocaleRef locale);
CF_EXPORT void CFStringUppercase(CFMutableStringRef string, CFLocaleRef locale);
CF_EXPORT void CFStringCapitalize(CFMutableStringRef string, CFLocaleRef locale);
CF_EXPORT void CFStringFold(CFMutableStringRef string, CFStringCompareFlags flags,
                            CFLocaleRef locale);
CF_EXPORT void CFStringNormalize(CFMutableStringRef string, CFStringNormalizationForm form);
CF_EXPORT Boolean CFStringTransform(CFMutableStringRef string, CFRange *range,
                                    CFStringRef transform, Boolean isReversed);

/* For loops over a range of a string. An index outside it gives zero. */
typedef struct {
    CFStringRef theString;
    CFRange rangeToBuffer;
} CFStringInlineBuffer;

CF_INLINE void CFStringInitInlineBuffer(CFStringRef string, CFStringInlineBuffer *buffer,
                                        CFRange range)
{
    buffer->theString = string;
    buffer->rangeToBuffer = range;
}

CF_INLINE UniChar CFStringGetCharacterFromInlineBuffer(CFStringInlineBuffer *buffer, CFIndex index)
{
    if (index < 0 || index >= buffer->rangeToBuffer.length)
        return 0;
    return CFStringGetCharacterAtIndex(buffer->theString, buffer->rangeToBuffer.location + index);
}

CF_INLINE Boolean CFStringIsSurrogateHighCharacter(UniChar unit)
{
    return (unit & 0xfc00) == 0xd800;
}

CF_INLINE Boolean CFStringIsSurrogateLowCharacter(UniChar unit)
{
    return (unit & 0xfc00) == 0xdc00;
}

CF_INLINE UTF32Char CFStringGetLongCharacterForSurrogatePair(UniChar high, UniChar low)
{
    return 0x10000U + ((high & 0x3ffU) << 10 | (low & 0x3ffU));
}

CF_IMPLICIT_BRIDGING_DISABLED

#endif
