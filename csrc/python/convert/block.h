/* block.h: pyobjrt.Block, and Python functions as blocks. */
#ifndef PYOBJRT_CONVERT_BLOCK_H
#define PYOBJRT_CONVERT_BLOCK_H

#include "python/objects/keep.h"
#include "python/support/cpython.h"

#include <objcrt/signature.h>

/* A callable becomes a block, typed by `types` ("v@?q") or else by its annotations; a block
 * is returned as it is, if its signature matches. The result is a proxy. */

PyObject *block_from_python(PyObject *callable, const char *types);

/* The same, as an argument of this type, which `keep` pins. */
int block_argument(const objcrt_type *type, PyObject *value, id *block, struct keep *keep);

/* Raises TypeError if the type does not give a block's signature, and the value is a callable whose
 * annotations leave it to a guess. */
int block_check_described(const objcrt_type *type, PyObject *value);

extern PyTypeObject Block_Type;

/* Raises unless the value is a live block that has a signature. */
const objcrt_signature *block_signature_of(PyObject *value);

#endif
