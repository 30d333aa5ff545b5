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
