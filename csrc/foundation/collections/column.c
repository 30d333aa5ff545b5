#include "column.h"

#include "calling/interned.h"
#include "foundation/strings/text.h"

static void *copy_callbacks(const char *bytes, void *context)
{
    return memcpy(zeroed_alloc(sizeof(struct callbacks)), bytes, sizeof(struct callbacks));
}

struct column column_with_callbacks(struct callbacks callbacks, holding holding,
                                    bool compares_objects)
{
    /* A program has only as many sets of callbacks as its source spells out. */
    static struct interned *known;
    struct column column = {holding, .by_address = !callbacks.hash && !callbacks.is_equal};
    bool manages = holding == HELD_OPAQUELY && (callbacks.acquire || callbacks.relinquish);
    if (manages || !(compares_objects || column.by_address))
        column.callbacks =
            interned_get(&known, (objcrt_span){(const char *)&callbacks, sizeof callbacks},
                         copy_callbacks, NULL);
    return column;
}

NSUInteger column_hash(const struct column *column, id owner, id pointer)
{
    const struct callbacks *calls = column->callbacks;
    if (calls ? !calls->hash : column->by_address)
        return (uintptr_t)pointer;
    if (!calls)
        return objcrt_hash(pointer);
    if (calls->style == TABLE_CALLBACKS)
        return OBJCRT_CAST(NSUInteger(*)(id, id), calls->hash)(owner, pointer);
    if (calls->style == CORE_FOUNDATION_CALLBACKS)
        return OBJCRT_CAST(NSUInteger(*)(id), calls->hash)(pointer);
    return OBJCRT_CAST(NSUInteger(*)(id, IMP), calls->hash)(pointer, calls->size);
}

bool column_equal(const struct column *column, id owner, id a, id b)
{
    const struct callbacks *calls = column->callbacks;
    if (a == b || (calls ? !calls->is_equal : column->by_address))
        return a == b;
    if (!calls)
        return objcrt_equal(a, b);
    if (calls->style == TABLE_CALLBACKS)
        return OBJCRT_CAST(BOOL(*)(id, id, id), calls->is_equal)(owner, a, b);
    if (calls->style == CORE_FOUNDATION_CALLBACKS)
        return OBJCRT_CAST(unsigned char (*)(id, id), calls->is_equal)(a, b);
    return a && b && OBJCRT_CAST(BOOL(*)(id, id, IMP), calls->is_equal)(a, b, calls->size);
}

static id description_new(const struct column *column, id owner, id pointer)
{
    const struct callbacks *calls = column->callbacks;
    if (!calls || !calls->describe)
        return objcrt_string_new_format(column->is_raw ? "%p" : "%@", pointer);
    if (calls->style == TABLE_CALLBACKS)
        return objc_retain(OBJCRT_CAST(id(*)(id, id), calls->describe)(owner, pointer));
    id description = OBJCRT_CAST(id(*)(id), calls->describe)(pointer);
    return calls->style == CORE_FOUNDATION_CALLBACKS ? description : objc_retain(description);
}

void column_describe(const struct column *column, id owner, id pointer, struct vector **text)
{
    OBJCRT_OWNED id description = description_new(column, owner, pointer);
    text_add_description(text, description);
}

id copy_for_table(id object)
{
    if (string_is_plain(object))
        return retain_member(object);
    id copy = SEND(id, object, "copyWithZone:", (NSZone *)NULL);
    require_pointer(object, OBJCRT_SEL("copyWithZone:"), copy, "the result");
    return copy;
}

id column_acquire_specially(const struct column *column, id owner, id pointer)
{
    const struct callbacks *calls = column->callbacks;
    if (column->holding == HELD_STRONGLY)
        return copy_for_table(pointer);
    if (column->holding == HELD_WEAKLY || !calls || !calls->acquire)
        return pointer;
    if (calls->style == CORE_FOUNDATION_CALLBACKS)
        return OBJCRT_CAST(id(*)(void *, id), calls->acquire)(NULL, pointer);
    if (calls->style == POINTER_FUNCTIONS)
        return OBJCRT_CAST(id(*)(id, IMP, BOOL), calls->acquire)(pointer, calls->size,
                                                                 column->copies);
    OBJCRT_CAST(void (*)(id, id), calls->acquire)(owner, pointer);
    return pointer;
}

void column_call_relinquish(const struct column *column, id owner, id pointer)
{
    const struct callbacks *calls = column->callbacks;
    if (!calls->relinquish)
        return;
    id first = calls->style == TABLE_CALLBACKS ? owner : nil; /* or else an allocator */
    if (calls->style == POINTER_FUNCTIONS)
        OBJCRT_CAST(void (*)(id, IMP), calls->relinquish)(pointer, calls->size);
    else
        OBJCRT_CAST(void (*)(id, id), calls->relinquish)(first, pointer);
}

void column_require_fit_for_host(const struct column *column, id self, SEL cmd)
{
    if (column->holding == HELD_OPAQUELY && column->callbacks &&
        column->callbacks->style == POINTER_FUNCTIONS)
        raise_in(self, cmd, NSInvalidArgumentException,
                 "its pointer functions manage C memory, so only compiled code can fill it");
}
