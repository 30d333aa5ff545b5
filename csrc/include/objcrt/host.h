/* host.h: what a language that embeds the runtime needs from it.
 *
 * Notices arrive on the thread that caused them, with no runtime lock held (though perhaps under
 * the dynamic loader's), and must not throw. Any of them may be null. */
#ifndef OBJCRT_HOST_H
#define OBJCRT_HOST_H

#include <objcrt/abi.h>

typedef struct {
    /* An object with host state has been torn down, and its memory is about to go. */
    void (*object_died)(id object);
    /* object_setClass changed an object with host state. */
    void (*object_class_changed)(id object);
    /* The last reference to an object with host state is about to be released. A host that returns
     * true has taken that reference over. */
    bool (*takes_last_reference)(id object);
    /* A class pair is about to be taken out of use. */
    void (*class_disposed)(Class cls);
    /* It has been. Its memory can still be read, until the host calls objcrt_class_free. */
    void (*class_withdrawn)(Class cls);
    /* A Method, Ivar or property is about to be freed, or has moved. */
    void (*member_dropped)(const void *member);

    /* Each Method, and each journal entry, holds one count on its IMP. The count on an IMP that
     * method_setImplementation or class_replaceMethod returns passes to the caller. These two are
     * called under locks, for any IMP: they must not wait or call back. */
    void (*retain_imp)(IMP imp);
    void (*release_imp)(IMP imp);

    /* Whether the host implements this IMP. The runtime calls no such retain, retainWeakReference
     * or allowsWeakReference under a lock. Asked under locks: it must not wait or call back. */
    bool (*owns_imp)(IMP imp);
    /* Whether nested deallocs should be put off until the outermost one returns. */
    bool (*is_deeply_nested)(void);
} objcrt_host;

/* The structure is copied. Call it once, before there are other threads in the runtime. */
OBJCRT_EXPORT void objcrt_set_host(const objcrt_host *host);

OBJCRT_EXPORT void objcrt_class_free(Class cls);

/* Asks for the notices about an object. A tagged pointer never gets them. */
OBJCRT_EXPORT void objcrt_mark_host_state(id object);
OBJCRT_EXPORT bool objcrt_has_host_state(id object);

/* These two take no lock, and read the isa alone, whatever the class overrides. For a raw isa they
 * give the cautious answers, false and true. */
OBJCRT_EXPORT bool objcrt_is_uniquely_referenced(id object);
OBJCRT_EXPORT bool objcrt_is_weakly_referenced(id object);

/* Releases the object if that cannot run any method: its class keeps NSObject's retain and
 * release, and either other references remain or it has no dealloc, destructor or association.
 * Otherwise it does nothing and returns false. */
OBJCRT_EXPORT bool objcrt_release_if_quiet(id object);

/* Whether this thread is inside the dealloc that NSObject's release or _Block_release started
 * for the object, or has put that dealloc off. It takes no lock and does not read the object. */
OBJCRT_EXPORT bool objcrt_is_deallocating_here(id object);

/* Like objc_getAssociatedObject, but atomic under every policy that owns its value. */
OBJCRT_EXPORT id objcrt_association_load(id object, const void *key);

/* Between these calls, a weak load of an object with host state waits, unless it is made by the
 * thread that froze. No such load is half done when the freeze returns. Any thread may thaw. */
OBJCRT_EXPORT void objcrt_freeze_weak_loads(void);
OBJCRT_EXPORT void objcrt_thaw_weak_loads(void);

/* Takes a reference to a method's +0 result: the one offered by the return handshake if there is
 * one, or else a new one. Call it inside the objcrt_try that made the send. */
OBJCRT_EXPORT id objcrt_claim_result(id object);

/* Releases what this thread autoreleased with no pool in place. It does nothing inside a pool. */
OBJCRT_EXPORT void objcrt_pool_drain_loose(void);
OBJCRT_EXPORT bool objcrt_pool_has_loose(void);

/* The number of pools that are open on this thread. */
OBJCRT_EXPORT size_t objcrt_pool_depth(void);

/* Bytes of stack left to this thread. */
OBJCRT_EXPORT size_t objcrt_stack_left(void);

#endif
