// FLAGS: -O1 -fobjc-arc-exceptions
#import "_token.h"

static const char mutated[] = "was mutated while being enumerated";

static void arrays(void)
{
    NSArray *array = [NSArray arrayWithObjects:@3, @"b", token(1), nil];
    CHECK_SAME(array, [@[ @3.0, @"b", token(1) ] mutableCopy]);
    CHECK([array copy] == array && [NSArray new] == (id) @[] && @[].lastObject == nil);
    CHECK_EQ([array indexOfObject:token(1)], 2);
    CHECK_EQ([array indexOfObjectIdenticalTo:token(1)], NSNotFound);
    CHECK_SAME(array.reverseObjectEnumerator.allObjects, @[ token(1), @"b", @3 ]);
    CHECK([[NSArray alloc] initWithArray:array copyItems:YES][2] != array[2]);
    CHECK_RAISES(NSRangeException, "-[__NSArrayI objectAtIndex:]: index 3 beyond bounds [0 .. 2]",
                 [array objectAtIndex:3]);
    CHECK([array firstObjectCommonWithArray:@[ token(1), @"b" ]] == array[1]);
    CHECK_EQ([array indexOfObjectIdenticalTo:@3 inRange:NSMakeRange(1, 2)], NSNotFound);
    CHECK_EQ([array indexOfObjectWithOptions:NSEnumerationReverse
                                 passingTest:^BOOL(id member, NSUInteger index, BOOL *stop) {
                                     return index < 2;
                                 }],
             1);
    id nothing = nil;
    CHECK_RAISES(NSInvalidArgumentException, "nil object from objects[1]",
                 (void)@[ token(1), nothing ]);
    CHECK_RAISES(NSInvalidArgumentException, "uninitialized", (void)[NSArray alloc].count);
    CHECK_RAISES(NSInvalidArgumentException, "not an NSArray",
                 [array arrayByAddingObjectsFromArray:(id) @{}]);
}

static void mutable_arrays(void)
{
    NSMutableArray *array = [NSMutableArray arrayWithArray:@[ @1, @2, @1 ]];
    [array addObjectsFromArray:array];
    array[6] = @7;
    [array insertObject:@0 atIndex:0];
    [array removeObject:@1];
    [array exchangeObjectAtIndex:0 withObjectAtIndex:3];
    CHECK_SAME(array, @[ @7, @2, @2, @0 ]);
    [array replaceObjectsInRange:NSMakeRange(1, 2) withObjectsFromArray:@[ @5 ]];
    [array sortUsingSelector:@selector(compare:)];
    CHECK_RAISES(NSRangeException, "index 4 beyond", [array insertObject:@1 atIndex:4]);
    CHECK_RAISES(NSRangeException, "beyond", [array removeObjectAtIndex:NSUIntegerMax]);
    CHECK_RAISES(NSInvalidArgumentException, "cannot be nil", [array addObject:nil]);
    CHECK_RAISES(@"Sort", "no", [array sortUsingComparator:^NSComparisonResult(id a, id b) {
                     @throw [NSException exceptionWithName:@"Sort" reason:@"no" userInfo:nil];
                 }]);
    CHECK_SAME(array, @[ @0, @5, @7 ]);

    NSArray *byLength =
        [@[ @"bb", @"c", @"aa", @"b" ] sortedArrayUsingComparator:^(NSString *a, NSString *b) {
            return [@(a.length) compare:@(b.length)];
        }];
    CHECK_SAME(byLength, @[ @"c", @"b", @"bb", @"aa" ]);

    [array addObject:token(1)];
    CHECK_EQ(living, 1);
    [array removeLastObject];
    CHECK_EQ(living, 0);
}

static void dictionaries(void)
{
    NSMutableString *key = [@"key" mutableCopy];
    NSMutableDictionary *dictionary =
        [NSMutableDictionary dictionaryWithObjectsAndKeys:@1, key, @2, token(2), nil];
    [key appendString:@"!"];
    dictionary[@1.0] = token(3);
    dictionary[@1] = token(4);
    dictionary[token(2)] = nil;
    CHECK_SAME(
        dictionary,
        @{@1 : token(4),
          @"key" : @1});
    CHECK_SAME([dictionary allKeysForObject:@1], @[ @"key" ]);
    CHECK_SAME(([dictionary objectsForKeys:@[ @"key", @"none" ] notFoundMarker:@0]), @[ @1, @0 ]);
    CHECK([dictionary objectForKey:nil] == nil && [NSDictionary new] == (id) @{});
    CHECK_RAISES(NSInvalidArgumentException, "object cannot be nil (key: a)",
                 [dictionary setObject:nil forKey:@"a"]);
    CHECK_RAISES(NSInvalidArgumentException, "key cannot be nil",
                 [dictionary removeObjectForKey:nil]);
    CHECK_RAISES(NSInvalidArgumentException,
                 "copyWithZone:", dictionary[(id)[NSObject new]] = token(5));
    CHECK_SAME(([@{@"a" : @2,
                   @"b" : @1} keysSortedByValueUsingSelector:@selector(compare:)]),
               @[ @"b", @"a" ]);
    [dictionary setDictionary:dictionary];
    CHECK_EQ(dictionary.count, 2);
    CHECK_TEXT((@{@"b" : @[ @"x y", @-1 ],
                  @"a" : @"é",
                  @"c" : [NSSet setWithObject:@1]}),
               "{\n    a = \"\\U00e9\";\n    b =     (\n        \"x y\",\n        \"-1\"\n    );\n"
               "    c =     {(\n        1\n    )};\n}");
}

static NSSet *set_of(NSArray *members)
{
    return [NSSet setWithArray:members];
}

static void sets(void)
{
    NSMutableSet *set = [NSMutableSet setWithObjects:@1, @2, @2.0, token(1), token(1), nil];
    CHECK_EQ(set.count, 3);
    CHECK_STR([[set member:@2.0] objCType], "i");
    [set unionSet:set_of(@[ @3, @4 ])];
    [set minusSet:set_of(@[ @1 ])];
    [set intersectSet:set_of(@[ @2, @3, @9, token(1) ])];
    CHECK_SAME(set, set_of(@[ token(1), @3, @2 ]));
    CHECK([set intersectsSet:set_of(@[ @3 ])] && ![set isSubsetOfSet:set_of(@[ @3 ])]);
    CHECK_SAME([[set setByAddingObject:@2] setByAddingObjectsFromArray:@[ @5 ]],
               set_of([set.allObjects arrayByAddingObject:@5]));
    [set minusSet:set];
    CHECK(set.anyObject == nil);

    NSCountedSet *bag = [NSCountedSet setWithArray:@[ @"a", @"b", @"a", @"a" ]];
    [bag removeObject:@"a"];
    [bag removeObject:@"b"];
    CHECK(bag.count == 1 && [[bag copy] countForObject:@"a"] == 2 &&
          [bag countForObject:@"b"] == 0);
}

static void index_sets_agree_with_a_bitmap(void)
{
    NSMutableIndexSet *set = [NSMutableIndexSet indexSet];
    uint64_t model = 0;
    srand(1);
    for (int step = 0; step < 2000; step++) {
        NSRange range = NSMakeRange(rand() % 50, rand() % 6);
        uint64_t bits = ((1ULL << range.length) - 1) << range.location;
        NSIndexSet *before = [set copy];
        uint64_t old = model;
        if (rand() % 2) {
            [set addIndexesInRange:range];
            model |= bits;
        } else {
            [set removeIndexesInRange:range];
            model &= ~bits;
        }
        __block uint64_t seen = 0;
        [set enumerateIndexesUsingBlock:^(NSUInteger index, BOOL *stop) {
            seen |= 1ULL << index;
        }];
        CHECK_EQ(seen, model);
        CHECK_EQ([set isEqual:before], model == old);
        uint64_t below = model & ((1ULL << 25) - 1), above = model >> 26;
        CHECK_EQ([set indexLessThanIndex:25], below ? 63 - __builtin_clzll(below) : NSNotFound);
        CHECK_EQ([set indexGreaterThanIndex:25], above ? 26 + __builtin_ctzll(above) : NSNotFound);
    }
    CHECK_RAISES(NSRangeException, "exceeds", [set addIndexesInRange:NSMakeRange(5, -1)]);

    [set removeAllIndexes];
    [set addIndex:1];
    [set addIndex:3];
    NSMutableArray *array = [@[ @0, @2, @4 ] mutableCopy];
    [array insertObjects:@[ @1, @3 ] atIndexes:set];
    CHECK_SAME(array, @[ @0, @1, @2, @3, @4 ]);
    [array replaceObjectsAtIndexes:set withObjects:@[ @"a", @"b" ]];
    CHECK_SAME([array objectsAtIndexes:set], @[ @"a", @"b" ]);
    [array removeObjectsAtIndexes:set];
    CHECK_RAISES(NSRangeException, "index 3", [array removeObjectsAtIndexes:set]);
    CHECK_SAME(array, @[ @0, @2, @4 ]);
}

static void weak_tables(void)
{
    NSHashTable *table = [NSHashTable weakObjectsHashTable];
    NSMapTable *weakKeys = [NSMapTable weakToStrongObjectsMapTable];
    NSMapTable *weakValues = [NSMapTable strongToWeakObjectsMapTable];
    NSMutableArray *owner = [NSMutableArray array];
    @autoreleasepool {
        for (long i = 0; i < 100; i++) {
            [owner addObject:token(i)];
            [table addObject:owner.lastObject];
            [weakKeys setObject:token(-1) forKey:owner.lastObject];
            [weakValues setObject:owner.lastObject forKey:@(i)];
        }
        CHECK([table member:token(7)] == owner[7] && [[table copy] count] == 100);
    }
    [owner removeObjectsInRange:NSMakeRange(1, 99)];
    CHECK([weakValues objectForKey:@7] == nil && ![table containsObject:token(7)]);
    CHECK_SAME(table.allObjects, owner);
    CHECK_SAME(
        weakValues.dictionaryRepresentation,
        @{@0 : owner[0]});
    CHECK(table.count == 1 && weakKeys.count == 1 && weakValues.count == 1);
    CHECK_EQ(living, 2);
    for (id member in table)
        CHECK(member == owner[0]);
}

static void a_large_weak_table_that_is_often_counted_notices_deaths(void)
{
    NSHashTable *table = [NSHashTable weakObjectsHashTable];
    NSMutableArray *owner = [NSMutableArray array];
    for (long i = 0; i < 6000; i++) {
        [owner addObject:token(4 * i)];
        [table addObject:owner[i]];
        CHECK_EQ(table.count, i + 1);
    }
    [owner removeAllObjects];
    CHECK_EQ(table.count, 0);
}

static void pointer_tables(void)
{
    NSHashTable *identical = [NSHashTable hashTableWithOptions:NSHashTableObjectPointerPersonality];
    [identical addObject:token(1)];
    [identical addObject:token(1)];
    CHECK(identical.count == 2 && ![identical containsObject:token(1)]);

    NSMapTable *uncopied = [NSMapTable strongToStrongObjectsMapTable];
    NSMapTable *copied = [NSMapTable mapTableWithKeyOptions:NSMapTableCopyIn valueOptions:0];
    Token *key = token(1);
    [uncopied setObject:@1 forKey:key];
    [copied setObject:@1 forKey:key];
    CHECK(uncopied.keyEnumerator.nextObject == key && copied.keyEnumerator.nextObject != key);
    CHECK_SAME(uncopied, copied);
    CHECK_RAISES(NSInvalidArgumentException, "not supported", [NSHashTable hashTableWithOptions:3]);
}

static void mutation_while_enumerating_raises(void)
{
    NSMutableArray *array = [@[ token(1), token(2) ] mutableCopy];
    NSMutableDictionary *dictionary = [@{@1 : @1, @2 : @2} mutableCopy];
    NSMutableSet *set = [NSMutableSet setWithArray:array];
    CHECK_RAISES(NSGenericException, mutated, for (id member in array)[array addObject:member]);
    CHECK_RAISES(NSGenericException, mutated,
                 for (id key in dictionary) dictionary[@[ key ]] = key);
    CHECK_RAISES(NSGenericException, mutated,
                 for (id member in set.objectEnumerator)[set removeObject:member]);
    [array enumerateObjectsUsingBlock:^(id member, NSUInteger index, BOOL *stop) {
        [array removeObjectAtIndex:index];
        *stop = YES;
    }];
    [array enumerateObjectsUsingBlock:^(Token *member, NSUInteger index, BOOL *stop) {
        [array removeAllObjects];
        CHECK_EQ(member.number, 2);
    }];
}

static void members_may_change_their_collection(void)
{
    NSMutableSet *set = [NSMutableSet setWithObjects:token(0), token(1), token(2), nil];
    Token *probe = token(2);
    probe.onCompare = ^{
        [set removeAllObjects];
    };
    CHECK(![set containsObject:probe]);

    NSMutableArray *array = [@[ token(1), token(2) ] mutableCopy];
    probe.onCompare = ^{
        [array insertObject:@0 atIndex:0];
    };
    CHECK_RAISES(NSGenericException, mutated, [array removeObject:probe]);
    CHECK_SAME(array, @[ @0, @0, token(1), token(2) ]);
    CHECK_RAISES(NSGenericException, mutated, [array sortUsingComparator:^(id a, id b) {
                     [array addObject:@"kept"];
                     return NSOrderedSame;
                 }]);
    CHECK_SAME(array.lastObject, @"kept");

    @autoreleasepool {
        Token *member = token(1);
        member.onDealloc = ^{
            [array addObject:@"after"];
        };
        [array addObject:member];
    }
    [array removeAllObjects];
    CHECK_SAME(array, @[ @"after" ]);
}

static void endless_recursion_raises(void)
{
    NSMutableArray *a = [NSMutableArray array], *b = [NSMutableArray array];
    [a addObject:@{@1 : a}];
    [b addObject:@{@1 : b}];
    CHECK_RAISES(NSGenericException, "contains itself", (void)a.description);
    CHECK_RAISES(NSGenericException, "contains itself", [a isEqual:b]);
    CHECK([a isEqual:a] && a.hash == b.hash);
    [a removeAllObjects];
    [b removeAllObjects];
    id deep = @[];
    for (int i = 0; i < 1100; i++)
        deep = @[ deep ];
    CHECK_RAISES(NSGenericException, "nested too deeply", [deep description]);
}

/* A quadratic step here would take hours. */
static void large_collections(void)
{
    enum { COUNT = 200000 };
    NSMutableArray *array = [NSMutableArray array];
    NSMutableSet *set = [NSMutableSet set];
    for (long i = 0; i < COUNT; i++) {
        [array insertObject:@(i) atIndex:i % 2 ? 0 : array.count];
        [set addObject:@(i << 20)];
    }
    for (long i = 0; i < COUNT; i++) {
        [set addObject:@-1];
        [set removeObject:@-1];
        [set removeObject:set.anyObject];
    }
    [array sortUsingSelector:@selector(compare:)];
    [array removeObjectsInArray:[array subarrayWithRange:NSMakeRange(0, COUNT / 2)]];
    for (long i = COUNT / 2; i < COUNT; i++) {
        CHECK_EQ([array[0] longValue], i);
        [array removeObjectAtIndex:0];
    }
    CHECK(array.count == 0 && set.count == 0);
}

static void threads_never_corrupt_a_collection(void)
{
    NSMutableArray *array = [NSMutableArray array];
    NSMutableDictionary *dictionary = [NSMutableDictionary dictionary];
    NSHashTable *weak = [NSHashTable weakObjectsHashTable];
    NSMutableString *text = [NSMutableString string];
    dispatch_apply(4, dispatch_get_global_queue(0, 0), ^(size_t thread) {
        for (long i = 0; i < 500; i++) {
            @autoreleasepool {
                [array addObject:token(i)];
                [weak addObject:token(i)];
                dictionary[token(i % 9)] = [array copy];
                [array removeLastObject];
                [text appendString:[text hasSuffix:@"a"] ? @"é" : @"a"];
                CHECK(dictionary.allValues.count <= 9);
            }
        }
    });
    CHECK(array.count == 0 && dictionary.count == 9 && weak.count == 0 && text.length == 2000);
}

int main(void)
{
    RUN(arrays);
    RUN(mutable_arrays);
    RUN(dictionaries);
    RUN(sets);
    RUN(index_sets_agree_with_a_bitmap);
    RUN(weak_tables);
    RUN(a_large_weak_table_that_is_often_counted_notices_deaths);
    RUN(pointer_tables);
    RUN(mutation_while_enumerating_raises);
    RUN(members_may_change_their_collection);
    RUN(endless_recursion_raises);
    RUN(large_collections);
    RUN(threads_never_corrupt_a_collection);
}
