// An observed setter gets a C++ object, which is passed by address, just as its caller gave it.
#import "check.h"
#import <Foundation/Foundation.h>

struct Anchored {
    Anchored() : address(this) {}
    Anchored(const Anchored &other) : address(this)
    {
        CHECK(other.address == &other);
    }
    const Anchored *address;
    long padding[3];
};

struct Small {
    ~Small() {}
    float x, y;
};

static int heard;

@interface Holder : NSObject
@property (nonatomic) Anchored anchored;
@property (nonatomic) Small small;
@end

@implementation Holder
- (void)setAnchored:(Anchored)value
{
    CHECK(value.address == &value);
}
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(id)object
                        change:(NSDictionary *)change
                       context:(void *)context
{
    heard++;
}
@end

int main()
{
    Holder *holder = [Holder new];
    [holder addObserver:holder forKeyPath:@"anchored" options:0 context:NULL];
    [holder addObserver:holder forKeyPath:@"small" options:0 context:NULL];
    holder.anchored = Anchored();
    holder.small = Small{1, 2};
    CHECK(heard == 2 && holder.small.y == 2);
}
