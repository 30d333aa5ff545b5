/* class.h: classes, as objc4 lays them out.
 *
 * A class starts with only the compiler's class_ro. Realizing it, together with its metaclass, adds
 * a class_rw and links it into the tree of classes, in which a root's metaclass is that root's
 * child. The class_rw gets an extension only when something is added to the class.
 *
 * All of it is written under runtime_lock. What may be read without the lock: a class's isa,
 * superclass, traits, alloc_size and name, and the class_rw fields marked so. Traits are stored
 * last, so a reader that sees REALIZED sees the rest. */
#ifndef RUNTIME_CLASS_H
#define RUNTIME_CLASS_H

#include "runtime/classes/list.h"
#include "runtime/threads/lock.h"
#include <objcrt/lookup.h>
#include <objcrt/redefine.h>

/* The runtime's own flags in a class_ro, for facts that come before realization. */
enum {
    RO_READ = 1 << 29,   /* its image's class list has been read */
    RO_FUTURE = 1 << 30, /* reserved by objc_getFutureClass, and not yet loaded */
};

enum {
    RW_ALLOCATED = 1 << 0,    /* by objc_allocateClassPair */
    RW_CONSTRUCTING = 1 << 1, /* allocated, and not yet registered */
    RW_LOAD_SCHEDULED = 1 << 2,
    RW_AWAITS_SUPERCLASS = 1 << 3, /* its +initialize returned inside that of its superclass */
    RW_MANAGES_IVARS = 1 << 4,     /* the runtime, not a .cxx_destruct, cleans up by the layouts */
    RW_ZOMBIE = 1 << 5,
    RW_DEPENDENT = 1 << 6,
    RW_HAS_DUPLICATE = 1 << 7,
    RW_CUSTOM_DEALLOC_START = 1 << 8,
};

enum list_kind { LIST_METHODS, LIST_PROPERTIES, LIST_PROTOCOLS, LIST_KIND_COUNT };

struct attached_list {
    void *list;   /* an objcrt_protocol_list for protocols, and otherwise an objcrt_list */
    SEL category; /* its category's name, or null if the API added it */
    bool owned;   /* one malloc block, which the class frees */
};

struct class_rw_ext {
    /* Oldest first. Lookup goes from the end, and then to the class_ro's list. */
    VECTOR(struct attached_list) lists[LIST_KIND_COUNT];
    /* Once there are many method lists, a map from selector to the attached Method in front. */
    objcrt_table method_index;
    /* Once many ivars have been added, a name table of their positions, counted from one. */
    objcrt_table ivar_index;
    int version;
    void (*will_dispose)(Class cls);
};

struct class_rw {
    uint32_t flags;       /* no lock to read */
    uint32_t initializer; /* in a metaclass: see initialize.h */
    struct objcrt_class_ro *ro;
    struct class_rw_ext *ext;
    struct cache *cache, *sealed_cache; /* no lock to read; see cache.h */
    Class first_subclass, next_sibling, previous_sibling;
    Class instance_class;               /* in a metaclass: the class that it belongs to */
    Method cxx_construct, cxx_destruct; /* no lock to read */
    void *slots[OBJCRT_SLOT_COUNT];     /* no lock */
    long registered_instances;          /* no lock; counted only if RW_ALLOCATED */
    uint32_t swizzled_traits;           /* in NSObject: fast paths whose methods were swizzled */
    uint32_t journal_entries;           /* that name this class, if RW_ALLOCATED */
    uint64_t journal_serial;            /* of the mark that it was allocated under */
};

/* Set in a class's data word when that points at a class_rw. */
enum { CLASS_DATA_IS_RW = 1 };

static inline uint32_t class_traits(Class cls)
{
    return load_acquire(&cls->traits);
}

static inline bool class_is_realized(Class cls)
{
    return likely(class_traits(cls) & OBJCRT_CLASS_REALIZED);
}

/* For a realized class. */
static inline struct class_rw *class_rw(Class cls)
{
    return (struct class_rw *)((char *)load_acquire(&cls->data) - CLASS_DATA_IS_RW);
}

static inline struct objcrt_class_ro *class_ro(Class cls)
{
    char *data = load_acquire(&cls->data);
    return (uintptr_t)data & CLASS_DATA_IS_RW ? ((struct class_rw *)(data - CLASS_DATA_IS_RW))->ro
                                              : (struct objcrt_class_ro *)data;
}

static inline const char *class_name(Class cls)
{
    const char *name = load_acquire(&class_ro(cls)->name);
    return name ? name : "<unnamed>";
}

static inline bool class_is_meta(Class cls)
{
    return load_relaxed(&class_ro(cls)->flags) & OBJCRT_RO_META;
}

/* Either side of it. */
static inline bool class_is_nsobject(Class cls)
{
    return cls == OBJCRT_CLASS(NSObject) || cls == OBJCRT_CLASS(NSObject)->isa;
}

static inline bool class_has_flag(Class cls, uint32_t flag)
{
    return class_is_realized(cls) && (load_relaxed(&class_rw(cls)->flags) & flag);
}

static inline void class_change_flags_locked(Class cls, uint32_t clear, uint32_t set)
{
    store_relaxed(&class_rw(cls)->flags, (class_rw(cls)->flags & ~clear) | set);
}

/* For a realized class or metaclass. */
static inline Class class_instance_side(Class cls)
{
    return class_is_meta(cls) ? class_rw(cls)->instance_class : cls;
}

/* What objc4 reports for a class whose version was never set. */
static inline int class_first_version(Class cls)
{
    return class_is_meta(cls) ? 7 : 0;
}

static inline void class_note_change_locked(void)
{
    store_release(&objcrt_class_epoch, objcrt_class_epoch + 1);
}

/* realize.c */

void class_realize_locked(Class cls);
void class_realize_slow(Class cls);

static inline void class_realize(Class cls)
{
    if (!class_is_realized(cls))
        class_realize_slow(cls);
}

/* Gives a class its class_rw, which holds the class_ro already, and puts it into the tree. */
void class_install_locked(Class cls, struct class_rw *rw);

/* hierarchy.c */

void class_link_locked(Class cls);
void class_unlink_locked(Class cls);
void class_set_superclass_locked(Class cls, Class superclass);
size_t class_depth(Class cls);
bool class_inherits_from(Class cls, Class ancestor);
bool class_superclass_would_loop(Class cls, Class superclass);
void class_list_is_corrupt(void) __attribute__((noreturn, cold));

/* The class and its superclasses. A loop among them halts, rather than hanging. */
#define FOR_EACH_ANCESTOR(ancestor, cls)                                                           \
    for (size_t steps = 0, once = 1; once; once = 0)                                               \
        for (Class ancestor = (cls); ancestor; ancestor = ancestor_after(ancestor, ++steps))

static inline Class ancestor_after(Class cls, size_t steps)
{
    if (unlikely(steps > 2 * (size_t)OBJCRT_MAX_HIERARCHY_DEPTH))
        class_list_is_corrupt();
    return load_acquire(&cls->superclass);
}

Class class_first_in_subtree_locked(Class top);

static inline Class class_next_in_subtree_locked(Class cls, Class top)
{
    if (class_rw(cls)->first_subclass)
        return class_rw(cls)->first_subclass;
    FOR_EACH_ANCESTOR (ancestor, cls) {
        if (ancestor == top)
            break;
        if (class_rw(ancestor)->next_sibling)
            return class_rw(ancestor)->next_sibling;
    }
    return Nil;
}

/* A realized class and all below it, parents first. Nil stands for the whole tree. */
#define FOR_EACH_IN_SUBTREE(cls, top)                                                              \
    for (Class cls = class_first_in_subtree_locked(top); cls;                                      \
         cls = class_next_in_subtree_locked(cls, top))

/* traits.c */

/* Works the traits out again from the class's methods, flags and superclass, adding `more`, and
 * passes any change down to the subclasses. */
void class_update_traits_locked(Class cls, uint32_t more);

/* The fast paths that stand in for a selector, as traits; zero for most. */
uint32_t traits_for_selector(SEL selector);

/* names.c */

Class class_named_locked(const char *name);
/* Gives the class its name, whoever had it. */
void class_take_name_locked(Class cls);
/* These two are not journaled. */
void class_restore_name_locked(Class cls);
void class_drop_name_locked(Class cls);

/* pair.c */

Class class_pair_allocate_locked(Class superclass, const char *name, size_t extra_bytes);

#endif
