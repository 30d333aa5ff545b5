// More of collections and values than foundation.m has: one source for this project and for GNUstep
// Base. It is built without ARC, and keeps to the Objective-C that gcc accepts. A row whose name
// ends in _large works on LARGE members, and its time is for each of them.
#define ROW_CLOCK CLOCK_THREAD_CPUTIME_ID
#include "rows.h"
#import <Foundation/Foundation.h>

enum { LARGE = 100000, RECORDS = 5000, BATCH = 1000 };

static id keys[LARGE], objects[LARGE];
static NSArray *frozen, *ten, *ten_again, *records, *by_id;
static NSMutableArray *object_array, *queue;
static NSMutableDictionary *by_key;
static NSDictionary *record;
static NSSet *key_set;
static NSOrderedSet *ordered;
static NSDecimalNumber *price, *rate;
static NSPredicate *predicate;
static NSCache *cache;
static NSIndexPath *path;

// The time includes draining a pool after each batch.
#define SMALL(name, ...)                                                                           \
    static void name(long n)                                                                       \
    {                                                                                              \
        for (long i = 0; i < n;) {                                                                 \
            NSAutoreleasePool *pool = [NSAutoreleasePool new];                                     \
            for (long end = i + BATCH; i < end; i++) {                                             \
                __VA_ARGS__;                                                                       \
            }                                                                                      \
            [pool release];                                                                        \
        }                                                                                          \
    }

#define WHOLE(name, ...)                                                                           \
    static void name(long n)                                                                       \
    {                                                                                              \
        NSAutoreleasePool *pool = [NSAutoreleasePool new];                                         \
        __VA_ARGS__;                                                                               \
        [pool release];                                                                            \
    }

#define FILL(name, make, ...) WHOLE(name, id made = make; REPEAT __VA_ARGS__)
#define SCATTERED (i * 7919 % n)

// clang-format off
#define ROWS(X) \
    X(SMALL, array_build_3, 20000, id made = [NSMutableArray array]; for (int j = 0; j < 3; j++) [made addObject:objects[j]]) \
    X(SMALL, array_from_arguments, 20000, KEEP(([NSArray arrayWithObjects:keys[0], keys[1], keys[2], nil]))) \
    X(SMALL, array_count, 100000, KEEP([object_array count])) \
    X(SMALL, array_last, 100000, KEEP([object_array lastObject])) \
    X(SMALL, array_push_pop, 100000, [object_array addObject:ten]; [object_array removeLastObject]) \
    X(SMALL, array_queue, 50000, [queue addObject:ten]; [queue removeObjectAtIndex:0]) \
    X(SMALL, array_replace, 100000, [queue replaceObjectAtIndex:5 withObject:objects[i & 7]]) \
    X(SMALL, array_mutable_copy_10, 20000, [[ten mutableCopy] release]) \
    X(SMALL, array_adding_10, 20000, KEEP([ten arrayByAddingObject:ten])) \
    X(SMALL, array_subarray_10, 20000, KEEP([frozen subarrayWithRange:NSMakeRange(5, 10)])) \
    X(SMALL, array_equal_10, 20000, KEEP([ten isEqual:ten_again])) \
    X(SMALL, array_describe_10, 1000, KEEP([ten description])) \
    X(SMALL, array_remove_object_10, 10000, id made = [ten mutableCopy]; [made removeObject:keys[5]]; [made release]) \
    X(WHOLE, array_get_objects_large, LARGE, [object_array getObjects:objects range:NSMakeRange(0, n)]) \
    X(WHOLE, array_reverse_large, LARGE, [[object_array reverseObjectEnumerator] allObjects]) \
    X(WHOLE, array_add_array_large, LARGE, [[NSMutableArray arrayWithObject:ten] addObjectsFromArray:frozen]) \
    X(WHOLE, array_equal_large, LARGE, KEEP([frozen isEqual:object_array])) \
    X(WHOLE, array_perform_large, LARGE, [frozen makeObjectsPerformSelector:@selector(self)]) \
    X(WHOLE, array_sort_by_key, RECORDS, [records sortedArrayUsingDescriptors:by_id]) \
    X(SMALL, dictionary_build_3, 10000, id made = [NSMutableDictionary dictionary]; for (int j = 0; j < 3; j++) [made setObject:ten forKey:keys[j]]) \
    X(SMALL, dictionary_from_arguments, 10000, KEEP(([NSDictionary dictionaryWithObjectsAndKeys:ten, @"name", ten, @"age", nil]))) \
    X(SMALL, dictionary_count, 100000, KEEP([by_key count])) \
    X(SMALL, dictionary_replace, 50000, [by_key setObject:objects[0] forKey:keys[0]]) \
    X(SMALL, dictionary_add_remove, 20000, [by_key setObject:ten forKey:@"absent"]; [by_key removeObjectForKey:@"absent"]) \
    X(SMALL, dictionary_mutable_copy_6, 10000, [[record mutableCopy] release]) \
    X(SMALL, dictionary_all_keys_6, 10000, KEEP([record allKeys])) \
    X(SMALL, dictionary_equal_6, 10000, KEEP([record isEqual:[records lastObject]])) \
    X(WHOLE, dictionary_copy_large, LARGE, [[by_key copy] release]) \
    X(WHOLE, dictionary_all_values_large, LARGE, [by_key allValues]) \
    X(WHOLE, dictionary_enumerator_large, LARGE, id each = [by_key keyEnumerator]; while ([each nextObject]) {}) \
    X(SMALL, set_make_10, 5000, KEEP([NSSet setWithArray:ten])) \
    X(WHOLE, set_union_large, LARGE, [[NSMutableSet set] unionSet:key_set]) \
    X(WHOLE, set_subset_large, LARGE, KEEP([key_set isSubsetOfSet:key_set])) \
    X(WHOLE, set_of_objects_large, LARGE, KEEP([NSSet setWithArray:frozen])) \
    X(FILL, counted_set_add_large, LARGE, [NSCountedSet set], [made addObject:keys[i % 100]]) \
    X(FILL, map_table_add_large, LARGE, [NSMapTable strongToStrongObjectsMapTable], [made setObject:ten forKey:keys[i]]) \
    X(SMALL, number_box_integer, 100000, KEEP([[NSNumber numberWithInt:i] intValue])) \
    X(SMALL, number_describe, 10000, KEEP([[NSNumber numberWithDouble:i + 0.25] stringValue])) \
    X(SMALL, value_box_range, 50000, KEEP([[NSValue valueWithRange:NSMakeRange(i, 1)] rangeValue].length)) \
    X(SMALL, data_make_100, 50000, KEEP([NSData dataWithBytes:objects length:100])) \
    X(FILL, data_append_large, LARGE, [NSMutableData data], [made appendBytes:objects length:8]) \
    X(SMALL, error_make, 10000, KEEP([NSError errorWithDomain:@"Domain" code:i userInfo:record])) \
    X(SMALL, ordered_set_make_3, 10000, KEEP([NSOrderedSet orderedSetWithObjects:keys count:3])) \
    X(FILL, ordered_set_add, 5000, [NSMutableOrderedSet orderedSet], [made addObject:keys[i]]) \
    X(WHOLE, ordered_set_index, 5000, REPEAT KEEP([ordered indexOfObject:keys[i]])) \
    X(SMALL, index_set_make, 50000, KEEP([NSIndexSet indexSetWithIndex:i])) \
    X(FILL, index_set_add_large, LARGE, [NSMutableIndexSet indexSet], [made addIndex:2 * i]) \
    X(FILL, index_set_add_scattered, 20000, [NSMutableIndexSet indexSet], [made addIndex:2 * SCATTERED]) \
    X(FILL, pointer_array_add_large, LARGE, [NSPointerArray pointerArrayWithOptions:0], [made addPointer:objects[i]]) \
    X(SMALL, index_path_add, 50000, KEEP([path indexPathByAddingIndex:i % 100])) \
    X(SMALL, cache_find, 5000, KEEP([cache objectForKey:keys[i % 10]])) \
    X(FILL, cache_add_large, LARGE, [[NSCache new] autorelease], [made setObject:ten forKey:keys[i]]) \
    X(SMALL, uuid_text, 5000, KEEP([[NSUUID UUID] UUIDString])) \
    X(SMALL, decimal_parse, 10000, KEEP([NSDecimalNumber decimalNumberWithString:@"1234.56"])) \
    X(SMALL, decimal_add, 10000, KEEP([price decimalNumberByAdding:rate])) \
    X(SMALL, decimal_multiply, 10000, KEEP([price decimalNumberByMultiplyingBy:rate])) \
    X(SMALL, decimal_divide, 1000, KEEP([price decimalNumberByDividingBy:rate])) \
    X(SMALL, predicate_parse, 1000, [NSPredicate predicateWithFormat:@"score > %d AND name BEGINSWITH 'Cu'", 3]) \
    X(WHOLE, predicate_filter_each, RECORDS, [records filteredArrayUsingPredicate:predicate])
// clang-format on

#define DEFINE(KIND, name, n, ...) KIND(name, __VA_ARGS__)
#define LIST(KIND, name, n, ...) ROW(name, n),
ROWS(DEFINE)

static void make_collections(void)
{
    for (long i = 0, n = LARGE; i < n; i++) {
        keys[i] = [NSString stringWithFormat:@"customer-record-%06ld", SCATTERED];
        objects[i] = [NSObject new];
    }
    object_array = [NSMutableArray arrayWithObjects:objects count:LARGE];
    frozen = [object_array copy];
    ten = [NSArray arrayWithObjects:keys count:10];
    ten_again = [ten mutableCopy];
    queue = [NSMutableArray arrayWithObjects:objects count:1000];
    by_key = [NSMutableDictionary dictionaryWithObjects:objects forKeys:keys count:LARGE];
    key_set = [NSMutableSet setWithObjects:keys count:LARGE];
    ordered = [NSOrderedSet orderedSetWithObjects:keys count:5000];
    cache = [NSCache new];
    for (int i = 0; i < 10; i++)
        [cache setObject:objects[i] forKey:keys[i]];
}

static void make_values(void)
{
    NSMutableString *all = [NSMutableString stringWithString:@"["];
    for (long i = 0, n = RECORDS; i < n; i++)
        [all appendFormat:@"{\"id\":%ld,\"name\":\"Customer number one\",\"score\":12.625,"
                          @"\"ratio\":0.123456789,\"tags\":[\"a\",\"bb\"],\"ok\":true}%c",
                          i + 1 < n ? SCATTERED : 0, i + 1 < n ? ',' : ']'];
    NSData *json = [all dataUsingEncoding:NSUTF8StringEncoding];
    records = [NSJSONSerialization JSONObjectWithData:json options:0 error:NULL];
    record = [records objectAtIndex:0];
    by_id = [NSArray arrayWithObject:[NSSortDescriptor sortDescriptorWithKey:@"id" ascending:YES]];
    price = [NSDecimalNumber decimalNumberWithString:@"1234.56"];
    rate = [NSDecimalNumber decimalNumberWithString:@"1.075"];
    predicate = [NSPredicate predicateWithFormat:@"score > 3 AND name BEGINSWITH 'Cu'"];
    path = [NSIndexPath indexPathWithIndex:1];
}

int main(int argc, char **argv)
{
    [NSAutoreleasePool new];
    make_collections();
    make_values();
    const struct row rows[] = {ROWS(LIST)};
    return RUN_ROWS(rows, argc, argv);
}
