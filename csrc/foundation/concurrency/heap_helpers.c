/* heap_helpers.c: what the runtime's search for leaks needs to know of Foundation. */
#include "foundation/values/literal.h"
#include "holdings.h"
#include "run_loops/run_loop.h"
#include <objcrt/heap.h>

struct visitor {
    objcrt_reference_callback visit;
    void *context;
};

static void pass_on(id target, bool is_weak, const char *role, size_t index, void *context)
{
    const struct visitor *visitor = context;
    visitor->visit(&(objcrt_reference){target, is_weak ? OBJCRT_WEAK : OBJCRT_STRONG, role, index},
                   visitor->context);
}

static void each_reference(id object, objcrt_reference_callback visit, void *context)
{
    objcrt_each_held_reference(object, pass_on, &(struct visitor){visit, context});
}

static void note_block(id target, bool is_weak, const char *role, size_t index, void *has_block)
{
    *(bool *)has_block |= strcmp(role, "block") == 0;
}

static const char *keeper(id object)
{
    if (is_instance_of(object, OBJCRT_CLASS(NSTimer))) {
        const struct timer *timer = (struct timer *)object;
        GUARD(&run_loop_lock);
        return timer->is_valid && timer->loop && timer->interval > 0 ? "a repeating timer" : NULL;
    }
    bool has_block = false;
    registration_visit_holdings(object, note_block, &has_block);
    return has_block                ? "the notification center"
           : source_repeats(object) ? "a repeating dispatch timer"
                                    : NULL;
}

__attribute__((constructor)) static void offer_helpers(void)
{
    static const objcrt_heap_helpers helpers = {each_reference, keeper, group_awaits_members,
                                                spell_literal};
    objcrt_set_heap_helpers(&helpers);
}
