#include "scheduler/takeover.h"

#include <objcrt/scheduling.h>

static objcrt_wait_hook outer_wait_hook;
static pthread_mutex_t takeover_lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned takeovers;

static void on_event(const objcrt_event *event)
{
    struct player *self = scheduled_thread();
    if (!self)
        return;
    if (thread_holds_internal_lock(self))
        self->owes_step |= event->kind == OBJCRT_EVENT_METHOD_CHANGE;
    else
        self->run->client->on_event(self, event);
    if (event->kind == OBJCRT_EVENT_LOCK && event->detail > OBJCRT_RANK_LOAD &&
        self->lock_count < MAX_LOCKS_HELD)
        self->locks[self->lock_count++] = event->object;
}

static bool is_in_run(const struct run *run, uint32_t number)
{
    for (uint32_t i = 0; i < run->thread_count; i++)
        if (run->threads[i].number == number && !run->threads[i].is_finished)
            return true;
    return false;
}

/* An internal lock is held briefly, by a thread that is running, unless that thread is one of the
 * run's and had to wait inside it. */
static void on_wait(const objcrt_wait *wait)
{
    struct player *self = scheduled_thread();
    const objcrt_lock *tried = self && self->lock_count ? self->locks[self->lock_count - 1] : NULL;
    if (!self || (tried && wait->resource == tried && !is_in_run(self->run, wait->holder)) ||
        (self->run->client->holds_own_lock && self->run->client->holds_own_lock()))
        outer_wait_hook(wait);
    else
        thread_wait(self, wait);
}

static uint32_t current_run(void)
{
    struct player *self = scheduled_thread();
    return self && run_turn(self->run) != EVERYONE ? self->run->number : 0;
}

void takeover_new_images(void)
{
    static unsigned long long rebound;
    pthread_mutex_lock(&takeover_lock);
    unsigned long long loaded = images_loaded();
    if (loaded != rebound) {
        rebind_imports(thread_stand_ins);
        rebind_imports(lock_stand_ins);
        rebind_imports(time_stand_ins);
        rebind_imports(dispatch_stand_ins);
    }
    rebound = loaded;
    pthread_mutex_unlock(&takeover_lock);
}

bool takeover_begin(void)
{
    pthread_mutex_lock(&takeover_lock);
    if (!outer_wait_hook) {
        outer_wait_hook = objcrt_wait_sleep;
        outer_wait_hook = objcrt_set_wait_hook(on_wait);
        objcrt_set_scheduled_run_hook(current_run);
    }
    bool is_listening = takeovers > 0 || objcrt_add_listener(on_event);
    takeovers += is_listening;
    pthread_mutex_unlock(&takeover_lock);
    return is_listening;
}

void takeover_end(void)
{
    pthread_mutex_lock(&takeover_lock);
    if (--takeovers == 0)
        objcrt_remove_listener(on_event);
    pthread_mutex_unlock(&takeover_lock);
}
