#include "runtime/classes/members.h"

#include "runtime/classes/journal.h"
#include "runtime/support/host.h"

/* With more method lists than this, searching them in turn costs more than an index does. The few
 * classes with several categories, NSObject above all, are searched for most misses. */
enum { MOST_UNINDEXED_LISTS = 256, MOST_UNINDEXED_CATEGORIES = 4 };

struct dropped_list {
    enum list_kind kind;
    void *list;
};

static VECTOR(struct dropped_list) dropped;
static bool any_dropped;

/* A count and the class_ro's list take two more words than the attached lists do. */
static size_t array_words(size_t capacity)
{
    return capacity + 2;
}

/* Brings objc4's view of the lists up to date, from the one at `first_changed` on. */
static void publish_lists(Class cls, enum list_kind kind, size_t first_changed)
{
    struct class_rw_ext *ext = class_ext(cls);
    const struct attached_lists *lists = &ext->lists[kind];
    void *own = class_list_at(cls, kind, lists->count).list;
    size_t count = lists->count + (own != NULL);
    uintptr_t word = (uintptr_t)class_list_at(cls, kind, 0).list;
    if (lists->count) {
        void **end = (void **)(lists->items + lists->capacity) + array_words(lists->capacity);
        struct objcrt_list_array *array = (struct objcrt_list_array *)(end - count - 1);
        array->count = (uint32_t)count;
        for (size_t i = first_changed; i < lists->count; i++)
            array->lists[lists->count - 1 - i] = lists->items[i].list;
        if (own)
            array->lists[count - 1] = own;
        if (count > 1)
            word = (uintptr_t)array | 1;
    }
    *(kind == LIST_METHODS      ? &ext->objc4.methods
      : kind == LIST_PROPERTIES ? &ext->objc4.properties
                                : &ext->objc4.protocols) = word;
}

struct class_rw_ext *class_ext_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    if (class_ext(cls))
        return class_ext(cls);
    const struct objcrt_class_ro *ro = class_ro(cls);
    struct class_rw_ext *ext = checked_calloc(sizeof *ext);
    ext->objc4 = (struct objcrt_class_rw_ext){.ro = ro,
                                              .methods = (uintptr_t)ro->methods,
                                              .properties = (uintptr_t)ro->properties,
                                              .protocols = (uintptr_t)ro->protocols,
                                              .version = (uint32_t)class_first_version(cls)};
    class_rw(cls)->objc4.ro_or_rw_ext = (uintptr_t)ext | 1;
    return ext;
}

static void index_methods(struct class_rw_ext *ext, size_t first_list)
{
    for (size_t i = first_list; i < ext->lists[LIST_METHODS].count; i++) {
        struct objcrt_list *list = ext->lists[LIST_METHODS].items[i].list;
        FOR_EACH_ENTRY (struct objc_method, method, list)
            objcrt_map_set(&ext->method_index, method->name, method);
    }
}

/* The index is kept up only for a list that goes in front. Otherwise it is dropped, and the next
 * such list builds it again. */
static void update_method_index(struct class_rw_ext *ext, bool went_in_front)
{
    size_t count = ext->lists[LIST_METHODS].count;
    if (!went_in_front)
        objcrt_table_destroy(&ext->method_index);
    else if (ext->method_index.count)
        index_methods(ext, count - 1);
    else if (count > (ext->lists[LIST_METHODS].items[count - 1].category ? MOST_UNINDEXED_CATEGORIES
                                                                         : MOST_UNINDEXED_LISTS))
        index_methods(ext, 0);
}

static void list_changed(Class cls, enum list_kind kind, struct objcrt_list *list)
{
    if (kind == LIST_METHODS)
        class_methods_changed_locked(cls, list->count == 1 ? ((Method)(list + 1))->name : NULL);
    class_note_change_locked();
}

void class_insert_list_locked(Class cls, enum list_kind kind, struct attached_list attached,
                              size_t index)
{
    lock_assert_held(&runtime_lock);
    struct class_rw_ext *ext = class_ext_locked(cls);
    struct attached_lists *lists = &ext->lists[kind];
    size_t later = index < lists->count ? lists->count - index : 0;
    bool is_full = lists->count == lists->capacity;
    if (is_full) {
        lists->capacity = lists->capacity ? 2 * lists->capacity : 2;
        lists->items = checked_realloc(lists->items, lists->capacity * sizeof attached +
                                                         array_words(lists->capacity) * sizeof(id));
    }
    struct attached_list *place = &lists->items[lists->count++ - later];
    memmove(place + 1, place, later * sizeof *place);
    *place = attached;
    publish_lists(cls, kind, is_full ? 0 : (size_t)(place - lists->items));
    if (kind == LIST_METHODS) {
        method_list_prepare(attached.list, cls);
        class_change_flags_locked(cls, RW_METHODS_HANDED_OUT, 0);
        update_method_index(ext, later == 0);
    }
    list_changed(cls, kind, attached.list);
}

bool class_remove_list_locked(Class cls, enum list_kind kind, const void *list)
{
    lock_assert_held(&runtime_lock);
    struct class_rw_ext *ext = class_ext_locked(cls);
    struct attached_lists *lists = &ext->lists[kind];
    for (size_t i = lists->count; i-- > 0;) {
        struct attached_list *place = &lists->items[i];
        if (place->list != list)
            continue;
        memmove(place, place + 1, (--lists->count - i) * sizeof *place);
        publish_lists(cls, kind, i);
        if (kind == LIST_METHODS)
            update_method_index(ext, false);
        list_changed(cls, kind, (struct objcrt_list *)list);
        return true;
    }
    return false;
}

void class_attach_locked(Class cls, enum list_kind kind, struct attached_list attached)
{
    lock_assert_held(&runtime_lock);
    class_insert_list_locked(cls, kind, attached, SIZE_MAX);
    journal_record_locked(
        (struct change){.kind = CHANGE_ATTACHED, .cls = cls, .lists = {kind, attached, 0}});
}

void class_detach_category_locked(Class cls, SEL category)
{
    lock_assert_held(&runtime_lock);
    for (enum list_kind kind = 0; kind < LIST_KIND_COUNT; kind++) {
        for (size_t i = class_attached_count(cls, kind); i-- > 0;) {
            struct attached_list attached = class_ext(cls)->lists[kind].items[i];
            if (attached.category != category)
                continue;
            class_remove_list_locked(cls, kind, attached.list);
            if (journal_record_locked((struct change){
                    .kind = CHANGE_DETACHED, .cls = cls, .lists = {kind, attached, i}}))
                continue;
            journal_forget_list_locked(cls, kind, attached.list);
            drop_list_locked(kind, attached);
        }
    }
}

void drop_list_locked(enum list_kind kind, struct attached_list attached)
{
    lock_assert_held(&runtime_lock);
    if (!attached.owned)
        return;
    if (kind == LIST_METHODS) {
        FOR_EACH_ENTRY (struct objc_method, method, attached.list)
            method_forget_owner_locked(method);
    }
    vector_push(&dropped, (struct dropped_list){kind, attached.list});
    store_relaxed(&any_dropped, true);
}

void class_drop_all_lists_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    struct class_rw_ext *ext = class_ext(cls);
    if (ext == NULL)
        return;
    for (enum list_kind kind = 0; kind < LIST_KIND_COUNT; kind++) {
        for (size_t i = 0; i < ext->lists[kind].count; i++)
            drop_list_locked(kind, ext->lists[kind].items[i]);
        vector_clear(&ext->lists[kind]);
        publish_lists(cls, kind, 0);
    }
    objcrt_table_destroy(&ext->method_index);
    objcrt_table_destroy(&ext->ivar_index);
}

static void free_list(struct dropped_list list)
{
    if (list.kind != LIST_PROTOCOLS) {
        FOR_EACH_ENTRY (void, member, list.list) {
            TELL_HOST(member_dropped, member);
            if (list.kind == LIST_METHODS)
                TELL_HOST(release_imp, ((Method)member)->imp);
        }
    }
    free(list.list);
}

void free_dropped_lists(void)
{
    if (!load_relaxed(&any_dropped))
        return;
    lock_acquire(&runtime_lock);
    __auto_type taken = dropped;
    memset(&dropped, 0, sizeof dropped);
    store_relaxed(&any_dropped, false);
    lock_release(&runtime_lock);
    for (size_t i = 0; i < taken.count; i++)
        free_list(taken.items[i]);
    vector_clear(&taken);
}
