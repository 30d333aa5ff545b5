/* holdings.h: what the classes other than collections hold, for objcrt_each_held_reference. */
#ifndef FOUNDATION_HOLDINGS_H
#define FOUNDATION_HOLDINGS_H

#include <objcrt/foundation.h>

/* Each returns false for an object of another kind. */
bool fields_visit_holdings(id object, objcrt_reference_visitor visit, void *context);
bool data_visit_holdings(id object, objcrt_reference_visitor visit, void *context);
bool concurrency_visit_holdings(id object, objcrt_reference_visitor visit, void *context);
bool invocation_visit_holdings(id object, objcrt_reference_visitor visit, void *context);
bool to_many_visit_holdings(id object, objcrt_reference_visitor visit, void *context);
bool cache_visit_holdings(id object, objcrt_reference_visitor visit, void *context);
bool attributed_string_visit_holdings(id object, objcrt_reference_visitor visit, void *context);

static inline void visit_one(id target, const char *role, objcrt_reference_visitor visit,
                             void *context)
{
    if (target)
        visit(target, false, role, 0, context);
}

#endif
