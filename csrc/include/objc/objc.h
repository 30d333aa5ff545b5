/* objc.h: the basic types of Objective-C. */
#ifndef OBJC_OBJC_H
#define OBJC_OBJC_H

#include <objc/objc-api.h>
#include <stdbool.h>
#include <stdlib.h>

OBJC_HEADER_BEGIN

typedef struct objc_class *Class;
typedef struct objc_selector *SEL;

struct objc_object {
    Class isa OBJC_ISA_AVAILABILITY;
};
typedef struct objc_object *id;

#ifdef __OBJC__
@class Protocol;
#else
typedef struct objc_object Protocol;
#endif

/* A method's code. Cast it to the method's real type before calling it. */
#if OBJC_OLD_DISPATCH_PROTOTYPES
typedef id (*IMP)(id, SEL, ...);
#else
typedef void (*IMP)(void);
#endif

/* clang encodes BOOL as a signed char on both CPUs under Linux. */
typedef signed char BOOL;
#define OBJC_BOOL_IS_BOOL 0
#define OBJC_BOOL_IS_CHAR 1
#define OBJC_BOOL_DEFINED

#if __has_feature(objc_bool)
#define YES __objc_yes
#define NO __objc_no
#else
#define YES ((BOOL)1)
#define NO ((BOOL)0)
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
#define OBJC_NULL nullptr
#else
#define OBJC_NULL NULL
#endif
#ifndef Nil
#define Nil OBJC_NULL
#endif
#ifndef nil
#define nil OBJC_NULL
#endif

/* Ownership qualifiers mean nothing without ARC. */
#if !__has_feature(objc_arc)
#ifndef __strong
#define __strong
#endif
#ifndef __unsafe_unretained
#define __unsafe_unretained
#endif
#ifndef __autoreleasing
#define __autoreleasing
#endif
#endif

typedef struct _malloc_zone_t *objc_zone_t;
typedef const void *objc_objectptr_t;

/* Both give the one selector that has this name, and register it if need be. */
OBJC_EXPORT SEL sel_registerName(const char *name);
OBJC_EXPORT SEL sel_getUid(const char *name);
OBJC_EXPORT const char *sel_getName(SEL selector);
OBJC_EXPORT BOOL sel_isMapped(SEL selector);

/* Gives "nil" for nil. */
OBJC_EXPORT const char *object_getClassName(id object);

/* The extra bytes that were asked for when the object was allocated. */
OBJC_EXPORT void *object_getIndexedIvars(id object);

/* Casts from before ARC had __bridge. Each returns its argument. */
OBJC_EXPORT id objc_retainedObject(objc_objectptr_t object) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT id objc_unretainedObject(objc_objectptr_t object) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT objc_objectptr_t objc_unretainedPointer(id object) OBJC_ARC_UNAVAILABLE;

OBJC_HEADER_END

#endif
