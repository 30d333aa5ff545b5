/* invocation_operation.c: NSInvocationOperation. */
#include "operation.h"

#include "foundation/concurrency/action.h"
#include <objc/objc-exception.h>
#include <objcrt/invocation.h>

OBJCRT_DECLARE_CLASS(NSInvocationOperation);

OBJCRT_DEFINE_STRING(NSInvocationOperationVoidResultException,
                     "NSInvocationOperationVoidResultException");
OBJCRT_DEFINE_STRING(NSInvocationOperationCancelledException,
                     "NSInvocationOperationCancelledException");

struct invocation_operation {
    struct operation operation;
    id invocation, exception; /* each is set once, atomically */
};

static void set_once(id *slot, id object)
{
    if (!__sync_bool_compare_and_swap(slot, nil, objc_retain(object)))
        objc_release(object);
}

static id operation_invocation(struct invocation_operation *self, SEL cmd)
{
    return __atomic_load_n(&self->invocation, __ATOMIC_ACQUIRE);
}

static id operation_init_with_invocation(id self, SEL cmd, id invocation)
{
    OBJCRT_OWNED id operation = operation_init((struct operation *)self, cmd);
    expect_instance(invocation, OBJCRT_CLASS(NSInvocation), sel_getName(cmd));
    SEND(void, invocation, "retainArguments");
    set_once(&((struct invocation_operation *)operation)->invocation, invocation);
    return take(&operation);
}

static id operation_init_with_target(id self, SEL cmd, id target, SEL selector, id argument)
{
    CONSUME_SELF;
    id signature =
        selector != NULL ? SEND(id, target, "methodSignatureForSelector:", selector) : nil;
    if (signature == nil)
        return nil;
    action_check(target, selector, argument);
    id invocation =
        SEND(id, OBJCRT_CLASS(NSInvocation), "invocationWithMethodSignature:", signature);
    SEND(void, invocation, "setTarget:", target);
    SEND(void, invocation, "setSelector:", selector);
    if (SEND(NSUInteger, signature, "numberOfArguments") > 2)
        SEND(void, invocation, "setArgument:atIndex:", &argument, (NSInteger)2);
    return SEND(id, take(&consumed), "initWithInvocation:", invocation);
}

static void invoke(void *invocation)
{
    SEND(void, invocation, "invoke");
}

/* An exception is kept for -result. */
static void operation_main(struct invocation_operation *self, SEL cmd)
{
    objcrt_caught caught = {0};
    objcrt_try(invoke, operation_invocation(self, cmd), &caught);
    OBJCRT_OWNED id exception = take(&caught.object);
    set_once(&self->exception, exception);
    rethrow_caught(&caught);
}

static id operation_result(struct invocation_operation *self, SEL cmd)
{
    id invocation = operation_invocation(self, cmd);
    if (invocation == nil || !SEND(BOOL, self, "isFinished"))
        return nil;
    id exception = __atomic_load_n(&self->exception, __ATOMIC_ACQUIRE);
    if (exception != nil)
        objc_exception_throw(exception);
    if (SEND(BOOL, self, "isCancelled"))
        raise_in((id)self, cmd, NSInvocationOperationCancelledException, "operation was cancelled");

    id signature = SEND(id, invocation, "methodSignature");
    const char *type = SEND(const char *, signature, "methodReturnType");
    type += strspn(type, "rnNoORV"); /* qualifiers */
    if (*type == 'v')
        raise_in((id)self, cmd, NSInvocationOperationVoidResultException, "void result");
    FREED void *value = allocate(SEND(NSUInteger, signature, "methodReturnLength"), 1);
    SEND(void, invocation, "getReturnValue:", value);
    if (*type == '@' || *type == '#')
        return objc_retainAutorelease(*(id *)value);
    return objc_autorelease(objcrt_value_new(value, type));
}

void invocation_visit_locked(id object, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(object, OBJCRT_CLASS(NSInvocationOperation)))
        return;
    struct invocation_operation *operation = (struct invocation_operation *)object;
    visit_one(operation_invocation(operation, NULL), "invocation", visit, context);
    visit_one(__atomic_load_n(&operation->exception, __ATOMIC_ACQUIRE), "exception", visit,
              context);
}

static void operation_dealloc(struct invocation_operation *self, SEL cmd)
{
    objc_release(self->invocation);
    objc_release(self->exception);
    operation_finish_dealloc(&self->operation);
}

OBJCRT_DEFINE_CLASS(NSInvocationOperation, NSOperation, sizeof(struct invocation_operation),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithInvocation:", "@@:@", operation_init_with_invocation),
         METHOD("initWithTarget:selector:object:", "@@:@:@", operation_init_with_target),
         METHOD("invocation", "@@:", operation_invocation, .leaf = true),
         METHOD("result", "@@:", operation_result),
         METHOD("main", "v@:", operation_main),
         METHOD("dealloc", "v@:", operation_dealloc)),
     .properties = OBJCRT_PROPERTIES(
         {"invocation", "T@\"NSInvocation\",R,&"},
         {"result", "T@,R,&"})),
    ());
