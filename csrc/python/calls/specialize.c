/* specialize.c: letting the interpreter cache a method load.
 *
 * For `obj.method(...)`, CPython keeps the method in the instruction, guarded by the type's
 * version, and so skips both the lookup and the bound object. That halves the cost of a send. But
 * it does so only for types whose lookup is the generic one, and ours must ask the runtime about
 * missing names. A message serves for any receiver, so we fill in the instruction just as CPython
 * would have.
 *
 * This depends on the bytecode, which is frozen in each released version. On other versions, and
 * without the GIL, nothing is specialized and a send costs the lookup as well. */
#include <patchlevel.h>
#include <pyconfig.h>

#if PY_VERSION_HEX < 0x030C0000 && !defined(Py_DEBUG)
#define CAN_SPECIALIZE
#define Py_BUILD_CORE_MODULE
#endif

#include "python/calls/calls.h"

#ifdef CAN_SPECIALIZE
#include <internal/pycore_code.h>
#include <internal/pycore_frame.h>
#include <opcode.h>

void specialize_method_load(ClassObject *class, PyObject *name, struct message *message)
{
    PyTypeObject *type = (PyTypeObject *)class;
    _PyInterpreterFrame *frame = PyThreadState_Get()->cframe->current_frame;
    if (!frame || _PyFrame_IsIncomplete(frame))
        return;
    _Py_CODEUNIT *instruction = frame->prev_instr;
    if (_Py_OPCODE(*instruction) != LOAD_METHOD_ADAPTIVE ||
        _Py_OPCODE(instruction[-1]) == EXTENDED_ARG_QUICK ||
        PyTuple_GET_ITEM(frame->f_code->co_names, _Py_OPARG(*instruction)) != name ||
        class->has_shadowed_method || type->tp_getattro != proxy_getattro || !type->tp_version_tag)
        return;
    _PyLoadMethodCache *cache = (_PyLoadMethodCache *)(instruction + 1);
    cache->counter = 53; /* the misses that CPython allows before it thinks again */
    write_u32(cache->type_version, type->tp_version_tag);
    write_obj(cache->descr, (PyObject *)message);
    _Py_SET_OPCODE(*instruction, LOAD_METHOD_NO_DICT);
}
#else
void specialize_method_load(ClassObject *class, PyObject *name, struct message *message) {}
#endif
