/* scan.c: reading objects and their references, by address.
 *
 * Other threads may be freeing objects, so one is read only while something keeps it in memory: the
 * registry's pin, an owning proxy, or the lock on a strong reference to it. No Python code may run
 * under those, so the scan first takes notes, and makes Python values of them afterwards. */
#include "python/classes/class.h"
#include "python/objects/block_layout.h"
#include "python/objects/proxy.h"
#include "python/objects/state.h"
#include "python/objects/weak.h"
#include "python/objects/wrap.h"
#include "python/support/compat.h"
#include "python/support/lock.h"
#include "python/testing/testing.h"

#include <Block_private.h>
#include <objc/objc-internal.h>
#include <objc/objc-tagged.h>
#include <objcrt/foundation.h>
#include <objcrt/instances.h>
#include <objcrt/lookup.h>
#include <objcrt/platform.h>
#include <objcrt/references.h>
#include <objcrt/table.h>

enum { LONGEST_KEY_NAME = 128 };

#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count;                                                                              \
    }

/* Gives the place for one more item. Capacity doubles whenever the count is a power of two. */
#define list_add(list)                                                                             \
    ((list)->items = make_room((list)->items, (list)->count, sizeof *(list)->items),               \
     &(list)->items[(list)->count++])

static void *make_room(void *items, size_t count, size_t size)
{
    if (!(count & (count - 1)) && !(items = realloc(items, (count ? 2 * count : 1) * size)))
        Py_FatalError("pyobjrt is out of memory");
    return items;
}

struct node {
    const void *address;
    const char *kind, *class_name;
    size_t retain_count; /* zero if it has none */
    struct holdings holdings;
};

struct edge {
    const void *source;
    const char *kind;
    objcrt_reference reference;
};

/* What lies outside the registry, and is known to be alive for the moment. */
struct unregistered {
    const void *address;
    bool is_byref;
};

struct scan {
    LIST(struct node) nodes;
    LIST(struct edge) edges;
    LIST(struct unregistered) unread;
    bool is_reading_unregistered;
    objcrt_table seen;  /* the addresses in `nodes` and `unread`, and the proxies that were read */
    objcrt_table texts; /* copies of names, by the original's address: a class may go meanwhile */
};

/* The context of a visitor. */
struct source {
    struct scan *scan;
    const void *address;
    const char *kind;
};

static const char *copy_text(struct scan *scan, const char *text)
{
    if (text && !objcrt_map_get(&scan->texts, text))
        objcrt_map_set(&scan->texts, text, strdup(text));
    return text ? objcrt_map_get(&scan->texts, text) : NULL;
}

static bool is_first_sight(struct scan *scan, const void *address)
{
    if (objcrt_map_get(&scan->seen, address))
        return false;
    objcrt_map_set(&scan->seen, address, scan);
    return true;
}

static struct node *add_node(struct scan *scan, const void *address, const char *kind, Class cls)
{
    struct node *node = list_add(&scan->nodes);
    const char *name = cls ? copy_text(scan, objcrt_class_name(cls)) : NULL;
    *node = (struct node){.address = address, .kind = kind, .class_name = name};
    return node;
}

static void read_unregistered(struct scan *scan, struct unregistered first);

static void note_reference(const objcrt_reference *reference, void *context)
{
    const struct source *source = context;
    struct scan *scan = source->scan;
    const void *target = reference->target;
    if (!target)
        return;
    struct edge edge = {source->address, source->kind, *reference};
    edge.reference.name = copy_text(scan, reference->name);
    *list_add(&scan->edges) = edge;
    bool is_byref = reference->strength == OBJCRT_BYREF;
    if (is_byref || (reference->strength == OBJCRT_STRONG && !objcrt_instance_is_live(target)))
        read_unregistered(scan, (struct unregistered){target, is_byref});
}

static void note_member(id target, bool weak, const char *role, size_t index, void *context)
{
    note_reference(&(objcrt_reference){target, weak ? OBJCRT_WEAK : OBJCRT_STRONG, role, index},
                   context);
}

static size_t block_count(int32_t flags)
{
    return (size_t)(flags & BLOCK_REFCOUNT_MASK) / 2;
}

static void read_one_unregistered(struct scan *scan, struct unregistered item)
{
    struct source source = {scan, item.address, "capture"};
    id object = (id)item.address;
    if (item.is_byref) {
        const struct Block_byref *variable = item.address;
        add_node(scan, variable, "byref", Nil)->retain_count =
            block_count(load_relaxed(&variable->flags));
        objcrt_each_byref_reference(variable, note_reference, &source);
    } else if (_objc_isTaggedPointer(object)) {
        add_node(scan, object, "tagged", object_getClass(object));
    } else if (class_is_block(object_getClass(object))) {
        struct node *node = add_node(scan, object, "block", object_getClass(object));
        node->retain_count = block_count(load_relaxed(&((struct Block_layout *)object)->flags));
        object_holdings(object, &node->holdings);
        objcrt_each_capture(object, note_reference, &source);
    } else if (object_isClass(object)) {
        add_node(scan, object, "class", (Class)object);
    } else {
        add_node(scan, object, "object", object_getClass(object));
    }
}

/* Reads a block at once, with all the blocks that it keeps alive. A chain needs no recursion. */
static void read_unregistered(struct scan *scan, struct unregistered first)
{
    if (!is_first_sight(scan, first.address))
        return;
    *list_add(&scan->unread) = first;
    if (scan->is_reading_unregistered)
        return;
    scan->is_reading_unregistered = true;
    while (scan->unread.count)
        read_one_unregistered(scan, scan->unread.items[--scan->unread.count]);
    scan->is_reading_unregistered = false;
}

static void read_instance(id object, void *context)
{
    struct scan *scan = context;
    if (class_is_block(object_getClass(object))) {
        read_unregistered(scan, (struct unregistered){object, false});
        return;
    }
    if (!is_first_sight(scan, object))
        return;
    struct node *node = add_node(scan, object, "object", object_getClass(object));
    node->retain_count = _objc_rootRetainCount(object);
    /* What a dying object refers to may be gone already. */
    if (node->retain_count == 0)
        return;
    object_holdings(object, &node->holdings);
    objcrt_each_ivar_reference(object, note_reference, &(struct source){scan, object, "ivar"});
    objcrt_each_held_reference(object, note_member, &(struct source){scan, object, "collection"});
}

static bool is_wrapped_class(const void *address)
{
    bool found = tables_get(&class_types, address);
    return found;
}

static void read_address(struct scan *scan, const void *address)
{
    if (!address || objcrt_visit_instance(address, read_instance, scan))
        return;
    PyObject *proxy = proxy_find_owning(address);
    if (proxy || _objc_isTaggedPointer(address) || is_wrapped_class(address))
        read_unregistered(scan, (struct unregistered){address, false});
    /* A singleton may hold objects too. It is read only here, where no holder's lock is held. */
    if (proxy && is_first_sight(scan, proxy))
        objcrt_each_held_reference((id)address, note_member,
                                   &(struct source){scan, address, "collection"});
    Py_XDECREF(proxy);
}

static void read_everything(struct scan *scan)
{
    objcrt_each_instance(1, read_instance, scan);
    LIST(const void *) wrapped = {0};
    tables_lock();
    OBJCRT_FOR_EACH_SLOT (objcrt_map_entry, entry, &proxies)
        if (!objcrt_instance_is_live(entry->key))
            *list_add(&wrapped) = entry->key;
    tables_unlock();
    for (size_t i = 0; i < wrapped.count; i++)
        read_address(scan, wrapped.items[i]);
    free(wrapped.items);
}

static PyObject *or_none(PyObject *value)
{
    return value ? value : Py_None;
}

/* An association's key has a name if it is a selector, but it may be any number at all. */
__attribute__((no_sanitize("address", "thread"))) static const char *name_of_key(const char *key)
{
    char text[LONGEST_KEY_NAME];
    for (size_t i = 0;
         key && i < sizeof text && (i % sizeof(void *) || objcrt_is_readable(key + i)); i++)
        if ((text[i] = ((const volatile char *)key)[i]) == 0)
            return sel_lookUpByName(text) == (SEL)key ? key : NULL;
    return NULL;
}

/* These two give up what the notes hold, even if they fail. */
static PyObject *nodes_to_python(struct scan *scan)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; i < scan->nodes.count; i++) {
        const struct node *node = &scan->nodes.items[i];
        if (list)
            list_append_new(&list,
                            Py_BuildValue("(kzskOO)", node->address, node->class_name, node->kind,
                                          node->retain_count, or_none(node->holdings.attributes),
                                          or_none(node->holdings.payload)));
        Py_XDECREF(node->holdings.proxy);
        Py_XDECREF(node->holdings.attributes);
        Py_XDECREF(node->holdings.payload);
    }
    free(scan->nodes.items);
    return list;
}

static PyObject *edges_to_python(struct scan *scan)
{
    static const char *const strengths[] = {[OBJCRT_STRONG] = "strong",
                                            [OBJCRT_WEAK] = "weak",
                                            [OBJCRT_UNRETAINED] = "unretained",
                                            [OBJCRT_BYREF] = "strong"};
    PyObject *list = PyErr_Occurred() ? NULL : PyList_New(0);
    for (size_t i = 0; list && i < scan->edges.count; i++) {
        const struct edge *edge = &scan->edges.items[i];
        const objcrt_reference *reference = &edge->reference;
        const char *name = strcmp(edge->kind, "association") == 0
                               ? name_of_key((const void *)reference->place)
                               : reference->name;
        list_append_new(&list,
                        Py_BuildValue("(kksszk)", edge->source, reference->target, edge->kind,
                                      strengths[reference->strength], name, reference->place));
    }
    free(scan->edges.items);
    return list;
}

static PyObject *scan_objects(PyObject *module, PyObject *addresses)
{
    if (addresses != Py_None && !PyTuple_Check(addresses))
        return PyErr_Format(PyExc_TypeError, "expected a tuple of addresses, or None");
    struct scan scan = {0};
    scheduler_pauses++;
    if (addresses == Py_None)
        read_everything(&scan);
    for (Py_ssize_t i = 0; addresses != Py_None && i < PyTuple_GET_SIZE(addresses); i++)
        if (!PyErr_Occurred())
            read_address(&scan, PyLong_AsVoidPtr(PyTuple_GET_ITEM(addresses, i)));
    for (size_t i = 0; i < scan.nodes.count; i++) {
        struct source source = {&scan, scan.nodes.items[i].address, "association"};
        objcrt_each_association(source.address, note_reference, &source);
    }
    scheduler_pauses--;

    PyObject *nodes = nodes_to_python(&scan), *edges = edges_to_python(&scan);
    OBJCRT_FOR_EACH_SLOT (objcrt_map_entry, entry, &scan.texts)
        free(entry->value);
    objcrt_table_destroy(&scan.texts);
    objcrt_table_destroy(&scan.seen);
    free(scan.unread.items);
    return Py_BuildValue("(NN)", nodes, edges);
}

static PyObject *native_target(PyObject *module, PyObject *value)
{
    if (Py_IS_TYPE(value, &Weak_Type))
        return Py_BuildValue("(ks)", load_relaxed(weak_slot(value)), "weak");
    if (!is_proxy(value))
        Py_RETURN_NONE;
    const Proxy *proxy = (Proxy *)value;
    return Py_BuildValue("(ks)", proxy_status(proxy) == PROXY_DEAD ? NULL : proxy_address(proxy),
                         proxy_status(proxy) == PROXY_OWNS ? "strong" : "unretained");
}

int scan_init(PyObject *module)
{
    static PyMethodDef functions[] = {
        {"scan", scan_objects, METH_O, NULL}, {"native_target", native_target, METH_O, NULL}, {0}};
    return PyModule_AddFunctions(module, functions);
}
