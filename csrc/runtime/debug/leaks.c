/* leaks.c: OBJC_DEBUG_LEAKS, which lists by class the objects that are still alive at exit. */
#include "runtime/debug/options.h"
#include "runtime/memory/isa.h"
#include <objcrt/instances.h>
#include <stdio.h>
#include <unistd.h>

enum { ADDRESSES_SHOWN = 4, STATUS_FOR_LEAKS = 23 /* LeakSanitizer's */ };

struct tally {
    Class cls;
    size_t count;
    id first[ADDRESSES_SHOWN];
};

static void count_survivor(id object, void *tallies)
{
    struct tally *tally = objcrt_table_find_or_add(tallies, class_of(object), sizeof *tally);
    if (tally->count < ADDRESSES_SHOWN)
        tally->first[tally->count] = object;
    tally->count++;
}

static int most_first(const void *one, const void *other)
{
    const struct tally *a = one, *b = other;
    return a->count != b->count ? (a->count < b->count ? 1 : -1)
                                : strcmp(class_name(a->cls), class_name(b->cls));
}

static void log_tally(const struct tally *tally)
{
    char addresses[ADDRESSES_SHOWN * 20], *end = addresses;
    for (size_t i = 0; i < tally->count && i < ADDRESSES_SHOWN; i++)
        end += sprintf(end, " %p", (void *)tally->first[i]);
    log_line("LEAKS: %6zu %s:%s%s", tally->count, class_name(tally->cls), addresses,
             tally->count > ADDRESSES_SHOWN ? " ..." : "");
}

static void report_leaks(int status, void *unused)
{
    objcrt_table by_class = {0};
    VECTOR(struct tally) tallies = {0};
    size_t total = 0;
    objcrt_each_instance(1, count_survivor, &by_class);
    OBJCRT_FOR_EACH_SLOT (struct tally, tally, &by_class) {
        vector_push(&tallies, *tally);
        total += tally->count;
    }
    (void)fflush(stdout);
    if (total) {
        log_line("LEAKS: %zu object%s still alive at exit", total, total == 1 ? " is" : "s are");
        qsort(tallies.items, tallies.count, sizeof *tallies.items, most_first);
    } else {
        log_line("LEAKS: none");
    }
    for (size_t i = 0; i < tallies.count; i++)
        log_tally(&tallies.items[i]);
    objcrt_table_destroy(&by_class);
    vector_clear(&tallies);
    if (total && options.DEBUG_LEAKS == OPTION_FATAL && status == 0) {
        (void)fflush(NULL);
        _exit(STATUS_FOR_LEAKS);
    }
}

/* Registered this late, the handler follows all of the program's own handlers and destructors. */
__attribute__((destructor)) static void report_leaks_last(void)
{
    if (options.DEBUG_LEAKS)
        on_exit(report_leaks, NULL);
}

__attribute__((constructor)) static void watch_for_leaks(void)
{
    if (options.DEBUG_LEAKS)
        objcrt_track_instances();
}
