// Forwarding with signatures that are not the method's own, as mocking libraries do.
#import "_checks.h"
#import <Block_private.h>
#import <objc/message.h>
#import <objc/runtime.h>

@interface Relay : NSObject
@property const char *types;
@property BOOL overridesResult;
@end

@interface Relay (Forwarded)
- (long)sumOf:(long)first and:(long)second scale:(double)scale;
@end

@implementation Relay
- (long)realSumOf:(long)first and:(long)second scale:(double)scale
{
    return (long)((double)(first + second) * scale);
}

- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector
{
    return [NSMethodSignature signatureWithObjCTypes:_types];
}

- (void)forwardInvocation:(NSInvocation *)call
{
    call.selector = @selector(realSumOf:and:scale:);
    [call invoke];
    if (_overridesResult)
        [call setReturnValue:&(char){-3}];
}
@end

static void test_understated_registers_pass_through(void)
{
    const long large = 1L << 40;
    Relay *relay = [Relay new];
    for (const char **types = (const char *[]){"c@:", "v@:", "i@:ii", "q@:qqd", NULL}; *types;
         types++) {
        relay.types = *types;
        CHECK_EQ([relay sumOf:large and:1 scale:2], 2 * large + 2);
    }
    relay.types = "c@:";
    relay.overridesResult = YES;
    CHECK_EQ([relay sumOf:large and:1 scale:2], -3);
}

static void test_a_block_can_be_forwarded(void)
{
    static id original;
    Class blocks = objc_getClass("NSBlock");
    class_addMethod(blocks, @selector(methodSignatureForSelector:),
                    imp_implementationWithBlock(^(id block, SEL unused) {
                        return [NSMethodSignature
                            signatureWithObjCTypes:_Block_signature((__bridge void *)block)];
                    }),
                    "@@::");
    class_addMethod(blocks, @selector(forwardInvocation:),
                    imp_implementationWithBlock(^(id block, NSInvocation *call) {
                        [call invokeWithTarget:original];
                    }),
                    "v@:@");
    int one = 1;
    original = ^(int a, int b) {
        return a + b + one;
    };
    int (^hooked)(int, int) = ^(int a, int b) {
        return one;
    };
    ((__bridge struct Block_layout *)hooked)->invoke = (void *)_objc_msgForward;
    CHECK_EQ(hooked(20, 21), 42);
}

static void test_any_object_may_stand_in_a_blocks_place(void)
{
    NSInvocation *call = [NSInvocation
        invocationWithMethodSignature:[NSMethodSignature signatureWithObjCTypes:"v@:@?"]];
    __weak id watched;
    @autoreleasepool {
        id matcher = [NSObject new];
        watched = matcher;
        [call setArgument:&matcher atIndex:2];
        [call retainArguments];
    }
    CHECK(watched != nil && call.argumentsRetained);
}

static void test_a_methods_encoding_has_no_block_signature(void)
{
    SEL selector = @selector(enumerateObjectsUsingBlock:);
    CHECK_STR(method_getTypeEncoding(class_getInstanceMethod([NSArray class], selector)), "v@:@?");
    CHECK_STR([[NSArray instanceMethodSignatureForSelector:selector] getArgumentTypeAtIndex:2],
              "@?");
}

int main(void)
{
    @autoreleasepool {
        test_understated_registers_pass_through();
        test_a_block_can_be_forwarded();
        test_any_object_may_stand_in_a_blocks_place();
        test_a_methods_encoding_has_no_block_signature();
    }
}
