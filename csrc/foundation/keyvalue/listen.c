#include "listen.h"

#include "notifying.h"
#include "relay.h"

/* Null if there is nothing in the value that could change. */
static id worth_following(id value, const struct key *rest)
{
    if (value == nil || rest->string.bytes[0] == '@' || _objc_rootIsDeallocating(value))
        return nil;
    switch (objcrt_family_of(value)) {
    case OBJCRT_FAMILY_STRING:
    case OBJCRT_FAMILY_NUMBER:
    case OBJCRT_FAMILY_VALUE:
    case OBJCRT_FAMILY_NULL:
        return nil;
    default:
        return value;
    }
}

static void follow(struct node *node, id object)
{
    const struct key *path = node->path;
    uint64_t ticket = registry_take_ticket(node);
    id found = SEND(id, object, "valueForKey:", key_string(path->head));
    OBJCRT_OWNED id value = objc_retain(worth_following(found, path->rest));
    if (value != nil && relay_is_needed(value)) {
        if (!registry_is_relayed_from(node, value))
            registry_set_relay(node, ticket,
                               relay_new(value, path->rest, node->registration->options));
        return;
    }
    OWNED_NODE child = registry_set_onward(node, ticket, value);
    if (child != NULL)
        listen_expand(child, value);
}

/* Plain keys, however indirectly depended on, all become children of the one node. That keeps a
 * dense web of dependent keys from growing into a tree of every route through it. */
static void listen_to_key(struct node *node, id object, const struct key *key)
{
    require_stack("a chain of dependent keys");
    if (objcrt_family_of(object) != OBJCRT_FAMILY_DICTIONARY || !objcrt_is_built_in(object))
        key_pin(key);
    notifying_prepare(object, key);
    SEL asker = OBJCRT_SEL("keyPathsForValuesAffectingValueForKey:");
    id affecting = SEND(id, SEND(Class, object, "class"),
                        "keyPathsForValuesAffectingValueForKey:", key_string(key));
    if (affecting == nil)
        return;
    OBJCRT_ITEMS(paths, affecting);
    for (size_t i = 0; i < paths.count; i++) {
        const struct key *path = key_for(paths.at[i], asker);
        OWNED_NODE child = registry_add_dependency(node, object, path);
        if (child != NULL && path->rest != NULL)
            listen_expand(child, object);
        else if (child != NULL)
            listen_to_key(node, object, path);
    }
}

void listen_expand(struct node *node, id object)
{
    listen_to_key(node, object, node->path->head);
    if (node->path->rest != NULL)
        follow(node, object);
}

void listen_refresh(struct node *node)
{
    for (bool key_changed = true; node != NULL; node = node->parent) {
        if (key_changed && node->path->rest != NULL) {
            OBJCRT_OWNED id object = objc_loadWeakRetained(&node->subject->object);
            follow(node, object);
        }
        key_changed = node->is_dependency;
    }
}
