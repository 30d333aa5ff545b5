// The encoding parser against the compiler's layouts, and calls and closures against its calling
// convention.
// FLAGS: -O0
#import "_checks.h"
#import <objcrt/signature.h>

// clang-format off
typedef struct { char a; } OneByte;
typedef struct { char a[3]; } Three;
typedef struct { short a; char b[10]; } Twelve;
typedef struct { float a; } Float1;
typedef struct { float a, b, c; } Float3;
typedef struct { float a[4]; } Float4;
typedef struct { float a[5]; } Float5;
typedef struct { int a; float b; } Mixed8;
typedef struct { long a; double b; } IntegerFirst;
typedef struct { double a; long b; } FloatFirst;
typedef struct { int a, b; float c; } IntegersThenFloat;
typedef struct { float a, b; double c; } UnlikeFloats;
typedef struct { long a[3]; } Long3;
typedef struct { char a[4000]; } Huge;
typedef struct { unsigned a : 3, b : 20, c : 9; float d; } Bits;
typedef struct { long double a; } Wide;
typedef union { int a; float b; } Either;
typedef union { double a[2]; float b; } FloatUnion;
typedef union { struct { double a; long b; } s; double c; } HalfFloat;
typedef struct { char a; unsigned b : 30, c : 4, : 0, d : 1; void *e; Three f[3]; } Padded;

#define PASSABLE(X)                                                                                \
    X(char) X(unsigned char) X(short) X(unsigned short) X(int) X(unsigned) X(long) X(float)        \
    X(double) X(void *) X(OneByte) X(Three) X(Float1) X(Float3) X(Float4) X(Float5) X(Mixed8)         \
    X(IntegerFirst) X(FloatFirst) X(IntegersThenFloat) X(UnlikeFloats) X(Long3) X(Huge) X(Bits)    \
    X(Either) X(FloatUnion) X(HalfFloat) X(NSRange) X(CGPoint) X(CGRect) X(Twelve)                 \
    X(float _Complex) X(double _Complex)
// clang-format on

static void layouts_are_the_compilers(void)
{
#define CHECK_LAYOUT(T)                                                                            \
    {                                                                                              \
        NSUInteger size, alignment;                                                                \
        CHECK_STR(NSGetSizeAndAlignment(@encode(T), &size, &alignment), "");                       \
        CHECK_EQ(size, sizeof(T));                                                                 \
        CHECK_EQ(alignment, _Alignof(T));                                                          \
    }
    PASSABLE(CHECK_LAYOUT)
    CHECK_LAYOUT(Padded) CHECK_LAYOUT(Wide) CHECK_LAYOUT(__int128) CHECK_LAYOUT(id[2][3]);
    CHECK_LAYOUT(void (*)(int)) CHECK_LAYOUT(const char *) CHECK_LAYOUT(_Atomic(long));

    const objcrt_type *padded = objcrt_type_get(@encode(Padded), NULL);
    CHECK_EQ(padded->members[1].offset, 4);
    CHECK_EQ(padded->members[5].offset, offsetof(Padded, e));
    CHECK_EQ(padded->members[6].type->element->size, 3);
    CHECK_EQ(objcrt_type_get(@encode(Bits), NULL)->members[2].bit_offset, 23);
    CHECK_STR(NSGetSizeAndAlignment("Vv24@0:8", NULL, NULL), "@0:8");
}

static void names_are_read(void)
{
    const objcrt_type *type = objcrt_type_get("{S=\"a\"@\"b\"@\"NSString\"\"c\"^@\"d\"i}", NULL);
    CHECK_EQ(type->count, 4);
    CHECK_STR(type->members[0].type->name, NULL);
    CHECK_STR(type->members[1].type->name, "NSString");
    CHECK_STR(type->members[3].name, "d");
    CHECK_STR(objcrt_type_get("@?<v@?@\"A<P>\"@?<i@?>>", NULL)->block_types, "v@?@\"A<P>\"@?<i@?>");
    CHECK_STR(objcrt_type_get("(U<void (int), a=b>=if)", NULL)->name, "U<void (int), a=b>");
    CHECK_STR(objcrt_type_get("rn^v", NULL)->bare_encoding, "^v");
    CHECK(!objcrt_type_get("^{Opaque}", NULL)->element->is_complete);

#define MATCHES(a, b) objcrt_type_matches(objcrt_type_get(a, NULL), objcrt_type_get(b, NULL))
    CHECK(MATCHES("{CGSize=\"width\"d\"height\"d}", "r{CGSize=dd}"));
    CHECK(MATCHES("{?=dd}", "{CGSize=dd}") && MATCHES("@\"A\"", "@") && MATCHES("l", "i"));
    CHECK(!MATCHES("{CGPoint=dd}", "{CGSize=dd}") && !MATCHES("[2i]", "[2f]"));
    CHECK(!MATCHES("{?=qd}", "{?=dq}") && !MATCHES("@", "q"));
}

static void check_refused(NSString *types, const char *cause)
{
    CHECK_RAISES(NSInvalidArgumentException, cause,
                 [NSMethodSignature signatureWithObjCTypes:types.UTF8String]);
}

static NSString *repeated(NSString *before, NSString *text, int count, NSString *after)
{
    NSMutableString *result = [before mutableCopy];
    while (count-- > 0)
        [result appendString:text];
    return [result stringByAppendingString:after];
}

static void bad_encodings_are_refused(void)
{
    check_refused(@"", "expected a type");
    check_refused(@"v@:z", "'v@:z': argument 2 has a bad type encoding 'z': unknown type code");
    check_refused(@"{S=ii", "expected '}' at position 5");
    check_refused(@"v@:[4i", "expected ']'");
    check_refused(@"v@:[i]", "expected a number");
    check_refused(@"@\"NSString", "not closed");
    check_refused(@"v@:@?<v", "expected a type");
    check_refused(@"v@:v", "argument 2 has no known size");
    check_refused(@"{Opaque}@:", "the result has no known size");
    check_refused(@"[2i]@:", "cannot be passed by value");
    NSMethodSignature *wide = [NSMethodSignature signatureWithObjCTypes:"{foo=t}@:t"];
    CHECK(wide.methodReturnLength == 16 && !strcmp([wide getArgumentTypeAtIndex:2], "t"));
    CHECK_RAISES(NSInvalidArgumentException, "128-bit",
                 [[NSInvocation invocationWithMethodSignature:wide] invoke]);
    check_refused(@"v@:{S=b65}", "wider than 64");
    check_refused(@"v@:{S=[99999999999999999999999c]}", "size is past the limit");
    check_refused(@"v@:{S=[2000000000[2000000000q]]}", "size is past the limit");
    check_refused(@"v@:{S=[70000c]}", "more than the limit of 65536 bytes");
    check_refused(repeated(@"", @"^", 100000, @"i"), "nesting is past the limit of 128");
    check_refused(repeated(@"{S=", @"c", 100000, @"}"), "length is past the limit");
    check_refused(repeated(@"v", @"c", 1025, @""), "more arguments than the limit of 1024");
    CHECK(objcrt_signature_get(repeated(@"v", @"^", 127, @"i").UTF8String, NULL));
    CHECK(objcrt_signature_get(repeated(@"v", @"c", 1024, @"").UTF8String, NULL));
}

static void echo_last(void *context, void *result, void *const *arguments)
{
    const objcrt_signature *signature = context;
    for (uint32_t i = 0; i + 1 < signature->argument_count; i++) {
        bool is_double = signature->arguments[i].type->code == 'd';
        CHECK(is_double ? *(double *)arguments[i] == i : *(long *)arguments[i] == i);
    }
    memcpy(result, arguments[signature->argument_count - 1], signature->result.size);
}

// A compiled caller calls a closure, and a call through the signature reaches a compiled callee.
#define CHECK_ECHO(T, same, lead_types, LEAD_TYPES, ...)                                           \
    {                                                                                              \
        char types[200];                                                                           \
        snprintf(types, sizeof types, "%s@?" lead_types "%s", @encode(T), @encode(T));             \
        T (^callee)(UNWRAP LEAD_TYPES, T) = ^T(UNWRAP LEAD_TYPES, T last) {                        \
            CHECK(a == 0 && b == 1);                                                               \
            return last;                                                                           \
        };                                                                                         \
        T got;                                                                                     \
        call_block(types, callee, &got, &sent);                                                    \
        CHECK(same);                                                                               \
        snprintf(types, sizeof types, "%s" lead_types "%s", @encode(T), @encode(T));               \
        const objcrt_signature *signature = objcrt_signature_get(types, NULL);                     \
        objcrt_closure *closure = objcrt_closure_create(signature, echo_last, (void *)signature);  \
        got = ((T(*)(UNWRAP LEAD_TYPES, T))closure->function)(__VA_ARGS__, sent);                  \
        CHECK(same);                                                                               \
        objcrt_closure_destroy(closure);                                                           \
    }
#define UNWRAP(...) __VA_ARGS__

static void call_block(const char *types, id block, void *result, void *last)
{
    const objcrt_signature *signature = objcrt_signature_get(types, NULL);
    void *self = (__bridge void *)block, *arguments[20] = {&self};
    long integers[20];
    double doubles[20];
    for (uint32_t i = 1; i < signature->argument_count; i++) {
        doubles[i] = integers[i] = i - 1;
        arguments[i] =
            signature->arguments[i].type->code == 'd' ? (void *)&doubles[i] : &integers[i];
    }
    arguments[signature->argument_count - 1] = last;
    objcrt_signature_call(signature, ((IMP *)self)[2], result, arguments);
}

// With registers to spare, with the last integer registers left, and with none of either kind.
#define CHECK_ECHOES(T, same)                                                                      \
    CHECK_ECHO(T, same, "qd", (long a, double b), 0, 1)                                            \
    CHECK_ECHO(T, same, "qdqqq", (long a, double b, long c, long d, long e), 0, 1, 2, 3, 4)        \
    CHECK_ECHO(T, same, "dddddddddqqqq",                                                           \
               (double a, double b, double c, double d, double e, double f, double g, double h,    \
                double i, long j, long k, long l, long m),                                         \
               0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12)

static void values_cross_calls_and_closures(void)
{
#define CHECK_TYPE(T)                                                                              \
    {                                                                                              \
        T sent;                                                                                    \
        for (size_t i = 0; i < sizeof sent; i++)                                                   \
            ((char *)&sent)[i] = (char)(0x81 + i % 50);                                            \
        CHECK_ECHOES(T, memcmp(&got, &sent, sizeof(T)) == 0)                                       \
    }
    PASSABLE(CHECK_TYPE)
    {
        long double sent = 1.0L / 3;
        CHECK_ECHOES(long double, got == sent)
    }
    {
        Wide sent = {1.0L / 3};
        CHECK_ECHOES(Wide, got.a == sent.a)
    }
    {
        long double _Complex sent = {1.0L / 3, 2};
        CHECK_ECHOES(long double _Complex, got == sent)
    }
    CHECK(objcrt_signature_get("{CGPoint=dd}@:{_NSRange=QQ}f", NULL)->is_direct);
}

static double spill(double first, long a, long b, long c, long d, long e, IntegerFirst last,
                    long on_stack)
{
    return first + last.a + last.b + on_stack;
}

static void a_struct_in_the_last_integer_register_spares_the_floats(void)
{
    double first = 0.5, sum;
    long one = 1;
    IntegerFirst last = {10, 100};
    objcrt_signature_call(objcrt_signature_get("ddqqqqq{?=qd}q", NULL), (IMP)spill, &sum,
                          (void *[]){&first, &one, &one, &one, &one, &one, &last, &one});
    CHECK(sum == 111.5);
}

typedef struct {
    long b;
    long double a[2];
} Aligned;

static long add_ends(Long3 a, Long3 b, Long3 c, Long3 d, Long3 e, Long3 f, Long3 g, Long3 h,
                     Long3 i, Aligned j)
{
    return a.a[0] + h.a[0] + i.a[0] + j.a[0] + j.b;
}

static void large_structs_outnumber_the_registers(void)
{
    Long3 each = {{1, 2, 3}};
    Aligned last = {3, {1, 0}};
    long sum;
    const char *types = repeated(@"q", @(@encode(Long3)), 9, @(@encode(Aligned))).UTF8String;
    objcrt_signature_call(
        objcrt_signature_get(types, NULL), (IMP)add_ends, &sum,
        (void *[]){&each, &each, &each, &each, &each, &each, &each, &each, &each, &last});
    CHECK_EQ(sum, 7);
}

static void variadic_functions_can_be_called(void)
{
    char text[32], *buffer = text;
    const char *format = "%.1f %d";
    int length;
    objcrt_signature_call(objcrt_signature_get("i*r*di", NULL), (IMP)sprintf, &length,
                          (void *[]){&buffer, &format, &(double){2.5}, &(int){-7}});
    CHECK_STR(text, "2.5 -7");
    CHECK_EQ(length, 6);
}

static void throw_context(void *context, void *result, void *const *arguments)
{
    [NSException raise:NSGenericException format:@"from %s", (const char *)context];
}

static void exceptions_unwind_through_both(void)
{
    for (NSString *types in @[ @"v@:", @"v@:D" ]) {
        const objcrt_signature *signature = objcrt_signature_get(types.UTF8String, NULL);
        objcrt_closure *closure = objcrt_closure_create(signature, throw_context, "a closure");
        long double zero = 0;
        void *arguments[] = {&zero, &zero, &zero};
        CHECK_RAISES(NSGenericException, "from a closure",
                     objcrt_signature_call(signature, closure->function, NULL, arguments));
        objcrt_closure_destroy(closure);
    }
}

static void return_context(void *context, void *result, void *const *arguments)
{
    *(short *)result = (short)-(intptr_t)context;
}

static void closures_outnumber_the_stubs(void)
{
    enum { COUNT = 10000 };
    static objcrt_closure *closures[COUNT];
    for (intptr_t i = 0; i < COUNT; i++)
        closures[i] =
            objcrt_closure_create(objcrt_signature_get("s", NULL), return_context, (void *)i);
    for (int i = 0; i < COUNT; i++) {
        CHECK_EQ(((short (*)(void))closures[i]->function)(), -i);
        objcrt_closure_destroy(closures[i]);
    }
}

int main(void)
{
    @autoreleasepool {
        layouts_are_the_compilers();
        names_are_read();
        bad_encodings_are_refused();
        values_cross_calls_and_closures();
        a_struct_in_the_last_integer_register_spares_the_floats();
        large_structs_outnumber_the_registers();
        variadic_functions_can_be_called();
        exceptions_unwind_through_both();
        closures_outnumber_the_stubs();
    }
}
