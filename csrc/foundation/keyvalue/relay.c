#include "relay.h"

#include "change.h"
#include "foundation/support/fields.h"

OBJCRT_DECLARE_CLASS(NSKeyValueObservance);

struct relay {
    Class isa;
    id target, path;
};

DEFINE_FIELDS(relay, NSKeyValueObservance, WEAK_FIELD(relay, target), FIELD(relay, path))

bool relay_is_needed(id object)
{
    SEL selector = OBJCRT_SEL("addObserver:forKeyPath:options:context:");
    return class_getMethodImplementation(object_getClass(object), selector) !=
           OBJCRT_CAST(IMP, object_add_observer);
}

const struct key *relay_key(void)
{
    return key_for(OBJCRT_STRING("relayed"), NULL);
}

id relay_peek_target(id relay)
{
    return slot_peek(&((struct relay *)relay)->target);
}

id relay_new(id target, const struct key *path, NSUInteger options)
{
    OBJCRT_OWNED id made = instance_new(OBJCRT_CLASS(NSKeyValueObservance), 0);
    struct relay *relay = (void *)made;
    objc_initWeakOrNil(&relay->target, target);
    relay->path = objc_retain(key_string(path));
    /* An old value must be read before the change, since the rest of the path may be only part of
     * what is observed. */
    if (options & NSKeyValueObservingOptionOld)
        options |= NSKeyValueObservingOptionPrior;
    SEND(void, target, "addObserver:forKeyPath:options:context:", made, relay->path,
         options & ~(NSUInteger)NSKeyValueObservingOptionInitial, (void *)NULL);
    return take(&made);
}

void relay_end(id relay)
{
    OBJCRT_OWNED id ending = relay;
    OBJCRT_OWNED id target = relay ? objc_loadWeakRetained(&((struct relay *)relay)->target) : nil;
    if (target)
        SEND(void, target, "removeObserver:forKeyPath:", relay, ((struct relay *)relay)->path);
}

static void relay_observe(id self, SEL cmd, id path, id object, id change, void *context)
{
    if (change)
        require_family(self, cmd, change, OBJCRT_FAMILY_DICTIONARY);
    change_relay(self, relay_key(), change);
}

OBJCRT_DEFINE_CLASS(NSKeyValueObservance, NSObject, sizeof(struct relay),
    (.methods = OBJCRT_METHODS(
         METHOD("observeValueForKeyPath:ofObject:change:context:", "v@:@@@^v", relay_observe, .opaque = ARG(5)),
         METHOD("dealloc", "v@:", relay_dealloc))),
    ());
