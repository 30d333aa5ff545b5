/* table.c: the parts of objcrt/table.h that are not inline. */
#include "runtime/support/basics.h"

ALWAYS_INLINE size_t move_entries(objcrt_table to, objcrt_table from, size_t entry_size)
{
    size_t farthest = 0;
    for (const void *entry = NULL; (entry = objcrt_table_next(&from, entry, entry_size));) {
        size_t home = objcrt_table_home(&to, objcrt_table_key(entry));
        char *place = objcrt_table_probe(&to, home, NULL, entry_size);
        memcpy(place, entry, entry_size);
        size_t distance = ((size_t)(place - to.entries) / entry_size - home) & (to.capacity - 1);
        farthest = distance > farthest ? distance : farthest;
    }
    return farthest;
}

size_t objcrt_table_resize(objcrt_table *table, size_t capacity, size_t entry_size)
{
    objcrt_table old = *table, new = {checked_calloc(capacity * entry_size), old.count, capacity};
    /* With a constant size, a copy is a few instructions and not a call. */
    size_t farthest = entry_size == 8    ? move_entries(new, old, 8)
                      : entry_size == 16 ? move_entries(new, old, 16)
                      : entry_size == 24 ? move_entries(new, old, 24)
                      : entry_size == 40 ? move_entries(new, old, 40)
                                         : move_entries(new, old, entry_size);
    free(old.entries);
    *table = new;
    return farthest;
}

void objcrt_map_set(objcrt_table *map, const void *key, void *value)
{
    objcrt_table_make_room(map, 2, sizeof(objcrt_map_entry));
    objcrt_map_entry *entry = objcrt_table_find_or_add(map, key, sizeof *entry);
    entry->value = value;
}

void *objcrt_map_remove(objcrt_table *map, const void *key)
{
    objcrt_map_entry *entry = objcrt_table_find(map, key, sizeof *entry);
    if (entry == NULL)
        return NULL;
    void *value = entry->value;
    objcrt_table_remove(map, entry, sizeof *entry);
    return value;
}
