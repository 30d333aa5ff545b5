// NSRegularExpression and its results.
#import "_text.h"

static NSRegularExpression *compiled(NSString *pattern, NSRegularExpressionOptions options)
{
    return [NSRegularExpression regularExpressionWithPattern:pattern options:options error:NULL];
}

static NSString *replaced(NSString *pattern, NSString *text, NSString *template)
{
    return [compiled(pattern, 0) stringByReplacingMatchesInString:text
                                                          options:0
                                                            range:all_of(text)
                                                     withTemplate:template];
}

static void test_matching(void)
{
    NSError *error = nil;
    CHECK(![NSRegularExpression regularExpressionWithPattern:@"(" options:0 error:&error]);
    CHECK_EQ(error.code, NSFormattingError);

    NSRegularExpression *pair =
        compiled(@"(?<key>\\w+)=(\\d)?", NSRegularExpressionCaseInsensitive);
    NSString *text = @"\U0001F600 \u00e9=1 b=";
    NSArray<NSTextCheckingResult *> *matches = [pair matchesInString:text
                                                             options:0
                                                               range:all_of(text)];
    CHECK_EQ(pair.numberOfCaptureGroups, 2);
    CHECK_EQ(matches.count, 2);
    CHECK_RANGE(matches[0].range, 3, 3);
    CHECK_RANGE([matches[1] rangeWithName:@"key"], 7, 1);
    CHECK_NOT_FOUND([matches[1] rangeAtIndex:2]);
    CHECK_RAISES(NSRangeException, "out of bounds", [matches[1] rangeAtIndex:3]);
    CHECK_RANGE([matches[1] resultByAdjustingRangesWithOffset:-7].range, 0, 2);
    CHECK(matches[0].regularExpression == pair &&
          matches[0].resultType == NSTextCheckingTypeRegularExpression);
    CHECK_SAME(after_archiving(pair), pair);
    CHECK_SAME(after_archiving(matches[0]), matches[0]);
    CHECK_RAISES(NSRangeException, "out of bounds",
                 [pair firstMatchInString:@"a" options:0 range:NSMakeRange(0, 2)]);
}

static void test_options(void)
{
#define COUNT(pattern, flags, text, how, start)                                                    \
    [compiled(pattern, flags) numberOfMatchesInString:text                                         \
                                              options:how                                          \
                                                range:NSMakeRange(start, text.length - start)]
    CHECK_EQ(COUNT(@"^.", NSRegularExpressionAnchorsMatchLines, @"a\nb", 0, 0), 2);
    CHECK_EQ(COUNT(@".", NSRegularExpressionIgnoreMetacharacters, @"a.b", 0, 0), 1);
    CHECK_EQ(COUNT(@"a", 0, @"aaba", NSMatchingAnchored, 0), 2);
    CHECK_EQ(COUNT(@"a", 0, @"ba", NSMatchingAnchored, 0), 0);
    CHECK_EQ(COUNT(@"^b", 0, @"ab", 0, 1), 1);
    CHECK_EQ(COUNT(@"^b", 0, @"ab", NSMatchingWithoutAnchoringBounds, 1), 0);
    CHECK_EQ(COUNT(@"(?<=a)b", 0, @"ab", 0, 1), 0);
    CHECK_EQ(COUNT(@"(?<=a)b", 0, @"ab", NSMatchingWithTransparentBounds, 1), 1);
    CHECK_EQ(COUNT(@"x*", 0, @"", 0, 0), 1);

    NSString *text = [[@"" stringByPaddingToLength:5000 withString:@"ab "
                                   startingAtIndex:0] stringByAppendingString:@"42"];
    CHECK_RANGE([compiled(@"\\d+", 0) rangeOfFirstMatchInString:text
                                                        options:0
                                                          range:NSMakeRange(2, 5000)],
                5000, 2);
}

static void test_enumerating(void)
{
    NSRegularExpression *letter = compiled(@"[a-z]", 0);
    NSMutableString *text = [@"abc" mutableCopy];
    __block int matches = 0, completions = 0;
    [letter enumerateMatchesInString:text
                             options:NSMatchingReportCompletion
                               range:all_of(text)
                          usingBlock:^(NSTextCheckingResult *result, NSMatchingFlags flags,
                                       BOOL *stop) {
                              [text setString:@""];
                              matches += result && [letter firstMatchInString:@"z"
                                                                      options:0
                                                                        range:NSMakeRange(0, 1)];
                              completions += !result && flags & NSMatchingCompleted;
                          }];
    CHECK(matches == 3 && completions == 1);

    NSString *hard = [@"" stringByPaddingToLength:60 withString:@"a" startingAtIndex:0];
    [compiled(@"(a+)+b", 0) enumerateMatchesInString:hard
                                             options:NSMatchingReportProgress
                                               range:all_of(hard)
                                          usingBlock:^(NSTextCheckingResult *result,
                                                       NSMatchingFlags flags, BOOL *stop) {
                                              CHECK_EQ(flags, NSMatchingProgress);
                                              *stop = YES;
                                          }];

    dispatch_apply(8, dispatch_get_global_queue(0, 0), ^(size_t i) {
        for (int round = 0; round < 200; round++)
            CHECK_EQ([letter numberOfMatchesInString:hard options:0 range:NSMakeRange(0, i)], i);
    });
}

@interface Shouting : NSRegularExpression
@end
@implementation Shouting
- (NSString *)replacementStringForResult:(NSTextCheckingResult *)result
                                inString:(NSString *)string
                                  offset:(NSInteger)offset
                                template:(NSString *)template
{
    return [super replacementStringForResult:result inString:string offset:offset template:template]
        .uppercaseString;
}
@end

static void test_replacing(void)
{
    CHECK_TEXT(replaced(@"(a)(x)?", @"bab", @"[$0$1$2$3\\$1\\\\$ $10]"), "b[aa$1\\$ a0]b");
    CHECK_TEXT(replaced([NSRegularExpression escapedPatternForString:@"a.(b"], @"a.(b ax(b",
                        [NSRegularExpression escapedTemplateForString:@"$1\\"]),
               "$1\\ ax(b");
    NSMutableString *text = [@"ab ab ab" mutableCopy];
    CHECK_EQ([[[Shouting alloc] initWithPattern:@"a(b)" options:0
                                          error:NULL] replaceMatchesInString:text
                                                                     options:0
                                                                       range:NSMakeRange(1, 7)
                                                                withTemplate:@"$1"],
             2);
    CHECK_TEXT(text, "ab B B");
}

int main(void)
{
    @autoreleasepool {
        test_matching();
        test_options();
        test_enumerating();
        test_replacing();
    }
}
