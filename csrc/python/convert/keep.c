/* keep.c: what must outlive a native call. */
#include "python/classes/classes.h"
#include "python/control/control.h"
#include "python/convert/convert.h"

#include <objc/objc-internal.h>

#define INLINE_COUNT Py_ARRAY_LENGTH(((struct keep *)0)->first)

static struct kept *kept_at(struct keep *keep, size_t index)
{
    return index < INLINE_COUNT ? &keep->first[index] : &keep->spilled[index - INLINE_COUNT];
}

static void out_parameter_free(struct out_parameter *out)
{
    for (id *place = (id *)out->variable; out->is_strong && place < (id *)out->before; place++)
        guard_release(*place);
    Py_DECREF(out->holder);
    PyMem_Free(out);
}

static void let_go(struct kept kept)
{
    Proxy *proxy = kept.item;
    switch (kept.kind) {
    case KEPT_OBJECT:
        guard_release(kept.item);
        break;
    case KEPT_BUSY:
        proxy_leave(proxy);
        Py_DECREF(proxy);
        break;
    case KEPT_CLASS:
        add_uses((ClassObject *)kept.item, -1);
        Py_DECREF((PyObject *)kept.item);
        break;
    case KEPT_PYTHON:
        Py_DECREF((PyObject *)kept.item);
        break;
    case KEPT_OUT:
        out_parameter_free(kept.item);
        break;
    default:
        PyMem_Free(kept.item);
    }
}

int keep_add(struct keep *keep, enum kept_kind kind, void *item)
{
    /* The spilled part doubles whenever its count is zero or a power of two. */
    size_t spilled = keep->count - INLINE_COUNT;
    if (keep->count >= INLINE_COUNT && !(spilled & (spilled - 1))) {
        struct kept *grown =
            PyMem_Realloc(spilled ? keep->spilled : NULL, (2 * spilled + 1) * sizeof *grown);
        if (!grown) {
            let_go((struct kept){kind, item});
            PyErr_NoMemory();
            return -1;
        }
        keep->spilled = grown;
    }
    *kept_at(keep, keep->count++) = (struct kept){kind, item};
    return 0;
}

int keep_busy(struct keep *keep, Proxy *proxy)
{
    proxy_enter(proxy);
    return keep_add(keep, KEPT_BUSY, Py_NewRef(proxy));
}

/* The use is counted before the class is read, so that a disposal sees one or the other. */
int keep_class_busy(struct keep *keep, PyObject *value, Class *cls)
{
    if (is_class(value)) {
        add_uses((ClassObject *)value, 1);
        if (keep_add(keep, KEPT_CLASS, Py_NewRef(value)) < 0)
            return -1;
    }
    return class_from_python(value, cls);
}

int keep_class(struct keep *keep, PyObject *value, Class *cls)
{
    return keep_class_busy(keep, value, cls) < 0 ? -1 : class_check_usable((ClassObject *)value);
}

void *keep_allocate(struct keep *keep, size_t size)
{
    void *memory = PyMem_Calloc(1, size);
    if (!memory)
        return PyErr_NoMemory();
    return keep_add(keep, KEPT_MEMORY, memory) < 0 ? NULL : memory;
}

/* An item that the callee left alone stays the Python value that it was. */
static int write_back(const struct out_parameter *out)
{
    bool is_ref = Py_IS_TYPE(out->holder, &Ref_Type);
    for (size_t i = 0, at = 0; i < out->count; i++, at += out->type->size) {
        if (!is_ref && memcmp(out->variable + at, out->before + at, out->type->size) == 0)
            continue;
        PyObject *value = value_to_python(out->type, out->variable + at);
        if (!value || (!is_ref && PyList_SetItem(out->holder, (Py_ssize_t)i, value) < 0))
            return -1;
        if (is_ref) {
            ref_set_value(out->holder, value);
            Py_DECREF(value);
        }
    }
    return 0;
}

int keep_write_back(struct keep *keep)
{
    for (size_t i = 0; i < keep->count; i++)
        if (kept_at(keep, i)->kind == KEPT_OUT && write_back(kept_at(keep, i)->item) < 0)
            return -1;
    return 0;
}

bool keep_has_reference(struct keep *keep)
{
    return keep->count && kept_at(keep, keep->count - 1)->kind == KEPT_OBJECT;
}

void keep_forget_reference(struct keep *keep)
{
    kept_at(keep, keep->count - 1)->item = nil;
}

void keep_clear(struct keep *keep)
{
    for (size_t i = keep->count; i-- > 0;)
        let_go(*kept_at(keep, i));
    if (keep->count > INLINE_COUNT)
        PyMem_Free(keep->spilled);
    keep->count = 0;
}

static void clear_capsule(PyObject *capsule)
{
    struct keep *keep = PyCapsule_GetPointer(capsule, NULL);
    keep_clear(keep);
    PyMem_Free(keep);
}

int keep_autorelease(struct keep *keep, PyObject *value)
{
    if (keep_add(keep, KEPT_PYTHON, Py_NewRef(value)) < 0)
        return -1;
    struct keep *moved = PyMem_Malloc(sizeof *moved);
    if (!moved) {
        PyErr_NoMemory();
        return -1;
    }
    PyObject *capsule = PyCapsule_New(moved, NULL, clear_capsule);
    if (!capsule) {
        PyMem_Free(moved);
        return -1;
    }
    *moved = *keep;
    keep->count = 0;
    _objc_rootAutorelease(box_new(capsule));
    Py_DECREF(capsule);
    return 0;
}
