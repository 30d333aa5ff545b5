/* check.h: assertions for the native tests. A failed one says where and why, and exits with 1. */
#ifndef CHECK_H
#define CHECK_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* It does not abort, so that a test which expects a crash cannot pass by failing a check. */
#define CHECK_FAIL(...)                                                                            \
    (fflush(stdout), fprintf(stderr, "%s:%d: check failed: ", __FILE__, __LINE__),                 \
     fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), _Exit(1))

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : CHECK_FAIL("%s", #__VA_ARGS__))

/* For integers and pointers. */
#define CHECK_EQ(actual, ...)                                                                      \
    do {                                                                                           \
        long check_actual = (long)(actual), check_expected = (long)(__VA_ARGS__);                  \
        if (check_actual != check_expected)                                                        \
            CHECK_FAIL("%s is %ld (%#lx), not %ld (%#lx)", #actual, check_actual, check_actual,    \
                       check_expected, check_expected);                                            \
    } while (0)

/* A function, so that temporaries which own the strings live until they have been compared. */
static inline int check_strings_match(const char *actual, const char *expected)
{
    if (actual == expected || (actual && expected && strcmp(actual, expected) == 0))
        return 1;
    fprintf(stderr, "got:      %s\nexpected: %s\n", actual ? actual : "(null)",
            expected ? expected : "(null)");
    return 0;
}

#define CHECK_STR(actual, ...)                                                                     \
    (check_strings_match((actual), (__VA_ARGS__)) ? (void)0 : CHECK_FAIL("%s", #actual))

#define CHECK_THROWS(...)                                                                          \
    do {                                                                                           \
        int check_threw = 0;                                                                       \
        @try {                                                                                     \
            __VA_ARGS__;                                                                           \
        } @catch (id check_thrown) {                                                               \
            check_threw = 1;                                                                       \
        }                                                                                          \
        if (!check_threw)                                                                          \
            CHECK_FAIL("%s did not throw", #__VA_ARGS__);                                          \
    } while (0)

#endif
