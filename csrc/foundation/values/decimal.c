/* decimal.c: NSDecimal, a 128-bit mantissa times a power of ten.
 *
 * Each operation is worked out exactly in a wider integer, and then rounded once to fit. */
#include "decimal.h"

#include <math.h>
#include <stdio.h>

typedef unsigned __int128 uint128;

enum {
    MIN_EXPONENT = -128,
    MAX_EXPONENT = 127,
    SURE_DIGITS = 38, /* that a mantissa can always hold */
    WORD_DIGITS = 19,
    LIMBS = 5,
    MAX_SCALING = 55, /* digits that a wide integer has room for, beyond a mantissa's 39 */
};

/* A value on its way to becoming a decimal. */
struct wide {
    uint64_t limbs[LIMBS]; /* the lowest first */
    long exponent;
    bool is_negative;
};

static uint64_t power_of_ten(long digits)
{
    uint64_t power = 1;
    while (digits-- > 0)
        power *= 10;
    return power;
}

static struct wide widen(const NSDecimal *decimal)
{
    struct wide wide = {.exponent = decimal->_exponent, .is_negative = decimal->_isNegative};
    for (int i = 0; i < decimal->_length && i < NSDecimalMaxSize; i++)
        wide.limbs[i / 4] |= (uint64_t)decimal->_mantissa[i] << 16 * (i % 4);
    return wide;
}

static int length_of(const struct wide *wide)
{
    int length = LIMBS;
    while (length && !wide->limbs[length - 1])
        length--;
    return length;
}

static uint128 mantissa_of(const struct wide *wide)
{
    return (uint128)wide->limbs[1] << 64 | wide->limbs[0];
}

static void multiply_add(struct wide *wide, uint64_t factor, uint64_t addend)
{
    uint128 carry = addend;
    for (int i = 0; i < LIMBS; i++, carry >>= 64) {
        carry += (uint128)wide->limbs[i] * factor;
        wide->limbs[i] = (uint64_t)carry;
    }
}

/* Returns the remainder. */
static inline uint64_t divide(struct wide *wide, uint64_t divisor)
{
    uint64_t rest = 0;
    for (int i = length_of(wide) - 1; i >= 0; i--) {
        uint64_t limb = wide->limbs[i];
        wide->limbs[i] = rest ? (uint64_t)(((uint128)rest << 64 | limb) / divisor) : limb / divisor;
        rest = limb - wide->limbs[i] * divisor;
    }
    return rest;
}

static int compare_sizes(const struct wide *a, const struct wide *b)
{
    for (int i = LIMBS - 1; i >= 0; i--) {
        if (a->limbs[i] != b->limbs[i])
            return a->limbs[i] > b->limbs[i] ? 1 : -1;
    }
    return 0;
}

/* To subtract, `a` must be the larger. */
static void add_sizes(struct wide *a, const struct wide *b, bool subtracts)
{
    uint128 carry = subtracts;
    for (int i = 0; i < LIMBS; i++, carry >>= 64) {
        carry += (uint128)a->limbs[i] + (subtracts ? ~b->limbs[i] : b->limbs[i]);
        a->limbs[i] = (uint64_t)carry;
    }
}

/* The same value, with more digits. */
static void scale_up(struct wide *wide, long digits)
{
    wide->exponent -= digits;
    for (; digits > 0; digits -= WORD_DIGITS)
        multiply_add(wide, power_of_ten(MIN(digits, (long)WORD_DIGITS)), 0);
}

/* What has been cut off a value: its first digit, and whether any after that was not zero. */
struct tail {
    unsigned first;
    bool has_more;
};

static void cut_digits(struct wide *wide, long digits, struct tail *tail)
{
    if (digits <= 0)
        return;
    wide->exponent += digits;
    tail->has_more |= tail->first != 0;
    for (digits--; digits > 0 && length_of(wide); digits -= WORD_DIGITS)
        tail->has_more |= divide(wide, power_of_ten(MIN(digits, (long)WORD_DIGITS))) != 0;
    tail->first = (unsigned)divide(wide, 10);
}

static bool rounds_away(const struct wide *wide, struct tail tail, NSRoundingMode mode)
{
    if (mode == NSRoundDown || mode == NSRoundUp)
        return (tail.first || tail.has_more) && wide->is_negative == (mode == NSRoundDown);
    bool is_tie = tail.first == 5 && !tail.has_more;
    return is_tie && mode == NSRoundBankers ? wide->limbs[0] & 1 : tail.first >= 5;
}

static void store(NSDecimal *result, const struct wide *wide, bool is_compact)
{
    *result = (NSDecimal){._isCompact = is_compact};
    for (uint128 mantissa = mantissa_of(wide); mantissa; mantissa >>= 16)
        result->_mantissa[result->_length++] = (unsigned short)mantissa;
    result->_exponent = result->_length ? (int)wide->exponent : 0;
    result->_isNegative = result->_length && wide->is_negative;
}

static NSCalculationError fail(NSDecimal *result, NSCalculationError error)
{
    *result = DECIMAL_NAN;
    return error;
}

/* Rounds off the digits that do not fit, and any below 10 to the power of `lowest`. */
static NSCalculationError narrow(NSDecimal *result, struct wide wide, long lowest,
                                 NSRoundingMode mode)
{
    bool is_exact = true;
    do {
        struct tail tail = {0};
        cut_digits(&wide, MAX(lowest, (long)MIN_EXPONENT) - wide.exponent, &tail);
        while (length_of(&wide) > 2)
            cut_digits(&wide, length_of(&wide) > 3 ? WORD_DIGITS : 1, &tail);
        is_exact &= !tail.first && !tail.has_more;
        if (rounds_away(&wide, tail, mode))
            multiply_add(&wide, 1, 1);
    } while (length_of(&wide) > 2);

    if (!length_of(&wide) && !is_exact && lowest < MIN_EXPONENT)
        return fail(result, NSCalculationUnderflow);
    for (struct wide shorter = wide; length_of(&wide) && wide.exponent < MAX_EXPONENT &&
                                     !(wide.limbs[0] & 1) && divide(&shorter, 10) == 0;
         wide = shorter)
        shorter.exponent++;
    if (length_of(&wide) && wide.exponent > MAX_EXPONENT) {
        scale_up(&wide, MIN(wide.exponent - MAX_EXPONENT, (long)MAX_SCALING));
        if (length_of(&wide) > 2)
            return fail(result, NSCalculationOverflow);
    }
    store(result, &wide, true);
    return is_exact ? NSCalculationNoError : NSCalculationLossOfPrecision;
}

static NSCalculationError fit(NSDecimal *result, struct wide wide, NSRoundingMode mode)
{
    return narrow(result, wide, LONG_MIN, mode);
}

/* Gives both one exponent. If they are too far apart, the lesser is cut short and left odd, which
 * is enough for the result to compare and round as it should. */
static void align(struct wide *a, struct wide *b)
{
    struct wide *high = a->exponent > b->exponent ? a : b, *low = high == a ? b : a;
    if (!length_of(high))
        high->exponent = low->exponent;
    scale_up(high, MIN(high->exponent - low->exponent, (long)MAX_SCALING));
    struct tail tail = {0};
    cut_digits(low, high->exponent - low->exponent, &tail);
    low->limbs[0] |= tail.first || tail.has_more;
}

void NSDecimalCopy(NSDecimal *destination, const NSDecimal *source)
{
    *destination = *source;
}

void NSDecimalCompact(NSDecimal *number)
{
    if (!NSDecimalIsNotANumber(number))
        fit(number, widen(number), NSRoundPlain);
}

NSComparisonResult NSDecimalCompare(const NSDecimal *left, const NSDecimal *right)
{
    if (NSDecimalIsNotANumber(left) || NSDecimalIsNotANumber(right))
        return NSDecimalIsNotANumber(right) - NSDecimalIsNotANumber(left);
    struct wide a = widen(left), b = widen(right);
    if (a.is_negative != b.is_negative)
        return a.is_negative ? NSOrderedAscending : NSOrderedDescending;
    align(&a, &b);
    return a.is_negative ? compare_sizes(&b, &a) : compare_sizes(&a, &b);
}

void NSDecimalRound(NSDecimal *result, const NSDecimal *number, NSInteger scale,
                    NSRoundingMode mode)
{
    if (NSDecimalIsNotANumber(number) || scale >= -MIN_EXPONENT)
        *result = *number;
    else
        narrow(result, widen(number), -MAX(scale, (NSInteger)SHRT_MIN), mode);
}

NSCalculationError NSDecimalNormalize(NSDecimal *first, NSDecimal *second, NSRoundingMode mode)
{
    if (NSDecimalIsNotANumber(first) || NSDecimalIsNotANumber(second))
        return NSCalculationOverflow;
    NSDecimal *high = first->_exponent > second->_exponent ? first : second;
    NSDecimal *low = high == first ? second : first;
    struct wide raised = widen(high), lowered = widen(low);
    for (struct wide longer = raised; raised.exponent > lowered.exponent; raised = longer) {
        scale_up(&longer, 1);
        if (length_of(&longer) > 2)
            break;
    }
    struct tail tail = {0};
    cut_digits(&lowered, raised.exponent - lowered.exponent, &tail);
    multiply_add(&lowered, 1, rounds_away(&lowered, tail, mode));
    store(high, &raised, false);
    store(low, &lowered, false);
    high->_exponent = low->_exponent = (int)raised.exponent;
    return tail.first || tail.has_more ? NSCalculationLossOfPrecision : NSCalculationNoError;
}

static NSCalculationError add(NSDecimal *result, const NSDecimal *left, const NSDecimal *right,
                              bool subtracts, NSRoundingMode mode)
{
    if (NSDecimalIsNotANumber(left) || NSDecimalIsNotANumber(right))
        return fail(result, NSCalculationOverflow);
    struct wide a = widen(left), b = widen(right);
    b.is_negative ^= subtracts;
    align(&a, &b);
    struct wide *larger = compare_sizes(&a, &b) >= 0 ? &a : &b;
    add_sizes(larger, larger == &a ? &b : &a, a.is_negative != b.is_negative);
    return fit(result, *larger, mode);
}

NSCalculationError NSDecimalAdd(NSDecimal *result, const NSDecimal *left, const NSDecimal *right,
                                NSRoundingMode mode)
{
    return add(result, left, right, false, mode);
}

NSCalculationError NSDecimalSubtract(NSDecimal *result, const NSDecimal *left,
                                     const NSDecimal *right, NSRoundingMode mode)
{
    return add(result, left, right, true, mode);
}

NSCalculationError NSDecimalMultiply(NSDecimal *result, const NSDecimal *left,
                                     const NSDecimal *right, NSRoundingMode mode)
{
    if (NSDecimalIsNotANumber(left) || NSDecimalIsNotANumber(right))
        return fail(result, NSCalculationOverflow);
    struct wide product = widen(left), b = widen(right);
    struct wide upper = {.limbs = {0, product.limbs[0], product.limbs[1]}};
    multiply_add(&product, b.limbs[0], 0);
    multiply_add(&upper, b.limbs[1], 0);
    add_sizes(&product, &upper, false);
    product.exponent += b.exponent;
    product.is_negative ^= b.is_negative;
    return fit(result, product, mode);
}

static int count_digits(uint128 mantissa)
{
    int digits = 1;
    for (uint128 bound = 10; digits <= SURE_DIGITS && mantissa >= bound; bound *= 10)
        digits++;
    return digits;
}

/* Returns whether anything was left over. */
static bool divide_by_mantissa(struct wide *wide, uint128 divisor)
{
    if (divisor <= UINT64_MAX)
        return divide(wide, (uint64_t)divisor) != 0;
    uint128 rest = 0;
    for (int bit = 64 * length_of(wide) - 1; bit >= 0; bit--) {
        uint64_t *limb = &wide->limbs[bit / 64], mask = 1ULL << bit % 64;
        bool overflows = rest >> 127;
        rest = rest << 1 | ((*limb & mask) != 0);
        *limb &= ~mask;
        if (overflows || rest >= divisor) {
            rest -= divisor;
            *limb |= mask;
        }
    }
    return rest != 0;
}

/* As on Apple, a quotient that does not end is cut off, and that is no error. */
NSCalculationError NSDecimalDivide(NSDecimal *result, const NSDecimal *left, const NSDecimal *right,
                                   NSRoundingMode mode)
{
    if (NSDecimalIsNotANumber(left) || NSDecimalIsNotANumber(right))
        return fail(result, NSCalculationOverflow);
    struct wide quotient = widen(left), b = widen(right);
    if (!length_of(&b))
        return fail(result, NSCalculationDivideByZero);
    /* This gives a quotient of 39 or 40 digits. */
    scale_up(&quotient, SURE_DIGITS + 1 + count_digits(mantissa_of(&b)) -
                            count_digits(mantissa_of(&quotient)));
    struct tail tail = {0, divide_by_mantissa(&quotient, mantissa_of(&b))};
    quotient.exponent -= b.exponent;
    quotient.is_negative ^= b.is_negative;
    while (length_of(&quotient) > 2 ||
           ((tail.first || tail.has_more) && count_digits(mantissa_of(&quotient)) > SURE_DIGITS))
        cut_digits(&quotient, 1, &tail);
    return fit(result, quotient, mode);
}

NSCalculationError NSDecimalPower(NSDecimal *result, const NSDecimal *number, NSUInteger power,
                                  NSRoundingMode mode)
{
    if (NSDecimalIsNotANumber(number))
        return fail(result, NSCalculationOverflow);
    NSDecimal square = *number, product = decimal_with_parts(1, 0, false);
    NSCalculationError worst = NSCalculationNoError;
    for (; power && worst <= NSCalculationLossOfPrecision; power >>= 1) {
        if (power & 1)
            worst = NSDecimalMultiply(&product, &product, &square, mode) ?: worst;
        if (power > 1 && worst <= NSCalculationLossOfPrecision)
            worst = NSDecimalMultiply(&square, &square, &square, mode) ?: worst;
    }
    *result = worst <= NSCalculationLossOfPrecision ? product : DECIMAL_NAN;
    return worst;
}

NSCalculationError NSDecimalMultiplyByPowerOf10(NSDecimal *result, const NSDecimal *number,
                                                short power, NSRoundingMode mode)
{
    if (NSDecimalIsNotANumber(number))
        return fail(result, NSCalculationOverflow);
    struct wide wide = widen(number);
    wide.exponent += power;
    return fit(result, wide, mode);
}

/* Conversions. */

NSDecimal decimal_with_parts(uint64_t mantissa, int exponent, bool is_negative)
{
    NSDecimal result;
    fit(&result, (struct wide){{mantissa}, exponent, is_negative}, NSRoundPlain);
    return result;
}

NSDecimal decimal_read(span text, size_t *index, span separator)
{
    static const char digits[] = "0123456789";
    enum { HUGE_EXPONENT = INT32_MAX };
    size_t at = *index;
    struct wide wide = {.is_negative = span_accept(text, &at, "+-") == '-'};
    bool has_digits = false;
    for (bool is_fraction = false;;) {
        unsigned digit = at < text.length ? span_at(text, at) - (unsigned)'0' : 10;
        if (digit >= 10) {
            span rest = span_from(text, at);
            if (is_fraction || !separator.length || rest.length < separator.length ||
                !span_equal(span_part(rest, 0, separator.length), separator))
                break;
            is_fraction = true;
            at += separator.length;
            continue;
        }
        at++;
        has_digits = true;
        if (length_of(&wide) < 4) {
            multiply_add(&wide, 10, digit);
            wide.exponent -= is_fraction;
        } else { /* it is far past what can be kept, and matters only for rounding */
            wide.limbs[0] |= digit != 0;
            wide.exponent += !is_fraction;
        }
    }
    if (!has_digits)
        return DECIMAL_NAN;
    *index = at;
    if (span_accept(text, &at, "eE")) {
        long sign = span_accept(text, &at, "+-") == '-' ? -1 : 1, power = 0;
        for (char digit; (digit = span_accept(text, &at, digits)); *index = at)
            power = MIN(power * 10 + digit - '0', 2L * HUGE_EXPONENT);
        wide.exponent += sign * power;
    }
    NSDecimal result;
    fit(&result, wide, NSRoundPlain);
    return result;
}

NSDecimal decimal_from_real(double value, bool is_float)
{
    if (fabs(value) < 0x1p64 && trunc(value) == value)
        return decimal_with_parts((uint64_t)fabs(value), 0, value < 0);
    char text[32];
    format_double(value, text);
    locale_t outer = uselocale(text_locale());
    for (int digits = 6; is_float && digits <= 9; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        is_float = strtof(text, NULL) != (float)value;
    }
    uselocale(outer);
    return decimal_read(span_of_ascii(text), &(size_t){0}, span_of_ascii("."));
}

/* Writes the mantissa backwards from `end`, and returns its start. */
static char *write_digits(struct wide wide, char *end)
{
    do {
        *--end = (char)('0' + divide(&wide, 10));
    } while (length_of(&wide));
    return end;
}

double decimal_to_double(const NSDecimal *decimal)
{
    enum { DIGITS_END = 41, EXACT_POWER = 15 };
    if (NSDecimalIsNotANumber(decimal))
        return NAN;
    struct wide wide = widen(decimal);
    double size;
    if (mantissa_of(&wide) < 1ULL << 53 && wide.exponent <= 0 && wide.exponent >= -EXACT_POWER) {
        size = (double)wide.limbs[0] / (double)power_of_ten(-wide.exponent);
    } else {
        char text[DIGITS_END + 8];
        (void)snprintf(text + DIGITS_END, sizeof text - DIGITS_END, "e%d", decimal->_exponent);
        size = strtod_l(write_digits(wide, text + DIGITS_END), NULL, text_locale());
    }
    return wide.is_negative ? -size : size;
}

bool decimal_whole_part(const NSDecimal *decimal, uint64_t *size, bool *is_exact)
{
    struct wide wide = widen(decimal);
    struct tail tail = {0};
    cut_digits(&wide, -wide.exponent, &tail);
    scale_up(&wide, MIN(wide.exponent, (long)MAX_SCALING));
    *size = wide.limbs[0];
    *is_exact = !tail.first && !tail.has_more;
    return !NSDecimalIsNotANumber(decimal) && length_of(&wide) <= 1;
}

NSString *NSDecimalString(const NSDecimal *decimal, id locale)
{
    if (NSDecimalIsNotANumber(decimal))
        return OBJCRT_STRING("NaN");
    NSDecimal compact = *decimal;
    NSDecimalCompact(&compact);
    char buffer[SURE_DIGITS + 3] = {0};
    span digits = span_of_ascii(write_digits(widen(&compact), buffer + SURE_DIGITS + 2));
    size_t places = (size_t)MAX(-compact._exponent, 0);
    size_t whole = digits.length - MIN(digits.length, places);
    VECTOR(text);
    text_add_repeated(&text, '-', compact._isNegative);
    text_add(&text, span_part(digits, 0, whole));
    text_add_repeated(&text, '0', whole ? (size_t)MAX((int)compact._exponent, 0) : 1);
    if (places) {
        text_add_description(&text, decimal_separator(locale));
        text_add_repeated(&text, '0', places - (digits.length - whole));
        text_add(&text, span_from(digits, whole));
    }
    return string_from_vector(text);
}
