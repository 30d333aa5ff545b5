/* equality.c: hashing and comparing, with no message for built-in strings and numbers. */
#include "support.h"

#include "foundation/strings/text.h"
#include "foundation/values/number.h"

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

typedef enum { OTHER, PLAIN_STRING, PLAIN_NUMBER } plainness;

static inline plainness plainness_of(id object)
{
    Class cls = real_class(object);
    if (cls == OBJCRT_CLASS(__NSCFString) || cls == OBJCRT_CLASS(NSTaggedPointerString) ||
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
    return SEND(BOOL, a, "isEqual:", b);
}

size_t find_equal(id object, const id *objects, size_t count)
{
    /* Looking up the method is repaid only by a search of some length. */
    enum { LONG_SEARCH = 8 };
    plainness kind = plainness_of(object);
    size_t i = 0;
    if (!object || (!kind && count > LONG_SEARCH && compares_by_identity(real_class(object)))) {
        while (i < count && objects[i] != object)
            i++;
        return i;
    }
    /* A heap string remembers its hash, which tells most others from it at once. */
    NSUInteger hash = kind == PLAIN_STRING ? string_hash(object, NULL) : 0;
    for (; i < count && objects[i] != object; i++) {
        bool differs = hash && real_class(objects[i]) == OBJCRT_CLASS(__NSCFString) &&
                       string_hash(objects[i], NULL) != hash;
        if (!differs && objcrt_equal(object, objects[i]))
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
    plainness kind = plainness_of(object);
    return kind == PLAIN_STRING   ? string_hash(object, NULL)
           : kind == PLAIN_NUMBER ? number_hash(object, NULL)
                                  : SEND(NSUInteger, object, "hash");
}
