#include "runtime/dispatch/selector.h"

#include "asm/layout.h"

enum { FIRST_CAPACITY = 4096, CHUNK_SIZE = 32 * 1024 };

/* An entry is a name's address with 16 bits of its hash on top, so that a probe seldom has to look
 * at a name that is not the one. */
#define ADDRESS_MASK ((1UL << 48) - 1)

struct selector_table {
    struct selector_table *outgrown;
    size_t mask;
    uintptr_t entries[];
};

struct chunk {
    struct chunk *previous;
    char names[] __attribute__((aligned(BUCKET_SIZE)));
};

objcrt_lock selector_lock = OBJCRT_LOCK_INIT(SELECTOR);

/* One empty entry, so that a lookup needs no test for "no table yet". */
static uintptr_t empty_table[sizeof(struct selector_table) / sizeof(uintptr_t) + 1];

static struct selector_table *table = (struct selector_table *)empty_table;
static size_t selector_count;
static struct chunk *newest_chunk;
static size_t free_size; /* at the start of the newest chunk */

/* The entry that has the name, or the empty one where it belongs. */
ALWAYS_INLINE uintptr_t *probe(struct selector_table *in, const char *name, uint64_t hash,
                               SEL *found)
{
    for (size_t index = hash;; index++) {
        uintptr_t *place = &in->entries[index & in->mask], entry = load_acquire(place);
        *found = (SEL)(entry & ADDRESS_MASK);
        if (entry == 0 || ((entry ^ hash) <= ADDRESS_MASK && strcmp((char *)*found, name) == 0))
            return place;
    }
}

static void grow_locked(void)
{
    size_t capacity = table->mask ? (table->mask + 1) * 2 : FIRST_CAPACITY;
    struct selector_table *grown = checked_calloc(sizeof *grown + capacity * sizeof(uintptr_t));
    *grown = (struct selector_table){table, capacity - 1};
    for (size_t i = 0; i <= table->mask; i++) {
        const char *name = (const char *)(table->entries[i] & ADDRESS_MASK);
        SEL unused;
        if (name)
            *probe(grown, name, objcrt_hash_text(name, strlen(name)), &unused) = table->entries[i];
    }
    store_release(&table, grown);
}

/* Chunks fill downward because objc4's `protocol` test asserts that selectors do not lie in the
 * order of their registration. Either direction would serve this runtime. */
static char *copy_name_locked(const char *name, size_t length)
{
    size_t size = round_up(length + 1, BUCKET_SIZE);
    if (size > free_size) {
        free_size = size > CHUNK_SIZE ? size : CHUNK_SIZE;
        struct chunk *chunk = checked_realloc(NULL, sizeof *chunk + free_size);
        chunk->previous = newest_chunk;
        newest_chunk = chunk;
    }
    free_size -= size;
    return memcpy(newest_chunk->names + free_size, name, length + 1);
}

NOINLINE static SEL insert(const char *name, size_t length, uint64_t hash)
{
    HOLD(&selector_lock);
    if (selector_count * 2 >= table->mask)
        grow_locked();
    SEL selector;
    uintptr_t *place = probe(table, name, hash, &selector);
    if (selector == NULL) {
        selector = (SEL)copy_name_locked(name, length);
        selector_count++;
        store_release(place, (uintptr_t)selector | (hash & ~ADDRESS_MASK));
    }
    return selector;
}

ALWAYS_INLINE SEL find(const char *name, bool or_insert)
{
    if (unlikely(name == NULL))
        return NULL;
    size_t length = strlen(name);
    uint64_t hash = objcrt_hash_text(name, length);
    SEL selector;
    probe(load_acquire(&table), name, hash, &selector);
    return likely(selector) || !or_insert ? selector : insert(name, length, hash);
}

size_t selector_table_capacity_locked(void)
{
    lock_assert_held(&selector_lock);
    return table->mask + 1;
}

SEL selector_in_bucket_locked(size_t index)
{
    lock_assert_held(&selector_lock);
    return (SEL)(table->entries[index] & ADDRESS_MASK);
}

SEL sel_registerName(const char *name)
{
    return find(name, true);
}

SEL sel_getUid(const char *name)
{
    return sel_registerName(name);
}

SEL sel_lookUpByName(const char *name)
{
    return find(name, false);
}

BOOL sel_isMapped(SEL selector)
{
    return selector && sel_lookUpByName((const char *)selector) == selector;
}

const char *sel_getName(SEL selector)
{
    return selector ? (const char *)selector : "<null selector>";
}

BOOL sel_isEqual(SEL one, SEL other)
{
    return one == other;
}
