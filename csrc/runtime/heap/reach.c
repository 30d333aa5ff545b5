#include "runtime/heap/reach.h"

#include "runtime/memory/isa.h"
#include <objcrt/instances.h>

static struct adjacency adjacency_of(const objcrt_heap *heap, bool is_incoming, bool has_doubtful)
{
    struct adjacency made = {checked_calloc((heap->nodes.count + 2) * sizeof(size_t)),
                             checked_calloc((heap->edges.count + 1) * sizeof(size_t))};
    const objcrt_edge *edges = heap->edges.items;
    for (size_t i = 0; i < heap->edges.count; i++)
        if (edge_is_strong(&edges[i]) && (has_doubtful || !edges[i].is_doubtful))
            made.first[(is_incoming ? edges[i].to : edges[i].from) + 2]++;
    for (size_t i = 2; i < heap->nodes.count + 2; i++)
        made.first[i] += made.first[i - 1];
    for (size_t i = 0; i < heap->edges.count; i++)
        if (edge_is_strong(&edges[i]) && (has_doubtful || !edges[i].is_doubtful))
            made.edges[made.first[(is_incoming ? edges[i].to : edges[i].from) + 1]++] = i;
    return made;
}

static void arrive(struct reach *reach, size_t node, reach_kind kind, size_t edge, size_t holder)
{
    if (reach->of[node].kind != UNREACHED)
        return;
    reach->of[node] = (struct reached){kind, edge, holder, reach->of[node].is_harness};
    vector_push(&reach->order, node);
}

static void follow(struct reach *reach, size_t index)
{
    const objcrt_edge *edge = &reach->edges[index];
    const objcrt_node *source = &reach->nodes[edge->from], *target = &reach->nodes[edge->to];
    bool is_through_memory = source->kind == OBJCRT_NODE_MEMORY;
    size_t holder = is_through_memory ? reach->of[edge->from].holder : edge->from;
    reach_kind kind = reach->of[edge->from].kind;
    bool is_internal = (edge->is_guess && reach->nodes[holder].is_built_in) ||
                       edge_has_role(edge, OBJCRT_ORPHANED_VALUE) ||
                       (source->is_cache && edge->kind == OBJCRT_EDGE_COLLECTION);
    /* These start paths of their own, later. */
    if (reach->of[edge->to].is_harness ||
        (target->keeper && (is_internal || is_through_memory) && kind != BY_LEAK))
        return;
    /* Foundation shows what it holds for its users. The rest is its own, or is queued work. */
    if (is_internal && kind != BY_LEAK && target->generation >= reach->first_generation)
        kind = EXCUSED;
    arrive(reach, edge->to, kind, index, holder);
}

static void spread(struct reach *reach, size_t first)
{
    for (size_t i = first; i < reach->order.count; i++) {
        FOR_EACH_EDGE (edge, &reach->outgoing, reach->order.items[i])
            follow(reach, edge);
    }
}

void reach_from_leak(struct reach *reach, size_t node)
{
    size_t first = reach->order.count;
    arrive(reach, node, BY_LEAK, OBJCRT_NO_NODE, node);
    spread(reach, first);
}

/* In order of precedence. */
enum stage { VARIABLES, THREADS, KEEPERS, UNJUDGED, STAGE_COUNT };

static bool starts_in(const struct reach *reach, size_t index, enum stage stage)
{
    const objcrt_node *node = &reach->nodes[index];
    switch (stage) {
    case VARIABLES:
        return node->kind == OBJCRT_NODE_STATIC || node->kind == OBJCRT_NODE_OWNER;
    case THREADS:
        return node_is_root(node);
    case KEEPERS:
        return node->keeper && node_has_unknown_holder(node);
    default:
        return reach->of[index].is_harness ||
               (node->kind != OBJCRT_NODE_MEMORY && node->kind != OBJCRT_NODE_BYREF &&
                (!node_is_mortal(node) || node->generation < reach->first_generation));
    }
}

struct harness_check {
    Class harness;
    bool *result;
};

static void check_harness(id object, void *context)
{
    const struct harness_check *check = context;
    FOR_EACH_ANCESTOR (cls, class_of(object))
        *check->result |= cls == check->harness;
}

/* A table keeps a value only as long as its weak key lives, whose edge comes just before. */
static void excuse_with_keys(struct reach *reach)
{
    for (size_t i = 0; i < reach->order.count; i++) {
        struct reached *reached = &reach->of[reach->order.items[i]];
        if (reached->arrival == OBJCRT_NO_NODE)
            continue;
        const objcrt_edge *edge = &reach->edges[reached->arrival];
        const objcrt_edge *key = reached->arrival && edge_has_role(edge, "value") ? edge - 1 : NULL;
        if (reach->of[edge->from].kind == EXCUSED ||
            (key && edge_has_role(key, "key") && key->reference.strength == OBJCRT_WEAK &&
             key->to != OBJCRT_NO_NODE && node_is_mortal(&reach->nodes[key->to]) &&
             reach->nodes[key->to].generation >= reach->first_generation &&
             reach->of[key->to].kind == EXCUSED))
            reached->kind = EXCUSED;
    }
}

void reach_from_roots(struct reach *reach, const objcrt_heap *heap,
                      const objcrt_leak_search *search)
{
    *reach = (struct reach){.nodes = heap->nodes.items,
                            .edges = heap->edges.items,
                            .count = heap->nodes.count,
                            .edge_count = heap->edges.count,
                            .outgoing = adjacency_of(heap, false, true),
                            .incoming = adjacency_of(heap, true, false),
                            .of = checked_calloc(heap->nodes.count * sizeof *reach->of),
                            .first_generation = search->first_generation};
    for (size_t i = 0; search->harness && i < reach->count; i++)
        if (reach->nodes[i].generation)
            objcrt_visit_instance(
                reach->nodes[i].address, check_harness,
                &(struct harness_check){search->harness, &reach->of[i].is_harness});
    static const reach_kind kinds[] = {BY_VARIABLE, EXCUSED, BY_KEEPER, EXCUSED};
    for (enum stage stage = 0; stage < STAGE_COUNT; stage++) {
        size_t first = reach->order.count;
        for (size_t i = 0; i < reach->count; i++)
            if (starts_in(reach, i, stage))
                arrive(reach, i, kinds[stage], OBJCRT_NO_NODE, i);
        spread(reach, first);
    }
    excuse_with_keys(reach);
    /* A doubtful edge may excuse an object, but is never blamed for a leak. */
    free(reach->outgoing.first);
    free(reach->outgoing.edges);
    reach->outgoing = adjacency_of(heap, false, false);
}

void reach_destroy(struct reach *reach)
{
    free(reach->outgoing.first);
    free(reach->outgoing.edges);
    free(reach->incoming.first);
    free(reach->incoming.edges);
    free(reach->of);
    vector_clear(&reach->order);
}
