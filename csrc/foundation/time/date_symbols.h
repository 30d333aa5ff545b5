/* date_symbols.h: the names of eras, months, weekdays and quarters, which NSDateFormatter and
 * NSCalendar both give. The rows are fields of a record, whose detail is ICU's type. */
#ifndef FOUNDATION_DATE_SYMBOLS_H
#define FOUNDATION_DATE_SYMBOLS_H

#include <unicode/udat.h>

/* clang-format off */
#define DATE_SYMBOLS(X) \
    X(eraSymbols, OBJECT(NSArray), EraSymbols, UDAT_ERAS) \
    X(longEraSymbols, OBJECT(NSArray), LongEraSymbols, UDAT_ERA_NAMES) \
    X(monthSymbols, OBJECT(NSArray), MonthSymbols, UDAT_MONTHS) \
    X(shortMonthSymbols, OBJECT(NSArray), ShortMonthSymbols, UDAT_SHORT_MONTHS) \
    X(veryShortMonthSymbols, OBJECT(NSArray), VeryShortMonthSymbols, UDAT_NARROW_MONTHS) \
    X(standaloneMonthSymbols, OBJECT(NSArray), StandaloneMonthSymbols, UDAT_STANDALONE_MONTHS) \
    X(shortStandaloneMonthSymbols, OBJECT(NSArray), ShortStandaloneMonthSymbols, UDAT_STANDALONE_SHORT_MONTHS) \
    X(veryShortStandaloneMonthSymbols, OBJECT(NSArray), VeryShortStandaloneMonthSymbols, UDAT_STANDALONE_NARROW_MONTHS) \
    X(quarterSymbols, OBJECT(NSArray), QuarterSymbols, UDAT_QUARTERS) \
    X(shortQuarterSymbols, OBJECT(NSArray), ShortQuarterSymbols, UDAT_SHORT_QUARTERS) \
    X(standaloneQuarterSymbols, OBJECT(NSArray), StandaloneQuarterSymbols, UDAT_STANDALONE_QUARTERS) \
    X(shortStandaloneQuarterSymbols, OBJECT(NSArray), ShortStandaloneQuarterSymbols, UDAT_STANDALONE_SHORT_QUARTERS) \
    X(weekdaySymbols, OBJECT(NSArray), WeekdaySymbols, UDAT_WEEKDAYS) \
    X(shortWeekdaySymbols, OBJECT(NSArray), ShortWeekdaySymbols, UDAT_SHORT_WEEKDAYS) \
    X(veryShortWeekdaySymbols, OBJECT(NSArray), VeryShortWeekdaySymbols, UDAT_NARROW_WEEKDAYS) \
    X(standaloneWeekdaySymbols, OBJECT(NSArray), StandaloneWeekdaySymbols, UDAT_STANDALONE_WEEKDAYS) \
    X(shortStandaloneWeekdaySymbols, OBJECT(NSArray), ShortStandaloneWeekdaySymbols, UDAT_STANDALONE_SHORT_WEEKDAYS) \
    X(veryShortStandaloneWeekdaySymbols, OBJECT(NSArray), VeryShortStandaloneWeekdaySymbols, UDAT_STANDALONE_NARROW_WEEKDAYS) \
    X(AMSymbol, OBJECT(NSString), AMSymbol, UDAT_AM_PMS) \
    X(PMSymbol, OBJECT(NSString), PMSymbol, UDAT_AM_PMS)
/* clang-format on */

#endif
