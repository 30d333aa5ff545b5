#include "runtime/threads/thread.h"

#include "runtime/blocks/pages.h"
#include "runtime/debug/options.h"
#include "runtime/memory/alloc_cache.h"
#include "runtime/memory/pool.h"
#include "runtime/platform/platform.h"
#include "runtime/threads/object_lock.h"
#include <objcrt/host.h>
#include <objcrt/lock.h>
#include <objcrt/object_lock.h>
#include <objcrt/thread_sanitizer.h>
#include <pthread.h>

__thread struct thread_state this_thread __attribute__((tls_model("initial-exec")));

static pthread_key_t exit_key;
static bool may_cache_memory;
static uint32_t last_number;
static uint32_t last_number_before_fork, fork_survivor;

static void thread_exit(void *unused)
{
    pool_drain_thread();
    alloc_cache_drain();
    block_page_finish();
    object_locks_end_thread();
    /* A later destructor that uses the runtime starts the thread again. */
    this_thread.started = false;
}

void threads_start(void)
{
    pthread_key_create(&exit_key, thread_exit);
    may_cache_memory =
        !options.DISABLE_ALLOC_CACHE && !options.DEBUG_LEAKS && !platform_malloc_is_watched();
    /* A leak checker would not know a pool's entry for a pointer, with a count in its top bits. */
    if (platform_malloc_is_watched() && !getenv("OBJC_DISABLE_AUTORELEASE_COALESCING"))
        options.DISABLE_AUTORELEASE_COALESCING = OPTION_ON;
    if (may_cache_memory)
        platform_inspect_malloc();
    if (objcrt_has_thread_sanitizer())
        __atomic_fetch_or(&objcrt_modes, OBJCRT_MODE_THREAD_SANITIZER, __ATOMIC_RELAXED);
}

uint32_t thread_start(void)
{
    if (this_thread.number == 0)
        this_thread.number = __atomic_add_fetch(&last_number, 1, __ATOMIC_RELAXED);
    if (this_thread.number >= OBJCRT_LOCK_RESERVED)
        halt("too many threads have been started");
    if (!this_thread.started) {
        this_thread.started = true;
        this_thread.caches_memory = may_cache_memory;
        pthread_setspecific(exit_key, &this_thread);
    }
    return this_thread.number;
}

uint32_t objcrt_thread_number(void)
{
    return thread_number();
}

size_t objcrt_stack_left(void)
{
    if (unlikely(this_thread.stack_low == NULL))
        platform_stack_bounds(&this_thread.stack_low, &this_thread.stack_size);
    return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)this_thread.stack_low;
}

bool thread_stack_is_half_used(void)
{
    size_t left = objcrt_stack_left();
    return left < this_thread.stack_size / 2;
}

void threads_note_fork(void)
{
    fork_survivor = thread_number();
    last_number_before_fork = last_number;
}

bool thread_was_lost_in_fork(uint32_t number)
{
    return number <= last_number_before_fork && number != fork_survivor;
}

bool objcrt_thread_was_lost_in_fork(uint32_t number)
{
    return thread_was_lost_in_fork(number);
}
