// Key-value observing: the subclass, options, dependent keys, paths, lifetimes and threads.
#import "_watcher.h"
#import <objcrt/observers.h>
#import <pthread.h>

@interface Person : NSObject {
    int _hidden;
}
@property (copy) NSString *first, *last;
@property Person *partner;
@property int age, manual;
@property float height;
@property long double wide;
@property CGRect frame;
@property NSRange range;
@property SEL action;
@property (nonatomic) int fragile;
@property (copy) void (^whenDying)(Person *);
@end

@implementation Person
+ (BOOL)automaticallyNotifiesObserversOfManual
{
    return NO;
}
+ (NSSet *)keyPathsForValuesAffectingValueForKey:(NSString *)key
{
    NSArray *paths = @{
        @"partnerName" : @[ @"partner.first", @"partner.last" ],
        @"greeting" : @[ @"name", @"first", @"greeting" ],
        @"spouse" : @[ @"partner" ],
        @"totalAge" : @[ @"age", @"partner.totalAge" ],
    }[key];
    return paths ? [NSSet setWithArray:paths] : [super keyPathsForValuesAffectingValueForKey:key];
}
+ (NSSet *)keyPathsForValuesAffectingName
{
    return [NSSet setWithObjects:@"first", @"last", nil];
}
- (NSString *)name
{
    return [NSString stringWithFormat:@"%@ %@", self.first ?: @"-", self.last ?: @"-"];
}
- (NSString *)greeting
{
    return [@"Hi " stringByAppendingString:self.name];
}
- (NSString *)partnerName
{
    return self.partner.name;
}
- (Person *)spouse
{
    return self.partner;
}
- (void)setFragile:(int)value
{
    if (value < 0)
        [NSException raise:NSGenericException format:@"negative"];
    _fragile = value;
}
- (void)dealloc
{
    if (_whenDying)
        _whenDying(self);
}
@end

static size_t observance_count(id object)
{
    size_t count;
    free(objcrt_copy_observances((__bridge void *)object, &count));
    return count;
}

static void the_subclass_comes_and_goes(void)
{
    Person *person = [Person new], *other = [Person new];
    Watcher *watcher = [Watcher of:person path:@"age" options:0];
    [person addObserver:watcher forKeyPath:@"first" options:0 context:NULL];
    CHECK_STR(object_getClassName(person), "NSKVONotifying_Person");
    CHECK(person.class == Person.class && person.superclass == NSObject.class);
    CHECK([person isMemberOfClass:Person.class] && object_getClass(other) == Person.class);
    CHECK(person.observationInfo != NULL && other.observationInfo == NULL);
    other.age = 1;
    person.last = @"unobserved";
    person.age = 1;
    CHECK_HEARD(
        watcher,
        @{@"kind" : @1});
    [person removeObserver:watcher forKeyPath:@"age"];
    CHECK(objcrt_class_is_notifying(object_getClass(person)));
    [person removeObserver:watcher forKeyPath:@"first"];
    CHECK(object_getClass(person) == Person.class && person.observationInfo == NULL);
}

static void setters_of_every_type_notify(void)
{
    Person *person = [Person new];
    Watcher *watcher = [Watcher new];
    for (NSString *key in
         @[ @"first", @"height", @"frame", @"range", @"wide", @"action", @"hidden" ])
        [person addObserver:watcher forKeyPath:key options:BOTH context:NULL];
    person.first = @"Ada";
    person.height = 1.5f;
    person.frame = CGRectMake(1, 2, 3, 4);
    [person setValue:@(NSMakeRange(5, 6)) forKey:@"range"];
    [person setValue:@7 forKey:@"hidden"];
    CHECK_HEARD(watcher, setting(nil, @"Ada"), setting(@0, @1.5),
                setting(@(CGRectMake(0, 0, 0, 0)), @(CGRectMake(1, 2, 3, 4))),
                setting(@(NSMakeRange(0, 0)), @(NSMakeRange(5, 6))), setting(@0, @7));
    person.wide = 1.0L / 3;
    person.action = @selector(name);
    CHECK(person.wide == 1.0L / 3 && person.action == @selector(name));
    CHECK_EQ([watcher drain].count, 2);

    NSMutableDictionary *dictionary = [NSMutableDictionary new];
    watcher = [Watcher of:dictionary path:@"k" options:BOTH];
    dictionary[@"k"] = @1;
    dictionary[@2] = @2;
    [dictionary setValue:@3 forKey:@"k"];
    [dictionary removeObjectForKey:@"k"];
    CHECK_HEARD(watcher, setting(nil, @1), setting(@1, @3), setting(@3, nil));
}

static void options_shape_the_change(void)
{
    Person *person = [Person new];
    Watcher *watcher =
        [Watcher of:person
               path:@"age"
            options:BOTH | NSKeyValueObservingOptionInitial | NSKeyValueObservingOptionPrior];
    person.age = 3;
    CHECK_HEARD(
        watcher,
        @{@"kind" : @1,
          @"new" : @0},
        @{@"kind" : @1,
          @"old" : @0,
          NSKeyValueChangeNotificationIsPriorKey : @YES},
        setting(@0, @3));
}

static void manual_changes_nest(void)
{
    Person *person = [Person new];
    Watcher *watcher = [Watcher of:person path:@"manual" options:BOTH];
    CHECK(object_getClass(person) == Person.class);
    person.manual = 1;
    [person didChangeValueForKey:@"manual"];
    CHECK_HEARD(watcher);

    [person addObserver:watcher forKeyPath:@"age" options:BOTH context:NULL];
    [person willChangeValueForKey:@"manual"];
    person.manual = 2;
    [person willChangeValueForKey:@"manual"];
    [person willChangeValueForKey:@"age"];
    Watcher *late = [Watcher of:person path:@"manual" options:BOTH];
    person.manual = 3;
    [person didChangeValueForKey:@"manual"];
    [person didChangeValueForKey:@"manual"];
    [person didChangeValueForKey:@"age"];
    CHECK_HEARD(watcher, setting(@2, @3), setting(@1, @3), setting(@0, @0));
    CHECK_HEARD(late);
}

static void dependent_keys_notify_once(void)
{
    Person *person = [Person new];
    Watcher *watcher = [Watcher of:person path:@"greeting" options:BOTH];
    person.first = @"Ada";
    person.last = @"King";
    CHECK_HEARD(watcher, setting(@"Hi - -", @"Hi Ada -"), setting(@"Hi Ada -", @"Hi Ada King"));
}

static void two_dependent_keys_pass_through_a_nil_intermediate(void)
{
    Person *person = [Person new], *partner = [Person new];
    Watcher *watcher = [Watcher of:person path:@"partnerName" options:BOTH];
    person.partner = partner;
    partner.first = @"A";
    partner.last = @"B";
    CHECK_HEARD(watcher, setting(nil, @"- -"), setting(@"- -", @"A -"), setting(@"A -", @"A B"));
    [person removeObserver:watcher forKeyPath:@"partnerName"];
    CHECK(object_getClass(partner) == Person.class);
}

static void paths_follow_a_replaced_intermediate(void)
{
    for (NSString *path in @[ @"partner.partner.age", @"spouse.spouse.age" ]) {
        Person *person = [Person new], *old = [Person new], *new = [ Person new ];
        person.partner = [Person new];
        person.partner.partner = old;
        new.age = 9;
        Watcher *watcher = [Watcher of:person path:path options:BOTH];
        old.age = 1;
        person.partner.partner = new;
        old.age = 2;
        new.age = 10;
        person.partner = nil;
        new.age = 11;
        CHECK_HEARD(watcher, setting(@0, @1), setting(@1, @9), setting(@9, @10), setting(@10, nil));
        CHECK(object_getClass(old) == Person.class && object_getClass(new) == Person.class);
    }

    Person *a = [Person new], *b = [Person new];
    a.partner = b;
    b.partner = a;
    Watcher *watcher = [Watcher of:a path:@"totalAge" options:0];
    a.age = b.age = 1;
    b.partner = nil;
    CHECK_EQ([watcher drain].count, 3);
}

static void removal_takes_the_matching_context(void)
{
    static char first, second;
    Person *person = [Person new];
    Watcher *watcher = [Watcher new];
    for (int removes_first = 0; removes_first < 2; removes_first++) {
        [person addObserver:watcher forKeyPath:@"age" options:0 context:&first];
        [person addObserver:watcher forKeyPath:@"age" options:0 context:&second];
        [person removeObserver:watcher forKeyPath:@"age" context:removes_first ? &first : &second];
        person.age++;
        CHECK_EQ([watcher drain].count, 1);
        CHECK(watcher.lastContext == (removes_first ? &second : &first));
        CHECK_RAISES(NSRangeException, "not registered",
                     [person removeObserver:watcher forKeyPath:@"age" context:NULL]);
        [person removeObserver:watcher forKeyPath:@"age"];
    }
    CHECK_RAISES(NSRangeException, "not registered",
                 [person removeObserver:watcher forKeyPath:@"age"]);
}

static void an_observer_frees_another_during_delivery(void)
{
    Person *person = [Person new];
    NSMutableArray *watchers = [NSMutableArray new];
    __block int calls = 0;
    @autoreleasepool {
        for (int i = 0; i < 2; i++) {
            [watchers addObject:[Watcher of:person path:@"age" options:BOTH]];
            [watchers[i] setAction:^{
                calls++;
                @autoreleasepool {
                    [person removeObserver:watchers[1 - i] forKeyPath:@"age"];
                    [watchers removeObjectAtIndex:1 - i];
                }
            }];
        }
    }
    person.age = 1;
    CHECK_EQ(calls, 1);
    [watchers removeAllObjects];
}

static void either_side_may_die_while_registered(void)
{
    Person *person = [Person new], *partner = [Person new];
    @autoreleasepool {
        [Watcher of:person path:@"age" options:BOTH];
    }
    CHECK_EQ(observance_count(person), 0);
    person.age = 1;
    CHECK(object_getClass(person) == Person.class);

    // The allocator hands the same address to each of these in turn.
    Watcher *watcher = [Watcher new];
    for (NSString *path in @[ @"age", @"manual", @"partner.age", @"first" ]) {
        @autoreleasepool {
            Person *brief = [Person new];
            brief.partner = partner;
            brief.age = 1;
            [brief willChangeValueForKey:@"manual"];
            [brief didChangeValueForKey:@"manual"];
            [brief addObserver:watcher forKeyPath:path options:BOTH context:NULL];
        }
    }
    CHECK(object_getClass(partner) == Person.class);
    partner.age = 5;
    CHECK_HEARD(watcher);

    @autoreleasepool {
        Person *dying = [Person new];
        [dying addObserver:watcher forKeyPath:@"age" options:BOTH context:NULL];
        dying.whenDying = ^(Person *self) {
            self.age = 4;
            [self removeObserver:watcher forKeyPath:@"age"];
        };
    }
    CHECK_HEARD(watcher, setting(@0, @4));
}

static void exceptions_leave_nothing_half_done(void)
{
    Person *person = [Person new];
    Watcher *watcher = [Watcher of:person path:@"fragile" options:BOTH];
    CHECK_RAISES(NSGenericException, "negative", person.fragile = -1);
    [person didChangeValueForKey:@"fragile"];
    person.fragile = 1;
    CHECK_HEARD(watcher, setting(@0, @1));

    CHECK_RAISES(NSUndefinedKeyException, "missing",
                 [person addObserver:watcher forKeyPath:@"missing.age" options:0 context:NULL]);
    CHECK_RAISES(NSInvalidArgumentException, "needs an observer",
                 [person addObserver:nil forKeyPath:@"age" options:0 context:NULL]);
    CHECK_RAISES(NSInvalidArgumentException, "not supported",
                 [Watcher of:@[ @1 ] path:@"count" options:0]);
    CHECK_EQ(observance_count(person), 1);

    NSObject *deaf = [NSObject new];
    [person addObserver:deaf forKeyPath:@"age" options:0 context:NULL];
    CHECK_RAISES(NSInternalInconsistencyException, "not handled", person.age = 1);
}

static void swizzles_and_subclasses_coexist(void)
{
    Person *person = [Person new];
    Watcher *watcher = [Watcher of:person path:@"height" options:BOTH];
    Method setter = class_getInstanceMethod(Person.class, @selector(setHeight:));
    IMP original = method_getImplementation(setter);
    method_setImplementation(setter, imp_implementationWithBlock(^(id self, float height) {
                                 ((void (*)(id, SEL, float))original)(self, @selector(setHeight:),
                                                                      2 * height);
                             }));
    person.height = 1;
    imp_removeBlock(method_setImplementation(setter, original));

    Class further = objc_allocateClassPair(object_getClass(person), "Further", 0);
    objc_registerClassPair(further);
    object_setClass(person, further);
    [person addObserver:watcher forKeyPath:@"age" options:BOTH context:NULL];
    person.age = 1;
    CHECK_HEARD(watcher, setting(@0, @2), setting(@0, @1));
    [person removeObserver:watcher forKeyPath:@"age"];
    [person removeObserver:watcher forKeyPath:@"height"];
    CHECK(object_getClass(person) == further);
}

static void ten_thousand_observers_are_each_told(void)
{
    Person *person = [Person new];
    NSMutableArray *watchers = [NSMutableArray new];
    for (int i = 0; i < 10000; i++)
        [watchers addObject:[Watcher of:person path:@"age" options:NEW]];
    person.age = 1;
    for (Watcher *watcher in watchers) {
        CHECK_EQ(watcher.changes.count, 1);
        [person removeObserver:watcher forKeyPath:@"age"];
    }
    CHECK(object_getClass(person) == Person.class);
}

enum { THREADS = 3, ROUNDS = 400 };

static void *churn(void *shared)
{
    Person *person = (__bridge Person *)shared;
    for (int i = 0; i < ROUNDS; i++) {
        @autoreleasepool {
            Watcher *watcher = [Watcher of:person path:@"partner.first" options:BOTH];
            Person *partner = [Person new];
            person.partner = partner;
            partner.first = @"x";
            @synchronized(watcher) {
                CHECK(watcher.changes.count >= 1);
            }
            if (i % 3)
                [person removeObserver:watcher forKeyPath:@"partner.first"];
        }
    }
    return NULL;
}

static void threads_add_change_and_remove_at_once(void)
{
    Person *person = [Person new];
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, churn, (__bridge void *)person);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    person.partner = nil;
    CHECK(object_getClass(person) == Person.class);
}

int main(void)
{
    @autoreleasepool {
        the_subclass_comes_and_goes();
        setters_of_every_type_notify();
        options_shape_the_change();
        manual_changes_nest();
        dependent_keys_notify_once();
        two_dependent_keys_pass_through_a_nil_intermediate();
        paths_follow_a_replaced_intermediate();
        removal_takes_the_matching_context();
        an_observer_frees_another_during_delivery();
        either_side_may_die_while_registered();
        exceptions_leave_nothing_half_done();
        swizzles_and_subclasses_coexist();
        ten_thousand_observers_are_each_told();
        threads_add_change_and_remove_at_once();
    }
}
