#include "python/objects/keep.h"

#include "python/classes/class.h"
#include "python/control/guard.h"
#include "python/objects/box.h"
#include "python/objects/pin.h"
#include "python/objects/proxy.h"

#include <objc/objc-internal.h>

#define INLINE_COUNT Py_ARRAY_LENGTH(((struct keep *)0)->first)

OBJCRT_INLINE void let_go(struct kept kept)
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
        (*(void (**)(void *))kept.item)(kept.item);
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
