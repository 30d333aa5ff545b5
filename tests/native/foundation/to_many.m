// The mutable proxies of to-many properties, however those are stored, and what observers hear.
#import "_watcher.h"

@interface WithSetters : NSObject
@property (copy) NSArray *items;
@property (copy) NSSet *tags;
@end
@implementation WithSetters
@end

@interface WithIvars : NSObject {
  @protected
    NSMutableArray *_items;
    NSMutableSet *_tags;
}
@end
@implementation WithIvars
- (instancetype)init
{
    self = [super init];
    _items = [NSMutableArray new];
    _tags = [NSMutableSet new];
    return self;
}
+ (NSSet *)keyPathsForValuesAffectingSize
{
    return [NSSet setWithObject:@"items"];
}
- (NSUInteger)size
{
    return _items.count;
}
@end

@interface OneAtATime : WithIvars
@end
@implementation OneAtATime
- (void)insertObject:(id)item inItemsAtIndex:(NSUInteger)index
{
    [_items insertObject:item atIndex:index];
}
- (void)removeObjectFromItemsAtIndex:(NSUInteger)index
{
    [_items removeObjectAtIndex:index];
}
- (void)replaceObjectInItemsAtIndex:(NSUInteger)index withObject:(id)item
{
    _items[index] = item;
}
- (void)addTagsObject:(id)tag
{
    [_tags addObject:tag];
}
- (void)removeTagsObject:(id)tag
{
    [_tags removeObject:tag];
}
@end

@interface ManyAtOnce : WithIvars
@end
@implementation ManyAtOnce
- (void)insertItems:(NSArray *)items atIndexes:(NSIndexSet *)indexes
{
    [_items insertObjects:items atIndexes:indexes];
}
- (void)removeItemsAtIndexes:(NSIndexSet *)indexes
{
    [_items removeObjectsAtIndexes:indexes];
}
- (void)replaceItemsAtIndexes:(NSIndexSet *)indexes withItems:(NSArray *)items
{
    [_items replaceObjectsAtIndexes:indexes withObjects:items];
}
- (void)addTags:(NSSet *)tags
{
    [_tags unionSet:tags];
}
- (void)removeTags:(NSSet *)tags
{
    [_tags minusSet:tags];
}
- (void)intersectTags:(NSSet *)tags
{
    [_tags intersectSet:tags];
}
@end

#define AT(index) [NSIndexSet indexSetWithIndex:index]
#define SET(...) [NSSet setWithObjects:__VA_ARGS__, nil]

static void check_array(id owner)
{
    Watcher *watcher = [Watcher of:owner path:@"items" options:BOTH];
    NSMutableArray *items = [owner mutableArrayValueForKey:@"items"];
    [items addObject:@"a"];
    [items insertObject:@"b" atIndex:0];
    items[1] = @"c";
    [items removeObjectAtIndex:0];
    CHECK_RAISES(NSRangeException, "index 5", [items removeObjectAtIndex:5]);
    CHECK_THROWS([items addObject:nil]);
    CHECK_HEARD(
        watcher,
        @{@"kind" : @2,
          @"indexes" : AT(0),
          @"new" : @[ @"a" ]},
        @{@"kind" : @2,
          @"indexes" : AT(0),
          @"new" : @[ @"b" ]},
        @{@"kind" : @4,
          @"indexes" : AT(1),
          @"old" : @[ @"a" ],
          @"new" : @[ @"c" ]},
        @{@"kind" : @3,
          @"indexes" : AT(0),
          @"old" : @[ @"b" ]});

    [items addObjectsFromArray:@[ @"e", @"d" ]];
    [items sortUsingSelector:@selector(compare:)];
    [items removeObject:@"d"];
    CHECK_SAME([owner valueForKey:@"items"], @[ @"c", @"e" ]);
    CHECK_SAME([items componentsJoinedByString:@""], @"ce");
    [items removeAllObjects];
    CHECK_SAME([owner valueForKey:@"items"], @[]);
}

static void check_set(id owner)
{
    Watcher *watcher = [Watcher of:owner path:@"tags" options:BOTH];
    NSMutableSet *tags = [@{@"owner" : owner} mutableSetValueForKeyPath:@"owner.tags"];
    [tags addObject:@1];
    [tags addObject:@2];
    [tags addObject:@3];
    [tags removeObject:@2];
    [tags intersectSet:SET(@1, @9)];
    CHECK_HEARD(
        watcher,
        @{@"kind" : @2,
          @"new" : SET(@1)},
        @{@"kind" : @2,
          @"new" : SET(@2)},
        @{@"kind" : @2,
          @"new" : SET(@3)},
        @{@"kind" : @3,
          @"old" : SET(@2)},
        @{@"kind" : @3,
          @"old" : SET(@3)});
    [tags setSet:SET(@4, @5)];
    CHECK_SAME([owner valueForKey:@"tags"], SET(@4, @5));
    CHECK([tags containsObject:@4] && tags.count == 2);
}

int main(void)
{
    @autoreleasepool {
        for (Class cls in
             @[ WithSetters.class, WithIvars.class, OneAtATime.class, ManyAtOnce.class ]) {
            check_array([cls new]);
            check_set([cls new]);
        }

        OneAtATime *owner = [OneAtATime new];
        Watcher *watcher = [Watcher of:owner path:@"size" options:BOTH];
        [owner insertObject:@"direct" inItemsAtIndex:0];
        CHECK_HEARD(watcher, setting(@0, @1));

        NSMutableDictionary *loop = [NSMutableDictionary new];
        loop[@"k"] = [loop mutableArrayValueForKey:@"k"];
        check_too_deep(^{
            [loop[@"k"] count];
        });
        [loop removeAllObjects];

        CHECK_RAISES(NSUndefinedKeyException, "missing",
                     [[owner mutableArrayValueForKey:@"missing"] addObject:@1]);
    }
}
