/* nodes.c: making, comparing, substituting in and archiving predicates and expressions. */
#include "nodes.h"

#include "foundation/archiving/coding_rows.h"
#include "foundation/support/comparisons.h"
#include "foundation/support/fields.h"

enum { NODE_ARCHIVE_VERSION = 1 };

/* What each part must be, as a letter for each of value, left, right and rest: a string, block,
 * expression, predicate, array of Expressions or of Predicates, anything (*), or nil. */
static const char *shape_of(id self, NSUInteger kind)
{
    if (is_instance_of(self, OBJCRT_CLASS(NSComparisonPredicate)))
        return "see-";
    if (is_instance_of(self, OBJCRT_CLASS(NSCompoundPredicate)))
        return "---P";
    if (is_predicate(self))
        return is_instance_of(self, OBJCRT_CLASS(NSBlockPredicate)) ? "b---" : "----";
    static const char *const shapes[] = {
        [NSConstantValueExpressionType] = "*---", [NSVariableExpressionType] = "s---",
        [NSKeyPathExpressionType] = "se--",       [NSFunctionExpressionType] = "se-E",
        [NSUnionSetExpressionType] = "-ee-",      [NSIntersectSetExpressionType] = "-ee-",
        [NSMinusSetExpressionType] = "-ee-",      [SYMBOL_EXPRESSION] = "s---",
        [NSSubqueryExpressionType] = "se-p",      [NSAggregateExpressionType] = "---E",
        [NSBlockExpressionType] = "b--E",         [NSConditionalExpressionType] = "-eep",
    };
    return kind < sizeof shapes / sizeof *shapes && shapes[kind] ? shapes[kind] : "----";
}

static id part_new(id self, SEL cmd, id part, char letter)
{
    if (!part || letter == '*')
        return objc_retain(part);
    if (letter == 'E' || letter == 'P') {
        ITEMS_OF(items, part, ARRAY);
        for (size_t i = 0; i < items.count; i++)
            objc_release(part_new(self, cmd, items.at[i], letter == 'E' ? 'e' : 'p'));
        return objcrt_array_new(items.at, items.count);
    }
    if (letter == 's') {
        TEXT(text, part);
        return string_new(text);
    }
    if (letter == 'b' && object_is_block(part))
        return objc_retainBlock(part);
    if (letter == 'e' ? !is_expression(part) : letter != 'p' || !is_predicate(part))
        raise_in(self, cmd, NSInvalidArgumentException, "needs %s, not an instance of %s",
                 letter == 'e'   ? "an NSExpression"
                 : letter == 'p' ? "an NSPredicate"
                 : letter == 'b' ? "a block"
                                 : "nil",
                 object_getClassName(part));
    return objc_retain(part);
}

id node_init(id self, SEL cmd, struct parts parts)
{
    CONSUME_SELF;
    const char *shape = shape_of(self, parts.kind);
    OBJCRT_OWNED id value = part_new(self, cmd, parts.value, shape[0]);
    OBJCRT_OWNED id left = part_new(self, cmd, parts.left, shape[1]);
    OBJCRT_OWNED id right = part_new(self, cmd, parts.right, shape[2]);
    OBJCRT_OWNED id rest = part_new(self, cmd, parts.rest, shape[3]);
    struct node *node = (void *)claim_for_init(&consumed, &((struct node *)self)->is_set);
    node->parts = (struct parts){parts.kind,  take(&value),   take(&left),  take(&right),
                                 take(&rest), parts.modifier, parts.options};
    return (id)node;
}

static bool is_node(id object)
{
    return is_predicate(object) || is_expression(object);
}

static bool holds_constant(id self)
{
    return *shape_of(self, PARTS(self)->kind) == '*';
}

static bool is_unvetted(id self)
{
    return __atomic_load_n(&((struct node *)self)->is_unvetted, __ATOMIC_RELAXED);
}

void node_require_evaluable(id self, SEL cmd)
{
    require_stack("a predicate");
    if (is_unvetted(self))
        raise_in(self, cmd, NSInternalInconsistencyException,
                 "it was decoded securely, so it must be sent -allowEvaluation first");
}

static void node_allow(id self, SEL cmd)
{
    if (!self || !is_unvetted(self))
        return;
    require_stack("a predicate");
    __atomic_store_n(&((struct node *)self)->is_unvetted, false, __ATOMIC_RELAXED);
    const struct parts *parts = PARTS(self);
    node_allow(parts->left, cmd);
    node_allow(parts->right, cmd);
    if (!parts->rest || is_node(parts->rest)) {
        node_allow(parts->rest, cmd);
        return;
    }
    OBJCRT_ITEMS(items, parts->rest);
    for (size_t i = 0; i < items.count; i++)
        node_allow(items.at[i], cmd);
}

static BOOL has_same_parts(id self, SEL cmd, id other)
{
    if (self == other || SEND(Class, self, "class") != SEND(Class, other, "class") ||
        !is_node(other))
        return self == other;
    require_stack("a predicate");
    const struct parts *a = PARTS(self), *b = PARTS(other);
    /* A subclass that keeps its meaning elsewhere has no parts to compare. */
    bool is_opaque = !((struct node *)self)->is_set;
    return !is_opaque && a->kind == b->kind && a->modifier == b->modifier &&
           a->options == b->options && objcrt_equal(a->value, b->value) &&
           objcrt_equal(a->left, b->left) && objcrt_equal(a->right, b->right) &&
           objcrt_equal(a->rest, b->rest);
}

static BOOL node_is_equal(id self, SEL cmd, id other)
{
    return compare_containers(self, cmd, other, has_same_parts);
}

static NSUInteger hash_to_depth(id self, int depth)
{
    if (!self || depth == 0)
        return 0;
    const struct parts *parts = PARTS(self);
    objcrt_family family = objcrt_family_of(parts->value);
    bool is_simple = family == OBJCRT_FAMILY_STRING || family == OBJCRT_FAMILY_NUMBER;
    NSUInteger hash = hash_mix(parts->kind, is_simple ? objcrt_hash(parts->value) : 0);
    hash = hash_mix(hash, hash_to_depth(parts->left, depth - 1));
    hash = hash_mix(hash, hash_to_depth(parts->right, depth - 1));
    for (size_t i = 0; parts->rest && !is_node(parts->rest) && i < 4; i++) {
        OBJCRT_OWNED id member = sequence_copy_member(parts->rest, i);
        hash = hash_mix(hash, hash_to_depth(member, depth - 1));
    }
    return hash;
}

static NSUInteger node_hash(id self, SEL cmd)
{
    return hash_to_depth(self, 4);
}

static id substitute_in(id part, SEL cmd, id variables)
{
    if (!part || is_node(part))
        return part ? node_substitute(part, cmd, variables) : nil;
    OBJCRT_ITEMS(items, part);
    LIST(substituted);
    for (size_t i = 0; i < items.count; i++)
        list_add(&substituted, node_substitute(items.at[i], cmd, variables));
    return array_from_list(substituted);
}

/* A variable that has no value stays as it is. */
id node_substitute(id self, SEL cmd, id variables)
{
    require_family(self, cmd, variables, OBJCRT_FAMILY_DICTIONARY);
    require_stack("a predicate");
    struct parts parts = *PARTS(self);
    if (is_expression(self) && parts.kind == NSVariableExpressionType) {
        id value = SEND(id, variables, "objectForKey:", parts.value);
        return !value ? self : is_expression(value) ? value : EXPRESSION(.value = value);
    }
    if (!parts.left && !parts.right && !parts.rest)
        return self;
    parts.left = substitute_in(parts.left, cmd, variables);
    parts.right = substitute_in(parts.right, cmd, variables);
    OBJCRT_OWNED id inner = nil;
    if (is_expression(self) && parts.kind == NSSubqueryExpressionType && parts.value) {
        inner = SEND(id, variables, "mutableCopy");
        SEND(void, inner, "removeObjectForKey:", parts.value);
    }
    parts.rest = substitute_in(parts.rest, cmd, inner ? inner : variables);
    id made = node_make(SEND(Class, self, "class"), cmd, parts);
    ((struct node *)made)->is_unvetted = is_unvetted(self);
    return made;
}

/* Archives have keys of this project's own, since Apple's name private classes. */

static void node_encode(id self, SEL cmd, id coder)
{
    const struct parts *parts = PARTS(self);
    if (!holds_constant(self) && object_is_block(parts->value))
        raise_in(self, cmd, NSInvalidArgumentException, "a block cannot be archived");
    coder_put_version(coder, NODE_ARCHIVE_VERSION);
    coder_put_integer(coder, OBJCRT_STRING("kind"), (int64_t)parts->kind);
    coder_put_integer(coder, OBJCRT_STRING("modifier"), (int64_t)parts->modifier);
    coder_put_integer(coder, OBJCRT_STRING("options"), (int64_t)parts->options);
    coder_put(coder, OBJCRT_STRING("value"), parts->value);
    coder_put(coder, OBJCRT_STRING("left"), parts->left);
    coder_put(coder, OBJCRT_STRING("right"), parts->right);
    coder_put(coder, OBJCRT_STRING("rest"), parts->rest);
}

static id node_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    if (!coder_has_version(coder, object_getClass(self), NODE_ARCHIVE_VERSION))
        return nil;
    id nodes[] = {(id)OBJCRT_CLASS(NSPredicate), (id)OBJCRT_CLASS(NSExpression)};
    OBJCRT_OWNED id node_classes = objcrt_set_new(nodes, 2);
    id classes = SEND(id, common_value_classes(), "setByAddingObjectsFromSet:", node_classes);
    struct parts parts = {.kind = (NSUInteger)coder_get_integer(coder, OBJCRT_STRING("kind"))};
    parts.modifier = (NSUInteger)coder_get_integer(coder, OBJCRT_STRING("modifier"));
    parts.options = (NSUInteger)coder_get_integer(coder, OBJCRT_STRING("options"));
    parts.value = coder_get_any(coder, OBJCRT_STRING("value"), classes);
    parts.left = coder_get_any(coder, OBJCRT_STRING("left"), classes);
    parts.right = coder_get_any(coder, OBJCRT_STRING("right"), classes);
    parts.rest = coder_get_any(coder, OBJCRT_STRING("rest"), classes);
    if (coder_has_failed(coder))
        return nil;
    bool is_secure = SEND(BOOL, coder, "requiresSecureCoding");
    id made = node_init(take(&consumed), cmd, parts);
    ((struct node *)made)->is_unvetted = is_secure;
    return made;
}

/* clang-format off */
#define PART(name) {#name, offsetof(struct node, parts.name), false}
#define CONTENT {"content", offsetof(struct node, parts.value), false} /* "value" is a table's */
#define NODE_FIELDS CONTENT, PART(left), PART(right), PART(rest), FIELD(node, regex)
DEFINE_FIELDS(predicate, NSPredicate, NODE_FIELDS)
DEFINE_FIELDS(expression, NSExpression, NODE_FIELDS)

#define NODE_METHODS(dealloc) \
    METHOD("isEqual:", "c@:@", node_is_equal, .borrows = ARG(2)), \
    METHOD("hash", "Q@:", node_hash), \
    METHOD("allowEvaluation", "v@:", node_allow), \
    METHOD("dealloc", "v@:", dealloc), \
    COPY_METHOD(method_retained_self)
/* clang-format on */

DEFINE_CODING(NSPredicate, node_encode, node_decode, NODE_METHODS(predicate_dealloc));
DEFINE_CODING(NSExpression, node_encode, node_decode, NODE_METHODS(expression_dealloc));
