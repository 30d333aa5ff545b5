#include "python/support/names.h"

#include "python/support/compat.h"
#include "python/support/lock.h"
#include "python/support/module_parts.h"

#include <objcrt/table.h>

const char *name_from_python(PyObject *value, const char *what)
{
    if (!PyUnicode_Check(value)) {
        PyErr_Format(PyExc_TypeError, "the %s must be a str, not %s", what,
                     Py_TYPE(value)->tp_name);
        return NULL;
    }
    Py_ssize_t length;
    const char *name = PyUnicode_AsUTF8AndSize(value, &length);
    if (!name)
        return NULL;
    if (length > OBJCRT_MAX_NAME_LENGTH)
        PyErr_Format(PyExc_ValueError, "the %s \"%.40s...\" is too long: the limit is %d bytes",
                     what, name, OBJCRT_MAX_NAME_LENGTH);
    else if (strlen(name) != (size_t)length)
        PyErr_Format(PyExc_ValueError, "the %s %R has a NUL character in it", what, value);
    else
        return name;
    return NULL;
}

PyObject *name_decoded(PyObject *value)
{
    return PyBytes_Check(value) ? PyUnicode_FromEncodedObject(value, NULL, NULL) : Py_NewRef(value);
}

/* Programs send the same few str objects over and over. An entry owns its str. */
static struct known_name {
    PyObject *name;
    SEL selector;
    CACHE_MUTEX
} known_names[256];

int selector_from_python(PyObject *value, SEL *selector)
{
    struct known_name *known =
        &known_names[objcrt_hash_address(value) % Py_ARRAY_LENGTH(known_names)];
    cache_lock(known);
    *selector = known->name == value ? known->selector : NULL;
    cache_unlock(known);
    if (*selector)
        return 0;

    const char *name = name_from_python(value, "selector");
    if (!name)
        return -1;
    *selector = sel_registerName(name);
    if (PyUnicode_CheckExact(value) || Py_IS_TYPE(value, &Selector_Type)) {
        cache_lock(known);
        PyObject *evicted = known->name;
        known->name = Py_NewRef(value);
        known->selector = *selector;
        cache_unlock(known);
        Py_XDECREF(evicted);
    }
    return 0;
}

static objcrt_table selector_objects; /* like the selectors, they are never freed */

PyObject *selector_wrap(SEL selector)
{
    if (!selector)
        Py_RETURN_NONE;
    PyObject *object = tables_get(&selector_objects, selector);
    if (object)
        return Py_NewRef(object);

    PyObject *args = Py_BuildValue("(N)", PyUnicode_FromFormat("%s", sel_getName(selector)));
    PyObject *fresh = args ? PyUnicode_Type.tp_new(&Selector_Type, args, NULL) : NULL;
    Py_XDECREF(args);
    if (!fresh)
        return NULL;
    object = tables_publish(&selector_objects, selector, fresh);
    if (object != fresh)
        Py_DECREF(fresh);
    return Py_NewRef(object);
}

static PyObject *selector_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    PyObject *name;
    SEL selector;
    if (!PyArg_ParseTupleAndKeywords(args, keywords, "O:SEL", (char *[]){"name", NULL}, &name) ||
        !(name = name_decoded(name)))
        return NULL;
    int status = selector_from_python(name, &selector);
    Py_DECREF(name);
    return status < 0 ? NULL : selector_wrap(selector);
}

static PyObject *selector_repr(PyObject *self)
{
    PyObject *text = PyUnicode_Type.tp_repr(self);
    if (text)
        Py_SETREF(text, PyUnicode_FromFormat("SEL(%U)", text));
    return text;
}

static PyObject *selector_get_name(PyObject *self, void *unused)
{
    return PyUnicode_FromObject(self);
}

PyTypeObject Selector_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt.SEL",
    .tp_doc =
        "SEL(name)\n--\n\nA registered selector. It is a str, and there is one for each name.",
    .tp_new = selector_new,
    .tp_repr = selector_repr,
    .tp_getset =
        (PyGetSetDef[]){{"name", selector_get_name, NULL, "The name, as a plain str.", NULL}, {0}},
};

int names_init(PyObject *module)
{
    Selector_Type.tp_base = &PyUnicode_Type;
    return PyModule_AddType(module, &Selector_Type);
}
