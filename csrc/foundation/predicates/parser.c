/* parser.c: the grammar of predicates' and expressions' formats.
 *
 * A bracket may hold either, so one grammar reads both, and each rule checks what it was given.
 * Nothing is read twice, so the time is linear. Results are autoreleased. */
#include "tokens.h"

/* Brackets, prefixes and operators that nest. */
enum { MAX_DEPTH = 256 };

const struct comparison_mark comparison_marks[] = {
    {"==", NSEqualToPredicateOperatorType},
    {"=", NSEqualToPredicateOperatorType},
    {"!=", NSNotEqualToPredicateOperatorType},
    {"<>", NSNotEqualToPredicateOperatorType},
    {"<", NSLessThanPredicateOperatorType},
    {"<=", NSLessThanOrEqualToPredicateOperatorType},
    {"=<", NSLessThanOrEqualToPredicateOperatorType},
    {">", NSGreaterThanPredicateOperatorType},
    {">=", NSGreaterThanOrEqualToPredicateOperatorType},
    {"=>", NSGreaterThanOrEqualToPredicateOperatorType},
    {"MATCHES", NSMatchesPredicateOperatorType},
    {"LIKE", NSLikePredicateOperatorType},
    {"BEGINSWITH", NSBeginsWithPredicateOperatorType},
    {"ENDSWITH", NSEndsWithPredicateOperatorType},
    {"IN", NSInPredicateOperatorType},
    {"CONTAINS", NSContainsPredicateOperatorType},
    {"BETWEEN", NSBetweenPredicateOperatorType},
    {0},
};

struct parser {
    struct lexer lexer;
    va_list *list;
    const objcrt_items *array;
    size_t used, depth;
};

static void __attribute__((noreturn)) refuse(const struct parser *parser, const char *problem)
{
    lexer_refuse(&parser->lexer, problem);
}

static bool is_next(const struct parser *parser, const char *mark)
{
    const struct token *token = &parser->lexer.token;
    return token->kind == TOKEN_MARK && *token->mark == *mark && strcmp(token->mark, mark) == 0;
}

static bool accept(struct parser *parser, const char *mark)
{
    bool is_found = is_next(parser, mark);
    if (is_found)
        lexer_advance(&parser->lexer);
    return is_found;
}

static void expect(struct parser *parser, const char *mark)
{
    char problem[] = "a ? is missing";
    problem[2] = *mark;
    if (!accept(parser, mark))
        refuse(parser, problem);
}

static void descend(struct parser *parser)
{
    if (++parser->depth > MAX_DEPTH || stack_is_low())
        refuse(parser, "it is nested too deeply");
}

static id need(const struct parser *parser, id node, bool wants_predicate)
{
    if (is_predicate(node) != wants_predicate)
        refuse(parser, wants_predicate ? "a comparison is missing" : "a predicate is out of place");
    return node;
}

static id take_argument(struct parser *parser)
{
    char type = parser->lexer.token.type;
    va_list *list = parser->list;
    if (!list && parser->used == parser->array->count)
        refuse(parser, "an argument is missing");
    if (!list)
        return parser->array->at[parser->used++];
    switch (type) {
    case 'i':
    case 'I': {
        int small = va_arg(*list, int);
        return objc_autorelease(objcrt_number_new(type, &small));
    }
    case 'q':
    case 'Q':
        return objc_autorelease(objcrt_number_new(type, &(long long){va_arg(*list, long long)}));
    case 'd':
        return objc_autorelease(objcrt_number_new_double(va_arg(*list, double)));
    case '*': {
        const char *text = va_arg(*list, const char *);
        return text ? objc_autorelease(objcrt_string_new(text, strlen(text))) : nil;
    }
    default:
        return va_arg(*list, id);
    }
}

static id pair(id a, id b)
{
    return objc_autorelease(objcrt_array_new((id[]){a, b}, 2));
}

static id operation(const char *mark, id left, id right)
{
    return EXPRESSION(NSFunctionExpressionType, function_for_operator(mark),
                      .rest = pair(left, right));
}

static id parse_any(struct parser *parser);

static id parse_expression(struct parser *parser)
{
    return need(parser, parse_any(parser), false);
}

/* Expressions with commas between them, up to and including a closing mark. */
static id parse_list(struct parser *parser, const char *closing)
{
    LIST(list);
    while (list ? accept(parser, ",") : !is_next(parser, closing))
        list_add(&list, parse_expression(parser));
    expect(parser, closing);
    return array_from_list(list);
}

/* A name, or %K. */
static id parse_key(struct parser *parser)
{
    struct token token = parser->lexer.token;
    id key = token.kind == TOKEN_NAME                             ? token.value
             : token.kind == TOKEN_SPECIFIER && token.type == 'K' ? take_argument(parser)
                                                                  : nil;
    if (!is_in_family(key, OBJCRT_FAMILY_STRING))
        refuse(parser, "a key is missing");
    lexer_advance(&parser->lexer);
    return key;
}

/* After its opening bracket. "sum" stands for "sum:". */
static id parse_call(struct parser *parser, id name)
{
    id arguments = parse_list(parser, ")");
    if (count_of(arguments) && !SEND(BOOL, name, "hasSuffix:", OBJCRT_STRING(":")))
        name = objc_autorelease(objcrt_string_new_format("%@:", name));
    require_function(name, count_of(arguments));
    return EXPRESSION(NSFunctionExpressionType, name, .rest = arguments);
}

static id parse_method_call(struct parser *parser)
{
    OBJCRT_ITEMS(all, parse_list(parser, ")"));
    if (all.count < 2 || PARTS(all.at[1])->kind != NSConstantValueExpressionType ||
        !is_in_family(PARTS(all.at[1])->value, OBJCRT_FAMILY_STRING))
        refuse(parser, "FUNCTION needs an object and the name of a selector");
    OBJCRT_OWNED id arguments = objcrt_array_new(all.at + 2, all.count - 2);
    return EXPRESSION(NSFunctionExpressionType, PARTS(all.at[1])->value, all.at[0],
                      .rest = arguments);
}

static id parse_subquery(struct parser *parser)
{
    id collection = parse_expression(parser);
    expect(parser, ",");
    id variable = parse_expression(parser);
    if (PARTS(variable)->kind != NSVariableExpressionType)
        refuse(parser, "SUBQUERY needs a variable");
    expect(parser, ",");
    id predicate = need(parser, parse_any(parser), true);
    expect(parser, ")");
    return EXPRESSION(NSSubqueryExpressionType, PARTS(variable)->value, collection,
                      .rest = predicate);
}

static id parse_conditional(struct parser *parser)
{
    id predicate = need(parser, parse_any(parser), true);
    expect(parser, ",");
    OBJCRT_ITEMS(both, parse_list(parser, ")"));
    if (both.count != 2)
        refuse(parser, "TERNARY needs a predicate and two expressions");
    return EXPRESSION(NSConditionalExpressionType, nil, both.at[0], both.at[1], .rest = predicate);
}

static bool accept_call(struct parser *parser, const char *word)
{
    return accept(parser, word) && (expect(parser, "("), true);
}

static id parse_word(struct parser *parser)
{
    if (accept(parser, "SELF"))
        return EXPRESSION(.kind = NSEvaluatedObjectExpressionType);
    if (accept(parser, "(")) {
        id inner = parse_any(parser);
        expect(parser, ")");
        return inner;
    }
    if (accept(parser, "{"))
        return EXPRESSION(NSAggregateExpressionType, .rest = parse_list(parser, "}"));
    if (accept(parser, "NIL") || accept(parser, "NULL"))
        return EXPRESSION(.value = nil);
    bool is_true = accept(parser, "TRUE") || accept(parser, "YES");
    if (is_true || accept(parser, "FALSE") || accept(parser, "NO"))
        return EXPRESSION(.value = objcrt_number_new('B', &is_true));
    is_true = accept(parser, "TRUEPREDICATE");
    if (is_true || accept(parser, "FALSEPREDICATE"))
        return SEND(id, OBJCRT_CLASS(NSPredicate), "predicateWithValue:", (BOOL)is_true);
    if (accept(parser, "ANYKEY"))
        return EXPRESSION(.kind = NSAnyKeyExpressionType);
    if (accept_call(parser, "FUNCTION"))
        return parse_method_call(parser);
    if (accept_call(parser, "SUBQUERY"))
        return parse_subquery(parser);
    if (accept_call(parser, "TERNARY"))
        return parse_conditional(parser);
    if (accept_call(parser, "CAST"))
        return parse_call(parser, function_for_operator("CAST"));
    refuse(parser, "an expression is missing");
}

/* Keys with dots between them, as one path. */
static id parse_path(struct parser *parser, id operand, id first)
{
    VECTOR(path);
    text_add_description(&path, first);
    while (accept(parser, ".")) {
        text_add_ascii(&path, ".");
        text_add_description(&path, parse_key(parser));
    }
    return EXPRESSION(NSKeyPathExpressionType, string_from_vector(path), .left = operand);
}

static id parse_primary(struct parser *parser)
{
    struct token token = parser->lexer.token;
    if (token.kind == TOKEN_MARK || token.kind == TOKEN_END)
        return parse_word(parser);
    if (token.kind == TOKEN_NAME || token.type == 'K') {
        id key = parse_key(parser);
        return token.kind == TOKEN_NAME && accept(parser, "(") ? parse_call(parser, key)
                                                               : parse_path(parser, nil, key);
    }
    id value = token.kind == TOKEN_SPECIFIER ? take_argument(parser) : token.value;
    lexer_advance(&parser->lexer);
    if (token.kind == TOKEN_VARIABLE)
        return EXPRESSION(NSVariableExpressionType, .value = value);
    return is_expression(value) ? value : EXPRESSION(.value = value);
}

static id parse_index(struct parser *parser)
{
    const char *mark = parser->lexer.token.mark;
    if (accept(parser, "FIRST") || accept(parser, "LAST") || accept(parser, "SIZE"))
        return EXPRESSION(SYMBOL_EXPRESSION, .value = string_from_span(span_of_ascii(mark)));
    return parse_expression(parser);
}

static id parse_postfix(struct parser *parser)
{
    id node = parse_primary(parser);
    while (is_next(parser, ".") || is_next(parser, "[")) {
        descend(parser);
        need(parser, node, false);
        if (accept(parser, ".")) {
            bool is_self = PARTS(node)->kind == NSEvaluatedObjectExpressionType;
            node = parse_path(parser, is_self ? nil : node, parse_key(parser));
        } else {
            expect(parser, "[");
            node = operation("[", node, parse_index(parser));
            expect(parser, "]");
        }
    }
    return node;
}

static id parse_signed(struct parser *parser)
{
    if (!accept(parser, "-"))
        return parse_postfix(parser);
    descend(parser);
    id operand = need(parser, parse_signed(parser), false);
    id negated = operation("-", EXPRESSION(.value = objc_autorelease(objcrt_number_new_integer(0))),
                           operand);
    bool is_number = PARTS(operand)->kind == NSConstantValueExpressionType &&
                     is_in_family(PARTS(operand)->value, OBJCRT_FAMILY_NUMBER);
    return is_number ? EXPRESSION(.value = expression_value(negated, nil, nil)) : negated;
}

static const struct infix {
    const char *mark;
    int strength;
    NSExpressionType kind;
} infixes[] = {
    {"UNION", 1, NSUnionSetExpressionType}, {"INTERSECT", 1, NSIntersectSetExpressionType},
    {"MINUS", 1, NSMinusSetExpressionType}, {"|", 2, NSFunctionExpressionType},
    {"^", 3, NSFunctionExpressionType},     {"&", 4, NSFunctionExpressionType},
    {"<<", 5, NSFunctionExpressionType},    {">>", 5, NSFunctionExpressionType},
    {"+", 6, NSFunctionExpressionType},     {"-", 6, NSFunctionExpressionType},
    {"*", 7, NSFunctionExpressionType},     {"/", 7, NSFunctionExpressionType},
    {"**", 8, NSFunctionExpressionType},    {0},
};

/* It takes the operators that bind at least this strongly. All but ** group to the left. */
static id parse_operations(struct parser *parser, int strength)
{
    size_t depth = parser->depth;
    id left = parse_signed(parser);
    parser->depth = depth;
    for (;;) {
        const struct infix *infix = infixes;
        while (infix->mark && !(infix->strength >= strength && accept(parser, infix->mark)))
            infix++;
        if (!infix->mark)
            break;
        descend(parser);
        need(parser, left, false);
        int inner = infix->strength + (strcmp(infix->mark, "**") != 0);
        id right = need(parser, parse_operations(parser, inner), false);
        left = infix->kind == NSFunctionExpressionType
                   ? operation(infix->mark, left, right)
                   : EXPRESSION(infix->kind, .left = left, .right = right);
    }
    parser->depth = depth;
    return left;
}

static NSUInteger parse_options(struct parser *parser)
{
    static const char letters[] = "cdnlCDNL";
    if (!accept(parser, "["))
        return 0;
    TEXT_FOR(text, parse_key(parser), nil, NULL);
    NSUInteger options = 0;
    for (size_t index = 0; index < text.length;) {
        char letter = span_accept(text, &index, letters);
        if (!letter)
            refuse(parser, "an option is unknown");
        options |= 1UL << (strchr(letters, letter) - letters) % 4;
    }
    expect(parser, "]");
    return options;
}

static id compound(NSCompoundPredicateType type, const id *parts, size_t count)
{
    OBJCRT_OWNED id array = objcrt_array_new(parts, count);
    return node_make(OBJCRT_CLASS(NSCompoundPredicate), NULL, (struct parts){type, .rest = array});
}

static id parse_comparison(struct parser *parser)
{
    bool is_none = accept(parser, "NONE");
    struct parts parts = {0};
    if (is_none || accept(parser, "ANY") || accept(parser, "SOME"))
        parts.modifier = NSAnyPredicateModifier;
    else if (accept(parser, "ALL"))
        parts.modifier = NSAllPredicateModifier;
    parts.left = parse_operations(parser, 0);
    const struct comparison_mark *known = comparison_marks;
    while (known->mark && !accept(parser, known->mark))
        known++;
    if (!known->mark && parts.modifier)
        refuse(parser, "a comparison is missing");
    if (!known->mark)
        return parts.left;
    need(parser, parts.left, false);
    parts.kind = known->type;
    parts.options = parse_options(parser);
    parts.right = need(parser, parse_operations(parser, 0), false);
    id comparison = node_make(OBJCRT_CLASS(NSComparisonPredicate), NULL, parts);
    return is_none ? compound(NSNotPredicateType, &comparison, 1) : comparison;
}

static id parse_negation(struct parser *parser)
{
    if (!accept(parser, "NOT") && !accept(parser, "!"))
        return parse_comparison(parser);
    descend(parser);
    id negated = need(parser, parse_negation(parser), true);
    parser->depth--;
    return compound(NSNotPredicateType, &negated, 1);
}

/* AND binds more strongly than OR. */
static id parse_joined(struct parser *parser, bool is_or)
{
    LIST(parts);
    for (;;) {
        id part = is_or ? parse_joined(parser, false) : parse_negation(parser);
        bool has_more = accept(parser, is_or ? "OR" : "AND") || accept(parser, is_or ? "||" : "&&");
        if (!has_more && !parts)
            return part;
        list_add(&parts, need(parser, part, true));
        if (!has_more)
            return compound(is_or ? NSOrPredicateType : NSAndPredicateType, list_objects(parts),
                            vector_count(parts));
    }
}

static id parse_any(struct parser *parser)
{
    descend(parser);
    id node = parse_joined(parser, true);
    parser->depth--;
    return node;
}

/* The arguments are in the va_list unless that is null, and else in the array. */
static id parse_format(id self, SEL cmd, id format, va_list *list, id array)
{
    bool wants_predicate = !objcrt_class_descends_from((Class)self, OBJCRT_CLASS(NSExpression));
    TEXT(text, format);
    ITEMS_OF(arguments, array, ARRAY);
    struct parser parser = {{format, .text = text}, list, .array = &arguments};
    lexer_advance(&parser.lexer);
    id node = need(&parser, parse_any(&parser), wants_predicate);
    if (parser.lexer.token.kind != TOKEN_END)
        refuse(&parser, "the end was expected");
    return node;
}

id node_with_format_array(id cls, SEL cmd, id format, id arguments)
{
    return parse_format(cls, cmd, format, NULL, arguments);
}

id node_with_format_list(id cls, SEL cmd, id format, va_list given)
{
    va_list arguments;
    va_copy(arguments, given);
    id node = parse_format(cls, cmd, format, &arguments, nil);
    va_end(arguments);
    return node;
}

id node_with_format(id cls, SEL cmd, id format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    id node = node_with_format_list(cls, cmd, format, arguments);
    va_end(arguments);
    return node;
}
