/* array_proxy.c: the arrays and ordered sets that key-value coding gives for an ordered to-many
 * property. Every change is put as an insertion, removal or replacement at indexes. */
#include "to_many.h"

OBJCRT_DECLARE_CLASS(NSMutableOrderedSet);

id array_proxy(id object, const struct key *key, bool is_mutable)
{
    return to_many_create(is_mutable ? OBJCRT_CLASS(NSKeyValueMutableArray)
                                     : OBJCRT_CLASS(NSKeyValueArray),
                          object, key);
}

id ordered_set_proxy(id object, const struct key *key, bool is_mutable)
{
    return to_many_create(is_mutable ? OBJCRT_CLASS(NSKeyValueMutableOrderedSet)
                                     : OBJCRT_CLASS(NSKeyValueOrderedSet),
                          object, key);
}

/* `room` is the number of objects that are about to be inserted. */
static void check_index(id self, SEL cmd, NSUInteger index, NSUInteger room)
{
    NSUInteger count = to_many_count(self, cmd);
    if (index >= count + room)
        objcrt_raise(NSRangeException, "*** -[%s %s]: index %lu beyond bounds of %lu objects",
                     object_getClassName(self), sel_getName(cmd), index, count);
}

static id proxy_object_at(id self, SEL cmd, NSUInteger index)
{
    const struct to_many *proxy = to_many_checked(self);
    check_index(self, cmd, index, 0);
    if (!to_many_has_accessors(proxy)) {
        TO_MANY_VALUE(value, proxy);
        return SEND(id, value, "objectAtIndex:", index);
    }
    struct hook object_at = to_many_hook(proxy, HOOK_OBJECT_AT);
    if (object_at.selector != NULL)
        return hook_call(object_at, proxy->object, index, 0);
    OBJCRT_OWNED id indexes = objcrt_index_set_new(NSMakeRange(index, 1));
    id found =
        hook_call(to_many_hook(proxy, HOOK_OBJECTS_AT), proxy->object, (uintptr_t)indexes, 0);
    require_family(self, cmd, found, OBJCRT_FAMILY_ARRAY);
    return SEND(id, found, "objectAtIndex:", (NSUInteger)0);
}

static void apply_to_array(id array, const struct change *change, id objects)
{
    if (change->kind == NSKeyValueChangeInsertion)
        SEND(void, array, "insertObjects:atIndexes:", objects, change->operand);
    else if (change->kind == NSKeyValueChangeRemoval)
        SEND(void, array, "removeObjectsAtIndexes:", change->operand);
    else
        SEND(void, array, "replaceObjectsAtIndexes:withObjects:", change->operand, objects);
}

static void call_mutator(const struct to_many *proxy, struct hook hook, enum hook_name name,
                         uintptr_t where, id what)
{
    bool what_leads = hook_forms[name].operand == 3;
    to_many_call(proxy, hook, what_leads ? (uintptr_t)what : where,
                 what_leads ? where : (uintptr_t)what);
}

/* Uses the form for one or for many, whichever the object has that suits best. */
static void call_mutators(const struct to_many *proxy, enum hook_name name, id indexes, id objects)
{
    struct hook one = to_many_hook(proxy, name), many = to_many_hook(proxy, name + 1);
    NSUInteger count = SEND(NSUInteger, indexes, "count");
    if (many.selector != NULL && (one.selector == NULL || count > 1)) {
        call_mutator(proxy, many, name + 1, (uintptr_t)indexes, objects);
    } else if (name == HOOK_REMOVE_ONE) {
        for (NSUInteger index = SEND(NSUInteger, indexes, "lastIndex"); count-- > 0;
             index = SEND(NSUInteger, indexes, "indexLessThanIndex:", index))
            call_mutator(proxy, one, name, index, nil);
    } else {
        NSUInteger index = SEND(NSUInteger, indexes, "firstIndex");
        for (NSUInteger i = 0; i < count; i++) {
            call_mutator(proxy, one, name, index, SEND(id, objects, "objectAtIndex:", i));
            index = SEND(NSUInteger, indexes, "indexGreaterThanIndex:", index);
        }
    }
}

static void mutate(id self, SEL cmd, enum hook_name name, id given_indexes, id given_objects)
{
    const struct to_many *proxy = to_many_checked(self);
    OBJCRT_OWNED id indexes = SEND(id, given_indexes, "copy");
    OBJCRT_OWNED id objects = SEND(id, given_objects, "copy");
    NSUInteger count = SEND(NSUInteger, indexes, "count");
    if (objcrt_family_of(indexes) != OBJCRT_FAMILY_INDEX_SET ||
        (name != HOOK_REMOVE_ONE && (objcrt_family_of(objects) != OBJCRT_FAMILY_ARRAY ||
                                     SEND(NSUInteger, objects, "count") != count)))
        objcrt_raise(NSInvalidArgumentException,
                     "*** -[%s %s]: needs an index set, and an array with an object for each index",
                     object_getClassName(self), sel_getName(cmd));
    if (count == 0)
        return;
    check_index(self, cmd, SEND(NSUInteger, indexes, "lastIndex"),
                name == HOOK_INSERT_ONE ? count : 0);

    CHANGE_SCOPE(change, proxy->object, key_string(proxy->key));
    change.kind = hook_forms[name].kind;
    change.operand = indexes;
    if (!to_many_has(proxy, HOOK_INSERT_ONE) || !to_many_has(proxy, HOOK_REMOVE_ONE)) {
        Class cls = objcrt_family_of(self) == OBJCRT_FAMILY_ARRAY
                        ? OBJCRT_CLASS(NSMutableArray)
                        : OBJCRT_CLASS(NSMutableOrderedSet);
        to_many_change_value(proxy, cls, &change, apply_to_array, objects);
        return;
    }
    to_many_will(proxy, &change);
    if (to_many_has(proxy, name)) {
        call_mutators(proxy, name, indexes, objects);
    } else {
        call_mutators(proxy, HOOK_REMOVE_ONE, indexes, nil);
        call_mutators(proxy, HOOK_INSERT_ONE, indexes, objects);
    }
    to_many_did(&change);
}

static void mutate_one(id self, SEL cmd, enum hook_name name, NSUInteger index, id object)
{
    check_index(self, cmd, index, name == HOOK_INSERT_ONE);
    OBJCRT_OWNED id indexes = objcrt_index_set_new(NSMakeRange(index, 1));
    OBJCRT_OWNED id objects = name != HOOK_REMOVE_ONE ? objcrt_array_new(&object, 1) : nil;
    mutate(self, cmd, name, indexes, objects);
}

static void proxy_insert(id self, SEL cmd, id object, NSUInteger index)
{
    mutate_one(self, cmd, HOOK_INSERT_ONE, index, object);
}

static void proxy_add(id self, SEL cmd, id object)
{
    proxy_insert(self, cmd, object, to_many_count(self, cmd));
}

static void proxy_remove(id self, SEL cmd, NSUInteger index)
{
    mutate_one(self, cmd, HOOK_REMOVE_ONE, index, nil);
}

static void proxy_remove_last(id self, SEL cmd)
{
    NSUInteger count = to_many_count(self, cmd);
    if (count != 0)
        proxy_remove(self, cmd, count - 1);
}

static void proxy_replace(id self, SEL cmd, NSUInteger index, id object)
{
    mutate_one(self, cmd, HOOK_REPLACE_ONE, index, object);
}

static void proxy_insert_many(id self, SEL cmd, id objects, id indexes)
{
    mutate(self, cmd, HOOK_INSERT_ONE, indexes, objects);
}

static void proxy_remove_many(id self, SEL cmd, id indexes)
{
    mutate(self, cmd, HOOK_REMOVE_ONE, indexes, nil);
}

static void proxy_replace_many(id self, SEL cmd, id indexes, id objects)
{
    mutate(self, cmd, HOOK_REPLACE_ONE, indexes, objects);
}

static void proxy_add_many(id self, SEL cmd, id objects)
{
    NSRange range = {to_many_count(self, cmd), SEND(NSUInteger, objects, "count")};
    OBJCRT_OWNED id indexes = objcrt_index_set_new(range);
    if (objects != nil)
        proxy_insert_many(self, cmd, objects, indexes);
}

static void proxy_remove_range(id self, SEL cmd, NSRange range)
{
    OBJCRT_OWNED id indexes = objcrt_index_set_new(range);
    proxy_remove_many(self, cmd, indexes);
}

static void proxy_remove_all(id self, SEL cmd)
{
    proxy_remove_range(self, cmd, NSMakeRange(0, to_many_count(self, cmd)));
}

/* Ordered sets. */

static NSUInteger ordered_index_of(id self, SEL cmd, id object)
{
    const struct to_many *proxy = to_many_checked(self);
    struct hook index_of = to_many_hook(proxy, HOOK_INDEX_OF);
    if (!to_many_has_accessors(proxy)) {
        TO_MANY_VALUE(value, proxy);
        return value != nil ? SEND(NSUInteger, value, "indexOfObject:", object) : NSNotFound;
    }
    if (index_of.selector != NULL)
        return hook_call_for_integer(index_of, proxy->object, (uintptr_t)object, 0);
    for (NSUInteger i = 0; i < to_many_count(self, cmd); i++) {
        if (objcrt_equal(proxy_object_at(self, cmd, i), object))
            return i;
    }
    return NSNotFound;
}

static void ordered_insert(id self, SEL cmd, id object, NSUInteger index)
{
    if (ordered_index_of(self, cmd, object) == NSNotFound)
        proxy_insert(self, cmd, object, index);
}

static void ordered_replace(id self, SEL cmd, NSUInteger index, id object)
{
    NSUInteger present = ordered_index_of(self, cmd, object);
    if (present == NSNotFound || present == index)
        proxy_replace(self, cmd, index, object);
}

/* clang-format off */
#define READING_METHODS \
    METHOD("dealloc", "v@:", to_many_dealloc), \
    METHOD("count", "Q@:", to_many_count), \
    METHOD("objectAtIndex:", "@@:Q", proxy_object_at)
/* clang-format on */

OBJCRT_DEFINE_CLASS(NSKeyValueArray, NSArray, sizeof(struct to_many),
    (.methods = OBJCRT_METHODS(
         READING_METHODS)),
    ());

OBJCRT_DEFINE_CLASS(NSKeyValueMutableArray, NSMutableArray, sizeof(struct to_many),
    (.methods = OBJCRT_METHODS(
         READING_METHODS,
         METHOD("addObject:", "v@:@", proxy_add),
         METHOD("insertObject:atIndex:", "v@:@Q", proxy_insert),
         METHOD("removeObjectAtIndex:", "v@:Q", proxy_remove),
         METHOD("removeLastObject", "v@:", proxy_remove_last),
         METHOD("replaceObjectAtIndex:withObject:", "v@:Q@", proxy_replace),
         METHOD("insertObjects:atIndexes:", "v@:@@", proxy_insert_many),
         METHOD("removeObjectsAtIndexes:", "v@:@", proxy_remove_many),
         METHOD("replaceObjectsAtIndexes:withObjects:", "v@:@@", proxy_replace_many),
         METHOD("addObjectsFromArray:", "v@:@", proxy_add_many),
         METHOD("removeObjectsInRange:", "v@:{_NSRange=QQ}", proxy_remove_range),
         METHOD("removeAllObjects", "v@:", proxy_remove_all))),
    ());

OBJCRT_DEFINE_CLASS(NSKeyValueOrderedSet, NSOrderedSet, sizeof(struct to_many),
    (.methods = OBJCRT_METHODS(
         READING_METHODS,
         METHOD("indexOfObject:", "Q@:@", ordered_index_of))),
    ());

OBJCRT_DEFINE_CLASS(NSKeyValueMutableOrderedSet, NSMutableOrderedSet, sizeof(struct to_many),
    (.methods = OBJCRT_METHODS(
         READING_METHODS,
         METHOD("indexOfObject:", "Q@:@", ordered_index_of),
         METHOD("insertObject:atIndex:", "v@:@Q", ordered_insert),
         METHOD("removeObjectAtIndex:", "v@:Q", proxy_remove),
         METHOD("replaceObjectAtIndex:withObject:", "v@:Q@", ordered_replace),
         METHOD("removeObjectsAtIndexes:", "v@:@", proxy_remove_many),
         METHOD("removeObjectsInRange:", "v@:{_NSRange=QQ}", proxy_remove_range),
         METHOD("removeAllObjects", "v@:", proxy_remove_all))),
    ());
