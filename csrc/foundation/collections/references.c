/* references.c: what the built-in objects hold, for tools that draw graphs or look for cycles. */
#include "array.h"
#include "foundation/support/holdings.h"
#include "foundation/values/report.h"
#include "ordered_set.h"
#include "pointer_list.h"

static void visit_objects(const id *objects, size_t count, objcrt_reference_visitor visit,
                          void *context)
{
    for (size_t i = 0; i < count; i++)
        visit(objects[i], false, "element", i, context);
}

bool objcrt_each_held_reference(id object, objcrt_reference_visitor visit, void *context)
{
    objcrt_family family = objcrt_family_of(object);
    if (table_of(object)) {
        table_visit(TABLE(object), visit, context);
    } else if (is_pointer_list(object)) {
        pointer_list_visit(object, visit, context);
    } else if (is_instance_of(object, OBJCRT_CLASS(__NSOrderedSetArrayProxy)) ||
               is_instance_of(object, OBJCRT_CLASS(__NSOrderedSetSetProxy))) {
        visit_one(((struct facade *)object)->ordered_set, "ordered set", visit, context);
    } else if (is_instance_of(object, OBJCRT_CLASS(__NSArrayI)) ||
               is_instance_of(object, OBJCRT_CLASS(__NSSingleObjectArrayI))) {
        visit_objects(((struct array *)object)->objects, ((struct array *)object)->count, visit,
                      context);
    } else if (is_instance_of(object, OBJCRT_CLASS(__NSArrayM))) {
        struct mutable_array *array = (void *)object;
        GUARD(&array->lock);
        visit_objects(list_objects(array->list), vector_count(array->list), visit, context);
    } else if (family == OBJCRT_FAMILY_ERROR || family == OBJCRT_FAMILY_EXCEPTION) {
        const struct report *report = (const void *)object;
        visit_one(report->name, family == OBJCRT_FAMILY_ERROR ? "domain" : "name", visit, context);
        visit_one(report->reason, "reason", visit, context);
        visit_one(report->user_info, "userInfo", visit, context);
    } else if (enumerator_collection(object)) {
        visit_one(enumerator_collection(object), "collection", visit, context);
    } else {
        return concurrency_visit_holdings(object, visit, context) ||
               fields_visit_holdings(object, visit, context) ||
               data_visit_holdings(object, visit, context) ||
               invocation_visit_holdings(object, visit, context) ||
               to_many_visit_holdings(object, visit, context) ||
               cache_visit_holdings(object, visit, context) ||
               attributed_string_visit_holdings(object, visit, context);
    }
    return true;
}
