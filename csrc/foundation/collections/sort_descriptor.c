/* sort_descriptor.c: NSSortDescriptor, which never changes once it has been made. */
#include "array.h"
#include "calling/checked_call.h"
#include "calling/hosted.h"
#include "foundation/support/holdings.h"

OBJCRT_DECLARE_CLASS(NSSortDescriptor);

struct sort_descriptor {
    Class isa;
    id key, comparator;
    SEL selector; /* null for compare: */
    bool is_descending;
};

#define DESCRIPTOR(object) ((struct sort_descriptor *)(object))

static id descriptor_new(id cls, SEL cmd, id key, BOOL ascending)
{
    if (key)
        require_family(cls, cmd, key, OBJCRT_FAMILY_STRING);
    OBJCRT_OWNED id self = instance_new((Class)cls, 0);
    DESCRIPTOR(self)->key = SEND(id, key, "copy");
    DESCRIPTOR(self)->is_descending = !ascending;
    return take(&self);
}

bool sort_descriptor_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(object, OBJCRT_CLASS(NSSortDescriptor)))
        return false;
    visit_one(DESCRIPTOR(object)->key, "key", visit, context);
    visit_one(DESCRIPTOR(object)->comparator, "comparator", visit, context);
    return true;
}

static id descriptor_init(id self, SEL cmd, id key, BOOL ascending)
{
    CONSUME_SELF;
    return descriptor_new((id)object_getClass(self), cmd, key, ascending);
}

static id descriptor_with_key(id cls, SEL cmd, id key, BOOL ascending)
{
    return objc_autorelease(descriptor_new(cls, cmd, key, ascending));
}

static id descriptor_with_selector(id cls, SEL cmd, id key, BOOL ascending, SEL selector)
{
    id self = descriptor_with_key(cls, cmd, key, ascending);
    DESCRIPTOR(self)->selector = selector;
    return self;
}

static id descriptor_with_comparator(id cls, SEL cmd, id key, BOOL ascending, id comparator)
{
    block_function(cls, cmd, comparator);
    id self = descriptor_with_key(cls, cmd, key, ascending);
    DESCRIPTOR(self)->comparator = objc_retainBlock(comparator);
    return self;
}

static void descriptor_dealloc(id self, SEL cmd)
{
    objc_release(DESCRIPTOR(self)->key);
    objc_release(DESCRIPTOR(self)->comparator);
    instance_finish(self);
}

static id descriptor_key(id self, SEL cmd)
{
    return DESCRIPTOR(self)->key;
}

static BOOL descriptor_is_ascending(id self, SEL cmd)
{
    return (BOOL)!DESCRIPTOR(self)->is_descending;
}

static id copy_sorted_value(id self, id object)
{
    id key = DESCRIPTOR(self)->key;
    return objc_retain(key ? SEND(id, object, "valueForKeyPath:", key) : object);
}

static NSInteger compare_values(id self, id a, id b)
{
    if (!a || !b)
        return (a != nil) - (b != nil);
    if (DESCRIPTOR(self)->comparator)
        return compare_by_block(a, b, DESCRIPTOR(self)->comparator);
    return perform_selector(a, DESCRIPTOR(self)->selector ?: OBJCRT_SEL("compare:"), b);
}

static NSComparisonResult descriptor_compare(id self, SEL cmd, id first, id second)
{
    OBJCRT_OWNED id a = copy_sorted_value(self, first);
    OBJCRT_OWNED id b = copy_sorted_value(self, second);
    NSInteger order = compare_values(self, a, b);
    order = (order > 0) - (order < 0);
    return DESCRIPTOR(self)->is_descending ? -order : order;
}

static NSInteger compare_by_descriptors(id a, id b, void *context)
{
    const objcrt_items *descriptors = context;
    NSInteger order = NSOrderedSame;
    for (size_t i = 0; i < descriptors->count && order == NSOrderedSame; i++)
        order = SEND(NSInteger, descriptors->at[i], "compareObject:toObject:", a, b);
    return order;
}

static id sorted_by_descriptors(id self, SEL cmd, id array)
{
    ITEMS_OF(descriptors, array, ARRAY);
    return objc_autorelease(
        array_new_sorted_by_function(self, cmd, compare_by_descriptors, &descriptors));
}

static void sort_by_descriptors(id self, SEL cmd, id array)
{
    struct watch watch = watch_start(self);
    mutable_array_finish_sort(&watch, cmd, objc_retain(sorted_by_descriptors(self, cmd, array)));
}

OBJCRT_DEFINE_CLASS(NSSortDescriptor, NSObject, sizeof(struct sort_descriptor),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithKey:ascending:", "@@:@c", descriptor_init),
         METHOD("dealloc", "v@:", descriptor_dealloc),
         METHOD("key", "@@:", descriptor_key),
         METHOD("ascending", "c@:", descriptor_is_ascending),
         METHOD("compareObject:toObject:", "q@:@@", descriptor_compare),
         COPY_METHOD(method_retained_self)),
     .properties = OBJCRT_PROPERTIES(COPY_PROPERTY("key", NSString), {"ascending", "Tc,R"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         METHOD("sortDescriptorWithKey:ascending:", "@@:@c", descriptor_with_key),
         METHOD("sortDescriptorWithKey:ascending:selector:", "@@:@c:", descriptor_with_selector),
         METHOD("sortDescriptorWithKey:ascending:comparator:", "@@:@c" COMPARATOR_TYPE, descriptor_with_comparator))));

#define SORTED_METHOD METHOD("sortedArrayUsingDescriptors:", "@@:@", sorted_by_descriptors)
OBJCRT_DEFINE_CATEGORY(NSArray, NSSortDescriptorSorting,
    .methods = OBJCRT_METHODS(
        SORTED_METHOD));
OBJCRT_DEFINE_CATEGORY(NSSet, NSSortDescriptorSorting,
    .methods = OBJCRT_METHODS(
        SORTED_METHOD));
OBJCRT_DEFINE_CATEGORY(NSMutableArray, NSSortDescriptorSorting,
    .methods = OBJCRT_METHODS(
        METHOD("sortUsingDescriptors:", "v@:@", sort_by_descriptors)));
