#include "python/classes/remains.h"

#include "python/classes/class.h"
#include "python/support/lock.h"

#include <objcrt/abi.h>
#include <objcrt/host.h>
#include <objcrt/instances.h>
#include <objcrt/table.h>

struct remains {
    Class cls;
    unsigned holders; /* the two types, and the runtime or else the open lookups */
    struct remains *next_awaiting;
};

static objcrt_table by_class; /* and by metaclass */
static struct remains *awaiting_lookups;
static unsigned open_lookups;

void remains_begin(Class cls)
{
    struct remains *remains = objcrt_malloc(sizeof *remains);
    *remains = (struct remains){.cls = cls, .holders = 1};
    tables_lock();
    for (int side = 0; side < 2; side++) {
        Class each = side ? cls->isa : cls;
        objcrt_map_set(&by_class, each, remains);
        ClassObject *type = objcrt_map_get(&class_types, each);
        if (type) {
            type->remains = remains;
            remains->holders++;
        }
    }
    tables_unlock();
    class_note_disposed(cls);
}

void remains_end(Class cls)
{
    tables_lock();
    struct remains *remains = objcrt_map_get(&by_class, cls);
    bool must_wait = open_lookups != 0;
    if (must_wait) {
        remains->next_awaiting = awaiting_lookups;
        awaiting_lookups = remains;
    }
    tables_unlock();
    if (!must_wait)
        remains_release(remains);
}

void remains_release(struct remains *remains)
{
    tables_lock();
    bool is_last = --remains->holders == 0;
    if (is_last) {
        objcrt_map_remove(&by_class, remains->cls);
        objcrt_map_remove(&by_class, remains->cls->isa);
    }
    tables_unlock();
    if (is_last) {
        objcrt_class_free(remains->cls);
        objcrt_free(remains);
    }
}

bool class_is_disposed_locked(Class cls)
{
    return objcrt_map_get(&by_class, cls) != NULL;
}

void class_lookup_open(void)
{
    tables_lock();
    open_lookups++;
    tables_unlock();
}

void class_lookup_close(void)
{
    struct remains *next = NULL;
    tables_lock();
    if (--open_lookups == 0) {
        next = awaiting_lookups;
        awaiting_lookups = NULL;
    }
    tables_unlock();
    while (next) {
        struct remains *remains = next;
        next = remains->next_awaiting;
        remains_release(remains);
    }
}

PyObject *class_wrap_found(Class cls)
{
    PyObject *type = class_wrap(cls);
    tables_lock();
    bool is_disposed = !type && class_is_disposed_locked(cls);
    tables_unlock();
    if (!is_disposed)
        return type;
    PyErr_Clear();
    Py_RETURN_NONE;
}
