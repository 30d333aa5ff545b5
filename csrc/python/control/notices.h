/* notices.h: notices that a module above may ask for. */
#ifndef PYOBJRT_CONTROL_NOTICES_H
#define PYOBJRT_CONTROL_NOTICES_H

#include "python/support/cpython.h"

/* Null until it is set. It arrives on any thread, perhaps with no GIL. */
extern void (*bridge_member_dropped)(const void *member);

#endif
