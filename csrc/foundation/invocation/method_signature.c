/* method_signature.c: NSMethodSignature, an immortal face on an interned signature. */
#include "calling/convention.h"
#include "calling/hosted.h"
#include "calling/interned.h"
#include "calling/memo.h"
#include "foundation/support/support.h"
#include "invocation.h"
#include <stdlib.h>

const char *NSGetSizeAndAlignment(const char *text, NSUInteger *size, NSUInteger *alignment)
{
    objcrt_encoding type;
    objcrt_encoding_error error;
    const char *rest = objcrt_encoding_next(text, &type, &error);
    if (rest == NULL)
        objcrt_raise(NSInvalidArgumentException, "NSGetSizeAndAlignment(): %s", error.message);
    if (size != NULL)
        *size = type.size;
    if (alignment != NULL)
        *alignment = type.kind == OBJCRT_KIND_VOID ? 0 : type.alignment;
    return rest;
}

/* Built in place, so that the registry of instances does not take it for a leak. */
static struct method_signature *new_method_signature(const objcrt_signature *signature)
{
    struct method_signature *fresh = zeroed_alloc(sizeof *fresh);
    fresh->parsed = signature;
    objc_constructInstance(OBJCRT_CLASS(NSMethodSignature), fresh);
    return fresh;
}

id method_signature_for(const objcrt_signature *signature)
{
    id *slot = &signature_private(signature)->method_signature;
    id shared = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (objcrt_likely(shared != nil))
        return shared;
    struct method_signature *fresh = new_method_signature(signature);
    if (__atomic_compare_exchange_n(slot, &shared, (id)fresh, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        return (id)fresh;
    free(fresh);
    return shared;
}

struct description {
    const objcrt_signature *signature;
    objcrt_callee callee;
};

static void *make_described(const char *bytes, void *unused)
{
    const struct description *description = (const void *)bytes;
    struct method_signature *fresh = new_method_signature(description->signature);
    fresh->callee = &description->callee;
    return fresh;
}

static id described_method_signature(const objcrt_signature *signature, Class cls, SEL selector,
                                     IMP imp)
{
    static struct interned *described;
    objcrt_callee callee = objcrt_callee_for(imp, cls, selector, signature);
    if (callee.origin == OBJCRT_ORIGIN_UNKNOWN || !describes_forwarded_calls())
        return method_signature_for(signature);
    /* What concerns the method's own object does not hold for one that forwards to it. */
    struct description description;
    memset(&description, 0, sizeof description);
    description.signature = signature;
    description.callee.signature = callee.signature;
    description.callee.unsupported = callee.unsupported;
    description.callee.facts = callee.facts;
    description.callee.facts.leaf = false;
    description.callee.origin = callee.origin;
    description.callee.leads_to_host = callee.leads_to_host;
    return interned_get(&described, (objcrt_span){(const char *)&description, sizeof description},
                        make_described, NULL);
}

static const objcrt_signature *parsed(id self)
{
    const objcrt_signature *signature = ((struct method_signature *)self)->parsed;
    if (signature == NULL)
        objcrt_raise(NSInvalidArgumentException,
                     "an NSMethodSignature must be made by +signatureWithObjCTypes:");
    return signature;
}

static bool is_method_signature(id object)
{
    return is_instance_of(object, OBJCRT_CLASS(NSMethodSignature));
}

const objcrt_signature *objcrt_method_signature_parsed(id method_signature)
{
    if (!is_method_signature(method_signature))
        objcrt_raise(NSInvalidArgumentException, "expected an NSMethodSignature, but got %s",
                     object_getClassName(method_signature));
    return parsed(method_signature);
}

objcrt_callee objcrt_method_signature_callee(id method_signature, Class cls, SEL selector)
{
    const objcrt_signature *signature = objcrt_method_signature_parsed(method_signature);
    const objcrt_callee *callee = ((struct method_signature *)method_signature)->callee;
    return callee != NULL ? *callee : objcrt_callee_for(NULL, cls, selector, signature);
}

static const objcrt_signature *parse_or_raise(const char *types)
{
    objcrt_encoding_error error;
    const objcrt_signature *signature = signature_get_any(types, &error);
    if (signature == NULL)
        objcrt_raise(NSInvalidArgumentException, "+[NSMethodSignature signatureWithObjCTypes:]: %s",
                     error.message);
    return signature;
}

static id signature_with_types(id self, SEL cmd, const char *types)
{
    return method_signature_for(parse_or_raise(types));
}

static const char *types_in_protocols(Class cls, SEL selector)
{
    const char *types = NULL;
    BOOL is_instance = !class_isMetaClass(cls);
    for (; cls != Nil && types == NULL; cls = cls->superclass) {
        unsigned count;
        Protocol **protocols = class_copyProtocolList(cls, &count);
        for (unsigned i = 0; i < 2 * count && types == NULL; i++)
            types =
                protocol_getMethodDescription(protocols[i / 2], selector, i % 2, is_instance).types;
        free(protocols);
    }
    return types;
}

__attribute__((noinline)) static id find_signature(Class cls, SEL selector)
{
    uint64_t epoch = memo_epoch();
    Method method = class_getInstanceMethod(cls, selector);
    const char *types =
        method != NULL ? method_getTypeEncoding(method) : types_in_protocols(cls, selector);
    id signature = types != NULL && *types != '\0'
                       ? described_method_signature(parse_or_raise(types), cls, selector,
                                                    method_getImplementation(method))
                       : nil;
    memo_store(MEMO_SIGNATURE, cls, selector, epoch, &signature, sizeof(id));
    return signature;
}

id method_signature_in_class(Class cls, SEL selector)
{
    if (selector == NULL)
        return nil;
    const id *known = memo_find(MEMO_SIGNATURE, cls, selector);
    return known != NULL ? *known : find_signature(cls, selector);
}

static NSUInteger signature_argument_count(id self, SEL cmd)
{
    return parsed(self)->argument_count;
}

static const char *signature_argument_type(id self, SEL cmd, NSUInteger index)
{
    const objcrt_signature *signature = parsed(self);
    if (index >= signature->argument_count)
        objcrt_raise(NSInvalidArgumentException,
                     "-[NSMethodSignature getArgumentTypeAtIndex:]: index (%lu) out of bounds "
                     "[0, %ld]",
                     index, (long)signature->argument_count - 1);
    return signature->arguments[index].type->encoding;
}

static const char *signature_result_type(id self, SEL cmd)
{
    return parsed(self)->result.type->encoding;
}

static NSUInteger signature_result_length(id self, SEL cmd)
{
    return parsed(self)->result.size;
}

static NSUInteger signature_frame_length(id self, SEL cmd)
{
    return parsed(self)->frame_size;
}

static BOOL signature_is_oneway(id self, SEL cmd)
{
    return (parsed(self)->result.type->qualifiers & OBJCRT_QUALIFIER_ONEWAY) != 0;
}

static BOOL signature_is_equal(id self, SEL cmd, id other)
{
    return self == other ||
           (is_method_signature(other) && objcrt_signature_matches(parsed(self), parsed(other)));
}

static NSUInteger signature_hash(id self, SEL cmd)
{
    const objcrt_signature *signature = ((struct method_signature *)self)->parsed;
    if (signature == NULL)
        return 0;
    NSUInteger hash = signature->result.type->size;
    for (uint32_t i = 0; i < signature->argument_count; i++)
        hash = hash * 31 + signature->arguments[i].type->size;
    return hash;
}

static id signature_description(id self, SEL cmd)
{
    const objcrt_signature *signature = ((struct method_signature *)self)->parsed;
    return objc_autorelease(objcrt_string_new_format("<NSMethodSignature: %p; types = %s>", self,
                                                     signature != NULL ? signature->types : ""));
}

/* Libraries search this text for the last line, to choose _objc_msgForward_stret. */
static id signature_debug_description(id self, SEL cmd)
{
    const objcrt_signature *signature = parsed(self);
    return objc_autorelease(objcrt_string_new_format(
        "%@\n    number of arguments = %u\n    frame size = %u\n    is special struct return? %s",
        self, signature->argument_count, signature->frame_size,
        signature->is_stret ? "YES" : "NO"));
}

OBJCRT_DEFINE_CLASS(NSMethodSignature, NSObject, sizeof(struct method_signature),
    (.methods = OBJCRT_METHODS(
         METHOD("numberOfArguments", "Q@:", signature_argument_count, .leaf = true),
         METHOD("getArgumentTypeAtIndex:", "r*@:Q", signature_argument_type, .leaf = true),
         METHOD("methodReturnType", "r*@:", signature_result_type, .leaf = true),
         METHOD("methodReturnLength", "Q@:", signature_result_length, .leaf = true),
         METHOD("frameLength", "Q@:", signature_frame_length, .leaf = true),
         METHOD("isOneway", "c@:", signature_is_oneway, .leaf = true),
         METHOD("isEqual:", "c@:@", signature_is_equal, .borrows = ARG(2), .leaf = true),
         METHOD("hash", "Q@:", signature_hash, .leaf = true),
         METHOD("description", "@@:", signature_description),
         METHOD("debugDescription", "@@:", signature_debug_description)),
     .properties = OBJCRT_PROPERTIES(
         {"numberOfArguments", "TQ,R"},
         {"frameLength", "TQ,R"},
         {"methodReturnType", "Tr*,R"},
         {"methodReturnLength", "TQ,R"})),
    (.methods = OBJCRT_METHODS(
         METHOD("signatureWithObjCTypes:", "@@:r*", signature_with_types, .leaf = true))));
