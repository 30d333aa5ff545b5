/* realize.c: readies a compiled class for use, the first time that something needs it. */
#include "runtime/classes/category.h"
#include "runtime/classes/ivars.h"
#include "runtime/classes/members.h"
#include "runtime/debug/options.h"
#include "runtime/loading/remap.h"

uint64_t objcrt_class_epoch;

void class_install_locked(Class cls, struct class_rw *rw)
{
    lock_assert_held(&runtime_lock);
    method_list_prepare(rw->ro->methods, cls);
    size_t size = round_up(rw->ro->instance_size, sizeof(id));
    cls->alloc_size = size ? size : sizeof(id);
    store_release(&cls->data, (void *)((char *)rw + CLASS_DATA_IS_RW));
    class_link_locked(cls);
    class_update_traits_locked(cls, OBJCRT_CLASS_REALIZED);
}

static void realize_pair_locked(Class cls)
{
    Class metaclass = cls->isa, superclass = class_remap_locked(cls->superclass);
    if (superclass)
        class_realize_locked(superclass);
    LOG_IF(PRINT_CLASS_SETUP, "CLASS: realizing class '%s' %p", class_name(cls), (void *)cls);

    store_relaxed(&cls->superclass, superclass);
    store_relaxed(&metaclass->superclass, superclass ? superclass->isa : cls);
    store_relaxed(&metaclass->isa, superclass ? superclass->isa->isa : metaclass);
    if (superclass)
        ivars_slide_locked(cls, class_ro(superclass)->instance_size);

    struct class_rw *pair = checked_calloc(2 * sizeof *pair);
    pair[0].ro = class_ro(cls);
    pair[1].ro = class_ro(metaclass);
    pair[1].instance_class = cls;
    class_install_locked(cls, &pair[0]);
    class_install_locked(metaclass, &pair[1]);
    OBJCRT_PROBE(REALIZE, NULL, cls, NULL, 0);
    category_attach_parked_locked(cls, cls);
}

void class_realize_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    if (class_is_realized(cls) || (class_ro(cls)->flags & RO_FUTURE))
        return;
    Class instance_side = class_is_meta(cls) ? unrealized_instance_class(cls) : cls;
    if (instance_side == Nil)
        halt("Attempt to use unknown class %p.", (void *)cls);
    realize_pair_locked(instance_side);
}

void class_realize_slow(Class cls)
{
    if (load_relaxed(&class_ro(cls)->flags) & RO_FUTURE)
        objcrt_fail(OBJCRT_FAULT_MISUSE, cls, NULL, "future class %s has not been loaded",
                    class_name(cls));
    /* The one that moved has the same metaclass, which can be in the tree only once. */
    Class moved_to = class_remap(cls);
    if (moved_to && moved_to != cls)
        objcrt_fail(OBJCRT_FAULT_MISUSE, cls, NULL,
                    "class %s has moved to %p, which objc_getFutureClass reserved for it",
                    class_name(cls), (void *)moved_to);
    HOLD(&runtime_lock);
    class_realize_locked(cls);
}

Class _objc_realizeClassFromSwift(Class cls, void *previously)
{
    HOLD(&runtime_lock);
    class_realize_locked(cls);
    if (previously && previously != cls) {
        class_add_remap_locked(previously, cls);
        category_attach_parked_locked(previously, cls);
    }
    if (class_ro(cls)->name && class_named_locked(class_name(cls)) == Nil)
        class_take_name_locked(cls);
    return cls;
}
