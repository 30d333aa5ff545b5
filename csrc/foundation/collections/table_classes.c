#include "table_classes.h"

#include "foundation/strings/text.h"
#include "foundation/values/number.h"
#include "ordered_set.h"

inline bool is_plain_table_class(Class cls)
{
    return cls == OBJCRT_CLASS(__NSDictionaryM) || cls == OBJCRT_CLASS(__NSDictionaryI) ||
           cls == OBJCRT_CLASS(__NSSetM) || cls == OBJCRT_CLASS(__NSSetI) ||
           cls == OBJCRT_CLASS(__NSSingleEntryDictionaryI) ||
           cls == OBJCRT_CLASS(__NSSingleObjectSetI) || cls == OBJCRT_CLASS(__NSDictionary0);
}

struct table *table_of(id object)
{
    static const Class classes[] = {
        OBJCRT_CLASS(NSCountedSet),    OBJCRT_CLASS(NSHashTable),
        OBJCRT_CLASS(NSMapTable),      OBJCRT_CLASS(__NSOrderedSetI),
        OBJCRT_CLASS(__NSOrderedSetM), OBJCRT_CLASS(__NSCFDictionary),
        OBJCRT_CLASS(__NSCFSet),
    };
    for (Class cls = real_class(object); cls && cls->superclass; cls = cls->superclass) {
        if (is_plain_table_class(cls))
            return TABLE(object);
        for (size_t i = 0; i < sizeof classes / sizeof(Class); i++) {
            if (cls == classes[i])
                return TABLE(object);
        }
    }
    return NULL;
}

/* A trace should still show the key's copy and retain. */
static inline bool takes_plainly(id collection, id key)
{
    return is_plain_table_class(real_class(collection)) &&
           (string_is_plain(key) || number_is_plain(key)) && !objcrt_mode_is_on(OBJCRT_MODE_PROBES);
}

void dictionary_put(id dictionary, id key, id object)
{
    if (takes_plainly(dictionary, key))
        table_put_plain(TABLE(dictionary), key, object);
    else
        table_store(TABLE(dictionary), key, object, ADDS_ENTRY | REPLACES_VALUE | COPIES_KEY);
}

void set_put(id set, id member)
{
    if (takes_plainly(set, member))
        table_put_plain(TABLE(set), member, nil);
    else
        table_put(TABLE(set), member, nil);
}

id table_copy_one(struct table *table, size_t *position, bool gives_value)
{
    id pointer = nil;
    while (!pointer && table_copy_next(table, position, gives_value ? NULL : &pointer,
                                       gives_value ? &pointer : NULL))
        continue;
    return pointer;
}

typedef bool entry_visitor(struct table *table, id key, id value, void *context);

/* Stops, and returns false, once the visitor does. */
static bool each_entry(struct table *table, entry_visitor *visit, void *context)
{
    struct watch watch = watch_start(table_owner(table));
    id next_key, next_value;
    for (size_t position = 0; table_copy_next(table, &position, &next_key, &next_value);
         watch_check(&watch)) {
        CELL_COPY(key, &table->keys, next_key);
        CELL_COPY(value, &table->values, next_value);
        if (!visit(table, key, value, context))
            return false;
    }
    return true;
}

static bool key_is_in(struct table *table, id key, id value, void *other)
{
    return table_contains(other, key);
}

static bool entry_is_in(struct table *table, id key, id value, void *context)
{
    struct table *other = context;
    CELL_COPY(theirs, &other->values, table_copy_value(other, key));
    return (theirs || table_contains(other, key)) &&
           column_equal(&table->values, table_owner(table), value, theirs);
}

static bool columns_agree(const struct column *a, const struct column *b)
{
    return a->is_raw == b->is_raw && (!a->is_raw || a->callbacks == b->callbacks);
}

static bool is_frozen_plain(const struct table *table)
{
    return table->is_frozen && is_plain_table_class(real_class(table_owner(table)));
}

/* Nothing can leave either, so nothing need be retained; and each key's hash is known. */
static bool frozen_entries_are_in(struct table *table, struct table *other)
{
    for (size_t i = 0; i < table->used; i++) {
        const struct entry *mine = &table->entries[i];
        const struct entry *theirs =
            table_find_locked(other, &(objcrt_lock *){NULL}, mine->key, mine->hash);
        if (!theirs || !objcrt_equal(mine->value, theirs->value))
            return false;
    }
    return true;
}

bool tables_are_equal(struct table *a, struct table *b, bool compares_values)
{
    if (a == b || table_count(a) != table_count(b) || !columns_agree(&a->keys, &b->keys) ||
        (compares_values && !columns_agree(&a->values, &b->values)))
        return a == b || (table_count(a) == 0 && table_count(b) == 0);
    NESTING(table_owner(a), table_owner(b));
    if (compares_values && is_frozen_plain(a) && is_frozen_plain(b))
        return frozen_entries_are_in(a, b);
    return each_entry(a, compares_values ? entry_is_in : key_is_in, b);
}

static bool copy_entry(struct table *table, id key, id value, void *copy)
{
    table_put(copy, key, value);
    return true;
}

void table_copy_into(struct table *copy, struct table *original)
{
    copy->keys = original->keys;
    copy->values = original->values;
    each_entry(original, copy_entry, copy);
}

id table_object_clone(id original, Class cls, bool is_frozen)
{
    if (!is_plain_table_class(real_class(original)) || table_count(TABLE(original)) < 2)
        return nil;
    OBJCRT_OWNED id copy = instance_new(cls, 0);
    TABLE(copy)->is_frozen = is_frozen;
    return table_clone(TABLE(copy), TABLE(original)) ? take(&copy) : nil;
}

static bool describe_key(struct table *table, id key, id value, void *text)
{
    column_describe(&table->keys, table_owner(table), key, text);
    text_add_ascii(text, "\n");
    return true;
}

static bool describe_entry(struct table *table, id key, id value, void *text)
{
    column_describe(&table->keys, table_owner(table), key, text);
    text_add_ascii(text, " -> ");
    column_describe(&table->values, table_owner(table), value, text);
    text_add_ascii(text, "\n");
    return true;
}

id table_description(id self, const char *title, bool has_values)
{
    NESTING(self, nil);
    VECTOR(text);
    text_add_ascii(&text, title);
    text_add_ascii(&text, " {\n");
    each_entry(TABLE(self), has_values ? describe_entry : describe_key, &text);
    text_add_ascii(&text, "}\n");
    return string_from_vector(text);
}

NSUInteger table_method_count(id self, SEL cmd)
{
    return table_count(TABLE(self));
}

id table_method_member(id self, SEL cmd, id key)
{
    id member = table_copy_key(TABLE(self), key);
    return column_lend(self, &TABLE(self)->keys, member);
}

id table_method_value(id self, SEL cmd, id key)
{
    if (objcrt_likely(TABLE(self)->values.holding != HELD_WEAKLY && !lends_through_pool(self)))
        return table_peek_value(TABLE(self), key);
    id value = table_copy_value(TABLE(self), key);
    return column_lend(self, &TABLE(self)->values, value);
}

/* A function of its own, as a local whose address is taken would stop the caller's tail call. */
static id copy_first_key(id self)
{
    return table_copy_one(TABLE(self), &(size_t){0}, false);
}

id table_method_any_key(id self, SEL cmd)
{
    id key = copy_first_key(self);
    return column_lend(self, &TABLE(self)->keys, key);
}

id table_method_key_enumerator(id self, SEL cmd)
{
    return table_enumerator(self, false);
}

id table_method_value_enumerator(id self, SEL cmd)
{
    return table_enumerator(self, true);
}

/* Strong and opaque keys go out in batches. A weak one must be kept alive, which the pool does. */
NSUInteger table_method_fast_enumerate(id self, SEL cmd, NSFastEnumerationState *state, id *buffer,
                                       NSUInteger capacity)
{
    require_pointer(self, cmd, state, "the state");
    require_pointer(self, cmd, buffer, "the buffer");
    struct table *table = TABLE(self);
    state->itemsPtr = buffer;
    state->mutationsPtr = &table->mutations;
    if (!table_is_weak(table))
        return table_peek_keys(table, &state->state, buffer, capacity);
    id key = capacity ? table_copy_one(table, &state->state, false) : nil;
    if (key)
        buffer[0] = column_lend(self, &table->keys, key);
    return key != nil;
}

void table_method_clear(id self, SEL cmd)
{
    table_clear(table_to_change(self, cmd));
}

void table_method_dealloc(id self, SEL cmd)
{
    table_destroy(TABLE(self));
    instance_finish(self);
}
