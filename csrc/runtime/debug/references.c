#include <objcrt/references.h>

#include "runtime/blocks/block.h"
#include "runtime/classes/ivars.h"
#include "runtime/classes/members.h"
#include "runtime/memory/accessors.h"
#include "runtime/memory/associations.h"
#include "runtime/memory/isa.h"

/* A block's layout below this is no pointer, but three counts. */
enum { INLINE_LAYOUT_LIMIT = 0x1000 };

struct visitor {
    objcrt_reference_callback visit;
    void *context;
};

/* Ivars. */

struct ivar_facts {
    const char *name;
    bool is_retained; /* by its property's setter */
};

static struct ivar_facts facts_of(Class cls, Ivar ivar)
{
    HOLD(&runtime_lock);
    FOR_EACH_LIST (struct objcrt_list, list, cls, LIST_PROPERTIES) {
        FOR_EACH_ENTRY (struct objc_property, property, list) {
            const char *last = strrchr(property->attributes, ',');
            if (last && last[1] == 'V' && ivar->name && strcmp(last + 2, ivar->name) == 0)
                return (struct ivar_facts){property->name, strstr(property->attributes, ",&,") ||
                                                               strstr(property->attributes, ",C,")};
        }
    }
    return (struct ivar_facts){ivar->name ? ivar->name : "", false};
}

static void visit_word(id object, size_t offset, objcrt_reference reference, struct visitor visitor)
{
    id *word = word_of(object, offset);
    HOLD(&property_stripes[stripe_index(word)].lock);
    reference.target = load_relaxed(word);
    visitor.visit(&reference, visitor.context);
}

/* One of a class's layouts, read in step with its ivars, which lie in the same order. */
struct layout_walk {
    struct layout_cursor cursor;
    bool has_word;
    objcrt_strength strength;
};

static struct layout_walk walk_begin(Class cls, const uint8_t *layout, objcrt_strength strength)
{
    struct layout_walk walk = {layout_begin(cls, layout), false, strength};
    walk.has_word = has_exact_layouts(cls) && layout_advance(&walk.cursor);
    return walk;
}

static void visit_own_ivars(id object, Class cls, struct visitor visitor)
{
    const struct objcrt_class_ro *ro = class_ro(cls);
    bool is_arc = ro->flags & OBJCRT_RO_IS_ARC;
    struct layout_walk walks[] = {walk_begin(cls, is_arc ? ro->strong_layout : NULL, OBJCRT_STRONG),
                                  walk_begin(cls, ro->weak_layout, OBJCRT_WEAK)};
    FOR_EACH_ENTRY (struct objc_ivar, ivar, ro->ivars) {
        if (ivar->offset == NULL || ivar->size < sizeof(id))
            continue;
        size_t start = (size_t)*ivar->offset;
        bool is_in_layout = false;
        for (struct layout_walk *walk = walks; walk < walks + COUNT_OF(walks); walk++) {
            for (; walk->has_word && walk->cursor.offset < start + ivar->size;
                 walk->has_word = layout_advance(&walk->cursor)) {
                size_t index = (walk->cursor.offset - start) / sizeof(id);
                objcrt_reference found = {NULL, walk->strength, facts_of(cls, ivar).name, index};
                visit_word(object, walk->cursor.offset, found, visitor);
                is_in_layout = true;
            }
        }
        if (!is_in_layout && ivar->type && ivar->type[0] == '@' && start % sizeof(id) == 0) {
            struct ivar_facts facts = facts_of(cls, ivar);
            objcrt_strength strength = facts.is_retained ? OBJCRT_STRONG : OBJCRT_UNRETAINED;
            visit_word(object, start, (objcrt_reference){NULL, strength, facts.name, 0}, visitor);
        }
    }
}

void objcrt_each_ivar_reference(id object, objcrt_reference_callback visit, void *context)
{
    FOR_EACH_ANCESTOR (cls, class_of(object))
        visit_own_ivars(object, cls, (struct visitor){visit, context});
}

void objcrt_each_association(const void *address, objcrt_reference_callback visit, void *context)
{
    HOLD(&association_stripe_for((id)address)->lock);
    struct association_owner *owner = association_owner_find_locked((id)address);
    for (struct association *each = NULL; owner && (each = association_next(owner, each));) {
        objcrt_strength strength = association_is_strong(each) ? OBJCRT_STRONG : OBJCRT_UNRETAINED;
        uintptr_t key = each->key == &association_null_key ? 0 : (uintptr_t)each->key;
        visit(&(objcrt_reference){each->value, strength, NULL, key}, context);
    }
}

/* Blocks. */

/* Returns the offset after the run. */
static size_t visit_run(const void *base, size_t offset, unsigned opcode, size_t count,
                        struct visitor visitor)
{
    static const objcrt_strength strengths[] = {[BLOCK_LAYOUT_STRONG] = OBJCRT_STRONG,
                                                [BLOCK_LAYOUT_BYREF] = OBJCRT_BYREF,
                                                [BLOCK_LAYOUT_WEAK] = OBJCRT_WEAK,
                                                [BLOCK_LAYOUT_UNRETAINED] = OBJCRT_UNRETAINED};
    if (opcode == BLOCK_LAYOUT_NON_OBJECT_BYTES)
        return offset + count;
    if (opcode < BLOCK_LAYOUT_STRONG || opcode > BLOCK_LAYOUT_UNRETAINED)
        return offset + count * sizeof(id);
    for (; count; count--, offset += sizeof(id)) {
        const void *target = load_relaxed(word_of((id)base, offset));
        visitor.visit(&(objcrt_reference){target, strengths[opcode], NULL, offset},
                      visitor.context);
    }
    return offset;
}

static void visit_layout(const void *base, size_t offset, const char *layout,
                         struct visitor visitor)
{
    uintptr_t counts = (uintptr_t)layout;
    if (counts < INLINE_LAYOUT_LIMIT) {
        offset = visit_run(base, offset, BLOCK_LAYOUT_STRONG, counts >> 8, visitor);
        offset = visit_run(base, offset, BLOCK_LAYOUT_BYREF, counts >> 4 & NIBBLE_MAX, visitor);
        visit_run(base, offset, BLOCK_LAYOUT_WEAK, counts & NIBBLE_MAX, visitor);
        return;
    }
    for (const uint8_t *byte = (const uint8_t *)layout; *byte; byte++)
        offset = visit_run(base, offset, *byte >> 4, (*byte & NIBBLE_MAX) + 1U, visitor);
}

void objcrt_each_capture(const void *block, objcrt_reference_callback visit, void *context)
{
    visit_layout(block, sizeof(struct Block_layout), _Block_extended_layout((void *)block),
                 (struct visitor){visit, context});
}

void objcrt_each_byref_reference(const void *address, objcrt_reference_callback visit,
                                 void *context)
{
    const struct Block_byref *variable = ((const struct Block_byref *)address)->forwarding;
    struct visitor visitor = {visit, context};
    int32_t flags = load_relaxed(&variable->flags);
    size_t offset = byref_value_offset(flags);
    switch (flags & BLOCK_BYREF_LAYOUT_MASK) {
    case BLOCK_BYREF_LAYOUT_EXTENDED:
        visit_layout(variable, offset,
                     (const char *)*word_of((id)variable, offset - sizeof(struct Block_byref_3)),
                     visitor);
        break;
    case BLOCK_BYREF_LAYOUT_STRONG:
        visit_run(variable, offset, BLOCK_LAYOUT_STRONG, 1, visitor);
        break;
    case BLOCK_BYREF_LAYOUT_WEAK:
        visit_run(variable, offset, BLOCK_LAYOUT_WEAK, 1, visitor);
        break;
    case BLOCK_BYREF_LAYOUT_UNRETAINED:
        visit_run(variable, offset, BLOCK_LAYOUT_UNRETAINED, 1, visitor);
        break;
    default:
        break;
    }
}
