#include "runtime/classes/ivars.h"

#include "runtime/debug/options.h"
#include "runtime/memory/isa.h"
#include "runtime/support/host.h"

static size_t ivar_alignment(const struct objc_ivar *ivar)
{
    return ivar->log2_alignment == UINT32_MAX ? sizeof(id) : (size_t)1 << ivar->log2_alignment;
}

void ivars_slide_locked(Class cls, uint32_t superclass_size)
{
    struct objcrt_class_ro *ro = class_ro(cls);
    /* A class defined in C has no start: its size includes what it inherits. */
    if (ro->instance_start == 0 || ro->instance_start >= superclass_size)
        return;
    size_t alignment = 1;
    FOR_EACH_ENTRY (struct objc_ivar, ivar, ro->ivars)
        if (ivar->offset && ivar_alignment(ivar) > alignment)
            alignment = ivar_alignment(ivar);
    uint32_t distance = round_up(superclass_size - ro->instance_start, alignment);
    LOG_IF(PRINT_IVAR_SETUP, "IVARS: sliding ivars for class %s (superclass was %u bytes, now %u)",
           class_name(cls), ro->instance_start, superclass_size);
    FOR_EACH_ENTRY (struct objc_ivar, ivar, ro->ivars)
        if (ivar->offset)
            *ivar->offset += (int32_t)distance;
    ro->instance_start += distance;
    ro->instance_size += distance;
}

static Ivar own_ivar(Class cls, const char *name)
{
    FOR_EACH_ENTRY (struct objc_ivar, ivar, class_ro(cls)->ivars)
        if (ivar->offset && ivar->name && strcmp(ivar->name, name) == 0)
            return ivar;
    return NULL;
}

Ivar class_getInstanceVariable(Class cls, const char *name)
{
    if (cls == Nil || name == NULL)
        return NULL;
    class_realize(cls);
    HOLD(&runtime_lock);
    FOR_EACH_ANCESTOR (ancestor, cls) {
        Ivar ivar = own_ivar(ancestor, name);
        if (ivar)
            return ivar;
    }
    return NULL;
}

Ivar class_getClassVariable(Class cls, const char *name)
{
    return cls ? class_getInstanceVariable(cls->isa, name) : NULL;
}

Ivar *class_copyIvarList(Class cls, unsigned *count)
{
    pointer_vector ivars = {0};
    if (cls) {
        class_realize(cls);
        HOLD(&runtime_lock);
        /* An anonymous bit field has no offset. */
        FOR_EACH_ENTRY (struct objc_ivar, ivar, class_ro(cls)->ivars)
            if (ivar->offset)
                vector_push(&ivars, ivar);
    }
    return pointer_vector_finish(&ivars, count);
}

static bool may_change_layout(Class cls)
{
    return cls && class_has_flag(cls, RW_CONSTRUCTING) && !class_is_meta(cls) &&
           load_relaxed(&class_rw(cls)->registered_instances) == 0;
}

static bool add_ivar_locked(Class cls, const char *name, size_t size, uint8_t log2_alignment,
                            const char *type)
{
    if (!may_change_layout(cls) || (name && own_ivar(cls, name)) || log2_alignment >= 31 ||
        size > INT32_MAX)
        return false;
    struct objcrt_class_ro *ro = class_ro(cls);
    size_t offset = round_up(ro->instance_size, (size_t)1 << log2_alignment);
    if (offset + size > INT32_MAX)
        return false;

    /* One block holds the offset, as wide as x86-64 code reads it, and both strings. */
    int64_t *block = checked_calloc(sizeof *block + (name ? strlen(name) : 0) + strlen(type) + 2);
    *block = (int64_t)offset;
    char *text = (char *)(block + 1);
    struct objc_ivar ivar = {(int32_t *)block, NULL, list_copy_text(&text, type), log2_alignment,
                             (uint32_t)size};
    ivar.name = name ? list_copy_text(&text, name) : NULL;
    ro->ivars = list_append(ro->ivars, &ivar, sizeof ivar);
    ro->instance_size = offset + size;
    cls->alloc_size = round_up(ro->instance_size, sizeof(id));
    class_note_change_locked();
    return true;
}

BOOL class_addIvar(Class cls, const char *name, size_t size, uint8_t log2_alignment,
                   const char *type)
{
    if (cls == Nil)
        return NO;
    lock_acquire(&runtime_lock);
    uintptr_t old_entries = (uintptr_t)list_entry(class_ro(cls)->ivars, 0);
    size_t old_count = list_count(class_ro(cls)->ivars);
    bool added =
        add_ivar_locked(cls, name && *name ? name : NULL, size, log2_alignment, type ? type : "");
    bool moved = old_entries != (uintptr_t)list_entry(class_ro(cls)->ivars, 0);
    lock_release(&runtime_lock);
    for (size_t i = 0; moved && i < old_count; i++)
        TELL_HOST(member_dropped, (Ivar)old_entries + i);
    return added;
}

void ivars_free(struct objcrt_class_ro *ro)
{
    FOR_EACH_ENTRY (struct objc_ivar, ivar, ro->ivars) {
        TELL_HOST(member_dropped, ivar);
        free(ivar->offset);
    }
    free(ro->ivars);
    free((void *)ro->strong_layout);
    free((void *)ro->weak_layout);
}

const char *ivar_getName(Ivar ivar)
{
    return ivar ? ivar->name : NULL;
}

const char *ivar_getTypeEncoding(Ivar ivar)
{
    return ivar ? ivar->type : NULL;
}

ptrdiff_t ivar_getOffset(Ivar ivar)
{
    return ivar ? *ivar->offset : 0;
}

/* Layouts. */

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
    HOLD(&runtime_lock);
    if (!may_change_layout(cls) || class_has_flag(cls, RW_MANAGES_IVARS)) {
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
    Ivar ivar = may_change_layout(cls) ? own_ivar(cls, name) : NULL;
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
