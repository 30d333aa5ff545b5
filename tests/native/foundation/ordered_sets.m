// Ordered sets and index sets against plain models, and what arrays share with them.
#import "_token.h"

static NSUInteger below(NSUInteger limit)
{
    return limit ? (NSUInteger)random() % limit : 0;
}

static NSRange range_below(NSUInteger limit)
{
    NSUInteger start = below(limit + 1);
    return NSMakeRange(start, below(limit - start + 1));
}

static NSIndexSet *scattered(NSUInteger limit)
{
    NSMutableIndexSet *indexes = [NSMutableIndexSet indexSet];
    for (NSUInteger i = 0; i < limit; i++) {
        if (below(3) == 0)
            [indexes addIndex:i];
    }
    return indexes;
}

/* It has only the primitives. */
@interface Listed : NSMutableOrderedSet
@property NSMutableArray *list;
@end

@implementation Listed
- (NSUInteger)count
{
    return _list.count;
}
- (id)objectAtIndex:(NSUInteger)index
{
    return _list[index];
}
- (NSUInteger)indexOfObject:(id)object
{
    return [_list indexOfObject:object];
}
- (void)insertObject:(id)object atIndex:(NSUInteger)index
{
    if (![_list containsObject:object])
        [_list insertObject:object atIndex:index];
}
- (void)removeObjectAtIndex:(NSUInteger)index
{
    [_list removeObjectAtIndex:index];
}
- (void)replaceObjectAtIndex:(NSUInteger)index withObject:(id)object
{
    if (![_list containsObject:object])
        _list[index] = object;
}
@end

static NSComparator by_number = ^NSComparisonResult(Token *a, Token *b) {
    return (a.number > b.number) - (a.number < b.number);
};

static void change_both(NSMutableOrderedSet *set, NSMutableArray *model)
{
    static long fresh = 1000;
    Token *one = token((long)below(200));
    NSUInteger count = model.count, index = below(count), other = below(count);
    NSIndexSet *indexes = scattered(count);
    NSRange range = range_below(count);
    NSMutableArray *many = [NSMutableArray array];
    while (many.count < indexes.count)
        [many addObject:token(fresh++)];
    switch (below(count > 1 ? 14 : 2)) {
    case 0:
    case 1:
    case 2:
        [set insertObject:one atIndex:range.location];
        if (![model containsObject:one])
            [model insertObject:one atIndex:range.location];
        break;
    case 3:
        [set removeObject:one];
        [model removeObject:one];
        break;
    case 4:
        [set removeObjectAtIndex:index];
        [model removeObjectAtIndex:index];
        break;
    case 5:
        set[index] = one;
        if (![model containsObject:one])
            model[index] = one;
        break;
    case 6:
        [set exchangeObjectAtIndex:index withObjectAtIndex:other];
        [model exchangeObjectAtIndex:index withObjectAtIndex:other];
        break;
    case 7:
        [set removeObjectsAtIndexes:indexes];
        for (NSUInteger i = count; i > 0; i--) {
            if ([indexes containsIndex:i - 1])
                [model removeObjectAtIndex:i - 1];
        }
        break;
    case 8:
    case 9:
        if (count > 120)
            break;
        [set insertObjects:many atIndexes:indexes];
        for (NSUInteger i = 0, next = 0; next < many.count; i++) {
            if ([indexes containsIndex:i])
                [model insertObject:many[next++] atIndex:i];
        }
        break;
    case 10:
        [set replaceObjectsAtIndexes:indexes withObjects:many];
        [model replaceObjectsAtIndexes:indexes withObjects:many];
        break;
    case 11:
        [set sortRange:range options:0 usingComparator:by_number];
        [model replaceObjectsInRange:range
                withObjectsFromArray:[[model subarrayWithRange:range]
                                         sortedArrayUsingComparator:by_number]];
        break;
    default:
        index = below(count - indexes.count + 1);
        [set moveObjectsAtIndexes:indexes toIndex:index];
        [many setArray:[model objectsAtIndexes:indexes]];
        [model removeObjectsAtIndexes:indexes];
        [model replaceObjectsInRange:NSMakeRange(index, 0) withObjectsFromArray:many];
    }
}

static void test_against_an_array(void)
{
    Listed *listed = [Listed new];
    listed.list = [NSMutableArray array];
    for (NSMutableOrderedSet *set in @[ [NSMutableOrderedSet orderedSet], listed ]) {
        NSMutableArray *model = [NSMutableArray array];
        NSArray *facade = set.array;
        for (int step = 0; step < 1500; step++) {
            @autoreleasepool {
                change_both(set, model);
                CHECK([facade isEqual:model]);
                NSUInteger index = below(model.count);
                if (model.count)
                    CHECK_EQ([set indexOfObject:[model[index] copy]], index);
            }
        }
        CHECK_SAME(set, [NSOrderedSet orderedSetWithArray:model]);
        CHECK_SAME(set.set, [NSSet setWithArray:model]);
    }
}

static void test_ordered_sets(void)
{
    NSOrderedSet *set = [NSOrderedSet orderedSetWithObjects:@3, @1, @3, @2, nil];
    CHECK_TEXT(set, "{(\n    3,\n    1,\n    2\n)}");
    CHECK_SAME(set.reversedOrderedSet.array, @[ @2, @1, @3 ]);
    CHECK(![set isEqual:set.array] && ![set isEqual:set.reversedOrderedSet] && [set copy] == set);
    CHECK([set isSubsetOfSet:set.set] && ![set intersectsSet:[NSSet setWithObject:@4]]);
    CHECK_SAME(
        [NSOrderedSet orderedSetWithOrderedSet:set range:NSMakeRange(1, 2) copyItems:YES].array,
        @[ @1, @2 ]);
    CHECK_RAISES(NSRangeException, "index 3 beyond bounds [0 .. 2]", [set objectAtIndex:3]);

    NSMutableOrderedSet *changing = [set mutableCopy];
    [changing unionOrderedSet:[NSOrderedSet orderedSetWithArray:@[ @5, @1, @4 ]]];
    [changing minusSet:[NSSet setWithObject:@3]];
    [changing intersectSet:[NSSet setWithArray:@[ @4, @5, @2 ]]];
    CHECK_SAME(changing.array, @[ @2, @5, @4 ]);
    [changing sortUsingDescriptors:@[ [NSSortDescriptor sortDescriptorWithKey:nil ascending:NO] ]];
    CHECK_SAME(changing.array, @[ @5, @4, @2 ]);
    CHECK_RAISES(NSGenericException, "mutated",
                 for (id member in changing)[changing removeObject:member]);

    /* A member whose hash has changed can still be taken out. */
    NSMutableString *text = [@"a" mutableCopy];
    [changing insertObject:text atIndex:0];
    [text appendString:@"b"];
    [changing removeAllObjects];
    CHECK_EQ(changing.count, 0);
}

static void test_index_sets_against_flags(void)
{
    enum { LIMIT = 4000 };
    static bool flags[2 * LIMIT];
    NSMutableIndexSet *set = [NSMutableIndexSet indexSet];
    for (int step = 0; step < 20000; step++) {
        NSRange range = NSMakeRange(below(LIMIT - 300), below(500) ? 1 + below(2) : below(300));
        bool adds = below(2);
        adds ? [set addIndexesInRange:range] : [set removeIndexesInRange:range];
        memset(flags + range.location, adds, range.length);
        NSUInteger index = below(LIMIT), above = index, at_most = index;
        while (++above < LIMIT && !flags[above])
            continue;
        while (at_most != NSUIntegerMax && !flags[at_most])
            at_most--;
        CHECK_EQ([set indexGreaterThanIndex:index], above < LIMIT ? above : NSNotFound);
        CHECK_EQ([set indexLessThanOrEqualToIndex:index], at_most < LIMIT ? at_most : NSNotFound);
    }
    __block NSUInteger count = 0, previous = NSNotFound;
    [set enumerateIndexesWithOptions:NSEnumerationReverse
                          usingBlock:^(NSUInteger index, BOOL *stop) {
                              CHECK(flags[index] && index < previous);
                              previous = index;
                              count++;
                          }];
    CHECK_EQ(set.count, count);
    for (int i = 0; i < LIMIT; i++)
        count -= flags[i];
    CHECK_EQ(count, 0);
    CHECK_SAME([set copy], set);
}

static void test_index_sets(void)
{
    NSMutableIndexSet *set = [NSMutableIndexSet indexSetWithIndexesInRange:NSMakeRange(2, 4)];
    [set addIndex:9];
    [set addIndexes:nil];
    [set shiftIndexesStartingAtIndex:4 by:10];
    CHECK([set.description hasSuffix:@"(2-3 14-15 19)]"]);
    [set shiftIndexesStartingAtIndex:15 by:-12];
    CHECK([set.description hasSuffix:@"(2-3 7)]"]);
    CHECK_RAISES(NSRangeException, "exceeds", [set shiftIndexesStartingAtIndex:0 by:NSIntegerMax]);
    CHECK_EQ([set countOfIndexesInRange:NSMakeRange(3, NSUIntegerMax)], 2);
    CHECK([set intersectsIndexesInRange:NSMakeRange(4, 4)] &&
          ![set intersectsIndexesInRange:NSMakeRange(4, 3)]);
    CHECK([set containsIndexes:[NSIndexSet indexSetWithIndex:7]]);

    NSUInteger buffer[2];
    NSRange rest = NSMakeRange(0, 100);
    CHECK_EQ([set getIndexes:buffer maxCount:2 inIndexRange:&rest], 2);
    CHECK(buffer[1] == 3 && NSEqualRanges(rest, NSMakeRange(4, 96)));
    CHECK([set getIndexes:buffer maxCount:2 inIndexRange:&rest] == 1 && buffer[0] == 7);

    BOOL (^is_odd)(NSUInteger, BOOL *) = ^BOOL(NSUInteger index, BOOL *stop) {
        return index % 2;
    };
    CHECK_EQ([set indexWithOptions:NSEnumerationReverse passingTest:is_odd], 7);
    CHECK_SAME([set indexesInRange:NSMakeRange(0, 7) options:0 passingTest:is_odd],
               [NSIndexSet indexSetWithIndex:3]);
}

static void test_binary_search(void)
{
    NSArray *sorted = @[ token(1), token(3), token(3), token(5) ];
    NSUInteger (^search)(long, NSBinarySearchingOptions) =
        ^(long number, NSBinarySearchingOptions options) {
            return [sorted indexOfObject:token(number)
                           inSortedRange:NSMakeRange(0, 4)
                                 options:options
                         usingComparator:by_number];
        };
    NSBinarySearchingOptions inserting = NSBinarySearchingInsertionIndex;
    CHECK(search(3, NSBinarySearchingFirstEqual) == 1 &&
          search(3, NSBinarySearchingLastEqual) == 2);
    CHECK(search(4, 0) == NSNotFound && search(4, inserting) == 3 && search(9, inserting) == 4);
    CHECK_EQ(search(3, inserting | NSBinarySearchingLastEqual), 3);
    CHECK_RAISES(NSInvalidArgumentException, "both",
                 search(3, NSBinarySearchingFirstEqual | NSBinarySearchingLastEqual));
}

static void test_changes_from_a_block(void)
{
    NSMutableArray *array = [@[ @1, @2, @3, @4 ] mutableCopy];
    [array enumerateObjectsWithOptions:NSEnumerationReverse
                            usingBlock:^(NSNumber *number, NSUInteger index, BOOL *stop) {
                                if (number.intValue % 2 == 0)
                                    [array removeObjectAtIndex:index];
                            }];
    CHECK_SAME(array, @[ @1, @3 ]);
    [array enumerateObjectsUsingBlock:^(NSNumber *number, NSUInteger index, BOOL *stop) {
        array[index] = @(number.intValue * 2);
        [array addObject:@0];
    }];
    CHECK_SAME(array, @[ @2, @6, @0, @0 ]);

    NSMutableDictionary *dictionary = [@{@1 : @1, @2 : @2, @3 : @3} mutableCopy];
    NSMutableArray *seen = [NSMutableArray array];
    [dictionary enumerateKeysAndObjectsUsingBlock:^(id key, id value, BOOL *stop) {
        [seen addObject:key];
        [dictionary removeObjectForKey:@2];
    }];
    CHECK_SAME(seen, @[ @1, @3 ]);
}

@interface Local : NSObject
@end
@implementation Local
- (NSString *)descriptionWithLocale:(id)locale
{
    return locale ?: @"local";
}
@end

static void test_classes_and_values(void)
{
    CHECK_STR(object_getClassName(@[ @1 ]), "__NSSingleObjectArrayI");
    CHECK_STR(object_getClassName(@{@1 : @1}), "__NSSingleEntryDictionaryI");
    CHECK_STR(object_getClassName([NSSet setWithObject:@1]), "__NSSingleObjectSetI");
    CHECK_TEXT(@{@"k" : [Local new]}, "{\n    k = local;\n}");
    CHECK_TEXT([@[ [Local new] ] descriptionWithLocale:@"there" indent:1],
               "    (\n        there\n    )");
    CHECK_TEXT(@{@"a" : @"b\"c"}.descriptionInStringsFileFormat, "\"a\" = \"b\\\"c\";\n");

    NSCountedSet *bag = [NSCountedSet setWithArray:@[ @1, @1, @2 ]];
    CHECK_SAME(bag, [NSCountedSet setWithArray:@[ @2, @1, @1 ]]);
    CHECK(![bag isEqualToSet:[NSCountedSet setWithArray:@[ @1, @2, @2 ]]]);
    NSSortDescriptor *by_name = [NSSortDescriptor sortDescriptorWithKey:@"name" ascending:YES];
    CHECK_SAME([by_name.reversedSortDescriptor reversedSortDescriptor], by_name);
    CHECK_TEXT(by_name.reversedSortDescriptor, "(name, descending, NO, compare:)");

    NSMutableSet *hashes = [NSMutableSet set], *kept = [NSMutableSet set];
    for (int i = 0; i < 100; i++) {
        for (id collection in
             @[ @{@"at" : @[ @(i), @1 ]}, @[ [NSObject new] ], @[ [NSUUID UUID] ] ]) {
            [kept addObject:collection];
            [hashes addObject:@([collection hash])];
        }
    }
    CHECK_EQ(hashes.count, 300);
}

int main(void)
{
    srandom(1);
    RUN(test_against_an_array);
    RUN(test_ordered_sets);
    RUN(test_index_sets_against_flags);
    RUN(test_index_sets);
    RUN(test_binary_search);
    RUN(test_changes_from_a_block);
    RUN(test_classes_and_values);
}
