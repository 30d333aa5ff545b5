/* host_objects.c: what a host may ask about an object's references, and the mark of host state. */
#include "runtime/classes/ivars.h"
#include "runtime/memory/custom_counting.h"
#include "runtime/memory/dealloc.h"
#include <objcrt/host.h>

bool objcrt_is_uniquely_referenced(id object)
{
    if (is_nil_or_tagged(object))
        return false;
    uintptr_t isa = isa_load(object);
    return isa_extra_rc(isa) == 1 && !(isa & ISA_HAS_SIDETABLE_RC);
}

bool objcrt_is_weakly_referenced(id object)
{
    if (is_nil_or_tagged(object))
        return false;
    uintptr_t isa = isa_load(object);
    return isa_is_raw(isa) || (isa & ISA_WEAKLY_REFERENCED);
}

bool objcrt_release_if_quiet(id object)
{
    if (is_nil_or_tagged(object))
        return true;
    for (uintptr_t isa = isa_load(object);;) {
        uint32_t traits = class_traits(isa_class(isa));
        if (!(traits & OBJCRT_CLASS_DEFAULT_RR) || isa_extra_rc(isa) == 0 ||
            objcrt_mode_is_on(OBJCRT_MODE_PROBES))
            return false;
        bool is_last = isa_is_deallocating(isa - ISA_RC_ONE);
        if (is_last &&
            (!dealloc_is_just_free(isa & ISA_HAS_ASSOC, traits) ||
             (isa & ISA_HAS_CXX_DTOR && !ivars_need_no_destruction(object, isa_class(isa)))))
            return false;
        if (host_takes_last_reference(object, isa))
            return true;
        if (compare_and_swap(isa_word(object), &isa, isa - ISA_RC_ONE)) {
            if (is_last)
                _objc_rootDealloc(object);
            return true;
        }
    }
}

void objcrt_mark_host_state(id object)
{
    if (is_nil_or_tagged(object))
        return;
    if (likely(!isa_is_raw(isa_load(object)))) {
        isa_set_flag(object, ISA_HAS_HOST_STATE);
        return;
    }
    /* A zombie will not die again, so nothing would remove its entry. */
    if (class_has_flag(class_of(object), RW_ZOMBIE))
        return;
    lock_acquire(&side_table_for(object)->lock);
    side_count_add_locked(object)->has_host_state = true;
    lock_release(&side_table_for(object)->lock);
    tell_raw_object(object, OBJCRT_SEL("_noteHostState"));
}

bool objcrt_has_host_state(id object)
{
    if (is_nil_or_tagged(object))
        return false;
    uintptr_t isa = isa_load(object);
    if (likely(!isa_is_raw(isa)))
        return isa & ISA_HAS_HOST_STATE;
    HOLD_AGAIN(&side_table_for(object)->lock);
    struct side_count *entry = side_count_find_locked(object);
    return entry && entry->has_host_state;
}
