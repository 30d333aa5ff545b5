/* pair.c: classes that are made, copied and disposed of at run time. */
#include "runtime/classes/ivars.h"
#include "runtime/classes/journal.h"
#include "runtime/classes/members.h"
#include "runtime/classes/swift.h"
#include "runtime/dispatch/cache.h"
#include "runtime/support/host.h"

/* All of an allocated pair but the two class objects, which are malloc blocks of their own. */
struct pair_data {
    struct class_rw rw[2];
    struct objcrt_class_ro ro[2];
    uint32_t prefix; /* in each of those blocks, before the class */
    bool takes_name; /* from whichever class has it, when this one is registered */
    char name[];
};

static struct pair_data *pair_data_of(Class cls)
{
    return (struct pair_data *)class_rw(cls);
}

static Class new_class_object(Class model, Class isa, Class superclass, size_t extra_bytes,
                              uint32_t *prefix)
{
    Class cls = class_object_allocate(model, extra_bytes, prefix);
    cls->isa = isa;
    cls->superclass = superclass;
    cls->cache = &_objc_empty_cache;
    return cls;
}

static struct pair_data *new_pair_data(const char *name)
{
    struct pair_data *data = checked_calloc(sizeof *data + strlen(name) + 1);
    memcpy(data->name, name, strlen(name) + 1);
    for (size_t side = 0; side < 2; side++) {
        data->rw[side].objc4.flags = OBJCRT_RW_COPIED_RO;
        data->rw[side].ro = &data->ro[side];
        data->rw[side].journal_serial = journal_serial_locked();
    }
    return data;
}

Class class_pair_allocate_locked(Class superclass, const char *name, size_t extra_bytes)
{
    lock_assert_held(&runtime_lock);
    struct pair_data *data = new_pair_data(name);
    Class metaclass = new_class_object(superclass, Nil, Nil, extra_bytes, &data->prefix);
    Class cls = new_class_object(superclass, metaclass, superclass, extra_bytes, &data->prefix);
    metaclass->superclass = superclass ? superclass->isa : cls;
    metaclass->isa = superclass ? superclass->isa->isa : metaclass;

    uint32_t root = superclass ? 0 : OBJCRT_RO_ROOT;
    uint32_t start = superclass ? class_ro(superclass)->instance_size : 0;
    data->ro[0] = (struct objcrt_class_ro){.flags = root,
                                           .instance_start = start,
                                           .instance_size = start ? start : sizeof(Class),
                                           .name = data->name};
    data->ro[1] = (struct objcrt_class_ro){.flags = root | OBJCRT_RO_META,
                                           .instance_start = sizeof *cls,
                                           .instance_size = sizeof *cls,
                                           .name = data->name};
    data->rw[0].objc4.flags |= RW_CONSTRUCTING;
    data->rw[1].objc4.flags |= RW_CONSTRUCTING;
    data->rw[1].instance_class = cls;
    class_install_locked(cls, &data->rw[0]);
    class_install_locked(metaclass, &data->rw[1]);
    return cls;
}

static bool is_within_limits(const char *name, size_t extra_bytes)
{
    return name && strnlen(name, OBJCRT_MAX_NAME_LENGTH + 1) <= OBJCRT_MAX_NAME_LENGTH &&
           extra_bytes <= INT32_MAX;
}

static Class allocate_if_allowed(Class superclass, const char *name, size_t extra_bytes,
                                 bool takes_name)
{
    HOLD(&runtime_lock);
    if (superclass && (class_is_meta(superclass) || class_has_flag(superclass, RW_CONSTRUCTING) ||
                       class_depth(superclass) >= OBJCRT_MAX_HIERARCHY_DEPTH))
        return Nil;
    Class cls = class_pair_allocate_locked(superclass, name, extra_bytes);
    pair_data_of(cls)->takes_name = takes_name;
    return cls;
}

static Class allocate(Class superclass, const char *name, size_t extra_bytes, bool takes_name)
{
    if (!is_within_limits(name, extra_bytes) || (!takes_name && objc_getClass(name)))
        return Nil;
    if (superclass)
        class_realize_genuine(superclass);
    Class cls = allocate_if_allowed(superclass, name, extra_bytes, takes_name);
    if (cls) {
        swift_report_copy(superclass, cls);
        swift_report_copy(superclass, cls->isa);
    }
    return cls;
}

Class objc_allocateClassPair(Class superclass, const char *name, size_t extra_bytes)
{
    return allocate(superclass, name, extra_bytes, false);
}

Class objcrt_allocate_replacement_class(Class superclass, const char *name)
{
    return allocate(superclass, name, 0, true);
}

void objc_registerClassPair(Class cls)
{
    if (cls == Nil)
        return;
    class_refuse_forgery(cls);
    HOLD(&runtime_lock);
    if (!class_has_flag(cls, RW_ALLOCATED) || class_is_meta(cls)) {
        log_line("objc_registerClassPair: class '%s' was not allocated with "
                 "objc_allocateClassPair!",
                 class_name(cls));
    } else if (!class_has_flag(cls, RW_CONSTRUCTING)) {
        log_line("objc_registerClassPair: class '%s' was already registered!", class_name(cls));
    } else {
        class_change_flags_locked(cls, RW_CONSTRUCTING | OBJCRT_RW_REALIZING,
                                  OBJCRT_RW_CONSTRUCTED);
        class_change_flags_locked(cls->isa, RW_CONSTRUCTING | OBJCRT_RW_REALIZING,
                                  OBJCRT_RW_CONSTRUCTED);
        if (pair_data_of(cls)->takes_name || class_named_locked(class_name(cls)) == Nil)
            class_take_name_locked(cls);
        class_note_change_locked(); /* it is listed now, even if another has its name */
    }
}

/* The types stay where they are, in an image. */
static struct objcrt_list *copy_compiled_methods(const struct objcrt_list *list)
{
    struct objcrt_list *copy = list ? checked_copy(list, list_size(list)) : NULL;
    FOR_EACH_ENTRY (struct objc_method, method, copy)
        TELL_HOST(retain_imp, method->imp);
    return copy;
}

/* A list that the original owns may be freed first, so nothing in such a one is shared. */
static struct attached_list duplicate_list(enum list_kind kind, struct attached_list attached)
{
    const struct objcrt_list *list = attached.list;
    const struct objcrt_protocol_list *protocols = attached.list;
    if (kind == LIST_METHODS)
        attached.list = attached.owned ? method_list_create(list_entry(list, 0), list->count)
                                       : copy_compiled_methods(list);
    else if (kind == LIST_PROPERTIES && attached.owned)
        attached.list = property_list_create(list_entry(list, 0), list->count);
    else if (attached.owned)
        attached.list = checked_copy(protocols, (protocols->count + 1) * sizeof(Protocol *));
    attached.owned |= kind == LIST_METHODS;
    return attached;
}

/* The duplicate has methods of its own, and shares everything else, its metaclass included. */
static Class duplicate(Class original, const char *name, size_t extra_bytes)
{
    HOLD(&runtime_lock);
    if (class_has_flag(original, RW_CONSTRUCTING))
        return Nil;
    class_change_flags_locked(original, 0, RW_HAS_DUPLICATE);
    struct pair_data *data = new_pair_data(name);
    Class cls =
        new_class_object(original, original->isa, original->superclass, extra_bytes, &data->prefix);
    data->ro[0] = *class_ro(original);
    data->ro[0].name = data->name;
    data->ro[0].methods = copy_compiled_methods(data->ro[0].methods);
    data->rw[0].own_flags =
        class_rw(original)->own_flags & (RW_MANAGES_IVARS | RW_CUSTOM_DEALLOC_START) >> 32;
    class_install_locked(cls, &data->rw[0]);

    for (enum list_kind kind = 0; kind < LIST_KIND_COUNT; kind++) {
        for (size_t i = 0; i < class_attached_count(original, kind); i++) {
            struct attached_list attached = class_ext(original)->lists[kind].items[i];
            class_insert_list_locked(cls, kind, duplicate_list(kind, attached), i);
        }
    }
    if (class_ext(original))
        class_ext_locked(cls)->objc4.version = class_ext(original)->objc4.version;
    if (class_named_locked(name) == Nil)
        class_take_name_locked(cls);
    return cls;
}

Class objc_duplicateClass(Class original, const char *name, size_t extra_bytes)
{
    if (original == Nil || class_is_meta(original) || !is_within_limits(name, extra_bytes))
        return Nil;
    class_realize_genuine(original);
    Class cls = duplicate(original, name, extra_bytes);
    if (cls)
        swift_report_copy(original, cls);
    return cls;
}

void objcrt_class_set_dependent(Class cls, void (*will_dispose)(Class))
{
    HOLD(&runtime_lock);
    class_change_flags_locked(cls, 0, RW_DEPENDENT);
    class_ext_locked(cls)->will_dispose = will_dispose;
}

static const char *dispose_obstacle_locked(Class cls)
{
    if (class_is_meta(cls))
        return "it is a metaclass";
    if (!class_has_flag(cls, RW_ALLOCATED) || class_has_flag(cls, RW_ZOMBIE))
        return "it was not allocated with objc_allocateClassPair";
    FOR_EACH_IN_SUBTREE (each, cls) {
        if (each != cls && !class_is_meta(each) && !class_has_flag(each, RW_DEPENDENT))
            return "it still has subclasses";
        if (load_acquire(&class_rw(each)->registered_instances) > 0)
            return "it still has instances";
        if (class_has_flag(each, RW_HAS_DUPLICATE))
            return "it has a duplicate";
    }
    uint32_t initializer = load_relaxed(&class_rw(cls->isa)->initializer);
    if (initializer && !(class_traits(cls) & OBJCRT_CLASS_INITIALIZED))
        return "it is being initialized";
    return NULL;
}

const char *objcrt_class_dispose_obstacle(Class cls)
{
    HOLD(&runtime_lock);
    return dispose_obstacle_locked(cls);
}

static Class first_dependent(Class cls)
{
    HOLD(&runtime_lock);
    Class subclass = class_rw(cls)->objc4.first_subclass;
    while (subclass && class_is_meta(subclass))
        subclass = class_rw(subclass)->objc4.next_sibling;
    return subclass;
}

static void withdraw_locked(Class cls)
{
    journal_forget_class_locked(cls);
    class_unlink_locked(cls);
    class_change_flags_locked(cls, 0, RW_WITHDRAWN);
    class_drop_all_lists_locked(cls);
    objc_debug_realized_class_generation_count++;
}

void objcrt_class_free(Class cls)
{
    Class metaclass = cls->isa;
    lock_acquire(&runtime_lock);
    cache_destroy_locked(metaclass);
    cache_destroy_locked(cls);
    class_disown_locked(metaclass);
    class_disown_locked(cls);
    lock_release(&runtime_lock);
    free(class_ext(metaclass));
    free(class_ext(cls));
    struct pair_data *data = pair_data_of(cls);
    free((char *)metaclass - data->prefix);
    free((char *)cls - data->prefix);
    free(data);
}

static void dispose(Class cls)
{
    for (Class dependent; (dependent = first_dependent(cls));)
        dispose(dependent);
    Class metaclass = cls->isa;
    if (class_has_flag(cls, RW_DEPENDENT) && class_ext(cls)->will_dispose)
        class_ext(cls)->will_dispose(cls);
    /* A class is an object too, and may have associations and weak references. */
    objc_destructInstance((id)cls);
    objc_destructInstance((id)metaclass);
    TELL_HOST(class_disposed, cls);

    lock_acquire(&runtime_lock);
    class_drop_name_locked(cls);
    withdraw_locked(metaclass);
    withdraw_locked(cls);
    struct objcrt_class_ro *ro = class_ro(cls), described = *ro;
    ro->ivars = NULL;
    ro->strong_layout = ro->weak_layout = NULL;
    lock_release(&runtime_lock);

    free_dropped_lists();
    ivars_free(&described);
    (host.class_withdrawn ? host.class_withdrawn : objcrt_class_free)(cls);
}

void objc_disposeClassPair(Class cls)
{
    if (cls == Nil)
        return;
    class_refuse_forgery(cls);
    const char *obstacle = objcrt_class_dispose_obstacle(cls);
    if (obstacle)
        log_line("objc_disposeClassPair: class '%s' is kept: %s", class_name(cls), obstacle);
    else
        dispose(cls);
}
