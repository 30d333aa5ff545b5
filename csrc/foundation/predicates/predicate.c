/* predicate.c: NSPredicate, its simple and compound forms, and filtering collections. */
#include "nodes.h"

#define PREDICATE_BLOCK "@?<c@?@@>"

bool predicate_holds(id predicate, id object, id variables)
{
    return variables ? SEND(BOOL, predicate, "evaluateWithObject:substitutionVariables:", object,
                            variables)
                     : SEND(BOOL, predicate, "evaluateWithObject:", object);
}

static BOOL predicate_evaluate(id self, SEL cmd, id object)
{
    return SEND(BOOL, self, "evaluateWithObject:substitutionVariables:", object, (id)nil);
}

static id predicate_description(id self, SEL cmd)
{
    return SEND(id, self, "predicateFormat");
}

static id predicate_with_value(id cls, SEL cmd, BOOL value)
{
    return node_make(value ? OBJCRT_CLASS(NSTruePredicate) : OBJCRT_CLASS(NSFalsePredicate), cmd,
                     (struct parts){0});
}

static id predicate_with_block(id cls, SEL cmd, id block)
{
    block_function(cls, cmd, block);
    return node_make(OBJCRT_CLASS(NSBlockPredicate), cmd, (struct parts){.value = block});
}

OBJCRT_DEFINE_CLASS(NSPredicate, NSObject, sizeof(struct node),
    (.methods = OBJCRT_METHODS(
         METHOD("evaluateWithObject:", "c@:@", predicate_evaluate),
         METHOD("evaluateWithObject:substitutionVariables:", "c@:@@", abstract_method),
         METHOD("predicateWithSubstitutionVariables:", "@@:@", node_substitute),
         METHOD("predicateFormat", "@@:", node_format),
         METHOD("description", "@@:", predicate_description)),
     .properties = OBJCRT_PROPERTIES(COPY_PROPERTY("predicateFormat", NSString)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         METHOD("predicateWithFormat:", "@@:@", node_with_format, .variadic = OBJCRT_VARIADIC_PREDICATE),
         METHOD("predicateWithFormat:arguments:", "@@:@^v", node_with_format_list, .raw = ARG(3)),
         METHOD("predicateWithFormat:argumentArray:", "@@:@@", node_with_format_array),
         METHOD("predicateWithValue:", "@@:c", predicate_with_value),
         METHOD("predicateWithBlock:", "@@:" PREDICATE_BLOCK, predicate_with_block))));

static BOOL always(id self, SEL cmd, id object, id variables)
{
    return YES;
}

static BOOL never(id self, SEL cmd, id object, id variables)
{
    return NO;
}

static BOOL block_evaluate(id self, SEL cmd, id object, id variables)
{
    id block = PARTS(self)->value;
    return OBJCRT_CAST(BOOL(*)(id, id, id), block_function(self, cmd, block))(block, object,
                                                                              variables);
}

#define EVALUATE_METHOD(function)                                                                  \
    METHOD("evaluateWithObject:substitutionVariables:", "c@:@@", function)

OBJCRT_DEFINE_CLASS(NSTruePredicate, NSPredicate, sizeof(struct node), (.methods = OBJCRT_METHODS(EVALUATE_METHOD(always))), ());
OBJCRT_DEFINE_CLASS(NSFalsePredicate, NSPredicate, sizeof(struct node), (.methods = OBJCRT_METHODS(EVALUATE_METHOD(never))), ());
OBJCRT_DEFINE_CLASS(NSBlockPredicate, NSPredicate, sizeof(struct node), (.methods = OBJCRT_METHODS(EVALUATE_METHOD(block_evaluate))), ());

/* Compound predicates. */

static NSCompoundPredicateType compound_type(id self, SEL cmd)
{
    return PARTS(self)->kind;
}

static id compound_parts(id self, SEL cmd)
{
    return PARTS(self)->rest ?: objcrt_array_new(NULL, 0);
}

static BOOL compound_evaluate(id self, SEL cmd, id object, id variables)
{
    node_require_evaluable(self, cmd);
    OBJCRT_ITEMS(parts, compound_parts(self, cmd));
    NSCompoundPredicateType type = compound_type(self, cmd);
    if (type > NSOrPredicateType || (type == NSNotPredicateType && parts.count == 0))
        raise_in(self, cmd, NSInvalidArgumentException,
                 "a compound predicate of type %lu cannot have %zu parts", type, parts.count);
    if (type == NSNotPredicateType)
        return !predicate_holds(parts.at[0], object, variables);
    bool decisive = type == NSOrPredicateType;
    for (size_t i = 0; i < parts.count; i++) {
        if (predicate_holds(parts.at[i], object, variables) == decisive)
            return decisive;
    }
    return !decisive;
}

static id compound_init(id self, SEL cmd, NSCompoundPredicateType type, id parts)
{
    return node_init(self, cmd, (struct parts){type, .rest = parts});
}

static id compound_and(id cls, SEL cmd, id parts)
{
    return node_make((Class)cls, cmd, (struct parts){NSAndPredicateType, .rest = parts});
}

static id compound_or(id cls, SEL cmd, id parts)
{
    return node_make((Class)cls, cmd, (struct parts){NSOrPredicateType, .rest = parts});
}

static id compound_not(id cls, SEL cmd, id predicate)
{
    require_pointer(cls, cmd, predicate, "the predicate");
    OBJCRT_OWNED id parts = objcrt_array_new(&predicate, 1);
    return node_make((Class)cls, cmd, (struct parts){NSNotPredicateType, .rest = parts});
}

OBJCRT_DEFINE_CLASS(NSCompoundPredicate, NSPredicate, sizeof(struct node),
    (.methods = OBJCRT_METHODS(
         EVALUATE_METHOD(compound_evaluate),
         METHOD("initWithType:subpredicates:", "@@:Q@", compound_init),
         METHOD("compoundPredicateType", "Q@:", compound_type, .leaf = true),
         METHOD("subpredicates", "@@:", compound_parts)),
     .properties = OBJCRT_PROPERTIES({"compoundPredicateType", "TQ,R"}, COPY_PROPERTY("subpredicates", NSArray))),
    (.methods = OBJCRT_METHODS(
         METHOD("andPredicateWithSubpredicates:", "@@:@", compound_and),
         METHOD("orPredicateWithSubpredicates:", "@@:@", compound_or),
         METHOD("notPredicateWithSubpredicate:", "@@:@", compound_not))));

/* Filtering. */

static bool fails(id predicate, id member)
{
    return !predicate_holds(predicate, member, nil);
}

static id filtered(id self, SEL cmd, id predicate)
{
    require_pointer(self, cmd, predicate, "the predicate");
    OBJCRT_ITEMS(items, self);
    LIST(kept);
    for (size_t i = 0; i < items.count; i++) {
        if (!fails(predicate, items.at[i]))
            list_add(&kept, items.at[i]);
    }
    objcrt_family family = objcrt_family_of(self);
    return objc_autorelease((family == OBJCRT_FAMILY_ARRAY ? objcrt_array_new
                             : family == OBJCRT_FAMILY_SET
                                 ? objcrt_set_new
                                 : objcrt_ordered_set_new)(list_objects(kept), vector_count(kept)));
}

static void filter_sequence(id self, SEL cmd, id predicate)
{
    require_pointer(self, cmd, predicate, "the predicate");
    sequence_remove_matches(self, cmd, WHOLE_SEQUENCE, fails, predicate);
}

static void filter_set(id self, SEL cmd, id predicate)
{
    SEND(void, self, "intersectSet:", filtered(self, cmd, predicate));
}

#define DEFINE_FILTER(Class, name, types, function)                                                \
    OBJCRT_DEFINE_CATEGORY(Class, NSPredicateSupport, .methods = OBJCRT_METHODS(METHOD(name, types, function)))

DEFINE_FILTER(NSArray, "filteredArrayUsingPredicate:", "@@:@", filtered);
DEFINE_FILTER(NSSet, "filteredSetUsingPredicate:", "@@:@", filtered);
DEFINE_FILTER(NSOrderedSet, "filteredOrderedSetUsingPredicate:", "@@:@", filtered);
DEFINE_FILTER(NSMutableArray, "filterUsingPredicate:", "v@:@", filter_sequence);
DEFINE_FILTER(NSMutableOrderedSet, "filterUsingPredicate:", "v@:@", filter_sequence);
DEFINE_FILTER(NSMutableSet, "filterUsingPredicate:", "v@:@", filter_set);
