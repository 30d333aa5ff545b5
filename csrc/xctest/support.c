#include "support.h"

IMP block_function(id block)
{
    if (!objcrt_class_descends_from(object_getClass(block), objc_lookUpClass("NSBlock")))
        objcrt_raise(NSInvalidArgumentException, "a block was expected, not %@", block);
    return OBJCRT_CAST(IMP, ((struct Block_layout *)block)->invoke);
}

/* Foundation's mutable arrays lock themselves, so only making one needs care. */
static id storage_of(id *list)
{
    id storage = __atomic_load_n(list, __ATOMIC_ACQUIRE);
    if (storage)
        return storage;
    id fresh = objc_alloc_init(OBJCRT_CLASS(NSMutableArray));
    if (__atomic_compare_exchange_n(list, &storage, fresh, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        return fresh;
    objc_release(fresh);
    return storage;
}

void list_append(id *list, id member)
{
    SEND(void, storage_of(list), "addObject:", member);
}

void list_remove(id *list, id member)
{
    SEND(void, storage_of(list), "removeObjectIdenticalTo:", member);
}

id list_members(id *list)
{
    return objc_autorelease(SEND(id, storage_of(list), "copy"));
}

id list_take(id *list)
{
    id members = list_members(list);
    NSRange taken = {0, SEND(NSUInteger, members, "count")};
    SEND(void, storage_of(list), "removeObjectsInRange:", taken);
    return members;
}

id formatted(id format, va_list *arguments)
{
    if (!format)
        return TEXT("");
    id string = objc_alloc(OBJCRT_CLASS(NSString));
    return objc_autorelease(SEND(id, string, "initWithFormat:arguments:", format, arguments));
}

void method_nothing(id self, SEL cmd) {}
