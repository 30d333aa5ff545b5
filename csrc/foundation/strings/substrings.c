/* substrings.c: new strings from old: parts, joins, padding, trimming and splitting. */
#include "character_set.h"
#include "foundation/collections/list.h"

static id string_substring(id self, SEL cmd, NSRange range)
{
    TEXT(text, self);
    require_range(self, cmd, range, text.length);
    if (real_class(self) == OBJCRT_CLASS(__NSCFLongString) && NSMaxRange(range) == text.length)
        return objc_autorelease(long_string_new_suffix(self, range.location));
    return string_from_span(span_part(text, range.location, range.length));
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
    span parts[] = {span_part(text, 0, range.location), middle, span_from(text, NSMaxRange(range))};
    return objc_autorelease(string_new_joined(parts, 3));
}

static id string_appending(id self, SEL cmd, id other)
{
    TEXT(text, self);
    TEXT(tail, other);
    return objc_autorelease(string_new_joined((span[]){text, tail}, 2));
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
    VECTOR(result);
    text_add(&result, span_part(text, 0, MIN(length, text.length)));
    for (; vector_count(result) < length; index = 0)
        text_add(&result,
                 span_part(pad, index, MIN(pad.length - index, length - vector_count(result))));
    return objc_autorelease(string_new_taking(&result));
}

static id string_trimmed(id self, SEL cmd, id set)
{
    TEXT(text, self);
    MEMBERS(members, set);
    text = span_from(text, span_leading(text, &members, true));
    return string_from_span(span_part(text, 0, text.length - span_trailing(text, &members, true)));
}

static id string_split(id self, SEL cmd, id separator)
{
    TEXT(text, self);
    TEXT(mark, separator);
    VECTOR(marks);
    span_find_all(text, mark, 0, NSMakeRange(0, text.length), &marks);
    LIST(parts);
    size_t done = 0;
    for (size_t i = 0; i < vector_count(marks); i++) {
        NSRange found = ((NSRange *)vector_elements(marks))[i];
        list_adopt(&parts, string_new(span_part(text, done, found.location - done)));
        done = NSMaxRange(found);
    }
    list_adopt(&parts, string_new(span_from(text, done)));
    return array_taking_list(&parts);
}

static id string_split_at_set(id self, SEL cmd, id set)
{
    TEXT(text, self);
    MEMBERS(members, set);
    LIST(parts);
    for (size_t index = 0;; span_next(text, &index)) {
        size_t length = span_leading(span_from(text, index), &members, false);
        list_adopt(&parts, string_new(span_part(text, index, length)));
        if ((index += length) == text.length)
            return array_taking_list(&parts);
    }
}

OBJCRT_DEFINE_CATEGORY(NSString, NSSubstrings,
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
        METHOD("componentsSeparatedByCharactersInSet:", "@@:@", string_split_at_set)));
