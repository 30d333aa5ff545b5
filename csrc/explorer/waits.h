/* waits.h: who waits for whom, so that a deadlock is found while other threads or timers go on. */
#ifndef EXPLORER_WAITS_H
#define EXPLORER_WAITS_H

#include "explorer/explorer.h"

/* A thread calls this before it gives up its turn, and before it asks for a cycle. */
void waits_note_queues(const struct player *self);

/* Whether its wait is for some other thread's work, and has no deadline. */
bool thread_is_blocked(const struct player *thread);

/* The queue that it waits to run a block on, or null. */
const void *queue_awaited(const struct player *thread);

/* Whether some blocked threads each wait for a lock, queue or thread that the next one has. */
bool waits_form_a_cycle(const struct run *run);

#endif
