#include "python/foundation/buffer.h"

#include "python/control/guard.h"
#include "python/objects/keep.h"
#include "python/objects/unwrap.h"
#include "python/support/compat.h"

#include <objcrt/data_loan.h>

struct lending {
    id data;
    objcrt_data_loan *loan;
};

static void lend(void *context)
{
    struct lending *lending = context;
    objcrt_data_lend(lending->data, lending->loan);
}

static void end_loan(objcrt_data_loan *loan)
{
    objcrt_data_return(loan);
    guard_release(loan->data);
    PyMem_Free(loan);
}

static int get_buffer(PyObject *self, Py_buffer *view, int flags)
{
    view->obj = NULL;
    objcrt_data_loan *loan = PyMem_Calloc(1, sizeof *loan);
    if (!loan) {
        PyErr_NoMemory();
        return -1;
    }
    struct lending lending = {nil, loan};
    struct keep keep = KEEP_INIT;
    bool is_lent = object_check_keepable(self) == 0 &&
                   object_from_python(self, &lending.data, &keep) == 0 &&
                   guard_call(lend, &lending) == 0 &&
                   PyBuffer_FillInfo(view, self, loan->bytes, (Py_ssize_t)loan->length,
                                     !loan->is_writable, flags) == 0;
    keep_clear(&keep);
    if (is_lent)
        view->internal = loan;
    else
        end_loan(loan);
    return is_lent ? 0 : -1;
}

static void release_buffer(PyObject *self, Py_buffer *view)
{
    end_loan(view->internal);
}

PyTypeObject DataBuffer_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt._foundation.DataBuffer",
    .tp_basicsize = sizeof(PyObject),
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_as_buffer = &(PyBufferProcs){get_buffer, release_buffer},
};
