// NSKeyedArchiver and NSKeyedUnarchiver. test_archives.py checks the format itself.
#import "_scratch.h"

static int live, decoded;

@interface Node : NSObject <NSSecureCoding>
@property id value;
@property (weak) id parent;
@end

@implementation Node
+ (id)allocWithZone:(NSZone *)zone
{
    live++;
    return [super allocWithZone:zone];
}
- (void)dealloc
{
    live--;
}
+ (BOOL)supportsSecureCoding
{
    return YES;
}
- (void)encodeWithCoder:(NSCoder *)coder
{
    [coder encodeConditionalObject:_parent forKey:@"parent"];
    [coder encodeObject:_value forKey:@"$value"];
}
- (instancetype)initWithCoder:(NSCoder *)coder
{
    self = [super init];
    decoded++;
    _parent = [coder decodeObjectForKey:@"parent"];
    _value = [coder decodeObjectForKey:@"$value"];
    return self;
}
@end

/* It inherits a promise that does not cover its own initializer. */
@interface CarelessNode : Node
@end
@implementation CarelessNode
- (instancetype)initWithCoder:(NSCoder *)coder
{
    return [super initWithCoder:coder];
}
@end

@interface Stunt : Node
@end
@implementation Stunt
- (id)replacementObjectForCoder:(NSCoder *)coder
{
    return [self.value mutableCopy];
}
@end

@interface Butterfly : Node
@end
@implementation Butterfly
- (id)awakeAfterUsingCoder:(NSCoder *)coder
{
    return (id) @"awake";
}
@end

@interface Watcher : NSObject <NSKeyedArchiverDelegate, NSKeyedUnarchiverDelegate>
@end
@implementation Watcher
- (id)archiver:(NSKeyedArchiver *)archiver willEncodeObject:(id)object
{
    return [object isEqual:@"secret"] ? @"hidden" : object;
}
- (id)unarchiver:(NSKeyedUnarchiver *)unarchiver didDecodeObject:(id)object
{
    return [object isKindOfClass:NSString.class] ? [object uppercaseString] : object;
}
- (Class)unarchiver:(NSKeyedUnarchiver *)unarchiver
    cannotDecodeObjectOfClassName:(NSString *)name
                  originalClasses:(NSArray *)names
{
    CHECK_SAME(names, @[ @"Gone", @"NSObject" ]);
    return Node.class;
}
@end

static Node *node(Class cls, id value)
{
    Node *made = [cls new];
    made.value = value;
    return made;
}

static NSData *archive(id root)
{
    return [NSKeyedArchiver archivedDataWithRootObject:root];
}

static id round_trip(id root)
{
    return [NSKeyedUnarchiver unarchiveObjectWithData:archive(root)];
}

static void built_in_classes_come_back(void)
{
    NSMutableIndexSet *indexes =
        [NSMutableIndexSet indexSetWithIndexesInRange:NSMakeRange(3, 1L << 40)];
    [indexes removeIndex:300];
    NSArray *values = @[
        @"",
        @"é😀",
        @"$null",
        [@"changing" mutableCopy],
        utf8("ab"),
        [utf8("cd") mutableCopy],
        @YES,
        @-1,
        @ULLONG_MAX,
        @0.5f,
        NSNull.null,
        [NSDate dateWithTimeIntervalSinceReferenceDate:0.25],
        [NSValue valueWithRange:NSMakeRange(1, NSNotFound)],
        [NSValue valueWithPoint:NSMakePoint(1, 0.1)],
        [NSValue valueWithSize:NSMakeSize(3, 4)],
        [NSValue valueWithRect:NSMakeRect(1, 2, 3, 4)],
        [NSValue value:&(NSEdgeInsets){1, 2, 3, 4} withObjCType:@encode(NSEdgeInsets)],
        [NSValue value:(short[]){1, -2} withObjCType:"[2s]"],
        @[],
        [@[ @1 ] mutableCopy],
        @{@1 : @[ @2 ]},
        [@{@"a" : @"b"} mutableCopy],
        [NSSet setWithObject:@1],
        [NSMutableSet setWithObject:@"a"],
        [NSOrderedSet orderedSetWithArray:@[ @2, @1 ]],
        [NSMutableOrderedSet orderedSetWithObject:@3],
        [NSUUID UUID],
        [NSDecimalNumber decimalNumberWithString:@"-1.000000000000000000001"],
        indexes,
        [NSIndexSet indexSetWithIndex:9],
        [NSIndexSet indexSet],
        [NSError errorWithDomain:@"D" code:-4 userInfo:@{@"k" : NSNull.null}],
        [NSException exceptionWithName:@"N" reason:nil userInfo:nil]
    ];
    for (id value in values) {
        NSData *data = [NSKeyedArchiver archivedDataWithRootObject:value
                                             requiringSecureCoding:YES
                                                             error:NULL];
        id back = [NSKeyedUnarchiver
            unarchivedObjectOfClasses:[NSSet setWithObjects:[value classForCoder], NSArray.class,
                                                            NSDecimalNumber.class, nil]
                             fromData:data
                                error:NULL];
        CHECK_SAME(back, value);
        CHECK([back classForCoder] == [value classForCoder]);
    }
    CHECK(round_trip(@YES) == @YES);
    NSCountedSet *counted = round_trip([[NSCountedSet alloc] initWithArray:@[ @1, @1, @2 ]]);
    CHECK([counted countForObject:@1] == 2 && counted.count == 2);
}

static void graphs_keep_their_shape(void)
{
    Node *root = [Node new], *child = node(Node.class, @1), *outsider = [Node new];
    child.parent = root;
    root.parent = outsider;
    root.value = @[ child, child ];
    Node *back = round_trip(root);
    CHECK(back.parent == nil && back.value[0] == back.value[1] && [back.value[0] parent] == back);

    /* A conditional object that is written later, and collections that their members refer to. */
    Node *first = [round_trip(@[ root, outsider ]) firstObject];
    CHECK([first.parent isKindOfClass:Node.class]);
    for (id holder in @[
             @[ child ], [@[ child ] mutableCopy], [NSSet setWithObject:child],
             [NSOrderedSet orderedSetWithObject:child],
             @{@1 : child},
             [@{@1 : child} mutableCopy]
         ]) {
        child.parent = holder;
        id copy = round_trip(holder);
        CHECK([copy count] == 1 && [[[copy objectEnumerator] nextObject] parent] == copy);
    }

    Node *stunt = node(Stunt.class, @"double");
    child.parent = stunt;
    NSArray *cast = round_trip(@[ child, stunt, stunt, [Butterfly new] ]);
    CHECK([cast[1] isEqual:@"double"] && cast[1] == cast[2] && [cast[0] parent] == cast[1]);
    CHECK_SAME(cast[3], @"awake");
}

static void scalars_go_by_key_or_in_order(void)
{
    NSMutableData *data = [NSMutableData new];
    NSKeyedArchiver *writer = [[NSKeyedArchiver alloc] initForWritingWithMutableData:data];
    writer.outputFormat = NSPropertyListXMLFormat_v1_0;
    [writer encodeInteger:1L << 40 forKey:@"large"];
    [writer encodeFloat:0.1f forKey:@"real"];
    [writer encodeBool:YES forKey:@"flag"];
    [writer encodeBytes:(const uint8_t *)"a\0b" length:3 forKey:@"bytes"];
    [writer encodeRect:NSMakeRect(1, 2, 3, 4) forKey:@"rect"];
    SEL selector = @selector(description);
    [writer encodeValuesOfObjCTypes:"i:", &(int){-7}, &selector];
    [writer encodeArrayOfObjCType:"d" count:2 at:(double[]){1.5, 2.5}];
    [writer encodeObject:@"unkeyed"];
    NSValue *odd = [NSValue value:&(struct { int a; }){1} withObjCType:"{?=i}"];
    for (int i = 0; i < 2; i++)
        CHECK_RAISES(NSInvalidArgumentException, "cannot encode structs",
                     [writer encodeObject:odd forKey:@"odd"]);
    [writer finishEncoding];
    CHECK_RAISES(NSInvalidArchiveOperationException, "already finished",
                 [writer encodeInt:1 forKey:@"late"]);

    NSKeyedUnarchiver *reader = [[NSKeyedUnarchiver alloc] initForReadingWithData:data];
    CHECK([reader decodeInt64ForKey:@"large"] == 1L << 40 &&
          [reader decodeFloatForKey:@"real"] == 0.1f);
    CHECK([reader decodeBoolForKey:@"flag"] && [reader decodeIntForKey:@"absent"] == 0);
    CHECK(![reader containsValueForKey:@"odd"] && NSMaxY([reader decodeRectForKey:@"rect"]) == 6);
    NSUInteger length;
    CHECK(memcmp([reader decodeBytesForKey:@"bytes" returnedLength:&length], "a\0b", 3) == 0 &&
          length == 3);
    CHECK_RAISES(NSRangeException, "too large", [reader decodeIntForKey:@"large"]);
    CHECK_RAISES(NSInvalidUnarchiveOperationException, "not an integer",
                 [reader decodeIntForKey:@"real"]);
    int number;
    double pair[2];
    [reader decodeValuesOfObjCTypes:"i:", &number, &selector];
    [reader decodeArrayOfObjCType:"d" count:2 at:pair];
    CHECK(number == -7 && selector == @selector(description) && pair[1] == 2.5);
    CHECK_SAME([reader decodeObject], @"unkeyed");
}

static void secure_decoding_refuses_other_classes(void)
{
    NSData *nested = archive(@[ node(Node.class, @"text") ]);
    decoded = 0;
    CHECK_FAILS(
        NSCoderReadCorruptError,
        [NSKeyedUnarchiver unarchivedObjectOfClass:NSArray.class fromData:nested error:&error]);
    CHECK_FAILS(
        NSCoderReadCorruptError,
        [NSKeyedUnarchiver unarchivedObjectOfClass:Node.class fromData:nested error:&error]);
    CHECK_FAILS(NSCoderReadCorruptError,
                [NSKeyedUnarchiver unarchivedObjectOfClass:Node.class
                                                  fromData:archive([CarelessNode new])
                                                     error:&error]);
    CHECK_FAILS(NSCoderReadCorruptError, [NSKeyedUnarchiver unarchivedObjectOfClass:Node.class
                                                                           fromData:archive(@"text")
                                                                              error:&error]);
    CHECK_FAILS(NSCoderReadCorruptError,
                [NSKeyedUnarchiver unarchivedArrayOfObjectsOfClass:Node.class
                                                          fromData:archive(@[ @[] ])
                                                             error:&error]);
    CHECK_EQ(decoded, 0);
    CHECK_SAME(
        [[NSKeyedUnarchiver unarchivedArrayOfObjectsOfClass:Node.class fromData:nested
                                                      error:NULL][0] value],
        @"text");
    CHECK_SAME(
        [NSKeyedUnarchiver unarchivedDictionaryWithKeysOfClass:NSString.class
                                                objectsOfClass:NSNumber.class
                                                      fromData:archive(
                                                                   @{@"a" : @1})
                                                         error:NULL],
        @{@"a" : @1});

    /* An object that has been decoded once is checked again. */
    NSKeyedUnarchiver *reader = [[NSKeyedUnarchiver alloc] initForReadingFromData:nested
                                                                            error:NULL];
    CHECK([reader decodeArrayOfObjectsOfClass:Node.class forKey:NSKeyedArchiveRootObjectKey]);
    CHECK_FAILS(NSCoderReadCorruptError,
                [reader decodeTopLevelObjectOfClass:NSSet.class forKey:@"root" error:&error]);
    CHECK_FAILS(NSCoderValueNotFoundError, [reader decodeTopLevelObjectForKey:@"absent"
                                                                        error:&error]);
    CHECK(![reader decodeObjectForKey:@"root"] && reader.error.code == NSCoderReadCorruptError);

    CHECK_FAILS(NSCoderInvalidValueError,
                [NSKeyedArchiver archivedDataWithRootObject:@[ [NSObject new] ]
                                      requiringSecureCoding:NO
                                                      error:&error]);
    CHECK_FAILS(
        NSCoderReadCorruptError,
        [NSKeyedUnarchiver unarchivedObjectOfClass:Node.class fromData:utf8("{}") error:&error]);
    CHECK_RAISES(NSInvalidArchiveOperationException, "incomprehensible",
                 [NSKeyedUnarchiver unarchiveObjectWithData:utf8("junk")]);
}

static void delegates_and_names_substitute(void)
{
    __attribute__((objc_precise_lifetime)) Watcher *watcher = [Watcher new];
    NSKeyedArchiver *writer = [[NSKeyedArchiver alloc] initRequiringSecureCoding:NO];
    writer.delegate = watcher;
    [writer setClassName:@"Gone" forClass:Node.class];
    [writer encodeObject:node(Node.class, @"secret") forKey:@"root"];
    CHECK([writer.encodedData writeToFile:@"archive" atomically:YES]);
    CHECK_RAISES(NSInvalidUnarchiveOperationException, "no class named \"Gone\"",
                 [NSKeyedUnarchiver unarchiveObjectWithFile:@"archive"]);
    NSKeyedUnarchiver *reader =
        [[NSKeyedUnarchiver alloc] initForReadingWithData:writer.encodedData];
    reader.delegate = watcher;
    CHECK_SAME([[reader decodeObjectForKey:@"root"] value], @"HIDDEN");
    [NSKeyedUnarchiver setClass:CarelessNode.class forClassName:@"Gone"];
    CHECK([[NSKeyedUnarchiver unarchiveObjectWithFile:@"archive"] class] == CarelessNode.class);
    CHECK([NSKeyedUnarchiver unarchiveObjectWithFile:@"absent"] == nil);
}

static void a_long_chain_raises(void)
{
    Node *chain = nil;
    for (int i = 0; i < 5000; i++)
        chain = node(Node.class, chain);
    check_too_deep(^{
        archive(chain);
    });
}

int main(void)
{
    @autoreleasepool {
        built_in_classes_come_back();
        graphs_keep_their_shape();
        scalars_go_by_key_or_in_order();
        secure_decoding_refuses_other_classes();
        delegates_and_names_substitute();
        a_long_chain_raises();
    }
    CHECK_EQ(live, 0);
    return 0;
}
