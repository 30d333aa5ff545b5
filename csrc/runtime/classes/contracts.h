/* contracts.h: filling the table of objcrt/contract.h, which runtime_lock guards. */
#ifndef RUNTIME_CONTRACTS_H
#define RUNTIME_CONTRACTS_H

#include <objcrt/contract.h>

/* Files the contracts of a list of built-in rows, whose selectors are unique by now. No IMP in the
 * list can have been seen or replaced yet. Any other list is ignored. */
void contracts_add_rows(const struct objcrt_list *list, Class owner);

#endif
