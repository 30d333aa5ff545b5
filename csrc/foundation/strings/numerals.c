/* numerals.c: numbers read from text, and written so that they read back. */
#include "text.h"

#include <stdio.h>
#include <wctype.h>

/* Moves past the next unit if it is one of these. */
static bool accept(span text, size_t *index, const char *choices)
{
    unichar unit = *index < text.length ? span_at(text, *index) : 0;
    bool is_taken = unit && unit < 0x80 && strchr(choices, unit);
    *index += is_taken;
    return is_taken;
}

static bool accept_digits(span text, size_t *index)
{
    size_t start = *index;
    while (accept(text, index, "0123456789")) {
    }
    return *index > start;
}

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
    accept(text, &end, "+-");
    bool has_digits = accept_digits(text, &end);
    if (is_real && accept(text, &end, "."))
        has_digits |= accept_digits(text, &end);
    size_t exponent = end;
    if (is_real && accept(text, &exponent, "eE")) {
        accept(text, &exponent, "+-");
        end = accept_digits(text, &exponent) ? exponent : end;
    }
    return has_digits ? end : 0;
}

/* The decimal numeral at the start, with a NUL after it. strtod alone would take "nan" and "0x1p3".
 */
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
    accept(text, &index, "+-");
    while (accept(text, &index, "0")) {
    }
    return (BOOL)accept(text, &index, "YyTt123456789");
}

OBJCRT_DEFINE_CATEGORY(
    NSString, NSStringNumerals,
    .methods = OBJCRT_METHODS(METHOD("doubleValue", "d@:", string_double),
                              METHOD("floatValue", "f@:", string_float),
                              METHOD("longLongValue", "q@:", string_long_long),
                              METHOD("integerValue", "q@:", string_long_long),
                              METHOD("intValue", "i@:", string_int),
                              METHOD("boolValue", "c@:", string_bool)),
    .properties = OBJCRT_PROPERTIES({"doubleValue", "Td,R"}, {"floatValue", "Tf,R"},
                                    {"longLongValue", "Tq,R"}, {"integerValue", "Tq,R"},
                                    {"intValue", "Ti,R"}, {"boolValue", "Tc,R"}));
