/* stepping.h: records a program line by line, for `--step`.
 *
 * pyobjrt/stepping/instrumenting.py puts calls of objcrt_step into the program. While a recording
 * lasts, the calls that its lines make and the events that they cause are appended to a journal,
 * which pyobjrt/stepping/journal.py reads. Each record is written at once, so a crash loses none.
 * Between two lines an observer is called, with no lock of ours held, and may read the runtime.
 *
 * A line that has run often is left out from then on, with all that it causes, and only counted.
 * A stretch is what one thread does between two calls of the observer. */
#ifndef OBJCRT_STEPPING_H
#define OBJCRT_STEPPING_H

#include <objcrt/base.h>

enum { OBJCRT_STEP_MOST_RUNS = 10 };

/* A function, a line of one, or a call. The text is JSON, and means nothing to the runtime. */
typedef struct {
    uint32_t recording, runs; /* how often it has run in the recording with that number */
    uint32_t line;
    char text[];
} objcrt_step_site;

typedef enum {
    OBJCRT_STEP_ENTER,
    OBJCRT_STEP_LINE,
    OBJCRT_STEP_CALL,    /* before a call */
    OBJCRT_STEP_CLAIMED, /* after the claim of a result, before which no instruction may stand */
    OBJCRT_STEP_LEAVE,
} objcrt_step_kind;

/* `slots` lie in the caller's frame. The first is the runtime's, and holds the frame's serial
 * number until the function returns. The caller keeps its variables' addresses in the others. */
OBJCRT_EXPORT void objcrt_step(objcrt_step_kind kind, uintptr_t *slots, objcrt_step_site *site);

typedef struct {
    uintptr_t serial;
    uintptr_t *slots;
    const objcrt_step_site *function, *line;
    uint32_t resumptions; /* of this run of its line */
    bool is_left_out;
} objcrt_step_frame;

/* The end of one stretch, and the start of the next. */
typedef struct {
    objcrt_step_kind kind; /* ENTER, LINE, or LEAVE if the innermost frame's line goes on */
    uint32_t thread;
    const objcrt_step_frame *frames; /* outermost first */
    size_t depth;
    bool is_left_out;                         /* the next stretch */
    uint64_t lines_left_out, events_left_out; /* of the last one */
    bool may_look;                            /* it holds no lock that looking needs */
    size_t pool_pages;
} objcrt_step_stop;

/* Returns false to have the rest of the program left out. While much is left out, it is called with
 * null now and then, so that a host can notice an interrupt. It may throw. */
typedef bool (*objcrt_step_observer)(const objcrt_step_stop *stop);

/* Returns false if there is a recording already, or no room for another listener. */
OBJCRT_EXPORT bool objcrt_stepping_start(int journal, objcrt_step_observer observer);

/* Returns how many lines were left out in all. The journal is not written afterwards, but another
 * thread may still be inside the observer. */
OBJCRT_EXPORT uint64_t objcrt_stepping_stop(void);

#endif
