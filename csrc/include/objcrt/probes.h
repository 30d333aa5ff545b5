/* probes.h: one stream of events for tracing, histories and schedule exploration.
 *
 * With no listener a probe costs one predicted branch. While there is one, classes publish the
 * empty cache, so that every send reaches C and is reported from there.
 *
 * A listener runs on the thread that caused the event, perhaps under runtime locks. It must not
 * send messages, take runtime locks or throw. It may block, and may call objcrt_class_name and
 * sel_getName. */
#ifndef OBJCRT_PROBES_H
#define OBJCRT_PROBES_H

#include <objcrt/base.h>

/* X(NAME, what `detail` holds). An event has an object, class and selector where they apply. */
#define OBJCRT_EVENTS(X)                                                                           \
    X(CACHE_HIT, "the IMP")                                                                        \
    X(CACHE_MISS, "")                                                                              \
    X(CACHE_FILL, "the IMP")                                                                       \
    X(CACHE_GROW, "the new capacity")                                                              \
    X(CACHE_INVALIDATE, "the number of entries")                                                   \
    X(CLASS_SEARCH, "the IMP if this class has the method")                                        \
    X(RESOLVE, "the IMP if the resolver added the method")                                         \
    X(FORWARD, "")                                                                                 \
    X(FORWARD_TARGET, "the new receiver, or nil")                                                  \
    X(FORWARD_SIGNATURE, "the signature, or nil")                                                  \
    X(FORWARD_INVOCATION, "the invocation")                                                        \
    X(UNRECOGNIZED, "")                                                                            \
    X(REALIZE, "")                                                                                 \
    X(LOAD, "the category's name as a selector, if any")                                           \
    X(INITIALIZE, "")                                                                              \
    X(CATEGORY_ATTACH, "the category's name as a selector")                                        \
    X(METHOD_CHANGE, "the new IMP")                                                                \
    X(ISA_CHANGE, "the old class")                                                                 \
    X(ALLOC, "the size")                                                                           \
    X(RETAIN, "the new inline or side table count")                                                \
    X(RELEASE, "the new inline or side table count")                                               \
    X(RETAIN_OVERFLOW, "the side table's new count")                                               \
    X(RELEASE_BORROW, "the side table's new count")                                                \
    X(WEAK_REGISTER, "the slot")                                                                   \
    X(WEAK_UNREGISTER, "the slot")                                                                 \
    X(WEAK_LOAD, "the slot")                                                                       \
    X(WEAK_CLEAR, "the slot")                                                                      \
    X(POOL_PUSH, "the token")                                                                      \
    X(POOL_POP, "the token")                                                                       \
    X(AUTORELEASE, "")                                                                             \
    X(HANDSHAKE_OFFER, "")                                                                         \
    X(HANDSHAKE_CLAIM, "")                                                                         \
    X(HANDSHAKE_MISS, "")                                                                          \
    X(ASSOCIATE, "the key")                                                                        \
    X(DEALLOC, "")                                                                                 \
    X(CXX_DESTRUCT, "")                                                                            \
    X(ASSOCIATIONS_REMOVE, "the number removed")                                                   \
    X(FREE, "")                                                                                    \
    X(BLOCK_COPY, "the stack block")                                                               \
    X(BYREF_COPY, "the stack variable")                                                            \
    X(KVO_SUBCLASS, "the original class")                                                          \
    X(KVO_WILL_CHANGE, "")                                                                         \
    X(KVO_DID_CHANGE, "")                                                                          \
    X(KVO_NOTIFY, "the observer")                                                                  \
    X(WILL_COUNT, "1 before a retain, 0 before a release")                                         \
    X(LOCK, "the rank; sent before the attempt")                                                   \
    X(UNLOCK, "the rank; sent afterwards")

typedef enum {
#define OBJCRT_EVENT_ENUM(name, detail) OBJCRT_EVENT_##name,
    OBJCRT_EVENTS(OBJCRT_EVENT_ENUM)
#undef OBJCRT_EVENT_ENUM
        OBJCRT_EVENT_COUNT
} objcrt_event_kind;

typedef struct {
    objcrt_event_kind kind;
    const void *object; /* an address only: the object may already be dead */
    Class cls;
    SEL selector; /* KVO events carry their key here */
    uintptr_t detail;
} objcrt_event;

typedef void (*objcrt_listener)(const objcrt_event *event);

/* Returns false if there are eight listeners already. */
OBJCRT_EXPORT bool objcrt_add_listener(objcrt_listener listener);

/* Other threads may still be inside the listener when this returns. */
OBJCRT_EXPORT void objcrt_remove_listener(objcrt_listener listener);

enum {
    OBJCRT_MODE_PROBES = 1,
    OBJCRT_MODE_TRACKING = 2,
    OBJCRT_MODE_ZOMBIES = 4,
    OBJCRT_MODE_THREAD_SANITIZER = 8, /* see thread_sanitizer.h */
};

/* Zero while nothing watches the runtime. Read it with objcrt_mode_is_on. */
OBJCRT_EXPORT uint32_t objcrt_modes;

static inline bool objcrt_mode_is_on(uint32_t modes)
{
    return objcrt_unlikely(__atomic_load_n(&objcrt_modes, __ATOMIC_RELAXED) & modes);
}

OBJCRT_EXPORT void objcrt_emit(objcrt_event_kind kind, const void *object, Class cls, SEL selector,
                               uintptr_t detail) __attribute__((cold));

/* An image has its own objc_storeStrong, which jumps here while probes are on. A tool that must see
 * those stores rebinds this name. */
OBJCRT_EXPORT void objcrt_store_strong_probed(id *location, id object);

/* The arguments are evaluated only while someone listens. */
#define OBJCRT_PROBE(kind, object, cls, selector, detail)                                          \
    (objcrt_mode_is_on(OBJCRT_MODE_PROBES)                                                         \
         ? objcrt_emit(OBJCRT_EVENT_##kind, (object), (cls), (selector), (uintptr_t)(detail))      \
         : (void)0)

#endif
