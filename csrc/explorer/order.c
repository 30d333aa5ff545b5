#include "explorer/order.h"

#include "explorer/explorer.h"
#include "explorer/shadow.h"
#include <objcrt/table.h>
#include <objcrt/thread_sanitizer.h>

struct past pasts[MAX_THREADS];

struct resource {
    const void *address;
    uint64_t hash;
    uint32_t *clock;
    uint32_t clock_length, last_user; /* an index, counted from 1 */
    uintptr_t last_site;
};

static objcrt_table resources;

static struct resource *resource_at(const void *address)
{
    return objcrt_table_find_or_add(&resources, address, sizeof(struct resource));
}

static void mix(struct player *self, struct resource *resource, bool changes_it)
{
    struct past *past = past_of(self);
    past->hash = objcrt_hash_word(objcrt_hash_word(past->hash + self->index + 1) ^ resource->hash);
    if (changes_it)
        resource->hash = past->hash;
}

void order_note_use(struct player *self, const void *resource, bool changes_it)
{
    UNSCHEDULED;
    mix(self, resource_at(resource), changes_it);
}

bool order_is_contended(struct player *self, const void *address, uintptr_t site)
{
    UNSCHEDULED;
    struct resource *resource = resource_at(address);
    if (resource->last_user && resource->last_user != self->index + 1) {
        number_set_add(&shared->contended_sites, resource->last_site);
        number_set_add(&shared->contended_sites, site);
    }
    resource->last_user = self->index + 1;
    resource->last_site = site;
    return number_set_has(&shared->contended_sites, site);
}

/* Apple's mutable collections have no lock, so ours must order nothing. */
static struct player *thread_ordered_by(const void *address)
{
    struct player *self = is_unwatched ? NULL : scheduled_thread();
    if (!self || !address)
        return NULL;
    const uintptr_t *ignored = past_of(self)->ignored_lock;
    return (uintptr_t)address >= ignored[0] && (uintptr_t)address < ignored[1] ? NULL : self;
}

void order_after(struct player *self, const void *address)
{
    UNSCHEDULED;
    struct resource *resource = resource_at(address);
    uint32_t *clock = past_of(self)->clock;
    for (uint32_t i = 0; i < resource->clock_length; i++)
        clock[i] = clock[i] > resource->clock[i] ? clock[i] : resource->clock[i];
}

void order_before(struct player *self, const void *address)
{
    UNSCHEDULED;
    struct resource *resource = resource_at(address);
    uint32_t *clock = past_of(self)->clock, length = self->run->thread_count;
    if (resource->clock_length < length) {
        uint32_t *longer = calloc(length, sizeof *longer);
        if (!longer)
            child_end("out of memory");
        for (uint32_t i = 0; i < resource->clock_length; i++)
            longer[i] = resource->clock[i];
        free(resource->clock);
        resource->clock = longer;
        resource->clock_length = length;
    }
    /* An access is stamped with one more than its thread's clock, so this covers those so far. */
    clock[self->index]++;
    for (uint32_t i = 0; i < length; i++)
        resource->clock[i] = clock[i] > resource->clock[i] ? clock[i] : resource->clock[i];
}

void __tsan_acquire(void *address)
{
    struct player *self = thread_ordered_by(address);
    if (self) {
        order_after(self, address);
        order_note_use(self, address, true);
    }
}

void __tsan_release(void *address)
{
    struct player *self = thread_ordered_by(address);
    if (self) {
        order_before(self, address);
        order_note_use(self, address, true);
    }
}

/* Another thread may get its stack, which ends at its handle, and its index. */
void order_finish_thread(struct player *self)
{
    struct past *past = past_of(self);
    if (past->lowest_frame && self->index != 0)
        shadow_forget(past->lowest_frame, (uintptr_t)pthread_self() - past->lowest_frame);
    memset(&past->site, 0, offsetof(struct past, callers) - offsetof(struct past, site));
}

void order_forget_all(const struct run *run)
{
    OBJCRT_FOR_EACH_SLOT (struct resource, resource, &resources)
        free(resource->clock);
    objcrt_table_destroy(&resources);
    for (uint32_t i = 0; i < run->thread_count; i++) {
        memset(pasts[i].clock, 0, run->thread_count * sizeof *pasts[i].clock);
        pasts[i].ignored_lock[0] = pasts[i].ignored_lock[1] = 0;
    }
}

uint64_t order_state(const struct run *run)
{
    uint64_t state = 0;
    for (uint32_t i = 0; i < run->thread_count; i++)
        state +=
            objcrt_hash_word(objcrt_hash_word(run->threads[i].history << 8 | i) ^ pasts[i].hash);
    return state | 1;
}
