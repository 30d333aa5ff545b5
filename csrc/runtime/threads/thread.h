/* thread.h: what the runtime keeps for each thread.
 *
 * Only its own thread touches a thread_state. It sits in static TLS, which a library that is opened
 * late must share with others, so it stays small. All zeros is a valid start: a thread "starts"
 * when it first takes a lock or needs something cleaned up at its exit. */
#ifndef RUNTIME_THREAD_H
#define RUNTIME_THREAD_H

#include "runtime/support/vector.h"

enum { ALLOC_CACHE_CLASSES = 16 };

struct pool_state {
    id offered; /* a return value that its caller may yet claim */
    const char *offered_to;
    struct objcrt_pool_page *hot;
    size_t depth;         /* open pools */
    bool has_placeholder; /* the outermost pool is open but has no boundary yet */
    uint32_t most_pages;
};

struct block_page_state {
    struct block_page *page;
    uint32_t bytes_left, pieces;
};

struct thread_state {
    uint32_t number;
    bool started;
    bool caches_memory;
    bool replaces_with_next_image;
    struct pool_state pool;
    uint32_t journal_pauses;
    struct sync_record *last_sync;
    struct free_block *free_blocks[ALLOC_CACHE_CLASSES];
    struct block_page_state block_page;
    struct dealloc_frame *innermost_dealloc;
    VECTOR(struct dealloc) deferred_deallocs;
    struct question *class_questions;
    struct alt_handler *alt_handlers;
    char *stack_low;
    size_t stack_size;
#ifdef OBJCRT_DEBUG
    uint8_t locks_held[16]; /* by rank */
#endif
};

/* Exported for the images' copies of memory/arc.c alone. */
extern EXPORT __thread struct thread_state this_thread __asm__("objcrt_this_thread")
    __attribute__((tls_model("initial-exec")));

void threads_start(void);
uint32_t thread_start(void);

static inline uint32_t thread_number(void)
{
    return likely(this_thread.number) ? this_thread.number : thread_start();
}

bool thread_stack_is_half_used(void);

/* In the child of a fork, every other thread is gone. */
void threads_note_fork(void);
bool thread_was_lost_in_fork(uint32_t number);

#endif
