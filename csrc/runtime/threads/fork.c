#include "runtime/threads/fork.h"

#include "runtime/classes/initialize.h"
#include "runtime/dispatch/selector.h"
#include "runtime/loading/load_methods.h"
#include "runtime/memory/accessors.h"
#include "runtime/memory/associations.h"
#include "runtime/memory/instances.h"
#include "runtime/memory/weak.h"
#include "runtime/threads/object_lock.h"
#include "runtime/threads/sync.h"
#include <pthread.h>

void for_each_lock(void (*action)(objcrt_lock *))
{
    for (size_t i = 0; i < STRIPE_COUNT; i++)
        action(&property_stripes[i].lock);
    for (size_t i = 0; i < STRIPE_COUNT; i++)
        action(&association_stripes[i].lock);
    for (size_t i = 0; i < STRIPE_COUNT; i++)
        action(&sync_stripes[i].lock);
    for (size_t i = 0; i < STRIPE_COUNT; i++)
        action(&side_tables[i].lock);
    action(&runtime_lock);
    action(&selector_lock);
}

static void before_fork(void)
{
    for_each_lock(objcrt_lock_acquire);
}

static void in_parent(void)
{
    for_each_lock(objcrt_lock_release);
}

static void in_child(void)
{
    threads_note_fork();
    sync_recover_from_fork();
    accessors_recover_from_fork();
    weak_recover_from_fork();
    instances_recover_from_fork();
    initialize_recover_from_fork();
    lock_recover_from_fork(&load_lock);
    for_each_lock(lock_recover_from_fork);
    for_each_lock(objcrt_lock_release);
}

/* Handlers prepare in reverse order of registration, so the gate is registered again after each. */
void objcrt_at_fork(void (*prepare)(void), void (*parent)(void), void (*child)(void))
{
    pthread_atfork(prepare, parent, child);
    pthread_atfork(object_locks_close_gate, object_locks_open_gate,
                   object_locks_open_gate_in_child);
}

void fork_install_handlers(void)
{
    objcrt_at_fork(before_fork, in_parent, in_child);
}
