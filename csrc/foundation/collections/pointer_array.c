/* pointer_array.c: NSPointerArray. It is a table from places to pointers, which already knows each
 * way of holding them. A place that holds null has no entry. */
#include "table_classes.h"

struct pointer_array {
    Class isa;
    struct table table;
    _Atomic size_t count;
};

#define COUNT(object) (((struct pointer_array *)(object))->count)
#define PLACE(index) ((id)(uintptr_t)((index) + 1))

/* The keys are set up on use, so that an instance that is all zeros is valid. */
static struct table *places_of(id self)
{
    struct table *table = TABLE(self);
    if (!table->keys.is_raw)
        table->keys = (struct column){HELD_OPAQUELY, .by_address = true, .is_raw = true};
    return table;
}

static id pointers_init(id self, SEL cmd, NSPointerFunctionsOptions options)
{
    CONSUME_SELF;
    table_choose_columns(self, cmd, NSPointerFunctionsOpaquePersonality, options);
    return take(&consumed);
}

/* Declares `name`, the pointer at an index, which stays alive to the end of the scope. */
#define POINTER_AT(name, array, index)                                                             \
    id name = table_copy_value(places_of(array), PLACE(index));                                    \
    OBJCRT_OWNED id name##_owned = TABLE(array)->values.holding == HELD_OPAQUELY ? nil : name

static void store(id self, size_t index, id pointer)
{
    if (pointer)
        table_put(places_of(self), PLACE(index), pointer);
    else
        table_remove(places_of(self), PLACE(index));
}

static void move(id self, size_t to, size_t from)
{
    POINTER_AT(pointer, self, from);
    store(self, to, pointer);
}

static void require_index(id self, SEL cmd, size_t index, size_t limit)
{
    if (index >= limit)
        raise_bad_index(self, cmd, index, COUNT(self));
}

static NSUInteger pointers_count(id self, SEL cmd)
{
    return COUNT(self);
}

static void pointers_set_count(id self, SEL cmd, NSUInteger count)
{
    require_length(count);
    for (size_t i = COUNT(self); i > count && TABLE(self)->entries; i--)
        store(self, i - 1, nil);
    COUNT(self) = count;
}

static void *pointers_at(id self, SEL cmd, NSUInteger index)
{
    require_index(self, cmd, index, COUNT(self));
    POINTER_AT(pointer, self, index);
    if (TABLE(self)->values.holding == HELD_WEAKLY)
        objc_autorelease(take(&pointer_owned));
    return pointer;
}

static void pointers_insert(id self, SEL cmd, void *pointer, NSUInteger index)
{
    size_t count = COUNT(self);
    require_index(self, cmd, index, count + 1);
    require_length(count + 1);
    for (size_t i = count; i > index; i--)
        move(self, i, i - 1);
    store(self, index, pointer);
    COUNT(self) = count + 1;
}

static void pointers_add(id self, SEL cmd, void *pointer)
{
    pointers_insert(self, cmd, pointer, COUNT(self));
}

static void pointers_replace(id self, SEL cmd, NSUInteger index, void *pointer)
{
    require_index(self, cmd, index, COUNT(self));
    store(self, index, pointer);
}

static void pointers_remove(id self, SEL cmd, NSUInteger index)
{
    size_t count = COUNT(self);
    require_index(self, cmd, index, count);
    POINTER_AT(removed, self, index); /* so that its dealloc finds the array in order */
    for (size_t i = index + 1; i < count; i++)
        move(self, i - 1, i);
    pointers_set_count(self, cmd, count - 1);
}

static void pointers_compact(id self, SEL cmd)
{
    size_t kept = 0;
    for (size_t i = 0; i < COUNT(self); i++) {
        POINTER_AT(pointer, self, i);
        if (pointer && kept++ != i)
            store(self, kept - 1, pointer);
    }
    pointers_set_count(self, cmd, kept);
}

static id pointers_all_objects(id self, SEL cmd)
{
    if (TABLE(self)->values.is_raw)
        raise_in(self, cmd, NSInvalidArgumentException, "the pointers are not objects");
    LIST(list);
    for (size_t i = 0; i < COUNT(self); i++) {
        POINTER_AT(object, self, i);
        if (object)
            list_add(&list, object);
    }
    return array_from_list(list);
}

static id pointers_copy(id self, SEL cmd, NSZone *zone)
{
    OBJCRT_OWNED id copy = instance_new(OBJCRT_CLASS(NSPointerArray), 0);
    TABLE(copy)->values = TABLE(self)->values;
    for (size_t i = 0; i < COUNT(self); i++) {
        POINTER_AT(pointer, self, i);
        pointers_add(copy, cmd, pointer);
    }
    return take(&copy);
}

static NSUInteger pointers_enumerate(id self, SEL cmd, NSFastEnumerationState *state, id *buffer,
                                     NSUInteger capacity)
{
    require_pointer(self, cmd, state, "the state");
    require_pointer(self, cmd, buffer, "the buffer");
    if (state->state >= COUNT(self) || capacity == 0)
        return 0;
    /* Not the table's counter, which also moves when a dead member is swept out. */
    state->mutationsPtr = (unsigned long *)&COUNT(self);
    state->itemsPtr = buffer;
    buffer[0] = pointers_at(self, cmd, state->state++);
    return 1;
}

static id pointers_with_options(id cls, SEL cmd, NSPointerFunctionsOptions options)
{
    return objc_autorelease(SEND(id, objc_alloc((Class)cls), "initWithOptions:", options));
}

static id pointers_strong(id cls, SEL cmd)
{
    return pointers_with_options(cls, cmd, NSPointerFunctionsStrongMemory);
}

static id pointers_weak(id cls, SEL cmd)
{
    return pointers_with_options(cls, cmd, NSPointerFunctionsWeakMemory);
}

OBJCRT_DEFINE_CLASS(NSPointerArray, NSObject, sizeof(struct pointer_array),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithOptions:", "@@:Q", pointers_init),
         METHOD("count", "Q@:", pointers_count),
         METHOD("setCount:", "v@:Q", pointers_set_count),
         METHOD("allObjects", "@@:", pointers_all_objects),
         METHOD("pointerAtIndex:", "^v@:Q", pointers_at),
         METHOD("addPointer:", "v@:^v", pointers_add, .opaque = ARG(2)),
         METHOD("insertPointer:atIndex:", "v@:^vQ", pointers_insert, .opaque = ARG(2)),
         METHOD("replacePointerAtIndex:withPointer:", "v@:Q^v", pointers_replace, .opaque = ARG(3)),
         METHOD("removePointerAtIndex:", "v@:Q", pointers_remove),
         METHOD("compact", "v@:", pointers_compact),
         COPY_METHOD(pointers_copy),
         FAST_ENUMERATION_METHOD(pointers_enumerate),
         TABLE_DEALLOC_METHOD),
     .properties = OBJCRT_PROPERTIES({"count", "TQ"}, COPY_PROPERTY("allObjects", NSArray)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, OBJCRT_PROTOCOL_DATA(NSFastEnumeration))),
    (.methods = OBJCRT_METHODS(
         METHOD("pointerArrayWithOptions:", "@@:Q", pointers_with_options),
         METHOD("strongObjectsPointerArray", "@@:", pointers_strong),
         METHOD("weakObjectsPointerArray", "@@:", pointers_weak))));
