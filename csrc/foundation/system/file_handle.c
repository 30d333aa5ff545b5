/* file_handle.c: NSFileHandle and NSPipe. */
#include "file_handle.h"

#include "foundation/support/fields.h"
#include "foundation/values/data.h"
#include <fcntl.h>
#include <sys/stat.h>

OBJCRT_DECLARE_CLASS(NSPipe);
OBJCRT_DEFINE_STRING(NSFileHandleOperationException, "NSFileHandleOperationException");

DEFINE_FIELDS(handle, NSFileHandle, FIELD(handle, readability_handler))

static id handle_init_closing(id self, SEL cmd, int descriptor, BOOL closes)
{
    CONSUME_SELF;
    struct handle *handle = (void *)self;
    if (descriptor < 0 || descriptor == INT_MAX ||
        !__sync_bool_compare_and_swap(&handle->descriptor_plus_one, 0, descriptor + 1))
        raise_in(self, cmd, NSInvalidArgumentException,
                 "the descriptor is invalid, or the handle has one");
    handle->closes = closes;
    return take(&consumed);
}

static id handle_init(id self, SEL cmd, int descriptor)
{
    return handle_init_closing(self, cmd, descriptor, NO);
}

static id handle_new(Class cls, int descriptor, BOOL closes)
{
    return SEND(id, objc_alloc(cls), "initWithFileDescriptor:closeOnDealloc:", descriptor, closes);
}

static id open_handle(Class cls, id location, int flags, id *error)
{
    char path[PATH_MAX];
    int descriptor = path_of(location, path) ? open(path, flags | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return file_failed(error, location, FILE_MANAGING), nil;
    return objc_autorelease(handle_new(cls, descriptor, YES));
}

#define DEFINE_OPENERS(name, flags)                                                                \
    static id name##_url(Class cls, SEL cmd, id location, id *error)                               \
    {                                                                                              \
        return open_handle(cls, location, flags, error);                                           \
    }                                                                                              \
    static id name##_path(Class cls, SEL cmd, id location)                                         \
    {                                                                                              \
        return open_handle(cls, location, flags, NULL);                                            \
    }

DEFINE_OPENERS(reading, O_RDONLY)
DEFINE_OPENERS(writing, O_WRONLY)
DEFINE_OPENERS(updating, O_RDWR)

#define DEFINE_STANDARD(function, descriptor)                                                      \
    static id function(id cls, SEL cmd)                                                            \
    {                                                                                              \
        static id shared;                                                                          \
        SYNCHRONIZED(OBJCRT_CLASS(NSFileHandle));                                                  \
        return shared = shared ? shared : handle_new(OBJCRT_CLASS(NSFileHandle), descriptor, NO);  \
    }

DEFINE_STANDARD(standard_input, STDIN_FILENO)
DEFINE_STANDARD(standard_output, STDOUT_FILENO)
DEFINE_STANDARD(standard_error, STDERR_FILENO)

static id null_device(id cls, SEL cmd)
{
    return open_handle(OBJCRT_CLASS(NSFileHandle), OBJCRT_STRING("/dev/null"), O_RDWR, NULL);
}

/* The methods that give an error. If they are given no place for it, errno has the cause. */

static BOOL outcome(bool succeeded, id *error, enum file_use use)
{
    return succeeded ? YES : file_failed(error, nil, use);
}

static id handle_read(id self, SEL cmd, NSUInteger length, id *error)
{
    return file_result(descriptor_read(descriptor_of(self), length), error, nil);
}

static id handle_read_all(id self, SEL cmd, id *error)
{
    return handle_read(self, cmd, SIZE_MAX, error);
}

static BOOL handle_write(id self, SEL cmd, id data, id *error)
{
    BYTES(contents, data ? data : data_from_vector(NULL));
    return outcome(descriptor_write(descriptor_of(self), contents.at, contents.length), error,
                   FILE_WRITING);
}

static BOOL seek(id self, uint64_t offset, int origin, uint64_t *result, id *error)
{
    off_t place = lseek(descriptor_of(self), (off_t)offset, origin);
    if (place >= 0 && result)
        *result = place;
    return outcome(place >= 0, error, FILE_READING);
}

static BOOL handle_get_offset(id self, SEL cmd, uint64_t *offset, id *error)
{
    return seek(self, 0, SEEK_CUR, offset, error);
}

static BOOL handle_seek_end(id self, SEL cmd, uint64_t *offset, id *error)
{
    return seek(self, 0, SEEK_END, offset, error);
}

static BOOL handle_seek(id self, SEL cmd, uint64_t offset, id *error)
{
    return seek(self, offset, SEEK_SET, NULL, error);
}

static BOOL handle_truncate(id self, SEL cmd, uint64_t offset, id *error)
{
    return ftruncate(descriptor_of(self), (off_t)offset) == 0
               ? handle_seek(self, cmd, offset, error)
               : file_failed(error, nil, FILE_WRITING);
}

/* A pipe or a terminal has nothing to put on a disk. */
static BOOL handle_synchronize(id self, SEL cmd, id *error)
{
    return outcome(fsync(descriptor_of(self)) == 0 || errno == EINVAL, error, FILE_WRITING);
}

static BOOL handle_close(id self, SEL cmd, id *error)
{
    int descriptor =
        __atomic_exchange_n(&((struct handle *)self)->descriptor_plus_one, 0, __ATOMIC_RELAXED) - 1;
    return outcome(descriptor < 0 || close(descriptor) == 0, error, FILE_WRITING);
}

static void handle_destroy(id self, SEL cmd)
{
    if (((struct handle *)self)->closes)
        handle_close(self, cmd, NULL);
    handle_dealloc(self, cmd);
}

/* The methods that raise. */

static void require_success(id self, SEL cmd, bool succeeded)
{
    char text[128];
    if (!succeeded)
        raise_in(self, cmd, NSFileHandleOperationException, "%s",
                 strerror_r(errno, text, sizeof text));
}

static int handle_descriptor(id self, SEL cmd)
{
    require_success(self, cmd, descriptor_of(self) >= 0 || fail_with(EBADF));
    return descriptor_of(self);
}

static id handle_read_or_raise(id self, SEL cmd, NSUInteger length)
{
    id data = handle_read(self, cmd, length, NULL);
    require_success(self, cmd, data);
    return data;
}

static id handle_read_all_or_raise(id self, SEL cmd)
{
    return handle_read_or_raise(self, cmd, SIZE_MAX);
}

id handle_read_available(id handle)
{
    enum { PIPE_CAPACITY = 1 << 16 };
    struct stat status;
    if (fstat(descriptor_of(handle), &status) != 0 || S_ISREG(status.st_mode))
        return descriptor_read(descriptor_of(handle), SIZE_MAX);
    FREED char *buffer = allocate(PIPE_CAPACITY, 1);
    ssize_t got = descriptor_read_some(descriptor_of(handle), buffer, PIPE_CAPACITY);
    return got < 0 ? nil : objc_autorelease(objcrt_data_new(buffer, got));
}

static id handle_available(id self, SEL cmd)
{
    id data = handle_read_available(self);
    require_success(self, cmd, data);
    return data;
}

#define DEFINE_RAISING(function, type)                                                             \
    static void function##_or_raise(id self, SEL cmd, type argument)                               \
    {                                                                                              \
        require_success(self, cmd, function(self, cmd, argument, NULL));                           \
    }

DEFINE_RAISING(handle_write, id)
DEFINE_RAISING(handle_seek, uint64_t)
DEFINE_RAISING(handle_truncate, uint64_t)

#define DEFINE_RAISING_OFFSET(function)                                                            \
    static uint64_t function##_or_raise(id self, SEL cmd)                                          \
    {                                                                                              \
        uint64_t offset = 0;                                                                       \
        require_success(self, cmd, function(self, cmd, &offset, NULL));                            \
        return offset;                                                                             \
    }

DEFINE_RAISING_OFFSET(handle_get_offset)
DEFINE_RAISING_OFFSET(handle_seek_end)

static void handle_synchronize_or_raise(id self, SEL cmd)
{
    require_success(self, cmd, handle_synchronize(self, cmd, NULL));
}

static void handle_close_or_raise(id self, SEL cmd)
{
    require_success(self, cmd, handle_close(self, cmd, NULL));
}

OBJCRT_DEFINE_CLASS(NSFileHandle, NSObject, sizeof(struct handle),
    (.methods = OBJCRT_METHODS(
         METHOD("initWithFileDescriptor:", "@@:i", handle_init),
         METHOD("initWithFileDescriptor:closeOnDealloc:", "@@:ic", handle_init_closing),
         METHOD("readDataToEndOfFileAndReturnError:", "@@:^@", handle_read_all, .out = ARG(2)),
         METHOD("readDataUpToLength:error:", "@@:Q^@", handle_read, .out = ARG(3)),
         METHOD("writeData:error:", "c@:@^@", handle_write, .out = ARG(3)),
         METHOD("getOffset:error:", "c@:^Q^@", handle_get_offset, .out = ARG(2) | ARG(3)),
         METHOD("seekToEndReturningOffset:error:", "c@:^Q^@", handle_seek_end, .out = ARG(2) | ARG(3)),
         METHOD("seekToOffset:error:", "c@:Q^@", handle_seek, .out = ARG(3)),
         METHOD("truncateAtOffset:error:", "c@:Q^@", handle_truncate, .out = ARG(3)),
         METHOD("synchronizeAndReturnError:", "c@:^@", handle_synchronize, .out = ARG(2)),
         METHOD("closeAndReturnError:", "c@:^@", handle_close, .out = ARG(2)),
         METHOD("fileDescriptor", "i@:", handle_descriptor),
         METHOD("availableData", "@@:", handle_available),
         METHOD("offsetInFile", "Q@:", handle_get_offset_or_raise),
         METHOD("readDataToEndOfFile", "@@:", handle_read_all_or_raise),
         METHOD("readDataOfLength:", "@@:Q", handle_read_or_raise),
         METHOD("writeData:", "v@:@", handle_write_or_raise),
         METHOD("seekToEndOfFile", "Q@:", handle_seek_end_or_raise),
         METHOD("seekToFileOffset:", "v@:Q", handle_seek_or_raise),
         METHOD("truncateFileAtOffset:", "v@:Q", handle_truncate_or_raise),
         METHOD("synchronizeFile", "v@:", handle_synchronize_or_raise),
         METHOD("closeFile", "v@:", handle_close_or_raise),
         METHOD("dealloc", "v@:", handle_destroy)),
     .properties = OBJCRT_PROPERTIES(
         {"fileDescriptor", "Ti,R"},
         {"availableData", "T@\"NSData\",R,C"},
         {"offsetInFile", "TQ,R"})),
    (.methods = OBJCRT_METHODS(
         METHOD("fileHandleWithStandardInput", "@@:", standard_input),
         METHOD("fileHandleWithStandardOutput", "@@:", standard_output),
         METHOD("fileHandleWithStandardError", "@@:", standard_error),
         METHOD("fileHandleWithNullDevice", "@@:", null_device),
         METHOD("fileHandleForReadingAtPath:", "@@:@", reading_path),
         METHOD("fileHandleForWritingAtPath:", "@@:@", writing_path),
         METHOD("fileHandleForUpdatingAtPath:", "@@:@", updating_path),
         METHOD("fileHandleForReadingFromURL:error:", "@@:@^@", reading_url, .out = ARG(3)),
         METHOD("fileHandleForWritingToURL:error:", "@@:@^@", writing_url, .out = ARG(3)),
         METHOD("fileHandleForUpdatingURL:error:", "@@:@^@", updating_url, .out = ARG(3))),
     .properties = OBJCRT_PROPERTIES(
         {"fileHandleWithStandardInput", "T@\"NSFileHandle\",R,&"},
         {"fileHandleWithStandardOutput", "T@\"NSFileHandle\",R,&"},
         {"fileHandleWithStandardError", "T@\"NSFileHandle\",R,&"},
         {"fileHandleWithNullDevice", "T@\"NSFileHandle\",R,&"})));

struct pipe {
    Class isa;
    id reading, writing; /* set once */
};

DEFINE_FIELDS(pipe, NSPipe, FIELD(pipe, reading), FIELD(pipe, writing))

static id pipe_init(id self, SEL cmd)
{
    CONSUME_SELF;
    SYNCHRONIZED(self);
    struct pipe *made = (void *)self;
    int ends[2];
    if (!made->reading && pipe2(ends, O_CLOEXEC) == 0) {
        made->reading = handle_new(OBJCRT_CLASS(NSFileHandle), ends[0], YES);
        made->writing = handle_new(OBJCRT_CLASS(NSFileHandle), ends[1], YES);
    }
    return made->reading ? take(&consumed) : nil;
}

static id pipe_reading(struct pipe *self, SEL cmd)
{
    return self->reading;
}

static id pipe_writing(struct pipe *self, SEL cmd)
{
    return self->writing;
}

DEFINE_FACTORY(pipe_make, "init")

OBJCRT_DEFINE_CLASS(NSPipe, NSObject, sizeof(struct pipe),
    (.methods = OBJCRT_METHODS(
         METHOD("init", "@@:", pipe_init),
         METHOD("fileHandleForReading", "@@:", pipe_reading, .leaf = true),
         METHOD("fileHandleForWriting", "@@:", pipe_writing, .leaf = true),
         METHOD("dealloc", "v@:", pipe_dealloc)),
     .properties = OBJCRT_PROPERTIES(
         {"fileHandleForReading", "T@\"NSFileHandle\",R,&"},
         {"fileHandleForWriting", "T@\"NSFileHandle\",R,&"})),
    (.methods = OBJCRT_METHODS(
         METHOD("pipe", "@@:", pipe_make))));
