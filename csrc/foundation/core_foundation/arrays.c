/* arrays.c: CFArray. With the callbacks for objects it is one of Foundation's own arrays. */
#include "bridging.h"

#include "foundation/collections/pointer_list.h"
#include "foundation/collections/sequence.h"
#include <CoreFoundation/CFArray.h>

const CFArrayCallBacks kCFTypeArrayCallBacks = {OBJECT_CALLBACKS(retain_callback), CFEqual};

DEFINE_TYPE_ID(CFArrayGetTypeID, NSArray)

static bool has_callbacks(CFTypeRef array)
{
    return is_instance_of((id)array, OBJCRT_CLASS(__NSCFArray));
}

static struct column column_of(CFArrayRef array)
{
    return has_callbacks(array) ? POINTER_LIST(array)->column : (struct column){0};
}

static CFMutableArrayRef array_new(struct column column)
{
    if (column_is_plain(&column))
        return (CFMutableArrayRef)objc_alloc_init(OBJCRT_CLASS(NSMutableArray));
    id array = instance_new(OBJCRT_CLASS(__NSCFArray), 0);
    POINTER_LIST(array)->column = column;
    return (CFMutableArrayRef)array;
}

static NSRange checked_range(CFArrayRef array, CFRange range)
{
    require_range(nil, NULL, range_from_cf(range), (size_t)CFArrayGetCount(array));
    return range_from_cf(range);
}

CFMutableArrayRef CFArrayCreateMutable(CFAllocatorRef allocator, CFIndex capacity,
                                       const CFArrayCallBacks *callbacks)
{
    return array_new(UNHASHED_COLUMN(callbacks));
}

CFArrayRef CFArrayCreate(CFAllocatorRef allocator, const void **values, CFIndex count,
                         const CFArrayCallBacks *callbacks)
{
    struct column column = UNHASHED_COLUMN(callbacks);
    if (column_is_plain(&column))
        return (CFArrayRef)objcrt_array_new((const id *)values, (size_t)count);
    CFMutableArrayRef array = array_new(column);
    CFArrayReplaceValues(array, CFRangeMake(0, 0), values, count);
    return array;
}

CFMutableArrayRef CFArrayCreateMutableCopy(CFAllocatorRef allocator, CFIndex capacity,
                                           CFArrayRef array)
{
    CFMutableArrayRef copy = array_new(column_of(array));
    CFArrayAppendArray(copy, array, CFRangeMake(0, CFArrayGetCount(array)));
    return copy;
}

CFArrayRef CFArrayCreateCopy(CFAllocatorRef allocator, CFArrayRef array)
{
    return has_callbacks(array) ? CFArrayCreateMutableCopy(allocator, 0, array)
                                : SEND(CFArrayRef, OBJECT(array), "copy");
}

CFIndex CFArrayGetCount(CFArrayRef array)
{
    return (CFIndex)count_of(OBJECT(array));
}

const void *CFArrayGetValueAtIndex(CFArrayRef array, CFIndex index)
{
    return SEND(const void *, OBJECT(array), "objectAtIndex:", index);
}

void CFArrayGetValues(CFArrayRef array, CFRange range, const void **values)
{
    SEND(void, OBJECT(array), "getObjects:range:", values, range_from_cf(range));
}

static bool has_value_at(CFArrayRef array, CFIndex index, const void *value)
{
    struct column column = column_of(array);
    return column_equal(&column, (id)array, (id)value, (id)CFArrayGetValueAtIndex(array, index));
}

CFIndex CFArrayGetCountOfValue(CFArrayRef array, CFRange range, const void *value)
{
    CFIndex count = 0;
    for (CFIndex i = 0; i < range.length; i++)
        count += has_value_at(array, range.location + i, value);
    return count;
}

CFIndex CFArrayGetFirstIndexOfValue(CFArrayRef array, CFRange range, const void *value)
{
    for (CFIndex i = 0; i < range.length; i++) {
        if (has_value_at(array, range.location + i, value))
            return range.location + i;
    }
    return kCFNotFound;
}

CFIndex CFArrayGetLastIndexOfValue(CFArrayRef array, CFRange range, const void *value)
{
    for (CFIndex i = range.length - 1; i >= 0; i--) {
        if (has_value_at(array, range.location + i, value))
            return range.location + i;
    }
    return kCFNotFound;
}

Boolean CFArrayContainsValue(CFArrayRef array, CFRange range, const void *value)
{
    return CFArrayGetFirstIndexOfValue(array, range, value) != kCFNotFound;
}

void CFArrayApplyFunction(CFArrayRef array, CFRange range, CFArrayApplierFunction apply,
                          void *context)
{
    for (CFIndex i = 0; i < range.length; i++)
        apply(CFArrayGetValueAtIndex(array, range.location + i), context);
}

CFIndex CFArrayBSearchValues(CFArrayRef array, CFRange range, const void *value,
                             CFComparatorFunction compare, void *context)
{
    CFIndex low = range.location, high = (CFIndex)NSMaxRange(checked_range(array, range));
    while (low < high) {
        CFIndex middle = low + (high - low) / 2;
        if (compare(CFArrayGetValueAtIndex(array, middle), value, context) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void CFArrayReplaceValues(CFMutableArrayRef array, CFRange range, const void **values,
                          CFIndex count)
{
    if (has_callbacks(array)) {
        pointer_list_replace((id)array, NULL, range_from_cf(range), (const id *)values,
                             (size_t)count);
        return;
    }
    require_objects(nil, NULL, (const id *)values, (size_t)count);
    sequence_replace(OBJECT(array), NULL, range_from_cf(range), (const id *)values, (size_t)count);
}

void CFArrayInsertValueAtIndex(CFMutableArrayRef array, CFIndex index, const void *value)
{
    SEND(void, OBJECT(array), "insertObject:atIndex:", value, index);
}

void CFArrayAppendValue(CFMutableArrayRef array, const void *value)
{
    SEND(void, OBJECT(array), "addObject:", value);
}

void CFArrayAppendArray(CFMutableArrayRef array, CFArrayRef other, CFRange range)
{
    FREED const void **values = allocate(checked_range(other, range).length, sizeof(void *));
    CFArrayGetValues(other, range, values);
    CFArrayReplaceValues(array, CFRangeMake(CFArrayGetCount(array), 0), values, range.length);
}

void CFArraySetValueAtIndex(CFMutableArrayRef array, CFIndex index, const void *value)
{
    SEND(void, OBJECT(array), "setObject:atIndex:", value, index);
}

void CFArrayRemoveValueAtIndex(CFMutableArrayRef array, CFIndex index)
{
    SEND(void, OBJECT(array), "removeObjectAtIndex:", index);
}

void CFArrayRemoveAllValues(CFMutableArrayRef array)
{
    SEND(void, OBJECT(array), "removeAllObjects");
}

void CFArrayExchangeValuesAtIndices(CFMutableArrayRef array, CFIndex a, CFIndex b)
{
    SEND(void, OBJECT(array), "exchangeObjectAtIndex:withObjectAtIndex:", a, b);
}

void CFArraySortValues(CFMutableArrayRef array, CFRange range, CFComparatorFunction compare,
                       void *context)
{
    NSRange sorted = checked_range(array, range);
    comparison *function = OBJCRT_CAST(comparison *, compare);
    if (has_callbacks(array))
        pointer_list_sort((id)array, NULL, sorted, function, context);
    else
        sequence_sort((id)array, NULL, sorted, function, context);
}

/* The class of arrays with other callbacks. */

static id array_member(id self, SEL cmd, NSUInteger index)
{
    id member = pointer_list_copy(self, cmd, index);
    return column_lend(self, &POINTER_LIST(self)->column, member);
}

static void array_insert(id self, SEL cmd, id value, NSUInteger index)
{
    pointer_list_replace(self, cmd, NSMakeRange(index, 0), &value, 1);
}

static void array_replace(id self, SEL cmd, NSUInteger index, id value)
{
    pointer_list_replace(self, cmd, NSMakeRange(index, 1), &value, 1);
}

static void array_remove(id self, SEL cmd, NSUInteger index)
{
    pointer_list_replace(self, cmd, NSMakeRange(index, 1), NULL, 0);
}

static BOOL array_is_equal(id self, SEL cmd, id other)
{
    if (!is_in_family(other, OBJCRT_FAMILY_ARRAY) || count_of(self) != count_of(other))
        return NO;
    NESTING(self, other);
    for (CFIndex i = 0; i < CFArrayGetCount((CFArrayRef)self); i++) {
        if (!has_value_at((CFArrayRef)self, i, CFArrayGetValueAtIndex((CFArrayRef)other, i)))
            return NO;
    }
    return YES;
}

OBJCRT_DEFINE_CLASS(__NSCFArray, NSMutableArray, sizeof(struct pointer_list),
    (.methods = OBJCRT_METHODS(
         METHOD("count", "Q@:", pointer_list_count, .leaf = true),
         METHOD("objectAtIndex:", "@@:Q", array_member),
         METHOD("insertObject:atIndex:", "v@:@Q", array_insert),
         METHOD("replaceObjectAtIndex:withObject:", "v@:Q@", array_replace),
         METHOD("removeObjectAtIndex:", "v@:Q", array_remove),
         METHOD("exchangeObjectAtIndex:withObjectAtIndex:", "v@:QQ", pointer_list_exchange, .leaf = true),
         METHOD("isEqual:", "c@:@", array_is_equal, .borrows = ARG(2)),
         METHOD("descriptionWithLocale:indent:", "@@:@Q", describe_opaque_collection),
         METHOD("dealloc", "v@:", pointer_list_dealloc))),
    ());
