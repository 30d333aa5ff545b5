/* invocation.c: NSInvocation. A guarded one (see frame.h) has its calls checked. */
#include "invocation.h"

#include "calling/checked_call.h"
#include "calling/hosted.h"
#include "calling/type.h"
#include "frame.h"
#include <Block_private.h>

enum { FRAME_ALIGNMENT = 16 };

bool objcrt_is_invocation(id object)
{
    return is_instance_of(object, OBJCRT_CLASS(NSInvocation));
}

static struct invocation *checked(id self)
{
    struct invocation *invocation = (struct invocation *)self;
    if (objcrt_unlikely(invocation->signature == NULL))
        objcrt_raise(NSInvalidArgumentException,
                     "an NSInvocation must be made by +invocationWithMethodSignature:");
    return invocation;
}

static struct invocation *new_empty(Class cls, const objcrt_signature *signature, size_t extra)
{
    id object = instance_new(cls, signature->frame_size + extra + FRAME_ALIGNMENT - sizeof(id));
    uintptr_t end = (uintptr_t)object + class_getInstanceSize(cls);
    struct invocation *invocation = (struct invocation *)object;
    invocation->signature = signature;
    invocation->frame = (char *)((end + FRAME_ALIGNMENT - 1) & -(uintptr_t)FRAME_ALIGNMENT);
    return invocation;
}

id invocation_new(const objcrt_signature *signature, void *const *arguments,
                  const struct registers *given)
{
    struct invocation *invocation = new_empty(OBJCRT_CLASS(NSInvocation), signature,
                                              given != NULL ? sizeof *invocation->registers : 0);
    if (given != NULL) {
        invocation->registers = (void *)(invocation->frame + signature->frame_size);
        invocation->registers->given = *given;
    }
    for (uint32_t i = 0; i < signature->argument_count; i++) {
        const objcrt_parameter *parameter = &signature->arguments[i];
        value_copy(invocation->frame + parameter->offset, arguments[i], parameter->size);
    }
    return (id)invocation;
}

bool invocation_returned_registers(id self, struct registers *returned)
{
    const struct invocation *invocation = (struct invocation *)self;
    if (!invocation->registers->has_returned || frame_is_guarded(invocation))
        return false;
    *returned = invocation->registers->returned;
    return true;
}

/* A host does not count references by hand, so the duties of the message's contract fall here. */
static void finish_guarded(struct invocation *invocation, const objcrt_callee *callee,
                           void *const *arguments, void *result)
{
    if (_objc_rootRetainCount((id)invocation) > 1)
        frame_outlive_call(invocation);
    bool is_bound = invocation->debt != DEBT_NATIVE && callee != NULL;
    id reference = result != NULL ? frame_get(invocation, RESULT, result) : nil;
    if (!is_bound || callee->facts.result == OBJCRT_RESULT_LENT)
        objc_release(reference);
    if (is_bound)
        objcrt_callee_release_consumed(callee, invocation->signature, arguments);
}

void invocation_finish(id self, id method_signature, void *const *arguments, void *result)
{
    struct invocation *invocation = (struct invocation *)self;
    const objcrt_parameter *returned = &invocation->signature->result;
    /* A result that points somewhere may be alive only through the invocation. */
    bool may_point = returned->type->kind > OBJCRT_KIND_FLOAT;
    OBJCRT_OWNED id released = may_point ? nil : self;
    if (may_point)
        objc_autorelease(self);
    if (!frame_is_guarded(invocation)) {
        if (result != NULL)
            value_copy(result, frame_value(invocation, RESULT), returned->size);
    } else if (signature_is_for_message(invocation->signature)) {
        objcrt_callee callee = objcrt_method_signature_callee(
            method_signature, object_getClass(*(id *)arguments[0]), *(SEL *)arguments[1]);
        finish_guarded(invocation, &callee, arguments, result);
    } else {
        finish_guarded(invocation, NULL, arguments, result);
    }
}

static id invocation_with_signature(Class self, SEL cmd, id method_signature)
{
    if (method_signature == nil)
        objcrt_raise(NSInvalidArgumentException, "+[NSInvocation invocationWithMethodSignature:]: "
                                                 "method signature argument cannot be nil");
    return objc_autoreleaseReturnValue(
        (id)new_empty(self, objcrt_method_signature_parsed(method_signature), 0));
}

static void invocation_dealloc(id self, SEL cmd)
{
    frame_destroy((struct invocation *)self);
    instance_finish(self);
}

static id invocation_signature(id self, SEL cmd)
{
    return method_signature_for(checked(self)->signature);
}

static struct invocation *check_access(id self, SEL cmd, const void *buffer, NSInteger index)
{
    struct invocation *invocation = checked(self);
    if (objcrt_unlikely(index < RESULT || index >= frame_argument_count(invocation)))
        objcrt_raise(NSInvalidArgumentException,
                     "-[NSInvocation %s]: index (%ld) out of bounds [-1, %ld]", sel_getName(cmd),
                     index, frame_argument_count(invocation) - 1);
    if (objcrt_unlikely(buffer == NULL && frame_parameter(invocation, index)->size != 0))
        objcrt_raise(NSInvalidArgumentException, "-[NSInvocation %s]: NULL address argument",
                     sel_getName(cmd));
    return invocation;
}

static void invocation_get(id self, SEL cmd, void *buffer, NSInteger index)
{
    struct invocation *invocation = check_access(self, cmd, buffer, index);
    id reference = buffer != NULL ? frame_get(invocation, index, buffer) : nil;
    if (reference == nil)
        return;
    if (index == RESULT && invocation->debt == DEBT_DEFERRED)
        invocation->debt = DEBT_NATIVE;
    else
        objc_release(reference);
}

static void invocation_set(id self, SEL cmd, const void *buffer, NSInteger index)
{
    struct invocation *invocation = check_access(self, cmd, buffer, index);
    if (buffer != NULL)
        frame_set(invocation, index, buffer, false);
    if (index == RESULT)
        invocation->debt = DEBT_NATIVE;
}

id objcrt_invocation_load(id self, NSInteger index, void *value)
{
    return frame_get(check_access(self, OBJCRT_SEL("getArgument:atIndex:"), value, index), index,
                     value);
}

void objcrt_invocation_store(id self, NSInteger index, const void *value)
{
    struct invocation *invocation =
        check_access(self, OBJCRT_SEL("setArgument:atIndex:"), value, index);
    frame_set(invocation, index, value, true);
    if (index == RESULT)
        invocation->debt = DEBT_NONE;
}

static void invocation_get_result(id self, SEL cmd, void *buffer)
{
    invocation_get(self, cmd, buffer, RESULT);
}

static void invocation_set_result(id self, SEL cmd, const void *buffer)
{
    invocation_set(self, cmd, buffer, RESULT);
}

static struct invocation *with_target(id self)
{
    struct invocation *invocation = checked(self);
    if (objcrt_unlikely(frame_argument_count(invocation) == 0 ||
                        !type_is_object(frame_parameter(invocation, TARGET)->type)))
        objcrt_raise(NSInvalidArgumentException, "an NSInvocation of type '%s' has no target",
                     invocation->signature->types);
    return invocation;
}

static SEL *selector_slot(struct invocation *invocation)
{
    if (objcrt_unlikely(!signature_is_for_message(invocation->signature)))
        objcrt_raise(NSInvalidArgumentException, "an NSInvocation of type '%s' has no selector",
                     invocation->signature->types);
    return frame_value(invocation, SELECTOR);
}

static id invocation_target(id self, SEL cmd)
{
    id target, reference = frame_get(with_target(self), TARGET, &target);
    return reference != nil ? objc_autoreleaseReturnValue(reference) : target;
}

static void invocation_set_target(id self, SEL cmd, id target)
{
    struct invocation *invocation = with_target(self);
    if (frame_parameter(invocation, TARGET)->type->kind == OBJCRT_KIND_BLOCK && target != nil &&
        !object_is_block(target))
        objcrt_raise(NSInvalidArgumentException,
                     "the target of an NSInvocation of type '%s' must be a block, not %s",
                     invocation->signature->types, object_getClassName(target));
    frame_set(invocation, TARGET, &target, false);
}

static SEL invocation_selector(id self, SEL cmd)
{
    return *selector_slot(checked(self));
}

static void invocation_set_selector(id self, SEL cmd, SEL selector)
{
    *selector_slot(checked(self)) = selector;
}

static BOOL invocation_retains(id self, SEL cmd)
{
    return checked(self)->retains;
}

static void invocation_retain_arguments(id self, SEL cmd)
{
    frame_retain_all(checked(self));
}

static bool calls_block(const objcrt_signature *signature)
{
    return !signature_is_for_message(signature) ||
           signature->arguments[TARGET].type->kind == OBJCRT_KIND_BLOCK;
}

/* Null if the target is nil, so that there is nothing to call. */
static IMP function_for(const objcrt_signature *signature, void *const *arguments)
{
    id target = *(id *)arguments[TARGET];
    if (target == nil)
        return NULL;
    if (!calls_block(signature)) {
        if (*(SEL *)arguments[SELECTOR] == NULL)
            objcrt_raise(NSInvalidArgumentException, "-[NSInvocation invoke]: no selector is set");
        return objcrt_signature_messenger(signature);
    }
    if (!object_is_block(target))
        objcrt_raise(NSInvalidArgumentException,
                     "an NSInvocation of type '%s' has no selector to send to %s", signature->types,
                     object_getClassName(target));
    return OBJCRT_CAST(IMP, ((struct Block_layout *)target)->invoke);
}

static void point_to_arguments(const objcrt_signature *signature, char *frame, void **arguments)
{
    for (uint32_t i = 0; i < signature->argument_count; i++)
        arguments[i] = frame + signature->arguments[i].offset;
}

/* It works on a copy, as the method or another thread may change the invocation meanwhile. */
static void call_guarded(struct invocation *invocation, IMP given, void **arguments)
{
    const objcrt_signature *signature = invocation->signature;
    FREED char *frame = allocate(signature->frame_size, 1);
    LIST(references);
    size_t sizes[signature->argument_count + 1];
    frame_copy(invocation, frame, sizes, &references);
    point_to_arguments(signature, frame, arguments);
    IMP function = given != NULL ? given : function_for(signature, arguments);
    if (function == NULL)
        return;
    void *result = frame + signature->result.offset;
    OBJCRT_OWNED id surplus = nil;
    if (given != NULL)
        objcrt_signature_call(signature, given, result, arguments);
    else if (calls_block(signature))
        checked_block_call(signature, result, arguments);
    else if (checked_send(signature, result, arguments, sizes))
        surplus = *(id *)result;
    frame_set(invocation, RESULT, result, false);
    invocation->debt = given != NULL ? DEBT_NATIVE : surplus != nil ? DEBT_DEFERRED : DEBT_NONE;
}

static void call_plainly(struct invocation *invocation, IMP given, void **arguments)
{
    const objcrt_signature *signature = invocation->signature;
    point_to_arguments(signature, invocation->frame, arguments);
    IMP function = given != NULL ? given : function_for(signature, arguments);
    if (function == NULL)
        return;
    void *result = frame_value(invocation, RESULT);
    struct forwarded_registers *registers = invocation->registers;
    if (registers != NULL) {
        call_with_registers(signature, function, result, arguments, &registers->given,
                            &registers->returned);
        /* A result that is about to be retained may be replaced by its copy. */
        registers->has_returned = signature->result.size < sizeof(id) || !invocation->retains;
    } else {
        objcrt_signature_call(signature, function, result, arguments);
    }
    invocation->debt = DEBT_NATIVE;
    if (invocation->retains || frame_is_guarded(invocation))
        frame_keep(invocation, RESULT);
}

/* With no function, it calls the target: a method of it, or the block that it is. */
static void call(struct invocation *invocation, IMP function)
{
    require_stack("an invocation");
    require_callable(invocation->signature);
    void *arguments[frame_argument_count(invocation) + 1];
    /* The method may drop the last other reference to the invocation. */
    OBJCRT_OWNED id alive = objc_retain((id)invocation);
    if (frame_is_guarded(invocation))
        call_guarded(invocation, function, arguments);
    else
        call_plainly(invocation, function, arguments);
}

static void invocation_invoke(id self, SEL cmd)
{
    call(with_target(self), NULL);
}

static void invocation_call(id self, SEL cmd, IMP function)
{
    if (function == NULL)
        objcrt_raise(NSInvalidArgumentException, "-[NSInvocation %s]: NULL IMP", sel_getName(cmd));
    call(checked(self), function);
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

OBJCRT_DEFINE_CLASS(NSInvocation, NSObject, sizeof(struct invocation),
    (.methods = OBJCRT_METHODS(
         METHOD("dealloc", "v@:", invocation_dealloc),
         METHOD("methodSignature", "@@:", invocation_signature, .leaf = true),
         METHOD("target", "@@:", invocation_target),
         METHOD("setTarget:", "v@:@", invocation_set_target),
         METHOD("selector", ":@:", invocation_selector, .leaf = true),
         METHOD("setSelector:", "v@::", invocation_set_selector, .borrows = ARG(2), .leaf = true),
         METHOD("getArgument:atIndex:", "v@:^vq", invocation_get, .raw = ARG(2)),
         METHOD("setArgument:atIndex:", "v@:^vq", invocation_set, .raw = ARG(2)),
         METHOD("getReturnValue:", "v@:^v", invocation_get_result, .raw = ARG(2)),
         METHOD("setReturnValue:", "v@:^v", invocation_set_result, .raw = ARG(2)),
         METHOD("retainArguments", "v@:", invocation_retain_arguments),
         METHOD("argumentsRetained", "c@:", invocation_retains, .leaf = true),
         METHOD("invoke", "v@:", invocation_invoke),
         METHOD("invokeWithTarget:", "v@:@", invocation_invoke_with_target),
         METHOD("invokeUsingIMP:", "v@:^?", invocation_call),
         METHOD("description", "@@:", invocation_description)),
     .properties = OBJCRT_PROPERTIES(
         {"methodSignature", "T@\"NSMethodSignature\",R,&"},
         {"argumentsRetained", "Tc,R"},
         {"target", "T@"},
         {"selector", "T:"})),
    (.methods = OBJCRT_METHODS(
         METHOD("invocationWithMethodSignature:", "@@:@", invocation_with_signature))));
