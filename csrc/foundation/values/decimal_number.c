/* decimal_number.c: NSDecimalNumber and NSDecimalNumberHandler. */
#include "decimal.h"

#include "calling/hosted.h"
#include "foundation/archiving/coding_rows.h"
#include "number.h"

OBJCRT_DECLARE_CLASS(NSDecimalNumberHandler);
OBJCRT_DECLARE_CLASS(NSDecimalNumberPlaceholder);
OBJCRT_DECLARE_CLASS(NSScanner);
OBJCRT_DECLARE_CLASS(NSThread);

OBJCRT_DEFINE_STRING(NSDecimalNumberExactnessException, "NSDecimalNumberExactnessException");
OBJCRT_DEFINE_STRING(NSDecimalNumberOverflowException, "NSDecimalNumberOverflowException");
OBJCRT_DEFINE_STRING(NSDecimalNumberUnderflowException, "NSDecimalNumberUnderflowException");
OBJCRT_DEFINE_STRING(NSDecimalNumberDivideByZeroException, "NSDecimalNumberDivideByZeroException");

#define HANDLE_SELECTOR "exceptionDuringOperation:error:leftOperand:rightOperand:"

OBJCRT_DEFINE_PROTOCOL(NSDecimalNumberBehaviors,
    .methods = OBJCRT_METHODS(
        METHOD("roundingMode", "Q@:", NULL),
        METHOD("scale", "s@:", NULL),
        METHOD(HANDLE_SELECTOR, "@@::Q@@", NULL, .borrows = ARG(2))));

/* Handlers. */

struct handler {
    Class isa;
    NSRoundingMode mode;
    short scale;
    bool raises[NSCalculationDivideByZero + 1]; /* by NSCalculationError */
};

#define HANDLER(object) ((struct handler *)(object))

static id handler_init_with(id self, SEL cmd, NSRoundingMode mode, short scale, BOOL exactness,
                            BOOL overflow, BOOL underflow, BOOL division)
{
    HANDLER(self)->mode = mode;
    HANDLER(self)->scale = scale;
    memcpy(HANDLER(self)->raises, (bool[]){false, exactness, underflow, overflow, division},
           sizeof HANDLER(self)->raises);
    return self;
}

static id handler_init(id self, SEL cmd)
{
    return handler_init_with(self, cmd, NSRoundPlain, NSDecimalNoScale, NO, YES, YES, YES);
}

static id handler_with(id cls, SEL cmd, NSRoundingMode mode, short scale, BOOL exactness,
                       BOOL overflow, BOOL underflow, BOOL division)
{
    return objc_autorelease(handler_init_with(objc_alloc((Class)cls), cmd, mode, scale, exactness,
                                              overflow, underflow, division));
}

DEFINE_FACTORY(handler_default, "init")

static NSRoundingMode handler_mode(id self, SEL cmd)
{
    return HANDLER(self)->mode;
}

static short handler_scale(id self, SEL cmd)
{
    return HANDLER(self)->scale;
}

static void raise_for(NSCalculationError error)
{
    const id names[] = {nil, NSDecimalNumberExactnessException, NSDecimalNumberUnderflowException,
                        NSDecimalNumberOverflowException, NSDecimalNumberDivideByZeroException};
    static const char *const kinds[] = {"", "exactness", "underflow", "overflow", "divide by zero"};
    objcrt_raise(names[error], "NSDecimalNumber %s exception", kinds[error]);
}

static id handler_handle(id self, SEL cmd, SEL operation, NSCalculationError error, id left,
                         id right)
{
    if (error <= NSCalculationDivideByZero && HANDLER(self)->raises[error])
        raise_for(error);
    return nil;
}

static void handler_encode(id self, SEL cmd, id coder)
{
    const bool *raises = HANDLER(self)->raises;
    coder_put_integer(coder, OBJCRT_STRING("NS.roundingmode"), (NSInteger)HANDLER(self)->mode);
    coder_put_integer(coder, OBJCRT_STRING("NS.scale"), HANDLER(self)->scale);
    coder_put_flag(coder, OBJCRT_STRING("NS.raise.exactness"),
                   raises[NSCalculationLossOfPrecision]);
    coder_put_flag(coder, OBJCRT_STRING("NS.raise.overflow"), raises[NSCalculationOverflow]);
    coder_put_flag(coder, OBJCRT_STRING("NS.raise.underflow"), raises[NSCalculationUnderflow]);
    coder_put_flag(coder, OBJCRT_STRING("NS.raise.dividebyzero"),
                   raises[NSCalculationDivideByZero]);
}

static id handler_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    NSInteger mode = coder_get_integer(coder, OBJCRT_STRING("NS.roundingmode"));
    NSInteger scale = coder_get_integer(coder, OBJCRT_STRING("NS.scale"));
    BOOL exactness = coder_get_flag(coder, OBJCRT_STRING("NS.raise.exactness"));
    BOOL overflow = coder_get_flag(coder, OBJCRT_STRING("NS.raise.overflow"));
    BOOL underflow = coder_get_flag(coder, OBJCRT_STRING("NS.raise.underflow"));
    BOOL division = coder_get_flag(coder, OBJCRT_STRING("NS.raise.dividebyzero"));
    return handler_init_with(take(&consumed), cmd, (NSRoundingMode)mode, (short)scale, exactness,
                             overflow, underflow, division);
}

#define SETTINGS ":scale:raiseOnExactness:raiseOnOverflow:raiseOnUnderflow:raiseOnDivideByZero:"

OBJCRT_DEFINE_CLASS(NSDecimalNumberHandler, NSObject, sizeof(struct handler),
    (.methods = OBJCRT_METHODS(
         METHOD("init", "@@:", handler_init),
         METHOD("initWithRoundingMode" SETTINGS, "@@:Qscccc", handler_init_with),
         METHOD("initWithCoder:", "@@:@", handler_decode),
         METHOD("encodeWithCoder:", "v@:@", handler_encode),
         METHOD("roundingMode", "Q@:", handler_mode, .leaf = true),
         METHOD("scale", "s@:", handler_scale, .leaf = true),
         METHOD(HANDLE_SELECTOR, "@@::Q@@", handler_handle, .borrows = ARG(2))),
     .protocols = OBJCRT_PROTOCOLS(OBJCRT_PROTOCOL_DATA(NSDecimalNumberBehaviors), CODING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         METHOD("defaultDecimalNumberHandler", "@@:", handler_default),
         METHOD("decimalNumberHandlerWithRoundingMode" SETTINGS, "@@:Qscccc", handler_with)),
     .properties = OBJCRT_PROPERTIES({"defaultDecimalNumberHandler", "T@\"NSDecimalNumberHandler\",R"})));

/* Each thread's default behaviour is in its dictionary, where none is looked for until one is set.
 */

static bool has_set_behavior;

#define BEHAVIOR_KEY OBJCRT_STRING("NSDecimalNumberBehaviors")

static id thread_dictionary(void)
{
    return SEND(id, SEND(id, OBJCRT_CLASS(NSThread), "currentThread"), "threadDictionary");
}

static id chosen_behavior(void)
{
    return __atomic_load_n(&has_set_behavior, __ATOMIC_RELAXED)
               ? SEND(id, thread_dictionary(), "objectForKey:", BEHAVIOR_KEY)
               : nil;
}

static id default_behavior(id cls, SEL cmd)
{
    return chosen_behavior()
               ?: handler_default((id)OBJCRT_CLASS(NSDecimalNumberHandler), cmd, 0, 0, 0);
}

static void require_behavior(id self, SEL cmd, id behavior)
{
    if (behavior && checks_overrides() &&
        !SEND(BOOL, behavior, "conformsToProtocol:", objc_getProtocol("NSDecimalNumberBehaviors")))
        raise_in(self, cmd, NSInvalidArgumentException,
                 "%s does not adopt NSDecimalNumberBehaviors", object_getClassName(behavior));
}

static void set_default_behavior(id cls, SEL cmd, id behavior)
{
    require_behavior(cls, cmd, behavior);
    __atomic_store_n(&has_set_behavior, true, __ATOMIC_RELAXED);
    SEND(void, thread_dictionary(), "setObject:forKeyedSubscript:", behavior, BEHAVIOR_KEY);
}

/* Making. */

#define VALUE(object) (&((struct decimal_number *)(object))->value)

id decimal_number_new(NSDecimal value)
{
    struct decimal_number *number = (void *)instance_new(OBJCRT_CLASS(NSDecimalNumber), 0);
    number->value = value;
    number->is_set = true;
    return (id)number;
}

id decimal_number_init(id self, SEL cmd, NSDecimal value)
{
    CONSUME_SELF;
    NSDecimalCompact(&value);
    id number = claim_for_init(&consumed, &((struct decimal_number *)self)->is_set);
    *VALUE(number) = value;
    return number;
}

static id decimal_init(id self, SEL cmd)
{
    return decimal_number_init(self, cmd, DECIMAL_NAN);
}

static id decimal_init_with_parts(id self, SEL cmd, unsigned long long mantissa, short exponent,
                                  BOOL is_negative)
{
    return decimal_number_init(self, cmd, decimal_with_parts(mantissa, exponent, is_negative));
}

id decimal_separator(id locale)
{
    id separator = nil;
    if (is_in_family(locale, OBJCRT_FAMILY_DICTIONARY))
        separator = SEND(id, locale, "objectForKey:", OBJCRT_STRING("kCFLocaleDecimalSeparatorKey"))
                        ?: SEND(id, locale, "objectForKey:", OBJCRT_STRING("NSDecimalSeparator"));
    else if (locale)
        separator = SEND(id, locale, "decimalSeparator");
    return separator ?: OBJCRT_STRING(".");
}

static id decimal_init_with_locale(id self, SEL cmd, id string, id locale)
{
    CONSUME_SELF;
    TEXT(text, string ? string : OBJCRT_STRING(""));
    TEXT(separator, decimal_separator(locale));
    size_t index = 0;
    span_accept_many(text, &index, " \t\r\n");
    return decimal_number_init(take(&consumed), cmd, decimal_read(text, &index, separator));
}

static id decimal_init_with_string(id self, SEL cmd, id string)
{
    return decimal_init_with_locale(self, cmd, string, nil);
}

static id decimal_with_decimal(id cls, SEL cmd, NSDecimal value)
{
    return objc_autorelease(SEND(id, objc_alloc((Class)cls), "initWithDecimal:", value));
}

DEFINE_FACTORY(decimal_with_mantissa, "initWithMantissa:exponent:isNegative:")
DEFINE_FACTORY(decimal_with_string, "initWithString:")
DEFINE_FACTORY(decimal_with_locale, "initWithString:locale:")

#define EXTREME(is_negative)                                                                       \
    {                                                                                              \
        127, NSDecimalMaxSize, is_negative, 1, 0,                                                  \
        {                                                                                          \
            0xffff, 0xffff, 0xffff, 0xffff, 0xffff, 0xffff, 0xffff, 0xffff                         \
        }                                                                                          \
    }

/* Code compares these by address. Each has a reference that is never given up. */
#define DEFINE_CONSTANT(function, ...)                                                             \
    static id function(id cls, SEL cmd)                                                            \
    {                                                                                              \
        static struct decimal_number constant = {OBJCRT_CLASS(NSDecimalNumber), __VA_ARGS__,       \
                                                 true};                                            \
        return (id)&constant;                                                                      \
    }
DEFINE_CONSTANT(decimal_zero, {._isCompact = 1})
DEFINE_CONSTANT(decimal_one, {._length = 1, ._isCompact = 1, ._mantissa = {1}})
DEFINE_CONSTANT(decimal_nan, {._isNegative = 1})
DEFINE_CONSTANT(decimal_minimum, EXTREME(1))
DEFINE_CONSTANT(decimal_maximum, EXTREME(0))

/* Reading. */

static const char *decimal_type(id self, SEL cmd)
{
    return "d";
}

static void decimal_get_value(id self, SEL cmd, double *value)
{
    require_pointer(self, cmd, value, "the buffer");
    memcpy(value, &(double){decimal_to_double(VALUE(self))}, sizeof *value);
}

/* Through a double, a long number with a fraction would lose its last digits. */
static long long decimal_integer(id self, SEL cmd)
{
    uint64_t size;
    if (!decimal_whole_part(VALUE(self), &size, &(bool){false}))
        return NSDecimalIsNotANumber(VALUE(self)) ? 0
               : VALUE(self)->_isNegative         ? LLONG_MIN
                                                  : LLONG_MAX;
    return (long long)(VALUE(self)->_isNegative ? -size : size);
}

static id decimal_describe_for_locale(id self, SEL cmd, id locale)
{
    return NSDecimalString(VALUE(self), locale);
}

static id decimal_description(id self, SEL cmd)
{
    return NSDecimalString(VALUE(self), nil);
}

/* Arithmetic. A nil behaviour stands for the thread's default. */

static id behavior_for(id self, SEL cmd, id given)
{
    id behavior = given ?: chosen_behavior();
    require_behavior(self, cmd, behavior);
    return objc_retain(behavior);
}

static NSRoundingMode mode_of(id behavior)
{
    return behavior ? SEND(NSRoundingMode, behavior, "roundingMode") : NSRoundPlain;
}

static id conclude(id self, SEL cmd, id other, id behavior, NSDecimal result,
                   NSCalculationError error)
{
    if (!behavior && error > NSCalculationLossOfPrecision)
        raise_for(error);
    id substitute = error ? SEND(id, behavior, HANDLE_SELECTOR, cmd, error, self, other) : nil;
    if (substitute)
        return substitute;
    if (behavior)
        NSDecimalRound(&result, &result, SEND(short, behavior, "scale"), mode_of(behavior));
    return NSDecimalIsNotANumber(&result) ? decimal_nan(self, cmd)
                                          : objc_autorelease(decimal_number_new(result));
}

typedef NSCalculationError operation(NSDecimal *, const NSDecimal *, const NSDecimal *,
                                     NSRoundingMode);

static id operate(id self, SEL cmd, operation *operation, id other, id given)
{
    require_family(self, cmd, other, OBJCRT_FAMILY_NUMBER);
    OBJCRT_OWNED id behavior = behavior_for(self, cmd, given);
    NSDecimal result, right = number_decimal(other, cmd);
    NSCalculationError error = operation(&result, VALUE(self), &right, mode_of(behavior));
    return conclude(self, cmd, other, behavior, result, error);
}

#define DEFINE_OPERATION(name, function)                                                           \
    static id name##_with(id self, SEL cmd, id other, id behavior)                                 \
    {                                                                                              \
        return operate(self, cmd, function, other, behavior);                                      \
    }                                                                                              \
    static id name(id self, SEL cmd, id other)                                                     \
    {                                                                                              \
        return operate(self, cmd, function, other, nil);                                           \
    }
DEFINE_OPERATION(decimal_add, NSDecimalAdd)
DEFINE_OPERATION(decimal_subtract, NSDecimalSubtract)
DEFINE_OPERATION(decimal_multiply, NSDecimalMultiply)
DEFINE_OPERATION(decimal_divide, NSDecimalDivide)

#define DEFINE_SCALING(name, type, function)                                                       \
    static id name##_with(id self, SEL cmd, type power, id given)                                  \
    {                                                                                              \
        OBJCRT_OWNED id behavior = behavior_for(self, cmd, given);                                 \
        NSDecimal result;                                                                          \
        NSCalculationError error = function(&result, VALUE(self), power, mode_of(behavior));       \
        return conclude(self, cmd, nil, behavior, result, error);                                  \
    }                                                                                              \
    static id name(id self, SEL cmd, type power)                                                   \
    {                                                                                              \
        return name##_with(self, cmd, power, nil);                                                 \
    }
DEFINE_SCALING(decimal_raise, NSUInteger, NSDecimalPower)
DEFINE_SCALING(decimal_shift, short, NSDecimalMultiplyByPowerOf10)

static id decimal_round(id self, SEL cmd, id given)
{
    OBJCRT_OWNED id behavior = behavior_for(self, cmd, given);
    return conclude(self, cmd, nil, behavior, *VALUE(self), NSCalculationNoError);
}

/* Coding, with Apple's keys and under the name of its placeholder class. */

static id decimal_class(id self, SEL cmd)
{
    Class cls = SEND(Class, self, "class");
    return (id)(cls == OBJCRT_CLASS(NSDecimalNumber) ? OBJCRT_CLASS(NSDecimalNumberPlaceholder)
                                                     : cls);
}

static void decimal_encode(id self, SEL cmd, id coder)
{
    const NSDecimal *value = VALUE(self);
    bool is_keyed = coder_is_keyed(coder, self, cmd);
    coder_put_integer(coder, OBJCRT_STRING("NS.exponent"), value->_exponent);
    coder_put_integer(coder, OBJCRT_STRING("NS.length"), value->_length);
    coder_put_flag(coder, OBJCRT_STRING("NS.negative"), value->_isNegative);
    coder_put_flag(coder, OBJCRT_STRING("NS.compact"), value->_isCompact);
    coder_put_integer(coder, OBJCRT_STRING("NS.mantissa.bo"), 1); /* little-endian */
    const void *bytes = value->_mantissa;
    if (is_keyed)
        SEND(void, coder, "encodeBytes:length:forKey:", bytes, sizeof value->_mantissa,
             OBJCRT_STRING("NS.mantissa"));
    else
        SEND(void, coder, "encodeBytes:length:", bytes, sizeof value->_mantissa);
}

static id decimal_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    bool is_keyed = coder_is_keyed(coder, self, cmd);
    NSInteger exponent = coder_get_integer(coder, OBJCRT_STRING("NS.exponent"));
    NSInteger length = coder_get_integer(coder, OBJCRT_STRING("NS.length"));
    NSDecimal value = {._isNegative = coder_get_flag(coder, OBJCRT_STRING("NS.negative"))};
    coder_get_flag(coder, OBJCRT_STRING("NS.compact"));
    bool is_swapped = coder_get_integer(coder, OBJCRT_STRING("NS.mantissa.bo")) == 2;
    NSUInteger size = 0;
    const void *bytes =
        is_keyed ? SEND(const void *, coder,
                        "decodeBytesForKey:returnedLength:", OBJCRT_STRING("NS.mantissa"), &size)
                 : SEND(const void *, coder, "decodeBytesWithReturnedLength:", &size);
    if (exponent != (int8_t)exponent || length < 0 || length > NSDecimalMaxSize || !bytes ||
        size < (size_t)length * sizeof(short))
        return coder_fail(coder, "the NSDecimalNumber is malformed");
    value._exponent = (int)exponent;
    value._length = (unsigned)length;
    memcpy(value._mantissa, bytes, (size_t)length * sizeof(short));
    for (int i = 0; is_swapped && i < length; i++)
        value._mantissa[i] = __builtin_bswap16(value._mantissa[i]);
    NSDecimalCompact(&value);
    if (object_getClass(self) == OBJCRT_CLASS(NSDecimalNumberPlaceholder))
        return decimal_number_new(value);
    return decimal_number_init(take(&consumed), cmd, value);
}

#define DECIMAL_PROPERTY(name) COPY_PROPERTY(name, NSDecimalNumber)

OBJCRT_DEFINE_CLASS(NSDecimalNumber, NSNumber, sizeof(struct decimal_number),
    (.methods = OBJCRT_METHODS(
         METHOD("init", "@@:", decimal_init),
         METHOD("initWithDecimal:", "@@:" DECIMAL_TYPE, decimal_number_init),
         METHOD("initWithMantissa:exponent:isNegative:", "@@:Qsc", decimal_init_with_parts),
         METHOD("initWithString:", "@@:@", decimal_init_with_string),
         METHOD("initWithString:locale:", "@@:@@", decimal_init_with_locale),
         METHOD("initWithCoder:", "@@:@", decimal_decode),
         METHOD("encodeWithCoder:", "v@:@", decimal_encode),
         METHOD("classForCoder", "#@:", decimal_class),
         METHOD("objCType", "r*@:", decimal_type, .leaf = true),
         METHOD("getValue:", "v@:^v", decimal_get_value, .buffer = {2, RECEIVER_TYPE}, .leaf = true),
         METHOD("integerValue", "q@:", decimal_integer, .leaf = true),
         METHOD("longValue", "q@:", decimal_integer, .leaf = true),
         METHOD("longLongValue", "q@:", decimal_integer, .leaf = true),
         METHOD("description", "@@:", decimal_description),
         METHOD("stringValue", "@@:", decimal_description),
         METHOD("descriptionWithLocale:", "@@:@", decimal_describe_for_locale),
         METHOD("decimalNumberByAdding:", "@@:@", decimal_add),
         METHOD("decimalNumberByAdding:withBehavior:", "@@:@@", decimal_add_with),
         METHOD("decimalNumberBySubtracting:", "@@:@", decimal_subtract),
         METHOD("decimalNumberBySubtracting:withBehavior:", "@@:@@", decimal_subtract_with),
         METHOD("decimalNumberByMultiplyingBy:", "@@:@", decimal_multiply),
         METHOD("decimalNumberByMultiplyingBy:withBehavior:", "@@:@@", decimal_multiply_with),
         METHOD("decimalNumberByDividingBy:", "@@:@", decimal_divide),
         METHOD("decimalNumberByDividingBy:withBehavior:", "@@:@@", decimal_divide_with),
         METHOD("decimalNumberByRaisingToPower:", "@@:Q", decimal_raise),
         METHOD("decimalNumberByRaisingToPower:withBehavior:", "@@:Q@", decimal_raise_with),
         METHOD("decimalNumberByMultiplyingByPowerOf10:", "@@:s", decimal_shift),
         METHOD("decimalNumberByMultiplyingByPowerOf10:withBehavior:", "@@:s@", decimal_shift_with),
         METHOD("decimalNumberByRoundingAccordingToBehavior:", "@@:@", decimal_round))),
    (.methods = OBJCRT_METHODS(
         METHOD("decimalNumberWithDecimal:", "@@:" DECIMAL_TYPE, decimal_with_decimal),
         METHOD("decimalNumberWithMantissa:exponent:isNegative:", "@@:Qsc", decimal_with_mantissa),
         METHOD("decimalNumberWithString:", "@@:@", decimal_with_string),
         METHOD("decimalNumberWithString:locale:", "@@:@@", decimal_with_locale),
         METHOD("zero", "@@:", decimal_zero, .leaf = true),
         METHOD("one", "@@:", decimal_one, .leaf = true),
         METHOD("notANumber", "@@:", decimal_nan, .leaf = true),
         METHOD("minimumDecimalNumber", "@@:", decimal_minimum, .leaf = true),
         METHOD("maximumDecimalNumber", "@@:", decimal_maximum, .leaf = true),
         SECURE_CODING_METHOD,
         METHOD("defaultBehavior", "@@:", default_behavior),
         METHOD("setDefaultBehavior:", "v@:@", set_default_behavior)),
     .properties = OBJCRT_PROPERTIES(
         DECIMAL_PROPERTY("zero"),
         DECIMAL_PROPERTY("one"),
         DECIMAL_PROPERTY("notANumber"),
         DECIMAL_PROPERTY("minimumDecimalNumber"),
         DECIMAL_PROPERTY("maximumDecimalNumber"),
         {"defaultBehavior", "T@\"<NSDecimalNumberBehaviors>\",&"})));
OBJCRT_NONLAZY_CLASS(NSDecimalNumber);

OBJCRT_DEFINE_CLASS(NSDecimalNumberPlaceholder, NSDecimalNumber, sizeof(struct decimal_number), (), ());

static BOOL scan_decimal(id self, SEL cmd, NSDecimal *result)
{
    OBJCRT_OWNED id string = objc_retain(SEND(id, self, "string"));
    OBJCRT_OWNED id skipped = objc_retain(SEND(id, self, "charactersToBeSkipped"));
    TEXT(text, string ? string : OBJCRT_STRING(""));
    TEXT(separator, decimal_separator(SEND(id, self, "locale")));
    size_t start = MIN(SEND(NSUInteger, self, "scanLocation"), text.length);
    while (start < text.length && SEND(BOOL, skipped, "characterIsMember:", span_at(text, start)))
        start++;
    size_t end = start;
    NSDecimal value = decimal_read(text, &end, separator);
    if (end == start)
        return NO;
    SEND(void, self, "setScanLocation:", end);
    if (result)
        *result = value;
    return YES;
}

OBJCRT_DEFINE_CATEGORY(NSScanner, NSDecimalNumberScanning,
    .methods = OBJCRT_METHODS(METHOD("scanDecimal:", "c@:^" DECIMAL_TYPE, scan_decimal, .out = ARG(2))));
