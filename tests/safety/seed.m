// The compiled twin of the campaign's Seed. It has no code of its own that could be at fault.
#import <Foundation/Foundation.h>

id _objc_rootRetain(id object) NS_RETURNS_RETAINED;

@interface CompiledSeed : NSObject
@property (copy) NSString *name;
@property (nonatomic) id friend;
@property (nonatomic) long age;
@property (weak) id faint;
@property (assign) id loose;
@property NSRange range;
@property (copy) id (^action)(id);
@end

@implementation CompiledSeed
// Steps swizzle this with anything. Returning +1, it can only leak under another name.
- (id)first NS_RETURNS_RETAINED
{
    return _objc_rootRetain(self); // which sends nothing, so it can serve as retain
}
@end

#define ECHO(name, Type)                                                                           \
    -(Type)name : (Type)value spare : (long)spare                                                  \
    {                                                                                              \
        return value;                                                                              \
    }

@interface CompiledEcho : NSObject
@end

@implementation CompiledEcho
ECHO(long, long)
ECHO(double, double)
ECHO(object, id)
ECHO(selector, SEL)
ECHO(pointer, void *)
ECHO(range, NSRange)
@end
