/* families.c: telling what kind of Foundation object something is. */
#include "support.h"

#include "foundation/strings/text.h"
#include <objcrt/lookup.h>
#include <objcrt/observers.h>
#include <objcrt/platform.h>

#define FAMILY_HEAD(NAME, Class) [OBJCRT_FAMILY_##NAME] = OBJCRT_CLASS(Class),
static const Class family_heads[] = {OBJCRT_FAMILIES(FAMILY_HEAD)};
enum { FAMILY_COUNT = sizeof family_heads / sizeof(Class) };

static objcrt_extent this_image;

__attribute__((constructor)) static void measure_this_image(void)
{
    this_image = objcrt_image_extent(&this_image);
}

inline bool is_in_this_image(const void *address)
{
    return (uintptr_t)address - this_image.start < this_image.end - this_image.start;
}

/* What is known of a class that lies in this library, and so never goes away: its address in the
 * low 48 bits of a word, and above those its family and whether it is concrete. */
enum { FAMILY_SHIFT = 48, CONCRETE_SHIFT = 56, KNOWN_CLASSES = 512 };
static uint64_t known_classes[KNOWN_CLASSES];

static objcrt_family family_by_ancestors(Class cls)
{
    for (; cls; cls = cls->superclass) {
        for (int family = 1; family < FAMILY_COUNT; family++) {
            if (cls == family_heads[family])
                return (objcrt_family)family;
        }
    }
    return OBJCRT_FAMILY_NONE;
}

/* A user's class may have such a name too, but keeps it elsewhere. The class itself may lie
 * elsewhere, as an executable may have its own copy. */
static bool is_concrete(Class cls)
{
    const char *name = objcrt_class_name(cls);
    return is_in_this_image(name) &&
           (strncmp(name, "__NS", 4) == 0 || strncmp(name, "NSConcrete", 10) == 0 ||
            strncmp(name, "NSPlaceholder", 13) == 0 || cls == OBJCRT_CLASS(NSTaggedPointerString) ||
            cls == OBJCRT_CLASS(NSConstantString));
}

static __attribute__((noinline)) uint64_t study_class(Class cls)
{
    return (uintptr_t)cls | (uint64_t)family_by_ancestors(cls) << FAMILY_SHIFT |
           (uint64_t)is_concrete(cls) << CONCRETE_SHIFT;
}

static inline uint64_t facts_of(Class cls)
{
    uint64_t *place = &known_classes[hash_mix(0, (uintptr_t)cls) % KNOWN_CLASSES];
    uint64_t facts = __atomic_load_n(place, __ATOMIC_RELAXED);
    if (objcrt_unlikely((facts & ((1ULL << FAMILY_SHIFT) - 1)) != (uintptr_t)cls))
        __atomic_store_n(place, facts = study_class(cls), __ATOMIC_RELAXED);
    return facts;
}

objcrt_family objcrt_family_of_class(Class cls)
{
    return is_in_this_image(cls) ? (uint8_t)(facts_of(cls) >> FAMILY_SHIFT)
                                 : family_by_ancestors(cls);
}

objcrt_family objcrt_family_of(id object)
{
    return objcrt_family_of_class(real_class(object));
}

bool is_in_family(id object, objcrt_family family)
{
    Class head = family_heads[family], root = Nil;
    for (Class cls = real_class(object); cls; root = cls, cls = cls->superclass) {
        if (cls == head)
            return true;
    }
    return root && root != OBJCRT_CLASS(NSObject) &&
           class_respondsToSelector(root, OBJCRT_SEL("isKindOfClass:")) &&
           SEND(BOOL, object, "isKindOfClass:", head);
}

bool objcrt_is_built_in(id object)
{
    Class cls = real_class(object);
    if (is_in_this_image(cls))
        return facts_of(cls) >> CONCRETE_SHIFT;
    return cls && is_concrete(objcrt_class_is_notifying(cls) ? cls->superclass : cls);
}

bool keeps_built_in_method(Class cls, SEL selector)
{
    Class owner;
    Method method = objcrt_find_method(cls, selector, &owner);
    return method && method_getImplementation(method) == objcrt_built_in_imp(owner, selector);
}

void require_family(id self, SEL cmd, id object, objcrt_family family)
{
    if (is_in_family(object, family))
        return;
    const char *wanted = objcrt_class_name(family_heads[family]);
    if (!object)
        raise_in(self, cmd, NSInvalidArgumentException, "nil argument where an %s is needed",
                 wanted);
    raise_in(self, cmd, NSInvalidArgumentException, "the argument is %s %s, not an %s",
             object_isClass(object) ? "the class" : "an instance of", object_getClassName(object),
             wanted);
}
