/* at_exit.c: OBJC_DEBUG_LEAKS, which reports what a program has leaked when it ends. */
#include "runtime/debug/options.h"
#include "runtime/heap/places.h"
#include "runtime/platform/malloc_blocks.h"
#include <objcrt/heap.h>
#include <unistd.h>

enum { STATUS_FOR_LEAKS = 23 /* LeakSanitizer's */ };

static bool is_skipped;

struct gathered {
    FILE *report;
    size_t count;
};

bool objcrt_take_over_leak_check(void)
{
    is_skipped = true;
    return options.DEBUG_LEAKS;
}

static void gather(const char *text, uint64_t cause, void *context)
{
    struct gathered *gathered = context;
    (void)fprintf(gathered->report, "\n%s\n", text);
    gathered->count++;
}

static void report_leaks(int status, void *unused)
{
    char *text;
    size_t length;
    struct gathered gathered = {report_open(&text, &length), 0};
    objcrt_find_leaks(&(objcrt_leak_search){OBJCRT_JUDGE_PROGRAM, 1, Nil}, gather, &gathered);
    (void)fclose(gathered.report);
    (void)fflush(stdout);
    if (gathered.count) {
        log_line("LEAKS: %zu cause%s", gathered.count, gathered.count == 1 ? "" : "s");
        report_print(text);
    } else {
        log_line("LEAKS: none");
    }
    free(text);
    if (gathered.count && options.DEBUG_LEAKS == OPTION_FATAL && status == 0) {
        (void)fflush(NULL);
        _exit(STATUS_FOR_LEAKS);
    }
}

/* Registered this late, the handler follows all of the program's own handlers and destructors. */
__attribute__((destructor)) static void report_leaks_last(void)
{
    if (options.DEBUG_LEAKS && !is_skipped)
        on_exit(report_leaks, NULL);
}

__attribute__((constructor)) static void watch_for_leaks(void)
{
    if (options.DEBUG_LEAKS) {
        platform_wipe_malloc_blocks();
        objcrt_record_origins();
    }
}
