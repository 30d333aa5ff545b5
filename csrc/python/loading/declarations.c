/* declarations.c: finds the methods of an image that is mapped but not yet announced, and files
 * what its sources declared about them. */
#include "python/loading/declarations.h"

#include <objcrt/abi.h>
#include <objcrt/contract.h>
#include <objcrt/encoding.h>

static int set_address(PyObject *dict, PyObject *new_key, const void *address)
{
    PyObject *value = new_key ? PyLong_FromVoidPtr((void *)address) : NULL;
    int status = value ? PyDict_SetItem(dict, new_key, value) : -1;
    Py_XDECREF(new_key);
    Py_XDECREF(value);
    return status;
}

/* The list is as the compiler wrote it, so its selectors are still plain strings. */
static int add_methods(PyObject *imps, const char *class_name, const char *category, bool is_meta,
                       const struct objcrt_list *list)
{
    for (uint32_t i = 0; list && i < list->count; i++) {
        const struct objc_method *method = (const struct objc_method *)(list + 1) + i;
        PyObject *key = Py_BuildValue("ssNs", class_name, category, PyBool_FromLong(is_meta),
                                      (const char *)method->name);
        if (set_address(imps, key, (const void *)method->imp) < 0)
            return -1;
    }
    return 0;
}

static int add_class(PyObject *classes, PyObject *imps, Class cls)
{
    const struct objcrt_class_ro *ro = cls->data, *meta_ro = cls->isa->data;
    if (add_methods(imps, ro->name, "", false, ro->methods) < 0 ||
        add_methods(imps, ro->name, "", true, meta_ro->methods) < 0)
        return -1;
    return set_address(classes, PyUnicode_FromString(ro->name), cls);
}

static int add_category(PyObject *classes, PyObject *imps, const struct objc_category *category)
{
    if (!category->cls) /* it was weakly imported, and is missing */
        return 0;
    const char *name = class_getName(category->cls);
    if (add_methods(imps, name, category->name, false, category->methods) < 0 ||
        add_methods(imps, name, category->name, true, category->class_methods) < 0)
        return -1;
    return set_address(classes, PyUnicode_FromString(name), category->cls);
}

static PyObject *implementations(PyObject *module, PyObject *args)
{
    unsigned long long class_slots, category_slots;
    Py_ssize_t class_count, category_count;
    if (!PyArg_ParseTuple(args, "KnKn", &class_slots, &class_count, &category_slots,
                          &category_count))
        return NULL;
    PyObject *classes = PyDict_New(), *imps = PyDict_New();
    int status = classes && imps ? 0 : -1;
    for (Py_ssize_t i = 0; status == 0 && i < class_count; i++)
        status = add_class(classes, imps, ((Class *)class_slots)[i]);
    for (Py_ssize_t i = 0; status == 0 && i < category_count; i++)
        status = add_category(classes, imps, ((struct objc_category **)category_slots)[i]);
    PyObject *result = status == 0 ? PyTuple_Pack(2, classes, imps) : NULL;
    Py_XDECREF(classes);
    Py_XDECREF(imps);
    return result;
}

/* A contract's strings last as long as the image, which is for good. */
static bool make_strings_last(objcrt_contract *contract)
{
    const char **texts[] = {&contract->protocol, &contract->types, &contract->unsupported};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        if (!*texts[i])
            continue;
        char *copy = PyMem_RawMalloc(strlen(*texts[i]) + 1);
        if (!copy)
            return false;
        *texts[i] = memcpy(copy, *texts[i], strlen(*texts[i]) + 1);
    }
    return true;
}

static PyObject *declare(PyObject *module, PyObject *args)
{
    objcrt_contract contract = {.origin = OBJCRT_ORIGIN_DECLARED};
    objcrt_facts *facts = &contract.facts;
    unsigned long long imp, cls;
    const char *selector;
    int is_class_method;
    if (!PyArg_ParseTuple(args, "KsKzpzz(bb)(HHHH)", &imp, &selector, &cls, &contract.protocol,
                          &is_class_method, &contract.types, &contract.unsupported, &facts->result,
                          &facts->variadic, &facts->consumes, &facts->out, &facts->strong_out,
                          &facts->raw))
        return NULL;
    if (!make_strings_last(&contract))
        return PyErr_NoMemory();
    contract.imp = (IMP)imp;
    contract.selector = sel_registerName(selector);
    contract.owner = cls && is_class_method ? ((Class)cls)->isa : (Class)cls;
    contract.is_class_method = is_class_method;
    objcrt_contract_declare(&contract);
    Py_RETURN_NONE;
}

static PyObject *contract(PyObject *module, PyObject *args)
{
    unsigned long long address;
    const char *name;
    if (!PyArg_ParseTuple(args, "Ks", &address, &name))
        return NULL;
    Class cls = (Class)address;
    SEL selector = sel_registerName(name);
    IMP imp = NULL;
    for (Class each = cls; each && !imp; each = class_getSuperclass(each)) {
        Method *methods = class_copyMethodList(each, NULL); /* this asks no resolver */
        for (Method *method = methods; method && *method && !imp; method++)
            imp = method_getName(*method) == selector ? method_getImplementation(*method) : NULL;
        free(methods);
    }
    objcrt_contract found = objcrt_contract_for(imp, cls, selector);
    const objcrt_facts *facts = &found.facts;
    return Py_BuildValue("{sNsNszszsisisisisisi}", "is_declared",
                         PyBool_FromLong(found.origin == OBJCRT_ORIGIN_DECLARED), "has_imp",
                         PyBool_FromLong(found.imp != NULL), "types", found.types, "unsupported",
                         found.unsupported, "result", facts->result, "variadic", facts->variadic,
                         "consumes", facts->consumes, "out", facts->out, "strong_out",
                         facts->strong_out, "raw", facts->raw);
}

struct survey {
    PyObject *offsets;
    bool has_bitfields, holds_objects, failed;
};

/* An array counts as one field, as it does in clang's listing of a layout. */
static void survey_value(struct survey *survey, const objcrt_encoding *type, size_t offset,
                         bool is_listed)
{
    if (type->kind == OBJCRT_KIND_STRUCT || type->kind == OBJCRT_KIND_UNION) {
        for (objcrt_field field = {0}; objcrt_encoding_next_field(type, &field);)
            survey_value(survey, &field.type, offset + field.offset, is_listed);
        return;
    }
    objcrt_encoding element;
    if (type->kind == OBJCRT_KIND_ARRAY && objcrt_encoding_parse(type->inner.start, &element, NULL))
        survey_value(survey, &element, offset, false);
    survey->has_bitfields |= type->kind == OBJCRT_KIND_BITFIELD;
    survey->holds_objects |= type->kind == OBJCRT_KIND_OBJECT || type->kind == OBJCRT_KIND_BLOCK;
    if (is_listed && !survey->failed) {
        PyObject *number = PyLong_FromSize_t(offset);
        survey->failed = !number || PyList_Append(survey->offsets, number) < 0;
        Py_XDECREF(number);
    }
}

static PyObject *encoded_layout(PyObject *module, PyObject *encoding)
{
    const char *text = PyUnicode_AsUTF8(encoding);
    if (!text)
        return NULL;
    objcrt_encoding type;
    const char *end = objcrt_encoding_parse(text, &type, NULL);
    if (!end || *end || !type.is_complete)
        Py_RETURN_NONE;
    struct survey survey = {.offsets = PyList_New(0)};
    if (!survey.offsets)
        return NULL;
    survey_value(&survey, &type, 0, true);
    PyObject *result =
        survey.failed ? NULL
                      : Py_BuildValue("nnON", (Py_ssize_t)type.size, (Py_ssize_t)type.alignment,
                                      survey.has_bitfields ? Py_None : survey.offsets,
                                      PyBool_FromLong(survey.holds_objects));
    Py_DECREF(survey.offsets);
    return result;
}

int loading_add_declaration_functions(PyObject *module)
{
    static PyMethodDef functions[] = {
        {"implementations", implementations, METH_VARARGS, NULL},
        {"declare", declare, METH_VARARGS, NULL},
        {"contract", contract, METH_VARARGS, NULL},
        {"encoded_layout", encoded_layout, METH_O, NULL},
        {NULL, NULL, 0, NULL},
    };
    return PyModule_AddFunctions(module, functions);
}
