"""explore() finds the one order of two threads in which an unretained reference dangles."""

import pyobjrt as rt
from pyobjrt.testing import ScheduleError, explore

Cache = rt.compile(r"""
#import <Foundation/Foundation.h>

@interface Entry : NSObject
@end
@implementation Entry
- (long)size { return 42; }
@end

@interface Cache : NSObject
@property Entry *entry;
@property(unsafe_unretained) Entry *mostRecent;  // the bug: this needs weak
@end

@implementation Cache
- (instancetype)init {
    self = [super init];
    _mostRecent = _entry = [Entry new];
    return self;
}
- (long)recentSize { return [self.mostRecent size]; }
- (void)evict {
    self.mostRecent = nil;  // looks safe, but a reader may have the pointer already
    self.entry = nil;
}
@end
""").Cache


def read(cache):
    cache.recentSize()


def evict(cache):
    cache.evict()


try:
    explore(read, evict, setup=Cache, seed=0)
except ScheduleError as error:
    print(error)
    schedule = error.schedule
else:
    raise SystemExit("the race was not found")

try:
    explore(read, evict, setup=Cache, schedule=schedule)
except ScheduleError as error:
    print("\nReplayed:", error.__cause__)
else:
    raise SystemExit("the schedule did not replay")
