/* support.c: argument checks, allocation, locks and the limit on recursion. */
#include "support.h"

#include "foundation/strings/text.h"
#include "foundation/values/number.h"
#include <Block_private.h>
#include <objcrt/host.h>
#include <objcrt/lookup.h>

#define FAMILY_HEAD(NAME, Class) [OBJCRT_FAMILY_##NAME] = OBJCRT_CLASS(Class),
static const Class family_heads[] = {OBJCRT_FAMILIES(FAMILY_HEAD)};
enum { FAMILY_COUNT = sizeof family_heads / sizeof(Class) };

objcrt_family objcrt_family_of_class(Class cls)
{
    for (; cls; cls = cls->superclass) {
        for (int family = 1; family < FAMILY_COUNT; family++) {
            if (cls == family_heads[family])
                return (objcrt_family)family;
        }
    }
    return OBJCRT_FAMILY_NONE;
}

objcrt_family objcrt_family_of(id object)
{
    return objcrt_family_of_class(object_getClass(object));
}

bool is_in_family(id object, objcrt_family family)
{
    Class head = family_heads[family], root = Nil;
    for (Class cls = object_getClass(object); cls; root = cls, cls = cls->superclass) {
        if (cls == head)
            return true;
    }
    return root && root != OBJCRT_CLASS(NSObject) &&
           class_respondsToSelector(root, OBJCRT_SEL("isKindOfClass:")) &&
           SEND(BOOL, object, "isKindOfClass:", head);
}

bool objcrt_is_built_in(id object)
{
    const char *name = objcrt_class_name(objc_opt_class(object));
    return strncmp(name, "__NS", 4) == 0 || strncmp(name, "NSConcrete", 10) == 0 ||
           strncmp(name, "NSPlaceholder", 13) == 0 || objcrt_string_is_immortal(object);
}

void raise_in(id self, SEL cmd, id name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    OBJCRT_OWNED id reason = string_new_c_format(format, &arguments);
    va_end(arguments);
    if (!cmd)
        objcrt_raise(name, "%@", reason);
    objcrt_raise(name, "*** %c[%s %s]: %@", object_isClass(self) ? '+' : '-',
                 object_getClassName(self), sel_getName(cmd), reason);
}

void abstract_method(id self, SEL cmd)
{
    if (objcrt_is_built_in(self))
        raise_in(self, cmd, NSInvalidArgumentException, "method sent to an uninitialized object");
    raise_in(self, cmd, NSInvalidArgumentException,
             "method only defined for abstract class. Define -[%s %s]!", object_getClassName(self),
             sel_getName(cmd));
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

void require_range(id self, SEL cmd, NSRange range, size_t length)
{
    if (range.location > length || range.length > length - range.location)
        raise_in(self, cmd, NSRangeException, "range {%lu, %lu} out of bounds; length %zu",
                 range.location, range.length, length);
}

void require_length(size_t length)
{
    if (length > MAX_LENGTH)
        objcrt_raise(NSMallocException, "a length of %zu is past the limit of %d", length,
                     MAX_LENGTH);
}

void raise_bad_index(id self, SEL cmd, size_t index, size_t length)
{
    if (length)
        raise_in(self, cmd, NSRangeException, "index %zu beyond bounds [0 .. %zu]", index,
                 length - 1);
    raise_in(self, cmd, NSRangeException, "index %zu beyond bounds for empty %s", index,
             objcrt_family_of(self) == OBJCRT_FAMILY_STRING ? "string" : "array");
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        objcrt_raise(NSMallocException, "out of memory for %zu items of %zu bytes", count, size);
    return memory;
}

id instance_new(Class cls, size_t extra)
{
    if (objcrt_unlikely(!(objcrt_class_traits(cls) & OBJCRT_CLASS_INITIALIZED)))
        SEND(id, cls, "self");
    id object = class_createInstance(cls, extra);
    if (!object)
        objcrt_raise(NSMallocException, "out of memory for an object of %zu bytes", extra);
    return object;
}

/* Through NSObject's method, which a user may have swizzled in order to see every death. */
void instance_finish(id self)
{
    struct objc_super super = {self, OBJCRT_CLASS(NSObject)};
    IMP send = objcrt_as_imp(OBJCRT_CAST(IMP, objc_msgSendSuper));
    OBJCRT_CAST(void (*)(struct objc_super *, SEL), send)(&super, OBJCRT_SEL("dealloc"));
}

id replace_receiver(id self, SEL cmd, id product)
{
    if (!objcrt_is_built_in(self))
        abstract_method(self, cmd);
    return objc_retain(product);
}

OBJCRT_LEAF id method_self(id self, SEL cmd)
{
    return self;
}

id method_retained_self(id self, SEL cmd)
{
    return objc_retain(self);
}

id method_init_to_nil(id self, SEL cmd)
{
    objc_release(self);
    return nil;
}

OBJCRT_LEAF void method_nothing(id self, SEL cmd) {}

OBJCRT_LEAF BOOL method_yes(id self, SEL cmd)
{
    return YES;
}

OBJCRT_LEAF NSUInteger method_endless_count(id self, SEL cmd)
{
    return NSUIntegerMax;
}

objcrt_lock *guard_enter(objcrt_lock *lock)
{
    if (!lock || objcrt_likely(objcrt_lock_try(lock)))
        return lock;
    if (__atomic_load_n(&lock->owner, __ATOMIC_RELAXED) == objcrt_thread_number())
        objcrt_raise(NSGenericException, "*** A collection was used by the retain of its member.");
    objcrt_lock_acquire(lock);
    return lock;
}

static _Thread_local const struct nesting *innermost;

void nesting_enter(struct nesting *level)
{
    /* A user's method may come back to a collection once or twice and then stop by itself. */
    enum { MAX_RETURNS = 3 };
    unsigned depth = 0, returns = 0;
    level->outer = innermost;
    for (const struct nesting *outer = innermost; outer; outer = outer->outer, depth++)
        returns += outer->first == level->first && outer->second == level->second;
    if (returns >= MAX_RETURNS)
        objcrt_raise(NSGenericException, "*** Collection <%s: %p> contains itself.",
                     object_getClassName(level->first), level->first);
    if (depth >= MAX_NESTING || stack_is_low())
        objcrt_raise(NSGenericException, "*** Collections are nested too deeply (%u levels).",
                     depth);
    innermost = level;
}

void nesting_leave(struct nesting *level)
{
    innermost = level->outer;
}

uint64_t hash_bytes(const void *bytes, size_t length)
{
    uint64_t hash = hash_mix(0, length);
    for (size_t done = 0; done < length; done += 8) {
        uint64_t word = 0;
        if (length - done >= 8) {
            memcpy(&word, (const char *)bytes + done, 8);
        } else {
            for (size_t i = length; i > done; i--)
                word = word << 8 | ((const uint8_t *)bytes)[i - 1];
        }
        hash = hash_mix(hash, word);
    }
    return hash;
}

bool compare_plainly(id a, id b, bool *equal)
{
    bool a_is_string = string_is_plain(a), b_is_string = string_is_plain(b);
    if (!(a_is_string || number_is_plain(a)) || !(b_is_string || number_is_plain(b)))
        return false;
    if (a_is_string != b_is_string)
        *equal = false;
    else if (a_is_string)
        *equal = strings_are_equal(a, b);
    else
        *equal = numbers_compare(a, b) == NSOrderedSame;
    return true;
}

bool objcrt_equal(id a, id b)
{
    bool equal = a == b;
    if (equal || !a || !b || compare_plainly(a, b, &equal))
        return equal;
    return SEND(BOOL, a, "isEqual:", b);
}

NSUInteger objcrt_hash(id object)
{
    if (string_is_plain(object))
        return string_hash(object, NULL);
    if (number_is_plain(object))
        return number_hash(object, NULL);
    return SEND(NSUInteger, object, "hash");
}

IMP block_function(id self, SEL cmd, id block)
{
    require_pointer(self, cmd, block, "the block");
    return OBJCRT_CAST(IMP, ((struct Block_layout *)block)->invoke);
}
