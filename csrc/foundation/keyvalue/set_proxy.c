/* set_proxy.c: the sets that valueForKey: and mutableSetValueForKey: give for an unordered to-many
 * property. Every change is put as one of the four set mutations. */
#include "to_many.h"

id set_proxy(id object, const struct key *key, bool is_mutable)
{
    return to_many_create(
        is_mutable ? OBJCRT_CLASS(NSKeyValueMutableSet) : OBJCRT_CLASS(NSKeyValueSet), object, key);
}

static id proxy_member(id self, SEL cmd, id object)
{
    const struct to_many *proxy = to_many_checked(self);
    if (to_many_has_accessors(proxy))
        return hook_call(to_many_hook(proxy, HOOK_MEMBER_OF), proxy->object, (uintptr_t)object, 0);
    TO_MANY_VALUE(value, proxy);
    return SEND(id, value, "member:", object);
}

static id proxy_enumerator(id self, SEL cmd)
{
    const struct to_many *proxy = to_many_checked(self);
    if (to_many_has_accessors(proxy))
        return hook_call(to_many_hook(proxy, HOOK_ENUMERATOR_OF), proxy->object, 0, 0);
    TO_MANY_VALUE(value, proxy);
    return SEND(id, value, "objectEnumerator");
}

static void apply_to_set(id set, const struct change *change, id objects)
{
    if (change->mutation == NSKeyValueUnionSetMutation)
        SEND(void, set, "unionSet:", objects);
    else if (change->mutation == NSKeyValueMinusSetMutation)
        SEND(void, set, "minusSet:", objects);
    else if (change->mutation == NSKeyValueIntersectSetMutation)
        SEND(void, set, "intersectSet:", objects);
    else
        SEND(void, set, "setSet:", objects);
}

/* Uses the form for one or for many, whichever the object has that suits best. */
static void call_mutators(const struct to_many *proxy, enum hook_name name, id objects)
{
    struct hook one = to_many_hook(proxy, name), many = to_many_hook(proxy, name + 1);
    OBJCRT_ITEMS(members, objects);
    if (many.selector != NULL && (one.selector == NULL || members.count > 1)) {
        to_many_call(proxy, many, (uintptr_t)objects, 0);
        return;
    }
    for (size_t i = 0; i < members.count; i++)
        to_many_call(proxy, one, (uintptr_t)members.at[i], 0);
}

static void keep_only(id self, id objects)
{
    const struct to_many *proxy = to_many_checked(self);
    struct hook intersect = to_many_hook(proxy, HOOK_INTERSECT);
    if (intersect.selector != NULL) {
        to_many_call(proxy, intersect, (uintptr_t)objects, 0);
        return;
    }
    OBJCRT_OWNED id unwanted = new_filtered_set(self, objects, false);
    call_mutators(proxy, HOOK_MINUS_ONE, unwanted);
}

static void mutate(id self, NSKeyValueSetMutationKind mutation, const id *members, size_t count)
{
    const struct to_many *proxy = to_many_checked(self);
    OBJCRT_OWNED id objects = objcrt_set_new(members, count);
    CHANGE_SCOPE(change, proxy->object, key_string(proxy->key));
    change.mutation = mutation;
    change.operand = objects;
    if (!to_many_has(proxy, HOOK_UNION_ONE) || !to_many_has(proxy, HOOK_MINUS_ONE)) {
        to_many_change_value(proxy, OBJCRT_CLASS(NSMutableSet), &change, apply_to_set, objects);
        return;
    }
    to_many_will(proxy, &change);
    if (mutation == NSKeyValueMinusSetMutation)
        call_mutators(proxy, HOOK_MINUS_ONE, objects);
    if (mutation == NSKeyValueIntersectSetMutation || mutation == NSKeyValueSetSetMutation)
        keep_only(self, objects);
    if (mutation == NSKeyValueUnionSetMutation || mutation == NSKeyValueSetSetMutation)
        call_mutators(proxy, HOOK_UNION_ONE, objects);
    to_many_did(&change);
}

static void mutate_with(id self, NSKeyValueSetMutationKind mutation, id collection)
{
    OBJCRT_CLEANUP(objcrt_items_close) objcrt_items members = {0};
    if (collection != nil)
        objcrt_items_open(&members, collection);
    mutate(self, mutation, members.at, members.count);
}

static void proxy_add(id self, SEL cmd, id object)
{
    mutate(self, NSKeyValueUnionSetMutation, &object, 1);
}

static void proxy_remove(id self, SEL cmd, id object)
{
    mutate(self, NSKeyValueMinusSetMutation, &object, 1);
}

static void proxy_union(id self, SEL cmd, id objects)
{
    mutate_with(self, NSKeyValueUnionSetMutation, objects);
}

static void proxy_minus(id self, SEL cmd, id objects)
{
    mutate_with(self, NSKeyValueMinusSetMutation, objects);
}

static void proxy_intersect(id self, SEL cmd, id objects)
{
    mutate_with(self, NSKeyValueIntersectSetMutation, objects);
}

static void proxy_set(id self, SEL cmd, id objects)
{
    mutate_with(self, NSKeyValueSetSetMutation, objects);
}

static void proxy_remove_all(id self, SEL cmd)
{
    proxy_intersect(self, cmd, nil);
}

/* clang-format off */
#define READING_METHODS \
    METHOD("dealloc", "v@:", to_many_dealloc), \
    METHOD("count", "Q@:", to_many_count), \
    METHOD("member:", "@@:@", proxy_member, .borrows = ARG(2)), \
    METHOD("objectEnumerator", "@@:", proxy_enumerator)
/* clang-format on */

OBJCRT_DEFINE_CLASS(NSKeyValueSet, NSSet, sizeof(struct to_many),
    (.methods = OBJCRT_METHODS(
         READING_METHODS)),
    ());

OBJCRT_DEFINE_CLASS(NSKeyValueMutableSet, NSMutableSet, sizeof(struct to_many),
    (.methods = OBJCRT_METHODS(
         READING_METHODS,
         METHOD("addObject:", "v@:@", proxy_add),
         METHOD("removeObject:", "v@:@", proxy_remove, .borrows = ARG(2)),
         METHOD("addObjectsFromArray:", "v@:@", proxy_union),
         METHOD("unionSet:", "v@:@", proxy_union),
         METHOD("minusSet:", "v@:@", proxy_minus),
         METHOD("intersectSet:", "v@:@", proxy_intersect),
         METHOD("setSet:", "v@:@", proxy_set),
         METHOD("removeAllObjects", "v@:", proxy_remove_all))),
    ());
