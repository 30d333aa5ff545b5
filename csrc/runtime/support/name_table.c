#include "runtime/support/name_table.h"

#include "runtime/support/basics.h"

/* A name's key is its hash, so two entries may share a key. */
static const void *key_for_name(const char *name)
{
    return (const void *)(uintptr_t)(objcrt_hash_text(name, strlen(name)) | 1);
}

/* The name's entry, or the empty one where it belongs. */
static struct name_entry *probe_for_name(const objcrt_table *names, const void *key,
                                         const char *name)
{
    for (size_t index = objcrt_table_home(names, key);;) {
        struct name_entry *entry = (void *)objcrt_table_probe(names, index, key, sizeof *entry);
        if (entry->hash == NULL || strcmp(entry->name, name) == 0)
            return entry;
        index = (size_t)(entry - (struct name_entry *)names->entries) + 1;
    }
}

void *names_get(const objcrt_table *names, const char *name)
{
    return names->count ? probe_for_name(names, key_for_name(name), name)->value : NULL;
}

void names_set(objcrt_table *names, const char *name, void *value)
{
    objcrt_table_make_room(names, 3, sizeof(struct name_entry));
    const void *key = key_for_name(name);
    struct name_entry *entry = probe_for_name(names, key, name);
    if (value) {
        names->count += entry->hash == NULL;
        *entry = (struct name_entry){key, name, value};
    } else if (entry->hash) {
        objcrt_table_remove(names, entry, sizeof *entry);
    }
}
