// NSCache, NSIndexPath, and the parts of decimals and predicates that only compiled code can use.
#import "_token.h"

static id unarchived(id object, Class cls)
{
    NSData *data = [NSKeyedArchiver archivedDataWithRootObject:object
                                         requiringSecureCoding:YES
                                                         error:NULL];
    return [NSKeyedUnarchiver unarchivedObjectOfClass:cls fromData:data error:NULL];
}

@interface Mourner : NSObject <NSCacheDelegate, NSDiscardableContent>
@property NSMutableArray *numbers;
@property (getter=isContentDiscarded) BOOL contentDiscarded;
@end

@implementation Mourner
- (void)cache:(NSCache *)cache willEvictObject:(Token *)object
{
    [cache objectForKey:@"it may use the cache"];
    [_numbers addObject:@(object.number)];
}
- (BOOL)beginContentAccess
{
    return !_contentDiscarded;
}
- (void)endContentAccess
{
}
- (void)discardContentIfPossible
{
    _contentDiscarded = YES;
}
@end

static void test_caches(void)
{
    Mourner *mourner = [Mourner new];
    mourner.numbers = [NSMutableArray array];
    NSCache *cache = [NSCache new];
    cache.delegate = mourner;
    cache.countLimit = 3;
    for (long i = 1; i <= 4; i++) {
        [cache objectForKey:token(1)];
        [cache setObject:token(10 * i) forKey:token(i) cost:(NSUInteger)i];
    }
    CHECK_SAME(mourner.numbers, @[ @20 ]);
    cache.totalCostLimit = 5;
    [cache setObject:[cache objectForKey:token(4)] forKey:token(4) cost:1];
    [cache setObject:token(11) forKey:token(1)];
    [cache removeObjectForKey:token(4)];
    CHECK_SAME(mourner.numbers, @[ @20, @30, @10, @40 ]);
    CHECK_RAISES(NSInvalidArgumentException, "nil value",
                 [cache setObject:[cache objectForKey:@0] forKey:@0]);

    cache.delegate = nil;
    [cache setObject:mourner forKey:@1];
    [mourner discardContentIfPossible];
    CHECK(![cache objectForKey:@1]);

    dispatch_apply(4, dispatch_get_global_queue(0, 0), ^(size_t thread) {
        for (long i = 0; i < 2000; i++) {
            @autoreleasepool {
                [cache setObject:token(i % 7) forKey:@(i % 7)];
                Token *found = [cache objectForKey:@(i % 5)];
                CHECK(!found || found.number == i % 5);
            }
        }
    });
}

static void test_index_paths(void)
{
    NSIndexPath *path = [NSIndexPath new];
    for (NSUInteger i = 0; i < 20; i++) {
        NSIndexPath *longer = [path indexPathByAddingIndex:i];
        CHECK(longer.length == i + 1 && [longer indexAtPosition:i] == i &&
              IS_TAGGED(longer) == (i < 4));
        CHECK_SAME(longer.indexPathByRemovingLastIndex, path);
        CHECK_EQ([path compare:longer], NSOrderedAscending);
        CHECK_SAME(unarchived(path, NSIndexPath.class), path);
        path = longer;
    }
    NSUInteger large[] = {NSNotFound, 2}, back[2];
    path = [NSIndexPath indexPathWithIndexes:large length:2];
    [path getIndexes:back range:NSMakeRange(0, 2)];
    CHECK(back[0] == NSNotFound && back[1] == 2 && [path indexAtPosition:2] == NSNotFound);
    CHECK_RAISES(NSRangeException, "bounds", [path getIndexes:back range:NSMakeRange(1, 2)]);
    CHECK([[[NSIndexPath indexPathWithIndex:3] indexPathByAddingIndex:1].description
        hasSuffix:@"{length = 2, path = 3 - 1}"]);
}

static void test_decimals(void)
{
    NSDecimal price = @(19.99).decimalValue, rate = @(0.1F).decimalValue, tax;
    CHECK_EQ(NSDecimalMultiply(&tax, &price, &rate, NSRoundPlain), NSCalculationNoError);
    CHECK_TEXT(NSDecimalString(&tax, @{@"NSDecimalSeparator" : @","}), "1,999");
    CHECK_EQ(NSDecimalNormalize(&price, &tax, NSRoundPlain), NSCalculationNoError);
    CHECK(price._exponent == -3 && price._mantissa[0] == 19990);
    NSDecimalNumber *number = [NSDecimalNumber decimalNumberWithDecimal:price];
    CHECK(number.intValue == 19 && *number.objCType == 'd');
    CHECK_SAME(number, [[NSDecimalNumber alloc] initWithDouble:19.99]);
    CHECK([[NSDecimalNumber numberWithInt:3] isKindOfClass:NSDecimalNumber.class]);
    CHECK([unarchived(number, NSDecimalNumber.class) isKindOfClass:NSDecimalNumber.class]);
    CHECK_SAME(unarchived(number, NSDecimalNumber.class), number);
    CHECK_EQ([NSDecimalNumber decimalNumberWithString:@"123456789012345678.9"].longLongValue,
             123456789012345678);

    NSScanner *scanner = [NSScanner scannerWithString:@" 1,50 EUR"];
    scanner.locale = [NSLocale localeWithLocaleIdentifier:@"de_DE"];
    CHECK([scanner scanDecimal:&tax] && scanner.scanLocation == 5 && ![scanner scanDecimal:NULL]);
    CHECK_TEXT(NSDecimalString(&tax, nil), "1.5");
    CHECK_TEXT([@0.5 descriptionWithLocale:scanner.locale], "0,5");

    NSDecimalNumber.defaultBehavior =
        [NSDecimalNumberHandler decimalNumberHandlerWithRoundingMode:NSRoundUp
                                                               scale:1
                                                    raiseOnExactness:NO
                                                     raiseOnOverflow:NO
                                                    raiseOnUnderflow:NO
                                                 raiseOnDivideByZero:NO];
    CHECK_TEXT([number decimalNumberByAdding:NSDecimalNumber.one], "21");
}

static void test_decoded_sort_descriptors(void)
{
    NSSortDescriptor *descriptor = [NSSortDescriptor sortDescriptorWithKey:@"number" ascending:NO];
    NSSortDescriptor *decoded = unarchived(descriptor, NSSortDescriptor.class);
    CHECK_SAME(decoded, descriptor);
    CHECK_RAISES(NSInternalInconsistencyException, "allowEvaluation",
                 [decoded compareObject:token(1) toObject:token(2)]);
    [decoded allowEvaluation];
    CHECK_EQ([decoded compareObject:token(1) toObject:token(2)], NSOrderedDescending);
}

static void test_predicates_with_c_arguments(void)
{
    NSPredicate *predicate =
        [NSPredicate predicateWithFormat:@"%K IN {%d, %lu, %f, %s, %@}", @"number", -1, ULONG_MAX,
                                         2.5, "a", nil];
    CHECK_TEXT(predicate, "number IN {-1, 18446744073709551615, 2.5, \"a\", nil}");
    NSArray *tokens = @[ token(1), token(-1) ];
    CHECK_SAME([tokens filteredArrayUsingPredicate:predicate], @[ token(-1) ]);
}

int main(void)
{
    RUN(test_caches);
    RUN(test_index_paths);
    RUN(test_decimals);
    RUN(test_predicates_with_c_arguments);
    RUN(test_decoded_sort_descriptors);
}
