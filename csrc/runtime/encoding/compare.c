/* compare.c: whether two encodings describe the same type. */
#include <objcrt/encoding.h>
#include <string.h>

static bool is_anonymous(objcrt_span tag)
{
    return tag.length == 0 || (tag.length == 1 && tag.start[0] == '?');
}

static bool tags_match(objcrt_span a, objcrt_span b)
{
    return is_anonymous(a) || is_anonymous(b) ||
           (a.length == b.length && memcmp(a.start, b.start, a.length) == 0);
}

static bool fields_match(const objcrt_encoding *a, const objcrt_encoding *b)
{
    objcrt_field of_a = {0}, of_b = {0};
    while (objcrt_encoding_next_field(a, &of_a) && objcrt_encoding_next_field(b, &of_b)) {
        if (!objcrt_encoding_matches(&of_a.type, &of_b.type))
            return false;
    }
    return true;
}

static bool elements_match(const objcrt_encoding *a, const objcrt_encoding *b)
{
    objcrt_encoding of_a, of_b;
    return objcrt_encoding_parse(a->inner.start, &of_a, NULL) != NULL &&
           objcrt_encoding_parse(b->inner.start, &of_b, NULL) != NULL &&
           objcrt_encoding_matches(&of_a, &of_b);
}

bool objcrt_encoding_matches(const objcrt_encoding *a, const objcrt_encoding *b)
{
    if (a->kind != b->kind || a->size != b->size || a->count != b->count)
        return false;
    switch (a->kind) {
    case OBJCRT_KIND_STRUCT:
    case OBJCRT_KIND_UNION:
        return tags_match(a->name, b->name) && fields_match(a, b);
    case OBJCRT_KIND_ARRAY:
    case OBJCRT_KIND_COMPLEX:
        return elements_match(a, b);
    default:
        return true;
    }
}
