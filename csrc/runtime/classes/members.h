/* members.h: a class's lists of methods, properties and protocols, and changes to them.
 *
 * Every change goes through here, which keeps caches, traits, the epoch and the journal in step.
 * A list that leaves for good is only dropped under runtime_lock; free_dropped_lists, called after
 * unlocking, tells the host and frees it. */
#ifndef RUNTIME_MEMBERS_H
#define RUNTIME_MEMBERS_H

#include "runtime/classes/class.h"

struct class_rw_ext *class_ext_locked(Class cls);

/* The lists of one kind in lookup order: the newest attached one first, the class's own last (which
 * may be null). */
static inline size_t class_attached_count(Class cls, enum list_kind kind)
{
    const struct class_rw_ext *ext = class_ext(cls);
    return ext ? ext->lists[kind].count : 0;
}

static inline struct attached_list class_list_at(Class cls, enum list_kind kind, size_t position)
{
    const struct class_rw *rw = class_rw(cls);
    const struct class_rw_ext *ext = rw_ext(rw);
    if (ext && position < ext->lists[kind].count)
        return ext->lists[kind].items[ext->lists[kind].count - 1 - position];
    const struct objcrt_class_ro *ro = rw->ro;
    return (struct attached_list){.list = kind == LIST_METHODS      ? (void *)ro->methods
                                          : kind == LIST_PROPERTIES ? (void *)ro->properties
                                                                    : (void *)ro->protocols};
}

/* A `break` in the body skips only to the next list. */
#define FOR_EACH_LIST(type, each, cls, kind)                                                       \
    for (size_t position = 0, last = class_attached_count(cls, kind); position <= last;            \
         position++)                                                                               \
        for (type *each = class_list_at(cls, kind, position).list; each; each = NULL)

/* The addresses of all its own methods, or properties, with room for one more. */
ALWAYS_INLINE pointer_vector class_list_members_locked(Class cls, enum list_kind kind)
{
    lock_assert_held(&runtime_lock);
    size_t count = 0;
    FOR_EACH_LIST (struct objcrt_list, list, cls, kind)
        count += list->count;
    if (count == 0)
        return (pointer_vector){0};
    void **members = checked_malloc((count + 1) * sizeof *members), **next = members;
    FOR_EACH_LIST (struct objcrt_list, list, cls, kind) {
        char *entry = (char *)(list + 1);
        size_t size = list_entry_size(list);
#pragma GCC unroll 4
        for (size_t left = list->count; left; left--, entry += size)
            *next++ = entry;
    }
    return (pointer_vector){members, count, count + 1};
}

/* Puts a list in front. */
void class_attach_locked(Class cls, enum list_kind kind, struct attached_list attached);
/* Takes out the lists of one category. */
void class_detach_category_locked(Class cls, SEL category);

/* These two are not journaled. An index counts from the oldest list. */
void class_insert_list_locked(Class cls, enum list_kind kind, struct attached_list attached,
                              size_t index);
bool class_remove_list_locked(Class cls, enum list_kind kind, const void *list);

void drop_list_locked(enum list_kind kind, struct attached_list attached);
void class_drop_all_lists_locked(Class cls);
void free_dropped_lists(void);

/* method_list.c */

/* Replaces a list in the relative form by an ordinary one, which is never freed. All else here
 * knows only the ordinary form, whose IMPs can be changed in place. */
void method_list_expand(struct objcrt_list **list);
void method_list_prepare(struct objcrt_list *list, Class owner);

/* Finds the first of several methods that have one name. */
static inline Method method_list_search(const struct objcrt_list *list, SEL selector)
{
    if (list_count(list) == 0)
        return NULL;
    const char *first = (const char *)(list + 1);
    size_t size = list_entry_size(list);
    /* A list's selectors were mostly registered together, so most others lie outside its range. */
    if ((uintptr_t)selector < (uintptr_t)((Method)first)->name ||
        (uintptr_t)selector > (uintptr_t)((Method)(first + (list->count - 1) * size))->name)
        return NULL;
    for (size_t count = list->count; count > 1; count -= count / 2) {
        const char *middle = first + (count / 2 - 1) * size;
        first = (uintptr_t)((Method)middle)->name < (uintptr_t)selector ? middle + size : first;
    }
    return ((Method)first)->name == selector ? (Method)first : NULL;
}

/* A prepared list in one block, with copies of the type strings. */
struct objcrt_list *method_list_create(const struct objc_method *methods, size_t count);

/* methods.c */

Method class_attached_method_locked(const struct class_rw_ext *ext, SEL selector);

static inline Method class_own_method_locked(Class cls, SEL selector)
{
    lock_assert_held(&runtime_lock);
    const struct class_rw *rw = class_rw(cls);
    Method method = rw_ext(rw) ? class_attached_method_locked(rw_ext(rw), selector) : NULL;
    return method ? method : method_list_search(rw->ro->methods, selector);
}

/* `owner` may be null. */
Method class_find_method_locked(Class cls, SEL selector, Class *owner);
void class_methods_changed_locked(Class cls, SEL selector);
/* Not journaled, and no count changes hands. A Nil class means that the owner is unknown. */
void method_store_imp_locked(Class cls, Method method, IMP imp);
void method_forget_owner_locked(Method method);

/* properties.c */

struct objcrt_list *property_list_create(const struct objc_property *properties, size_t count);
objc_property_t property_list_search(const struct objcrt_list *list, const char *name);
/* The attribute string for these attributes, to be freed. */
char *property_attributes_format(const objc_property_attribute_t *attributes, unsigned count);

#endif
