/* selector.h: interned selectors.
 *
 * A selector is the address of the one copy of its name. Copies are 16 bytes apart, which the
 * caches rely on, and are never freed. Lookups take no lock: a table only gains entries, and one
 * that has been outgrown is kept. Writers hold selector_lock. */
#ifndef RUNTIME_SELECTOR_H
#define RUNTIME_SELECTOR_H

#include "runtime/threads/lock.h"

extern objcrt_lock selector_lock;

/* For showing the table: its size, and the selector in a bucket, or null. A selector's first choice
 * of bucket is the hash of its name, masked. */
size_t selector_table_capacity_locked(void);
SEL selector_in_bucket_locked(size_t index);

#endif
