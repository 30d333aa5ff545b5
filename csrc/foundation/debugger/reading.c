/* reading.c: the debugger's requests that send no message and change nothing. */
#include "foundation/debugger/requests.h"

#include <objc/objc-internal.h>
#include <objcrt/heap.h>
#include <objcrt/instances.h>
#include <objcrt/lookup.h>
#include <objcrt/observers.h>
#include <objcrt/snapshot.h>
#include <stdlib.h>
#include <string.h>

void answer_class_named(struct request *request)
{
    reply_row("k", objcrt_peek_class_named(request_text(request)));
}

void answer_class_of(struct request *request)
{
    Class cls = class_if_object(request_word(request));
    reply_row("s", cls ? objcrt_class_name(cls) : NULL);
}

void answer_protocol_named(struct request *request)
{
    reply_row("k", objc_getProtocol(request_text(request)));
}

/* The subject is a class or an instance. Then come whether its metaclass is meant, and one flag. */
static void take_class_snapshot(objcrt_snapshot *out, const char *name, struct request *request)
{
    id subject = (id)request_word(request), instance = object_isClass(subject) ? nil : subject;
    Class cls = instance ? objcrt_peek_class_of(instance) : (Class)subject;
    if (request_word(request))
        cls = objcrt_peek_class_of((id)cls);
#define TAKE(view, ...)                                                                            \
    if (strcmp(name, #view) == 0)                                                                  \
    return objcrt_snapshot_##view(out, ##__VA_ARGS__)
    TAKE(cache, cls);
    TAKE(class_data, cls);
    TAKE(header, cls);
    TAKE(image, cls);
    TAKE(hierarchy, cls, instance);
    TAKE(layout, cls, instance);
    TAKE(methods, cls, request_word(request));
    reply_error("there is no snapshot called %s", name);
}

static void take_snapshot(objcrt_snapshot *out, const char *name, struct request *request)
{
    TAKE(isa, (id)request_word(request));
    TAKE(tagged, (id)request_word(request));
    TAKE(weak_entry, (id)request_word(request));
    TAKE(associations, (id)request_word(request));
    TAKE(block, (id)request_word(request));
    TAKE(side_table, (id)request_word(request));
    TAKE(weak_table, request_word(request));
    TAKE(protocols, (Protocol *)request_word(request));
    TAKE(selectors, request_text(request));
    TAKE(label, (void *)request_word(request));
    TAKE(pool);
    take_class_snapshot(out, name, request);
}

void answer_snapshot(struct request *request)
{
    objcrt_snapshot snapshot = {0};
    take_snapshot(&snapshot, request_text(request), request);
    for (const objcrt_item *item = snapshot.items; item < snapshot.items + snapshot.count; item++)
        reply_row("ksks", (uintptr_t)item->kind, item->field, item->number, item->text);
    objcrt_snapshot_clear(&snapshot);
}

void answer_observances(struct request *request)
{
    id object = (id)request_word(request);
    reply_row("k", (uintptr_t)objcrt_class_is_notifying(objcrt_peek_class_of(object)));
    size_t count = 0;
    objcrt_observance *all = objcrt_copy_observances(object, &count);
    for (size_t i = 0; all && i < count; i++)
        reply_row("ksskkk", all[i].registration, all[i].key, all[i].key_path, all[i].observer,
                  all[i].observed, all[i].options);
    free(all);
}

static void add_address(objcrt_heap *heap, uintptr_t address)
{
    if (!objcrt_heap_add_instance(heap, (void *)address) && class_if_object(address) &&
        (_objc_isTaggedPointer((void *)address) || object_isClass((id)address)))
        objcrt_heap_add_unregistered(heap, (id)address);
}

/* The arguments are whether to guess, and then the objects' addresses, or none for every object. */
void answer_heap(struct request *request)
{
    bool guesses = request_word(request);
    objcrt_heap *heap = objcrt_heap_new(NULL);
    if (!request_has_more(request))
        objcrt_heap_add_instances(heap);
    while (request_has_more(request))
        add_address(heap, request_word(request));
    objcrt_heap_add_associations(heap);
    if (guesses)
        objcrt_heap_add_guesses(heap, false, NULL, 0);

    size_t node_count, edge_count;
    const objcrt_node *nodes = objcrt_heap_nodes(heap, &node_count);
    const objcrt_edge *edges = objcrt_heap_edges(heap, &edge_count);
    reply_row("k", node_count);
    for (const objcrt_node *node = nodes; node < nodes + node_count; node++)
        reply_row("kskkkksk", node->address, node->class_name, (uintptr_t)node->kind,
                  node->retain_count, node->explained_count, (uintptr_t)node->is_built_in,
                  node->keeper, node->invoke);
    for (const objcrt_edge *edge = edges; edge < edges + edge_count; edge++)
        reply_row("kkkkkskk", edge->from, edge->to, edge->reference.target, (uintptr_t)edge->kind,
                  (uintptr_t)edge->reference.strength, edge->reference.name, edge->reference.place,
                  (uintptr_t)edge->is_guess);
    objcrt_heap_free(heap);
}
