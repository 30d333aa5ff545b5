#include "holdings.h"

bool concurrency_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
#define TRY_VISITOR(kind) kind##_visit_holdings(object, visit, context) ||
    return CONCURRENCY_HOLDERS(TRY_VISITOR) false;
}
