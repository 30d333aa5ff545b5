/* call_stack.h: a thread's return addresses, and their names in Darwin's columns. */
#ifndef FOUNDATION_CALL_STACK_H
#define FOUNDATION_CALL_STACK_H

#include "foundation/support/support.h"

struct call_stack;

/* The frames from the one that `first` returns to, outward. The caller frees it. It throws nothing,
 * and gives null for want of memory. */
struct call_stack *call_stack_copy(const void *first, bool ends_at_host);

/* Autoreleased arrays; nil for a null stack. */
id call_stack_addresses(const struct call_stack *stack);
id call_stack_symbols(const struct call_stack *stack);

#endif
