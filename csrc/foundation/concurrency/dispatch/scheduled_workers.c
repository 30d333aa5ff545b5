/* scheduled_workers.c: the threads that run queues' work under a scheduler.
 *
 * Each piece of work gets a new thread, so that any two can interleave, and so that sharing a
 * thread orders nothing. Past a limit, work waits for one of those threads to finish its own. */
#include "queue.h"

enum { MOST_RUNNING = 64 }; /* for each of the two kinds of work */

struct crew {
    void (*run)(void *work);
    struct work_list waiting;
    size_t running;
};

struct assignment {
    struct crew *crew;
    struct work work;
};

static void run_drain(void *work)
{
    ((struct work *)work)->function(((struct work *)work)->context);
}

static void run_admitted(void *work)
{
    queue_run_admitted(work);
}

static objcrt_lock crews_lock = OBJCRT_LOCK_INIT(LEAF);
static struct crew drains = {.run = run_drain}, others = {.run = run_admitted};

static bool take_next(struct assignment *assignment)
{
    GUARD(&crews_lock);
    if (assignment->crew->waiting.count == 0) {
        assignment->crew->running--;
        return false;
    }
    work_list_take(&assignment->crew->waiting, &assignment->work);
    return true;
}

static void *run_worker(void *context)
{
    struct assignment *assignment = context;
    do
        call_detached(assignment->crew->run, &assignment->work);
    while (take_next(assignment));
    free(assignment);
    return NULL;
}

void scheduled_workers_add(const struct work *work, bool is_drain)
{
    struct crew *crew = is_drain ? &drains : &others;
    GUARD(&crews_lock);
    struct assignment *assignment = objcrt_malloc(sizeof *assignment);
    *assignment = (struct assignment){crew, *work};
    if (crew->running < MOST_RUNNING && start_thread(run_worker, assignment, 0) == 0) {
        crew->running++;
    } else {
        free(assignment);
        *work_list_add_last(&crew->waiting) = *work;
    }
}

bool scheduled_workers_are_busy(void)
{
    GUARD(&crews_lock);
    return drains.running + others.running != 0;
}
