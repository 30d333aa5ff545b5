/* execution.h: running the desk's program once. */
#ifndef FUZZER_EXECUTION_H
#define FUZZER_EXECUTION_H

#include "fuzzer/catalog.h"
#include "fuzzer/program.h"

/* The callback that statements now belong to; all zeros for the test itself. */
struct scope {
    uint64_t callback;
    const struct call *answer;
};

/* Of the current or latest run. */
extern struct execution {
    unsigned generation; /* of the objects that it makes */
    unsigned depth;      /* of callbacks that are calling back in */
    struct scope scope;
    uint64_t meeting; /* stands for the parallel calls whose receivers hold something in common */
    bool is_ending;
    bool ran_in_parallel;
    bool threw;             /* after threads began; an earlier exception only rejects the program */
    bool may_own_leak;      /* so a leak is no finding */
    bool uses_shared_state; /* so growth is none; only a replay notices, and it stays set */
    bool has_work_left;     /* which no waiting ended */
} execution;

/* `order` is as the desk's. Afterwards the program holds nothing. */
void execute(unsigned generation, unsigned order);

/* The input was bad, so the program stops. The exception may be nil. */
void execution_reject(id exception);

/* Rejects the input if the body throws. */
void attempt(void (*body)(void *), void *context);

void execution_will_call(void);

bool execution_may_call_back(void);
struct scope execution_enter_callback(uint64_t callback, const struct call *answer);
void execution_run_body(struct operation *operation);
void execution_leave_callback(struct scope outer);

/* Narrates one. Its result goes to that variable, if the number is not zero. */
void say_statement(unsigned variable, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

bool is_from_this_run(id object);

#endif
