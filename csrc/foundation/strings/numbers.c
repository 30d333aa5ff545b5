/* numbers.c: numbers read from text, and written so that they read back. */
#include "character_set.h"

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

size_t span_read_digits(span text, unsigned base, unsigned long long *value)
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

void format_double(double value, char text[32])
{
    locale_t outer = uselocale(text_locale());
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(text, 32, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    uselocale(outer);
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
    long long value;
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
