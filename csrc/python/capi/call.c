/* call.c: turning a table entry into a Python function, and calling it. */
#include "python/capi/capi.h"
#include "python/classes/remains.h"
#include "python/control/guard.h"
#include "python/objects/keep.h"
#include "python/support/errors.h"

#include <objc/objc-internal.h>

struct parameter {
    const struct kind *kind;
    const char *name;
    int name_length;
    bool is_nullable, is_optional, is_list;
};

/* The state of a module of its own, which is the function's __self__. That is the one kind of self
 * with which a built-in function still looks, and is called, like a plain one. */
struct function {
    const struct entry *entry;
    PyMethodDef definition;
    struct parameter result, parameters[MOST_PARAMETERS];
    size_t required, count;
    bool is_variadic;
};

int call_refuse(const struct call *call, PyObject *type, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    PyObject *cause = PyUnicode_FromFormatV(format, arguments);
    va_end(arguments);
    if (cause != NULL)
        PyErr_Format(type, "%s(): %U", call->function->entry->name, cause);
    Py_XDECREF(cause);
    return -1;
}

/* Every kind is passed and returned in one integer register, so one type of call serves all. */
static void invoke(void *context)
{
    typedef uintptr_t bits;
    struct call *call = context;
    const word *argv = call->argv;
    bits (*native)(bits, bits, bits, bits, bits, bits) =
        (bits(*)(bits, bits, bits, bits, bits, bits))call->function->entry->native;
    call->result.bits =
        native(argv[0].bits, argv[1].bits, argv[2].bits, argv[3].bits, argv[4].bits, argv[5].bits);
    if (call->function->result.kind->is_borrowed)
        call->result.object = objc_retain(call->result.object);
}

int call_runtime(struct call *call)
{
    return (call->function->entry->runs_code ? guard_call : guard_call_leaf)(invoke, call);
}

static PyObject *wrap_list(const struct call *call, const struct kind *kind, word *items)
{
    PyObject *list = PyList_New(0);
    for (word *item = items; list != NULL && item != NULL && item->bits != 0; item++) {
        PyObject *value = kind->to_python(*item, call);
        if (value == Py_None)
            Py_DECREF(value); /* a class that has just been disposed of */
        else
            list_append_new(&list, value);
    }
    free(items);
    return list;
}

PyObject *call_and_wrap(struct call *call)
{
    const struct parameter *result = &call->function->result;
    if (call_runtime(call) < 0) {
        if (result->kind->is_borrowed)
            guard_release(call->result.object);
        return NULL;
    }
    return result->is_list ? wrap_list(call, result->kind, call->result.pointer)
                           : result->kind->to_python(call->result, call);
}

static int convert_arguments(struct call *call)
{
    const struct function *function = call->function;
    if (call->count < function->required ||
        (call->count > function->count && !function->is_variadic))
        return call_refuse(
            call, PyExc_TypeError, "takes %s%zu arguments, but was given %zu: %s",
            function->required < function->count || function->is_variadic ? "at least " : "",
            function->required, call->count, function->entry->signature);
    for (size_t i = 0; i < call->count && i < function->count; i++) {
        const struct parameter *parameter = &function->parameters[i];
        PyObject *value = call->args[i];
        if (value == Py_None && parameter->is_nullable)
            continue;
        if (value == Py_None)
            PyErr_SetString(PyExc_TypeError, "it cannot be None (nil)");
        else if (parameter->kind->from_python(value, &call->argv[i], call) == 0)
            continue;
        char name[32];
        snprintf(name, sizeof(name), "%.*s", parameter->name_length, parameter->name);
        error_add_context("%s() argument '%s'", function->entry->name, name);
        return -1;
    }
    return 0;
}

static PyObject *call_function(PyObject *self, PyObject *const *args, Py_ssize_t count)
{
    struct call call = {PyModule_GetState(self), args, (size_t)count, .keep = KEEP_INIT};
    const struct entry *entry = call.function->entry;
    PyObject *result = NULL;
    bool finds_class = call.function->result.kind->is_class;
    if (finds_class)
        class_lookup_open();
    if (convert_arguments(&call) == 0 && (entry->check == NULL || entry->check(&call) == 0))
        result = entry->body != NULL ? entry->body(&call) : call_and_wrap(&call);
    if (finds_class)
        class_lookup_close();
    if (call.keep.count != 0)
        keep_clear(&call.keep);
    return result;
}

/* Reading signatures. */

static const char *parse_parameter(const char *text, struct parameter *parameter)
{
    size_t length = strcspn(text, "?=[( ");
    parameter->kind = kind_named(text, length);
    text += length;
    size_t marks = strspn(text, "?=[]");
    parameter->is_nullable = memchr(text, '?', marks) != NULL;
    parameter->is_optional = memchr(text, '=', marks) != NULL;
    parameter->is_list = memchr(text, '[', marks) != NULL;
    text += marks + (text[marks] == ' ');
    parameter->name = text;
    parameter->name_length = (int)strcspn(text, "(,)");
    text += parameter->name_length;
    return text + strspn(text, "(, ");
}

static bool parse_signature(const char *text, struct function *function)
{
    text = parse_parameter(text, &function->result);
    while (*text != ')' && *text != '.' && function->count < MOST_PARAMETERS) {
        struct parameter *parameter = &function->parameters[function->count++];
        text = parse_parameter(text, parameter);
        function->required += !parameter->is_optional;
        if (parameter->kind == NULL || parameter->kind->from_python == NULL)
            return false;
    }
    function->is_variadic = *text == '.';
    return function->result.kind != NULL;
}

static void print_parameters(FILE *out, const struct function *function, bool annotated)
{
    for (size_t i = 0; i < function->count; i++) {
        const struct parameter *parameter = &function->parameters[i];
        bool is_nullable = parameter->is_nullable && strcmp(parameter->kind->accepts, "Any") != 0;
        fprintf(out, "%.*s", parameter->name_length, parameter->name);
        if (annotated)
            fprintf(out, ": %s%s", parameter->kind->accepts, is_nullable ? " | None" : "");
        if (parameter->is_optional)
            fprintf(out, annotated ? " = %s" : "=%s", parameter->is_nullable ? "None" : "0");
        fputs(i + 1 < function->count ? ", " : ", /", out);
    }
    if (function->is_variadic)
        fputs(annotated ? ", *args: Any" : ", *args", out);
}

/* A signature for inspect, the entry's text, and a signature with types. It is never freed. */
static char *write_doc(const struct function *function)
{
    const struct parameter *result = &function->result;
    char *doc = NULL;
    size_t size;
    FILE *out = open_memstream(&doc, &size);
    if (out == NULL)
        return NULL;
    fprintf(out, "%s(", function->entry->name);
    print_parameters(out, function, false);
    fprintf(out, ")\n--\n\n%s\n\n(", function->entry->doc);
    print_parameters(out, function, true);
    fprintf(out, result->is_list ? ") -> list[%s]%s" : ") -> %s%s", result->kind->gives,
            result->is_nullable ? " | None" : "");
    fclose(out);
    return doc;
}

int function_add(PyObject *module, const struct entry *entry)
{
    static PyModuleDef holder = {PyModuleDef_HEAD_INIT, .m_name = "pyobjrt.runtime",
                                 .m_size = sizeof(struct function)};
    PyObject *self = PyModule_Create(&holder);
    if (self == NULL)
        return -1;
    struct function *function = PyModule_GetState(self);
    function->entry = entry;
    if (!parse_signature(entry->signature, function)) {
        PyErr_Format(PyExc_SystemError, "%s has a malformed signature", entry->name);
        return -1;
    }
    function->definition = (PyMethodDef){entry->name, BRIDGE_FUNCTION(call_function), METH_FASTCALL,
                                         write_doc(function)};
    /* The function reads its definition while it is being freed, so `self` is never let go. */
    PyObject *name = PyModule_GetNameObject(self);
    PyObject *callable = PyCFunction_NewEx(&function->definition, self, name);
    int status = PyModule_AddObjectRef(module, entry->name, callable);
    Py_XDECREF(callable);
    Py_XDECREF(name);
    return status;
}
