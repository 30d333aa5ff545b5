/* value_coding.c: the archived forms of strings, data, numbers and other values. */
#include "coding_rows.h"
#include "foundation/strings/text.h"
#include "foundation/values/data.h"
#include <objcrt/encoding.h>

OBJCRT_DECLARE_CLASS(NSUUID);

static void put_double(id coder, id key, double value)
{
    if (coder_is_keyed(coder, nil, NULL))
        SEND(void, coder, "encodeDouble:forKey:", value, key);
    else
        SEND(void, coder, "encodeValueOfObjCType:at:", (const char *)"d", &value);
}

static double get_double(id coder, id key)
{
    double value = 0;
    if (coder_is_keyed(coder, nil, NULL))
        return SEND(double, coder, "decodeDoubleForKey:", key);
    SEND(void, coder, "decodeValueOfObjCType:at:size:", (const char *)"d", &value, sizeof value);
    return value;
}

static void put_bytes(id coder, id key, const void *bytes, size_t length)
{
    if (coder_is_keyed(coder, nil, NULL))
        SEND(void, coder, "encodeBytes:length:forKey:", bytes, length, key);
    else
        SEND(void, coder, "encodeBytes:length:", bytes, length);
}

/* An autoreleased data object. */
static id get_bytes(id coder, id key)
{
    NSUInteger length = 0;
    const void *bytes =
        coder_is_keyed(coder, nil, NULL)
            ? SEND(const void *, coder, "decodeBytesForKey:returnedLength:", key, &length)
            : SEND(const void *, coder, "decodeBytesWithReturnedLength:", &length);
    return objc_autorelease(objcrt_data_new(bytes, bytes ? length : 0));
}

/* A string or data object that lies in its record, or that the record refers to; or nil. */
static id get_contents(id coder, id key, Class cls)
{
    id stored = unarchiver_get_inline(coder, key);
    if (plist_kind_of(stored) == PLIST_REFERENCE)
        return coder_get(coder, key, cls);
    return !stored || is_instance_of(stored, cls)
               ? stored
               : coder_fail(coder, "value for key '%@' is no %s", key, class_getName(cls));
}

/* Strings and data. */

static void string_encode(id self, SEL cmd, id coder)
{
    TEXT(text, self);
    OBJCRT_OWNED id plain = string_new(text);
    if (archiver_put_inline(coder, OBJCRT_STRING("NS.string"), plain))
        return;
    OBJCRT_UTF8(utf8, plain);
    put_bytes(coder, OBJCRT_STRING("NS.bytes"), utf8.bytes, utf8.length);
}

static id string_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    OBJCRT_OWNED id string =
        objc_retain(get_contents(coder, OBJCRT_STRING("NS.string"), OBJCRT_CLASS(NSString)));
    if (!string) {
        BYTES(utf8, get_bytes(coder, OBJCRT_STRING("NS.bytes")));
        string = objcrt_string_new(utf8.at, utf8.length);
    }
    return string ? SEND(id, take(&consumed), "initWithString:", string)
                  : coder_fail(coder, "a string is not UTF-8");
}

static void data_encode(id self, SEL cmd, id coder)
{
    BYTES(contents, self);
    OBJCRT_OWNED id plain = objcrt_data_new(contents.at, contents.length);
    if (!coder_is_keyed(coder, self, cmd))
        SEND(void, coder, "encodeDataObject:", plain);
    else if (!archiver_put_inline(coder, OBJCRT_STRING("NS.data"), plain))
        put_bytes(coder, OBJCRT_STRING("NS.bytes"), contents.at, contents.length);
}

static id data_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    bool is_keyed = coder_is_keyed(coder, self, cmd);
    id data = is_keyed ? get_contents(coder, OBJCRT_STRING("NS.data"), OBJCRT_CLASS(NSData))
                       : SEND(id, coder, "decodeDataObject");
    data = data || !is_keyed ? data : get_bytes(coder, OBJCRT_STRING("NS.bytes"));
    return data_init_or_fail(take(&consumed), cmd, data);
}

DEFINE_CODING(NSString, string_encode, string_decode);
DEFINE_CODING(NSData, data_encode, data_decode);
DEFINE_CLASS_FOR_CODER(NSString);
DEFINE_CLASS_FOR_CODER(NSMutableString);
DEFINE_CLASS_FOR_CODER(NSData);
DEFINE_CLASS_FOR_CODER(NSMutableData);

/* Values. One with no form of its own goes as its type and then its contents, without keys. */

static void encode_typed(id self, SEL cmd, id coder)
{
    const char *encoding = SEND(const char *, self, "objCType");
    objcrt_encoding type;
    coder_parse_type(self, cmd, encoding, &type);
    FREED void *bytes = allocate(type.size, 1);
    SEND(void, self, "getValue:size:", bytes, type.size);
    coder_is_keyed(coder, self, cmd);
    SEND(void, coder, "encodeValueOfObjCType:at:", (const char *)"*", &encoding);
    SEND(void, coder, "encodeValueOfObjCType:at:", encoding, bytes);
}

/* A pointer from an archive would lead nowhere, so the type may hold only numbers. */
static id decode_typed(id self, SEL cmd, id coder, id (*make)(const void *, const char *))
{
    enum { MAX_SIZE = 4096 };
    const char *encoding = NULL;
    SEND(void, coder, "decodeValueOfObjCType:at:size:", (const char *)"*", &encoding,
         sizeof encoding);
    objcrt_encoding type;
    const char *rest = encoding ? objcrt_encoding_parse(encoding, &type, NULL) : NULL;
    if (!rest || *rest || !type.is_complete || type.size > MAX_SIZE || type.size == 0 ||
        strpbrk(encoding, "@#:*^"))
        return coder_fail(coder, "a value has no type, or one that cannot be decoded");
    FREED void *bytes = allocate(type.size, 1);
    SEND(void, coder, "decodeValueOfObjCType:at:size:", encoding, bytes, type.size);
    return make(bytes, encoding);
}

/* The structures that Apple's archives know, by their NS.special. */
static const struct special {
    int number;
    const char *encoding, *prefix;
    const char *fields[7];
} specials[] = {
    {1, "{CGPoint=dd}", "NS.pointval", {0}},
    {2, "{CGSize=dd}", "NS.sizeval", {0}},
    {3, "{CGRect={CGPoint=dd}{CGSize=dd}}", "NS.rectval", {0}},
    {4, RANGE_TYPE, "NS.rangeval", {"location", "length"}},
    {10, "{CGAffineTransform=dddddd}", "NS.atval", {"a", "b", "c", "d", "tx", "ty"}},
    {12, "{NSEdgeInsets=dddd}", "NS.edgeval", {"top", "left", "bottom", "right"}},
    {0},
};

union structure {
    NSPoint point;
    NSRect rect;
    NSUInteger integers[2];
    double reals[6];
};

static id special_key(const struct special *special, const char *field)
{
    return objc_autorelease(
        objcrt_string_new_format(field ? "%s.%s" : "%s", special->prefix, field));
}

static void value_encode(id self, SEL cmd, id coder)
{
    const struct special *special = specials;
    const char *encoding = SEND(const char *, self, "objCType");
    while (special->number && encoding && strcmp(special->encoding, encoding) != 0)
        special++;
    if (!encoding || !special->number || !coder_is_keyed(coder, self, cmd)) {
        encode_typed(self, cmd, coder);
        return;
    }
    union structure value = {.reals = {0}};
    SEND(void, self, "getValue:", &value);
    coder_put_integer(coder, OBJCRT_STRING("NS.special"), special->number);
    if (special->number <= 3)
        coder_put(coder, special_key(special, NULL),
                  special->number == 3 ? NSStringFromRect(value.rect)
                                       : NSStringFromPoint(value.point));
    for (size_t i = 0; special->fields[i]; i++) {
        id key = special_key(special, special->fields[i]);
        if (special->number == 4)
            coder_put(coder, key, objc_autorelease(objcrt_number_new('Q', &value.integers[i])));
        else
            put_double(coder, key, value.reals[i]);
    }
}

static id value_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    int64_t number = coder_is_keyed(coder, self, cmd)
                         ? coder_get_integer(coder, OBJCRT_STRING("NS.special"))
                         : 0;
    if (!number)
        return decode_typed(self, cmd, coder, objcrt_value_new);
    const struct special *special = specials;
    while (special->number && special->number != number)
        special++;
    if (!special->number)
        return coder_fail(coder, "a value is of the unknown kind %ld", number);
    union structure value = {.reals = {0}};
    id text =
        number <= 3 ? coder_get(coder, special_key(special, NULL), OBJCRT_CLASS(NSString)) : nil;
    if (text)
        value.rect = NSRectFromString(text); /* a point or a size is its first two numbers */
    for (size_t i = 0; special->fields[i]; i++) {
        id key = special_key(special, special->fields[i]);
        if (number == 4)
            value.integers[i] = SEND(NSUInteger, coder_get(coder, key, OBJCRT_CLASS(NSNumber)),
                                     "unsignedIntegerValue");
        else
            value.reals[i] = get_double(coder, key);
    }
    return objcrt_value_new(&value, special->encoding);
}

/* NSKeyedArchiver stores numbers as they are, so these forms are for other coders. */
static void number_encode(id self, SEL cmd, id coder)
{
    enum plist_kind kind = plist_kind_of(self);
    if (!coder_is_keyed(coder, self, cmd))
        encode_typed(self, cmd, coder);
    else if (kind == PLIST_BOOLEAN)
        SEND(void, coder, "encodeBool:forKey:", SEND(BOOL, self, "boolValue"),
             OBJCRT_STRING("NS.boolval"));
    else if (kind == PLIST_REAL)
        put_double(coder, OBJCRT_STRING("NS.dblval"), SEND(double, self, "doubleValue"));
    else
        coder_put_integer(coder, OBJCRT_STRING("NS.intval"), SEND(int64_t, self, "longLongValue"));
}

static id number_of_type(const void *bytes, const char *encoding)
{
    return objcrt_number_new(*encoding, bytes);
}

static id number_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    if (!coder_is_keyed(coder, self, cmd))
        return decode_typed(self, cmd, coder, number_of_type);
    if (SEND(BOOL, coder, "containsValueForKey:", OBJCRT_STRING("NS.boolval")))
        return objcrt_number_new(
            'B', &(bool){SEND(BOOL, coder, "decodeBoolForKey:", OBJCRT_STRING("NS.boolval"))});
    if (SEND(BOOL, coder, "containsValueForKey:", OBJCRT_STRING("NS.dblval")))
        return objcrt_number_new_double(get_double(coder, OBJCRT_STRING("NS.dblval")));
    return objcrt_number_new_integer(coder_get_integer(coder, OBJCRT_STRING("NS.intval")));
}

static id null_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    return objcrt_null();
}

static void date_encode(id self, SEL cmd, id coder)
{
    put_double(coder, OBJCRT_STRING("NS.time"),
               SEND(double, self, "timeIntervalSinceReferenceDate"));
}

static id date_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    double time = get_double(coder, OBJCRT_STRING("NS.time"));
    return objc_retain(
        SEND(id, OBJCRT_CLASS(NSDate), "dateWithTimeIntervalSinceReferenceDate:", time));
}

enum { UUID_SIZE = 16 };

static void uuid_encode(id self, SEL cmd, id coder)
{
    uint8_t bytes[UUID_SIZE] = {0};
    SEND(void, self, "getUUIDBytes:", &bytes[0]);
    put_bytes(coder, OBJCRT_STRING("NS.uuidbytes"), bytes, sizeof bytes);
}

static id uuid_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    BYTES(bytes, get_bytes(coder, OBJCRT_STRING("NS.uuidbytes")));
    return bytes.length == UUID_SIZE ? SEND(id, take(&consumed), "initWithUUIDBytes:", bytes.at)
                                     : coder_fail(coder, "a UUID has %zu bytes", bytes.length);
}

DEFINE_CODING(NSUUID, uuid_encode, uuid_decode);
DEFINE_CODING(NSValue, value_encode, value_decode);
DEFINE_CODING(NSNumber, number_encode, number_decode);
DEFINE_CODING(NSNull, method_nothing, null_decode);
DEFINE_CODING(NSDate, date_encode, date_decode);
DEFINE_CLASS_FOR_CODER(NSValue);
DEFINE_CLASS_FOR_CODER(NSNumber);
DEFINE_CLASS_FOR_CODER(NSDate);

/* Errors and exceptions. */

static id get_user_info(id coder, id key)
{
    id classes = common_value_classes();
    id info = coder_get_any(
        coder, key,
        SEND(id, classes, "setByAddingObjectsFromSet:", SEND(id, coder, "allowedClasses")));
    return !info || is_instance_of(info, OBJCRT_CLASS(NSDictionary))
               ? info
               : coder_fail(coder, "value for key '%@' is no dictionary", key);
}

static void error_encode(id self, SEL cmd, id coder)
{
    id info = SEND(id, self, "userInfo");
    coder_put(coder, OBJCRT_STRING("NSDomain"), SEND(id, self, "domain"));
    coder_put_integer(coder, OBJCRT_STRING("NSCode"), SEND(NSInteger, self, "code"));
    coder_put(coder, OBJCRT_STRING("NSUserInfo"), SEND(NSUInteger, info, "count") ? info : nil);
}

static id error_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    id domain = coder_get(coder, OBJCRT_STRING("NSDomain"), OBJCRT_CLASS(NSString));
    NSInteger code = coder_get_integer(coder, OBJCRT_STRING("NSCode"));
    id info = get_user_info(coder, OBJCRT_STRING("NSUserInfo"));
    return domain ? SEND(id, take(&consumed), "initWithDomain:code:userInfo:", domain, code, info)
                  : coder_fail(coder, "an error has no domain");
}

static void exception_encode(id self, SEL cmd, id coder)
{
    coder_put(coder, OBJCRT_STRING("NS.name"), SEND(id, self, "name"));
    coder_put(coder, OBJCRT_STRING("NS.reason"), SEND(id, self, "reason"));
    coder_put(coder, OBJCRT_STRING("NS.userinfo"), SEND(id, self, "userInfo"));
}

static id exception_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    id name = coder_get(coder, OBJCRT_STRING("NS.name"), OBJCRT_CLASS(NSString));
    id reason = coder_get(coder, OBJCRT_STRING("NS.reason"), OBJCRT_CLASS(NSString));
    id info = get_user_info(coder, OBJCRT_STRING("NS.userinfo"));
    return SEND(id, take(&consumed), "initWithName:reason:userInfo:", name, reason, info);
}

DEFINE_CODING(NSError, error_encode, error_decode);
DEFINE_CODING(NSException, exception_encode, exception_decode);
