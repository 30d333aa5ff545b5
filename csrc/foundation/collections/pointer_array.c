/* pointer_array.c: NSPointerArray. */
#include "pointer_list.h"

static struct column *column_of(id self)
{
    return &POINTER_LIST(self)->column;
}

static void set_column(id self, SEL cmd, struct column column)
{
    GUARD(&POINTER_LIST(self)->lock);
    if (POINTER_LIST(self)->mutations)
        raise_in(self, cmd, NSInvalidArgumentException, "the array is already in use");
    *column_of(self) = column;
}

static id pointers_init(id self, SEL cmd, NSPointerFunctionsOptions options)
{
    CONSUME_SELF;
    set_column(self, cmd, column_with_options(self, cmd, options));
    return take(&consumed);
}

static id pointers_init_with_functions(id self, SEL cmd, id functions)
{
    CONSUME_SELF;
    set_column(self, cmd, column_with_functions(self, cmd, functions));
    return take(&consumed);
}

static id pointers_functions(id self, SEL cmd)
{
    return column_functions(column_of(self));
}

static void pointers_set_count(id self, SEL cmd, NSUInteger count)
{
    size_t old = pointer_list_count(self, cmd), kept = MIN(old, count);
    pointer_list_replace(self, cmd, NSMakeRange(kept, old - kept), NULL, count - kept);
}

static void *pointers_at(id self, SEL cmd, NSUInteger index)
{
    CELL_COPY(pointer, column_of(self), pointer_list_copy(self, cmd, index));
    if (column_of(self)->holding == HELD_WEAKLY)
        objc_autorelease(take(&pointer_owned));
    return pointer;
}

static void put(id self, SEL cmd, NSRange range, id pointer)
{
    if (guards_unretained(self) && !POINTER_LIST(self)->places)
        column_require_fit_for_host(column_of(self), self, cmd);
    pointer_list_replace(self, cmd, range, pointer ? &pointer : NULL, 1);
}

/* NSNotFound would be taken for the end. */
static NSRange range_at(NSUInteger index, NSUInteger length)
{
    return NSMakeRange(MIN(index, (NSUInteger)NSNotFound - 1), length);
}

static void pointers_insert(id self, SEL cmd, void *pointer, NSUInteger index)
{
    put(self, cmd, range_at(index, 0), pointer);
}

static void pointers_add(id self, SEL cmd, void *pointer)
{
    put(self, cmd, NSMakeRange(NSNotFound, 0), pointer);
}

static void pointers_replace(id self, SEL cmd, NSUInteger index, void *pointer)
{
    put(self, cmd, range_at(index, 1), pointer);
}

static void pointers_remove(id self, SEL cmd, NSUInteger index)
{
    pointer_list_replace(self, cmd, range_at(index, 1), NULL, 0);
}

/* Past this there are only nulls. */
static size_t stored_count(id self)
{
    GUARD(&POINTER_LIST(self)->lock);
    return vector_count(POINTER_LIST(self)->places);
}

static id pointers_all_objects(id self, SEL cmd)
{
    if (column_of(self)->is_raw)
        raise_in(self, cmd, NSInvalidArgumentException, "the pointers are not objects");
    LIST(list);
    for (size_t i = 0; i < stored_count(self); i++) {
        CELL_COPY(object, column_of(self), pointer_list_copy(self, cmd, i));
        if (object)
            list_add(&list, object);
    }
    return array_from_list(list);
}

static id pointers_copy(id self, SEL cmd, NSZone *zone)
{
    OBJCRT_OWNED id copy = instance_new(OBJCRT_CLASS(NSPointerArray), 0);
    *column_of(copy) = *column_of(self);
    for (size_t i = 0; i < stored_count(self); i++) {
        CELL_COPY(pointer, column_of(self), pointer_list_copy(self, cmd, i));
        pointers_add(copy, cmd, pointer);
    }
    pointers_set_count(copy, cmd, pointer_list_count(self, cmd));
    return take(&copy);
}

static BOOL pointers_are_equal(id self, SEL cmd, id other)
{
    if (self == other || !is_instance_of(other, OBJCRT_CLASS(NSPointerArray)))
        return self == other;
    const struct column *column = column_of(self), *theirs = column_of(other);
    if (pointer_list_count(self, cmd) != pointer_list_count(other, cmd) ||
        column->is_raw != theirs->is_raw || column->by_address != theirs->by_address ||
        column->callbacks != theirs->callbacks)
        return NO;
    NESTING(self, other);
    for (size_t i = 0; i < MAX(stored_count(self), stored_count(other)); i++) {
        CELL_COPY(a, column, pointer_list_copy(self, cmd, i));
        CELL_COPY(b, theirs, pointer_list_copy(other, cmd, i));
        /* An unretained object may be dead, so it is sent nothing. */
        bool is_safe = column->callbacks ||
                       (column->holding != HELD_OPAQUELY && theirs->holding != HELD_OPAQUELY);
        if (is_safe ? !column_equal(column, self, a, b) : a != b)
            return NO;
    }
    return YES;
}

DEFINE_FACTORY(pointers_with_options, "initWithOptions:")
DEFINE_FACTORY(pointers_with_functions, "initWithPointerFunctions:")

static id pointers_strong(id cls, SEL cmd)
{
    return pointers_with_options(cls, cmd, NSPointerFunctionsStrongMemory, 0, 0);
}

static id pointers_weak(id cls, SEL cmd)
{
    return pointers_with_options(cls, cmd, NSPointerFunctionsWeakMemory, 0, 0);
}

OBJCRT_DEFINE_CLASS(NSPointerArray, NSObject, sizeof(struct pointer_list),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithOptions:", "@@:Q", pointers_init),
         METHOD("initWithPointerFunctions:", "@@:@", pointers_init_with_functions),
         METHOD("pointerFunctions", "@@:", pointers_functions),
         METHOD("count", "Q@:", pointer_list_count, .leaf = true),
         METHOD("setCount:", "v@:Q", pointers_set_count),
         METHOD("allObjects", "@@:", pointers_all_objects),
         METHOD("pointerAtIndex:", "^v@:Q", pointers_at),
         METHOD("addPointer:", "v@:^v", pointers_add, .opaque = ARG(2)),
         METHOD("insertPointer:atIndex:", "v@:^vQ", pointers_insert, .opaque = ARG(2)),
         METHOD("replacePointerAtIndex:withPointer:", "v@:Q^v", pointers_replace, .opaque = ARG(3)),
         METHOD("removePointerAtIndex:", "v@:Q", pointers_remove),
         METHOD("compact", "v@:", pointer_list_compact),
         METHOD("isEqual:", "c@:@", pointers_are_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", pointer_list_count, .leaf = true),
         METHOD("dealloc", "v@:", pointer_list_dealloc),
         COPY_METHOD(pointers_copy),
         FAST_ENUMERATION_METHOD(pointer_list_fast_enumerate)),
     .properties = OBJCRT_PROPERTIES(
         {"count", "TQ"},
         COPY_PROPERTY("allObjects", NSArray),
         COPY_PROPERTY("pointerFunctions", NSPointerFunctions)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, OBJCRT_PROTOCOL_DATA(NSFastEnumeration))),
    (.methods = OBJCRT_METHODS(
         METHOD("pointerArrayWithOptions:", "@@:Q", pointers_with_options),
         METHOD("pointerArrayWithPointerFunctions:", "@@:@", pointers_with_functions),
         METHOD("strongObjectsPointerArray", "@@:", pointers_strong),
         METHOD("weakObjectsPointerArray", "@@:", pointers_weak))));
