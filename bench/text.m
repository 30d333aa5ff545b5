/* text.m: text and time, small and large. It compiles against GNUstep Base with gcc too, so it has
 * no blocks, ARC or literals. */
#import <Foundation/Foundation.h>

#define ROW_CLOCK CLOCK_THREAD_CPUTIME_ID
#include "rows.h"

static NSString *words, *accented, *csv, *address, *long_address, *phrase, *greeting, *chinese;
static NSMutableString *draft;
static NSDate *date;
static NSCalendar *calendar;
static NSTimeZone *zone;
static NSRegularExpression *expression;
static NSDateFormatter *dates;
static NSNumberFormatter *numbers;

#define BENCH(name, ...)                                                                           \
    static void name(long n)                                                                       \
    {                                                                                              \
        NSAutoreleasePool *pool = [NSAutoreleasePool new];                                         \
        REPEAT                                                                                     \
        {                                                                                          \
            __VA_ARGS__;                                                                           \
        }                                                                                          \
        [pool release];                                                                            \
    }
#define ALL(string) NSMakeRange(0, [string length])

BENCH(append_format, [draft setString:@""];
      [draft appendFormat:@"%@: %5.1f%%, %lx\n", phrase, 12.5, i])
BENCH(mutable_length, KEEP([draft length]))
BENCH(mutable_insert, [draft insertString:@"x" atIndex:0];
      [draft deleteCharactersInRange:NSMakeRange(0, 1)])
BENCH(mutable_copy, [[phrase mutableCopy] release])
BENCH(get_characters, unichar units[32]; [phrase getCharacters:units range:NSMakeRange(0, 20)];
      KEEP(units))
BENCH(equal_literal, KEEP([phrase isEqualToString:@"  The quick brown fox "]))
BENCH(equal_short, KEEP([[phrase substringToIndex:5] isEqualToString:@"  The"]))
BENCH(trim, KEEP([phrase stringByTrimmingCharactersInSet:[NSCharacterSet whitespaceCharacterSet]]))
BENCH(lowercase, KEEP([phrase lowercaseString]))
BENCH(lowercase_accented, KEEP([greeting lowercaseString]))
BENCH(capitalize, KEEP([phrase capitalizedString]))
BENCH(replace, KEEP([phrase stringByReplacingOccurrencesOfString:@"quick" withString:@"slow"]))
BENCH(to_data, KEEP([greeting dataUsingEncoding:NSUTF8StringEncoding]))
BENCH(from_utf8_accented,
      KEEP([NSString stringWithUTF8String:"Gr\xc3\xbc\xc3\x9f Gott, Zo\xc3\xab"]))
BENCH(compare_accented, KEEP([greeting compare:accented]))
BENCH(search_accented, KEEP([greeting rangeOfString:@"Zo"].location))
BENCH(search_chinese_100k, KEEP([chinese rangeOfString:@"needle"].location))
BENCH(search_backwards_100k,
      KEEP([words rangeOfString:@"needle" options:NSBackwardsSearch].location))
BENCH(split_accented_100k, KEEP([accented componentsSeparatedByString:@" "]))
BENCH(split_at_set_100k,
      KEEP([words componentsSeparatedByCharactersInSet:[NSCharacterSet whitespaceCharacterSet]]))
BENCH(utf8_chinese_100k, KEEP([chinese UTF8String]))
BENCH(lines_100k, KEEP([words lineRangeForRange:NSMakeRange(50000, 0)].length))
BENCH(compare_accented_100k, KEEP([accented compare:[accented stringByAppendingString:@"x"]]))
BENCH(compare_localized, KEEP([@"Apple tree" localizedCompare:@"apple pie"]))
BENCH(search_accented_100k, KEEP([accented rangeOfString:@"needle"].location))
BENCH(search_caseless_100k,
      KEEP([words rangeOfString:@"NEEDLE" options:NSCaseInsensitiveSearch].location))
BENCH(uppercase_accented_100k, KEEP([accented uppercaseString]))
BENCH(normalize_100k, KEEP([accented decomposedStringWithCanonicalMapping]))
BENCH(encode_utf32_100k, KEEP([accented dataUsingEncoding:NSUTF32LittleEndianStringEncoding]))
BENCH(path, KEEP([[@"/usr/local/lib" stringByAppendingPathComponent:@"file.tar.gz"] pathExtension]))
BENCH(set_member, KEEP([[NSCharacterSet letterCharacterSet] characterIsMember:i & 0xff]))
BENCH(set_build, NSMutableCharacterSet *set = [NSMutableCharacterSet new];
      [set addCharactersInString:@"-._~"];
      [set formUnionWithCharacterSet:[NSCharacterSet alphanumericCharacterSet]];[set release])
BENCH(scan, int value; [[NSScanner scannerWithString:@"12345"] scanInt:&value])
BENCH(scan_100k, NSScanner *scanner = [NSScanner scannerWithString:csv]; double value;
      while ([scanner scanDouble:&value])[scanner scanString:@"," intoString:NULL])
BENCH(regex_compile, KEEP([NSRegularExpression regularExpressionWithPattern:@"(\\w+)@(\\w+)"
                                                                    options:0
                                                                      error:NULL]))
BENCH(regex_match, KEEP([expression firstMatchInString:@"the quick fox"
                                               options:0
                                                 range:NSMakeRange(0, 13)]))
BENCH(regex_replace_100k, KEEP([expression stringByReplacingMatchesInString:words
                                                                    options:0
                                                                      range:ALL(words)
                                                               withTemplate:@"<$1>"]))
BENCH(url, NSURL *url = [NSURL URLWithString:address]; KEEP([url host]); KEEP([url path]))
BENCH(url_10k, KEEP([[NSURL URLWithString:long_address] query]))
BENCH(url_components, KEEP([[NSURLComponents componentsWithString:address] queryItems]))
BENCH(percent_encode_100k, KEEP([words stringByAddingPercentEncodingWithAllowedCharacters:
                                           [NSCharacterSet URLQueryAllowedCharacterSet]]))
BENCH(locale_separator,
      KEEP([[NSLocale localeWithLocaleIdentifier:@"de_DE"] objectForKey:NSLocaleDecimalSeparator]))
BENCH(zone_named, KEEP([NSTimeZone timeZoneWithName:@"America/New_York"]))
BENCH(zone_offset, KEEP([zone secondsFromGMTForDate:date]))
BENCH(date_add, KEEP([[date dateByAddingTimeInterval:i] compare:date]))
BENCH(calendar_components,
      KEEP([calendar components:NSYearCalendarUnit | NSMonthCalendarUnit | NSDayCalendarUnit
                       fromDate:date]))
BENCH(calendar_add, NSDateComponents *step = [NSDateComponents new]; [step setMonth:1];
      KEEP([calendar dateByAddingComponents:step toDate:date options:0]);[step release])
BENCH(date_format, KEEP([dates stringFromDate:date]))
BENCH(date_parse, KEEP([dates dateFromString:@"2023-11-14 22:13:20"]))
BENCH(date_formatter_new, NSDateFormatter *made = [NSDateFormatter new];
      [made setDateFormat:@"yyyy-MM-dd"]; KEEP([made stringFromDate:date]);[made release])
BENCH(number_format, KEEP([numbers stringFromNumber:[NSNumber numberWithDouble:1234.5]]))
BENCH(number_parse, KEEP([numbers numberFromString:@"1,234.5"]))

static void attribute(NSString *string)
{
    NSMutableAttributedString *text = [[NSMutableAttributedString alloc] initWithString:string];
    for (NSUInteger start = 0; start + 5 <= [string length]; start += 10)
        [text addAttribute:@"key" value:@"value" range:NSMakeRange(start, 5)];
    [text release];
}
BENCH(attributed, attribute(@"the quick brown fox"))
BENCH(attributed_100k, attribute(words))

static NSString *repeated(const char *text, NSUInteger length)
{
    return [@"" stringByPaddingToLength:length
                             withString:[NSString stringWithUTF8String:text]
                        startingAtIndex:0];
}

int main(int argc, char **argv)
{
    [NSAutoreleasePool new];
    words = repeated("the quick brown fox ", 100000);
    accented = repeated("th\xc3\xa9 quick br\xe4\xb8\x96wn fox ", 100000);
    chinese = repeated("\xe4\xb8\x96\xe7\x95\x8c\xe4\xbd\xa0\xe5\xa5\xbd\xef\xbc\x8c", 100000);
    phrase = repeated("  The quick brown fox ", 22);
    greeting = repeated("Gr\xc3\xbc\xc3\x9f Gott, Zo\xc3\xab", 14);
    draft = [phrase mutableCopy];
    csv = repeated("1234.5, 17, ", 100000);
    address = @"https://example.com:8080/a/b/c.html?x=1&y=2#top";
    long_address = [@"https://example.com/?" stringByAppendingString:repeated("key=value&", 10000)];
    date = [NSDate dateWithTimeIntervalSince1970:1700000000];
    zone = [NSTimeZone timeZoneWithName:@"America/New_York"];
    calendar = [[NSCalendar alloc] initWithCalendarIdentifier:NSGregorianCalendar];
    expression = [NSRegularExpression regularExpressionWithPattern:@"(f\\w+)" options:0 error:NULL];
    dates = [NSDateFormatter new];
    [dates setDateFormat:@"yyyy-MM-dd HH:mm:ss"];
    numbers = [NSNumberFormatter new];
    [numbers setFormatterBehavior:NSNumberFormatterBehavior10_4];
    [numbers setNumberStyle:NSNumberFormatterDecimalStyle];
    static const struct row rows[] = {
        ROW(append_format, 5000),
        ROW(mutable_length, 100000),
        ROW(mutable_insert, 5000),
        ROW(mutable_copy, 5000),
        ROW(get_characters, 20000),
        ROW(equal_literal, 20000),
        ROW(equal_short, 20000),
        ROW(trim, 5000),
        ROW(lowercase, 5000),
        ROW(lowercase_accented, 2000),
        ROW(capitalize, 2000),
        ROW(replace, 2000),
        ROW(to_data, 5000),
        ROW(from_utf8_accented, 5000),
        ROW(compare_accented, 2000),
        ROW(search_accented, 2000),
        ROW(search_chinese_100k, 2),
        ROW(search_backwards_100k, 2),
        ROW(split_accented_100k, 1),
        ROW(split_at_set_100k, 1),
        ROW(utf8_chinese_100k, 2),
        ROW(lines_100k, 2),
        ROW(compare_accented_100k, 2),
        ROW(compare_localized, 500),
        ROW(search_accented_100k, 2),
        ROW(search_caseless_100k, 2),
        ROW(uppercase_accented_100k, 2),
        ROW(normalize_100k, 1),
        ROW(encode_utf32_100k, 2),
        ROW(path, 2000),
        ROW(set_member, 20000),
        ROW(set_build, 20),
        ROW(scan, 2000),
        ROW(scan_100k, 1),
        ROW(regex_compile, 100),
        ROW(regex_match, 1000),
        ROW(regex_replace_100k, 1),
        ROW(url, 1000),
        ROW(url_10k, 20),
        ROW(url_components, 200),
        ROW(percent_encode_100k, 2),
        ROW(locale_separator, 100),
        ROW(zone_named, 1000),
        ROW(zone_offset, 5000),
        ROW(date_add, 10000),
        ROW(calendar_components, 500),
        ROW(calendar_add, 200),
        ROW(date_format, 500),
        ROW(date_parse, 200),
        ROW(date_formatter_new, 10),
        ROW(number_format, 500),
        ROW(number_parse, 500),
        ROW(attributed, 500),
        ROW(attributed_100k, 1),
    };
    return RUN_ROWS(rows, argc, argv);
}
