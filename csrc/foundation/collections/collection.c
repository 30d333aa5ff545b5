/* collection.c: methods that several kinds of collection have. */
#include "calling/checked_call.h"
#include "calling/hosted.h"
#include "table_classes.h"

static id init_with(id self, const id *objects, size_t count)
{
    return SEND(id, self, "initWithObjects:count:", objects, count);
}

id init_with_members(id self, SEL cmd, id collection, objcrt_family family, bool copies)
{
    CONSUME_SELF;
    OBJCRT_CLEANUP(objcrt_items_close) objcrt_items items = {0};
    items_open_argument(&items, collection, family, self, cmd);
    LIST(copied);
    list_add_copies(&copied, items.at, copies ? items.count : 0);
    return init_with(take(&consumed), copies ? list_objects(copied) : items.at, items.count);
}

id collection_init_with_arguments(id self, SEL cmd, id first, ...)
{
    ARGUMENT_LIST(list, first);
    return init_with(self, list_objects(list), vector_count(list));
}

id collection_with_arguments(id cls, SEL cmd, id first, ...)
{
    ARGUMENT_LIST(list, first);
    return objc_autorelease(
        init_with(objc_alloc((Class)cls), list_objects(list), vector_count(list)));
}

id collection_with_object(id cls, SEL cmd, id object)
{
    return objc_autorelease(init_with(objc_alloc((Class)cls), &object, 1));
}

static id joined_with(id self, const id *objects, size_t count)
{
    OBJCRT_ITEMS(items, self);
    VECTOR(all);
    vector_append(&all, sizeof(id), items.at, items.count);
    vector_append(&all, sizeof(id), objects, count);
    if (objcrt_family_of(self) == OBJCRT_FAMILY_SET)
        return objc_autorelease(objcrt_set_new(list_objects(all), vector_count(all)));
    return array_from_list(all);
}

id collection_adding(id self, SEL cmd, id object)
{
    require_pointer(self, cmd, object, "object");
    return joined_with(self, &object, 1);
}

id collection_adding_array(id self, SEL cmd, id other)
{
    ITEMS_OF(items, other, ARRAY);
    return joined_with(self, items.at, items.count);
}

id collection_adding_set(id self, SEL cmd, id other)
{
    ITEMS_OF(items, other, SET);
    return joined_with(self, items.at, items.count);
}

void collection_perform_with(id self, SEL cmd, SEL selector, id argument)
{
    require_pointer(self, cmd, selector, "the selector");
    OBJCRT_ITEMS(items, self);
    perform_selector_on_each(items.at, items.count, selector, argument);
}

void collection_perform(id self, SEL cmd, SEL selector)
{
    collection_perform_with(self, cmd, selector, nil);
}
