/* spelling.c: declarations from type encodings.
 *
 * C writes a type around its name, so each type has a part that goes before and one that goes
 * after. */
#include "runtime/support/basics.h"
#include <objcrt/encoding.h>
#include <objcrt/spelling.h>
#include <stdio.h>

struct writer {
    FILE *stream;
    char *text;
    size_t length;
    char last;
};

static void begin(struct writer *out)
{
    *out = (struct writer){0};
    if ((out->stream = open_memstream(&out->text, &out->length)) == NULL)
        halt("out of memory while spelling a type");
}

static char *finish(struct writer *out)
{
    if (fclose(out->stream) != 0 || out->text == NULL)
        halt("out of memory while spelling a type");
    return out->text;
}

static void put_span(struct writer *out, objcrt_span span)
{
    if (span.length && fwrite(span.start, span.length, 1, out->stream))
        out->last = span.start[span.length - 1];
}

static void put(struct writer *out, const char *text)
{
    put_span(out, (objcrt_span){text, strlen(text)});
}

static void put_number(struct writer *out, size_t number)
{
    char digits[24];
    put_span(out, (objcrt_span){digits, (size_t)snprintf(digits, sizeof digits, "%zu", number)});
}

/* Puts a space in front, if the text would otherwise run into a type's last word. */
static void put_apart(struct writer *out, objcrt_span text)
{
    if (text.length && out->last && !strchr(" *(^", out->last))
        put(out, " ");
    put_span(out, text);
}

#define SPAN(text) ((objcrt_span){(text), strlen(text)})

static const char *scalar_name(char code)
{
    static const char *const names[128] = {['v'] = "void",         ['B'] = "bool",
                                           ['c'] = "BOOL",         ['C'] = "unsigned char",
                                           ['s'] = "short",        ['S'] = "unsigned short",
                                           ['i'] = "int",          ['I'] = "unsigned int",
                                           ['l'] = "int",          ['L'] = "unsigned int",
                                           ['q'] = "long",         ['Q'] = "unsigned long",
                                           ['t'] = "__int128",     ['T'] = "unsigned __int128",
                                           ['f'] = "float",        ['d'] = "double",
                                           ['D'] = "long double",  ['#'] = "Class",
                                           [':'] = "SEL",          ['*'] = "char *",
                                           ['b'] = "unsigned int", ['?'] = "void",
                                           [' '] = "_Float16"};
    return names[code & 127];
}

static void put_qualifiers(struct writer *out, unsigned qualifiers)
{
    static const char *const words[] = {"const ",  "in ",    "inout ",  "out ",
                                        "bycopy ", "byref ", "oneway ", "_Atomic "};
    for (size_t bit = COUNT_OF(words); bit-- > 0;)
        if (qualifiers >> bit & 1)
            put(out, words[bit]);
}

/* The name is "Class<One><Other>", where either half may be missing. */
static void put_object(struct writer *out, objcrt_span name)
{
    bool has_class = name.length && name.start[0] != '<';
    put(out, has_class ? "" : "id");
    for (size_t i = 0; i < name.length; i++) {
        bool is_between = name.start[i] == '>' && i + 1 < name.length && name.start[i + 1] == '<';
        put_span(out, is_between ? SPAN(", ") : (objcrt_span){name.start + i, 1});
        i += is_between;
    }
    put(out, has_class ? " *" : "");
}

static void put_variable(struct writer *out, const objcrt_encoding *type, objcrt_span name);

static void put_aggregate(struct writer *out, const objcrt_encoding *type)
{
    put(out, type->kind == OBJCRT_KIND_STRUCT ? "struct " : "union ");
    if (type->name.length && type->name.start[0] != '?') {
        put_span(out, type->name);
        return;
    }
    put(out, "{ ");
    for (objcrt_field field = {0}; objcrt_encoding_next_field(type, &field);) {
        put_variable(out, &field.type, field.name);
        put(out, "; ");
    }
    put(out, "}");
}

/* What a pointer points to, an array's element or a block's result. Its text is a copy, which ends
 * where the type does, so that the name of the next field cannot pass for a class's. */
struct inner {
    char *text;
    const char *rest;
    objcrt_encoding type;
};

static void inner_free(struct inner *inner)
{
    free(inner->text);
}

static struct inner inner_of(const objcrt_encoding *type)
{
    struct inner inner = {0};
    bool has_one = type->kind != OBJCRT_KIND_STRUCT && type->kind != OBJCRT_KIND_UNION;
    if (has_one && type->inner.length) {
        inner.text =
            memcpy(checked_calloc(type->inner.length + 1), type->inner.start, type->inner.length);
        inner.rest = objcrt_encoding_next(inner.text, &inner.type, NULL);
    }
    return inner;
}

static bool needs_parentheses(const objcrt_encoding *target)
{
    return target->kind == OBJCRT_KIND_ARRAY || target->code == '?';
}

static void put_before(struct writer *out, const objcrt_encoding *type)
{
    struct inner inner OBJCRT_CLEANUP(inner_free) = inner_of(type);
    put_qualifiers(out, type->qualifiers);
    if (type->kind == OBJCRT_KIND_COMPLEX)
        put(out, "_Complex ");
    if (inner.rest)
        put_before(out, &inner.type);

    if (type->kind == OBJCRT_KIND_POINTER)
        put_apart(out, SPAN(needs_parentheses(&inner.type) ? "(*" : "*"));
    else if (type->kind == OBJCRT_KIND_BLOCK)
        put_apart(out, SPAN(inner.rest ? "(^" : "id /* block */"));
    else if (type->kind == OBJCRT_KIND_OBJECT)
        put_object(out, type->name);
    else if (type->kind == OBJCRT_KIND_STRUCT || type->kind == OBJCRT_KIND_UNION)
        put_aggregate(out, type);
    else if (inner.rest == NULL)
        put(out, scalar_name(type->code));
}

/* The first argument in a block's signature is the block itself. */
static void put_block_arguments(struct writer *out, const char *rest)
{
    objcrt_encoding argument;
    put(out, ")(");
    size_t count = 0;
    for (; *rest && (rest = objcrt_encoding_next(rest, &argument, NULL)); count++) {
        put(out, count > 1 ? ", " : "");
        if (count)
            put_variable(out, &argument, SPAN(""));
    }
    put(out, count > 1 ? ")" : "void)");
}

static void put_after(struct writer *out, const objcrt_encoding *type)
{
    struct inner inner OBJCRT_CLEANUP(inner_free) = inner_of(type);
    if (type->kind == OBJCRT_KIND_POINTER && needs_parentheses(&inner.type)) {
        put(out, inner.type.code == '?' ? ")()" : ")");
    } else if (type->kind == OBJCRT_KIND_BLOCK && inner.rest) {
        put_block_arguments(out, inner.rest);
    } else if (type->kind == OBJCRT_KIND_ARRAY || type->kind == OBJCRT_KIND_BITFIELD) {
        put(out, type->kind == OBJCRT_KIND_ARRAY ? "[" : " : ");
        put_number(out, type->count);
        put(out, type->kind == OBJCRT_KIND_ARRAY ? "]" : "");
    }
    if (inner.rest)
        put_after(out, &inner.type);
}

static void put_variable(struct writer *out, const objcrt_encoding *type, objcrt_span name)
{
    put_before(out, type);
    put_apart(out, name);
    put_after(out, type);
}

/* Spells the type at *cursor and moves past it. The cursor is null after the last good one. */
static void put_next(struct writer *out, const char **cursor, const char *name)
{
    objcrt_encoding type;
    if (*cursor && (*cursor = objcrt_encoding_next(*cursor, &type, NULL))) {
        put_variable(out, &type, SPAN(name));
    } else {
        put(out, "?");
        put_apart(out, SPAN(name));
    }
}

char *objcrt_spell_variable(const char *encoding, const char *name)
{
    struct writer out;
    begin(&out);
    put_next(&out, &encoding, name);
    return finish(&out);
}

char *objcrt_spell_method(const char *name, const char *types, bool is_class_method)
{
    struct writer out;
    begin(&out);
    put(&out, is_class_method ? "+ (" : "- (");
    put_next(&out, &types, "");
    put(&out, ")");
    objcrt_encoding hidden;
    for (int i = 0; i < 2 && types; i++)
        types = objcrt_encoding_next(types, &hidden, NULL);
    const char *colon;
    for (size_t number = 1; (colon = strchr(name, ':')); number++, name = colon + 1) {
        put(&out, number > 1 ? " " : "");
        put_span(&out, (objcrt_span){name, (size_t)(colon - name)});
        put(&out, ":(");
        put_next(&out, &types, "");
        put(&out, ")arg");
        put_number(&out, number);
    }
    put(&out, name);
    put(&out, ";");
    return finish(&out);
}

static const char *attribute_word(const char *name)
{
    static const char *const words[128] = {
        ['R'] = "readonly",  ['C'] = "copy",    ['&'] = "strong", ['W'] = "weak",
        ['N'] = "nonatomic", ['G'] = "getter=", ['S'] = "setter="};
    return name[0] > 0 && name[1] == '\0' ? words[name[0] & 127] : NULL;
}

char *objcrt_spell_property(objc_property_t property, bool is_class_property)
{
    struct writer out;
    begin(&out);
    put(&out, is_class_property ? "@property (class" : "@property ");
    bool is_open = is_class_property;
    const char *encoding = NULL;
    objc_property_attribute_t *attributes = property_copyAttributeList(property, NULL);
    for (objc_property_attribute_t *each = attributes; each && each->name; each++) {
        const char *word = attribute_word(each->name);
        if (strcmp(each->name, "T") == 0)
            encoding = each->value;
        if (word == NULL)
            continue;
        put(&out, is_open ? ", " : "(");
        put(&out, word);
        put(&out, each->value);
        is_open = true;
    }
    put(&out, is_open ? ") " : "");
    put_next(&out, &encoding, property_getName(property));
    put(&out, ";");
    free(attributes);
    return finish(&out);
}
