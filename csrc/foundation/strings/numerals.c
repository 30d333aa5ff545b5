/* numerals.c: numbers read from text, and written so that they read back. */
#include "text.h"

#include <stdio.h>
#include <wctype.h>

static const char decimal_digits[] = "0123456789";

static span without_leading_space(span text)
{
    size_t index = 0;
    while (index < text.length && iswspace_l(span_at(text, index), text_locale()))
        index++;
    return span_from(text, index);
}

size_t span_numeral_length(span text, bool is_real)
{
    size_t end = 0;
    span_accept(text, &end, "+-");
    bool has_digits = span_accept_many(text, &end, decimal_digits);
    if (is_real && span_accept(text, &end, "."))
        has_digits |= span_accept_many(text, &end, decimal_digits);
    size_t exponent = end;
    if (is_real && span_accept(text, &exponent, "eE")) {
        span_accept(text, &exponent, "+-");
        end = span_accept_many(text, &exponent, decimal_digits) ? exponent : end;
    }
    return has_digits ? end : 0;
}

/* The decimal numeral at the start, as a C string. strtod alone would take "nan" and "0x1p3". */
static char *copy_numeral(span text, size_t *consumed)
{
    span rest = without_leading_space(text);
    size_t end = span_numeral_length(rest, true);
    char *numeral = allocate(end + 1, 1);
    span_copy(span_part(rest, 0, end), numeral, false);
    *consumed = text.length - rest.length + end;
    return numeral;
}

double span_read_double(span text, size_t *consumed)
{
    FREED char *numeral = copy_numeral(text, consumed);
    return strtod_l(numeral, NULL, text_locale());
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
    FREED char *numeral = copy_numeral(text, &(size_t){0});
    return strtoll(numeral, NULL, 10);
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
