/* description.c: the -description of arrays, dictionaries and sets, as old-style property lists. */
#include "array.h"
#include "foundation/strings/text.h"
#include "table_classes.h"
#include <stdio.h>

enum { INDENT = 4 };

static bool needs_quotes(span text)
{
    for (size_t i = 0; i < text.length; i++) {
        unichar unit = span_at(text, i), lower = unit | 0x20;
        if (!(unit >= '0' && unit <= '9') && !(lower >= 'a' && lower <= 'z'))
            return true;
    }
    return text.length == 0;
}

static void add_quoted(struct vector **out, span text, bool always)
{
    bool is_quoted = always || needs_quotes(text);
    text_add_repeated(out, '"', is_quoted);
    size_t written = 0;
    for (size_t i = 0; i < text.length; i++) {
        unichar unit = span_at(text, i);
        if (unit < 0x80 && unit != '\n' && unit != '\t' && unit != '"' && unit != '\\')
            continue;
        char escape[8] = {'\\', (char)(unit == '\n' ? 'n' : unit == '\t' ? 't' : unit)};
        if (unit >= 0x80)
            (void)snprintf(escape, sizeof escape, "\\U%04x", unit);
        text_add(out, span_part(text, written, i - written));
        text_add_ascii(out, escape);
        written = i + 1;
    }
    text_add(out, span_from(text, written));
    text_add_repeated(out, '"', is_quoted);
}

static void add_collection(struct vector **out, id collection, id locale, size_t depth);

static void add_member(struct vector **out, id member, id locale, size_t depth)
{
    objcrt_family family = objcrt_family_of(member);
    Class cls = object_getClass(member);
    if (family == OBJCRT_FAMILY_ARRAY || family == OBJCRT_FAMILY_DICTIONARY ||
        family == OBJCRT_FAMILY_SET || family == OBJCRT_FAMILY_ORDERED_SET) {
        if (class_getMethodImplementation(cls, OBJCRT_SEL("descriptionWithLocale:indent:")) ==
            OBJCRT_CAST(IMP, collection_describe))
            add_collection(out, member, locale, depth);
        else
            text_add_description(out,
                                 SEND(id, member, "descriptionWithLocale:indent:", locale, depth));
        return;
    }
    VECTOR(description);
    bool takes_locale = family != OBJCRT_FAMILY_STRING &&
                        class_respondsToSelector(cls, OBJCRT_SEL("descriptionWithLocale:"));
    text_add_description(
        &description, takes_locale ? SEND(id, member, "descriptionWithLocale:", locale) : member);
    if (family == OBJCRT_FAMILY_DATA)
        text_add(out, span_of_vector(description));
    else
        add_quoted(out, span_of_vector(description), false);
}

static NSInteger compare_strings(id a, id b, void *context)
{
    return SEND(NSInteger, a, "compare:", b);
}

/* In order if they are all strings. */
static id keys_new_sorted(id dictionary)
{
    OBJCRT_ITEMS(keys, dictionary);
    for (size_t i = 0; i < keys.count; i++) {
        if (objcrt_family_of(keys.at[i]) != OBJCRT_FAMILY_STRING)
            return objcrt_array_new(keys.at, keys.count);
    }
    return array_new_sorted_by_function(dictionary, NULL, compare_strings, NULL);
}

static void add_collection(struct vector **out, id collection, id locale, size_t depth)
{
    NESTING(collection, nil);
    objcrt_family family = objcrt_family_of(collection);
    bool is_keyed = family == OBJCRT_FAMILY_DICTIONARY, is_set = family != OBJCRT_FAMILY_ARRAY;
    OBJCRT_OWNED id keys = is_keyed ? keys_new_sorted(collection) : nil;
    OBJCRT_ITEMS(items, is_keyed ? keys : collection);
    text_add_repeated(out, ' ', depth * INDENT);
    text_add_ascii(out, is_keyed ? "{\n" : is_set ? "{(\n" : "(\n");
    for (size_t i = 0; i < items.count; i++) {
        text_add_repeated(out, ' ', (depth + 1) * INDENT);
        add_member(out, items.at[i], locale, depth + 1);
        if (is_keyed) {
            OBJCRT_OWNED id value = dictionary_copy_value(collection, items.at[i]);
            text_add_ascii(out, " = ");
            add_member(out, value, locale, depth + 1);
        }
        text_add_ascii(out, is_keyed ? ";\n" : i + 1 < items.count ? ",\n" : "\n");
    }
    text_add_repeated(out, ' ', depth * INDENT);
    text_add_ascii(out, is_keyed ? "}" : is_set ? ")}" : ")");
}

id collection_describe(id self, SEL cmd, id locale, NSUInteger depth)
{
    if (depth > MAX_NESTING)
        raise_in(self, cmd, NSInvalidArgumentException, "an indent of %lu is past the limit of %d",
                 depth, MAX_NESTING);
    VECTOR(text);
    add_collection(&text, self, locale, depth);
    return objc_autorelease(string_new_taking(&text));
}

static id describe_for_locale(id self, SEL cmd, id locale)
{
    return SEND(id, self, "descriptionWithLocale:indent:", locale, 0UL);
}

static id describe(id self, SEL cmd)
{
    return describe_for_locale(self, cmd, nil);
}

static id describe_as_strings_file(id self, SEL cmd)
{
    OBJCRT_OWNED id sorted = keys_new_sorted(self);
    OBJCRT_ITEMS(keys, sorted);
    VECTOR(text);
    for (size_t i = 0; i < 2 * keys.count; i++) {
        OBJCRT_OWNED id value = i % 2 ? dictionary_copy_value(self, keys.at[i / 2]) : nil;
        VECTOR(part);
        text_add_description(&part, i % 2 ? value : keys.at[i / 2]);
        add_quoted(&text, span_of_vector(part), true);
        text_add_ascii(&text, i % 2 ? ";\n" : " = ");
    }
    return string_from_vector(text);
}

/* clang-format off */
#define DESCRIPTION_METHODS \
    METHOD("description", "@@:", describe), \
    METHOD("descriptionWithLocale:", "@@:@", describe_for_locale), \
    METHOD("descriptionWithLocale:indent:", "@@:@Q", collection_describe)
/* clang-format on */

OBJCRT_DEFINE_CATEGORY(NSArray, NSDescription, .methods = OBJCRT_METHODS(DESCRIPTION_METHODS));
OBJCRT_DEFINE_CATEGORY(NSSet, NSDescription, .methods = OBJCRT_METHODS(DESCRIPTION_METHODS));
OBJCRT_DEFINE_CATEGORY(NSOrderedSet, NSDescription, .methods = OBJCRT_METHODS(DESCRIPTION_METHODS));
OBJCRT_DEFINE_CATEGORY(NSDictionary, NSDescription,
    .methods = OBJCRT_METHODS(
        DESCRIPTION_METHODS,
        METHOD("descriptionInStringsFileFormat", "@@:", describe_as_strings_file)),
    .properties = OBJCRT_PROPERTIES(COPY_PROPERTY("descriptionInStringsFileFormat", NSString)));
