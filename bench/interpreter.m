// A tree-walking interpreter with boxed values, environments and double dispatch, under ARC.
// The expected answers are the same sums in plain C.
#define ROW_CLOCK CLOCK_THREAD_CPUTIME_ID
#include "root.h"
#include "rows.h"

@class Env;
@interface Value : NSObject
- (Value *)add:(Value *)o;
- (Value *)sub:(Value *)o;
- (Value *)mul:(Value *)o;
- (Value *)mod:(Value *)o;
- (Value *)less:(Value *)o;
- (Value *)equal:(Value *)o;
- (BOOL)truth;
- (long)number;
@end
@interface Int : Value
@property (nonatomic) long number;
+ (Int *)with:(long)n;
@end
@interface Bool : Value
@property (nonatomic) BOOL truth;
+ (Bool *)with:(BOOL)b;
@end
@implementation Value
- (Value *)add:(Value *)o
{
    return [Int with:self.number + o.number];
}
- (Value *)sub:(Value *)o
{
    return [Int with:self.number - o.number];
}
- (Value *)mul:(Value *)o
{
    return [Int with:self.number * o.number];
}
- (Value *)mod:(Value *)o
{
    return [Int with:self.number % o.number];
}
- (Value *)less:(Value *)o
{
    return [Bool with:self.number < o.number];
}
- (Value *)equal:(Value *)o
{
    return [Bool with:self.number == o.number];
}
- (BOOL)truth
{
    return self.number != 0;
}
- (long)number
{
    return 0;
}
@end
@implementation Int {
    long _number;
}
@synthesize number = _number;
+ (Int *)with:(long)n
{
    Int *v = [[self alloc] init];
    v.number = n;
    return v;
}
@end
@implementation Bool {
    BOOL _truth;
}
@synthesize truth = _truth;
+ (Bool *)with:(BOOL)b
{
    static Bool *both[2];
    if (!both[b]) {
        both[b] = [Bool new];
        both[b].truth = b;
    }
    return both[b];
}
@end
@interface Env : NSObject {
    Value *slots[4];
}
@property (nonatomic) Env *outer;
@end
@implementation Env
- (Value *)at:(int)i
{
    return slots[i] ?: [self.outer at:i];
}
- (void)put:(Value *)v at:(int)i
{
    slots[i] = v;
}
@end
@interface Node : NSObject
@property (nonatomic) Node *a, *b, *c;
@property (nonatomic) int slot;
@property (nonatomic) Value *constant;
@property (nonatomic, weak) Node *callee;
- (Value *)eval:(Env *)env;
@end
@implementation Node
- (Value *)eval:(Env *)env
{
    return self.constant;
}
@end
// clang-format off
#define NODE(Name, ...) @interface Name : Node @end \
    @implementation Name - (Value *)eval:(Env *)env { __VA_ARGS__ } @end
#define BINARY(Name, op) NODE(Name, return [[self.a eval:env] op:[self.b eval:env]];)
BINARY(Add, add) BINARY(Sub, sub) BINARY(Mul, mul)
BINARY(Mod, mod) BINARY(Less, less) BINARY(Equal, equal)
NODE(Get, return [env at:self.slot];)
NODE(Set, Value *v = [self.a eval:env]; [env put:v at:self.slot]; return v;)
NODE(If, return [[self.a eval:env] truth] ? [self.b eval:env] : [self.c eval:env];)
NODE(Seq, [self.a eval:env]; return [self.b eval:env];)
NODE(While, while ([[self.a eval:env] truth]) @autoreleasepool { [self.b eval:env]; } return nil;)
NODE(Call, Env *inner = [Env new]; inner.outer = env;
     [inner put:[self.a eval:env] at:0]; return [self.callee eval:inner];)
    // clang-format on
    static Node *make(Class k, Node *a, Node *b, Node *c)
{
    Node *n = [k new];
    n.a = a;
    n.b = b;
    n.c = c;
    return n;
}
#define N(K, a, b) make([K class], a, b, nil)
static Node *num(long v)
{
    Node *n = [Node new];
    n.constant = [Int with:v];
    return n;
}
static Node *get(int s)
{
    Node *n = [Get new];
    n.slot = s;
    return n;
}
static Node *set(int s, Node *a)
{
    Node *n = N(Set, a, nil);
    n.slot = s;
    return n;
}

enum { FIB_CALLS = 21891, LOOPS = 20000 };
static Node *fib, *loop;
static long loop_sum;

static void interpreter_fib(long n)
{
    @autoreleasepool {
        Env *env = [Env new];
        [env put:[Int with:20] at:0];
        EXPECT([fib eval:env].number, 6765);
    }
}
static void interpreter_loop(long n)
{
    @autoreleasepool {
        EXPECT([loop eval:[Env new]].number, loop_sum);
    }
}

static const struct row rows[] = {ROW(interpreter_fib, FIB_CALLS), ROW(interpreter_loop, LOOPS)};

int main(int argc, char **argv)
{
    @autoreleasepool {
        Node *left = N(Call, N(Sub, get(0), num(1)), nil),
             *right = N(Call, N(Sub, get(0), num(2)), nil);
        fib = make([If class], N(Less, get(0), num(2)), get(0), N(Add, left, right));
        left.callee = right.callee = fib;

        for (long i = 0; i < LOOPS; i++)
            loop_sum += i % 3 == 0 ? i * i : -i;
        Node *step =
            make([If class], N(Equal, N(Mod, get(0), num(3)), num(0)),
                 set(1, N(Add, get(1), N(Mul, get(0), get(0)))), set(1, N(Sub, get(1), get(0))));
        loop =
            N(Seq, N(Seq, set(0, num(0)), set(1, num(0))),
              N(Seq,
                N(While, N(Less, get(0), num(LOOPS)), N(Seq, step, set(0, N(Add, get(0), num(1))))),
                get(1)));
    }
    return RUN_ROWS(rows, argc, argv);
}
