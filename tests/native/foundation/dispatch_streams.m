// Long streams of small blocks: their captures, their memory, and the groups that they belong to.
#include "check.h"
#import <Foundation/Foundation.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>

enum { COUNT = 3000 };
static atomic_long alive, ran;

@interface Token : NSObject
@end
@implementation Token
- (instancetype)init
{
    alive++;
    return [super init];
}
- (void)dealloc
{
    alive--;
}
@end

/* Blocks of several sizes, of which the last is too large to share its memory. */
static void submit_each_size(dispatch_group_t group, dispatch_queue_t queue, long i)
{
    Token *token = [Token new];
    __weak Token *weak_token = token;
    struct {
        long words[20];
    } medium = {.words[19] = i};
    struct {
        long words[200];
    } large = {.words[199] = i};
    dispatch_group_async(group, queue, ^{
        ran += token != nil && weak_token == token;
    });
    dispatch_group_async(group, queue, ^{
        ran += token != nil && medium.words[19] == i;
    });
    dispatch_group_async(group, queue, ^{
        ran += token != nil && large.words[199] == i;
    });
}

static void captures_die_before_the_group_empties(dispatch_queue_t queue)
{
    dispatch_group_t group = dispatch_group_create();
    ran = 0;
    for (long i = 0; i < COUNT; i++)
        submit_each_size(group, queue, i);
    dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
    CHECK_EQ(ran, 3 * COUNT);
    CHECK_EQ(alive, 0);
}

/* A worker that goes on from one group's work to another's must have left the first group. */
static void a_group_does_not_wait_for_later_work(dispatch_queue_t global)
{
    dispatch_group_t first = dispatch_group_create(), second = dispatch_group_create();
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < 50; i++)
            dispatch_group_async(first, global, ^{
                ran += i;
            });
        dispatch_group_async(second, global, ^{
            dispatch_group_wait(first, DISPATCH_TIME_FOREVER);
        });
        dispatch_group_wait(second, DISPATCH_TIME_FOREVER);
    }
}

static void *submit_many(void *queue)
{
    for (int i = 0; i < 40; i++)
        dispatch_async((__bridge dispatch_queue_t)queue, ^{
            ran += i >= 0;
        });
    return NULL;
}

/* Each thread's blocks outlive it. */
static void memory_returns_when_submitters_have_exited(void)
{
    dispatch_queue_t queue = dispatch_queue_create("held", NULL);
    size_t before = 0;
    for (int round = 0; round < 2; round++) {
        before = mallinfo2().uordblks;
        ran = 0;
        dispatch_suspend(queue);
        for (int i = 0; i < 300; i++) {
            pthread_t thread;
            pthread_create(&thread, NULL, submit_many, (__bridge void *)queue);
            pthread_join(thread, NULL);
        }
        dispatch_resume(queue);
        dispatch_sync(queue, ^{
                      });
        CHECK_EQ(ran, 300 * 40);
    }
    CHECK(mallinfo2().uordblks < before + 100 * 1024);
}

int main(void)
{
    dispatch_queue_t global = dispatch_get_global_queue(0, 0);
    captures_die_before_the_group_empties(global);
    captures_die_before_the_group_empties(dispatch_queue_create("serial", NULL));
    captures_die_before_the_group_empties(dispatch_queue_create("wide", DISPATCH_QUEUE_CONCURRENT));
    a_group_does_not_wait_for_later_work(global);
    memory_returns_when_submitters_have_exited();
}
