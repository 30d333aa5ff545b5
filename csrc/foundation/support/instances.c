/* instances.c: making and ending instances, and the methods that several classes have. */
#include "support.h"

#include <objcrt/instances.h>
#include <objcrt/lookup.h>

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        objcrt_raise(NSMallocException, "out of memory for %zu items of %zu bytes", count, size);
    return memory;
}

id instance_new(Class cls, size_t extra)
{
    if (objcrt_unlikely(!(objcrt_class_traits(cls) & OBJCRT_CLASS_INITIALIZED)))
        SEND(id, cls, "self");
    id object = class_createInstance(cls, extra);
    if (!object)
        objcrt_raise(NSMallocException, "out of memory for an object of %zu bytes", extra);
    return object;
}

/* Through NSObject's method, which a user may have swizzled in order to see every death. */
void instance_finish(id self)
{
    struct objc_super super = {self, OBJCRT_CLASS(NSObject)};
    IMP send = objcrt_as_imp(OBJCRT_CAST(IMP, objc_msgSendSuper));
    OBJCRT_CAST(void (*)(struct objc_super *, SEL), send)(&super, OBJCRT_SEL("dealloc"));
}

id claim_for_init(id *consumed, bool *is_set)
{
    if (!__atomic_exchange_n(is_set, true, __ATOMIC_RELAXED))
        return take(consumed);
    id fresh = instance_new(object_getClass(*consumed), 0);
    *((bool *)fresh + (is_set - (bool *)*consumed)) = true;
    return fresh;
}

bool class_is_immortal(Class cls)
{
    return class_getMethodImplementation(cls, OBJCRT_SEL("release")) == (IMP)(void *)method_nothing;
}

id replace_receiver(id self, SEL cmd, id product)
{
    if (!objcrt_is_built_in(self))
        abstract_method(self, cmd);
    return objc_retain(product);
}

id method_self(id self, SEL cmd)
{
    return self;
}

id method_retained_self(id self, SEL cmd)
{
    return objc_retain(self);
}

id method_init_to_nil(id self, SEL cmd)
{
    objc_release(self);
    return nil;
}

void method_nothing(id self, SEL cmd) {}

BOOL method_yes(id self, SEL cmd)
{
    return YES;
}

NSUInteger method_endless_count(id self, SEL cmd)
{
    return NSUIntegerMax;
}
