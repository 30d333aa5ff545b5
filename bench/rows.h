/* rows.h: the timing loop of the native benchmarks.
 *
 * A program prints "name<TAB>nanoseconds per operation" for each row, the best of several rounds.
 * Its arguments, if any, name the rows to run. */
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include <stdio.h>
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

static inline int run_rows(const struct row *rows, size_t count, int argc, char **argv)
{
    for (const struct row *row = rows; row < rows + count; row++) {
        int wanted = argc == 1;
        for (int i = 1; i < argc; i++)
            wanted |= strcmp(argv[i], row->name) == 0;
        double best = 1e300;
        for (int round = 0; wanted && round < ROUNDS; round++) {
            double start = now_ns();
            row->body(row->n);
            double each = (now_ns() - start) / row->n;
            best = each < best ? each : best;
        }
        if (wanted)
            printf("%s\t%.2f\n", row->name, best);
    }
    return 0;
}

#endif
