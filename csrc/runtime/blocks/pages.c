#include "runtime/blocks/pages.h"

#include <objcrt/instances.h>

enum { MORE_THAN_FIT = BLOCK_PAGE_SIZE };

void block_page_finish(void)
{
    struct block_page_state state = this_thread.block_page;
    this_thread.block_page = (struct block_page_state){0};
    if (state.page)
        block_page_count_down(state.page, MORE_THAN_FIT - state.pieces);
}

void block_page_start(void)
{
    block_page_finish();
    struct block_page *page = objcrt_malloc(BLOCK_PAGE_SIZE);
    /* Another processor is likely to have used it last. */
    for (size_t offset = 0; offset < BLOCK_PAGE_SIZE; offset += 64)
        __builtin_prefetch((char *)page + offset, 1);
    page->pieces_out = MORE_THAN_FIT;
    this_thread.block_page = (struct block_page_state){page, BLOCK_PAGE_SIZE - sizeof *page, 0};
}
