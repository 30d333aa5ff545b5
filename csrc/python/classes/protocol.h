/* protocol.h: ObjCProtocol, the type of the types that stand for protocols. */
#ifndef PYOBJRT_CLASSES_PROTOCOL_H
#define PYOBJRT_CLASSES_PROTOCOL_H

#include "python/support/cpython.h"

typedef struct {
    PyHeapTypeObject heap;
    Protocol *protocol; /* null for pyobjrt.Protocol itself */
} ProtocolObject;

extern PyTypeObject ObjCProtocol_Type;

PyObject *protocol_wrap(Protocol *protocol);

int protocol_from_python(PyObject *value, Protocol **protocol);

/* Publishing uses up the reference, and returns the protocol's type, which is this one
 * unless another thread was first. */

extern PyObject *protocol_root_type; /* pyobjrt.Protocol */
PyObject *protocol_publish(PyObject *type, Protocol *protocol);

#endif
