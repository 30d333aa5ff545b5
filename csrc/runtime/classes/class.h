/* class.h: classes, as objc4 lays them out.
 *
 * A class starts with only the compiler's class_ro. Realizing it, together with its metaclass, adds
 * a class_rw and links it into the tree of classes, in which a root's metaclass is that root's
 * child. The class_rw gets an extension only when something is added to the class.
 *
 * Each structure starts with objc4's, from objcrt/layouts.h. The class's `flags` and the fast bit
 * in its data word repeat some of its traits, and are what the fastest paths read.
 *
 * All of it is written under runtime_lock. What may be read without the lock: the class's own
 * words, its name, and the class_rw fields marked so. Traits are stored last, so a reader that sees
 * REALIZED sees the rest. */
#ifndef RUNTIME_CLASS_H
#define RUNTIME_CLASS_H

#include "runtime/classes/list.h"
#include "runtime/threads/lock.h"
#include <objcrt/layouts.h>
#include <objcrt/lookup.h>
#include <objcrt/redefine.h>

/* In a class_ro: reserved by objc_getFutureClass, and not yet loaded. */
#define RO_FUTURE OBJCRT_RW_FUTURE

/* A class_rw's flags. The low half is objc4's word, and the high half is `own_flags`. */
#define OWN_FLAG(bit) (1UL << (32 + (bit)))
#define RW_CONSTRUCTING OBJCRT_RW_CONSTRUCTING
#define RW_ALLOCATED (OBJCRT_RW_CONSTRUCTING | OBJCRT_RW_CONSTRUCTED)
#define RW_AWAITS_SUPERCLASS OWN_FLAG(0) /* its +initialize returned inside its superclass's */
#define RW_MANAGES_IVARS OWN_FLAG(1)     /* the runtime, not a .cxx_destruct, cleans up the ivars */
#define RW_ZOMBIE OWN_FLAG(2)
#define RW_DEPENDENT OWN_FLAG(3)
#define RW_HAS_DUPLICATE OWN_FLAG(4) /* another class shares its metaclass */
#define RW_CUSTOM_DEALLOC_START OWN_FLAG(5)
#define RW_HAS_EXTRA_BYTES OWN_FLAG(6)    /* some instance was made larger than the class asks */
#define RW_METHODS_HANDED_OUT OWN_FLAG(7) /* all of them, so methods.c knows their owner */
#define RW_WITHDRAWN OWN_FLAG(8)          /* disposed of and out of the tree, but not yet freed */

enum list_kind { LIST_METHODS, LIST_PROPERTIES, LIST_PROTOCOLS, LIST_KIND_COUNT };

struct attached_list {
    void *list;   /* an objcrt_protocol_list for protocols, and otherwise an objcrt_list */
    SEL category; /* its category's name, or null if the API added it */
    bool owned;   /* one malloc block, which the class frees */
};

/* Oldest first. Lookup goes from the end, and then to the class_ro's list. The same block has room
 * after the items for objc4's list array, which fills from its end. */
struct attached_lists {
    struct attached_list *items;
    size_t count, capacity;
};

struct class_rw_ext {
    struct objcrt_class_rw_ext objc4;
    struct attached_lists lists[LIST_KIND_COUNT];
    /* Once there are many method lists, a map from selector to the attached Method in front. */
    objcrt_table method_index;
    /* Once many ivars have been added, a name table of their positions, counted from one. */
    objcrt_table ivar_index;
    void (*will_dispose)(Class cls);
};

struct class_rw {
    struct objcrt_class_rw objc4;       /* no lock to read its flags */
    uint32_t own_flags, traits;         /* no lock to read */
    struct cache *cache, *sealed_cache; /* no lock to read; see cache.h */
    struct objcrt_class_ro *ro;         /* no lock to read */
    Class owner;                        /* no lock to read; a forged copy of a class is not it */
    Class previous_sibling;
    union {
        struct {
            Method cxx_construct, cxx_destruct; /* in a class; no lock to read */
        };
        struct {
            Class instance_class; /* in a metaclass: the class that it belongs to */
            uint32_t initializer; /* see initialize.h */
        };
    };
    void *slots[OBJCRT_SLOT_COUNT]; /* no lock */
    long registered_instances;      /* no lock; counted only if RW_ALLOCATED */
    uint32_t swizzled_traits;       /* in NSObject: fast paths whose methods were swizzled */
    uint32_t journal_entries;       /* that name this class, if RW_ALLOCATED */
    uint64_t journal_serial;        /* of the mark that it was allocated under */
};

#define DATA_IS_SWIFT (OBJCRT_DATA_IS_SWIFT_LEGACY | OBJCRT_DATA_IS_SWIFT_STABLE)

static inline uintptr_t class_data(Class cls)
{
    return (uintptr_t)load_acquire(&cls->data);
}

static inline struct class_rw *rw_in_data(uintptr_t data)
{
    return (struct class_rw *)(data & OBJCRT_DATA_MASK);
}

/* For a realized class. */
static inline struct class_rw *class_rw(Class cls)
{
    return rw_in_data(class_data(cls));
}

static inline struct objcrt_class_ro *class_ro(Class cls)
{
    uintptr_t data = class_data(cls);
    return likely(data & OBJCRT_DATA_IS_RW) ? rw_in_data(data)->ro
                                            : (struct objcrt_class_ro *)(data & OBJCRT_DATA_MASK);
}

/* Null until something is added to the class. It needs the lock. */
static inline struct class_rw_ext *rw_ext(const struct class_rw *rw)
{
    uintptr_t word = rw->objc4.ro_or_rw_ext;
    return word & 1 ? (struct class_rw_ext *)(word - 1) : NULL;
}

static inline struct class_rw_ext *class_ext(Class cls)
{
    return rw_ext(class_rw(cls));
}

static inline uint32_t class_traits(Class cls)
{
    uintptr_t data = class_data(cls);
    return likely(data & OBJCRT_DATA_IS_RW) ? load_acquire(&rw_in_data(data)->traits) : 0;
}

/* The OBJCRT_FAST_ bits, which are zero until the class is realized. */
static inline unsigned class_fast_flags(Class cls)
{
    return load_acquire(&cls->flags);
}

static inline bool class_is_realized(Class cls)
{
    return likely(class_traits(cls));
}

static inline bool class_is_swift(Class cls)
{
    return class_data(cls) & DATA_IS_SWIFT;
}

/* For a realized class. */
static inline size_t class_instance_size(Class cls)
{
    size_t size = class_rw(cls)->ro->instance_size;
    return size ? round_up(size, sizeof(id)) : sizeof(id);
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

/* Whether it has any of them. */
ALWAYS_INLINE bool rw_has_flag(const struct class_rw *rw, uint64_t flags)
{
    return ((uint32_t)flags && (load_relaxed(&rw->objc4.flags) & flags)) ||
           (flags >> 32 && (load_relaxed(&rw->own_flags) & flags >> 32));
}

ALWAYS_INLINE bool class_has_flag(Class cls, uint64_t flags)
{
    uintptr_t data = class_data(cls);
    return (data & OBJCRT_DATA_IS_RW) && rw_has_flag(rw_in_data(data), flags);
}

static inline void class_change_flags_locked(Class cls, uint64_t clear, uint64_t set)
{
    struct class_rw *rw = class_rw(cls);
    uint64_t flags = (((uint64_t)rw->own_flags << 32 | rw->objc4.flags) & ~clear) | set;
    store_relaxed(&rw->objc4.flags, (uint32_t)flags);
    store_relaxed(&rw->own_flags, (uint32_t)(flags >> 32));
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

/* It runs no Swift metadata initializer, as that is a user's code. */
void class_realize_locked(Class cls);

/* Gives the class, which a Swift metadata initializer may have moved, or found to be missing. */
Class class_realize_and_follow(Class cls);
void class_realize_slow(Class cls);

static inline void class_realize(Class cls)
{
    if (!class_is_realized(cls))
        class_realize_slow(cls);
}

void class_report_unknown(Class cls) __attribute__((noreturn, cold));

/* Fails for a copy of a realized class, through which a caller would change the original. */
static inline void class_refuse_forgery(Class cls)
{
    uintptr_t data = class_data(cls);
    if ((data & OBJCRT_DATA_IS_RW) && unlikely(rw_in_data(data)->owner != cls))
        class_report_unknown(cls);
}

static inline void class_realize_genuine(Class cls)
{
    uintptr_t data = class_data(cls);
    if (unlikely(!(data & OBJCRT_DATA_IS_RW) || !load_acquire(&rw_in_data(data)->traits)))
        class_realize_slow(cls);
    else if (unlikely(rw_in_data(data)->owner != cls))
        class_report_unknown(cls);
}

/* Whether any address at all is that of a realized class. It asks the kernel, and takes no lock. */
bool address_is_realized_class(const void *address);

/* Gives a class its class_rw, which holds the class_ro already, and puts it into the tree. */
void class_install_locked(Class cls, struct class_rw *rw);

/* Just before a class is freed, so that what is left in its memory does not pass for one. */
void class_disown_locked(Class cls);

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
    Class next = class_rw(cls)->objc4.first_subclass;
    if (next)
        return next;
    FOR_EACH_ANCESTOR (ancestor, cls) {
        if (ancestor == top)
            break;
        if ((next = class_rw(ancestor)->objc4.next_sibling))
            return next;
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

/* After a change to the size of its instances alone. */
void class_publish_traits_locked(Class cls);

/* The fast paths that stand in for a selector, as traits; zero for most. It needs the lock. */
uint32_t traits_for_selector(SEL selector);

/* names.c */

void class_names_start(void);
Class class_named_locked(const char *name);
/* Gives the class its name, whoever had it. */
void class_take_name_locked(Class cls);
/* These two are not journaled. */
void class_restore_name_locked(Class cls);
void class_drop_name_locked(Class cls);

/* As class_getName gives it for a Swift class. */
const char *class_demangled_name(Class cls);

/* pair.c */

Class class_pair_allocate_locked(Class superclass, const char *name, size_t extra_bytes);

#endif
