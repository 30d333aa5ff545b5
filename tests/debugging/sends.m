// Each comment names a line at which a test expects to stop.
#import <Foundation/Foundation.h>
#import <objc/runtime.h>

typedef struct {
    long a, b, c, d;
} Big;

@interface Animal : NSObject
@end

@implementation Animal
- (instancetype)init
{
    return [super init]; // init
}
- (int)speak:(id)word
{
    return word != nil; // Animal speak
}
- (Big)big
{
    return (Big){1, 2, 3, 4}; // Animal big
}
- (id)copyWithZone:(NSZone *)zone
{
    return self;
}
@end

@interface Dog : Animal
@end

@implementation Dog
- (int)speak:(id)word
{
    return [super speak:word] + 1; // Dog speak
}
- (Big)big
{
    return [super big]; // Dog big
}
@end

@implementation Dog (Tricks)
+ (int)count
{
    return 7; // category
}
@end

@interface Relay : NSObject
@property id target;
@end

@implementation Relay
- (id)forwardingTargetForSelector:(SEL)selector
{
    return _target;
}
@end

int main(void)
{
    id relay = [Relay new], nobody = nil;
    NSArray *list = @[ @"a", @"b" ];
    Dog *dog = [Dog new];             // new
    [relay setTarget:[Animal alloc]]; // target
    [dog speak:@"woof"];              // missed
    [dog speak:@"woof"];              // cached
    [dog big];                        // stret
    [Dog count];                      // class
    [nobody speak:nil];               // nil
    [relay speak:nil];                // forwarded
    [list count];                     // built in
    @try {
        [list objectAtIndex:9]; // throws
    } @catch (id caught) {      // catch
        [@7 copy];              // handler
    }
    [@"text" copy];       // last
    __weak id weak = dog; // weak
    [dog isProxy];        // lookup
    return weak == nil;
}
