/* snapshot_memory.c: an object's isa and what the side tables, associations and pools hold. */
#include "runtime/debug/snapshot.h"
#include "runtime/heap/graph.h"
#include "runtime/memory/associations.h"
#include "runtime/memory/pool.h"
#include "runtime/memory/weak.h"
#include <objcrt/instances.h>

/* How far before a weak variable its owner is looked for, and the longest key that gets a name. */
enum { OWNER_REACH = 4096, OBJECT_ALIGNMENT = 16, LONGEST_KEY_NAME = 255 };

void objcrt_snapshot_isa(objcrt_snapshot *out, id object)
{
    if (is_tagged(object)) {
        PUT_NOTHING(NULL);
        return;
    }
    uintptr_t isa = isa_load(object), flags = isa_is_raw(isa) ? 0 : isa;
    BEGIN_RECORD(NULL, "Isa");
    PUT_NUMBER("address", object);
    PUT_TEXT("class_name", class_name(isa_class(isa)));
    PUT_FLAG("is_class", class_is_meta(isa_class(isa)));
    PUT_NUMBER("bits", isa);
    PUT_NUMBER("class_mask", ISA_CLASS_MASK);
    PUT_FLAG("nonpointer", flags & ISA_NONPOINTER);
    PUT_FLAG("has_assoc", flags & ISA_HAS_ASSOC);
    PUT_FLAG("has_cxx_dtor", flags & ISA_HAS_CXX_DTOR);
    PUT_NUMBER("shiftcls", (uintptr_t)isa_class(isa) >> __builtin_ctzl(ISA_CLASS_MASK));
    PUT_NUMBER("magic",
               (flags & (ISA_WEAKLY_REFERENCED - 1)) >> (64 - __builtin_clzl(ISA_CLASS_MASK)));
    PUT_FLAG("weakly_referenced", flags & ISA_WEAKLY_REFERENCED);
    PUT_FLAG("has_host_state", flags & ISA_HAS_HOST_STATE);
    PUT_FLAG("has_sidetable_rc", flags & ISA_HAS_SIDETABLE_RC);
    PUT_NUMBER("extra_rc", isa_extra_rc(flags));
    PUT_FLAG("deallocating", flags && isa_is_deallocating(flags));
    END();
}

void objcrt_snapshot_tagged(objcrt_snapshot *out, id object)
{
    if (!is_tagged(object)) {
        PUT_NOTHING(NULL);
        return;
    }
    BEGIN_RECORD(NULL, "Tagged");
    PUT_NUMBER("bits", object);
    PUT_NUMBER("decoded", _objc_decodeTaggedPointer(object));
    PUT_NUMBER("obfuscator", objc_debug_taggedpointer_obfuscator);
    PUT_NUMBER("tag", _objc_getTaggedPointerTag(object));
    PUT_FLAG("extended", _objc_hasExtendedTag(object));
    PUT_NUMBER("payload", _objc_getTaggedPointerValue(object));
    PUT_TEXT("class_name", objcrt_class_name(class_of(object)));
    END();
}

static const char *ivar_name_at(Class cls, size_t offset)
{
    FOR_EACH_ANCESTOR (ancestor, cls)
        FOR_EACH_ENTRY (struct objc_ivar, ivar, class_ro(ancestor)->ivars)
            if (ivar->offset && offset - (size_t)*ivar->offset < ivar->size)
                return ivar->name;
    return NULL;
}

/* The nearest object before a variable need not contain it, and so may be freed at any moment. */
static Class class_of_nearest_object(const char *variable, size_t *offset)
{
    for (*offset = (uintptr_t)variable % OBJECT_ALIGNMENT; *offset < OWNER_REACH;
         *offset += OBJECT_ALIGNMENT) {
        const char *object = variable - *offset;
        if (!objcrt_instance_is_live(object))
            continue;
        uintptr_t isa = 0, again = 0;
        platform_read(&isa, object, sizeof isa);
        bool was_live = objcrt_instance_is_live(object);
        platform_read(&again, object, sizeof again);
        return was_live && isa_class(isa) == isa_class(again) ? isa_class(isa) : Nil;
    }
    return Nil;
}

static void put_weak_slot(objcrt_snapshot *out, const objcrt_table *view, const uintptr_t *slot)
{
    id *variable = undisguise(*slot);
    size_t offset;
    Class cls = class_of_nearest_object((const char *)variable, &offset);
    const char *ivar = ivar_name_at(cls, offset);
    BEGIN_RECORD(NULL, "WeakSlot");
    PUT_NUMBER("index", slot - (const uintptr_t *)view->entries);
    PUT_NUMBER("home", objcrt_table_home(view, objcrt_table_key(slot)));
    PUT_NUMBER("address", variable);
    PUT_TEXT("class_name", ivar ? class_name(cls) : NULL);
    PUT_TEXT("ivar", ivar);
    PUT_NUMBER("holder", ivar ? (const char *)variable - offset : NULL);
    END();
}

static void put_weak_entry_locked(objcrt_snapshot *out, const char *field, id object)
{
    const weak_entry *entry = is_nil_or_tagged(object) ? NULL : weak_entry_find_locked(object);
    if (entry == NULL) {
        PUT_NOTHING(field);
        return;
    }
    BEGIN_RECORD(field, "WeakEntry");
    PUT_NUMBER("referent", object);
    PUT_TEXT("class_name", class_name(class_of(object)));
    PUT_NUMBER("stripe", stripe_index(object));
    PUT_FLAG("out_of_line", weak_entry_is_out_of_line(entry));
    PUT_NUMBER("capacity", weak_entry_view(entry).capacity);
    if (weak_entry_is_out_of_line(entry))
        PUT_NUMBER("max_hash_displacement", entry->out_of_line.max_hash_displacement);
    BEGIN_LIST("slots");
    FOR_EACH_REFERRER (referrer, entry)
        put_weak_slot(out, &referrers, referrer);
    END();
    END();
}

void objcrt_snapshot_weak_entry(objcrt_snapshot *out, id object)
{
    HOLD_AGAIN(&side_table_for(object)->lock);
    put_weak_entry_locked(out, NULL, object);
}

void objcrt_snapshot_weak_table(objcrt_snapshot *out, size_t stripe)
{
    struct side_table *side_table = &side_tables[stripe % STRIPE_COUNT];
    HOLD_AGAIN(&side_table->lock);
    const struct objcrt_weak_table *table = &side_table->weak_table;
    BEGIN_RECORD(NULL, "WeakTable");
    PUT_NUMBER("stripe", side_table - side_tables);
    PUT_NUMBER("address", table);
    PUT_NUMBER("mask", table->mask);
    PUT_NUMBER("max_hash_displacement", table->max_hash_displacement);
    BEGIN_LIST("items");
    FOR_EACH_WEAK_ENTRY (entry, table) {
        id referent = undisguise(entry->referent);
        size_t count = 0;
        FOR_EACH_REFERRER (referrer, entry)
            count++;
        BEGIN_RECORD(NULL, "WeakTableEntry");
        PUT_NUMBER("index", entry - table->entries);
        PUT_NUMBER("displacement", weak_displacement(&entries, entry, sizeof *entry));
        PUT_NUMBER("referent", referent);
        PUT_TEXT("class_name", class_name(class_of(referent)));
        PUT_NUMBER("referrer_count", count);
        PUT_FLAG("out_of_line", weak_entry_is_out_of_line(entry));
        END();
    }
    END();
    END();
}

static void put_stripes(objcrt_snapshot *out)
{
    BEGIN_LIST("stripes");
    for (size_t i = 0; i < STRIPE_COUNT; i++) {
        HOLD_AGAIN(&side_tables[i].lock);
        BEGIN_RECORD(NULL, "Stripe");
        PUT_NUMBER("counts", side_tables[i].counts.count);
        PUT_NUMBER("weak_entries", side_tables[i].weak_table.count);
        END();
    }
    END();
}

void objcrt_snapshot_side_table(objcrt_snapshot *out, id object)
{
    BEGIN_RECORD(NULL, "SideTable");
    put_stripes(out);
    PUT_NUMBER("address", object);
    PUT_TEXT("class_name", referent_class_name(object, true));
    if (!is_nil_or_tagged(object)) {
        HOLD_AGAIN(&side_table_for(object)->lock);
        const struct side_count *entry = side_count_find_locked(object);
        uintptr_t isa = isa_load(object);
        PUT_NUMBER("stripe", stripe_index(object));
        PUT_FLAG("nonpointer", !isa_is_raw(isa));
        PUT_NUMBER("extra_rc", isa_is_raw(isa) ? 0 : isa_extra_rc(isa));
        PUT_FLAG("has_entry", entry);
        PUT_NUMBER("count", entry ? entry->count : 0);
        PUT_NUMBER("retain_count", _objc_rootRetainCount(object));
        put_weak_entry_locked(out, "weak_entry", object);
    }
    END();
}

/* A key is any word at all, so it is read as text only with care. */
static SEL selector_at(const void *key)
{
    char name[LONGEST_KEY_NAME + 1] = "";
    platform_read(name, key, LONGEST_KEY_NAME);
    return sel_lookUpByName(name) == key ? (SEL)key : NULL;
}

static void note_class(id object, void *cls)
{
    *(Class *)cls = class_of(object);
}

void objcrt_snapshot_label(objcrt_snapshot *out, const void *address)
{
    char literal[OBJCRT_VALUE_TEXT_SIZE];
    bool is_spelled = heap_spell(address, literal);
    Class cls = Nil;
    if (!objcrt_visit_instance(address, note_class, (void *)&cls) && is_spelled &&
        (is_tagged((id)address) || platform_image_containing(address)))
        cls = class_of((id)address);
    BEGIN_RECORD(NULL, "Label");
    PUT_TEXT("class_name", cls ? class_name(cls) : NULL);
    bool is_class = address && !cls && address_is_realized_class(address);
    PUT_TEXT("literal", is_spelled ? literal : is_class ? class_name((Class)address) : NULL);
    PUT_TEXT("selector", address && !cls ? selector_at(address) : NULL);
    END();
}

void objcrt_snapshot_associations(objcrt_snapshot *out, id object)
{
    HOLD_AGAIN(&association_stripe_for(object)->lock);
    struct association_owner *owner = association_owner_find_locked(object);
    BEGIN_RECORD(NULL, "Associations");
    PUT_NUMBER("address", object);
    PUT_TEXT("class_name", referent_class_name(object, true));
    BEGIN_LIST("items");
    for (struct association *each = NULL; owner && (each = association_next(owner, each));) {
        const void *key = each->key == &association_null_key ? NULL : each->key;
        BEGIN_RECORD(NULL, "Association");
        PUT_NUMBER("key", key);
        PUT_TEXT("key_name", selector_at(key));
        PUT_NUMBER("policy", each->policy);
        PUT_NUMBER("value", each->value);
        PUT_TEXT("class_name", referent_class_name(each->value, association_is_strong(each)));
        END();
    }
    END();
    END();
}

static void put_page(objcrt_snapshot *out, const pool_page *page)
{
    const struct pool_state *pool = &this_thread.pool;
    BEGIN_RECORD(NULL, "PoolPage");
    PUT_NUMBER("address", page);
    PUT_FLAG("hot", page == pool->hot);
    PUT_NUMBER("capacity", OBJCRT_POOL_PAGE_SLOTS);
    BEGIN_LIST("entries");
    for (const uintptr_t *slot = page->slots; slot < page->next; slot++) {
        BEGIN_RECORD(NULL, "PoolEntry");
        PUT_NUMBER("address", pool_entry_object(*slot));
        PUT_TEXT("class_name", referent_class_name(pool_entry_object(*slot), true));
        PUT_NUMBER("count", *slot ? pool_entry_releases(*slot) : 0);
        END();
    }
    END();
    END();
}

void objcrt_snapshot_pool(objcrt_snapshot *out)
{
    const struct pool_state *pool = &this_thread.pool;
    BEGIN_RECORD(NULL, "Pool");
    PUT_NUMBER("depth", pool->depth);
    PUT_FLAG("has_placeholder", pool->has_placeholder);
    PUT_NUMBER("offered", pool->offered);
    BEGIN_LIST("pages");
    for (const pool_page *page = pool_first_page(pool); page; page = page->child)
        put_page(out, page);
    END();
    END();
}
