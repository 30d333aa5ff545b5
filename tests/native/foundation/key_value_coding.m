// Key-value coding: the search order, boxing, ivars, hooks, paths and operators.
#import "_checks.h"
#import <objc/runtime.h>

typedef struct {
    char tag;
    double values[5];
} Sample;

@interface Scalars : NSObject {
  @public
    CGSize _rawSize;
    unsigned short _rawCount;
    id _strong;
    __weak id _weak;
    __unsafe_unretained id _unsafe;
    unsigned _flag : 1;
}
@property char c;
@property unsigned char uc;
@property short s;
@property int i;
@property unsigned u;
@property unsigned long long ull;
@property float f;
@property double d;
@property long double wide;
@property bool b;
@property CGSize size;
@property Sample sample;
@property SEL action;
@property Class kind;
@property (copy) int (^block)(void);
@property (copy) NSString *name;
@property Scalars *next;
@end

@implementation Scalars
- (BOOL)validateName:(inout id *)name error:(out NSError **)error
{
    if (*name == nil) {
        *error = [NSError errorWithDomain:@"names" code:3 userInfo:nil];
        return NO;
    }
    *name = [*name uppercaseString];
    return YES;
}
- (BOOL)validateI:(int)number error:(int)error
{
    return YES;
}
@end

@interface Guarded : Scalars
@property NSMutableDictionary *extras;
@end

@implementation Guarded
+ (BOOL)accessInstanceVariablesDirectly
{
    return NO;
}
- (id)valueForUndefinedKey:(NSString *)key
{
    return _extras[key];
}
- (void)setValue:(id)value forUndefinedKey:(NSString *)key
{
    _extras[key] = value;
}
- (void)setNilValueForKey:(NSString *)key
{
    [self setValue:@-1 forKey:key];
}
@end

@interface Virtual : NSObject
@end

@implementation Virtual
- (int)countOfSquares
{
    return 4;
}
- (id)objectInSquaresAtIndex:(NSUInteger)index
{
    return @(index * index);
}
- (NSUInteger)countOfLetters
{
    return 2;
}
- (NSArray *)lettersAtIndexes:(NSIndexSet *)indexes
{
    return [@[ @"a", @"b" ] objectsAtIndexes:indexes];
}
- (NSUInteger)countOfTags
{
    return 1;
}
- (NSEnumerator *)enumeratorOfTags
{
    return @[ @"only" ].objectEnumerator;
}
- (id)memberOfTags:(id)tag
{
    return [tag isEqual:@"only"] ? @"only" : nil;
}
@end

// Each step gives the class something that outranks all that it had.
static void search_follows_the_documented_order(void)
{
    NSArray *ivars = @[ @"isAge", @"age", @"_isAge", @"_age" ];
    Class cls = Nil;
    for (NSUInteger count = 1; count <= ivars.count; count++) {
        NSString *name = [NSString stringWithFormat:@"Ivars%lu", count];
        cls = objc_allocateClassPair(NSObject.class, name.UTF8String, 0);
        for (NSUInteger i = 0; i < count; i++)
            class_addIvar(cls, [ivars[i] UTF8String], sizeof(long), 3, "q");
        objc_registerClassPair(cls);
        id object = [cls new];
        [object setValue:@7 forKey:@"age"];
        CHECK_EQ(((long *)(__bridge void *)object)[count], 7);
        CHECK_SAME([object valueForKey:@"age"], @7);
    }
    id object = [cls new];
    for (NSString *name in @[ @"_age", @"isAge", @"age", @"getAge" ]) {
        class_addMethod(cls, NSSelectorFromString(name), imp_implementationWithBlock(^{
                            return name;
                        }),
                        "@@:");
        CHECK_SAME([object valueForKey:@"age"], name);
    }
    for (NSString *name in @[ @"setIsAge:", @"_setAge:", @"setAge:" ]) {
        __block BOOL called = NO;
        class_addMethod(cls, NSSelectorFromString(name), imp_implementationWithBlock(^{
                            called = YES;
                        }),
                        "v@:@");
        [object setValue:@1 forKey:@"age"];
        CHECK(called);
    }

    unsigned count;
    Method *methods = class_copyMethodList(cls, &count);
    while (count-- > 0)
        imp_removeBlock(method_getImplementation(methods[count]));
    free(methods);
}

static void values_are_boxed(void)
{
    Scalars *object = [Scalars new];
    NSDictionary *values = @{
        @"c" : @'x',
        @"uc" : @200,
        @"s" : @-300,
        @"i" : @INT_MIN,
        @"u" : @UINT_MAX,
        @"f" : @0.5,
        @"ull" : @ULLONG_MAX,
        @"d" : @0.1,
        @"b" : @YES,
        @"rawCount" : @65535,
        @"kind" : NSArray.class,
        @"name" : NSNull.null
    };
    [object setValuesForKeysWithDictionary:values];
    CHECK(object.s == -300 && object.ull == ULLONG_MAX && object.f == 0.5f && object.name == nil);
    CHECK_SAME([object dictionaryWithValuesForKeys:values.allKeys], values);
    [object setValue:@"12" forKey:[@"i" mutableCopy]];
    CHECK_EQ(object.i, 12);

    object.wide = 1.0L / 3;
    object.action = @selector(count);
    object.sample = (Sample){'t', {[4] = 9}};
    object.block = ^{
        return 5;
    };
    Scalars *other = [Scalars new];
    for (NSString *key in @[ @"wide", @"action", @"sample", @"block" ])
        [other setValue:[object valueForKey:key] forKey:key];
    CHECK(other.wide == 1.0L / 3 && other.action == @selector(count));
    CHECK(other.sample.values[4] == 9 && other.block() == 5);
}

static void a_size_stays_a_size(void)
{
    Scalars *object = [Scalars new];
    for (NSString *key in @[ @"size", @"rawSize" ]) {
        [object setValue:@(CGSizeMake(3, 4)) forKey:key];
        CHECK_RAISES(NSInvalidArgumentException, "cannot take an NSValue of {CGPoint=dd}",
                     [object setValue:@(CGPointMake(5, 6)) forKey:key]);
        CHECK_RAISES(NSInvalidArgumentException, "cannot take", [object setValue:@1 forKey:key]);
        CHECK_STR([[object valueForKey:key] objCType], @encode(CGSize));
        CHECK_SAME([object valueForKey:key], @(CGSizeMake(3, 4)));
    }
}

static void ivars_keep_their_memory_semantics(void)
{
    Scalars *object = [Scalars new];
    for (NSString *key in @[ @"strong", @"weak", @"unsafe" ]) {
        __weak id watched;
        @autoreleasepool {
            id value = [NSObject new];
            watched = value;
            [object setValue:value forKey:key];
            CHECK([object valueForKey:key] == value);
        }
        @autoreleasepool {
            CHECK_EQ(watched != nil, [key isEqual:@"strong"]);
            [object setValue:nil forKey:@"strong"];
        }
        CHECK(watched == nil && object->_weak == nil);
    }
}

static void hooks_catch_what_is_missing(void)
{
    Scalars *plain = [Scalars new];
    for (NSString *key in
         @[ @"missing", @"", @"next.i", @"flag", @"isa", @"autorelease", @"dealloc" ]) {
        CHECK_RAISES(NSUndefinedKeyException, "not key value coding-compliant",
                     [plain valueForKey:key]);
        CHECK_RAISES(NSUndefinedKeyException,
                     "setValue:forUndefinedKey:", [plain setValue:@1 forKey:key]);
    }
    CHECK_RAISES(NSInvalidArgumentException, "could not set nil", [plain setValue:nil forKey:@"i"]);
    CHECK_RAISES(NSInvalidArgumentException, "could not set nil",
                 [plain setValue:nil forKey:@"rawSize"]);
    CHECK_RAISES(NSInvalidArgumentException, "cannot take", [plain setValue:@1 forKey:@"kind"]);
    CHECK_RAISES(NSInvalidArgumentException, "cannot take", [plain setValue:@1 forKey:@"block"]);
    CHECK_RAISES(NSInvalidArgumentException, "needs a string", [plain valueForKey:nil]);
    CHECK_RAISES(NSInvalidArgumentException, "needs a string", [plain valueForKeyPath:(id) @1]);
    CHECK_RAISES(NSInvalidArgumentException, "NUL", [plain valueForKey:@"i\0x"]);
    CHECK_RAISES(NSInvalidArgumentException, "past the limit",
                 [plain valueForKey:[NSString stringWithFormat:@"%5000d", 1]]);

    Guarded *guarded = [Guarded new];
    guarded.extras = [NSMutableDictionary new];
    [guarded setValue:@5 forKey:@"rawCount"];
    CHECK_EQ(guarded->_rawCount, 0);
    CHECK_SAME([guarded valueForKey:@"rawCount"], @5);
    [guarded setValue:nil forKey:@"i"];
    CHECK_EQ(guarded.i, -1);
}

static void values_are_validated(void)
{
    Scalars *object = [Scalars new];
    object.next = [Scalars new];
    id name = @"ada";
    NSError *error;
    CHECK([object validateValue:&name forKeyPath:@"next.name" error:&error]);
    CHECK_SAME(name, @"ADA");
    name = nil;
    CHECK(![object validateValue:&name forKey:@"name" error:&error] && error.code == 3);
    CHECK([object validateValue:&name forKey:@"size" error:NULL]);
    CHECK_RAISES(NSInvalidArgumentException, "-[Scalars validateI:error:] has the type",
                 [object validateValue:&name forKey:@"i" error:NULL]);
}

static void paths_cross_objects_and_collections(void)
{
    Scalars *object = [Scalars new];
    CHECK([object valueForKeyPath:@"next.next.i"] == nil);
    [object setValue:@1 forKeyPath:@"next.next.i"];
    object.next = [Scalars new];
    NSMutableDictionary *tree = [@{@"list" : @[ object, object.next ]} mutableCopy];
    [tree setValue:@"x" forKeyPath:[@"list.next.name" mutableCopy]];
    CHECK_SAME([tree valueForKeyPath:@"list.next.name"], @[ @"x", NSNull.null ]);
    CHECK_SAME([[NSSet setWithArray:tree[@"list"]] valueForKey:@"name"],
               [NSSet setWithObject:@"x"]);
    CHECK_SAME([tree valueForKeyPath:@"@count"], @1);
    [tree setValue:nil forKey:@"list"];
    CHECK_EQ(tree.count, 0);

    Virtual *virtual = [Virtual new];
    CHECK_SAME([virtual valueForKey:@"squares"], @[ @0, @1, @4, @9 ]);
    CHECK_SAME([virtual valueForKey:@"letters"], @[ @"a", @"b" ]);
    CHECK_SAME([virtual valueForKey:@"tags"], [NSSet setWithObject:@"only"]);
    CHECK_SAME([virtual valueForKeyPath:@"squares.@sum.self"], @14);
    CHECK_RAISES(NSRangeException, "index 4", (void)[virtual valueForKey:@"squares"][4]);

    NSMutableArray *endless = [NSMutableArray new];
    [endless addObject:endless];
    check_too_deep(^{
        [endless valueForKey:@"self"];
    });
    [endless removeAllObjects];
}

static void operators_summarize(void)
{
    NSArray *rows = @[
        @{@"n" : @3,
          @"tags" : @[ @1, @2 ]},
        @{@"n" : @3,
          @"tags" : @[ @2 ]},
        @{@"n" : @-1.5,
          @"tags" : @[]}
    ];
    NSDictionary *expected = @{
        @"@count" : @3,
        @"@count.n" : @3,
        @"@sum.n" : @4.5,
        @"@avg.n" : @1.5,
        @"@max.n" : @3,
        @"@min.n" : @-1.5,
        @"@sum.absent" : @0,
        @"@sum.tags.@count" : @3,
        @"@unionOfObjects.n" : @[ @3, @3, @-1.5 ],
        @"@distinctUnionOfObjects.n" : @[ @3, @-1.5 ],
        @"@unionOfArrays.tags" : @[ @1, @2, @2 ],
        @"@distinctUnionOfArrays.tags" : @[ @1, @2 ],
        @"@distinctUnionOfSets.tags" : [NSSet setWithObjects:@1, @2, nil],
        @"@firstObject.n" : @3
    };
    for (NSString *path in expected)
        CHECK_SAME([rows valueForKeyPath:path], expected[path]);
    CHECK_SAME(([@[ rows, rows ] valueForKeyPath:@"@distinctUnionOfArrays.n"]), @[ @3, @-1.5 ]);
    CHECK_SAME(([@[ @LLONG_MAX, @2 ] valueForKeyPath:@"@sum.self"]), @(LLONG_MAX + 2ULL));
    CHECK([@[] valueForKeyPath:@"@max.self"] == nil && [@[] valueForKeyPath:@"@avg.self"] == nil);
    CHECK_RAISES(NSInvalidArgumentException, "does not implement the median operation",
                 [rows valueForKeyPath:@"@median.n"]);
    CHECK_RAISES(NSInvalidArgumentException, "cannot hold nil",
                 [rows valueForKeyPath:@"@unionOfObjects.absent"]);
}

static void decimal_numbers_are_summed_exactly(void)
{
    NSArray *prices = @[
        [NSDecimalNumber decimalNumberWithString:@"0.1"],
        [NSDecimalNumber decimalNumberWithString:@"0.2"], @3
    ];
    CHECK([[prices valueForKeyPath:@"@sum.self"] isKindOfClass:NSDecimalNumber.class]);
    CHECK_TEXT([prices valueForKeyPath:@"@sum.self"], "3.3");
    CHECK_TEXT([prices valueForKeyPath:@"@avg.self"], "1.1");
}

int main(void)
{
    @autoreleasepool {
        search_follows_the_documented_order();
        values_are_boxed();
        a_size_stays_a_size();
        ivars_keep_their_memory_semantics();
        hooks_catch_what_is_missing();
        values_are_validated();
        paths_cross_objects_and_collections();
        operators_summarize();
        decimal_numbers_are_summed_exactly();
    }
}
