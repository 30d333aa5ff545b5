/* stepper.h: what following a thread's lines and writing the journal share.
 *
 * Each thread has a stepper, which no other thread touches. The journal has a mutex that is no
 * runtime lock, since those report themselves to listeners; nothing is called under it. */
#ifndef RUNTIME_STEPPING_STEPPER_H
#define RUNTIME_STEPPING_STEPPER_H

#include <objcrt/probes.h>
#include <objcrt/stepping.h>

enum { STEPPER_MOST_FRAMES = 64 };

struct stepper {
    uint32_t recording;
    bool is_left_out, is_observing;
    struct stretch {
        uint64_t lines_left_out, events_left_out;
        uint32_t events_seen, records;
    } stretch;
    uint32_t foundation_events; /* in the latest call */
    uint32_t steps_since_poll;
    size_t depth;
    objcrt_step_frame frames[STEPPER_MOST_FRAMES];
};

/* Null unless there is a recording that this thread should add to now. */
struct stepper *stepper_of_this_thread(void);

/* It returns false if a journal is open already, or there is no room for a listener. */
bool journal_open(int file);
void journal_close(void);
void journal_close_in_child(void);

void journal_add_call(struct stepper *stepper, objcrt_step_kind kind, const objcrt_step_site *site);

/* Notes through which calls the innermost frame has come to run another function. */
void journal_add_entry(const struct stepper *stepper);

#endif
