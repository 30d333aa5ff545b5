/* observing.c: adding and removing observers, and the methods that a class overrides for them. */
#include "change.h"
#include "hooks.h"
#include "listen.h"
#include "relay.h"
#include <objcrt/observers.h>
#include <stdlib.h>

struct attempt {
    struct registration *registration;
    bool succeeded;
};

static void finish_attempt(struct attempt *attempt)
{
    OWNED_NODE root = &attempt->registration->root;
    if (!attempt->succeeded)
        registry_cancel(attempt->registration);
}

static void require_observer(SEL cmd, id observer)
{
    if (observer == nil)
        objcrt_raise(NSInvalidArgumentException, "%s needs an observer, not nil", sel_getName(cmd));
}

void object_add_observer(id self, SEL cmd, id observer, id path, NSUInteger options, void *context)
{
    require_observer(cmd, observer);
    OWNED_KEY key = key_copy(path, cmd);
    OBJCRT_CLEANUP(finish_attempt)
    struct attempt attempt = {registry_add(self, observer, key, path, options, context), false};
    listen_expand(&attempt.registration->root, self);
    if (options & NSKeyValueObservingOptionInitial)
        change_send_initial(attempt.registration, self);
    attempt.succeeded = true;
}

static void remove_observer(id self, SEL cmd, id observer, id path, void *const *context)
{
    require_observer(cmd, observer);
    OWNED_KEY key = key_copy(path, cmd);
    if (!registry_remove(self, observer, key, context))
        objcrt_raise(NSRangeException,
                     "Cannot remove an observer <%s %p> for the key path \"%@\" from <%s %p> "
                     "because it is not registered as an observer.",
                     class_getName(SEND(Class, observer, "class")), observer, path,
                     class_getName(SEND(Class, self, "class")), self);
    change_forget_unheard();
}

static void object_remove_observer(id self, SEL cmd, id observer, id path)
{
    remove_observer(self, cmd, observer, path, NULL);
}

static void object_remove_observer_in_context(id self, SEL cmd, id observer, id path, void *context)
{
    remove_observer(self, cmd, observer, path, &context);
}

static void object_observe(id self, SEL cmd, id path, id object, id change, void *context)
{
    objcrt_raise(NSInternalInconsistencyException,
                 "%@: An -observeValueForKeyPath:ofObject:change:context: message was received but "
                 "not handled.\nKey path: %@\nObserved object: %@\nChange: %@\nContext: %p",
                 self, path, object, change, context);
}

static void *object_observation_info(id self, SEL cmd)
{
    size_t count;
    FREED
    objcrt_observance *list = objcrt_copy_observances(self, &count);
    if (list == NULL)
        return NULL;
    id lines = objc_autorelease(objc_alloc_init(OBJCRT_CLASS(NSMutableArray)));
    for (size_t i = 0; i < count; i++) {
        OBJCRT_OWNED id line = objcrt_string_new_format(
            "Key: %s, Observer: %p, Key path: %s, Options: %#lx, Context: %p", list[i].key,
            list[i].observer, list[i].key_path, list[i].options, list[i].context);
        SEND(void, lines, "addObject:", line);
    }
    return lines;
}

static id class_affecting_paths(id self, SEL cmd, id string)
{
    OWNED_KEY key = key_copy(string, cmd);
    struct hook hook = hook_named(object_getClass(self), key, HOOK_AFFECTING);
    return hook.selector != NULL ? hook_call(hook, self, 0, 0)
                                 : objc_autorelease(objcrt_set_new(NULL, 0));
}

static BOOL class_notifies_automatically(id self, SEL cmd, id string)
{
    OWNED_KEY key = key_copy(string, cmd);
    struct hook hook = hook_named(object_getClass(self), key, HOOK_AUTOMATIC);
    return hook.selector == NULL || hook_call_for_integer(hook, self, 0, 0) != 0;
}

OBJCRT_DEFINE_CATEGORY(NSObject, NSKeyValueObserving,
    .methods = OBJCRT_METHODS(
        METHOD("addObserver:forKeyPath:options:context:", "v@:@@Q^v", object_add_observer, .opaque = ARG(5)),
        METHOD("removeObserver:forKeyPath:", "v@:@@", object_remove_observer, .borrows = ARG(2)),
        METHOD("removeObserver:forKeyPath:context:", "v@:@@^v", object_remove_observer_in_context, .opaque = ARG(4), .borrows = ARG(2)),
        METHOD("observeValueForKeyPath:ofObject:change:context:", "v@:@@@^v", object_observe, .opaque = ARG(5)),
        METHOD("observationInfo", "^v@:", object_observation_info)),
    .class_methods = OBJCRT_METHODS(
        METHOD("keyPathsForValuesAffectingValueForKey:", "@@:@", class_affecting_paths),
        METHOD("automaticallyNotifiesObserversForKey:", "c@:@", class_notifies_automatically)));

/* Undoes the additions if a later member refuses. */
struct additions {
    const objcrt_items *members;
    size_t count;
    id observer;
    const struct key *path;
    void *context;
};

static void finish_additions(const struct additions *made)
{
    for (size_t i = 0; made->count < made->members->count && i < made->count; i++)
        registry_remove(made->members->at[i], made->observer, made->path, &made->context);
}

static void members_add_observer(id self, SEL cmd, id observer, id indexes, id path,
                                 NSKeyValueObservingOptions options, void *context)
{
    OBJCRT_ITEMS(members, SEND(id, self, "objectsAtIndexes:", indexes));
    OWNED_KEY key = key_copy(path, cmd);
    OBJCRT_CLEANUP(finish_additions)
    struct additions made = {&members, 0, observer, key, context};
    for (; made.count < members.count; made.count++)
        SEND(void, members.at[made.count], "addObserver:forKeyPath:options:context:", observer,
             path, options, context);
}

static void members_remove_observer(id self, SEL cmd, id observer, id indexes, id path)
{
    OBJCRT_ITEMS(members, SEND(id, self, "objectsAtIndexes:", indexes));
    for (size_t i = 0; i < members.count; i++)
        SEND(void, members.at[i], "removeObserver:forKeyPath:", observer, path);
}

static void members_remove_observer_in_context(id self, SEL cmd, id observer, id indexes, id path,
                                               void *context)
{
    OBJCRT_ITEMS(members, SEND(id, self, "objectsAtIndexes:", indexes));
    for (size_t i = 0; i < members.count; i++)
        SEND(void, members.at[i], "removeObserver:forKeyPath:context:", observer, path, context);
}

static void refuse_collection(id self, SEL cmd, id observer, id path)
{
    objcrt_raise(NSInvalidArgumentException, "[<%s %p> %s] is not supported. Key path: %@",
                 object_getClassName(self), self, sel_getName(cmd), path);
}

/* clang-format off */
#define REFUSING_METHODS \
    METHOD("addObserver:forKeyPath:options:context:", "v@:@@Q^v", refuse_collection, .opaque = ARG(5)), \
    METHOD("removeObserver:forKeyPath:", "v@:@@", refuse_collection, .borrows = ARG(2)), \
    METHOD("removeObserver:forKeyPath:context:", "v@:@@^v", refuse_collection, .opaque = ARG(4), .borrows = ARG(2))
/* clang-format on */

OBJCRT_DEFINE_CATEGORY(NSOrderedSet, NSKeyValueObserving,
    .methods = OBJCRT_METHODS(
        REFUSING_METHODS));

OBJCRT_DEFINE_CATEGORY(NSSet, NSKeyValueObserving,
    .methods = OBJCRT_METHODS(
        REFUSING_METHODS));

OBJCRT_DEFINE_CATEGORY(NSArray, NSKeyValueObserving,
    .methods = OBJCRT_METHODS(
        REFUSING_METHODS,
        METHOD("addObserver:toObjectsAtIndexes:forKeyPath:options:context:", "v@:@@@Q^v", members_add_observer, .opaque = ARG(6)),
        METHOD("removeObserver:fromObjectsAtIndexes:forKeyPath:", "v@:@@@", members_remove_observer, .borrows = ARG(2)),
        METHOD("removeObserver:fromObjectsAtIndexes:forKeyPath:context:", "v@:@@@^v", members_remove_observer_in_context, .opaque = ARG(5), .borrows = ARG(2))));
