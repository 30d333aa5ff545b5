/* annotations.c: the arity and signature of a Python function.
 *
 * Plain functions with everyday annotations are read here. pyobjrt/_signatures.py does the rest. */
#include "python/convert/annotations.h"

#include "python/classes/class.h"
#include "python/convert/block.h"
#include "python/convert/imp.h"
#include "python/convert/ref.h"
#include "python/support/encodings.h"
#include "python/support/errors.h"
#include "python/support/module_parts.h"
#include "python/support/names.h"

#include <objcrt/signature.h>

static bool is_plain_function(PyObject *function)
{
    return PyFunction_Check(function) && !((PyFunctionObject *)function)->func_dict &&
           !(((PyCodeObject *)PyFunction_GET_CODE(function))->co_flags & CO_VARARGS) &&
           !((PyCodeObject *)PyFunction_GET_CODE(function))->co_kwonlyargcount;
}

int function_arity(PyObject *function, size_t *least, size_t *most)
{
    if (is_plain_function(function)) {
        PyObject *defaults = PyFunction_GET_DEFAULTS(function);
        *most = (size_t)((PyCodeObject *)PyFunction_GET_CODE(function))->co_argcount;
        *least = *most - Py_MIN(*most, defaults ? (size_t)PyTuple_GET_SIZE(defaults) : 0);
        return 0;
    }
    PyObject *range = helper_call("_signatures", "arity", "(O)", function);
    int parsed = range && PyArg_ParseTuple(range, "nn", least, most);
    Py_XDECREF(range);
    return parsed ? 0 : -1;
}

int function_check_arity(PyObject *function, size_t count)
{
    size_t least, most;
    if (function_arity(function, &least, &most) < 0)
        return -1;
    if (count >= least && count <= most)
        return 0;
    PyErr_Format(PyExc_TypeError, "%R takes %zu argument%s, but would be called with %zu", function,
                 count < least ? least : most, (count < least ? least : most) == 1 ? "" : "s",
                 count);
    return -1;
}

static const char *everyday_encoding(PyObject *annotation)
{
    const struct {
        void *type;
        const char *name, *encoding;
    } known[] = {{&PyLong_Type, "int", "q"},    {Py_None, "None", "v"},
                 {&PyFloat_Type, "float", "d"}, {&PyBool_Type, "bool", "c"},
                 {&PyUnicode_Type, "str", "@"}, {&PyBaseObject_Type, "object", "@"},
                 {&Selector_Type, "SEL", ":"},  {&ObjCClass_Type, "ObjCClass", "#"},
                 {&Block_Type, "Block", "@?"},  {&Ref_Type, "Ref", "^@"},
                 {&Imp_Type, "IMP", "^?"},      {Py_TYPE(Py_None), "NoneType", "v"}};
    bool is_text = PyUnicode_CheckExact(annotation);
    for (size_t i = 0; i < Py_ARRAY_LENGTH(known); i++)
        if (is_text ? PyUnicode_CompareWithASCIIString(annotation, known[i].name) == 0
                    : annotation == known[i].type)
            return known[i].encoding;
    return is_class(annotation) ? "@" : NULL;
}

PyObject *encoding_of_annotation(PyObject *annotation)
{
    const char *encoding = everyday_encoding(annotation);
    return encoding ? PyUnicode_FromString(encoding)
                    : helper_call("_signatures", "encoding_of", "(O)", annotation);
}

PyObject *encoding_of_types(PyObject *const *types, Py_ssize_t count, const char *prefix)
{
    PyObject *encoding = PyUnicode_FromString("");
    for (Py_ssize_t i = 0; encoding && i < count; i++) {
        PyObject *part = encoding_of_annotation(types[i]);
        Py_SETREF(encoding,
                  part ? PyUnicode_FromFormat("%U%U%s", encoding, part, i ? "" : prefix) : NULL);
        Py_XDECREF(part);
    }
    return encoding;
}

/* Until they are asked for, a function's annotations are a tuple of names and values. */
static PyObject *annotation_pairs(PyObject *function)
{
#if PY_VERSION_HEX < 0x030E0000
    PyObject *stored = ((PyFunctionObject *)function)->func_annotations;
    if (!stored || PyTuple_CheckExact(stored))
        return stored ? Py_NewRef(stored) : PyTuple_New(0);
#endif
    PyObject *annotations = PyObject_GetAttrString(function, "__annotations__"), *name, *value;
    PyObject *pairs = annotations && PyDict_Check(annotations) ? PyList_New(0) : NULL;
    for (Py_ssize_t position = 0; pairs && PyDict_Next(annotations, &position, &name, &value);)
        if (PyList_Append(pairs, name) < 0 || PyList_Append(pairs, value) < 0)
            Py_CLEAR(pairs);
    Py_XDECREF(annotations);
    return pairs;
}

/* A null name stands for the result. */
static const char *encoding_among(PyObject *pairs, PyObject *name)
{
    PyObject **items = PySequence_Fast_ITEMS(pairs);
    for (Py_ssize_t i = 0; i + 1 < PySequence_Fast_GET_SIZE(pairs); i += 2)
        if (PyUnicode_Check(items[i]) &&
            (name ? PyUnicode_Compare(items[i], name)
                  : PyUnicode_CompareWithASCIIString(items[i], "return")) == 0)
            return everyday_encoding(items[i + 1]);
    return "@";
}

/* Writes the encoding, or returns false if that needs more than a look. */
static bool everyday_signature(PyObject *function, size_t skip, size_t count, const char *prefix,
                               char *types)
{
    PyObject *pairs = annotation_pairs(function);
    PyObject *names =
        pairs ? PyCode_GetVarnames((PyCodeObject *)PyFunction_GET_CODE(function)) : NULL;
    const char *encoding = names && skip + count <= (size_t)PyTuple_GET_SIZE(names) ? "" : NULL;
    for (size_t i = 0; encoding && i <= count; i++) {
        encoding = encoding_among(pairs, i ? PyTuple_GET_ITEM(names, skip + i - 1) : NULL);
        if (encoding)
            types = stpcpy(stpcpy(types, encoding), i ? "" : prefix);
    }
    PyErr_Clear();
    Py_XDECREF(names);
    Py_XDECREF(pairs);
    return encoding != NULL;
}

const objcrt_signature *function_signature(PyObject *function, size_t skip, Py_ssize_t count,
                                           const char *prefix)
{
    size_t least, most;
    if (count < 0) {
        if (function_arity(function, &least, &most) < 0)
            return NULL;
        count = least > skip ? (Py_ssize_t)(least - skip) : 0;
    }
    char types[128];
    if (is_plain_function(function) && 2 * (size_t)count + 8 < sizeof types &&
        everyday_signature(function, skip, (size_t)count, prefix, types))
        return signature_get(types);

    PyObject *annotations =
        helper_call("_signatures", "annotations_of", "(Onn)", function, (Py_ssize_t)skip, count);
    PyObject *encoding = annotations
                             ? encoding_of_types(PySequence_Fast_ITEMS(annotations),
                                                 PySequence_Fast_GET_SIZE(annotations), prefix)
                             : NULL;
    const char *text = encoding ? name_from_python(encoding, "encoding") : NULL;
    const objcrt_signature *signature = text ? signature_get(text) : NULL;
    Py_XDECREF(encoding);
    Py_XDECREF(annotations);
    return signature;
}

static PyObject *encode_annotation(PyObject *module, PyObject *annotation)
{
    return encoding_of_annotation(annotation);
}

int functions_init(PyObject *module)
{
    static PyMethodDef functions[] = {{"encoding_of_annotation", encode_annotation, METH_O, NULL},
                                      {0}};
    return PyModule_AddFunctions(module, functions);
}
