/* reach.h: which root, if any, keeps each node of a snapshot alive, and by what shortest path. */
#ifndef RUNTIME_HEAP_REACH_H
#define RUNTIME_HEAP_REACH_H

#include "runtime/heap/graph.h"

typedef enum {
    UNREACHED,
    BY_VARIABLE, /* a static one, or an association of a class */
    BY_KEEPER,   /* a repeating timer or an observer, and nothing else */
    EXCUSED,     /* a thread, queued work, Foundation's own storage, or what is not being judged */
    BY_LEAK,
} reach_kind;

/* The strong edges of node n are edges[first[n]] up to edges[first[n + 1]]. */
struct adjacency {
    size_t *first, *edges;
};

#define FOR_EACH_EDGE(edge, adjacency, node)                                                       \
    for (size_t *at_##edge = (adjacency)->edges + (adjacency)->first[node], edge;                  \
         at_##edge < (adjacency)->edges + (adjacency)->first[(node) + 1] &&                        \
         (edge = *at_##edge, 1);                                                                   \
         at_##edge++)

struct reached {
    reach_kind kind;
    size_t arrival; /* the last edge of its path, or OBJCRT_NO_NODE at the start of one */
    size_t holder;  /* the last node of that path which is not mere memory */
    bool is_harness;
};

struct reach {
    const objcrt_node *nodes;
    const objcrt_edge *edges;
    size_t count, edge_count;
    struct adjacency outgoing, incoming;
    struct reached *of; /* each node */
    index_vector order; /* as they were reached, so each comes after its holder */
    unsigned first_generation;
};

void reach_from_roots(struct reach *reach, const objcrt_heap *heap,
                      const objcrt_leak_search *search);

/* Appends to `order` the node and all that it leads to, of what is still unreached. */
void reach_from_leak(struct reach *reach, size_t node);

void reach_destroy(struct reach *reach);

#endif
