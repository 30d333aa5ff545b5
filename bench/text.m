/* text.m: text and time, small and large. It compiles against GNUstep Base with gcc too, so it has
 * no blocks, ARC or literals. */
#import <Foundation/Foundation.h>

#include "rows.h"

static NSString *words, *accented, *csv, *address, *long_address;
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
