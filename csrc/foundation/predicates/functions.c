/* functions.c: the functions that an expression can call by name. Results are autoreleased. */
#include "nodes.h"

#include "foundation/collections/table_classes.h"
#include <math.h>
#include <sys/random.h>

OBJCRT_DECLARE_CLASS(NSDate);
OBJCRT_DECLARE_CLASS(NSDecimalNumber);

static id integer(long long value)
{
    return objc_autorelease(objcrt_number_new_integer(value));
}

static id real(double value)
{
    return objc_autorelease(objcrt_number_new_double(value));
}

/* Nil reads as zero, and a string as the number that it spells. */
static double real_of(id value)
{
    return SEND(double, nil_for_null(value), "doubleValue");
}

static long long integer_of(id value)
{
    return SEND(long long, nil_for_null(value), "longLongValue");
}

static bool is_integer(id value)
{
    return !nil_for_null(value) || (is_in_family(value, OBJCRT_FAMILY_NUMBER) &&
                                    !strchr("fdQ", *SEND(const char *, value, "objCType")));
}

/* Integers give an integer, unless that would overflow. */
#define DEFINE_ARITHMETIC(name, operator, overflows)                                               \
    static id name(id a, id b)                                                                     \
    {                                                                                              \
        long long result;                                                                          \
        if (is_integer(a) && is_integer(b) && !overflows(integer_of(a), integer_of(b), &result))   \
            return integer(result);                                                                \
        return real(real_of(a) operator real_of(b));                                               \
    }

static bool division_overflows(long long a, long long b, long long *result)
{
    bool overflows = b == 0 || (a == LLONG_MIN && b == -1);
    *result = overflows ? 0 : a / b;
    return overflows;
}

DEFINE_ARITHMETIC(add, +, __builtin_add_overflow)
DEFINE_ARITHMETIC(subtract, -, __builtin_sub_overflow)
DEFINE_ARITHMETIC(multiply, *, __builtin_mul_overflow)
DEFINE_ARITHMETIC(divide, /, division_overflows)

static id modulus(id a, id b)
{
    long long divisor = integer_of(b);
    return divisor ? integer(divisor == -1 ? 0 : integer_of(a) % divisor) : real(NAN);
}

static id absolute(id a, id b)
{
    return real_of(a) < 0 ? subtract(nil, a) : add(nil, a);
}

#define DEFINE_FUNCTION(name, result)                                                              \
    static id name(id a, id b)                                                                     \
    {                                                                                              \
        return result;                                                                             \
    }
DEFINE_FUNCTION(square_root, real(sqrt(real_of(a))))
DEFINE_FUNCTION(common_log, real(log10(real_of(a))))
DEFINE_FUNCTION(natural_log, real(log(real_of(a))))
DEFINE_FUNCTION(exponential, real(exp(real_of(a))))
DEFINE_FUNCTION(power, real(pow(real_of(a), real_of(b))))
DEFINE_FUNCTION(round_up, real(ceil(real_of(a))))
DEFINE_FUNCTION(round_down, real(floor(real_of(a))))
DEFINE_FUNCTION(round_in, real(trunc(real_of(a))))
DEFINE_FUNCTION(bits_and, integer(integer_of(a) & integer_of(b)))
DEFINE_FUNCTION(bits_or, integer(integer_of(a) | integer_of(b)))
DEFINE_FUNCTION(bits_xor, integer(integer_of(a) ^ integer_of(b)))
DEFINE_FUNCTION(bits_not, integer(~integer_of(a)))
DEFINE_FUNCTION(shift_left, integer((long long)((uint64_t)integer_of(a) << (integer_of(b) & 63))))
DEFINE_FUNCTION(shift_right, integer(integer_of(a) >> (integer_of(b) & 63)))
DEFINE_FUNCTION(uppercase, SEND(id, nil_for_null(a), "uppercaseString"))
DEFINE_FUNCTION(lowercase, SEND(id, nil_for_null(a), "lowercaseString"))
DEFINE_FUNCTION(canonical, SEND(id, nil_for_null(a), "precomposedStringWithCanonicalMapping"))
DEFINE_FUNCTION(length,
                SEND(id, nil_for_null(a), "valueForKey:", OBJCRT_STRING("length")) ?: integer(0))
DEFINE_FUNCTION(identity, a)
DEFINE_FUNCTION(now, SEND(id, OBJCRT_CLASS(NSDate), "date"))

/* From zero up to, but not including, one. */
static id fraction_at_random(id a, id b)
{
    uint64_t bits = 0;
    if (getentropy(&bits, sizeof bits) != 0)
        objcrt_raise(NSGenericException, "the system gave no random bytes");
    return real((double)(bits >> 11) * 0x1p-53);
}

DEFINE_FUNCTION(integer_at_random, real(floor(real_of(fraction_at_random(a, b)) * real_of(a))))

/* Of collections. */

static id members_of(id collection)
{
    id members =
        nil_for_null(collection) ? members_as_array(collection) : objcrt_array_new(NULL, 0);
    return members ?: objc_autorelease(objcrt_array_new(&collection, 1));
}

/* An array may hold constant expressions in place of their values. */
static id values_of(id collection)
{
    OBJCRT_ITEMS(members, members_of(collection));
    LIST(values);
    for (size_t i = 0; i < members.count; i++) {
        id member = members.at[i];
        member = nil_for_null(is_expression(member) ? expression_value(member, nil, nil) : member);
        if (member)
            list_add(&values, member);
    }
    return array_from_list(values);
}

DEFINE_FUNCTION(count, integer((long long)count_of(members_of(a))))
DEFINE_FUNCTION(sorted, SEND(id, values_of(a), "sortedArrayUsingSelector:", OBJCRT_SEL("compare:")))
DEFINE_FUNCTION(least, SEND(id, values_of(a), "valueForKeyPath:", OBJCRT_STRING("@min.self")))
DEFINE_FUNCTION(greatest, SEND(id, values_of(a), "valueForKeyPath:", OBJCRT_STRING("@max.self")))

static id sum(id a, id b)
{
    OBJCRT_ITEMS(values, values_of(a));
    id total = integer(0);
    for (size_t i = 0; i < values.count; i++)
        total = add(total, values.at[i]);
    return total;
}

static id average(id a, id b)
{
    id values = values_of(a);
    return count_of(values) ? real(real_of(sum(values, b)) / (double)count_of(values)) : nil;
}

static id median(id a, id b)
{
    OBJCRT_ITEMS(values, sorted(a, b));
    if (values.count == 0)
        return nil;
    id upper = values.at[values.count / 2], lower = values.at[(values.count - 1) / 2];
    return upper == lower ? objc_retainAutorelease(upper)
                          : real((real_of(upper) + real_of(lower)) / 2);
}

/* Of the whole population. */
static id deviation(id a, id b)
{
    OBJCRT_ITEMS(values, values_of(a));
    double mean = real_of(average(a, b)), squares = 0;
    for (size_t i = 0; i < values.count; i++)
        squares += pow(real_of(values.at[i]) - mean, 2);
    return values.count ? real(sqrt(squares / (double)values.count)) : nil;
}

/* An array, since several may be the commonest. */
static id mode(id a, id b)
{
    id counted = SEND(id, OBJCRT_CLASS(NSCountedSet), "setWithArray:", values_of(a));
    OBJCRT_ITEMS(values, counted);
    LIST(commonest);
    NSUInteger most = 0;
    for (size_t i = 0; i < values.count; i++) {
        NSUInteger times = SEND(NSUInteger, counted, "countForObject:", values.at[i]);
        if (times > most)
            list_drop(&commonest);
        if (times >= most)
            list_add(&commonest, values.at[i]);
        most = MAX(most, times);
    }
    return array_from_list(commonest);
}

static id subscript(id a, id b)
{
    if (is_expression(b) && PARTS(b)->kind == SYMBOL_EXPRESSION) {
        if (objcrt_equal(PARTS(b)->value, OBJCRT_STRING("SIZE")))
            return count(a, b);
        return objcrt_equal(PARTS(b)->value, OBJCRT_STRING("FIRST"))
                   ? SEND(id, members_of(a), "firstObject")
                   : SEND(id, members_of(a), "lastObject");
    }
    if (is_in_family(a, OBJCRT_FAMILY_DICTIONARY))
        return SEND(id, a, "objectForKey:", b);
    return nil_for_null(a) ? SEND(id, members_of(a), "objectAtIndex:", integer_of(b)) : nil;
}

static id cast(id a, id b)
{
    bool is_date = is_instance_of(a, OBJCRT_CLASS(NSDate));
    if (objcrt_equal(b, OBJCRT_STRING("NSDate")))
        return is_date ? a
                       : SEND(id, OBJCRT_CLASS(NSDate),
                              "dateWithTimeIntervalSinceReferenceDate:", real_of(a));
    if (objcrt_equal(b, OBJCRT_STRING("NSNumber")))
        return real(is_date ? SEND(double, a, "timeIntervalSinceReferenceDate") : real_of(a));
    if (objcrt_equal(b, OBJCRT_STRING("NSString")))
        return SEND(id, a, "description");
    if (objcrt_equal(b, OBJCRT_STRING("NSDecimalNumber")))
        return SEND(id, OBJCRT_CLASS(NSDecimalNumber),
                    "decimalNumberWithString:", SEND(id, a, "description"));
    if (objcrt_equal(b, OBJCRT_STRING("Class")))
        return (id)NSClassFromString(a);
    objcrt_raise(NSInvalidArgumentException, "Don't know how to cast to %@", b);
}

static const struct function {
    const char *name; /* it takes an argument for each colon */
    id (*call)(id a, id b);
    const char *mark;
} functions[] = {
    {"add:to:", add, "+"},
    {"from:subtract:", subtract, "-"},
    {"multiply:by:", multiply, "*"},
    {"divide:by:", divide, "/"},
    {"raise:toPower:", power, "**"},
    {"objectFrom:withIndex:", subscript, "["},
    {"castObject:toType:", cast, "CAST"},
    {"bitwiseAnd:with:", bits_and, "&"},
    {"bitwiseOr:with:", bits_or, "|"},
    {"bitwiseXor:with:", bits_xor, "^"},
    {"leftshift:by:", shift_left, "<<"},
    {"rightshift:by:", shift_right, ">>"},
    {"onesComplement:", .call = bits_not},
    {"modulus:by:", .call = modulus},
    {"abs:", .call = absolute},
    {"sqrt:", .call = square_root},
    {"log:", .call = common_log},
    {"ln:", .call = natural_log},
    {"exp:", .call = exponential},
    {"ceiling:", .call = round_up},
    {"floor:", .call = round_down},
    {"trunc:", .call = round_in},
    {"uppercase:", .call = uppercase},
    {"lowercase:", .call = lowercase},
    {"canonical:", .call = canonical},
    {"length:", .call = length},
    {"noindex:", .call = identity},
    {"now", .call = now},
    {"random", .call = fraction_at_random},
    {"random:", .call = integer_at_random},
    {"randomn:", .call = integer_at_random},
    {"count:", .call = count},
    {"sum:", .call = sum},
    {"min:", .call = least},
    {"max:", .call = greatest},
    {"average:", .call = average},
    {"median:", .call = median},
    {"mode:", .call = mode},
    {"stddev:", .call = deviation},
    {0},
};

static const struct function *function_named(id name)
{
    TEXT_FOR(text, name ? name : OBJCRT_STRING(""), nil, NULL);
    const struct function *function = functions;
    while (function->name && !span_equal(text, span_of_ascii(function->name)))
        function++;
    return function;
}

static const struct function *function_taking(id name, size_t argument_count)
{
    const struct function *function = function_named(name);
    if (!function->name)
        objcrt_raise(NSInvalidArgumentException, "%@ is not a supported function", name);
    size_t wanted = 0;
    for (const char *letter = function->name; *letter; letter++)
        wanted += *letter == ':';
    if (argument_count != wanted)
        objcrt_raise(NSInvalidArgumentException, "%@ takes %zu arguments, not %zu", name, wanted,
                     argument_count);
    return function;
}

void require_function(id name, size_t argument_count)
{
    function_taking(name, argument_count);
}

id call_function(id name, const id *arguments, size_t argument_count)
{
    return objc_retainAutorelease(function_taking(name, argument_count)
                                      ->call(argument_count > 0 ? arguments[0] : nil,
                                             argument_count > 1 ? arguments[1] : nil));
}

const char *function_operator(id name)
{
    return function_named(name)->mark;
}

id function_for_operator(const char *mark)
{
    const struct function *function = functions;
    while (strcmp(function->mark, mark) != 0)
        function++;
    return string_from_span(span_of_ascii(function->name));
}
