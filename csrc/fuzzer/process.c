#include "fuzzer/process.h"

#include "explorer/explorer.h"
#include "fuzzer/catalog.h"
#include "fuzzer/search.h"
#include "fuzzer/survivors.h"
#include "fuzzer/verdict.h"
#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_SIZE = 800 /* less than a field's limit */ };

struct desk *desk;
struct commons *commons;

static int commons_file, null_file;

void *allocate(size_t size)
{
    void *block = calloc(1, size + 1);
    if (!block)
        process_end(STATUS_TOO_COSTLY);
    return block;
}

void process_end(enum status status)
{
    scheduler_pauses++;
    _exit((int)status);
}

void note(const char *kind, long first, long second, const char *text)
{
    if (desk->search_ms)
        return;
    tell("note");
    tell("%s", kind);
    tell("%ld", first);
    tell("%ld", second);
    for (int length; (length = (int)strnlen(text, PIECE_SIZE)); text += length) {
        while (length > PIECE_SIZE - 4 && (text[length] & 0xc0) == 0x80) /* inside a character */
            length--;
        tell("%.*s", length, text);
    }
    tell_end();
}

void commons_lock(void)
{
    while (lockf(commons_file, F_LOCK, 0) != 0)
        continue;
}

void commons_unlock(void)
{
    while (lockf(commons_file, F_ULOCK, 0) != 0)
        continue;
}

static void *map_file(const char *variable, int *file)
{
    const char *path = getenv(variable);
    struct stat status;
    void *memory = MAP_FAILED;
    if (path && (*file = open(path, O_RDWR | O_CLOEXEC)) >= 0 && fstat(*file, &status) == 0)
        memory = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, *file, 0);
    if (memory == MAP_FAILED) {
        perror(variable);
        _exit(EXIT_FAILURE);
    }
    return memory;
}

/* It runs once, before the explorer's server starts. */
__attribute__((constructor(200))) static void open_files(void)
{
    int file;
    desk = map_file("PYOBJRT_FUZZ_DESK", &file);
    commons = map_file("PYOBJRT_FUZZ_COMMONS", &commons_file);
    catalog_read(map_file("PYOBJRT_FUZZ_CATALOG", &file));
    null_file = open("/dev/null", O_WRONLY | O_CLOEXEC);
    mallopt(M_PERTURB, 0x55); /* so that freed memory holds no pointers, and reads as nonsense */
    limits_prepare();
    survivors_prepare();
    verdict_prepare();
    if (!getenv("PYOBJRT_FUZZ_UNCONFINED") && !sandbox_enter()) {
        fputs("This kernel cannot keep the code from changing your files. If that is safe, use "
              "--unconfined.\n",
              stderr);
        _exit(EXIT_FAILURE);
    }
}

__attribute__((visibility("default"))) int main(void)
{
    limits_begin();
    verdict_begin();
    if (desk->search_ms) {
        dup2(null_file, STDOUT_FILENO);
        dup2(null_file, STDERR_FILENO);
        search();
    } else {
        verdict_of_replay();
    }
    process_end(STATUS_DONE);
}
