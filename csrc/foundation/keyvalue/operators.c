/* operators.c: the collection operators, such as @sum.price. */
#include "coding.h"
#include "foundation/values/decimal.h"
#include <string.h>

OBJCRT_DEFINE_STRING(NSAverageKeyValueOperator, "avg");
OBJCRT_DEFINE_STRING(NSCountKeyValueOperator, "count");
OBJCRT_DEFINE_STRING(NSMaximumKeyValueOperator, "max");
OBJCRT_DEFINE_STRING(NSMinimumKeyValueOperator, "min");
OBJCRT_DEFINE_STRING(NSSumKeyValueOperator, "sum");
OBJCRT_DEFINE_STRING(NSUnionOfArraysKeyValueOperator, "unionOfArrays");
OBJCRT_DEFINE_STRING(NSUnionOfObjectsKeyValueOperator, "unionOfObjects");
OBJCRT_DEFINE_STRING(NSUnionOfSetsKeyValueOperator, "unionOfSets");
OBJCRT_DEFINE_STRING(NSDistinctUnionOfArraysKeyValueOperator, "distinctUnionOfArrays");
OBJCRT_DEFINE_STRING(NSDistinctUnionOfObjectsKeyValueOperator, "distinctUnionOfObjects");
OBJCRT_DEFINE_STRING(NSDistinctUnionOfSetsKeyValueOperator, "distinctUnionOfSets");

enum {
    AVERAGES = 1 << 0,
    FINDS_LEAST = 1 << 1,
    FLATTENS = 1 << 2,
    IS_DISTINCT = 1 << 3,
    GIVES_SET = 1 << 4,
};

struct operands {
    objcrt_items members;
    id path;
    unsigned flags;
};

static id operand_at(const struct operands *operands, size_t index)
{
    return nil_if_dying(SEND(id, operands->members.at[index], "valueForKeyPath:", operands->path));
}

/* Gives a new number, for a sum that has decimal numbers in it as well as `others`. */
static id finish_decimal_sum(id decimals, NSDecimal others, size_t divisor)
{
    OBJCRT_OWNED id rest = decimal_number_new(others);
    OBJCRT_OWNED id count = decimal_number_new(decimal_with_parts(divisor, 0, false));
    id total = SEND(id, decimals, "decimalNumberByAdding:", rest);
    return objc_retain(SEND(id, total, "decimalNumberByDividingBy:", count));
}

/* Integers are summed apart, and so are decimal numbers, so that a sum of either is exact. */
static id sum(const struct operands *operands)
{
    __int128 whole = 0;
    long double real = 0;
    bool is_whole = true;
    id decimals = nil;
    size_t count = operands->members.count;
    for (size_t i = 0; i < count; i++) {
        id value = operand_at(operands, i);
        bool is_number = objcrt_family_of(value) == OBJCRT_FAMILY_NUMBER;
        char type = (char)(is_number ? objcrt_number_type(value) : 'd');
        if (is_decimal_number(value)) {
            decimals = decimals != nil ? SEND(id, decimals, "decimalNumberByAdding:", value)
                                       : objc_retainAutorelease(value);
        } else if (type == 'Q') {
            whole += SEND(unsigned long long, value, "unsignedLongLongValue");
        } else if (type != 'f' && type != 'd') {
            whole += SEND(long long, value, "longLongValue");
        } else if (value != nil) {
            real += SEND(double, value, "doubleValue");
            is_whole = false;
        }
    }
    real += (long double)whole;
    if (decimals != nil)
        return finish_decimal_sum(decimals, decimal_from_real((double)real, false),
                                  operands->flags & AVERAGES ? count : 1);
    if (operands->flags & AVERAGES)
        return count != 0 ? objcrt_number_new_double((double)(real / count)) : nil;
    if (!is_whole || whole < LLONG_MIN || whole > ULLONG_MAX)
        return objcrt_number_new_double((double)real);
    return objcrt_number_new(whole > LLONG_MAX ? 'Q' : 'q', &(unsigned long long){whole});
}

static id extreme(const struct operands *operands)
{
    NSComparisonResult wins =
        operands->flags & FINDS_LEAST ? NSOrderedAscending : NSOrderedDescending;
    OBJCRT_OWNED id best = nil;
    for (size_t i = 0; i < operands->members.count; i++) {
        id value = operand_at(operands, i);
        if (value != nil &&
            (best == nil || SEND(NSComparisonResult, value, "compare:", best) == wins))
            objc_storeStrong(&best, value);
    }
    return objc_retain(best);
}

/* `seen` is nil if repeats are kept. */
static void gather(id values, id seen, id value)
{
    if (SEND(BOOL, seen, "containsObject:", value))
        return;
    SEND(void, seen, "addObject:", value);
    SEND(void, values, "addObject:", value);
}

static id join(const struct operands *operands)
{
    OBJCRT_OWNED id values = objc_alloc_init(OBJCRT_CLASS(NSMutableArray));
    OBJCRT_OWNED id seen =
        operands->flags & IS_DISTINCT ? objc_alloc_init(OBJCRT_CLASS(NSMutableSet)) : nil;
    for (size_t i = 0; i < operands->members.count; i++) {
        id value = operand_at(operands, i);
        if (value == nil)
            objcrt_raise(NSInvalidArgumentException,
                         "a union cannot hold nil, which is what %s has for the key path %@",
                         object_getClassName(operands->members.at[i]), operands->path);
        if (operands->flags & FLATTENS) {
            OBJCRT_ITEMS(leaves, value);
            for (size_t j = 0; j < leaves.count; j++)
                gather(values, seen, leaves.at[j]);
        } else {
            gather(values, seen, value);
        }
    }
    return SEND(id, seen != nil && operands->flags & GIVES_SET ? seen : values, "copy");
}

static const struct operation {
    const char *name;
    id (*new_result)(const struct operands *operands);
    unsigned flags;
} operations[] = {
    {"sum", sum, 0},
    {"avg", sum, AVERAGES},
    {"max", extreme, 0},
    {"min", extreme, FINDS_LEAST},
    {"unionOfObjects", join, 0},
    {"unionOfArrays", join, FLATTENS},
    {"unionOfSets", join, FLATTENS},
    {"distinctUnionOfObjects", join, IS_DISTINCT},
    {"distinctUnionOfArrays", join, FLATTENS | IS_DISTINCT},
    {"distinctUnionOfSets", join, FLATTENS | IS_DISTINCT | GIVES_SET},
};

id collection_value_for_key_path(id self, SEL cmd, id string)
{
    SPLIT_PATH(path, string, cmd);
    if (!path.is_operator || path.rest == nil)
        return object_value_for_split_path(self, &path);

    OBJCRT_UTF8(head, path.head);
    const char *name = head.bytes + 1;
    if (strcmp(name, "count") == 0)
        return SEND(id, self, "valueForKey:", path.head);
    for (size_t i = 0; i < sizeof operations / sizeof operations[0]; i++) {
        if (strcmp(name, operations[i].name) != 0)
            continue;
        OBJCRT_ITEMS(members, self);
        unsigned flags = objcrt_family_of(self) == OBJCRT_FAMILY_SET ? GIVES_SET : 0;
        struct operands operands = {members, path.rest, flags | operations[i].flags};
        return objc_autorelease(operations[i].new_result(&operands));
    }
    if (!class_respondsToSelector(object_getClass(self), sel_registerName(name)))
        objcrt_raise(NSInvalidArgumentException,
                     "[<%s %p> valueForKeyPath:]: this class does not implement the %s operation.",
                     object_getClassName(self), self, name);
    return object_value_for_split_path(self, &path);
}
