#include "explorer/collections.h"

#include "explorer/explorer.h"
#include "explorer/order.h"
#include "explorer/shadow.h"
#include <CoreFoundation/CoreFoundation.h>
#include <objcrt/foundation.h>
#include <objcrt/instances.h>
#include <string.h>

OBJCRT_DECLARE_CLASS(NSCountedSet);
OBJCRT_DECLARE_CLASS(NSMutableAttributedString);
OBJCRT_DECLARE_CLASS(NSMutableCharacterSet);
OBJCRT_DECLARE_CLASS(NSPointerArray);

static bool has_method(Class cls, SEL selector)
{
    return class_respondsToSelector(cls, selector);
}

/* Nil if it is not one of Foundation's own mutable ones. */
static Class immutable_class_of(id object)
{
    const Class mutable_classes[] = {
        OBJCRT_CLASS(NSMutableArray),       OBJCRT_CLASS(NSMutableDictionary),
        OBJCRT_CLASS(NSMutableSet),         OBJCRT_CLASS(NSMutableString),
        OBJCRT_CLASS(NSMutableData),        OBJCRT_CLASS(NSMutableOrderedSet),
        OBJCRT_CLASS(NSMutableIndexSet),    OBJCRT_CLASS(NSMutableAttributedString),
        OBJCRT_CLASS(NSMutableCharacterSet)};
    Class own = object_getClass(object);
    objcrt_family family = objcrt_family_of(object);
    if (family == OBJCRT_FAMILY_HASH_TABLE || family == OBJCRT_FAMILY_MAP_TABLE ||
        own == OBJCRT_CLASS(NSPointerArray))
        return OBJCRT_CLASS(NSObject);
    /* These two have no private class. */
    if (!objcrt_is_built_in(object) && own != OBJCRT_CLASS(NSMutableIndexSet) &&
        own != OBJCRT_CLASS(NSCountedSet))
        return Nil;
    for (Class cls = own; cls; cls = class_getSuperclass(cls))
        for (size_t i = 0; i < sizeof mutable_classes / sizeof(Class); i++)
            if (cls == mutable_classes[i])
                return class_getSuperclass(cls);
    return Nil;
}

/* A method changes one if the immutable class does not have it. A table or a pointer array has no
 * immutable class, so its methods go by their names. */
static bool changes_contents(Class immutable, SEL selector)
{
    static const char *const verbs[] = {"add",           "set",    "remove",  "union",  "minus",
                                        "intersectHash", "insert", "replace", "compact"};
    if (immutable != OBJCRT_CLASS(NSObject))
        return !has_method(immutable, selector) && selector != OBJCRT_SEL("mutableBytes") &&
               selector != OBJCRT_SEL("mutableString") && selector != OBJCRT_SEL("countForObject:");
    for (size_t i = 0; i < sizeof verbs / sizeof *verbs; i++)
        if (strncmp(sel_getName(selector), verbs[i], strlen(verbs[i])) == 0)
            return selector != OBJCRT_SEL("setRepresentation");
    return false;
}

static bool is_setter_by_key(SEL selector)
{
    return selector == OBJCRT_SEL("setValue:forKey:") ||
           selector == OBJCRT_SEL("setValuesForKeysWithDictionary:");
}

/* Apple's have no lock, so from here on this one's orders nothing. */
static Class begin_use(struct player *self, id object)
{
    UNSCHEDULED;
    Class immutable = objcrt_instance_is_live(object) ? immutable_class_of(object) : Nil;
    if (immutable) {
        uintptr_t *ignored = past_of(self)->ignored_lock;
        ignored[0] = (uintptr_t)object;
        ignored[1] = (uintptr_t)object + class_getInstanceSize(object_getClass(object));
    }
    return immutable;
}

static void note_use(struct player *self, id object, enum access_kind kind, uintptr_t site)
{
    shadow_access(self, object, 1, kind, site);
    past_of(self)->collection_in_use = object;
}

void collection_note_send(struct player *self, id object, SEL selector)
{
    Class immutable = begin_use(self, object);
    enum access_kind kind = WRITE_CONTENTS;
    if (!immutable)
        return;
    if (immutable != OBJCRT_CLASS(NSDictionary) || !is_setter_by_key(selector)) {
        UNSCHEDULED;
        bool copies = selector == OBJCRT_SEL("copy") || selector == OBJCRT_SEL("mutableCopy");
        if (!copies && has_method(OBJCRT_CLASS(NSObject), selector))
            return;
        /* What a category of the program's own does is seen by its sends. */
        if (program_offset(
                (uintptr_t)class_getMethodImplementation(object_getClass(object), selector)))
            return;
        kind = changes_contents(immutable, selector) ? WRITE_CONTENTS : READ_CONTENTS;
    }
    note_use(self, object, kind, past_of(self)->site + 1); /* not the site of the selector's read */
}

static id mutable_object_around(uintptr_t lock)
{
    enum { ALIGNMENT = 16, FARTHEST_LOCK = 256 };
    UNSCHEDULED;
    uintptr_t start = lock & -(uintptr_t)ALIGNMENT;
    while (lock - start < FARTHEST_LOCK && !objcrt_instance_is_live((void *)start))
        start -= ALIGNMENT;
    id object = (id)start;
    bool is_inside = lock - start < FARTHEST_LOCK &&
                     lock - start < class_getInstanceSize(object_getClass(object));
    return is_inside && immutable_class_of(object) && _objc_rootRetainCount(object) ? object : nil;
}

void collection_note_lock(struct player *self, uintptr_t lock)
{
    struct past *past = past_of(self);
    id object = past->depth && self->run->thread_count > 1 ? mutable_object_around(lock) : nil;
    if (object && object != past->collection_in_use)
        note_use(self, object, READ_CONTENTS, past->site);
}

/* Core Foundation. Each of these takes at most six words, and changes the first. */

#define CHANGING_CALLS(X)                                                                          \
    X(CFArrayAppendArray)                                                                          \
    X(CFArrayAppendValue)                                                                          \
    X(CFArrayExchangeValuesAtIndices)                                                              \
    X(CFArrayInsertValueAtIndex)                                                                   \
    X(CFArrayRemoveAllValues)                                                                      \
    X(CFArrayRemoveValueAtIndex)                                                                   \
    X(CFArrayReplaceValues)                                                                        \
    X(CFArraySetValueAtIndex)                                                                      \
    X(CFArraySortValues)                                                                           \
    X(CFDataAppendBytes)                                                                           \
    X(CFDataDeleteBytes)                                                                           \
    X(CFDataIncreaseLength)                                                                        \
    X(CFDataReplaceBytes)                                                                          \
    X(CFDataSetLength)                                                                             \
    X(CFDictionaryAddValue)                                                                        \
    X(CFDictionaryRemoveAllValues)                                                                 \
    X(CFDictionaryRemoveValue)                                                                     \
    X(CFDictionaryReplaceValue)                                                                    \
    X(CFDictionarySetValue)                                                                        \
    X(CFSetAddValue)                                                                               \
    X(CFSetRemoveAllValues)                                                                        \
    X(CFSetRemoveValue)                                                                            \
    X(CFSetReplaceValue)                                                                           \
    X(CFSetSetValue)                                                                               \
    X(CFStringAppend)                                                                              \
    X(CFStringAppendCString)                                                                       \
    X(CFStringAppendCharacters)                                                                    \
    X(CFStringDelete)                                                                              \
    X(CFStringInsert)                                                                              \
    X(CFStringReplace)                                                                             \
    X(CFStringReplaceAll)

typedef void (*changing_call)(id, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t);

static void note_change(id object, uintptr_t site)
{
    struct player *self = scheduled_thread();
    if (self && program_offset(site) && begin_use(self, object))
        note_use(self, object, WRITE_CONTENTS, site);
}

#define DEFINE_STAND_IN(name)                                                                      \
    static void scheduled_##name(id object, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d,    \
                                 uintptr_t e)                                                      \
    {                                                                                              \
        static const volatile changing_call real = (changing_call)(void (*)(void))name;            \
        note_change(object, CALLER);                                                               \
        real(object, a, b, c, d, e);                                                               \
    }
CHANGING_CALLS(DEFINE_STAND_IN)

#define LISTED(name) STAND_IN(name),
const struct stand_in collection_stand_ins[] = {CHANGING_CALLS(LISTED){0}};
