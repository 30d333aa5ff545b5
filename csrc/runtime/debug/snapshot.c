#include "runtime/debug/snapshot.h"

#include <objcrt/instances.h>
#include <stdio.h>

void put_item(objcrt_snapshot *out, objcrt_item_kind kind, const char *field, uint64_t number,
              const char *text)
{
    if (kind == OBJCRT_ITEM_TEXT && text == NULL)
        kind = OBJCRT_ITEM_NOTHING;
    vector_push(out, (objcrt_item){kind, field, number, text ? checked_strdup(text) : NULL});
}

void put_bit_names(objcrt_snapshot *out, const char *field, uint64_t bits,
                   const struct bit_name *names)
{
    BEGIN_LIST(field);
    for (; names->name; names++)
        if (bits & names->bit)
            PUT_TEXT(NULL, names->name);
    END();
}

void put_contents(objcrt_snapshot *out, const void *bytes, size_t size)
{
    enum { MOST_BYTES = 256 };
    uint8_t copy[MOST_BYTES];
    char text[2 * MOST_BYTES + 1] = "";
    size = platform_read(copy, bytes, size < MOST_BYTES ? size : MOST_BYTES);
    for (size_t i = 0; i < size; i++)
        (void)snprintf(text + 2 * i, 3, "%02x", copy[i]);
    PUT_TEXT("contents", text);
}

void objcrt_snapshot_clear(objcrt_snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->count; i++)
        free(snapshot->items[i].text);
    vector_clear(snapshot);
}

const char *referent_class_name(id object, bool is_owned)
{
    if (object == nil || !(is_owned || is_tagged(object) || objcrt_instance_is_live(object)))
        return NULL;
    Class cls = class_of(object);
    return cls ? class_name(cls) : NULL;
}

Class objcrt_peek_class_named(const char *name)
{
    HOLD(&runtime_lock);
    return class_named_locked(name);
}

Class objcrt_peek_class_of(id object)
{
    return class_of(object);
}
