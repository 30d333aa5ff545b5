/* pages.h: memory for heap blocks that one thread makes and another soon frees, as a queue's are.
 *
 * The per-thread cache is no help to those, so a thread cuts them from a page, which is one malloc
 * block. Whoever gives back the last piece frees the page. A page's count starts too high to reach
 * zero, and its thread takes off the excess when it moves on, so cutting needs no atomic operation.
 */
#ifndef RUNTIME_BLOCKS_PAGES_H
#define RUNTIME_BLOCKS_PAGES_H

#include "runtime/threads/thread.h"

/* A page is small, since one block that waits long keeps all of it. */
enum { BLOCK_PAGE_SIZE = 1024, BLOCK_PAGE_LARGEST_PIECE = 256 };

struct block_page {
    _Alignas(16) uint32_t pieces_out; /* atomic */
};

void block_page_start(void);
void block_page_finish(void);

/* `offset` is what block_page_give_back needs, and is never zero. */
ALWAYS_INLINE void *block_page_cut(size_t size, uint32_t *offset)
{
    struct block_page_state *state = &this_thread.block_page;
    size = round_up(size, 16);
    if (unlikely(state->bytes_left < size))
        block_page_start();
    *offset = BLOCK_PAGE_SIZE - state->bytes_left;
    state->bytes_left -= size;
    state->pieces++;
    return (char *)state->page + *offset;
}

ALWAYS_INLINE void block_page_count_down(struct block_page *page, uint32_t pieces)
{
    if (unlikely(__atomic_sub_fetch(&page->pieces_out, pieces, __ATOMIC_ACQ_REL) == 0))
        free(page);
}

ALWAYS_INLINE void block_page_give_back(void *piece, uint32_t offset)
{
    block_page_count_down((struct block_page *)((char *)piece - offset), 1);
}

#endif
