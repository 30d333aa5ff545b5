/* objc-exception.h: what @throw and @catch compile to, and the hooks around them. */
#ifndef OBJC_OBJC_EXCEPTION_H
#define OBJC_OBJC_EXCEPTION_H

#include <objc/objc.h>
#include <stdint.h>

OBJC_HEADER_BEGIN

OBJC_EXPORT void objc_exception_throw(id exception) OBJC_COLD OBJC_NORETURN;
OBJC_EXPORT void objc_exception_rethrow(void) OBJC_COLD OBJC_NORETURN;
OBJC_EXPORT id objc_begin_catch(void *unwindException);
OBJC_EXPORT void objc_end_catch(void);
OBJC_EXPORT void objc_terminate(void) OBJC_COLD OBJC_NORETURN;

/* Each setter returns the previous hook. */

/* Sees each object before it is thrown, and returns the one to throw. */
typedef id (*objc_exception_preprocessor)(id exception);
OBJC_EXPORT objc_exception_preprocessor
objc_setExceptionPreprocessor(objc_exception_preprocessor hook);

/* Decides whether a @catch clause takes an exception. */
typedef int (*objc_exception_matcher)(Class catchType, id exception);
OBJC_EXPORT objc_exception_matcher objc_setExceptionMatcher(objc_exception_matcher hook);

/* Runs before the process aborts for an exception that nothing caught. */
typedef void (*objc_uncaught_exception_handler)(id exception);
OBJC_EXPORT objc_uncaught_exception_handler
objc_setUncaughtExceptionHandler(objc_uncaught_exception_handler hook);

/* The handler runs if an exception reaches the nearest enclosing @catch before the token is
 * removed. The token is 0 if there is no such frame. */
typedef void (*objc_exception_handler)(id unused, void *context);
OBJC_EXPORT uintptr_t objc_addExceptionHandler(objc_exception_handler handler, void *context);
OBJC_EXPORT void objc_removeExceptionHandler(uintptr_t token);

OBJC_HEADER_END

#endif
