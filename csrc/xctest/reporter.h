/* reporter.h: what a test program tells `pyobjrt test`, or prints when it is run by hand.
 *
 * The runner passes a socket's descriptor in PYOBJRT_XCTEST_CHANNEL. An event is its name and its
 * fields, each ended by a NUL, and then the byte 0xFF. Both ends ship together, so there is no
 * version. pyobjrt/xctest/process.py is the other end.
 *
 *     test     its suite's name, its class, its name, its selector     one for each, at the start
 *     ready                                                            awaits a command
 *     error    description, file, line, frames...
 *     skip     the same
 *     expected reason
 *     allow    seconds
 *     stack    signal, frames...                                       of a crash or a hung thread
 *
 * A frame is two fields: an image's path, and an address in that file. Any thread may report. */
#ifndef XCTEST_REPORTER_H
#define XCTEST_REPORTER_H

#include "issue.h"

/* Returns the socket, or -1 if the program was run by hand. */
int reporter_start(void);

void report_test(id suite, id test);
void report_ready(void);
void report_time_allowance(double seconds);

/* These pass over a test that another test runs for its own ends. Nil stands for none in
 * particular. */
void report_issue(id test, id issue);
void report_skip(id test, id skip);
void report_expected_failure(id test, id reason);

unsigned reported_issue_count(void);

#endif
