/* equality.c: hashing and comparing, with no message for built-in strings and numbers. */
#include "support.h"

#include "comparisons.h"
#include "foundation/strings/text.h"
#include "foundation/values/number.h"

uint64_t hash_bytes(const void *bytes, size_t length)
{
    const uint8_t *at = bytes, *end = at + length;
    uint64_t hash = hash_mix(0, length);
    if (length < 8)
        return hash_short_bytes(load_short(at, length), length);
    if (length > 64) {
        /* Each product must wait for the one before it, so four chains of them run side by side. */
        uint64_t a = hash, b = hash + 1, c = hash + 2, d = hash + 3;
        for (; end - at > 32; at += 32) {
            a = hash_mix(a, load_word(at));
            b = hash_mix(b, load_word(at + 8));
            c = hash_mix(c, load_word(at + 16));
            d = hash_mix(d, load_word(at + 24));
        }
        hash = hash_mix(hash_mix(hash_mix(hash_mix(0, a), b), c), d);
    }
    for (; end - at > 8; at += 8)
        hash = hash_mix(hash, load_word(at));
    return hash_mix(hash, load_word(end - 8));
}

typedef enum { OTHER, PLAIN_STRING, PLAIN_NUMBER } plainness;

static inline plainness plainness_of(id object)
{
    Class cls = real_class(object);
    if (is_heap_string_class(cls) || cls == OBJCRT_CLASS(NSTaggedPointerString) ||
        cls == OBJCRT_CLASS(NSConstantString))
        return PLAIN_STRING;
    return cls == OBJCRT_CLASS(__NSCFNumber) || cls == OBJCRT_CLASS(__NSCFBoolean) ? PLAIN_NUMBER
                                                                                   : OTHER;
}

bool compare_plainly(id a, id b, bool *equal)
{
    plainness first = plainness_of(a), second = first ? plainness_of(b) : OTHER;
    if (!second)
        return false;
    *equal = first == second && (first == PLAIN_STRING ? strings_are_equal(a, b)
                                                       : numbers_compare(a, b) == NSOrderedSame);
    return true;
}

bool objcrt_equal(id a, id b)
{
    bool equal = a == b;
    if (equal || !a || !b || compare_plainly(a, b, &equal))
        return equal;
    return compare_by_message(a, b);
}

size_t find_identical(id object, const id *objects, size_t count)
{
    size_t i = 0;
#pragma GCC unroll 8
    for (; i < count; i++) {
        if (objects[i] == object)
            break;
    }
    return i;
}

/* Whether a plain object is plainly unequal to another pointer. Text has one tagged form, and a
 * number has one for each type, which lies in the four bits above the tag. */
static inline bool tags_differ(id plain, id other, plainness kind)
{
    uintptr_t kind_bits = kind == PLAIN_STRING ? 0xf : 0xff;
    return _objc_isTaggedPointer(plain) && !(((uintptr_t)plain ^ (uintptr_t)other) & kind_bits);
}

size_t find_equal(id object, const id *objects, size_t count)
{
    /* Looking up the method is repaid only by a search of some length. */
    enum { LONG_SEARCH = 8 };
    plainness kind = plainness_of(object);
    size_t i = 0;
    if (!object || (!kind && count > LONG_SEARCH && compares_by_identity(real_class(object)))) {
        return find_identical(object, objects, count);
    }
    /* A heap string remembers its hash, which tells most others from it at once. */
    NSUInteger hash = kind == PLAIN_STRING ? string_hash(object, NULL) : 0;
    for (; i < count && objects[i] != object; i++) {
        id member = objects[i];
        bool differs = hash && is_heap_string(member)
                           ? (string_known_hash(member) ?: string_hash(member, NULL)) != hash
                           : kind && tags_differ(object, member, kind);
        if (!differs && objcrt_equal(object, member))
            break;
    }
    return i;
}

bool compares_by_identity(Class cls)
{
    static IMP known;
    SEL is_equal = OBJCRT_SEL("isEqual:");
    if (!objcrt_class_descends_from(cls, OBJCRT_CLASS(NSObject)))
        return false;
    IMP found = class_getMethodImplementation(cls, is_equal);
    IMP root = __atomic_load_n(&known, __ATOMIC_RELAXED);
    if (!root) {
        root = objcrt_built_in_imp(OBJCRT_CLASS(NSObject), is_equal);
        __atomic_store_n(&known, root, __ATOMIC_RELAXED);
    }
    return found == root;
}

NSUInteger objcrt_hash(id object)
{
    NSUInteger known = string_known_hash(object);
    if (known)
        return known;
    plainness kind = plainness_of(object);
    return kind == PLAIN_STRING   ? string_hash(object, NULL)
           : kind == PLAIN_NUMBER ? number_hash(object, NULL)
                                  : SEND(NSUInteger, object, "hash");
}
