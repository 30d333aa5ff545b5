/* module.c: pyobjrt._testing. */
#include "python/control/guard.h"
#include "python/objects/keep.h"
#include "python/objects/unwrap.h"
#include "python/objects/wrap.h"
#include "python/support/names.h"
#include "python/testing/testing.h"

#include <objcrt/check.h>
#include <objcrt/define.h>
#include <objcrt/host.h>
#include <objcrt/instances.h>
#include <objcrt/pending_work.h>
#include <objcrt/probes.h>

static void add_problem(const char *problem, void *context)
{
    PyObject **problems = context;
    if (*problems)
        list_append_new(problems, PyUnicode_FromFormat("%s", problem));
}

static PyObject *problems(PyObject *module, PyObject *unused)
{
    PyObject *found = PyList_New(0);
    scheduler_pauses++;
    objcrt_check(add_problem, &found);
    scheduler_pauses--;
    return found;
}

static PyObject *is_live(PyObject *module, PyObject *value)
{
    void *address = PyLong_AsVoidPtr(value);
    return PyErr_Occurred() ? NULL : PyBool_FromLong(objcrt_instance_is_live(address));
}

static PyObject *pool_depth(PyObject *module, PyObject *unused)
{
    return PyLong_FromSize_t(objcrt_pool_depth());
}

static PyObject *has_pending_work(PyObject *module, PyObject *unused)
{
    return PyBool_FromLong(objcrt_has_pending_work());
}

static PyObject *set_zombies(PyObject *module, PyObject *enabled)
{
    bool were_enabled = objcrt_mode_is_on(OBJCRT_MODE_ZOMBIES);
    objcrt_set_zombies(enabled == Py_True);
    return PyBool_FromLong(were_enabled);
}

struct send {
    id receiver;
    SEL selector;
    id result;
};

static void send_and_claim(void *context)
{
    struct send *send = context;
    send->result =
        objcrt_claim_result(OBJCRT_SEND_AS(id(*)(id, SEL))(send->receiver, send->selector));
}

static PyObject *send_natively(PyObject *module, PyObject *args)
{
    PyObject *receiver, *selector;
    struct send send;
    if (!PyArg_ParseTuple(args, "OO", &receiver, &selector) ||
        selector_from_python(selector, &send.selector) < 0)
        return NULL;
    /* Converting a class would mark it as stored somewhere, and no scope would dispose of it. */
    struct keep keep = KEEP_INIT;
    int found = object_pin(receiver, &send.receiver, &keep);
    if (found == 0)
        PyErr_Format(PyExc_TypeError, "%R is not an Objective-C object", receiver);
    PyObject *result = found <= 0 || guard_call(send_and_claim, &send) < 0
                           ? NULL
                           : object_wrap_retained(send.result);
    keep_clear(&keep);
    return result;
}

static int exec_module(PyObject *module)
{
    return history_init(module) < 0 || comparing_init(module) < 0 || scan_init(module) < 0
               ? -1
               : scheduler_init(module);
}

PyMODINIT_FUNC PyInit__testing(void)
{
    static PyMethodDef functions[] = {{"problems", problems, METH_NOARGS, NULL},
                                      {"is_live", is_live, METH_O, NULL},
                                      {"pool_depth", pool_depth, METH_NOARGS, NULL},
                                      {"has_pending_work", has_pending_work, METH_NOARGS, NULL},
                                      {"set_zombies", set_zombies, METH_O, NULL},
                                      {"send_natively", send_natively, METH_VARARGS, NULL},
                                      {0}};
    static PyModuleDef_Slot slots[] = {{Py_mod_exec, exec_module}, BRIDGE_MODULE_SLOTS};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "pyobjrt._testing",
                                     .m_methods = functions, .m_slots = slots};
    return PyModuleDef_Init(&definition);
}
