/* data.c: dispatch_data, a list of regions of shared buffers. */
#include "queue.h"

#include "foundation/concurrency/holdings.h"
#include <sys/mman.h>

OBJCRT_DECLARE_CLASS(OS_dispatch_data);
OBJCRT_DECLARE_CLASS(OS_dispatch_data_empty);
OBJCRT_DECLARE_CLASS(OS_dispatch_buffer);

/* The destructors that are known by their address. Called as blocks, they do nothing. */

static struct Block_descriptor_1 marker_descriptor = {0, sizeof(struct Block_layout)};

static void do_nothing(void *block, ...) {}

static struct Block_layout markers[] = {
    [0 ... 1] = {_NSConcreteGlobalBlock, BLOCK_IS_GLOBAL, 0, do_nothing, &marker_descriptor}};

const dispatch_block_t _dispatch_data_destructor_free = &markers[0];
const dispatch_block_t _dispatch_data_destructor_munmap = &markers[1];

/* Buffers. One with no destructor has its bytes within it. */

struct buffer {
    struct dispatch_object object; /* the target is where the destructor runs */
    void *destructor;
    void *bytes;
    size_t size;
};

static void buffer_dealloc(struct buffer *self, SEL cmd)
{
    if (self->destructor == DISPATCH_DATA_DESTRUCTOR_FREE)
        free(self->bytes);
    else if (self->destructor == DISPATCH_DATA_DESTRUCTOR_MUNMAP)
        munmap(self->bytes, self->size);
    else if (self->destructor != NULL)
        dispatch_async(target_of(&self->object), self->destructor);
    _Block_release(self->destructor);
    dispatch_object_finish(&self->object);
}

/* Data. */

struct region {
    id buffer; /* owned */
    const char *bytes;
    size_t size;
};

struct dispatch_data_s {
    Class isa;
    size_t size, count;
    dispatch_data_t flat; /* made on demand, atomically, for -bytes */
    struct region regions[];
};

static struct dispatch_data_s empty = {.isa = OBJCRT_CLASS(OS_dispatch_data_empty)};
const dispatch_data_t dispatch_data_empty = &empty;

static dispatch_data_t expect_data(dispatch_data_t data, const char *caller)
{
    return expect_dispatch(data, OBJCRT_CLASS(OS_dispatch_data), caller);
}

static dispatch_data_t data_new(size_t most_regions)
{
    return (dispatch_data_t)instance_new(OBJCRT_CLASS(OS_dispatch_data),
                                         most_regions * sizeof(struct region));
}

static dispatch_data_t add_region(dispatch_data_t data, struct region region)
{
    objc_retain(region.buffer);
    data->regions[data->count++] = region;
    data->size += region.size;
    return data;
}

static dispatch_data_t data_new_unfilled(size_t size, char **bytes)
{
    OBJCRT_OWNED id buffer = instance_new(OBJCRT_CLASS(OS_dispatch_buffer), size);
    *bytes = (char *)((struct buffer *)buffer + 1);
    return add_region(data_new(1), (struct region){buffer, *bytes, size});
}

dispatch_data_t dispatch_data_create(const void *bytes, size_t size, dispatch_queue_t queue,
                                     dispatch_block_t destructor)
{
    bool is_empty = bytes == NULL || size == 0;
    if (destructor == DISPATCH_DATA_DESTRUCTOR_DEFAULT) {
        if (is_empty)
            return &empty;
        char *copy;
        dispatch_data_t data = data_new_unfilled(size, &copy);
        memcpy(copy, bytes, size);
        return data;
    }
    if (queue != NULL)
        expect_queue(queue, __func__);
    OBJCRT_OWNED id owned = instance_new(OBJCRT_CLASS(OS_dispatch_buffer), 0);
    struct buffer *buffer = (struct buffer *)owned;
    buffer->object.target = (dispatch_queue_t)objc_retain((id)queue);
    buffer->destructor = _Block_copy(destructor);
    buffer->bytes = (void *)bytes;
    buffer->size = size;
    return is_empty ? &empty : add_region(data_new(1), (struct region){owned, bytes, size});
}

size_t dispatch_data_get_size(dispatch_data_t data)
{
    return expect_data(data, __func__)->size;
}

dispatch_data_t dispatch_data_create_concat(dispatch_data_t first, dispatch_data_t second)
{
    size_t count = expect_data(first, __func__)->count + expect_data(second, __func__)->count;
    if (first->size == 0 || second->size == 0)
        return (dispatch_data_t)objc_retain((id)(first->size == 0 ? second : first));
    if (first->size > SIZE_MAX - second->size)
        return NULL;
    dispatch_data_t both = data_new(count);
    for (size_t i = 0; i < count; i++)
        add_region(both, i < first->count ? first->regions[i] : second->regions[i - first->count]);
    return both;
}

/* Gives the region that holds an offset, which it makes relative to that region. */
static const struct region *region_at(dispatch_data_t data, size_t *offset)
{
    const struct region *region = data->regions;
    for (; *offset >= region->size; region++)
        *offset -= region->size;
    return region;
}

dispatch_data_t dispatch_data_create_subrange(dispatch_data_t data, size_t offset, size_t length)
{
    if (offset >= expect_data(data, __func__)->size || length == 0)
        return &empty;
    length = MIN(length, data->size - offset);
    size_t last_offset = offset + length - 1;
    const struct region *region = region_at(data, &offset), *last = region_at(data, &last_offset);
    dispatch_data_t part = data_new((size_t)(last - region) + 1);
    for (; region <= last; region++, offset = 0)
        add_region(part, (struct region){region->buffer, region->bytes + offset,
                                         MIN(region->size - offset, length - part->size)});
    return part;
}

dispatch_data_t dispatch_data_copy_region(dispatch_data_t data, size_t location, size_t *offset)
{
    *offset = expect_data(data, __func__)->size;
    if (location >= data->size)
        return &empty;
    size_t within = location;
    const struct region *region = region_at(data, &within);
    *offset = location - within;
    return add_region(data_new(1), *region);
}

static const void *first_bytes(dispatch_data_t data)
{
    return data->count != 0 ? data->regions[0].bytes : NULL;
}

dispatch_data_t dispatch_data_create_map(dispatch_data_t data, const void **bytes, size_t *size)
{
    dispatch_data_t map;
    if (expect_data(data, __func__)->count <= 1) {
        map = (dispatch_data_t)objc_retain((id)data);
    } else {
        char *end;
        map = data_new_unfilled(data->size, &end);
        for (size_t i = 0; i < data->count; i++)
            end = mempcpy(end, data->regions[i].bytes, data->regions[i].size);
    }
    if (bytes != NULL)
        *bytes = first_bytes(map);
    if (size != NULL)
        *size = map->size;
    return map;
}

bool dispatch_data_apply(dispatch_data_t data, dispatch_data_applier_t applier)
{
    expect_data(data, __func__);
    bool (*function)(void *, id, size_t, const void *, size_t) =
        BLOCK_FUNCTION(__typeof__(function), expect_block(applier, __func__));
    for (size_t i = 0, offset = 0; i < data->count; offset += data->regions[i++].size) {
        OBJCRT_OWNED id region = (id)add_region(data_new(1), data->regions[i]);
        if (!function(applier, region, offset, data->regions[i].bytes, data->regions[i].size))
            return false;
    }
    return true;
}

/* As an NSData. */

static NSUInteger data_length(dispatch_data_t self, SEL cmd)
{
    return self->size;
}

static const void *data_bytes(dispatch_data_t self, SEL cmd)
{
    if (self->count <= 1)
        return first_bytes(self);
    if (__atomic_load_n(&self->flat, __ATOMIC_ACQUIRE) == NULL) {
        dispatch_data_t map = dispatch_data_create_map(self, NULL, NULL);
        if (!__sync_bool_compare_and_swap(&self->flat, NULL, map))
            objc_release((id)map);
    }
    return first_bytes(__atomic_load_n(&self->flat, __ATOMIC_ACQUIRE));
}

bool dispatch_data_visit_holdings(id object, objcrt_reference_visitor visit, void *context)
{
    if (is_instance_of(object, OBJCRT_CLASS(OS_dispatch_buffer))) {
        visit_one(((struct buffer *)object)->destructor, "destructor", visit, context);
        return true;
    }
    if (!is_instance_of(object, OBJCRT_CLASS(OS_dispatch_data)))
        return false;
    dispatch_data_t data = (dispatch_data_t)object;
    for (size_t i = 0; i < data->count; i++)
        visit(data->regions[i].buffer, false, "region", i, context);
    visit_one((id)__atomic_load_n(&data->flat, __ATOMIC_RELAXED), "map", visit, context);
    return true;
}

static void data_dealloc(dispatch_data_t self, SEL cmd)
{
    for (size_t i = 0; i < self->count; i++)
        objc_release(self->regions[i].buffer);
    objc_release((id)self->flat);
    instance_finish((id)self);
}

OBJCRT_DEFINE_CLASS(OS_dispatch_buffer, OS_dispatch_object, sizeof(struct buffer),
    (.methods = OBJCRT_METHODS(
         METHOD("dealloc", "v@:", buffer_dealloc))),
    ());

OBJCRT_DEFINE_CLASS(OS_dispatch_data, NSData, sizeof(struct dispatch_data_s),
    (.methods = OBJCRT_METHODS(
         METHOD("length", "Q@:", data_length, .leaf = true),
         METHOD("bytes", "r^v@:", data_bytes),
         COPY_METHOD(method_retained_self),
         METHOD("dealloc", "v@:", data_dealloc))),
    ());

OBJCRT_DEFINE_CLASS(OS_dispatch_data_empty, OS_dispatch_data, sizeof(struct dispatch_data_s),
    (.methods = OBJCRT_METHODS(
         IMMORTAL_METHODS)),
    ());
OBJCRT_NONLAZY_CLASS(OS_dispatch_data_empty);
