/* invocation.h: NSMethodSignature, NSInvocation and calls by name, for callers in C. */
#ifndef OBJCRT_INVOCATION_H
#define OBJCRT_INVOCATION_H

#include <objcrt/define.h>
#include <objcrt/signature.h>

OBJCRT_DECLARE_CLASS(NSMethodSignature);
OBJCRT_DECLARE_CLASS(NSInvocation);
OBJCRT_DECLARE_CLASS(NSProxy);

/* What an NSMethodSignature stands for. Any other object raises NSInvalidArgumentException. */
OBJCRT_EXPORT const objcrt_signature *objcrt_method_signature_parsed(id method_signature);

OBJCRT_EXPORT bool objcrt_is_invocation(id object);

/* Like -getArgument:atIndex:, where -1 is the result. For an invocation with host state it returns
 * a reference that keeps the value alive, or nil if none is needed. */
OBJCRT_EXPORT id objcrt_invocation_load(id invocation, long index, void *value);

/* Like -setArgument:atIndex:, but the invocation keeps this one value alive as
 * -retainArguments would. */
OBJCRT_EXPORT void objcrt_invocation_store(id invocation, long index, const void *value);

/* What a caller must know of a method, beyond its types. */
typedef struct {
    const objcrt_signature *signature; /* null if there is no method, or its types are unknown */
    ptrdiff_t unretained_offset;       /* of the ivar behind a compiled assign property, or zero */
    objcrt_result_rule family;         /* a compiled property's getter lends, whatever its name */
    bool is_variadic;                  /* it is one of Foundation's variadic methods */
    bool is_from_host;                 /* so it cannot have opted out of its family */
} objcrt_callee;

/* Properties are looked at only under a host. It is memoized, and runs no user's code. */
OBJCRT_EXPORT objcrt_callee objcrt_callee_in_class(Class cls, SEL selector);

/* Makes an NSInvocation of a message, and sends forwardInvocation: to arguments[0]. */
OBJCRT_EXPORT void objcrt_forward_invocation(const objcrt_signature *signature, void *result,
                                             void *const *arguments);

#endif
