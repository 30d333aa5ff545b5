/* holdings.h: what this folder's classes hold. Each returns false for an object of another kind. */
#ifndef FOUNDATION_CONCURRENCY_HOLDINGS_H
#define FOUNDATION_CONCURRENCY_HOLDINGS_H

#include "foundation/support/holdings.h"

/* clang-format off */
#define CONCURRENCY_HOLDERS(X) \
    X(queue) X(group) X(source) X(timer) X(callout) X(thread) X(registration) \
    X(dispatch_data) X(operation) X(operation_queue) X(progress) X(run_loop) X(callback)
/* clang-format on */

#define DECLARE_VISITOR(kind)                                                                      \
    bool kind##_visit_holdings(id object, objcrt_reference_visitor visit, void *context);
CONCURRENCY_HOLDERS(DECLARE_VISITOR)

/* Whether it is a dispatch source that is set to fire again and again. */
bool source_repeats(id object);

/* Whether it is a dispatch group that has been released, and will go once its members leave. */
bool group_awaits_members(id object);

#endif
