/* heap_helpers.c: what the runtime's search for leaks needs to know of Foundation. */
#include "holdings.h"
#include "run_loops/run_loop.h"
#include <objcrt/heap.h>
#include <stdio.h>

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

static bool spell(id object, char text[OBJCRT_VALUE_TEXT_SIZE])
{
    objcrt_family family = objcrt_family_of(object);
    if (family != OBJCRT_FAMILY_STRING && family != OBJCRT_FAMILY_NUMBER)
        return false;
    void *pool = objc_autoreleasePoolPush();
    {
        OBJCRT_UTF8(value, SEND(id, object, "description"));
        const size_t room = OBJCRT_VALUE_TEXT_SIZE - sizeof "@\"...\"";
        size_t length = value.length < room ? value.length : room;
        while ((value.bytes[length] & 0xc0) == 0x80) /* in the middle of a character */
            length--;
        const char *quote = family == OBJCRT_FAMILY_STRING ? "\"" : "";
        (void)snprintf(text, OBJCRT_VALUE_TEXT_SIZE, "@%s%.*s%s%s", quote, (int)length, value.bytes,
                       length < value.length ? "..." : "", quote);
    }
    objc_autoreleasePoolPop(pool);
    return true;
}

__attribute__((constructor)) static void offer_helpers(void)
{
    static const objcrt_heap_helpers helpers = {each_reference, keeper, spell};
    objcrt_set_heap_helpers(&helpers);
}
