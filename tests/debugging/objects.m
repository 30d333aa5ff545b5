#import <Foundation/Foundation.h>
#import <objc/runtime.h>

// The compiler takes this class to be smaller than it is, so Dog's ivars slide at run time.
@interface Animal : NSObject
@property (copy) NSString *name;
@end

@interface Dog : Animal {
  @public
    int _legs;
    unsigned _tail : 1, _ears : 3;
}
@property (getter=isHungry) BOOL hungry;
@property void (^action)(void);
@end

@implementation Dog
- (NSString *)description
{
    return [NSString stringWithFormat:@"%@ the dog", self.name];
}
- (double)times:(float)factor plus:(long)more
{
    return _legs * factor + more; // method
}
- (void)crash
{
    *(volatile int *)8 = 0;
}
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(id)object
                        change:(id)change
                       context:(void *)context
{
}
@end

int main(void)
{
    @autoreleasepool {
        Dog *dog = [Dog new], *other = [Dog new];
        dog.name = @"Rëx";
        dog.hungry = YES;
        dog->_legs = 4;
        dog->_ears = 2;
        other->_legs = 3;
        __weak Dog *weak = dog;
        int odd = 5, numbers[] = {10, 20};
        NSRange range = {1, 2};
        NSDictionary *table = @{@"list" : @[ dog, @3 ]};
        void (^block)(void) = ^{
            [dog crash];
        };
        dog.action = block;
        objc_setAssociatedObject(dog, "key", table, OBJC_ASSOCIATION_ASSIGN);
        [other addObserver:dog forKeyPath:@"name" options:0 context:NULL];
        [other times:1 plus:0]; // ready
        [dog times:1 plus:0];
        return weak == nil;
    }
}
