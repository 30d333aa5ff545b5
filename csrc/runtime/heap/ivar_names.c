#include "runtime/heap/ivar_names.h"

#include "runtime/classes/ivars.h"
#include "runtime/heap/places.h"
#include <objcrt/encoding.h>

#define FOR_EACH_IVAR(ivar, leaf)                                                                  \
    FOR_EACH_ANCESTOR (owner, leaf)                                                                \
        FOR_EACH_ENTRY (struct objc_ivar, ivar, class_ro(owner)->ivars)                            \
            if (ivar->offset && ivar->name)

/* The fields of a C++ template are its library's business. */
static void write_members(FILE *text, objcrt_encoding type, size_t offset)
{
    objcrt_encoding element;
    if (type.kind == OBJCRT_KIND_ARRAY && objcrt_encoding_parse(type.inner.start, &element, NULL) &&
        element.size) {
        (void)fprintf(text, "[%zu]", offset / element.size);
        write_members(text, element, offset % element.size);
    }
    if (type.kind != OBJCRT_KIND_STRUCT || memchr(type.name.start, '<', type.name.length))
        return;
    for (objcrt_field field = {0}; objcrt_encoding_next_field(&type, &field);)
        if (offset - field.offset < field.type.size && field.name.length) {
            (void)fprintf(text, ".%.*s", (int)field.name.length, field.name.start);
            write_members(text, field.type, offset - field.offset);
        }
}

static void name_word(objcrt_heap *heap, objcrt_reference *reference, Ivar ivar, size_t offset)
{
    char *name;
    size_t length;
    FILE *text = report_open(&name, &length);
    (void)fputs(ivar->name, text);
    objcrt_encoding type;
    /* An encoding does not tell of packing, but then the sizes differ. */
    if (ivar->type && objcrt_encoding_parse(ivar->type, &type, NULL) && type.size == ivar->size)
        write_members(text, type, offset);
    (void)fclose(text);
    objcrt_map_set(&heap->texts, name, name);
    reference->name = name;
    reference->place = 0;
}

void name_by_ivar(objcrt_heap *heap, objcrt_edge *guess, Class cls)
{
    FOR_EACH_IVAR (ivar, cls) {
        size_t offset = guess->reference.place - (size_t)*ivar->offset;
        if (offset < ivar->size) {
            name_word(heap, &guess->reference, ivar, offset);
            guess->kind = OBJCRT_EDGE_IVAR;
            guess->is_doubtful |=
                class_ro(owner)->flags & OBJCRT_RO_IS_ARC && ivar->type && ivar->type[0] == '@';
            return;
        }
    }
}

void name_by_field(objcrt_heap *heap, objcrt_reference *reference, Class cls)
{
    FOR_EACH_IVAR (ivar, cls)
        if (ivar->size > sizeof(id) && ivar->type && strchr("{[", ivar->type[0]) &&
            strcmp(ivar->name, reference->name) == 0) {
            name_word(heap, reference, ivar, reference->place * sizeof(id));
            return;
        }
}
