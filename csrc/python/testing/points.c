/* points.c: which probes and waits end a step.
 *
 * For a schedule to replay, that must not depend on what earlier runs left behind. So a send is one
 * step whether it hits or misses the cache, and the locks around caches and interned things, which
 * only a first use takes, end none. */
#include "python/support/compat.h"
#include "python/support/lock.h"
#include "python/testing/scheduler.h"
#include "python/testing/testing.h"

#include <objcrt/define.h>
#include <objcrt/instances.h>
#include <objcrt/lock.h>
#include <objcrt/lookup.h>
#include <objcrt/probes.h>

__thread struct player *this_player;
__thread int scheduler_pauses;

static objcrt_wait_hook outer_wait_hook;

static bool is_internal(uintptr_t rank)
{
    return rank > OBJCRT_RANK_LOAD;
}

/* Forgets the locks that were released, or were tried and not taken. */
static bool holds_internal_lock(struct player *player)
{
    size_t held = 0;
    for (size_t i = 0; i < player->lock_count; i++)
        if (load_relaxed(&player->locks[i]->owner) == player->number)
            player->locks[held++] = player->locks[i];
    player->lock_count = held;
    return held || load_relaxed(&tables_are_locked);
}

static bool is_first_use_only(SEL selector)
{
    return selector == OBJCRT_SEL("resolveInstanceMethod:") ||
           selector == OBJCRT_SEL("resolveClassMethod:") || selector == OBJCRT_SEL("initialize");
}

static bool is_send(const objcrt_event *event)
{
    return event->kind == OBJCRT_EVENT_CACHE_HIT || event->kind == OBJCRT_EVENT_CACHE_MISS;
}

static bool ends_step(const objcrt_event *event)
{
    if (is_send(event))
        return event->object && !is_first_use_only(event->selector);
    if (event->kind == OBJCRT_EVENT_LOCK || event->kind == OBJCRT_EVENT_UNLOCK)
        return event->detail == OBJCRT_RANK_USER || event->detail == OBJCRT_RANK_PROPERTY ||
               event->detail == OBJCRT_RANK_SIDE_TABLE;
    return event->kind == OBJCRT_EVENT_WILL_COUNT || event->kind == OBJCRT_EVENT_DEALLOC ||
           event->kind == OBJCRT_EVENT_CXX_DESTRUCT || event->kind == OBJCRT_EVENT_ISA_CHANGE ||
           event->kind == OBJCRT_EVENT_METHOD_CHANGE ||
           event->kind == OBJCRT_EVENT_KVO_WILL_CHANGE || event->kind == OBJCRT_EVENT_KVO_NOTIFY;
}

/* The send or count is past the place where a zombie would be noticed, so this must notice it. */
static void end_step_before_use(struct player *player, const objcrt_event *event)
{
    bool was_live = objcrt_instance_is_live(event->object);
    const char *class_name = was_live ? objcrt_class_name(event->cls) : NULL;
    const char *use = is_send(event)  ? sel_getName(event->selector)
                      : event->detail ? "retain"
                                      : "release";
    player_end_step(player, event);
    if (was_live && !objcrt_instance_is_live(event->object))
        player_log(player, "zombie", "(ssk)", class_name, use, event->object);
}

static void on_event(const objcrt_event *event)
{
    struct player *player = this_player;
    if (!player || scheduler_pauses)
        return;
    if (holds_internal_lock(player)) {
        player->owes_step |= event->kind == OBJCRT_EVENT_METHOD_CHANGE;
    } else if (ends_step(event) || player->owes_step) {
        player->owes_step = false;
        if (is_send(event) || event->kind == OBJCRT_EVENT_WILL_COUNT)
            end_step_before_use(player, event);
        else
            player_end_step(player, event);
    }
    if (event->kind == OBJCRT_EVENT_LOCK && is_internal(event->detail) &&
        player->lock_count < MAX_LOCKS_HELD)
        player->locks[player->lock_count++] = event->object;
}

/* A player is never stopped inside an internal lock, so whoever has this one is running. */
static bool is_for_internal_lock(const struct player *player, const objcrt_wait *wait)
{
    return wait->word == &tables_are_locked ||
           (player->lock_count && wait->resource == player->locks[player->lock_count - 1]);
}

static void on_wait(const objcrt_wait *wait)
{
    struct player *player = this_player;
    if (!player || scheduler_pauses || is_for_internal_lock(player, wait) ||
        holds_internal_lock(player))
        outer_wait_hook(wait);
    else
        player_wait(player, wait, outer_wait_hook);
}

static void install_wait_hook(void)
{
    outer_wait_hook = objcrt_wait_sleep;
    outer_wait_hook = objcrt_set_wait_hook(on_wait);
}

bool points_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_wait_hook);
    return objcrt_add_listener(on_event);
}

void points_stop(void)
{
    objcrt_remove_listener(on_event);
}
