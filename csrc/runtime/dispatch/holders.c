#include "runtime/dispatch/holders.h"

struct holders {
    SEL selector;
    objcrt_table classes;
};

bool holders_are_listed;
static objcrt_table by_selector;

static struct holders *holders_of(SEL selector)
{
    lock_assert_held(&runtime_lock);
    return objcrt_table_find(&by_selector, selector, sizeof(struct holders));
}

void holders_add_locked(SEL selector, Class cls)
{
    struct holders *holders = holders_of(selector);
    if (holders == NULL)
        holders = objcrt_table_find_or_add(&by_selector, selector, sizeof *holders);
    objcrt_table_find_or_add(&holders->classes, cls, sizeof(Class));
}

bool holders_must_grow_locked(SEL selector)
{
    struct holders *holders = holders_of(selector);
    return holders == NULL || objcrt_table_is_full(&holders->classes, 3);
}

void holders_remove_locked(SEL selector, Class cls)
{
    struct holders *holders = holders_of(selector);
    if (holders == NULL)
        return;
    Class *place = objcrt_table_find(&holders->classes, cls, sizeof(Class));
    if (place)
        objcrt_table_remove(&holders->classes, place, sizeof(Class));
    if (holders->classes.count == 0) {
        objcrt_table_destroy(&holders->classes);
        objcrt_table_remove(&by_selector, holders, sizeof *holders);
    }
}

size_t holders_count_locked(SEL selector)
{
    struct holders *holders = holders_of(selector);
    return holders ? holders->classes.count : 0;
}

void holders_filter_locked(SEL selector, bool (*still_holds)(Class cls, void *context),
                           void *context)
{
    struct holders *holders = holders_of(selector);
    if (holders == NULL)
        return;
    objcrt_table *classes = &holders->classes;
    for (size_t i = 0; i < classes->capacity && classes->count; i++) {
        /* A removal moves a later entry here. */
        for (Class *place = (Class *)classes->entries + i; *place && !still_holds(*place, context);
             classes->count--)
            objcrt_table_vacate(classes, place, sizeof(Class));
    }
    size_t capacity = classes->capacity;
    while (capacity > OBJCRT_TABLE_MIN_CAPACITY && classes->count * 8 < capacity)
        capacity /= 2;
    if (capacity != classes->capacity)
        objcrt_table_resize(classes, capacity, sizeof(Class));
}
