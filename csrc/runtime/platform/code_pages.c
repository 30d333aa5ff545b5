#include "runtime/platform/code_pages.h"

#include <string.h>
#include <sys/mman.h>

void *code_pages_map(const void *code, size_t code_size, size_t run_size)
{
    char *run =
        mmap(NULL, 2 * run_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (run == MAP_FAILED)
        return NULL;
    for (size_t offset = 0; offset + code_size <= run_size; offset += code_size)
        memcpy(run + offset, code, code_size);
    __builtin___clear_cache(run, run + run_size);
    if (mprotect(run, run_size, PROT_READ | PROT_EXEC) != 0) {
        munmap(run, 2 * run_size);
        return NULL;
    }
    return run;
}
