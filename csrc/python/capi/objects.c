/* objects.c: an object's class, lock and tag. */
#include "python/capi/capi.h"
#include "python/classes/class.h"
#include "python/objects/state.h"
#include "python/support/lock.h"

#include <objc/objc-internal.h>
#include <objc/objc-sync.h>
#include <objc/objc-tagged.h>
#include <objcrt/abi.h>
#include <objcrt/table.h>

/* An object that is given a smaller class keeps its memory, and so may go back. */
static const char *change_obstacle(id object, Class new, Class old)
{
    const char *obstacle = layout_obstacle(new, old);
    bool is_smaller = class_getInstanceSize(new) < class_getInstanceSize(old);
    tables_lock();
    struct state *state = objcrt_map_get(&states, object);
    Class widest = state != NULL ? state->widest_class : Nil;
    bool is_narrowed = obstacle == NULL && widest == Nil && is_smaller;
    if (is_narrowed)
        state_of_locked(object)->widest_class = old;
    tables_unlock();
    if (is_narrowed)
        class_note_stored(old);
    return obstacle != NULL && widest != Nil && objcrt_class_descends_from(widest, old) &&
                   layout_obstacle(new, widest) == NULL
               ? NULL
               : obstacle;
}

static int check_new_class(struct call *call)
{
    id object = call->argv[0].object;
    Class new = call->argv[1].cls, old = object_getClass(object);
    const char *obstacle = _objc_isTaggedPointer(object) ? "a tagged pointer has no isa"
                           : class_isMetaClass(old)      ? "a class keeps its metaclass"
                           : class_isMetaClass(new)      ? "that is a metaclass"
                                                         : change_obstacle(object, new, old);
    if (obstacle == NULL)
        return 0;
    return call_refuse(call, PyExc_TypeError, "an instance of %s cannot become a %s: %s",
                       class_getName(old), class_getName(new), obstacle);
}

static uintptr_t tag_of(id object)
{
    return _objc_getTaggedPointerTag(object);
}

static int check_tagged(struct call *call)
{
    if (_objc_isTaggedPointer(call->argv[0].object))
        return 0;
    return call_refuse(call, PyExc_ValueError, "this %s is not a tagged pointer",
                       object_getClassName(call->argv[0].object));
}

const struct entry object_entries[] = {
    {NATIVE(object_getClass), "Class(id? object)",
     "The real class: the isa, whatever -class says."},
    {NATIVE(object_getClassName), "text(id? object)", "The real class's name; \"nil\" for None."},
    {NATIVE(object_isClass), "bool(id? object)", "Whether the object is a class or metaclass."},
    {NATIVE(object_setClass), "Class(object object, Registered cls)",
     "Changes the isa to a class with a compatible layout, and returns the old class.",
     check_new_class, .runs_code = true},
    {NATIVE(object_getIndexedIvars), "address?(object? object)",
     "The address of the extra bytes that the object was allocated with."},
    {NATIVE(objc_opt_self), "id(id? object)", "[object self].", .runs_code = true},
    {NATIVE(objc_opt_class), "id(id? object)", "[object class].", .runs_code = true},
    {NATIVE(objc_opt_isKindOfClass), "bool(id? object, Class? cls)", "[object isKindOfClass:cls].",
     .runs_code = true},
    {NATIVE(objc_opt_respondsToSelector), "bool(id? object, SEL? selector)",
     "[object respondsToSelector:selector].", .runs_code = true},

    {NATIVE(objc_sync_enter), "int(object? object)", "Takes the lock that @synchronized uses."},
    {NATIVE(objc_sync_try_enter), "bool(object? object)", "Takes that lock if it is free."},
    {NATIVE(objc_sync_exit), "int(object? object)",
     "Gives the lock up. Returns OBJC_SYNC_NOT_OWNING_THREAD_ERROR if it was not held."},

    {NATIVE(_objc_taggedPointersEnabled), "bool()", "Whether any object can be a tagged pointer."},
    {NATIVE(_objc_isTaggedPointer), "bool(id? object)", "Whether the object is a tagged pointer."},
    {ADAPTED(_objc_getTaggedPointerTag, tag_of), "word(id object)", "A tagged pointer's tag.",
     check_tagged},
    {NATIVE(_objc_getTaggedPointerValue), "word(id object)", "A tagged pointer's payload.",
     check_tagged},
    {NULL},
};
