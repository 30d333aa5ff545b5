/* invocation.c: NSInvocation.
 *
 * Values are numbered as -getArgument:atIndex: numbers them, with the result at -1. They lie in a
 * frame that is allocated with the object.
 *
 * Like Apple's, an invocation does not own its arguments until it is told to. But once a host such
 * as Python has seen it, it watches them through weak slots and checks the method's types before a
 * call, so that a mistake there raises and does not crash. */
#include "invocation.h"

#include "convention.h"
#include "interned.h"
#include "type.h"
#include "vet.h"
#include <Block_private.h>
#include <objcrt/fault.h>
#include <objcrt/lookup.h>
#include <stdlib.h>

enum { RESULT = -1, TARGET = 0, SELECTOR = 1, FRAME_ALIGNMENT = 16 };

/* What is kept beside a value. */
struct hold {
    id owned; /* the object, or the NSData that holds a copied C string */
    id weak;
    bool is_watched;
};

struct invocation {
    Class isa;
    const objcrt_signature *signature; /* null in one that was merely allocated */
    char *frame;
    struct hold *holds; /* the result's, then the arguments'; null until one is needed */
    bool retains;
};

bool objcrt_is_invocation(id object)
{
    return class_descends_from(object_getClass(object), OBJCRT_CLASS(NSInvocation));
}

static struct invocation *checked(id self)
{
    struct invocation *invocation = (struct invocation *)self;
    if (objcrt_unlikely(invocation->signature == NULL))
        objcrt_raise(NSInvalidArgumentException,
                     "an NSInvocation must be made by +invocationWithMethodSignature:");
    return invocation;
}

static NSInteger argument_count(const struct invocation *invocation)
{
    return invocation->signature->argument_count;
}

static const objcrt_parameter *parameter_at(const struct invocation *invocation, NSInteger index)
{
    return index == RESULT ? &invocation->signature->result
                           : &invocation->signature->arguments[index];
}

static void *value_at(const struct invocation *invocation, NSInteger index)
{
    return invocation->frame + parameter_at(invocation, index)->offset;
}

static struct hold *hold_at(struct invocation *invocation, NSInteger index)
{
    if (invocation->holds == NULL)
        invocation->holds = zeroed_alloc((argument_count(invocation) + 1) * sizeof(struct hold));
    return &invocation->holds[index + 1];
}

static void check_alive(struct invocation *invocation, NSInteger index)
{
    if (objcrt_likely(invocation->holds == NULL))
        return;
    /* The slot is read, not loaded, because an object in its dealloc may still be messaged. */
    struct hold *hold = hold_at(invocation, index);
    if (hold->is_watched && __atomic_load_n(&hold->weak, __ATOMIC_RELAXED) == nil)
        objcrt_fail(OBJCRT_FAULT_ZOMBIE, *(id *)value_at(invocation, index), NULL,
                    "argument %ld of NSInvocation %p has been deallocated; send "
                    "-retainArguments to keep an invocation's arguments alive",
                    index, (void *)invocation);
}

static void watch_object(struct invocation *invocation, NSInteger index)
{
    id object = *(id *)value_at(invocation, index);
    bool is_on_stack = object_getClass(object) == (Class)_NSConcreteStackBlock;
    struct hold *hold = hold_at(invocation, index);
    hold->is_watched = objc_storeWeakOrNil(&hold->weak, is_on_stack ? nil : object) != nil;
}

/* Once a forwarded call has returned, whatever an argument points to is gone unless it is owned or
 * can be watched. */
static void watch_after_call(struct invocation *invocation, NSInteger index)
{
    const objcrt_type *type = parameter_at(invocation, index)->type;
    struct hold *hold = hold_at(invocation, index);
    if (hold->owned != nil || hold->is_watched ||
        (!type_is_object(type) && type->kind != OBJCRT_KIND_STRING))
        return;
    if (type_is_object(type))
        watch_object(invocation, index);
    hold->is_watched = *(void **)value_at(invocation, index) != NULL;
}

static void own_value(struct invocation *invocation, NSInteger index)
{
    const objcrt_type *type = parameter_at(invocation, index)->type;
    void **value = value_at(invocation, index);
    id owned = nil;
    if (type->kind == OBJCRT_KIND_BLOCK) {
        *value = owned = objc_retainBlock(*value);
    } else if (type_is_object(type)) {
        owned = *value == nil || _objc_rootIsDeallocating(*value) ? nil : objc_retain(*value);
    } else if (type->kind != OBJCRT_KIND_STRING) {
        return;
    } else if (*value != NULL) {
        owned = objcrt_data_new(*value, strlen(*value) + 1);
        *value = SEND(void *, owned, "bytes");
    }
    struct hold *hold = hold_at(invocation, index);
    id replaced = hold->owned;
    hold->owned = owned;
    hold->is_watched = false;
    objc_autorelease(replaced); /* whoever got it from the invocation may still be using it */
}

static void value_changed(struct invocation *invocation, NSInteger index)
{
    if (invocation->holds != NULL)
        hold_at(invocation, index)->is_watched = false;
    bool is_guarded = type_is_object(parameter_at(invocation, index)->type) &&
                      objcrt_has_host_state((id)invocation);
    /* A host may drain its pool as soon as -invoke returns, before it can ask for the result. */
    if (invocation->retains || (is_guarded && index == RESULT))
        own_value(invocation, index);
    else if (is_guarded)
        watch_object(invocation, index);
}

static struct invocation *new_empty(Class cls, const objcrt_signature *signature)
{
    id object = instance_new(cls, signature->frame_size + FRAME_ALIGNMENT - sizeof(id));
    uintptr_t end = (uintptr_t)object + class_getInstanceSize(cls);
    struct invocation *invocation = (struct invocation *)object;
    invocation->signature = signature;
    invocation->frame = (char *)((end + FRAME_ALIGNMENT - 1) & -(uintptr_t)FRAME_ALIGNMENT);
    return invocation;
}

id invocation_new(const objcrt_signature *signature, void *const *arguments)
{
    struct invocation *invocation = new_empty(OBJCRT_CLASS(NSInvocation), signature);
    for (uint32_t i = 0; i < signature->argument_count; i++) {
        const objcrt_parameter *parameter = &signature->arguments[i];
        value_copy(invocation->frame + parameter->offset, arguments[i], parameter->size);
    }
    return (id)invocation;
}

void invocation_finish(id self, void *result)
{
    struct invocation *invocation = (struct invocation *)self;
    const objcrt_parameter *returned = &invocation->signature->result;
    if (objcrt_has_host_state(self) && _objc_rootRetainCount(self) > 1) {
        for (NSInteger i = 0; i < argument_count(invocation); i++)
            watch_after_call(invocation, i);
    }
    /* A result that points somewhere may be alive only through the invocation. */
    bool may_point = returned->type->kind > OBJCRT_KIND_FLOAT;
    OBJCRT_OWNED id released = may_point ? nil : self;
    if (may_point)
        objc_autorelease(self);
    if (result != NULL)
        value_copy(result, value_at(invocation, RESULT), returned->size);
}

static id invocation_with_signature(Class self, SEL cmd, id method_signature)
{
    if (method_signature == nil)
        objcrt_raise(NSInvalidArgumentException, "+[NSInvocation invocationWithMethodSignature:]: "
                                                 "method signature argument cannot be nil");
    return objc_autoreleaseReturnValue(
        (id)new_empty(self, objcrt_method_signature_parsed(method_signature)));
}

static void invocation_dealloc(id self, SEL cmd)
{
    struct invocation *invocation = (struct invocation *)self;
    if (invocation->holds != NULL) {
        for (NSInteger i = RESULT; i < argument_count(invocation); i++) {
            objc_destroyWeak(&hold_at(invocation, i)->weak);
            objc_release(hold_at(invocation, i)->owned);
        }
        free(invocation->holds);
    }
    instance_finish(self);
}

OBJCRT_LEAF static id invocation_signature(id self, SEL cmd)
{
    return method_signature_for(checked(self)->signature);
}

static struct invocation *check_access(id self, SEL cmd, const void *buffer, NSInteger index)
{
    struct invocation *invocation = checked(self);
    if (objcrt_unlikely(index < RESULT || index >= argument_count(invocation)))
        objcrt_raise(NSInvalidArgumentException,
                     "-[NSInvocation %s]: index (%ld) out of bounds [-1, %ld]", sel_getName(cmd),
                     index, argument_count(invocation) - 1);
    if (objcrt_unlikely(buffer == NULL && parameter_at(invocation, index)->size != 0))
        objcrt_raise(NSInvalidArgumentException, "-[NSInvocation %s]: NULL address argument",
                     sel_getName(cmd));
    return invocation;
}

OBJCRT_LEAF static void invocation_get(id self, SEL cmd, void *buffer, NSInteger index)
{
    struct invocation *invocation = check_access(self, cmd, buffer, index);
    check_alive(invocation, index);
    if (buffer != NULL)
        value_copy(buffer, value_at(invocation, index), parameter_at(invocation, index)->size);
}

static void invocation_set(id self, SEL cmd, const void *buffer, NSInteger index)
{
    struct invocation *invocation = check_access(self, cmd, buffer, index);
    if (buffer != NULL)
        value_copy(value_at(invocation, index), buffer, parameter_at(invocation, index)->size);
    value_changed(invocation, index);
}

void objcrt_invocation_store(id self, NSInteger index, const void *value)
{
    invocation_set(self, OBJCRT_SEL("setArgument:atIndex:"), value, index);
    own_value((struct invocation *)self, index);
}

OBJCRT_LEAF static void invocation_get_result(id self, SEL cmd, void *buffer)
{
    invocation_get(self, cmd, buffer, RESULT);
}

static void invocation_set_result(id self, SEL cmd, const void *buffer)
{
    invocation_set(self, cmd, buffer, RESULT);
}

static void *target_slot(struct invocation *invocation)
{
    if (objcrt_unlikely(argument_count(invocation) == 0 ||
                        !type_is_object(parameter_at(invocation, TARGET)->type)))
        objcrt_raise(NSInvalidArgumentException, "an NSInvocation of type '%s' has no target",
                     invocation->signature->types);
    return value_at(invocation, TARGET);
}

static SEL *selector_slot(struct invocation *invocation)
{
    if (objcrt_unlikely(!signature_is_for_message(invocation->signature)))
        objcrt_raise(NSInvalidArgumentException, "an NSInvocation of type '%s' has no selector",
                     invocation->signature->types);
    return value_at(invocation, SELECTOR);
}

OBJCRT_LEAF static id invocation_target(id self, SEL cmd)
{
    id *slot = target_slot(checked(self));
    check_alive((struct invocation *)self, TARGET);
    return *slot;
}

static void invocation_set_target(id self, SEL cmd, id target)
{
    struct invocation *invocation = checked(self);
    id *slot = target_slot(invocation);
    if (parameter_at(invocation, TARGET)->type->kind == OBJCRT_KIND_BLOCK && target != nil &&
        !object_is_block(target))
        objcrt_raise(NSInvalidArgumentException,
                     "the target of an NSInvocation of type '%s' must be a block, not %s",
                     invocation->signature->types, object_getClassName(target));
    *slot = target;
    value_changed(invocation, TARGET);
}

OBJCRT_LEAF static SEL invocation_selector(id self, SEL cmd)
{
    return *selector_slot(checked(self));
}

OBJCRT_LEAF static void invocation_set_selector(id self, SEL cmd, SEL selector)
{
    *selector_slot(checked(self)) = selector;
}

OBJCRT_LEAF static BOOL invocation_retains(id self, SEL cmd)
{
    return checked(self)->retains;
}

static void invocation_retain_arguments(id self, SEL cmd)
{
    struct invocation *invocation = checked(self);
    if (invocation->retains)
        return;
    for (NSInteger i = RESULT; i < argument_count(invocation); i++)
        check_alive(invocation, i);
    invocation->retains = true;
    for (NSInteger i = RESULT; i < argument_count(invocation); i++)
        own_value(invocation, i);
}

static IMP block_callee(struct invocation *invocation, id block)
{
    if (!object_is_block(block))
        objcrt_raise(NSInvalidArgumentException,
                     "an NSInvocation of type '%s' has no selector to send to %s",
                     invocation->signature->types, object_getClassName(block));
    if (objcrt_has_host_state((id)invocation))
        vet_block_call(invocation->signature, block);
    return OBJCRT_CAST(IMP, ((struct Block_layout *)block)->invoke);
}

static IMP method_callee(struct invocation *invocation, id target)
{
    SEL selector = *selector_slot(invocation);
    if (selector == NULL)
        objcrt_raise(NSInvalidArgumentException, "-[NSInvocation invoke]: no selector is set");
    if (objcrt_has_host_state((id)invocation))
        vet_send(invocation->signature, target, selector);
    return objcrt_signature_messenger(invocation->signature);
}

static void invocation_call(id self, SEL cmd, IMP function)
{
    struct invocation *invocation = checked(self);
    if (function == NULL)
        objcrt_raise(NSInvalidArgumentException, "-[NSInvocation %s]: NULL IMP", sel_getName(cmd));
    require_stack("an invocation");
    NSInteger count = argument_count(invocation);
    void *arguments[count + 1];
    for (NSInteger i = 0; i < count; i++) {
        check_alive(invocation, i);
        arguments[i] = value_at(invocation, i);
    }
    /* The method may drop the last other reference to the invocation. */
    OBJCRT_OWNED id alive = objc_retain(self);
    objcrt_signature_call(invocation->signature, function, value_at(invocation, RESULT), arguments);
    value_changed(invocation, RESULT);
}

static void invocation_invoke(id self, SEL cmd)
{
    struct invocation *invocation = checked(self);
    id target = invocation_target(self, cmd);
    if (target == nil)
        return;
    bool calls_block = !signature_is_for_message(invocation->signature) ||
                       parameter_at(invocation, TARGET)->type->kind == OBJCRT_KIND_BLOCK;
    invocation_call(self, cmd,
                    calls_block ? block_callee(invocation, target)
                                : method_callee(invocation, target));
}

static void invocation_invoke_with_target(id self, SEL cmd, id target)
{
    invocation_set_target(self, cmd, target);
    SEND(void, self, "invoke");
}

static id invocation_description(id self, SEL cmd)
{
    struct invocation *invocation = (struct invocation *)self;
    const objcrt_signature *signature = invocation->signature;
    bool has_selector = signature != NULL && signature_is_for_message(signature);
    return objc_autorelease(objcrt_string_new_format(
        "<%s: %p; selector = %s; types = %s>", object_getClassName(self), self,
        sel_getName(has_selector ? *selector_slot(invocation) : NULL),
        signature != NULL ? signature->types : ""));
}

OBJCRT_DEFINE_CLASS(
    NSInvocation, NSObject, sizeof(struct invocation),
    (.methods = OBJCRT_METHODS(METHOD("dealloc", "v@:", invocation_dealloc),
                               METHOD("methodSignature", "@@:", invocation_signature),
                               METHOD("target", "@@:", invocation_target),
                               METHOD("setTarget:", "v@:@", invocation_set_target),
                               METHOD("selector", ":@:", invocation_selector),
                               METHOD("setSelector:", "v@::", invocation_set_selector),
                               METHOD("getArgument:atIndex:", "v@:^vq", invocation_get),
                               METHOD("setArgument:atIndex:", "v@:^vq", invocation_set),
                               METHOD("getReturnValue:", "v@:^v", invocation_get_result),
                               METHOD("setReturnValue:", "v@:^v", invocation_set_result),
                               METHOD("retainArguments", "v@:", invocation_retain_arguments),
                               METHOD("argumentsRetained", "c@:", invocation_retains),
                               METHOD("invoke", "v@:", invocation_invoke),
                               METHOD("invokeWithTarget:", "v@:@", invocation_invoke_with_target),
                               METHOD("invokeUsingIMP:", "v@:^?", invocation_call),
                               METHOD("description", "@@:", invocation_description)),
     .properties = OBJCRT_PROPERTIES({"methodSignature", "T@\"NSMethodSignature\",R,&"},
                                     {"argumentsRetained", "Tc,R"}, {"target", "T@"},
                                     {"selector", "T:"})),
    (.methods = OBJCRT_METHODS(METHOD("invocationWithMethodSignature:", "@@:@",
                                      invocation_with_signature))));
