/* format.c: printf formats with %@.
 *
 * A first pass learns the type of every argument, since "%2$@" may come before "%1$d". So a
 * malformed format raises before any argument is read. The C library prints unusual numbers. */
#include "foundation/locale/locale.h"
#include "text.h"

#include <stdio.h>

enum { MAX_FORMAT_ARGUMENTS = 1000, MAX_FIELD_WIDTH = 1000000, ABSENT = -1 };

struct directive {
    char flags[8];
    int width, precision;                             /* as written, or ABSENT */
    int argument, width_argument, precision_argument; /* counted from 0, or ABSENT */
    int shorts;                                       /* how many times 'h' is given */
    char conversion;
    char type; /* of the argument, as in objcrt_format_argument_types */
};

struct scanner {
    span format;
    size_t index;
    int next_argument;
};

static __attribute__((noreturn)) void reject(const struct scanner *scanner, const char *cause)
{
    enum { QUOTED = 200 };
    OBJCRT_OWNED id start =
        string_new(span_part(scanner->format, 0, MIN(scanner->format.length, (size_t)QUOTED)));
    objcrt_raise(NSInvalidArgumentException, "bad format \"%@\": %s, near index %zu", start, cause,
                 scanner->index);
}

static inline char peek(const struct scanner *scanner)
{
    unichar unit =
        scanner->index < scanner->format.length ? span_at(scanner->format, scanner->index) : 0;
    return (char)(unit < 0x80 ? unit : 0);
}

OBJCRT_INLINE char accept(struct scanner *scanner, const char *choices)
{
    return span_accept(scanner->format, &scanner->index, choices);
}

static int scan_number(struct scanner *scanner)
{
    int number = ABSENT;
    for (; peek(scanner) >= '0' && peek(scanner) <= '9'; scanner->index++) {
        number = MAX(number, 0) * 10 + (peek(scanner) - '0');
        if (number > MAX_FIELD_WIDTH)
            reject(scanner, "a number is past the limit of 1000000");
    }
    return number;
}

/* Reads "n$" if it is there. */
static int scan_position(struct scanner *scanner)
{
    size_t start = scanner->index;
    int position = scan_number(scanner);
    if (position > 0 && accept(scanner, "$"))
        return position - 1;
    scanner->index = start;
    return ABSENT;
}

static int argument_at(struct scanner *scanner, int position)
{
    int argument = position == ABSENT ? scanner->next_argument++ : position;
    if (argument >= MAX_FORMAT_ARGUMENTS)
        reject(scanner, "it takes more than 1000 arguments");
    return argument;
}

static void scan_amount(struct scanner *scanner, int *amount, int *argument)
{
    if (accept(scanner, "*"))
        *argument = argument_at(scanner, scan_position(scanner));
    else
        *amount = scan_number(scanner);
}

static void scan_conversion(struct scanner *scanner, struct directive *directive)
{
    char size = accept(scanner, "hlqztjL");
    directive->shorts = size == 'h' ? 1 + (accept(scanner, "h") != 0) : 0;
    if (size == 'l')
        accept(scanner, "l");
    bool is_long = size && size != 'h';
    directive->conversion = accept(scanner, "@diuxXoDUOsSpcCfFeEgGaA%");
    switch (directive->conversion) {
    case '\0':
        if (peek(scanner) == 'n')
            reject(scanner, "%n is not allowed");
        break;
    case '%':
        break;
    case 'd':
    case 'i':
    case 'D':
        directive->type = is_long ? 'q' : 'i';
        break;
    case 'u':
    case 'x':
    case 'X':
    case 'o':
    case 'U':
    case 'O':
        directive->type = is_long ? 'Q' : 'I';
        break;
    case 'c':
    case 'C':
        directive->type = 'i';
        break;
    case 's':
        directive->type = size == 'l' ? 'S' : '*';
        break;
    case 'p':
        directive->type = '^';
        break;
    case '@':
    case 'S':
        directive->type = directive->conversion;
        break;
    default:
        directive->type = size == 'L' ? 'D' : 'd';
    }
}

/* Reads the plain text up to the next directive, and then that, if there is one. A '%' at the very
 * end is plain. */
static bool scan(struct scanner *scanner, span *plain, struct directive *directive)
{
    size_t start = scanner->index, length = scanner->format.length;
    size_t end = start;
    while (end < length && span_at(scanner->format, end) != '%')
        end++;
    scanner->index = end + (end + 1 == length);
    *plain = span_part(scanner->format, start, scanner->index - start);
    if (!accept(scanner, "%"))
        return false;

    *directive = (struct directive){{0}, ABSENT, ABSENT, ABSENT, ABSENT, ABSENT, 0, 0, 0};
    /* Most directives are one letter, and need none of the questions below. */
    if (accept(scanner, "@") || accept(scanner, "d")) {
        directive->conversion = (char)span_at(scanner->format, scanner->index - 1);
        directive->type = directive->conversion == '@' ? '@' : 'i';
        directive->argument = argument_at(scanner, ABSENT);
        return true;
    }
    struct scanner after_mark = *scanner;
    int position = scan_position(scanner);
    for (char flag; (flag = accept(scanner, "-+ #0'"));) {
        if (!strchr(directive->flags, flag))
            directive->flags[strlen(directive->flags)] = flag;
    }
    scan_amount(scanner, &directive->width, &directive->width_argument);
    if (accept(scanner, ".")) {
        scan_amount(scanner, &directive->precision, &directive->precision_argument);
        directive->precision = MAX(directive->precision, 0);
    }
    scan_conversion(scanner, directive);
    if (!directive->conversion) {
        /* Apple's drops the '%' of what it does not know, and takes the rest as plain text. */
        *scanner = after_mark;
        directive->width_argument = directive->precision_argument = ABSENT;
    } else if (directive->type)
        directive->argument = argument_at(scanner, position);
    return true;
}

/* Types that differ only in sign are read alike. */
static char unsigned_form(char type)
{
    return (char)(type == 'i' ? 'I' : type == 'q' ? 'Q' : type);
}

static inline void note_type(const struct scanner *scanner, char *types, int *count, int argument,
                             char type)
{
    if (argument == ABSENT)
        return;
    while (*count <= argument)
        types[(*count)++] = '\0';
    if (types[argument] && unsigned_form(types[argument]) != unsigned_form(type))
        reject(scanner, "one argument is given two types");
    types[argument] = type;
}

/* The first few directives, so that the second pass need not read them again. */
enum { REMEMBERED = 8 };

struct scanned {
    size_t count;
    struct scanner rest;
    span plain[REMEMBERED];
    struct directive directives[REMEMBERED];
};

static int scan_types(span format, char types[MAX_FORMAT_ARGUMENTS], struct scanned *scanned)
{
    struct scanner scanner = scanned->rest = (struct scanner){format, 0, 0};
    struct directive directive;
    int count = 0;
    scanned->count = 0;
    for (span plain; scan(&scanner, &plain, &directive);) {
        if (scanned->count < REMEMBERED) {
            scanned->plain[scanned->count] = plain;
            scanned->directives[scanned->count++] = directive;
            scanned->rest = scanner;
        }
        note_type(&scanner, types, &count, directive.width_argument, 'i');
        note_type(&scanner, types, &count, directive.precision_argument, 'i');
        note_type(&scanner, types, &count, directive.argument, directive.type);
    }
    /* A translation may pass over a numbered argument, which is taken for an object. */
    for (int i = 0; i < count; i++)
        types[i] = types[i] ? types[i] : '@';
    return count;
}

char *objcrt_format_argument_types(id format)
{
    TEXT_FOR(text, format, nil, NULL);
    char types[MAX_FORMAT_ARGUMENTS];
    struct scanned scanned;
    int count = scan_types(text, types, &scanned);
    return memcpy(allocate(count + 1, 1), types, count);
}

union argument {
    long long integer;
    long double real;
    const void *pointer;
};

static void fetch(union argument *argument, char type, va_list *arguments)
{
    if (unsigned_form(type) == 'I')
        argument->integer = va_arg(*arguments, int);
    else if (unsigned_form(type) == 'Q')
        argument->integer = va_arg(*arguments, long long);
    else if (type == 'd')
        argument->real = va_arg(*arguments, double);
    else if (type == 'D')
        argument->real = va_arg(*arguments, long double);
    else
        argument->pointer = va_arg(*arguments, const void *);
}

static void add_padded(struct vector **run, const struct directive *directive, span text)
{
    size_t padding = MAX((size_t)abs(directive->width), text.length) - text.length;
    bool is_left_aligned = directive->width < 0 || strchr(directive->flags, '-');
    text_add_repeated(run, ' ', is_left_aligned ? 0 : padding);
    text_add(run, text);
    text_add_repeated(run, ' ', is_left_aligned ? padding : 0);
}

static void add_characters(struct vector **run, const struct directive *directive,
                           const union argument *value)
{
    size_t limit = directive->precision < 0 ? MAX_LENGTH : (size_t)directive->precision;
    VECTOR(text);
    if (directive->type == 'i') {
        text_add_code_point(&text, value->integer & (directive->conversion == 'c' ? 0xff : 0xffff));
    } else if (directive->type == '^') {
        char address[24];
        (void)snprintf(address, sizeof address, "0x%lx", (unsigned long)value->pointer);
        text_add_ascii(&text, address);
    } else if (!value->pointer) {
        text_add_ascii(&text, "(null)");
    } else if (directive->type == '*') {
        text_add_utf8(&text, value->pointer, strnlen(value->pointer, limit));
    } else {
        for (const unichar *unit = value->pointer; vector_count(text) < limit && *unit; unit++)
            text_add_code_point(&text, *unit);
    }
    add_padded(run, directive, span_of_vector(text));
}

static long long narrowed(const struct directive *directive, long long value)
{
    int dropped = unsigned_form(directive->type) == 'Q' ? 0 : 64 - (32 >> directive->shorts);
    unsigned long long raised = (unsigned long long)value << dropped;
    bool is_signed = directive->type != unsigned_form(directive->type);
    return is_signed ? (long long)raised >> dropped : (long long)(raised >> dropped);
}

static int print_number(char *buffer, size_t size, const struct directive *directive,
                        const union argument *value)
{
    bool is_real = directive->type == 'd' || directive->type == 'D';
    char format[20] = "%";
    char *end = stpcpy(stpcpy(format + 1, directive->flags), "*.*");
    end = stpcpy(end, directive->type == 'D' ? "L" : is_real ? "" : "ll");
    *end = (char)(strchr("DUO", directive->conversion) ? directive->conversion + ('a' - 'A')
                                                       : directive->conversion);

    int width = directive->width, precision = directive->precision;
    if (!is_real)
        return snprintf(buffer, size, format, width, precision,
                        narrowed(directive, value->integer));
    locale_t outer = uselocale(text_locale());
    int length = directive->type == 'D'
                     ? snprintf(buffer, size, format, width, precision, value->real)
                     : snprintf(buffer, size, format, width, precision, (double)value->real);
    uselocale(outer);
    return length;
}

/* The commonest cases, which need no printf. Returns zero for any other. */
static size_t print_plain_number(char text[NUMERAL_SIZE], const struct directive *directive,
                                 const union argument *value)
{
    char conversion = directive->conversion;
    if (directive->flags[0] && strcmp(directive->flags, "0") != 0)
        return 0;
    if (conversion == 'f' && directive->type == 'd')
        return format_fixed((double)value->real,
                            directive->precision < 0 ? 6 : directive->precision, text);
    if ((conversion != 'd' && conversion != 'i' && conversion != 'u') || directive->precision >= 0)
        return 0;
    long long integer = narrowed(directive, value->integer);
    bool is_negative = integer < 0 && conversion != 'u';
    return format_digits(is_negative ? -(uint64_t)integer : (uint64_t)integer, is_negative, 0,
                         text);
}

static void add_number(struct vector **run, const struct directive *directive,
                       const union argument *value, id locale)
{
    char conversion = directive->conversion, numeral[NUMERAL_SIZE];
    size_t plain =
        locale || directive->width < 0 ? 0 : print_plain_number(numeral, directive, value);
    if (plain) {
        size_t sign = 0;
        if ((size_t)directive->width > plain) {
            sign = directive->flags[0] && numeral[0] == '-'; /* it goes before the zeros */
            text_add(run, (span){numeral, sign, false});
            text_add_repeated(run, directive->flags[0] ? '0' : ' ', directive->width - plain);
        }
        text_add(run, (span){numeral + sign, plain - sign, false});
        return;
    }
    char small[64];
    size_t length = MAX(print_number(small, sizeof small, directive, value), 0);
    FREED char *large = length >= sizeof small ? allocate(length + 1, 1) : NULL;
    if (large)
        print_number(large, length + 1, directive, value);
    span printed = {large ? large : small, length, false};
    if (locale && !strchr("xXoOaA", conversion))
        text_add_localized_number(run, printed, locale);
    else
        text_add(run, printed);
}

static int amount_from(const struct scanner *scanner, const union argument *value)
{
    if (llabs(value->integer) > MAX_FIELD_WIDTH)
        reject(scanner, "a width or precision is past the limit of 1000000");
    return (int)value->integer;
}

static void text_add_format(struct vector **run, span format, id locale, va_list *arguments)
{
    char types[MAX_FORMAT_ARGUMENTS];
    struct scanned scanned;
    int count = scan_types(format, types, &scanned);
    if (count)
        require_pointer(nil, NULL, arguments, "the argument list");
    union argument few[8] = {{0}};
    FREED union argument *many = count > 8 ? allocate(count, sizeof *many) : NULL;
    union argument *values = many ? many : few;
    for (int i = 0; i < count; i++)
        fetch(&values[i], types[i], arguments);

    struct scanner scanner = scanned.rest;
    struct directive directive;
    span plain;
    for (size_t i = 0; i < scanned.count || scan(&scanner, &plain, &directive); i++) {
        if (i < scanned.count) {
            plain = scanned.plain[i];
            directive = scanned.directives[i];
        }
        text_add(run, plain);
        directive.width = MAX(directive.width, 0);
        if (directive.width_argument != ABSENT)
            directive.width = amount_from(&scanner, &values[directive.width_argument]);
        if (directive.precision_argument != ABSENT)
            directive.precision = amount_from(&scanner, &values[directive.precision_argument]);

        if (!directive.conversion)
            continue;
        if (directive.conversion == '%')
            text_add_ascii(run, "%");
        else if (directive.conversion == '@')
            text_add_description_in(run, (id)values[directive.argument].pointer, locale);
        else if (directive.conversion == 'p' || (directive.conversion | 0x20) == 'c' ||
                 (directive.conversion | 0x20) == 's')
            add_characters(run, &directive, &values[directive.argument]);
        else
            add_number(run, &directive, &values[directive.argument], locale);
    }
    text_add(run, plain);
}

id string_new_localized_format(id format, id locale, va_list *arguments, id self, SEL cmd)
{
    TEXT(text, format);
    VECTOR(result);
    /* Old code passes a dictionary of defaults, which stands for the current locale. */
    if (locale && !is_instance_of(locale, OBJCRT_CLASS(NSLocale)))
        locale = locale_current();
    text_add_format(&result, text, locale, arguments);
    return string_new_taking(&result);
}

id string_new_format(id format, va_list *arguments, id self, SEL cmd)
{
    return string_new_localized_format(format, nil, arguments, self, cmd);
}

id string_new_c_format(const char *format, va_list *arguments)
{
    VECTOR(text);
    VECTOR(result);
    text_add_utf8(&text, format, strlen(format));
    text_add_format(&result, span_of_vector(text), nil, arguments);
    return string_new_taking(&result);
}

id objcrt_string_new_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    id string = string_new_c_format(format, &arguments);
    va_end(arguments);
    return string;
}
