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
        FOR_EACH_WEAK_ENTRY (entry, &side_tables[stripe].weak_table) {
            FOR_EACH_REFERRER (referrer, entry) {
                id *variable = undisguise(*referrer), held = load_relaxed(variable);
                if (held == undisguise(entry->referent))
                    continue;
                log_line("Weak reference at %p contains %p, should contain %p", (void *)variable,
                         (void *)held, undisguise(entry->referent));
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
