/* inspect.h: what the files of pyobjrt._inspect share.
 *
 * Nothing here goes through guard_call: no method runs, and a guard would drain loose objects. */
#ifndef PYOBJRT_INSPECT_H
#define PYOBJRT_INSPECT_H

#include "python/support/cpython.h"

#include <objcrt/snapshot.h>

extern PyTypeObject Recorder_Type;
extern PyMethodDef snapshot_functions[], stepper_functions[];

/* Makes Python values of a snapshot, and clears it. */
PyObject *snapshot_finish(PyObject *types, objcrt_snapshot *snapshot);

/* None for null. A name in the runtime may be any bytes. */
PyObject *text_or_none(const char *text);

#endif
