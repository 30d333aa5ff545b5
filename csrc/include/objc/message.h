/* message.h: sending messages.
 *
 * These functions pass on whatever arguments they were given. Cast each to the type of the method
 * before calling it: ((long (*)(id, SEL))objc_msgSend)(object, selector). */
#ifndef OBJC_MESSAGE_H
#define OBJC_MESSAGE_H

#include <objc/runtime.h>

OBJC_HEADER_BEGIN

struct objc_super {
    __unsafe_unretained id receiver;
    __unsafe_unretained Class super_class; /* where the search starts */
};

#if OBJC_OLD_DISPATCH_PROTOTYPES
#define OBJC_DISPATCH(result, name, first, second) OBJC_EXPORT result name(first, second, ...)
#else
#define OBJC_DISPATCH(result, name, first, second) OBJC_EXPORT void name(void)
#endif

/* A message to nil returns zero. */
OBJC_DISPATCH(id, objc_msgSend, id, SEL);
OBJC_DISPATCH(id, objc_msgSendSuper, struct objc_super *, SEL);

/* Calls a method with no lookup. */
OBJC_DISPATCH(id, method_invoke, id, Method);

/* The IMP of a message that has no method. */
OBJC_DISPATCH(id, _objc_msgForward, id, SEL);

/* For results that x86-64 returns in memory. */
OBJC_DISPATCH(void, objc_msgSend_stret, id, SEL) OBJC_ARM64_UNAVAILABLE;
OBJC_DISPATCH(void, objc_msgSendSuper_stret, struct objc_super *, SEL) OBJC_ARM64_UNAVAILABLE;
OBJC_DISPATCH(void, method_invoke_stret, id, Method) OBJC_ARM64_UNAVAILABLE;
OBJC_DISPATCH(void, _objc_msgForward_stret, id, SEL) OBJC_ARM64_UNAVAILABLE;

/* For results on the x87 stack. */
#ifdef __x86_64__
OBJC_DISPATCH(long double, objc_msgSend_fpret, id, SEL);
OBJC_DISPATCH(_Complex long double, objc_msgSend_fp2ret, id, SEL);
#endif

OBJC_HEADER_END

#endif
