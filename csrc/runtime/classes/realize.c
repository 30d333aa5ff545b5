/* realize.c: readies a compiled class for use, the first time that something needs it. */
#include "runtime/classes/category.h"
#include "runtime/classes/ivars.h"
#include "runtime/classes/members.h"
#include "runtime/classes/swift.h"
#include "runtime/debug/options.h"
#include "runtime/loading/remap.h"
#include "runtime/platform/platform.h"

#define UNKNOWN_CLASS "Attempt to use unknown class %p."

uint64_t objcrt_class_epoch;

/* The top bit of a class's data word hides its class_rw from leak checkers. So while one is
 * watching, a map from each class to its class_rw holds a plain pointer too. */
static objcrt_table shown_to_leak_checkers;

static void show_to_leak_checkers_locked(Class cls, struct class_rw *rw)
{
    static enum { UNKNOWN, UNWATCHED, WATCHED } heap;
    if (heap == UNKNOWN)
        heap = platform_malloc_is_watched() ? WATCHED : UNWATCHED;
    if (heap == WATCHED)
        objcrt_map_set(&shown_to_leak_checkers, cls, rw);
}

void class_disown_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    objcrt_map_remove(&shown_to_leak_checkers, cls);
    store_relaxed(&class_rw(cls)->owner, Nil);
    class_note_change_locked(); /* another class may get its address */
}

void class_install_locked(Class cls, struct class_rw *rw)
{
    lock_assert_held(&runtime_lock);
    method_list_expand(&rw->ro->methods);
    method_list_prepare(rw->ro->methods, cls);
    rw->objc4.flags |= OBJCRT_RW_REALIZED | OBJCRT_RW_REALIZING | (rw->ro->flags & OBJCRT_RO_META);
    rw->objc4.ro_or_rw_ext = (uintptr_t)rw->ro;
    rw->owner = cls;
    show_to_leak_checkers_locked(cls, rw);
    uintptr_t swift_bits = class_data(cls) & DATA_IS_SWIFT;
    store_release(&cls->data, (void *)((uintptr_t)rw | OBJCRT_DATA_IS_RW | swift_bits));
    class_link_locked(cls);
    class_update_traits_locked(cls, OBJCRT_CLASS_REALIZED);
    objc_debug_realized_class_generation_count++;
}

/* The compiler's choice stands unless the superclass was remapped. The superclass's isa may be on
 * loan from object_setClass, as under a class mock, and its subclasses must not inherit that. */
static Class metaclass_above_locked(Class metaclass, Class superclass)
{
    Class compiled = metaclass->superclass;
    bool stands =
        compiled && class_is_realized(compiled) && class_instance_side(compiled) == superclass;
    return stands ? compiled : superclass->isa;
}

static void realize_pair_locked(Class cls)
{
    Class metaclass = cls->isa, superclass = class_remap_locked(cls->superclass);
    if (superclass)
        class_realize_locked(superclass);
    LOG_IF(PRINT_CLASS_SETUP, "CLASS: realizing class '%s' %p", class_name(cls), (void *)cls);

    store_relaxed(&cls->superclass, superclass);
    if (superclass)
        ivars_slide_locked(cls, class_ro(superclass)->instance_size);

    struct class_rw *pair = checked_calloc(2 * sizeof *pair);
    pair[0].ro = class_ro(cls);
    class_install_locked(cls, &pair[0]);
    if (class_is_realized(metaclass)) {
        /* Swift makes classes by copying a pattern, and two copies may have one metaclass. */
        class_change_flags_locked(class_instance_side(metaclass), 0, RW_HAS_DUPLICATE);
    } else {
        Class above = superclass ? metaclass_above_locked(metaclass, superclass) : cls;
        store_relaxed(&metaclass->superclass, above);
        store_relaxed(&metaclass->isa, superclass ? above->isa : metaclass);
        pair[1].ro = class_ro(metaclass);
        pair[1].instance_class = cls;
        class_install_locked(metaclass, &pair[1]);
    }
    OBJCRT_PROBE(REALIZE, NULL, cls, NULL, 0);
    category_attach_parked_locked(cls, cls);
}

/* A class_rw is always on the heap, so one in an image is the compiler's data with a wrong bit. */
static void halt_for_forgery(Class cls)
{
    if (platform_image_containing(class_rw(cls)))
        halt("realized class %p has corrupt data pointer: malloc_size(%p) = 0", (void *)cls,
             (void *)class_rw(cls));
    halt(UNKNOWN_CLASS, (void *)cls);
}

void class_realize_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    if (class_data(cls) & OBJCRT_DATA_IS_RW) {
        if (unlikely(class_rw(cls)->owner != cls))
            halt_for_forgery(cls);
        return;
    }
    if (class_ro(cls)->flags & RO_FUTURE)
        return;
    Class instance_side = class_is_meta(cls) ? unrealized_instance_class(cls) : cls;
    if (instance_side == Nil)
        halt(UNKNOWN_CLASS, (void *)cls);
    realize_pair_locked(instance_side);
}

void class_report_unknown(Class cls)
{
    objcrt_fail(OBJCRT_FAULT_MISUSE, NULL, NULL, UNKNOWN_CLASS, (void *)cls);
}

/* One that no image lists is trusted if it is static data, as it is on Apple's systems. */
static bool is_known(Class cls)
{
    return cls && (unrealized_instance_class(cls->isa) == cls || platform_image_containing(cls));
}

Class class_realize_and_follow(Class cls)
{
    if (load_relaxed(&class_ro(cls)->flags) & RO_FUTURE)
        objcrt_fail(OBJCRT_FAULT_MISUSE, cls, NULL, "future class %s has not been loaded",
                    class_name(cls));
    Class moved_to = class_remap(cls);
    if (moved_to && moved_to != cls)
        return class_realize_and_follow(moved_to);
    if (!(class_data(cls) & OBJCRT_DATA_IS_RW)) {
        Class instance_side = class_is_meta(cls) ? unrealized_instance_class(cls) : cls;
        if (!is_known(instance_side))
            class_report_unknown(cls);
        if (swift_initializer_of(instance_side)) {
            Class made = swift_run_initializer(instance_side);
            return made && cls != instance_side ? made->isa : made;
        }
    }
    HOLD(&runtime_lock);
    class_realize_locked(cls);
    return cls;
}

void class_realize_slow(Class cls)
{
    Class moved_to = class_realize_and_follow(cls);
    if (moved_to != cls)
        objcrt_fail(OBJCRT_FAULT_MISUSE, cls, NULL,
                    "class %s has moved to %p, by objc_getFutureClass or its Swift initializer",
                    class_name(cls), (void *)moved_to);
}

bool address_is_realized_class(const void *address)
{
    uintptr_t data = 0;
    const void *owner = NULL;
    uintptr_t data_address = (uintptr_t)address + offsetof(struct objc_class, data);
    platform_read(&data, (const void *)data_address, sizeof data);
    return (data & OBJCRT_DATA_IS_RW) &&
           platform_read(
               &owner,
               (const void *)((uintptr_t)rw_in_data(data) + offsetof(struct class_rw, owner)),
               sizeof owner) == sizeof owner &&
           owner == address;
}
