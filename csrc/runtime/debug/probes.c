/* probes.c: the listeners, and taking the caches out of the senders' sight while there are any. */
#include "runtime/dispatch/cache.h"

uint32_t objcrt_modes;

/* Written under runtime_lock, read with none. */
static objcrt_listener listeners[8];

static bool replace_listener(objcrt_listener old, objcrt_listener new)
{
    HOLD(&runtime_lock);
    bool replaced = false, anyone_listens = false;
    for (size_t i = 0; i < COUNT_OF(listeners); i++) {
        if (!replaced && listeners[i] == old) {
            store_release(&listeners[i], new);
            replaced = true;
        }
        anyone_listens |= listeners[i] != NULL;
    }
    if (anyone_listens != objcrt_mode_is_on(OBJCRT_MODE_PROBES)) {
        __atomic_fetch_xor(&objcrt_modes, OBJCRT_MODE_PROBES, __ATOMIC_SEQ_CST);
        FOR_EACH_IN_SUBTREE (cls, Nil)
            cache_publish_locked(cls);
    }
    return replaced;
}

bool objcrt_add_listener(objcrt_listener listener)
{
    return replace_listener(NULL, listener);
}

void objcrt_remove_listener(objcrt_listener listener)
{
    replace_listener(listener, NULL);
}

void objcrt_emit(objcrt_event_kind kind, const void *object, Class cls, SEL selector,
                 uintptr_t detail)
{
    const objcrt_event event = {kind, object, cls, selector, detail};
    for (size_t i = 0; i < COUNT_OF(listeners); i++) {
        objcrt_listener listener = load_acquire(&listeners[i]);
        if (listener)
            listener(&event);
    }
}
