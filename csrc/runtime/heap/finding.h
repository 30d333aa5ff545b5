/* finding.h: one cause of leaks, with the example that is shown for it. */
#ifndef RUNTIME_HEAP_FINDING_H
#define RUNTIME_HEAP_FINDING_H

#include "runtime/heap/reach.h"

typedef enum { FOUND_CYCLE, FOUND_UNRELEASED, FOUND_KEPT, FOUND_GROWING } finding_kind;

struct finding {
    finding_kind kind;
    uint64_t cause;
    size_t start;        /* the node where the path begins */
    index_vector path;   /* of edges */
    index_vector leaked; /* nodes, of every occurrence */
    size_t occurrences;
};

/* The caller frees the text. */
char *finding_text(const struct finding *finding, const struct reach *reach);

#endif
