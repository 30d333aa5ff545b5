/* weak_table.h: objc4's weak_table_t and weak_entry_t. The side table's lock guards both.
 *
 * A table of entries, and an entry's table of referrers, are each probed as an objcrt_table whose
 * keys are disguised addresses; only the words that describe them are in objc4's form. Removal
 * moves keys towards their first choice, so the greatest displacement stays a true bound.
 *
 * An entry keeps four referrers inline. With the fifth they move to a table, and stay there. */
#ifndef RUNTIME_WEAK_TABLE_H
#define RUNTIME_WEAK_TABLE_H

#include "runtime/memory/side_table.h"

typedef struct objcrt_weak_entry weak_entry;

static inline uintptr_t disguise(const void *address)
{
    return -(uintptr_t)address;
}

static inline void *undisguise(uintptr_t word)
{
    return (void *)-word;
}

static inline objcrt_table weak_table_view(const struct objcrt_weak_table *table)
{
    return (objcrt_table){(char *)table->entries, table->count, table->mask + (table->mask != 0)};
}

static inline bool weak_entry_is_out_of_line(const weak_entry *entry)
{
    return entry->out_of_line.out_of_line_ness == OBJCRT_WEAK_OUT_OF_LINE;
}

/* The entry's referrers, with zero in the unused places. Inline ones can be walked but not probed.
 */
static inline objcrt_table weak_entry_view(const weak_entry *entry)
{
    if (!weak_entry_is_out_of_line(entry))
        return (objcrt_table){(char *)entry->inline_referrers, 0, OBJCRT_WEAK_INLINE_COUNT};
    return (objcrt_table){(char *)entry->out_of_line.referrers, entry->out_of_line.count,
                          entry->out_of_line.mask + 1};
}

/* How far a slot of either kind of table lies from its first choice. */
static inline size_t weak_displacement(const objcrt_table *view, const void *slot, size_t slot_size)
{
    size_t index = (size_t)((const char *)slot - view->entries) / slot_size;
    return (index - objcrt_table_home(view, objcrt_table_key(slot))) & (view->capacity - 1);
}

/* The body must not add or remove any. */
#define FOR_EACH_WEAK_ENTRY(entry, table)                                                          \
    for (objcrt_table entries = weak_table_view(table); entries.entries; entries.entries = NULL)   \
        OBJCRT_FOR_EACH_SLOT (weak_entry, entry, &entries)
#define FOR_EACH_REFERRER(referrer, entry)                                                         \
    for (objcrt_table referrers = weak_entry_view(entry); referrers.entries;                       \
         referrers.entries = NULL)                                                                 \
        OBJCRT_FOR_EACH_SLOT (uintptr_t, referrer, &referrers)

/* For a table that has room for entries. */
ALWAYS_INLINE objcrt_table weak_table_view_in_use(const struct objcrt_weak_table *table)
{
    return (objcrt_table){(char *)table->entries, table->count, table->mask + 1};
}

ALWAYS_INLINE weak_entry *weak_entry_find_locked(id object)
{
    objcrt_table view = weak_table_view_in_use(&side_table_for(object)->weak_table);
    return objcrt_table_find(&view, (void *)disguise(object), sizeof(weak_entry));
}

/* Starts to fetch the object's entry, which is about to be needed. With no lock, the address may be
 * a wrong one, and that does no harm. */
ALWAYS_INLINE void weak_entry_prefetch(id object)
{
    const struct objcrt_weak_table *table = &side_table_for(object)->weak_table;
    size_t home = objcrt_hash_word(disguise(object)) & load_relaxed(&table->mask);
    uintptr_t entry = (uintptr_t)load_relaxed(&table->entries) + home * sizeof(weak_entry);
    __builtin_prefetch((const void *)entry);
    __builtin_prefetch((const void *)(entry + CACHE_LINE));
}

bool weak_entry_has(const weak_entry *entry, id *variable);

/* The rare halves of what follows. */
void weak_table_resize(struct objcrt_weak_table *table, size_t capacity);
void weak_table_shrink(struct objcrt_weak_table *table);
void weak_entry_add_out_of_line(weak_entry *entry, id *variable);
void weak_entry_remove_out_of_line(weak_entry *entry, id *variable);

enum { WEAK_TABLE_FIRST_CAPACITY = 64 };

ALWAYS_INLINE void weak_table_add_locked(id object, id *variable)
{
    struct objcrt_weak_table *table = &side_table_for(object)->weak_table;
    if (unlikely(table->count * 4 >= table->mask * 3))
        weak_table_resize(table, table->mask ? (table->mask + 1) * 2 : WEAK_TABLE_FIRST_CAPACITY);
    objcrt_table view = weak_table_view_in_use(table);
    const void *key = (void *)disguise(object);
    size_t home = objcrt_table_home(&view, key);
    weak_entry *entry = (weak_entry *)objcrt_table_probe(&view, home, key, sizeof *entry);
    if (entry->referent == 0) {
        entry->referent = disguise(object);
        entry->inline_referrers[0] = disguise(variable);
        table->count++;
        if (entry != &table->entries[home]) {
            size_t displacement = weak_displacement(&view, entry, sizeof *entry);
            if (displacement > table->max_hash_displacement)
                table->max_hash_displacement = displacement;
        }
        return;
    }
    for (size_t i = 0; likely(!weak_entry_is_out_of_line(entry)) && i < OBJCRT_WEAK_INLINE_COUNT;
         i++) {
        if (entry->inline_referrers[i] == 0) {
            entry->inline_referrers[i] = disguise(variable);
            return;
        }
    }
    weak_entry_add_out_of_line(entry, variable);
}

ALWAYS_INLINE void weak_table_remove_entry_locked(id object, weak_entry *entry)
{
    struct objcrt_weak_table *table = &side_table_for(object)->weak_table;
    if (unlikely(weak_entry_is_out_of_line(entry)))
        free(entry->out_of_line.referrers);
    objcrt_table view = weak_table_view_in_use(table);
    objcrt_table_vacate(&view, entry, sizeof *entry);
    if (unlikely(--table->count * 16 <= table->mask && table->mask >= WEAK_TABLE_FIRST_CAPACITY))
        weak_table_shrink(table);
}

ALWAYS_INLINE void weak_table_remove_locked(id object, weak_entry *entry, id *variable)
{
    bool any_left = false;
    if (unlikely(weak_entry_is_out_of_line(entry))) {
        weak_entry_remove_out_of_line(entry, variable);
        any_left = entry->out_of_line.count;
    } else {
        for (size_t i = 0; i < OBJCRT_WEAK_INLINE_COUNT; i++) {
            if (entry->inline_referrers[i] == disguise(variable))
                entry->inline_referrers[i] = 0;
            else
                any_left |= entry->inline_referrers[i] != 0;
        }
    }
    if (!any_left)
        weak_table_remove_entry_locked(object, entry);
}

#endif
