/* uuid.c: NSUUID. */
#include "foundation/strings/text.h"
#include <sys/random.h>

OBJCRT_DECLARE_CLASS(NSUUID);

enum { UUID_BYTES = 16, UUID_CHARACTERS = 36 };

struct uuid {
    Class isa;
    uint8_t bytes[UUID_BYTES];
    bool is_set;
};

#define BYTES_OF(object) (((struct uuid *)(object))->bytes)

static const char pattern[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
static const char hex_digits[] = "0123456789ABCDEF";

/* Null stands for all zeros. */
static id uuid_init_with_bytes(id self, SEL cmd, const uint8_t *bytes)
{
    CONSUME_SELF;
    struct uuid *uuid = (void *)claim_for_init(&consumed, &((struct uuid *)self)->is_set);
    if (bytes)
        memcpy(uuid->bytes, bytes, UUID_BYTES);
    return (id)uuid;
}

static id uuid_init(id self, SEL cmd)
{
    uint8_t bytes[UUID_BYTES];
    /* Once the kernel's generator is ready, a request this small is never cut short. */
    if (getentropy(bytes, sizeof bytes) != 0) {
        CONSUME_SELF;
        raise_in(self, cmd, NSGenericException, "the system gave no random bytes");
    }
    bytes[6] = (bytes[6] & 0x0f) | 0x40; /* version 4 */
    bytes[8] = (bytes[8] & 0x3f) | 0x80; /* the variant of RFC 4122 */
    return uuid_init_with_bytes(self, cmd, bytes);
}

static id uuid_init_with_string(id self, SEL cmd, id string)
{
    CONSUME_SELF;
    TEXT(text, string ? string : OBJCRT_STRING(""));
    if (text.length != UUID_CHARACTERS)
        return nil;
    uint8_t bytes[UUID_BYTES] = {0};
    for (size_t i = 0, digits = 0; i < UUID_CHARACTERS; i++) {
        unsigned unit = span_at(text, i), letter = (unit | 0x20) - 'a';
        unsigned digit = unit - '0' < 10 ? unit - '0' : letter < 6 ? letter + 10 : 16;
        if (pattern[i] == '-' ? unit != '-' : digit == 16)
            return nil;
        if (pattern[i] != '-') {
            bytes[digits / 2] |= digit << (digits % 2 ? 0 : 4);
            digits++;
        }
    }
    return uuid_init_with_bytes(take(&consumed), cmd, bytes);
}

static void uuid_get_bytes(id self, SEL cmd, uint8_t *bytes)
{
    require_pointer(self, cmd, bytes, "the buffer");
    memcpy(bytes, BYTES_OF(self), UUID_BYTES);
}

static id uuid_string(id self, SEL cmd)
{
    char text[UUID_CHARACTERS];
    for (size_t i = 0, digits = 0; i < UUID_CHARACTERS; i++) {
        text[i] = '-';
        if (pattern[i] != '-') {
            text[i] = hex_digits[BYTES_OF(self)[digits / 2] >> (digits % 2 ? 0 : 4) & 15];
            digits++;
        }
    }
    return objc_autorelease(string_new((span){text, sizeof text, false}));
}

static NSComparisonResult uuid_compare(id self, SEL cmd, id other)
{
    int order = memcmp(BYTES_OF(self),
                       BYTES_OF(expect_instance(other, OBJCRT_CLASS(NSUUID), "-[NSUUID compare:]")),
                       UUID_BYTES);
    return (order > 0) - (order < 0);
}

static BOOL uuid_is_equal(id self, SEL cmd, id other)
{
    return is_instance_of(other, OBJCRT_CLASS(NSUUID)) &&
           uuid_compare(self, cmd, other) == NSOrderedSame;
}

static NSUInteger uuid_hash(id self, SEL cmd)
{
    return hash_bytes(BYTES_OF(self), UUID_BYTES);
}

DEFINE_FACTORY(uuid_random, "init")

OBJCRT_DEFINE_CLASS(NSUUID, NSObject, sizeof(struct uuid),
    (.methods = OBJCRT_METHODS(
         METHOD("init", "@@:", uuid_init),
         METHOD("initWithUUIDString:", "@@:@", uuid_init_with_string),
         METHOD("initWithUUIDBytes:", "@@:r^C", uuid_init_with_bytes, .buffer = {2, FIXED(UUID_BYTES)}, .nullable = ARG(2)),
         METHOD("getUUIDBytes:", "v@:^C", uuid_get_bytes, .buffer = {2, FIXED(UUID_BYTES)}, .leaf = true),
         METHOD("UUIDString", "@@:", uuid_string),
         METHOD("description", "@@:", uuid_string),
         METHOD("compare:", "q@:@", uuid_compare, .leaf = true),
         METHOD("isEqual:", "c@:@", uuid_is_equal, .borrows = ARG(2), .leaf = true),
         METHOD("hash", "Q@:", uuid_hash, .leaf = true),
         COPY_METHOD(method_retained_self)),
     .properties = OBJCRT_PROPERTIES(COPY_PROPERTY("UUIDString", NSString)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(METHOD("UUID", "@@:", uuid_random))));
