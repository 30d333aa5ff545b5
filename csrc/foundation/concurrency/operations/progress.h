/* progress.h: NSProgress. progress.c says what guards it. */
#ifndef FOUNDATION_PROGRESS_H
#define FOUNDATION_PROGRESS_H

#include "foundation/support/chained_table.h"
#include "foundation/support/support.h"

OBJCRT_DECLARE_CLASS(NSProgress);

/* The objects that a progress holds, each an atomic property. */
typedef enum {
    ON_CANCEL,
    ON_PAUSE,
    ON_RESUME,
    KIND,
    DESCRIPTION,
    ADDITIONAL_DESCRIPTION,
    USER_INFO,
    SLOT_COUNT
} progress_slot;

struct progress {
    Class isa;
    id slots[SLOT_COUNT];
    int64_t total, completed;
    double done_by_children;
    struct link *children;
    /* As a child: */
    struct progress *parent;
    struct link sibling;
    int64_t portion;
    double reported; /* its part of the parent's done_by_children */
    bool is_cancelled, is_paused, is_uncancellable, is_pausable;
};

static inline id get_slot(struct progress *progress, progress_slot which)
{
    return objc_getProperty((id)progress, NULL, (char *)&progress->slots[which] - (char *)progress,
                            YES);
}

static inline void set_slot(struct progress *progress, progress_slot which, id value)
{
    objc_setProperty_atomic_copy((id)progress, NULL, value,
                                 (char *)&progress->slots[which] - (char *)progress);
}

/* clang-format off */
#define DEFINE_SLOT_GETTER(function, which) \
    static id function(struct progress *self, SEL cmd) { return get_slot(self, which); }
#define DEFINE_SLOT_SETTER(function, which) \
    static void function(struct progress *self, SEL cmd, id value) { set_slot(self, which, value); }
/* clang-format on */

int64_t progress_total(struct progress *self, SEL cmd);
int64_t progress_completed(struct progress *self, SEL cmd);
double progress_fraction(struct progress *self, SEL cmd);
BOOL progress_is_indeterminate(struct progress *self, SEL cmd);

/* Adds one to the completed units, atomically, if the total is above zero. */
void progress_count_one(id progress);

#endif
