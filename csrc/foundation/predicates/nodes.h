/* nodes.h: predicates and expressions, as the nodes of one kind of tree.
 *
 * A node has a kind and four parts, whose meaning the kind gives. Equality, substitution and
 * archiving therefore need no case for each kind. A node never changes once it is set, and is
 * checked then, so each part is of the class that is listed below, or is nil. Any predicate or
 * expression may be a user's subclass, so parts are evaluated by sending them messages. */
#ifndef FOUNDATION_NODES_H
#define FOUNDATION_NODES_H

#include "foundation/collections/sequence.h"
#include "foundation/strings/text.h"
#include <Foundation/NSComparisonPredicate.h>
#include <Foundation/NSCompoundPredicate.h>
#include <Foundation/NSExpression.h>

OBJCRT_DECLARE_CLASS(NSPredicate);
OBJCRT_DECLARE_CLASS(NSComparisonPredicate);
OBJCRT_DECLARE_CLASS(NSCompoundPredicate);
OBJCRT_DECLARE_CLASS(NSBlockPredicate);
OBJCRT_DECLARE_CLASS(NSTruePredicate);
OBJCRT_DECLARE_CLASS(NSFalsePredicate);
OBJCRT_DECLARE_CLASS(NSExpression);

/* FIRST, LAST and SIZE, in a subscript. */
enum { SYMBOL_EXPRESSION = 11 };

/*   node               kind        value          left         right   rest
 *   comparison         operator    selector name  expression   the same
 *   compound           its type                                        predicates
 *   block predicate                block
 *   constant                       the constant
 *   variable, symbol               name
 *   key path                       path           operand, or nil for SELF
 *   function                       name           operand, or nil for a built-in one; arguments
 *   set operation                                 expression   the same
 *   subquery                       variable       collection           predicate
 *   aggregate                                                          expressions
 *   block expression               block                               arguments
 *   conditional                                   if true      if not  predicate */
struct parts {
    NSUInteger kind;
    id value, left, right, rest;
    NSUInteger modifier, options; /* of a comparison */
};

struct node {
    Class isa;
    struct parts parts;
    id regex; /* of a comparison: the last pattern that it matched, and that compiled, in an array
               */
    bool is_set;
    bool is_unvetted; /* it was decoded securely, and has not been sent -allowEvaluation */
};

#define PARTS(object) ((const struct parts *)&((struct node *)(object))->parts)

static inline bool is_predicate(id object)
{
    return is_instance_of(object, OBJCRT_CLASS(NSPredicate));
}

static inline bool is_expression(id object)
{
    return is_instance_of(object, OBJCRT_CLASS(NSExpression));
}

/* Ends an initializer. It raises if a part is of the wrong class. */
id node_init(id self, SEL cmd, struct parts parts);

/* Autoreleased. */
static inline id node_make(Class cls, SEL cmd, struct parts parts)
{
    return objc_autorelease(node_init(objc_alloc(cls), cmd, parts));
}

#define EXPRESSION(...) node_make(OBJCRT_CLASS(NSExpression), NULL, (struct parts){__VA_ARGS__})

/* Opens an evaluation. */
void node_require_evaluable(id self, SEL cmd);

/* Methods of both root classes. */
id node_substitute(id self, SEL cmd, id variables);
id node_format(id self, SEL cmd);

/* `variables` is nil or a dictionary. A value is autoreleased, and may be nil. */
bool predicate_holds(id predicate, id object, id variables);
id expression_value(id expression, id object, id variables);

/* The members of an array, set or ordered set, or the values of a dictionary; else nil. */
id members_as_array(id collection);

static inline id nil_for_null(id value)
{
    return value == objcrt_null() ? nil : value;
}

static inline id null_for_nil_value(id value)
{
    return value ? value : objcrt_null();
}

/* Built-in functions. The first raises for an unknown name, or the wrong number of arguments. */
void require_function(id name, size_t argument_count);
id call_function(id name, const id *arguments, size_t count);

/* The operator that writes a function, such as "+" for add:to:; or null. */
const char *function_operator(id name);
id function_for_operator(const char *mark);

/* The ways of writing each comparison, the usual one first. A null mark ends the list. */
extern const struct comparison_mark {
    const char *mark;
    NSPredicateOperatorType type;
} comparison_marks[];

/* Whether a key of this name must be written with a # before it. */
bool is_reserved_word(span word);

/* Parsing: the class methods of both NSPredicate and NSExpression. Each makes its receiver's kind.
 */
id node_with_format(id cls, SEL cmd, id format, ...);
id node_with_format_list(id cls, SEL cmd, id format, va_list given);
id node_with_format_array(id cls, SEL cmd, id format, id arguments);

#endif
