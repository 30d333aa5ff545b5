// NSMethodSignature, NSInvocation, forwardInvocation: and NSProxy.
#import "_checks.h"
#import <objc/message.h>
#import <objc/runtime.h>

@protocol Delegate
@optional
- (float)optionalWith:(short)number;
@end

@interface Real : NSObject <Delegate>
@property id held;
@end

@implementation Real
- (signed char)negate:(signed char)number
{
    return -number;
}
- (CGRect)inset:(CGRect)rect by:(float)amount
{
    return CGRectMake(rect.origin.x + amount, rect.origin.y, rect.size.width, rect.size.height);
}
- (NSRange)shift:(NSRange)range
{
    return NSMakeRange(range.location + 1, range.length);
}
- (long double)third:(long double)number
{
    return number / 3;
}
- (double)sum:(int)a
            b:(long)b
            c:(char)c
            d:(short)d
            e:(long)e
            f:(long)f
            g:(long)g
            h:(float)h
            i:(double)i
{
    return a + b + c + d + e + f + g + h + i;
}
- (NSString *)join:(const char *)text with:(NSString * (^)(void))block
{
    return [@(text) stringByAppendingString:block()];
}
- (oneway void)fail
{
    [NSException raise:NSGenericException format:@"on purpose"];
}
+ (int)answer
{
    return 42;
}
@end

@interface Stand : NSProxy
@property id target;
@property NSInvocation *last;
@property BOOL defers;
@end

@implementation Stand
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector
{
    return [_target methodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation
{
    if (_defers) {
        [invocation retainArguments];
        _last = invocation;
    } else {
        [invocation invokeWithTarget:_target];
    }
}
@end

@interface Claims : NSObject
@property id signature;
@end

@implementation Claims
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector
{
    return _signature;
}
@end

@interface Relay : NSObject
@end

@implementation Relay
+ (NSMethodSignature *)methodSignatureForSelector:(SEL)selector
{
    return [super methodSignatureForSelector:selector]
               ?: [Real methodSignatureForSelector:selector];
}
+ (void)forwardInvocation:(NSInvocation *)invocation
{
    [invocation invokeWithTarget:Real.class];
}
@end

static id stand_for(id target)
{
    Stand *stand = [Stand alloc];
    stand.target = target;
    return stand;
}

static NSInvocation *invocation_of(id target, SEL selector)
{
    NSInvocation *invocation =
        [NSInvocation invocationWithMethodSignature:[target methodSignatureForSelector:selector]];
    invocation.target = target;
    invocation.selector = selector;
    return invocation;
}

static void signatures_describe_methods(void)
{
    NSMethodSignature *signature = [Real instanceMethodSignatureForSelector:@selector(inset:by:)];
    CHECK_EQ(signature.numberOfArguments, 4);
    CHECK_STR(signature.methodReturnType, @encode(CGRect));
    CHECK_EQ(signature.methodReturnLength, sizeof(CGRect));
    CHECK_STR([signature getArgumentTypeAtIndex:3], "f");
    CHECK_RAISES(NSInvalidArgumentException, "out of bounds", [signature getArgumentTypeAtIndex:4]);
    CHECK([Real instanceMethodSignatureForSelector:@selector(fail)].isOneway);
    CHECK_SAME([Real methodSignatureForSelector:@selector(answer)],
               [NSMethodSignature signatureWithObjCTypes:"i@:"]);
    CHECK_STR([[Real new] methodSignatureForSelector:@selector(optionalWith:)].methodReturnType,
              "f");
    CHECK([[Real new] methodSignatureForSelector:NULL] == nil);

    SEL late = sel_registerName("late");
    CHECK([Real instanceMethodSignatureForSelector:late] == nil);
    class_addMethod(Real.class, late,
                    imp_implementationWithBlock(^{
                    }),
                    "v@:");
    CHECK([Real instanceMethodSignatureForSelector:late] != nil);
}

static void any_signature_is_forwarded(void)
{
    Real *real = stand_for(stand_for([Real new]));
    CHECK_EQ([real negate:5], -5);
    CHECK(CGRectEqualToRect([real inset:CGRectMake(1, 2, 3, 4) by:0.5f], CGRectMake(1.5, 2, 3, 4)));
    CHECK(NSEqualRanges([real shift:NSMakeRange(1, 9)], NSMakeRange(2, 9)));
    CHECK([real third:1] == 1.0L / 3);
    CHECK([real sum:1 b:2 c:3 d:-4 e:5 f:6 g:7 h:0.5f i:0.25] == 20.75);
    CHECK_SAME([real join:"a"
                     with:^{
                         return @"b";
                     }],
               @"ab");
    CHECK_RAISES(NSGenericException, "on purpose", [real fail]);
    CHECK_EQ([(Class)Relay.class answer], 42);
}

static void proxies_forward_questions(void)
{
    id stand = stand_for([Real new]);
    CHECK([stand isProxy] && [stand class] == Stand.class && [stand superclass] == NSProxy.class);
    CHECK([stand isKindOfClass:Real.class] && ![stand isKindOfClass:Stand.class]);
    CHECK([stand isMemberOfClass:Real.class] && [stand conformsToProtocol:@protocol(Delegate)]);
    CHECK([stand respondsToSelector:@selector(fail)] &&
          ![stand respondsToSelector:@selector(last)]);
    CHECK([Stand respondsToSelector:@selector(alloc)]);
    CHECK([[stand description] hasPrefix:@"<Stand: 0x"]);
    [stand setValue:@"kept" forKey:@"held"];
    CHECK_SAME([stand performSelector:@selector(held)], @"kept");
    CHECK_RAISES(NSInvalidArgumentException, "unrecognized selector", [stand count]);
    CHECK_RAISES(NSInvalidArgumentException, "-[NSProxy methodSignatureForSelector:] called",
                 [(id)[NSProxy alloc] count]);

    __weak id weak;
    @autoreleasepool {
        id brief = [Stand alloc];
        weak = brief;
        CHECK(weak == brief);
    }
    CHECK(weak == nil);
}

static void retained_arguments_outlive_the_call(void)
{
    Stand *stand = stand_for([Real new]);
    stand.defers = YES;
    __weak id weak;
    @autoreleasepool {
        char text[] = "first ";
        NSMutableString *captured = [@"second" mutableCopy];
        weak = captured;
        CHECK([(id)stand join:text
                         with:^{
                             return captured;
                         }] == nil);
        text[0] = '?';
    }
    @autoreleasepool {
        CHECK(stand.last.argumentsRetained && stand.last.target == stand);
        [stand.last invokeWithTarget:stand.target];
    }
    @autoreleasepool {
        __unsafe_unretained NSString *result;
        [stand.last getReturnValue:&result];
        CHECK_SAME(result, @"first second");
        stand.last = nil;
    }
    CHECK(weak == nil);
}

static void invocations_are_built_by_hand(void)
{
    Real *real = [Real new];
    NSInvocation *invocation = invocation_of(real, @selector(negate:));
    signed char bytes[] = {7, 99};
    [invocation setArgument:bytes atIndex:2];
    [invocation invoke];
    [invocation getReturnValue:bytes];
    CHECK(bytes[0] == -7 && bytes[1] == 99);
    [invocation invokeWithTarget:nil];
    CHECK(invocation.target == nil);

    int (^twice)(int) = ^(int number) {
        return 2 * number;
    };
    invocation = [NSInvocation
        invocationWithMethodSignature:[NSMethodSignature signatureWithObjCTypes:"i@?i"]];
    int number = 21;
    [invocation setArgument:&number atIndex:1];
    [invocation invokeWithTarget:twice];
    [invocation getReturnValue:&number];
    CHECK_EQ(number, 42);
    CHECK_RAISES(NSInvalidArgumentException, "must be a block", [invocation invokeWithTarget:real]);
    CHECK_RAISES(NSInvalidArgumentException, "has no selector", (void)invocation.selector);
    CHECK_RAISES(NSInvalidArgumentException, "out of bounds",
                 [invocation getArgument:&number atIndex:2]);
    CHECK_RAISES(NSInvalidArgumentException, "NULL address",
                 [invocation setArgument:NULL atIndex:1]);
}

static void mistakes_raise(void)
{
    CHECK_RAISES(NSInvalidArgumentException, "cannot be nil",
                 [NSInvocation invocationWithMethodSignature:nil]);
    CHECK_RAISES(NSInvalidArgumentException, "must be made by", [[NSInvocation new] invoke]);
    CHECK_RAISES(NSInvalidArgumentException, "must be made by",
                 (void)[NSMethodSignature new].frameLength);

    Claims *claims = [Claims new];
    claims.signature = [NSMethodSignature signatureWithObjCTypes:"v@:"];
    CHECK_RAISES(NSInvalidArgumentException, "-[Claims fail]: unrecognized", [(id)claims fail]);
    claims.signature = [NSMethodSignature signatureWithObjCTypes:"v"];
    CHECK_RAISES(NSInvalidArgumentException, "start with '@:'", [(id)claims fail]);
    claims.signature = @"v@:";
    CHECK_RAISES(NSInvalidArgumentException, "expected an NSMethodSignature", [(id)claims fail]);
#if defined(__x86_64__)
    claims.signature = [Real instanceMethodSignatureForSelector:@selector(inset:by:)];
    CHECK_RAISES(NSInvalidArgumentException, "struct-return", [(id)claims fail]);
    CHECK([[claims.signature debugDescription] containsString:@"is special struct return? YES"]);
#endif

    NSInvocation *endless = invocation_of([NSInvocation new], @selector(invoke));
    endless.target = endless;
    check_too_deep(^{
        [endless invoke];
    });
}

int main(void)
{
    @autoreleasepool {
        signatures_describe_methods();
        any_signature_is_forwarded();
        proxies_forward_questions();
        retained_arguments_outlive_the_call();
        invocations_are_built_by_hand();
        mistakes_raise();
    }
}
