#include "fields.h"

#include "holdings.h"

/* The linker gathers the lists into one section. */
extern struct class_fields first_listed[] __asm__("__start_objc_fields")
    __attribute__((visibility("hidden")));
extern struct class_fields last_listed[] __asm__("__stop_objc_fields")
    __attribute__((visibility("hidden")));

static id *slot_of(id object, const struct field *field)
{
    return (id *)((char *)object + field->offset);
}

void fields_dealloc(id self, const struct field *fields)
{
    for (const struct field *field = fields; field->role; field++) {
        if (field->is_weak)
            objc_destroyWeak(slot_of(self, field));
        else
            objc_release(take(slot_of(self, field)));
    }
    instance_finish(self);
}

bool fields_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    for (const struct class_fields *listed = first_listed; listed < last_listed; listed++) {
        if (!is_instance_of(object, listed->cls))
            continue;
        for (const struct field *field = listed->fields; field->role; field++) {
            id target = __atomic_load_n(slot_of(object, field), __ATOMIC_RELAXED);
            if (target)
                visit(target, field->is_weak, field->role, 0, context);
        }
        return true;
    }
    return false;
}

NSUInteger method_zero(id self, SEL cmd)
{
    return 0;
}
