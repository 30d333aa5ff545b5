/* sort.c: a stable merge sort, and the methods that use it. The C library's sort would leak if a
 * comparison threw, and may misbehave if the comparisons disagree. */
#include "array.h"
#include "calling/checked_call.h"
#include "calling/hosted.h"
#include "foundation/strings/text.h"
#include "foundation/values/number.h"
#include "table_classes.h"

static void merge_sort(id *objects, id *spare, size_t count, comparison *compare, void *context)
{
    if (count < 2)
        return;
    size_t half = count / 2;
    merge_sort(objects, spare, half, compare, context);
    merge_sort(objects + half, spare, count - half, compare, context);
    /* Halves that are in order already cost one comparison, which short ones would not repay. */
    if (count > 8 && compare(objects[half - 1], objects[half], context) <= 0)
        return;
    memcpy(spare, objects, half * sizeof(id));
    size_t left = 0, right = half, out = 0;
    while (left < half && right < count) {
        bool takes_right = compare(spare[left], objects[right], context) > 0;
        objects[out++] = takes_right ? objects[right] : spare[left];
        right += takes_right;
        left += !takes_right;
    }
    memcpy(objects + out, spare + left, (half - left) * sizeof(id));
}

void sort_pointers(id *pointers, size_t count, comparison *compare, void *context)
{
    id small[32];
    FREED id *large =
        count / 2 > sizeof small / sizeof(id) ? allocate(count / 2, sizeof(id)) : NULL;
    merge_sort(pointers, large ? large : small, count, compare, context);
}

NSInteger compare_by_selector(id a, id b, void *selector)
{
    return perform_selector(a, selector, b);
}

NSInteger compare_by_block(id a, id b, void *block)
{
    return OBJCRT_CAST(NSInteger(*)(id, id, id), block_function(nil, NULL, block))(block, a, b);
}

static NSInteger compare_strings(id a, id b, void *unused)
{
    return strings_compare(a, b);
}

static NSInteger compare_numbers(id a, id b, void *unused)
{
    return numbers_compare(a, b);
}

static void require_comparison(id self, SEL cmd, comparison *compare, void *context)
{
    require_pointer(self, cmd, compare, "the function");
    if (compare == compare_by_selector || compare == compare_by_block)
        require_pointer(self, cmd, context,
                        compare == compare_by_block ? "the comparator" : "the selector");
}

/* What -compare: would come to for these, if they are all built-in strings or all such numbers. */
static comparison *direct_comparison(const id *objects, size_t count)
{
    enum { REMEMBERED = 4 };
    Class seen[REMEMBERED] = {0};
    size_t classes = 0;
    bool are_strings = string_is_plain(objects[0]);
    for (size_t i = 0; i < count; i++) {
        if (!(are_strings ? string_is_plain(objects[i]) : number_is_plain(objects[i])))
            return NULL;
        Class cls = real_class(objects[i]);
        size_t known = 0;
        while (known < REMEMBERED && seen[known] != cls)
            known++;
        if (known == REMEMBERED &&
            !keeps_built_in_method(seen[classes++ % REMEMBERED] = cls, OBJCRT_SEL("compare:")))
            return NULL;
    }
    return are_strings ? compare_strings : compare_numbers;
}

static void sort_objects(id *objects, size_t count, comparison *compare, void *context)
{
    /* Looking at the methods is repaid only by a sort of some length. */
    enum { LONG_SORT = 32 };
    if (count >= LONG_SORT && compare == compare_by_selector && context == OBJCRT_SEL("compare:") &&
        !objcrt_mode_is_on(OBJCRT_MODE_PROBES))
        compare = direct_comparison(objects, count) ?: compare;
    sort_pointers(objects, count, compare, context);
}

id array_new_sorted_by_function(id self, SEL cmd, comparison *compare, void *context)
{
    require_comparison(self, cmd, compare, context);
    OBJCRT_ITEMS(items, self);
    VECTOR(sorted);
    vector_append(&sorted, sizeof(id), items.at, items.count);
    sort_objects(list_objects(sorted), items.count, compare, context);
    return objcrt_array_new(list_objects(sorted), items.count);
}

void sequence_sort(id self, SEL cmd, NSRange range, comparison *compare, void *context)
{
    require_comparison(self, cmd, compare, context);
    struct watch watch = watch_start(self);
    OBJCRT_ITEMS(items, self);
    if (range.location == NSNotFound && range.length == 0)
        range = NSMakeRange(0, items.count);
    require_range(self, cmd, range, items.count);
    if (range.length == 0)
        return;
    VECTOR(sorted);
    vector_append(&sorted, sizeof(id), items.at + range.location, range.length);
    sort_objects(list_objects(sorted), range.length, compare, context);
    watch_check(&watch);
    sequence_replace(self, cmd, range, list_objects(sorted), range.length);
}

static id sorted_by_function(id self, SEL cmd, comparison *compare, void *context)
{
    return objc_autorelease(array_new_sorted_by_function(self, cmd, compare, context));
}

static id sorted_by_selector(id self, SEL cmd, SEL selector)
{
    return sorted_by_function(self, cmd, compare_by_selector, (void *)selector);
}

static id sorted_by_block(id self, SEL cmd, id block)
{
    return sorted_by_function(self, cmd, compare_by_block, block);
}

static id sorted_with_options(id self, SEL cmd, NSSortOptions options, id block)
{
    return sorted_by_block(self, cmd, block);
}

/* The sort finds for itself what is in order already, so a hint has nothing to say. */
static id sorting_hint(id self, SEL cmd)
{
    return objc_autorelease(objcrt_data_new("", 0));
}

static void sort_by_function(id self, SEL cmd, comparison *compare, void *context)
{
    sequence_sort(self, cmd, WHOLE_SEQUENCE, compare, context);
}

static void sort_by_selector(id self, SEL cmd, SEL selector)
{
    sort_by_function(self, cmd, compare_by_selector, (void *)selector);
}

static void sort_by_block(id self, SEL cmd, id block)
{
    sort_by_function(self, cmd, compare_by_block, block);
}

static void sort_with_options(id self, SEL cmd, NSSortOptions options, id block)
{
    sort_by_block(self, cmd, block);
}

static void sort_range(id self, SEL cmd, NSRange range, NSSortOptions options, id block)
{
    sequence_sort(self, cmd, range, compare_by_block, block);
}

struct value_sort {
    const id *values;
    comparison *compare;
    void *context;
};

static NSInteger compare_positions(id a, id b, void *context)
{
    const struct value_sort *sort = context;
    return sort->compare(sort->values[(size_t)a], sort->values[(size_t)b], sort->context);
}

static id keys_by_function(id self, SEL cmd, comparison *compare, void *context)
{
    require_comparison(self, cmd, compare, context);
    ENTRIES(keys, values, self);
    size_t count = vector_count(keys);
    FREED id *order = allocate(count, sizeof(id));
    for (size_t i = 0; i < count; i++)
        order[i] = (id)i;
    sort_pointers(order, count, compare_positions,
                  &(struct value_sort){list_objects(values), compare, context});
    for (size_t i = 0; i < count; i++)
        order[i] = list_objects(keys)[(size_t)order[i]];
    return objc_autorelease(objcrt_array_new(order, count));
}

static id keys_by_selector(id self, SEL cmd, SEL selector)
{
    return keys_by_function(self, cmd, compare_by_selector, (void *)selector);
}

static id keys_by_block(id self, SEL cmd, id block)
{
    return keys_by_function(self, cmd, compare_by_block, block);
}

static id keys_with_options(id self, SEL cmd, NSSortOptions options, id block)
{
    return keys_by_block(self, cmd, block);
}

/* clang-format off */
#define SORTED_METHODS \
    METHOD("sortedArrayUsingComparator:", "@@:" COMPARATOR_TYPE, sorted_by_block), \
    METHOD("sortedArrayWithOptions:usingComparator:", "@@:Q" COMPARATOR_TYPE, sorted_with_options)
#define SORT_METHODS \
    METHOD("sortUsingComparator:", "v@:" COMPARATOR_TYPE, sort_by_block), \
    METHOD("sortWithOptions:usingComparator:", "v@:Q" COMPARATOR_TYPE, sort_with_options)
/* clang-format on */

OBJCRT_DEFINE_CATEGORY(NSArray, NSSorting,
    .methods = OBJCRT_METHODS(
        SORTED_METHODS,
        METHOD("sortedArrayUsingSelector:", "@@::", sorted_by_selector),
        METHOD("sortedArrayUsingFunction:context:", "@@:^?^v", sorted_by_function, .opaque = ARG(3)),
        METHOD("sortedArrayUsingFunction:context:hint:", "@@:^?^v@", sorted_by_function, .opaque = ARG(3)),
        METHOD("sortedArrayHint", "@@:", sorting_hint)),
    .properties = OBJCRT_PROPERTIES(COPY_PROPERTY("sortedArrayHint", NSData)));

OBJCRT_DEFINE_CATEGORY(NSMutableArray, NSSorting,
    .methods = OBJCRT_METHODS(
        SORT_METHODS,
        METHOD("sortUsingSelector:", "v@::", sort_by_selector),
        METHOD("sortUsingFunction:context:", "v@:^?^v", sort_by_function, .opaque = ARG(3))));

OBJCRT_DEFINE_CATEGORY(NSOrderedSet, NSSorting, .methods = OBJCRT_METHODS(SORTED_METHODS));

OBJCRT_DEFINE_CATEGORY(NSMutableOrderedSet, NSSorting,
    .methods = OBJCRT_METHODS(
        SORT_METHODS,
        METHOD("sortRange:options:usingComparator:", "v@:" RANGE_TYPE "Q" COMPARATOR_TYPE, sort_range)));

OBJCRT_DEFINE_CATEGORY(NSDictionary, NSSorting,
    .methods = OBJCRT_METHODS(
        METHOD("keysSortedByValueUsingSelector:", "@@::", keys_by_selector),
        METHOD("keysSortedByValueUsingComparator:", "@@:" COMPARATOR_TYPE, keys_by_block),
        METHOD("keysSortedByValueWithOptions:usingComparator:", "@@:Q" COMPARATOR_TYPE, keys_with_options)));
