/* table.c: the parts of objcrt/table.h that are not inline. */
#include "runtime/support/basics.h"

static void *empty_entry_for(const objcrt_table *table, const void *key, size_t entry_size)
{
    return objcrt_table_probe(table, objcrt_table_home(table, key), NULL, entry_size);
}

void objcrt_table_resize(objcrt_table *table, size_t capacity, size_t entry_size)
{
    objcrt_table resized = {checked_calloc(capacity * entry_size), table->count, capacity};
    for (void *entry = NULL; (entry = objcrt_table_next(table, entry, entry_size));)
        memcpy(empty_entry_for(&resized, objcrt_table_key(entry), entry_size), entry, entry_size);
    free(table->entries);
    *table = resized;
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
