// _ivarDescription and _methodDescription, and how often an unknown message asks the resolver.
#include "_checks.h"
#include <objc/message.h>
#include <objc/runtime.h>

@interface NSObject (Debugging)
- (NSString *)_ivarDescription;
- (NSString *)_methodDescription;
- (NSString *)_shortMethodDescription;
@end

@interface Shelf : NSObject {
  @public
    __unsafe_unretained id _gone;
    __weak id _owner;
    NSRange _range;
    short _sizes[3];
    double _weight;
    BOOL _isFull;
    SEL _action;
    Class _kind;
    unsigned _bits : 3;
}
@property (nonatomic, copy) NSString *label;
@end

@implementation Shelf
+ (long)put:(const char *)text at:(NSRange)range
{
    return 0;
}
@end

#define CHECK_HAS(text, ...) CHECK([text containsString:[NSString stringWithFormat:__VA_ARGS__]])

static void test_ivars(void)
{
    Shelf *shelf = [Shelf new];
    shelf.label = @"Poetry, A to Z";
    shelf->_gone = (__bridge id)(void *)0x1000;
    shelf->_owner = shelf;
    shelf->_range = NSMakeRange(2, 5);
    shelf->_sizes[1] = -4;
    shelf->_weight = 1.5;
    shelf->_isFull = YES;
    shelf->_action = @selector(label);
    shelf->_kind = [NSArray class];
    NSString *expected =
        [NSString stringWithFormat:@"<Shelf: %p>:\nin Shelf:\n"
                                    "\t_gone (id): 0x1000\n"
                                    "\t_owner (id): <Shelf: %p>\n"
                                    "\t_range (struct _NSRange): {2, 5}\n"
                                    "\t_sizes (short[3]): {0, -4, 0}\n"
                                    "\t_weight (double): 1.5\n"
                                    "\t_isFull (BOOL): YES\n"
                                    "\t_action (SEL): label\n"
                                    "\t_kind (Class): NSArray\n"
                                    "\t_bits (unsigned int : 3): Value not representable, b3\n"
                                    "\t_label (NSString *): @\"Poetry, A to Z\"\n"
                                    "in NSObject:\n\tisa (Class): Shelf",
                                   shelf, shelf];
    CHECK_STR([shelf _ivarDescription].UTF8String, expected.UTF8String);
    CHECK_HAS([@1 _ivarDescription], @"isa (Class): %s", object_getClassName(@1));
}

static void test_methods(void)
{
    NSString *text = [[Shelf new] _shortMethodDescription];
    CHECK_HAS(text,
              @"in Shelf:\n\tClass Methods:\n\t\t+ (long)put:(const char *)arg1 at:(struct "
              @"_NSRange)arg2; (%p)",
              [Shelf methodForSelector:@selector(put:at:)]);
    CHECK_HAS(text, @"@property (copy, nonatomic) NSString *label;  (@synthesize label = _label;)");
    CHECK_HAS(text, @"\t\t- (void)setLabel:(id)arg1; (0x");
    CHECK([text hasSuffix:@"\n(NSObject ...)"]);
    CHECK_HAS([Shelf _methodDescription], @"- (void)setLabel:");
    CHECK_HAS([Shelf _methodDescription], @"- (BOOL)isKindOfClass:(Class)arg1;");
}

static int times_asked;
static BOOL is_willing;

@interface Lazy : NSObject
@end
@implementation Lazy
+ (BOOL)resolveInstanceMethod:(SEL)selector
{
    if (selector != sel_registerName("late"))
        return NO;
    times_asked++;
    return is_willing && class_addMethod(self, selector,
                                         imp_implementationWithBlock(^(id me){
                                         }),
                                         "v@:");
}
@end

static void test_resolver_is_asked_again(void)
{
    SEL late = sel_registerName("late");
    Lazy *lazy = [Lazy new];
    CHECK_RAISES(NSInvalidArgumentException, "unrecognized selector",
                 ((void (*)(id, SEL))objc_msgSend)(lazy, late));
    CHECK_EQ(times_asked, 2);
    CHECK(![lazy respondsToSelector:late] && ![lazy respondsToSelector:late]);
    times_asked = 0;
    is_willing = YES;
    CHECK(![lazy respondsToSelector:late] && times_asked == 0);
    CHECK(class_getInstanceMethod([Lazy class], late) && times_asked == 1);
    CHECK([lazy respondsToSelector:late]);
}

int main(void)
{
    @autoreleasepool {
        test_ivars();
        test_methods();
        test_resolver_is_asked_again();
    }
}
