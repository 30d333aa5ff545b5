/* redefine.h: defining things again, and undoing definitions.
 *
 * In objc4's API the first definition of a name wins and none is ever undone. These calls give an
 * interactive host the opposite rules. */
#ifndef OBJCRT_REDEFINE_H
#define OBJCRT_REDEFINE_H

#include <objcrt/abi.h>

/* Like objc_allocateClassPair and objc_allocateProtocol, but a name in use is no obstacle: it
 * passes to the new definition when that is registered. */
OBJCRT_EXPORT Class objcrt_allocate_replacement_class(Class superclass, const char *name);
OBJCRT_EXPORT Protocol *objcrt_allocate_replacement_protocol(const char *name);

/* The class that has the name now, or Nil. It calls no hook and realizes nothing. */
OBJCRT_EXPORT Class objcrt_class_to_replace(const char *name);

/* Whether an allocated class and its subclasses have no instances, and have lost their names for
 * good: no rollback will change them. */
OBJCRT_EXPORT bool objcrt_class_is_obsolete(Class cls);

/* Removes an obsolete class's methods, properties and protocols, and makes it dependent (see
 * below). Unlike disposal, this is safe even if some code has kept the class's address. */
OBJCRT_EXPORT void objcrt_class_empty(Class cls);

/* The next image that this thread announces takes over the names of its classes and protocols,
 * and its categories replace those of the same name. */
OBJCRT_EXPORT void objcrt_replace_with_next_image(bool replace);

/* Gives a class under construction ARC's rules for its ivars: the runtime releases the strong ones
 * and destroys the weak ones at dealloc, and object_setIvar and object_copy respect them. Call it
 * once for each such ivar, after class_addIvar. */
OBJCRT_EXPORT bool objcrt_class_manage_ivar(Class cls, const char *name, bool weak);

typedef struct {
    const char *name;
    const struct objc_method *methods, *class_methods; /* with registered selectors */
    const struct objc_property *properties;
    Protocol *const *protocols;
    size_t method_count, class_method_count, property_count, protocol_count;
} objcrt_category_spec;

/* Copies a category and puts it in front, in place of any that the class has by that name. */
OBJCRT_EXPORT void objcrt_class_attach_category(Class cls, const objcrt_category_spec *category);

/* Why objc_disposeClassPair would refuse this class, or null if it would not. Instances are seen
 * only if the registry was on when they were made. */
OBJCRT_EXPORT const char *objcrt_class_dispose_obstacle(Class cls);

/* The journal records changes to classes made on any thread: IMPs, added methods, properties,
 * protocols and categories, superclasses, and names given to classes and protocols.
 *
 * A change belongs to the newest open mark of its task; failing that, of its thread; failing that,
 * of any thread. A rollback undoes one mark's changes and closes it, and marks may close in any
 * order. The classes that it defined lose their names but are not otherwise changed, so that
 * surviving instances keep working; the caller may dispose of them. */
OBJCRT_EXPORT size_t objcrt_journal_mark(void);
OBJCRT_EXPORT void objcrt_journal_rollback(size_t mark);

/* For a host whose tasks share a thread: the hook tells them apart, by any address. It is called
 * under locks, and must not wait or call back. */
OBJCRT_EXPORT void objcrt_journal_set_task_hook(const void *(*hook)(void));

/* Visits the classes that were registered under the mark, newest first, with no lock held. */
OBJCRT_EXPORT void objcrt_journal_classes(size_t mark, void (*visit)(Class cls, void *context),
                                          void *context);

/* While paused (pauses nest), this thread's changes are permanent, unless it makes a new mark. For
 * machinery such as KVO's subclasses, which must outlive the scope that first needed it. */
OBJCRT_EXPORT void objcrt_journal_pause(void);
OBJCRT_EXPORT void objcrt_journal_resume(void);

/* Marks a class as made by such machinery. It does not keep its superclass from being disposed of,
 * and goes with it, after a call to `will_dispose` (which may be null). */
OBJCRT_EXPORT void objcrt_class_set_dependent(Class cls, void (*will_dispose)(Class cls));

/* Pointers that upper layers keep in a class or metaclass, read without a lock. */
typedef enum { OBJCRT_SLOT_KVO, OBJCRT_SLOT_COUNT } objcrt_slot;

OBJCRT_EXPORT void *objcrt_class_slot(Class cls, objcrt_slot slot);
OBJCRT_EXPORT void objcrt_class_set_slot(Class cls, objcrt_slot slot, void *value);

#endif
