/* sort.c: a stable merge sort. The C library's would leak if a comparison threw, and may misbehave
 * if the comparisons disagree. */
#include "array.h"
#include "table.h"

typedef NSInteger (*comparison)(id a, id b, void *context);

static void merge_sort(id *objects, id *spare, size_t count, comparison compare, void *context)
{
    if (count < 2)
        return;
    size_t half = count / 2;
    merge_sort(objects, spare, half, compare, context);
    merge_sort(objects + half, spare, count - half, compare, context);
    memcpy(spare, objects, half * sizeof(id));
    for (size_t left = 0, right = half, out = 0; left < half; out++) {
        bool takes_right = right < count && compare(spare[left], objects[right], context) > 0;
        objects[out] = takes_right ? objects[right++] : spare[left++];
    }
}

id array_new_sorted_by_function(id self, SEL cmd, comparison compare, void *context)
{
    require_pointer(self, cmd, compare, "the function");
    OBJCRT_ITEMS(items, self);
    FREED id *sorted = allocate(items.count + items.count / 2, sizeof(id));
    for (size_t i = 0; i < items.count; i++)
        sorted[i] = items.at[i];
    merge_sort(sorted, sorted + items.count, items.count, compare, context);
    return objcrt_array_new(sorted, items.count);
}

struct selector_sort {
    id array;
    SEL cmd, selector;
    bool is_checked;
    Class checked_class;
};

static NSInteger compare_by_selector(id a, id b, void *context)
{
    struct selector_sort *sort = context;
    if (sort->is_checked && object_getClass(a) != sort->checked_class) {
        require_object_method(sort->array, sort->cmd, a, sort->selector);
        sort->checked_class = object_getClass(a);
    }
    return OBJCRT_SEND_AS(NSInteger(*)(id, SEL, id))(a, sort->selector, b);
}

static struct selector_sort selector_sort_for(id self, SEL cmd, SEL selector)
{
    require_pointer(self, cmd, selector, "the selector");
    return (struct selector_sort){self, cmd, selector, objcrt_has_host_state(self), Nil};
}

id array_new_sorted_by_selector(id self, SEL cmd, SEL selector)
{
    struct selector_sort sort = selector_sort_for(self, cmd, selector);
    return array_new_sorted_by_function(self, cmd, compare_by_selector, &sort);
}

NSInteger compare_by_block(id a, id b, void *block)
{
    return OBJCRT_CAST(NSInteger(*)(id, id, id), block_function(nil, NULL, block))(block, a, b);
}

id array_new_sorted_by_block(id self, SEL cmd, id block)
{
    require_pointer(self, cmd, block, "the comparator");
    return array_new_sorted_by_function(self, cmd, compare_by_block, block);
}

struct value_sort {
    id dictionary;
    comparison compare;
    void *context;
};

static NSInteger compare_values(id a, id b, void *context)
{
    const struct value_sort *sort = context;
    OBJCRT_OWNED id first = dictionary_copy_value(sort->dictionary, a);
    OBJCRT_OWNED id second = dictionary_copy_value(sort->dictionary, b);
    return first ? sort->compare(first, second, sort->context) : NSOrderedSame;
}

static id keys_by_selector(id self, SEL cmd, SEL selector)
{
    struct selector_sort by_selector = selector_sort_for(self, cmd, selector);
    struct value_sort sort = {self, compare_by_selector, &by_selector};
    return objc_autorelease(array_new_sorted_by_function(self, cmd, compare_values, &sort));
}

static id keys_by_block(id self, SEL cmd, id block)
{
    require_pointer(self, cmd, block, "the comparator");
    struct value_sort sort = {self, compare_by_block, block};
    return objc_autorelease(array_new_sorted_by_function(self, cmd, compare_values, &sort));
}

OBJCRT_DEFINE_CATEGORY(
    NSDictionary, NSDictionarySorting,
    .methods = OBJCRT_METHODS(METHOD("keysSortedByValueUsingSelector:", "@@::", keys_by_selector),
                              METHOD("keysSortedByValueUsingComparator:", "@@:" COMPARATOR_TYPE,
                                     keys_by_block)));
