/* journal.h: a record of changes to classes, so that they can be undone. Guarded by runtime_lock.
 *
 * Nothing is recorded while there is no mark, nor about a class that was allocated since the newest
 * one: a rollback leaves such a class whole, and only takes its name. */
#ifndef RUNTIME_JOURNAL_H
#define RUNTIME_JOURNAL_H

#include "runtime/classes/class.h"

struct change {
    enum {
        CHANGE_NONE, /* its class or list is gone */
        CHANGE_IMP,
        CHANGE_ATTACHED,
        CHANGE_DETACHED,
        CHANGE_ATTRIBUTES,
        CHANGE_SUPERCLASS,
        CHANGE_CLASS_NAMED,
        CHANGE_PROTOCOL_NAMED,
    } kind;
    Class cls;
    Class other; /* the old superclass, or the class that had the name */
    union {
        struct {
            Method method;
            IMP old;
            uint32_t old_swizzled_traits;
        } imp;
        struct {
            enum list_kind kind;
            struct attached_list attached;
            size_t index;
        } lists;
        struct {
            objc_property_t property;
            const char *old;
        } attributes;
        struct {
            struct objcrt_protocol *named, *old;
        } protocol;
    };
};

/* Returns whether it was recorded. */
bool journal_record_locked(struct change change);
bool journal_is_recording_locked(void);

/* Counts the marks made so far. */
uint64_t journal_serial_locked(void);

/* Before a class or one of its lists goes for good: no rollback will touch it. */
void journal_forget_list_locked(Class cls, enum list_kind kind, const void *list);
void journal_forget_class_locked(Class cls);

#endif
