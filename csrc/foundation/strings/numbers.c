/* numbers.c: numbers read from text, and written so that they read back. */
#include "character_set.h"

#include <math.h>
#include <stdio.h>

static const char decimal_digits[] = "0123456789";

static span without_leading_space(span text)
{
    if (text.length && span_at(text, 0) > ' ' && span_at(text, 0) < 0x80)
        return text;
    size_t index = 0;
    span_accept_many(text, &index, " \t\n\v\f\r");
    if (index == text.length || span_at(text, index) < 0x80)
        return span_from(text, index);
    OBJCRT_CLEANUP(members_close) struct members spaces = {0};
    members_open(&spaces,
                 SEND(id, OBJCRT_CLASS(NSCharacterSet), "whitespaceAndNewlineCharacterSet"), nil,
                 NULL);
    return span_from(text, span_leading(text, &spaces, true));
}

inline size_t span_read_digits(span text, unsigned base, unsigned long long *value)
{
    unsigned long long total = 0;
    size_t end = 0;
    /* Up to 19 decimal digits cannot overflow. */
    for (unsigned digit;
         base == 10 && end < MIN(text.length, 19ul) && (digit = span_at(text, end) - '0') < 10;
         end++)
        total = total * 10 + digit;
    for (unsigned digit; end < text.length && (digit = hex_digit_value(span_at(text, end))) < base;
         end++) {
        if (__builtin_mul_overflow(total, base, &total) ||
            __builtin_add_overflow(total, digit, &total))
            total = ULLONG_MAX;
    }
    *value = total;
    return end;
}

size_t span_read_integer(span text, long long *value)
{
    size_t start = 0;
    bool is_negative = span_accept(text, &start, "+-") == '-';
    unsigned long long size;
    size_t digits = span_read_digits(span_from(text, start), 10, &size);
    size = MIN(size, (unsigned long long)LLONG_MAX + is_negative);
    *value = (long long)(is_negative ? -size : size);
    return digits ? start + digits : 0;
}

/* It finds the end itself, since strtod would take "nan" and "0x1p3" too. */
size_t span_read_real(span text, unichar decimal_point, double *value)
{
    unsigned long long whole, fraction = 0;
    size_t end = 0, decimals = 0;
    bool is_negative = span_accept(text, &end, "+-") == '-';
    size_t digits = span_read_digits(span_from(text, end), 10, &whole), point = end += digits;
    bool has_point = end < text.length && span_at(text, end) == decimal_point;
    if (has_point)
        end += 1 + (decimals = span_read_digits(span_from(text, end + 1), 10, &fraction));
    *value = 0;
    if (!digits && !decimals)
        return 0;
    size_t exponent = end;
    if (span_accept(text, &exponent, "eE")) {
        span_accept(text, &exponent, "+-");
        exponent = span_accept_many(text, &exponent, decimal_digits) ? exponent : end;
    }
    /* Up to 15 digits and their power of ten are exact, so one division rounds rightly. */
    if (exponent == end && digits + decimals <= 15) {
        unsigned long long scale = 1;
        while (decimals--)
            scale *= 10;
        *value = (double)(whole * scale + fraction) / (double)scale * (is_negative ? -1 : 1);
        return end;
    }
    char small[64];
    FREED char *large = exponent >= sizeof small ? allocate(exponent + 1, 1) : NULL;
    char *numeral = large ? large : small;
    span_copy(span_part(text, 0, exponent), numeral, false);
    numeral[exponent] = '\0';
    if (has_point)
        numeral[point] = '.';
    *value = strtod_l(numeral, NULL, text_locale());
    return exponent;
}

double span_read_double(span text, size_t *consumed)
{
    span rest = without_leading_space(text);
    double value;
    *consumed = text.length - rest.length + span_read_real(rest, '.', &value);
    return value;
}

size_t format_digits(uint64_t size, bool is_negative, int places, char text[NUMERAL_SIZE])
{
    char digits[2 * NUMERAL_SIZE] = {0}, *end = digits + NUMERAL_SIZE, *at = end;
    for (; size || places >= 0; size /= 10) {
        *--at = (char)('0' + size % 10);
        if (--places == 0)
            *--at = '.';
    }
    if (is_negative)
        *--at = '-';
    memcpy(text, at, NUMERAL_SIZE);
    return (size_t)(end - at);
}

/* A double's 53 bits times ten to this power fit in 128. */
enum { MOST_PLACES = 22 };

/* Rounds size * 10^places to a whole number, exactly, with ties to even. Returns false if that is
 * out of reach. The last result tells whether the digits are nearer to this double than to any
 * other. */
static bool scale_exactly(double size, int places, uint64_t *digits, bool *reads_back)
{
    uint64_t bits = load_word(&size), fraction = bits & ((1ULL << 52) - 1);
    int shift = 1075 - (int)(bits >> 52);
    if (shift < 1 || shift > 120 || places < 0 || places > MOST_PLACES)
        return false;
    __uint128_t power = 1;
    for (__uint128_t square = 10; places; places >>= 1, square *= square)
        power *= places & 1 ? square : 1;
    __uint128_t product = (fraction | 1ULL << 52) * power, unit = (__uint128_t)1 << shift;
    __uint128_t whole = product >> shift, rest = product & (unit - 1);
    bool rounds_up = 2 * rest + (whole & 1) > unit;
    /* Below a power of two, the doubles lie twice as close. */
    __uint128_t error = rounds_up ? unit - rest : fraction ? rest : 2 * rest;
    *reads_back = 2 * error < power + !(fraction & 1);
    *digits = (uint64_t)whole + rounds_up;
    return whole < UINT64_MAX;
}

size_t format_fixed(double value, int places, char text[NUMERAL_SIZE])
{
    uint64_t digits;
    return scale_exactly(fabs(value), places, &digits, &(bool){false})
               ? format_digits(digits, value < 0, places, text)
               : 0;
}

/* For a number that %g writes with no exponent. Returns zero for another. */
static size_t format_plain_double(double value, char text[NUMERAL_SIZE])
{
    static const double powers[] = {1e-4, 1e-3, 1e-2, 1e-1, 1e0,  1e1,  1e2,  1e3,  1e4, 1e5,
                                    1e6,  1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14};
    double size = fabs(value);
    if (!(size >= powers[0] && size < 1e14))
        return 0;
    int places = 18; /* that give 15 digits */
    while (size >= powers[19 - places])
        places--;
    uint64_t digits = 0;
    bool reads_back = false;
    while (scale_exactly(size, places, &digits, &reads_back) && !reads_back)
        places++;
    for (; places >= 4 && digits % 10000 == 0; places -= 4)
        digits /= 10000;
    for (; places && digits % 10 == 0; places--)
        digits /= 10;
    return reads_back ? format_digits(digits, value < 0, places, text) : 0;
}

size_t format_double(double value, char text[NUMERAL_SIZE])
{
    size_t length =
        value == 0 ? format_digits(0, signbit(value), 0, text) : format_plain_double(value, text);
    if (length)
        return length;
    locale_t outer = uselocale(text_locale());
    for (int digits = 15; digits <= 17; digits++) {
        length = (size_t)snprintf(text, NUMERAL_SIZE, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    uselocale(outer);
    return length;
}

static double string_double(id self, SEL cmd)
{
    TEXT(text, self);
    return span_read_double(text, &(size_t){0});
}

static float string_float(id self, SEL cmd)
{
    return (float)string_double(self, cmd);
}

/* Like its kin, it gives the nearest value when the number does not fit. */
static long long string_long_long(id self, SEL cmd)
{
    TEXT(text, self);
    long long value = 0;
    /* Nearly always it is nothing but a few digits. */
    const uint8_t *at = text.units, *end = at + text.length;
    if (!text.is_wide && text.length <= 18) {
        for (; at < end && *at - (unsigned)'0' < 10; at++)
            value = value * 10 + (*at - '0');
        if (at == end)
            return value;
    }
    span_read_integer(without_leading_space(text), &value);
    return value;
}

static int string_int(id self, SEL cmd)
{
    long long value = string_long_long(self, cmd);
    return (int)MAX(MIN(value, INT_MAX), INT_MIN);
}

static BOOL string_bool(id self, SEL cmd)
{
    TEXT(whole, self);
    span text = without_leading_space(whole);
    size_t index = 0;
    span_accept(text, &index, "+-");
    span_accept_many(text, &index, "0");
    return (BOOL)(span_accept(text, &index, "YyTt123456789") != '\0');
}

OBJCRT_DEFINE_CATEGORY(NSString, NSStringNumerals,
    .methods = OBJCRT_METHODS(
        METHOD("doubleValue", "d@:", string_double),
        METHOD("floatValue", "f@:", string_float),
        METHOD("longLongValue", "q@:", string_long_long),
        METHOD("integerValue", "q@:", string_long_long),
        METHOD("intValue", "i@:", string_int),
        METHOD("boolValue", "c@:", string_bool)),
    .properties = OBJCRT_PROPERTIES(
        {"doubleValue", "Td,R"},
        {"floatValue", "Tf,R"},
        {"longLongValue", "Tq,R"},
        {"integerValue", "Tq,R"},
        {"intValue", "Ti,R"},
        {"boolValue", "Tc,R"}));
