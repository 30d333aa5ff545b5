#include "table_classes.h"

struct table *table_of(id object)
{
    for (Class cls = object_getClass(object); cls; cls = cls->superclass) {
        if (cls == OBJCRT_CLASS(__NSDictionaryM) || cls == OBJCRT_CLASS(__NSDictionaryI) ||
            cls == OBJCRT_CLASS(__NSDictionary0) || cls == OBJCRT_CLASS(__NSSetM) ||
            cls == OBJCRT_CLASS(__NSSetI) || cls == OBJCRT_CLASS(NSCountedSet) ||
            cls == OBJCRT_CLASS(NSHashTable) || cls == OBJCRT_CLASS(NSMapTable))
            return TABLE(object);
    }
    return NULL;
}

id column_lend(id owner, struct column column, id pointer)
{
    if (column.holding == HELD_STRONGLY)
        return lend(owner, pointer);
    return column.holding == HELD_WEAKLY ? objc_autoreleaseReturnValue(pointer) : pointer;
}

NSUInteger table_method_count(id self, SEL cmd)
{
    return table_count(TABLE(self));
}

id table_method_member(id self, SEL cmd, id key)
{
    id member = table_copy_key(TABLE(self), key);
    return column_lend(self, TABLE(self)->keys, member);
}

id table_method_value(id self, SEL cmd, id key)
{
    id value = table_copy_value(TABLE(self), key);
    return column_lend(self, TABLE(self)->values, value);
}

/* A function of its own, as a local whose address is taken would stop the caller's tail call. */
static id copy_first_key(id self)
{
    return table_copy_next(TABLE(self), &(size_t){0}, false);
}

id table_method_any_key(id self, SEL cmd)
{
    id key = copy_first_key(self);
    return column_lend(self, TABLE(self)->keys, key);
}

id table_method_key_enumerator(id self, SEL cmd)
{
    return table_enumerator(self, false);
}

id table_method_value_enumerator(id self, SEL cmd)
{
    return table_enumerator(self, true);
}

/* Strong and opaque keys go out in batches. A weak one must be kept alive, which the pool does. */
NSUInteger table_method_fast_enumerate(id self, SEL cmd, NSFastEnumerationState *state, id *buffer,
                                       NSUInteger capacity)
{
    require_pointer(self, cmd, state, "the state");
    require_pointer(self, cmd, buffer, "the buffer");
    struct table *table = TABLE(self);
    state->itemsPtr = buffer;
    state->mutationsPtr = &table->mutations;
    if (!table_is_weak(table))
        return table_peek_keys(table, &state->state, buffer, capacity);
    id key = capacity ? table_copy_next(table, &state->state, false) : nil;
    if (key)
        buffer[0] = column_lend(self, table->keys, key);
    return key != nil;
}

void table_method_clear(id self, SEL cmd)
{
    table_clear(TABLE(self));
}

void table_method_dealloc(id self, SEL cmd)
{
    table_destroy(TABLE(self));
    instance_finish(self);
}
