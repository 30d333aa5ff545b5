// The keys of an observed dictionary come from data, so nothing may be kept for them afterwards.
// EXCEPT: asan tsan -- a sanitizer's allocator does not answer mallinfo
#import "_watcher.h"
#import <malloc.h>

static void observe_keys(NSMutableDictionary *dictionary, int first, int count)
{
    for (int i = first; i < first + count; i++) {
        @autoreleasepool {
            NSString *key =
                [NSString stringWithFormat:i % 2 ? @"k%d" : @"a longer key, number %d", i];
            NSString *path = [@"inner." stringByAppendingString:key];
            Watcher *watcher = [Watcher of:dictionary path:path options:BOTH];
            dictionary[@"inner"][key] = @1;
            [dictionary[@"inner"] removeObjectForKey:key];
            CHECK_HEARD(watcher, setting(nil, @1), setting(@1, nil));
            [dictionary removeObserver:watcher forKeyPath:path];
        }
    }
}

int main(void)
{
    @autoreleasepool {
        NSMutableDictionary *dictionary = [@{@"inner" : [NSMutableDictionary new]} mutableCopy];
        observe_keys(dictionary, 0, 100);
        size_t before = mallinfo2().uordblks;
        observe_keys(dictionary, 100, 5000);
        CHECK(mallinfo2().uordblks < before + 5000);

        /* A key that is in use stays the same key when a property comes to have its name. */
        NSString *name = [@"chan" stringByAppendingString:@"ges"];
        Watcher *watcher = [Watcher of:dictionary path:name options:BOTH];
        CHECK([watcher valueForKey:@"changes"] == watcher.changes);
        dictionary[@"changes"] = @1;
        CHECK_HEARD(watcher, setting(nil, @1));
        [dictionary removeObserver:watcher forKeyPath:@"changes"];
    }
    return 0;
}
