/* variables.c: naming the memory at an address. */
#include "explorer/explorer.h"
#include "explorer/order.h"
#include "explorer/shadow.h"

#include <Block_private.h>
#include <objc/runtime.h>
#include <objcrt/instances.h>
#include <objcrt/platform.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_INSTANCE = 4096 };

static bool tell_ivar(Class cls, ptrdiff_t offset)
{
    for (; cls; cls = class_getSuperclass(cls)) {
        Ivar *ivars = class_copyIvarList(cls, NULL), found = NULL;
        for (Ivar *each = ivars; each && *each && ivar_getOffset(*each) <= offset; each++)
            found = *each;
        free((void *)ivars);
        if (found) {
            tell("ivar");
            tell("%s->%s", class_getName(cls), ivar_getName(found));
            return true;
        }
    }
    return false;
}

/* The concrete class is private, and its superclass is the one that the program knows. */
static const char *public_class_name(Class cls)
{
    while (class_getName(cls)[0] == '_' || strncmp(class_getName(cls), "NSConcrete", 10) == 0)
        cls = class_getSuperclass(cls);
    return class_getName(cls);
}

/* Such a variable follows a header that points at itself. */
static bool is_block_variable(uintptr_t place)
{
    enum { LARGEST = 256 };
    for (uintptr_t start = (place & ~(uintptr_t)7) - sizeof(struct Block_byref);
         place - start < LARGEST && objcrt_is_readable((void *)start); start -= sizeof(void *)) {
        const struct Block_byref *header = (const void *)start;
        if (!header->isa && header->forwarding == header)
            return place - start < header->size;
    }
    return false;
}

/* The main thread's stack lies above all else, and another's ends at its handle. */
static bool is_on_a_stack(uintptr_t place)
{
    const struct run *run = this_scheduled_thread->run;
    for (const struct player *each = run->threads; each < run->threads + run->thread_count; each++)
        if (past_of(each)->lowest_frame && place >= past_of(each)->lowest_frame &&
            (each->index == 0 || place < (uintptr_t)each->handle))
            return true;
    return false;
}

void tell_variable(const void *address, bool is_contents)
{
    uintptr_t place = (uintptr_t)address;
    if (is_contents) {
        tell("contents");
        tell("%s", public_class_name(object_getClass((id)address)));
        return;
    }
    for (uintptr_t start = place & ~(uintptr_t)15; place - start < LARGEST_INSTANCE; start -= 16)
        if (objcrt_instance_is_live((const void *)start)) {
            Class cls = object_getClass((id)start);
            if (place - start < class_getInstanceSize(cls) &&
                tell_ivar(cls, (ptrdiff_t)(place - start)))
                return;
            break;
        }
    if (program_offset(place))
        tell("global");
    else
        tell("%s", is_block_variable(place) || is_on_a_stack(place) ? "local" : "memory");
    tell("%u", program_offset(place));
}
