/* index_path.c: NSIndexPath.
 *
 * A short path of small indexes is tagged. The payload's low three bits are its length, and the
 * rest is shared equally among the indexes, the first one lowest. */
#include "foundation/strings/text.h"

OBJCRT_DECLARE_CLASS(NSIndexPath);

enum { LENGTH_BITS = 3, INDEX_BITS = 57, MAX_TAGGED = 4, MAX_ON_STACK = 16 };

struct index_path {
    Class isa;
    size_t length;
    NSUInteger *indexes; /* they follow the object, but for a subclass's */
    bool is_set, frees_indexes;
};

/* Declares `name` and `name_length`, which last as long as the path and the scope. */
#define INDEXES(name, path)                                                                        \
    NSUInteger name##_unpacked[MAX_TAGGED];                                                        \
    size_t name##_length;                                                                          \
    const NSUInteger *name = indexes_of((path), name##_unpacked, &name##_length)

static inline const NSUInteger *indexes_of(id self, NSUInteger *unpacked, size_t *length)
{
    if (!_objc_isTaggedPointer(self)) {
        *length = __atomic_load_n(&((struct index_path *)self)->length, __ATOMIC_ACQUIRE);
        return *length ? ((struct index_path *)self)->indexes : unpacked;
    }
    uintptr_t payload = _objc_getTaggedPointerValue(self);
    *length = MIN(payload & ((1 << LENGTH_BITS) - 1), (size_t)MAX_TAGGED);
    for (size_t i = 0; i < *length; i++) {
        size_t bits = INDEX_BITS / *length;
        unpacked[i] = payload >> (LENGTH_BITS + i * bits) & ((1UL << bits) - 1);
    }
    return unpacked;
}

static id tagged_path(const NSUInteger *indexes, size_t length)
{
    if (length > MAX_TAGGED || !_objc_taggedPointersEnabled())
        return nil;
    uintptr_t payload = length;
    for (size_t i = 0; i < length; i++) {
        size_t bits = INDEX_BITS / length;
        if (indexes[i] >> bits)
            return nil;
        payload |= indexes[i] << (LENGTH_BITS + i * bits);
    }
    return _objc_makeTaggedPointer(OBJC_TAG_NSIndexPath, payload);
}

static id path_new(const NSUInteger *indexes, size_t length)
{
    id tagged = tagged_path(indexes, length);
    if (tagged)
        return tagged;
    require_length(length);
    struct index_path *path =
        (void *)instance_new(OBJCRT_CLASS(NSIndexPath), length * sizeof(NSUInteger));
    path->indexes = length ? memcpy(path + 1, indexes, length * sizeof(NSUInteger)) : NULL;
    path->length = length;
    path->is_set = true;
    return (id)path;
}

static id path_init_with_indexes(id self, SEL cmd, const NSUInteger *indexes, NSUInteger length)
{
    CONSUME_SELF;
    require_length(length);
    if (length)
        require_pointer(self, cmd, indexes, "the indexes");
    struct index_path *path = (void *)self;
    if (object_getClass(self) == OBJCRT_CLASS(NSIndexPath) ||
        __atomic_exchange_n(&path->is_set, true, __ATOMIC_RELAXED))
        return path_new(indexes, length);
    path->indexes = allocate(length, sizeof(NSUInteger));
    path->frees_indexes = true;
    if (length)
        memcpy(path->indexes, indexes, length * sizeof(NSUInteger));
    __atomic_store_n(&path->length, length, __ATOMIC_RELEASE);
    return take(&consumed);
}

static id path_init_with_index(id self, SEL cmd, NSUInteger index)
{
    return SEND(id, self, "initWithIndexes:length:", &index, 1UL);
}

static id path_with_indexes(id cls, SEL cmd, const NSUInteger *indexes, NSUInteger length)
{
    if ((Class)cls == OBJCRT_CLASS(NSIndexPath) && indexes)
        return objc_autorelease(path_new(indexes, length));
    return objc_autorelease(
        SEND(id, objc_alloc((Class)cls), "initWithIndexes:length:", indexes, length));
}

static id path_with_index(id cls, SEL cmd, NSUInteger index)
{
    return path_with_indexes(cls, cmd, &index, 1);
}

static void path_dealloc(id self, SEL cmd)
{
    if (_objc_isTaggedPointer(self))
        return;
    if (((struct index_path *)self)->frees_indexes)
        free(((struct index_path *)self)->indexes);
    instance_finish(self);
}

static NSUInteger path_length(id self, SEL cmd)
{
    INDEXES(indexes, self);
    (void)indexes;
    return indexes_length;
}

static NSUInteger path_index(id self, SEL cmd, NSUInteger position)
{
    INDEXES(indexes, self);
    return position < indexes_length ? indexes[position] : NSNotFound;
}

static void path_get_range(id self, SEL cmd, NSUInteger *buffer, NSRange range)
{
    INDEXES(indexes, self);
    require_range(self, cmd, range, indexes_length);
    if (range.length == 0)
        return;
    require_pointer(self, cmd, buffer, "the buffer");
    memcpy(buffer, indexes + range.location, range.length * sizeof(NSUInteger));
}

static void path_get_all(id self, SEL cmd, NSUInteger *buffer)
{
    path_get_range(self, cmd, buffer, NSMakeRange(0, path_length(self, cmd)));
}

static id path_adding(id self, SEL cmd, NSUInteger index)
{
    size_t length = path_length(self, cmd);
    NSUInteger small[MAX_ON_STACK];
    FREED NSUInteger *large = length < MAX_ON_STACK ? NULL : allocate(length + 1, sizeof index);
    NSUInteger *longer = large ? large : small;
    path_get_range(self, cmd, longer, NSMakeRange(0, length));
    longer[length] = index;
    return objc_autorelease(path_new(longer, length + 1));
}

static id path_removing(id self, SEL cmd)
{
    INDEXES(indexes, self);
    return objc_autorelease(path_new(indexes, indexes_length - (indexes_length != 0)));
}

static NSComparisonResult path_compare(id self, SEL cmd, id other)
{
    INDEXES(mine, self);
    INDEXES(theirs, expect_instance(other, OBJCRT_CLASS(NSIndexPath), "-[NSIndexPath compare:]"));
    for (size_t i = 0; i < mine_length && i < theirs_length; i++) {
        if (mine[i] != theirs[i])
            return mine[i] < theirs[i] ? NSOrderedAscending : NSOrderedDescending;
    }
    return (mine_length > theirs_length) - (mine_length < theirs_length);
}

static BOOL path_is_equal(id self, SEL cmd, id other)
{
    return self == other || (is_instance_of(other, OBJCRT_CLASS(NSIndexPath)) &&
                             path_compare(self, cmd, other) == NSOrderedSame);
}

static NSUInteger path_hash(id self, SEL cmd)
{
    INDEXES(indexes, self);
    return hash_bytes(indexes, indexes_length * sizeof(NSUInteger));
}

static id path_description(id self, SEL cmd)
{
    INDEXES(indexes, self);
    VECTOR(text);
    for (size_t i = 0; i < indexes_length; i++) {
        OBJCRT_OWNED id part = objcrt_string_new_format(i ? " - %lu" : "%lu", indexes[i]);
        text_add_description(&text, part);
    }
    return objc_autorelease(objcrt_string_new_format("<%s: %p> {length = %zu, path = %@}",
                                                     object_getClassName(self), self,
                                                     indexes_length, string_from_vector(text)));
}

static void path_load(id cls, SEL cmd)
{
    if (_objc_taggedPointersEnabled())
        _objc_registerTaggedPointerClass(OBJC_TAG_NSIndexPath, OBJCRT_CLASS(NSIndexPath));
}

OBJCRT_DEFINE_CLASS(NSIndexPath, NSObject, sizeof(struct index_path),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithIndex:", "@@:Q", path_init_with_index),
         METHOD("initWithIndexes:length:", "@@:r^QQ", path_init_with_indexes, .buffer = {2, LENGTH_IN(3)}),
         METHOD("dealloc", "v@:", path_dealloc),
         METHOD("length", "Q@:", path_length, .leaf = true),
         METHOD("indexAtPosition:", "Q@:Q", path_index, .leaf = true),
         METHOD("getIndexes:", "v@:^Q", path_get_all, .raw = ARG(2), .leaf = true),
         METHOD("getIndexes:range:", "v@:^Q" RANGE_TYPE, path_get_range, .buffer = {2, RANGE_IN(3)}, .leaf = true),
         METHOD("indexPathByAddingIndex:", "@@:Q", path_adding),
         METHOD("indexPathByRemovingLastIndex", "@@:", path_removing),
         METHOD("compare:", "q@:@", path_compare, .leaf = true),
         METHOD("isEqual:", "c@:@", path_is_equal, .borrows = ARG(2), .leaf = true),
         METHOD("hash", "Q@:", path_hash, .leaf = true),
         METHOD("description", "@@:", path_description),
         COPY_METHOD(method_retained_self)),
     .properties = OBJCRT_PROPERTIES({"length", "TQ,R"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         METHOD("load", "v@:", path_load),
         METHOD("indexPathWithIndex:", "@@:Q", path_with_index),
         METHOD("indexPathWithIndexes:length:", "@@:r^QQ", path_with_indexes, .buffer = {2, LENGTH_IN(3)}))));
OBJCRT_NONLAZY_CLASS(NSIndexPath);
