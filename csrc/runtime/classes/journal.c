#include "runtime/classes/journal.h"

#include "runtime/classes/members.h"
#include "runtime/classes/protocol.h"
#include "runtime/support/host.h"

struct mark {
    size_t first_change;
    uint64_t serial;
};

static VECTOR(struct change) changes;
static VECTOR(struct mark) marks;
static uint64_t last_serial;

uint64_t journal_serial_locked(void)
{
    lock_assert_held(&runtime_lock);
    return last_serial;
}

bool journal_is_recording_locked(void)
{
    lock_assert_held(&runtime_lock);
    return marks.count && this_thread.journal_pauses == 0;
}

static void count_mention(Class cls, int change)
{
    if (cls && class_has_flag(cls, RW_ALLOCATED))
        class_rw(cls)->journal_entries += change;
}

static bool is_newer_than_mark(Class cls)
{
    return cls && class_is_realized(cls) &&
           (class_has_flag(cls, RW_CONSTRUCTING) ||
            class_rw(cls)->journal_serial >= marks.items[marks.count - 1].serial);
}

bool journal_record_locked(struct change change)
{
    lock_assert_held(&runtime_lock);
    if (!journal_is_recording_locked() ||
        (change.kind != CHANGE_CLASS_NAMED && is_newer_than_mark(change.cls)))
        return false;
    count_mention(change.cls, 1);
    count_mention(change.other, 1);
    vector_push(&changes, change);
    return true;
}

/* Gives up what an entry holds, without undoing it. */
static void discard(struct change *change)
{
    if (change->kind == CHANGE_IMP)
        TELL_HOST(release_imp, change->imp.old);
    if (change->kind == CHANGE_DETACHED)
        drop_list_locked(change->lists.kind, change->lists.attached);
    count_mention(change->cls, -1);
    count_mention(change->other, -1);
    *change = (struct change){.kind = CHANGE_NONE};
}

void journal_forget_class_locked(Class cls)
{
    lock_assert_held(&runtime_lock);
    for (size_t i = changes.count; i-- > 0 && class_rw(cls)->journal_entries;) {
        struct change *change = &changes.items[i];
        if (change->cls != cls && change->other != cls)
            continue;
        /* The other class of a renaming still gains or loses the name. */
        if (change->kind == CHANGE_CLASS_NAMED && change->cls && change->other) {
            *(change->cls == cls ? &change->cls : &change->other) = Nil;
            count_mention(cls, -1);
        } else {
            discard(change);
        }
    }
    while (marks.count && changes.count > marks.items[marks.count - 1].first_change &&
           changes.items[changes.count - 1].kind == CHANGE_NONE)
        changes.count--;
}

static const void *member_changed_by(const struct change *change)
{
    return change->kind == CHANGE_IMP          ? (const void *)change->imp.method
           : change->kind == CHANGE_ATTRIBUTES ? (const void *)change->attributes.property
                                               : NULL;
}

void journal_forget_list_locked(Class cls, enum list_kind kind, const void *list)
{
    lock_assert_held(&runtime_lock);
    if (marks.count == 0 || is_newer_than_mark(cls))
        return;
    for (size_t i = 0; i < changes.count; i++) {
        struct change *change = &changes.items[i];
        if ((change->kind == CHANGE_ATTACHED && change->lists.attached.list == list) ||
            (kind != LIST_PROTOCOLS && list_contains(list, member_changed_by(change))))
            discard(change);
    }
}

static void undo(struct change change)
{
    switch (change.kind) {
    case CHANGE_NONE:
        break;
    case CHANGE_IMP:
        TELL_HOST(release_imp, change.imp.method->imp);
        if (change.cls)
            class_rw(change.cls)->swizzled_traits = change.imp.old_swizzled_traits;
        method_store_imp_locked(change.cls, change.imp.method, change.imp.old);
        break;
    case CHANGE_ATTACHED:
        if (class_remove_list_locked(change.cls, change.lists.kind, change.lists.attached.list))
            drop_list_locked(change.lists.kind, change.lists.attached);
        break;
    case CHANGE_DETACHED:
        class_insert_list_locked(change.cls, change.lists.kind, change.lists.attached,
                                 change.lists.index);
        break;
    case CHANGE_ATTRIBUTES:
        store_release(&change.attributes.property->attributes, change.attributes.old);
        break;
    case CHANGE_SUPERCLASS:
        if (!class_superclass_would_loop(change.cls, change.other))
            class_set_superclass_locked(change.cls, change.other);
        break;
    case CHANGE_CLASS_NAMED:
        if (change.cls)
            class_drop_name_locked(change.cls);
        if (change.other)
            class_restore_name_locked(change.other);
        break;
    case CHANGE_PROTOCOL_NAMED:
        protocol_restore_name_locked(change.protocol.named->name, change.protocol.old);
        break;
    }
    count_mention(change.cls, -1);
    count_mention(change.other, -1);
}

size_t objcrt_journal_mark(void)
{
    HOLD(&runtime_lock);
    vector_push(&marks, (struct mark){changes.count, ++last_serial});
    return marks.count;
}

static bool is_open(size_t mark)
{
    return mark >= 1 && mark <= marks.count;
}

void objcrt_journal_rollback(size_t mark)
{
    lock_acquire(&runtime_lock);
    if (is_open(mark)) {
        while (changes.count > marks.items[mark - 1].first_change)
            undo(changes.items[--changes.count]);
        marks.count = mark - 1;
        if (marks.count == 0)
            vector_clear(&changes);
        class_note_change_locked();
    }
    lock_release(&runtime_lock);
    free_dropped_lists();
}

void objcrt_journal_classes(size_t mark, void (*visit)(Class, void *), void *context)
{
    pointer_vector classes OBJCRT_CLEANUP(pointer_vector_clear) = {0};
    lock_acquire(&runtime_lock);
    for (size_t i = changes.count; is_open(mark) && i-- > marks.items[mark - 1].first_change;)
        if (changes.items[i].kind == CHANGE_CLASS_NAMED && changes.items[i].cls)
            vector_push(&classes, changes.items[i].cls);
    lock_release(&runtime_lock);
    for (size_t i = 0; i < classes.count; i++)
        visit(classes.items[i], context);
}

void objcrt_journal_pause(void)
{
    this_thread.journal_pauses++;
}

void objcrt_journal_resume(void)
{
    this_thread.journal_pauses--;
}
