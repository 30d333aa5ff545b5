/* collection.c: methods that several kinds of collection have. */
#include "table.h"
#include <objcrt/signature.h>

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
    return init_with(self, list_objects(list), run_count(list));
}

id collection_with_arguments(id cls, SEL cmd, id first, ...)
{
    ARGUMENT_LIST(list, first);
    return objc_autorelease(init_with(objc_alloc((Class)cls), list_objects(list), run_count(list)));
}

id collection_with_object(id cls, SEL cmd, id object)
{
    return objc_autorelease(init_with(objc_alloc((Class)cls), &object, 1));
}

static id joined_with(id self, const id *objects, size_t count)
{
    OBJCRT_ITEMS(items, self);
    RUN(all);
    run_append(&all, sizeof(id), items.at, items.count);
    run_append(&all, sizeof(id), objects, count);
    if (objcrt_family_of(self) == OBJCRT_FAMILY_SET)
        return objc_autorelease(objcrt_set_new(list_objects(all), run_count(all)));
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

static NSUInteger shallow_hash(id member)
{
    objcrt_family family = objcrt_family_of(member);
    return family == OBJCRT_FAMILY_STRING || family == OBJCRT_FAMILY_NUMBER ? objcrt_hash(member)
                                                                            : 0;
}

NSUInteger collection_hash(id self, SEL cmd)
{
    enum { MAX_HASHED = 32 };
    NSUInteger hash = SEND(NSUInteger, self, "count");
    if (hash > MAX_HASHED)
        return hash;
    objcrt_family family = objcrt_family_of(self);
    OBJCRT_ITEMS(items, self);
    for (size_t i = 0; i < items.count; i++) {
        NSUInteger partner = family == OBJCRT_FAMILY_ARRAY ? i : 0;
        if (family == OBJCRT_FAMILY_DICTIONARY) {
            OBJCRT_OWNED id value = dictionary_copy_value(self, items.at[i]);
            partner = shallow_hash(value);
        }
        hash += hash_mix(hash_mix(0, partner), shallow_hash(items.at[i]));
    }
    return hash;
}

void require_object_method(id self, SEL cmd, id object, SEL selector)
{
    require_pointer(self, cmd, selector, "the selector");
    const char *name = sel_getName(selector);
    bool is_initializer = strncmp(name, "init", 4) == 0 && !(name[4] >= 'a' && name[4] <= 'z');
    if (is_initializer || objcrt_variadics_of(selector) != OBJCRT_NOT_VARIADIC)
        raise_in(self, cmd, NSInvalidArgumentException, "%s must be sent directly: it %s", name,
                 is_initializer ? "uses up a reference" : "is variadic");
    Method method = class_getInstanceMethod(object_getClass(object), selector);
    const char *types = method ? method_getTypeEncoding(method) : NULL;
    const objcrt_signature *signature = types ? objcrt_signature_get(types, NULL) : NULL;
    if (!signature)
        return;
    bool fits = !signature->is_stret && signature->result.size <= 2 * sizeof(id) &&
                signature->result.type->code != 'D' && signature->argument_count <= 3;
    for (size_t i = 2; fits && i < signature->argument_count; i++)
        fits = signature->arguments[i].type->kind == OBJCRT_KIND_OBJECT;
    if (!fits)
        raise_in(self, cmd, NSInvalidArgumentException,
                 "-[%s %s], of type %s, cannot be sent with one object",
                 object_getClassName(object), sel_getName(selector), types);
}

/* Compiled code may pass anything that fits in a register; a host is held to objects. */
void collection_perform_with(id self, SEL cmd, SEL selector, id argument)
{
    require_pointer(self, cmd, selector, "the selector");
    bool is_checked = objcrt_has_host_state(self);
    OBJCRT_ITEMS(items, self);
    for (size_t i = 0; is_checked && i < items.count; i++) {
        if (i == 0 || object_getClass(items.at[i]) != object_getClass(items.at[i - 1]))
            require_object_method(self, cmd, items.at[i], selector);
    }
    for (size_t i = 0; i < items.count; i++)
        OBJCRT_SEND_AS(void (*)(id, SEL, id))(items.at[i], selector, argument);
}

void collection_perform(id self, SEL cmd, SEL selector)
{
    collection_perform_with(self, cmd, selector, nil);
}
