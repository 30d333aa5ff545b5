/* check.h: verifying the runtime's invariants while it runs. */
#ifndef OBJCRT_CHECK_H
#define OBJCRT_CHECK_H

#include <objcrt/base.h>

/* Checks the class graph, method caches, side tables, weak entries, associations, registered
 * instances and this thread's autorelease pages, in time linear in their size. Other threads may
 * go on meanwhile. It sends no message and changes nothing.
 *
 * Returns the number of problems, after giving each to `report` with no lock held. A null `report`
 * logs them to standard error. */
OBJCRT_EXPORT size_t objcrt_check(void (*report)(const char *problem, void *context),
                                  void *context);

#endif
