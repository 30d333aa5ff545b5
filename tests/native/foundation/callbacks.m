// Collections with callbacks: Core Foundation's, NSPointerFunctions and the table functions.
#import "_token.h"

#define POINTER(object) ((__bridge const void *)(object))
#define INTEGER(number) ((const void *)(intptr_t)(number))

static long copies;

static const void *copy_text(CFAllocatorRef allocator, const void *text)
{
    copies++;
    return strdup(text);
}

static void free_text(CFAllocatorRef allocator, const void *text)
{
    copies--;
    free((void *)text);
}

static Boolean texts_are_equal(const void *a, const void *b)
{
    return strcmp(a, b) == 0;
}

static CFHashCode hash_text(const void *text)
{
    return *(const unsigned char *)text;
}

static CFComparisonResult compare_integers(const void *a, const void *b, void *context)
{
    return (a > b) - (a < b);
}

static void add_value(const void *key, const void *value, void *sum)
{
    *(intptr_t *)sum += (intptr_t)value;
}

static void test_cf_dictionaries(void)
{
    CFDictionaryKeyCallBacks texts = {0, copy_text, free_text, NULL, texts_are_equal, hash_text};
    CFMutableDictionaryRef counts = CFDictionaryCreateMutable(NULL, 0, &texts, NULL);
    CFDictionarySetValue(counts, "ab", INTEGER(0));
    CFDictionaryAddValue(counts, "ab", INTEGER(1));
    CFDictionaryReplaceValue(counts, "ac", INTEGER(2));
    CFDictionaryAddValue(counts, "ad", INTEGER(6));
    CHECK(copies == 2 && CFDictionaryContainsKey(counts, "ab") &&
          !CFDictionaryGetValue(counts, "ab"));
    CFDictionaryRef frozen = CFDictionaryCreateCopy(NULL, counts);
    CHECK(CFEqual(frozen, counts) && CFHash(frozen) == CFHash(counts));
    CHECK_RAISES(NSInternalInconsistencyException, "immutable",
                 CFDictionaryRemoveValue((CFMutableDictionaryRef)frozen, "ab"));
    CFDictionaryRemoveValue(counts, "ad");
    intptr_t sum = 0;
    CFDictionaryApplyFunction(frozen, add_value, &sum);
    CHECK(sum == 6 && !CFEqual(frozen, counts) && CFDictionaryContainsValue(frozen, INTEGER(6)));
    CHECK([(__bridge id)frozen description] != nil);
    CFRelease(frozen);
    CFRelease(counts);
    CHECK_EQ(copies, 0);

    /* The functions do not copy a key, and the methods do. */
    NSMutableDictionary *bridged = CFBridgingRelease(
        CFDictionaryCreateMutable(CFAllocatorGetDefault(), 0, &kCFTypeDictionaryKeyCallBacks,
                                  &kCFTypeDictionaryValueCallBacks));
    Token *key = token(1);
    CFDictionarySetValue((CFMutableDictionaryRef)bridged, POINTER(key), POINTER(@"one"));
    bridged[token(2)] = @"two";
    CHECK(bridged.allKeys[0] == key && CFGetTypeID((CFTypeRef)bridged) == CFDictionaryGetTypeID());
    CHECK_SAME((__bridge id)CFDictionaryGetValue((CFDictionaryRef)bridged, POINTER(token(2))),
               @"two");
}

static void test_cf_sets_and_arrays(void)
{
    Token *first = token(1), *twin = token(1);
    CFMutableSetRef unretained = CFSetCreateMutable(NULL, 0, NULL);
    CFSetAddValue(unretained, POINTER(first));
    CHECK(!CFSetContainsValue(unretained, POINTER(twin)));
    CHECK([(__bridge NSSet *)unretained allObjects][0] == first);
    CFRelease(unretained);
    NSMutableSet *set = [NSMutableSet setWithObject:first];
    CFSetSetValue((CFMutableSetRef)set, POINTER(twin));
    CHECK(set.count == 1 && set.anyObject == twin);

    const void *values[] = {INTEGER(6), INTEGER(0), INTEGER(4)};
    CFArrayRef fixed = CFArrayCreate(NULL, values, 3, NULL);
    CFMutableArrayRef array = CFArrayCreateMutableCopy(NULL, 0, fixed);
    CHECK(CFEqual(array, fixed) && CFHash(array) == CFHash(fixed));
    CFArrayAppendValue(array, INTEGER(2));
    CFArraySortValues(array, CFRangeMake(0, 4), compare_integers, NULL);
    CFArraySetValueAtIndex(array, 0, INTEGER(4));
    CHECK_EQ(CFArrayGetLastIndexOfValue(array, CFRangeMake(0, 4), INTEGER(4)), 2);
    CHECK_EQ(CFArrayBSearchValues(array, CFRangeMake(1, 3), INTEGER(5), compare_integers, NULL), 3);
    CHECK_RAISES(NSRangeException, "index 4", CFArrayGetValueAtIndex(array, 4));
    CFArrayRemoveAllValues(array);
    CFRelease(array);
    CFRelease(fixed);

    CFArrayCallBacks identical = kCFTypeArrayCallBacks;
    identical.equal = NULL;
    NSMutableArray *held = CFBridgingRelease(CFArrayCreateMutable(NULL, 0, &identical));
    CFArrayAppendValue((CFMutableArrayRef)held, POINTER(token(1)));
    CHECK(living == 3 && !CFArrayContainsValue((CFArrayRef)held, CFRangeMake(0, 1), POINTER(twin)));
}

static void test_cf_heaps_and_values(void)
{
    CFBinaryHeapCallBacks callbacks = {.compare = compare_integers};
    CFBinaryHeapRef heap = CFBinaryHeapCreate(NULL, 0, &callbacks, NULL);
    for (int i = 0; i < 100; i++)
        CFBinaryHeapAddValue(heap, INTEGER(i * 37 % 100));
    const void *least;
    for (int i = 0; i < 100; i++, CFBinaryHeapRemoveMinimumValue(heap))
        CHECK(CFBinaryHeapGetMinimumIfPresent(heap, &least) && least == INTEGER(i));
    CHECK(!CFBinaryHeapGetMinimumIfPresent(heap, &least));
    CFRelease(heap);

    short small = -3;
    NSNumber *number = CFBridgingRelease(CFNumberCreate(NULL, kCFNumberShortType, &small));
    CHECK(number.intValue == -3 && CFNumberGetType((CFNumberRef)number) == kCFNumberSInt16Type);
    CHECK(CFNumberGetType((CFNumberRef) @YES) == kCFNumberCharType &&
          CFNumberIsFloatType(kCFNumberNaN));
    NSMutableData *data = CFBridgingRelease(CFDataCreateMutable(NULL, 0));
    CFDataAppendBytes((CFMutableDataRef)data, (const UInt8 *)"abcd", 4);
    CFDataDeleteBytes((CFMutableDataRef)data, CFRangeMake(1, 2));
    CHECK_SAME(data, [NSData dataWithBytes:"ad" length:2]);
    CHECK_EQ(CFDateCompare((CFDateRef)NSDate.distantPast, (CFDateRef)NSDate.date, NULL),
             kCFCompareLessThan);

    CFUUIDRef uuid = CFUUIDCreate(NULL);
    NSString *text = CFBridgingRelease(CFUUIDCreateString(NULL, uuid));
    CHECK([text characterAtIndex:14] == '4' && ![text isEqual:[NSUUID UUID].UUIDString]);
    CHECK_SAME([[NSUUID alloc] initWithUUIDString:text.lowercaseString], CFBridgingRelease(uuid));
    CHECK(![[NSUUID alloc] initWithUUIDString:@"68753A44-4D6F-1226-9C60-0050E4C0006G"]);
    uuid_t bytes;
    [[[NSUUID alloc] initWithUUIDString:@"68753A44-4D6F-1226-9C60-0050E4C00067"]
        getUUIDBytes:bytes];
    CHECK(bytes[0] == 0x68 && bytes[15] == 0x67);
}

static NSUInteger size_of_range(const void *item)
{
    return sizeof(NSRange);
}

static void test_pointer_functions(void)
{
    NSPointerFunctionsOptions copied = NSPointerFunctionsMallocMemory | NSPointerFunctionsCopyIn;
    NSPointerFunctions *texts = [NSPointerFunctions
        pointerFunctionsWithOptions:copied | NSPointerFunctionsCStringPersonality];
    NSPointerFunctions *ranges = [NSPointerFunctions
        pointerFunctionsWithOptions:copied | NSPointerFunctionsStructPersonality];
    CHECK_RAISES(NSInvalidArgumentException, "sizeFunction",
                 [NSPointerArray pointerArrayWithPointerFunctions:ranges]);
    ranges.sizeFunction = size_of_range;
    NSMapTable *map = [[NSMapTable alloc] initWithKeyPointerFunctions:texts
                                                valuePointerFunctions:ranges
                                                             capacity:0];
    char key[] = "key";
    NSRange range = {1, 2};
    NSMapInsert(map, key, &range);
    NSMapInsert(map, key, &range);
    key[0] = range.length = 0;
    CHECK(map.count == 1 && ((NSRange *)NSMapGet(map, "key"))->length == 2);
    CHECK([map.description containsString:@"key -> 0x"] &&
          map.valuePointerFunctions.sizeFunction == size_of_range);
    CHECK_SAME([map copy], map);

    NSPointerArray *owning =
        [NSPointerArray pointerArrayWithOptions:NSPointerFunctionsMallocMemory |
                                                NSPointerFunctionsOpaquePersonality];
    char *memory = strdup("kept");
    [owning addPointer:memory];
    [owning replacePointerAtIndex:0 withPointer:memory];
    CHECK_STR([owning pointerAtIndex:0], "kept");

    NSPointerArray *weak = [NSPointerArray weakObjectsPointerArray];
    Token *kept = token(1);
    weak.count = 2;
    @autoreleasepool {
        [weak insertPointer:(__bridge void *)token(2) atIndex:0];
        [weak addPointer:(__bridge void *)kept];
    }
    CHECK(weak.count == 4 && ![weak pointerAtIndex:0] && [weak pointerAtIndex:3] == POINTER(kept));
    CHECK_SAME([weak copy], weak);
    [weak compact];
    CHECK(weak.count == 1 && weak.pointerFunctions.usesWeakReadAndWriteBarriers);
}

static void test_table_functions(void)
{
    NSMapTable *map = NSCreateMapTable(NSIntegerMapKeyCallBacks, NSObjectMapValueCallBacks, 0);
    NSMapInsert(map, INTEGER(0), POINTER(token(5)));
    NSMapInsertKnownAbsent(map, INTEGER(1), POINTER(token(6)));
    CHECK_RAISES(NSInvalidArgumentException, "already",
                 NSMapInsertKnownAbsent(map, INTEGER(0), POINTER(map)));
    CHECK(living == 2 && ((__bridge Token *)NSMapGet(map, INTEGER(0))).number == 5);
    NSMapEnumerator enumerator = NSEnumerateMapTable(map);
    long sum = 0;
    for (void *key, *value; NSNextMapEnumeratorPair(&enumerator, &key, &value);)
        sum += (intptr_t)key + ((__bridge Token *)value).number;
    NSEndMapTableEnumeration(&enumerator);
    CHECK_EQ(sum, 12);

    NSHashTable *table = NSCreateHashTable(NSObjectHashCallBacks, 0);
    Token *first = token(1);
    CHECK(!NSHashInsertIfAbsent(table, POINTER(first)));
    CHECK(NSHashInsertIfAbsent(table, POINTER(token(1))) == POINTER(first));
    NSHashInsert(table, POINTER(token(1)));
    CHECK(NSCountHashTable(table) == 1 && NSHashGet(table, POINTER(first)) != POINTER(first));
}

int main(void)
{
    RUN(test_cf_dictionaries);
    RUN(test_cf_sets_and_arrays);
    RUN(test_cf_heaps_and_values);
    RUN(test_pointer_functions);
    RUN(test_table_functions);
}
