#include "runtime/classes/category.h"

#include "runtime/classes/journal.h"
#include "runtime/classes/members.h"
#include "runtime/classes/protocol.h"
#include "runtime/classes/swift.h"
#include "runtime/debug/options.h"

struct parking {
    const void *target;
    VECTOR(struct category_load) loads;
};

static objcrt_table parked;

static void log_replaced_methods(Class cls, SEL category, struct objcrt_list *methods)
{
    method_list_prepare(methods, cls);
    FOR_EACH_ENTRY (struct objc_method, method, methods)
        if (class_own_method_locked(cls, method->name))
            log_line("REPLACED: %c[%s %s]  by category %s", class_is_meta(cls) ? '+' : '-',
                     class_name(cls), sel_getName(method->name), sel_getName(category));
}

static void attach_side(Class cls, SEL name, void *const lists[LIST_KIND_COUNT], bool replaces,
                        bool owned)
{
    if (replaces)
        class_detach_category_locked(cls, name);
    if (options.PRINT_REPLACED_METHODS)
        log_replaced_methods(cls, name, lists[LIST_METHODS]);
    for (enum list_kind kind = 0; kind < LIST_KIND_COUNT; kind++)
        if (lists[kind])
            class_attach_locked(cls, kind, (struct attached_list){lists[kind], name, owned});
}

static void attach(Class cls, struct category_load load, bool owned)
{
    const struct objc_category *category = load.category;
    SEL name = sel_registerName(category->name);
    LOG_IF(PRINT_CLASS_SETUP, "CLASS: attaching category %s(%s)", class_name(cls), category->name);
    OBJCRT_PROBE(CATEGORY_ATTACH, category, cls, NULL, name);
    attach_side(cls, name, (void *[]){category->methods, category->properties, category->protocols},
                load.replaces, owned);
    /* Both sides of a compiled category share its protocol list. */
    attach_side(cls->isa, name,
                (void *[]){category->class_methods,
                           load.has_class_properties ? category->class_properties : NULL,
                           owned ? NULL : category->protocols},
                load.replaces, owned);
}

void category_load_locked(struct category_load load, Class target)
{
    lock_assert_held(&runtime_lock);
    /* A rollback can undo only what has been attached. */
    if (journal_is_recording_locked() && !swift_initializer_of(target))
        class_realize_locked(target);
    if (!class_is_stub(target) && class_is_realized(target)) {
        attach(target, load, false);
        return;
    }
    struct parking *parking = objcrt_table_find_or_add(&parked, target, sizeof *parking);
    vector_push(&parking->loads, load);
}

void category_attach_parked_locked(const void *target, Class cls)
{
    lock_assert_held(&runtime_lock);
    struct parking *parking = objcrt_table_find(&parked, target, sizeof *parking);
    if (parking == NULL)
        return;
    __auto_type loads = parking->loads;
    objcrt_table_remove(&parked, parking, sizeof *parking);
    /* They were loaded before any mark that is open now. */
    objcrt_journal_pause();
    for (size_t i = 0; i < loads.count; i++)
        attach(cls, loads.items[i], false);
    objcrt_journal_resume();
    vector_clear(&loads);
}

const struct category_load *category_parked_locked(const void *target, size_t *count)
{
    lock_assert_held(&runtime_lock);
    struct parking *parking = objcrt_table_find(&parked, target, sizeof *parking);
    *count = parking ? parking->loads.count : 0;
    return parking ? parking->loads.items : NULL;
}

void objcrt_class_attach_category(Class cls, const objcrt_category_spec *spec)
{
    struct objc_category category = {.name = spec->name, .cls = cls};
    if (spec->method_count)
        category.methods = method_list_create(spec->methods, spec->method_count);
    if (spec->class_method_count)
        category.class_methods = method_list_create(spec->class_methods, spec->class_method_count);
    if (spec->property_count)
        category.properties = property_list_create(spec->properties, spec->property_count);
    for (size_t i = 0; i < spec->protocol_count; i++)
        category.protocols = protocol_list_append(category.protocols, spec->protocols[i]);

    class_realize(cls);
    lock_acquire(&runtime_lock);
    attach(cls, (struct category_load){.category = &category, .replaces = true}, true);
    lock_release(&runtime_lock);
    free_dropped_lists();
}
