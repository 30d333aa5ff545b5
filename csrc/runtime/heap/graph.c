/* graph.c: reading objects and their exact references.
 *
 * Other threads may be freeing objects, so one is read only while something keeps it in memory: the
 * registry's pin, the caller, or the lock on a strong reference to it. */
#include "runtime/heap/graph.h"

#include "runtime/blocks/block.h"
#include "runtime/heap/ivar_names.h"
#include "runtime/heap/users_code.h"
#include "runtime/memory/isa.h"
#include "runtime/platform/platform.h"
#include <malloc.h>
#include <objcrt/instances.h>
#include <objcrt/lookup.h>

const objcrt_heap_helpers *heap_helpers;

/* The context of a visitor. */
struct source {
    objcrt_heap *heap;
    size_t node;
    objcrt_edge_kind kind;
};

void objcrt_set_heap_helpers(const objcrt_heap_helpers *helpers)
{
    heap_helpers = helpers;
}

objcrt_heap *objcrt_heap_new(void (*note)(objcrt_node *))
{
    users_code_prepare();
    objcrt_heap *heap = checked_calloc(sizeof *heap);
    heap->note = note;
    return heap;
}

void objcrt_heap_free(objcrt_heap *heap)
{
    OBJCRT_FOR_EACH_SLOT (objcrt_map_entry, entry, &heap->texts)
        free(entry->value);
    objcrt_table_destroy(&heap->texts);
    objcrt_table_destroy(&heap->indexes);
    objcrt_table_destroy(&heap->opened);
    vector_clear(&heap->nodes);
    vector_clear(&heap->edges);
    vector_clear(&heap->unread);
    free(heap);
}

const objcrt_node *objcrt_heap_nodes(const objcrt_heap *heap, size_t *count)
{
    *count = heap->nodes.count;
    return heap->nodes.items;
}

const objcrt_edge *objcrt_heap_edges(const objcrt_heap *heap, size_t *count)
{
    *count = heap->edges.count;
    return heap->edges.items;
}

const char *heap_copy_text(objcrt_heap *heap, const char *text)
{
    if (text && !objcrt_map_get(&heap->texts, text))
        objcrt_map_set(&heap->texts, text, checked_strdup(text));
    return text ? objcrt_map_get(&heap->texts, text) : NULL;
}

size_t heap_add_node(objcrt_heap *heap, objcrt_node node)
{
    vector_push(&heap->nodes, node);
    if (node.kind < OBJCRT_NODE_MEMORY)
        objcrt_map_set(&heap->indexes, node.address, (void *)heap->nodes.count);
    return heap->nodes.count - 1;
}

size_t heap_index_of(const objcrt_heap *heap, const void *address)
{
    return (size_t)objcrt_map_get(&heap->indexes, address) - 1;
}

static objcrt_node describe(objcrt_heap *heap, id object, objcrt_node_kind kind, Class cls)
{
    Class shown = cls;
    static const char observed[] = "NSKVONotifying_";
    bool is_observed = strncmp(objcrt_class_name(cls), observed, strlen(observed)) == 0;
    if (is_observed && kind == OBJCRT_NODE_OBJECT && cls->superclass)
        shown = cls->superclass;
    while (is_built_in_address(shown) && objcrt_class_name(shown)[0] == '_' && shown->superclass &&
           shown->superclass->superclass)
        shown = shown->superclass;
    return (objcrt_node){
        .address = object,
        .kind = kind,
        .class_name = heap_copy_text(heap, objcrt_class_name(cls)),
        .public_name = heap_copy_text(heap, objcrt_class_name(shown)),
        .generation = objcrt_instance_is_live(object) ? objcrt_instance_generation(object) : 0,
        .is_built_in = is_built_in_address(cls)};
}

static size_t add_noted(objcrt_heap *heap, objcrt_node node)
{
    if (heap->note)
        heap->note(&node);
    return heap_add_node(heap, node);
}

static void read_unregistered(objcrt_heap *heap, struct unread first);

static void note_reference(const objcrt_reference *reference, void *context)
{
    const struct source *source = context;
    const void *target = reference->target;
    if (!target)
        return;
    objcrt_edge edge = {source->node, OBJCRT_NO_NODE, source->kind, false, *reference, false};
    edge.reference.name = heap_copy_text(source->heap, reference->name);
    vector_push(&source->heap->edges, edge);
    bool is_byref = reference->strength == OBJCRT_BYREF;
    if (is_byref || (reference->strength == OBJCRT_STRONG && !objcrt_instance_is_live(target)))
        read_unregistered(source->heap, (struct unread){target, is_byref});
}

static void read_byref(objcrt_heap *heap, const struct Block_byref *variable)
{
    objcrt_node node = {.address = variable,
                        .kind = OBJCRT_NODE_BYREF,
                        .retain_count = (size_t)block_count_in(load_relaxed(&variable->flags)),
                        .size = variable->size};
    struct source source = {heap, heap_add_node(heap, node), OBJCRT_EDGE_CAPTURE};
    objcrt_each_byref_reference(variable, note_reference, &source);
}

static void read_block(objcrt_heap *heap, struct Block_layout *block)
{
    objcrt_node node = describe(heap, (id)block, OBJCRT_NODE_BLOCK, object_getClass((id)block));
    node.retain_count = (size_t)block_count_in(block_flags(block));
    node.size = block->descriptor->size;
    node.invoke = (const void *)block->invoke;
    node.public_name = "block";
    node.is_built_in = is_built_in_address(node.invoke);
    struct source source = {heap, add_noted(heap, node), OBJCRT_EDGE_CAPTURE};
    objcrt_each_capture(block, note_reference, &source);
}

static bool is_block(id object)
{
    Class cls = object_getClass(object);
    return cls == OBJCRT_CLASS(__NSMallocBlock__) || cls == OBJCRT_CLASS(__NSGlobalBlock__) ||
           cls == OBJCRT_CLASS(__NSStackBlock__);
}

static void read_one_unregistered(objcrt_heap *heap, struct unread item)
{
    id object = (id)item.address;
    if (heap_index_of(heap, object) != OBJCRT_NO_NODE)
        return;
    if (item.is_byref)
        read_byref(heap, item.address);
    else if (is_nil_or_tagged(object))
        heap_add_node(heap, describe(heap, object, OBJCRT_NODE_TAGGED, object_getClass(object)));
    else if (is_block(object))
        read_block(heap, (struct Block_layout *)object);
    else if (object_isClass(object))
        heap_add_node(heap, describe(heap, object, OBJCRT_NODE_CLASS, (Class)object));
    else
        heap_add_node(heap, describe(heap, object, OBJCRT_NODE_OBJECT, object_getClass(object)));
}

/* Reads a block at once, with all the blocks that it keeps alive. A chain needs no recursion. */
static void read_unregistered(objcrt_heap *heap, struct unread first)
{
    vector_push(&heap->unread, first);
    if (heap->is_reading_unregistered)
        return;
    heap->is_reading_unregistered = true;
    while (heap->unread.count)
        read_one_unregistered(heap, heap->unread.items[--heap->unread.count]);
    heap->is_reading_unregistered = false;
}

static void read_holdings(objcrt_heap *heap, id object, size_t node)
{
    if (heap_helpers)
        heap_helpers->each_reference(object, note_reference,
                                     &(struct source){heap, node, OBJCRT_EDGE_COLLECTION});
}

static void read_instance(id object, void *context)
{
    objcrt_heap *heap = context;
    if (is_block(object) || heap_index_of(heap, object) != OBJCRT_NO_NODE) {
        read_unregistered(heap, (struct unread){object, false});
        return;
    }
    Class cls = class_of(object);
    objcrt_node node = describe(heap, object, OBJCRT_NODE_OBJECT, cls);
    node.retain_count = _objc_rootRetainCount(object);
    node.size = class_has_flag(cls, RW_HAS_EXTRA_BYTES) ? malloc_usable_size(object)
                                                        : class_instance_size(cls);
    if (node.retain_count == 0 && heap_helpers && heap_helpers->awaits_members(object))
        node.retain_count = node.awaits_members = true;
    if (node.retain_count == 0) { /* what a dying object refers to may be gone, so it is scanned */
        heap_add_node(heap, node);
        return;
    }
    node.counts_itself = !(class_traits(cls) & OBJCRT_CLASS_DEFAULT_RR);
    FOR_EACH_ANCESTOR (each, cls)
        node.is_cache |= strcmp(objcrt_class_name(each), "NSCache") == 0;
    node.keeper = heap_helpers ? heap_helpers->keeper(object) : NULL;
    size_t index = add_noted(heap, node), first_edge = heap->edges.count;
    objcrt_each_ivar_reference(object, note_reference,
                               &(struct source){heap, index, OBJCRT_EDGE_IVAR});
    for (size_t i = first_edge; i < heap->edges.count; i++)
        if (heap->edges.items[i].from == index)
            name_by_field(heap, &heap->edges.items[i].reference, cls);
    read_holdings(heap, object, index);
}

void objcrt_heap_add_instances(objcrt_heap *heap)
{
    objcrt_each_instance(1, read_instance, heap);
}

bool objcrt_heap_add_instance(objcrt_heap *heap, const void *address)
{
    return objcrt_visit_instance(address, read_instance, heap);
}

/* A singleton may hold objects too. It is read only here, where no holder's lock is held. */
void objcrt_heap_add_unregistered(objcrt_heap *heap, id object)
{
    read_unregistered(heap, (struct unread){object, false});
    if (!objcrt_map_get(&heap->opened, object)) {
        objcrt_map_set(&heap->opened, object, heap);
        read_holdings(heap, object, heap_index_of(heap, object));
    }
}

/* An association's key has a name if it is a selector, but it may be any number at all. */
static const char *name_of_key(const char *key)
{
    char text[128] = "";
    platform_read(text, key, sizeof text - 1);
    return key && sel_lookUpByName(text) == (SEL)key ? key : NULL;
}

void heap_add_associations_of(objcrt_heap *heap, size_t owner)
{
    size_t first_edge = heap->edges.count;
    objcrt_each_association(heap->nodes.items[owner].address, note_reference,
                            &(struct source){heap, owner, OBJCRT_EDGE_ASSOCIATION});
    for (size_t i = first_edge; i < heap->edges.count; i++) {
        objcrt_edge *edge = &heap->edges.items[i];
        if (edge->kind == OBJCRT_EDGE_ASSOCIATION)
            edge->reference.name = name_of_key((const char *)edge->reference.place);
    }
}

void objcrt_heap_add_associations(objcrt_heap *heap)
{
    for (size_t i = 0; i < heap->nodes.count; i++)
        heap_add_associations_of(heap, i);
}
