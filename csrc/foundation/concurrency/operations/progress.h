/* progress.h: NSProgress, for those that report through one. */
#ifndef FOUNDATION_PROGRESS_H
#define FOUNDATION_PROGRESS_H

#include "foundation/support/support.h"

OBJCRT_DECLARE_CLASS(NSProgress);

/* Adds one to the completed units, atomically, if the total is above zero. */
void progress_count_one(id progress);

#endif
