/* sort.c: a stable merge sort. The C library's would leak if a comparison threw, and may misbehave
 * if the comparisons disagree. */
#include "array.h"
#include "calling/checked_call.h"
#include "calling/hosted.h"
#include "table_classes.h"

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

static NSInteger compare_by_selector(id a, id b, void *selector)
{
    return perform_selector(a, selector, b);
}

id array_new_sorted_by_selector(id self, SEL cmd, SEL selector)
{
    require_pointer(self, cmd, selector, "the selector");
    return array_new_sorted_by_function(self, cmd, compare_by_selector, (void *)selector);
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
    require_pointer(self, cmd, selector, "the selector");
    struct value_sort sort = {self, compare_by_selector, (void *)selector};
    return objc_autorelease(array_new_sorted_by_function(self, cmd, compare_values, &sort));
}

static id keys_by_block(id self, SEL cmd, id block)
{
    require_pointer(self, cmd, block, "the comparator");
    struct value_sort sort = {self, compare_by_block, block};
    return objc_autorelease(array_new_sorted_by_function(self, cmd, compare_values, &sort));
}

OBJCRT_DEFINE_CATEGORY(NSDictionary, NSDictionarySorting,
    .methods = OBJCRT_METHODS(
        METHOD("keysSortedByValueUsingSelector:", "@@::", keys_by_selector),
        METHOD("keysSortedByValueUsingComparator:", "@@:" COMPARATOR_TYPE, keys_by_block)));
