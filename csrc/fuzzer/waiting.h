/* waiting.h: letting queues, timers and the main run loop work, on the scheduler's clock. */
#ifndef FUZZER_WAITING_H
#define FUZZER_WAITING_H

#include <stdbool.h>

static const double SHORTEST_WAIT = 0.01, LONGEST_WAIT = 1e6; /* seconds */

/* Stops early if timers fire very often, or once `goes_on`, which may be null, says no. */
void let_time_pass(double seconds, bool (*goes_on)(void));

bool work_is_pending(void);

/* Returns false if some work never ends. If that is for a deadlock, it does not return. */
bool finish_pending_work(void);

#endif
