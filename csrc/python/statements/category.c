/* category.c: category statements. */
#include "python/attributes/descriptors.h"
#include "python/classes/class.h"
#include "python/control/guard.h"
#include "python/statements/body.h"
#include "python/statements/install.h"
#include "python/support/module_parts.h"
#include "python/support/names.h"

#include <objcrt/abi.h>
#include <objcrt/define.h>
#include <objcrt/redefine.h>

/* A category cannot add ivars. Its properties live in an associated object, of a class made here.
 */
static PyObject *make_holder(const struct body *body, ClassObject *target)
{
    bool is_needed = false;
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(body->items); i++) {
        PyObject *item = PyList_GET_ITEM(body->items, i);
        if (Py_IS_TYPE(PyTuple_GET_ITEM(item, 1), &Ivar_Type))
            return PyErr_Format(PyExc_TypeError,
                                "%s.%U: a category cannot add an ivar; use a property", body->name,
                                PyTuple_GET_ITEM(item, 0));
        is_needed |= is_storage_declaration(PyTuple_GET_ITEM(item, 1));
    }
    if (!is_needed)
        Py_RETURN_NONE;
    PyObject *name =
        PyBytes_FromFormat("_%.200s_%.200s_Storage", class_getName(target->cls), body->name);
    Class cls = name ? class_allocate(OBJCRT_CLASS(NSObject), PyBytes_AS_STRING(name)) : Nil;
    Py_XDECREF(name);
    if (cls && body_add_storage(cls, body) < 0) {
        objc_disposeClassPair(cls);
        cls = Nil;
    }
    if (cls)
        objc_registerClassPair(cls);
    return cls ? class_wrap(cls) : NULL;
}

static int attach(const struct body *body, ClassObject *target, ClassObject *holder)
{
    size_t instance_count;
    Class holder_class = holder ? holder->cls : Nil;
    struct objc_method *methods =
        class_check_usable(target) < 0
            ? NULL
            : body_make_methods(body, target, holder, holder_class, &instance_count);
    if (!methods)
        return -1;

    /* The properties are the holder's, less the ivar that the target does not have. */
    unsigned count = 0;
    objc_property_t *held = holder ? class_copyPropertyList(holder_class, &count) : NULL;
    struct objc_property *properties = calloc(count + 1, sizeof *properties);
    int status = properties ? 0 : -1;
    for (unsigned i = 0; status == 0 && i < count; i++) {
        const char *attributes = property_getAttributes(held[i]);
        properties[i].name = property_getName(held[i]);
        properties[i].attributes =
            strndup(attributes, strlen(attributes) - strlen(",V_") - strlen(properties[i].name));
        status = properties[i].attributes ? 0 : -1;
    }
    if (status == 0)
        objcrt_class_attach_category(
            target->cls, &(objcrt_category_spec){body->name, methods, methods + instance_count,
                                                 properties, body->protocols, instance_count,
                                                 body->method_count - instance_count, count,
                                                 body->adopted_count});
    else
        PyErr_NoMemory();
    for (unsigned i = 0; properties && i < count; i++)
        free((char *)properties[i].attributes);
    free(properties);
    free(held);
    methods_release(methods, body->method_count);
    return status;
}

static PyObject *define_category(PyObject *module, PyObject *args)
{
    PyObject *name, *of, *namespace, *protocols, *holder = NULL;
    if (!PyArg_ParseTuple(args, "OOO!O", &name, &of, &PyDict_Type, &namespace, &protocols))
        return NULL;
    struct body body = {.name = name_from_python(name, "category name"), .takes_all = true};
    ClassObject *target = body.name ? class_to_extend(of, false) : NULL;
    if (!target)
        return NULL;
    body.inherits = target->cls;
    body.category = sel_registerName(body.name);
    if (body_read(&body, namespace, protocols) == 0 && body_rebind_super(&body, of) == 0)
        holder = make_holder(&body, target);
    bool done = holder &&
                attach(&body, target, holder == Py_None ? NULL : (ClassObject *)holder) == 0 &&
                body_call_load(&body, target) == 0;
    Py_XDECREF(holder);
    body_clear(&body);
    return guard_finish(done ? Py_NewRef(Py_None) : NULL);
}

int categories_init(PyObject *module)
{
    static PyMethodDef functions[] = {{"define_category", define_category, METH_VARARGS, NULL},
                                      {0}};
    return PyModule_AddFunctions(module, functions);
}
