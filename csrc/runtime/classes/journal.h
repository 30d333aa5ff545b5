/* journal.h: a record of changes to classes, so that they can be undone. Guarded by runtime_lock.
 *
 * Each change belongs to one open mark, and marks are rolled back in any order. A change to a class
 * that was allocated under the same mark is not recorded: a rollback leaves such a class whole, and
 * only takes its name. */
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
    uint64_t mark;      /* the serial of the one that it belongs to */
    uint64_t last_mark; /* of the last that had been made, so it never falls along the journal */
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

/* The mark that this thread's changes belong to now, or zero if they are permanent. */
uint64_t journal_serial_locked(void);

/* Before a class or one of its lists goes for good: no rollback will touch it. */
void journal_forget_list_locked(Class cls, enum list_kind kind, const void *list);
void journal_forget_class_locked(Class cls);

#endif
