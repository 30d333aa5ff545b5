/* list.c: lists of objects, and a collection's members as one. */
#include "array.h"
#include "ordered_set.h"
#include "pointer_list.h"

unsigned long no_mutations;

void list_release(struct vector *list)
{
    if (!vector_leave(list))
        return;
    FREED struct vector *last = list;
    for (size_t i = 0; i < last->count; i++)
        release_member(list_objects(last)[i]);
}

void list_add_all(struct vector **list, const id *objects, size_t count)
{
    vector_reserve(list, sizeof(id), count);
    for (size_t i = 0; i < count; i++) {
        id member = retain_member(objects[i]);
        list_objects(*list)[(*list)->count++] = member;
    }
}

void list_add_copies(struct vector **list, const id *objects, size_t count)
{
    for (size_t i = 0; i < count; i++)
        list_adopt(list, SEND(id, objects[i], "copyWithZone:", (NSZone *)NULL));
}

void list_add_arguments(struct vector **list, id first, va_list *arguments)
{
    for (id object = first; object; object = va_arg(*arguments, id))
        list_add(list, object);
}

id array_from_list(const struct vector *list)
{
    return objc_autorelease(objcrt_array_new(list_objects(list), vector_count(list)));
}

id array_new_taking(struct vector **list)
{
    require_objects(nil, NULL, list_objects(*list), vector_count(*list));
    id array = array_new_adopting(list_objects(*list), vector_count(*list));
    vector_drop(list);
    return array;
}

void require_objects(id self, SEL cmd, const id *objects, size_t count)
{
    require_length(count);
    if (count)
        require_pointer(self, cmd, objects, "the pointer to objects");
    for (size_t i = 0; i < count; i++) {
        if (!objects[i])
            raise_in(self, cmd, NSInvalidArgumentException,
                     "attempt to insert nil object from objects[%zu]", i);
    }
}

static void list_add_by_primitives(struct vector **list, id collection)
{
    bool is_array = is_in_family(collection, OBJCRT_FAMILY_ARRAY) ||
                    is_in_family(collection, OBJCRT_FAMILY_ORDERED_SET);
    bool is_dictionary = !is_array && is_in_family(collection, OBJCRT_FAMILY_DICTIONARY);
    if (!is_array && !is_dictionary && !is_in_family(collection, OBJCRT_FAMILY_SET))
        objcrt_raise(NSInvalidArgumentException, "%s is not a collection",
                     object_getClassName(collection));
    size_t count = SEND(NSUInteger, collection, "count");
    require_length(count);
    SEL primitive = is_dictionary ? OBJCRT_SEL("keyEnumerator") : OBJCRT_SEL("objectEnumerator");
    OBJCRT_OWNED id enumerator =
        is_array ? nil : objc_retain(enumerator_from(collection, primitive));
    for (size_t i = 0; i < count; i++) {
        id member = is_array ? SEND(id, collection, "objectAtIndex:", i)
                             : SEND(id, enumerator, "nextObject");
        if (!member)
            objcrt_raise(NSInternalInconsistencyException,
                         "*** Collection <%s: %p> has a count of %zu but gave nil for member %zu.",
                         object_getClassName(collection), collection, count, i);
        list_add(list, member);
    }
}

/* The storage is a list, or, with this bit set, an immutable array that is retained. */
enum { HOLDS_ARRAY = 1 };

void objcrt_items_open(objcrt_items *items, id collection)
{
    if (is_fixed_array(collection)) {
        const struct array *array = (const void *)objc_retain(collection);
        *items = (objcrt_items){array->objects, array->count, (char *)array + HOLDS_ARRAY};
        return;
    }
    LIST(list);
    if (is_exactly(collection, OBJCRT_CLASS(__NSArrayM))) {
        GUARD(&((struct mutable_array *)collection)->lock);
        list = vector_share(((struct mutable_array *)collection)->list);
    } else if (table_of(collection)) {
        if (objcrt_family_of(collection) == OBJCRT_FAMILY_ORDERED_SET)
            ordered_set_list(collection, &list);
        else
            table_list(TABLE(collection), &list, NULL);
    } else if (!is_exactly(collection, OBJCRT_CLASS(__NSArray0))) {
        list_add_by_primitives(&list, collection);
    }
    *items = (objcrt_items){list_objects(list), vector_count(list), list};
    list = NULL;
}

void objcrt_items_close(objcrt_items *items)
{
    struct vector *storage = items->storage;
    *items = (objcrt_items){0};
    if ((uintptr_t)storage & HOLDS_ARRAY)
        objc_release((id)((char *)storage - HOLDS_ARRAY));
    else
        list_drop(&storage);
}

void items_open_argument(objcrt_items *items, id collection, objcrt_family family, id self, SEL cmd)
{
    if (!collection)
        return;
    require_family(self, cmd, collection, family);
    objcrt_items_open(items, collection);
}

struct watch watch_start(id collection)
{
    const unsigned long *counter = &no_mutations;
    if (is_exactly(collection, OBJCRT_CLASS(__NSArrayM)))
        counter = &((struct mutable_array *)collection)->mutations;
    else if (table_of(collection))
        counter = &TABLE(collection)->mutations;
    else if (is_exactly(collection, OBJCRT_CLASS(__NSCFArray)))
        counter = &POINTER_LIST(collection)->mutations;
    return (struct watch){collection, counter, __atomic_load_n(counter, __ATOMIC_RELAXED)};
}
