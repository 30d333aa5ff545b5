/* classes.c: finding, inspecting and making classes, and their ivars. */
#include "python/capi/capi.h"
#include "python/classes/class.h"
#include "python/classes/disposal.h"
#include "python/convert/imp.h"
#include "python/support/compat.h"
#include "python/support/errors.h"
#include "python/support/names.h"

#include <objc/objc-internal.h>
#include <objcrt/abi.h>
#include <objcrt/encoding.h>
#include <objcrt/lookup.h>
#include <objcrt/redefine.h>

/* Alignments above a page's are certainly a size given in place of its logarithm. */
enum { LARGEST_LOG2_ALIGNMENT = 12 };

static int check_not_meta(struct call *call)
{
    if (!class_isMetaClass(call->argv[0].cls))
        return 0;
    return call_refuse(call, PyExc_TypeError, "%s is a metaclass; give the class itself",
                       class_getName(call->argv[0].cls));
}

static int check_superclass(struct call *call)
{
    if (class_depth(call->argv[0].cls) >= OBJCRT_MAX_HIERARCHY_DEPTH)
        return call_refuse(call, PyExc_ValueError, "a hierarchy may be at most %d classes deep",
                           OBJCRT_MAX_HIERARCHY_DEPTH);
    return check_not_meta(call);
}

static PyObject *allocate_pair(struct call *call)
{
    PyObject *type = call_and_wrap(call);
    if (type != NULL && type != Py_None)
        class_set_under_construction(type, true);
    return type;
}

static int check_under_construction(struct call *call)
{
    if (check_not_meta(call) < 0)
        return -1;
    if (class_is_under_construction(call->args[0]))
        return 0;
    return call_refuse(call, PyExc_ValueError, "class %s is already registered",
                       class_getName(call->argv[0].cls));
}

static PyObject *register_pair(struct call *call)
{
    PyObject *result = call_and_wrap(call);
    if (result != NULL)
        class_set_under_construction(call->args[0], false);
    return result;
}

static PyObject *dispose_pair(struct call *call)
{
    const char *obstacle;
    int status = class_dispose(call->args[0], &obstacle);
    if (status > 0)
        call_refuse(call, RuntimeFault, "cannot dispose of class %s: %s",
                    class_getName(call->argv[0].cls), obstacle);
    return status != 0 ? NULL : Py_NewRef(Py_None);
}

static int check_duplicate(struct call *call)
{
    if (objc_lookUpClass(call->argv[1].text) != Nil)
        return call_refuse(call, PyExc_ValueError, "there is already a class named %s",
                           call->argv[1].text);
    if (opaque_ancestor(call->argv[0].cls) == call->argv[0].cls)
        return call_refuse(call, PyExc_TypeError, "the built-in class %s cannot be duplicated",
                           class_getName(call->argv[0].cls));
    return check_not_meta(call);
}

static int check_new_superclass(struct call *call)
{
    Class cls = call->argv[0].cls, new = call->argv[1].cls, old = class_getSuperclass(cls);
    const char *obstacle = NULL;
    if (objcrt_class_descends_from(new, cls))
        obstacle = "that would make a superclass loop";
    else if (class_isMetaClass(cls) || class_isMetaClass(new))
        obstacle = "a metaclass follows its class";
    else if (old == Nil)
        obstacle = "a root class stays one";
    else if (class_depth(new) >= OBJCRT_MAX_HIERARCHY_DEPTH)
        obstacle = "the hierarchy would be too deep";
    if (obstacle != NULL)
        return call_refuse(call, PyExc_ValueError, "%s cannot become the superclass of %s: %s",
                           class_getName(new), class_getName(cls), obstacle);
    obstacle = layout_obstacle(new, old);
    if (obstacle == NULL)
        return 0;
    return call_refuse(call, PyExc_TypeError, "%s cannot replace %s as the superclass of %s: %s",
                       class_getName(new), class_getName(old), class_getName(cls), obstacle);
}

static int set_bases(PyObject *type, PyObject *bases)
{
    PyObject *name = PyUnicode_FromString("__bases__");
    int status = name != NULL ? PyType_Type.tp_setattro(type, name, bases) : -1;
    Py_XDECREF(name);
    return status;
}

/* The type follows, so that isinstance and Python's own attributes agree with the runtime. Either
 * may refuse, and Python's change is the one that is easy to take back. */
static PyObject *set_superclass(struct call *call)
{
    PyObject *type = call->args[0], *old = Py_NewRef(((PyTypeObject *)type)->tp_bases);
    PyObject *bases = PySequence_List(old), *result = NULL;
    for (Py_ssize_t i = 0; bases != NULL && i < PyList_GET_SIZE(bases); i++)
        if (is_class(PyList_GET_ITEM(bases, i)))
            PyList_SetItem(bases, i, Py_NewRef(call->args[1]));
    if (bases != NULL)
        Py_SETREF(bases, PyList_AsTuple(bases));
    if (bases != NULL && set_bases(type, bases) == 0 && (result = call_and_wrap(call)) == NULL) {
        PyObject *error = PyErr_GetRaisedException();
        set_bases(type, old);
        PyErr_SetRaisedException(error);
    }
    Py_XDECREF(bases);
    Py_DECREF(old);
    return result;
}

static int check_ivar(struct call *call)
{
    const char *name = call->argv[1].text, *types = call->argv[4].text;
    size_t size = call->argv[2].bits, log2_alignment = call->argv[3].bits;
    objcrt_encoding type;
    objcrt_encoding_error error;
    const char *rest = objcrt_encoding_parse(types, &type, &error);
    if (rest == NULL || *rest != '\0')
        return call_refuse(call, PyExc_ValueError, "ivar %s: %s", name,
                           rest == NULL ? error.message : "the encoding holds more than one type");
    if (size < type.size)
        return call_refuse(call, PyExc_ValueError, "ivar %s: \"%s\" needs %zu bytes, not %zu", name,
                           types, type.size, size);
    if (log2_alignment > LARGEST_LOG2_ALIGNMENT)
        return call_refuse(call, PyExc_OverflowError,
                           "ivar %s: the alignment is a base 2 logarithm, and at most %d", name,
                           LARGEST_LOG2_ALIGNMENT);
    /* C would accept a misaligned pointer, and then fail at an atomic or weak access. */
    while (((size_t)1 << call->argv[3].bits) < type.alignment)
        call->argv[3].bits++;
    return 0;
}

static int check_layout(struct call *call)
{
    char *layout = NULL;
    if (call->args[1] != Py_None && PyBytes_AsStringAndSize(call->args[1], &layout, NULL) < 0)
        return -1;
    call->argv[1].text = layout;
    return check_under_construction(call);
}

/* Until its image loads, a future class is only an address. */
static PyObject *future_class(struct call *call)
{
    if (call_runtime(call) < 0)
        return NULL;
    return _class_isFutureClass(call->result.cls) ? PyLong_FromVoidPtr(call->result.pointer)
                                                  : class_wrap(call->result.cls);
}

static PyObject *cache_entries(struct call *call)
{
    int count = 0;
    objc_imp_cache_entry *entries = class_copyImpCache(call->argv[0].cls, &count);
    PyObject *list = PyList_New(0);
    for (int i = 0; list != NULL && i < count; i++) {
        Class owner = call->argv[0].cls;
        objcrt_find_method(owner, entries[i].sel, &owner);
        list_append_new(&list,
                        Py_BuildValue("NN", selector_wrap(entries[i].sel),
                                      imp_wrap_from(owner, entries[i].sel, entries[i].imp, NULL)));
    }
    free(entries);
    return list;
}

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

const struct entry class_entries[] = {
    {NATIVE(objc_getClass), "Class(text? name)",
     "The class of this name, after asking the getClass hook; or None.", .runs_code = true},
    {NATIVE(objc_lookUpClass), "Class(text? name)", "The class of this name, or None.",
     .runs_code = true},
    {NATIVE(objc_getMetaClass), "Class(text? name)", "The metaclass of this name, or None.",
     .runs_code = true},
    {NATIVE(objc_getRequiredClass), "Class(text name)",
     "The class of this name. Raises RuntimeFault if there is none.", .runs_code = true},
    {NATIVE(objc_getFutureClass), "Class(name name)",
     "The class of this name, or the address that it will have once its image loads.",
     .body = future_class, .runs_code = true},
    {NATIVE(objc_copyClassList), "Class[]()", "Every registered class."},
    {ADAPTED(objc_getClassList, objc_copyClassList), "Class[]()", "Every registered class."},

    {NATIVE(class_getName), "text(Class? cls)", "The class's name; \"nil\" for None."},
    {NATIVE(class_isMetaClass), "bool(Class? cls)", "Whether the class is a metaclass."},
    {NATIVE(class_getSuperclass), "Class(Class? cls)", "The superclass; None for a root class."},
    {NATIVE(class_setSuperclass), "Class(Class cls, Registered superclass)",
     "Changes the superclass to one with a compatible layout, and returns the old one.",
     check_new_superclass, set_superclass, .runs_code = true},
    {NATIVE(class_getVersion), "int(Class? cls)", "The class's version number."},
    {NATIVE(class_setVersion), "void(Class cls, int version)", "Sets the class's version number."},
    {NATIVE(class_getInstanceSize), "size(Class? cls)", "The bytes in an instance, isa included."},
    {NATIVE(class_copyImpCache), "cached[](Class cls)", "What is in the class's method cache.",
     .body = cache_entries},
    {NATIVE(objcrt_class_seal), "bool(Registered cls)",
     "Gives the class a constant, collision-free cache, which lasts until one of its methods "
     "changes. Gives False if no such table can be found.",
     .runs_code = true},
    {NATIVE(objcrt_class_is_sealed), "bool(Class cls)", "Whether the class has a constant cache."},
    {NATIVE(_objc_flush_caches), "void(Class? cls)",
     "Empties the caches of a class and its subclasses, or for None, of every class."},

    {NATIVE(objc_allocateClassPair), "Class(Registered? superclass, name name, size= extraBytes)",
     "Starts a class and its metaclass. Gives None if the name is taken.", check_superclass,
     allocate_pair, .runs_code = true},
    {NATIVE(objc_registerClassPair), "void(Class cls)", "Finishes a class, and makes it usable.",
     check_under_construction, register_pair},
    {NATIVE(objc_disposeClassPair), "void(Doomed cls)",
     "Frees a class made at run time. Raises RuntimeFault if it has instances or subclasses.",
     check_not_meta, dispose_pair, .runs_code = true},
    {NATIVE(objc_duplicateClass), "Class(Registered original, name name, size= extraBytes)",
     "Registers a copy of a class, which shares its metaclass.", check_duplicate},

    {NATIVE(class_addIvar),
     "bool(Class cls, name name, size size, unsigned alignment, types types)",
     "Adds an ivar; `alignment` is a base 2 logarithm. Gives False once the class is registered.",
     check_ivar},
    {NATIVE(class_getInstanceVariable), "Ivar?(Class? cls, text? name)",
     "The ivar of this name, in the class or a superclass."},
    {NATIVE(class_getClassVariable), "Ivar?(Class? cls, text? name)",
     "The ivar of this name in the metaclass."},
    {NATIVE(class_copyIvarList), "Ivar[](Class? cls)", "The ivars that the class itself declares."},
    {NATIVE(class_getIvarLayout), "bytes?(Class? cls)", "Which of the class's words are strong."},
    {NATIVE(class_getWeakIvarLayout), "bytes?(Class? cls)", "Which of the class's words are weak."},
    {NATIVE(class_setIvarLayout), "void(Class cls, bytes? layout)",
     "Sets the strong layout of a class that is not registered yet.", check_layout},
    {NATIVE(class_setWeakIvarLayout), "void(Class cls, bytes? layout)",
     "Sets the weak layout of a class that is not registered yet.", check_layout},
    {NATIVE(ivar_getName), "text?(Ivar? ivar)", "The ivar's name."},
    {NATIVE(ivar_getTypeEncoding), "text?(Ivar? ivar)", "The ivar's type encoding."},
    {NATIVE(ivar_getOffset), "long(Ivar? ivar)", "The ivar's distance from the isa, in bytes."},

    {NATIVE(objc_copyImageNames), "text[]()", "The path of each loaded Objective-C image."},
    {NATIVE(class_getImageName), "text?(Class? cls)",
     "The path of the class's image; None for a class made at run time.", .runs_code = true},
    {NATIVE(objc_copyClassNamesForImage), "text[](text? image)",
     "The names of the classes in the image at this path."},
    {NATIVE(objc_copyClassesForImage), "Class[](text? image)",
     "The classes in the image at this path."},
    {NATIVE(objc_loadClassref), "Class(address reference)",
     "Reads a class reference, calling its stub if it has one.", .runs_code = true},
    {NATIVE(_objc_realizeClassFromSwift), "Class(address cls, address? previously)",
     "Realizes class data that no image lists.", .runs_code = true},
    {NULL},
};
