/* changes.c: swizzle(), and the native steps of scope(). */
#include "python/calls/calls.h"
#include "python/classes/classes.h"
#include "python/control/control.h"
#include "python/convert/convert.h"

#include <objc/objc-internal.h>
#include <objcrt/instances.h>
#include <objcrt/redefine.h>

struct side {
    SEL selector;
    Method method;
    Class owner;
};

/* Neither Python nor a user's compiled code is there to make up for a change of meaning. */
static bool is_ready_made(Method method)
{
    IMP imp = method_getImplementation(method);
    struct closure *closure = closure_of(imp);
    return closure ? closure->kind >= CLOSURE_GETTER : is_built_in((const void *)imp);
}

static int check_exchange(const struct side *a, const struct side *b)
{
    const char *types = method_getTypeEncoding(a->method);
    if (method_encodings_match(a->selector, types, b->selector, method_getTypeEncoding(b->method)) <
        0)
        return -1;
    const objcrt_signature *signature = signature_get(types);
    if (!is_ready_made(a->method) || !is_ready_made(b->method) ||
        (selector_role(a->selector) == selector_role(b->selector) &&
         selector_family(a->selector, signature) == selector_family(b->selector, signature)))
        return 0;
    PyErr_Format(PyExc_TypeError,
                 "%s and %s count references differently, so they cannot be swapped",
                 sel_getName(a->selector), sel_getName(b->selector));
    return -1;
}

static PyObject *swizzle(PyObject *module, PyObject *args)
{
    PyObject *type, *names[2];
    Class cls;
    if (!PyArg_ParseTuple(args, "OOO:swizzle", &type, &names[0], &names[1]))
        return NULL;
    if (class_from_python(type, &cls) < 0) {
        error_add_context("cannot swizzle %.200R and %.200R", names[0], names[1]);
        return NULL;
    }
    const char *first = name_from_python(names[0], "selector");
    const char *second = first ? name_from_python(names[1], "selector") : NULL;
    if (!second)
        return NULL;
    if (*first == '+' ? *second == '-' : *second == '+')
        return PyErr_Format(PyExc_TypeError, "cannot swap %s and %s: only one is a class method",
                            first, second);
    if (*first == '+')
        cls = cls->isa;

    struct side sides[2];
    for (struct side *side = sides; side < sides + 2; side++) {
        const char *name = side == sides ? first : second;
        side->selector = sel_registerName(name + (*name == '+' || *name == '-'));
        side->method = objcrt_find_method(cls, side->selector, &side->owner);
        if (!side->method)
            return error_no_method(cls, sel_getName(side->selector), nil);
    }
    if (check_exchange(&sides[0], &sides[1]) < 0)
        return NULL;

    /* An inherited method is first copied down, so that the superclass stays as it is. */
    for (struct side *side = sides; side < sides + 2; side++)
        if (side->owner != cls)
            class_addMethod(cls, side->selector, method_getImplementation(side->method),
                            method_getTypeEncoding(side->method));
    method_exchangeImplementations(objcrt_find_method(cls, sides[0].selector, NULL),
                                   objcrt_find_method(cls, sides[1].selector, NULL));
    Py_RETURN_NONE;
}

static int generation_from_python(PyObject *value, void *generation)
{
    long number = PyLong_AsLong(value);
    if (!PyErr_Occurred() && (number < 1 || number > OBJCRT_MAX_GENERATION))
        PyErr_Format(RuntimeFault, "scopes can be nested %d deep", OBJCRT_MAX_GENERATION - 1);
    *(unsigned *)generation = (unsigned)number;
    return !PyErr_Occurred();
}

static PyObject *scope_begin(PyObject *module, PyObject *argument)
{
    unsigned generation;
    if (!generation_from_python(argument, &generation))
        return NULL;
    objcrt_set_generation(generation);
    return PyLong_FromSize_t(objcrt_journal_mark());
}

/* Visitors cannot use Python, so they gather addresses here first. */
struct gathered {
    void **items;
    size_t count;
};

static bool gather(struct gathered *gathered, void *item)
{
    if (!(gathered->count & (gathered->count - 1))) {
        void **grown = realloc(gathered->items, (2 * gathered->count + 1) * sizeof *grown);
        if (!grown)
            return false;
        gathered->items = grown;
    }
    gathered->items[gathered->count++] = item;
    return true;
}

static void gather_survivor(id object, void *context)
{
    struct gathered *gathered = context;
    if (object_getClass(object) != box_class && gather(gathered, object) &&
        !_objc_rootTryRetain(object))
        gathered->count--;
}

static void gather_class(Class cls, void *context)
{
    gather(context, cls);
}

static PyObject *scope_survivors(PyObject *module, PyObject *argument)
{
    unsigned generation;
    struct gathered gathered = {NULL, 0};
    if (!generation_from_python(argument, &generation))
        return NULL;
    objcrt_each_instance(generation, gather_survivor, &gathered);
    PyObject *list = PyList_New(0);
    for (size_t i = 0; i < gathered.count; i++) {
        PyObject *object = list ? object_wrap(gathered.items[i]) : NULL;
        if (!object || PyList_Append(list, object) < 0)
            Py_CLEAR(list);
        _objc_rootRelease(gathered.items[i]); /* the proxy has a reference by now */
        Py_XDECREF(object);
    }
    free(gathered.items);
    return list;
}

/* Undoes the scope's changes, and returns the classes that it defined, newest first. */
static PyObject *scope_undo(PyObject *module, PyObject *argument)
{
    struct gathered gathered = {NULL, 0};
    size_t mark = PyLong_AsSize_t(argument);
    if (PyErr_Occurred())
        return NULL;
    objcrt_journal_classes(mark, gather_class, &gathered);
    objcrt_journal_rollback(mark);
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < gathered.count; i++) {
        PyObject *type = class_wrap(gathered.items[i]);
        if (!type || PyList_Append(list, type) < 0)
            Py_CLEAR(list);
        Py_XDECREF(type);
    }
    free(gathered.items);
    return guard_finish(list);
}

static PyObject *scope_end(PyObject *module, PyObject *argument)
{
    unsigned generation;
    if (!generation_from_python(argument, &generation))
        return NULL;
    objcrt_merge_generations(generation - 1);
    Py_RETURN_NONE;
}

/* Returns whether the class is still to be disposed of later. */
static PyObject *scope_discard(PyObject *module, PyObject *value)
{
    ClassObject *type = (ClassObject *)value;
    if (!is_class(value) || !type->cls || type->may_be_stored || class_getImageName(type->cls))
        Py_RETURN_FALSE;
    if (class_is_in_use(type->cls) || objcrt_class_dispose_obstacle(type->cls))
        Py_RETURN_TRUE;
    return guard_apply(objc_disposeClassPair, type->cls) < 0 ? NULL : Py_NewRef(Py_False);
}

int changes_init(PyObject *module)
{
    static PyMethodDef functions[] = {
        {"swizzle", swizzle, METH_VARARGS,
         "swizzle(cls, a, b, /)\n--\n\n"
         "Exchanges the implementations of two methods, in this class and its subclasses only.\n\n"
         "A selector that begins with + names a class method."},
        {"scope_begin", scope_begin, METH_O, NULL},
        {"scope_survivors", scope_survivors, METH_O, NULL},
        {"scope_undo", scope_undo, METH_O, NULL},
        {"scope_end", scope_end, METH_O, NULL},
        {"scope_discard", scope_discard, METH_O, NULL},
        {0}};
    return PyModule_AddFunctions(module, functions);
}
