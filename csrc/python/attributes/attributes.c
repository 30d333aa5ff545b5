#include "python/attributes/attributes.h"

#include "python/attributes/descriptors.h"
#include "python/attributes/inline_cache.h"
#include "python/attributes/instance_dict.h"
#include "python/attributes/members.h"
#include "python/attributes/missing.h"
#include "python/calls/bound.h"
#include "python/calls/message.h"
#include "python/calls/send.h"
#include "python/calls/site.h"
#include "python/classes/class.h"
#include "python/control/thread.h"
#include "python/convert/block.h"
#include "python/convert/storage.h"
#include "python/objects/ivar.h"
#include "python/objects/keep.h"
#include "python/objects/pin.h"
#include "python/objects/proxy.h"
#include "python/objects/unwrap.h"
#include "python/support/compat.h"
#include "python/support/encodings.h"
#include "python/support/errors.h"
#include "python/support/names.h"

#include <objc/objc-internal.h>
#include <objcrt/abi.h>
#include <objcrt/foundation.h>
#include <objcrt/signature.h>

static int ivar_storage(Ivar ivar, id object, struct storage *storage)
{
    const char *encoding = ivar_getTypeEncoding(ivar);
    *storage = (struct storage){type_get(encoding ? encoding : ""), ivar_getOffset(ivar), 0};
    if (!storage->type)
        return -1;
    if (storage->type->size > ivar->size) {
        PyErr_Format(PyExc_TypeError, "its type '%s' does not fit in its %u bytes", encoding,
                     ivar->size);
        return -1;
    }
    if (type_is_object(storage->type)) {
        objc_ivar_memory_management_t management =
            _class_getIvarMemoryManagement(object_getClass(object), ivar);
        storage->ownership = management == objc_ivar_memoryStrong ? OWNS_STRONG
                             : management == objc_ivar_memoryWeak ? OWNS_WEAK
                                                                  : OWNS_UNRETAINED;
    }
    return 0;
}

static bool holds_objects(const objcrt_type *type)
{
    for (size_t i = 0; type->members && i < type->count; i++)
        if (holds_objects(type->members[i].type))
            return true;
    return type->kind == OBJCRT_KIND_ARRAY ? holds_objects(type->element) : type_is_object(type);
}

static bool is_compiled(Ivar ivar, Class cls)
{
    const char *name = ivar_getName(ivar);
    while (cls->superclass && class_getInstanceVariable(cls->superclass, name) == ivar)
        cls = cls->superclass;
    return class_getImageName(cls) != NULL;
}

/* An ivar's encoding tells neither a block's signature nor what a struct owns. */
static int check_compiled_store(Ivar ivar, id object, const objcrt_type *type, PyObject *value)
{
    if (type->kind == OBJCRT_KIND_OBJECT || !holds_objects(type) ||
        !is_compiled(ivar, object_getClass(object)))
        return 0;
    if (type->kind == OBJCRT_KIND_BLOCK)
        return block_check_described(type, value);
    PyErr_SetString(PyExc_TypeError, "it holds objects, which only its own code can count");
    return -1;
}

/* Reads the ivar if the value is null, and otherwise writes it and returns None. */
static PyObject *access_ivar(Ivar ivar, PyObject *receiver, PyObject *value)
{
    struct keep keep = KEEP_INIT;
    struct storage storage;
    id object;
    PyObject *result = NULL;
    if (receiver_hold(receiver, &object, &keep) == 0 && ivar_storage(ivar, object, &storage) == 0 &&
        (!value || check_compiled_store(ivar, object, storage.type, value) == 0))
        result = !value                                     ? storage_get(&storage, object)
                 : storage_set(&storage, object, value) < 0 ? NULL
                                                            : Py_NewRef(Py_None);
    if (!result)
        error_add_context("ivar %s.%s", Py_TYPE(receiver)->tp_name, ivar_getName(ivar));
    keep_clear(&keep);
    return result;
}

PyObject *member_get(const struct member *member, PyObject *receiver, Class start)
{
    if (member->kind == MEMBER_METHOD)
        return message_bind(member->message, receiver, start, NULL);
    if (member->kind == MEMBER_PROPERTY)
        return send_message(receiver, start, member->message->selector, NULL, 0);
    return access_ivar(member->ivar, receiver, NULL);
}

static int member_set(const struct member *member, PyObject *receiver, PyObject *name,
                      PyObject *value)
{
    PyObject *result = NULL;
    if (!value)
        PyErr_Format(PyExc_AttributeError, "cannot delete %R of %R; set it instead", name,
                     receiver);
    else if (member->kind == MEMBER_IVAR)
        result = access_ivar(member->ivar, receiver, value);
    else if (member->setter)
        result = send_message(receiver, Nil, member->setter, &value, 1);
    else
        PyErr_Format(PyExc_AttributeError, "property %R of %R is read-only", name, receiver);
    Py_XDECREF(result);
    return result ? 0 : -1;
}

/* A dead proxy keeps its type's Python attributes, so that repr() and isinstance() still work. */
static PyObject *dead_getattro(Proxy *proxy, PyObject *name)
{
    PyObject *declared = _PyType_LookupRef(Py_TYPE(proxy), name);
    bool is_python =
        declared && !is_method_declaration(declared) && !is_storage_declaration(declared);
    bool is_special = !declared && name_is_private(name) && PyUnicode_GET_LENGTH(name) > 1 &&
                      PyUnicode_READ_CHAR(name, PyUnicode_GET_LENGTH(name) - 1) == '_';
    Py_XDECREF(declared);
    if (is_python || is_special)
        return PyObject_GenericGetAttr((PyObject *)proxy, name);
    PyObject *value = NULL;
    if (proxy->attributes && PyDict_GetItemRef(proxy->attributes, name, &value) != 0)
        return value;
    return error_zombie(proxy_address(proxy), "-[%s %U]: message sent to deallocated instance %p",
                        Py_TYPE(proxy)->tp_name, name, proxy_address(proxy));
}

OBJCRT_INLINE PyObject *property_get(struct message *getter, Proxy *proxy, Class cls)
{
    struct known_site *known = load_relaxed(&getter->last_site);
    READ_SITE(site, known);
    if (!site->is_getter || !site_is_good(site, cls, getter->selector))
        return send_own(getter, (PyObject *)proxy, NULL, 0);
    id object = proxy_enter(proxy);
    PyObject *value = object ? storage_get(&site->closure->storage, object) : NULL;
    proxy_leave(proxy);
    return object ? value : send_own(getter, (PyObject *)proxy, NULL, 0);
}

PyObject *proxy_getattro(PyObject *self, PyObject *name)
{
    Proxy *proxy = (Proxy *)self;
    if (objcrt_unlikely(!PyUnicode_Check(name)))
        return PyObject_GenericGetAttr(self, name);
    Class cls = proxy_class(proxy);
    if (objcrt_unlikely(!cls))
        return dead_getattro(proxy, name);
    struct member member;
    if (member_find_by(Py_TYPE(self), Py_TYPE(self), cls, name, &member) < 0)
        return NULL;
    if (objcrt_likely(member.kind == MEMBER_PROPERTY))
        return property_get(member.message, proxy, cls);
    if (member.kind == MEMBER_PYTHON)
        return objcrt_unlikely(this_thread.wants_real_class) ? class_wrap(cls)
                                                             : PyObject_GenericGetAttr(self, name);

    PyObject *attributes = load_relaxed(&proxy->attributes), *value;
    if (attributes && member.kind != MEMBER_IVAR &&
        PyDict_GetItemRef(attributes, name, &value) != 0)
        return value;
    if (member.kind == MEMBER_NONE)
        return member_missing(self, cls, Nil, name);
    if (member.kind == MEMBER_METHOD)
        inline_cache_fill((ClassObject *)Py_TYPE(self), name);
    return member_get(&member, self, Nil);
}

int proxy_setattro(PyObject *self, PyObject *name, PyObject *value)
{
    struct member member;
    if (!PyUnicode_Check(name))
        return PyObject_GenericSetAttr(self, name, value);
    Class cls = proxy_class((Proxy *)self);
    if (!cls)
        proxy_raise_dead((Proxy *)self, NULL);
    if (!cls || member_find_by(Py_TYPE(self), Py_TYPE(self), cls, name, &member) < 0)
        return -1;
    if (member.kind == MEMBER_PROPERTY || member.kind == MEMBER_IVAR)
        return member_set(&member, self, name, value);
    if (member.kind == MEMBER_PYTHON && PyUnicode_CompareWithASCIIString(name, "__class__") == 0) {
        PyErr_SetString(PyExc_TypeError, "change an object's class with runtime.object_setClass");
        return -1;
    }
    PyObject *existing = load_relaxed(&((Proxy *)self)->attributes);
    if (member.kind == MEMBER_NONE && value && !(existing && PyDict_Contains(existing, name) > 0)) {
        int forwarded = member_assign_forwarded(self, cls, name, value);
        if (forwarded)
            return forwarded < 0 ? -1 : 0;
    }
    PyObject *attributes = proxy_attributes((Proxy *)self);
    if (!attributes)
        return -1;
    return member.kind == MEMBER_PYTHON || !value ? PyObject_GenericSetAttr(self, name, value)
                                                  : PyDict_SetItem(attributes, name, value);
}

PyObject *class_getattro(PyObject *self, PyObject *name)
{
    ClassObject *type = (ClassObject *)self;
    Class cls = load_relaxed(&type->cls);
    if (!PyUnicode_Check(name) || (name_is_private(name) && PyUnicode_GET_LENGTH(name) > 1 &&
                                   PyUnicode_READ_CHAR(name, 1) == '_'))
        return PyType_Type.tp_getattro(self, name);
    if (!cls) {
        PyObject *value = PyType_Type.tp_getattro(self, name);
        if (type->is_disposed && !name_is_private(name) &&
            (!value || is_method_declaration(value))) {
            Py_CLEAR(value);
            PyErr_Clear();
            PyErr_Format(RuntimeFault, "+[%s %U]: the class has been disposed of",
                         type->heap.ht_type.tp_name, name);
        }
        return value;
    }

    struct member member;
    if (member_find((PyTypeObject *)type, cls->isa, name, &member) < 0)
        return NULL;
    if (member.kind == MEMBER_METHOD || member.kind == MEMBER_PROPERTY)
        return member_get(&member, self, Nil);

    /* An instance method is given too, for help() and for calls such as Base.method(self). */
    if (member.kind == MEMBER_NONE && member_find((PyTypeObject *)type, cls, name, &member) < 0)
        return NULL;
    if (member.kind == MEMBER_METHOD)
        return member_get(&member, self, Nil);
    PyObject *value = PyType_Type.tp_getattro(self, name);
    if (value || member.kind == MEMBER_PYTHON || !PyErr_ExceptionMatches(PyExc_AttributeError))
        return value;
    PyErr_Clear();
    if (member.kind != MEMBER_NONE)
        return helper_call("_describe", "compiled_storage", "(OO)", self, name);
    return class_check_usable(type) < 0 ? NULL : member_missing(self, cls->isa, Nil, name);
}

int class_setattro(PyObject *self, PyObject *name, PyObject *value)
{
    Class cls = load_relaxed(&((ClassObject *)self)->cls);
    if (value && (is_method_declaration(value) || is_storage_declaration(value))) {
        PyErr_Format(PyExc_TypeError, "cannot add %R to %R by assignment; declare it in a Category",
                     name, self);
        return -1;
    }
    if (cls && PyUnicode_Check(name)) {
        struct member member;
        if (member_find((PyTypeObject *)self, cls->isa, name, &member) < 0)
            return -1;
        if (member.kind == MEMBER_PROPERTY)
            return member_set(&member, self, name, value);
        if (member.kind == MEMBER_NONE && member_find((PyTypeObject *)self, cls, name, &member) < 0)
            return -1;
        if (member.kind > MEMBER_PYTHON) {
            PyErr_Format(PyExc_TypeError,
                         "cannot replace %R of %R by assignment, which native callers would not "
                         "see; use a Category or swizzle()",
                         name, self);
            return -1;
        }
        const char *refusal = PyUnicode_CompareWithASCIIString(name, "__del__") == 0
                                  ? "__del__ must be in the class statement; see dealloc"
                              : PyUnicode_CompareWithASCIIString(name, "__bases__") == 0
                                  ? "change a superclass with runtime.class_setSuperclass"
                                  : NULL;
        if (refusal) {
            PyErr_SetString(PyExc_TypeError, refusal);
            return -1;
        }
    }
    return PyType_Type.tp_setattro(self, name, value);
}
