/* names.c: from names to classes and back. */
#include "runtime/classes/answers.h"
#include "runtime/classes/journal.h"
#include "runtime/classes/members.h"
#include "runtime/classes/swift_names.h"
#include "runtime/loading/remap.h"
#include "runtime/tables/buckets.h"

/* Guarded by runtime_lock. Each key is the name in its class's class_ro. */
NXMapTable *gdb_objc_realized_classes;

static unsigned hash_name(NXMapTable *table, const void *name)
{
    return (unsigned)objcrt_hash_text(name, strlen(name));
}

static int names_match(NXMapTable *table, const void *one, const void *other)
{
    return strcmp(one, other) == 0;
}

void class_names_start(void)
{
    gdb_objc_realized_classes = NXCreateMapTable(
        (NXMapTablePrototype){hash_name, names_match, NXStrValueMapPrototype.free, 0}, 0);
}

ALWAYS_INLINE struct nx_entry *entry_for(const char *name, unsigned hash)
{
    return nx_buckets_find_with(gdb_objc_realized_classes, name, hash, names_match);
}

Class class_named_locked(const char *name)
{
    lock_assert_held(&runtime_lock);
    struct nx_entry *entry = entry_for(name, hash_name(NULL, name));
    return entry ? (Class)entry->value : Nil;
}

void class_restore_name_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    const char *name = class_name(cls);
    unsigned hash = hash_name(NULL, name);
    struct nx_entry *entry = entry_for(name, hash);
    if (entry)
        *entry = (struct nx_entry){name, cls, hash, true}; /* the old key goes with its class */
    else
        NXMapInsertWithHash(gdb_objc_realized_classes, name, hash, cls);
    class_note_change_locked();
}

void class_take_name_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    if (journal_is_recording_locked())
        journal_record_locked((struct change){
            .kind = CHANGE_CLASS_NAMED, .cls = cls, .other = class_named_locked(class_name(cls))});
    class_restore_name_locked(cls);
}

void class_drop_name_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    if (class_named_locked(class_name(cls)) == cls)
        NXMapRemove(gdb_objc_realized_classes, class_name(cls));
    nx_map_shrink_if_sparse(gdb_objc_realized_classes);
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

NOINLINE static Class find_class(const char *name)
{
    lock_acquire(&runtime_lock);
    Class cls = class_named_locked(name);
    char *mangled = cls ? NULL : swift_class_mangle(name);
    if (mangled) {
        cls = class_named_locked(mangled);
        free(mangled);
    }
    bool is_ready = cls && class_is_realized(cls);
    if (is_ready)
        answer_keep_locked(ASK_CLASS, Nil, name, cls);
    lock_release(&runtime_lock);
    /* Only a class of an image can be unrealized, and such a one is never freed. */
    return likely(is_ready) ? cls : cls ? class_realize_and_follow(cls) : ask_hook(name);
}

Class objc_getClass(const char *name)
{
    if (unlikely(name == NULL))
        return Nil;
    void *cls;
    return answer_recall(ASK_CLASS, Nil, name, &cls) ? cls : find_class(name);
}

Class objc_lookUpClass(const char *name)
{
    /* gdb calls this to parse a breakpoint's condition, even before the runtime has started. */
    return gdb_objc_realized_classes ? objc_getClass(name) : Nil;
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

const char *class_demangled_name(Class cls)
{
    const char *name = class_name(cls), *demangled = swift_class_demangle(name);
    if (demangled != name && class_is_realized(cls)) {
        HOLD_AGAIN(&runtime_lock);
        class_ext_locked(cls)->objc4.demangled_name = demangled;
    }
    return demangled;
}

NOINLINE static const char *unusual_name(Class cls)
{
    if (load_relaxed(&class_ro(cls)->name) == NULL)
        name_lazily(cls);
    Class instance_side = class_instance_side_if_known(cls);
    return instance_side && class_is_swift(instance_side) ? class_demangled_name(cls)
                                                          : class_name(cls);
}

const char *class_getName(Class cls)
{
    if (unlikely(cls == Nil))
        return "nil";
    const char *name = load_acquire(&class_ro(cls)->name);
    if (unlikely(name == NULL) || (unlikely(name[0] == '_') && name[1] == 'T'))
        return unusual_name(cls);
    return name;
}
