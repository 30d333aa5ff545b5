/* ivar_names.h: what the source calls a word of an object, such as `_state.items[2]`. */
#ifndef RUNTIME_HEAP_IVAR_NAMES_H
#define RUNTIME_HEAP_IVAR_NAMES_H

#include "runtime/heap/graph.h"

/* Names the reference after the word at that offset. Returns false if no ivar is there. */
bool name_by_ivar(objcrt_heap *heap, objcrt_reference *reference, Class cls, uintptr_t offset);

/* If the reference is from inside a struct, names it after its field. */
void name_by_field(objcrt_heap *heap, objcrt_reference *reference, Class cls);

#endif
