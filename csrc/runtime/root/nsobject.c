/* nsobject.c: the root class. Foundation adds what needs strings or invocations, by category. */
#include "runtime/classes/protocol.h"
#include "runtime/dispatch/forward.h"
#include "runtime/root/root.h"

static Class class_by_message(id object)
{
    return has_default_core(object) ? class_of(object) : OBJCRT_SEND(Class, object, "class");
}

void do_nothing(id self, SEL cmd) {}

id return_self(id self, SEL cmd)
{
    return self;
}

id return_nil(id self, SEL cmd)
{
    return nil;
}

BOOL return_yes(id self, SEL cmd)
{
    return YES;
}

BOOL return_no(id self, SEL cmd)
{
    return NO;
}

uintptr_t endless_retain_count(id self, SEL cmd)
{
    return UINTPTR_MAX;
}

/* Classes. */

static Class instance_class(id self, SEL cmd)
{
    return class_of(self);
}

static Class instance_superclass(id self, SEL cmd)
{
    return class_getSuperclass(class_by_message(self));
}

static Class class_superclass(Class self, SEL cmd)
{
    return class_getSuperclass(self);
}

static BOOL instance_is_kind(id self, SEL cmd, Class cls)
{
    return class_inherits_from(class_by_message(self), cls);
}

static BOOL class_is_kind(Class self, SEL cmd, Class cls)
{
    return class_inherits_from(self->isa, cls);
}

static BOOL instance_is_member(id self, SEL cmd, Class cls)
{
    return class_by_message(self) == cls;
}

static BOOL class_is_member(Class self, SEL cmd, Class cls)
{
    return self->isa == cls;
}

static BOOL class_is_subclass(Class self, SEL cmd, Class cls)
{
    return class_inherits_from(self, cls);
}

static BOOL class_is_ancestor_of_object(Class self, SEL cmd, id object)
{
    return class_inherits_from(OBJCRT_SEND(Class, object, "class"), self);
}

static BOOL class_conforms(Class self, SEL cmd, Protocol *protocol)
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

static uintptr_t hash(id self, SEL cmd)
{
    return _objc_rootHash(self);
}

static BOOL is_equal(id self, SEL cmd, id other)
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

static id retain(id self, SEL cmd)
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

static uintptr_t retain_count(id self, SEL cmd)
{
    return _objc_rootRetainCount(self);
}

static BOOL try_retain(id self, SEL cmd)
{
    return _objc_rootTryRetain(self);
}

static BOOL is_deallocating(id self, SEL cmd)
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
/* clang-format off */
#define SHARED_METHODS \
    METHOD("self", "@16@0:8", return_self, .leaf = true), \
    METHOD("hash", "Q16@0:8", hash, .leaf = true), \
    METHOD("isEqual:", "c24@0:8@16", is_equal, .borrows = ARG(2), .leaf = true), \
    METHOD("isProxy", "c16@0:8", return_no, .leaf = true), \
    METHOD("isFault", "c16@0:8", return_no, .leaf = true), \
    METHOD("zone", ZONE "16@0:8", return_nil, .leaf = true), \
    METHOD("description", "@16@0:8", return_nil, .leaf = true), \
    METHOD("debugDescription", "@16@0:8", debug_description), \
    METHOD("performSelector:", "@24@0:8:16", perform, .role = OBJCRT_ROLE_PERFORM), \
    METHOD("performSelector:withObject:", "@32@0:8:16@24", perform_with_one, .role = OBJCRT_ROLE_PERFORM), \
    METHOD("performSelector:withObject:withObject:", "@40@0:8:16@24@32", perform_with_two, .role = OBJCRT_ROLE_PERFORM), \
    METHOD("methodForSelector:", "^?24@0:8:16", method_for_selector, .role = OBJCRT_ROLE_FIND_IMP, .borrows = ARG(2)), \
    METHOD("forwardingTargetForSelector:", "@24@0:8:16", return_nil, .borrows = ARG(2), .leaf = true), \
    METHOD("methodSignatureForSelector:", "@24@0:8:16", return_nil, .borrows = ARG(2), .leaf = true), \
    METHOD("forwardInvocation:", "v24@0:8@16", forward_invocation), \
    METHOD("doesNotRecognizeSelector:", "v24@0:8:16", does_not_recognize, .borrows = ARG(2)), \
    METHOD("init", "@16@0:8", return_self, .role = OBJCRT_ROLE_ROOT_INIT, .leaf = true)
/* clang-format on */

#define NSOBJECT_PROPERTIES                                                                        \
    OBJCRT_PROPERTIES({"hash", "TQ,R"}, {"superclass", "T#,R"},                                    \
                      {"description", "T@\"NSString\",R,C"},                                       \
                      {"debugDescription", "T@\"NSString\",R,C"})

#define REQUIREMENT(name, types) METHOD(name, types, NULL)

OBJCRT_DEFINE_PROTOCOL(NSObject,
    .methods = OBJCRT_METHODS(
        REQUIREMENT("isEqual:", "c24@0:8@16"),
        REQUIREMENT("class", "#16@0:8"),
        REQUIREMENT("self", "@16@0:8"),
        REQUIREMENT("performSelector:", "@24@0:8:16"),
        REQUIREMENT("performSelector:withObject:", "@32@0:8:16@24"),
        REQUIREMENT("performSelector:withObject:withObject:", "@40@0:8:16@24@32"),
        REQUIREMENT("isProxy", "c16@0:8"),
        REQUIREMENT("isKindOfClass:", "c24@0:8#16"),
        REQUIREMENT("isMemberOfClass:", "c24@0:8#16"),
        REQUIREMENT("conformsToProtocol:", "c24@0:8@16"),
        REQUIREMENT("respondsToSelector:", "c24@0:8:16"),
        REQUIREMENT("retain", "@16@0:8"),
        REQUIREMENT("release", "Vv16@0:8"),
        REQUIREMENT("autorelease", "@16@0:8"),
        REQUIREMENT("retainCount", "Q16@0:8"),
        REQUIREMENT("zone", ZONE "16@0:8"),
        REQUIREMENT("hash", "Q16@0:8"),
        REQUIREMENT("superclass", "#16@0:8"),
        REQUIREMENT("description", "@16@0:8")),
    .optional_methods = OBJCRT_METHODS(
        REQUIREMENT("debugDescription", "@16@0:8")),
    .properties = NSOBJECT_PROPERTIES);

OBJCRT_DEFINE_ROOT_CLASS(NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         SHARED_METHODS,
         METHOD("class", "#16@0:8", instance_class, .leaf = true),
         METHOD("superclass", "#16@0:8", instance_superclass),
         METHOD("isKindOfClass:", "c24@0:8#16", instance_is_kind, .borrows = ARG(2)),
         METHOD("isMemberOfClass:", "c24@0:8#16", instance_is_member, .borrows = ARG(2)),
         METHOD("conformsToProtocol:", "c24@0:8@16", instance_conforms, .borrows = ARG(2)),
         METHOD("respondsToSelector:", "c24@0:8:16", instance_responds, .borrows = ARG(2)),
         METHOD("copy", "@16@0:8", copy),
         METHOD("mutableCopy", "@16@0:8", mutable_copy),
         METHOD("retain", "@16@0:8", retain, .leaf = true),
         METHOD("release", "Vv16@0:8", release),
         METHOD("autorelease", "@16@0:8", autorelease),
         METHOD("retainCount", "Q16@0:8", retain_count, .leaf = true),
         METHOD("_tryRetain", "c16@0:8", try_retain, .leaf = true),
         METHOD("_isDeallocating", "c16@0:8", is_deallocating, .leaf = true),
         METHOD("allowsWeakReference", "c16@0:8", allows_weak_reference),
         METHOD("retainWeakReference", "c16@0:8", retain_weak_reference),
         METHOD("dealloc", "v16@0:8", dealloc),
         METHOD("finalize", "v16@0:8", do_nothing, .leaf = true)),
     .ivars = OBJCRT_IVARS(OBJCRT_IVAR(struct objc_class, isa, "isa", "#")),
     .properties = NSOBJECT_PROPERTIES,
     .protocols = OBJCRT_PROTOCOLS(OBJCRT_PROTOCOL_DATA(NSObject))),
    (.methods = OBJCRT_METHODS(
         SHARED_METHODS,
         IMMORTAL_METHODS,
         METHOD("load", "v16@0:8", do_nothing, .leaf = true),
         METHOD("initialize", "v16@0:8", do_nothing, .leaf = true),
         METHOD("class", "#16@0:8", return_self, .leaf = true),
         METHOD("superclass", "#16@0:8", class_superclass, .leaf = true),
         METHOD("isKindOfClass:", "c24@0:8#16", class_is_kind, .borrows = ARG(2), .leaf = true),
         METHOD("isMemberOfClass:", "c24@0:8#16", class_is_member, .borrows = ARG(2), .leaf = true),
         METHOD("isSubclassOfClass:", "c24@0:8#16", class_is_subclass, .borrows = ARG(2), .leaf = true),
         METHOD("isAncestorOfObject:", "c24@0:8@16", class_is_ancestor_of_object, .borrows = ARG(2)),
         METHOD("conformsToProtocol:", "c24@0:8@16", class_conforms, .borrows = ARG(2), .leaf = true),
         METHOD("respondsToSelector:", "c24@0:8:16", class_responds, .borrows = ARG(2)),
         METHOD("instancesRespondToSelector:", "c24@0:8:16", instances_respond, .borrows = ARG(2)),
         METHOD("instanceMethodForSelector:", "^?24@0:8:16", instance_method_for_selector, .role = OBJCRT_ROLE_FIND_INSTANCE_IMP, .borrows = ARG(2)),
         METHOD("instanceMethodSignatureForSelector:", "@24@0:8:16", return_nil, .borrows = ARG(2), .leaf = true),
         METHOD("resolveInstanceMethod:", "c24@0:8:16", return_no, .borrows = ARG(2), .leaf = true),
         METHOD("resolveClassMethod:", "c24@0:8:16", return_no, .borrows = ARG(2), .leaf = true),
         METHOD("new", "@16@0:8", class_new),
         METHOD("alloc", "@16@0:8", class_alloc, .role = OBJCRT_ROLE_ROOT_ALLOC),
         METHOD("allocWithZone:", "@24@0:8" ZONE "16", class_alloc_with_zone, .opaque = ARG(2)),
         METHOD("mutableCopy", "@16@0:8", return_self, .leaf = true),
         METHOD("mutableCopyWithZone:", "@24@0:8" ZONE "16", return_self, .opaque = ARG(2), .leaf = true)),
     .protocols = OBJCRT_PROTOCOLS(OBJCRT_PROTOCOL_DATA(NSObject))));
OBJCRT_NONLAZY_CLASS(NSObject);

/* Compiled code that names NSObject's isa ivar binds to this. */
EXPORT const int64_t nsobject_isa_offset __asm__("OBJC_IVAR_$_NSObject.isa") = 0;
