#include "python/classes/mixins.h"

#include "python/support/compat.h"
#include "python/support/errors.h"
#include "python/support/names.h"

#include <objcrt/define.h>
#include <objcrt/foundation.h>
#include <objcrt/invocation.h>
#include <objcrt/lookup.h>

PyObject *foundation_mixin(Class cls)
{
#define CLASS_OF_FAMILY(NAME, Name) OBJCRT_CLASS(Name),
    static const Class heads[] = {OBJCRT_FAMILIES(CLASS_OF_FAMILY) OBJCRT_CLASS(NSMutableData),
                                  OBJCRT_CLASS(NSMutableArray),
                                  OBJCRT_CLASS(NSMutableDictionary),
                                  OBJCRT_CLASS(NSMutableSet),
                                  OBJCRT_CLASS(NSMutableOrderedSet),
                                  OBJCRT_CLASS(NSInvocation)};
    size_t index = 0;
    while (index < Py_ARRAY_LENGTH(heads) && heads[index] != cls)
        index++;
    if (index == Py_ARRAY_LENGTH(heads))
        return NULL;
    PyObject *module = PyImport_ImportModule("pyobjrt.foundation._kin");
    PyObject *mixin =
        module ? PyObject_CallMethod(module, "mixin_for", "s", objcrt_class_name(cls)) : NULL;
    Py_XDECREF(module);
    if (mixin == Py_None)
        Py_CLEAR(mixin);
    return mixin;
}

PyObject *python_type_method(PyObject *receiver, Class cls, PyObject *name)
{
    objcrt_family family = objcrt_family_of_class(cls);
    if (family != OBJCRT_FAMILY_STRING && family != OBJCRT_FAMILY_DATA)
        return NULL;
    PyTypeObject *kin = family == OBJCRT_FAMILY_STRING ? &PyUnicode_Type : &PyBytes_Type;
    PyObject *own = name_is_private(name) ? NULL : _PyType_LookupRef(kin, name);
    PyObject *function =
        own ? helper_call("foundation._scalars", "kin_function", "(OO)", kin, name) : NULL;
    PyObject *method = function ? PyMethod_New(function, receiver) : NULL;
    Py_XDECREF(function);
    Py_XDECREF(own);
    return method;
}
