#include "runtime/classes/ivars.h"

#include "runtime/classes/answers.h"
#include "runtime/classes/members.h"
#include "runtime/debug/options.h"
#include "runtime/loading/image.h"
#include "runtime/support/host.h"
#include "runtime/support/name_table.h"

/* Up to this many, a search is quick, and a class needs no extension for an index. */
enum { MOST_UNINDEXED_IVARS = 64 };

static size_t ivar_alignment(const struct objc_ivar *ivar)
{
    return ivar->log2_alignment == UINT32_MAX ? sizeof(id) : (size_t)1 << ivar->log2_alignment;
}

void ivars_slide_locked(Class cls, uint32_t superclass_size)
{
    lock_assert_held(&runtime_lock);
    struct objcrt_class_ro *ro = class_ro(cls);
    if ((ro->flags & OBJCRT_RO_NEVER_SLIDES) || ro->instance_start >= superclass_size)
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
            image_store_offset(ivar->offset, *ivar->offset + (int32_t)distance);
    ro->instance_start += distance;
    ro->instance_size += distance;
}

Ivar class_own_ivar_locked(Class cls, const char *name)
{
    lock_assert_held(&runtime_lock);
    const struct class_rw_ext *ext = class_ext(cls);
    if (ext && ext->ivar_index.count) {
        uintptr_t position = (uintptr_t)names_get(&ext->ivar_index, name);
        return position ? list_entry(class_ro(cls)->ivars, position - 1) : NULL;
    }
    FOR_EACH_ENTRY (struct objc_ivar, ivar, class_ro(cls)->ivars)
        if (ivar->offset && ivar->name && strcmp(ivar->name, name) == 0)
            return ivar;
    return NULL;
}

NOINLINE static Ivar find_ivar(Class cls, const char *name)
{
    class_realize(cls);
    HOLD(&runtime_lock);
    Ivar ivar = NULL;
    FOR_EACH_ANCESTOR (ancestor, cls)
        if ((ivar = class_own_ivar_locked(ancestor, name)))
            break;
    return answer_keep_locked(ASK_IVAR, cls, name, ivar);
}

Ivar class_getInstanceVariable(Class cls, const char *name)
{
    if (unlikely(cls == Nil || name == NULL))
        return NULL;
    void *ivar;
    return answer_recall(ASK_IVAR, cls, name, &ivar) ? ivar : find_ivar(cls, name);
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

bool class_may_change_layout(Class cls)
{
    return cls && class_has_flag(cls, RW_CONSTRUCTING) && !class_is_meta(cls) &&
           load_relaxed(&class_rw(cls)->registered_instances) == 0;
}

static void index_last_ivar_locked(Class cls)
{
    const struct objcrt_list *ivars = class_ro(cls)->ivars;
    if (ivars->count <= MOST_UNINDEXED_IVARS)
        return;
    size_t first = ivars->count == MOST_UNINDEXED_IVARS + 1 ? 0 : ivars->count - 1;
    for (size_t i = first; i < ivars->count; i++) {
        Ivar ivar = list_entry(ivars, i);
        if (ivar->name)
            names_set(&class_ext_locked(cls)->ivar_index, ivar->name, (void *)(i + 1));
    }
}

static bool add_ivar_locked(Class cls, const char *name, size_t size, uint8_t log2_alignment,
                            const char *type)
{
    if (!class_may_change_layout(cls) || (name && class_own_ivar_locked(cls, name)) ||
        log2_alignment >= 31 || size > INT32_MAX)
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
    index_last_ivar_locked(cls);
    ro->instance_size = offset + size;
    class_publish_traits_locked(cls);
    class_note_change_locked();
    return true;
}

BOOL class_addIvar(Class cls, const char *name, size_t size, uint8_t log2_alignment,
                   const char *type)
{
    if (cls == Nil)
        return NO;
    class_refuse_forgery(cls);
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
