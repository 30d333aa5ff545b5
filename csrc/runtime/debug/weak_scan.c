/* weak_scan.c: finds weak variables that were overwritten behind the runtime's back. */
#include "runtime/memory/weak.h"
#include <pthread.h>
#include <time.h>

enum { DEFAULT_INTERVAL_NS = 1000 * 1000, SECOND_NS = 1000 * 1000 * 1000 };

size_t weak_scan(void)
{
    size_t wrong = 0;
    for (size_t stripe = 0; stripe < STRIPE_COUNT; stripe++) {
        HOLD(&side_tables[stripe].lock);
        OBJCRT_FOR_EACH_SLOT (struct weak_entry, entry, &side_tables[stripe].weak_entries) {
            size_t length;
            id *const *referrers = weak_entry_referrers(entry, &length);
            for (size_t i = 0; i < length; i++) {
                id held = referrers[i] ? load_relaxed(referrers[i]) : entry->referent;
                if (held == entry->referent)
                    continue;
                log_line("Weak reference at %p contains %p, should contain %p",
                         (void *)referrers[i], (void *)held, (void *)entry->referent);
                wrong++;
            }
        }
    }
    return wrong;
}

static void *scan_forever(void *unused)
{
    const char *text = getenv("OBJC_DEBUG_SCAN_WEAK_TABLES_INTERVAL_NANOSECONDS");
    long interval = text ? strtol(text, NULL, 10) : DEFAULT_INTERVAL_NS;
    while (weak_scan() == 0)
        nanosleep(&(struct timespec){interval / SECOND_NS, interval % SECOND_NS}, NULL);
    halt("Weak table scan detected a problem");
}

void weak_start_background_scan(void)
{
    log_line("Starting background scan of weak references.");
    pthread_t thread;
    if (pthread_create(&thread, NULL, scan_forever, NULL) != 0)
        halt("cannot start the thread that scans weak references");
    pthread_detach(thread);
}
