// Compiled classes for the bridge's tests to call, subclass and be called by.
#import <Foundation/Foundation.h>
#import <objc/message.h>
#import <objc/runtime.h>
#include <pthread.h>
#include <stdarg.h>
#include <unistd.h>

typedef struct {
    double a, b, c;
    int tag;
} Wide;

@protocol Named <NSObject>
- (NSString *)label;
@optional
- (int)rankAmong:(int)count;
@end

@interface NSObject (Callee)
- (id)work;
- (int)rankAmong:(int)count;
- (Wide)widen:(Wide)wide by:(float)factor;
- (BOOL)save:(NSError **)error;
- (void)fill:(int *)out;
- (const char *)text;
- (id)copyThing;
@end

static int witnesses;

@interface Witness : NSObject
@end
@implementation Witness
- (instancetype)init
{
    witnesses++;
    return [super init];
}
- (void)dealloc
{
    witnesses--;
}
+ (int)alive
{
    return witnesses;
}
@end

@interface Shape : NSObject <Named> {
    int _secret;
    id _strongly;
    __weak id _weakly;
}
@property (copy) NSString *name;
@property (assign) id delegate;
@property (readonly) int sides;
@property (getter=isFilled) BOOL filled;
@property (class) int made;
@property (copy) int (^transform)(int);
@end

static int made;

@implementation Shape
+ (int)made
{
    return made;
}
+ (void)setMade:(int)count
{
    made = count;
}
- (instancetype)initWithName:(NSString *)name sides:(int)sides
{
    if ((self = [super init])) {
        _name = name;
        _sides = sides;
    }
    return self;
}
- (instancetype)initAsAnother
{
    return (id)[Witness new];
}
- (instancetype)initAsNil
{
    return nil;
}
- (NSString *)label
{
    return @"shape";
}
- (double)area
{
    return 1;
}
- (double)doubledArea
{
    return 2 * [self area];
}
- (Class)superSaysClass
{
    return [super class];
}
- (id)newWitness
{
    return [Witness new];
}
- (id)borrowedWitness
{
    return [Witness new];
}
- (id)pooledWitness
{
    __autoreleasing id witness = [Witness new];
    return witness;
}
- (long)with_underscore:(long)value
{
    return value + 1;
}
@end

@interface Caller : NSObject
@end

static BOOL finished;

static void *work_on_thread(void *object)
{
    @autoreleasepool {
        [(__bridge_transfer id)object work];
    }
    return NULL;
}

static void *work_for_ever(void *object)
{
    for (;;)
        @autoreleasepool {
            [(__bridge id)object work];
        }
}

@implementation Caller
+ (id)work:(id)object
{
    return [object work];
}
+ (id)copyThingOf:(id)object
{
    return [object copyThing];
}
+ (id)make:(Class)cls
{
    return [[cls alloc] init];
}
+ (int)rank:(id)object
{
    return [object rankAmong:10];
}
+ (void)workOnThread:(id)object
{
    pthread_t thread;
    pthread_create(&thread, NULL, work_on_thread, (__bridge_retained void *)object);
    pthread_join(thread, NULL);
}
+ (void)workForEver:(id)object
{
    pthread_t thread;
    pthread_create(&thread, NULL, work_for_ever, (__bridge_retained void *)object);
}
+ (void)workWithCleanup:(id)object
{
    finished = NO;
    Witness *witness __attribute__((objc_precise_lifetime)) = [Witness new];
    @try {
        [object work];
    } @finally {
        finished = YES;
    }
}
+ (BOOL)didFinish
{
    return finished;
}
+ (NSString *)catchFrom:(id)object
{
    @try {
        [object work];
    } @catch (NSException *exception) {
        return [NSString stringWithFormat:@"%@/%@", [exception name], [exception reason]];
    }
    return nil;
}
+ (void)throw:(id)object
{
    @throw object;
}
+ (id)work:(id)object thenRead:(Shape *)shape
{
    __unsafe_unretained Shape *borrowed = shape;
    [object work];
    return borrowed.name;
}
+ (NSString *)saveError:(id)object
{
    NSError *error;
    return [object save:&error] ? nil : [error domain];
}
+ (int)filledBy:(id)object
{
    int value = 1;
    [object fill:&value];
    return value;
}
+ (unsigned long)textLength:(id)object
{
    return strlen([object text]);
}
+ (Wide)widen:(Wide)wide through:(id)object
{
    return [object widen:wide by:2];
}
+ (NSRange)shift:(NSRange)range
{
    return NSMakeRange(range.location + 1, range.length);
}
+ (double)char:(char)a
         short:(unsigned short)b
           int:(int)c
          long:(long)d
         float:(float)e
           big:(long double)f
          flag:(bool)g
{
    return a + b + c + d + e + f + g;
}
+ (unsigned long)echoUnsigned:(unsigned long)value
{
    return value;
}
+ (signed char)echoChar:(signed char)value
{
    return value;
}
+ (const char *)echoText:(const char *)text
{
    return text;
}
+ (SEL)echoSelector:(SEL)selector
{
    return selector;
}
+ (id)echo:(id)object
{
    return object;
}
+ (void)twice:(int *)value
{
    *value *= 2;
}
+ (long)total:(const long *)values count:(int)count
{
    return count ? values[0] + [self total:values + 1 count:count - 1] : 0;
}
+ (BOOL)fail:(NSError **)error
{
    if (error)
        *error = [NSError errorWithDomain:@"Tests" code:7 userInfo:nil];
    return NO;
}
+ (double)sumOfPairs:(int)count, ...
{
    va_list values;
    va_start(values, count);
    double sum = 0;
    while (count--) {
        sum += va_arg(values, long);
        sum += va_arg(values, double);
    }
    va_end(values);
    return sum;
}
+ (long)apply:(long (^)(long, double))block
{
    return block(20, 1.5);
}
+ (int (^)(int))adder:(int)amount
{
    return ^(int value) {
        return value + amount;
    };
}
+ (void)lendBlockTo:(id)object
{
    int captured = 5;
    ((void (*)(id, SEL, int (^)(void)))objc_msgSend)(object, sel_registerName("take:"), ^{
        return captured;
    });
}
@end
