/* data.c: NSData. */
#include "data.h"

#include "foundation/strings/text.h"
#include "foundation/support/holdings.h"
#include <Block.h>
#include <Foundation/NSData.h>

OBJCRT_DECLARE_CLASS(NSConcreteData);

struct data {
    Class isa;
    char *bytes; /* they follow the object, unless they were adopted */
    size_t length;
    id deallocator;
    void *block; /* to be freed */
};

static id data_new_taking(struct vector **bytes)
{
    vector_trim(bytes);
    struct data *data = (void *)instance_new(OBJCRT_CLASS(NSConcreteData), 0);
    data->bytes = vector_elements(*bytes);
    data->length = vector_count(*bytes);
    data->block = *bytes;
    *bytes = NULL;
    return (id)data;
}

id objcrt_data_new(const void *bytes, size_t length)
{
    if (length >= SHARED_BYTES) { /* which need not be zeroed first */
        VECTOR(run);
        vector_append(&run, 1, bytes, length);
        return data_new_taking(&run);
    }
    struct data *data = (void *)instance_new(OBJCRT_CLASS(NSConcreteData), length);
    data->length = length;
    if (length)
        data->bytes = memcpy(data + 1, bytes, length);
    return (id)data;
}

id data_taking_vector(struct vector **bytes)
{
    return vector_count(*bytes) < SHARED_BYTES ? data_from_vector(*bytes)
                                               : objc_autorelease(data_new_taking(bytes));
}

id data_new_adopting(void *bytes, size_t length)
{
    require_length(length);
    struct data *data = (void *)objcrt_data_new(NULL, 0);
    data->bytes = bytes;
    data->length = length;
    data->block = bytes;
    return (id)data;
}

bool data_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (object_getClass(object) != OBJCRT_CLASS(NSConcreteData) ||
        !((struct data *)object)->deallocator)
        return false;
    visit_one(((struct data *)object)->deallocator, "deallocator", visit, context);
    return true;
}

void bytes_open(struct bytes *bytes, id data, id self, SEL cmd)
{
    if (object_getClass(data) == OBJCRT_CLASS(NSConcreteMutableData)) {
        bytes->run = mutable_data_share(data);
    } else {
        require_family(self, cmd, data, OBJCRT_FAMILY_DATA);
        bytes->length = SEND(NSUInteger, data, "length");
        bytes->at = bytes->length ? SEND(const char *, data, "bytes") : "";
        require_pointer(data, OBJCRT_SEL("bytes"), bytes->at, "the result");
        if (object_getClass(data) == OBJCRT_CLASS(NSConcreteData))
            return;
        vector_append(&bytes->run, 1, bytes->at, bytes->length);
    }
    bytes->at = vector_elements(bytes->run);
    bytes->length = vector_count(bytes->run);
}

void objcrt_data_read(id data, void (*read)(const void *bytes, size_t length, void *context),
                      void *context)
{
    OBJCRT_CLEANUP(bytes_close) struct bytes contents = {0};
    bytes_open(&contents, data, nil, NULL);
    read(contents.at, contents.length, context);
}

id describe_bytes(const void *bytes, size_t length)
{
    enum { ALL_SHOWN = 24, FIRST_SHOWN = 16, LAST_SHOWN = 8, GROUP = 4 };
    bool is_long = length > ALL_SHOWN;
    VECTOR(hex);
    for (size_t i = 0; i < length; i++) {
        if (is_long && i == FIRST_SHOWN) {
            text_add_ascii(&hex, "... ");
            i = length - LAST_SHOWN;
        }
        uint8_t byte = ((const uint8_t *)bytes)[i];
        text_add_code_point(&hex, "0123456789abcdef"[byte >> 4]);
        text_add_code_point(&hex, "0123456789abcdef"[byte & 0xf]);
        if (is_long && (i < FIRST_SHOWN ? i + 1 : length - 1 - i) % GROUP == 0)
            text_add_ascii(&hex, " ");
    }
    OBJCRT_OWNED id digits = string_new(span_of_vector(hex));
    return objc_autorelease(
        objcrt_string_new_format("{length = %zu, bytes = 0x%@}", length, digits));
}

static id data_init_with_bytes(id self, SEL cmd, const void *bytes, NSUInteger length)
{
    CONSUME_SELF;
    require_bytes(self, cmd, bytes, length);
    OBJCRT_OWNED id data = objcrt_data_new(bytes, length);
    if (!objc_opt_isKindOfClass(self, OBJCRT_CLASS(NSMutableData)))
        return replace_receiver(self, cmd, data);
    consumed = SEND(id, take(&consumed), "initWithCapacity:", length);
    SEND(void, consumed, "setData:", data);
    return take(&consumed);
}

static id data_init_adopting(id self, SEL cmd, void *bytes, NSUInteger length, BOOL frees_bytes)
{
    if (object_getClass(self) != OBJCRT_CLASS(NSConcreteData)) {
        self = SEND(id, self, "initWithBytes:length:", (const void *)bytes, length);
        free(frees_bytes ? bytes : NULL);
        return self;
    }
    CONSUME_SELF;
    require_bytes(self, cmd, bytes, length);
    struct data *data = (void *)data_new_adopting(bytes, length);
    data->block = frees_bytes ? bytes : NULL;
    return (id)data;
}

static void give_back(id deallocator, void *bytes, size_t length)
{
    if (deallocator)
        OBJCRT_CAST(void (*)(id, void *, NSUInteger), block_function(nil, NULL, deallocator))
    (deallocator, bytes, length);
}

static id data_init_with_deallocator(id self, SEL cmd, void *bytes, NSUInteger length, id block)
{
    bool keeps_bytes = object_getClass(self) == OBJCRT_CLASS(NSConcreteData);
    OBJCRT_OWNED id data = data_init_adopting(self, cmd, bytes, length, NO);
    if (keeps_bytes)
        ((struct data *)data)->deallocator = _Block_copy(block);
    else
        give_back(block, bytes, length);
    return take(&data);
}

id data_init_or_fail(id self, SEL cmd, id data)
{
    CONSUME_SELF;
    if (!data || object_getClass(self) == OBJCRT_CLASS(NSConcreteData))
        return SEND(id, data, "copy");
    return SEND(id, take(&consumed), "initWithData:", data);
}

static id data_init_owning(id self, SEL cmd, void *bytes, NSUInteger length)
{
    return data_init_adopting(self, cmd, bytes, length, YES);
}

static id data_init_with_data(id self, SEL cmd, id other)
{
    CONSUME_SELF;
    BYTES(contents, other ? other : objc_autorelease(objcrt_data_new(NULL, 0)));
    return SEND(id, take(&consumed), "initWithBytes:length:", contents.at, contents.length);
}

static void data_get_range(id self, SEL cmd, void *buffer, NSRange range)
{
    BYTES(contents, self);
    require_range(self, cmd, range, contents.length);
    require_bytes(self, cmd, buffer, range.length);
    if (range.length)
        memcpy(buffer, contents.at + range.location, range.length);
}

static void data_get_bytes(id self, SEL cmd, void *buffer, NSUInteger length)
{
    data_get_range(self, cmd, buffer,
                   NSMakeRange(0, MIN(length, SEND(NSUInteger, self, "length"))));
}

static void data_get_all(id self, SEL cmd, void *buffer)
{
    data_get_bytes(self, cmd, buffer, NSUIntegerMax);
}

static void reverse(char *out, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        out[i] = bytes[length - 1 - i];
}

/* memmem takes linear time but goes only forward, so it is given reversed copies, of a stretch at
 * the end that doubles until it has a match. */
static const char *find_last(const char *bytes, size_t length, const struct bytes *part)
{
    for (size_t stretch = 2 * part->length + 64;; stretch *= 2) {
        size_t size = MIN(stretch, length);
        FREED char *copies = allocate(size + part->length, 1);
        reverse(copies, bytes + length - size, size);
        reverse(copies + size, part->at, part->length);
        const char *found = memmem(copies, size, copies + size, part->length);
        if (found || size == length)
            return found ? bytes + length - (found - copies) - part->length : NULL;
    }
}

static NSRange data_find(id self, SEL cmd, id wanted, NSDataSearchOptions options, NSRange range)
{
    BYTES(whole, self);
    BYTES(part, wanted);
    require_range(self, cmd, range, whole.length);
    if (part.length == 0 || part.length > range.length)
        return NSMakeRange(NSNotFound, 0);
    bool is_backwards = options & NSDataSearchBackwards;
    if (options & NSDataSearchAnchored)
        range = NSMakeRange(is_backwards ? NSMaxRange(range) - part.length : range.location,
                            part.length);
    const char *start = whole.at + range.location;
    const char *found = is_backwards ? find_last(start, range.length, &part)
                                     : memmem(start, range.length, part.at, part.length);
    return found ? NSMakeRange(found - whole.at, part.length) : NSMakeRange(NSNotFound, 0);
}

static void data_enumerate(id self, SEL cmd, id block)
{
    IMP visit = block_function(self, cmd, block);
    BYTES(contents, self);
    if (contents.length)
        OBJCRT_CAST(void (*)(id, const void *, NSRange, BOOL *), visit)
    (block, contents.at, NSMakeRange(0, contents.length), &(BOOL){NO});
}

static id data_subdata(id self, SEL cmd, NSRange range)
{
    BYTES(contents, self);
    require_range(self, cmd, range, contents.length);
    return objc_autorelease(objcrt_data_new(contents.at + range.location, range.length));
}

static BOOL data_is_equal(id self, SEL cmd, id other)
{
    if (!is_in_family(other, OBJCRT_FAMILY_DATA))
        return NO;
    BYTES(a, self);
    BYTES(b, other);
    return (BOOL)(a.length == b.length && memcmp(a.at, b.at, a.length) == 0);
}

static NSUInteger data_hash(id self, SEL cmd)
{
    BYTES(contents, self);
    return hash_bytes(contents.at, contents.length);
}

static id data_description(id self, SEL cmd)
{
    BYTES(contents, self);
    return describe_bytes(contents.at, contents.length);
}

static id data_copy(id self, SEL cmd, NSZone *zone)
{
    BYTES(contents, self);
    return objcrt_data_new(contents.at, contents.length);
}

static id data_mutable_copy(id self, SEL cmd, NSZone *zone)
{
    return data_init_with_data(objc_alloc(OBJCRT_CLASS(NSMutableData)), cmd, self);
}

DEFINE_CLUSTER_ALLOC(data_alloc, NSData, NSConcreteData)
DEFINE_FACTORY(data_empty, "init")
DEFINE_FACTORY(data_with_data, "initWithData:")
DEFINE_FACTORY(data_with_bytes, "initWithBytes:length:")
DEFINE_FACTORY(data_owning, "initWithBytesNoCopy:length:")
DEFINE_FACTORY(data_adopting, "initWithBytesNoCopy:length:freeWhenDone:")

OBJCRT_DEFINE_CLASS(NSData, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("length", "Q@:", abstract_method),
         METHOD("bytes", "r^v@:", abstract_method),
         METHOD("initWithData:", "@@:@", data_init_with_data),
         METHOD("initWithBytes:length:", "@@:r^vQ", data_init_with_bytes, .buffer = {2, LENGTH_IN(3)}),
         METHOD("initWithBytesNoCopy:length:", "@@:^vQ", data_init_owning, .buffer = {2, LENGTH_IN(3)}, .adopts = ARG(2)),
         METHOD("initWithBytesNoCopy:length:freeWhenDone:", "@@:^vQc", data_init_adopting, .buffer = {2, LENGTH_IN(3)}, .adopts = ARG(2)),
         METHOD("initWithBytesNoCopy:length:deallocator:", "@@:^vQ@?<v@?^vQ>", data_init_with_deallocator, .buffer = {2, LENGTH_IN(3)}, .adopts = ARG(2)),
         METHOD("rangeOfData:options:range:", RANGE_TYPE "@:@Q" RANGE_TYPE, data_find),
         METHOD("enumerateByteRangesUsingBlock:", "v@:@?<v@?r^v" RANGE_TYPE "^c>", data_enumerate),
         METHOD("getBytes:", "v@:^v", data_get_all, .raw = ARG(2)),
         METHOD("getBytes:length:", "v@:^vQ", data_get_bytes, .buffer = {2, LENGTH_IN(3)}),
         METHOD("getBytes:range:", "v@:^v" RANGE_TYPE, data_get_range, .buffer = {2, RANGE_IN(3)}),
         METHOD("subdataWithRange:", "@@:" RANGE_TYPE, data_subdata),
         METHOD("isEqual:", "c@:@", data_is_equal, .borrows = ARG(2)),
         METHOD("isEqualToData:", "c@:@", data_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", data_hash),
         METHOD("description", "@@:", data_description),
         COPY_METHOD(data_copy),
         MUTABLE_COPY_METHOD(data_mutable_copy)),
     .properties = OBJCRT_PROPERTIES({"length", "TQ,R"}, {"bytes", "Tr^v,R"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, MUTABLE_COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(data_alloc),
         METHOD("data", "@@:", data_empty),
         METHOD("dataWithData:", "@@:@", data_with_data),
         METHOD("dataWithBytes:length:", "@@:r^vQ", data_with_bytes, .buffer = {2, LENGTH_IN(3)}),
         METHOD("dataWithBytesNoCopy:length:", "@@:^vQ", data_owning, .buffer = {2, LENGTH_IN(3)}, .adopts = ARG(2)),
         METHOD("dataWithBytesNoCopy:length:freeWhenDone:", "@@:^vQc", data_adopting, .buffer = {2, LENGTH_IN(3)}, .adopts = ARG(2)))));

static NSUInteger concrete_length(id self, SEL cmd)
{
    return ((struct data *)self)->length;
}

static const void *concrete_bytes(id self, SEL cmd)
{
    return ((struct data *)self)->bytes;
}

static void concrete_dealloc(id self, SEL cmd)
{
    struct data *data = (void *)self;
    OBJCRT_OWNED id deallocator = data->deallocator;
    give_back(deallocator, data->bytes, data->length);
    free(data->block);
    instance_finish(self);
}

OBJCRT_DEFINE_CLASS(NSConcreteData, NSData, sizeof(struct data),
    (.methods = OBJCRT_METHODS(
         METHOD("length", "Q@:", concrete_length, .leaf = true),
         METHOD("bytes", "r^v@:", concrete_bytes, .leaf = true),
         METHOD("dealloc", "v@:", concrete_dealloc),
         COPY_METHOD(method_retained_self))),
    ());
