#include "runtime/support/table.h"

static void *empty_entry_for(const struct table *table, const void *key, size_t entry_size)
{
    return table_probe(table, table_home(table, key), NULL, entry_size);
}

void table_resize(struct table *table, size_t capacity, size_t entry_size)
{
    struct table resized = {checked_calloc(capacity * entry_size), table->count, capacity};
    for (void *entry = NULL; (entry = table_next(table, entry, entry_size));)
        memcpy(empty_entry_for(&resized, table_key(entry), entry_size), entry, entry_size);
    free(table->entries);
    *table = resized;
}

void *map_get(const struct table *map, const void *key)
{
    struct map_entry *entry = table_find(map, key, sizeof *entry);
    return entry ? entry->value : NULL;
}

void map_set(struct table *map, const void *key, void *value)
{
    struct map_entry *entry;
    if (value) {
        entry = table_find_or_add(map, key, sizeof *entry);
        entry->value = value;
    } else if ((entry = table_find(map, key, sizeof *entry))) {
        table_remove(map, entry, sizeof *entry);
    }
}

/* A name's key is its hash, so two entries may share a key. */
static const void *key_for_name(const char *name)
{
    return (const void *)(uintptr_t)(hash_text(name, strlen(name)) | 1);
}

/* The name's entry, or the empty one where it belongs. */
static struct name_entry *probe_for_name(const struct table *names, const void *key,
                                         const char *name)
{
    for (size_t index = table_home(names, key);;) {
        struct name_entry *entry = (void *)table_probe(names, index, key, sizeof *entry);
        if (entry->hash == NULL || strcmp(entry->name, name) == 0)
            return entry;
        index = (size_t)(entry - (struct name_entry *)names->entries) + 1;
    }
}

void *names_get(const struct table *names, const char *name)
{
    return names->count ? probe_for_name(names, key_for_name(name), name)->value : NULL;
}

void names_set(struct table *names, const char *name, void *value)
{
    table_make_room(names, sizeof(struct name_entry));
    const void *key = key_for_name(name);
    struct name_entry *entry = probe_for_name(names, key, name);
    if (value) {
        names->count += entry->hash == NULL;
        *entry = (struct name_entry){key, name, value};
    } else if (entry->hash) {
        table_remove(names, entry, sizeof *entry);
    }
}
