/* values.h: Python values to and from C values, by type.
 *
 * Scalars and objects are converted here. Structs and typed pointers are ctypes values in Python;
 * pyobjrt/_ctypes.py knows their classes, and is imported only once one is met. */
#ifndef PYOBJRT_CONVERT_VALUES_H
#define PYOBJRT_CONVERT_VALUES_H

#include "python/objects/keep.h"

#include <objcrt/signature.h>

int encoded_from_python(const char *encoding, PyObject *value, void *out, struct keep *keep);
PyObject *encoded_to_python(const char *encoding, const void *in);

/* For a word type. A narrow value is extended to the whole word, and read from its low bits. */
int word_from_python(const objcrt_type *type, PyObject *value, uintptr_t *word, struct keep *keep);
PyObject *word_to_python(const objcrt_type *type, uintptr_t word);

/* The same, for void, bool and the integers. */
OBJCRT_INLINE PyObject *integer_to_python(const objcrt_type *type, uintptr_t word)
{
    if (type->kind == OBJCRT_KIND_VOID)
        Py_RETURN_NONE;
    /* BOOL and char share an encoding. True and False are equal to 1 and 0 in any case. */
    if (type->kind == OBJCRT_KIND_BOOL || (type->code == 'c' && (uint8_t)word <= 1))
        return Py_NewRef((uint8_t)word ? Py_True : Py_False);
    unsigned spare = 64 - 8 * (unsigned)type->size;
    long number = (long)(word << spare);
    return type->kind == OBJCRT_KIND_SIGNED
               ? PyLong_FromLong(number >> spare)
               : PyLong_FromUnsignedLong((unsigned long)number >> spare);
}

/* For any type, at its natural size. */
int value_from_python(const objcrt_type *type, PyObject *value, void *out, struct keep *keep);
PyObject *value_to_python(const objcrt_type *type, const void *in);

/* What a value would be after passing through the type. */
PyObject *value_coerce(const objcrt_type *type, PyObject *value);

#endif
