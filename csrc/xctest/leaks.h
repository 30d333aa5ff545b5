/* leaks.h: with OBJC_DEBUG_LEAKS, each test is judged by what it leaves behind.
 *
 * What no root reaches after a test has leaked. If other objects of the test's have survived, they
 * may be singletons, or a root may gather more of them every time. So the test runs twice more, on
 * new instances whose failures are not reported, and more often still if a variable
 * has gathered objects. All of this is for the main thread. */
#ifndef XCTEST_LEAKS_H
#define XCTEST_LEAKS_H

#include "support.h"

/* Calls run(suite_run, test), and reports the test's leaks as its failures. */
void run_checking_leaks(void (*run)(id suite_run, id test), id suite_run, id test);

#endif
