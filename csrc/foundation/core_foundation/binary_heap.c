/* binary_heap.c: CFBinaryHeap. */
#include "bridging.h"

#include "foundation/collections/pointer_list.h"
#include <CoreFoundation/CFBinaryHeap.h>

struct heap {
    struct pointer_list list; /* each value is no greater than those at 2i + 1 and 2i + 2 */
    CFComparatorFunction compare;
    CFBinaryHeapCompareContext context;
};

#define HEAP(reference)                                                                            \
    ((struct heap *)expect_instance((reference), OBJCRT_CLASS(__NSCFBinaryHeap), __func__))

static CFComparisonResult compare_strings(const void *a, const void *b, void *context)
{
    return SEND(CFComparisonResult, a, "compare:", b);
}

const CFBinaryHeapCallBacks kCFStringBinaryHeapCallBacks = {OBJECT_CALLBACKS(retain_callback),
                                                            compare_strings};

DEFINE_TYPE_ID(CFBinaryHeapGetTypeID, __NSCFBinaryHeap)

/* With no function, the pointers themselves are compared. */
static NSInteger compare(id a, id b, void *context)
{
    const struct heap *heap = context;
    return heap->compare ? heap->compare(a, b, heap->context.info)
                         : ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static id *values_of(const struct heap *heap)
{
    return list_objects(heap->list.places);
}

static bool is_less(struct heap *heap, size_t a, size_t b)
{
    return compare(values_of(heap)[a], values_of(heap)[b], heap) < 0;
}

static CFBinaryHeapRef heap_new(struct column column, CFComparatorFunction function,
                                const CFBinaryHeapCompareContext *context)
{
    struct heap *heap = (void *)instance_new(OBJCRT_CLASS(__NSCFBinaryHeap), 0);
    heap->list.column = column;
    heap->compare = function;
    if (context)
        heap->context = *context;
    if (heap->context.retain)
        heap->context.info = (void *)heap->context.retain(heap->context.info);
    return (CFBinaryHeapRef)heap;
}

CFBinaryHeapRef CFBinaryHeapCreate(CFAllocatorRef allocator, CFIndex capacity,
                                   const CFBinaryHeapCallBacks *callbacks,
                                   const CFBinaryHeapCompareContext *context)
{
    CFBinaryHeapCallBacks given = callbacks ? *callbacks : (CFBinaryHeapCallBacks){0};
    CFDictionaryKeyCallBacks holding = {0,    given.retain, given.release, given.copyDescription,
                                        NULL, NULL};
    return heap_new(column_with_cf_callbacks(holding, false), given.compare, context);
}

CFBinaryHeapRef CFBinaryHeapCreateCopy(CFAllocatorRef allocator, CFIndex capacity,
                                       CFBinaryHeapRef reference)
{
    const struct heap *heap = HEAP(reference);
    CFBinaryHeapRef copy = heap_new(heap->list.column, heap->compare, &heap->context);
    pointer_list_replace((id)copy, NULL, NSMakeRange(0, 0), values_of(heap), heap->list.count);
    return copy;
}

CFIndex CFBinaryHeapGetCount(CFBinaryHeapRef heap)
{
    return (CFIndex)HEAP(heap)->list.count;
}

CFIndex CFBinaryHeapGetCountOfValue(CFBinaryHeapRef reference, const void *value)
{
    struct heap *heap = HEAP(reference);
    CFIndex count = 0;
    for (size_t i = 0; i < heap->list.count; i++)
        count += compare((id)value, values_of(heap)[i], heap) == 0;
    return count;
}

Boolean CFBinaryHeapContainsValue(CFBinaryHeapRef heap, const void *value)
{
    return CFBinaryHeapGetCountOfValue(heap, value) != 0;
}

const void *CFBinaryHeapGetMinimum(CFBinaryHeapRef heap)
{
    return CFBinaryHeapGetCount(heap) ? *values_of(HEAP(heap)) : NULL;
}

Boolean CFBinaryHeapGetMinimumIfPresent(CFBinaryHeapRef heap, const void **value)
{
    if (value && CFBinaryHeapGetCount(heap))
        *value = CFBinaryHeapGetMinimum(heap);
    return CFBinaryHeapGetCount(heap) != 0;
}

void CFBinaryHeapGetValues(CFBinaryHeapRef reference, const void **values)
{
    struct heap *heap = HEAP(reference);
    for (size_t i = 0; i < heap->list.count; i++)
        values[i] = values_of(heap)[i];
    sort_pointers((id *)values, heap->list.count, compare, heap);
}

void CFBinaryHeapApplyFunction(CFBinaryHeapRef heap, CFBinaryHeapApplierFunction apply,
                               void *context)
{
    size_t count = HEAP(heap)->list.count;
    FREED const void **values = allocate(count, sizeof(void *));
    CFBinaryHeapGetValues(heap, values);
    for (size_t i = 0; i < count; i++)
        apply(values[i], context);
}

void CFBinaryHeapAddValue(CFBinaryHeapRef reference, const void *value)
{
    struct heap *heap = HEAP(reference);
    size_t at = heap->list.count;
    pointer_list_replace((id)heap, NULL, NSMakeRange(at, 0), (const id *)&value, 1);
    for (; at > 0 && is_less(heap, at, (at - 1) / 2); at = (at - 1) / 2)
        pointer_list_exchange((id)heap, NULL, at, (at - 1) / 2);
}

void CFBinaryHeapRemoveMinimumValue(CFBinaryHeapRef reference)
{
    struct heap *heap = HEAP(reference);
    if (heap->list.count == 0)
        return;
    size_t last = heap->list.count - 1;
    pointer_list_exchange((id)heap, NULL, 0, last);
    for (size_t at = 0, child; (child = 2 * at + 1) < last; at = child) {
        child += child + 1 < last && is_less(heap, child + 1, child);
        if (!is_less(heap, child, at))
            break;
        pointer_list_exchange((id)heap, NULL, at, child);
    }
    pointer_list_replace((id)heap, NULL, NSMakeRange(last, 1), NULL, 0);
}

void CFBinaryHeapRemoveAllValues(CFBinaryHeapRef heap)
{
    pointer_list_replace((id)heap, NULL, NSMakeRange(0, HEAP(heap)->list.count), NULL, 0);
}

static void heap_dealloc(id self, SEL cmd)
{
    const CFBinaryHeapCompareContext *context = &((struct heap *)self)->context;
    if (context->release)
        context->release(context->info);
    pointer_list_dealloc(self, cmd);
}

OBJCRT_DEFINE_CLASS(__NSCFBinaryHeap, NSObject, sizeof(struct heap),
    (.methods = OBJCRT_METHODS(METHOD("dealloc", "v@:", heap_dealloc))),
    ());
