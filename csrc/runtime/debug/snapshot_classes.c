/* snapshot_classes.c: classes, their caches and their members.
 *
 * Until a class is realized its selectors are plain strings, and it has no class_rw. */
#include "runtime/classes/category.h"
#include "runtime/classes/initialize.h"
#include "runtime/classes/members.h"
#include "runtime/classes/protocol.h"
#include "runtime/debug/snapshot.h"
#include "runtime/dispatch/cache.h"
#include "runtime/loading/remap.h"
#include "runtime/support/name_table.h"

static void put_class_name(objcrt_snapshot *out, const char *field, Class cls)
{
    PUT_TEXT(field, class_name(cls));
    PUT_FLAG("is_meta", class_is_meta(cls));
}

static void put_bucket(objcrt_snapshot *out, struct cache *cache, size_t index)
{
    const struct objcrt_bucket *bucket = &cache_buckets(cache)[index];
    size_t home = ((uintptr_t)bucket->selector >> BUCKET_SHIFT) & (cache->capacity - 1);
    BEGIN_RECORD(NULL, "Bucket");
    PUT_NUMBER("index", index);
    PUT_NUMBER("home", cache->multiplier ? index : home);
    PUT_TEXT("selector", bucket->selector);
    PUT_NUMBER("imp", bucket_is_live(bucket) ? bucket->imp : NULL);
    PUT_FLAG("forwards", bucket->imp == (IMP)forward_from_cache);
    PUT_FLAG("invalidated", !bucket_is_live(bucket));
    END();
}

void objcrt_snapshot_cache(objcrt_snapshot *out, Class cls)
{
    HOLD(&runtime_lock);
    struct cache *cache = class_is_realized(cls) ? cache_in_use(cls) : NULL;
    BEGIN_RECORD(NULL, "Cache");
    put_class_name(out, "class_name", cls);
    PUT_NUMBER("capacity", cache ? cache->capacity : 0);
    PUT_FLAG("sealed", cache && cache->multiplier);
    BEGIN_LIST("used_buckets");
    for (size_t i = 0; cache && i < cache->capacity; i++)
        if (cache_buckets(cache)[i].selector)
            put_bucket(out, cache, i);
    END();
    END();
}

static void put_class_node(objcrt_snapshot *out, Class cls)
{
    BEGIN_RECORD(NULL, "ClassNode");
    put_class_name(out, "name", cls);
    PUT_NUMBER("address", cls);
    PUT_NUMBER("isa", cls->isa);
    PUT_NUMBER("superclass", cls->superclass);
    PUT_FLAG("realized", class_is_realized(cls));
    END();
}

void objcrt_snapshot_hierarchy(objcrt_snapshot *out, Class cls, id instance)
{
    HOLD(&runtime_lock);
    BEGIN_RECORD(NULL, "Hierarchy");
    if (instance)
        PUT_NUMBER("instance", instance);
    BEGIN_LIST("classes");
    FOR_EACH_ANCESTOR (ancestor, class_instance_side_if_known(cls))
        put_class_node(out, ancestor);
    END();
    BEGIN_LIST("metaclasses");
    FOR_EACH_ANCESTOR (ancestor, class_instance_side_if_known(cls))
        put_class_node(out, ancestor->isa);
    END();
    END();
}

static void put_member_names(objcrt_snapshot *out, const char *field, enum list_kind kind,
                             const void *list)
{
    BEGIN_LIST(field);
    if (kind == LIST_METHODS) {
        FOR_EACH_ENTRY (struct objc_method, method, list)
            PUT_TEXT(NULL, method->name);
    } else if (kind == LIST_PROPERTIES) {
        FOR_EACH_ENTRY (struct objc_property, property, list)
            PUT_TEXT(NULL, property->name);
    } else {
        const struct objcrt_protocol_list *protocols = list;
        for (size_t i = 0; i < protocol_list_count(protocols); i++)
            PUT_TEXT(NULL, protocols->protocols[i]->name);
    }
    END();
}

static void put_ro(objcrt_snapshot *out, const struct objcrt_class_ro *ro)
{
#define RO(name)                                                                                   \
    {                                                                                              \
        OBJCRT_RO_##name, #name                                                                    \
    }
    static const struct bit_name flags[] = {RO(META),
                                            RO(ROOT),
                                            RO(HAS_CXX_STRUCTORS),
                                            RO(HIDDEN),
                                            RO(EXCEPTION),
                                            RO(HAS_SWIFT_INITIALIZER),
                                            RO(IS_ARC),
                                            RO(HAS_CXX_DTOR_ONLY),
                                            RO(HAS_WEAK_WITHOUT_ARC),
                                            RO(FORBIDS_ASSOCIATED_OBJECTS),
                                            RO(RAW_ISA),
                                            {0}};
    BEGIN_RECORD("ro", "ClassRO");
    put_bit_names(out, "flags", ro->flags, flags);
    PUT_NUMBER("instance_start", ro->instance_start);
    PUT_NUMBER("instance_size", ro->instance_size);
    put_member_names(out, "methods", LIST_METHODS, ro->methods);
    put_member_names(out, "properties", LIST_PROPERTIES, ro->properties);
    put_member_names(out, "protocols", LIST_PROTOCOLS, ro->protocols);
    BEGIN_LIST("ivars");
    FOR_EACH_ENTRY (struct objc_ivar, ivar, ro->ivars)
        if (ivar->offset && ivar->name)
            PUT_TEXT(NULL, ivar->name);
    END();
    END();
}

static void put_rw(objcrt_snapshot *out, Class cls)
{
#define RW(name)                                                                                   \
    {                                                                                              \
        RW_##name, #name                                                                           \
    }
    static const struct bit_name flags[] = {{OBJCRT_RW_REALIZED, "REALIZED"},
                                            {OBJCRT_RW_INITIALIZED, "INITIALIZED"},
                                            {OBJCRT_RW_INITIALIZING, "INITIALIZING"},
                                            {OBJCRT_RW_COPIED_RO, "COPIED_RO"},
                                            RW(ALLOCATED),
                                            RW(CONSTRUCTING),
                                            {OBJCRT_RW_CONSTRUCTED, "CONSTRUCTED"},
                                            {OBJCRT_RW_LOADED, "LOADED"},
                                            RW(MANAGES_IVARS),
                                            RW(ZOMBIE),
                                            {0}};
    const struct class_rw *rw = class_rw(cls);
    const struct cache *cache = cache_in_use(cls);
    BEGIN_RECORD("rw", "ClassRW");
    put_bit_names(out, "flags", (uint64_t)rw->own_flags << 32 | rw->objc4.flags, flags);
    PUT_TEXT("first_subclass",
             rw->objc4.first_subclass ? class_name(rw->objc4.first_subclass) : NULL);
    PUT_TEXT("next_sibling", rw->objc4.next_sibling ? class_name(rw->objc4.next_sibling) : NULL);
    PUT_NUMBER("cache_capacity", cache ? cache->capacity : 0);
    END();
}

static void put_ext(objcrt_snapshot *out, Class cls)
{
    static const char *const fields[] = {[LIST_METHODS] = "methods",
                                         [LIST_PROPERTIES] = "properties",
                                         [LIST_PROTOCOLS] = "protocols"};
    BEGIN_RECORD("ext", "ClassExtension");
    PUT_NUMBER("version", class_ext(cls)->objc4.version);
    for (enum list_kind kind = 0; kind < LIST_KIND_COUNT; kind++) {
        BEGIN_LIST(fields[kind]);
        for (size_t position = 0; position < class_attached_count(cls, kind); position++) {
            struct attached_list attached = class_list_at(cls, kind, position);
            BEGIN_RECORD(NULL, "AttachedList");
            PUT_TEXT("category", attached.category);
            put_member_names(out, "names", kind, attached.list);
            END();
        }
        END();
    }
    END();
}

void objcrt_snapshot_class_data(objcrt_snapshot *out, Class cls)
{
#define TRAIT(name)                                                                                \
    {                                                                                              \
        OBJCRT_CLASS_##name, #name                                                                 \
    }
    static const struct bit_name traits[] = {
        TRAIT(DEFAULT_RR),   TRAIT(DEFAULT_ALLOC), TRAIT(DEFAULT_CORE), TRAIT(DEFAULT_DEALLOC),
        TRAIT(HAS_CXX_CTOR), TRAIT(HAS_CXX_DTOR),  TRAIT(RAW_ISA),      {0}};
    HOLD(&runtime_lock);
    bool realized = class_is_realized(cls), initialized = class_is_initialized(cls);
    Class metaclass = class_is_meta(cls) ? cls : cls->isa;
    BEGIN_RECORD(NULL, "ClassData");
    put_class_name(out, "name", cls);
    PUT_NUMBER("address", cls);
    PUT_TEXT("superclass", cls->superclass ? class_name(cls->superclass) : NULL);
    PUT_FLAG("realized", realized);
    PUT_FLAG("initializing",
             realized && !initialized && load_acquire(&class_rw(metaclass)->initializer));
    PUT_FLAG("initialized", initialized);
    size_t parked;
    category_parked_locked(class_instance_side_if_known(cls), &parked);
    PUT_NUMBER("parked_categories", parked);
    put_bit_names(out, "traits", class_traits(cls), traits);
    put_ro(out, class_ro(cls));
    if (realized)
        put_rw(out, cls);
    if (realized && class_ext(cls))
        put_ext(out, cls);
    END();
}

static void put_method_list(objcrt_snapshot *out, Class owner, struct attached_list attached,
                            bool is_attached, objcrt_table *seen)
{
    FOR_EACH_ENTRY (struct objc_method, method, attached.list) {
        BEGIN_RECORD(NULL, "Method");
        PUT_TEXT("selector", method->name);
        PUT_TEXT("category", attached.category);
        PUT_FLAG("shadowed", names_get(seen, (const char *)method->name));
        PUT_TEXT("types", method->types);
        PUT_NUMBER("imp", method->imp);
        put_item(out, OBJCRT_ITEM_FUNCTION, "function", (uintptr_t)method->imp, NULL);
        put_class_name(out, "owner", owner);
        PUT_FLAG("added", is_attached && attached.category == NULL);
        END();
        names_set(seen, (const char *)method->name, method);
    }
}

void objcrt_snapshot_methods(objcrt_snapshot *out, Class cls, bool inherited)
{
    HOLD(&runtime_lock);
    objcrt_table seen = {0};
    BEGIN_RECORD(NULL, "Methods");
    put_class_name(out, "class_name", cls);
    BEGIN_LIST("items");
    FOR_EACH_ANCESTOR (owner, cls) {
        size_t attached = class_is_realized(owner) ? class_attached_count(owner, LIST_METHODS) : 0;
        for (size_t position = 0; position < attached; position++)
            put_method_list(out, owner, class_list_at(owner, LIST_METHODS, position), true, &seen);
        put_method_list(out, owner, (struct attached_list){.list = class_ro(owner)->methods}, false,
                        &seen);
        if (!inherited)
            break;
    }
    END();
    END();
    objcrt_table_destroy(&seen);
}

static void put_ivar(objcrt_snapshot *out, Class owner, Ivar ivar, id instance)
{
    static const char *const memories[] = {[objc_ivar_memoryStrong] = "strong",
                                           [objc_ivar_memoryWeak] = "weak",
                                           [objc_ivar_memoryUnretained] = "unretained"};
    bool is_object = ivar->type && ivar->type[0] == '@';
    objc_ivar_memory_management_t memory = _class_getIvarMemoryManagement(owner, ivar);
    BEGIN_RECORD(NULL, "Ivar");
    PUT_TEXT("name", ivar->name ? ivar->name : "");
    PUT_TEXT("type", ivar->type ? ivar->type : "");
    PUT_NUMBER("offset", *ivar->offset);
    PUT_NUMBER("size", ivar->size);
    PUT_TEXT("owner", class_name(owner));
    PUT_TEXT("memory", is_object || memory != objc_ivar_memoryUnretained ? memories[memory] : NULL);
    uint64_t value = 0;
    /* A bit field's size is that of its type, which may reach past the object's end. */
    bool is_there = instance && *ivar->offset + ivar->size <= class_instance_size(owner);
    if (is_there)
        put_contents(out, (char *)instance + *ivar->offset, ivar->size);
    if (is_there && ivar->size <= sizeof value) {
        memcpy(&value, (char *)instance + *ivar->offset, ivar->size);
        PUT_NUMBER("value", value);
        /* Another thread may be replacing even a strong ivar's object. */
        PUT_TEXT("class_name", is_object ? referent_class_name((id)value, false) : NULL);
    }
    END();
}

void objcrt_snapshot_layout(objcrt_snapshot *out, Class cls, id instance)
{
    HOLD(&runtime_lock);
    pointer_vector chain OBJCRT_CLEANUP(pointer_vector_clear) = {0};
    FOR_EACH_ANCESTOR (ancestor, cls)
        vector_push(&chain, ancestor);
    bool has_memory = !is_nil_or_tagged(instance);
    BEGIN_RECORD(NULL, "Layout");
    PUT_TEXT("class_name", class_name(cls));
    PUT_NUMBER("instance_size", round_up(class_ro(cls)->instance_size, sizeof(id)));
    if (has_memory)
        PUT_NUMBER("address", instance);
    BEGIN_LIST("items");
    for (size_t i = chain.count; i-- > 0;)
        FOR_EACH_ENTRY (struct objc_ivar, ivar, class_ro(chain.items[i])->ivars)
            if (ivar->offset)
                put_ivar(out, chain.items[i], ivar, has_memory ? instance : nil);
    END();
    END();
}
