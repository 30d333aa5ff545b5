#include "runtime/classes/journal.h"

#include "runtime/classes/members.h"
#include "runtime/classes/protocol.h"
#include "runtime/support/host.h"

struct mark {
    uint64_t serial;
    uint32_t thread, pauses; /* of the thread that made it */
    const void *task;
};

static VECTOR(struct change) changes;
static VECTOR(struct mark) marks; /* the open ones, oldest first */
static uint64_t last_serial;
static const void *(*current_task)(void);

void objcrt_journal_set_task_hook(const void *(*hook)(void))
{
    HOLD(&runtime_lock);
    current_task = hook;
}

uint64_t journal_serial_locked(void)
{
    lock_assert_held(&runtime_lock);
    if (marks.count == 0)
        return 0;
    const void *task = current_task ? current_task() : NULL;
    uint64_t newest_of_thread = 0;
    for (const struct mark *mark = marks.items + marks.count; mark-- > marks.items;) {
        if (mark->thread != thread_number() || mark->pauses < this_thread.journal_pauses)
            continue;
        if (mark->task == task)
            return mark->serial;
        newest_of_thread = newest_of_thread ? newest_of_thread : mark->serial;
    }
    return newest_of_thread || this_thread.journal_pauses ? newest_of_thread
                                                          : marks.items[marks.count - 1].serial;
}

bool journal_is_recording_locked(void)
{
    return journal_serial_locked() != 0;
}

static void count_mention(Class cls, int change)
{
    if (cls && class_has_flag(cls, RW_ALLOCATED))
        class_rw(cls)->journal_entries += change;
}

static bool was_allocated_under(Class cls, uint64_t mark)
{
    return cls && class_is_realized(cls) &&
           (class_has_flag(cls, RW_CONSTRUCTING) || class_rw(cls)->journal_serial == mark);
}

bool journal_record_locked(struct change change)
{
    change.mark = journal_serial_locked();
    change.last_mark = last_serial;
    if (!change.mark ||
        (change.kind != CHANGE_CLASS_NAMED && was_allocated_under(change.cls, change.mark)))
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
    *change = (struct change){.kind = CHANGE_NONE, .last_mark = change->last_mark};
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
    while (changes.count && changes.items[changes.count - 1].kind == CHANGE_NONE)
        changes.count--;
}

static const void *member_changed_by(const struct change *change)
{
    return change->kind == CHANGE_IMP          ? (const void *)change->imp.method
           : change->kind == CHANGE_ATTRIBUTES ? (const void *)change->attributes.property
                                               : NULL;
}

static bool changes_member_of(const struct change *change, enum list_kind kind, const void *list)
{
    return kind != LIST_PROTOCOLS && list_contains(list, member_changed_by(change));
}

void journal_forget_list_locked(Class cls, enum list_kind kind, const void *list)
{
    lock_assert_held(&runtime_lock);
    if (class_has_flag(cls, RW_ALLOCATED) && class_rw(cls)->journal_entries == 0)
        return;
    for (size_t i = 0; i < changes.count; i++) {
        struct change *change = &changes.items[i];
        if ((change->kind == CHANGE_ATTACHED && change->lists.attached.list == list) ||
            changes_member_of(change, kind, list))
            discard(change);
    }
}

#define SWAP(a, b)                                                                                 \
    do {                                                                                           \
        __auto_type swapped = (a);                                                                 \
        (a) = (b);                                                                                 \
        (b) = swapped;                                                                             \
    } while (0)

/* If the later change overwrote what this one set, it takes over the value to go back to. */
static bool hand_over(struct change *change, struct change *later)
{
    if (later->kind != change->kind)
        return false;
    if (change->kind == CHANGE_IMP && later->imp.method == change->imp.method)
        SWAP(later->imp.old, change->imp.old);
    else if (change->kind == CHANGE_ATTRIBUTES &&
             later->attributes.property == change->attributes.property)
        later->attributes.old = change->attributes.old;
    else if (change->kind == CHANGE_PROTOCOL_NAMED && later->protocol.old == change->protocol.named)
        later->protocol.old = change->protocol.old;
    else if ((change->kind == CHANGE_SUPERCLASS && later->cls == change->cls) ||
             (change->kind == CHANGE_CLASS_NAMED && change->cls && later->other == change->cls))
        SWAP(later->other, change->other);
    else
        return false;
    return true;
}

/* Methods share a trait, so it stays swizzled while a later change to one of them stands. */
static void restore_traits(const struct change *change, const pointer_vector *later)
{
    uint32_t traits = traits_for_selector(change->imp.method->name);
    uint32_t *swizzled = &class_rw(change->cls)->swizzled_traits;
    for (size_t i = 0; traits && i < later->count; i++) {
        struct change *other = later->items[i];
        if (other->kind == CHANGE_IMP && other->cls == change->cls &&
            traits & traits_for_selector(other->imp.method->name))
            swizzled = &other->imp.old_swizzled_traits;
    }
    *swizzled = (*swizzled & ~traits) | (change->imp.old_swizzled_traits & traits);
}

static void undo_attaching(const struct change *change, const pointer_vector *later)
{
    enum list_kind kind = change->lists.kind;
    const void *list = change->lists.attached.list;
    for (size_t i = 0; i < later->count; i++) {
        struct change *other = later->items[i];
        if (changes_member_of(other, kind, list) ||
            (other->kind == CHANGE_DETACHED && other->cls == change->cls &&
             other->lists.attached.list == list))
            discard(other);
    }
    if (class_remove_list_locked(change->cls, kind, list))
        drop_list_locked(kind, change->lists.attached);
}

/* `later` has the other marks' changes since this one, newest first. */
static void undo(struct change change, const pointer_vector *later)
{
    if (change.kind == CHANGE_IMP && change.cls)
        restore_traits(&change, later);
    for (size_t i = later->count; i-- > 0;)
        if (hand_over(&change, later->items[i])) {
            discard(&change);
            return;
        }
    switch (change.kind) {
    case CHANGE_NONE:
        break;
    case CHANGE_IMP:
        TELL_HOST(release_imp, change.imp.method->imp);
        method_store_imp_locked(change.cls, change.imp.method, change.imp.old);
        break;
    case CHANGE_ATTACHED:
        undo_attaching(&change, later);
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
    /* A permanent definition may have taken the name since, and keeps it. */
    case CHANGE_CLASS_NAMED:
        if (change.cls)
            class_drop_name_locked(change.cls);
        if (change.other && !class_named_locked(class_name(change.other)))
            class_restore_name_locked(change.other);
        break;
    case CHANGE_PROTOCOL_NAMED:
        if (protocol_named_locked(change.protocol.named->name) == change.protocol.named)
            protocol_restore_name_locked(change.protocol.named->name, change.protocol.old);
        break;
    }
    count_mention(change.cls, -1);
    count_mention(change.other, -1);
}

size_t objcrt_journal_mark(void)
{
    HOLD(&runtime_lock);
    vector_push(&marks, (struct mark){++last_serial, thread_number(), this_thread.journal_pauses,
                                      current_task ? current_task() : NULL});
    return last_serial;
}

static size_t first_change_since(size_t mark)
{
    size_t first = changes.count;
    while (first && changes.items[first - 1].last_mark >= mark)
        first--;
    return first;
}

static void roll_back_locked(size_t mark)
{
    pointer_vector later OBJCRT_CLEANUP(pointer_vector_clear) = {0};
    size_t first = first_change_since(mark), kept = 0;
    for (size_t i = changes.count; i-- > first;)
        if (changes.items[i].mark == mark)
            undo(changes.items[i], &later);
        else if (changes.items[i].kind != CHANGE_NONE)
            vector_push(&later, &changes.items[i]);
    changes.count = first;
    for (size_t i = later.count; i-- > 0;)
        changes.items[changes.count++] = *(struct change *)later.items[i];

    for (size_t i = 0; i < marks.count; i++)
        if (marks.items[i].serial != mark)
            marks.items[kept++] = marks.items[i];
    marks.count = kept;
    if (marks.count == 0)
        vector_clear(&changes);
    class_note_change_locked();
}

void objcrt_journal_rollback(size_t mark)
{
    lock_acquire(&runtime_lock);
    roll_back_locked(mark);
    lock_release(&runtime_lock);
    free_dropped_lists();
}

void objcrt_journal_classes(size_t mark, void (*visit)(Class, void *), void *context)
{
    pointer_vector classes OBJCRT_CLEANUP(pointer_vector_clear) = {0};
    lock_acquire(&runtime_lock);
    for (size_t i = changes.count, first = first_change_since(mark); i-- > first;) {
        const struct change *change = &changes.items[i];
        if (change->mark == mark && change->kind == CHANGE_CLASS_NAMED && change->cls)
            vector_push(&classes, change->cls);
    }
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
