/* value_transformer.c: NSValueTransformer, and the transformers that are registered at first. */
#include "coder.h"
#include "foundation/archiving/archive.h"

OBJCRT_DECLARE_CLASS(NSValueTransformer);
OBJCRT_DECLARE_CLASS(NSSecureUnarchiveFromDataTransformer);
OBJCRT_DECLARE_CLASS(_NSKeyedUnarchiveFromDataTransformer);
OBJCRT_DECLARE_CLASS(_NSNegateBooleanTransformer);
OBJCRT_DECLARE_CLASS(_NSIsNilTransformer);
OBJCRT_DECLARE_CLASS(_NSIsNotNilTransformer);

OBJCRT_DEFINE_STRING(NSNegateBooleanTransformerName, "NSNegateBoolean");
OBJCRT_DEFINE_STRING(NSIsNilTransformerName, "NSIsNil");
OBJCRT_DEFINE_STRING(NSIsNotNilTransformerName, "NSIsNotNil");
OBJCRT_DEFINE_STRING(NSKeyedUnarchiveFromDataTransformerName, "NSKeyedUnarchiveFromData");
OBJCRT_DEFINE_STRING(NSSecureUnarchiveFromDataTransformerName, "NSSecureUnarchiveFromData");

static id register_new(id registry, id name, Class cls)
{
    id transformer = objc_autorelease(objc_alloc_init(cls));
    SEND(void, registry, "setObject:forKeyedSubscript:", transformer, name);
    return transformer;
}

/* The caller is synchronized on the class. */
static id registry_locked(void)
{
    static id registry;
    if (registry)
        return registry;
    registry = objc_alloc_init(OBJCRT_CLASS(NSMutableDictionary));
    register_new(registry, NSNegateBooleanTransformerName,
                 OBJCRT_CLASS(_NSNegateBooleanTransformer));
    register_new(registry, NSIsNilTransformerName, OBJCRT_CLASS(_NSIsNilTransformer));
    register_new(registry, NSIsNotNilTransformerName, OBJCRT_CLASS(_NSIsNotNilTransformer));
    register_new(registry, NSKeyedUnarchiveFromDataTransformerName,
                 OBJCRT_CLASS(_NSKeyedUnarchiveFromDataTransformer));
    register_new(registry, NSSecureUnarchiveFromDataTransformerName,
                 OBJCRT_CLASS(NSSecureUnarchiveFromDataTransformer));
    return registry;
}

static void set_transformer(id cls, SEL cmd, id transformer, id name)
{
    require_family(cls, cmd, name, OBJCRT_FAMILY_STRING);
    SYNCHRONIZED(OBJCRT_CLASS(NSValueTransformer));
    SEND(void, registry_locked(), "setObject:forKeyedSubscript:", transformer, name);
}

static id registered(id name)
{
    SYNCHRONIZED(OBJCRT_CLASS(NSValueTransformer));
    return objc_retainAutorelease(SEND(id, registry_locked(), "objectForKey:", name));
}

/* A class's +initialize may register its own name, so that runs first, and with no lock held. */
static id transformer_for_name(id self, SEL cmd, id name)
{
    id transformer = registered(name);
    Class cls = transformer ? Nil : NSClassFromString(name);
    if (!objcrt_class_descends_from(cls, OBJCRT_CLASS(NSValueTransformer)))
        return transformer;
    SEND(id, cls, "self");
    SYNCHRONIZED(OBJCRT_CLASS(NSValueTransformer));
    transformer = registered(name);
    return transformer ? transformer : register_new(registry_locked(), name, cls);
}

static id transformer_names(id cls, SEL cmd)
{
    SYNCHRONIZED(OBJCRT_CLASS(NSValueTransformer));
    return SEND(id, registry_locked(), "allKeys");
}

static id transform_to_same(id self, SEL cmd, id value)
{
    return value;
}

static id transform_back(id self, SEL cmd, id value)
{
    if (!SEND(BOOL, SEND(Class, self, "class"), "allowsReverseTransformation"))
        raise_in(self, cmd, NSInternalInconsistencyException,
                 "the transformer does not allow reverse transformations");
    return SEND(id, self, "transformedValue:", value);
}

OBJCRT_DEFINE_CLASS(NSValueTransformer, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("transformedValue:", "@@:@", transform_to_same, .leaf = true),
         METHOD("reverseTransformedValue:", "@@:@", transform_back))),
    (.methods = OBJCRT_METHODS(
         METHOD("setValueTransformer:forName:", "v@:@@", set_transformer),
         METHOD("valueTransformerForName:", "@@:@", transformer_for_name),
         METHOD("valueTransformerNames", "@@:", transformer_names),
         METHOD("transformedValueClass", "#@:", method_zero, .leaf = true),
         METHOD("allowsReverseTransformation", "c@:", method_yes, .leaf = true))));

/* Truth values. */

static Class number_class(id cls, SEL cmd)
{
    return OBJCRT_CLASS(NSNumber);
}

static id negate(id self, SEL cmd, id value)
{
    bool truth = false;
    if (value)
        objcrt_number_read(value, 'B', &truth);
    return value ? objcrt_number_new('B', &(bool){!truth}) : nil;
}

static id test_for_nil(id self, SEL cmd, id value)
{
    return objcrt_number_new('B', &(bool){value == nil});
}

static id test_for_object(id self, SEL cmd, id value)
{
    return objcrt_number_new('B', &(bool){value != nil});
}

/* clang-format off */
#define DEFINE_BOOLEAN_TRANSFORMER(Name, transform, is_reversible) \
    OBJCRT_DEFINE_CLASS(Name, NSValueTransformer, sizeof(Class), \
        (.methods = OBJCRT_METHODS(METHOD("transformedValue:", "@@:@", transform))), \
        (.methods = OBJCRT_METHODS( \
             METHOD("transformedValueClass", "#@:", number_class, .leaf = true), \
             METHOD("allowsReverseTransformation", "c@:", is_reversible, .leaf = true))))
/* clang-format on */

DEFINE_BOOLEAN_TRANSFORMER(_NSNegateBooleanTransformer, negate, method_yes);
DEFINE_BOOLEAN_TRANSFORMER(_NSIsNilTransformer, test_for_nil, method_zero);
DEFINE_BOOLEAN_TRANSFORMER(_NSIsNotNilTransformer, test_for_object, method_zero);

/* Archives. */

static id unarchive(id self, SEL cmd, id data)
{
    return SEND(id, OBJCRT_CLASS(NSKeyedUnarchiver), "unarchiveObjectWithData:", data);
}

static id archive(id self, SEL cmd, id value)
{
    return value ? SEND(id, OBJCRT_CLASS(NSKeyedArchiver), "archivedDataWithRootObject:", value)
                 : nil;
}

OBJCRT_DEFINE_CLASS(_NSKeyedUnarchiveFromDataTransformer, NSValueTransformer, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("transformedValue:", "@@:@", unarchive),
         METHOD("reverseTransformedValue:", "@@:@", archive))),
    ());

static id usual_classes(id cls, SEL cmd)
{
    return SEND(id, common_value_classes(), "allObjects");
}

static id allowed_classes(id self)
{
    return SEND(id, OBJCRT_CLASS(NSSet),
                "setWithArray:", SEND(id, SEND(Class, self, "class"), "allowedTopLevelClasses"));
}

static id unarchive_securely(id self, SEL cmd, id data)
{
    id error = nil;
    id value = data ? SEND(id, OBJCRT_CLASS(NSKeyedUnarchiver),
                           "unarchivedObjectOfClasses:fromData:error:", allowed_classes(self), data,
                           &error)
                    : nil;
    if (error)
        coder_raise(NSInvalidUnarchiveOperationException, error);
    return value;
}

static id archive_securely(id self, SEL cmd, id value)
{
    if (value && !class_is_among(object_getClass(value), allowed_classes(self)))
        raise_in(self, cmd, NSInvalidArgumentException,
                 "class '%s' is not among the allowed top level classes",
                 object_getClassName(value));
    id error = nil;
    id data = value ? SEND(id, OBJCRT_CLASS(NSKeyedArchiver),
                           "archivedDataWithRootObject:requiringSecureCoding:error:", value,
                           (BOOL)YES, &error)
                    : nil;
    if (error)
        coder_raise(NSInvalidArchiveOperationException, error);
    return data;
}

OBJCRT_DEFINE_CLASS(NSSecureUnarchiveFromDataTransformer, NSValueTransformer, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("transformedValue:", "@@:@", unarchive_securely),
         METHOD("reverseTransformedValue:", "@@:@", archive_securely))),
    (.methods = OBJCRT_METHODS(
         METHOD("allowedTopLevelClasses", "@@:", usual_classes)),
     .properties = OBJCRT_PROPERTIES(
         {"allowedTopLevelClasses", "T@\"NSArray\",R,C"})));
