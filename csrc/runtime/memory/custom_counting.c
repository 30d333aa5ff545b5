#include "runtime/memory/custom_counting.h"

#include "runtime/support/host.h"

bool must_call_unlocked(Class cls, SEL selector)
{
    /* A class's count needs no protection, and messaging it may run +initialize. */
    if (class_is_meta(cls))
        return true;
    Method method = host.owns_imp ? objcrt_find_method(cls, selector, NULL) : NULL;
    return method && host.owns_imp(load_relaxed(&method->imp));
}

bool retain_custom_or_pin(id object)
{
    if (must_call_unlocked(class_of(object), OBJCRT_SEL("retain")))
        return root_try_retain_slow(object);
    OBJCRT_SEND(id, object, "retain");
    return false;
}

void unpin(id *object)
{
    _objc_rootRelease(*object);
}

void retain_pinned(id object)
{
    id pinned OBJCRT_CLEANUP(unpin) = object;
    OBJCRT_SEND(id, pinned, "retain");
}

void tell_raw_object(id object, SEL notice)
{
    uintptr_t isa = isa_load(object);
    if (!isa_has_default_rr(isa) && !isa_is_of_class(isa) &&
        class_respondsToSelector(isa_class(isa), notice))
        OBJCRT_SEND_AS(void (*)(id, SEL))(object, notice);
}
