/* lock.h: the lock that guards the bridge's tables.
 *
 * Notices from the runtime take it on threads that have no GIL. No Python code runs under it, and
 * no Python object is made or freed. A thread that waits for it gives up the GIL. */
#ifndef PYOBJRT_LOCK_H
#define PYOBJRT_LOCK_H

#include "python/support/cpython.h"

#include <objcrt/table.h>

extern uint32_t tables_are_locked;

void tables_wait(void);

static inline void tables_lock(void)
{
    while (objcrt_unlikely(__atomic_exchange_n(&tables_are_locked, 1, __ATOMIC_ACQUIRE)))
        tables_wait();
}

static inline void tables_unlock(void)
{
    __atomic_store_n(&tables_are_locked, 0, __ATOMIC_RELEASE);
}

/* These two are for tables whose values outlive the lock. They are always inlined, as gcc 12.2
 * would otherwise specialize them for one static table, and then take that for a constant. */
OBJCRT_INLINE void *tables_get(const objcrt_table *table, const void *key)
{
    tables_lock();
    void *value = objcrt_map_get(table, key);
    tables_unlock();
    return value;
}

/* Stores the value unless another thread was first, and returns the one that the key now has. */
OBJCRT_INLINE void *tables_publish(objcrt_table *table, const void *key, void *value)
{
    tables_lock();
    void *published = objcrt_map_get(table, key);
    if (!published)
        objcrt_map_set(table, key, published = value);
    tables_unlock();
    return published;
}

#endif
