/* writing.c: predicates and expressions as format strings, which parse back to the same thing. */
#include "nodes.h"

#include "foundation/values/number.h"

OBJCRT_DECLARE_CLASS(NSDate);

static void add_node(struct vector **out, id node);

/* One that is missing, or a subclass that has its own way, describes itself. */
static void add_part(struct vector **out, id part, bool in_brackets)
{
    SEL selector = is_predicate(part) ? OBJCRT_SEL("predicateFormat") : OBJCRT_SEL("description");
    text_add_repeated(out, '(', in_brackets);
    if (part && class_getMethodImplementation(object_getClass(part), selector) ==
                    OBJCRT_CAST(IMP, node_format))
        add_node(out, part);
    else
        text_add_description(out, part);
    text_add_repeated(out, ')', in_brackets);
}

static void add_parts(struct vector **out, id parts, const char *before_first)
{
    OBJCRT_ITEMS(items, parts ?: objcrt_array_new(NULL, 0));
    for (size_t i = 0; i < items.count; i++) {
        text_add_ascii(out, i ? ", " : before_first);
        add_part(out, items.at[i], false);
    }
}

static void add_quoted(struct vector **out, id string)
{
    static const char special[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    TEXT_FOR(text, string ?: OBJCRT_STRING(""), nil, NULL);
    text_add_ascii(out, "\"");
    for (size_t index = 0; index < text.length;) {
        char found = span_accept(text, &index, special);
        if (found)
            text_add_ascii(out, (char[]){'\\', letters[strchr(special, found) - special], '\0'});
        else
            text_add_code_point(out, span_next(text, &index));
    }
    text_add_ascii(out, "\"");
}

static void add_constant(struct vector **out, id value)
{
    objcrt_family family = objcrt_family_of(value);
    if (!nil_for_null(value)) {
        text_add_ascii(out, "nil");
    } else if (family == OBJCRT_FAMILY_STRING) {
        add_quoted(out, value);
    } else if (is_instance_of(value, OBJCRT_CLASS(NSDate))) {
        OBJCRT_OWNED id text = objcrt_string_new_format(
            "CAST(%f, \"NSDate\")", SEND(double, value, "timeIntervalSinceReferenceDate"));
        text_add_description(out, text);
    } else if (family == OBJCRT_FAMILY_NUMBER && number_is_plain(value) &&
               objcrt_number_type(value) == 'd') {
        char digits[32];
        format_double(SEND(double, value, "doubleValue"), digits);
        text_add_ascii(out, digits);
    } else if (family != OBJCRT_FAMILY_DICTIONARY && members_as_array(value)) {
        NESTING(value, nil);
        OBJCRT_ITEMS(members, value);
        text_add_ascii(out, "{");
        for (size_t i = 0; i < members.count; i++) {
            text_add_ascii(out, i ? ", " : "");
            add_constant(out, members.at[i]);
        }
        text_add_ascii(out, "}");
    } else {
        text_add_description(out, value);
    }
}

static void add_key_path(struct vector **out, id path)
{
    TEXT_FOR(text, path ?: OBJCRT_STRING(""), nil, NULL);
    for (size_t start = 0, end = 0; start < text.length; start = ++end) {
        while (end < text.length && span_at(text, end) != '.')
            end++;
        text_add_repeated(out, '#', is_reserved_word(span_part(text, start, end - start)));
        text_add(out, span_part(text, start, MIN(end + 1, text.length) - start));
    }
}

/* The operator that an expression is written with, or null. */
static const char *mark_of(id expression)
{
    const struct parts *parts = expression ? PARTS(expression) : &(struct parts){0};
    switch (parts->kind) {
    case NSUnionSetExpressionType:
        return "UNION";
    case NSIntersectSetExpressionType:
        return "INTERSECT";
    case NSMinusSetExpressionType:
        return "MINUS";
    case NSFunctionExpressionType:
        return !parts->left && count_of(parts->rest) == 2 ? function_operator(parts->value) : NULL;
    default:
        return NULL;
    }
}

static bool is_infix(id expression)
{
    const char *mark = mark_of(expression);
    return mark && strcmp(mark, "[") != 0 && strcmp(mark, "CAST") != 0;
}

/* What a dot or a subscript follows. */
static void add_operand(struct vector **out, id operand)
{
    add_part(out, operand,
             is_infix(operand) ||
                 (operand && PARTS(operand)->kind == NSConstantValueExpressionType));
}

static void add_operation(struct vector **out, const char *mark, id left, id right)
{
    if (strcmp(mark, "[") == 0) {
        add_operand(out, left);
        text_add_ascii(out, "[");
        add_part(out, right, false);
        text_add_ascii(out, "]");
    } else if (strcmp(mark, "CAST") == 0) {
        add_parts(out, objc_autorelease(objcrt_array_new((id[]){left, right}, 2)), "CAST(");
        text_add_ascii(out, ")");
    } else {
        add_part(out, left, is_infix(left));
        text_add_ascii(out, " ");
        text_add_ascii(out, mark);
        text_add_ascii(out, " ");
        add_part(out, right, is_infix(right));
    }
}

/* In the pattern, < is the left part, > the right, P the predicate, E and , the list (the second
 * with a comma before it), V the value, Q that quoted, and K that as a key path. Each follows a %.
 */
static void add_pattern(struct vector **out, const char *pattern, const struct parts *parts)
{
    for (; *pattern; pattern++) {
        char code = *pattern == '%' ? *++pattern : '\0';
        if (!code)
            text_add_repeated(out, *pattern, 1);
        else if (code == 'E' || code == ',')
            add_parts(out, parts->rest, code == 'E' ? "" : ", ");
        else if (code == 'V')
            text_add_description(out, parts->value);
        else if (code == 'Q')
            add_quoted(out, parts->value);
        else if (code == 'K')
            add_key_path(out, parts->value);
        else
            add_part(out,
                     code == '<'   ? parts->left
                     : code == '>' ? parts->right
                                   : parts->rest,
                     false);
    }
}

static void add_expression(struct vector **out, id expression)
{
    static const char *const patterns[] = {
        [NSEvaluatedObjectExpressionType] = "SELF",
        [NSVariableExpressionType] = "$%V",
        [NSKeyPathExpressionType] = "%K",
        [NSFunctionExpressionType] = "%V(%E)",
        [SYMBOL_EXPRESSION] = "%V",
        [NSSubqueryExpressionType] = "SUBQUERY(%<, $%V, %P)",
        [NSAggregateExpressionType] = "{%E}",
        [NSAnyKeyExpressionType] = "ANYKEY",
        [NSBlockExpressionType] = "BLOCK(%V%,)",
        [NSConditionalExpressionType] = "TERNARY(%P, %<, %>)",
    };
    const struct parts *parts = PARTS(expression);
    bool is_function = parts->kind == NSFunctionExpressionType;
    const char *mark = mark_of(expression);
    if (parts->kind == NSConstantValueExpressionType) {
        add_constant(out, parts->value);
    } else if (mark) {
        add_operation(out, mark, is_function ? SEND(id, parts->rest, "firstObject") : parts->left,
                      is_function ? SEND(id, parts->rest, "lastObject") : parts->right);
    } else if (parts->left && is_function) {
        add_pattern(out, "FUNCTION(%<, %Q%,)", parts);
    } else if (parts->left && parts->kind == NSKeyPathExpressionType) {
        add_operand(out, parts->left);
        add_pattern(out, ".%K", parts);
    } else {
        bool is_known = parts->kind < sizeof patterns / sizeof *patterns && patterns[parts->kind];
        add_pattern(out, is_known ? patterns[parts->kind] : "UNKNOWN", parts);
    }
}

static void add_comparison(struct vector **out, const struct parts *parts)
{
    text_add_ascii(out, parts->modifier == NSAnyPredicateModifier   ? "ANY "
                        : parts->modifier == NSAllPredicateModifier ? "ALL "
                                                                    : "");
    const struct comparison_mark *known = comparison_marks;
    while (known->mark && known->type != parts->kind)
        known++;
    add_pattern(out, known->mark ? "%< " : "%< %V", parts);
    text_add_ascii(out, known->mark ? known->mark : "");
    text_add_repeated(out, '[', parts->options != 0);
    for (int bit = 0; bit < 4; bit++)
        text_add_repeated(out, "cdnl"[bit], parts -> options >> bit & 1);
    add_pattern(out, parts->options ? "] %>" : " %>", parts);
}

static bool is_compound(id predicate)
{
    return is_instance_of(predicate, OBJCRT_CLASS(NSCompoundPredicate));
}

static void add_compound(struct vector **out, const struct parts *parts)
{
    OBJCRT_ITEMS(items, parts->rest ?: objcrt_array_new(NULL, 0));
    if (items.count == 0)
        text_add_ascii(out, parts->kind == NSAndPredicateType ? "TRUEPREDICATE" : "FALSEPREDICATE");
    for (size_t i = 0; i < items.count; i++) {
        text_add_ascii(out, parts->kind == NSNotPredicateType   ? "NOT "
                            : i == 0                            ? ""
                            : parts->kind == NSAndPredicateType ? " AND "
                                                                : " OR ");
        add_part(out, items.at[i], is_compound(items.at[i]));
    }
}

static void add_node(struct vector **out, id node)
{
    require_stack("a predicate");
    if (is_expression(node)) {
        add_expression(out, node);
    } else if (is_instance_of(node, OBJCRT_CLASS(NSComparisonPredicate))) {
        add_comparison(out, PARTS(node));
    } else if (is_compound(node)) {
        add_compound(out, PARTS(node));
    } else {
        OBJCRT_OWNED id text = objcrt_string_new_format(
            is_instance_of(node, OBJCRT_CLASS(NSTruePredicate))    ? "TRUEPREDICATE"
            : is_instance_of(node, OBJCRT_CLASS(NSFalsePredicate)) ? "FALSEPREDICATE"
            : PARTS(node)->value                                   ? "BLOCKPREDICATE(%p)"
                                                                   : "PREDICATE(%p)",
            PARTS(node)->value ?: node);
        text_add_description(out, text);
    }
}

id node_format(id self, SEL cmd)
{
    VECTOR(text);
    add_node(&text, self);
    return string_from_vector(text);
}
