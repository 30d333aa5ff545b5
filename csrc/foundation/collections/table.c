#include "table.h"

enum {
    SMALLEST_CAPACITY = 4,
    /* A search that a user's -isEqual: upsets this often will never end. */
    MAX_RESTARTS = 1000,
    /* Weak references die unannounced, so counting means looking at every entry. Each operation
     * earns the right to look at this many, which keeps its amortized cost constant. */
    SWEEP_CREDIT = 1024,
    SAMPLE_SIZE = 32,
};

#define LOCK_TABLE(table) GUARD((table)->is_frozen ? NULL : &(table)->lock)

static uint32_t *slots_of(const struct table *table)
{
    return (uint32_t *)(table->entries + table->capacity);
}

static size_t slot_mask(const struct table *table)
{
    return (size_t)table->capacity * 2 - 1;
}

static void note_mutation_locked(struct table *table)
{
    __atomic_store_n(&table->mutations, table->mutations + 1, __ATOMIC_RELAXED);
}

/* Cells: the key or the value of an entry. The runtime may clear a weak one at any time. */

__attribute__((no_sanitize("thread"))) static id cell_peek(const id *cell)
{
    return *(const id volatile *)cell;
}

static id cell_copy(struct column column, id *cell)
{
    if (column.holding == HELD_WEAKLY)
        return objc_loadWeakRetained(cell);
    return column.holding == HELD_STRONGLY ? objc_retain(*cell) : *cell;
}

/* Stores a pointer whose reference, if it is to be strong, is at *owned. That place gets the
 * reference to the old pointer in return. */
static void cell_exchange(struct column column, id *cell, id pointer, id *owned)
{
    if (column.holding == HELD_WEAKLY) {
        objc_storeWeak(cell, pointer);
        return;
    }
    if (column.holding == HELD_STRONGLY)
        *owned = *cell;
    *cell = pointer;
}

static void cell_move(struct column column, id *to, id *from)
{
    if (column.holding == HELD_WEAKLY)
        objc_moveWeak(to, from);
    else
        *to = *from;
}

id copy_for_table(id object)
{
    id copy = SEND(id, object, "copyWithZone:", (NSZone *)NULL);
    require_pointer(object, OBJCRT_SEL("copyWithZone:"), copy, "the result");
    return copy;
}

/* Returns what to store, and leaves any reference that was taken at *owned. */
static id admit(struct column column, id pointer, id *owned)
{
    if (column.copies)
        *owned = copy_for_table(pointer);
    else if (column.holding == HELD_STRONGLY)
        *owned = objc_retain(pointer);
    return *owned ? *owned : pointer;
}

static uint64_t hash_of(const struct table *table, id key)
{
    return hash_mix(0, table->keys.by_address ? (uintptr_t)key : objcrt_hash(key)) | 1ULL << 63;
}

/* Returns whether the keys are equal. It may drop the lock meanwhile. */
static bool keys_match_locked(struct table *table, objcrt_lock **guard, id *cell, id key)
{
    bool is_equal = cell_peek(cell) == key;
    if (is_equal || table->keys.by_address ||
        (table->keys.holding == HELD_STRONGLY && compare_plainly(*cell, key, &is_equal)))
        return is_equal;
    objcrt_lock *lock = *guard;
    {
        id candidate = cell_copy(table->keys, cell);
        OBJCRT_OWNED id owned = table->keys.holding == HELD_OPAQUELY ? nil : candidate;
        guard_leave(guard);
        is_equal = objcrt_equal(key, candidate);
    }
    *guard = guard_enter(lock);
    return is_equal;
}

static struct entry *find_locked(struct table *table, objcrt_lock **guard, id key, uint64_t hash)
{
    for (int restarts = 0; restarts < MAX_RESTARTS; restarts++) {
        unsigned long seen = table->mutations;
        if (table->count == 0)
            return NULL;
        for (size_t slot = hash; seen == table->mutations; slot++) {
            uint32_t number = slots_of(table)[slot & slot_mask(table)];
            if (!number)
                return NULL;
            struct entry *entry = &table->entries[number - 1];
            if (entry->hash == hash && keys_match_locked(table, guard, &entry->key, key) &&
                seen == table->mutations && entry->hash)
                return entry;
        }
    }
    guard_leave(guard);
    objcrt_raise(NSGenericException, "*** A collection kept changing while it compared its keys.");
}

/* A slot that points at a gap is used again, so that a key which comes and goes leaves no trail. */
static struct entry *append_entry_locked(struct table *table, uint64_t hash)
{
    uint32_t *slots = slots_of(table);
    size_t slot = hash & slot_mask(table);
    while (slots[slot] && table->entries[slots[slot] - 1].hash)
        slot = (slot + 1) & slot_mask(table);
    struct entry *entry = &table->entries[table->used];
    slots[slot] = ++table->used;
    entry->hash = hash;
    table->count++;
    return entry;
}

static void rebuild_locked(struct table *table)
{
    require_length((size_t)table->count * 2);
    size_t capacity = SMALLEST_CAPACITY;
    while (capacity <= (size_t)table->count + table->count / 2)
        capacity *= 2;
    struct entry *fresh = allocate(capacity, sizeof(struct entry) + 2 * sizeof(uint32_t));
    FREED struct entry *old = table->entries;
    size_t old_used = table->used;
    table->entries = fresh;
    table->capacity = (uint32_t)capacity;
    table->used = table->count = table->first = 0;
    for (size_t i = 0; i < old_used; i++) {
        if (!old[i].hash)
            continue;
        struct entry *entry = append_entry_locked(table, old[i].hash);
        cell_move(table->keys, &entry->key, &old[i].key);
        cell_move(table->values, &entry->value, &old[i].value);
    }
    note_mutation_locked(table);
}

/* Leaves a gap. The entry's strong references go to the caller. */
static void vacate_locked(struct table *table, struct entry *entry, id *key, id *value)
{
    cell_exchange(table->keys, &entry->key, nil, key);
    cell_exchange(table->values, &entry->value, nil, value);
    entry->hash = 0;
    table->count--;
    while (table->first < table->used && !table->entries[table->first].hash)
        table->first++;
}

static bool is_dead(const struct table *table, const struct entry *entry)
{
    return (table->keys.holding == HELD_WEAKLY && !cell_peek(&entry->key)) ||
           (table->values.holding == HELD_WEAKLY && !cell_peek(&entry->value));
}

/* Vacates the dead entries. It moves nothing, so it does not upset an enumeration. */
static void sweep_locked(struct table *table, struct run **released)
{
    for (size_t i = table->first; i < table->used; i++) {
        struct entry *entry = &table->entries[i];
        if (entry->hash && is_dead(table, entry)) {
            id *references = memset(run_extend(released, sizeof(id), 2), 0, 2 * sizeof(id));
            vacate_locked(table, entry, &references[0], &references[1]);
        }
    }
}

/* If many entries are dead, a sample shows it, and they pay for the sweep. */
static bool sample_has_dead_locked(const struct table *table)
{
    for (uint64_t i = 0; i < SAMPLE_SIZE; i++) {
        const struct entry *entry = &table->entries[hash_mix(table->sweep_credit, i) % table->used];
        if (entry->hash && is_dead(table, entry))
            return true;
    }
    return false;
}

size_t table_count(struct table *table)
{
    LIST(released);
    LOCK_TABLE(table);
    if (table_is_weak(table)) {
        table->sweep_credit += SWEEP_CREDIT;
        bool is_affordable = table->sweep_credit >= table->used;
        table->sweep_credit -= is_affordable ? table->used : 0;
        if (is_affordable || sample_has_dead_locked(table))
            sweep_locked(table, &released);
    }
    return table->count;
}

bool table_contains(struct table *table, id key)
{
    uint64_t hash = hash_of(table, key);
    LOCK_TABLE(table);
    return key && find_locked(table, &guard, key, hash);
}

static id copy_cell_for(struct table *table, id key, bool gives_value)
{
    uint64_t hash = hash_of(table, key);
    LOCK_TABLE(table);
    struct entry *entry = find_locked(table, &guard, key, hash);
    if (!entry)
        return nil;
    return gives_value ? cell_copy(table->values, &entry->value)
                       : cell_copy(table->keys, &entry->key);
}

id table_copy_key(struct table *table, id key)
{
    return key ? copy_cell_for(table, key, false) : nil;
}

id table_copy_value(struct table *table, id key)
{
    return key ? copy_cell_for(table, key, true) : nil;
}

static struct entry *insert_locked(struct table *table, uint64_t hash, id key, id *owned_key,
                                   struct run **released)
{
    if (table->used == table->capacity) {
        if (table_is_weak(table))
            sweep_locked(table, released);
        rebuild_locked(table);
    }
    /* The key goes in first: a weak store may throw. */
    cell_exchange(table->keys, &table->entries[table->used].key, key, owned_key);
    table->sweep_credit += SWEEP_CREDIT;
    note_mutation_locked(table);
    return append_entry_locked(table, hash);
}

void table_put(struct table *table, id key, id value)
{
    OBJCRT_OWNED id owned_key = nil;
    OBJCRT_OWNED id owned_value = nil;
    key = admit(table->keys, key, &owned_key);
    value = admit(table->values, value, &owned_value);
    uint64_t hash = hash_of(table, key);
    LIST(released);
    LOCK_TABLE(table);
    struct entry *entry = find_locked(table, &guard, key, hash);
    if (!entry)
        entry = insert_locked(table, hash, key, &owned_key, &released);
    cell_exchange(table->values, &entry->value, value, &owned_value);
}

static void remove_locked(struct table *table, struct entry *entry, id *key, id *value)
{
    vacate_locked(table, entry, key, value);
    note_mutation_locked(table);
    if (table->capacity > 16 * SMALLEST_CAPACITY && table->count < table->capacity / 8)
        rebuild_locked(table);
}

void table_remove(struct table *table, id key)
{
    OBJCRT_OWNED id old_value = nil;
    OBJCRT_OWNED id old_key = nil;
    uint64_t hash = hash_of(table, key);
    LOCK_TABLE(table);
    struct entry *entry = find_locked(table, &guard, key, hash);
    if (entry)
        remove_locked(table, entry, &old_key, &old_value);
}

void table_tally(struct table *table, id key, intptr_t change)
{
    OBJCRT_OWNED id owned_key = objc_retain(key);
    OBJCRT_OWNED id old_key = nil;
    OBJCRT_OWNED id old_value = nil;
    uint64_t hash = hash_of(table, key);
    LIST(released);
    LOCK_TABLE(table);
    table->values = (struct column){.holding = HELD_OPAQUELY, .is_raw = true};
    struct entry *entry = find_locked(table, &guard, key, hash);
    if (!entry && change < 0)
        return;
    if (!entry)
        entry = insert_locked(table, hash, key, &owned_key, &released);
    entry->value = (id)((intptr_t)entry->value + change);
    if (!entry->value)
        remove_locked(table, entry, &old_key, &old_value);
}

static void cell_destroy(struct column column, id *cell)
{
    if (column.holding == HELD_WEAKLY)
        objc_destroyWeak(cell);
    else if (column.holding == HELD_STRONGLY)
        objc_release(*cell);
}

void table_destroy(struct table *table)
{
    FREED struct entry *entries = table->entries;
    size_t used = table->used;
    table->entries = NULL;
    table->capacity = table->used = table->count = table->first = 0;
    for (size_t i = 0; i < used; i++) {
        cell_destroy(table->keys, &entries[i].key);
        cell_destroy(table->values, &entries[i].value);
    }
}

void table_clear(struct table *table)
{
    OBJCRT_CLEANUP(table_destroy) struct table old = {0};
    LOCK_TABLE(table);
    old = (struct table){.entries = table->entries,
                         .used = table->used,
                         .keys = table->keys,
                         .values = table->values};
    table->entries = NULL;
    table->capacity = table->used = table->count = table->first = 0;
    note_mutation_locked(table);
}

id table_copy_next(struct table *table, size_t *position, bool gives_value)
{
    LOCK_TABLE(table);
    for (*position = MAX(*position, table->first); *position < table->used;) {
        struct entry *entry = &table->entries[(*position)++];
        if (!entry->hash || is_dead(table, entry))
            continue;
        id pointer = gives_value ? cell_copy(table->values, &entry->value)
                                 : cell_copy(table->keys, &entry->key);
        if (pointer)
            return pointer;
    }
    return nil;
}

static id retained_object(struct column column, id *cell)
{
    return column.holding == HELD_WEAKLY ? objc_loadWeakRetained(cell) : objc_retain(*cell);
}

void table_list(struct table *table, struct run **keys, struct run **values)
{
    if (table->keys.is_raw || (values && table->values.is_raw))
        objcrt_raise(NSInvalidArgumentException,
                     "*** The table holds pointers that are not objects.");
    LIST(halves); /* of entries whose other half has died */
    LOCK_TABLE(table);
    for (size_t i = table->first; i < table->used; i++) {
        struct entry *entry = &table->entries[i];
        if (!entry->hash || is_dead(table, entry))
            continue;
        id key = retained_object(table->keys, &entry->key);
        id value = values ? retained_object(table->values, &entry->value) : nil;
        bool is_whole = key && (value || !values);
        list_adopt(is_whole ? keys : &halves, key);
        if (values)
            list_adopt(is_whole ? values : &halves, value);
    }
}

void table_visit(struct table *table, objcrt_reference_visitor visit, void *context)
{
    LOCK_TABLE(table);
    for (size_t i = table->first, number = 0; i < table->used; i++) {
        const struct entry *entry = &table->entries[i];
        id key = cell_peek(&entry->key), value = cell_peek(&entry->value);
        bool is_keyed = value ? !table->values.is_raw : table->values.holding == HELD_WEAKLY;
        if (key && table->keys.holding != HELD_OPAQUELY)
            visit(key, table->keys.holding == HELD_WEAKLY, is_keyed ? "key" : "element", number,
                  context);
        if (value && table->values.holding != HELD_OPAQUELY)
            visit(value, table->values.holding == HELD_WEAKLY, "value", number, context);
        number += entry->hash != 0;
    }
}

size_t table_peek_keys(struct table *table, size_t *position, id *keys, size_t capacity)
{
    LOCK_TABLE(table);
    size_t filled = 0, next = MAX(*position, table->first);
    for (; next < table->used && filled < capacity; next++) {
        if (table->entries[next].hash)
            keys[filled++] = table->entries[next].key;
    }
    *position = next;
    return filled;
}
