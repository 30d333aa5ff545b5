#include "frame.h"

#include "calling/hosted.h"
#include "calling/type.h"
#include "foundation/support/holdings.h"
#include <Block_private.h>
#include <objcrt/fault.h>
#include <objcrt/invocation.h>

/* What is kept beside a value. */
struct hold {
    id owned; /* the object, or the NSData that holds a copied C string */
    id weak;
    bool is_watched; /* the value is gone unless `weak` has it, or it is in its dealloc here */
    bool is_stale; /* a pointer from a call that has returned: it may be read, but not passed on */
};

#define LOCK_FRAME(invocation) GUARD(frame_is_guarded(invocation) ? &(invocation)->lock : NULL)

static struct hold *hold_at(struct invocation *invocation, NSInteger index)
{
    if (invocation->holds == NULL)
        invocation->holds = allocate(frame_argument_count(invocation) + 1, sizeof(struct hold));
    return &invocation->holds[index + 1];
}

static const objcrt_type *type_at(const struct invocation *invocation, NSInteger index)
{
    return frame_parameter(invocation, index)->type;
}

static id pin_locked(struct invocation *invocation, NSInteger index)
{
    struct hold *hold = hold_at(invocation, index);
    if (!hold->is_watched)
        return objc_retain(hold->owned);
    id value = *(id *)frame_value(invocation, index), alive = objc_loadWeakRetained(&hold->weak);
    if (alive == nil && !objcrt_is_deallocating_here(value))
        objcrt_fail(OBJCRT_FAULT_ZOMBIE, value, NULL,
                    "argument %ld of NSInvocation %p has been deallocated; send "
                    "-retainArguments to keep an invocation's arguments alive",
                    index, (void *)invocation);
    return alive;
}

static bool is_on_stack(id object)
{
    return object_getClass(object) == (Class)_NSConcreteStackBlock;
}

static void own_locked(struct invocation *invocation, NSInteger index)
{
    const objcrt_type *type = type_at(invocation, index);
    if (!type_is_object(type) && type->kind != OBJCRT_KIND_STRING)
        return;
    void **value = frame_value(invocation, index);
    id owned = nil;
    note_if_class(type, *value);
    /* Mocking libraries put other objects where a block is declared. */
    if (type_is_object(type) && is_on_stack(*value)) {
        *value = owned = objc_retainBlock(*value);
    } else if (type_is_object(type)) {
        owned = *value == nil || _objc_rootIsDeallocating(*value) ? nil : objc_retain(*value);
    } else if (*value != NULL) {
        owned = objcrt_data_new(*value, strlen(*value) + 1);
        *value = SEND(void *, owned, "bytes");
    }
    struct hold *hold = hold_at(invocation, index);
    id replaced = hold->owned;
    hold->owned = owned;
    hold->is_watched = *value != NULL && owned == nil && frame_is_guarded(invocation);
    objc_storeWeak(&hold->weak, nil);
    objc_autorelease(replaced); /* whoever got it from the invocation may still be using it */
}

/* What allows no weak reference is owned instead. */
static void watch_locked(struct invocation *invocation, NSInteger index)
{
    id object = *(id *)frame_value(invocation, index);
    struct hold *hold = hold_at(invocation, index);
    if (object == nil || is_on_stack(object))
        return;
    hold->is_watched = objc_storeWeakOrNil(&hold->weak, object) != nil;
    if (!hold->is_watched)
        own_locked(invocation, index);
}

id frame_get(struct invocation *invocation, NSInteger index, void *value)
{
    LOCK_FRAME(invocation);
    id reference = guard != NULL ? pin_locked(invocation, index) : nil;
    value_copy(value, frame_value(invocation, index), frame_parameter(invocation, index)->size);
    return reference;
}

void frame_set(struct invocation *invocation, NSInteger index, const void *value, bool keeps)
{
    LOCK_FRAME(invocation);
    value_copy(frame_value(invocation, index), value, frame_parameter(invocation, index)->size);
    if (index == RESULT && invocation->registers != NULL)
        invocation->registers->has_returned = false;
    if (invocation->holds != NULL) {
        struct hold *hold = hold_at(invocation, index);
        hold->is_watched = hold->is_stale = false;
        objc_autorelease(take(&hold->owned));
    }
    /* A host may drain its pool as soon as -invoke returns, before it can ask for the result. */
    if (keeps || invocation->retains || (guard != NULL && index == RESULT))
        own_locked(invocation, index);
    else if (guard != NULL && type_is_object(type_at(invocation, index)))
        watch_locked(invocation, index);
}

void frame_keep(struct invocation *invocation, NSInteger index)
{
    LOCK_FRAME(invocation);
    own_locked(invocation, index);
}

void frame_copy(struct invocation *invocation, char *copy, size_t *sizes,
                struct vector **references)
{
    LOCK_FRAME(invocation);
    for (NSInteger i = 0; i < frame_argument_count(invocation); i++) {
        if (hold_at(invocation, i)->is_stale)
            objcrt_raise(
                NSInvalidArgumentException,
                "argument %ld of NSInvocation %p is a pointer from a call that has returned", i,
                (void *)invocation);
        list_adopt(references, pin_locked(invocation, i));
        id text = type_at(invocation, i)->kind == OBJCRT_KIND_STRING ? hold_at(invocation, i)->owned
                                                                     : nil;
        sizes[i] = text != nil ? SEND(NSUInteger, text, "length") : SIZE_MAX;
    }
    memcpy(copy, invocation->frame, invocation->signature->frame_size);
}

void frame_retain_all(struct invocation *invocation)
{
    LIST(references);
    LOCK_FRAME(invocation);
    if (invocation->retains)
        return;
    for (NSInteger i = RESULT; guard != NULL && i < frame_argument_count(invocation); i++)
        list_adopt(&references, pin_locked(invocation, i));
    invocation->retains = true;
    for (NSInteger i = RESULT; i < frame_argument_count(invocation); i++)
        own_locked(invocation, i);
}

void frame_outlive_call(struct invocation *invocation)
{
    LOCK_FRAME(invocation);
    for (NSInteger i = 0; i < frame_argument_count(invocation); i++) {
        const objcrt_type *type = type_at(invocation, i);
        struct hold *hold = hold_at(invocation, i);
        bool is_pointer = type->kind == OBJCRT_KIND_POINTER || type->kind == OBJCRT_KIND_ARRAY;
        if (!(is_pointer || type_is_object(type) || type->kind == OBJCRT_KIND_STRING) ||
            hold->owned != nil || hold->is_watched || *(void **)frame_value(invocation, i) == NULL)
            continue;
        hold->is_stale = is_pointer;
        objc_storeWeak(&hold->weak, nil);
        if (type_is_object(type))
            watch_locked(invocation, i);
        hold->is_watched = !is_pointer && hold->owned == nil;
    }
}

bool invocation_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (!objcrt_is_invocation(object))
        return false;
    struct invocation *invocation = (struct invocation *)object;
    LOCK_FRAME(invocation);
    for (NSInteger i = RESULT; invocation->holds != NULL && i < frame_argument_count(invocation);
         i++)
        visit_one(hold_at(invocation, i)->owned,
                  i == RESULT   ? "result"
                  : i == TARGET ? "target"
                                : "argument",
                  visit, context);
    return true;
}

void frame_destroy(struct invocation *invocation)
{
    FREED struct hold *holds = invocation->holds;
    for (NSInteger i = 0; holds != NULL && i <= frame_argument_count(invocation); i++) {
        objc_destroyWeak(&holds[i].weak);
        objc_release(holds[i].owned);
    }
}
