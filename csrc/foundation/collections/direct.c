#include <objcrt/direct.h>

#include "array.h"
#include "foundation/strings/text.h"
#include "foundation/values/number.h"
#include "table_classes.h"
#include <objcrt/lookup.h>

bool objcrt_direct_is_scalar(id object)
{
    Class cls = real_class(object);
    return is_heap_string_class(cls) || cls == OBJCRT_CLASS(NSTaggedPointerString) ||
           number_is_plain(object);
}

bool objcrt_direct_is_immortal(id object)
{
    Class cls = real_class(object);
    return (cls == OBJCRT_CLASS(NSConstantString) || cls == OBJCRT_CLASS(__NSCFBoolean) ||
            cls == OBJCRT_CLASS(__NSArray0) || cls == OBJCRT_CLASS(__NSDictionary0) ||
            object == objcrt_null()) &&
           !objcrt_mode_is_on(OBJCRT_MODE_PROBES);
}

id objcrt_direct_integer(long long value)
{
    return tagged_integer_make(value);
}

id objcrt_direct_string(const char *ascii, size_t length)
{
    return length ? tagged_string_make(ascii, length, false) : nil;
}

static inline bool retains_quietly(id object)
{
    return _objc_isTaggedPointerOrNil(object) ||
           objcrt_class_traits(real_class(object)) & OBJCRT_CLASS_DEFAULT_RR ||
           objcrt_direct_is_immortal(object);
}

static inline id retain_quietly(id object)
{
    return _objc_isTaggedPointerOrNil(object) || objcrt_direct_is_immortal(object)
               ? object
               : objc_retain(object);
}

/* Which classes may be used directly. */

typedef enum { INDIRECT, FIXED_ARRAY, MUTABLE_ARRAY, PLAIN_TABLE } storage;

static const Class classes[] = {
    OBJCRT_CLASS(__NSArrayM),
    OBJCRT_CLASS(__NSDictionaryM),
    OBJCRT_CLASS(__NSArrayI),
    OBJCRT_CLASS(__NSDictionaryI),
    OBJCRT_CLASS(__NSSetM),
    OBJCRT_CLASS(__NSSetI),
    OBJCRT_CLASS(__NSArray0),
    OBJCRT_CLASS(__NSSingleObjectArrayI),
    OBJCRT_CLASS(__NSDictionary0),
    OBJCRT_CLASS(__NSSingleEntryDictionaryI),
    OBJCRT_CLASS(__NSSingleObjectSetI),
};
enum { CLASS_COUNT = sizeof classes / sizeof(Class), STORAGE_BITS = 2 };

/* For each, the epoch at which it was last looked at, above its storage. */
static uint64_t verdicts[CLASS_COUNT];

static __attribute__((noinline)) storage study(Class cls)
{
    const SEL stood_for[] = {
        OBJCRT_SEL("count"),
        OBJCRT_SEL("objectAtIndex:"),
        OBJCRT_SEL("addObject:"),
        OBJCRT_SEL("containsObject:"),
        OBJCRT_SEL("objectForKey:"),
        OBJCRT_SEL("setObject:forKey:"),
        OBJCRT_SEL("keyEnumerator"),
        OBJCRT_SEL("objectEnumerator"),
        OBJCRT_SEL("insertObject:atIndex:"),
    };
    for (size_t i = 0; i < sizeof stood_for / sizeof(SEL); i++) {
        if (objcrt_find_method(cls, stood_for[i], NULL) &&
            !keeps_built_in_method(cls, stood_for[i]))
            return INDIRECT;
    }
    return is_plain_table_class(cls)         ? PLAIN_TABLE
           : cls == OBJCRT_CLASS(__NSArrayM) ? MUTABLE_ARRAY
                                             : FIXED_ARRAY;
}

OBJCRT_INLINE storage storage_of(id collection)
{
    Class cls = real_class(collection);
    size_t i = 0;
    while (i < CLASS_COUNT && classes[i] != cls)
        i++;
    if (i == CLASS_COUNT || objcrt_mode_is_on(OBJCRT_MODE_PROBES))
        return INDIRECT;
    uint64_t epoch = __atomic_load_n(&objcrt_class_epoch, __ATOMIC_ACQUIRE) + 1;
    uint64_t verdict = __atomic_load_n(&verdicts[i], __ATOMIC_RELAXED);
    if (objcrt_unlikely(verdict >> STORAGE_BITS != epoch)) {
        verdict = epoch << STORAGE_BITS | study(cls);
        __atomic_store_n(&verdicts[i], verdict, __ATOMIC_RELAXED);
    }
    return verdict & ((1 << STORAGE_BITS) - 1);
}

/* Null if it is taken, since a custom retain may be keeping it for long. */
OBJCRT_INLINE objcrt_lock *lock_if_free(objcrt_lock *lock)
{
    return objcrt_object_lock_try(lock) || (!__atomic_load_n(&lock->owner, __ATOMIC_RELAXED) &&
                                            objcrt_object_lock_acquire(lock))
               ? lock
               : NULL;
}

/* Holds a lock to the end of the scope if it is needed, or else declines. */
#define GUARD_OR_DECLINE(is_needed, lock)                                                          \
    OBJCRT_CLEANUP(guard_leave) objcrt_lock *guard = NULL;                                         \
    if ((is_needed) && !(guard = lock_if_free(lock)))                                              \
    return false

/* Arrays. */

bool objcrt_direct_count(id collection, size_t *count)
{
    storage kind = storage_of(collection);
    struct mutable_array *array = (void *)collection;
    if (kind == PLAIN_TABLE) {
        GUARD_OR_DECLINE(!TABLE(collection)->is_frozen, &TABLE(collection)->lock);
        *count = TABLE(collection)->count;
    } else if (kind != INDIRECT) {
        GUARD_OR_DECLINE(kind == MUTABLE_ARRAY, &array->lock);
        *count = guard ? vector_count(array->list) : ((struct array *)collection)->count;
    }
    return kind != INDIRECT;
}

bool objcrt_direct_member(id array, intptr_t index, id *member, size_t *count)
{
    storage kind = storage_of(array);
    const struct array *fixed = (const void *)array;
    struct mutable_array *changing = (void *)array;
    if (kind != FIXED_ARRAY && kind != MUTABLE_ARRAY)
        return false;
    GUARD_OR_DECLINE(kind == MUTABLE_ARRAY, &changing->lock);
    *count = guard ? vector_count(changing->list) : fixed->count;
    size_t position = (size_t)index + (index < 0 ? *count : 0);
    id found = position >= *count ? nil
               : guard            ? list_objects(changing->list)[position]
                                  : fixed->objects[position];
    if (!retains_quietly(found))
        return false;
    *member = retain_quietly(found);
    return true;
}

bool objcrt_direct_append(id array, id object)
{
    struct mutable_array *changing = (void *)array;
    if (storage_of(array) != MUTABLE_ARRAY || !retains_quietly(object))
        return false;
    GUARD_OR_DECLINE(true, &changing->lock);
    struct vector *list = changing->list;
    if (!list || vector_is_shared(list) || list->start + list->count == list->capacity)
        return false;
    list_objects(list)[list->count++] = retain_quietly(object);
    array_note_mutation_locked(changing);
    return true;
}

/* Dictionaries and sets. */

/* Zero for a key that it would take a message to hash. */
static inline uint64_t hash_of_key(const objcrt_key *key)
{
    if (!key->object)
        return entry_hash(hash_bytes(key->ascii, key->length));
    return objcrt_direct_is_scalar(key->object) ? entry_hash(objcrt_hash(key->object)) : 0;
}

/* Returns false if it would take a message to compare them. A constant string that is a key has
 * been read before, so reading it allocates nothing. */
static inline bool compare_with_key(id stored, const objcrt_key *key, bool *is_equal)
{
    if (key->object)
        return (*is_equal = stored == key->object) ||
               compare_plainly(stored, key->object, is_equal);
    if (!string_is_plain(stored))
        return false;
    TEXT_FOR(text, stored, nil, NULL);
    *is_equal = span_equal(text, (span){key->ascii, key->length, false});
    return true;
}

static bool find_locked(struct table *table, const objcrt_key *key, uint64_t hash,
                        struct entry **found)
{
    *found = NULL;
    struct entry *entry;
    for (size_t index = hash; table->count && (entry = next_candidate(table, hash, &index));) {
        bool is_equal = false;
        if (!compare_with_key(entry->key, key, &is_equal))
            return false;
        if (is_equal) {
            *found = entry;
            break;
        }
    }
    return true;
}

bool objcrt_direct_find(id owner, const objcrt_key *key, bool *is_found, id *value)
{
    uint64_t hash = storage_of(owner) == PLAIN_TABLE ? hash_of_key(key) : 0;
    if (!hash)
        return false;
    struct table *table = TABLE(owner);
    struct entry *entry;
    GUARD_OR_DECLINE(!table->is_frozen, &table->lock);
    if (!find_locked(table, key, hash, &entry) ||
        (entry && value && !retains_quietly(entry->value)))
        return false;
    *is_found = entry;
    if (value)
        *value = entry ? retain_quietly(entry->value) : nil;
    return true;
}

bool objcrt_direct_store(id dictionary, const objcrt_key *key, id value, id *replaced)
{
    struct table *table = TABLE(dictionary);
    struct entry *entry;
    bool is_direct =
        is_exactly(dictionary, OBJCRT_CLASS(__NSDictionaryM)) && storage_of(dictionary);
    uint64_t hash = is_direct && retains_quietly(value) ? hash_of_key(key) : 0;
    if (!hash)
        return false;
    GUARD_OR_DECLINE(true, &table->lock);
    if (!find_locked(table, key, hash, &entry))
        return false;
    if (!entry) {
        if (!key->object || !retains_quietly(key->object) || table->used == table->capacity)
            return false;
        entry = table_insert_locked(table, hash, &(id){retain_quietly(key->object)});
    }
    *replaced = entry->value;
    entry->value = retain_quietly(value);
    return true;
}

bool objcrt_direct_begin(id owner, objcrt_cursor *cursor)
{
    if (storage_of(owner) != PLAIN_TABLE)
        return false;
    *cursor = (objcrt_cursor){0, __atomic_load_n(&TABLE(owner)->mutations, __ATOMIC_RELAXED)};
    return true;
}

bool objcrt_direct_next(id owner, objcrt_cursor *cursor, id *key, id *value)
{
    struct table *table = TABLE(owner);
    if (storage_of(owner) != PLAIN_TABLE)
        return false;
    GUARD_OR_DECLINE(!table->is_frozen, &table->lock);
    if (table->mutations != cursor->mutations)
        return false;
    size_t next = MAX(cursor->position, table->first);
    while (next < table->used && !table->entries[next].hash)
        next++;
    struct entry entry = next < table->used ? table->entries[next] : (struct entry){0};
    if (!retains_quietly(entry.key) || (value && !retains_quietly(entry.value)))
        return false;
    *key = retain_quietly(entry.key);
    if (value)
        *value = retain_quietly(entry.value);
    cursor->position = next + 1;
    return true;
}

void objcrt_cursor_next(id owner, objcrt_cursor *cursor, id *key, id *value)
{
    struct table *table = table_of(owner);
    if (!table || __atomic_load_n(&table->mutations, __ATOMIC_RELAXED) != cursor->mutations)
        objc_enumerationMutation(owner);
    if (!table || !table_copy_next(table, &cursor->position, key, value))
        *key = nil;
}
