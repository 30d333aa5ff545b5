/* collection_coding.c: the archived forms of collections. */
#include "coding_rows.h"
#include "foundation/collections/table_classes.h"
#include "foundation/values/data.h"

OBJCRT_DECLARE_CLASS(NSMutableOrderedSet);

#define OBJECTS_KEY OBJCRT_STRING("NS.objects")
#define KEYS_KEY OBJCRT_STRING("NS.keys")

static id numbered_key(const char *prefix, size_t index)
{
    return objc_autorelease(objcrt_string_new_format("%s%zu", prefix, index));
}

/* In a keyed archive members go as one list, if the class has a key for that. Otherwise each has a
 * key of its own, or they follow their count. */
static void put_members(id coder, id list_key, const char *prefix, const id *members, size_t count)
{
    if (list_key && archiver_put_members(coder, list_key, members, count))
        return;
    if (!coder_is_keyed(coder, nil, NULL))
        coder_put_integer(coder, nil, (int64_t)count);
    for (size_t i = 0; i < count; i++)
        coder_put(coder, numbered_key(prefix, i), members[i]);
}

/* An array; nil after a failure. */
static id get_members(id coder, id list_key, const char *prefix)
{
    bool is_keyed = coder_is_keyed(coder, nil, NULL);
    id listed = list_key ? unarchiver_get_members(coder, list_key) : nil;
    if (listed)
        return listed;
    LIST(members);
    for (int64_t i = 0, count = is_keyed ? INT64_MAX : coder_get_integer(coder, nil); i < count;
         i++) {
        id key = numbered_key(prefix, i);
        if (is_keyed && !SEND(BOOL, coder, "containsValueForKey:", key))
            break;
        id member = is_keyed ? SEND(id, coder, "decodeObjectForKey:", key)
                             : SEND(id, coder, "decodeObject");
        if (!member)
            return coder_fail(coder, "member %ld of a collection was decoded as nil", i);
        list_add(&members, member);
    }
    return coder_has_failed(coder) ? nil : array_from_list(members);
}

static void encode_members(id self, id coder, id list_key)
{
    OBJCRT_ITEMS(members, self);
    put_members(coder, list_key, "NS.object.", members.at, members.count);
}

static void collection_encode(id self, SEL cmd, id coder)
{
    encode_members(self, coder, OBJECTS_KEY);
}

static void ordered_set_encode(id self, SEL cmd, id coder)
{
    encode_members(self, coder, nil);
}

static id collection_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    id members = get_members(coder, OBJECTS_KEY, "NS.object.");
    return members ? SEND(id, take(&consumed), "initWithArray:", members) : nil;
}

static void dictionary_encode(id self, SEL cmd, id coder)
{
    ENTRIES(keys, values, self);
    put_members(coder, KEYS_KEY, "NS.key.", list_objects(keys), vector_count(keys));
    put_members(coder, OBJECTS_KEY, "NS.object.", list_objects(values), vector_count(values));
}

static id dictionary_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    id keys = get_members(coder, KEYS_KEY, "NS.key.");
    id values = keys ? get_members(coder, OBJECTS_KEY, "NS.object.") : nil;
    if (!values || SEND(NSUInteger, keys, "count") != SEND(NSUInteger, values, "count"))
        return coder_fail(coder, "a dictionary has not as many keys as values");
    return SEND(id, take(&consumed), "initWithObjects:forKeys:", values, keys);
}

static void counted_set_encode(id self, SEL cmd, id coder)
{
    OBJCRT_ITEMS(members, self);
    coder_put_integer(coder, OBJCRT_STRING("NS.count"), (int64_t)members.count);
    for (size_t i = 0; i < members.count; i++) {
        coder_put(coder, numbered_key("NS.object", i), members.at[i]);
        coder_put_integer(coder, numbered_key("NS.count", i),
                          SEND(int64_t, self, "countForObject:", members.at[i]));
    }
}

static id counted_set_decode(id self, SEL cmd, id coder)
{
    OBJCRT_OWNED id set = SEND(id, self, "init");
    bool is_keyed = coder_is_keyed(coder, set, cmd);
    for (int64_t i = 0, count = coder_get_integer(coder, OBJCRT_STRING("NS.count")); i < count;
         i++) {
        id member = is_keyed ? SEND(id, coder, "decodeObjectForKey:", numbered_key("NS.object", i))
                             : SEND(id, coder, "decodeObject");
        int64_t times = coder_get_integer(coder, numbered_key("NS.count", i));
        if (!member || times < 1 || times > MAX_LENGTH)
            return coder_fail(coder, "member %ld of a counted set is nil, or has a bad count", i);
        table_tally(TABLE(set), member, times);
    }
    return take(&set);
}

DEFINE_CODING(NSArray, collection_encode, collection_decode);
DEFINE_CODING(NSSet, collection_encode, collection_decode);
DEFINE_CODING(NSOrderedSet, ordered_set_encode, collection_decode);
DEFINE_CODING(NSDictionary, dictionary_encode, dictionary_decode);
DEFINE_CODING(NSCountedSet, counted_set_encode, counted_set_decode);
DEFINE_CLASS_FOR_CODER(NSArray);
DEFINE_CLASS_FOR_CODER(NSMutableArray);
DEFINE_CLASS_FOR_CODER(NSSet);
DEFINE_CLASS_FOR_CODER(NSMutableSet);
DEFINE_CLASS_FOR_CODER(NSCountedSet);
DEFINE_CLASS_FOR_CODER(NSOrderedSet);
DEFINE_CLASS_FOR_CODER(NSMutableOrderedSet);
DEFINE_CLASS_FOR_CODER(NSDictionary);
DEFINE_CLASS_FOR_CODER(NSMutableDictionary);

/* An index set goes as its one range, or as data that has each range's location and length. Those
 * take seven bits to a byte, low bits first, and the top bit says that more follow. */

static NSRange range_from(id set, NSUInteger location)
{
    NSUInteger length = 1, step = 1;
    for (bool is_growing = true; step; step = is_growing ? step * 2 : step / 2) {
        bool fits =
            step <= NSNotFound - location - length &&
            SEND(BOOL, set, "containsIndexesInRange:", NSMakeRange(location + length, step));
        length += fits ? step : 0;
        is_growing &= fits;
    }
    return NSMakeRange(location, length);
}

static void add_packed(struct vector **bytes, uint64_t value)
{
    do {
        *(uint8_t *)vector_extend(bytes, 1, 1) = (value & 0x7f) | (value > 0x7f ? 0x80 : 0);
    } while (value >>= 7);
}

/* Too large for an index, if the bytes run out. */
static uint64_t next_packed(const struct bytes *bytes, size_t *index)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 63 && *index < bytes->length; shift += 7) {
        uint8_t byte = bytes->at[(*index)++];
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return UINT64_MAX;
}

static void index_set_encode(id self, SEL cmd, id coder)
{
    VECTOR(packed);
    NSRange range = {0, 0};
    int64_t count = 0;
    for (NSUInteger next;
         (next = SEND(NSUInteger, self, "indexGreaterThanOrEqualToIndex:", NSMaxRange(range))) !=
         (NSUInteger)NSNotFound;
         count++) {
        range = range_from(self, next);
        add_packed(&packed, range.location);
        add_packed(&packed, range.length);
    }
    coder_put_integer(coder, OBJCRT_STRING("NSRangeCount"), count);
    if (count == 1) {
        coder_put_integer(coder, OBJCRT_STRING("NSLocation"), (int64_t)range.location);
        coder_put_integer(coder, OBJCRT_STRING("NSLength"), (int64_t)range.length);
    } else if (count) {
        coder_put(coder, OBJCRT_STRING("NSRangeData"), data_from_vector(packed));
    }
}

static id index_set_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    int64_t count = coder_get_integer(coder, OBJCRT_STRING("NSRangeCount"));
    id data =
        count > 1 ? coder_get(coder, OBJCRT_STRING("NSRangeData"), OBJCRT_CLASS(NSData)) : nil;
    BYTES(packed, data ? data : data_from_vector(NULL));
    OBJCRT_OWNED id indexes = objc_alloc_init(OBJCRT_CLASS(NSMutableIndexSet));
    size_t done = 0;
    for (uint64_t i = 0, end = 0; (int64_t)i < count; i++) {
        uint64_t location = count == 1
                                ? (uint64_t)coder_get_integer(coder, OBJCRT_STRING("NSLocation"))
                                : next_packed(&packed, &done);
        uint64_t length = count == 1 ? (uint64_t)coder_get_integer(coder, OBJCRT_STRING("NSLength"))
                                     : next_packed(&packed, &done);
        if (location < end || location >= NSNotFound || length > NSNotFound - location)
            return coder_fail(coder, "range %lu of an index set is missing or out of place", i);
        SEND(void, indexes, "addIndexesInRange:", NSMakeRange(location, length));
        end = location + length;
    }
    return SEND(id, take(&consumed), "initWithIndexSet:", indexes);
}

DEFINE_CODING(NSIndexSet, index_set_encode, index_set_decode);
DEFINE_CLASS_FOR_CODER(NSIndexSet);
DEFINE_CLASS_FOR_CODER(NSMutableIndexSet);

OBJCRT_DECLARE_CLASS(NSIndexPath);

static void index_path_encode(id self, SEL cmd, id coder)
{
    NSUInteger length = SEND(NSUInteger, self, "length");
    VECTOR(packed);
    for (NSUInteger i = 0; i < length; i++)
        add_packed(&packed, SEND(NSUInteger, self, "indexAtPosition:", i));
    coder_put_integer(coder, OBJCRT_STRING("NSIndexPathLength"), (int64_t)length);
    if (length == 1)
        coder_put_integer(coder, OBJCRT_STRING("NSIndexPathValue"),
                          SEND(int64_t, self, "indexAtPosition:", 0UL));
    else if (length)
        coder_put(coder, OBJCRT_STRING("NSIndexPathData"), data_from_vector(packed));
}

static id index_path_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    uint64_t length = (uint64_t)coder_get_integer(coder, OBJCRT_STRING("NSIndexPathLength"));
    id data =
        length > 1 ? coder_get(coder, OBJCRT_STRING("NSIndexPathData"), OBJCRT_CLASS(NSData)) : nil;
    BYTES(packed, data ? data : data_from_vector(NULL));
    VECTOR(indexes);
    for (size_t done = 0; vector_count(indexes) < length;) {
        uint64_t index = length == 1
                             ? (uint64_t)coder_get_integer(coder, OBJCRT_STRING("NSIndexPathValue"))
                             : next_packed(&packed, &done);
        if (index == UINT64_MAX && length > 1)
            return coder_fail(coder, "an index of an index path is missing or too large");
        vector_append(&indexes, sizeof index, &index, 1);
    }
    return SEND(id, take(&consumed), "initWithIndexes:length:", vector_elements(indexes), length);
}

DEFINE_CODING(NSIndexPath, index_path_encode, index_path_decode);
