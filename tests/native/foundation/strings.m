// FLAGS: -O1 -fobjc-arc-exceptions -Wno-format -Wno-objc-redundant-literal-use
// OUTPUT: ^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{3} \S+\[\d+:\d+\] héllo 42$
#import "_token.h"

static NSString *made(const char *text)
{
    return [NSString stringWithUTF8String:text];
}

static void short_ascii_is_tagged(void)
{
    const char *tagged[] = {"a", "{~}|#$%", "abcdefgh", "abcdefghi", "acdefghijk", "acdefghijkl"};
    for (size_t i = 0; i < sizeof tagged / sizeof *tagged; i++) {
        CHECK(IS_TAGGED(made(tagged[i])));
        CHECK_STR(made(tagged[i]).UTF8String, tagged[i]);
    }
    const char *untagged[] = {"", "é", "abcdefgq", "abcdefghij", "acdefghijklm"};
    for (size_t i = 0; i < sizeof untagged / sizeof *untagged; i++) {
        CHECK(!IS_TAGGED(made(untagged[i])));
        CHECK_STR(made(untagged[i]).UTF8String, untagged[i]);
    }
    CHECK(!IS_TAGGED(@"a"));
    CHECK(IS_TAGGED([[@"a" mutableCopy] copy]));
    CHECK_EQ(_objc_getTaggedPointerValue((__bridge void *)made("ab")), 0x62612);
    CHECK_STR(object_getClassName(made("a")), "NSTaggedPointerString");
}

static void forms_are_equal_and_hash_alike(void)
{
    for (NSString *constant in @[
             @"", @"abc", @"acdefghijkl", @"a\0b", @"naïve 😀",
             @"a literal that is too long to be scanned each time"
         ]) {
        NSMutableString *widened = [NSMutableString stringWithString:@"é"];
        [widened setString:constant];
        CHECK_SAME(constant, widened);
        CHECK_SAME(constant, [widened copy]);
        CHECK_SAME(constant, [constant mutableCopy]);
        CHECK(![constant isEqual:[constant stringByAppendingString:@"\0"]]);
    }
    CHECK(![@"1" isEqual:@1] && ![@"" isEqual:nil]);
}

static void indexes_are_utf16(void)
{
    CHECK_EQ(@"é😀".length, 3);
    CHECK_EQ([@"é😀" characterAtIndex:1], 0xd83d);
    CHECK_EQ([@"é😀" lengthOfBytesUsingEncoding:NSUTF8StringEncoding], 6);
    CHECK_TEXT([@"é😀x" substringWithRange:NSMakeRange(1, 2)], "😀");
    CHECK([@"😀" substringToIndex:1].UTF8String == NULL);
    CHECK_RAISES(NSRangeException, "index 3 beyond bounds [0 .. 2]", [@"abc" characterAtIndex:3]);
    CHECK_RAISES(NSRangeException, "out of bounds", [@"abc" substringFromIndex:4]);
    CHECK_RAISES(NSRangeException, "out of bounds",
                 [@"abc" substringWithRange:NSMakeRange(1, NSUIntegerMax)]);
}

static void encodings(void)
{
    const char *bad[] = {"\x80",         "\xc0\xaf",         "\xe2\x82",
                         "\xed\xa0\x80", "\xf4\x90\x80\x80", "a\xff"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        CHECK(made(bad[i]) == nil);
        CHECK([NSMutableString stringWithUTF8String:bad[i]] == nil);
    }
    CHECK_RAISES(NSInvalidArgumentException, "NULL cString", made(NULL));
    NSStringEncoding all[] = {NSUTF8StringEncoding, NSISOLatin1StringEncoding,
                              NSUTF16StringEncoding, NSUTF16BigEndianStringEncoding,
                              NSUTF16LittleEndianStringEncoding};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        CHECK_SAME([[NSString alloc] initWithData:[@"café" dataUsingEncoding:all[i]]
                                         encoding:all[i]],
                   @"café");
    CHECK_TEXT([@"é" dataUsingEncoding:NSUTF16BigEndianStringEncoding],
               "{length = 2, bytes = 0x00e9}");
    CHECK([@"é" dataUsingEncoding:NSASCIIStringEncoding] == nil);
    CHECK_TEXT([[NSString alloc] initWithBytesNoCopy:strdup("ab")
                                              length:1
                                            encoding:NSUTF8StringEncoding
                                        freeWhenDone:YES],
               "a");
    char buffer[3];
    CHECK([@"é" getCString:buffer maxLength:3 encoding:NSUTF8StringEncoding]);
    CHECK_STR(buffer, "é");
    CHECK(![@"abc" getCString:buffer maxLength:3 encoding:NSUTF8StringEncoding]);
}

static void searching(void)
{
    CHECK_EQ([@"aabaabaaab" rangeOfString:@"aaab"].location, 6);
    CHECK_EQ([@"abcabc" rangeOfString:@"BC" options:NSCaseInsensitiveSearch | NSBackwardsSearch]
                 .location,
             4);
    CHECK_EQ([@"abc" rangeOfString:@""].location, NSNotFound);
    CHECK([@"abc" hasPrefix:@"ab"] && [@"abc" hasSuffix:@"bc"] && ![@"abc" hasPrefix:@"bc"]);
    CHECK_EQ([@"a10" compare:@"a9"], NSOrderedAscending);
    CHECK_EQ([@"a10" compare:@"a9" options:NSNumericSearch], NSOrderedDescending);
    CHECK_EQ([@"ÉA" caseInsensitiveCompare:@"éa"], NSOrderedSame);
    NSCharacterSet *faces = [NSCharacterSet characterSetWithCharactersInString:@"😀,"];
    CHECK(NSEqualRanges([@"a😀b😀c" rangeOfCharacterFromSet:faces options:NSBackwardsSearch],
                        NSMakeRange(4, 2)));
    CHECK_SAME([@"a😀b," componentsSeparatedByCharactersInSet:faces], @[ @"a", @"b", @"" ]);
    CHECK_RAISES(NSInvalidArgumentException, "nil argument", [@"a" hasPrefix:nil]);
    CHECK_RAISES(NSInvalidArgumentException, "not an NSString", [@"a" compare:(id) @1]);
    CHECK_RAISES(NSInvalidArgumentException, "unknown options",
                 [@"a" rangeOfString:@"." options:4096]);
}

static void deriving(void)
{
    CHECK_SAME([@",a,,b" componentsSeparatedByString:@","], @[ @"", @"a", @"", @"b" ]);
    CHECK_TEXT([@"aaaaa" stringByReplacingOccurrencesOfString:@"aa" withString:@"é"], "ééa");
    CHECK_TEXT([@"aaaaa" stringByReplacingOccurrencesOfString:@"aa"
                                                   withString:@"b"
                                                      options:NSBackwardsSearch
                                                        range:NSMakeRange(0, 5)],
               "abb");
    NSCharacterSet *space = NSCharacterSet.whitespaceAndNewlineCharacterSet;
    CHECK_TEXT([@" \ta b\n" stringByTrimmingCharactersInSet:space], "a b");
    CHECK_TEXT([@"  " stringByTrimmingCharactersInSet:space], "");
    CHECK_TEXT([@"ab c" stringByTrimmingCharactersInSet:space.invertedSet], " ");
    CHECK_TEXT([@"a" stringByPaddingToLength:5 withString:@"xyz" startingAtIndex:1], "ayzxy");
    CHECK_TEXT(@"straße é".uppercaseString, "STRASSE É");
    CHECK_TEXT(@"firstName twO".capitalizedString, "Firstname Two");
    CHECK_TEXT(@"/a/b.m/".lastPathComponent, "b.m");
    CHECK_TEXT(@"/".lastPathComponent, "/");
}

static void numerals(void)
{
    CHECK_EQ(@"  -12.9x".intValue, -12);
    CHECK_EQ(@"99999999999".intValue, INT_MAX);
    CHECK(@"1.5e2m".doubleValue == 150 && @"nan".doubleValue == 0 && @"0x10".doubleValue == 0);
    CHECK(@"yes".boolValue && @" +007".boolValue && !@"no".boolValue && !@"0".boolValue);
}

static void mutating(void)
{
    NSMutableString *text = [NSMutableString stringWithFormat:@"%d", 12];
    NSString *before = [text copy];
    [text appendString:text];
    [text insertString:@"é" atIndex:0];
    [text appendFormat:@"-%@", text];
    [text deleteCharactersInRange:NSMakeRange(1, 1)];
    CHECK_TEXT(text, "é212-é1212");
    CHECK_EQ([text replaceOccurrencesOfString:@"12"
                                   withString:@""
                                      options:0
                                        range:NSMakeRange(3, 7)],
             2);
    CHECK_TEXT(text, "é212-é");
    CHECK_RAISES(NSRangeException, "out of bounds", [text insertString:@"x" atIndex:99]);
    CHECK_RAISES(NSInvalidArgumentException, "nil argument", [text appendString:nil]);
    CHECK_RAISES(NSInvalidArgumentException, "unrecognized selector",
                 [(id)before appendString:@"x"]);
    CHECK_TEXT(before, "12");
}

#define CHECK_FORMAT(expected, ...) CHECK_TEXT(([NSString stringWithFormat:__VA_ARGS__]), expected)

static void formats(void)
{
    CHECK_FORMAT("é (null) 1 (null) 😀", @"%@ %@ %@ %s %s", @"é", nil, @1, NULL, "😀");
    CHECK_FORMAT("-1 4294967295 ff -1 18446744073709551615", @"%d %u %hhx %hd %zu", -1, -1, -1,
                 65535, SIZE_MAX);
    CHECK_FORMAT("[  3.14] [3  ] [ab] [0x0] [1e+10] [2.5]",
                 @"[%*.*f] [%-3ld] [%.2s] [%p] [%g] [%.1Lf]", 6, 2, M_PI, 3L, "abc", NULL, 1e10,
                 2.5L);
    CHECK_FORMAT("b 2.0 b 7", @"%3$@ %2$.1f %3$@ %1$d", 7, 2.0, @"b");
    CHECK_FORMAT("a€hi 5% 100%", @"%c%C%S 5%% 100%", 'a', 0x20ac, u"hi");
    CHECK_FORMAT("1234567890 1.5", @"%d%d%d%d%d%d%d%d%d%d %g", 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1.5);
    CHECK_EQ(([NSString stringWithFormat:@"%0500d", 1].length), 500);
    CHECK_RAISES(NSInvalidArgumentException, "%n is not allowed",
                 [NSString stringWithFormat:@"%n", &(int){0}]);
    CHECK_FORMAT("2", @"%2$d", @"passed over", 2);
    CHECK_FORMAT("(5) *, é 6", @"(%d%) %*, %ls %d", 5, u"é", 6);
    CHECK_RAISES(NSInvalidArgumentException, "two types",
                 [NSString stringWithFormat:@"%1$d%1$@", 1]);
    CHECK_RAISES(NSInvalidArgumentException, "limit",
                 [NSString stringWithFormat:@"%*d", INT_MIN, 1]);
    NSLog(@"h%@llo %d", @"é", 42);
}

static void names(void)
{
    CHECK(NSSelectorFromString(NSStringFromSelector(@selector(a:b:))) == @selector(a:b:));
    CHECK(NSClassFromString(NSStringFromClass([Token class])) == [Token class]);
    CHECK(protocol_isEqual(NSProtocolFromString(@"NSCopying"), @protocol(NSCopying)));
    CHECK(!NSClassFromString(@"Token\0x") && !NSClassFromString(nil) && !NSStringFromClass(Nil));
    Token *object = token(1);
    CHECK_SAME(object.description, [NSString stringWithFormat:@"<Token: %p>", object]);
    CHECK_TEXT([Token class], "Token");
}

int main(void)
{
    RUN(short_ascii_is_tagged);
    RUN(forms_are_equal_and_hash_alike);
    RUN(indexes_are_utf16);
    RUN(encodings);
    RUN(searching);
    RUN(deriving);
    RUN(numerals);
    RUN(mutating);
    RUN(formats);
    RUN(names);
}
