/* rows.h: the timing loop of the native benchmarks.
 *
 * A program prints "name<TAB>nanoseconds per operation" for each row, the best of several rounds.
 * Its arguments, if any, name the rows to run. With PROFILE set in its environment, it repeats each
 * row for a whole second. A second thread has run before anything is timed, so a shortcut that
 * holds only for single-threaded processes does not count. */
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef ROW_CLOCK
#define ROW_CLOCK CLOCK_MONOTONIC
#endif

#define KEEP(value) __asm__ volatile("" : : "r"(value) : "memory")
#define REPEAT for (long i = 0; i < n; i++)

struct row {
    const char *name;
    void (*body)(long n);
    long n;
};

#define ROW(body, n)                                                                               \
    {                                                                                              \
#body, body, n                                                                             \
    }
#define RUN_ROWS(rows, argc, argv) run_rows(rows, sizeof(rows) / sizeof *(rows), argc, argv)

enum { ROUNDS = 7 };

static inline double now_ns(void)
{
    struct timespec time;
    clock_gettime(ROW_CLOCK, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

/* Ends the program if a row's answer is wrong. */
#define EXPECT(answer, expected) expect_answer(__func__, answer, expected)

static inline void expect_answer(const char *row, long answer, long expected)
{
    if (answer != expected) {
        fprintf(stderr, "%s: got %ld, expected %ld\n", row, answer, expected);
        exit(1);
    }
}

/* A slow row gets only the rounds that begin within a second. */
static inline double best_round(const struct row *row)
{
    int endless = getenv("PROFILE") != NULL;
    double best = 1e300, began = now_ns();
    for (int round = 0; (endless || round < ROUNDS) && now_ns() - began < 1e9; round++) {
        double start = now_ns();
        row->body(row->n);
        double each = (now_ns() - start) / row->n;
        best = each < best ? each : best;
    }
    return best;
}

static inline void *idle_thread(void *unused)
{
    return unused;
}

static inline int run_rows(const struct row *rows, size_t count, int argc, char **argv)
{
    pthread_t thread;
    pthread_create(&thread, NULL, idle_thread, NULL);
    pthread_join(thread, NULL);
    for (const struct row *row = rows; row < rows + count; row++) {
        int wanted = argc == 1;
        for (int i = 1; i < argc; i++)
            wanted |= strcmp(argv[i], row->name) == 0;
        if (wanted)
            printf("%s\t%.2f\n", row->name, best_round(row));
    }
    return 0;
}

#endif
