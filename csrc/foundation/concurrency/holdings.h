/* holdings.h: what timers and notifications hold, as objcrt_each_held_reference tells it. */
#ifndef FOUNDATION_HOLDINGS_H
#define FOUNDATION_HOLDINGS_H

#include <objcrt/foundation.h>

/* Each returns false for an object of another kind. */
bool timer_visit_holdings(id object, objcrt_reference_visitor visit, void *context);
bool notification_visit_holdings(id object, objcrt_reference_visitor visit, void *context);
bool registration_visit_holdings(id object, objcrt_reference_visitor visit, void *context);

static inline void visit_one(id target, const char *role, objcrt_reference_visitor visit,
                             void *context)
{
    if (target)
        visit(target, false, role, 0, context);
}

#endif
