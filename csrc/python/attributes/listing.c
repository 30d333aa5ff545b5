/* listing.c: the members of a class, for dir(), help() and suggestions. */
#include "python/classes/built_in.h"
#include "python/classes/class.h"
#include "python/objects/closure.h"
#include "python/support/module_parts.h"
#include "python/support/names.h"

#include <objcrt/abi.h>

static void list_methods(PyObject **list, Class cls)
{
    unsigned count;
    Method *methods = class_copyMethodList(cls, &count);
    for (unsigned i = 0; i < count && *list; i++) {
        PyObject *function = imp_function(method_getImplementation(methods[i]));
        list_append_new(list,
                        Py_BuildValue("sNzNN", "method", selector_wrap(method_getName(methods[i])),
                                      method_getTypeEncoding(methods[i]), class_wrap(cls),
                                      function ? function : Py_NewRef(Py_None)));
    }
    free(methods);
}

static void list_properties(PyObject **list, Class cls)
{
    unsigned count;
    objc_property_t *properties = class_copyPropertyList(cls, &count);
    for (unsigned i = 0; i < count && *list; i++)
        list_append_new(list, Py_BuildValue("sszNO", "property", property_getName(properties[i]),
                                            property_getAttributes(properties[i]), class_wrap(cls),
                                            Py_None));
    free(properties);
}

static void list_ivars(PyObject **list, Class cls)
{
    unsigned count;
    Ivar *ivars = class_copyIvarList(cls, &count);
    for (unsigned i = 0; i < count && *list; i++)
        if (ivar_is_attribute(ivars[i]) && ivar_getName(ivars[i]))
            list_append_new(list, Py_BuildValue("sszNO", "ivar", ivar_getName(ivars[i]),
                                                ivar_getTypeEncoding(ivars[i]), class_wrap(cls),
                                                Py_None));
    free(ivars);
}

/* Gives (kind, name, encoding, class, function) for each member, in lookup order. */
static PyObject *list_members(PyObject *module, PyObject *args)
{
    PyObject *type;
    int class_side;
    if (!PyArg_ParseTuple(args, "O!p", &ObjCClass_Type, &type, &class_side))
        return NULL;
    Class cls = ((ClassObject *)type)->cls;
    PyObject *list = PyList_New(0);
    for (cls = cls && class_side ? cls->isa : cls; cls; cls = class_getSuperclass(cls)) {
        list_methods(&list, cls);
        list_properties(&list, cls);
        list_ivars(&list, cls);
    }
    return list;
}

int listing_init(PyObject *module)
{
    static PyMethodDef functions[] = {{"list_members", list_members, METH_VARARGS, NULL}, {0}};
    return PyModule_AddFunctions(module, functions);
}
