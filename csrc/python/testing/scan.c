/* scan.c: the runtime's graph of objects (objcrt/heap.h), with Python's share of each.
 *
 * No Python code may run while an object is being read, so the graph is read first, and Python
 * values are made of it afterwards. */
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
#include <objc/objc-tagged.h>
#include <objcrt/heap.h>
#include <objcrt/instances.h>
#include <objcrt/pending_work.h>
#include <objcrt/table.h>

static const char *const node_kinds[] = {
    [OBJCRT_NODE_OBJECT] = "object", [OBJCRT_NODE_BLOCK] = "block",
    [OBJCRT_NODE_BYREF] = "byref",   [OBJCRT_NODE_CLASS] = "class",
    [OBJCRT_NODE_TAGGED] = "tagged", [OBJCRT_NODE_MEMORY] = "memory",
    [OBJCRT_NODE_STATIC] = "static", [OBJCRT_NODE_OWNER] = "owner",
    [OBJCRT_NODE_THREAD] = "thread", [OBJCRT_NODE_METHODS] = "methods"};
static const char *const edge_kinds[] = {[OBJCRT_EDGE_IVAR] = "ivar",
                                         [OBJCRT_EDGE_CAPTURE] = "capture",
                                         [OBJCRT_EDGE_COLLECTION] = "collection",
                                         [OBJCRT_EDGE_ASSOCIATION] = "association",
                                         [OBJCRT_EDGE_WORD] = "word"};

static void note_holdings(objcrt_node *node)
{
    struct holdings *holdings = objcrt_malloc(sizeof *holdings);
    object_holdings((id)node->address, holdings);
    node->explained_count += holdings->proxy_owns + holdings->retains;
    node->host_note = holdings;
}

static void heap_finish(objcrt_heap *heap)
{
    size_t count;
    const objcrt_node *nodes = objcrt_heap_nodes(heap, &count);
    for (size_t i = 0; i < count; i++) {
        struct holdings *holdings = nodes[i].host_note;
        if (holdings) {
            Py_XDECREF(holdings->proxy);
            Py_XDECREF(holdings->attributes);
            Py_XDECREF(holdings->payload);
            objcrt_free(holdings);
        }
    }
    objcrt_heap_free(heap);
}

static void read_address(objcrt_heap *heap, const void *address)
{
    if (!address || objcrt_heap_add_instance(heap, address))
        return;
    PyObject *proxy = proxy_find_owning(address);
    if (proxy || _objc_isTaggedPointer(address) || tables_get(&class_types, address))
        objcrt_heap_add_unregistered(heap, (id)address);
    Py_XDECREF(proxy);
}

static void read_everything(objcrt_heap *heap)
{
    objcrt_heap_add_instances(heap);
    objcrt_table wrapped = {0};
    tables_lock();
    OBJCRT_FOR_EACH_SLOT (objcrt_map_entry, entry, &proxies)
        if (!objcrt_instance_is_live(entry->key))
            objcrt_map_set(&wrapped, entry->key, heap);
    tables_unlock();
    OBJCRT_FOR_EACH_SLOT (objcrt_map_entry, entry, &wrapped)
        read_address(heap, entry->key);
    objcrt_table_destroy(&wrapped);
}

static PyObject *or_none(PyObject *value)
{
    return value ? value : Py_None;
}

static PyObject *nodes_to_python(const objcrt_heap *heap)
{
    size_t count;
    const objcrt_node *nodes = objcrt_heap_nodes(heap, &count);
    PyObject *list = PyErr_Occurred() ? NULL : PyList_New(0);
    for (size_t i = 0; list && i < count; i++) {
        const objcrt_node *node = &nodes[i];
        const struct holdings *holdings = node->host_note ? node->host_note : &(struct holdings){0};
        list_append_new(&list,
                        Py_BuildValue("(kzskOO)", node->address, node->class_name,
                                      node_kinds[node->kind], node->retain_count,
                                      or_none(holdings->attributes), or_none(holdings->payload)));
    }
    return list;
}

static PyObject *edges_to_python(const objcrt_heap *heap)
{
    static const char *const strengths[] = {[OBJCRT_STRONG] = "strong",
                                            [OBJCRT_WEAK] = "weak",
                                            [OBJCRT_UNRETAINED] = "unretained",
                                            [OBJCRT_BYREF] = "strong"};
    size_t count;
    const objcrt_node *nodes = objcrt_heap_nodes(heap, &count);
    const objcrt_edge *edges = objcrt_heap_edges(heap, &count);
    PyObject *list = PyErr_Occurred() ? NULL : PyList_New(0);
    for (size_t i = 0; list && i < count; i++) {
        const objcrt_reference *reference = &edges[i].reference;
        list_append_new(&list,
                        Py_BuildValue("(kksszk)", nodes[edges[i].from].address, reference->target,
                                      edge_kinds[edges[i].kind], strengths[reference->strength],
                                      reference->name, reference->place));
    }
    return list;
}

static PyObject *scan_objects(PyObject *module, PyObject *addresses)
{
    if (addresses != Py_None && !PyTuple_Check(addresses))
        return PyErr_Format(PyExc_TypeError, "expected a tuple of addresses, or None");
    scheduler_pauses++;
    objcrt_heap *heap = objcrt_heap_new(note_holdings);
    if (addresses == Py_None)
        read_everything(heap);
    for (Py_ssize_t i = 0; addresses != Py_None && i < PyTuple_GET_SIZE(addresses); i++)
        if (!PyErr_Occurred())
            read_address(heap, PyLong_AsVoidPtr(PyTuple_GET_ITEM(addresses, i)));
    objcrt_heap_add_associations(heap);
    scheduler_pauses--;

    PyObject *nodes = nodes_to_python(heap), *edges = edges_to_python(heap);
    heap_finish(heap);
    return Py_BuildValue("(NN)", nodes, edges);
}

static PyObject *holder_to_python(const objcrt_node *node)
{
    return Py_BuildValue("(ksNnz)", node->address, node_kinds[node->kind],
                         PyBool_FromLong(node->is_built_in),
                         (Py_ssize_t)(node->retain_count - node->explained_count), node->keeper);
}

static PyObject *guesses(PyObject *module, PyObject *args)
{
    const char *suspects;
    Py_ssize_t size;
    if (!PyArg_ParseTuple(args, "y#", &suspects, &size))
        return NULL;
    scheduler_pauses++;
    objcrt_heap *heap = objcrt_heap_new(note_holdings);
    objcrt_heap_add_instances(heap);
    objcrt_heap_add_associations(heap);
    objcrt_heap_add_guesses(heap, true, (const void *const *)suspects,
                            (size_t)size / sizeof(void *));
    bool is_busy = objcrt_has_pending_work();
    scheduler_pauses--;

    size_t count;
    const objcrt_node *nodes = objcrt_heap_nodes(heap, &count);
    const objcrt_edge *edges = objcrt_heap_edges(heap, &count);
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < count; i++) {
        const objcrt_edge *edge = &edges[i];
        bool is_from_root = nodes[edge->from].kind > OBJCRT_NODE_MEMORY;
        if (edge->is_guess || (is_from_root && edge->to != OBJCRT_NO_NODE &&
                               edge->reference.strength == OBJCRT_STRONG))
            list_append_new(&list, Py_BuildValue("(NNszk)", holder_to_python(&nodes[edge->from]),
                                                 holder_to_python(&nodes[edge->to]),
                                                 edge_kinds[edge->kind], edge->reference.name,
                                                 edge->reference.place));
    }
    heap_finish(heap);
    return Py_BuildValue("(NN)", list, PyBool_FromLong(is_busy));
}

static void read_invoke(id object, void *invoke)
{
    if (class_is_block(object_getClass(object)))
        *(void **)invoke = (void *)((struct Block_layout *)object)->invoke;
}

static PyObject *block_code(PyObject *module, PyObject *value)
{
    void *address = PyLong_AsVoidPtr(value), *invoke = NULL;
    objcrt_visit_instance(address, read_invoke, (void *)&invoke);
    return PyErr_Occurred() ? NULL : PyLong_FromVoidPtr(invoke);
}

static void look_for_untyped_ivars(id object, void *is_found)
{
    for (Class cls = object_getClass(object); cls; cls = class_getSuperclass(cls)) {
        Ivar *ivars = class_copyIvarList(cls, NULL);
        for (const Ivar *ivar = ivars; ivar && *ivar; ivar++) {
            const char *type = ivar_getTypeEncoding(*ivar);
            *(bool *)is_found |= !type || strchr("^{[(", type[0]);
        }
        free((void *)ivars);
    }
}

static PyObject *has_untyped_ivars(PyObject *module, PyObject *value)
{
    bool is_found = false;
    scheduler_pauses++;
    objcrt_visit_instance(PyLong_AsVoidPtr(value), look_for_untyped_ivars, &is_found);
    scheduler_pauses--;
    return PyErr_Occurred() ? NULL : PyBool_FromLong(is_found);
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
    static PyMethodDef functions[] = {{"scan", scan_objects, METH_O, NULL},
                                      {"guesses", guesses, METH_VARARGS, NULL},
                                      {"has_untyped_ivars", has_untyped_ivars, METH_O, NULL},
                                      {"block_code", block_code, METH_O, NULL},
                                      {"native_target", native_target, METH_O, NULL},
                                      {0}};
    return PyModule_AddFunctions(module, functions);
}
