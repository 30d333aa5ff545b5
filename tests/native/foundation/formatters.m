// Locales, and the formatters of dates and numbers.
// ENV: TZ=UTC
// ENV: LC_ALL=C.UTF-8
#import "_text.h"

static void test_locales(void)
{
    NSLocale *swiss = locale(@"de_CH@calendar=japanese");
    CHECK_TEXT(NSLocale.currentLocale.localeIdentifier, "en_US");
    CHECK_JOINED(NSLocale.preferredLanguages, "en-US");
    CHECK_JOINED(
        (@[
            swiss.languageCode, swiss.countryCode, swiss.currencyCode, swiss.decimalSeparator,
            swiss.calendarIdentifier, swiss.quotationBeginDelimiter.length ? @"quoted" : @""
        ]),
        "de|CH|CHF|.|japanese|quoted");
    CHECK(swiss.usesMetricSystem && !NSLocale.currentLocale.usesMetricSystem && !swiss.scriptCode);
    CHECK([swiss.exemplarCharacterSet characterIsMember:0xe4]);
    CHECK_TEXT([[swiss objectForKey:NSLocaleCalendar] calendarIdentifier], "japanese");
    CHECK_TEXT([swiss localizedStringForCountryCode:@"FR"], "Frankreich");
    CHECK_TEXT([locale(@"en") localizedStringForLocaleIdentifier:@"fr_CA"], "French (Canada)");
    CHECK_TEXT([locale(@"en") localizedStringForCurrencyCode:@"EUR"], "Euro");
    NSDictionary *components = [NSLocale componentsFromLocaleIdentifier:@"zh-Hant_TW@currency=USD"];
    CHECK_TEXT(components[NSLocaleScriptCode], "Hant");
    CHECK_TEXT([NSLocale localeIdentifierFromComponents:components], "zh_Hant_TW@currency=USD");
    CHECK_EQ([NSLocale characterDirectionForLanguage:@"ar"], NSLocaleLanguageDirectionRightToLeft);
    CHECK([NSLocale.ISOCountryCodes containsObject:@"JP"] &&
          [NSLocale.commonISOCurrencyCodes containsObject:@"JPY"]);
    CHECK_SAME(after_archiving(swiss), swiss);
}

static void test_dates(void)
{
    NSDate *date = [NSDate dateWithTimeIntervalSince1970:1700000000.25];
    NSDateFormatter *formatter = [NSDateFormatter new];
    CHECK_TEXT([formatter stringFromDate:date], "");
    formatter.dateFormat = @"yyyy-MM-dd'T'HH:mm:ss.SSSZ";
    CHECK_TEXT([formatter stringFromDate:date], "2023-11-14T22:13:20.250+0000");
    CHECK_SAME([formatter dateFromString:@"2023-11-14T23:13:20.250+0100"], date);
    CHECK_TEXT([formatter stringFromDate:date], "2023-11-14T22:13:20.250+0000");
    NSDate *no_date = nil;
    NSString *no_string = nil;
    CHECK(![formatter stringFromDate:no_date] && ![formatter dateFromString:no_string]);

    formatter.dateFormat = @"yyyy-MM-dd";
    CHECK(![formatter dateFromString:@"2023-02-30"] &&
          ![formatter dateFromString:@"2023-02-03 x"] && ![formatter dateFromString:@""]);
    formatter.lenient = YES;
    CHECK_TEXT([formatter dateFromString:@"2023-02-30"], "2023-03-02 00:00:00 +0000");
    formatter.dateFormat = @"h:mm a";
    CHECK_TEXT([formatter dateFromString:@"3:30 PM"], "2000-01-01 15:30:00 +0000");
    formatter.dateFormat = @"d MMM yy";
    CHECK_TEXT([formatter dateFromString:@"1 Jan 50"], "1950-01-01 00:00:00 +0000");

    formatter.dateStyle = NSDateFormatterLongStyle;
    CHECK_TEXT(formatter.dateFormat, "MMMM d, y");
    NSDateFormatter *copy = [formatter copy];
    formatter.locale = locale(@"fr_FR");
    formatter.timeZone = [NSTimeZone timeZoneWithName:@"Asia/Tokyo"];
    CHECK_TEXT([formatter stringFromDate:date], "15 novembre 2023");
    CHECK_TEXT([copy stringFromDate:date], "November 14, 2023");
    CHECK_JOINED((@[
                     @(copy.weekdaySymbols.count), copy.shortWeekdaySymbols[0],
                     copy.monthSymbols[0], copy.AMSymbol, copy.PMSymbol
                 ]),
                 "7|Sun|January|AM|PM");
    copy.PMSymbol = @"late";
    copy.shortWeekdaySymbols = [@"a b c d e f g" componentsSeparatedByString:@" "];
    copy.dateFormat = @"EEE a";
    CHECK_TEXT([copy stringFromDate:date], "c late");
    CHECK_TEXT([NSDateFormatter dateFormatFromTemplate:@"yMMMd" options:0 locale:locale(@"en_GB")],
               "d MMM y");
    CHECK_TEXT([NSDateFormatter localizedStringFromDate:date
                                              dateStyle:NSDateFormatterShortStyle
                                              timeStyle:NSDateFormatterNoStyle],
               "11/14/23");

    NSDateFormatter *restored = [NSKeyedUnarchiver
        unarchiveObjectWithData:[NSKeyedArchiver archivedDataWithRootObject:copy]];
    dispatch_apply(8, dispatch_get_global_queue(0, 0), ^(size_t i) {
        restored.lenient = i % 2;
        CHECK_TEXT([restored stringFromDate:date], "c late");
    });
}

static void test_iso_8601(void)
{
    NSDate *date = [NSDate dateWithTimeIntervalSince1970:1609459200.5];
    NSISO8601DateFormatter *formatter = [NSISO8601DateFormatter new];
    CHECK_TEXT([formatter stringFromDate:date], "2021-01-01T00:00:00Z");
    CHECK_TEXT([formatter dateFromString:@"2021-01-01T01:00:00+01:00"],
               "2021-01-01 00:00:00 +0000");
    CHECK(![formatter dateFromString:@"2021-01-01T00:00:00.5Z"] &&
          ![formatter dateFromString:@"2021-01-01"]);
    formatter.formatOptions |= NSISO8601DateFormatWithFractionalSeconds;
    formatter.timeZone = [NSTimeZone timeZoneForSecondsFromGMT:-3600];
    CHECK_TEXT([after_archiving(formatter) stringFromDate:date], "2020-12-31T23:00:00.500-01:00");
    formatter.formatOptions = NSISO8601DateFormatWithYear | NSISO8601DateFormatWithWeekOfYear |
                              NSISO8601DateFormatWithDay |
                              NSISO8601DateFormatWithDashSeparatorInDate;
    CHECK_TEXT([formatter stringFromDate:date], "2020-W53-04");
}

static NSNumberFormatter *styled(NSNumberFormatterStyle style)
{
    NSNumberFormatter *formatter = [NSNumberFormatter new];
    formatter.numberStyle = style;
    return formatter;
}

static void test_writing_numbers(void)
{
    static const char *const expected[] = {
        "1234",     "1,234.5",  "$1,234.50",
        "123,450%", "1.2345E3", "one thousand two hundred thirty-four point five"};
    for (NSUInteger style = 0; style < 6; style++)
        CHECK_TEXT([styled(style) stringFromNumber:@1234.5], expected[style]);
    CHECK_TEXT([NSNumberFormatter localizedStringFromNumber:@22
                                                numberStyle:NSNumberFormatterOrdinalStyle],
               "22nd");
    CHECK_TEXT([styled(NSNumberFormatterCurrencyAccountingStyle) stringFromNumber:@-1], "($1.00)");

    NSNumberFormatter *formatter = styled(NSNumberFormatterDecimalStyle);
    CHECK_TEXT([formatter stringFromNumber:@(ULLONG_MAX)], "18,446,744,073,709,551,615");
    CHECK_TEXT([formatter stringFromNumber:@(LLONG_MIN)], "-9,223,372,036,854,775,808");
    CHECK(formatter.maximumFractionDigits == 3 && formatter.usesGroupingSeparator);
    formatter.maximumFractionDigits = 1;
    formatter.roundingMode = NSNumberFormatterRoundUp;
    formatter.locale = locale(@"de_DE");
    CHECK_TEXT([formatter stringFromNumber:@1234.51], "1.234,6");
    formatter.minimumFractionDigits = 2;
    formatter.groupingSeparator = @"'";
    CHECK_TEXT([formatter stringFromNumber:@1234], "1'234,00");

    formatter = [NSNumberFormatter new];
    formatter.format = @"#,##0.0 m;none;(#,##0.0 m)";
    CHECK_JOINED((@[
                     [formatter stringFromNumber:@1000], [formatter stringFromNumber:@0],
                     [formatter stringFromNumber:@-2]
                 ]),
                 "1,000.0 m|none|(2.0 m)");
    formatter = [NSNumberFormatter new];
    formatter.multiplier = @0.001;
    formatter.maximumSignificantDigits = 2;
    formatter.usesSignificantDigits = YES;
    formatter.positiveSuffix = @"k";
    CHECK_TEXT([formatter stringFromNumber:@1250], "1.2k");
    CHECK_SAME([formatter numberFromString:@"3k"], @3000);
    formatter = styled(NSNumberFormatterCurrencyStyle);
    formatter.currencyCode = @"JPY";
    CHECK_TEXT([formatter stringFromNumber:@1234], "\u00a51,234");
}

static void test_reading_numbers(void)
{
    NSNumberFormatter *formatter = styled(NSNumberFormatterDecimalStyle);
    CHECK_SAME([formatter numberFromString:@" 1,234.5 "], @1234.5);
    CHECK_SAME([formatter numberFromString:@"9007199254740993"], @9007199254740993);
    CHECK_SAME([[NSNumberFormatter new] numberFromString:@"-12.25"], @-12.25);
    CHECK(![formatter numberFromString:@"12abc"] && ![formatter numberFromString:@""]);
    CHECK_SAME([styled(NSNumberFormatterPercentStyle) numberFromString:@"50%"], @0.5);
    CHECK_SAME([styled(NSNumberFormatterSpellOutStyle) numberFromString:@"forty-two"], @42);
    id value;
    NSRange range = NSMakeRange(1, 5);
    CHECK([formatter getObjectValue:&value forString:@"x12abc" range:&range error:NULL]);
    CHECK_RANGE(range, 1, 2);
    formatter.maximum = @10;
    formatter.allowsFloats = NO;
    NSString *complaint;
    CHECK(![formatter numberFromString:@"1.5"] && ![formatter getObjectValue:&value
                                                                   forString:@"11"
                                                            errorDescription:&complaint]);
    CHECK_TEXT(complaint, "The value \u201c11\u201d is invalid.");
}

int main(void)
{
    @autoreleasepool {
        test_locales();
        test_dates();
        test_iso_8601();
        test_writing_numbers();
        test_reading_numbers();
    }
}
