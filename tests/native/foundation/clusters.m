// A subclass of a class cluster gets everything from its primitive methods.
// FLAGS: -O1 -fobjc-arc-exceptions
#import "_token.h"

#include <objcrt/foundation.h>

@interface Letters : NSString
@end
@implementation Letters
- (NSUInteger)length
{
    return 3;
}
- (unichar)characterAtIndex:(NSUInteger)index
{
    return (unichar)('a' + index);
}
@end

@interface Seven : NSNumber
@end
@implementation Seven
- (const char *)objCType
{
    return @encode(short);
}
- (void)getValue:(void *)value
{
    *(short *)value = 7;
}
@end

@interface Tokens : NSArray
@end
@implementation Tokens
- (NSUInteger)count
{
    return 3;
}
- (id)objectAtIndex:(NSUInteger)index
{
    return token((long)index);
}
@end

@interface Stack : NSMutableArray
@end
@implementation Stack {
    NSMutableArray *_store;
}
- (instancetype)initWithCapacity:(NSUInteger)capacity
{
    self = [super init];
    _store = [NSMutableArray array];
    return self;
}
- (NSUInteger)count
{
    return _store.count;
}
- (id)objectAtIndex:(NSUInteger)index
{
    return _store[index];
}
- (void)insertObject:(id)object atIndex:(NSUInteger)index
{
    [_store insertObject:object atIndex:index];
}
- (void)removeObjectAtIndex:(NSUInteger)index
{
    [_store removeObjectAtIndex:index];
}
@end

@interface Caseless : NSMutableDictionary
@end
@implementation Caseless {
    NSMutableDictionary *_store;
}
- (instancetype)initWithCapacity:(NSUInteger)capacity
{
    self = [super init];
    _store = [NSMutableDictionary dictionary];
    return self;
}
- (NSUInteger)count
{
    return _store.count;
}
- (id)objectForKey:(NSString *)key
{
    return _store[key.lowercaseString];
}
- (NSEnumerator *)keyEnumerator
{
    return _store.keyEnumerator;
}
- (void)setObject:(id)object forKey:(NSString *)key
{
    _store[key.lowercaseString] = object;
}
- (void)removeObjectForKey:(NSString *)key
{
    _store[key.lowercaseString] = nil;
}
@end

@interface Digits : NSSet
@end
@implementation Digits
- (NSUInteger)count
{
    return 2;
}
- (id)member:(id)object
{
    return [@[ @0, @1 ] containsObject:object] ? object : nil;
}
- (NSEnumerator *)objectEnumerator
{
    return @[ @0, @1 ].objectEnumerator;
}
@end

@interface Unfinished : NSArray
@end
@implementation Unfinished
@end

static void immutable_subclasses(void)
{
    CHECK_SAME([Letters new], @"abc");
    CHECK_TEXT([Letters new].uppercaseString, "ABC");
    CHECK_SAME(
        @{@"abc" : @1} [[Letters new]], @1);
    CHECK_SAME([Seven new], @7.0);
    CHECK_SAME([Tokens new], @[ token(0), token(1), token(2) ]);
    long sum = 0;
    for (Token *member in [Tokens new])
        sum += member.number;
    for (Token *member in [Tokens new].reverseObjectEnumerator)
        sum += member.number;
    for (NSNumber *member in [Digits new])
        sum += member.longValue;
    CHECK_EQ(sum, 7);
    CHECK_SAME([Digits new], [NSSet setWithObjects:@1, @0, nil]);
    CHECK_RAISES(NSInvalidArgumentException, "Define -[Unfinished count]!",
                 (void)[Unfinished new].lastObject);
    CHECK_RAISES(NSInvalidArgumentException, "abstract class", [Tokens arrayWithObject:@1]);
}

static void mutable_subclasses(void)
{
    Stack *stack = [Stack arrayWithObjects:@3, @1, @2, @1, nil];
    CHECK([stack isMemberOfClass:[Stack class]]);
    [stack removeObject:@1];
    [stack addObjectsFromArray:@[ @0 ]];
    [stack sortUsingSelector:@selector(compare:)];
    stack[1] = token(1);
    CHECK_SAME(stack, @[ @0, token(1), @3 ]);

    Caseless *caseless = [Caseless dictionaryWithDictionary:@{@"A" : @1, @"B" : @2}];
    caseless[@"b"] = nil;
    [caseless addEntriesFromDictionary:@{@"C" : token(3)}];
    CHECK_SAME(
        caseless,
        @{@"a" : @1,
          @"c" : token(3)});
    for (NSString *key in caseless)
        CHECK(caseless[key.uppercaseString] != nil);
    [caseless removeAllObjects];
    CHECK_TEXT(caseless, "{\n}");
}

static void a_second_init_changes_nothing_immutable(void)
{
    NSArray *array = @[ token(1) ];
    NSString *string = [@"a string that is on the heap" stringByAppendingString:@"."];
    CHECK_SAME([array initWithArray:@[ @2 ]], @[ @2 ]);
    CHECK_SAME([string initWithString:@"b"], @"b");
    CHECK(array.count == 1 && [array[0] number] == 1 && string.length == 29);
}

@interface __NSLookalike : Tokens
@end
@implementation __NSLookalike
@end

static void a_name_makes_no_class_built_in(void)
{
    CHECK(objcrt_is_built_in(@[ @1 ]) && objcrt_is_built_in(@"a") && objcrt_is_built_in(@1));
    CHECK(!objcrt_is_built_in([__NSLookalike new]));
    CHECK_THROWS((void)[[__NSLookalike alloc] initWithArray:@[ @1 ]]);
}

static void the_class_of_a_constant_allocates_what_can_be_freed(void)
{
    for (id constant in
         @[ @"a literal", @YES, @[], @{}, [NSDate dateWithTimeIntervalSince1970:0] ]) {
        __weak id watched;
        @autoreleasepool {
            NS_VALID_UNTIL_END_OF_SCOPE id allocated = [[constant class] alloc];
            watched = allocated;
        }
        CHECK(watched == nil);
    }
    CHECK([[[@"a literal" class] stringWithFormat:@"%d", 7] isEqual:@"7"]);
}

int main(void)
{
    RUN(immutable_subclasses);
    RUN(mutable_subclasses);
    RUN(a_name_makes_no_class_built_in);
    RUN(a_second_init_changes_nothing_immutable);
    RUN(the_class_of_a_constant_allocates_what_can_be_freed);
}
