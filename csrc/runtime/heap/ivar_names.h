/* ivar_names.h: what the source calls a word of an object, such as `_state.items[2]`. */
#ifndef RUNTIME_HEAP_IVAR_NAMES_H
#define RUNTIME_HEAP_IVAR_NAMES_H

#include "runtime/heap/graph.h"

/* Given a guess whose place is an offset in an instance, names the ivar that is there, if any. */
void name_by_ivar(objcrt_heap *heap, objcrt_edge *guess, Class cls);

/* If the reference is from inside a struct, names it after its field. */
void name_by_field(objcrt_heap *heap, objcrt_reference *reference, Class cls);

#endif
