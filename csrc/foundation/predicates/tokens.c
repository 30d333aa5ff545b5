#include "tokens.h"

#include <math.h>

/* Where one begins another, the longer comes first. */
static const char *const punctuation[] = {
    "==", "=<", "=>", "!=", "<>", "<=", ">=", "<<", ">>", "&&", "||", "**", "=", "!", "<", ">",
    "&",  "|",  "^",  "*",  "/",  "+",  "-",  "(",  ")",  "[",  "]",  "{",  "}", ",", ".", NULL};

static const char *const reserved_words[] = {
    "AND",   "OR",        "NOT",     "ALL",      "ANY",           "SOME",           "NONE",
    "IN",    "LIKE",      "MATCHES", "CONTAINS", "BEGINSWITH",    "ENDSWITH",       "BETWEEN",
    "NULL",  "NIL",       "SELF",    "TRUE",     "YES",           "FALSE",          "NO",
    "FIRST", "LAST",      "SIZE",    "ANYKEY",   "SUBQUERY",      "CAST",           "FUNCTION",
    "UNION", "INTERSECT", "MINUS",   "TERNARY",  "TRUEPREDICATE", "FALSEPREDICATE", NULL};

static const char digits[] = "0123456789", hex_digits[] = "0123456789abcdefABCDEF";

void lexer_refuse(const struct lexer *lexer, const char *problem)
{
    objcrt_raise(NSInvalidArgumentException,
                 "Unable to parse the format string \"%@\": %s at character %zu", lexer->format,
                 problem, lexer->start);
}

static unichar unit_at(span text, size_t index)
{
    return index < text.length ? span_at(text, index) : 0;
}

static bool starts_with(span text, const char *upper)
{
    for (size_t i = 0; upper[i]; i++) {
        unichar unit = unit_at(text, i);
        if ((unit >= 'a' && unit <= 'z' ? unit - 'a' + 'A' : unit) != upper[i])
            return false;
    }
    return true;
}

static const char *reserved_form(span word)
{
    const char *const *known = reserved_words;
    while (*known && !(starts_with(word, *known) && strlen(*known) == word.length))
        known++;
    return *known;
}

bool is_reserved_word(span word)
{
    return reserved_form(word) != NULL;
}

static bool is_digit(unichar unit)
{
    return unit >= '0' && unit <= '9';
}

static bool is_letter(unichar unit)
{
    return (unit | 0x20U) - 'a' < 26 || unit == '_' || unit >= 0x80;
}

static struct token scan_name(struct lexer *lexer, char prefix)
{
    span text = lexer->text;
    size_t start = prefix == '@' ? lexer->start : lexer->index;
    if (!is_letter(unit_at(text, lexer->index)))
        lexer_refuse(lexer, "a name is missing");
    for (unichar unit; is_letter(unit = unit_at(text, lexer->index)) || is_digit(unit) ||
                       (unit == ':' && !prefix);)
        lexer->index++;
    span name = span_part(text, start, lexer->index - start);
    const char *reserved = prefix ? NULL : reserved_form(name);
    if (reserved)
        return (struct token){TOKEN_MARK, .mark = reserved};
    return (struct token){prefix == '$' ? TOKEN_VARIABLE : TOKEN_NAME,
                          .value = string_from_span(name)};
}

/* Up to `limit` digits in a base. It refuses a value past 64 bits. */
static uint64_t scan_digits(struct lexer *lexer, unsigned base, size_t limit)
{
    uint64_t value = 0;
    size_t start = lexer->index;
    for (; lexer->index - start < limit; lexer->index++) {
        size_t next = lexer->index;
        char digit = span_accept(lexer->text, &next, hex_digits);
        unsigned worth = is_digit(digit) ? (unsigned)digit - '0' : (digit | 0x20U) - 'a' + 10;
        if (!digit || worth >= base)
            break;
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, worth, &value))
            lexer_refuse(lexer, "the number is too large");
    }
    if (lexer->index == start)
        lexer_refuse(lexer, "a digit is missing");
    return value;
}

static id scan_number(struct lexer *lexer)
{
    enum { SURE_DIGITS = 19 };
    span text = lexer->text;
    size_t end = lexer->index + 1;
    char letter = unit_at(text, lexer->index) == '0' ? span_accept(text, &end, "xXob") : '\0';
    unsigned base = !letter ? 10 : letter == 'o' ? 8 : letter == 'b' ? 2 : 16;
    if (letter) {
        lexer->index = end;
    } else {
        span rest = span_from(text, lexer->index);
        double value;
        size_t length = span_read_real(rest, '.', &value), whole = 0;
        span_accept_many(rest, &whole, digits);
        if (!isfinite(value))
            lexer_refuse(lexer, "the number is too large");
        if (whole < length || (whole > SURE_DIGITS && value >= 0x1p64)) {
            lexer->index += length;
            return objc_autorelease(objcrt_number_new_double(value));
        }
    }
    return objc_autorelease(
        objcrt_number_new('Q', &(uint64_t){scan_digits(lexer, base, SIZE_MAX)}));
}

/* C's escapes. After any other character the backslash stays, as a regular expression needs. */
static void scan_escape(struct lexer *lexer, struct vector **out)
{
    static const char letters[] = "\\'\"nrtfva", meanings[] = "\\'\"\n\r\t\f\v\a";
    char letter = span_accept(lexer->text, &lexer->index, letters);
    unichar next = unit_at(lexer->text, lexer->index);
    size_t after = lexer->index + 1;
    if (letter) {
        text_add_repeated(out, meanings[strchr(letters, letter) - letters], 1);
    } else if ((next == 'x' || next == 'X' || next == 'u' || next == 'U') &&
               span_accept(lexer->text, &after, hex_digits)) {
        lexer->index++;
        text_add_code_point(out, (uint32_t)scan_digits(lexer, 16, (next | 0x20) == 'x' ? 2 : 4));
    } else if (next >= '0' && next <= '7') {
        text_add_code_point(out, (uint32_t)scan_digits(lexer, 8, 3));
    } else {
        text_add_ascii(out, "\\");
    }
}

static id scan_string(struct lexer *lexer, char quote)
{
    VECTOR(out);
    for (;;) {
        if (lexer->index == lexer->text.length)
            lexer_refuse(lexer, "the string has no end");
        unichar unit = span_at(lexer->text, lexer->index++);
        if (unit == quote)
            return string_from_vector(out);
        if (unit == '\\')
            scan_escape(lexer, &out);
        else
            text_add_code_point(&out, unit);
    }
}

static char scan_specifier(struct lexer *lexer)
{
    span text = lexer->text;
    span_accept_many(text, &lexer->index, ".0123456789");
    span_accept_many(text, &lexer->index, "h");
    bool is_long = span_accept_many(text, &lexer->index, "lqztj");
    char letter = span_accept(text, &lexer->index, "@KsdDicCuUxXoOfFeEgGaA");
    if (!letter)
        lexer_refuse(lexer, "the specifier is unknown");
    if (strchr("dDicC", letter))
        return is_long ? 'q' : 'i';
    if (strchr("uUxXoO", letter))
        return is_long ? 'Q' : 'I';
    return (char)(letter == 's' ? '*' : letter == '@' || letter == 'K' ? letter : 'd');
}

static struct token scan(struct lexer *lexer)
{
    span text = lexer->text;
    if (lexer->index == text.length)
        return (struct token){.kind = TOKEN_END};
    char prefix = span_accept(text, &lexer->index, "'\"%$#@");
    if (prefix == '\'' || prefix == '"')
        return (struct token){TOKEN_CONSTANT, .value = scan_string(lexer, prefix)};
    if (prefix == '%')
        return (struct token){TOKEN_SPECIFIER, .type = scan_specifier(lexer)};
    unichar unit = unit_at(text, lexer->index);
    if (prefix || is_letter(unit))
        return scan_name(lexer, prefix);
    if (is_digit(unit) || (unit == '.' && is_digit(unit_at(text, lexer->index + 1))))
        return (struct token){TOKEN_CONSTANT, .value = scan_number(lexer)};
    for (const char *const *mark = punctuation; *mark; mark++) {
        if (starts_with(span_from(text, lexer->index), *mark)) {
            lexer->index += strlen(*mark);
            return (struct token){TOKEN_MARK, .mark = *mark};
        }
    }
    lexer_refuse(lexer, "the character is out of place");
}

void lexer_advance(struct lexer *lexer)
{
    span_accept_many(lexer->text, &lexer->index, " \t\r\n");
    lexer->start = lexer->index;
    lexer->token = scan(lexer);
}

char *objcrt_predicate_argument_types(id format)
{
    TEXT_FOR(text, format, nil, NULL);
    struct lexer lexer = {format, .text = text};
    VECTOR(types);
    while (lexer_advance(&lexer), lexer.token.kind != TOKEN_END) {
        if (lexer.token.kind == TOKEN_SPECIFIER)
            vector_append(&types, 1, lexer.token.type == 'K' ? "@" : &lexer.token.type, 1);
    }
    return memcpy(allocate(vector_count(types) + 1, 1), vector_elements(types),
                  vector_count(types));
}
