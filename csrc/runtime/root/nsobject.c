/* nsobject.c: the root class. Foundation adds what needs strings or invocations, by category. */
#include "runtime/classes/protocol.h"
#include "runtime/dispatch/forward.h"
#include "runtime/root/root.h"

static Class class_by_message(id object)
{
    return has_default_core(object) ? class_of(object) : OBJCRT_SEND(Class, object, "class");
}

OBJCRT_LEAF void do_nothing(id self, SEL cmd) {}

OBJCRT_LEAF id return_self(id self, SEL cmd)
{
    return self;
}

OBJCRT_LEAF id return_nil(id self, SEL cmd)
{
    return nil;
}

OBJCRT_LEAF BOOL return_yes(id self, SEL cmd)
{
    return YES;
}

OBJCRT_LEAF BOOL return_no(id self, SEL cmd)
{
    return NO;
}

OBJCRT_LEAF uintptr_t endless_retain_count(id self, SEL cmd)
{
    return UINTPTR_MAX;
}

/* Classes. */

OBJCRT_LEAF static Class instance_class(id self, SEL cmd)
{
    return class_of(self);
}

static Class instance_superclass(id self, SEL cmd)
{
    return class_getSuperclass(class_by_message(self));
}

OBJCRT_LEAF static Class class_superclass(Class self, SEL cmd)
{
    return class_getSuperclass(self);
}

static BOOL instance_is_kind(id self, SEL cmd, Class cls)
{
    return class_inherits_from(class_by_message(self), cls);
}

OBJCRT_LEAF static BOOL class_is_kind(Class self, SEL cmd, Class cls)
{
    return class_inherits_from(self->isa, cls);
}

static BOOL instance_is_member(id self, SEL cmd, Class cls)
{
    return class_by_message(self) == cls;
}

OBJCRT_LEAF static BOOL class_is_member(Class self, SEL cmd, Class cls)
{
    return self->isa == cls;
}

OBJCRT_LEAF static BOOL class_is_subclass(Class self, SEL cmd, Class cls)
{
    return class_inherits_from(self, cls);
}

static BOOL class_is_ancestor_of_object(Class self, SEL cmd, id object)
{
    return class_inherits_from(OBJCRT_SEND(Class, object, "class"), self);
}

OBJCRT_LEAF static BOOL class_conforms(Class self, SEL cmd, Protocol *protocol)
{
    return class_conforms_or_inherits(self, protocol);
}

static BOOL instance_conforms(id self, SEL cmd, Protocol *protocol)
{
    return class_conforms(class_by_message(self), cmd, protocol);
}

/* Messages. */

static BOOL instance_responds(id self, SEL cmd, SEL selector)
{
    return class_respondsToSelector(class_by_message(self), selector);
}

static BOOL class_responds(Class self, SEL cmd, SEL selector)
{
    return class_respondsToSelector(self->isa, selector);
}

static BOOL instances_respond(Class self, SEL cmd, SEL selector)
{
    return class_respondsToSelector(self, selector);
}

static void does_not_recognize(id self, SEL cmd, SEL selector)
{
    forward_report_unrecognized(self, selector);
}

static SEL required(id self, SEL selector)
{
    if (selector == NULL)
        OBJCRT_SEND(void, self, "doesNotRecognizeSelector:", selector);
    return selector;
}

static IMP method_for_selector(id self, SEL cmd, SEL selector)
{
    return object_getMethodImplementation(self, required(self, selector));
}

static IMP instance_method_for_selector(Class self, SEL cmd, SEL selector)
{
    return class_getMethodImplementation(self, required((id)self, selector));
}

static id perform_with_two(id self, SEL cmd, SEL selector, id first, id second)
{
    return OBJCRT_SEND_AS(id(*)(id, SEL, id, id))(self, required(self, selector), first, second);
}

static id perform_with_one(id self, SEL cmd, SEL selector, id object)
{
    return perform_with_two(self, cmd, selector, object, nil);
}

static id perform(id self, SEL cmd, SEL selector)
{
    return perform_with_two(self, cmd, selector, nil, nil);
}

static void forward_invocation(id self, SEL cmd, id invocation)
{
    OBJCRT_SEND(void, self, "doesNotRecognizeSelector:", OBJCRT_SEND(SEL, invocation, "selector"));
}

/* Identity. */

uintptr_t _objc_rootHash(id object)
{
    return (uintptr_t)object;
}

OBJCRT_LEAF static uintptr_t hash(id self, SEL cmd)
{
    return _objc_rootHash(self);
}

OBJCRT_LEAF static BOOL is_equal(id self, SEL cmd, id other)
{
    return self == other;
}

static id debug_description(id self, SEL cmd)
{
    return OBJCRT_SEND(id, self, "description");
}

static id copy(id self, SEL cmd)
{
    return OBJCRT_SEND(id, self, "copyWithZone:", (void *)NULL);
}

static id mutable_copy(id self, SEL cmd)
{
    return OBJCRT_SEND(id, self, "mutableCopyWithZone:", (void *)NULL);
}

/* Lifetime. */

id _objc_rootInit(id object)
{
    return object;
}

static id class_new(Class self, SEL cmd)
{
    return objc_alloc_init(self);
}

static id class_alloc(Class self, SEL cmd)
{
    return _objc_rootAlloc(self);
}

static id class_alloc_with_zone(Class self, SEL cmd, void *zone)
{
    return _objc_rootAllocWithZone(self, zone);
}

OBJCRT_LEAF static id retain(id self, SEL cmd)
{
    return _objc_rootRetain(self);
}

static void release(id self, SEL cmd)
{
    _objc_rootRelease(self);
}

static id autorelease(id self, SEL cmd)
{
    return _objc_rootAutorelease(self);
}

static void dealloc(id self, SEL cmd)
{
    _objc_rootDealloc(self);
}

OBJCRT_LEAF static uintptr_t retain_count(id self, SEL cmd)
{
    return _objc_rootRetainCount(self);
}

OBJCRT_LEAF static BOOL try_retain(id self, SEL cmd)
{
    return _objc_rootTryRetain(self);
}

OBJCRT_LEAF static BOOL is_deallocating(id self, SEL cmd)
{
    return _objc_rootIsDeallocating(self);
}

static BOOL allows_weak_reference(id self, SEL cmd)
{
    return !OBJCRT_SEND(BOOL, self, "_isDeallocating");
}

static BOOL retain_weak_reference(id self, SEL cmd)
{
    return OBJCRT_SEND(BOOL, self, "_tryRetain");
}

/* What classes and instances answer alike. */
#define SHARED_METHODS                                                                             \
    M("self", "@16@0:8", return_self), M("hash", "Q16@0:8", hash),                                 \
        M("isEqual:", "c24@0:8@16", is_equal), M("isProxy", "c16@0:8", return_no),                 \
        M("isFault", "c16@0:8", return_no), M("zone", ZONE "16@0:8", return_nil),                  \
        M("description", "@16@0:8", return_nil),                                                   \
        M("debugDescription", "@16@0:8", debug_description),                                       \
        M("performSelector:", "@24@0:8:16", perform),                                              \
        M("performSelector:withObject:", "@32@0:8:16@24", perform_with_one),                       \
        M("performSelector:withObject:withObject:", "@40@0:8:16@24@32", perform_with_two),         \
        M("methodForSelector:", "^?24@0:8:16", method_for_selector),                               \
        M("forwardingTargetForSelector:", "@24@0:8:16", return_nil),                               \
        M("methodSignatureForSelector:", "@24@0:8:16", return_nil),                                \
        M("forwardInvocation:", "v24@0:8@16", forward_invocation),                                 \
        M("doesNotRecognizeSelector:", "v24@0:8:16", does_not_recognize),                          \
        M("init", "@16@0:8", return_self)

#define NSOBJECT_PROPERTIES                                                                        \
    OBJCRT_PROPERTIES({"hash", "TQ,R"}, {"superclass", "T#,R"},                                    \
                      {"description", "T@\"NSString\",R,C"},                                       \
                      {"debugDescription", "T@\"NSString\",R,C"})

#define REQUIREMENT(name, types)                                                                   \
    {                                                                                              \
        (SEL)(name), (types), NULL                                                                 \
    }

OBJCRT_DEFINE_PROTOCOL(
    NSObject,
    .methods = OBJCRT_METHODS(
        REQUIREMENT("isEqual:", "c24@0:8@16"), REQUIREMENT("class", "#16@0:8"),
        REQUIREMENT("self", "@16@0:8"), REQUIREMENT("performSelector:", "@24@0:8:16"),
        REQUIREMENT("performSelector:withObject:", "@32@0:8:16@24"),
        REQUIREMENT("performSelector:withObject:withObject:", "@40@0:8:16@24@32"),
        REQUIREMENT("isProxy", "c16@0:8"), REQUIREMENT("isKindOfClass:", "c24@0:8#16"),
        REQUIREMENT("isMemberOfClass:", "c24@0:8#16"),
        REQUIREMENT("conformsToProtocol:", "c24@0:8@16"),
        REQUIREMENT("respondsToSelector:", "c24@0:8:16"), REQUIREMENT("retain", "@16@0:8"),
        REQUIREMENT("release", "Vv16@0:8"), REQUIREMENT("autorelease", "@16@0:8"),
        REQUIREMENT("retainCount", "Q16@0:8"), REQUIREMENT("zone", ZONE "16@0:8"),
        REQUIREMENT("hash", "Q16@0:8"), REQUIREMENT("superclass", "#16@0:8"),
        REQUIREMENT("description", "@16@0:8")),
    .optional_methods = OBJCRT_METHODS(REQUIREMENT("debugDescription", "@16@0:8")),
    .properties = NSOBJECT_PROPERTIES);

OBJCRT_DEFINE_ROOT_CLASS(
    NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         SHARED_METHODS, M("class", "#16@0:8", instance_class),
         M("superclass", "#16@0:8", instance_superclass),
         M("isKindOfClass:", "c24@0:8#16", instance_is_kind),
         M("isMemberOfClass:", "c24@0:8#16", instance_is_member),
         M("conformsToProtocol:", "c24@0:8@16", instance_conforms),
         M("respondsToSelector:", "c24@0:8:16", instance_responds), M("copy", "@16@0:8", copy),
         M("mutableCopy", "@16@0:8", mutable_copy), M("retain", "@16@0:8", retain),
         M("release", "Vv16@0:8", release), M("autorelease", "@16@0:8", autorelease),
         M("retainCount", "Q16@0:8", retain_count), M("_tryRetain", "c16@0:8", try_retain),
         M("_isDeallocating", "c16@0:8", is_deallocating),
         M("allowsWeakReference", "c16@0:8", allows_weak_reference),
         M("retainWeakReference", "c16@0:8", retain_weak_reference),
         M("dealloc", "v16@0:8", dealloc), M("finalize", "v16@0:8", do_nothing)),
     .ivars = OBJCRT_IVARS(OBJCRT_IVAR(struct objc_class, isa, "isa", "#")),
     .properties = NSOBJECT_PROPERTIES,
     .protocols = OBJCRT_PROTOCOLS(OBJCRT_PROTOCOL_DATA(NSObject))),
    (.methods = OBJCRT_METHODS(
         SHARED_METHODS, IMMORTAL_METHODS, M("load", "v16@0:8", do_nothing),
         M("initialize", "v16@0:8", do_nothing), M("class", "#16@0:8", return_self),
         M("superclass", "#16@0:8", class_superclass),
         M("isKindOfClass:", "c24@0:8#16", class_is_kind),
         M("isMemberOfClass:", "c24@0:8#16", class_is_member),
         M("isSubclassOfClass:", "c24@0:8#16", class_is_subclass),
         M("isAncestorOfObject:", "c24@0:8@16", class_is_ancestor_of_object),
         M("conformsToProtocol:", "c24@0:8@16", class_conforms),
         M("respondsToSelector:", "c24@0:8:16", class_responds),
         M("instancesRespondToSelector:", "c24@0:8:16", instances_respond),
         M("instanceMethodForSelector:", "^?24@0:8:16", instance_method_for_selector),
         M("instanceMethodSignatureForSelector:", "@24@0:8:16", return_nil),
         M("resolveInstanceMethod:", "c24@0:8:16", return_no),
         M("resolveClassMethod:", "c24@0:8:16", return_no), M("new", "@16@0:8", class_new),
         M("alloc", "@16@0:8", class_alloc),
         M("allocWithZone:", "@24@0:8" ZONE "16", class_alloc_with_zone),
         M("mutableCopy", "@16@0:8", return_self),
         M("mutableCopyWithZone:", "@24@0:8" ZONE "16", return_self)),
     .protocols = OBJCRT_PROTOCOLS(OBJCRT_PROTOCOL_DATA(NSObject))));
OBJCRT_NONLAZY_CLASS(NSObject);

/* Compiled code that names NSObject's isa ivar binds to this. */
EXPORT const int64_t nsobject_isa_offset __asm__("OBJC_IVAR_$_NSObject.isa") = 0;
