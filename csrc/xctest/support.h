/* support.h: small helpers, and the classes that several of XCTest's files name.
 *
 * This image reaches Foundation only by messages and exported functions. Its own methods reach each
 * other by messages wherever Apple's do, since mocking and BDD libraries override and swizzle them.
 */
#ifndef XCTEST_SUPPORT_H
#define XCTEST_SUPPORT_H

#include "fields.h"
#include <Block_private.h>
#include <objcrt/fault.h>
#include <stdlib.h>
#include <string.h>

OBJCRT_DECLARE_CLASS(NSDate);
OBJCRT_DECLARE_CLASS(XCTest);
OBJCRT_DECLARE_CLASS(XCTestCase);
OBJCRT_DECLARE_CLASS(XCTestSuite);
OBJCRT_DECLARE_CLASS(XCTestExpectation);

#define TEXT OBJCRT_STRING
#define FORMAT(...) objc_autorelease(objcrt_string_new_format(__VA_ARGS__))
#define NEW(Name) objc_autorelease(objc_alloc_init(OBJCRT_CLASS(Name)))
#define RESPONDS(object, name) objc_opt_respondsToSelector((id)(object), OBJCRT_SEL(name))
#define IS_A(object, Name) objcrt_class_descends_from(object_getClass(object), OBJCRT_CLASS(Name))

/* Calls a block, as SEND sends a message. */
#define CALL_BLOCK(result, block, ...)                                                             \
    OBJCRT_CAST(result (*)(id OBJCRT_TYPES_OF(__VA_ARGS__)), block_function(block))                \
    ((block)__VA_OPT__(, ) __VA_ARGS__)

/* It raises for what is not a block. */
IMP block_function(id block);

/* Raises NSInternalInconsistencyException, for a misuse of XCTest. */
#define VIOLATION(format, ...)                                                                     \
    objcrt_raise(NSInternalInconsistencyException,                                                 \
                 "API violation - " format __VA_OPT__(, ) __VA_ARGS__)

/* A list is a mutable array, or nil while empty, that any thread may use. Reading gives a copy. */
void list_append(id *list, id member);
void list_remove(id *list, id member);
id list_members(id *list);
id list_take(id *list); /* and empties it */

/* An NSString from a format and a pointer to its va_list. It is empty for a nil format. */
id formatted(id format, va_list *arguments);

void method_nothing(id self, SEL cmd);

#endif
