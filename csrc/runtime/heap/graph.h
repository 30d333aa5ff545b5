/* graph.h: a snapshot of the heap. It belongs to one thread, and holds no reference.
 *
 * graph.c reads the exact edges, guesses.c the roots and guessed edges, reach.c finds what the
 * roots reach, findings.c what has leaked, and wording.c writes that down. */
#ifndef RUNTIME_HEAP_GRAPH_H
#define RUNTIME_HEAP_GRAPH_H

#include "runtime/support/vector.h"
#include <objcrt/heap.h>
#include <objcrt/table.h>

typedef VECTOR(size_t) index_vector;

struct unread {
    const void *address;
    bool is_byref;
};

struct objcrt_heap {
    VECTOR(objcrt_node) nodes;
    VECTOR(objcrt_edge) edges;
    objcrt_table indexes; /* from an object's address to its node's index, plus one */
    objcrt_table texts;   /* copies of names, by the original's address: a class may go meanwhile */
    objcrt_table opened;  /* the unregistered objects whose holdings have been read */
    VECTOR(struct unread) unread;
    bool is_reading_unregistered, has_other_threads;
    void (*note)(objcrt_node *node);
};

/* Null in a program without Foundation. */
extern const objcrt_heap_helpers *heap_helpers;

/* Spells the built-in string or number at an address as a literal, or returns false. Any address is
 * safe. Call it with no lock held. */
bool heap_spell(const void *address, char text[OBJCRT_VALUE_TEXT_SIZE]);

size_t heap_add_node(objcrt_heap *heap, objcrt_node node);
size_t heap_index_of(const objcrt_heap *heap, const void *address);
const char *heap_copy_text(objcrt_heap *heap, const char *text);
void heap_add_associations_of(objcrt_heap *heap, size_t owner);

static inline bool node_is_root(const objcrt_node *node)
{
    return node->kind >= OBJCRT_NODE_STATIC;
}

/* Whether it is a live object or block of the registry, and so could be a leak. */
static inline bool node_is_mortal(const objcrt_node *node)
{
    return node->generation && node->retain_count;
}

static inline bool node_has_unknown_holder(const objcrt_node *node)
{
    return node->retain_count &&
           (node->counts_itself || node->retain_count != node->explained_count);
}

static inline bool edge_has_role(const objcrt_edge *edge, const char *role)
{
    return edge->kind == OBJCRT_EDGE_COLLECTION && strcmp(edge->reference.name, role) == 0;
}

static inline bool edge_is_strong(const objcrt_edge *edge)
{
    return edge->to != OBJCRT_NO_NODE &&
           (edge->reference.strength == OBJCRT_STRONG || edge->reference.strength == OBJCRT_BYREF);
}

#endif
