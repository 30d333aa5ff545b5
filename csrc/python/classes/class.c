#include "python/classes/class.h"

#include "python/classes/built_in.h"
#include "python/classes/mixins.h"
#include "python/classes/remains.h"
#include "python/control/deferred_work.h"
#include "python/control/guard.h"
#include "python/support/compat.h"
#include "python/support/errors.h"
#include "python/support/lock.h"
#include "python/support/module_parts.h"
#include "python/support/names.h"

#include <objcrt/abi.h>
#include <objcrt/define.h>
#include <objcrt/foundation.h>
#include <objcrt/lookup.h>
#include <objcrt/table.h>

objcrt_table class_types;
struct instance_parts instance_parts;

bool class_may_disguise(ClassObject *type)
{
    uint64_t epoch = __atomic_load_n(&objcrt_class_epoch, __ATOMIC_ACQUIRE);
    if (load_relaxed(&type->undisguised_epoch) == epoch)
        return false;
    if (class_overrides(type->cls, OBJCRT_SEL("class")))
        return true;
    store_relaxed(&type->undisguised_epoch, epoch);
    return false;
}

ClassObject *class_make_type(PyTypeObject *metatype, PyObject *args, PyObject *keywords)
{
    PyTypeObject *made = (PyTypeObject *)PyType_Type.tp_new(metatype, args, keywords);
    if (!made)
        return NULL;
    if (made->tp_basicsize != instance_parts.base->tp_basicsize || made->tp_itemsize) {
        PyErr_Format(PyExc_TypeError,
                     "%s cannot have __slots__ or a base with fields of its own, which would not "
                     "outlive a proxy; declare an objc_ivar",
                     made->tp_name);
        Py_DECREF(made);
        return NULL;
    }
    ClassObject *type = (ClassObject *)made;
    PyObject *del = PyUnicode_InternFromString("__del__");
    PyObject *finalizer = del ? _PyType_LookupRef(made, del) : NULL;
    type->python_finalizer = finalizer ? made->tp_finalize : NULL;
    Py_XDECREF(finalizer);
    Py_XDECREF(del);
    made->tp_vectorcall = metatype == &ObjCClass_Type ? instance_parts.construct : NULL;
    made->tp_finalize = instance_parts.finalize;
    made->tp_dealloc = instance_parts.dealloc;
    return type;
}

bool class_publish(ClassObject *type, Class cls)
{
    tables_lock();
    bool is_disposed = class_is_disposed_locked(cls);
    if (!is_disposed && !objcrt_map_get(&class_types, cls)) {
        type->cls = cls;
        objcrt_map_set(&class_types, cls, Py_NewRef(type));
    }
    tables_unlock();
    return !is_disposed;
}

PyObject *class_known_type(Class cls)
{
    tables_lock();
    PyObject *type = Py_XNewRef(objcrt_map_get(&class_types, cls));
    tables_unlock();
    return type;
}

static enum class_kind own_kind(Class cls)
{
    const char *name = objcrt_class_name(cls);
    if (class_isMetaClass(cls))
        return CLASS_META;
    if (!class_is_built_in(cls))
        return CLASS_PLAIN;
    if (strcmp(name, "NSBlock") == 0)
        return CLASS_BLOCK;
    if (strcmp(name, "Protocol") == 0 || strcmp(name, "__IncompleteProtocol") == 0)
        return CLASS_PROTOCOL;
    return cls == instance_parts.box || cls == instance_parts.enum_box ? CLASS_BOX : CLASS_PLAIN;
}

static int make_and_publish(Class cls, PyObject *base)
{
    enum class_kind kind = own_kind(cls);
    PyObject *mixin = kind == CLASS_BLOCK   ? Py_NewRef(instance_parts.block)
                      : kind == CLASS_PLAIN ? foundation_mixin(cls)
                                            : NULL;
    if (!mixin && PyErr_Occurred())
        return -1;
    if (kind == CLASS_PLAIN)
        kind = mixin ? CLASS_FOUNDATION : is_class(base) ? ((ClassObject *)base)->kind : kind;
    PyObject *args = Py_BuildValue("NN{ss}", PyUnicode_FromFormat("%s", objcrt_class_name(cls)),
                                   mixin ? PyTuple_Pack(2, mixin, base) : PyTuple_Pack(1, base),
                                   "__module__", "pyobjrt");
    Py_XDECREF(mixin);
    ClassObject *type =
        args ? class_make_type(is_class(base) ? Py_TYPE(base) : &ObjCClass_Type, args, NULL) : NULL;
    Py_XDECREF(args);
    if (!type)
        return -1;
    type->kind = kind;
    bool is_published = class_publish(type, cls);
    if (!is_published)
        PyErr_Format(RuntimeFault, "class %s has been disposed of", objcrt_class_name(cls));
    Py_DECREF(type);
    return is_published ? 0 : -1;
}

/* Ancestors come first, in a loop, as a hierarchy may be thousands deep. */
PyObject *class_wrap(Class cls)
{
    if (!cls)
        Py_RETURN_NONE;
    PyObject *type;
    while (!(type = class_known_type(cls))) {
        Class unknown = cls;
        PyObject *base = NULL;
        while (unknown->superclass && !(base = class_known_type(unknown->superclass)))
            unknown = unknown->superclass;
        int status = make_and_publish(unknown, base ? base : (PyObject *)instance_parts.base);
        Py_XDECREF(base);
        if (status < 0)
            return NULL;
    }
    return type;
}

void class_note_stored(Class cls)
{
    tables_lock();
    ClassObject *type = objcrt_map_get(&class_types, cls);
    if (type)
        type->may_be_stored = true;
    tables_unlock();
}

void class_note_disposed(Class cls)
{
    Class pair[] = {cls, cls->isa};
    for (int i = 0; i < 2; i++) {
        tables_lock();
        ClassObject *type = objcrt_map_remove(&class_types, pair[i]);
        if (type) {
            type->is_disposed = true;
            store_relaxed(&type->cls, Nil);
        }
        tables_unlock();
        if (type)
            defer_work(deferred_decref, type);
    }
}

int class_from_python(PyObject *value, Class *cls)
{
    if (!is_class(value)) {
        PyErr_Format(PyExc_TypeError, "expected an Objective-C class, not %s",
                     value == Py_None ? "None (Nil)" : Py_TYPE(value)->tp_name);
        return -1;
    }
    ClassObject *type = (ClassObject *)value;
    *cls = __atomic_load_n(&type->cls, __ATOMIC_SEQ_CST);
    if (!*cls)
        PyErr_Format(RuntimeFault, "class %s %s", type->heap.ht_type.tp_name,
                     type->is_disposed ? "has been disposed of" : "is not registered yet");
    return *cls ? 0 : -1;
}

int class_check_usable(ClassObject *type)
{
    Class cls;
    if (class_from_python((PyObject *)type, &cls) < 0)
        return -1;
    if (type->is_under_construction)
        PyErr_Format(RuntimeFault, "class %s is not registered yet; call objc_registerClassPair",
                     type->heap.ht_type.tp_name);
    return type->is_under_construction ? -1 : 0;
}

void class_set_under_construction(PyObject *type, bool under_construction)
{
    ((ClassObject *)type)->is_under_construction = under_construction;
}

bool class_is_under_construction(PyObject *type)
{
    return ((ClassObject *)type)->is_under_construction;
}

bool class_may_be_stored(PyObject *type)
{
    ClassObject *self = (ClassObject *)type;
    tables_lock();
    ClassObject *meta = self->cls ? objcrt_map_get(&class_types, self->cls->isa) : NULL;
    bool may_be_stored = self->may_be_stored || (meta && meta->may_be_stored);
    tables_unlock();
    return may_be_stored;
}

bool class_is_in_use(Class cls)
{
    tables_lock();
    ClassObject *type = objcrt_map_get(&class_types, cls),
                *meta = objcrt_map_get(&class_types, cls->isa);
    bool is_in_use = (type && __atomic_load_n(&type->busy, __ATOMIC_SEQ_CST)) ||
                     (meta && __atomic_load_n(&meta->busy, __ATOMIC_SEQ_CST));
    tables_unlock();
    return is_in_use;
}

struct lookup {
    const char *name;
    Class cls;
};

static void look_up(void *context)
{
    struct lookup *lookup = context;
    lookup->cls = objc_getClass(lookup->name);
}

PyObject *class_named(PyObject *name)
{
    struct lookup lookup = {name_from_python(name, "class name"), Nil};
    class_lookup_open();
    PyObject *type =
        !lookup.name || guard_call(look_up, &lookup) < 0 ? NULL : class_wrap_found(lookup.cls);
    class_lookup_close();
    if (type == Py_None)
        Py_SETREF(type, PyErr_Format(PyExc_NameError, "there is no Objective-C class named %.200R",
                                     name));
    return type;
}

static PyObject *class_repr(ClassObject *self)
{
    return PyUnicode_FromFormat("<%s%s %s>", self->is_disposed ? "disposed " : "",
                                self->kind == CLASS_META ? "metaclass" : "class",
                                self->heap.ht_type.tp_name);
}

static int class_traverse(ClassObject *self, visitproc visit, void *arg)
{
    Py_VISIT(self->claim);
    return PyType_Type.tp_traverse((PyObject *)self, visit, arg);
}

static void class_dealloc(ClassObject *self)
{
    struct remains *remains = self->remains;
    PyObject *cached_methods = self->cached_methods;
    PyType_Type.tp_dealloc((PyObject *)self);
    Py_XDECREF(cached_methods);
    if (remains)
        remains_release(remains);
}

PyTypeObject ObjCClass_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt.ObjCClass",
    .tp_doc = "ObjCClass(name)\n--\n\n"
              "The class that has this name now. Every class and metaclass is an ObjCClass.",
    .tp_basicsize = sizeof(ClassObject),
    .tp_flags = Py_TPFLAGS_BASETYPE | Py_TPFLAGS_HAVE_GC,
    .tp_traverse = (traverseproc)class_traverse,
    .tp_dealloc = (destructor)class_dealloc,
    .tp_repr = (reprfunc)class_repr,
};

int classes_init(PyObject *module)
{
    built_in_init();
    ObjCClass_Type.tp_base = &PyType_Type;
    ObjCClass_Type.tp_clear = PyType_Type.tp_clear;
    if (PyModule_AddType(module, &ObjCClass_Type) < 0)
        return -1;
    PyObject *root = class_wrap(OBJCRT_CLASS(NSObject));
    int status = PyModule_AddObjectRef(module, "NSObject", root);
    Py_XDECREF(root);
    return status;
}
