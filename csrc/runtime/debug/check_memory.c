/* check_memory.c: isa words, side tables, weak entries, associations and pool pages. */
#include "runtime/classes/ivars.h"
#include "runtime/debug/check.h"
#include "runtime/memory/associations.h"
#include "runtime/memory/pool.h"
#include "runtime/memory/refcount.h"
#include "runtime/memory/weak.h"
#include <objcrt/instances.h>

#define REPORT_OBJECT(subject, object, format, ...)                                                \
    check_report(checker, subject " of <%s: %p>: " format, class_name(class_of(object)),           \
                 (void *)(object), ##__VA_ARGS__)

/* Gives the isa of an object that a structure names, or reports it and gives zero.
 * A static object's class may be unrealized. */
static uintptr_t sound_isa(struct checker *checker, const char *holder, id object)
{
    uintptr_t isa = isa_load(object);
    bool is_known = check_knows_class(checker, isa_class(isa));
    if (is_known && !class_has_flag(isa_class(isa), RW_ZOMBIE))
        return isa;
    check_report(checker, "%s names %p, which is not a live object", holder, (void *)object);
    checker->problems.items[checker->problems.count - 1].unless_static = object;
    return 0;
}

static void check_table(struct checker *checker, const char *name, const objcrt_table *table,
                        size_t entry_size)
{
    size_t count = 0;
    for (const void *entry = NULL; (entry = objcrt_table_next(table, entry, entry_size)); count++)
        if (objcrt_table_find(table, objcrt_table_key(entry), entry_size) != entry)
            check_report(checker, "%s: a probe for %p misses its entry", name,
                         objcrt_table_key(entry));
    if (count != table->count)
        check_report(checker, "%s: it has %zu entries, and counts %zu", name, count, table->count);
}

static void check_count_locked(struct checker *checker, const struct side_count *entry)
{
    id object = entry->object;
    uintptr_t isa = sound_isa(checker, "a side table", object), count = entry->count;
    if (isa_is_raw(isa))
        return;
    if (!(isa & ISA_HAS_SIDETABLE_RC))
        REPORT_OBJECT("count", object, "the side table holds %lu, but has_sidetable_rc is clear",
                      count);
    if (count == 0 || count % ISA_RC_HALF)
        REPORT_OBJECT("count", object, "the side table holds %lu, not a positive multiple of %lu",
                      count, ISA_RC_HALF);
}

static void check_weak_slots(struct checker *checker, const char *name, objcrt_table view,
                             size_t slot_size, size_t max_displacement)
{
    check_table(checker, name, &view, slot_size);
    for (const void *slot = NULL; (slot = objcrt_table_next(&view, slot, slot_size));)
        if (weak_displacement(&view, slot, slot_size) > max_displacement)
            check_report(checker, "%s: %p is displaced by more than %zu", name,
                         undisguise(*(const uintptr_t *)slot), max_displacement);
}

static void check_weak_entry_locked(struct checker *checker, const weak_entry *entry)
{
    id object = undisguise(entry->referent);
    uintptr_t isa = sound_isa(checker, "a weak table", object);
    if (isa == 0)
        return;
    if (!isa_is_raw(isa) && !(isa & ISA_WEAKLY_REFERENCED))
        REPORT_OBJECT("isa", object, "it has a weak entry, but weakly_referenced is clear");
    if (weak_entry_is_out_of_line(entry))
        check_weak_slots(checker, "a weak entry", weak_entry_view(entry), sizeof(uintptr_t),
                         entry->out_of_line.max_hash_displacement);
    size_t count = 0;
    FOR_EACH_REFERRER (referrer, entry) {
        id *variable = undisguise(*referrer);
        count++;
        if (load_relaxed(variable) != object)
            REPORT_OBJECT("weak entry", object, "the variable at %p holds %p", (void *)variable,
                          (void *)load_relaxed(variable));
    }
    if (count == 0)
        REPORT_OBJECT("weak entry", object, "it has no referrers");
}

static void check_side_table(struct checker *checker, struct side_table *table)
{
    HOLD(&table->lock);
    check_table(checker, "a side table", &table->counts, sizeof(struct side_count));
    check_weak_slots(checker, "a weak table", weak_table_view(&table->weak_table),
                     sizeof(weak_entry), table->weak_table.max_hash_displacement);
    OBJCRT_FOR_EACH_SLOT (struct side_count, entry, &table->counts)
        check_count_locked(checker, entry);
    FOR_EACH_WEAK_ENTRY (entry, &table->weak_table)
        check_weak_entry_locked(checker, entry);
}

static void check_associations(struct checker *checker, struct association_stripe *stripe)
{
    HOLD(&stripe->lock);
    check_table(checker, "an association table", &stripe->owners, sizeof(struct association_owner));
    OBJCRT_FOR_EACH_SLOT (struct association_owner, owner, &stripe->owners) {
        id object = owner->object;
        uintptr_t isa = is_tagged(object) ? 0 : sound_isa(checker, "an association table", object);
        if (!isa_is_raw(isa) && !(isa & ISA_HAS_ASSOC))
            REPORT_OBJECT("isa", object, "it has associations, but has_assoc is clear");
        check_table(checker, "an object's associations", &owner->others,
                    sizeof(struct association));
        for (struct association *each = NULL; (each = association_next(owner, each));)
            if (association_is_strong(each) && !is_nil_or_tagged(each->value))
                sound_isa(checker, "a strong association", each->value);
    }
}

static bool is_referrer_locked(id object, id *variable)
{
    const weak_entry *entry = weak_entry_find_locked(object);
    return entry && weak_entry_has(entry, variable);
}

/* A dying object's weak ivars are unregistered one by one, and keep their bits. */
static void check_weak_ivar(struct checker *checker, id object, size_t offset)
{
    id *variable = word_of(object, offset), held = load_acquire(variable);
    if (is_nil_or_tagged(held))
        return;
    lock_acquire(&side_table_for(held)->lock);
    bool is_lost = load_acquire(variable) == held && !is_referrer_locked(held, variable);
    lock_release(&side_table_for(held)->lock);
    if (is_lost && !root_is_deallocating(object))
        REPORT_OBJECT("weak ivar", object, "it holds %p at offset %zu, but is in no weak entry",
                      (void *)held, offset);
}

static void check_instance(id object, void *context)
{
    struct checker *checker = context;
    uintptr_t isa = sound_isa(checker, "the registry of instances", object);
    if (isa == 0)
        return;
    if (!isa_is_raw(isa) && (isa & ISA_MAGIC) != ISA_MAGIC)
        REPORT_OBJECT("isa", object, "%#lx has lost its magic bits", isa);
    if (!isa_is_raw(isa) && (isa & ISA_HAS_SIDETABLE_RC)) {
        HOLD(&side_table_for(object)->lock);
        if ((isa_load(object) & ISA_HAS_SIDETABLE_RC) && !side_count_find_locked(object))
            REPORT_OBJECT("count", object, "has_sidetable_rc is set, but the side table is empty");
    }
    FOR_EACH_ANCESTOR (cls, isa_class(isa)) {
        if (!has_exact_layouts(cls))
            continue;
        FOR_EACH_WORD (word, cls, weak_layout) {
            check_weak_ivar(checker, object, word.offset);
        }
    }
}

struct pending_releases {
    id object;
    size_t count;
};

static void check_pending_releases(struct checker *checker, const struct pending_releases *pending)
{
    id object = pending->object;
    uintptr_t isa = sound_isa(checker, "an autorelease pool", object);
    if (isa && isa_has_default_rr(isa) && _objc_rootRetainCount(object) < pending->count)
        REPORT_OBJECT("count", object, "it is %lu, but pools will release it %zu times",
                      _objc_rootRetainCount(object), pending->count);
}

static void check_pools(struct checker *checker)
{
    const struct pool_state *pool = &this_thread.pool;
    objcrt_table pending = {0};
    size_t boundaries = pool->has_placeholder;
    for (const pool_page *page = pool->hot; page; page = page->parent) {
        const pool_page *parent = page->parent;
        if (memcmp(page->magic, OBJCRT_POOL_MAGIC, sizeof page->magic) != 0 ||
            page->next < page->slots || page->next > page->slots + OBJCRT_POOL_PAGE_SLOTS ||
            page->depth != (parent ? parent->depth + 1 : 0) || (parent && parent->child != page)) {
            check_report(checker, "autorelease page %p: its links or top are wrong", (void *)page);
            break;
        }
        for (const uintptr_t *slot = page->slots; slot < page->next; slot++) {
            if (*slot == 0) {
                boundaries++;
                continue;
            }
            struct pending_releases *entry =
                objcrt_table_find_or_add(&pending, pool_entry_object(*slot), sizeof *entry);
            entry->count += pool_entry_releases(*slot);
        }
    }
    if (boundaries != pool->depth)
        check_report(checker, "autorelease pages: %zu pools are open, but %zu have a boundary",
                     pool->depth, boundaries);
    OBJCRT_FOR_EACH_SLOT (struct pending_releases, entry, &pending)
        check_pending_releases(checker, entry);
    objcrt_table_destroy(&pending);
}

void check_memory(struct checker *checker)
{
    for (size_t i = 0; i < STRIPE_COUNT; i++) {
        check_side_table(checker, &side_tables[i]);
        check_associations(checker, &association_stripes[i]);
    }
    objcrt_each_instance(1, check_instance, checker);
    check_pools(checker);
}
