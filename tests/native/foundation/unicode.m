// Strings beyond ASCII: equivalence, case, boundaries, encodings, sets and scanning.
// ENV: LC_ALL=C
#import "_text.h"

static NSString *const composed = @"caf\u00e9", *const decomposed = @"cafe\u0301";

static bool is_icu_loaded(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    bool was_seen = false;
    for (char line[1024]; fgets(line, sizeof line, maps);)
        was_seen |= strstr(line, "libicu") != NULL;
    fclose(maps);
    return was_seen;
}

static void test_icu_is_loaded_only_when_needed(void)
{
    NSString *text = [NSString stringWithFormat:@" %@ %d \u00e9", [NSDate distantFuture], 1];
    CHECK_EQ([[text stringByTrimmingCharactersInSet:NSCharacterSet.whitespaceCharacterSet] length],
             29);
    CHECK_EQ([@"Abc".uppercaseString caseInsensitiveCompare:@"abc"], NSOrderedSame);
    CHECK_TEXT([NSURL URLWithString:@"http://a/b c"].path, "/b c");
    CHECK(!is_icu_loaded());
    CHECK_TEXT(@"\u00e9".uppercaseString, "\u00c9");
    CHECK(is_icu_loaded());
}

static void test_comparing(void)
{
    NSString *nothing = nil;
    CHECK(![composed isEqualToString:decomposed]);
    CHECK_EQ([composed compare:decomposed], NSOrderedSame);
    CHECK_EQ([composed compare:decomposed options:NSLiteralSearch], NSOrderedDescending);
    CHECK_EQ([@"q\u0307\u0323" compare:@"q\u0323\u0307"], NSOrderedSame);
    CHECK_EQ([@"\u00e9" compare:@"f"], NSOrderedAscending);
    CHECK_EQ([@"word" compare:nothing], NSOrderedDescending);
    CHECK_EQ([@"Stra\u00dfe" caseInsensitiveCompare:@"STRASSE"], NSOrderedSame);
    CHECK_EQ([composed compare:@"CAFE"
                       options:NSCaseInsensitiveSearch | NSDiacriticInsensitiveSearch],
             NSOrderedSame);
    CHECK_EQ([@"\uff21" compare:@"A" options:NSWidthInsensitiveSearch], NSOrderedSame);
    CHECK_EQ([@"a" compare:@"A" options:NSCaseInsensitiveSearch | NSForcedOrderingSearch],
             NSOrderedDescending);
    CHECK_JOINED(([@[ @"b", @"File10", @"file9", @"\u00e4", @"B" ]
                     sortedArrayUsingSelector:@selector(localizedStandardCompare:)]),
                 "\u00e4|b|B|file9|File10");
    CHECK_EQ([@"\u00e4" compare:@"z" options:0 range:NSMakeRange(0, 1) locale:locale(@"sv")],
             NSOrderedDescending);
    CHECK_EQ([@"a" localizedCaseInsensitiveCompare:@"A"], NSOrderedSame);
    CHECK_TEXT([[decomposed stringByAppendingString:@"s"]
                   commonPrefixWithString:@"CAF\u00c9"
                                  options:NSCaseInsensitiveSearch],
               "cafe\u0301");
}

static void test_searching(void)
{
    CHECK_RANGE([decomposed rangeOfString:@"\u00e9"], 3, 2);
    CHECK_RANGE([composed rangeOfString:@"fe\u0301" options:NSBackwardsSearch], 2, 2);
    CHECK_NOT_FOUND([decomposed rangeOfString:@"fe"]);
    CHECK_NOT_FOUND([decomposed rangeOfString:@"\u0301"]);
    CHECK_RANGE([decomposed rangeOfString:@"fe" options:NSLiteralSearch], 2, 2);
    CHECK_RANGE([decomposed localizedStandardRangeOfString:@"FE"], 2, 3);
    CHECK_RANGE([@"Ma\u00dfe" rangeOfString:@"SS" options:NSCaseInsensitiveSearch], 2, 1);
    CHECK_NOT_FOUND([@"Ma\u00dfe" rangeOfString:@"se" options:NSCaseInsensitiveSearch]);
    CHECK_NOT_FOUND([@"I" rangeOfString:@"i"
                                options:NSCaseInsensitiveSearch
                                  range:NSMakeRange(0, 1)
                                 locale:locale(@"tr")]);
    CHECK_TEXT([@"\u00e9 e\u0301 e" stringByReplacingOccurrencesOfString:@"\u00e9" withString:@"x"],
               "x x e");
    CHECK_RANGE([@"ab12c" rangeOfString:@"\\d+" options:NSRegularExpressionSearch], 2, 2);
    CHECK_NOT_FOUND([@"ab" rangeOfString:@"(" options:NSRegularExpressionSearch]);
    CHECK_TEXT([@"a1B2" stringByReplacingOccurrencesOfString:@"([a-z])(\\d)"
                                                  withString:@"$2$1"
                                                     options:NSRegularExpressionSearch |
                                                             NSCaseInsensitiveSearch
                                                       range:NSMakeRange(0, 4)],
               "1a2B");
}

static NSString *random_text(unsigned *seed, int most)
{
    static const unichar units[] = {'e', 'E', 's', 0xe9, 0x301, 0x323, 0xdf, 0xc9};
    unichar text[16];
    int length = 1 + rand_r(seed) % most;
    for (int i = 0; i < length; i++)
        text[i] = units[rand_r(seed) % (i ? 8 : 4)];
    return [NSString stringWithCharacters:text length:length];
}

// Comparing agrees with comparing normal forms, and searching with comparing every substring.
static void test_against_slow_ways(void)
{
    unsigned seed = 1;
    for (int round = 0; round < 3000; round++) {
        NSString *text = random_text(&seed, 7), *part = random_text(&seed, 3);
        CHECK_EQ([text compare:part], [text.decomposedStringWithCanonicalMapping
                                          compare:part.decomposedStringWithCanonicalMapping
                                          options:NSLiteralSearch]);
        NSStringCompareOptions options =
            rand_r(&seed) & (NSCaseInsensitiveSearch | NSDiacriticInsensitiveSearch);
        NSRange first = {NSNotFound, 0}, last = first;
        for (NSUInteger start = 0; start < text.length; start++) {
            for (NSUInteger end = start + 1; end <= text.length; end++) {
                NSRange range = NSMakeRange(start, end - start);
                if (NSEqualRanges(range, [text rangeOfComposedCharacterSequencesForRange:range]) &&
                    [text compare:part options:options range:range] == NSOrderedSame) {
                    first = first.length ? first : range;
                    last = range;
                }
            }
        }
        CHECK(NSEqualRanges([text rangeOfString:part options:options], first));
        CHECK(NSEqualRanges([text rangeOfString:part options:options | NSBackwardsSearch], last));
    }
}

static void test_case_and_forms(void)
{
    CHECK_TEXT(@"hello-world (it's) 1st o'CLOCK".capitalizedString,
               "Hello-World (It's) 1St O'clock");
    CHECK_TEXT(@"\u00e9cole-\ufb01N".capitalizedString, "\u00c9cole-Fin");
    CHECK_TEXT(@"\u039f\u0394\u039f\u03a3".lowercaseString, "\u03bf\u03b4\u03bf\u03c2");
    CHECK_TEXT([@"i" uppercaseStringWithLocale:locale(@"tr")], "\u0130");
    CHECK_SAME(composed.decomposedStringWithCanonicalMapping, decomposed);
    CHECK_SAME(decomposed.precomposedStringWithCanonicalMapping, composed);
    CHECK_TEXT(@"\ufb01\u00b2".precomposedStringWithCompatibilityMapping, "fi2");
    CHECK_TEXT([@"\u00c9\uff21\u304c" stringByFoldingWithOptions:NSCaseInsensitiveSearch |
                                                                 NSDiacriticInsensitiveSearch |
                                                                 NSWidthInsensitiveSearch
                                                          locale:nil],
               "ea\u304c");
    CHECK_TEXT([composed stringByApplyingTransform:NSStringTransformStripDiacritics reverse:NO],
               "cafe");
    CHECK_TEXT([composed stringByApplyingTransform:NSStringTransformToXMLHex reverse:NO],
               "caf&#xE9;");
    CHECK(![composed stringByApplyingTransform:@"Nonesuch" reverse:NO]);
}

static NSArray *pieces(NSString *text, NSStringEnumerationOptions options)
{
    NSMutableArray *found = [NSMutableArray array];
    [text enumerateSubstringsInRange:all_of(text)
                             options:options
                          usingBlock:^(NSString *piece, NSRange range, NSRange enclosing,
                                       BOOL *stop) {
                              CHECK_SAME([text substringWithRange:range], piece);
                              [found addObject:[NSString stringWithFormat:@"%@/%lu", piece,
                                                                          enclosing.length]];
                          }];
    return found;
}

static void test_boundaries(void)
{
    CHECK_JOINED(pieces(@"a\r\n\nb\u2028c\n", NSStringEnumerationByLines), "a/3|/1|b/2|c/2");
    CHECK_JOINED(pieces(@"a\nb\u2028c", NSStringEnumerationByParagraphs), "a/2|b\u2028c/3");
    CHECK_JOINED(pieces(@" It's 3.5, ok?", NSStringEnumerationByWords | NSStringEnumerationReverse),
                 "ok/3|3.5/5|It's/6");
    CHECK_JOINED(pieces(@"One. Two?", NSStringEnumerationBySentences), "One. /5|Two?/4");
    CHECK_JOINED(
        pieces(@"e\u0301\U0001F44D\U0001F3FDx", NSStringEnumerationByComposedCharacterSequences),
        "e\u0301/2|\U0001F44D\U0001F3FD/4|x/1");
    CHECK_RANGE([@"a\U0001F600b" rangeOfComposedCharacterSequenceAtIndex:2], 1, 2);
    CHECK_RANGE([@"ab\r\ncd\nef" lineRangeForRange:NSMakeRange(3, 2)], 0, 7);
    CHECK_RANGE([@"ab\n" lineRangeForRange:NSMakeRange(3, 0)], 3, 0);

    __block int lines = 0;
    [@"1\n2\n3" enumerateLinesUsingBlock:^(NSString *line, BOOL *stop) {
        *stop = ++lines == 2;
    }];
    CHECK_EQ(lines, 2);
    NSMutableString *text = [@"a bb c" mutableCopy];
    [text
        enumerateSubstringsInRange:all_of(text)
                           options:NSStringEnumerationByWords
                        usingBlock:^(NSString *word, NSRange range, NSRange enclosing, BOOL *stop) {
                            [text
                                replaceCharactersInRange:range
                                              withString:[NSString stringWithFormat:@"<%@>", word]];
                        }];
    CHECK_TEXT(text, "<a> <bb> <c>");
}

#define DECODED(bytes, how)                                                                        \
    [[NSString alloc] initWithBytes:bytes length:sizeof bytes - 1 encoding:how]

static void test_encodings(void)
{
    CHECK_TEXT(DECODED("\0a\0b", NSUTF16StringEncoding), "ab");
    CHECK_TEXT(DECODED("\xff\xfe"
                       "a\0",
                       NSUTF16StringEncoding),
               "a");
    CHECK_TEXT(DECODED("\0\1\xf6\0", NSUTF32StringEncoding), "\U0001F600");
    CHECK(!DECODED("\0\x11\0\0", NSUTF32BigEndianStringEncoding));
    CHECK_TEXT(DECODED("\x80", NSWindowsCP1252StringEncoding), "\u20ac");
    CHECK_TEXT(DECODED("\x8e", NSMacOSRomanStringEncoding), "\u00e9");
    CHECK_TEXT(DECODED("\x82\xa0", NSShiftJISStringEncoding), "\u3042");
    CHECK(!DECODED("\x82", NSShiftJISStringEncoding));
    CHECK_TEXT(DECODED("\\351\\u20ac\\\\", NSNonLossyASCIIStringEncoding), "\u00e9\u20ac\\");
    CHECK(!DECODED("a", 12345) && ![@"a" dataUsingEncoding:12345]);

    int count = 0;
    for (const NSStringEncoding *each = NSString.availableStringEncodings; *each; each++) {
        CHECK_EQ(CFStringConvertEncodingToNSStringEncoding(
                     CFStringConvertNSStringEncodingToEncoding(*each)),
                 *each);
        for (NSString *text in @[ @"plain", composed, @"\u3042", @"\u0416", @"\U0001F600" ]) {
            NSData *data = [text dataUsingEncoding:*each];
            CHECK_EQ(data != nil, [text canBeConvertedToEncoding:*each]);
            if (data && ++count)
                CHECK_SAME([[NSString alloc] initWithData:data encoding:*each], text);
        }
    }
    CHECK(count > 80);
    CHECK_SAME([@"\u00c1 \u20ac\U0001F600" dataUsingEncoding:NSASCIIStringEncoding
                                        allowLossyConversion:YES],
               [NSData dataWithBytes:"A ??" length:4]);

    char buffer[5];
    NSUInteger used;
    NSRange rest;
    CHECK([@"a\u00e9\U0001F600" getBytes:buffer
                               maxLength:5
                              usedLength:&used
                                encoding:NSUTF8StringEncoding
                                 options:0
                                   range:NSMakeRange(0, 4)
                          remainingRange:&rest]);
    CHECK_EQ(used, 3);
    CHECK_RANGE(rest, 2, 2);
}

static void test_files(void)
{
    NSString *path = [NSTemporaryDirectory() stringByAppendingPathComponent:NSUUID.UUID.UUIDString];
    NSError *error = nil;
    NSStringEncoding used = 0;
    CHECK([composed writeToFile:path atomically:YES encoding:NSUTF16StringEncoding error:NULL]);
    CHECK(![composed writeToFile:path atomically:NO encoding:NSASCIIStringEncoding error:&error]);
    CHECK_EQ(error.code, NSFileWriteInapplicableStringEncodingError);
    CHECK_SAME([NSMutableString stringWithContentsOfURL:[NSURL fileURLWithPath:path]
                                           usedEncoding:&used
                                                  error:NULL],
               composed);
    CHECK_EQ(used, NSUTF16StringEncoding);
    CHECK(![NSString stringWithContentsOfFile:path encoding:NSUTF8StringEncoding error:&error]);
    CHECK_EQ(error.code, NSFileReadInapplicableStringEncodingError);
    NSString *completed;
    CHECK_EQ([[path substringToIndex:path.length - 1] completePathIntoString:&completed
                                                               caseSensitive:YES
                                                            matchesIntoArray:NULL
                                                                 filterTypes:nil],
             1);
    CHECK_SAME(completed, path);
    CHECK_EQ(unlink(path.fileSystemRepresentation), 0);
    CHECK(![NSString stringWithContentsOfFile:path encoding:NSUTF8StringEncoding error:&error]);
    CHECK_EQ(error.code, NSFileReadNoSuchFileError);
}

static void test_paths(void)
{
    // A path, its last component and extension, and what is left without each.
    static const char *const rows[][5] = {
        {"/tmp/a.b.tiff", "a.b.tiff", "tiff", "/tmp", "/tmp/a.b"},
        {"/tmp/a.bundle/", "a.bundle", "bundle", "/tmp", "/tmp/a"},
        {"/tmp/", "tmp", "", "/", "/tmp"},
        {"a..tiff", "a..tiff", "tiff", "", "a."},
        {".tiff", ".tiff", "", "", ".tiff"},
        {"/", "/", "", "/", "/"},
        {"", "", "", "", ""},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        NSString *path = @(rows[i][0]);
        CHECK_TEXT(path.lastPathComponent, rows[i][1]);
        CHECK_TEXT(path.pathExtension, rows[i][2]);
        CHECK_TEXT(path.stringByDeletingLastPathComponent, rows[i][3]);
        CHECK_TEXT(path.stringByDeletingPathExtension, rows[i][4]);
    }
    CHECK_JOINED(@"/a//b/".pathComponents, "/|a|b|/");
    CHECK_TEXT(([NSString pathWithComponents:@[ @"/", @"a", @"", @"b/" ]]), "/a/b");
    CHECK_TEXT([@"/tmp/" stringByAppendingPathComponent:@"/a"], "/tmp/a");
    CHECK_TEXT([@"" stringByAppendingPathComponent:@"a"], "a");
    CHECK_TEXT([@"/tmp/" stringByAppendingPathExtension:@"x"], "/tmp.x");
    CHECK_TEXT(@"/a/./b/../../../c//d/".stringByStandardizingPath, "/c/d");
    CHECK_SAME(@"~/a".stringByExpandingTildeInPath,
               [NSHomeDirectory() stringByAppendingPathComponent:@"a"]);
    CHECK_TEXT(@"~/a".stringByExpandingTildeInPath.stringByAbbreviatingWithTildeInPath, "~/a");
}

@interface Vowels : NSCharacterSet
@end
@implementation Vowels
- (BOOL)characterIsMember:(unichar)unit
{
    return unit == 'a' || unit == 'e';
}
@end

static void test_character_sets(void)
{
    CHECK([NSCharacterSet.decimalDigitCharacterSet characterIsMember:0x663]);
    CHECK([NSCharacterSet.letterCharacterSet longCharacterIsMember:0x20000]);
    CHECK([NSCharacterSet.symbolCharacterSet characterIsMember:'+'] &&
          ![NSCharacterSet.punctuationCharacterSet characterIsMember:'+']);
    CHECK([NSCharacterSet.alphanumericCharacterSet
        isSupersetOfSet:NSCharacterSet.letterCharacterSet]);
    CHECK(![NSCharacterSet.newlineCharacterSet hasMemberInPlane:1]);
    CHECK_TEXT([@"area" stringByTrimmingCharactersInSet:[Vowels new]], "r");

    NSMutableCharacterSet *set = [NSMutableCharacterSet new];
    bool model[200] = {false};
    unsigned seed = 2;
    for (int round = 0; round < 500; round++) {
        NSRange range = NSMakeRange(rand_r(&seed) % 180, rand_r(&seed) % 20);
        NSCharacterSet *before = [set copy];
        bool had = model[range.location];
        int step = rand_r(&seed) % 4;
        if (step == 0)
            [set addCharactersInRange:range];
        else if (step == 1)
            [set formIntersectionWithCharacterSet:[NSCharacterSet characterSetWithRange:range]
                                                      .invertedSet];
        else if (step == 2)
            [set removeCharactersInRange:range];
        else
            [set invert];
        for (unichar i = 0; i < 200; i++) {
            model[i] = step == 3 ? !model[i] : NSLocationInRange(i, range) ? step == 0 : model[i];
            CHECK_EQ([set characterIsMember:i], model[i]);
        }
        CHECK_EQ([before characterIsMember:range.location], had);
    }
    set = [NSMutableCharacterSet whitespaceCharacterSet];
    [set addCharactersInString:@"\U0001F600"];
    CHECK(![NSCharacterSet.whitespaceCharacterSet longCharacterIsMember:0x1f600]);
    CHECK_EQ(set.bitmapRepresentation.length, 8192 * 2 + 1);
    CHECK_SAME(after_archiving(set), set);
}

static void test_scanning(void)
{
    NSScanner *scanner =
        [NSScanner scannerWithString:@"0xFF 1ffffffff -0x1.8p1 18446744073709551616 1,5 0x"];
    unsigned small;
    unsigned long long large;
    double real;
    CHECK([scanner scanHexInt:&small] && small == 255);
    CHECK([scanner scanHexInt:&small] && small == UINT_MAX);
    CHECK(![scanner scanUnsignedLongLong:&large]);
    CHECK([scanner scanHexDouble:&real] && real == -3);
    CHECK([scanner scanUnsignedLongLong:&large] && large == ULLONG_MAX);
    scanner.locale = locale(@"de");
    NSScanner *copy = [scanner copy];
    CHECK([scanner scanDouble:&real] && real == 1.5);
    CHECK([scanner scanHexLongLong:&large] && large == 0 && !scanner.atEnd);
    CHECK([copy scanInt:NULL] && [copy scanString:@"," intoString:NULL]);

    unsigned seed = 3;
    for (int round = 0; round < 2000; round++) {
        char numeral[40];
        snprintf(numeral, sizeof numeral, "%d.%0*d", rand_r(&seed) % 2000000 - 1000000,
                 rand_r(&seed) % 12, rand_r(&seed) % 100000);
        CHECK(@(numeral).doubleValue == strtod(numeral, NULL));
    }
}

@interface Localized : NSObject
@end
@implementation Localized
- (NSString *)descriptionWithLocale:(NSLocale *)given
{
    return given ? given.localeIdentifier : @"local";
}
@end

static void test_formats(void)
{
    CHECK_TEXT(([NSString stringWithFormat:@"%@", [Localized new]]), "local");
    CHECK([@{@"key" : [Localized new]}.description containsString:@"key = local"]);
    CHECK_TEXT(
        ([[NSString alloc] initWithFormat:@"%@ %.2f %d %x"
                                   locale:locale(@"de"), [Localized new], -1234.5, 1000000, 4096]),
        "de -1.234,50 1.000.000 1000");
    CHECK_TEXT(([NSString localizedStringWithFormat:@"%d", 1234]), "1,234");
    CHECK_TEXT(([NSString stringWithFormat:@"%lld %u %hhd", LLONG_MIN, -1, (char)200]),
               "-9223372036854775808 4294967295 -56");
}

static void test_core_foundation(void)
{
    CFStringRef made = CFStringCreateWithCString(NULL, "caf\xe9", kCFStringEncodingISOLatin1);
    CHECK_EQ(CFStringCompare(made, (CFStringRef)decomposed, 0), kCFCompareGreaterThan);
    CHECK_EQ(CFStringCompare(made, (CFStringRef)decomposed, kCFCompareNonliteral),
             kCFCompareEqualTo);
    CHECK_EQ(CFStringFind(made, CFSTR("AF"), kCFCompareCaseInsensitive).location, 1);
    CHECK_EQ(CFStringFind(made, CFSTR("x"), 0).location, kCFNotFound);
    UInt8 bytes[8];
    CFIndex used;
    CHECK_EQ(CFStringGetBytes(made, CFRangeMake(0, 4), kCFStringEncodingASCII, 0, false, bytes, 8,
                              &used),
             3);
    CFMutableStringRef text = CFStringCreateMutableCopy(NULL, 0, made);
    CFStringAppendFormat(text, NULL, CFSTR(" %d  "), 1);
    CFStringTrimWhitespace(text);
    CHECK(CFStringTransform(text, NULL, kCFStringTransformStripCombiningMarks, false));
    CFStringUppercase(text, NULL);
    CHECK_TEXT((__bridge id)text, "CAFE 1");
    CHECK_TEXT((__bridge id)CFStringConvertEncodingToIANACharSetName(kCFStringEncodingUTF8),
               "utf-8");
    CFRelease(text);
    CFRelease(made);
}

int main(void)
{
    @autoreleasepool {
        test_icu_is_loaded_only_when_needed();
        test_comparing();
        test_searching();
        test_against_slow_ways();
        test_case_and_forms();
        test_boundaries();
        test_encodings();
        test_files();
        test_paths();
        test_character_sets();
        test_scanning();
        test_formats();
        test_core_foundation();
    }
}
