/* comparison.c: NSComparisonPredicate, and what each operator means. */
#include "nodes.h"

#include "calling/checked_call.h"
#include <Foundation/NSRegularExpression.h>
#include <objc/objc-abi.h>

OBJCRT_DECLARE_CLASS(NSRegularExpression);

static bool is_string(id value)
{
    return is_in_family(value, OBJCRT_FAMILY_STRING);
}

static NSStringCompareOptions string_options(id self)
{
    NSUInteger options = PARTS(self)->options;
    if (options & NSNormalizedPredicateOption)
        return NSLiteralSearch;
    return (options & NSCaseInsensitivePredicateOption ? NSCaseInsensitiveSearch : 0) |
           (options & NSDiacriticInsensitivePredicateOption ? NSDiacriticInsensitiveSearch : 0);
}

/* Neither may be nil. */
static NSInteger order_of(id self, id left, id right)
{
    if (string_options(self) && is_string(left) && is_string(right))
        return SEND(NSInteger, left, "compare:options:", right, string_options(self));
    return perform_selector(left, OBJCRT_SEL("compare:"), right);
}

static bool are_equal(id self, id left, id right)
{
    if (string_options(self) && is_string(left) && is_string(right))
        return order_of(self, left, right) == NSOrderedSame;
    return objcrt_equal(nil_for_null(left), nil_for_null(right));
}

static void require_strings(id self, id left, id right)
{
    if (!is_string(left) || !is_string(right))
        objcrt_raise(NSInvalidArgumentException,
                     "Can't do a substring operation with something that isn't a string (lhs = %@ "
                     "rhs = %@) in %@",
                     left, right, self);
}

static bool has_part(id self, id text, id part, NSStringCompareOptions where)
{
    require_strings(self, text, part);
    return SEND(NSRange, text, "rangeOfString:options:", part, string_options(self) | where).length;
}

static id folded(id text, NSStringCompareOptions options)
{
    options &= ~NSLiteralSearch;
    return options ? SEND(id, text, "stringByFoldingWithOptions:locale:", options, (id)nil) : text;
}

/* After a mismatch it goes back only to the last *, which is enough and keeps it from blowing up.
 */
static bool matches_wildcards(span text, span pattern)
{
    size_t at = 0, next = 0, star = SIZE_MAX, star_at = 0;
    for (;;) {
        size_t after = next, text_after = at;
        uint32_t wanted = after < pattern.length ? span_next(pattern, &after) : 0;
        bool is_escaped = wanted == '\\' && after < pattern.length;
        wanted = is_escaped ? span_next(pattern, &after) : wanted;
        if (wanted == '*' && !is_escaped) {
            star = next = after;
            star_at = at;
        } else if (at == text.length) {
            return next == pattern.length;
        } else if (next < pattern.length &&
                   (span_next(text, &text_after) == wanted || (wanted == '?' && !is_escaped))) {
            at = text_after;
            next = after;
        } else if (star == SIZE_MAX) {
            return false;
        } else {
            span_next(text, &star_at);
            at = star_at;
            next = star;
        }
    }
}

static bool is_like(id self, id left, id right)
{
    require_strings(self, left, right);
    TEXT_FOR(text, folded(left, string_options(self)), nil, NULL);
    TEXT_FOR(pattern, folded(right, string_options(self)), nil, NULL);
    return matches_wildcards(text, pattern);
}

static id compile(id pattern, NSStringCompareOptions options)
{
    NSUInteger flags = NSRegularExpressionDotMatchesLineSeparators |
                       NSRegularExpressionAnchorsMatchLines |
                       (options & NSCaseInsensitiveSearch ? NSRegularExpressionCaseInsensitive : 0);
    id error = nil;
    id regex = SEND(id, OBJCRT_CLASS(NSRegularExpression),
                    "regularExpressionWithPattern:options:error:", pattern, flags, &error);
    if (!regex)
        objcrt_raise(NSInternalInconsistencyException,
                     "Can't do regex matching: the pattern %@ is invalid", pattern);
    return regex;
}

static bool matches(id self, id left, id right)
{
    require_strings(self, left, right);
    NSStringCompareOptions options = string_options(self);
    ptrdiff_t slot = offsetof(struct node, regex);
    id known = objc_getProperty(self, NULL, slot, YES);
    if (!objcrt_equal(SEND(id, known, "firstObject"), right)) {
        OBJCRT_OWNED id pattern = SEND(id, right, "copy");
        id bare = folded(pattern, options & NSDiacriticInsensitiveSearch);
        compile(bare, options); /* so that no stray bracket can pair with those added here */
        OBJCRT_OWNED id whole = objcrt_string_new_format("\\A(?:%@)\\z", bare);
        known = objc_autorelease(objcrt_array_new((id[]){pattern, compile(whole, options)}, 2));
        objc_setProperty_atomic(self, NULL, known, slot);
    }
    id text = folded(left, options & NSDiacriticInsensitiveSearch);
    NSRange all = NSMakeRange(0, SEND(NSUInteger, text, "length"));
    return SEND(NSRange, SEND(id, known, "lastObject"),
                "rangeOfFirstMatchInString:options:range:", text, 0UL, all)
               .location != NSNotFound;
}

static id require_members(id self, id collection)
{
    id members = members_as_array(collection);
    if (!members)
        objcrt_raise(NSInvalidArgumentException, "%@ is not a collection, which %@ needs",
                     collection, self);
    return members;
}

static bool contains(id self, id collection, id wanted)
{
    if (!collection || is_string(collection))
        return collection && wanted && has_part(self, collection, wanted, 0);
    if (wanted && !string_options(self) &&
        (is_in_family(collection, OBJCRT_FAMILY_SET) ||
         is_in_family(collection, OBJCRT_FAMILY_ORDERED_SET)))
        return set_has_member(collection, wanted);
    OBJCRT_ITEMS(members, require_members(self, collection));
    for (size_t i = 0; i < members.count; i++) {
        if (are_equal(self, wanted, members.at[i]))
            return true;
    }
    return false;
}

static bool is_between(id self, id value, id bounds)
{
    OBJCRT_ITEMS(both, require_members(self, bounds));
    if (both.count != 2)
        objcrt_raise(NSInvalidArgumentException, "BETWEEN needs two bounds, not %zu", both.count);
    for (size_t i = 0; i < 2; i++) {
        id bound = is_expression(both.at[i]) ? expression_value(both.at[i], nil, nil) : both.at[i];
        if (!nil_for_null(bound) || order_of(self, value, bound) * (i ? -1 : 1) < 0)
            return false;
    }
    return true;
}

/* NSNull counts as nil, and nil is neither less nor greater than anything. */
static bool compare(id self, id left, id right)
{
    left = nil_for_null(left);
    right = nil_for_null(right);
    NSPredicateOperatorType type = PARTS(self)->kind;
    if (type == NSEqualToPredicateOperatorType || type == NSNotEqualToPredicateOperatorType)
        return are_equal(self, left, right) == (type == NSEqualToPredicateOperatorType);
    if (type == NSInPredicateOperatorType || type == NSContainsPredicateOperatorType)
        return type == NSInPredicateOperatorType ? contains(self, right, left)
                                                 : contains(self, left, right);
    if (type == NSCustomSelectorPredicateOperatorType) {
        require_pointer(self, NULL, PARTS(self)->value, "the custom selector");
        return (BOOL)perform_selector(left, NSSelectorFromString(PARTS(self)->value), right);
    }
    if (!left || !right)
        return false;
    switch (type) {
    case NSLessThanPredicateOperatorType:
        return order_of(self, left, right) < 0;
    case NSLessThanOrEqualToPredicateOperatorType:
        return order_of(self, left, right) <= 0;
    case NSGreaterThanPredicateOperatorType:
        return order_of(self, left, right) > 0;
    case NSGreaterThanOrEqualToPredicateOperatorType:
        return order_of(self, left, right) >= 0;
    case NSMatchesPredicateOperatorType:
        return matches(self, left, right);
    case NSLikePredicateOperatorType:
        return is_like(self, left, right);
    case NSBeginsWithPredicateOperatorType:
        return has_part(self, left, right, NSAnchoredSearch);
    case NSEndsWithPredicateOperatorType:
        return has_part(self, left, right, NSAnchoredSearch | NSBackwardsSearch);
    case NSBetweenPredicateOperatorType:
        return is_between(self, left, right);
    default:
        objcrt_raise(NSInvalidArgumentException, "%lu is not a predicate's operator", type);
    }
}

static BOOL comparison_evaluate(id self, SEL cmd, id object, id variables)
{
    node_require_evaluable(self, cmd);
    const struct parts *parts = PARTS(self);
    id left = expression_value(parts->left, object, variables);
    id right = expression_value(parts->right, object, variables);
    if (parts->modifier == NSDirectPredicateModifier)
        return compare(self, left, right);
    bool decisive = parts->modifier == NSAnyPredicateModifier;
    if (!nil_for_null(left))
        return !decisive;
    OBJCRT_ITEMS(members, require_members(self, left));
    for (size_t i = 0; i < members.count; i++) {
        if (compare(self, members.at[i], right) == decisive)
            return decisive;
    }
    return !decisive;
}

static id comparison_init(id self, SEL cmd, id left, id right,
                          NSComparisonPredicateModifier modifier, NSPredicateOperatorType type,
                          NSComparisonPredicateOptions options)
{
    return node_init(self, cmd, (struct parts){type, nil, left, right, nil, modifier, options});
}

static id comparison_init_with_selector(id self, SEL cmd, id left, id right, SEL selector)
{
    return node_init(self, cmd,
                     (struct parts){NSCustomSelectorPredicateOperatorType,
                                    NSStringFromSelector(selector), left, .right = right});
}

static id comparison_with(id cls, SEL cmd, id left, id right,
                          NSComparisonPredicateModifier modifier, NSPredicateOperatorType type,
                          NSComparisonPredicateOptions options)
{
    return objc_autorelease(
        comparison_init(objc_alloc((Class)cls), cmd, left, right, modifier, type, options));
}

DEFINE_FACTORY(comparison_with_selector, "initWithLeftExpression:rightExpression:customSelector:")

#define DEFINE_GETTER(name, type, value)                                                           \
    static type comparison_##name(id self, SEL cmd)                                                \
    {                                                                                              \
        return value;                                                                              \
    }
DEFINE_GETTER(type, NSUInteger, PARTS(self)->kind)
DEFINE_GETTER(modifier, NSUInteger, PARTS(self)->modifier)
DEFINE_GETTER(options, NSUInteger, PARTS(self)->options)
DEFINE_GETTER(left, id, PARTS(self)->left)
DEFINE_GETTER(right, id, PARTS(self)->right)
DEFINE_GETTER(selector, SEL, NSSelectorFromString(PARTS(self)->value))

OBJCRT_DEFINE_CLASS(NSComparisonPredicate, NSPredicate, sizeof(struct node),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithLeftExpression:rightExpression:modifier:type:options:", "@@:@@QQQ", comparison_init),
         METHOD("initWithLeftExpression:rightExpression:customSelector:", "@@:@@:", comparison_init_with_selector),
         METHOD("evaluateWithObject:substitutionVariables:", "c@:@@", comparison_evaluate),
         METHOD("predicateOperatorType", "Q@:", comparison_type, .leaf = true),
         METHOD("comparisonPredicateModifier", "Q@:", comparison_modifier, .leaf = true),
         METHOD("options", "Q@:", comparison_options, .leaf = true),
         METHOD("leftExpression", "@@:", comparison_left, .leaf = true),
         METHOD("rightExpression", "@@:", comparison_right, .leaf = true),
         METHOD("customSelector", ":@:", comparison_selector)),
     .properties = OBJCRT_PROPERTIES(
         {"predicateOperatorType", "TQ,R"},
         {"comparisonPredicateModifier", "TQ,R"},
         {"options", "TQ,R"},
         {"leftExpression", "T@\"NSExpression\",R,&"},
         {"rightExpression", "T@\"NSExpression\",R,&"},
         {"customSelector", "T:,R"})),
    (.methods = OBJCRT_METHODS(
         METHOD("predicateWithLeftExpression:rightExpression:modifier:type:options:", "@@:@@QQQ", comparison_with),
         METHOD("predicateWithLeftExpression:rightExpression:customSelector:", "@@:@@:", comparison_with_selector))));
