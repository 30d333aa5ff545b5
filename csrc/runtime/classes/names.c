/* names.c: from names to classes and back. */
#include "runtime/classes/journal.h"
#include "runtime/classes/swift_names.h"
#include "runtime/support/name_table.h"

/* Guarded by runtime_lock. */
static objcrt_table classes_by_name;

Class class_named_locked(const char *name)
{
    lock_assert_held(&runtime_lock);
    return names_get(&classes_by_name, name);
}

void class_restore_name_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    names_set(&classes_by_name, class_name(cls), cls);
    class_note_change_locked();
}

void class_take_name_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    journal_record_locked((struct change){
        .kind = CHANGE_CLASS_NAMED, .cls = cls, .other = class_named_locked(class_name(cls))});
    class_restore_name_locked(cls);
}

void class_drop_name_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    if (class_named_locked(class_name(cls)) == cls)
        names_set(&classes_by_name, class_name(cls), NULL);
    class_note_change_locked();
}

static BOOL find_no_class(const char *name, Class *cls)
{
    *cls = Nil;
    return NO;
}

static const char *give_no_name(Class cls)
{
    return NULL;
}

static objc_hook_getClass get_class_hook = find_no_class;
static objc_hook_lazyClassNamer lazy_namer = give_no_name;

void objc_setHook_getClass(objc_hook_getClass hook, objc_hook_getClass *previous)
{
    CHAIN_HOOK(&get_class_hook, hook, previous);
}

void objc_setHook_lazyClassNamer(objc_hook_lazyClassNamer hook, objc_hook_lazyClassNamer *previous)
{
    CHAIN_HOOK(&lazy_namer, hook, previous);
}

/* The names that this thread is asking the hook about, so that the hook may look classes up too. */
struct question {
    const char *name;
    struct question *outer;
};

static void end_question(struct question *question)
{
    this_thread.class_questions = question->outer;
}

static Class ask_hook(const char *name)
{
    for (struct question *open = this_thread.class_questions; open; open = open->outer)
        if (strcmp(open->name, name) == 0)
            return Nil;
    struct question question OBJCRT_CLEANUP(end_question) = {name, this_thread.class_questions};
    this_thread.class_questions = &question;
    Class cls = Nil;
    return load_acquire(&get_class_hook)(name, &cls) ? cls : Nil;
}

Class objc_getClass(const char *name)
{
    if (name == NULL)
        return Nil;
    lock_acquire(&runtime_lock);
    Class cls = class_named_locked(name);
    char *mangled = cls ? NULL : swift_class_mangle(name);
    if (mangled) {
        cls = class_named_locked(mangled);
        free(mangled);
    }
    if (cls)
        class_realize_locked(cls);
    lock_release(&runtime_lock);
    return cls ? cls : ask_hook(name);
}

Class objc_lookUpClass(const char *name)
{
    return objc_getClass(name);
}

Class objc_getMetaClass(const char *name)
{
    Class cls = objc_getClass(name);
    if (cls == Nil && name)
        log_line("class `%s' not linked into application", name);
    return cls ? cls->isa : Nil;
}

Class objc_getRequiredClass(const char *name)
{
    Class cls = objc_getClass(name);
    if (cls == Nil)
        objcrt_fail(OBJCRT_FAULT_MISUSE, NULL, NULL, "link error: class '%s' not found.", name);
    return cls;
}

const char *objcrt_class_name(Class cls)
{
    return cls ? class_name(cls) : "nil";
}

NOINLINE static void name_lazily(Class cls)
{
    class_realize(cls);
    Class instance_side = class_instance_side(cls);
    const char *name = load_acquire(&lazy_namer)(instance_side);
    HOLD_AGAIN(&runtime_lock);
    if (name == NULL || class_ro(instance_side)->name)
        return;
    store_release(&class_ro(instance_side)->name, name);
    store_release(&class_ro(instance_side->isa)->name, name);
    if (class_named_locked(name) == Nil)
        class_restore_name_locked(instance_side);
}

const char *class_getName(Class cls)
{
    if (cls && unlikely(load_relaxed(&class_ro(cls)->name) == NULL))
        name_lazily(cls);
    return objcrt_class_name(cls);
}
