/* checked_call.h: calling a method by a name that a user gave.
 *
 * The checks refuse what would crash or leak, by the method's contract and never by its name. They
 * take no lock, and may run a user's forwarding methods. */
#ifndef CALLING_CHECKED_CALL_H
#define CALLING_CHECKED_CALL_H

#include <objcrt/callee.h>
#include <objcrt/lookup.h>

/* What this layer needs of Foundation, which fills it in as it loads. */
extern struct calling_hooks {
    void (*refuse)(const char *reason); /* it throws */
    void (*require_stack)(const char *activity);
    objcrt_callee (*callee_of_signature)(id method_signature, Class cls, SEL selector);
} calling_hooks;

__attribute__((noreturn, cold, format(printf, 1, 2))) void refuse_call(const char *format, ...);

static inline bool class_implements(Class cls, SEL selector)
{
    return objcrt_cached_imp(cls, selector) != NULL || class_respondsToSelector(cls, selector);
}

/* Whether an object may be passed as a value of this object, class or block type. */
bool object_fits(id object, const objcrt_type *type);

/* Calls with the types of `signature`, once they are seen to fit the method or block that will
 * run. `arguments` starts with the block, or with the receiver and the selector; the receiver is
 * replaced by its forwarding target. `sizes` is null, or has the bytes at each argument that is a
 * pointer, with SIZE_MAX for unknown. Returns whether the caller owns the result. */
bool checked_send(const objcrt_signature *signature, void *result, void *const *arguments,
                  const size_t *sizes);
void checked_block_call(const objcrt_signature *signature, void *result, void *const *arguments);

/* Raises unless the receiver's method can be sent with this one object, or ignores it. */
void require_performable(id receiver, SEL selector, id argument);

/* Sends such a message, and gives the integer that it returns, if any. Under a host it is checked
 * first, and a result that would be the caller's to release is released. */
intptr_t perform_selector(id receiver, SEL selector, id argument);

/* Sends it to each in turn. Under a host, one that is unfit does not leave the work half done. */
void perform_selector_on_each(const id *receivers, size_t count, SEL selector, id argument);

#endif
