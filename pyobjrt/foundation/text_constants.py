"""The numeric constants of strings, regular expressions, calendars and formatters."""

NSDiacriticInsensitiveSearch = 128
NSWidthInsensitiveSearch = 256
NSForcedOrderingSearch = 512
NSRegularExpressionSearch = 1024

NSJapaneseEUCStringEncoding = 3
NSNonLossyASCIIStringEncoding = 7
NSShiftJISStringEncoding = 8
NSISOLatin2StringEncoding = 9
NSWindowsCP1251StringEncoding = 11
NSWindowsCP1252StringEncoding = 12
NSWindowsCP1253StringEncoding = 13
NSWindowsCP1254StringEncoding = 14
NSWindowsCP1250StringEncoding = 15
NSISO2022JPStringEncoding = 21
NSMacOSRomanStringEncoding = 30
NSUTF32StringEncoding = 0x8C000100
NSUTF32BigEndianStringEncoding = 0x98000100
NSUTF32LittleEndianStringEncoding = 0x9C000100

NSStringEncodingConversionAllowLossy = 1
NSStringEncodingConversionExternalRepresentation = 2

NSStringEnumerationByLines = 0
NSStringEnumerationByParagraphs = 1
NSStringEnumerationByComposedCharacterSequences = 2
NSStringEnumerationByWords = 3
NSStringEnumerationBySentences = 4
NSStringEnumerationReverse = 1 << 8
NSStringEnumerationSubstringNotRequired = 1 << 9
NSStringEnumerationLocalized = 1 << 10

NSAttributedStringEnumerationReverse = 1 << 1
NSAttributedStringEnumerationLongestEffectiveRangeNotRequired = 1 << 20

NSRegularExpressionCaseInsensitive = 1 << 0
NSRegularExpressionAllowCommentsAndWhitespace = 1 << 1
NSRegularExpressionIgnoreMetacharacters = 1 << 2
NSRegularExpressionDotMatchesLineSeparators = 1 << 3
NSRegularExpressionAnchorsMatchLines = 1 << 4
NSRegularExpressionUseUnixLineSeparators = 1 << 5
NSRegularExpressionUseUnicodeWordBoundaries = 1 << 6

NSMatchingReportProgress = 1 << 0
NSMatchingReportCompletion = 1 << 1
NSMatchingAnchored = 1 << 2
NSMatchingWithTransparentBounds = 1 << 3
NSMatchingWithoutAnchoringBounds = 1 << 4

NSMatchingProgress = 1 << 0
NSMatchingCompleted = 1 << 1
NSMatchingHitEnd = 1 << 2
NSMatchingRequiredEnd = 1 << 3
NSMatchingInternalError = 1 << 4

NSTextCheckingTypeOrthography = 1 << 0
NSTextCheckingTypeSpelling = 1 << 1
NSTextCheckingTypeGrammar = 1 << 2
NSTextCheckingTypeDate = 1 << 3
NSTextCheckingTypeAddress = 1 << 4
NSTextCheckingTypeLink = 1 << 5
NSTextCheckingTypeQuote = 1 << 6
NSTextCheckingTypeDash = 1 << 7
NSTextCheckingTypeReplacement = 1 << 8
NSTextCheckingTypeCorrection = 1 << 9
NSTextCheckingTypeRegularExpression = 1 << 10
NSTextCheckingTypePhoneNumber = 1 << 11
NSTextCheckingTypeTransitInformation = 1 << 12

NSLocaleLanguageDirectionUnknown = 0
NSLocaleLanguageDirectionLeftToRight = 1
NSLocaleLanguageDirectionRightToLeft = 2
NSLocaleLanguageDirectionTopToBottom = 3
NSLocaleLanguageDirectionBottomToTop = 4

NSTimeZoneNameStyleStandard = 0
NSTimeZoneNameStyleShortStandard = 1
NSTimeZoneNameStyleDaylightSaving = 2
NSTimeZoneNameStyleShortDaylightSaving = 3
NSTimeZoneNameStyleGeneric = 4
NSTimeZoneNameStyleShortGeneric = 5

NSCalendarUnitEra = 1 << 1
NSCalendarUnitYear = 1 << 2
NSCalendarUnitMonth = 1 << 3
NSCalendarUnitDay = 1 << 4
NSCalendarUnitHour = 1 << 5
NSCalendarUnitMinute = 1 << 6
NSCalendarUnitSecond = 1 << 7
NSCalendarUnitWeekday = 1 << 9
NSCalendarUnitWeekdayOrdinal = 1 << 10
NSCalendarUnitQuarter = 1 << 11
NSCalendarUnitWeekOfMonth = 1 << 12
NSCalendarUnitWeekOfYear = 1 << 13
NSCalendarUnitYearForWeekOfYear = 1 << 14
NSCalendarUnitNanosecond = 1 << 15
NSCalendarUnitDayOfYear = 1 << 16
NSCalendarUnitCalendar = 1 << 20
NSCalendarUnitTimeZone = 1 << 21

NSCalendarWrapComponents = 1 << 0
NSCalendarMatchStrictly = 1 << 1
NSCalendarSearchBackwards = 1 << 2
NSCalendarMatchPreviousTimePreservingSmallerUnits = 1 << 8
NSCalendarMatchNextTimePreservingSmallerUnits = 1 << 9
NSCalendarMatchNextTime = 1 << 10
NSCalendarMatchFirst = 1 << 12
NSCalendarMatchLast = 1 << 13

NSDateComponentUndefined = 2**63 - 1

NSFormattingContextUnknown = 0
NSFormattingContextDynamic = 1
NSFormattingContextStandalone = 2
NSFormattingContextListItem = 3
NSFormattingContextBeginningOfSentence = 4
NSFormattingContextMiddleOfSentence = 5

NSFormattingUnitStyleShort = 1
NSFormattingUnitStyleMedium = 2
NSFormattingUnitStyleLong = 3

NSDateFormatterNoStyle = 0
NSDateFormatterShortStyle = 1
NSDateFormatterMediumStyle = 2
NSDateFormatterLongStyle = 3
NSDateFormatterFullStyle = 4

NSISO8601DateFormatWithYear = 1 << 0
NSISO8601DateFormatWithMonth = 1 << 1
NSISO8601DateFormatWithWeekOfYear = 1 << 2
NSISO8601DateFormatWithDay = 1 << 4
NSISO8601DateFormatWithTime = 1 << 5
NSISO8601DateFormatWithTimeZone = 1 << 6
NSISO8601DateFormatWithSpaceBetweenDateAndTime = 1 << 7
NSISO8601DateFormatWithDashSeparatorInDate = 1 << 8
NSISO8601DateFormatWithColonSeparatorInTime = 1 << 9
NSISO8601DateFormatWithColonSeparatorInTimeZone = 1 << 10
NSISO8601DateFormatWithFractionalSeconds = 1 << 11
NSISO8601DateFormatWithFullDate = 275
NSISO8601DateFormatWithFullTime = 1632
NSISO8601DateFormatWithInternetDateTime = 1907

NSNumberFormatterNoStyle = 0
NSNumberFormatterDecimalStyle = 1
NSNumberFormatterCurrencyStyle = 2
NSNumberFormatterPercentStyle = 3
NSNumberFormatterScientificStyle = 4
NSNumberFormatterSpellOutStyle = 5
NSNumberFormatterOrdinalStyle = 6
NSNumberFormatterCurrencyISOCodeStyle = 8
NSNumberFormatterCurrencyPluralStyle = 9
NSNumberFormatterCurrencyAccountingStyle = 10

NSNumberFormatterPadBeforePrefix = 0
NSNumberFormatterPadAfterPrefix = 1
NSNumberFormatterPadBeforeSuffix = 2
NSNumberFormatterPadAfterSuffix = 3

NSNumberFormatterRoundCeiling = 0
NSNumberFormatterRoundFloor = 1
NSNumberFormatterRoundDown = 2
NSNumberFormatterRoundUp = 3
NSNumberFormatterRoundHalfEven = 4
NSNumberFormatterRoundHalfDown = 5
NSNumberFormatterRoundHalfUp = 6
