/* The classes of images.m, its library and its plugins. */
#include <objc/NSObject.h>

/* The library logs what happens before the executable's code can run. */
extern char load_log[256];
void log_load(const char *event);

@protocol Shared
@end

@protocol Late
@end

@interface Base : NSObject <Shared> {
#ifdef IN_LIBRARY
  @public
    long grown[3]; /* added since its subclasses were compiled */
#endif
}
+ (Protocol *)sharedProtocol;
+ (SEL)sharedSelector;
- (const char *)origin;
+ (const char *)origin;
@end

@interface Lazy : NSObject
- (const char *)origin;
@end

__attribute__((weak_import))
@interface Absent : NSObject
@end
