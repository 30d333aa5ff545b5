#include "table.h"
#include <objcrt/heap.h>

#include "foundation/strings/text.h"
#include "foundation/values/number.h"

enum {
    SMALLEST_CAPACITY = 4,
    /* A search that a user's -isEqual: upsets this often will never end. */
    MAX_RESTARTS = 1000,
    /* Weak references die unannounced, so counting means looking at every entry. Each operation
     * earns the right to look at this many, which keeps its amortized cost constant. */
    SWEEP_CREDIT = 1024,
    SAMPLE_SIZE = 32,
};

void table_note_mutation_locked(struct table *table)
{
    __atomic_store_n(&table->mutations, table->mutations + 1, __ATOMIC_RELAXED);
}

/* Stores an acquired pointer, and leaves in its place what must now be relinquished. */
static inline void cell_exchange(const struct column *column, id *cell, id *pointer)
{
    if (column->holding == HELD_WEAKLY) {
        objc_storeWeak(cell, take(pointer));
        return;
    }
    id old = *cell;
    *cell = *pointer;
    *pointer = old;
}

static void cell_move(const struct column *column, id *to, id *from)
{
    if (column->holding == HELD_WEAKLY)
        objc_moveWeak(to, from);
    else
        *to = *from;
}

/* Entries that have left a table, to be relinquished once it is unlocked. */
struct leavers {
    struct table *table;
    struct vector *entries;
};

static inline void leavers_drop(struct leavers *leavers)
{
    if (!leavers->entries)
        return;
    FREED struct vector *entries = leavers->entries;
    for (size_t i = 0; i < entries->count; i++) {
        const struct entry *entry = (struct entry *)vector_elements(entries) + i;
        column_relinquish(&leavers->table->keys, table_owner(leavers->table), entry->key);
        column_relinquish(&leavers->table->values, table_owner(leavers->table), entry->value);
    }
}

#define LEAVERS(name, table) OBJCRT_CLEANUP(leavers_drop) struct leavers name = {(table), NULL}

inline uint64_t table_hash(struct table *table, id key)
{
    const struct column *keys = &table->keys;
    NSUInteger hash = keys->callbacks    ? column_hash(keys, table_owner(table), key)
                      : keys->by_address ? (uintptr_t)key
                                         : string_known_hash(key) ?: objcrt_hash(key);
    return entry_hash(hash);
}

/* Callbacks are not shown a key when there is nothing to find, as a host's key would not suit them.
 */
static inline uint64_t hash_for_search(struct table *table, id key)
{
    return objcrt_unlikely(table->keys.callbacks) && !table_count(table) ? 1
                                                                         : table_hash(table, key);
}

/* Returns whether different pointers are equal keys. It may drop the lock meanwhile. */
static bool keys_match_locked(struct table *table, objcrt_lock **guard, id *cell, id key)
{
    const struct column *keys = &table->keys;
    bool is_equal = false;
    if (keys->by_address || (keys->holding == HELD_STRONGLY && !keys->callbacks &&
                             compare_plainly(*cell, key, &is_equal)))
        return is_equal;
    objcrt_lock *lock = *guard;
    {
        CELL_COPY(candidate, keys, cell_copy(keys, cell));
        guard_leave(guard);
        is_equal = column_equal(keys, table_owner(table), key, candidate);
    }
    *guard = guard_enter(lock);
    return is_equal;
}

OBJCRT_INLINE struct entry *find_locked(struct table *table, objcrt_lock **guard, id key,
                                        uint64_t hash)
{
    for (int restarts = 0; restarts < MAX_RESTARTS; restarts++) {
        unsigned long seen = table->mutations;
        if (table->count == 0)
            return NULL;
        for (size_t index = hash; seen == table->mutations;) {
            struct entry *entry = next_candidate(table, hash, &index);
            if (!entry)
                return NULL;
            if (cell_peek(&entry->key) == key ||
                (keys_match_locked(table, guard, &entry->key, key) && seen == table->mutations &&
                 entry->hash))
                return entry;
        }
    }
    guard_leave(guard);
    objcrt_raise(NSGenericException, "*** A collection kept changing while it compared its keys.");
}

struct entry *table_find_locked(struct table *table, objcrt_lock **guard, id key, uint64_t hash)
{
    return find_locked(table, guard, key, hash);
}

struct entry *table_entry_locked(struct table *table, id key, uint64_t hash)
{
    for (size_t index = hash;;) {
        struct entry *entry = next_candidate(table, hash, &index);
        if (entry->key == key)
            return entry;
    }
}

/* A slot that points at a gap is used again, so that a key which comes and goes leaves no trail. */
static inline struct entry *append_entry_locked(struct table *table, uint64_t hash)
{
    uint32_t *slots = slots_of(table);
    size_t slot = hash & slot_mask(table);
    while (slots[slot] && (table->used == table->count || slot_entry(table, slots[slot])->hash))
        slot = (slot + 1) & slot_mask(table);
    struct entry *entry = &table->entries[table->used];
    slots[slot] = slot_for(table, hash, table->used++);
    entry->hash = hash;
    table->count++;
    return entry;
}

static void rebuild_locked(struct table *table, size_t room)
{
    require_length(room);
    size_t capacity = SMALLEST_CAPACITY;
    while (capacity < room)
        capacity *= 2;
    struct entry *fresh = malloc(capacity * (sizeof(struct entry) + 2 * sizeof(uint32_t)));
    if (!fresh)
        objcrt_raise(NSMallocException, "out of memory for %zu entries", room);
    FREED struct entry *old = table->entries;
    size_t count = 0, old_used = table->used;
    table->entries = fresh;
    table->capacity = (uint32_t)capacity;
    uint32_t *slots = memset(slots_of(table), 0, 2 * capacity * sizeof(uint32_t));
    for (size_t i = table->first; i < old_used; i++) {
        if (!old[i].hash)
            continue;
        size_t slot = old[i].hash & slot_mask(table);
        while (slots[slot])
            slot = (slot + 1) & slot_mask(table);
        struct entry *entry = &fresh[count];
        slots[slot] = slot_for(table, old[i].hash, count++);
        entry->hash = old[i].hash;
        cell_move(&table->keys, &entry->key, &old[i].key);
        cell_move(&table->values, &entry->value, &old[i].value);
    }
    table->used = table->count = (uint32_t)count;
    table->first = 0;
    table_note_mutation_locked(table);
}

static void resize_locked(struct table *table)
{
    require_length((size_t)table->count * 2);
    rebuild_locked(table, (size_t)table->count + table->count / 2 + 1);
}

void table_reserve(struct table *table, size_t count)
{
    LOCK_TABLE(table);
    if (count > table->capacity)
        rebuild_locked(table, count);
}

void table_trim(struct table *table)
{
    LOCK_TABLE(table);
    if (table->capacity > 4 * SMALLEST_CAPACITY && table->count < table->capacity / 4)
        rebuild_locked(table, table->count);
}

/* Leaves a gap. What must be relinquished goes to the caller's two nil pointers. */
static void vacate_locked(struct table *table, struct entry *entry, id *key, id *value)
{
    cell_exchange(&table->keys, &entry->key, key);
    cell_exchange(&table->values, &entry->value, value);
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
static void sweep_locked(struct table *table, struct leavers *leavers)
{
    for (size_t i = table->first; i < table->used; i++) {
        struct entry *entry = &table->entries[i];
        if (entry->hash && is_dead(table, entry)) {
            struct entry *leaver = vector_extend(&leavers->entries, sizeof *leaver, 1);
            *leaver = (struct entry){0};
            vacate_locked(table, entry, &leaver->key, &leaver->value);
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

static void earn_credit_locked(struct table *table)
{
    table->sweep_credit = MIN(table->sweep_credit, (uint32_t)MAX_LENGTH) + SWEEP_CREDIT;
}

static __attribute__((noinline)) size_t count_living(struct table *table)
{
    LEAVERS(leavers, table);
    LOCK_TABLE(table);
    earn_credit_locked(table);
    bool is_affordable = table->sweep_credit >= table->used;
    table->sweep_credit -= is_affordable ? table->used : 0;
    if (is_affordable || sample_has_dead_locked(table))
        sweep_locked(table, &leavers);
    return table->count;
}

size_t table_count(struct table *table)
{
    if (table_is_weak(table))
        return count_living(table);
    LOCK_TABLE(table);
    return table->count;
}

struct entry table_peek(struct table *table, id key)
{
    uint64_t hash = hash_for_search(table, key);
    LOCK_TABLE(table);
    const struct entry *entry = find_locked(table, &guard, key, hash);
    if (!entry || is_dead(table, entry))
        return (struct entry){0};
    return (struct entry){hash, cell_peek(&entry->key), cell_peek(&entry->value)};
}

static id copy_cell_for(struct table *table, id key, bool gives_value)
{
    uint64_t hash = hash_for_search(table, key);
    LOCK_TABLE(table);
    struct entry *entry = find_locked(table, &guard, key, hash);
    if (!entry)
        return nil;
    return gives_value ? cell_copy(&table->values, &entry->value)
                       : cell_copy(&table->keys, &entry->key);
}

id table_copy_key(struct table *table, id key)
{
    return key ? copy_cell_for(table, key, false) : nil;
}

id table_copy_value(struct table *table, id key)
{
    return key || table->keys.by_address ? copy_cell_for(table, key, true) : nil;
}

id table_peek_value(struct table *table, id key)
{
    if (!key && !table->keys.by_address)
        return nil;
    uint64_t hash = hash_for_search(table, key);
    LOCK_TABLE(table);
    const struct entry *entry = find_locked(table, &guard, key, hash);
    return entry ? entry->value : nil;
}

inline struct entry *table_insert_locked(struct table *table, uint64_t hash, id *key)
{
    if (table->used == table->capacity)
        resize_locked(table);
    /* The key goes in first: a weak store may throw. */
    table->entries[table->used] = (struct entry){0};
    cell_exchange(&table->keys, &table->entries[table->used].key, key);
    earn_credit_locked(table);
    table_note_mutation_locked(table);
    return append_entry_locked(table, hash);
}

/* A column that relinquishes without acquiring has adopted its pointers. One that is given again
 * must not be freed while the table still holds it. */
static inline void forget_if_adopted(struct acquired *given, const id *cell)
{
    if (column_adopts(given->column) && *cell == given->pointer)
        given->column = NULL;
}

void table_store(struct table *table, id key, id value, unsigned actions)
{
    id owner = table_owner(table);
    bool copies = actions & COPIES_KEY && table->keys.holding == HELD_STRONGLY;
    ACQUIRED(new_key, &table->keys, owner,
             copies ? copy_for_table(key) : column_acquire(&table->keys, owner, key));
    ACQUIRED(new_value, &table->values, owner, column_acquire(&table->values, owner, value));
    uint64_t hash = table_hash(table, new_key.pointer);
    LEAVERS(leavers, table);
    LOCK_TABLE(table);
    struct entry *entry = find_locked(table, &guard, new_key.pointer, hash);
    if (entry) {
        forget_if_adopted(&new_key, &entry->key);
        forget_if_adopted(&new_value, &entry->value);
    }
    if (entry ? !(actions & REPLACES_VALUE) && !is_dead(table, entry) : !(actions & ADDS_ENTRY))
        return;
    if (!entry) {
        if (table->used == table->capacity && table_is_weak(table))
            sweep_locked(table, &leavers);
        entry = table_insert_locked(table, hash, &new_key.pointer);
    } else if (actions & REPLACES_KEY && new_key.column) {
        cell_exchange(&table->keys, &entry->key, &new_key.pointer);
    }
    if (new_value.column)
        cell_exchange(&table->values, &entry->value, &new_value.pointer);
}

void table_put_plain(struct table *table, id key, id value)
{
    uint64_t hash = table_hash(table, key);
    OBJCRT_CLEANUP(release_member_at) id spare_key = nil;
    OBJCRT_CLEANUP(release_member_at) id spare_value = retain_member(value);
    LOCK_TABLE(table);
    struct entry *entry = find_locked(table, &guard, key, hash);
    if (!entry) {
        spare_key = retain_member(key);
        entry = table_insert_locked(table, hash, &spare_key);
    }
    cell_exchange(&table->values, &entry->value, &spare_value);
}

void table_adopt(struct table *table, id *key, id *value)
{
    uint64_t hash = table_hash(table, *key);
    struct entry *entry = find_locked(table, &(objcrt_lock *){NULL}, *key, hash);
    if (entry) {
        release_member(take(key));
        release_member(take(&entry->value));
    } else {
        entry = append_entry_locked(table, hash);
        entry->key = take(key);
    }
    entry->value = take(value);
}

bool table_clone(struct table *copy, struct table *original)
{
    LOCK_TABLE(original);
    if (original->keys.holding != HELD_STRONGLY || original->keys.by_address ||
        original->keys.callbacks || original->values.holding != HELD_STRONGLY)
        return false;
    const struct entry *entries = original->entries;
    for (size_t i = original->first; i < original->used; i++) {
        if (entries[i].hash && !string_is_plain(entries[i].key) && !number_is_plain(entries[i].key))
            return false;
    }
    if (original->count)
        rebuild_locked(copy, original->count);
    for (size_t i = original->first; i < original->used; i++) {
        if (!entries[i].hash)
            continue;
        struct entry *entry = append_entry_locked(copy, entries[i].hash);
        entry->key = entry->value = nil; /* a custom retain may throw */
        entry->key = retain_member(entries[i].key);
        entry->value = retain_member(entries[i].value);
    }
    return true;
}

static void remove_locked(struct table *table, struct entry *entry, id *key, id *value)
{
    vacate_locked(table, entry, key, value);
    table_note_mutation_locked(table);
    if (table->capacity > 16 * SMALLEST_CAPACITY && table->count < table->capacity / 8)
        resize_locked(table);
}

id table_remove_locked(struct table *table, struct entry *entry)
{
    id key = nil, value = nil;
    remove_locked(table, entry, &key, &value);
    return key;
}

void table_remove(struct table *table, id key)
{
    ACQUIRED(old_value, &table->values, table_owner(table), nil);
    ACQUIRED(old_key, &table->keys, table_owner(table), nil);
    uint64_t hash = hash_for_search(table, key);
    LOCK_TABLE(table);
    struct entry *entry = find_locked(table, &guard, key, hash);
    if (entry)
        remove_locked(table, entry, &old_key.pointer, &old_value.pointer);
}

void table_tally(struct table *table, id key, intptr_t change)
{
    OBJCRT_OWNED id new_key = objc_retain(key);
    OBJCRT_OWNED id old_key = nil;
    uint64_t hash = table_hash(table, key);
    LOCK_TABLE(table);
    if (!table->entries)
        table->values = (struct column){.holding = HELD_OPAQUELY, .is_raw = true};
    struct entry *entry = find_locked(table, &guard, key, hash);
    if (!entry && change <= 0)
        return;
    if (!entry)
        entry = table_insert_locked(table, hash, &new_key);
    entry->value = (id)((intptr_t)entry->value + change);
    if ((intptr_t)entry->value <= 0)
        old_key = table_remove_locked(table, entry);
}

static inline void cell_destroy(const struct column *column, id owner, id *cell)
{
    if (column->holding == HELD_WEAKLY)
        objc_destroyWeak(cell);
    else
        column_relinquish(column, owner, *cell);
}

/* Unlocks, if there is a guard, before it lets go of anything. */
static void clear_locked(struct table *table, objcrt_lock **guard)
{
    FREED struct entry *entries = table->entries;
    size_t used = table->used;
    struct column keys = table->keys, values = table->values;
    table->entries = NULL;
    table->capacity = table->used = table->count = table->first = 0;
    table_note_mutation_locked(table);
    guard_leave(guard);
    for (size_t i = 0; i < used; i++) {
        cell_destroy(&keys, table_owner(table), &entries[i].key);
        cell_destroy(&values, table_owner(table), &entries[i].value);
    }
}

void table_destroy(struct table *table)
{
    clear_locked(table, &(objcrt_lock *){NULL});
}

void table_clear(struct table *table)
{
    LOCK_TABLE(table);
    clear_locked(table, &guard);
}

bool table_copy_next(struct table *table, size_t *position, id *key, id *value)
{
    LIST(halves); /* of entries whose other half has just died */
    LOCK_TABLE(table);
    for (*position = MAX(*position, table->first); *position < table->used;) {
        struct entry *entry = &table->entries[(*position)++];
        if (!entry->hash || is_dead(table, entry))
            continue;
        id found_key = key ? cell_copy(&table->keys, &entry->key) : nil;
        id found_value = value ? cell_copy(&table->values, &entry->value) : nil;
        if ((key && !found_key && table->keys.holding == HELD_WEAKLY) ||
            (value && !found_value && table->values.holding == HELD_WEAKLY)) {
            list_adopt(&halves, table->keys.holding == HELD_OPAQUELY ? nil : found_key);
            list_adopt(&halves, table->values.holding == HELD_OPAQUELY ? nil : found_value);
            continue;
        }
        if (key)
            *key = found_key;
        if (value)
            *value = found_value;
        return true;
    }
    return false;
}

static id retained_object(const struct column *column, id *cell)
{
    return column->holding == HELD_WEAKLY ? objc_loadWeakRetained(cell) : retain_member(*cell);
}

void table_list(struct table *table, struct vector **keys, struct vector **values)
{
    if (table->keys.is_raw || (values && table->values.is_raw))
        objcrt_raise(NSInvalidArgumentException,
                     "*** The table holds pointers that are not objects.");
    LIST(halves); /* of entries whose other half has died */
    LOCK_TABLE(table);
    vector_reserve(keys, sizeof(id), table->count);
    if (values)
        vector_reserve(values, sizeof(id), table->count);
    for (size_t i = table->first; i < table->used; i++) {
        struct entry *entry = &table->entries[i];
        if (!entry->hash || is_dead(table, entry))
            continue;
        id key = retained_object(&table->keys, &entry->key);
        id value = values ? retained_object(&table->values, &entry->value) : nil;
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
            visit(value, table->values.holding == HELD_WEAKLY,
                  is_dead(table, entry) ? OBJCRT_ORPHANED_VALUE : "value", number, context);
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
