/* driver.h: lets the runner choose which test runs next.
 *
 * Suites still run their children, so that set-up, teardown, observers and overrides nest as they
 * do under Xcode. A suite asks which child leads to the chosen test, and ends when none does. The
 * runner sends a test's number, or -1 to end the suites of classes, or closes the socket to end
 * them all. All but driver_knows are for the main thread. */
#ifndef XCTEST_DRIVER_H
#define XCTEST_DRIVER_H

#include "support.h"

bool driver_is_choosing_for(id suite);
id driver_next_child(id suite);
void driver_child_did_run(id child);

/* Whether the test is one of those that the program found at its start, or a suite of them. */
bool driver_knows(id test);

#endif
