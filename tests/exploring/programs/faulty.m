// Each argument picks a mistake. The tests find the lines by their comments.
#import <Foundation/Foundation.h>

@interface Account : NSObject {
  @public
    long _balance;
    struct {
        long values[8];
    } _recent, _older;
}
@property (nonatomic, strong) NSString *name;
@end

@implementation Account
@end

static void at_once(dispatch_block_t one, dispatch_block_t other)
{
    dispatch_group_t group = dispatch_group_create();
    dispatch_group_async(group, dispatch_queue_create("one", NULL), one);
    dispatch_group_async(group, dispatch_queue_create("other", NULL), other);
    dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
}

static long recurse(long depth)
{
    return depth < 0 ? 0 : recurse(depth + 1) + 1; // recursion
}

int main(int argc, char **argv)
{
    NSString *mistake = @(argv[1]);
    Account *account = [Account new];
    NSMutableArray *list = [NSMutableArray array];
    dispatch_queue_t disk = dispatch_queue_create("disk", NULL);
    dispatch_queue_t cache = dispatch_queue_create("cache", NULL);
    dispatch_semaphore_t done = dispatch_semaphore_create(0);
    __block long *number = calloc(1, sizeof *number);

    if ([mistake isEqual:@"ivar"]) {
        dispatch_block_t deposit = ^{
            account->_balance += 1; // deposit
        };
        at_once(deposit, deposit);
        assert(account->_balance == 2); // lost
    }
    if ([mistake isEqual:@"collection"])
        at_once(
            ^{
                [list addObject:@1]; // add
            },
            ^{
                (void)list.count; // count
            });
    if ([mistake isEqual:@"argument"])
        at_once(
            ^{
                CFArrayAppendValue((__bridge CFMutableArrayRef)list, @"a"); // append
            },
            ^{
                (void)[NSSet setWithArray:list]; // argument
            });
    if ([mistake isEqual:@"key"]) {
        NSMutableDictionary *table = [NSMutableDictionary dictionary];
        dispatch_block_t set = ^{
            [table setValue:@1 forKey:@"a"]; // key
        };
        at_once(set, set);
    }
    if ([mistake isEqual:@"struct"]) {
        dispatch_block_t copy = ^{
            account->_older = account->_recent; // struct
        };
        at_once(copy, copy);
    }
    if ([mistake isEqual:@"exception"] || [mistake isEqual:@"recursion"])
        at_once(
            ^{
                if ([mistake isEqual:@"exception"])
                    [@[] objectAtIndex:0]; // exception
                recurse(0);
            },
            ^{
            });
    if ([mistake isEqual:@"thread"]) {
        [NSThread detachNewThreadWithBlock:^{
            [@[] objectAtIndex:0]; // thread
        }];
        sleep(1);
    }
    if ([mistake isEqual:@"main"]) {
        dispatch_async(dispatch_get_main_queue(), ^{
            [@[] objectAtIndex:0]; // main
        });
        CFRunLoopRun();
    }
    if ([mistake isEqual:@"weak"]) {
        __weak id weak = account;
        dispatch_async(disk, ^{
            assert(weak == nil); // weak
        });
        account = nil;
        sleep(1);
    }
    if ([mistake isEqual:@"timer"]) {
        dispatch_block_t nothing = ^{
        };
        dispatch_async(disk, ^{
            dispatch_sync(dispatch_get_main_queue(), nothing);
        });
        [NSTimer scheduledTimerWithTimeInterval:0
                                        repeats:NO
                                          block:^(NSTimer *timer) {
                                              dispatch_sync(disk, nothing); // timer
                                          }];
        CFRunLoopRunInMode(kCFRunLoopDefaultMode, 1, false);
    }
    if ([mistake isEqual:@"string"]) {
        dispatch_block_t rename = ^{
            account.name = [[NSString alloc] initWithFormat:@"a name that is long, %d", argc];
        };
        rename();
        at_once(rename, rename);
    }
    if ([mistake isEqual:@"queues"])
        at_once(
            ^{
                dispatch_sync(disk, ^{
                    dispatch_sync(cache, ^{
                                  });
                });
            },
            ^{
                dispatch_sync(cache, ^{
                    dispatch_sync(disk, ^{
                                  });
                });
            });
    if ([mistake isEqual:@"freed"])
        at_once(
            ^{
                free(number); // free
                dispatch_semaphore_signal(done);
            },
            ^{
                dispatch_semaphore_wait(done, DISPATCH_TIME_FOREVER);
                *number = 1; // use
            });
}
