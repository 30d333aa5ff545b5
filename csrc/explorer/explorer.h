/* explorer.h: running a whole program under the scheduler, many times.
 *
 * A program that is linked with this library stops before its own constructors and becomes a
 * server. For each schedule it forks, and the child goes on into main as the run's first thread.
 * The program is compiled with -fsanitize=thread, whose calls this library answers in
 * ThreadSanitizer's place.
 *
 * Commands arrive on the channel as lines: "search SEED RUNS SECONDS"; the same with "test", for
 * which any status but zero is a failure; or "replay TELLS_TURNS COUNT 0" and then COUNT pairs of a
 * thread and its steps. Events go back as fields that each end with a zero
 * byte, and then the byte 0xff. pyobjrt/exploring/server.py lists them. An address in the program
 * is given as its offset.
 *
 * In a child only the thread whose turn it is runs, so nothing here takes a lock. */
#ifndef EXPLORER_EXPLORER_H
#define EXPLORER_EXPLORER_H

#include "scheduler/takeover.h"
#include <objcrt/platform.h>

enum { DEFAULT_TURN_STEPS = 20000, SET_SIZE = 1 << 14 };

/* Of numbers that are not zero. Once half full, it takes no more. */
struct number_set {
    uint32_t count;
    uint64_t slots[SET_SIZE];
};

/* The memory that the server shares with its children. */
extern struct shared {
    struct number_set contended_sites; /* where threads have met; only there do they switch */
    struct number_set races;           /* those that have been told */
    bool has_news;                     /* this child told of something */
    const char *ending;                /* if the child ended the program itself */
    bool tells_turns;
    struct record record;
} * shared;

bool number_set_has(const struct number_set *set, uint64_t number);
bool number_set_add(struct number_set *set, uint64_t number); /* true if it is new */

/* The offsets of a thread's frames in the program, innermost first, and then zero. */
enum { MOST_FRAMES = 64 };
struct stack {
    uint32_t frames[MOST_FRAMES + 1];
};
struct stack current_stack(void);

extern const struct stand_in buffer_stand_ins[], pipe_stand_ins[];

/* channel.c. An event is built up, and then sent whole. */
extern int channel;
void tell(const char *format, ...) __attribute__((format(printf, 1, 2)));
void tell_stack(struct stack stack); /* as one field */
void tell_end(void);
void tell_abandon(void); /* forgets an event that is half built */

/* program.c. The program is the executable, and then each framework that links this library. An
 * address outside it has the offset zero. */
uint32_t program_offset(uintptr_t address);
uintptr_t program_address(uint32_t offset);
bool is_in_executable(uintptr_t address);
void program_find(void);

/* child.c. Makes the calling thread the first of a run. */
void child_prepare(void);
void child_begin(const struct plan *plan);
void child_note_start(void);                       /* of the program's own constructors */
void child_note_thread(const struct player *self); /* it is about to run some of the program */
void child_end(const char *ending) __attribute__((noreturn));

/* For a program that runs many cases in one process, as the fuzzer does. Once no other thread has
 * anything to do, the first may start over: all that happened is forgotten, but for the clock. */
const struct run *child_run(void);
bool child_is_quiet(void);
bool child_start_over(const struct plan *plan);                    /* false if it is not quiet */
extern void (*child_will_deadlock)(void), (*child_will_end)(void); /* may be null */

/* A program with one thread runs several times as fast unwatched, when only its uses of freed
 * memory are noticed. `on_thread` is called before a second thread runs any of the program, and
 * must end the process. The caller passes on dying objects to objects_note_free. */
void child_stop_watching(void (*on_thread)(void));
extern bool is_unwatched;
extern objcrt_extent ignored_memory; /* the counters of coverage, which any thread adds to */
void child_expect_no_threads(void);

/* That of the named operation queue that the thread works for, or else of its dispatch queue. */
void get_current_queue_label(char *label, size_t size);
void tell_thread(const struct player *thread); /* its index, and the queue that it is on */

/* What the scheduler must not see, because the explorer itself does it. */
static inline void resume_scheduling(const int *unused)
{
    scheduler_pauses--;
}
#define UNSCHEDULED OBJCRT_CLEANUP(resume_scheduling) const int pause_ = scheduler_pauses++

#endif
