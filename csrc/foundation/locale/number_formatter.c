/* number_formatter.c: NSNumberFormatter. */
#include "formatter.h"

#include <Foundation/NSNumberFormatter.h>
#include <math.h>
#include <unicode/unum.h>

OBJCRT_DECLARE_CLASS(NSDecimalNumber);
OBJCRT_DECLARE_CLASS(NSNumberFormatter);

/* A field's detail says what it is to ICU, and whether a pattern sets it too. */
enum {
    ATTRIBUTE = 1 << 16,
    TEXT_ATTRIBUTE = 1 << 17,
    SYMBOL = 1 << 18,
    IN_PATTERN = 1 << 19,
    WHICH = 0xffff
};

/* They are given to ICU in this order. */
/* clang-format off */
#define FIELDS(X) \
    X(numberStyle, UNSIGNED, NumberStyle, 0) \
    X(locale, OBJECT(NSLocale), Locale, 0) \
    X(positiveFormat, OBJECT(NSString), PositiveFormat, 0) \
    X(negativeFormat, OBJECT(NSString), NegativeFormat, 0) \
    X(formattingContext, INTEGER, FormattingContext, 0) \
    X(formatterBehavior, UNSIGNED, FormatterBehavior, 0) \
    X(generatesDecimalNumbers, BOOLEAN, GeneratesDecimalNumbers, 0) \
    X(allowsFloats, BOOLEAN, AllowsFloats, 0) \
    X(partialStringValidationEnabled, FLAG(isPartialStringValidationEnabled), PartialStringValidationEnabled, 0) \
    X(minimum, OBJECT(NSNumber), Minimum, 0) \
    X(maximum, OBJECT(NSNumber), Maximum, 0) \
    X(multiplier, OBJECT(NSNumber), Multiplier, 0) \
    X(roundingIncrement, OBJECT(NSNumber), RoundingIncrement, 0) \
    X(zeroSymbol, OBJECT(NSString), ZeroSymbol, 0) \
    X(nilSymbol, OBJECT(NSString), NilSymbol, 0) \
    X(positiveInfinitySymbol, OBJECT(NSString), PositiveInfinitySymbol, 0) \
    X(negativeInfinitySymbol, OBJECT(NSString), NegativeInfinitySymbol, 0) \
    X(currencyCode, OBJECT(NSString), CurrencyCode, TEXT_ATTRIBUTE | UNUM_CURRENCY_CODE) \
    X(positivePrefix, OBJECT(NSString), PositivePrefix, IN_PATTERN | TEXT_ATTRIBUTE | UNUM_POSITIVE_PREFIX) \
    X(positiveSuffix, OBJECT(NSString), PositiveSuffix, IN_PATTERN | TEXT_ATTRIBUTE | UNUM_POSITIVE_SUFFIX) \
    X(negativePrefix, OBJECT(NSString), NegativePrefix, IN_PATTERN | TEXT_ATTRIBUTE | UNUM_NEGATIVE_PREFIX) \
    X(negativeSuffix, OBJECT(NSString), NegativeSuffix, IN_PATTERN | TEXT_ATTRIBUTE | UNUM_NEGATIVE_SUFFIX) \
    X(paddingCharacter, OBJECT(NSString), PaddingCharacter, TEXT_ATTRIBUTE | UNUM_PADDING_CHARACTER) \
    X(decimalSeparator, OBJECT(NSString), DecimalSeparator, SYMBOL | UNUM_DECIMAL_SEPARATOR_SYMBOL) \
    X(groupingSeparator, OBJECT(NSString), GroupingSeparator, SYMBOL | UNUM_GROUPING_SEPARATOR_SYMBOL) \
    X(currencyDecimalSeparator, OBJECT(NSString), CurrencyDecimalSeparator, SYMBOL | UNUM_MONETARY_SEPARATOR_SYMBOL) \
    X(currencyGroupingSeparator, OBJECT(NSString), CurrencyGroupingSeparator, SYMBOL | UNUM_MONETARY_GROUPING_SEPARATOR_SYMBOL) \
    X(currencySymbol, OBJECT(NSString), CurrencySymbol, SYMBOL | UNUM_CURRENCY_SYMBOL) \
    X(internationalCurrencySymbol, OBJECT(NSString), InternationalCurrencySymbol, SYMBOL | UNUM_INTL_CURRENCY_SYMBOL) \
    X(notANumberSymbol, OBJECT(NSString), NotANumberSymbol, SYMBOL | UNUM_NAN_SYMBOL) \
    X(percentSymbol, OBJECT(NSString), PercentSymbol, SYMBOL | UNUM_PERCENT_SYMBOL) \
    X(perMillSymbol, OBJECT(NSString), PerMillSymbol, SYMBOL | UNUM_PERMILL_SYMBOL) \
    X(minusSign, OBJECT(NSString), MinusSign, SYMBOL | UNUM_MINUS_SIGN_SYMBOL) \
    X(plusSign, OBJECT(NSString), PlusSign, SYMBOL | UNUM_PLUS_SIGN_SYMBOL) \
    X(exponentSymbol, OBJECT(NSString), ExponentSymbol, SYMBOL | UNUM_EXPONENTIAL_SYMBOL) \
    X(lenient, FLAG(isLenient), Lenient, ATTRIBUTE | UNUM_LENIENT_PARSE) \
    X(alwaysShowsDecimalSeparator, BOOLEAN, AlwaysShowsDecimalSeparator, ATTRIBUTE | UNUM_DECIMAL_ALWAYS_SHOWN) \
    X(usesGroupingSeparator, BOOLEAN, UsesGroupingSeparator, IN_PATTERN | ATTRIBUTE | UNUM_GROUPING_USED) \
    X(groupingSize, UNSIGNED, GroupingSize, IN_PATTERN | ATTRIBUTE | UNUM_GROUPING_SIZE) \
    X(secondaryGroupingSize, UNSIGNED, SecondaryGroupingSize, IN_PATTERN | ATTRIBUTE | UNUM_SECONDARY_GROUPING_SIZE) \
    X(formatWidth, UNSIGNED, FormatWidth, ATTRIBUTE | UNUM_FORMAT_WIDTH) \
    X(paddingPosition, UNSIGNED, PaddingPosition, ATTRIBUTE | UNUM_PADDING_POSITION) \
    X(roundingMode, UNSIGNED, RoundingMode, ATTRIBUTE | UNUM_ROUNDING_MODE) \
    X(minimumIntegerDigits, UNSIGNED, MinimumIntegerDigits, IN_PATTERN | ATTRIBUTE | UNUM_MIN_INTEGER_DIGITS) \
    X(maximumIntegerDigits, UNSIGNED, MaximumIntegerDigits, IN_PATTERN | ATTRIBUTE | UNUM_MAX_INTEGER_DIGITS) \
    X(minimumFractionDigits, UNSIGNED, MinimumFractionDigits, IN_PATTERN | ATTRIBUTE | UNUM_MIN_FRACTION_DIGITS) \
    X(maximumFractionDigits, UNSIGNED, MaximumFractionDigits, IN_PATTERN | ATTRIBUTE | UNUM_MAX_FRACTION_DIGITS) \
    X(minimumSignificantDigits, UNSIGNED, MinimumSignificantDigits, IN_PATTERN | ATTRIBUTE | UNUM_MIN_SIGNIFICANT_DIGITS) \
    X(maximumSignificantDigits, UNSIGNED, MaximumSignificantDigits, IN_PATTERN | ATTRIBUTE | UNUM_MAX_SIGNIFICANT_DIGITS) \
    X(usesSignificantDigits, BOOLEAN, UsesSignificantDigits, IN_PATTERN | ATTRIBUTE | UNUM_SIGNIFICANT_DIGITS_USED)
/* clang-format on */

static void *open_format(void *self);
static id default_setting(id self, int field);
static void clear_outdated(id self, SEL cmd, int field, id value);

static void close_format(void *format)
{
    if (format)
        ICU(unum_close)(format);
}

DEFINE_RECORD(NSNumberFormatter, FIELDS, .fallback = default_setting, .will_set = clear_outdated,
              .handle = {open_format, close_format});
FIELDS(FIELD_ACCESSORS)

/* Settings. */

static void clear(id self, int field)
{
    if (record_constant(self, field))
        record_set(self, NULL, &record_type, field, nil);
}

/* Of two settings that disagree, the later holds. */
static void clear_outdated(id self, SEL cmd, int field, id value)
{
    if (!value)
        return;
    if (field == FIELD_numberStyle) {
        clear(self, FIELD_positiveFormat);
        clear(self, FIELD_negativeFormat);
    }
    for (int other = 0; field == FIELD_positiveFormat && other < FIELD_COUNT; other++) {
        if (fields[other].detail & IN_PATTERN)
            clear(self, other);
    }
    bool is_minimum = field == FIELD_minimumIntegerDigits || field == FIELD_minimumFractionDigits ||
                      field == FIELD_minimumSignificantDigits;
    if (is_minimum && UNBOX_INTEGER(record_get(self, field + 1)) < UNBOX_INTEGER(value))
        clear(self, field + 1);
}

static id pattern_part(UNumberFormat *format, bool is_negative)
{
    id pattern = ICU_STRING(ICU(unum_toPattern)(format, false, out, capacity, &status));
    id parts = SEND(id, pattern, "componentsSeparatedByString:", OBJCRT_STRING(";"));
    return is_negative ? SEND(id, parts, "lastObject") : SEND(id, parts, "firstObject");
}

static id default_setting(id self, int field)
{
    switch (field) {
    case FIELD_locale:
        return locale_current();
    case FIELD_formatterBehavior:
        return box_integer(FORMATTER_BEHAVIOR);
    case FIELD_allowsFloats:
        return box_boolean(true);
    case FIELD_roundingIncrement:
        return box_integer(0);
    case FIELD_nilSymbol:
        return OBJCRT_STRING("");
    case FIELD_positiveInfinitySymbol:
        return OBJCRT_STRING("+∞");
    case FIELD_negativeInfinitySymbol:
        return OBJCRT_STRING("-∞");
    default:
        if (!fields[field].detail && field != FIELD_positiveFormat && field != FIELD_negativeFormat)
            return nil;
    }
    int detail = fields[field].detail, which = detail & WHICH;
    LEASE(format, record_lease(self, &record_type));
    if (detail & ATTRIBUTE) {
        int32_t value = ICU(unum_getAttribute)(format, which);
        return box_integer(value >= 0                                ? value
                           : field == FIELD_minimumSignificantDigits ? 1
                           : field == FIELD_maximumSignificantDigits ? 6
                                                                     : 0);
    }
    if (detail & SYMBOL)
        return ICU_STRING(ICU(unum_getSymbol)(format, which, out, capacity, &status));
    if (detail & TEXT_ATTRIBUTE)
        return ICU_STRING(ICU(unum_getTextAttribute)(format, which, out, capacity, &status));
    return pattern_part(format, field == FIELD_negativeFormat);
}

/* ICU would take any of these past 999 as an error, or as a very long string. */
static int32_t attribute_value(int field, NSUInteger value)
{
    NSUInteger limit = field == FIELD_roundingMode      ? UNUM_ROUND_HALFUP
                       : field == FIELD_paddingPosition ? UNUM_PAD_AFTER_SUFFIX
                                                        : 999;
    return (int32_t)MIN(value, limit);
}

static void apply_setting(UNumberFormat *format, int field, id value)
{
    int detail = fields[field].detail, which = detail & WHICH;
    if (detail & ATTRIBUTE) {
        ICU(unum_setAttribute)(format, which, attribute_value(field, UNBOX_INTEGER(value)));
        return;
    }
    UTF16_OF(text, value);
    UErrorCode status = U_ZERO_ERROR;
    if (detail & SYMBOL) {
        ICU(unum_setSymbol)(format, which, text.at, text.length, &status);
    } else if (field != FIELD_currencyCode) {
        ICU(unum_setTextAttribute)(format, which, text.at, text.length, &status);
    } else if (text.length == 3) { /* ICU reads this one up to a NUL */
        UChar code[] = {text.at[0], text.at[1], text.at[2], 0};
        ICU(unum_setTextAttribute)(format, which, code, 3, &status);
    }
}

static void apply_pattern(id self, UNumberFormat *format, bool has_style)
{
    id positive = record_get(self, FIELD_positiveFormat),
       negative = record_get(self, FIELD_negativeFormat);
    if (!positive && !negative && has_style)
        return;
    bool is_plain = !positive && !has_style;
    positive = positive ? positive : is_plain ? OBJCRT_STRING("0") : pattern_part(format, false);
    OBJCRT_OWNED id pattern =
        objcrt_string_new_format(negative ? "%@;%@" : "%@", positive, negative);
    UTF16_OF(units, pattern);
    UErrorCode status = U_ZERO_ERROR;
    ICU(unum_applyPattern)(format, false, units.at, units.length, NULL, &status);
    if (is_plain)
        ICU(unum_setAttribute)(format, UNUM_MAX_INTEGER_DIGITS, 42);
}

static void close_unfinished(UNumberFormat **format)
{
    close_format(*format);
}

static void *open_format(void *self)
{
    static const UNumberFormatStyle styles[] = {UNUM_DECIMAL,
                                                UNUM_DECIMAL,
                                                UNUM_CURRENCY,
                                                UNUM_PERCENT,
                                                UNUM_SCIENTIFIC,
                                                UNUM_SPELLOUT,
                                                UNUM_ORDINAL,
                                                UNUM_DECIMAL,
                                                UNUM_CURRENCY_ISO,
                                                UNUM_CURRENCY_PLURAL,
                                                UNUM_CURRENCY_ACCOUNTING};
    NSNumberFormatterStyle style = get_numberStyle(self, NULL);
    style = style <= NSNumberFormatterCurrencyAccountingStyle ? style : NSNumberFormatterNoStyle;
    struct locale_name name = locale_name(get_locale(self, NULL));
    OBJCRT_CLEANUP(close_unfinished)
    UNumberFormat *format =
        ICU_CHECKED("opening a number format",
                    ICU(unum_open)(styles[style], NULL, 0, name.text, NULL, &status));
    bool is_in_words =
        style == NSNumberFormatterSpellOutStyle || style == NSNumberFormatterOrdinalStyle;
    if (!is_in_words)
        apply_pattern(self, format, style != NSNumberFormatterNoStyle);
    ICU(unum_setAttribute)(format, UNUM_LENIENT_PARSE, false);
    for (int field = FIELD_currencyCode; field < FIELD_COUNT; field++) {
        id value = record_get(self, field);
        if (value)
            apply_setting(format, field, value);
    }
    if (ICU(unum_getAttribute)(format, UNUM_GROUPING_USED) > 0 &&
        ICU(unum_getAttribute)(format, UNUM_GROUPING_SIZE) <= 0)
        ICU(unum_setAttribute)(format, UNUM_GROUPING_SIZE, 3);
    if (get_multiplier(self, NULL)) /* it is applied here, since it need not be whole */
        ICU(unum_setAttribute)(format, UNUM_MULTIPLIER, 1);
    double increment = SEND(double, get_roundingIncrement(self, NULL), "doubleValue");
    if (increment > 0 && isfinite(increment))
        ICU(unum_setDoubleAttribute)(format, UNUM_ROUNDING_INCREMENT, increment);
    UErrorCode status = U_ZERO_ERROR;
    ICU(unum_setContext)(format, icu_capitalization(get_formattingContext(self, NULL)), &status);
    UNumberFormat *finished = format;
    format = NULL;
    return finished;
}

/* "positive", "positive;negative" or "positive;zero;negative". */
static void set_format(id self, SEL cmd, id pattern)
{
    require_family(self, cmd, pattern, OBJCRT_FAMILY_STRING);
    OBJCRT_ITEMS(parts, SEND(id, pattern, "componentsSeparatedByString:", OBJCRT_STRING(";")));
    set_positiveFormat(self, cmd, parts.count ? parts.at[0] : nil);
    set_zeroSymbol(self, cmd, parts.count > 2 ? parts.at[1] : nil);
    set_negativeFormat(self, cmd, parts.count > 1 ? parts.at[parts.count - 1] : nil);
}

/* Writing. */

static id formatter_string(id self, SEL cmd, id number)
{
    if (!is_in_family(number, OBJCRT_FAMILY_NUMBER))
        return nil;
    double real = SEND(double, number, "doubleValue");
    id multiplier = record_get(self, FIELD_multiplier);
    id special = real == 0     ? record_get(self, FIELD_zeroSymbol)
                 : isinf(real) ? (real > 0 ? get_positiveInfinitySymbol
                                           : get_negativeInfinitySymbol)(self, cmd)
                               : nil;
    if (special)
        return special;
    char type = objcrt_number_type(number);
    LEASE(format, record_lease(self, &record_type));
    if (multiplier || isnan(real) ||
        ((type == 'd' || type == 'f') && !is_instance_of(number, OBJCRT_CLASS(NSDecimalNumber)))) {
        real *= multiplier ? SEND(double, multiplier, "doubleValue") : 1;
        return ICU_STRING(ICU(unum_formatDouble)(format, real, out, capacity, NULL, &status));
    }
    if (type != 'd' && real < 9e18) {
        long long whole = SEND(long long, number, "longLongValue");
        return ICU_STRING(ICU(unum_formatInt64)(format, whole, out, capacity, NULL, &status));
    }
    OBJCRT_UTF8(digits, SEND(id, number, "stringValue"));
    return ICU_STRING(
        ICU(unum_formatDecimal)(format, digits.bytes, digits.length, out, capacity, NULL, &status));
}

static id formatter_string_for_value(id self, SEL cmd, id value)
{
    return value ? formatter_string(self, cmd, value) : get_nilSymbol(self, cmd);
}

static id get_format(id self, SEL cmd)
{
    return objc_autorelease(objcrt_string_new_format("%@;%@;%@", get_positiveFormat(self, cmd),
                                                     formatter_string(self, cmd, box_integer(0)),
                                                     get_negativeFormat(self, cmd)));
}

/* Reading. */

/* From ICU's form of a decimal, such as "-12.5" or "1E+3". */
static id number_from_digits(id self, SEL cmd, const char *digits)
{
    id multiplier = record_get(self, FIELD_multiplier);
    if (!multiplier && UNBOX_BOOLEAN(record_get(self, FIELD_generatesDecimalNumbers)))
        return SEND(id, OBJCRT_CLASS(NSDecimalNumber),
                    "decimalNumberWithString:", string_from_span(span_of_ascii(digits)));
    span text = span_of_ascii(digits);
    long long whole;
    double real;
    if (!span_read_real(text, '.', &real)) /* ICU spells out infinity and NaN */
        real = strtod_l(digits, NULL, text_locale());
    if (!multiplier && span_read_integer(text, &whole) == text.length && (double)whole == real)
        return box_integer(whole);
    real /= multiplier ? SEND(double, multiplier, "doubleValue") : 1;
    return real == trunc(real) && fabs(real) < 0x1p53 ? box_integer((NSInteger)real)
                                                      : box_real(real);
}

static id parse(id self, SEL cmd, span text, size_t *used)
{
    id zero = record_get(self, FIELD_zeroSymbol);
    *used = text.length;
    if (zero && objcrt_equal(zero, string_from_span(text)))
        return box_integer(0);
    size_t start = 0;
    span_accept_many(text, &start, " \t");
    UTF16(units, text);
    LEASE(format, record_lease(self, &record_type));
    int32_t capacity = (int32_t)MIN(text.length + 64, (size_t)MAX_LENGTH),
            position = (int32_t)start;
    FREED char *digits = allocate(capacity + 1ul, 1);
    UErrorCode status = U_ZERO_ERROR;
    ICU(unum_parseDecimal)(format, units.at, units.length, &position, digits, capacity, &status);
    if (U_FAILURE(status) || (size_t)position == start)
        return nil;
    *used = position;
    id number = number_from_digits(self, cmd, digits);
    id minimum = record_get(self, FIELD_minimum), maximum = record_get(self, FIELD_maximum);
    id allows_floats = record_get(self, FIELD_allowsFloats);
    double real = SEND(double, number, "doubleValue");
    bool is_refused = (allows_floats && !UNBOX_BOOLEAN(allows_floats) && real != trunc(real)) ||
                      (minimum && SEND(NSInteger, number, "compare:", minimum) < 0) ||
                      (maximum && SEND(NSInteger, number, "compare:", maximum) > 0);
    return is_refused ? nil : number;
}

DEFINE_FORMATTER(parse)

static BOOL formatter_accepts_partial(id self, SEL cmd, id string, id *replacement, id *complaint)
{
    return !get_partialStringValidationEnabled(self, cmd) || !SEND(NSUInteger, string, "length") ||
           formatter_get_value(self, cmd, NULL, string, complaint);
}

static id localized_string(id cls, SEL cmd, id number, NSNumberFormatterStyle style)
{
    OBJCRT_OWNED id formatter = instance_new(OBJCRT_CLASS(NSNumberFormatter), 0);
    set_numberStyle(formatter, cmd, style);
    return formatter_string(formatter, cmd, number);
}

#define get_hasThousandSeparators get_usesGroupingSeparator
#define set_hasThousandSeparators set_usesGroupingSeparator
#define get_thousandSeparator get_groupingSeparator
#define set_thousandSeparator set_groupingSeparator

/* clang-format off */
#define OLDER_NAMES(X) \
    X(format, OBJECT(NSString), Format) \
    X(hasThousandSeparators, BOOLEAN, HasThousandSeparators) \
    X(thousandSeparator, OBJECT(NSString), ThousandSeparator)
/* clang-format on */

OBJCRT_DEFINE_CLASS(NSNumberFormatter, NSFormatter, RECORD_SIZE,
    (.methods = OBJCRT_METHODS(
         FIELDS(FIELD_METHODS)
         OLDER_NAMES(FIELD_METHODS)
         METHOD("stringFromNumber:", "@@:@", formatter_string),
         METHOD("stringForObjectValue:", "@@:@", formatter_string_for_value),
         METHOD("numberFromString:", "@@:@", formatter_parse),
         METHOD("isPartialStringValid:newEditingString:errorDescription:", "c@:@^@^@", formatter_accepts_partial, .out = ARG(3) | ARG(4)),
         FORMATTER_METHODS),
     .properties = OBJCRT_PROPERTIES(FIELDS(FIELD_PROPERTY) OLDER_NAMES(FIELD_PROPERTY))),
    (.methods = OBJCRT_METHODS(
         METHOD("defaultFormatterBehavior", "Q@:", formatter_default_behavior, .leaf = true),
         METHOD("setDefaultFormatterBehavior:", "v@:Q", method_nothing, .leaf = true),
         METHOD("localizedStringFromNumber:numberStyle:", "@@:@Q", localized_string))));
