#include "callee.h"

#include "foundation/support/memo.h"
#include "invocation.h"
#include "type.h"
#include <ctype.h>

objcrt_result_rule objcrt_method_family(SEL selector, const objcrt_signature *signature)
{
    if (selector == NULL || !type_is_object(signature->result.type))
        return OBJCRT_RESULT_LENT;
    return objcrt_family_result(selector, false);
}

static bool has_attribute(objc_property_t property, const char *attribute)
{
    FREED char *value = property_copyAttributeValue(property, attribute);
    return value != NULL;
}

static bool is_accessor_of(objc_property_t property, const char *selector)
{
    bool is_setter = strchr(selector, ':') != NULL;
    FREED char *custom = property_copyAttributeValue(property, is_setter ? "S" : "G");
    const char *name = property_getName(property);
    if (custom != NULL || !is_setter)
        return strcmp(selector, custom != NULL ? custom : name) == 0;
    size_t length = strlen(name);
    return length != 0 && strlen(selector) == length + strlen("set:") &&
           strncmp(selector, "set", 3) == 0 && selector[3] == toupper((unsigned char)name[0]) &&
           strncmp(selector + 4, name + 1, length - 1) == 0;
}

/* The property that the selector gets or sets. *owner is where to start, and where it was found. */
static objc_property_t property_of(Class *owner, SEL selector)
{
    for (; *owner != Nil; *owner = (*owner)->superclass) {
        unsigned count;
        FREED objc_property_t *properties = class_copyPropertyList(*owner, &count);
        for (unsigned i = 0; i < count; i++) {
            if (is_accessor_of(properties[i], sel_getName(selector)))
                return properties[i];
        }
    }
    return NULL;
}

static ptrdiff_t unretained_offset_of(Class owner, objc_property_t property)
{
    if (has_attribute(property, "&") || has_attribute(property, "C") ||
        has_attribute(property, "W"))
        return 0;
    FREED char *name = property_copyAttributeValue(property, "V");
    Ivar ivar = name != NULL ? class_getInstanceVariable(owner, name) : NULL;
    /* A read-only property need not declare its ownership, but ARC records the ivar's. */
    objc_ivar_memory_management_t ownership = _class_getIvarMemoryManagement(owner, ivar);
    bool is_managed = ownership == objc_ivar_memoryStrong || ownership == objc_ivar_memoryWeak;
    return ivar != NULL && !is_managed ? ivar_getOffset(ivar) : 0;
}

static bool could_be_object_accessor(const objcrt_signature *signature)
{
    if (signature->argument_count == 2)
        return type_is_object(signature->result.type);
    return signature->argument_count == 3 && type_is_object(signature->arguments[2].type);
}

objcrt_result_rule callee_family(Class cls, SEL selector, const objcrt_signature *signature)
{
    objcrt_result_rule family = objcrt_method_family(selector, signature);
    return family == OBJCRT_RESULT_INITIALIZED && class_isMetaClass(cls) ? OBJCRT_RESULT_LENT
                                                                         : family;
}

static objcrt_callee describe_message(Class cls, SEL selector, const objcrt_signature *signature)
{
    return (objcrt_callee){.signature = signature,
                           .family = callee_family(cls, selector, signature)};
}

static objcrt_callee describe_method(Class cls, SEL selector)
{
    Class owner;
    Method method = objcrt_find_method(cls, selector, &owner);
    const objcrt_signature *signature =
        method != NULL ? objcrt_signature_get(method_getTypeEncoding(method), NULL) : NULL;
    if (signature == NULL)
        return (objcrt_callee){0};
    objcrt_callee callee = describe_message(cls, selector, signature);
    IMP imp = method_getImplementation(method);
    callee.is_variadic = objcrt_contract_for(imp, Nil, NULL).facts.variadic != OBJCRT_NOT_VARIADIC;
    callee.is_from_host = is_hosted() && foundation_host->owns_imp(imp);
    if (!is_hosted() || callee.is_from_host || !could_be_object_accessor(signature))
        return callee;
    objc_property_t property = property_of(&owner, selector);
    if (property != NULL) {
        /* ARC synthesizes a getter called newName only if it has opted out of its family. One that
         * is written out may not have, and then leaks, which is the safer mistake. */
        if (callee.family == OBJCRT_RESULT_OWNED)
            callee.family = OBJCRT_RESULT_LENT;
        callee.unretained_offset = unretained_offset_of(owner, property);
    }
    return callee;
}

objcrt_callee objcrt_callee_in_class(Class cls, SEL selector)
{
    const objcrt_callee *known = memo_find(MEMO_CALLEE, cls, selector);
    if (known != NULL)
        return *known;
    uint64_t epoch = memo_epoch();
    objcrt_callee callee = describe_method(cls, selector);
    memo_store(MEMO_CALLEE, cls, selector, epoch, &callee, sizeof callee);
    return callee;
}

static objcrt_callee describe_forwarded(id receiver, SEL selector)
{
    Class cls = object_getClass(receiver);
    id found = class_implements(cls, OBJCRT_SEL("methodSignatureForSelector:"))
                   ? SEND(id, receiver, "methodSignatureForSelector:", selector)
                   : nil;
    return found != nil ? describe_message(cls, selector, objcrt_method_signature_parsed(found))
                        : (objcrt_callee){0};
}

objcrt_callee callee_of_message(id *receiver, SEL selector)
{
    enum { MAX_HOPS = 1000 };
    for (int hops = 0; hops < MAX_HOPS; hops++) {
        Class cls = object_getClass(*receiver);
        if (class_implements(cls, selector))
            return objcrt_callee_in_class(cls, selector);
        id next = class_implements(cls, OBJCRT_SEL("forwardingTargetForSelector:"))
                      ? SEND(id, *receiver, "forwardingTargetForSelector:", selector)
                      : nil;
        if (next == nil || next == *receiver)
            return describe_forwarded(*receiver, selector);
        *receiver = next;
    }
    objcrt_raise(NSInvalidArgumentException, "%s is forwarded more than %d times",
                 sel_getName(selector), MAX_HOPS);
}

static id *unretained_slot(const objcrt_callee *callee, id receiver)
{
    return (id *)((char *)receiver + callee->unretained_offset);
}

void callee_prepare(const objcrt_callee *callee, id receiver)
{
    if (callee->unretained_offset != 0 && callee->signature->argument_count == 2)
        unretained_slot_load(receiver, unretained_slot(callee, receiver));
    if (callee->family == OBJCRT_RESULT_INITIALIZED)
        objc_retain(receiver);
}

void callee_finish(const objcrt_callee *callee, void *const *arguments)
{
    if (callee->unretained_offset == 0 || callee->signature->argument_count != 3)
        return;
    id receiver = *(id *)arguments[0];
    unretained_slot_note(receiver, unretained_slot(callee, receiver), *(id *)arguments[2]);
}
