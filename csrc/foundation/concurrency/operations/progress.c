/* progress.c: NSProgress, as a tree of counts.
 *
 * A parent holds its unfinished children, each of which stands for some of the parent's units. It
 * keeps the sum of what they have done so far, so a change costs one step for each ancestor. A
 * child that finishes leaves, and its units become completed ones.
 *
 * progress_lock guards the counts, the flags and the tree. No message is sent and nothing is
 * released under it. */
#include "progress.h"

#include "calling/hosted.h"
#include "foundation/collections/list.h"
#include "foundation/concurrency/callout.h"
#include "foundation/concurrency/holdings.h"
#include "key_change.h"
#include <Block.h>

#define FRACTION OBJCRT_STRING("fractionCompleted")

/* A -becomeCurrentWithPendingUnitCount: that has not been resigned. */
struct current {
    struct current *outer;
    struct progress *progress; /* owned */
    int64_t portion;
    bool has_child;
};

static objcrt_lock progress_lock = OBJCRT_LOCK_INIT(FOUNDATION);
static _Thread_local struct current *current;

/* Counts. */

static bool is_indeterminate_locked(const struct progress *progress)
{
    return progress->total < 0 || progress->completed < 0 ||
           (progress->total == 0 && progress->completed == 0);
}

static bool is_finished_locked(const struct progress *progress)
{
    return !is_indeterminate_locked(progress) && progress->completed >= progress->total;
}

static double fraction_locked(const struct progress *progress)
{
    if (is_indeterminate_locked(progress))
        return 0;
    if (progress->total == 0)
        return 1;
    return ((double)progress->completed + progress->done_by_children) / (double)progress->total;
}

static void leave_parent_locked(struct progress *child)
{
    struct progress *parent = child->parent;
    link_remove(&child->sibling);
    /* Rounding errors must not outlast the children. */
    parent->done_by_children = parent->children ? parent->done_by_children - child->reported : 0;
    child->parent = NULL;
    child->reported = 0;
}

/* Gives the parent, retained, unless there is none. */
static struct progress *copy_parent(struct progress *child, bool *is_finished)
{
    GUARD(&progress_lock);
    *is_finished = is_finished_locked(child);
    return child->parent != NULL && _objc_rootTryRetain((id)child->parent) ? child->parent : NULL;
}

static int64_t saturating_sum(int64_t first, int64_t second)
{
    int64_t sum;
    return __builtin_add_overflow(first, second, &sum) ? (second > 0 ? INT64_MAX : INT64_MIN) : sum;
}

/* The keys that a change to a count affects, beyond the count itself. */
#define CHANGING_COUNT(progress, key)                                                              \
    OBJCRT_CLEANUP(key_change_end)                                                                 \
    struct key_change count_change = key_change_begin(progress, key, FRACTION);                    \
    CHANGING_KEYS(progress, OBJCRT_STRING("finished"), OBJCRT_STRING("indeterminate"))

static void report_to_parent(struct progress *child)
{
    bool is_finished;
    OBJCRT_OWNED id owned = (id)copy_parent(child, &is_finished);
    struct progress *parent = (struct progress *)owned;
    if (parent == NULL)
        return;
    require_stack("a tree of NSProgress objects");
    OBJCRT_OWNED id departed = nil;
    if (is_finished) {
        CHANGING_COUNT(parent, OBJCRT_STRING("completedUnitCount"));
        GUARD(&progress_lock);
        if (child->parent == parent) {
            parent->completed = saturating_sum(parent->completed, child->portion);
            leave_parent_locked(child);
            departed = (id)child; /* NOLINT(clang-analyzer-deadcode.DeadStores) */
        }
    } else {
        CHANGING_KEYS(parent, FRACTION, nil);
        GUARD(&progress_lock);
        if (child->parent == parent) {
            double done = MIN(fraction_locked(child), 1.0) * (double)child->portion;
            parent->done_by_children += done - child->reported;
            child->reported = done;
        }
    }
    report_to_parent(parent);
}

static void change_count(struct progress *self, id key, int64_t *count, int64_t value, bool adds)
{
    OBJCRT_OWNED id kept = objc_retain((id)self); /* its parent may let go of it */
    {
        CHANGING_COUNT(self, key);
        GUARD(&progress_lock);
        *count = adds ? saturating_sum(*count, value) : value;
    }
    report_to_parent(self);
}

int64_t progress_total(struct progress *self, SEL cmd)
{
    GUARD(&progress_lock);
    return self->total;
}

static void progress_set_total(struct progress *self, SEL cmd, int64_t total)
{
    change_count(self, OBJCRT_STRING("totalUnitCount"), &self->total, total, false);
}

int64_t progress_completed(struct progress *self, SEL cmd)
{
    GUARD(&progress_lock);
    return self->completed;
}

static void progress_set_completed(struct progress *self, SEL cmd, int64_t completed)
{
    change_count(self, OBJCRT_STRING("completedUnitCount"), &self->completed, completed, false);
}

static void add_completed(struct progress *progress, int64_t units)
{
    change_count(progress, OBJCRT_STRING("completedUnitCount"), &progress->completed, units, true);
}

void progress_count_one(id progress)
{
    if (progress_total((struct progress *)progress, NULL) > 0)
        add_completed((struct progress *)progress, 1);
}

double progress_fraction(struct progress *self, SEL cmd)
{
    GUARD(&progress_lock);
    return fraction_locked(self);
}

BOOL progress_is_indeterminate(struct progress *self, SEL cmd)
{
    GUARD(&progress_lock);
    return is_indeterminate_locked(self);
}

static BOOL progress_is_finished(struct progress *self, SEL cmd)
{
    GUARD(&progress_lock);
    return is_finished_locked(self);
}

/* The counts announce their own changes. */
static BOOL progress_notifies_automatically(Class cls, SEL cmd)
{
    return NO;
}

/* Cancelling, pausing and resuming, which pass down the tree. */

static bool read_flag(const bool *flag)
{
    GUARD(&progress_lock);
    return *flag;
}

static void dispatch_handler(struct progress *progress, progress_slot which)
{
    id handler = get_slot(progress, which);
    if (handler != nil)
        dispatch_async(dispatch_get_global_queue(0, 0), handler);
}

static void pass_down(struct progress *self, progress_slot event)
{
    require_stack("a tree of NSProgress objects");
    bool *flag = event == ON_CANCEL ? &self->is_cancelled : &self->is_paused;
    bool value = event != ON_RESUME;
    if (read_flag(flag) == value)
        return;
    LIST(children);
    {
        CHANGING_KEYS(
            self, event == ON_CANCEL ? OBJCRT_STRING("cancelled") : OBJCRT_STRING("paused"), nil);
        GUARD(&progress_lock);
        if (*flag == value)
            return;
        *flag = value;
        for (struct link *link = self->children; link != NULL; link = link->next)
            list_adopt(&children, _objc_rootRetain((id)OWNER_OF(link, struct progress, sibling)));
    }
    dispatch_handler(self, event);
    for (size_t i = 0; i < vector_count(children); i++)
        pass_down((struct progress *)list_objects(children)[i], event);
}

static void progress_cancel(struct progress *self, SEL cmd)
{
    pass_down(self, ON_CANCEL);
}

static void progress_pause(struct progress *self, SEL cmd)
{
    pass_down(self, ON_PAUSE);
}

static void progress_resume(struct progress *self, SEL cmd)
{
    pass_down(self, ON_RESUME);
}

static BOOL progress_is_cancelled(struct progress *self, SEL cmd)
{
    return read_flag(&self->is_cancelled);
}

static BOOL progress_is_paused(struct progress *self, SEL cmd)
{
    return read_flag(&self->is_paused);
}

static BOOL progress_is_cancellable(struct progress *self, SEL cmd)
{
    return !read_flag(&self->is_uncancellable);
}

static void progress_set_cancellable(struct progress *self, SEL cmd, BOOL is_cancellable)
{
    GUARD(&progress_lock);
    self->is_uncancellable = !is_cancellable;
}

static BOOL progress_is_pausable(struct progress *self, SEL cmd)
{
    return read_flag(&self->is_pausable);
}

static void progress_set_pausable(struct progress *self, SEL cmd, BOOL is_pausable)
{
    GUARD(&progress_lock);
    self->is_pausable = is_pausable;
}

/* A handler that comes too late is called at once. */
static void progress_set_on_cancel(struct progress *self, SEL cmd, id handler)
{
    set_slot(self, ON_CANCEL, handler);
    if (read_flag(&self->is_cancelled))
        dispatch_handler(self, ON_CANCEL);
}

static void progress_set_on_pause(struct progress *self, SEL cmd, id handler)
{
    set_slot(self, ON_PAUSE, handler);
    if (read_flag(&self->is_paused))
        dispatch_handler(self, ON_PAUSE);
}

DEFINE_SLOT_GETTER(progress_on_cancel, ON_CANCEL)
DEFINE_SLOT_GETTER(progress_on_pause, ON_PAUSE)
DEFINE_SLOT_GETTER(progress_on_resume, ON_RESUME)
DEFINE_SLOT_SETTER(progress_set_on_resume, ON_RESUME)

/* The tree. */

static const char *link_child(struct progress *parent, struct progress *child, int64_t portion)
{
    GUARD(&progress_lock);
    if (child->parent != NULL)
        return "the progress is already the child of another progress";
    for (const struct progress *above = parent; above != NULL; above = above->parent)
        if (above == child)
            return "a progress cannot be its own descendant";
    child->parent = parent;
    child->portion = portion;
    link_insert(&parent->children, &child->sibling);
    _objc_rootRetain((id)child);
    return NULL;
}

static void progress_add_child(struct progress *self, SEL cmd, id object, int64_t portion)
{
    struct progress *child = expect_instance(object, OBJCRT_CLASS(NSProgress), sel_getName(cmd));
    require_keepable(object);
    const char *refusal = link_child(self, child, portion);
    if (refusal != NULL)
        raise_in((id)self, cmd, NSInvalidArgumentException, "%s", refusal);
    if (read_flag(&self->is_cancelled))
        pass_down(child, ON_CANCEL);
    if (read_flag(&self->is_paused))
        pass_down(child, ON_PAUSE);
    report_to_parent(child);
}

static id progress_current(Class cls, SEL cmd)
{
    return current != NULL ? (id)current->progress : nil;
}

static void progress_become_current(struct progress *self, SEL cmd, int64_t portion)
{
    require_keepable((id)self);
    if (current != NULL && current->progress == self)
        raise_in((id)self, cmd, NSInvalidArgumentException,
                 "NSProgress object is already current on this thread");
    struct current *entry = allocate(1, sizeof *entry);
    *entry = (struct current){current, (struct progress *)objc_retain((id)self), portion, false};
    current = entry;
}

static void progress_resign_current(struct progress *self, SEL cmd)
{
    if (current == NULL || current->progress != self)
        raise_in((id)self, cmd, NSInvalidArgumentException,
                 "NSProgress was not the current progress on this thread");
    FREED struct current *entry = current;
    OBJCRT_OWNED id owned = (id)entry->progress;
    current = entry->outer;
    if (!entry->has_child)
        add_completed(self, entry->portion);
}

static void progress_perform_as_current(struct progress *self, SEL cmd, int64_t portion,
                                        void *block)
{
    expect_block(block, sel_getName(cmd));
    progress_become_current(self, cmd, portion);
    objcrt_caught caught = {0};
    objcrt_try(call_block, block, &caught);
    progress_resign_current(self, cmd);
    rethrow_caught(&caught);
}

/* Only the first that asks becomes the current progress's child. */
static id progress_init_with_parent(struct progress *self, SEL cmd, id parent, id user_info)
{
    OBJCRT_OWNED id consumed = (id)self;
    if (parent != nil && parent != progress_current(Nil, cmd))
        raise_in(consumed, cmd, NSInvalidArgumentException,
                 "the parent of an NSProgress object must be the current progress");
    if (user_info != nil) {
        require_family(consumed, cmd, user_info, OBJCRT_FAMILY_DICTIONARY);
        set_slot(self, USER_INFO, user_info);
    }
    if (parent != nil && !current->has_child) {
        progress_add_child((struct progress *)parent, cmd, consumed, current->portion);
        current->has_child = true;
    }
    return take(&consumed);
}

static id progress_create(Class cls, id parent, int64_t total)
{
    id progress = SEND(id, objc_alloc(cls), "initWithParent:userInfo:", parent, (id)nil);
    SEND(void, objc_autorelease(progress), "setTotalUnitCount:", total);
    return progress;
}

static id progress_with_total(Class cls, SEL cmd, int64_t total)
{
    return progress_create(cls, progress_current(cls, cmd), total);
}

static id progress_discrete(Class cls, SEL cmd, int64_t total)
{
    return progress_create(cls, nil, total);
}

static id progress_with_parent(Class cls, SEL cmd, int64_t total, id parent, int64_t portion)
{
    id progress = progress_create(cls, nil, total);
    SEND(void, parent, "addChild:withPendingUnitCount:", progress, portion);
    return progress;
}

bool progress_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    static const char *const roles[SLOT_COUNT] = {"cancellationHandler",
                                                  "pausingHandler",
                                                  "resumingHandler",
                                                  "kind",
                                                  "localizedDescription",
                                                  "localizedAdditionalDescription",
                                                  "userInfo"};
    if (!is_instance_of(object, OBJCRT_CLASS(NSProgress)))
        return false;
    struct progress *progress = (struct progress *)object;
    for (progress_slot which = 0; which < SLOT_COUNT; which++)
        visit_one(__atomic_load_n(&progress->slots[which], __ATOMIC_RELAXED), roles[which], visit,
                  context);
    GUARD(&progress_lock);
    size_t index = 0;
    for (struct link *link = progress->children; link != NULL; link = link->next)
        visit((id)OWNER_OF(link, struct progress, sibling), false, "child", index++, context);
    return true;
}

static id take_child(struct progress *parent)
{
    GUARD(&progress_lock);
    if (parent->children == NULL)
        return nil;
    struct progress *child = OWNER_OF(parent->children, struct progress, sibling);
    leave_parent_locked(child);
    return (id)child;
}

static void progress_dealloc(struct progress *self, SEL cmd)
{
    for (id child; (child = take_child(self)) != nil;)
        objc_release(child);
    for (progress_slot which = 0; which < SLOT_COUNT; which++)
        objc_release(self->slots[which]);
    instance_finish((id)self);
}

OBJCRT_DECLARE_PROTOCOL(NSProgressReporting);
OBJCRT_DEFINE_PROTOCOL(NSProgressReporting,
    .methods = OBJCRT_METHODS(
        METHOD("progress", "@@:", NULL)));

OBJCRT_DEFINE_CLASS(NSProgress, NSObject, sizeof(struct progress),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithParent:userInfo:", "@@:@@", progress_init_with_parent),
         METHOD("addChild:withPendingUnitCount:", "v@:@q", progress_add_child),
         METHOD("becomeCurrentWithPendingUnitCount:", "v@:q", progress_become_current),
         METHOD("performAsCurrentWithPendingUnitCount:usingBlock:", "v@:q@?<v@?>", progress_perform_as_current),
         METHOD("resignCurrent", "v@:", progress_resign_current),
         METHOD("totalUnitCount", "q@:", progress_total),
         METHOD("setTotalUnitCount:", "v@:q", progress_set_total),
         METHOD("completedUnitCount", "q@:", progress_completed),
         METHOD("setCompletedUnitCount:", "v@:q", progress_set_completed),
         METHOD("fractionCompleted", "d@:", progress_fraction),
         METHOD("isIndeterminate", "c@:", progress_is_indeterminate),
         METHOD("isFinished", "c@:", progress_is_finished),
         METHOD("cancel", "v@:", progress_cancel),
         METHOD("pause", "v@:", progress_pause),
         METHOD("resume", "v@:", progress_resume),
         METHOD("isCancelled", "c@:", progress_is_cancelled),
         METHOD("isPaused", "c@:", progress_is_paused),
         METHOD("isCancellable", "c@:", progress_is_cancellable),
         METHOD("setCancellable:", "v@:c", progress_set_cancellable),
         METHOD("isPausable", "c@:", progress_is_pausable),
         METHOD("setPausable:", "v@:c", progress_set_pausable),
         METHOD("cancellationHandler", "@?<v@?>@:", progress_on_cancel),
         METHOD("setCancellationHandler:", "v@:@?<v@?>", progress_set_on_cancel),
         METHOD("pausingHandler", "@?<v@?>@:", progress_on_pause),
         METHOD("setPausingHandler:", "v@:@?<v@?>", progress_set_on_pause),
         METHOD("resumingHandler", "@?<v@?>@:", progress_on_resume),
         METHOD("setResumingHandler:", "v@:@?<v@?>", progress_set_on_resume),
         METHOD("dealloc", "v@:", progress_dealloc)),
     .properties = OBJCRT_PROPERTIES(
         {"totalUnitCount", "Tq"},
         {"completedUnitCount", "Tq"},
         {"fractionCompleted", "Td,R"},
         {"indeterminate", "Tc,R,GisIndeterminate"},
         {"finished", "Tc,R,GisFinished"},
         {"cancelled", "Tc,R,GisCancelled"},
         {"paused", "Tc,R,GisPaused"},
         {"cancellable", "Tc,GisCancellable"},
         {"pausable", "Tc,GisPausable"},
         {"cancellationHandler", "T@?,C"},
         {"pausingHandler", "T@?,C"},
         {"resumingHandler", "T@?,C"})),
    (.methods = OBJCRT_METHODS(
         METHOD("currentProgress", "@@:", progress_current),
         METHOD("progressWithTotalUnitCount:", "@@:q", progress_with_total),
         METHOD("discreteProgressWithTotalUnitCount:", "@@:q", progress_discrete),
         METHOD("progressWithTotalUnitCount:parent:pendingUnitCount:", "@@:q@q", progress_with_parent),
         METHOD("automaticallyNotifiesObserversOfTotalUnitCount", "c@:", progress_notifies_automatically, .leaf = true),
         METHOD("automaticallyNotifiesObserversOfCompletedUnitCount", "c@:", progress_notifies_automatically, .leaf = true))));
