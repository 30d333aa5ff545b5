/* stream.c: NSStream, and the streams over memory and files.
 *
 * A stream is used under @synchronized on itself. Memory and files are always ready, so each call
 * notes the event that follows from it, and a timer that is due at once delivers that. */
#include "files.h"
#include "foundation/archiving/archive.h"
#include "foundation/values/data.h"
#include "foundation/values/error.h"
#include <fcntl.h>

OBJCRT_DECLARE_CLASS(NSStream);
OBJCRT_DECLARE_CLASS(NSInputStream);
OBJCRT_DECLARE_CLASS(NSOutputStream);
OBJCRT_DECLARE_CLASS(__NSCFInputStream);
OBJCRT_DECLARE_CLASS(__NSCFOutputStream);
OBJCRT_DECLARE_CLASS(NSRunLoop);
OBJCRT_DECLARE_CLASS(NSTimer);
OBJCRT_DEFINE_STRING(NSStreamDataWrittenToMemoryStreamKey, "kCFStreamPropertyDataWritten");
OBJCRT_DEFINE_STRING(NSStreamFileCurrentOffsetKey, "kCFStreamPropertyFileCurrentOffset");

enum status { NOT_OPEN, OPEN = 2, AT_END = 5, IS_CLOSED, FAILED };
enum event { OPENED = 1, HAS_BYTES = 2, HAS_SPACE = 4, HAD_ERROR = 8, ENDED = 16 };

struct stream {
    Class isa;
    id data;      /* what is read, or what has been written to memory */
    id path;      /* or a file */
    char *buffer; /* or the caller's bytes, of which there are `capacity` */
    size_t capacity, offset;
    const char *source; /* the bytes of the data that is read, once the stream is open */
    size_t source_length;
    int descriptor_plus_one;
    bool appends, is_initialized;
    enum status status;
    unsigned events; /* those that have not been delivered */
    id error, delegate, loop, modes, timer;
};

#define STREAM_FIELDS                                                                              \
    FIELD(stream, data), FIELD(stream, path), FIELD(stream, error), FIELD(stream, loop),           \
        FIELD(stream, modes), FIELD(stream, timer), WEAK_FIELD(stream, delegate)
DEFINE_FIELDS(input, __NSCFInputStream, STREAM_FIELDS)
DEFINE_FIELDS(output, __NSCFOutputStream, STREAM_FIELDS)

static bool is_input(const struct stream *stream)
{
    return is_instance_of((id)stream, OBJCRT_CLASS(NSInputStream));
}

static int descriptor_of(const struct stream *stream)
{
    return stream->descriptor_plus_one - 1;
}

/* Events. */

static void cancel_timer(struct stream *self)
{
    OBJCRT_OWNED id timer = take(&self->timer);
    SEND(void, timer, "invalidate");
}

static void post(struct stream *self, unsigned events)
{
    self->events |= events;
    if (!self->events || self->timer || !self->loop)
        return;
    self->timer = objc_retain(SEND(id, OBJCRT_CLASS(NSTimer),
                                   "timerWithTimeInterval:target:selector:userInfo:repeats:", 0.0,
                                   (id)self, OBJCRT_SEL("_deliverEvents:"), (id)nil, (BOOL)NO));
    OBJCRT_ITEMS(modes, self->modes);
    for (size_t i = 0; i < modes.count; i++)
        SEND(void, self->loop, "addTimer:forMode:", self->timer, modes.at[i]);
}

static NSUInteger take_event(struct stream *self)
{
    SYNCHRONIZED(self);
    unsigned first = self->events & -self->events;
    self->events &= ~first;
    cancel_timer(self);
    post(self, 0);
    return first;
}

static void stream_deliver(struct stream *self, SEL cmd, id timer)
{
    OBJCRT_OWNED id kept = objc_retain((id)self);
    NSUInteger event = take_event(self);
    if (event)
        SEND(void, delegate_for(&self->delegate, OBJCRT_SEL("stream:handleEvent:")),
             "stream:handleEvent:", (id)self, event);
}

static void stream_schedule(struct stream *self, SEL cmd, id loop, id mode)
{
    expect_instance(loop, OBJCRT_CLASS(NSRunLoop), sel_getName(cmd));
    require_family((id)self, cmd, mode, OBJCRT_FAMILY_STRING);
    SYNCHRONIZED(self);
    if (loop != self->loop)
        objc_storeStrong(&self->modes, SEND(id, OBJCRT_CLASS(NSMutableSet), "set"));
    objc_storeStrong(&self->loop, loop);
    SEND(void, self->modes, "addObject:", mode);
    cancel_timer(self);
    post(self, 0);
}

static void stream_unschedule(struct stream *self, SEL cmd, id loop, id mode)
{
    SYNCHRONIZED(self);
    if (loop != self->loop || !mode)
        return;
    SEND(void, self->modes, "removeObject:", mode);
    if (SEND(NSUInteger, self->modes, "count") == 0)
        objc_storeStrong(&self->loop, nil);
    cancel_timer(self);
    post(self, 0);
}

/* With errno as the cause. */
static NSInteger stream_fail(struct stream *self)
{
    objc_storeStrong(&self->error, error_make(NSPOSIXErrorDomain, errno, nil));
    self->status = FAILED;
    self->events = 0;
    post(self, HAD_ERROR);
    return -1;
}

/* Opening and closing. */

static bool open_file(struct stream *self)
{
    char path[PATH_MAX];
    int flags = is_input(self) ? O_RDONLY
                               : O_WRONLY | O_CREAT |
                                     (self->appends  ? O_APPEND
                                      : self->offset ? 0
                                                     : O_TRUNC);
    self->descriptor_plus_one =
        path_of(self->path, path) ? open(path, flags | O_CLOEXEC, 0666) + 1 : 0;
    return self->descriptor_plus_one &&
           (!self->offset || lseek(descriptor_of(self), (off_t)self->offset, SEEK_SET) >= 0);
}

static void stream_open(struct stream *self, SEL cmd)
{
    SYNCHRONIZED(self);
    if (self->status != NOT_OPEN)
        return;
    self->is_initialized = true;
    self->status = OPEN;
    if (is_input(self)) {
        self->source = SEND(const char *, self->data, "bytes");
        self->source_length = SEND(NSUInteger, self->data, "length");
    }
    if (self->path && !open_file(self))
        stream_fail(self);
    else
        post(self, OPENED | (is_input(self) ? HAS_BYTES : HAS_SPACE));
}

static void close_file(struct stream *self)
{
    close_local(&(int){descriptor_of(self)});
    self->descriptor_plus_one = 0;
}

static void stream_close(struct stream *self, SEL cmd)
{
    SYNCHRONIZED(self);
    close_file(self);
    self->status = self->status == NOT_OPEN || self->status == FAILED ? self->status : IS_CLOSED;
    self->events = 0;
    cancel_timer(self);
}

static void stream_dealloc(struct stream *self, SEL cmd)
{
    close_file(self);
    (is_input(self) ? input_dealloc : output_dealloc)((id)self, cmd);
}

/* Reading and writing. */

static void reach_end(struct stream *self)
{
    self->status = AT_END;
    self->events &= OPENED;
    post(self, ENDED);
}

static NSInteger input_read(struct stream *self, SEL cmd, char *buffer, NSUInteger length)
{
    length = MIN(length, (NSUInteger)MAX_LENGTH);
    require_bytes((id)self, cmd, buffer, length);
    SYNCHRONIZED(self);
    if (self->status != OPEN || length == 0)
        return self->status == OPEN || self->status == AT_END ? 0 : -1;
    size_t total = self->source_length, start = MIN(self->offset, total);
    ssize_t got = self->path ? descriptor_read_some(descriptor_of(self), buffer, length)
                             : (ssize_t)MIN(length, total - start);
    if (got < 0)
        return stream_fail(self);
    if (self->data && got)
        memcpy(buffer, self->source + start, got);
    self->offset += got;
    if (got == 0 || (!self->path && self->offset >= total))
        reach_end(self);
    else
        post(self, HAS_BYTES);
    return got;
}

static NSInteger output_write(struct stream *self, SEL cmd, const char *bytes, NSUInteger length)
{
    require_bytes((id)self, cmd, bytes, length);
    SYNCHRONIZED(self);
    if (self->status != OPEN || length == 0)
        return self->status == OPEN || self->status == AT_END ? 0 : -1;
    if (self->path ? !descriptor_write(descriptor_of(self), bytes, length)
                   : !self->data && length > self->capacity - self->offset && !fail_with(ENOMEM))
        return stream_fail(self);
    if (self->buffer)
        memcpy(self->buffer + self->offset, bytes, length);
    SEND(void, self->data, "appendBytes:length:", bytes, length);
    self->offset += length;
    if (self->buffer && self->offset == self->capacity)
        reach_end(self);
    else
        post(self, HAS_SPACE);
    return (NSInteger)length;
}

/* Properties. */

#define DEFINE_GETTER(function, type, value)                                                       \
    static type function(struct stream *self, SEL cmd)                                             \
    {                                                                                              \
        SYNCHRONIZED(self);                                                                        \
        return (type)(value);                                                                      \
    }

DEFINE_GETTER(stream_status, NSUInteger, self->status)
DEFINE_GETTER(stream_error, id, objc_retainAutorelease(self->error))
DEFINE_GETTER(stream_is_ready, BOOL, self->status == OPEN)
DEFINE_GETTER(stream_delegate, id, objc_loadWeak(&self->delegate))

/* As on Apple, a stream with no delegate is its own. */
static void stream_set_delegate(struct stream *self, SEL cmd, id delegate)
{
    objc_storeWeak(&self->delegate, delegate ? delegate : (id)self);
}

static id stream_property(struct stream *self, SEL cmd, id key)
{
    SYNCHRONIZED(self);
    if (objcrt_equal(key, NSStreamDataWrittenToMemoryStreamKey) && !is_input(self))
        return objc_autorelease(SEND(id, self->data, "copy"));
    if (!objcrt_equal(key, NSStreamFileCurrentOffsetKey) || !self->path)
        return nil;
    off_t place = lseek(descriptor_of(self), 0, self->appends ? SEEK_END : SEEK_CUR);
    return objc_autorelease(objcrt_number_new_integer(place >= 0 ? place : (off_t)self->offset));
}

static BOOL stream_set_property(struct stream *self, SEL cmd, id value, id key)
{
    SYNCHRONIZED(self);
    int64_t offset = objcrt_family_of(value) == OBJCRT_FAMILY_NUMBER
                         ? SEND(int64_t, value, "longLongValue")
                         : -1;
    if (!objcrt_equal(key, NSStreamFileCurrentOffsetKey) || !self->path || offset < 0 ||
        (self->status != NOT_OPEN && lseek(descriptor_of(self), offset, SEEK_SET) < 0))
        return NO;
    self->offset = offset;
    self->status = self->status == AT_END ? OPEN : self->status;
    return YES;
}

/* Making. A user's subclass has its own source, so for that these are -init. */

static id stream_init(id self, SEL cmd, struct stream model)
{
    if (!is_instance_of(self, OBJCRT_CLASS(__NSCFInputStream)) &&
        !is_instance_of(self, OBJCRT_CLASS(__NSCFOutputStream)))
        return self;
    CONSUME_SELF;
    SYNCHRONIZED(self);
    struct stream *stream = (void *)self;
    if (stream->is_initialized)
        raise_in(self, cmd, NSInvalidArgumentException, "the object is already initialized");
    stream->is_initialized = true;
    stream->data = objc_retain(model.data);
    stream->path = objc_retain(model.path);
    stream->buffer = model.buffer;
    stream->capacity = model.capacity;
    stream->appends = model.appends;
    stream_set_delegate(stream, cmd, nil);
    return take(&consumed);
}

static id init_with_data(id self, SEL cmd, id data)
{
    CONSUME_SELF;
    BYTES(contents, data ? data : data_from_vector(NULL));
    OBJCRT_OWNED id copy = objcrt_is_built_in(data) ? SEND(id, data, "copy")
                                                    : objcrt_data_new(contents.at, contents.length);
    return stream_init(take(&consumed), cmd, (struct stream){.data = copy});
}

static id init_appending(id self, SEL cmd, id location, BOOL appends)
{
    CONSUME_SELF;
    char path[PATH_MAX];
    return path_of(location, path)
               ? stream_init(take(&consumed), cmd,
                             (struct stream){.path = string_from_system(path), .appends = appends})
               : nil;
}

static id init_with_file(id self, SEL cmd, id location)
{
    return init_appending(self, cmd, location, NO);
}

static id init_to_memory(id self, SEL cmd)
{
    return stream_init(self, cmd,
                       (struct stream){.data = SEND(id, OBJCRT_CLASS(NSMutableData), "data")});
}

static id init_to_buffer(id self, SEL cmd, char *buffer, NSUInteger capacity)
{
    return stream_init(self, cmd,
                       (struct stream){.buffer = buffer, .capacity = buffer ? capacity : 0});
}

DEFINE_CLUSTER_ALLOC(input_alloc, NSInputStream, __NSCFInputStream)
DEFINE_CLUSTER_ALLOC(output_alloc, NSOutputStream, __NSCFOutputStream)
DEFINE_FACTORY(input_with_data, "initWithData:")
DEFINE_FACTORY(input_with_file, "initWithFileAtPath:")
DEFINE_FACTORY(input_with_url, "initWithURL:")
DEFINE_FACTORY(output_to_memory, "initToMemory")
DEFINE_FACTORY(output_to_buffer, "initToBuffer:capacity:")
DEFINE_FACTORY(output_to_file, "initToFileAtPath:append:")
DEFINE_FACTORY(output_with_url, "initWithURL:append:")

/* clang-format off */
#define STREAM_METHODS(pick) \
    METHOD("open", "v@:", pick(stream_open)), \
    METHOD("close", "v@:", pick(stream_close)), \
    METHOD("delegate", "@@:", pick(stream_delegate)), \
    METHOD("setDelegate:", "v@:@", pick(stream_set_delegate)), \
    METHOD("streamStatus", "Q@:", pick(stream_status)), \
    METHOD("streamError", "@@:", pick(stream_error)), \
    METHOD("propertyForKey:", "@@:@", pick(stream_property)), \
    METHOD("setProperty:forKey:", "c@:@@", pick(stream_set_property)), \
    METHOD("scheduleInRunLoop:forMode:", "v@:@@", pick(stream_schedule)), \
    METHOD("removeFromRunLoop:forMode:", "v@:@@", pick(stream_unschedule))
#define ABSTRACT(function) abstract_method
#define CONCRETE_METHODS \
    STREAM_METHODS(OBJCRT_UNWRAP), \
    METHOD("_deliverEvents:", "v@:@", stream_deliver), \
    METHOD("dealloc", "v@:", stream_dealloc)
/* clang-format on */

OBJCRT_DEFINE_CLASS(NSStream, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(STREAM_METHODS(ABSTRACT)),
     .properties = OBJCRT_PROPERTIES(
         {"delegate", "T@\"<NSStreamDelegate>\",W"},
         {"streamStatus", "TQ,R"},
         COPY_PROPERTY("streamError", NSError))),
    ());

OBJCRT_DEFINE_CLASS(NSInputStream, NSStream, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithData:", "@@:@", init_with_data),
         METHOD("initWithFileAtPath:", "@@:@", init_with_file),
         METHOD("initWithURL:", "@@:@", init_with_file),
         METHOD("hasBytesAvailable", "c@:", abstract_method),
         METHOD("read:maxLength:", "q@:*Q", abstract_method, .buffer = {2, LENGTH_IN(3)}),
         METHOD("getBuffer:length:", "c@:^*^Q", method_zero, .out = ARG(3), .raw = ARG(2), .leaf = true)),
     .properties = OBJCRT_PROPERTIES(
         {"hasBytesAvailable", "Tc,R"})),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(input_alloc),
         METHOD("inputStreamWithData:", "@@:@", input_with_data),
         METHOD("inputStreamWithFileAtPath:", "@@:@", input_with_file),
         METHOD("inputStreamWithURL:", "@@:@", input_with_url))));

OBJCRT_DEFINE_CLASS(NSOutputStream, NSStream, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("initToMemory", "@@:", init_to_memory),
         METHOD("initToBuffer:capacity:", "@@:*Q", init_to_buffer, .buffer = {2, LENGTH_IN(3)}, .adopts = ARG(2)),
         METHOD("initToFileAtPath:append:", "@@:@c", init_appending),
         METHOD("initWithURL:append:", "@@:@c", init_appending),
         METHOD("hasSpaceAvailable", "c@:", abstract_method),
         METHOD("write:maxLength:", "q@:r*Q", abstract_method, .buffer = {2, LENGTH_IN(3)})),
     .properties = OBJCRT_PROPERTIES(
         {"hasSpaceAvailable", "Tc,R"})),
    (.methods = OBJCRT_METHODS(
         ALLOC_METHOD(output_alloc),
         METHOD("outputStreamToMemory", "@@:", output_to_memory),
         METHOD("outputStreamToBuffer:capacity:", "@@:*Q", output_to_buffer, .buffer = {2, LENGTH_IN(3)}, .adopts = ARG(2)),
         METHOD("outputStreamToFileAtPath:append:", "@@:@c", output_to_file),
         METHOD("outputStreamWithURL:append:", "@@:@c", output_with_url))));

OBJCRT_DEFINE_CLASS(__NSCFInputStream, NSInputStream, sizeof(struct stream),
    (.methods = OBJCRT_METHODS(
         CONCRETE_METHODS,
         METHOD("hasBytesAvailable", "c@:", stream_is_ready),
         METHOD("read:maxLength:", "q@:*Q", input_read, .buffer = {2, LENGTH_IN(3)}))),
    ());

OBJCRT_DEFINE_CLASS(__NSCFOutputStream, NSOutputStream, sizeof(struct stream),
    (.methods = OBJCRT_METHODS(
         CONCRETE_METHODS,
         METHOD("hasSpaceAvailable", "c@:", stream_is_ready),
         METHOD("write:maxLength:", "q@:r*Q", output_write, .buffer = {2, LENGTH_IN(3)}))),
    ());
