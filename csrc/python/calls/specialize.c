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

#if PY_VERSION_HEX < 0x030F0000 && !defined(Py_DEBUG) && !defined(Py_GIL_DISABLED)
#define CAN_SPECIALIZE
#define Py_BUILD_CORE_MODULE
#endif

#include "python/calls/calls.h"

#ifdef CAN_SPECIALIZE
#include <internal/pycore_code.h>
#include <internal/pycore_frame.h>
#include <opcode.h>

#if PY_VERSION_HEX >= 0x030E0000
#include <internal/pycore_interpframe.h>
#endif

#if PY_VERSION_HEX < 0x030C0000
enum { GENERAL = LOAD_METHOD_ADAPTIVE, SPECIAL = LOAD_METHOD_NO_DICT, PREFIX = EXTENDED_ARG_QUICK };
#define NAME_INDEX(argument) (argument)
#define COOL_DOWN() 53 /* the misses that CPython allows before it thinks again */
#else
enum { GENERAL = LOAD_ATTR, SPECIAL = LOAD_ATTR_METHOD_NO_DICT, PREFIX = EXTENDED_ARG };
#define NAME_INDEX(argument) ((argument)&1 ? (argument) >> 1 : -1) /* odd for a method */
#define COOL_DOWN() adaptive_counter_cooldown()
#endif

#if PY_VERSION_HEX < 0x030D0000
#define CURRENT_FRAME() PyThreadState_Get()->cframe->current_frame
#define INSTRUCTION_OF(frame) (frame)->prev_instr
#define CODE_OF(frame) (frame)->f_code
#else
#define CURRENT_FRAME() PyThreadState_Get()->current_frame
#define INSTRUCTION_OF(frame) (frame)->instr_ptr
#define CODE_OF(frame) _PyFrame_GetCode(frame)
#endif

void specialize_method_load(ClassObject *class, PyObject *name, struct message *message)
{
    PyTypeObject *type = (PyTypeObject *)class;
    _PyInterpreterFrame *frame = CURRENT_FRAME();
    if (!frame || _PyFrame_IsIncomplete(frame))
        return;
    uint8_t *bytes = (uint8_t *)INSTRUCTION_OF(frame); /* an opcode, its argument, and the cache */
    if (bytes[0] != GENERAL || class->has_shadowed_method || type->tp_getattro != proxy_getattro ||
        !type->tp_version_tag)
        return;

    /* The instruction may be loading something else, whose getter has come here. */
    PyObject *names = CODE_OF(frame)->co_names;
    Py_ssize_t index = NAME_INDEX(bytes[1] | (bytes[-2] == PREFIX ? bytes[-1] << 8 : 0));
    if (index < 0 || index >= PyTuple_GET_SIZE(names) || PyTuple_GET_ITEM(names, index) != name)
        return;
    _PyLoadMethodCache *cache = (_PyLoadMethodCache *)(bytes + 2);
    cache->counter = COOL_DOWN();
    memcpy(cache->type_version, &type->tp_version_tag, sizeof cache->type_version);
    memcpy(cache->descr, (void *)&message->function, sizeof cache->descr);
    bytes[0] = SPECIAL;
}
#else
void specialize_method_load(ClassObject *class, PyObject *name, struct message *message) {}
#endif
