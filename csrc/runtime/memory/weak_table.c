#include "runtime/memory/weak_table.h"

void weak_table_resize(struct objcrt_weak_table *table, size_t capacity)
{
    objcrt_table view = weak_table_view(table);
    table->max_hash_displacement = objcrt_table_resize(&view, capacity, sizeof(weak_entry));
    store_relaxed(&table->entries, (weak_entry *)view.entries);
    store_relaxed(&table->mask, capacity - 1);
}

/* For one that is nearly empty. objc4 shrinks only a large table, but here an empty one goes back
 * to its first size too, or the 64 of them could keep a megabyte. */
void weak_table_shrink(struct objcrt_weak_table *table)
{
    enum { LARGE = 1024 };
    if (table->mask + 1 >= LARGE)
        weak_table_resize(table, (table->mask + 1) / 8);
    else if (table->count == 0)
        weak_table_resize(table, WEAK_TABLE_FIRST_CAPACITY);
}

static size_t greatest_displacement(const objcrt_table *referrers)
{
    size_t greatest = 0;
    OBJCRT_FOR_EACH_SLOT (uintptr_t, slot, referrers) {
        size_t displacement = weak_displacement(referrers, slot, sizeof *slot);
        greatest = displacement > greatest ? displacement : greatest;
    }
    return greatest;
}

/* For a table that is new, or has been resized. */
NOINLINE static void store_referrers(weak_entry *entry, objcrt_table view, size_t displacement)
{
    entry->out_of_line.referrers = (uintptr_t *)view.entries;
    entry->out_of_line.out_of_line_ness = OBJCRT_WEAK_OUT_OF_LINE;
    entry->out_of_line.count = view.count;
    entry->out_of_line.mask = view.capacity - 1;
    entry->out_of_line.max_hash_displacement = displacement;
}

NOINLINE static void make_room(weak_entry *entry)
{
    objcrt_table view = {0};
    if (weak_entry_is_out_of_line(entry))
        view = weak_entry_view(entry);
    else
        FOR_EACH_REFERRER (referrer, entry)
            objcrt_table_find_or_add(&view, (void *)*referrer, sizeof *referrer);
    size_t displacement = objcrt_table_is_full(&view, 3)
                              ? objcrt_table_resize(&view, view.capacity * 2, sizeof(uintptr_t))
                              : greatest_displacement(&view);
    store_referrers(entry, view, displacement);
}

void weak_entry_add_out_of_line(weak_entry *entry, id *variable)
{
    objcrt_table view = weak_entry_view(entry);
    if (unlikely(!weak_entry_is_out_of_line(entry) || objcrt_table_is_full(&view, 3))) {
        make_room(entry);
        view = weak_entry_view(entry);
    }
    const void *key = (void *)disguise(variable);
    uintptr_t *slot =
        (uintptr_t *)objcrt_table_probe(&view, objcrt_table_home(&view, key), key, sizeof *slot);
    if (likely(*slot == 0))
        entry->out_of_line.count++;
    *slot = disguise(variable);
    size_t displacement = weak_displacement(&view, slot, sizeof *slot);
    if (unlikely(displacement > entry->out_of_line.max_hash_displacement))
        entry->out_of_line.max_hash_displacement = displacement;
}

void weak_entry_remove_out_of_line(weak_entry *entry, id *variable)
{
    objcrt_table view = weak_entry_view(entry);
    uintptr_t *slot = objcrt_table_find(&view, (void *)disguise(variable), sizeof *slot);
    if (slot == NULL)
        return;
    size_t capacity = view.capacity;
    objcrt_table_remove(&view, slot, sizeof *slot);
    if (likely(view.capacity == capacity))
        entry->out_of_line.count = view.count;
    else
        store_referrers(entry, view, greatest_displacement(&view));
}

bool weak_entry_has(const weak_entry *entry, id *variable)
{
    objcrt_table view = weak_entry_view(entry);
    if (weak_entry_is_out_of_line(entry))
        return objcrt_table_find(&view, (void *)disguise(variable), sizeof(uintptr_t));
    OBJCRT_FOR_EACH_SLOT (uintptr_t, referrer, &view)
        if (*referrer == disguise(variable))
            return true;
    return false;
}
