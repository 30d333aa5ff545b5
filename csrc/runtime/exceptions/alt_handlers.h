/* alt_handlers.h: functions that run when an exception reaches the @try around their adding. */
#ifndef RUNTIME_ALT_HANDLERS_H
#define RUNTIME_ALT_HANDLERS_H

#include <unwind.h>

/* Runs and removes those of this thread's handlers that belong to the frame being unwound. */
void alt_handlers_run(struct _Unwind_Context *context);

#endif
