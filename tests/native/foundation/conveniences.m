// FLAGS: -fobjc-arc-exceptions
// OUTPUT: - Model rank
#import "_token.h"
#import <Block_private.h>
#import <mach/mach_time.h>
#import <malloc/malloc.h>
#import <pthread/pthread.h>

@interface Model : NSObject <NSSecureCoding>
@property (copy) NSString *name;
@property long rank;
@end

@implementation Model
+ (BOOL)supportsSecureCoding
{
    return TRUE;
}
- (void)encodeWithCoder:(NSCoder *)coder
{
    [coder encodeObject:_name forKey:@"name"];
}
- (instancetype)initWithCoder:(NSCoder *)coder
{
    self = [super init];
    _name = [coder decodeObjectOfClass:NSString.class forKey:@"name"];
    return self;
}
@end

@interface OneSlotCoder : NSCoder
@property id slot;
@end

@implementation OneSlotCoder
- (BOOL)requiresSecureCoding
{
    return YES;
}
- (void)encodeObject:(id)object forKey:(NSString *)key
{
    _slot = object;
}
- (id)decodeObjectForKey:(NSString *)key
{
    return _slot;
}
@end

static Model *model(NSString *name, long rank)
{
    Model *made = [Model new];
    made.name = name;
    made.rank = rank;
    return made;
}

static void a_weak_pointer_array_keeps_the_places_of_the_dead(void)
{
    NSPointerArray *array = [NSPointerArray weakObjectsPointerArray];
    __attribute__((objc_precise_lifetime)) id kept = [NSObject new];
    @autoreleasepool {
        __attribute__((objc_precise_lifetime)) id dying = [NSObject new];
        [array addPointer:(__bridge void *)kept];
        [array insertPointer:(__bridge void *)dying atIndex:0];
        [array addPointer:NULL];
        CHECK([array pointerAtIndex:0] == (__bridge void *)dying);
    }
    CHECK(array.count == 3 && [array pointerAtIndex:0] == NULL);
    CHECK_SAME(array.allObjects, @[ kept ]);
    int nulls = 0;
    for (id member in [array copy])
        nulls += member == nil;
    CHECK_EQ(nulls, 2);
    [array compact];
    CHECK(array.count == 1 && [array pointerAtIndex:0] == (__bridge void *)kept);
    CHECK_RAISES(NSRangeException, "index 1", [array removePointerAtIndex:1]);
    CHECK_RAISES(NSGenericException, "mutated",
                 for (__unused id member in array)[array addPointer:NULL]);
}

static void a_strong_pointer_array_releases_what_leaves_it(void)
{
    NSPointerArray *array = [NSPointerArray strongObjectsPointerArray];
    __weak id first, second;
    @autoreleasepool {
        for (int i = 0; i < 2; i++)
            [array addPointer:(__bridge void *)[NSObject new]];
        first = array.allObjects[0];
        second = array.allObjects[1];
    }
    [array removePointerAtIndex:0];
    CHECK(!first && [array pointerAtIndex:0] == (__bridge void *)second && second);
    array.count = 0;
    array.count = 2;
    CHECK(!second && ![array pointerAtIndex:0]);
}

static void a_scanner_reads_property_attributes(void)
{
    objc_property_t property = class_getProperty(Model.class, "name");
    NSScanner *scanner = [NSScanner scannerWithString:@(property_getAttributes(property))];
    NSCharacterSet *ends = [NSCharacterSet characterSetWithCharactersInString:@"\"<"];
    NSString *type, *rest;
    CHECK(![scanner scanUpToString:@"T" intoString:NULL]);
    CHECK([scanner scanString:@"t@\"" intoString:NULL]);
    CHECK([scanner scanUpToCharactersFromSet:ends intoString:&type]);
    CHECK([scanner scanCharactersFromSet:ends intoString:NULL]);
    CHECK([scanner scanUpToString:@"absent" intoString:&rest] && scanner.atEnd);
    CHECK_SAME((@[ type, rest ]), @[ @"NSString", @",C,V_name" ]);
}

static void a_scanner_reads_numbers(void)
{
    NSScanner *scanner = [NSScanner scannerWithString:@" -12.5e1 99999999999 -x "];
    int whole;
    double real;
    CHECK([scanner scanInt:&whole] && whole == -12);
    CHECK([scanner scanDouble:&real] && real == 5);
    CHECK([scanner scanInt:&whole] && whole == INT_MAX);
    CHECK(![scanner scanDouble:&real] && scanner.scanLocation == 20);
    scanner.caseSensitive = YES;
    CHECK(![scanner scanString:@"-X" intoString:NULL] && [scanner scanString:@"-x"
                                                                  intoString:NULL]);
    CHECK(scanner.atEnd);
    CHECK_RAISES(NSRangeException, "out of bounds", scanner.scanLocation = 99);
}

static void descriptors_sort_by_each_key_in_turn(void)
{
    Model *a = model(@"a", 1), *b = model(@"B", 1), *nameless = model(nil, 1),
          *top = model(@"z", 2);
    NSMutableArray *models = [@[ b, top, a, nameless ] mutableCopy];
    [models sortUsingDescriptors:@[
        [[NSSortDescriptor alloc] initWithKey:@"rank" ascending:NO],
        [NSSortDescriptor sortDescriptorWithKey:@"name"
                                      ascending:YES
                                       selector:@selector(caseInsensitiveCompare:)]
    ]];
    CHECK_SAME(models, @[ top, nameless, a, b ]);
    NSComparator natural = ^(NSNumber *x, NSNumber *y) {
        return [x compare:y];
    };
    id down = [NSSortDescriptor sortDescriptorWithKey:nil ascending:NO comparator:natural];
    NSSet *numbers = [NSSet setWithObjects:@1, @3, @2, nil];
    CHECK_SAME([numbers sortedArrayUsingDescriptors:@[ down ]], @[ @3, @2, @1 ]);
}

static void a_coder_is_a_subclass(void)
{
    OneSlotCoder *coder = [OneSlotCoder new];
    [model(@"Ada", 0) encodeWithCoder:coder];
    CHECK_TEXT([[Model alloc] initWithCoder:coder].name, "Ada");
    CHECK_RAISES(NSInvalidUnarchiveOperationException, "unexpected class",
                 [coder decodeObjectOfClass:NSNumber.class forKey:@"name"]);
}

static void a_blocks_signature_names_classes(void)
{
    id block = ^(NSString *text, void (^done)(int)) {
    };
    CHECK_STR(_Block_signature((__bridge void *)block), "v24@?0@\"NSString\"8@?<v@?i>16");
}

static void what_tutorials_take_from_darwin(void)
{
    CHECK_EQ(malloc_size((__bridge void *)[NSObject new]), 16);
    CHECK_EQ(malloc_size((__bridge void *)[Model new]), 32);
    void *plain = calloc(1, 24);
    CHECK(malloc_size(plain) >= 24 && malloc_size(NULL) == 0);
    void **classes = calloc(20, sizeof *classes);
    classes[0] = (__bridge void *)[Model class];
    CHECK(malloc_size(classes) >= 20 * sizeof *classes);
    free(classes);
    free(plain);

    uint64_t start = mach_absolute_time();
    usleep(1000);
    CHECK(mach_absolute_time() - start >= 1000000);
    CHECK(CFAbsoluteTimeGetCurrent() <= NSDate.date.timeIntervalSinceReferenceDate);
    CHECK_TEXT((__bridge id)CFSTR("text"), "text");

    Model *watched = model(nil, 7);
    instrumentObjcMessageSends(YES);
    CHECK_EQ(watched.rank, 7);
    instrumentObjcMessageSends(NO);
}

int main(void)
{
    RUN(a_weak_pointer_array_keeps_the_places_of_the_dead);
    RUN(a_strong_pointer_array_releases_what_leaves_it);
    RUN(a_scanner_reads_property_attributes);
    RUN(a_scanner_reads_numbers);
    RUN(descriptors_sort_by_each_key_in_turn);
    RUN(a_coder_is_a_subclass);
    RUN(a_blocks_signature_names_classes);
    RUN(what_tutorials_take_from_darwin);
}
