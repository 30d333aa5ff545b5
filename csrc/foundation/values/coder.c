/* coder.c: NSCoder, in terms of the primitives that a subclass supplies. */
#include "coder.h"

#include "data.h"
#include "error.h"
#include "foundation/strings/text.h"
#include "foundation/support/fields.h"
#include <objc/objc-exception.h>
#include <objcrt/encoding.h>
#include <objcrt/fault.h>

OBJCRT_DECLARE_CLASS(NSDate);
OBJCRT_DECLARE_CLASS(NSURL);
OBJCRT_DECLARE_CLASS(NSUUID);
OBJCRT_DEFINE_STRING(NSInvalidArchiveOperationException, "NSInvalidArchiveOperationException");
OBJCRT_DEFINE_STRING(NSInvalidUnarchiveOperationException, "NSInvalidUnarchiveOperationException");

/* Failing. */

void coder_raise(id name, id error)
{
    OBJCRT_OWNED id user_info = objcrt_dictionary_new(&error, &NSUnderlyingErrorKey, 1);
    objc_exception_throw(
        objc_autorelease(objcrt_exception_new(name, error_detail(error), user_info)));
}

static bool is_about_coding(id exception_name)
{
    id names[] = {NSInvalidUnarchiveOperationException, NSInvalidArchiveOperationException,
                  NSInvalidArgumentException, NSRangeException, NSGenericException};
    for (size_t i = 0; i < sizeof names / sizeof(id); i++) {
        if (objcrt_equal(exception_name, names[i]))
            return true;
    }
    return false;
}

bool coder_try(void (*body)(void *), void *context, id *error)
{
    objcrt_caught caught = {0};
    if (objcrt_try(body, context, &caught))
        return true;
    id thrown = objc_autorelease(caught.object);
    if (!thrown)
        objcrt_raise(NSGenericException, "a C++ exception (%s) was thrown while coding",
                     caught.other);
    id name = objcrt_family_of(thrown) == OBJCRT_FAMILY_EXCEPTION ? SEND(id, thrown, "name") : nil;
    if (!is_about_coding(name))
        objc_exception_throw(thrown);
    id cause = SEND(id, SEND(id, thrown, "userInfo"), "objectForKey:", NSUnderlyingErrorKey);
    if (!cause)
        set_cocoa_error(&cause, NSCoderReadCorruptError, "%@", SEND(id, thrown, "reason"));
    if (error)
        *error = cause;
    return false;
}

id coder_fail(id coder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    OBJCRT_OWNED id detail = string_new_c_format(format, &arguments);
    va_end(arguments);
    id error = nil;
    set_cocoa_error(&error, NSCoderReadCorruptError, "%@", detail);
    SEND(void, coder, "failWithError:", error);
    return nil;
}

static void fail_with_error(id self, SEL cmd, id error)
{
    require_family(self, cmd, error, OBJCRT_FAMILY_ERROR);
    coder_raise(NSInvalidUnarchiveOperationException, error);
}

/* For built-in classes. */

bool coder_is_keyed(id coder, id self, SEL cmd)
{
    if (!is_instance_of(coder, OBJCRT_CLASS(NSCoder)) &&
        !SEND(BOOL, coder, "isKindOfClass:", OBJCRT_CLASS(NSCoder)))
        raise_in(self, cmd, NSInvalidArgumentException, "the coder is %s, not an NSCoder",
                 object_getClassName(coder));
    return SEND(BOOL, coder, "allowsKeyedCoding");
}

void coder_put(id coder, id key, id object)
{
    if (coder_is_keyed(coder, nil, NULL))
        SEND(void, coder, "encodeObject:forKey:", object, key);
    else
        SEND(void, coder, "encodeObject:", object);
}

id coder_get_any(id coder, id key, id classes)
{
    return coder_is_keyed(coder, nil, NULL)
               ? SEND(id, coder, "decodeObjectOfClasses:forKey:", classes, key)
               : SEND(id, coder, "decodeObject");
}

id coder_get(id coder, id key, Class cls)
{
    id object = coder_is_keyed(coder, nil, NULL)
                    ? SEND(id, coder, "decodeObjectOfClass:forKey:", cls, key)
                    : SEND(id, coder, "decodeObject");
    if (!object || is_instance_of(object, cls))
        return object;
    return coder_fail(coder, "value for key '%@' is of class '%s', not '%s'", key,
                      object_getClassName(object), class_getName(cls));
}

id property_list_classes(void)
{
    Class classes[] = {OBJCRT_CLASS(NSArray), OBJCRT_CLASS(NSDictionary), OBJCRT_CLASS(NSString),
                       OBJCRT_CLASS(NSData),  OBJCRT_CLASS(NSDate),       OBJCRT_CLASS(NSNumber)};
    return objc_autorelease(objcrt_set_new((id *)classes, sizeof classes / sizeof(Class)));
}

id common_value_classes(void)
{
    Class more[] = {OBJCRT_CLASS(NSSet),   OBJCRT_CLASS(NSNull), OBJCRT_CLASS(NSValue),
                    OBJCRT_CLASS(NSError), OBJCRT_CLASS(NSURL),  OBJCRT_CLASS(NSUUID)};
    OBJCRT_OWNED id others = objcrt_set_new((id *)more, sizeof more / sizeof(Class));
    return SEND(id, property_list_classes(), "setByAddingObjectsFromSet:", others);
}

/* Values in order. */

const char *coder_parse_type(id self, SEL cmd, const char *text, objcrt_encoding *type)
{
    require_pointer(self, cmd, text, "the type");
    objcrt_encoding_error error;
    const char *rest = objcrt_encoding_parse(text, type, &error);
    if (!rest)
        raise_in(self, cmd, NSInvalidArgumentException, "%s", error.message);
    return rest;
}

static void encode_value(id self, const char *type, const void *address)
{
    SEND(void, self, "encodeValueOfObjCType:at:", type, address);
}

static void decode_value(id self, const char *type, void *address)
{
    objcrt_encoding parsed;
    coder_parse_type(self, NULL, type, &parsed);
    SEND(void, self, "decodeValueOfObjCType:at:size:", type, address, parsed.size);
}

static void decode_sized(id self, SEL cmd, const char *text, void *address, NSUInteger size)
{
    objcrt_encoding type;
    coder_parse_type(self, cmd, text, &type);
    if (type.size != size)
        raise_in(self, cmd, NSInvalidArgumentException,
                 "a value of type '%s' takes %zu bytes, not %lu", text, type.size, size);
    SEND(void, self, "decodeValueOfObjCType:at:", text, address);
}

/* A subclass may implement either form. */
static void decode_unsized(id self, SEL cmd, const char *type, void *address)
{
    SEL sized = OBJCRT_SEL("decodeValueOfObjCType:at:size:");
    if (class_getMethodImplementation(object_getClass(self), sized) ==
        OBJCRT_CAST(IMP, decode_sized))
        abstract_method(self, cmd);
    require_stack("decoding");
    decode_value(self, type, address);
}

static void code_values(id self, SEL cmd, const char *types, va_list *addresses, bool encodes)
{
    require_pointer(self, cmd, types, "the types");
    for (objcrt_encoding type; *types;) {
        types = coder_parse_type(self, cmd, types, &type);
        FREED char *one =
            memcpy(allocate(type.text.length + 1, 1), type.text.start, type.text.length);
        void *address = va_arg(*addresses, void *);
        if (encodes)
            encode_value(self, one, address);
        else
            decode_value(self, one, address);
    }
}

#define DEFINE_VARIADIC(function, encodes)                                                         \
    static void function(id self, SEL cmd, const char *types, ...)                                 \
    {                                                                                              \
        va_list addresses;                                                                         \
        va_start(addresses, types);                                                                \
        code_values(self, cmd, types, &addresses, encodes);                                        \
        va_end(addresses);                                                                         \
    }

DEFINE_VARIADIC(encode_values, true)
DEFINE_VARIADIC(decode_values, false)

static void encode_array(id self, SEL cmd, const char *type, NSUInteger count, const void *array)
{
    OBJCRT_UTF8(whole, objc_autorelease(objcrt_string_new_format("[%lu%s]", count, type)));
    encode_value(self, whole.bytes, array);
}

static void decode_array(id self, SEL cmd, const char *type, NSUInteger count, void *array)
{
    OBJCRT_UTF8(whole, objc_autorelease(objcrt_string_new_format("[%lu%s]", count, type)));
    decode_value(self, whole.bytes, array);
}

static void encode_object(id self, SEL cmd, id object)
{
    encode_value(self, "@", &object);
}

static void encode_as_object(id self, SEL cmd, id object)
{
    SEND(void, self, "encodeObject:", object);
}

/* A decoded value of type @ comes with a reference. */
static id decode_object(id self, SEL cmd)
{
    id object = nil;
    decode_value(self, "@", &object);
    return objc_autorelease(object);
}

static id decode_as_object(id self, SEL cmd)
{
    return SEND(id, self, "decodeObject");
}

static void encode_bytes(id self, SEL cmd, const void *bytes, NSUInteger length)
{
    require_bytes(self, cmd, bytes, length);
    SEND(void, self, "encodeDataObject:", objc_autorelease(objcrt_data_new(bytes, length)));
}

static void *decode_bytes(id self, SEL cmd, NSUInteger *length)
{
    id data = objc_autorelease(SEND(id, SEND(id, self, "decodeDataObject"), "mutableCopy"));
    if (length)
        *length = SEND(NSUInteger, data, "length");
    return SEND(void *, data, "mutableBytes");
}

/* Geometry goes in order as doubles, and by key as text. */
#define DEFINE_GEOMETRY(Name, name)                                                                \
    static void encode_##name(id self, SEL cmd, NS##Name value)                                    \
    {                                                                                              \
        for (size_t offset = 0; offset < sizeof value; offset += sizeof(double))                   \
            encode_value(self, "d", (char *)&value + offset);                                      \
    }                                                                                              \
    static NS##Name decode_##name(id self, SEL cmd)                                                \
    {                                                                                              \
        NS##Name value = NSZero##Name;                                                             \
        for (size_t offset = 0; offset < sizeof value; offset += sizeof(double))                   \
            decode_value(self, "d", (char *)&value + offset);                                      \
        return value;                                                                              \
    }                                                                                              \
    static void encode_keyed_##name(id self, SEL cmd, NS##Name value, id key)                      \
    {                                                                                              \
        SEND(void, self, "encodeObject:forKey:", NSStringFrom##Name(value), key);                  \
    }                                                                                              \
    static NS##Name decode_keyed_##name(id self, SEL cmd, id key)                                  \
    {                                                                                              \
        id text = coder_get(self, key, OBJCRT_CLASS(NSString));                                    \
        return text ? NS##Name##FromString(text) : NSZero##Name;                                   \
    }

DEFINE_GEOMETRY(Point, point)
DEFINE_GEOMETRY(Size, size)
DEFINE_GEOMETRY(Rect, rect)

/* Values by key. */

static void encode_integer(id self, SEL cmd, int64_t value, id key)
{
    SEND(void, self, "encodeInt64:forKey:", value, key);
}

static void encode_int(id self, SEL cmd, int value, id key)
{
    encode_integer(self, cmd, value, key);
}

static void encode_float(id self, SEL cmd, float value, id key)
{
    SEND(void, self, "encodeDouble:forKey:", (double)value, key);
}

static int64_t decode_integer(id self, SEL cmd, id key)
{
    return SEND(int64_t, self, "decodeInt64ForKey:", key);
}

static int decode_int(id self, SEL cmd, id key)
{
    int64_t value = decode_integer(self, cmd, key);
    if (value == (int)value)
        return (int)value;
    if (!SEND(NSInteger, self, "decodingFailurePolicy"))
        raise_in(self, cmd, NSRangeException,
                 "value (%ld) for key (%@) too large to fit in 32-bit integer", value, key);
    coder_fail(self, "value (%ld) for key (%@) too large to fit in 32-bit integer", value, key);
    return 0;
}

static float decode_float(id self, SEL cmd, id key)
{
    return (float)SEND(double, self, "decodeDoubleForKey:", key);
}

bool class_is_among(Class cls, id classes)
{
    if (!classes)
        return false;
    OBJCRT_ITEMS(each, classes);
    for (size_t i = 0; i < each.count; i++) {
        if (objcrt_class_descends_from(cls, (Class)each.at[i]))
            return true;
    }
    return false;
}

id coder_expect_classes(id self, id object, id classes, id key)
{
    if (!object || !SEND(BOOL, self, "requiresSecureCoding") ||
        class_is_among(object_getClass(object), classes))
        return object;
    return coder_fail(self, "value for key '%@' was of unexpected class '%s'", key,
                      object_getClassName(object));
}

static id decode_of_classes(id self, SEL cmd, id classes, id key)
{
    return coder_expect_classes(self, SEND(id, self, "decodeObjectForKey:", key), classes, key);
}

id set_of_class(Class cls)
{
    return objc_autorelease(objcrt_set_new((id *)&cls, cls != Nil));
}

static id decode_of_class(id self, SEL cmd, Class cls, id key)
{
    if (!SEND(BOOL, self, "requiresSecureCoding"))
        return SEND(id, self, "decodeObjectForKey:", key);
    return SEND(id, self, "decodeObjectOfClasses:forKey:", set_of_class(cls), key);
}

static id decode_property_list(id self, SEL cmd, id key)
{
    return SEND(id, self, "decodeObjectOfClasses:forKey:", property_list_classes(), key);
}

static id decode_collection(id self, Class cls, id member_classes, id key)
{
    id classes = SEND(id, set_of_class(cls), "setByAddingObjectsFromSet:", member_classes);
    return coder_expect_classes(self, SEND(id, self, "decodeObjectOfClasses:forKey:", classes, key),
                                set_of_class(cls), key);
}

static bool members_are_expected(id self, id collection, id classes, id key)
{
    OBJCRT_ITEMS(members, collection);
    for (size_t i = 0; i < members.count; i++) {
        if (!coder_expect_classes(self, members.at[i], classes, key))
            return false;
    }
    return true;
}

static id decode_array_of_classes(id self, SEL cmd, id classes, id key)
{
    id array = decode_collection(self, OBJCRT_CLASS(NSArray), classes, key);
    return array && members_are_expected(self, array, classes, key) ? array : nil;
}

static id decode_array_of_class(id self, SEL cmd, Class cls, id key)
{
    return decode_array_of_classes(self, cmd, set_of_class(cls), key);
}

static id decode_dictionary_of_classes(id self, SEL cmd, id key_classes, id classes, id key)
{
    require_family(self, cmd, key_classes, OBJCRT_FAMILY_SET);
    id both = SEND(id, key_classes, "setByAddingObjectsFromSet:", classes);
    id dictionary = decode_collection(self, OBJCRT_CLASS(NSDictionary), both, key);
    return dictionary && members_are_expected(self, dictionary, key_classes, key) &&
                   members_are_expected(self, SEND(id, dictionary, "allValues"), classes, key)
               ? dictionary
               : nil;
}

static id decode_dictionary_of_class(id self, SEL cmd, Class key_class, Class cls, id key)
{
    return decode_dictionary_of_classes(self, cmd, set_of_class(key_class), set_of_class(cls), key);
}

/* The top level. */

struct request {
    id coder, classes, key;
    bool is_keyed;
    id result;
};

static void run_request(void *context)
{
    struct request *request = context;
    request->result = !request->is_keyed ? SEND(id, request->coder, "decodeObject")
                      : request->classes
                          ? SEND(id, request->coder,
                                 "decodeObjectOfClasses:forKey:", request->classes, request->key)
                          : SEND(id, request->coder, "decodeObjectForKey:", request->key);
}

id coder_decode_top_level(id coder, void (*body)(void *), void *context, const id *result,
                          id *error)
{
    id failure = nil;
    coder_try(body, context, &failure);
    id kept = SEND(id, coder, "_takeError");
    failure = kept ? kept : failure;
    if (!failure && !*result)
        set_cocoa_error(&failure, NSCoderValueNotFoundError, "the archive has no such object");
    if (failure && error)
        *error = failure;
    return failure ? nil : *result;
}

static id decode_top_level(struct request request, id *error)
{
    return coder_decode_top_level(request.coder, run_request, &request, &request.result, error);
}

static id decode_top_unkeyed(id self, SEL cmd, id *error)
{
    return decode_top_level((struct request){.coder = self}, error);
}

static id decode_top_of_classes(id self, SEL cmd, id classes, id key, id *error)
{
    return decode_top_level((struct request){self, classes, key, true, nil}, error);
}

static id decode_top_of_class(id self, SEL cmd, Class cls, id key, id *error)
{
    return decode_top_of_classes(self, cmd, set_of_class(cls), key, error);
}

static id decode_top(id self, SEL cmd, id key, id *error)
{
    return decode_top_of_classes(self, cmd, nil, key, error);
}

/* A coder that keeps an error overrides this to forget it too. */
static id take_error(id self, SEL cmd)
{
    return SEND(id, self, "error");
}

static unsigned system_version(id self, SEL cmd)
{
    return 2000;
}

OBJCRT_DEFINE_CLASS(NSCoder, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("encodeValueOfObjCType:at:", "v@:r*r^v", abstract_method, .buffer = {3, ENCODING_IN(2)}),
         METHOD("decodeValueOfObjCType:at:", "v@:r*^v", decode_unsized, .buffer = {3, ENCODING_IN(2)}),
         METHOD("decodeValueOfObjCType:at:size:", "v@:r*^vQ", decode_sized, .buffer = {3, ENCODING_IN(2)}),
         METHOD("encodeDataObject:", "v@:@", abstract_method),
         METHOD("decodeDataObject", "@@:", abstract_method),
         METHOD("versionForClassName:", "q@:@", abstract_method),
         METHOD("systemVersion", "I@:", system_version, .leaf = true),
         METHOD("allowsKeyedCoding", "c@:", method_zero, .leaf = true),
         METHOD("requiresSecureCoding", "c@:", method_zero, .leaf = true),
         METHOD("allowedClasses", "@@:", method_zero, .leaf = true),
         METHOD("decodingFailurePolicy", "q@:", method_zero, .leaf = true),
         METHOD("error", "@@:", method_zero, .leaf = true),
         METHOD("_takeError", "@@:", take_error),
         METHOD("failWithError:", "v@:@", fail_with_error),
         METHOD("encodeObject:", "v@:@", encode_object),
         METHOD("encodeRootObject:", "v@:@", encode_as_object),
         METHOD("encodeBycopyObject:", "v@:@", encode_as_object),
         METHOD("encodeByrefObject:", "v@:@", encode_as_object),
         METHOD("encodeConditionalObject:", "v@:@", encode_as_object),
         METHOD("encodePropertyList:", "v@:@", encode_as_object),
         METHOD("encodeValuesOfObjCTypes:", "v@:r*", encode_values, .variadic = OBJCRT_VARIADIC_OTHER),
         METHOD("encodeArrayOfObjCType:count:at:", "v@:r*Qr^v", encode_array, .raw = ARG(4)),
         METHOD("encodeBytes:length:", "v@:r^vQ", encode_bytes, .buffer = {2, LENGTH_IN(3)}),
         METHOD("encodePoint:", "v@:{CGPoint=dd}", encode_point),
         METHOD("encodeSize:", "v@:{CGSize=dd}", encode_size),
         METHOD("encodeRect:", "v@:{CGRect={CGPoint=dd}{CGSize=dd}}", encode_rect),
         METHOD("decodeObject", "@@:", decode_object),
         METHOD("decodeTopLevelObjectAndReturnError:", "@@:^@", decode_top_unkeyed, .out = ARG(2)),
         METHOD("decodePropertyList", "@@:", decode_as_object),
         METHOD("decodeValuesOfObjCTypes:", "v@:r*", decode_values, .variadic = OBJCRT_VARIADIC_OTHER),
         METHOD("decodeArrayOfObjCType:count:at:", "v@:r*Q^v", decode_array, .raw = ARG(4)),
         METHOD("decodeBytesWithReturnedLength:", "^v@:^Q", decode_bytes, .out = ARG(2)),
         METHOD("decodePoint", "{CGPoint=dd}@:", decode_point),
         METHOD("decodeSize", "{CGSize=dd}@:", decode_size),
         METHOD("decodeRect", "{CGRect={CGPoint=dd}{CGSize=dd}}@:", decode_rect),
         METHOD("encodeObject:forKey:", "v@:@@", abstract_method),
         METHOD("encodeConditionalObject:forKey:", "v@:@@", abstract_method),
         METHOD("encodeBool:forKey:", "v@:c@", abstract_method),
         METHOD("encodeInt64:forKey:", "v@:q@", abstract_method),
         METHOD("encodeDouble:forKey:", "v@:d@", abstract_method),
         METHOD("encodeBytes:length:forKey:", "v@:r*Q@", abstract_method, .buffer = {2, LENGTH_IN(3)}),
         METHOD("containsValueForKey:", "c@:@", abstract_method),
         METHOD("decodeObjectForKey:", "@@:@", abstract_method),
         METHOD("decodeBoolForKey:", "c@:@", abstract_method),
         METHOD("decodeInt64ForKey:", "q@:@", abstract_method),
         METHOD("decodeDoubleForKey:", "d@:@", abstract_method),
         METHOD("decodeBytesForKey:returnedLength:", "r^C@:@^Q", abstract_method, .out = ARG(3)),
         METHOD("encodeInt:forKey:", "v@:i@", encode_int),
         METHOD("encodeInt32:forKey:", "v@:i@", encode_int),
         METHOD("encodeInteger:forKey:", "v@:q@", encode_integer),
         METHOD("encodeFloat:forKey:", "v@:f@", encode_float),
         METHOD("encodePoint:forKey:", "v@:{CGPoint=dd}@", encode_keyed_point),
         METHOD("encodeSize:forKey:", "v@:{CGSize=dd}@", encode_keyed_size),
         METHOD("encodeRect:forKey:", "v@:{CGRect={CGPoint=dd}{CGSize=dd}}@", encode_keyed_rect),
         METHOD("decodeIntForKey:", "i@:@", decode_int),
         METHOD("decodeInt32ForKey:", "i@:@", decode_int),
         METHOD("decodeIntegerForKey:", "q@:@", decode_integer),
         METHOD("decodeFloatForKey:", "f@:@", decode_float),
         METHOD("decodePointForKey:", "{CGPoint=dd}@:@", decode_keyed_point),
         METHOD("decodeSizeForKey:", "{CGSize=dd}@:@", decode_keyed_size),
         METHOD("decodeRectForKey:", "{CGRect={CGPoint=dd}{CGSize=dd}}@:@", decode_keyed_rect),
         METHOD("decodeObjectOfClass:forKey:", "@@:#@", decode_of_class),
         METHOD("decodeObjectOfClasses:forKey:", "@@:@@", decode_of_classes),
         METHOD("decodePropertyListForKey:", "@@:@", decode_property_list),
         METHOD("decodeArrayOfObjectsOfClass:forKey:", "@@:#@", decode_array_of_class),
         METHOD("decodeArrayOfObjectsOfClasses:forKey:", "@@:@@", decode_array_of_classes),
         METHOD("decodeDictionaryWithKeysOfClass:objectsOfClass:forKey:", "@@:##@", decode_dictionary_of_class),
         METHOD("decodeDictionaryWithKeysOfClasses:objectsOfClasses:forKey:", "@@:@@@", decode_dictionary_of_classes),
         METHOD("decodeTopLevelObjectForKey:error:", "@@:@^@", decode_top, .out = ARG(3)),
         METHOD("decodeTopLevelObjectOfClass:forKey:error:", "@@:#@^@", decode_top_of_class, .out = ARG(4)),
         METHOD("decodeTopLevelObjectOfClasses:forKey:error:", "@@:@@^@", decode_top_of_classes, .out = ARG(4))),
     .properties = OBJCRT_PROPERTIES(
         {"systemVersion", "TI,R"},
         {"allowsKeyedCoding", "Tc,R"},
         {"requiresSecureCoding", "Tc,R"},
         {"allowedClasses", "T@\"NSSet\",R,C"},
         {"decodingFailurePolicy", "Tq,R"},
         {"error", "T@\"NSError\",R,C"})),
    ());
