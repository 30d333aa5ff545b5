#define IN_LIBRARY
#include "_images.h"
#include <string.h>

char load_log[256];

void log_load(const char *event)
{
    strcat(strcat(load_log, *load_log ? " " : ""), event);
}

@implementation Base
+ (void)load
{
    log_load("Base");
}
+ (Protocol *)sharedProtocol
{
    return @protocol(Shared);
}
+ (SEL)sharedSelector
{
    return @selector(origin);
}
- (const char *)origin
{
    return "class";
}
+ (const char *)origin
{
    return "class";
}
@end

@implementation Lazy
- (const char *)origin
{
    return "class";
}
@end

__attribute__((visibility("hidden")))
@interface Twice : NSObject
@end
@implementation Twice
@end

__attribute__((constructor(101))) static void construct(void)
{
    log_load("library");
}
