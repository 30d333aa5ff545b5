/* null.c: NSNull. */
#include "foundation/support/support.h"
#include <CoreFoundation/CFBase.h>

static struct {
    Class isa;
} null = {OBJCRT_CLASS(NSNull)};

const CFNullRef kCFNull = (CFNullRef)&null;

id objcrt_null(void)
{
    return (id)&null;
}

static id null_description(id self, SEL cmd)
{
    return OBJCRT_STRING("<null>");
}

OBJCRT_DEFINE_CLASS(NSNull, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("description", "@@:", null_description, .leaf = true),
         IMMORTAL_METHODS),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         METHOD("null", "@@:", objcrt_null, .leaf = true),
         ALLOC_METHOD(objcrt_null))));
OBJCRT_NONLAZY_CLASS(NSNull);
