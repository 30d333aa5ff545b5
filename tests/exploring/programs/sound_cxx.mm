// Each argument picks a correct use of a rarer way to wait or share. None may give a finding.
#import <Foundation/Foundation.h>
#include <future>
#include <shared_mutex>
#include <sys/mman.h>
#include <sys/wait.h>

@implementation NSMutableArray (Stack)
- (id)peek
{
    return self.lastObject;
}
@end

template <typename Body> static void twice_at_once(Body body)
{
    std::thread one(body), other(body);
    one.join();
    other.join();
}

static void *sleep_forever(void *)
{
    for (;;)
        sleep(100);
}

int main(int argc, char **argv)
{
    std::string way = argv[1];
    int count = 0;
    if (way == "future") {
        std::promise<int> promise;
        std::future<int> future = promise.get_future();
        assert(future.wait_for(std::chrono::minutes(1)) == std::future_status::timeout);
        std::thread setter([&] { promise.set_value(count = 2); });
        assert(future.get() == 2 && count == 2);
        setter.join();
    } else if (way == "timed") {
        std::timed_mutex mutex;
        std::shared_timed_mutex shared;
        twice_at_once([&] {
            std::unique_lock<std::timed_mutex> held(mutex, std::chrono::seconds(9));
            count++;
        });
        twice_at_once([&] {
            std::unique_lock<std::shared_timed_mutex> held(shared, std::chrono::seconds(9));
            count++;
        });
    } else if (way == "category") {
        NSMutableArray *stack = [NSMutableArray arrayWithObject:@1];
        twice_at_once([&] { [stack peek]; });
    } else if (way == "deallocator") {
        dispatch_group_t group = dispatch_group_create();
        @autoreleasepool {
            NSData *data = [[NSData alloc] initWithBytesNoCopy:calloc(1, 8)
                                                        length:8
                                                   deallocator:^(void *bytes, NSUInteger length) {
                                                       free(bytes);
                                                   }];
            for (int i = 0; i < 2; i++)
                dispatch_group_async(group, dispatch_get_global_queue(0, 0), ^{
                    assert(*(const char *)data.bytes == 0);
                });
        }
        dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
    } else if (way == "mmap") {
        twice_at_once([] {
            char *page = (char *)mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            *page = 1;
            munmap(page, 4096);
        });
    } else if (way == "fork") {
        std::thread other([] {});
        if (fork() == 0)
            exit(0);
        wait(NULL);
        other.join();
    } else {
        pthread_t thread;
        pthread_create(&thread, NULL, sleep_forever, NULL);
        pthread_cancel(thread);
        pthread_join(thread, NULL);
    }
}
