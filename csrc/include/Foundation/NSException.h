/* NSException.h: exceptions, and the assertions that raise them. */
#import <Foundation/NSString.h>

@class NSArray<ObjectType>, NSDictionary<KeyType, ObjectType>, NSNumber;

FOUNDATION_EXPORT NSExceptionName const NSObjectInaccessibleException;
FOUNDATION_EXPORT NSExceptionName const NSObjectNotAvailableException;
FOUNDATION_EXPORT NSExceptionName const NSInconsistentArchiveException;

@interface NSException : NSObject <NSCopying, NSSecureCoding>
+ (NSException *)exceptionWithName:(NSExceptionName)name
                            reason:(NSString *)reason
                          userInfo:(NSDictionary *)userInfo;
- (instancetype)initWithName:(NSExceptionName)name
                      reason:(NSString *)reason
                    userInfo:(NSDictionary *)userInfo;

@property (readonly, copy) NSExceptionName name;
@property (readonly, copy) NSString *reason;
@property (readonly, copy) NSDictionary *userInfo;

/* Where it was first thrown; nil until then. */
@property (readonly, copy) NSArray<NSNumber *> *callStackReturnAddresses;
@property (readonly, copy) NSArray<NSString *> *callStackSymbols;

- (void)raise;
+ (void)raise:(NSExceptionName)name format:(NSString *)format, ... NS_FORMAT_FUNCTION(2, 3);
+ (void)raise:(NSExceptionName)name
       format:(NSString *)format
    arguments:(va_list)arguments NS_FORMAT_FUNCTION(2, 0);
@end

typedef void NSUncaughtExceptionHandler(NSException *exception);

FOUNDATION_EXPORT NSUncaughtExceptionHandler *NSGetUncaughtExceptionHandler(void);
FOUNDATION_EXPORT void NSSetUncaughtExceptionHandler(NSUncaughtExceptionHandler *handler);

#define NS_DURING @try {
#define NS_HANDLER                                                                                 \
    }                                                                                              \
    @catch (NSException * localException)                                                          \
    {
#define NS_ENDHANDLER }
#define NS_VALUERETURN(value, type) return (value)
#define NS_VOIDRETURN return

/* The key, in a thread's dictionary, of a handler to use in place of the default one. */
FOUNDATION_EXPORT NSString *const NSAssertionHandlerKey;

/* Logs where an assertion failed, and raises NSInternalInconsistencyException. */
@interface NSAssertionHandler : NSObject
@property (class, readonly, strong) NSAssertionHandler *currentHandler;
- (void)handleFailureInMethod:(SEL)selector
                       object:(id)object
                         file:(NSString *)file
                   lineNumber:(NSInteger)line
                  description:(NSString *)format, ... NS_FORMAT_FUNCTION(5, 6);
- (void)handleFailureInFunction:(NSString *)function
                           file:(NSString *)file
                     lineNumber:(NSInteger)line
                    description:(NSString *)format, ... NS_FORMAT_FUNCTION(4, 5);
@end

#ifdef NS_BLOCK_ASSERTIONS
#define NSAssert(condition, ...) ((void)0)
#define NSCAssert(condition, ...) ((void)0)
#else
/* clang-format off */
#define NS_ASSERT_(condition, ...)                                                                 \
    do {                                                                                           \
        _Pragma("clang diagnostic push")                                                           \
        _Pragma("clang diagnostic ignored \"-Wformat-extra-args\"")                                \
        _Pragma("clang diagnostic ignored \"-Wformat-security\"")                                  \
        if (__builtin_expect(!(condition), 0))                                                     \
            [[NSAssertionHandler currentHandler] __VA_ARGS__];                                     \
        _Pragma("clang diagnostic pop")                                                            \
    } while (0)
#define NSAssert(condition, ...)                                                                   \
    NS_ASSERT_(condition, handleFailureInMethod:_cmd object:self                                   \
               file:[NSString stringWithUTF8String:__FILE__] lineNumber:__LINE__                   \
               description:__VA_ARGS__)
#define NSCAssert(condition, ...)                                                                  \
    NS_ASSERT_(condition,                                                                          \
               handleFailureInFunction:[NSString stringWithUTF8String:__PRETTY_FUNCTION__]         \
               file:[NSString stringWithUTF8String:__FILE__] lineNumber:__LINE__                   \
               description:__VA_ARGS__)
/* clang-format on */
#endif

#define NSParameterAssert(condition)                                                               \
    NSAssert(condition, @"Invalid parameter not satisfying: %s", #condition)
#define NSCParameterAssert(condition)                                                              \
    NSCAssert(condition, @"Invalid parameter not satisfying: %s", #condition)

#define NSAssert1 NSAssert
#define NSAssert2 NSAssert
#define NSAssert3 NSAssert
#define NSAssert4 NSAssert
#define NSAssert5 NSAssert
#define NSCAssert1 NSCAssert
#define NSCAssert2 NSCAssert
#define NSCAssert3 NSCAssert
#define NSCAssert4 NSCAssert
#define NSCAssert5 NSCAssert
