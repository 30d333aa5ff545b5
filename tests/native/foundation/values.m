// FLAGS: -O1 -fobjc-arc-exceptions
// OUTPUT: \*\*\* Assertion failure in -\[Checker check:\], .*values.m:\d+
// CRASH: Terminating app due to uncaught exception 'Last', reason: 'nobody catches 1'
#import "_token.h"

static void numbers_are_tagged_where_they_fit(void)
{
    CHECK(IS_TAGGED(@0) && IS_TAGGED(@((1L << 55) - 1)) && IS_TAGGED(@(-(1L << 55))) &&
          IS_TAGGED(@3.0));
    CHECK(!IS_TAGGED(@(1L << 55)) && !IS_TAGGED(@0.5) && !IS_TAGGED(@(-0.0)) && !IS_TAGGED(@YES));
    CHECK_EQ(_objc_getTaggedPointerValue((__bridge void *)@1), 0x12);
    CHECK_EQ(@(-(1L << 55)).longValue, -(1L << 55));
    CHECK(signbit(@(-0.0).doubleValue));
    CHECK((__bridge void *)@YES == kCFBooleanTrue && [NSNumber numberWithBool:YES] == (id) @YES);
}

static void numbers_keep_their_type(void)
{
    NSMutableString *types = [NSMutableString string];
    for (NSNumber *n in
         @[ @YES, @'a', @((unsigned char)200), @1, @1U, @1L, @(ULONG_MAX), @1.0f, @1.0 ])
        [types appendFormat:@"%s", n.objCType];
    CHECK_TEXT(types, "ccsiqqQfd");
    CHECK_TEXT(([@[ @(ULONG_MAX), @-1, @0.1, @0.1f, @2.0, @NO ] componentsJoinedByString:@" "]),
               "18446744073709551615 -1 0.1 0.1 2 0");
    CHECK(@(257).charValue == 1 && @(256).boolValue && @(0.5).boolValue && @(-2.9).intValue == -2);
    CHECK(@(1e300).longLongValue == LLONG_MAX && @(NAN).intValue == 0);
}

static void numbers_compare_exactly(void)
{
    CHECK_SAME(@1, @1.0);
    CHECK_SAME(@1, @YES);
    CHECK_SAME(@0, @(-0.0));
    CHECK_SAME(@(1UL << 63), @0x1p63);
    CHECK_SAME(@(-(1L << 60)), @-0x1p60);
    CHECK_EQ([@(ULONG_MAX) compare:@-1], NSOrderedDescending);
    CHECK_EQ([@((1L << 53) + 1) compare:@0x1p53], NSOrderedDescending);
    CHECK(![@1 isEqual:[NSValue valueWithBytes:&(int){1} objCType:"i"]]);
    CHECK([[NSValue valueWithBytes:&(int){1} objCType:"i"] isEqual:@1]);
    CHECK(![[NSValue valueWithBytes:&(int){1} objCType:"f"] isEqual:@1]);
    CHECK_RAISES(NSInvalidArgumentException, "not an NSNumber", [@1 compare:(id) @"1"]);
}

static void values(void)
{
    CHECK_SAME(@(NSMakeRange(1, 2)), [NSValue valueWithRange:NSMakeRange(1, 2)]);
    CHECK_SAME(@(CGRectMake(1, 2, 3, 4)),
               [NSValue valueWithRect:NSRectFromString(@"{{1, 2}, {3, 4}}")]);
    CHECK(![@(CGPointMake(1, 2)) isEqual:@(CGSizeMake(1, 2))]);
    CHECK_TEXT(@(CGSizeMake(0.1, -2)), "NSSize: {0.1, -2}");
    CHECK_TEXT(@(NSRangeFromString(@"{3, 4}")), "NSRange: {3, 4}");
    CHECK(NSEqualRanges(NSIntersectionRange(NSMakeRange(1, 4), NSMakeRange(3, 9)),
                        NSMakeRange(3, 2)));
    CHECK_RAISES(NSInvalidArgumentException, "expected to be 16 bytes",
                 (void)@(CGPointZero).rectValue);
    CHECK_RAISES(NSInvalidArgumentException, "{bad", [NSValue valueWithBytes:"" objCType:"{bad"]);
    Token *object = token(1);
    CHECK([NSValue valueWithNonretainedObject:object].nonretainedObjectValue == object);
    CHECK([NSNull new] == [NSNull null] && [[NSNull null] copy] == [NSNull null]);
}

static void data(void)
{
    NSMutableData *data = [NSMutableData dataWithBytes:"abcd" length:4];
    NSData *before = [data copy];
    [data appendData:data];
    [data replaceBytesInRange:NSMakeRange(0, 2) withBytes:data.bytes length:5];
    [data resetBytesInRange:NSMakeRange(9, 3)];
    data.length += 1;
    CHECK_SAME(data, [NSData dataWithBytes:"abcdacdab\0\0\0\0" length:13]);
    CHECK_TEXT([before subdataWithRange:NSMakeRange(1, 2)], "{length = 2, bytes = 0x6263}");
    CHECK_TEXT(
        [NSMutableData dataWithLength:27],
        "{length = 27, bytes = 0x00000000 00000000 00000000 00000000 ... 00000000 00000000 }");
    char *owned = strdup("xy");
    CHECK([NSData dataWithBytesNoCopy:owned length:2].bytes == owned);
    CHECK_RAISES(NSRangeException, "out of bounds", [before subdataWithRange:NSMakeRange(3, 2)]);
    CHECK_RAISES(NSMallocException, "limit", data.length = 1UL << 40);
    CHECK_EQ(data.length, 13);
}

static void errors(void)
{
    NSError *error = [NSError errorWithDomain:@"D"
                                         code:3
                                     userInfo:@{NSLocalizedDescriptionKey : @"No."}];
    CHECK_TEXT(error, "Error Domain=D Code=3 \"No.\" UserInfo={NSLocalizedDescription=No.}");
    CHECK_SAME(error, [NSError errorWithDomain:@"D" code:3 userInfo:error.userInfo]);
    CHECK_TEXT([NSError errorWithDomain:@"D" code:3 userInfo:nil].localizedDescription,
               "The operation couldn’t be completed. (D error 3.)");
    CHECK_RAISES(NSInvalidArgumentException, "already initialized",
                 (void)[error initWithDomain:@"E" code:0 userInfo:nil]);
}

@interface Checker : NSException
@property (strong) Token *detail;
@end

@implementation Checker
- (void)check:(int)value
{
    NSParameterAssert(value % 2 == 0);
    NSAssert(value < 10, @"%d is too %@", value, @"big");
}
@end

static void exceptions(void)
{
    Checker *checker = [[Checker alloc] initWithName:@"N" reason:@"why" userInfo:@{@1 : token(1)}];
    checker.detail = token(2);
    CHECK_RAISES(@"N", "why", [checker raise]);
    CHECK_RAISES(@"N", "a 1", [NSException raise:@"N" format:@"%s %@", "a", @1]);
    [checker check:2];
    CHECK_RAISES(NSInternalInconsistencyException, "not satisfying: value % 2 == 0",
                 [checker check:1]);
    CHECK_RAISES(NSInternalInconsistencyException, "12 is too big", [checker check:12]);
    CHECK_RAISES(NSInternalInconsistencyException, "plain", NSCAssert(NO, @"plain"));
    CHECK_RAISES(NSInvalidArgumentException,
                 "-[Token count]: unrecognized selector sent to instance 0x", [(id)token(1) count]);
    CHECK_RAISES(NSInvalidArgumentException,
                 "+[Token array]: unrecognized selector sent to class 0x",
                 [(id)[Token class] array]);
}

int main(void)
{
    RUN(numbers_are_tagged_where_they_fit);
    RUN(numbers_keep_their_type);
    RUN(numbers_compare_exactly);
    RUN(values);
    RUN(data);
    RUN(errors);
    RUN(exceptions);
    @autoreleasepool {
        [NSException raise:@"Last" format:@"nobody catches %d", 1];
    }
}
