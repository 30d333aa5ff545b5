/* case.h: the fields of a test case, for the files that give it its methods. */
#ifndef XCTEST_CASE_H
#define XCTEST_CASE_H

#include "test.h"

#define CASE_FIELDS(X)                                                                             \
    X(test_case, invocation)                                                                       \
    X(test_case, teardown_blocks)                                                                  \
    X(test_case, expectations)                                                                     \
    X(test_case, expected_failures)

struct test_case {
    struct test test;
    CASE_FIELDS(FIELD)
    struct measurement *measurement; /* while a measured block runs */
    double time_allowance;
    _Atomic bool stops_at_failure;
};

#endif
