// Containers written in Objective-C, under ARC: a cache that evicts its least recently used entry,
// and a heap that is never changed in place. The expected answers follow from the order of the
// keys.
#define ROW_CLOCK CLOCK_THREAD_CPUTIME_ID
#include "root.h"
#include "rows.h"

@interface Key : NSObject
@property (nonatomic) long number;
@end
@implementation Key
+ (Key *)with:(long)number
{
    Key *key = [self new];
    key.number = number;
    return key;
}
- (unsigned long)hash
{
    return self.number * 2654435761 >> 8;
}
- (BOOL)isEqual:(id)other
{
    return [other isKindOfClass:[Key class]] && [other number] == self.number;
}
- (BOOL)precedes:(Key *)other
{
    return self.number < other.number;
}
@end

@interface Entry : NSObject
@property (nonatomic) Key *key;
@property (nonatomic) Entry *chained, *newer;
@property (nonatomic, weak) Entry *older;
@end
@implementation Entry
@end

enum { BUCKETS = 512, CAPACITY = 256 };

@interface Cache : NSObject
@property (nonatomic) Entry *oldest, *newest;
@property (nonatomic) long count;
@end
@implementation Cache {
    Entry *buckets[BUCKETS];
}
- (void)unlink:(Entry *)entry
{
    if (entry.older)
        entry.older.newer = entry.newer;
    else
        self.oldest = entry.newer;
    if (entry.newer)
        entry.newer.older = entry.older;
    else
        self.newest = entry.older;
    entry.newer = nil;
}
- (void)append:(Entry *)entry
{
    entry.older = self.newest;
    if (self.newest)
        self.newest.newer = entry;
    else
        self.oldest = entry;
    self.newest = entry;
}
- (void)evict
{
    Entry *entry = self.oldest, *before = buckets[[entry.key hash] % BUCKETS];
    [self unlink:entry];
    if (before == entry)
        buckets[[entry.key hash] % BUCKETS] = entry.chained;
    while (before && before.chained != entry)
        before = before.chained;
    before.chained = entry.chained;
    self.count--;
}
// Returns whether the key was there.
- (BOOL)use:(Key *)key
{
    for (Entry *entry = buckets[[key hash] % BUCKETS]; entry; entry = entry.chained) {
        if ([entry.key isEqual:key]) {
            [self unlink:entry];
            [self append:entry];
            return YES;
        }
    }
    if (self.count == CAPACITY)
        [self evict];
    Entry *entry = [Entry new];
    entry.key = key;
    entry.chained = buckets[[key hash] % BUCKETS];
    buckets[[key hash] % BUCKETS] = entry;
    [self append:entry];
    self.count++;
    return NO;
}
@end

// Every other key is one of 50 that stay in the cache. The rest are never seen again.
static void lru_cache(long n)
{
    Cache *cache = [Cache new];
    long hits = 0;
    REPEAT @autoreleasepool {
        hits += [cache use:[Key with:i % 2 ? i / 2 % 50 : 100 + i]];
    }
    EXPECT(hits, n / 2 - 50);
}

@interface Heap : NSObject
@property (nonatomic, readonly) Key *least;
@property (nonatomic, readonly) Heap *left, *right;
@end
@implementation Heap
- (instancetype)initWithLeast:(Key *)least left:(Heap *)left right:(Heap *)right
{
    if ((self = [super init]))
        _least = least, _left = left, _right = right;
    return self;
}
+ (Heap *)merge:(Heap *)one with:(Heap *)other
{
    if (!one || !other)
        return one ?: other;
    if ([other.least precedes:one.least])
        return [self merge:other with:one];
    return [[Heap alloc] initWithLeast:one.least
                                  left:[self merge:one.right with:other]
                                 right:one.left];
}
@end

// For an n that 7919 does not divide, so that each number below it comes once.
static void heap_sort(long n)
{
    Heap *heap;
    REPEAT @autoreleasepool {
        heap = [Heap merge:heap
                      with:[[Heap alloc] initWithLeast:[Key with:i * 7919 % n] left:nil right:nil]];
    }
    REPEAT @autoreleasepool {
        EXPECT(heap.least.number, i);
        heap = [Heap merge:heap.left with:heap.right];
    }
}

static const struct row rows[] = {ROW(lru_cache, 20000), ROW(heap_sort, 3000)};

int main(int argc, char **argv)
{
    return RUN_ROWS(rows, argc, argv);
}
