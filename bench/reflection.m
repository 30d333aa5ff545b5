// The runtime's questions about classes, and changes to them, under ARC. The expected answers
// follow from the declarations.
#define ROW_CLOCK CLOCK_THREAD_CPUTIME_ID
#include "root.h"
#include "rows.h"

// clang-format off
@protocol P0 @end
@protocol P1 <P0> @end
@protocol P2 @end
@protocol P3 @end
@protocol Absent @end
#define M(n) - (long)m##n { return 1; }
#define M10(n) M(n##0) M(n##1) M(n##2) M(n##3) M(n##4) \
               M(n##5) M(n##6) M(n##7) M(n##8) M(n##9)
@interface A : NSObject <P1> { long x; } @property long p, q, r; @end
@implementation A M10(1) M10(2) M10(3) M10(4) M10(5) @end
@interface B : A <P2> @end @implementation B M10(6) @end
@interface C : B <P3> @end @implementation C M10(7) @end
@interface D : C @end @implementation D M10(8) @end
@interface E : C @end @implementation E @end
@interface NSObject (Later) - (long)late; @end
// clang-format on

enum { MANY = 5000 };
static Class class_a, class_d, class_e;
static D *an_instance;
static id many[MANY];
static Class many_classes[MANY];
static char many_names[MANY][16];

static long one(id self, SEL _cmd)
{
    return 1;
}
static long another_one(id self, SEL _cmd)
{
    return 1;
}

// Gives the root class a method, and MANY subclasses that have been sent it.
static Class crowded_root(void)
{
    Class root = [NSObject class];
    if (many[0])
        return root;
    class_addMethod(root, @selector(late), (IMP)one, "q@:");
    for (int i = 0; i < MANY; i++) {
        snprintf(many_names[i], sizeof many_names[i], "Sub%d", i);
        Class cls = many_classes[i] = objc_allocateClassPair(root, many_names[i], 0);
        objc_registerClassPair(cls);
        [many[i] = [cls new] late];
    }
    return root;
}
static SEL new_selector(void)
{
    static int serial;
    char name[32];
    snprintf(name, sizeof name, "added%d", serial++);
    return sel_registerName(name);
}
static long (*block_method(void))(id, SEL)
{
    SEL sel = sel_registerName("viaBlock");
    if (!class_respondsToSelector(class_d, sel))
        class_addMethod(class_d, sel, imp_implementationWithBlock(^(id me) {
                            return 1L;
                        }),
                        "q@:");
    return (long (*)(id, SEL))class_getMethodImplementation(class_d, sel);
}

// Each row is a name, a count, what to do first, and an expression that must be 1 each time.
// clang-format off
#define ROWS(X) \
    X(responds_yes, 200000, , [d respondsToSelector:@selector(m33)]) \
    X(responds_no, 200000, , ![d respondsToSelector:@selector(nothing)]) \
    X(class_respondsToSelector, 200000, , class_respondsToSelector(dc, @selector(m33))) \
    X(isKindOfClass_yes, 200000, , [d isKindOfClass:a]) \
    X(isKindOfClass_no, 200000, , ![d isKindOfClass:e]) \
    X(conforms_yes, 50000, , [d conformsToProtocol:@protocol(P0)]) \
    X(conforms_no, 50000, , ![d conformsToProtocol:@protocol(Absent)]) \
    X(class_copyMethodList, 20000, , (free(class_copyMethodList(a, &count)), count == 56)) \
    X(class_copyPropertyList, 20000, , (free(class_copyPropertyList(a, &count)), count == 3)) \
    X(class_getProperty, 50000, , !!class_getProperty(a, "r")) \
    X(class_getInstanceVariable, 50000, , !!class_getInstanceVariable(dc, "x")) \
    X(objc_getClass, 200000, , objc_getClass("D") == dc) \
    X(objc_getProtocol, 100000, , !!objc_getProtocol("P2")) \
    X(class_getName, 200000, , class_getName(dc)[0] == 'D') \
    X(sel_getName, 200000, , sel_getName(@selector(m33))[0] == 'm') \
    X(class_getInstanceMethod_own, 100000, , !!class_getInstanceMethod(dc, @selector(m85))) \
    X(class_getInstanceMethod_inherited, 100000, , !!class_getInstanceMethod(dc, @selector(m33))) \
    X(class_getInstanceMethod_absent, 100000, , !class_getInstanceMethod(dc, @selector(nothing))) \
    X(class_getMethodImplementation, 200000, , \
      !!class_getMethodImplementation(dc, @selector(m33))) \
    X(object_setClass, 200000, [E new], (object_setClass(d, i & 1 ? dc : e), 1)) \
    X(imp_with_block_make_remove, 10000, , \
      imp_removeBlock(imp_implementationWithBlock(^(id me) { return i; }))) \
    X(imp_with_block_call, 200000, long (*method)(id, SEL) = block_method(), method(d, 0)) \
    X(class_addMethod_root_5000, 20, Class root = crowded_root(), \
      class_addMethod(root, new_selector(), (IMP)one, "q@:")) \
    X(method_setImplementation_root_5000, 20, \
      Method late = class_getInstanceMethod(crowded_root(), @selector(late)), \
      (method_setImplementation(late, i & 1 ? (IMP)one : (IMP)another_one), [d late])) \
    X(objc_copyClassList_5000, 20, crowded_root(), \
      (free(objc_copyClassList(&count)), count > MANY)) \
    X(send_5000_classes, 20 * MANY, crowded_root(), [many[i % MANY] late]) \
    X(objc_getClass_5000, 10 * MANY, crowded_root(), \
      objc_getClass(many_names[i % MANY]) == many_classes[i % MANY]) \
    X(class_getInstanceMethod_5000, 10 * MANY, crowded_root(), \
      !!class_getInstanceMethod(many_classes[i % MANY], @selector(late))) \
    X(conforms_no_5000, 10 * MANY, crowded_root(), \
      ![many[i % MANY] conformsToProtocol:@protocol(Absent)])

#define DEFINE(name, times, first, ...) \
    static void time_##name(long n) \
    { \
        __unsafe_unretained D *d = an_instance; \
        Class a = class_a, dc = class_d, e = class_e; \
        unsigned count; \
        long sum = 0; \
        first; \
        REPEAT sum += __VA_ARGS__; \
        EXPECT(sum, n); \
    }
#define LIST(name, times, ...) {#name, time_##name, times},
// clang-format on

ROWS(DEFINE)
static const struct row rows[] = {ROWS(LIST)};

int main(int argc, char **argv)
{
    an_instance = [D new];
    class_a = [A class], class_d = [D class], class_e = [E class];
    return RUN_ROWS(rows, argc, argv);
}
