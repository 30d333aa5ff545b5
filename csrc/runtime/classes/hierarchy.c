/* hierarchy.c: the tree of realized classes. */
#include "runtime/classes/initialize.h"
#include "runtime/classes/ivars.h"
#include "runtime/classes/journal.h"
#include "runtime/dispatch/cache.h"

static Class first_root;

void class_list_is_corrupt(void)
{
    halt("Memory corruption in class list.");
}

static Class *first_sibling(Class cls)
{
    return cls->superclass ? &class_rw(cls->superclass)->objc4.first_subclass : &first_root;
}

void class_link_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    Class *first = first_sibling(cls);
    class_rw(cls)->previous_sibling = Nil;
    class_rw(cls)->objc4.next_sibling = *first;
    if (*first)
        class_rw(*first)->previous_sibling = cls;
    *first = cls;
}

void class_unlink_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    Class previous = class_rw(cls)->previous_sibling, next = class_rw(cls)->objc4.next_sibling;
    *(previous ? &class_rw(previous)->objc4.next_sibling : first_sibling(cls)) = next;
    if (next)
        class_rw(next)->previous_sibling = previous;
}

Class class_first_in_subtree_locked(Class top)
{
    lock_assert_held(&runtime_lock);
    return top ? top : first_root;
}

size_t class_depth(Class cls)
{
    size_t depth = 0;
    FOR_EACH_ANCESTOR (ancestor, cls)
        depth++;
    return depth;
}

bool class_inherits_from(Class cls, Class ancestor)
{
    FOR_EACH_ANCESTOR (each, cls)
        if (each == ancestor)
            return true;
    return false;
}

Class class_getSuperclass(Class cls)
{
    if (cls == Nil)
        return Nil;
    class_realize(cls);
    return load_acquire(&cls->superclass);
}

static void move_locked(Class cls, Class superclass)
{
    class_unlink_locked(cls);
    store_release(&cls->superclass, superclass);
    class_link_locked(cls);
    cache_invalidate_subtree_locked(cls, NULL);
    class_update_traits_locked(cls, 0);
}

void class_set_superclass_locked(Class cls, Class superclass)
{
    lock_assert_held(&runtime_lock);
    move_locked(cls, superclass);
    move_locked(cls->isa, superclass ? superclass->isa : cls);
    Class root_metaclass = superclass ? superclass->isa->isa : cls->isa;
    FOR_EACH_IN_SUBTREE (metaclass, cls->isa)
        if (metaclass->isa != root_metaclass)
            store_release(&metaclass->isa, root_metaclass);
    class_note_change_locked();
}

/* A duplicate is no relative of its original, but has the same metaclass. */
bool class_superclass_would_loop(Class cls, Class superclass)
{
    return superclass &&
           (class_inherits_from(superclass, cls) || class_inherits_from(superclass->isa, cls->isa));
}

static const char *superclass_obstacle_locked(Class cls, Class superclass)
{
    if (class_is_meta(cls) || (superclass && class_is_meta(superclass)))
        return "a metaclass follows its class";
    if (class_has_flag(cls, RW_DEPENDENT))
        return "it belongs to its superclass";
    if (class_instance_side(cls->isa) != cls)
        return "a duplicate's metaclass belongs to its original";
    if (class_superclass_would_loop(cls, superclass))
        return "that would make a loop";
    if (superclass && class_has_flag(superclass, RW_CONSTRUCTING))
        return "the new superclass is not registered";
    size_t old_depth = class_depth(cls->superclass), new_depth = class_depth(superclass);
    FOR_EACH_IN_SUBTREE (each, cls)
        if (new_depth > old_depth && !class_is_meta(each) &&
            class_depth(each) - old_depth + new_depth > OBJCRT_MAX_HIERARCHY_DEPTH)
            return "the hierarchy would be too deep";
    return NULL;
}

Class class_setSuperclass(Class cls, Class superclass)
{
    if (cls == Nil)
        return Nil;
    if (superclass) {
        class_realize(superclass);
        if (class_is_initialized(cls))
            class_initialize(superclass);
    }
    bool was_unused = !class_is_realized(cls);
    class_realize(cls);
    lock_acquire(&runtime_lock);
    Class old = cls->superclass;
    const char *obstacle = superclass_obstacle_locked(cls, superclass);
    if (obstacle == NULL) {
        journal_record_locked((struct change){.kind = CHANGE_SUPERCLASS, .cls = cls, .other = old});
        if (was_unused && superclass)
            ivars_slide_locked(cls, class_ro(superclass)->instance_size);
        class_set_superclass_locked(cls, superclass);
    }
    lock_release(&runtime_lock);
    if (obstacle)
        objcrt_complain(OBJCRT_FAULT_MISUSE, cls, NULL, "cannot make %s the superclass of %s: %s",
                        class_getName(superclass), class_name(cls), obstacle);
    return old;
}
