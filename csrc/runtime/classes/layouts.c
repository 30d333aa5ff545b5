/* layouts.c: which words of an instance are strong and which weak, and what follows from that. */
#include "runtime/classes/ivars.h"
#include "runtime/memory/isa.h"

const uint8_t *class_getIvarLayout(Class cls)
{
    return cls && !class_is_meta(cls) ? class_ro(cls)->strong_layout : NULL;
}

const uint8_t *class_getWeakIvarLayout(Class cls)
{
    return cls ? class_ro(cls)->weak_layout : NULL;
}

static void set_layout(Class cls, const uint8_t *layout, bool weak)
{
    if (cls == Nil)
        return;
    class_refuse_forgery(cls);
    HOLD(&runtime_lock);
    if (!class_may_change_layout(cls) || class_has_flag(cls, RW_MANAGES_IVARS)) {
        log_line("*** Can't set %sivar layout for already-registered class '%s'",
                 weak ? "weak " : "", class_name(cls));
        return;
    }
    const uint8_t **place = weak ? &class_ro(cls)->weak_layout : &class_ro(cls)->strong_layout;
    void *old = (void *)*place;
    *place = layout ? (const uint8_t *)checked_strdup((const char *)layout) : NULL;
    free(old);
}

void class_setIvarLayout(Class cls, const uint8_t *layout)
{
    set_layout(cls, layout, false);
}

void class_setWeakIvarLayout(Class cls, const uint8_t *layout)
{
    set_layout(cls, layout, true);
}

/* Adds a word to the end of a layout; false if it does not lie beyond the last one. */
static bool layout_append(Class cls, const uint8_t **layout, size_t offset)
{
    struct layout_cursor end = layout_begin(cls, *layout);
    while (layout_advance(&end))
        continue;
    if (offset < end.offset + sizeof(id))
        return false;
    size_t skip = (offset - end.offset) / sizeof(id) - 1;
    size_t length = *layout ? strlen((const char *)*layout) : 0;
    uint8_t *bytes = checked_realloc((void *)*layout, length + skip / NIBBLE_MAX + 2);
    for (; skip > NIBBLE_MAX; skip -= NIBBLE_MAX)
        bytes[length++] = NIBBLE_MAX << 4;
    if (skip == 0 && length && (bytes[length - 1] & NIBBLE_MAX) < NIBBLE_MAX)
        bytes[length - 1]++;
    else
        bytes[length++] = skip << 4 | 1;
    bytes[length] = 0;
    *layout = bytes;
    return true;
}

bool objcrt_class_manage_ivar(Class cls, const char *name, bool weak)
{
    HOLD(&runtime_lock);
    Ivar ivar = class_may_change_layout(cls) ? class_own_ivar_locked(cls, name) : NULL;
    if (ivar == NULL || ivar->size != sizeof(id) || *ivar->offset % sizeof(id))
        return false;
    struct objcrt_class_ro *ro = class_ro(cls);
    if (!layout_append(cls, weak ? &ro->weak_layout : &ro->strong_layout, (size_t)*ivar->offset))
        return false;
    store_relaxed(&ro->flags, ro->flags | OBJCRT_RO_IS_ARC);
    class_change_flags_locked(cls, 0, RW_MANAGES_IVARS);
    class_update_traits_locked(cls, 0);
    return true;
}

void ivars_destroy_managed(id object, Class cls)
{
    FOR_EACH_WORD (word, cls, strong_layout) {
        objc_storeStrong(word_of(object, word.offset), nil);
    }
    FOR_EACH_WORD (word, cls, weak_layout) {
        objc_storeWeak(word_of(object, word.offset), nil);
    }
}

bool ivars_need_no_destruction(id object, Class cls)
{
    for (; cls && (class_traits(cls) & OBJCRT_CLASS_HAS_CXX_DTOR); cls = cls->superclass) {
        if (load_acquire(&class_rw(cls)->cxx_destruct))
            return false;
        if (!class_has_flag(cls, RW_MANAGES_IVARS))
            continue;
        FOR_EACH_WORD (word, cls, strong_layout) {
            if (!_objc_isTaggedPointerOrNil(load_relaxed(word_of(object, word.offset))))
                return false;
        }
        FOR_EACH_WORD (word, cls, weak_layout) {
            if (load_relaxed(word_of(object, word.offset)))
                return false;
        }
    }
    return true;
}

void ivars_fix_up_copy(id copy, id original)
{
    FOR_EACH_ANCESTOR (cls, class_of(original)) {
        if (!has_exact_layouts(cls))
            continue;
        FOR_EACH_WORD (word, cls, strong_layout) {
            objc_retain(*word_of(copy, word.offset));
        }
        FOR_EACH_WORD (word, cls, weak_layout) {
            objc_copyWeak(word_of(copy, word.offset), word_of(original, word.offset));
        }
    }
}

objc_ivar_memory_management_t _class_getIvarMemoryManagement(Class cls, Ivar ivar)
{
    FOR_EACH_ANCESTOR (owner, ivar ? cls : Nil) {
        if (!list_contains(class_ro(owner)->ivars, ivar) || !has_exact_layouts(owner))
            continue;
        FOR_EACH_WORD (word, owner, strong_layout) {
            if (word.offset == (size_t)*ivar->offset)
                return objc_ivar_memoryStrong;
        }
        FOR_EACH_WORD (word, owner, weak_layout) {
            if (word.offset == (size_t)*ivar->offset)
                return objc_ivar_memoryWeak;
        }
        if (class_ro(owner)->flags & OBJCRT_RO_IS_ARC)
            return objc_ivar_memoryUnretained;
    }
    return objc_ivar_memoryUnknown;
}
