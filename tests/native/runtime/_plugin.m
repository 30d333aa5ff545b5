#include "_images.h"
#include <dlfcn.h>

#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"

@interface Base (Plugin) <Late>
@property (readonly) long added;
@property (class, readonly) long shared;
@end
@implementation Base (Plugin)
- (const char *)origin
{
    return "category";
}
+ (const char *)origin
{
    return "category";
}
- (long)added
{
    return 1;
}
+ (long)shared
{
    return 2;
}
@end

@implementation Lazy (Plugin)
- (const char *)origin
{
    return "category";
}
@end

@interface Awaited : NSObject
@end
@implementation Awaited
+ (Class)reference
{
    return [Awaited class];
}
@end

@interface Opener : Awaited
@end
@implementation Opener
+ (void)load
{
    log_load("opening");
    log_load(dlopen("./_inner_plugin.so", RTLD_NOW) ? "opened" : dlerror());
}
@end
