/* value.c: NSValue. */
#include "calling/hosted.h"
#include "data.h"
#include "foundation/strings/text.h"
#include <objcrt/fault.h>
#include <objcrt/instances.h>
#include <objcrt/signature.h>

#define POINT_TYPE "{CGPoint=dd}"
#define SIZE_TYPE "{CGSize=dd}"
#define RECT_TYPE "{CGRect=" POINT_TYPE SIZE_TYPE "}"
#define INSETS_TYPE "{NSEdgeInsets=dddd}"

OBJCRT_DECLARE_CLASS(NSConcreteValue);

struct value {
    Class isa;
    const objcrt_type *type; /* null until initialized; the bytes follow the object */
    bool is_object;          /* it was made by valueWithNonretainedObject: */
    bool is_watching;
    id watched; /* weak */
};

static const objcrt_type *type_named(const char *encoding, id self, SEL cmd)
{
    require_pointer(self, cmd, encoding, "the type");
    objcrt_encoding_error error;
    const objcrt_type *type = objcrt_type_get(encoding, &error);
    if (!type)
        raise_in(self, cmd, NSInvalidArgumentException, "%s", error.message);
    if (!type->is_complete)
        raise_in(self, cmd, NSInvalidArgumentException, "the size of type '%s' is unknown",
                 encoding);
    return type;
}

static id value_new(const void *bytes, const char *encoding, id self, SEL cmd)
{
    const objcrt_type *type = type_named(encoding, self, cmd);
    require_pointer(self, cmd, bytes, "the value");
    struct value *value = (void *)instance_new(OBJCRT_CLASS(NSConcreteValue), type->size);
    value->type = type;
    memcpy(value + 1, bytes, type->size);
    return (id)value;
}

id objcrt_value_new(const void *bytes, const char *encoding)
{
    return value_new(bytes, encoding, nil, NULL);
}

static struct value *initialized(id self, SEL cmd)
{
    if (!((struct value *)self)->type)
        abstract_method(self, cmd);
    return (struct value *)self;
}

static const char *concrete_type(id self, SEL cmd)
{
    return initialized(self, cmd)->type->encoding;
}

static void concrete_get_value(id self, SEL cmd, void *buffer)
{
    const struct value *value = initialized(self, cmd);
    require_pointer(self, cmd, buffer, "the buffer");
    memcpy(buffer, value + 1, value->type->size);
}

static void concrete_dealloc(id self, SEL cmd)
{
    if (((struct value *)self)->is_watching)
        objc_destroyWeak(&((struct value *)self)->watched);
    instance_finish(self);
}

static const objcrt_type *type_of(id self, SEL cmd)
{
    if (object_getClass(self) == OBJCRT_CLASS(NSConcreteValue))
        return initialized(self, cmd)->type;
    return type_named(SEND(const char *, self, "objCType"), self, cmd);
}

static void value_get_sized(id self, SEL cmd, void *buffer, NSUInteger size)
{
    const objcrt_type *type = type_of(self, cmd);
    if (type->size != size)
        raise_in(
            self, cmd, NSInvalidArgumentException,
            "Cannot get value with size %lu. The type encoded as %s is expected to be %zu bytes",
            size, type->encoding, type->size);
    SEND(void, self, "getValue:", buffer);
}

static void *copy_bytes(id self, const objcrt_type *type)
{
    FREED void *bytes = allocate(type->size, 1);
    SEND(void, self, "getValue:", bytes);
    void *filled = bytes;
    bytes = NULL;
    return filled;
}

static BOOL value_is_equal(id self, SEL cmd, id other)
{
    if (self == other)
        return YES;
    if (!is_in_family(other, OBJCRT_FAMILY_VALUE))
        return NO;
    /* A plain value equals a number of its own type and bytes, though the number does not agree. */
    if (is_in_family(self, OBJCRT_FAMILY_NUMBER))
        return (BOOL)(is_in_family(other, OBJCRT_FAMILY_NUMBER) && objcrt_equal(self, other));
    const objcrt_type *type = type_of(self, cmd);
    if (type != type_of(other, cmd))
        return NO;
    FREED void *mine = copy_bytes(self, type);
    FREED void *theirs = copy_bytes(other, type);
    return (BOOL)(memcmp(mine, theirs, type->size) == 0);
}

static NSUInteger value_hash(id self, SEL cmd)
{
    const objcrt_type *type = type_of(self, cmd);
    FREED void *bytes = copy_bytes(self, type);
    return hash_bytes(bytes, type->size);
}

static id value_init(id self, SEL cmd, const void *bytes, const char *encoding)
{
    CONSUME_SELF;
    OBJCRT_OWNED id value = value_new(bytes, encoding, self, cmd);
    return replace_receiver(self, cmd, value);
}

static id value_with_bytes(id cls, SEL cmd, const void *bytes, const char *encoding)
{
    return objc_autorelease(value_new(bytes, encoding, cls, cmd));
}

#define DEFINE_KIND(name, type, encoding)                                                          \
    static id value_with_##name(id cls, SEL cmd, type value)                                       \
    {                                                                                              \
        return value_with_bytes(cls, cmd, &value, encoding);                                       \
    }                                                                                              \
    static type value_##name(id self, SEL cmd)                                                     \
    {                                                                                              \
        type value;                                                                                \
        value_get_sized(self, cmd, &value, sizeof value);                                          \
        return value;                                                                              \
    }
DEFINE_KIND(range, NSRange, RANGE_TYPE)
DEFINE_KIND(point, CGPoint, POINT_TYPE)
DEFINE_KIND(size, CGSize, SIZE_TYPE)
DEFINE_KIND(rect, CGRect, RECT_TYPE)
DEFINE_KIND(insets, NSEdgeInsets, INSETS_TYPE)
DEFINE_KIND(pointer, void *, "^v")

/* A host hears of a dangling pointer, where compiled code would crash. */
static id value_with_object(id cls, SEL cmd, id object)
{
    struct value *value = (void *)value_with_pointer(cls, cmd, object);
    value->is_object = true;
    value->is_watching = is_watchable(object);
    if (value->is_watching)
        objc_initWeakOrNil(&value->watched, object);
    return (id)value;
}

static id value_object(id self, SEL cmd)
{
    const objcrt_type *type = type_of(self, cmd);
    if (!strchr("^@#", type->code))
        raise_in(self, cmd, NSInvalidArgumentException, "type %s is no object", type->encoding);
    id object = value_pointer(self, cmd);
    struct value *value = (void *)self;
    if (object_getClass(self) != OBJCRT_CLASS(NSConcreteValue) || !guards_unretained(self))
        return object;
    if (object && type->code == '^' && !value->is_object && !objcrt_instance_is_live(object))
        raise_in(self, cmd, NSInvalidArgumentException, "the pointer %p is to no live object",
                 object);
    if (!value->is_watching)
        return object;
    id alive = objc_loadWeakRetained(&value->watched);
    if (!alive)
        objcrt_fail(OBJCRT_FAULT_ZOMBIE, object, cmd,
                    "the nonretained object %p of an NSValue has been deallocated", (void *)object);
    return objc_autoreleaseReturnValue(alive);
}

static id value_description(id self, SEL cmd)
{
    const objcrt_type *type = type_of(self, cmd);
    const char *label = NULL;
    id text = nil;
    if (strcmp(type->encoding, RANGE_TYPE) == 0) {
        label = "NSRange";
        text = NSStringFromRange(value_range(self, cmd));
    } else if (strcmp(type->encoding, POINT_TYPE) == 0) {
        label = "NSPoint";
        text = NSStringFromPoint(value_point(self, cmd));
    } else if (strcmp(type->encoding, SIZE_TYPE) == 0) {
        label = "NSSize";
        text = NSStringFromSize(value_size(self, cmd));
    } else if (strcmp(type->encoding, RECT_TYPE) == 0) {
        label = "NSRect";
        text = NSStringFromRect(value_rect(self, cmd));
    } else {
        FREED void *bytes = copy_bytes(self, type);
        return describe_bytes(bytes, type->size);
    }
    return objc_autorelease(objcrt_string_new_format("%s: %@", label, text));
}

DEFINE_CLUSTER_ALLOC(value_alloc, NSValue, NSConcreteValue)

OBJCRT_DEFINE_CLASS(NSValue, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("objCType", "r*@:", abstract_method),
         METHOD("getValue:", "v@:^v", abstract_method, .buffer = {2, RECEIVER_TYPE}),
         METHOD("getValue:size:", "v@:^vQ", value_get_sized, .buffer = {2, LENGTH_IN(3)}),
         METHOD("initWithBytes:objCType:", "@@:r^vr*", value_init, .buffer = {2, ENCODING_IN(3)}),
         METHOD("rangeValue", RANGE_TYPE "@:", value_range),
         METHOD("pointValue", POINT_TYPE "@:", value_point),
         METHOD("sizeValue", SIZE_TYPE "@:", value_size),
         METHOD("rectValue", RECT_TYPE "@:", value_rect),
         METHOD("CGPointValue", POINT_TYPE "@:", value_point),
         METHOD("CGSizeValue", SIZE_TYPE "@:", value_size),
         METHOD("CGRectValue", RECT_TYPE "@:", value_rect),
         METHOD("edgeInsetsValue", INSETS_TYPE "@:", value_insets),
         METHOD("pointerValue", "^v@:", value_pointer),
         METHOD("nonretainedObjectValue", "@@:", value_object),
         METHOD("isEqual:", "c@:@", value_is_equal, .borrows = ARG(2)),
         METHOD("isEqualToValue:", "c@:@", value_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", value_hash),
         METHOD("description", "@@:", value_description),
         COPY_METHOD(method_retained_self)),
     .properties = OBJCRT_PROPERTIES(
         {"objCType", "Tr*,R"},
         {"rangeValue", "T" RANGE_TYPE ",R"},
         {"pointValue", "T" POINT_TYPE ",R"},
         {"sizeValue", "T" SIZE_TYPE ",R"},
         {"rectValue", "T" RECT_TYPE ",R"},
         {"CGPointValue", "T" POINT_TYPE ",R"},
         {"CGSizeValue", "T" SIZE_TYPE ",R"},
         {"CGRectValue", "T" RECT_TYPE ",R"},
         {"edgeInsetsValue", "T" INSETS_TYPE ",R"},
         {"pointerValue", "T^v,R"},
         {"nonretainedObjectValue", "T@,R"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(value_alloc),
         METHOD("valueWithBytes:objCType:", "@@:r^vr*", value_with_bytes, .buffer = {2, ENCODING_IN(3)}),
         METHOD("value:withObjCType:", "@@:r^vr*", value_with_bytes, .buffer = {2, ENCODING_IN(3)}),
         METHOD("valueWithRange:", "@@:" RANGE_TYPE, value_with_range),
         METHOD("valueWithPoint:", "@@:" POINT_TYPE, value_with_point),
         METHOD("valueWithSize:", "@@:" SIZE_TYPE, value_with_size),
         METHOD("valueWithRect:", "@@:" RECT_TYPE, value_with_rect),
         METHOD("valueWithCGPoint:", "@@:" POINT_TYPE, value_with_point),
         METHOD("valueWithCGSize:", "@@:" SIZE_TYPE, value_with_size),
         METHOD("valueWithCGRect:", "@@:" RECT_TYPE, value_with_rect),
         METHOD("valueWithEdgeInsets:", "@@:" INSETS_TYPE, value_with_insets),
         METHOD("valueWithPointer:", "@@:r^v", value_with_pointer, .opaque = ARG(2)),
         METHOD("valueWithNonretainedObject:", "@@:@", value_with_object))));

OBJCRT_DEFINE_CLASS(NSConcreteValue, NSValue, sizeof(struct value),
    (.methods = OBJCRT_METHODS(
         METHOD("objCType", "r*@:", concrete_type, .leaf = true),
         METHOD("getValue:", "v@:^v", concrete_get_value, .buffer = {2, RECEIVER_TYPE}, .leaf = true),
         METHOD("init", "@@:", method_init_to_nil),
         METHOD("dealloc", "v@:", concrete_dealloc))),
    ());
