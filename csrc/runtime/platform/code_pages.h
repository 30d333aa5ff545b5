/* code_pages.h: memory for code made at run time. No page is ever both writable and executable. */
#ifndef RUNTIME_PLATFORM_CODE_PAGES_H
#define RUNTIME_PLATFORM_CODE_PAGES_H

#include <stddef.h>

/* Maps `run_size` executable bytes filled with copies of the code, followed by as many writable
 * zeros. Returns null, with errno set, if the system refuses. */
void *code_pages_map(const void *code, size_t code_size, size_t run_size);

#endif
