/* sort_descriptor.c: NSSortDescriptor, which never changes once it has been made. */
#include "array.h"
#include "calling/checked_call.h"
#include "calling/hosted.h"
#include "foundation/archiving/coding_rows.h"
#include "foundation/support/fields.h"

OBJCRT_DECLARE_CLASS(NSSortDescriptor);

struct sort_descriptor {
    Class isa;
    id key, comparator;
    SEL selector; /* null for compare: */
    bool is_descending, is_set;
    bool is_unvetted; /* it was decoded securely, and -allowEvaluation has not been sent */
};

#define DESCRIPTOR(object) ((struct sort_descriptor *)(object))

DEFINE_FIELDS(sort_descriptor, NSSortDescriptor, FIELD(sort_descriptor, key),
              FIELD(sort_descriptor, comparator))

static id initialize(id self, SEL cmd, id key, BOOL ascending, SEL selector, id comparator)
{
    CONSUME_SELF;
    if (key)
        require_family(self, cmd, key, OBJCRT_FAMILY_STRING);
    OBJCRT_OWNED id made = claim_for_init(&consumed, &DESCRIPTOR(self)->is_set);
    DESCRIPTOR(made)->key = SEND(id, key, "copy");
    DESCRIPTOR(made)->is_descending = !ascending;
    DESCRIPTOR(made)->selector = selector;
    DESCRIPTOR(made)->comparator = objc_retainBlock(comparator);
    return take(&made);
}

static id descriptor_init_with_selector(id self, SEL cmd, id key, BOOL ascending, SEL selector)
{
    return initialize(self, cmd, key, ascending, selector, nil);
}

static id descriptor_init(id self, SEL cmd, id key, BOOL ascending)
{
    return initialize(self, cmd, key, ascending, NULL, nil);
}

static id descriptor_init_with_comparator(id self, SEL cmd, id key, BOOL ascending, id comparator)
{
    CONSUME_SELF;
    block_function(self, cmd, comparator);
    return initialize(take(&consumed), cmd, key, ascending, NULL, comparator);
}

DEFINE_FACTORY(descriptor_with_key, "initWithKey:ascending:")
DEFINE_FACTORY(descriptor_with_selector, "initWithKey:ascending:selector:")
DEFINE_FACTORY(descriptor_with_comparator, "initWithKey:ascending:comparator:")

static id descriptor_reversed(id self, SEL cmd)
{
    const struct sort_descriptor *fields = DESCRIPTOR(self);
    id reversed = initialize(objc_alloc(object_getClass(self)), cmd, fields->key,
                             fields->is_descending, fields->selector, fields->comparator);
    DESCRIPTOR(reversed)->is_unvetted = __atomic_load_n(&fields->is_unvetted, __ATOMIC_RELAXED);
    return objc_autorelease(reversed);
}

static SEL descriptor_selector(id self, SEL cmd)
{
    return DESCRIPTOR(self)->comparator ? NULL
                                        : DESCRIPTOR(self)->selector ?: OBJCRT_SEL("compare:");
}

static id descriptor_comparator(id self, SEL cmd)
{
    return DESCRIPTOR(self)->comparator;
}

static BOOL descriptor_is_equal(id self, SEL cmd, id other)
{
    return is_instance_of(other, OBJCRT_CLASS(NSSortDescriptor)) &&
           DESCRIPTOR(self)->is_descending == DESCRIPTOR(other)->is_descending &&
           DESCRIPTOR(self)->comparator == DESCRIPTOR(other)->comparator &&
           descriptor_selector(self, cmd) == descriptor_selector(other, cmd) &&
           objcrt_equal(DESCRIPTOR(self)->key, DESCRIPTOR(other)->key);
}

static NSUInteger descriptor_hash(id self, SEL cmd)
{
    return objcrt_hash(DESCRIPTOR(self)->key) + DESCRIPTOR(self)->is_descending;
}

static id descriptor_description(id self, SEL cmd)
{
    const struct sort_descriptor *fields = DESCRIPTOR(self);
    OBJCRT_OWNED id how =
        fields->comparator
            ? objcrt_string_new_format("BLOCK(%p)", fields->comparator)
            : objcrt_string_new_format("%s", sel_getName(descriptor_selector(self, cmd)));
    return objc_autorelease(objcrt_string_new_format(
        "(%@, %s, NO, %@)", fields->key, fields->is_descending ? "descending" : "ascending", how));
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
    return perform_selector(a, descriptor_selector(self, NULL), b);
}

static NSComparisonResult descriptor_compare(id self, SEL cmd, id first, id second)
{
    if (__atomic_load_n(&DESCRIPTOR(self)->is_unvetted, __ATOMIC_RELAXED))
        raise_in(self, cmd, NSInternalInconsistencyException,
                 "it was decoded securely, so it must be sent -allowEvaluation first");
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
    ITEMS_OF(descriptors, array, ARRAY);
    sequence_sort(self, cmd, WHOLE_SEQUENCE, compare_by_descriptors, &descriptors);
}

static void descriptor_allow(id self, SEL cmd)
{
    __atomic_store_n(&DESCRIPTOR(self)->is_unvetted, false, __ATOMIC_RELAXED);
}

static void descriptor_encode(id self, SEL cmd, id coder)
{
    if (DESCRIPTOR(self)->comparator)
        raise_in(self, cmd, NSInvalidArgumentException, "a comparator cannot be archived");
    coder_put(coder, OBJCRT_STRING("NSKey"), DESCRIPTOR(self)->key);
    coder_put_flag(coder, OBJCRT_STRING("NSAscending"), descriptor_is_ascending(self, cmd));
    coder_put(coder, OBJCRT_STRING("NSSelector"),
              NSStringFromSelector(descriptor_selector(self, cmd)));
}

static id descriptor_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    id key = coder_get(coder, OBJCRT_STRING("NSKey"), OBJCRT_CLASS(NSString));
    BOOL ascending = coder_get_flag(coder, OBJCRT_STRING("NSAscending"));
    id selector = coder_get(coder, OBJCRT_STRING("NSSelector"), OBJCRT_CLASS(NSString));
    if (coder_has_failed(coder))
        return nil;
    bool is_secure = SEND(BOOL, coder, "requiresSecureCoding");
    id made = initialize(take(&consumed), cmd, key, ascending, NSSelectorFromString(selector), nil);
    DESCRIPTOR(made)->is_unvetted = is_secure;
    return made;
}

DEFINE_CODING(NSSortDescriptor, descriptor_encode, descriptor_decode);

OBJCRT_DEFINE_CLASS(NSSortDescriptor, NSObject, sizeof(struct sort_descriptor),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithKey:ascending:", "@@:@c", descriptor_init),
         METHOD("initWithKey:ascending:selector:", "@@:@c:", descriptor_init_with_selector),
         METHOD("initWithKey:ascending:comparator:", "@@:@c" COMPARATOR_TYPE, descriptor_init_with_comparator),
         METHOD("selector", ":@:", descriptor_selector),
         METHOD("comparator", COMPARATOR_TYPE "@:", descriptor_comparator),
         METHOD("reversedSortDescriptor", "@@:", descriptor_reversed),
         METHOD("isEqual:", "c@:@", descriptor_is_equal, .borrows = ARG(2)),
         METHOD("allowEvaluation", "v@:", descriptor_allow, .leaf = true),
         METHOD("hash", "Q@:", descriptor_hash),
         METHOD("description", "@@:", descriptor_description),
         METHOD("dealloc", "v@:", sort_descriptor_dealloc),
         METHOD("key", "@@:", descriptor_key),
         METHOD("ascending", "c@:", descriptor_is_ascending),
         METHOD("compareObject:toObject:", "q@:@@", descriptor_compare),
         COPY_METHOD(method_retained_self)),
     .properties = OBJCRT_PROPERTIES(COPY_PROPERTY("key", NSString), {"ascending", "Tc,R"},
         {"selector", "T:,R"},
         {"comparator", "T@?,R"},
         {"reversedSortDescriptor", "T@,R,&"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         METHOD("sortDescriptorWithKey:ascending:", "@@:@c", descriptor_with_key),
         METHOD("sortDescriptorWithKey:ascending:selector:", "@@:@c:", descriptor_with_selector),
         METHOD("sortDescriptorWithKey:ascending:comparator:", "@@:@c" COMPARATOR_TYPE, descriptor_with_comparator))));

#define SORTED_METHOD METHOD("sortedArrayUsingDescriptors:", "@@:@", sorted_by_descriptors)
#define SORT_METHOD METHOD("sortUsingDescriptors:", "v@:@", sort_by_descriptors)
OBJCRT_DEFINE_CATEGORY(NSArray, NSSortDescriptorSorting, .methods = OBJCRT_METHODS(SORTED_METHOD));
OBJCRT_DEFINE_CATEGORY(NSSet, NSSortDescriptorSorting, .methods = OBJCRT_METHODS(SORTED_METHOD));
OBJCRT_DEFINE_CATEGORY(NSOrderedSet, NSSortDescriptorSorting, .methods = OBJCRT_METHODS(SORTED_METHOD));
OBJCRT_DEFINE_CATEGORY(NSMutableArray, NSSortDescriptorSorting, .methods = OBJCRT_METHODS(SORT_METHOD));
OBJCRT_DEFINE_CATEGORY(NSMutableOrderedSet, NSSortDescriptorSorting, .methods = OBJCRT_METHODS(SORT_METHOD));
