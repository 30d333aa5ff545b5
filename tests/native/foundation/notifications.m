// Notifications reach the observers that match, and never one that has gone.
#import <Foundation/Foundation.h>

#include "check.h"

static NSMutableString *heard;

@interface Listener : NSObject
@property (copy) NSString *tag;
@end

@implementation Listener
- (void)hear:(NSNotification *)notification
{
    [heard appendFormat:@"%@%@ ", self.tag, notification.userInfo[@"n"] ?: @""];
}
- (void)dealloc
{
    [NSNotificationCenter.defaultCenter postNotificationName:@"bye" object:self];
}
@end

static Listener *listener(NSString *tag, NSString *name, id sender)
{
    Listener *made = [Listener new];
    made.tag = tag;
    [NSNotificationCenter.defaultCenter addObserver:made
                                           selector:@selector(hear:)
                                               name:name
                                             object:sender];
    return made;
}

#define CHECK_HEARD(expected, ...)                                                                 \
    @autoreleasepool {                                                                             \
        heard = [NSMutableString new];                                                             \
        __VA_ARGS__;                                                                               \
        CHECK_STR(heard.UTF8String, expected);                                                     \
    }

/* A quadratic step here would take minutes. */
static void check_many_senders(void)
{
    enum { COUNT = 100000 };
    NSNotificationCenter *center = [NSNotificationCenter new];
    NS_VALID_UNTIL_END_OF_SCOPE Listener *observer = [Listener new];
    observer.tag = @"";
    heard = [NSMutableString new];
    for (long i = 0; i < COUNT; i++)
        [center addObserver:observer selector:@selector(hear:) name:@"x" object:@(i)];
    for (long i = 0; i < COUNT; i++) {
        @autoreleasepool {
            [center postNotificationName:@"x" object:@(i)];
            [center removeObserver:observer name:nil object:@(i)];
            [center postNotificationName:@"x" object:@(i)];
        }
    }
    CHECK_EQ(heard.length, COUNT);
}

static void check_that_the_dead_do_not_pile_up(void)
{
    NSNotificationCenter *center = [NSNotificationCenter new];
    NSHashTable *tokens = [NSHashTable weakObjectsHashTable];
    for (int i = 0; i < 1000; i++) {
        @autoreleasepool {
            [tokens addObject:[center addObserverForName:@"never"
                                                  object:[NSObject new]
                                                   queue:nil
                                              usingBlock:^(NSNotification *notification){
                                              }]];
        }
    }
    CHECK(tokens.count < 100);
    [center self];
}

int main(void)
{
    @autoreleasepool {
        check_many_senders();
        check_that_the_dead_do_not_pile_up();
    }
    NSNotificationCenter *center = NSNotificationCenter.defaultCenter;
    NS_VALID_UNTIL_END_OF_SCOPE id sender = [NSObject new], token, first, third;
    __block id second;
    @autoreleasepool {
        first = listener(@"a", @"x", nil);
        token = [center addObserverForName:@"kill"
                                    object:nil
                                     queue:nil
                                usingBlock:^(NSNotification *notification) {
                                    second = nil;
                                }];
        second = listener(@"b", nil, sender);
        third = listener(@"c", @"bye", second);
    }
    CHECK_HEARD("a1 b1 ", [center postNotificationName:@"x" object:sender userInfo:@{@"n" : @1}]);
    CHECK_HEARD("a ", [center postNotificationName:@"x" object:nil]);
    /* The block frees b, which is not messaged; c hears what b posts from its dealloc. */
    CHECK_HEARD("c ", [center postNotificationName:@"kill" object:sender]);
    [center removeObserver:first name:@"y" object:nil];
    CHECK_HEARD("a ", [center postNotificationName:@"x" object:sender]);
    [center removeObserver:first];
    [center removeObserver:token];
    CHECK_HEARD("", [center postNotificationName:@"x" object:sender]);
}
