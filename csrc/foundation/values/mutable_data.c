/* mutable_data.c: NSMutableData, and its concrete class. */
#include "data.h"

#include <objcrt/data_loan.h>

struct mutable_data {
    Class isa;
    objcrt_lock lock;
    uint32_t loans; /* of this run; while there are any, it is written to although it is shared */
    struct vector *run;
};

struct vector *mutable_data_share(id self)
{
    struct mutable_data *data = (void *)self;
    GUARD(&data->lock);
    return vector_share(data->run);
}

static void prepare_to_write_locked(struct mutable_data *data)
{
    if (!data->loans)
        vector_unshare(&data->run);
}

static void *splice_locked(struct mutable_data *data, NSRange range, size_t length)
{
    if (data->loans && length == range.length)
        return (char *)vector_elements(data->run) + range.location;
    vector_unshare(&data->run);
    data->loans = 0;
    return vector_splice(&data->run, 1, range, length);
}

void objcrt_data_lend(id self, objcrt_data_loan *loan)
{
    loan->data = objc_retain(self);
    struct bytes contents = {0};
    if (is_instance_of(self, OBJCRT_CLASS(NSConcreteMutableData))) {
        struct mutable_data *data = (void *)self;
        GUARD(&data->lock);
        prepare_to_write_locked(data);
        data->loans += data->run != NULL;
        contents = (struct bytes){vector_elements(data->run), vector_count(data->run),
                                  vector_share(data->run)};
        loan->is_writable = true;
    } else {
        bytes_open(&contents, self, nil, NULL);
    }
    loan->bytes = (void *)contents.at;
    loan->length = contents.length;
    loan->storage = contents.run;
}

void objcrt_data_return(objcrt_data_loan *loan)
{
    struct vector *run = loan->storage;
    if (loan->is_writable && run) {
        struct mutable_data *data = (void *)loan->data;
        GUARD(&data->lock);
        data->loans -= data->run == run;
    }
    vector_drop(&run);
}

static NSUInteger concrete_length(id self, SEL cmd)
{
    struct mutable_data *data = (void *)self;
    GUARD(&data->lock);
    return vector_count(data->run);
}

static void *concrete_bytes(id self, SEL cmd)
{
    struct mutable_data *data = (void *)self;
    GUARD(&data->lock);
    prepare_to_write_locked(data);
    return vector_elements(data->run);
}

/* Null bytes stand for zeros. */
static void fill(void *place, const void *bytes, size_t length)
{
    if (bytes)
        memcpy(place, bytes, length);
    else
        memset(place, 0, length);
}

static void concrete_set_length(id self, SEL cmd, NSUInteger length)
{
    struct mutable_data *data = (void *)self;
    GUARD(&data->lock);
    size_t old = vector_count(data->run), kept = MIN(old, length);
    fill(splice_locked(data, NSMakeRange(kept, old - kept), length - kept), NULL, length - kept);
}

/* As on Apple, the range may run past the end, so long as it starts inside. */
static NSRange clipped(id self, SEL cmd, NSRange range, size_t length)
{
    if (range.location > length)
        require_range(self, cmd, range, length);
    return NSMakeRange(range.location, MIN(range.length, length - range.location));
}

static void subclass_replace(id self, SEL cmd, NSRange range, const void *bytes, size_t length)
{
    BYTES(old, self);
    range = clipped(self, cmd, range, old.length);
    size_t after = old.length - NSMaxRange(range);
    SEND(void, self, "setLength:", range.location + length + after);
    char *contents = SEND(char *, self, "mutableBytes");
    if (length + after == 0)
        return;
    require_pointer(self, OBJCRT_SEL("mutableBytes"), contents, "the result");
    fill(contents + range.location, bytes, length);
    fill(contents + range.location + length, old.at + NSMaxRange(range), after);
}

static void mutable_replace(id self, SEL cmd, NSRange range, const void *bytes, NSUInteger length)
{
    require_length(length);
    VECTOR(copy); /* the bytes may be this object's own */
    if (bytes)
        vector_append(&copy, 1, bytes, length);
    bytes = bytes ? vector_elements(copy) : NULL;
    if (!is_instance_of(self, OBJCRT_CLASS(NSConcreteMutableData))) {
        subclass_replace(self, cmd, range, bytes, length);
        return;
    }
    struct mutable_data *data = (void *)self;
    GUARD(&data->lock);
    range = clipped(self, cmd, range, vector_count(data->run));
    fill(splice_locked(data, range, length), bytes, length);
}

static void concrete_dealloc(id self, SEL cmd)
{
    vector_drop(&((struct mutable_data *)self)->run);
    instance_finish(self);
}

static void mutable_overwrite(id self, SEL cmd, NSRange range, const void *bytes)
{
    require_bytes(self, cmd, bytes, range.length);
    mutable_replace(self, cmd, range, bytes, range.length);
}

static void mutable_reset(id self, SEL cmd, NSRange range)
{
    mutable_replace(self, cmd, range, NULL, range.length);
}

/* Returns false if the bytes are the object's own, which growing would move. */
OBJCRT_INLINE bool append_directly(struct mutable_data *data, const void *bytes, size_t length)
{
    GUARD(&data->lock);
    if ((uintptr_t)bytes - (uintptr_t)vector_elements(data->run) < vector_count(data->run))
        return false;
    vector_unshare(&data->run);
    vector_append(&data->run, 1, bytes, length);
    return true;
}

static void mutable_append_bytes(id self, SEL cmd, const void *bytes, NSUInteger length)
{
    require_bytes(self, cmd, bytes, length);
    if (real_class(self) == OBJCRT_CLASS(NSConcreteMutableData) &&
        append_directly((struct mutable_data *)self, bytes, length))
        return;
    mutable_replace(self, cmd, NSMakeRange(SEND(NSUInteger, self, "length"), 0), bytes, length);
}

static void mutable_grow(id self, SEL cmd, NSUInteger extra)
{
    mutable_replace(self, cmd, NSMakeRange(SEND(NSUInteger, self, "length"), 0), NULL, extra);
}

static void mutable_append_data(id self, SEL cmd, id other)
{
    if (!other)
        return;
    BYTES(contents, other);
    mutable_append_bytes(self, cmd, contents.at, contents.length);
}

static void mutable_set_data(id self, SEL cmd, id other)
{
    BYTES(contents, other);
    mutable_replace(self, cmd, NSMakeRange(0, NSUIntegerMax), contents.at, contents.length);
}

static id mutable_init_with_length(id self, SEL cmd, NSUInteger length)
{
    OBJCRT_OWNED id data = SEND(id, self, "initWithCapacity:", length);
    SEND(void, data, "setLength:", length);
    return take(&data);
}

DEFINE_CLUSTER_ALLOC(mutable_alloc, NSMutableData, NSConcreteMutableData)
DEFINE_FACTORY(mutable_with_capacity, "initWithCapacity:")
DEFINE_FACTORY(mutable_with_length, "initWithLength:")

OBJCRT_DEFINE_CLASS(NSMutableData, NSData, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("mutableBytes", "^v@:", abstract_method),
         METHOD("setLength:", "v@:Q", abstract_method),
         METHOD("initWithCapacity:", "@@:Q", method_self, .leaf = true),
         METHOD("initWithLength:", "@@:Q", mutable_init_with_length),
         METHOD("setData:", "v@:@", mutable_set_data),
         METHOD("appendData:", "v@:@", mutable_append_data),
         METHOD("appendBytes:length:", "v@:r^vQ", mutable_append_bytes, .buffer = {2, LENGTH_IN(3)}),
         METHOD("increaseLengthBy:", "v@:Q", mutable_grow),
         METHOD("resetBytesInRange:", "v@:" RANGE_TYPE, mutable_reset),
         METHOD("replaceBytesInRange:withBytes:", "v@:" RANGE_TYPE "r^v", mutable_overwrite, .buffer = {3, RANGE_IN(2)}),
         METHOD("replaceBytesInRange:withBytes:length:", "v@:" RANGE_TYPE "r^vQ", mutable_replace, .buffer = {3, LENGTH_IN(4)}, .nullable = ARG(3))),
     .properties = OBJCRT_PROPERTIES({"length", "TQ"}, {"mutableBytes", "T^v,R"})),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(mutable_alloc),
         METHOD("dataWithCapacity:", "@@:Q", mutable_with_capacity),
         METHOD("dataWithLength:", "@@:Q", mutable_with_length))));

OBJCRT_DEFINE_CLASS(NSConcreteMutableData, NSMutableData, sizeof(struct mutable_data),
    (.methods = OBJCRT_METHODS(
         METHOD("length", "Q@:", concrete_length, .leaf = true),
         METHOD("bytes", "r^v@:", concrete_bytes, .leaf = true),
         METHOD("mutableBytes", "^v@:", concrete_bytes, .leaf = true),
         METHOD("setLength:", "v@:Q", concrete_set_length, .leaf = true),
         METHOD("dealloc", "v@:", concrete_dealloc))),
    ());
