/* literals.c: numbers, constants, strings and buffers. */
#include "fuzzer/process.h"
#include "fuzzer/values.h"
#include "fuzzer/variables.h"
#include <objc/objc-internal.h>
#include <objc/runtime.h>
#include <objcrt/foundation.h>

OBJCRT_DECLARE_CLASS(NSData);

enum { LONGEST_BUFFER = 64, MOST_STRINGS = 1 << 16, MOST_FIELDS = 16 };

/* Integers are stored by their low bytes, as both CPUs are little-endian. */
static void store_integer(const struct recipe *recipe, uint64_t number, void *value)
{
    memcpy(value, &number, recipe->type->size);
}

static void say_signed(struct statement *statement, int64_t number)
{
    if (number == INT64_MIN)
        SAY(statement, "LONG_MIN");
    else
        SAY(statement, "%ld", number);
}

static void make_integer(struct statement *statement, const struct recipe *recipe, uint64_t number,
                         void *value)
{
    store_integer(recipe, number, value);
    unsigned unused_bits = 64 - 8 * (unsigned)recipe->type->size;
    number <<= unused_bits;
    if (recipe->type->kind == OBJCRT_KIND_SIGNED)
        say_signed(statement, (int64_t)number >> unused_bits);
    else
        SAY(statement, number >> unused_bits > INT64_MAX ? "%#lx" : "%lu", number >> unused_bits);
}

/* With as few digits as give the same number back. */
static void say_real(struct statement *statement, double real)
{
    char text[32];
    for (int digits = 15; statement->code && digits <= 17; digits++)
        if (snprintf(text, sizeof text, "%.*g", digits, real) && strtod(text, NULL) == real) {
            SAY(statement, "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
            return;
        }
}

/* As the compiler makes them, constant strings lie in an image. */
static struct objcrt_constant_string *constant_string(uint64_t pieces)
{
    static struct objcrt_constant_string storage[MOST_STRINGS];
    static objcrt_table strings;
    const void *key = (const void *)(pieces + 1);
    struct objcrt_constant_string *string = objcrt_map_get(&strings, key);
    if (string)
        return string;
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        process_end(STATUS_TOO_COSTLY);
    for (; pieces; pieces >>= 16) {
        size_t piece = pieces & 0xffff;
        if (piece >= FIRST_STRING_PIECE)
            (void)fputs(catalog.strings.items[(piece - FIRST_STRING_PIECE) % catalog.strings.count],
                        stream);
        else if (piece)
            (void)fputc((int)piece, stream);
    }
    (void)fclose(stream);
    if (strings.count == MOST_STRINGS)
        process_end(STATUS_DONE);
    string = &storage[strings.count];
    *string = (struct objcrt_constant_string){OBJCRT_CLASS(NSConstantString), text, length};
    objcrt_map_set(&strings, key, string);
    return string;
}

static void say_quoted(struct statement *statement, const char *text)
{
    SAY(statement, "\"");
    for (const unsigned char *at = (const unsigned char *)text; statement->code && *at; at++)
        if (*at == '\n')
            SAY(statement, "\\n");
        else
            SAY(statement,
                *at < ' ' || *at == 0x7f ? "\\%03o"
                : strchr("\"\\", *at)    ? "\\%c"
                                         : "%c",
                *at);
    SAY(statement, "\"");
}

static void make_number(struct statement *statement, struct site site, id *value)
{
    SAY(statement, "@");
    uint64_t way = choice_below(within(site, 0), 5);
    if (way == 4) {
        double real = real_at(site);
        say_real(statement, real);
        *value = objcrt_number_new_double(real);
    } else if (way == 3) {
        bool is_true = choice_below(site, 2);
        SAY(statement, is_true ? "YES" : "NO");
        *value = objcrt_number_new('B', &is_true);
    } else {
        int64_t number = (int64_t)integer_at(site);
        SAY(statement, number == INT64_MIN ? "(LONG_MIN)" : "%ld", number);
        *value = objcrt_number_new(number == (int)number ? 'i' : 'q', &number);
    }
}

/* Each field is an integer of its own, so that what the code compares it with can replace it. */
static id make_data(struct statement *statement, struct site site)
{
    static const uint8_t widths[] = {1, 1, 1, 2, 4, 8};
    size_t width = widths[choice_below(within(site, MOST_FIELDS + 1), sizeof widths)];
    size_t count = choice_below(site, MOST_FIELDS + 1);
    uint8_t bytes[MOST_FIELDS * sizeof(uint64_t)];
    for (size_t i = 0; i < count; i++)
        memcpy(bytes + i * width, &(uint64_t){integer_at(within(site, i))}, width);
    SAY(statement, "[NSData dataWithBytes:\"");
    for (size_t i = 0; statement->code && i < count * width; i++)
        SAY(statement, "\\x%02x", bytes[i]);
    SAY(statement, "\" length:%zu]", count * width);
    return OBJCRT_SEND(id, objc_alloc(OBJCRT_CLASS(NSData)),
                       "initWithBytes:length:", (const void *)bytes, count * width);
}

static bool make_label(struct statement *statement, struct recipe *recipe, struct site site,
                       void *value)
{
    struct label *label = &recipe->labels[choice_below(site, recipe->label_count)];
    if (!label->value && recipe->form == FORM_CLASS)
        label->value = (uintptr_t)objc_getClass(label->name);
    if (!label->value && recipe->form == FORM_SELECTOR)
        label->value = (uintptr_t)sel_registerName(label->name);
    if (!label->value && recipe->form == FORM_PROTOCOL)
        label->value = (uintptr_t)objc_getProtocol(label->name);
    SAY(statement, "%s", label->code);
    uint64_t number = label->value;
    if (recipe->form == FORM_OPTIONS && choice_one_in(within(site, 0), 2)) {
        label = &recipe->labels[choice_below(within(site, 1), recipe->label_count)];
        SAY(statement, " | %s", label->code);
        number |= label->value;
    }
    store_integer(recipe, number, value);
    return number || (recipe->form != FORM_CLASS && recipe->form != FORM_PROTOCOL);
}

static void *scratch(struct statement *statement, size_t size)
{
    void *memory = statement->scratch + statement->scratch_used;
    statement->scratch_used += (size + 15) & ~(size_t)15;
    return statement->scratch_used <= SCRATCH_SIZE ? memset(memory, 0, size) : NULL;
}

bool make_literal(struct statement *statement, struct recipe *recipe, struct site site, void *value)
{
    switch (recipe->form) {
    case FORM_ZERO:
        SAY(statement, "%s", recipe->labels[0].code);
        memset(value, 0, recipe->type->size);
        return true;
    case FORM_INTEGER:
        make_integer(statement, recipe, integer_at(site), value);
        return true;
    case FORM_LENGTH:
        make_integer(statement, recipe, statement->buffer_length, value);
        return true;
    case FORM_REAL: {
        double real = real_at(site);
        say_real(statement, real);
        memcpy(value, recipe->type->code == 'f' ? (void *)&(float){(float)real} : &real,
               recipe->type->size);
        return true;
    }
    case FORM_STRING:
    case FORM_C_STRING: {
        struct objcrt_constant_string *string = constant_string(text_at(site, recipe->is_key));
        bool is_object = recipe->form == FORM_STRING;
        SAY(statement, is_object ? "@" : strstr(recipe->spelling, "const char") ? "" : "(void *)");
        say_quoted(statement, string->bytes);
        statement->buffer_length = string->length;
        *(const void **)value = is_object ? (void *)string : string->bytes;
        return true;
    }
    case FORM_NUMBER:
        make_number(statement, site, value);
        return statement_own(statement, *(id *)value);
    case FORM_DATA:
        return statement_own(statement, *(id *)value = make_data(statement, site));
    case FORM_BUFFER:
        statement->buffer_length = integer_at(site) % (LONGEST_BUFFER + 1);
        SAY(statement, "(void *)(char[%d]){0}", LONGEST_BUFFER);
        return (*(void **)value = scratch(statement, LONGEST_BUFFER));
    case FORM_OUT:
        if (statement->code) {
            unsigned number = variable_number();
            note("out", number, recipe->parts[0] - catalog.recipes, "");
            SAY(statement, "&" VARIABLE_CODE, number);
        }
        return (*(void **)value = scratch(statement, recipe->parts[0]->type->size));
    default:
        return make_label(statement, recipe, site, value);
    }
}
