// Collections, JSON, decimals and predicates: one source for this project and for GNUstep Base.
// It is built without ARC, and keeps to the Objective-C that gcc accepts. A row whose name ends in
// _large works on LARGE members, and its time is for each of them. A second thread has run first.
#include "rows.h"
#import <Foundation/Foundation.h>
#include <pthread.h>

enum { LARGE = 100000, RECORDS = 5000, BATCH = 1000 };

static id numbers[LARGE], keys[LARGE], objects[LARGE];
static NSArray *number_array, *key_array, *frozen, *ten, *records;
static NSMutableArray *object_array;
static NSDictionary *by_key, *by_number, *record;
static NSSet *key_set;
static NSOrderedSet *ordered;
static NSData *large_json, *small_json;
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
    X(SMALL, array_make_3, 50000, KEEP([NSArray arrayWithObjects:objects count:3])) \
    X(SMALL, array_contains_10, 50000, KEEP([ten containsObject:keys[9]])) \
    X(SMALL, array_sort_10, 5000, KEEP([ten sortedArrayUsingSelector:@selector(compare:)])) \
    X(FILL, array_append_large, LARGE, [NSMutableArray array], [made addObject:objects[i]]) \
    X(WHOLE, array_index_large, LARGE, REPEAT KEEP([object_array objectAtIndex:i])) \
    X(WHOLE, array_index_immutable_large, LARGE, REPEAT KEEP([frozen objectAtIndex:i])) \
    X(WHOLE, array_enumerator_large, LARGE, id each = [object_array objectEnumerator]; while ([each nextObject]) {}) \
    X(WHOLE, array_exchange_large, LARGE, REPEAT [object_array exchangeObjectAtIndex:1 withObjectAtIndex:2]) \
    X(WHOLE, array_copy_large, LARGE, [[object_array copy] release]) \
    X(WHOLE, array_sort_numbers_large, LARGE, [number_array sortedArrayUsingSelector:@selector(compare:)]) \
    X(WHOLE, array_sort_strings_large, LARGE, [key_array sortedArrayUsingSelector:@selector(compare:)]) \
    X(WHOLE, array_contains_object_large, LARGE, [object_array containsObject:objects[n - 1]]) \
    X(WHOLE, array_contains_string_large, LARGE, [key_array containsObject:keys[n - 1]]) \
    X(WHOLE, array_contains_number_large, LARGE, [number_array containsObject:numbers[n - 1]]) \
    X(WHOLE, array_join_large, LARGE, [key_array componentsJoinedByString:@","]) \
    X(SMALL, dictionary_make_3, 20000, KEEP([NSDictionary dictionaryWithObjects:objects forKeys:keys count:3])) \
    X(SMALL, dictionary_literal_key, 100000, KEEP([record objectForKey:@"identifier_of_record"])) \
    X(FILL, dictionary_add_string_large, LARGE, [NSMutableDictionary dictionary], [made setObject:ten forKey:keys[i]]) \
    X(FILL, dictionary_add_number_large, LARGE, [NSMutableDictionary dictionary], [made setObject:ten forKey:numbers[i]]) \
    X(WHOLE, dictionary_find_string_large, LARGE, REPEAT KEEP([by_key objectForKey:keys[i]])) \
    X(WHOLE, dictionary_find_number_large, LARGE, REPEAT KEEP([by_number objectForKey:numbers[i]])) \
    X(FILL, set_add_large, LARGE, [NSMutableSet set], [made addObject:keys[i]]) \
    X(WHOLE, set_find_large, LARGE, REPEAT KEEP([key_set containsObject:keys[i]])) \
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
    X(SMALL, number_box_double, 100000, KEEP([NSNumber numberWithDouble:i + 0.5])) \
    X(SMALL, decimal_parse, 10000, KEEP([NSDecimalNumber decimalNumberWithString:@"1234.56"])) \
    X(SMALL, decimal_add, 10000, KEEP([price decimalNumberByAdding:rate])) \
    X(SMALL, decimal_multiply, 10000, KEEP([price decimalNumberByMultiplyingBy:rate])) \
    X(SMALL, decimal_divide, 1000, KEEP([price decimalNumberByDividingBy:rate])) \
    X(SMALL, predicate_parse, 1000, [NSPredicate predicateWithFormat:@"score > %d AND name BEGINSWITH 'Cu'", 3]) \
    X(WHOLE, predicate_filter_each, RECORDS, [records filteredArrayUsingPredicate:predicate]) \
    X(SMALL, json_read_small, 5000, [NSJSONSerialization JSONObjectWithData:small_json options:0 error:NULL]) \
    X(SMALL, json_write_small, 5000, [NSJSONSerialization dataWithJSONObject:record options:0 error:NULL]) \
    X(WHOLE, json_read_each, RECORDS, [NSJSONSerialization JSONObjectWithData:large_json options:0 error:NULL]) \
    X(WHOLE, json_write_each, RECORDS, [NSJSONSerialization dataWithJSONObject:records options:0 error:NULL])
// clang-format on

#define DEFINE(KIND, name, n, ...) KIND(name, __VA_ARGS__)
#define LIST(KIND, name, n, ...) ROW(name, n),
ROWS(DEFINE)

static void make_collections(void)
{
    for (long i = 0, n = LARGE; i < n; i++) {
        numbers[i] = [NSNumber numberWithLong:SCATTERED];
        keys[i] = [NSString stringWithFormat:@"customer-record-%06ld", SCATTERED];
        objects[i] = [NSObject new];
    }
    number_array = [NSMutableArray arrayWithObjects:numbers count:LARGE];
    key_array = [NSMutableArray arrayWithObjects:keys count:LARGE];
    object_array = [NSMutableArray arrayWithObjects:objects count:LARGE];
    frozen = [object_array copy];
    ten = [NSArray arrayWithObjects:keys count:10];
    by_key = [NSMutableDictionary dictionaryWithObjects:objects forKeys:keys count:LARGE];
    by_number = [NSMutableDictionary dictionaryWithObjects:objects forKeys:numbers count:LARGE];
    key_set = [NSMutableSet setWithArray:key_array];
    ordered = [NSOrderedSet orderedSetWithObjects:keys count:5000];
    cache = [NSCache new];
    for (int i = 0; i < 10; i++)
        [cache setObject:objects[i] forKey:keys[i]];
}

static void make_values(void)
{
    NSString *one = @"{\"id\":12345,\"name\":\"Customer number one\",\"score\":12.625,"
                    @"\"ratio\":0.123456789,\"tags\":[\"a\",\"bb\"],\"ok\":true}";
    NSMutableString *all = [NSMutableString stringWithString:@"["];
    for (int i = 0; i < RECORDS; i++)
        [all appendFormat:@"%@%c", one, i + 1 < RECORDS ? ',' : ']'];
    large_json = [all dataUsingEncoding:NSUTF8StringEncoding];
    small_json =
        [@"{\"identifier_of_record\":1,\"name\":\"Ada\"}" dataUsingEncoding:NSUTF8StringEncoding];
    records = [NSJSONSerialization JSONObjectWithData:large_json options:0 error:NULL];
    record = [NSJSONSerialization JSONObjectWithData:small_json options:0 error:NULL];
    price = [NSDecimalNumber decimalNumberWithString:@"1234.56"];
    rate = [NSDecimalNumber decimalNumberWithString:@"1.075"];
    predicate = [NSPredicate predicateWithFormat:@"score > 3 AND name BEGINSWITH 'Cu'"];
    path = [NSIndexPath indexPathWithIndex:1];
}

static void *idle(void *nothing)
{
    return nothing;
}

int main(int argc, char **argv)
{
    pthread_t thread;
    pthread_create(&thread, NULL, idle, NULL);
    pthread_join(thread, NULL);
    [NSAutoreleasePool new];
    make_collections();
    make_values();
    const struct row rows[] = {ROWS(LIST)};
    return RUN_ROWS(rows, argc, argv);
}
