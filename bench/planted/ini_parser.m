// An error is stored through an autoreleasing pointer inside a pool, and so dies before the caller
// sees it.
// finds: dead-object
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@interface IniParser : NSObject
@property (nonatomic, readonly) NSDictionary<NSString *, NSString *> *values;
- (BOOL)parseText:(NSString *)text error:(NSError *_Nullable *_Nullable)error;
@end
NS_ASSUME_NONNULL_END

@implementation IniParser

- (instancetype)init
{
    if ((self = [super init]))
        _values = @{};
    return self;
}

- (NSError *)errorForLine:(NSString *)line
{
    return [NSError errorWithDomain:@"IniParser" code:1 userInfo:@{@"line" : line}];
}

- (BOOL)parseText:(NSString *)text error:(NSError **)error
{
    NSMutableDictionary<NSString *, NSString *> *values = [NSMutableDictionary dictionary];
    NSError *failure = nil;
    for (NSString *line in [text componentsSeparatedByString:@"\n"]) {
        @autoreleasepool {
            if (line.length == 0 || [line hasPrefix:@";"])
                continue;
            NSArray<NSString *> *parts = [line componentsSeparatedByString:@"="];
            if (parts.count != 2) {
#if PLANTED
                if (error)
                    *error = [self errorForLine:line];
                return NO;
#else
                failure = [self errorForLine:line];
                break;
#endif
            }
            values[parts[0]] = parts[1];
        }
    }
    if (failure == nil)
        _values = [values copy];
    else if (error)
        *error = failure;
    return failure == nil;
}
@end
