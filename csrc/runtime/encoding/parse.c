/* parse.c: a recursive-descent parser of type encodings, which lays types out as it reads them. */
#include "runtime/support/basics.h"
#include <limits.h>
#include <objcrt/encoding.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { QUOTED_LENGTH = 60 }; /* of the text in an error message */

struct parser {
    const char *text;
    const char *at;
    unsigned depth;
    objcrt_encoding_error *error;
};

struct scalar {
    char code;
    uint8_t kind, size;
};

static const struct scalar scalars[] = {
    {'@', OBJCRT_KIND_OBJECT, 8},   {':', OBJCRT_KIND_SELECTOR, 8},  {'v', OBJCRT_KIND_VOID, 0},
    {'q', OBJCRT_KIND_SIGNED, 8},   {'Q', OBJCRT_KIND_UNSIGNED, 8},  {'d', OBJCRT_KIND_FLOAT, 8},
    {'i', OBJCRT_KIND_SIGNED, 4},   {'I', OBJCRT_KIND_UNSIGNED, 4},  {'f', OBJCRT_KIND_FLOAT, 4},
    {'c', OBJCRT_KIND_SIGNED, 1},   {'C', OBJCRT_KIND_UNSIGNED, 1},  {'B', OBJCRT_KIND_BOOL, 1},
    {'s', OBJCRT_KIND_SIGNED, 2},   {'S', OBJCRT_KIND_UNSIGNED, 2},  {'#', OBJCRT_KIND_CLASS, 8},
    {'l', OBJCRT_KIND_SIGNED, 4},   {'L', OBJCRT_KIND_UNSIGNED, 4},  {'*', OBJCRT_KIND_STRING, 8},
    {'t', OBJCRT_KIND_SIGNED, 16},  {'T', OBJCRT_KIND_UNSIGNED, 16}, {'D', OBJCRT_KIND_FLOAT, 16},
    {'^', OBJCRT_KIND_POINTER, 8},  {'?', OBJCRT_KIND_UNKNOWN, 0},   {' ', OBJCRT_KIND_UNKNOWN, 0},
    {'b', OBJCRT_KIND_BITFIELD, 4},
};

/* In the order of the OBJCRT_QUALIFIER bits. */
static const char qualifier_codes[] = "rnNoORVA";

void objcrt_encoding_reject(objcrt_encoding_error *error, const char *text, const char *format, ...)
{
    if (error == NULL)
        return;
    /* Only ASCII is quoted, so that cutting the text short cannot leave ill-formed UTF-8. */
    char quoted[QUOTED_LENGTH + 1];
    size_t length = 0;
    for (; length < QUOTED_LENGTH && text[length] != '\0'; length++)
        quoted[length] = (char)(text[length] >= ' ' && text[length] <= '~' ? text[length] : '.');
    quoted[length] = '\0';
    int used = snprintf(error->message, sizeof error->message, "bad type encoding '%s%s': ", quoted,
                        text[length] != '\0' ? "..." : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - (size_t)used, format, arguments);
    va_end(arguments);
}

static bool fail(const struct parser *parser, const char *cause)
{
    objcrt_encoding_reject(parser->error, parser->text, "%s at position %td", cause,
                           parser->at - parser->text);
    return false;
}

static bool fail_limit(const struct parser *parser, const char *what, long limit)
{
    objcrt_encoding_reject(parser->error, parser->text, "%s is past the limit of %ld", what, limit);
    return false;
}

static bool check_length(const struct parser *parser)
{
    return parser->at - parser->text <= OBJCRT_MAX_ENCODING_LENGTH ||
           fail_limit(parser, "its length", OBJCRT_MAX_ENCODING_LENGTH);
}

static bool check_size(const struct parser *parser, size_t size)
{
    return size <= OBJCRT_MAX_TYPE_SIZE || fail_limit(parser, "its size", OBJCRT_MAX_TYPE_SIZE);
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static objcrt_span span_to_here(const struct parser *parser, const char *start)
{
    return (objcrt_span){start, (size_t)(parser->at - start)};
}

static bool accept(struct parser *parser, char character)
{
    if (*parser->at != character)
        return false;
    parser->at++;
    return true;
}

static bool parse_number(struct parser *parser, size_t *number)
{
    if (!is_digit(*parser->at))
        return fail(parser, "expected a number");
    for (*number = 0; is_digit(*parser->at); parser->at++) {
        *number = *number * 10 + (size_t)(*parser->at - '0');
        if (!check_size(parser, *number))
            return false;
    }
    return true;
}

static void skip_frame_offset(struct parser *parser)
{
    if ((*parser->at == '-' || *parser->at == '+') && is_digit(parser->at[1]))
        parser->at++;
    while (is_digit(*parser->at))
        parser->at++;
}

static bool parse_quoted(struct parser *parser, objcrt_span *contents)
{
    const char *start = parser->at + 1;
    const char *end = strchr(start, '"');
    if (end == NULL)
        return fail(parser, "a quoted name is not closed");
    *contents = (objcrt_span){start, (size_t)(end - start)};
    parser->at = end + 1;
    return true;
}

static bool parse_type(struct parser *parser, objcrt_encoding *type, bool among_named_fields);

static bool parse_block_signature(struct parser *parser, objcrt_encoding *type)
{
    const char *start = parser->at;
    do {
        objcrt_encoding item;
        if (!parse_type(parser, &item, false))
            return false;
        skip_frame_offset(parser);
    } while (*parser->at != '>');
    type->inner = span_to_here(parser, start);
    parser->at++;
    return true;
}

static bool parse_object(struct parser *parser, objcrt_encoding *type, bool among_named_fields)
{
    if (accept(parser, '?')) {
        type->kind = OBJCRT_KIND_BLOCK;
        return !accept(parser, '<') || parse_block_signature(parser, type);
    }
    if (*parser->at != '"')
        return true;
    const char *quote = parser->at;
    if (!parse_quoted(parser, &type->name))
        return false;
    /* If a type follows the quotes, they hold the name of the next field and not of a class. */
    if (among_named_fields && strchr("\"})", *parser->at) == NULL) {
        parser->at = quote;
        type->name = (objcrt_span){0};
    }
    return true;
}

static bool parse_pointer(struct parser *parser, objcrt_encoding *type, bool among_named_fields)
{
    objcrt_encoding target;
    if (!parse_type(parser, &target, among_named_fields))
        return false;
    type->inner = target.text;
    return true;
}

static bool parse_bitfield(struct parser *parser, objcrt_encoding *type)
{
    if (!parse_number(parser, &type->count))
        return false;
    if (type->count > 64)
        return fail(parser, "a bitfield is wider than 64 bits");
    if (type->count > 32)
        type->size = type->alignment = 8;
    return true;
}

/* Reads the element of an array or complex number whose count is known. */
static bool parse_element(struct parser *parser, objcrt_encoding *type)
{
    objcrt_encoding element;
    if (!parse_type(parser, &element, false))
        return false;
    bool is_number = element.kind >= OBJCRT_KIND_SIGNED && element.kind <= OBJCRT_KIND_FLOAT;
    if (element.kind == OBJCRT_KIND_BITFIELD || (type->kind == OBJCRT_KIND_COMPLEX && !is_number))
        return fail(parser, "this type cannot be an element");
    type->inner = element.text;
    type->is_complete = element.is_complete;
    type->alignment = element.alignment;
    type->size = element.size * type->count;
    return check_size(parser, type->size);
}

static size_t end_in_bits(const objcrt_field *field)
{
    bool is_bitfield = field->type.kind == OBJCRT_KIND_BITFIELD;
    return field->offset * CHAR_BIT + field->bit_offset +
           (is_bitfield ? field->type.count : field->type.size * CHAR_BIT);
}

/* Replaces `field` with the one that comes after it. */
static bool parse_field(struct parser *parser, objcrt_kind aggregate, objcrt_field *field)
{
    size_t bit = aggregate == OBJCRT_KIND_UNION ? 0 : end_in_bits(field);
    bool is_named = *parser->at == '"';
    field->name = (objcrt_span){0};
    if (is_named && !parse_quoted(parser, &field->name))
        return false;
    if (!parse_type(parser, &field->type, is_named))
        return false;
    size_t unit = field->type.alignment * CHAR_BIT, width = field->type.count;
    if (field->type.kind != OBJCRT_KIND_BITFIELD || width == 0 || bit % unit + width > unit)
        bit = round_up(bit, unit);
    field->bit_offset = (unsigned)(bit % unit);
    field->offset = (bit - field->bit_offset) / CHAR_BIT;
    return true;
}

/* The arguments of a C++ template may hold any character. */
static void skip_tag(struct parser *parser, char closer)
{
    for (size_t templates = 0; *parser->at != '\0'; parser->at++) {
        if (*parser->at == '<')
            templates++;
        else if (*parser->at == '>' && templates > 0)
            templates--;
        else if (templates == 0 && (*parser->at == '=' || *parser->at == closer))
            return;
    }
}

static bool parse_aggregate(struct parser *parser, objcrt_encoding *type, char closer)
{
    const char *start = parser->at;
    skip_tag(parser, closer);
    type->name = span_to_here(parser, start);
    type->is_complete = accept(parser, '=');
    start = parser->at;
    for (objcrt_field field = {0}; *parser->at != closer; type->count++) {
        if (*parser->at == '\0')
            return fail(parser, closer == '}' ? "expected '}'" : "expected ')'");
        if (!parse_field(parser, type->kind, &field))
            return false;
        size_t end = round_up(end_in_bits(&field), CHAR_BIT) / CHAR_BIT;
        if (!check_size(parser, end))
            return false;
        type->size = end > type->size ? end : type->size;
        if (field.type.alignment > type->alignment)
            type->alignment = field.type.alignment;
        type->is_complete = type->is_complete && field.type.is_complete;
    }
    type->inner = span_to_here(parser, start);
    parser->at++;
    type->size = round_up(type->size, type->alignment);
    return check_size(parser, type->size);
}

static bool parse_scalar(struct parser *parser, objcrt_encoding *type, bool among_named_fields)
{
    const struct scalar *scalar = scalars, *end = scalars + COUNT_OF(scalars);
    while (scalar != end && scalar->code != type->code)
        scalar++;
    if (scalar == end) {
        parser->at--;
        return fail(parser, type->code == '\0' ? "expected a type" : "unknown type code");
    }
    type->kind = scalar->kind;
    type->size = scalar->size;
    type->is_complete = scalar->size != 0;
    type->alignment = type->is_complete ? scalar->size : 1;
    switch (type->kind) {
    case OBJCRT_KIND_OBJECT:
        return parse_object(parser, type, among_named_fields);
    case OBJCRT_KIND_POINTER:
        return parse_pointer(parser, type, among_named_fields);
    case OBJCRT_KIND_BITFIELD:
        return parse_bitfield(parser, type);
    default:
        return true;
    }
}

static bool parse_unqualified(struct parser *parser, objcrt_encoding *type, bool among_named_fields)
{
    switch (type->code = *parser->at++) {
    case '{':
        type->kind = OBJCRT_KIND_STRUCT;
        return parse_aggregate(parser, type, '}');
    case '(':
        type->kind = OBJCRT_KIND_UNION;
        return parse_aggregate(parser, type, ')');
    case '[':
        type->kind = OBJCRT_KIND_ARRAY;
        return parse_number(parser, &type->count) && parse_element(parser, type) &&
               (accept(parser, ']') || fail(parser, "expected ']'"));
    case 'j':
        type->kind = OBJCRT_KIND_COMPLEX;
        type->count = 2;
        return parse_element(parser, type);
    default:
        return parse_scalar(parser, type, among_named_fields);
    }
}

static bool parse_type(struct parser *parser, objcrt_encoding *type, bool among_named_fields)
{
    if (parser->depth == OBJCRT_MAX_ENCODING_DEPTH)
        return fail_limit(parser, "its nesting", OBJCRT_MAX_ENCODING_DEPTH);
    const char *start = parser->at;
    *type = (objcrt_encoding){.alignment = 1};
    for (const char *code; *parser->at != '\0' && (code = strchr(qualifier_codes, *parser->at));) {
        type->qualifiers |= (uint8_t)(1 << (code - qualifier_codes));
        parser->at++;
    }
    parser->depth++;
    if (!parse_unqualified(parser, type, among_named_fields))
        return false;
    parser->depth--;
    type->text = span_to_here(parser, start);
    return check_length(parser);
}

const char *objcrt_encoding_parse(const char *text, objcrt_encoding *type,
                                  objcrt_encoding_error *error)
{
    text = text != NULL ? text : "";
    struct parser parser = {.text = text, .at = text, .error = error};
    return parse_type(&parser, type, false) ? parser.at : NULL;
}

const char *objcrt_encoding_next(const char *text, objcrt_encoding *type,
                                 objcrt_encoding_error *error)
{
    struct parser parser = {.at = objcrt_encoding_parse(text, type, error)};
    if (parser.at != NULL)
        skip_frame_offset(&parser);
    return parser.at;
}

bool objcrt_encoding_next_field(const objcrt_encoding *aggregate, objcrt_field *field)
{
    if (aggregate->kind != OBJCRT_KIND_STRUCT && aggregate->kind != OBJCRT_KIND_UNION)
        return false;
    objcrt_span last = field->type.text, fields = aggregate->inner;
    struct parser parser = {.text = fields.start,
                            .at = last.start != NULL ? last.start + last.length : fields.start};
    return parser.at != fields.start + fields.length &&
           parse_field(&parser, aggregate->kind, field);
}
