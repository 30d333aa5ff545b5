/* host.c: the bridge's place as the host of the runtime and of the calling layer. */
#include "python/calls/lent_buffers.h"
#include "python/classes/class.h"
#include "python/classes/remains.h"
#include "python/control/notices.h"
#include "python/control/thread.h"
#include "python/objects/box.h"
#include "python/objects/closure.h"
#include "python/objects/parking.h"
#include "python/objects/proxy.h"
#include "python/objects/state.h"
#include "python/objects/unretained.h"
#include "python/support/compat.h"
#include "python/support/module_parts.h"

#include <objcrt/callee.h>
#include <objcrt/host.h>
#include <objcrt/instances.h>

/* Deallocs that nest more deeply than this are put off, well before Python's recursion limit or the
 * stack's end. */
enum { DEEP_SEND_COUNT = 64, DEEP_STACK_LEFT = 256 * 1024 };

static void member_dropped(const void *member)
{
    void (*notify)(const void *) = __atomic_load_n(&bridge_member_dropped, __ATOMIC_ACQUIRE);
    if (notify)
        notify(member);
}

static bool owns_imp(IMP imp)
{
    return closure_of(imp) != NULL;
}

static bool takes_last_reference(id object)
{
    if (objcrt_unlikely(class_of(object) == box_class))
        return box_takes_last_reference(object);
    return objcrt_unlikely(load_relaxed(&parked_proxy_count)) &&
           parked_proxy_takes_last_reference(object);
}

static bool is_deeply_nested(void)
{
    return this_thread.depth > DEEP_SEND_COUNT || objcrt_stack_left() < DEEP_STACK_LEFT;
}

void become_host(void)
{
    static const objcrt_calling_host calling_host = {.store = unretained_store,
                                                     .note = unretained_note,
                                                     .is_noted = unretained_is_noted,
                                                     .load = unretained_load,
                                                     .keep_text = unretained_keep_text,
                                                     .note_class = class_note_stored,
                                                     .lent_size = lent_buffer_size};
    objcrt_set_calling_host(&calling_host);
    objcrt_track_instances();
    objcrt_set_host(&(objcrt_host){.object_died = state_object_died,
                                   .object_class_changed = state_object_class_changed,
                                   .takes_last_reference = takes_last_reference,
                                   .class_disposed = remains_begin,
                                   .class_withdrawn = remains_end,
                                   .member_dropped = member_dropped,
                                   .retain_imp = imp_retain,
                                   .release_imp = imp_release,
                                   .owns_imp = owns_imp,
                                   .is_deeply_nested = is_deeply_nested});
}
