// Observing through proxies and overrides, ordered sets, and what a notifying subclass is like.
// OUTPUT: only supports -set<Key>: methods that return void.*-\[Box setChained:\]
#import "_watcher.h"

@interface Box : NSObject
@property id item;
@property NSString *name;
@property NSMutableArray *list;
@property NSOrderedSet *ordered;
@end

@implementation Box
+ (NSSet *)keyPathsForValuesAffectingTitle
{
    return [NSSet setWithObject:@"item.name"];
}
- (NSString *)title
{
    return [[_item valueForKey:@"name"] uppercaseString];
}
- (id)setChained:(id)value
{
    return self;
}
@end

static Box *box(NSString *name)
{
    Box *made = [Box new];
    made.name = name;
    made.list = [NSMutableArray new];
    return made;
}

@interface Forwarder : NSProxy
@property id target;
@end

@implementation Forwarder
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector
{
    return [_target methodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation
{
    [invocation invokeWithTarget:_target];
}
@end

static id forwarder(id target)
{
    Forwarder *made = [Forwarder alloc];
    made.target = target;
    return made;
}

/* It tells its observer by hand, and gives no warning first. */
@interface Handmade : NSObject
@property (weak) id observer;
@property int added;
@end

@implementation Handmade
- (id)name
{
    return @"now";
}
- (void)addObserver:(id)observer
         forKeyPath:(NSString *)path
            options:(NSKeyValueObservingOptions)options
            context:(void *)context
{
    CHECK_SAME(path, @"name");
    _observer = observer;
    _added++;
}
- (void)removeObserver:(id)observer forKeyPath:(NSString *)path
{
    _added--;
}
@end

static void a_path_goes_through_a_proxy(void)
{
    Box *outer = [Box new], *first = box(@"a"), *second = box(@"x");
    outer.item = forwarder(first);
    Watcher *watcher = [Watcher of:outer path:@"item.name" options:BOTH];
    Watcher *dependent = [Watcher of:outer path:@"title" options:BOTH];
    Watcher *members = [Watcher of:outer path:@"item.list" options:BOTH];
    first.name = @"b";
    CHECK_HEARD(watcher, setting(@"a", @"b"));
    CHECK_HEARD(dependent, setting(@"A", @"B"));
    [[first mutableArrayValueForKey:@"list"] addObject:@1];
    CHECK_HEARD(
        members,
        @{@"kind" : @2,
          @"indexes" : [NSIndexSet indexSetWithIndex:0],
          @"new" : @[ @1 ]});

    id kept = outer.item;
    outer.item = forwarder(second);
    first.name = @"unheard";
    second.name = @"y";
    CHECK_HEARD(watcher, setting(@"b", @"x"), setting(@"x", @"y"));
    CHECK(kept && first.observationInfo == NULL);
    [outer removeObserver:watcher forKeyPath:@"item.name"];
    [outer removeObserver:dependent forKeyPath:@"title"];
    [outer removeObserver:members forKeyPath:@"item.list"];
    CHECK(second.observationInfo == NULL);
}

static void an_override_is_sent_each_message_once(void)
{
    Box *outer = [Box new];
    Handmade *middle = outer.item = [Handmade new];
    Watcher *watcher = [Watcher of:outer path:@"item.name" options:BOTH];
    outer.item = middle;
    CHECK_EQ(middle.added, 1);
    [middle.observer observeValueForKeyPath:@"name"
                                   ofObject:middle
                                     change:setting(@"then", @"now")
                                    context:NULL];
    CHECK_HEARD(watcher, setting(@"now", @"now"), setting(@"then", @"now"));
    [outer removeObserver:watcher forKeyPath:@"item.name"];
    CHECK_EQ(middle.added, 0);
}

/* It has the least that a to-many property needs. */
@interface Shelf : NSObject
@property NSString *heardPath;
@end

@implementation Shelf {
    NSMutableArray *stored;
    NSMutableSet *labels;
}
- (instancetype)init
{
    self = [super init];
    stored = [@[ @"a", @"b" ] mutableCopy];
    labels = [NSMutableSet setWithObject:@1];
    return self;
}
- (NSUInteger)countOfBooks
{
    return stored.count;
}
- (id)objectInBooksAtIndex:(NSUInteger)index
{
    return stored[index];
}
- (NSUInteger)indexInBooksOfObject:(id)book
{
    return [stored indexOfObject:book];
}
- (void)insertObject:(id)book inBooksAtIndex:(NSUInteger)index
{
    [stored insertObject:book atIndex:index];
}
- (void)removeObjectFromBooksAtIndex:(NSUInteger)index
{
    [stored removeObjectAtIndex:index];
}
- (void)addLabelsObject:(id)label
{
    [labels addObject:label];
}
- (void)removeLabelsObject:(id)label
{
    [labels removeObject:label];
}
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(id)object
                        change:(NSDictionary *)change
                       context:(void *)context
{
    _heardPath = path;
}
@end

static void one_call_on_a_proxy_is_one_change(void)
{
    Shelf *shelf = [Shelf new];
    NSString *path = @"books";
    [shelf addObserver:shelf forKeyPath:path options:0 context:NULL];
    Watcher *books = [Watcher of:shelf path:path options:BOTH];
    Watcher *labels = [Watcher of:shelf path:@"labels" options:BOTH];
    [shelf mutableArrayValueForKey:path][1] = @"c";
    CHECK_HEARD(
        books, @{
            @"kind" : @4,
            @"indexes" : [NSIndexSet indexSetWithIndex:1],
            @"old" : @[ @"b" ],
            @"new" : @[ @"c" ]
        });
    CHECK(shelf.heardPath == path);
    [[shelf mutableSetValueForKey:@"labels"] setSet:[NSSet setWithObject:@2]];
    CHECK_HEARD(
        labels,
        @{@"kind" : @4,
          @"old" : [NSSet setWithObject:@1],
          @"new" : [NSSet setWithObject:@2]});
}

static void ordered_sets_have_proxies(void)
{
    Shelf *shelf = [Shelf new];
    NSMutableOrderedSet *books = [shelf mutableOrderedSetValueForKey:@"books"];
    [books addObjectsFromArray:@[ @"b", @"cc" ]];
    books[0] = @"b";
    CHECK_SAME([shelf valueForKey:@"books"],
               [NSOrderedSet orderedSetWithArray:@[ @"a", @"b", @"cc" ]]);
    CHECK_SAME([books valueForKey:@"length"], [NSOrderedSet orderedSetWithArray:@[ @1, @2 ]]);
    CHECK_SAME([books valueForKeyPath:@"@sum.length"], @4);
    CHECK_RAISES(NSInvalidArgumentException, "not supported",
                 [Watcher of:books path:@"count" options:0]);

    Box *outer = [Box new];
    outer.item = [Box new];
    Watcher *watcher = [Watcher of:outer path:@"item.ordered" options:NEW];
    for (int i = 0; i < 2; i++)
        [[outer mutableOrderedSetValueForKeyPath:@"item.ordered"] addObject:@7];
    CHECK_HEARD(
        watcher,
        @{@"kind" : @2,
          @"indexes" : [NSIndexSet indexSetWithIndex:0],
          @"new" : @[ @7 ]});
    CHECK_SAME([outer.item ordered], [NSOrderedSet orderedSetWithObject:@7]);
}

@interface Disguised : Box
@end
@implementation Disguised
- (Class)class
{
    return Box.self;
}
@end

static void the_notifying_subclass_is_apples(void)
{
    Box *object = [Disguised new];
    Watcher *watcher = [Watcher of:object path:@"name" options:0];
    CHECK(object.class == Disguised.self);
    unsigned count;
    Method *methods = class_copyMethodList(object_getClass(object), &count);
    const char *expected[] = {"setName:", "class", "dealloc", "_isKVOA"};
    CHECK_EQ(count, 4);
    for (unsigned i = 0; i < count; i++)
        CHECK_STR(sel_getName(method_getName(methods[i])), expected[i]);
    free(methods);

    Box *plain = [Box new];
    [plain addObserver:watcher forKeyPath:@"chained" options:0 context:NULL];
    [plain setChained:@1];
    CHECK_HEARD(watcher);
}

int main(void)
{
    @autoreleasepool {
        a_path_goes_through_a_proxy();
        an_override_is_sent_each_message_once();
        one_call_on_a_proxy_is_one_change();
        ordered_sets_have_proxies();
        the_notifying_subclass_is_apples();
    }
    return 0;
}
