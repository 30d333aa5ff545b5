/* invocation.h: NSMethodSignature and NSInvocation, for callers in C. */
#ifndef OBJCRT_INVOCATION_H
#define OBJCRT_INVOCATION_H

#include <objcrt/callee.h>
#include <objcrt/define.h>

OBJCRT_DECLARE_CLASS(NSMethodSignature);
OBJCRT_DECLARE_CLASS(NSInvocation);
OBJCRT_DECLARE_CLASS(NSProxy);

/* What an NSMethodSignature stands for. Any other object raises NSInvalidArgumentException. */
OBJCRT_EXPORT const objcrt_signature *objcrt_method_signature_parsed(id method_signature);

/* The same, for a message that an instance of `cls` forwards. A signature that was taken from a
 * method brings that method's contract; for any other, the selector's declaration serves. */
OBJCRT_EXPORT objcrt_callee objcrt_method_signature_callee(id method_signature, Class cls,
                                                           SEL selector);

OBJCRT_EXPORT bool objcrt_is_invocation(id object);

/* Like -getArgument:atIndex:, where -1 is the result. For an invocation with host state it returns
 * a reference that keeps the value alive, or nil if none is needed. */
OBJCRT_EXPORT id objcrt_invocation_load(id invocation, long index, void *value);

/* Like -setArgument:atIndex:, but the invocation keeps this one value alive as
 * -retainArguments would. */
OBJCRT_EXPORT void objcrt_invocation_store(id invocation, long index, const void *value);

/* Makes an NSInvocation of a message, and sends forwardInvocation: to arguments[0]. The
 * signature must be one that objcrt_method_signature_parsed accepts. */
OBJCRT_EXPORT void objcrt_forward_invocation(id method_signature, void *result,
                                             void *const *arguments);

#endif
