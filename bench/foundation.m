// Everyday Foundation: one source for this project and for GNUstep Base. It is built without ARC,
// and keeps to the Objective-C that gcc accepts. Each row checks its answer.
#define ROW_CLOCK CLOCK_THREAD_CPUTIME_ID
#include "rows.h"
#import <Foundation/Foundation.h>

enum { N = 100000 };

#define U(text) [NSString stringWithUTF8String:text]

@interface Listener : NSObject {
  @public
    long heard;
}
@end

@implementation Listener
- (void)hear:(NSNotification *)note
{
    heard++;
}
@end

static const char *short_utf8 = "the quick brown fox jumps", *long_utf8, *wide_utf8;
static NSString *short_text, *short_twin, *short_wide, *long_text, *long_twin, *wide_text,
    *wide_twin, *upper;
static NSMutableString *mutable_text;
static id number[N], key[N], object[N], parsed, parsed_tiny;
static NSMutableArray *numbers, *keys, *objects;
static NSArray *frozen, *ten;
static NSDictionary *by_key, *by_number, *few;
static NSSet *key_set, *number_set;
static NSData *json, *tiny;
static NSNotificationCenter *center;
static Listener *listener;

static void add_5000_observers(void)
{
    static int added;
    for (; added < 5000; added++)
        [center addObserver:[Listener new]
                   selector:@selector(hear:)
                       name:@"PerObjectNotification"
                     object:object[added]];
}

// Each row has how often its body runs in a round, and how many operations one run counts as.
// clang-format off
#define ROWS(X) \
    X(str_create_25, 20000, 1, ok = [U(short_utf8) length] == 25) \
    X(str_create_100k, 20, 1, ok = [U(long_utf8) length] == 100006) \
    X(str_create_100k_wide, 20, 1, ok = [U(wide_utf8) length] == 100006) \
    X(str_append_mutable, 1, 20000, NSMutableString *m = [NSMutableString string]; for (int j = 0; j < 20000; j++) [m appendString:@"word "]; ok = [m length] == N) \
    X(str_append_100k, 20, 1, ok = [[long_text stringByAppendingString:short_text] length] == 100031) \
    X(str_append_25, 20000, 1, ok = [[short_text stringByAppendingString:short_text] length] == 50) \
    X(str_format, 10000, 1, ok = [[NSString stringWithFormat:@"item %d of %@", 42, short_text] length] == 36) \
    X(str_format_double, 10000, 1, ok = [[NSString stringWithFormat:@"%.2f", 3.14159] length] == 4) \
    X(str_equal_25, 50000, 1, ok = [short_text isEqualToString:short_twin]) \
    X(str_equal_100k, 50, 1, ok = [long_text isEqualToString:long_twin]) \
    X(str_compare_25, 50000, 1, ok = [short_text compare:short_twin] == 0) \
    X(str_compare_100k, 20, 1, ok = [long_text compare:long_twin] == 0) \
    X(str_compare_100k_wide, 5, 1, ok = [wide_text compare:wide_twin] == 0) \
    X(str_compare_nocase_100k, 5, 1, ok = [long_text caseInsensitiveCompare:upper] == 0) \
    X(str_hash_25, 50000, 1, ok = [short_text hash] != 0) \
    X(str_hash_literal, 50000, 1, ok = [@"the quick brown fox jumps" hash] != 0) \
    X(str_hash_100k_again, 50, 1, ok = [long_text hash] != 0) \
    X(str_hash_100k_fresh, 20, 1, ok = [U(long_utf8) hash] != 0) \
    X(str_prefix, 50000, 1, ok = [short_text hasPrefix:@"the quick"]) \
    X(str_search_25, 20000, 1, ok = [short_text rangeOfString:@"jumps"].location == 20) \
    X(str_search_100k, 10, 1, ok = [long_text rangeOfString:@"needle"].location == N) \
    X(str_search_100k_literal, 10, 1, ok = [long_text rangeOfString:@"needle" options:NSLiteralSearch].location == N) \
    X(str_search_100k_wide, 3, 1, ok = [wide_text rangeOfString:@"needle"].location == N) \
    X(str_search_100k_nocase, 3, 1, ok = [long_text rangeOfString:@"NEEDLE" options:NSCaseInsensitiveSearch].location == N) \
    X(str_search_100k_charset, 3, 1, ok = [long_text rangeOfCharacterFromSet:[NSCharacterSet decimalDigitCharacterSet]].location == NSNotFound) \
    X(str_split_25, 5000, 1, ok = [[short_text componentsSeparatedByString:@" "] count] == 5) \
    X(str_split_100k, 2, 1, ok = [[long_text componentsSeparatedByString:@" "] count] == 20001) \
    X(str_replace_100k, 1, 1, ok = [[long_text stringByReplacingOccurrencesOfString:@"fox" withString:@"wolf"] length] == 105006) \
    X(str_upper_100k, 5, 1, ok = [[long_text uppercaseString] length] == 100006) \
    X(str_substring_25, 20000, 1, ok = [[short_text substringFromIndex:4] length] == 21) \
    X(str_substring_100k, 50, 1, ok = [[long_text substringFromIndex:6] length] == N) \
    X(str_utf8_25, 20000, 1, ok = [short_text UTF8String][4] == 'q') \
    X(str_utf8_20_wide, 20000, 1, ok = [short_wide UTF8String][0] == 't') \
    X(str_utf8_100k, 20, 1, ok = [long_text UTF8String][4] == 'q') \
    X(str_utf8_100k_wide, 20, 1, ok = [wide_text UTF8String][0] == 't') \
    X(str_data_100k, 20, 1, ok = [[long_text dataUsingEncoding:NSUTF8StringEncoding] length] == 100006) \
    X(str_char_at, 1, N, long n = 0; for (int j = 0; j < N; j++) n += [long_text characterAtIndex:j] == ' '; ok = n == 20000) \
    X(str_char_at_wide, 1, N, long n = 0; for (int j = 0; j < N; j++) n += [wide_text characterAtIndex:j] == ' '; ok = n == 20000) \
    X(str_char_at_mutable, 1, N, long n = 0; for (int j = 0; j < N; j++) n += [mutable_text characterAtIndex:j] == ' '; ok = n == 20000) \
    X(str_copy_mutable_100k, 20, 1, ok = [[[mutable_text copy] autorelease] length] == 100006) \
    X(str_int_value, 50000, 1, ok = [@"123456" intValue] == 123456) \
    X(str_double_value, 20000, 1, ok = [@"1234.5" doubleValue] == 1234.5) \
    X(array_append_100k, 1, N, NSMutableArray *a = [NSMutableArray array]; for (int j = 0; j < N; j++) [a addObject:object[j]]; ok = [a count] == N) \
    X(array_make_3, 20000, 1, ok = [[NSArray arrayWithObjects:object count:3] count] == 3) \
    X(array_front_10k, 1, 10000, NSMutableArray *a = [NSMutableArray array]; for (int j = 0; j < 10000; j++) [a insertObject:object[j] atIndex:0]; ok = [a count] == 10000) \
    X(array_index_mutable, 1, N, ok = 1; for (int j = 0; j < N; j++) ok &= [objects objectAtIndex:j] == object[j]) \
    X(array_index_immutable, 1, N, ok = 1; for (int j = 0; j < N; j++) ok &= [frozen objectAtIndex:j] == object[j]) \
    X(array_for_in_mutable, 1, N, long n = 0; for (id o in objects) n += o != nil; ok = n == N) \
    X(array_for_in_immutable, 1, N, long n = 0; for (id o in frozen) n += o != nil; ok = n == N) \
    X(array_enumerator, 1, N, long n = 0; NSEnumerator *e = [objects objectEnumerator]; while ([e nextObject]) n++; ok = n == N) \
    X(array_exchange, 1, N, for (int j = 0; j < N; j++) [objects exchangeObjectAtIndex:1 withObjectAtIndex:2]; ok = [objects objectAtIndex:1] == object[1]) \
    X(array_copy_100k, 1, N, ok = [[[objects copy] autorelease] count] == N) \
    X(array_sort_numbers_100k, 1, N, ok = [[[numbers sortedArrayUsingSelector:@selector(compare:)] lastObject] longValue] == N - 1) \
    X(array_sort_strings_100k, 1, N, ok = [[[keys sortedArrayUsingSelector:@selector(compare:)] lastObject] hasSuffix:@"099999"]) \
    X(array_sort_strings_10, 2000, 1, ok = [[ten sortedArrayUsingSelector:@selector(compare:)] count] == 10) \
    X(array_contains_object_100k, 1, N, ok = [objects containsObject:object[N - 1]]) \
    X(array_contains_string_100k, 1, N, ok = [keys containsObject:key[N - 1]]) \
    X(array_contains_number_100k, 1, N, ok = [numbers containsObject:number[N - 1]]) \
    X(array_contains_string_10, 20000, 1, ok = [ten containsObject:key[9]]) \
    X(array_identical_100k, 1, N, ok = [objects indexOfObjectIdenticalTo:object[N - 1]] == N - 1) \
    X(array_join_100k, 1, N, ok = [[keys componentsJoinedByString:@","] length] == 23 * N - 1) \
    X(dict_insert_string_100k, 1, N, NSMutableDictionary *d = [NSMutableDictionary dictionary]; for (int j = 0; j < N; j++) [d setObject:short_text forKey:key[j]]; ok = [d count] == N) \
    X(dict_insert_number_100k, 1, N, NSMutableDictionary *d = [NSMutableDictionary dictionary]; for (int j = 0; j < N; j++) [d setObject:short_text forKey:number[j]]; ok = [d count] == N) \
    X(dict_lookup_string_100k, 1, N, ok = 1; for (int j = 0; j < N; j++) ok &= [by_key objectForKey:key[j]] == object[j]) \
    X(dict_lookup_number_100k, 1, N, ok = 1; for (int j = 0; j < N; j++) ok &= [by_number objectForKey:number[j]] == object[j]) \
    X(dict_lookup_literal_3, 50000, 1, ok = [few objectForKey:@"identifier_of_record"] == short_text) \
    X(dict_make_3, 10000, 1, ok = [[NSDictionary dictionaryWithObjects:object forKeys:key count:3] count] == 3) \
    X(dict_for_in_100k, 1, N, long n = 0; for (id k in by_key) n += k != nil; ok = n == N) \
    X(set_insert_string_100k, 1, N, NSMutableSet *d = [NSMutableSet set]; for (int j = 0; j < N; j++) [d addObject:key[j]]; ok = [d count] == N) \
    X(set_insert_number_100k, 1, N, NSMutableSet *d = [NSMutableSet set]; for (int j = 0; j < N; j++) [d addObject:number[j]]; ok = [d count] == N) \
    X(set_lookup_string_100k, 1, N, ok = 1; for (int j = 0; j < N; j++) ok &= [key_set containsObject:key[j]]) \
    X(set_lookup_number_100k, 1, N, ok = 1; for (int j = 0; j < N; j++) ok &= [number_set containsObject:number[j]]) \
    X(number_box_double, 50000, 1, ok = [[NSNumber numberWithDouble:i + .5] doubleValue] > 0) \
    X(json_read_per_record, 1, 5000, ok = [[NSJSONSerialization JSONObjectWithData:json options:0 error:NULL] count] == 5001) \
    X(json_write_per_record, 1, 5000, ok = [[NSJSONSerialization dataWithJSONObject:parsed options:0 error:NULL] length] > 400000) \
    X(json_read_tiny, 3000, 1, ok = [[NSJSONSerialization JSONObjectWithData:tiny options:0 error:NULL] count] == 2) \
    X(json_write_tiny, 3000, 1, ok = [[NSJSONSerialization dataWithJSONObject:parsed_tiny options:0 error:NULL] length] > 15) \
    X(notify_one, 10000, 1, long before = listener->heard; [center postNotificationName:@"ThingDidChangeNotification" object:short_text]; ok = listener->heard == before + 1) \
    X(notify_nobody, 10000, 1, [center postNotificationName:@"NobodyListensNotification" object:short_text]; ok = 1) \
    X(notify_one_of_5000, 2000, 1, add_5000_observers(); [center postNotificationName:@"PerObjectNotification" object:object[i]]; ok = 1) \
    X(notify_add_remove_among_5000, 200, 1, add_5000_observers(); Listener *l = [Listener new]; [center addObserver:l selector:@selector(hear:) name:@"PerObjectNotification" object:short_text]; [center removeObserver:l]; [l release]; ok = 1)
// clang-format on

// The time includes draining the pool.
#define DEFINE(name, runs, operations, ...)                                                        \
    static void name(long n)                                                                       \
    {                                                                                              \
        NSAutoreleasePool *pool = [NSAutoreleasePool new];                                         \
        for (long i = 0; i < (runs); i++) {                                                        \
            int ok = 0;                                                                            \
            __VA_ARGS__;                                                                           \
            EXPECT(ok, 1);                                                                         \
        }                                                                                          \
        [pool drain];                                                                              \
    }
#define LIST(name, runs, operations, ...) ROW(name, (long)(runs) * (operations)),
ROWS(DEFINE)

static char *repeat(const char *unit, int count, const char *end)
{
    char *text = malloc(strlen(unit) * count + strlen(end) + 1), *next = text;
    for (int i = 0; i < count; i++)
        next = stpcpy(next, unit);
    strcpy(next, end);
    return text;
}

static void make_strings(void)
{
    long_utf8 = repeat("the quick brown fox ", 5000, "needle");
    wide_utf8 = repeat("th\xc3\xa9 quick br\xe4\xb8\x96wn fox ", 5000, "needle");
    short_text = U(short_utf8), short_twin = U(short_utf8);
    long_text = U(long_utf8), long_twin = U(long_utf8);
    wide_text = U(wide_utf8), wide_twin = U(wide_utf8);
    short_wide = U("th\xc3\xa9 quick br\xe4\xb8\x96wn fox");
    upper = [long_text uppercaseString];
    mutable_text = [long_text mutableCopy];
}

static void make_collections(void)
{
    for (long i = 0; i < N; i++) {
        number[i] = [NSNumber numberWithLong:i * 7919 % N];
        key[i] = [NSString stringWithFormat:@"customer-record-%06ld", i * 7919 % N];
        object[i] = [NSObject new];
    }
    numbers = [NSMutableArray arrayWithObjects:number count:N];
    keys = [NSMutableArray arrayWithObjects:key count:N];
    objects = [NSMutableArray arrayWithObjects:object count:N];
    frozen = [objects copy];
    ten = [keys subarrayWithRange:NSMakeRange(0, 10)];
    by_key = [[NSDictionary dictionaryWithObjects:object forKeys:key count:N] mutableCopy];
    by_number = [[NSDictionary dictionaryWithObjects:object forKeys:number count:N] mutableCopy];
    few = [NSDictionary dictionaryWithObjectsAndKeys:short_text, @"name", short_text,
                                                     @"identifier_of_record", short_text, @"age",
                                                     nil];
    key_set = [NSMutableSet setWithArray:keys];
    number_set = [NSMutableSet setWithArray:numbers];
}

static void make_json(void)
{
    char *records = repeat("{\"id\":12345,\"name\":\"Customer number one\",\"score\":12.625,"
                           "\"ratio\":0.123456789,\"tags\":[\"a\",\"bb\"],\"ok\":true},",
                           5000, "0]");
    json = [[@"[" stringByAppendingString:U(records)] dataUsingEncoding:NSUTF8StringEncoding];
    tiny = [@"{\"id\":1,\"name\":\"Ada\"}" dataUsingEncoding:NSUTF8StringEncoding];
    parsed = [NSJSONSerialization JSONObjectWithData:json options:0 error:NULL];
    parsed_tiny = [NSJSONSerialization JSONObjectWithData:tiny options:0 error:NULL];
}

int main(int argc, char **argv)
{
    [NSAutoreleasePool new];
    make_strings();
    make_collections();
    make_json();
    center = [NSNotificationCenter defaultCenter];
    listener = [Listener new];
    [center addObserver:listener
               selector:@selector(hear:)
                   name:@"ThingDidChangeNotification"
                 object:nil];
    const struct row rows[] = {ROWS(LIST)};
    return RUN_ROWS(rows, argc, argv);
}
