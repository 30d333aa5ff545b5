/* out_parameters.h: the memory that stands for a Ref or a list during a call. */
#ifndef PYOBJRT_CONVERT_OUT_PARAMETERS_H
#define PYOBJRT_CONVERT_OUT_PARAMETERS_H

#include "python/objects/keep.h"

#include <objcrt/signature.h>

struct out_parameter {
    void (*free)(void *self);
    PyObject *holder; /* a Ref, or a sequence with `count` items to write back */
    const objcrt_type *type;
    size_t count;
    char *before;
    size_t length;  /* the items that were given */
    bool is_strong; /* each place in `variable` owns its object */
    _Alignas(16) char variable[];
};

/* After a call, copies what it wrote into the Refs and lists that it was given. */
int keep_write_back(struct keep *keep);

/* For the pointer that a Ref, list or tuple was converted to. */
static inline struct out_parameter *out_parameter_of(const void *pointer)
{
    return (struct out_parameter *)((char *)pointer - offsetof(struct out_parameter, variable));
}

/* For a pointer to __strong objects, which the callee will release as it replaces them. */
int out_parameter_make_strong(PyObject *value, void *pointer);

/* Room for `count` values, in `size` bytes, which lasts as long as `keep`. */
struct out_parameter *out_parameter_new(const objcrt_type *element, size_t count, size_t size,
                                        PyObject *holder, struct keep *keep);

#endif
