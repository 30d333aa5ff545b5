/* expression.c: NSExpression, and how each kind is evaluated. */
#include "nodes.h"

#include "calling/checked_call.h"

#define EXPRESSION_BLOCK "@?<@@?@@@>"

enum { MAX_ARGUMENTS = 16 };

/* It is kept, since evaluating what comes next may run code that would free it. */
id expression_value(id expression, id object, id variables)
{
    return objc_retainAutorelease(
        SEND(id, expression, "expressionValueWithObject:context:", object, variables));
}

id members_as_array(id collection)
{
    if (is_in_family(collection, OBJCRT_FAMILY_ARRAY))
        return collection;
    if (is_in_family(collection, OBJCRT_FAMILY_DICTIONARY))
        return SEND(id, collection, "allValues");
    if (is_in_family(collection, OBJCRT_FAMILY_ORDERED_SET))
        return SEND(id, collection, "array");
    return is_in_family(collection, OBJCRT_FAMILY_SET) ? SEND(id, collection, "allObjects") : nil;
}

static id members_of_value(id expression, id object, id variables)
{
    id value = nil_for_null(expression_value(expression, object, variables));
    id members = value ? members_as_array(value) : objcrt_array_new(NULL, 0);
    if (!members)
        objcrt_raise(NSInvalidArgumentException, "%@ is not a collection, but an instance of %s",
                     expression, object_getClassName(value));
    return members;
}

/* Nil values become NSNull if they are bound for an array. */
static void list_values(struct vector **values, id self, id object, id variables, bool keeps_nil)
{
    OBJCRT_ITEMS(parts, PARTS(self)->rest ?: objcrt_array_new(NULL, 0));
    for (size_t i = 0; i < parts.count; i++) {
        id value = expression_value(parts.at[i], object, variables);
        list_add(values, keeps_nil ? value : null_for_nil_value(value));
    }
}

static id send_function(id receiver, id name, const id *values, size_t count)
{
    if (count > MAX_ARGUMENTS)
        objcrt_raise(NSInvalidArgumentException, "FUNCTION takes %d arguments at most",
                     MAX_ARGUMENTS);
    SEL selector = NSSelectorFromString(name);
    require_pointer(nil, NULL, selector, "a function's name");
    if (!receiver)
        return nil;
    char types[MAX_ARGUMENTS + 4] = "@@:";
    void *arguments[MAX_ARGUMENTS + 2] = {&receiver, &selector};
    for (size_t i = 0; i < count; i++) {
        types[3 + i] = '@';
        arguments[2 + i] = (void *)&values[i];
    }
    id result = nil;
    bool is_owned = checked_send(objcrt_signature_get(types, NULL), &result, arguments, NULL);
    return is_owned ? objc_autorelease(result) : result;
}

static id evaluate_function(id self, id object, id variables)
{
    const struct parts *parts = PARTS(self);
    LIST(values);
    list_values(&values, self, object, variables, true);
    if (!parts->left)
        return call_function(parts->value, list_objects(values), vector_count(values));
    id receiver = expression_value(parts->left, object, variables);
    return objc_retainAutorelease(
        send_function(receiver, parts->value, list_objects(values), vector_count(values)));
}

static id evaluate_sets(id self, id object, id variables)
{
    const struct parts *parts = PARTS(self);
    id result = SEND(id, OBJCRT_CLASS(NSMutableSet),
                     "setWithArray:", members_of_value(parts->left, object, variables));
    id other = SEND(id, OBJCRT_CLASS(NSSet),
                    "setWithArray:", members_of_value(parts->right, object, variables));
    if (parts->kind == NSUnionSetExpressionType)
        SEND(void, result, "unionSet:", other);
    else if (parts->kind == NSIntersectSetExpressionType)
        SEND(void, result, "intersectSet:", other);
    else
        SEND(void, result, "minusSet:", other);
    return result;
}

static id evaluate_subquery(id self, id object, id variables)
{
    const struct parts *parts = PARTS(self);
    OBJCRT_ITEMS(members, members_of_value(parts->left, object, variables));
    id inner = SEND(id, OBJCRT_CLASS(NSMutableDictionary), "dictionaryWithDictionary:", variables);
    LIST(found);
    for (size_t i = 0; i < members.count; i++) {
        SEND(void, inner, "setObject:forKey:", members.at[i], parts->value);
        if (predicate_holds(parts->rest, object, inner))
            list_add(&found, members.at[i]);
    }
    return array_from_list(found);
}

static id expression_evaluate(id self, SEL cmd, id object, id variables)
{
    node_require_evaluable(self, cmd);
    const struct parts *parts = PARTS(self);
    LIST(values);
    switch (parts->kind) {
    case NSConstantValueExpressionType:
        return parts->value;
    case NSEvaluatedObjectExpressionType:
        return object;
    case SYMBOL_EXPRESSION:
        return self;
    case NSVariableExpressionType: {
        id value = SEND(id, variables, "objectForKey:", parts->value);
        if (!value)
            objcrt_raise(NSInvalidArgumentException, "Can't get value for '%@' in bindings %@.",
                         parts->value, variables);
        return is_expression(value) ? expression_value(value, object, variables) : value;
    }
    case NSKeyPathExpressionType:
        object = parts->left ? expression_value(parts->left, object, variables) : object;
        return SEND(id, nil_for_null(object), "valueForKeyPath:", parts->value);
    case NSFunctionExpressionType:
        return evaluate_function(self, object, variables);
    case NSUnionSetExpressionType:
    case NSIntersectSetExpressionType:
    case NSMinusSetExpressionType:
        return evaluate_sets(self, object, variables);
    case NSSubqueryExpressionType:
        return evaluate_subquery(self, object, variables);
    case NSAggregateExpressionType:
        list_values(&values, self, object, variables, false);
        return array_from_list(values);
    case NSBlockExpressionType:
        list_values(&values, self, object, variables, false);
        return OBJCRT_CAST(id(*)(id, id, id, id), block_function(self, cmd, parts->value))(
            parts->value, object, array_from_list(values), variables);
    case NSConditionalExpressionType:
        return expression_value(predicate_holds(parts->rest, object, variables) ? parts->left
                                                                                : parts->right,
                                object, variables);
    default:
        raise_in(self, cmd, NSInvalidArgumentException,
                 "an expression of type %lu cannot be evaluated", parts->kind);
    }
}

/* Making. */

static id expression_init(id self, SEL cmd, NSExpressionType type)
{
    /* It stays unset, as a subclass keeps its meaning elsewhere. */
    if (!__atomic_load_n(&((struct node *)self)->is_set, __ATOMIC_RELAXED) &&
        object_getClass(self) != OBJCRT_CLASS(NSExpression)) {
        ((struct node *)self)->parts.kind = type;
        return self;
    }
    return node_init(self, cmd, (struct parts){.kind = type});
}

/* A class method whose arguments are a, b and c. */
#define DEFINE_MAKER(name, ...)                                                                    \
    static id for_##name(id cls, SEL cmd, id a, id b, id c)                                        \
    {                                                                                              \
        return node_make(OBJCRT_CLASS(NSExpression), cmd, (struct parts){__VA_ARGS__});            \
    }
DEFINE_MAKER(constant, .value = a)
DEFINE_MAKER(self, .kind = NSEvaluatedObjectExpressionType)
DEFINE_MAKER(any_key, .kind = NSAnyKeyExpressionType)
DEFINE_MAKER(variable, NSVariableExpressionType, .value = a)
DEFINE_MAKER(key_path, NSKeyPathExpressionType, .value = a)
DEFINE_MAKER(method, NSFunctionExpressionType, .value = b, .left = a, .rest = c)
DEFINE_MAKER(aggregate, NSAggregateExpressionType, .rest = a)
DEFINE_MAKER(union, NSUnionSetExpressionType, .left = a, .right = b)
DEFINE_MAKER(intersection, NSIntersectSetExpressionType, .left = a, .right = b)
DEFINE_MAKER(difference, NSMinusSetExpressionType, .left = a, .right = b)
DEFINE_MAKER(subquery, NSSubqueryExpressionType, .value = b, .left = a, .rest = c)
DEFINE_MAKER(block, NSBlockExpressionType, .value = a, .rest = b)
DEFINE_MAKER(conditional, NSConditionalExpressionType, .left = b, .right = c, .rest = a)

static id for_function(id cls, SEL cmd, id name, id arguments)
{
    id made = for_method(cls, cmd, nil, name, arguments);
    require_function(PARTS(made)->value, count_of(PARTS(made)->rest));
    return made;
}

/* Reading. */

static NSExpressionType expression_type(id self, SEL cmd)
{
    return PARTS(self)->kind;
}

#define KIND(Name) (1UL << NS##Name##ExpressionType)
#define SET_KINDS (KIND(UnionSet) | KIND(IntersectSet) | KIND(MinusSet))

/* As on Apple, it raises for an expression of another kind. */
#define DEFINE_GETTER(name, kinds, result)                                                         \
    static id expression_##name(id self, SEL cmd)                                                  \
    {                                                                                              \
        const struct parts *parts = PARTS(self);                                                   \
        if (parts->kind > NSConditionalExpressionType || !((kinds) >> parts->kind & 1))            \
            raise_in(self, cmd, NSInvalidArgumentException,                                        \
                     "an expression of type %lu has no such part", parts->kind);                   \
        return result;                                                                             \
    }
DEFINE_GETTER(constant, KIND(ConstantValue), parts->value)
DEFINE_GETTER(key_path, KIND(KeyPath), parts->value)
DEFINE_GETTER(function, KIND(Function), parts->value)
DEFINE_GETTER(variable, KIND(Variable) | KIND(Subquery), parts->value)
DEFINE_GETTER(block, KIND(Block), parts->value)
DEFINE_GETTER(arguments, KIND(Function) | KIND(Block), parts->rest)
DEFINE_GETTER(predicate, KIND(Subquery) | KIND(Conditional), parts->rest)
DEFINE_GETTER(collection, KIND(Subquery) | KIND(Aggregate), parts->left ?: parts->rest)
DEFINE_GETTER(left, SET_KINDS, parts->left)
DEFINE_GETTER(right, SET_KINDS, parts->right)
DEFINE_GETTER(if_true, KIND(Conditional), parts->left)
DEFINE_GETTER(if_false, KIND(Conditional), parts->right)
DEFINE_GETTER(operand, KIND(Function) | KIND(KeyPath),
              parts->left
                  ?: EXPRESSION(.kind = parts->kind == NSKeyPathExpressionType
                                            ? NSEvaluatedObjectExpressionType
                                            : NSConstantValueExpressionType))

OBJCRT_DEFINE_CLASS(NSExpression, NSObject, sizeof(struct node),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithExpressionType:", "@@:Q", expression_init),
         METHOD("expressionValueWithObject:context:", "@@:@@", expression_evaluate),
         METHOD("description", "@@:", node_format),
         METHOD("expressionType", "Q@:", expression_type, .leaf = true),
         METHOD("constantValue", "@@:", expression_constant),
         METHOD("keyPath", "@@:", expression_key_path),
         METHOD("function", "@@:", expression_function),
         METHOD("variable", "@@:", expression_variable),
         METHOD("operand", "@@:", expression_operand),
         METHOD("arguments", "@@:", expression_arguments),
         METHOD("collection", "@@:", expression_collection),
         METHOD("predicate", "@@:", expression_predicate),
         METHOD("leftExpression", "@@:", expression_left),
         METHOD("rightExpression", "@@:", expression_right),
         METHOD("trueExpression", "@@:", expression_if_true),
         METHOD("falseExpression", "@@:", expression_if_false),
         METHOD("expressionBlock", EXPRESSION_BLOCK "@:", expression_block)),
     .properties = OBJCRT_PROPERTIES(
         {"expressionType", "TQ,R"},
         {"constantValue", "T@,R,&"},
         {"collection", "T@,R,&"},
         {"expressionBlock", "T@?,R,C"},
         COPY_PROPERTY("keyPath", NSString),
         COPY_PROPERTY("function", NSString),
         COPY_PROPERTY("variable", NSString),
         COPY_PROPERTY("arguments", NSArray),
         COPY_PROPERTY("predicate", NSPredicate),
         COPY_PROPERTY("operand", NSExpression),
         COPY_PROPERTY("leftExpression", NSExpression),
         COPY_PROPERTY("rightExpression", NSExpression),
         COPY_PROPERTY("trueExpression", NSExpression),
         COPY_PROPERTY("falseExpression", NSExpression)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         METHOD("expressionWithFormat:", "@@:@", node_with_format, .variadic = OBJCRT_VARIADIC_PREDICATE),
         METHOD("expressionWithFormat:arguments:", "@@:@^v", node_with_format_list, .raw = ARG(3)),
         METHOD("expressionWithFormat:argumentArray:", "@@:@@", node_with_format_array),
         METHOD("expressionForConstantValue:", "@@:@", for_constant),
         METHOD("expressionForEvaluatedObject", "@@:", for_self),
         METHOD("expressionForAnyKey", "@@:", for_any_key),
         METHOD("expressionForVariable:", "@@:@", for_variable),
         METHOD("expressionForKeyPath:", "@@:@", for_key_path),
         METHOD("expressionForFunction:arguments:", "@@:@@", for_function),
         METHOD("expressionForFunction:selectorName:arguments:", "@@:@@@", for_method),
         METHOD("expressionForAggregate:", "@@:@", for_aggregate),
         METHOD("expressionForUnionSet:with:", "@@:@@", for_union),
         METHOD("expressionForIntersectSet:with:", "@@:@@", for_intersection),
         METHOD("expressionForMinusSet:with:", "@@:@@", for_difference),
         METHOD("expressionForSubquery:usingIteratorVariable:predicate:", "@@:@@@", for_subquery),
         METHOD("expressionForBlock:arguments:", "@@:" EXPRESSION_BLOCK "@", for_block),
         METHOD("expressionForConditional:trueExpression:falseExpression:", "@@:@@@", for_conditional))));
