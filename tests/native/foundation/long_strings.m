// Long strings share their units with copies and suffixes, and none sees another's changes.
#import "../check.h"
#import <Foundation/Foundation.h>

static NSString *repeated(NSString *unit, NSUInteger length)
{
    return [@"" stringByPaddingToLength:length withString:unit startingAtIndex:0];
}

/* The same text in a string that shares nothing. */
static NSString *rebuilt(NSString *string)
{
    unichar *units = malloc(string.length * sizeof(unichar));
    [string getCharacters:units range:NSMakeRange(0, string.length)];
    return [[NSString alloc] initWithCharactersNoCopy:units length:string.length freeWhenDone:YES];
}

static void check_same(NSString *string, NSString *expected)
{
    CHECK([string isEqual:expected] && [expected isEqual:string]);
    CHECK_EQ(string.hash, expected.hash);
    CHECK_EQ(strlen(string.UTF8String), [expected lengthOfBytesUsingEncoding:NSUTF8StringEncoding]);
    CHECK([@(string.UTF8String) isEqual:expected]);
}

static void copies_are_independent(NSString *unit)
{
    NSString *whole = repeated(unit, 30000), *before = rebuilt(whole);
    NSMutableString *changing = [whole mutableCopy];
    NSString *first = [changing copy];
    [changing appendString:@"tail"];
    NSString *second = [changing copy], *third = [changing copy];
    [changing replaceCharactersInRange:NSMakeRange(0, 6) withString:@"HEADER"];
    [changing deleteCharactersInRange:NSMakeRange(30000, 4)];
    NSString *fourth = [changing copy];
    [changing appendString:@"more"];
    check_same(whole, before);
    check_same(first, before);
    check_same(second, [before stringByAppendingString:@"tail"]);
    check_same(third, second);
    check_same(fourth, [@"HEADER" stringByAppendingString:[before substringFromIndex:6]]);
}

static void suffixes_outlive_their_string(NSString *unit)
{
    NSString *rest = repeated(unit, 30000);
    while (rest.length) {
        @autoreleasepool {
            rest = [rest substringFromIndex:1200];
            check_same(rest, repeated(unit, rest.length));
            check_same([rest mutableCopy], rest);
        }
    }
}

static void text_that_was_wide_is_ascii_again(void)
{
    NSString *ascii = repeated(@"abc", 30000), *marked = [@"é" stringByAppendingString:ascii];
    NSMutableString *changing = [marked mutableCopy];
    [changing deleteCharactersInRange:NSMakeRange(0, 1)];
    for (NSString *string in @[ [marked substringFromIndex:1], changing, [changing copy] ])
        check_same(string, ascii);
}

/* Eight units are converted at a time, so each character is tried at each place among them. */
static void utf8_at_every_offset(void)
{
    for (NSString *character in @[ @"é", @"世", @"😀" ]) {
        for (int before = 0; before < 20; before++) {
            for (int after = 0; after < 20; after++) {
                char bytes[64];
                snprintf(bytes, sizeof bytes, "%*s%s%*s", before, "", character.UTF8String, after,
                         "");
                NSString *string = @(bytes);
                CHECK_EQ(string.length, before + character.length + after);
                CHECK_EQ([string rangeOfString:character].location, before);
                CHECK_STR(string.UTF8String, bytes);
            }
        }
    }
}

/* A search skips letters that it has seen to begin no match. */
static void skipping_misses_nothing(void)
{
    NSString *filler = repeated(@"é世éÅ界", 400);
    NSArray<NSArray<NSString *> *> *pairs = @[
        @[ @"e\u0301x", @"éx" ], @[ @"é\u0323x", @"e\u0323\u0301x" ], @[ @"世x", @"世x" ],
        @[ @"\u212ax", @"Kx" ], @[ @"\u212bx", @"Åx" ], @[ @"\uf900", @"\u8c48" ]
    ];
    for (NSArray<NSString *> *pair in pairs) {
        NSRange found = [[filler stringByAppendingString:pair[0]] rangeOfString:pair[1]];
        CHECK(NSEqualRanges(found, NSMakeRange(400, pair[0].length)));
    }
    CHECK_EQ([[filler stringByAppendingString:@"世\u0301"] rangeOfString:@"世\u0301"].location,
             400);
    CHECK_EQ([filler rangeOfString:@"e"].location, NSNotFound);
}

int main(void)
{
    @autoreleasepool {
        for (NSString *unit in @[ @"abc", @"aé世", @"a😀" ]) {
            copies_are_independent(unit);
            suffixes_outlive_their_string(unit);
        }
        text_that_was_wide_is_ascii_again();
        utf8_at_every_offset();
        skipping_misses_nothing();
    }
}
