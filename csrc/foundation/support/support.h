/* support.h: what all of Foundation's classes share.
 *
 * Strings, values and collections are mostly class clusters. The public class has no storage and
 * does everything through a few primitive methods; a hidden concrete subclass supplies those. Three
 * rules keep misuse harmless:
 *   - an instance that is all zeros is a valid, empty one;
 *   - an initializer never changes an immutable object: it returns a new one in its place;
 *   - a mutable object has a lock, under which no user's code runs but a custom retain. */
#ifndef FOUNDATION_SUPPORT_H
#define FOUNDATION_SUPPORT_H

#include "calling/allocation.h"
#include <objc/objc-sync.h>
#include <objcrt/foundation.h>
#include <objcrt/host.h>
#include <objcrt/object_lock.h>
#include <objcrt/rows.h>
#include <stdlib.h>
#include <string.h>

#define SEND OBJCRT_SEND
#define RANGE_TYPE "{_NSRange=QQ}"
#define COPY_METHOD(function) METHOD("copyWithZone:", "@@:^{_NSZone=}", function, .opaque = ARG(2))
#define MUTABLE_COPY_METHOD(function)                                                              \
    METHOD("mutableCopyWithZone:", "@@:^{_NSZone=}", function, .opaque = ARG(2))
#define ALLOC_METHOD(function)                                                                     \
    METHOD("allocWithZone:", "@@:^{_NSZone=}", function, .opaque = ARG(2))
#define COPY_PROPERTY(name, Class)                                                                 \
    {                                                                                              \
        name, "T@\"" #Class "\",R,C"                                                               \
    }

#define COPYING_PROTOCOL OBJCRT_PROTOCOL_DATA(NSCopying)
#define MUTABLE_COPYING_PROTOCOL OBJCRT_PROTOCOL_DATA(NSMutableCopying)

enum {
    /* Units in a string, bytes in a data object and members in a collection. */
    MAX_LENGTH = INT32_MAX,
    /* Collections within collections, for work that must recurse. */
    MAX_NESTING = 1000,
};

/* Classes. These go by the real class, and so can vouch for an object's layout. */

/* object_getClass, with no call but for nil and the rare extended tags. */
static inline Class real_class(id object)
{
    if (objcrt_likely(!_objc_isTaggedPointerOrNil(object)))
        return (Class)(__atomic_load_n((uintptr_t *)object, __ATOMIC_RELAXED) &
                       objc_debug_isa_class_mask);
    if (!object || (_objc_decodeTaggedPointer(object) & _OBJC_TAG_EXT_MASK) == _OBJC_TAG_EXT_MASK)
        return object_getClass(object);
    return objc_debug_taggedpointer_classes[(uintptr_t)object & _OBJC_TAG_SLOT_MASK];
}

static inline bool is_instance_of(id object, Class cls)
{
    return objcrt_class_descends_from(real_class(object), cls);
}

/* Whether code or data lies in this library. */
bool is_in_this_image(const void *address);

/* Whether a send would reach a built-in class's own method. */
bool keeps_built_in_method(Class cls, SEL selector);

static inline bool object_is_block(id object)
{
    return is_instance_of(object, objc_lookUpClass("NSBlock"));
}

/* Errors. */

/* Raises with "*** -[Class selector]: " before the reason. */
void raise_in(id self, SEL cmd, id name, const char *format, ...) __attribute__((noreturn, cold));

/* The IMP of a primitive method in a public class. */
void abstract_method(id self, SEL cmd) __attribute__((noreturn, cold));

/* Whether the object is of that family, or is a proxy that says so. */
bool is_in_family(id object, objcrt_family family);

void raise_bad_range(id self, SEL cmd, NSRange range, size_t length)
    __attribute__((noreturn, cold));
void raise_bad_length(size_t length) __attribute__((noreturn, cold));
void raise_bad_index(id self, SEL cmd, size_t index, size_t length) __attribute__((noreturn, cold));

/* These raise unless the argument is good. With a null `cmd` the message names no method. */
void require_family(id self, SEL cmd, id object, objcrt_family family);

static inline void require_range(id self, SEL cmd, NSRange range, size_t length)
{
    if (range.location > length || range.length > length - range.location)
        raise_bad_range(self, cmd, range, length);
}

static inline void require_length(size_t length)
{
    if (length > MAX_LENGTH)
        raise_bad_length(length);
}

static inline void require_pointer(id self, SEL cmd, const void *pointer, const char *what)
{
    if (!pointer)
        raise_in(self, cmd, NSInvalidArgumentException, "%s cannot be nil", what);
}

/* For functions. These give their argument back if it is good, and else raise, naming the caller.
 */
void *expect_instance(const void *object, Class cls, const char *caller);
void *expect_block(void *block, const char *caller);

/* The function of a block that is a method's argument. It raises for nil. */
IMP block_function(id self, SEL cmd, id block);

/* Memory. */

/* Zeroed. It raises NSMallocException, and never returns null. */
void *allocate(size_t count, size_t size);

/* An instance of a concrete class, with `extra` zeroed bytes at object_getIndexedIvars. */
id instance_new(Class cls, size_t extra);

/* Ends a dealloc. */
void instance_finish(id self);

/* objc_retain and objc_release, with no call for what counts no references and is common. */

static inline bool is_uncounted(id object)
{
    return _objc_isTaggedPointerOrNil(object) ||
           (__atomic_load_n((Class *)object, __ATOMIC_RELAXED) == OBJCRT_CLASS(NSConstantString) &&
            !objcrt_mode_is_on(OBJCRT_MODE_PROBES));
}

static inline id retain_member(id object)
{
    return is_uncounted(object) ? object : objc_retain(object);
}

static inline void release_member(id object)
{
    if (!is_uncounted(object))
        objc_release(object);
}

/* Passes on the reference that an OBJCRT_OWNED local holds. */
static inline id take(id *local)
{
    id object = *local;
    *local = nil;
    return object;
}

/* Opens an initializer, which uses up a reference to self even if it raises. */
#define CONSUME_SELF OBJCRT_OWNED id consumed = self

/* For an initializer of a class whose instances never change once they are set. It gives the
 * receiver with the caller's reference, or a new instance if the receiver's flag was set already.
 */
id claim_for_init(id *consumed, bool *is_set);

/* Defines a class method that hands its arguments, up to three words, to an initializer. */
#define DEFINE_FACTORY(function, initializer)                                                      \
    static id function(id cls, SEL cmd, uintptr_t a, uintptr_t b, uintptr_t c)                     \
    {                                                                                              \
        return objc_autorelease(SEND(id, objc_alloc((Class)cls), initializer, a, b, c));           \
    }

/* Whether its instances are never freed, as constant strings are not. */
bool class_is_immortal(Class cls);

/* Defines an allocWithZone: that gives the concrete class when sent to the public class itself, or
 * to the class of a constant, whose new instance nothing could free. */
#define DEFINE_CLUSTER_ALLOC(function, Public, Concrete)                                           \
    static id function(id cls, SEL cmd, NSZone *zone)                                              \
    {                                                                                              \
        if ((Class)cls == OBJCRT_CLASS(Public) || class_is_immortal((Class)cls))                   \
            return objc_alloc(OBJCRT_CLASS(Concrete));                                             \
        return _objc_rootAllocWithZone((Class)cls, NULL);                                          \
    }

/* Ends an initializer of an immutable cluster, with a new reference to `product`. A user's subclass
 * is refused: only it knows how to store its contents. */
id replace_receiver(id self, SEL cmd, id product);

/* Methods that several classes have. */

id method_self(id self, SEL cmd);
id method_retained_self(id self, SEL cmd);
id method_init_to_nil(id self, SEL cmd);
void method_nothing(id self, SEL cmd);
BOOL method_yes(id self, SEL cmd);
NSUInteger method_endless_count(id self, SEL cmd);

/* clang-format off */
#define IMMORTAL_METHODS \
    METHOD("retain", "@@:", method_self, .leaf = true), \
    METHOD("release", "Vv@:", method_nothing, .leaf = true), \
    METHOD("autorelease", "@@:", method_self, .leaf = true), \
    METHOD("dealloc", "v@:", method_nothing, .leaf = true), \
    METHOD("retainCount", "Q@:", method_endless_count, .leaf = true), \
    METHOD("allowsWeakReference", "c@:", method_yes, .leaf = true), \
    METHOD("retainWeakReference", "c@:", method_yes, .leaf = true), \
    COPY_METHOD(method_self)
/* clang-format on */

/* Locks. */

void guard_enter_slowly(objcrt_lock *lock) __attribute__((cold));

/* Holds a lock, which may be null, to the end of the scope. It raises if this thread has the lock
 * already, as when a custom retain uses the collection that is retaining it. */
OBJCRT_INLINE objcrt_lock *guard_enter(objcrt_lock *lock)
{
    if (lock && !objcrt_object_lock_try(lock))
        guard_enter_slowly(lock);
    return lock;
}

OBJCRT_INLINE void guard_leave(objcrt_lock **guard)
{
    if (*guard && !objcrt_object_lock_try_release(*guard))
        objcrt_object_lock_release(*guard);
    *guard = NULL;
}
#define GUARD(lock) OBJCRT_CLEANUP(guard_leave) objcrt_lock *guard = guard_enter(lock)

static inline void synchronized_leave(id *token)
{
    objc_sync_exit(*token);
}

/* @synchronized, to the end of the scope. It is recursive, so a user's code may run under it. */
#define SYNCHRONIZED(object)                                                                       \
    __attribute__((unused)) OBJCRT_CLEANUP(synchronized_leave) id synchronized = (id)(object);     \
    objc_sync_enter(synchronized)

/* Recursion. */

static inline bool stack_is_low(void)
{
    enum { RESERVE = 48 * 1024 }; /* enough to format and throw an exception */
    return objcrt_stack_left() < RESERVE;
}

/* Raises before a recursion that a user's data drives can overflow the stack. */
static inline void require_stack(const char *activity)
{
    if (objcrt_unlikely(stack_is_low()))
        objcrt_raise(NSGenericException, "%s is nested too deeply for this thread's stack",
                     activity);
}

/* One level of a walk through an object, or through a pair that is being compared. It raises when
 * the walk is too deep, or keeps coming back to the same place. */
struct nesting {
    id first, second;
    const struct nesting *outer;
};
void nesting_enter(struct nesting *level);
void nesting_leave(struct nesting *level);

#define NESTING(a, b)                                                                              \
    OBJCRT_CLEANUP(nesting_leave) struct nesting level = {(a), (b), NULL};                         \
    nesting_enter(&level)

/* Eight bytes at a time. The first is the lowest, on both CPUs. */

static const uint64_t LOW_BITS = 0x0101010101010101, HIGH_BITS = 0x8080808080808080;

static inline uint64_t load_word(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Fewer than eight bytes, as a word with zeros above them. */
static inline uint64_t load_short(const void *start, size_t length)
{
    const uint8_t *bytes = start;
    uint32_t first, last;
    if (length < 4)
        return length ? bytes[0] | bytes[length / 2] << 8 * (length / 2) |
                            bytes[length - 1] << 8 * (length - 1)
                      : 0;
    memcpy(&first, bytes, 4);
    memcpy(&last, bytes + length - 4, 4);
    return first | (uint64_t)last << 8 * (length - 4);
}

/* Hashing. */

static inline uint64_t hash_mix(uint64_t hash, uint64_t word)
{
    __uint128_t product = (__uint128_t)(hash ^ word ^ 0x2d358dccaa6c78a5) * 0x9e3779b97f4a7c15;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

uint64_t hash_bytes(const void *bytes, size_t length);

/* What that gives for fewer than eight, which are in this word. */
static inline uint64_t hash_short_bytes(uint64_t word, size_t length)
{
    return hash_mix(hash_mix(0, length), word);
}

/* Settles equality without a message if both objects are built-in immutable strings or numbers. */
bool compare_plainly(id a, id b, bool *equal);

/* Whether the class has NSObject's own -isEqual:. */
bool compares_by_identity(Class cls);

/* The position of the first of these that equals the object; else `count`. */
size_t find_equal(id object, const id *objects, size_t count);
size_t find_identical(id object, const id *objects, size_t count);

#endif
