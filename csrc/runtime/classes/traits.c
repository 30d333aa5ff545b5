/* traits.c: the bits in a class that let fast paths skip a send.
 *
 * A fast path is allowed once the class is initialized, for as long as every selector that it
 * stands in for still leads to NSObject's original method. */
#include "runtime/classes/members.h"
#include "runtime/debug/options.h"

enum {
    RR = OBJCRT_CLASS_DEFAULT_RR,
    ALLOC = OBJCRT_CLASS_DEFAULT_ALLOC,
    CORE = OBJCRT_CLASS_DEFAULT_CORE,
    DEALLOC = OBJCRT_CLASS_DEFAULT_DEALLOC,
    CXX = OBJCRT_CLASS_HAS_CXX_CTOR | OBJCRT_CLASS_HAS_CXX_DTOR,
    INHERITED = CXX | OBJCRT_CLASS_RAW_ISA | OBJCRT_CLASS_CUSTOM_DEALLOC_START |
                OBJCRT_CLASS_FORBIDS_ASSOCIATIONS,
    PERMANENT = OBJCRT_CLASS_REALIZED | OBJCRT_CLASS_INITIALIZED,
};

/* clang-format off */
#define WATCHED_SELECTORS(X)                                                                       \
    X("retain", RR) X("release", RR) X("autorelease", RR) X("retainCount", RR) X("_tryRetain", RR) \
    X("_isDeallocating", RR) X("retainWeakReference", RR) X("allowsWeakReference", RR)             \
    X("alloc", ALLOC) X("allocWithZone:", ALLOC)                                                   \
    X("new", CORE) X("self", CORE) X("class", CORE) X("isKindOfClass:", CORE)                      \
    X("respondsToSelector:", CORE)                                                                 \
    X("dealloc", DEALLOC) X(".cxx_construct", CXX) X(".cxx_destruct", CXX)
/* clang-format on */

#define SELECTOR_OF(name, trait) (SEL)(name),
#define TRAIT_OF(name, trait) trait,
static SEL volatile watched_selectors[] OBJCRT_IN_SECTION(selrefs)
    __attribute__((aligned(sizeof(SEL)))) = {WATCHED_SELECTORS(SELECTOR_OF)};
static const uint32_t watched_traits[] = {WATCHED_SELECTORS(TRAIT_OF)};

/* They are among the first selectors, so nearly all others lie outside their range. */
static uintptr_t lowest_watched, highest_watched;

static void find_watched_range(void)
{
    lowest_watched = UINTPTR_MAX;
    for (size_t i = 0; i < COUNT_OF(watched_traits); i++) {
        uintptr_t address = (uintptr_t)watched_selectors[i];
        lowest_watched = address < lowest_watched ? address : lowest_watched;
        highest_watched = address > highest_watched ? address : highest_watched;
    }
}

uint32_t traits_for_selector(SEL selector)
{
    if (likely((uintptr_t)selector < lowest_watched || (uintptr_t)selector > highest_watched))
        return 0;
    for (size_t i = 0; i < COUNT_OF(watched_traits); i++)
        if (watched_selectors[i] == selector)
            return watched_traits[i];
    return 0;
}

static bool has_method_lists(const struct class_rw *rw)
{
    return rw->ro->methods || rw_ext(rw);
}

static uint32_t overridden_by(Class cls)
{
    uint32_t overridden = class_rw(cls)->swizzled_traits;
    if (!has_method_lists(class_rw(cls)))
        return overridden;
    /* Reading a few lists through is quicker than searching them for each selector. */
    if (!class_is_nsobject(cls) &&
        class_attached_count(cls, LIST_METHODS) < COUNT_OF(watched_traits)) {
        FOR_EACH_LIST (struct objcrt_list, list, cls, LIST_METHODS)
            FOR_EACH_ENTRY (struct objc_method, method, list)
                overridden |= traits_for_selector(method->name);
        return overridden;
    }
    for (size_t i = 0; i < COUNT_OF(watched_traits); i++) {
        SEL selector = watched_selectors[i];
        Method original =
            class_is_nsobject(cls) ? method_list_search(class_ro(cls)->methods, selector) : NULL;
        if (class_own_method_locked(cls, selector) != original)
            overridden |= watched_traits[i];
    }
    return overridden;
}

static void log_lost_fast_paths(Class cls, uint32_t lost, uint32_t overridden)
{
    const struct {
        uint32_t trait;
        bool wanted;
        const char *name;
    } groups[] = {
        {RR, options.PRINT_CUSTOM_RR, "RR"},
        {ALLOC, options.PRINT_CUSTOM_AWZ, "AWZ"},
        {CORE, options.PRINT_CUSTOM_CORE, "Core"},
    };
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (groups[i].wanted && (lost & groups[i].trait))
            log_line("CUSTOM %s: %s%s%s", groups[i].name, class_name(cls),
                     class_is_meta(cls) ? " (meta)" : "",
                     overridden & groups[i].trait ? "" : " (inherited)");
}

static uint32_t fast_paths_of(Class cls, uint32_t old_traits)
{
    uint32_t possible = RR | CORE | (class_is_meta(cls) ? ALLOC : DEALLOC);
    uint32_t inherited = class_is_nsobject(cls) ? possible
                         : cls->superclass      ? class_traits(cls->superclass)
                                                : 0;
    uint32_t overridden = overridden_by(cls);
    uint32_t allowed = possible & inherited & ~overridden;
    uint32_t before = old_traits & OBJCRT_CLASS_INITIALIZED ? old_traits & possible : possible;
    if (before & ~allowed)
        log_lost_fast_paths(cls, before & ~allowed, overridden);
    return allowed;
}

static uint32_t instance_traits_of(Class cls)
{
    struct class_rw *rw = class_rw(cls);
    if (has_method_lists(rw)) {
        store_release(&rw->cxx_construct,
                      class_own_method_locked(cls, OBJCRT_SEL(".cxx_construct")));
        store_release(&rw->cxx_destruct, class_own_method_locked(cls, OBJCRT_SEL(".cxx_destruct")));
    }

    uint32_t traits = cls->superclass ? class_traits(cls->superclass) & INHERITED : 0;
    if (rw->cxx_construct)
        traits |= OBJCRT_CLASS_HAS_CXX_CTOR;
    if (rw->cxx_destruct || rw_has_flag(rw, RW_MANAGES_IVARS))
        traits |= OBJCRT_CLASS_HAS_CXX_DTOR;
    if (rw_has_flag(rw, RW_CUSTOM_DEALLOC_START))
        traits |= OBJCRT_CLASS_CUSTOM_DEALLOC_START;
    if (rw->ro->flags & OBJCRT_RO_FORBIDS_ASSOCIATED_OBJECTS)
        traits |= OBJCRT_CLASS_FORBIDS_ASSOCIATIONS;
    if ((rw->ro->flags & OBJCRT_RO_RAW_ISA) || options.DISABLE_NONPOINTER_ISA)
        traits |= OBJCRT_CLASS_RAW_ISA;
    return traits;
}

static uint16_t fast_flags_for(Class cls, uint32_t traits)
{
    size_t size = class_instance_size(cls) + 8;
    return (size <= OBJCRT_FAST_ALLOC_MASK ? size : 0) |
           (traits & OBJCRT_CLASS_META ? OBJCRT_FAST_META | OBJCRT_FAST_REQUIRES_RAW_ISA : 0) |
           (traits & OBJCRT_CLASS_HAS_CXX_CTOR ? OBJCRT_FAST_HAS_CXX_CTOR : 0) |
           (traits & OBJCRT_CLASS_HAS_CXX_DTOR ? OBJCRT_FAST_HAS_CXX_DTOR : 0) |
           (traits & OBJCRT_CLASS_CUSTOM_DEALLOC_START ? OBJCRT_FAST_HAS_CUSTOM_DEALLOC_INITIATION
                                                       : 0) |
           (traits & OBJCRT_CLASS_RAW_ISA ? OBJCRT_FAST_REQUIRES_RAW_ISA : 0) |
           (traits & ALLOC ? OBJCRT_FAST_HAS_DEFAULT_AWZ : 0) |
           (traits & CORE ? OBJCRT_FAST_HAS_DEFAULT_CORE : 0);
}

/* Stores the traits, and the bits that objc4 keeps for them. */
static void publish(Class cls, uint32_t traits)
{
    if (traits & OBJCRT_CLASS_FORBIDS_ASSOCIATIONS)
        class_change_flags_locked(cls, 0, OBJCRT_RW_FORBIDS_ASSOCIATED_OBJECTS);
    uintptr_t data = class_data(cls) & ~OBJCRT_DATA_HAS_DEFAULT_RR;
    store_release(&cls->flags, fast_flags_for(cls, traits));
    store_release(&rw_in_data(data)->traits, traits);
    store_release(&cls->data, (void *)(data | (traits & RR ? OBJCRT_DATA_HAS_DEFAULT_RR : 0)));
}

void class_publish_traits_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    publish(cls, class_traits(cls));
}

void class_update_traits_locked(Class cls, uint32_t more)
{
    lock_assert_held(&runtime_lock);
    if (unlikely(highest_watched == 0))
        find_watched_range();
    uint32_t old = class_traits(cls), traits = (old & PERMANENT) | more;
    traits |= class_is_meta(cls) ? OBJCRT_CLASS_META : instance_traits_of(cls);
    if (traits & OBJCRT_CLASS_INITIALIZED)
        traits |= fast_paths_of(cls, old);
    publish(cls, traits);
    /* No subclass is initialized before its superclass, so that step changes none of them. */
    if (traits != old && more == 0)
        for (Class sub = class_rw(cls)->objc4.first_subclass; sub;
             sub = class_rw(sub)->objc4.next_sibling)
            class_update_traits_locked(sub, 0);
}

uint32_t objcrt_class_traits(Class cls)
{
    return class_traits(cls);
}

void _class_setCustomDeallocInitiation(Class cls)
{
    class_realize(cls);
    HOLD(&runtime_lock);
    class_change_flags_locked(cls, 0, RW_CUSTOM_DEALLOC_START);
    class_update_traits_locked(cls, 0);
}
