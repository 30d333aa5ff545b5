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

static void add_quoted(struct run **out, span text)
{
    bool is_quoted = needs_quotes(text);
    text_add_repeated(out, '"', is_quoted);
    for (size_t i = 0; i < text.length; i++) {
        unichar unit = span_at(text, i);
        char escape[8] = {'\\', (char)(unit == '\n' ? 'n' : unit == '\t' ? 't' : unit)};
        if (unit >= 0x80)
            (void)snprintf(escape, sizeof escape, "\\U%04x", unit);
        if (unit >= 0x80 || unit == '\n' || unit == '\t' || unit == '"' || unit == '\\')
            text_add_ascii(out, escape);
        else
            text_add_code_point(out, unit);
    }
    text_add_repeated(out, '"', is_quoted);
}

static void add_collection(struct run **out, id collection, size_t depth);

static void add_member(struct run **out, id member, size_t depth)
{
    objcrt_family family = objcrt_family_of(member);
    if (family == OBJCRT_FAMILY_ARRAY || family == OBJCRT_FAMILY_DICTIONARY ||
        family == OBJCRT_FAMILY_SET) {
        add_collection(out, member, depth);
        return;
    }
    RUN(description);
    text_add_description(&description, member);
    if (family == OBJCRT_FAMILY_DATA)
        text_add(out, span_of_run(description));
    else
        add_quoted(out, span_of_run(description));
}

static NSInteger compare_strings(id a, id b, void *context)
{
    return SEND(NSInteger, a, "compare:", b);
}

id keys_new_sorted(id dictionary)
{
    OBJCRT_ITEMS(keys, dictionary);
    for (size_t i = 0; i < keys.count; i++) {
        if (objcrt_family_of(keys.at[i]) != OBJCRT_FAMILY_STRING)
            return objcrt_array_new(keys.at, keys.count);
    }
    return array_new_sorted_by_function(dictionary, NULL, compare_strings, NULL);
}

static void add_collection(struct run **out, id collection, size_t depth)
{
    NESTING(collection, nil);
    objcrt_family family = objcrt_family_of(collection);
    bool is_keyed = family == OBJCRT_FAMILY_DICTIONARY, is_set = family == OBJCRT_FAMILY_SET;
    OBJCRT_OWNED id keys = is_keyed ? keys_new_sorted(collection) : nil;
    OBJCRT_ITEMS(items, is_keyed ? keys : collection);
    text_add_repeated(out, ' ', depth * INDENT);
    text_add_ascii(out, is_keyed ? "{\n" : is_set ? "{(\n" : "(\n");
    for (size_t i = 0; i < items.count; i++) {
        text_add_repeated(out, ' ', (depth + 1) * INDENT);
        add_member(out, items.at[i], depth + 1);
        if (is_keyed) {
            OBJCRT_OWNED id value = dictionary_copy_value(collection, items.at[i]);
            text_add_ascii(out, " = ");
            add_member(out, value, depth + 1);
        }
        text_add_ascii(out, is_keyed ? ";\n" : i + 1 < items.count ? ",\n" : "\n");
    }
    text_add_repeated(out, ' ', depth * INDENT);
    text_add_ascii(out, is_keyed ? "}" : is_set ? ")}" : ")");
}

id collection_description(id self, SEL cmd)
{
    RUN(text);
    add_collection(&text, self, 0);
    return string_from_run(text);
}
