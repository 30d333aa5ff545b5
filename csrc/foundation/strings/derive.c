/* derive.c: new strings from old: parts, joins, trimming, splitting and case. */
#include "foundation/collections/list.h"
#include "text.h"

#include <wctype.h>

static id string_substring(id self, SEL cmd, NSRange range)
{
    TEXT(text, self);
    require_range(self, cmd, range, text.length);
    return objc_autorelease(string_new(span_part(text, range.location, range.length)));
}

static id string_substring_to(id self, SEL cmd, NSUInteger index)
{
    return string_substring(self, cmd, NSMakeRange(0, index));
}

static id string_substring_from(id self, SEL cmd, NSUInteger index)
{
    NSUInteger length = SEND(NSUInteger, self, "length");
    return string_substring(self, cmd, NSMakeRange(index, length - MIN(index, length)));
}

static id string_replacing_range(id self, SEL cmd, NSRange range, id replacement)
{
    TEXT(text, self);
    TEXT(middle, replacement);
    require_range(self, cmd, range, text.length);
    RUN(result);
    text_add(&result, span_part(text, 0, range.location));
    text_add(&result, middle);
    text_add(&result, span_from(text, NSMaxRange(range)));
    return string_from_run(result);
}

static id string_appending(id self, SEL cmd, id tail)
{
    return string_replacing_range(self, cmd, NSMakeRange(SEND(NSUInteger, self, "length"), 0),
                                  tail);
}

static id string_appending_format(id self, SEL cmd, id format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    OBJCRT_OWNED id tail = string_new_format(format, &arguments, self, cmd);
    va_end(arguments);
    return string_appending(self, cmd, tail);
}

static id string_padded(id self, SEL cmd, NSUInteger length, id padding, NSUInteger index)
{
    TEXT(text, self);
    TEXT(pad, padding);
    require_length(length);
    if (length > text.length && index >= pad.length)
        raise_bad_index(self, cmd, index, pad.length);
    RUN(result);
    text_add(&result, span_part(text, 0, MIN(length, text.length)));
    for (; run_count(result) < length; index = 0)
        text_add(&result,
                 span_part(pad, index, MIN(pad.length - index, length - run_count(result))));
    return string_from_run(result);
}

static id string_trimmed(id self, SEL cmd, id set)
{
    TEXT(text, self);
    require_family(self, cmd, set, OBJCRT_FAMILY_CHARACTER_SET);
    size_t start = 0, end = 0;
    for (size_t index = 0; index < text.length;) {
        if (!character_set_has(set, span_next(text, &index)))
            end = index;
        else if (end == 0)
            start = index;
    }
    return objc_autorelease(string_new(span_part(text, start, end ? end - start : 0)));
}

static id string_split(id self, SEL cmd, id separator)
{
    TEXT(text, self);
    TEXT(mark, separator);
    LIST(parts);
    size_t done = 0;
    for (NSRange found;
         (found = span_find(text, mark, 0, NSMakeRange(done, text.length - done))).length;) {
        list_adopt(&parts, string_new(span_part(text, done, found.location - done)));
        done = NSMaxRange(found);
    }
    list_adopt(&parts, string_new(span_from(text, done)));
    return array_from_list(parts);
}

static id string_split_at_set(id self, SEL cmd, id set)
{
    TEXT(text, self);
    require_family(self, cmd, set, OBJCRT_FAMILY_CHARACTER_SET);
    LIST(parts);
    size_t done = 0;
    for (size_t index = 0; index < text.length;) {
        size_t start = index;
        if (character_set_has(set, span_next(text, &index))) {
            list_adopt(&parts, string_new(span_part(text, done, start - done)));
            done = index;
        }
    }
    list_adopt(&parts, string_new(span_from(text, done)));
    return array_from_list(parts);
}

/* A word is what white space sets apart. */
static id recased(id self, SEL cmd, bool raises_first, bool raises_rest)
{
    enum { SHARP_S = 0xdf };
    TEXT(text, self);
    RUN(result);
    locale_t locale = text_locale();
    bool starts_word = true;
    for (size_t index = 0; index < text.length;) {
        uint32_t letter = span_next(text, &index);
        bool raises = starts_word ? raises_first : raises_rest;
        if (raises && letter == SHARP_S)
            text_add_ascii(&result, raises_rest ? "SS" : "Ss");
        else
            text_add_code_point(&result,
                                raises ? towupper_l(letter, locale) : towlower_l(letter, locale));
        starts_word = iswspace_l(letter, locale);
    }
    return string_from_run(result);
}

static id string_uppercase(id self, SEL cmd)
{
    return recased(self, cmd, true, true);
}

static id string_lowercase(id self, SEL cmd)
{
    return recased(self, cmd, false, false);
}

static id string_capitalized(id self, SEL cmd)
{
    return recased(self, cmd, true, false);
}

/* Logging macros apply this to __FILE__. */
static id string_last_path_component(id self, SEL cmd)
{
    TEXT(text, self);
    size_t end = text.length;
    while (end > 1 && span_at(text, end - 1) == '/')
        end--;
    size_t start = end - (end > 0);
    while (start > 0 && span_at(text, start - 1) != '/')
        start--;
    return objc_autorelease(string_new(span_part(text, start, end - start)));
}

OBJCRT_DEFINE_CATEGORY(NSString, NSStringDeriving,
    .methods = OBJCRT_METHODS(
        METHOD("substringWithRange:", "@@:" RANGE_TYPE, string_substring),
        METHOD("substringToIndex:", "@@:Q", string_substring_to),
        METHOD("substringFromIndex:", "@@:Q", string_substring_from),
        METHOD("stringByReplacingCharactersInRange:withString:", "@@:" RANGE_TYPE "@", string_replacing_range),
        METHOD("stringByAppendingString:", "@@:@", string_appending),
        METHOD("stringByAppendingFormat:", "@@:@", string_appending_format, .variadic = FORMAT_FOLLOWS),
        METHOD("stringByPaddingToLength:withString:startingAtIndex:", "@@:Q@Q", string_padded),
        METHOD("stringByTrimmingCharactersInSet:", "@@:@", string_trimmed),
        METHOD("componentsSeparatedByString:", "@@:@", string_split),
        METHOD("componentsSeparatedByCharactersInSet:", "@@:@", string_split_at_set),
        METHOD("uppercaseString", "@@:", string_uppercase),
        METHOD("lowercaseString", "@@:", string_lowercase),
        METHOD("capitalizedString", "@@:", string_capitalized),
        METHOD("lastPathComponent", "@@:", string_last_path_component)),
    .properties = OBJCRT_PROPERTIES(
        COPY_PROPERTY("uppercaseString", NSString),
        COPY_PROPERTY("lowercaseString", NSString),
        COPY_PROPERTY("capitalizedString", NSString),
        COPY_PROPERTY("lastPathComponent", NSString)));
