/* type.c: interned types, as trees. */
#include "type.h"

#include "interned.h"
#include <string.h>

static struct interned *types;

/* Copies a name into the zeroed space at the end of a type's block. */
static const char *keep_name(objcrt_span name, char **space)
{
    if (name.start == NULL)
        return NULL;
    char *copy = memcpy(*space, name.start, name.length);
    *space += name.length + 1;
    return copy;
}

static void *make_type(const char *text, void *error)
{
    objcrt_encoding parsed;
    const char *end = objcrt_encoding_parse(text, &parsed, error);
    if (end == NULL)
        return NULL;
    if (*end != '\0') {
        objcrt_encoding_reject(error, text, "expected one type, but more follows at position %td",
                               end - text);
        return NULL;
    }

    bool has_members = parsed.kind == OBJCRT_KIND_STRUCT || parsed.kind == OBJCRT_KIND_UNION;
    size_t member_count = has_members ? parsed.count : 0;
    objcrt_type *type =
        zeroed_alloc(sizeof *type + member_count * sizeof(objcrt_member) + parsed.text.length);
    objcrt_member *member = (objcrt_member *)(type + 1);
    char *names = (char *)(member + member_count);
    *type = (objcrt_type){
        .kind = parsed.kind,
        .code = parsed.code,
        .qualifiers = parsed.qualifiers,
        .is_complete = parsed.is_complete,
        .size = parsed.size,
        .alignment = parsed.alignment,
        .count = parsed.count,
        .encoding = text,
        .bare_encoding = strchr(text, parsed.code),
        .name = keep_name(parsed.name, &names),
        .members = has_members ? member : NULL,
    };
    if (parsed.kind == OBJCRT_KIND_BLOCK)
        type->block_types = keep_name(parsed.inner, &names);
    else if (!has_members && parsed.inner.start != NULL)
        type->element = type_from_span(parsed.inner, NULL);
    for (objcrt_field field = {0}; objcrt_encoding_next_field(&parsed, &field);) {
        *member++ = (objcrt_member){type_from_span(field.type.text, NULL),
                                    keep_name(field.name, &names), field.offset, field.bit_offset};
    }
    return type;
}

const objcrt_type *type_from_span(objcrt_span text, objcrt_encoding_error *error)
{
    return interned_get(&types, text, make_type, error);
}

const objcrt_type *objcrt_type_get(const char *text, objcrt_encoding_error *error)
{
    text = text != NULL ? text : "";
    return type_from_span((objcrt_span){text, strlen(text)}, error);
}

/* A pointer to BOOL is either, by the version of clang. */
static bool points_to_char(const objcrt_type *type)
{
    return type->kind == OBJCRT_KIND_STRING || strcmp(type->bare_encoding, "^c") == 0;
}

bool objcrt_type_matches(const objcrt_type *a, const objcrt_type *b)
{
    if (a->kind != b->kind)
        return points_to_char(a) && points_to_char(b);
    objcrt_encoding of_a, of_b;
    return a == b || (objcrt_encoding_parse(a->encoding, &of_a, NULL) &&
                      objcrt_encoding_parse(b->encoding, &of_b, NULL) &&
                      objcrt_encoding_matches(&of_a, &of_b));
}
