#include "explorer/objects.h"

#include "explorer/collections.h"
#include "explorer/explorer.h"
#include "explorer/order.h"
#include "explorer/shadow.h"
#include <Block_private.h>
#include <objc/message.h>
#include <objc/objc-internal.h>
#include <objcrt/define.h>
#include <objcrt/foundation.h>
#include <objcrt/host.h>
#include <objcrt/instances.h>
#include <objcrt/lookup.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

void describe_event(const objcrt_event *event, char *text, size_t size)
{
    if (is_send(event))
        snprintf(text, size, "[%s %s]", objcrt_class_name(event->cls),
                 sel_getName(event->selector));
    else if (event->kind == OBJCRT_EVENT_WILL_COUNT)
        snprintf(text, size, "a %s", event->detail ? "retain" : "release");
    else
        snprintf(text, size, "taking a lock");
}

/* Events. */

/* No lock shows that it matters to a weak load, if that comes later and so finds nil. */
static bool is_last_release_seen_weakly(const struct player *self, const objcrt_event *event)
{
    if (event->kind != OBJCRT_EVENT_WILL_COUNT || event->detail || self->run->thread_count == 1)
        return false;
    UNSCHEDULED;
    id object = (id)event->object;
    return objcrt_is_weakly_referenced(object) && _objc_rootRetainCount(object) == 1;
}

/* A send or count is past the place where a zombie would be noticed, so this must notice it. */
static void pass_before_use(struct player *self, const objcrt_event *event)
{
    struct past *past = past_of(self);
    bool was_live = objcrt_instance_is_live(event->object);
    bool is_choice = past->is_after_race || (was_live && is_last_release_seen_weakly(self, event));
    past->is_after_race = false;
    thread_pass(self, (struct point){.site = past->site, .is_choice = is_choice, .event = event});
    if (is_choice)
        order_note_use(self, event->object, true);
    if (was_live && !objcrt_instance_is_live(event->object)) {
        scheduler_pauses++;
        const char *use = is_send(event)  ? sel_getName(event->selector)
                          : event->detail ? "retain"
                                          : "release";
        fprintf(stderr, "*** -[%s %s]: message sent to deallocated instance %p\n",
                objcrt_class_name(event->cls), use, event->object);
        abort();
    }
}

static bool orders_threads(uintptr_t rank)
{
    return rank == OBJCRT_RANK_USER || rank == OBJCRT_RANK_FOUNDATION ||
           rank == OBJCRT_RANK_PROPERTY || rank == OBJCRT_RANK_SIDE_TABLE;
}

void objects_note_free(struct player *self, const void *object, Class cls)
{
    UNSCHEDULED;
    size_t size = class_getInstanceSize(cls); /* a block has no ivars, and is no zombie */
    if (size > sizeof(Class) && program_offset((uintptr_t)cls) && !objcrt_family_of_class(cls))
        shadow_poison(self, (uintptr_t)object + sizeof(Class), size - sizeof(Class),
                      past_of(self)->site);
}

void objects_on_event(struct player *self, const objcrt_event *event)
{
    struct past *past = past_of(self);
    uintptr_t object = (uintptr_t)event->object;
    if (event->kind == OBJCRT_EVENT_LOCK && event->detail == OBJCRT_RANK_USER)
        collection_note_lock(self, object);
    if (is_send(event) && object) {
        bool is_programs = past->last_read && *(const SEL *)past->last_read == event->selector;
        past->last_read = NULL;
        pass_before_use(self, event);
        if (is_programs)
            collection_note_send(self, (id)object, event->selector);
    } else if (event->kind == OBJCRT_EVENT_WILL_COUNT) {
        pass_before_use(self, event);
        if (!event->detail && self->run->thread_count > 1)
            order_before(self, (const void *)(object + 1));
    } else if (event->kind == OBJCRT_EVENT_RELEASE && self->run->thread_count > 1 &&
               event->cls == (Class)_NSConcreteMallocBlock) { /* which tells nothing beforehand */
        order_before(self, (const void *)(object + 1));
    } else if (event->kind == OBJCRT_EVENT_DEALLOC && self->run->thread_count > 1) {
        order_after(self, (const void *)(object + 1)); /* it follows every release */
    } else if (event->kind == OBJCRT_EVENT_LOCK && orders_threads(event->detail) &&
               (object < past->ignored_lock[0] || object >= past->ignored_lock[1])) {
        uintptr_t site = past->site + 2 + event->detail;
        bool is_choice = order_is_contended(self, event->object, site);
        thread_pass(self, (struct point){.site = site, .is_choice = is_choice, .event = event});
    } else if (event->kind == OBJCRT_EVENT_FREE) {
        objects_note_free(self, event->object, event->cls);
    }
}

/* Strong variables. */

static void store_strong(id *variable, id retained, uintptr_t site)
{
    struct player *self = scheduled_thread();
    if (self)
        shadow_access(self, (void *)variable, sizeof(id), READ, site);
    id previous = *variable;
    if (self)
        shadow_access(self, (void *)variable, sizeof(id), WRITE, site);
    *variable = retained;
    objc_release(previous);
}

static void scheduled_objcrt_store_strong_probed(id *variable, id value)
{
    if (!program_offset(CALLER))
        objcrt_store_strong_probed(variable, value);
    else
        store_strong(variable, objc_retain(value), CALLER);
}

static void scheduled_objc_setProperty_nonatomic(id self, SEL cmd, id value, ptrdiff_t offset)
{
    store_strong((id *)((char *)self + offset), objc_retain(value), CALLER);
}

static void scheduled_objc_setProperty_nonatomic_copy(id self, SEL cmd, id value, ptrdiff_t offset)
{
    id copy = OBJCRT_SEND(id, value, "copyWithZone:", (void *)NULL);
    store_strong((id *)((char *)self + offset), copy, CALLER);
}

/* Weak variables. They are atomic, and loading one that is nil takes no lock. */

static void pass_before_weak_use(id *variable, bool is_store, uintptr_t site)
{
    struct player *self = is_unwatched ? NULL : scheduled_thread();
    if (!self || !program_offset(site) || self->run->thread_count == 1)
        return;
    if (order_is_contended(self, variable, site))
        pass_choice(self, is_store ? "a weak store" : "a weak load", site);
    order_note_use(self, variable, is_store);
}

static id scheduled_objc_loadWeakRetained(id *variable)
{
    pass_before_weak_use(variable, false, CALLER);
    return objc_loadWeakRetained(variable);
}

static id scheduled_objc_storeWeak(id *variable, id value)
{
    pass_before_weak_use(variable, true, CALLER);
    return objc_storeWeak(variable, value);
}

static int scheduled_munmap(void *start, size_t size)
{
    if (scheduled_thread())
        shadow_forget((uintptr_t)start, size);
    return munmap(start, size);
}

const struct stand_in object_stand_ins[] = {
    STAND_IN(munmap),
    STAND_IN(objc_loadWeakRetained),
    STAND_IN(objc_storeWeak),
    STAND_IN(objcrt_store_strong_probed),
    STAND_IN(objc_setProperty_nonatomic),
    STAND_IN(objc_setProperty_nonatomic_copy),
    {0},
};
