/* stream_serialization.c: property lists and JSON, to and from streams. */
#include "foundation/plist/plist.h"
#include "foundation/values/data.h"
#include "foundation/values/error.h"

OBJCRT_DECLARE_CLASS(NSInputStream);
OBJCRT_DECLARE_CLASS(NSOutputStream);
OBJCRT_DECLARE_CLASS(NSJSONSerialization);
OBJCRT_DECLARE_CLASS(NSPropertyListSerialization);

static void stream_failed(id stream, NSInteger code, id *error)
{
    id cause = SEND(id, stream, "streamError");
    if (!cause)
        set_cocoa_error(error, code, "the stream is not open, or is full");
    else if (error)
        *error = cause;
}

/* An autoreleased data object, or nil. */
static id read_to_end(id stream, SEL cmd, id *error)
{
    expect_instance(stream, OBJCRT_CLASS(NSInputStream), sel_getName(cmd));
    VECTOR(bytes);
    char piece[8192];
    NSInteger got = 0;
    while ((got = SEND(NSInteger, stream, "read:maxLength:", &piece[0], sizeof piece)) > 0)
        vector_append(&bytes, 1, piece, MIN((size_t)got, sizeof piece));
    if (got < 0)
        stream_failed(stream, NSPropertyListReadStreamError, error);
    return got < 0 ? nil : data_from_vector(bytes);
}

static NSInteger write_all(id self, SEL cmd, id data, id stream, id *error)
{
    expect_instance(stream, OBJCRT_CLASS(NSOutputStream), sel_getName(cmd));
    BYTES(bytes, data ? data : data_from_vector(NULL));
    for (size_t done = 0; done < bytes.length;) {
        NSInteger put =
            SEND(NSInteger, stream, "write:maxLength:", bytes.at + done, bytes.length - done);
        if (put <= 0) {
            stream_failed(stream, NSPropertyListWriteStreamError, error);
            return 0;
        }
        done += put;
    }
    return (NSInteger)bytes.length;
}

static id read_list(id cls, SEL cmd, id stream, NSPropertyListReadOptions options,
                    NSPropertyListFormat *format, id *error)
{
    id data = read_to_end(stream, cmd, error);
    return data ? plist_read(data, options, format, error) : nil;
}

static NSInteger write_list(id cls, SEL cmd, id list, id stream, NSPropertyListFormat format,
                            NSUInteger options, id *error)
{
    return write_all(cls, cmd, plist_write(list, format, error), stream, error);
}

OBJCRT_DEFINE_CATEGORY(NSPropertyListSerialization, NSStreams,
    .class_methods = OBJCRT_METHODS(
        METHOD("propertyListWithStream:options:format:error:", "@@:@Q^Q^@", read_list, .out = ARG(4) | ARG(5)),
        METHOD("writePropertyList:toStream:format:options:error:", "q@:@@QQ^@", write_list, .out = ARG(6))));

static id read_json(id cls, SEL cmd, id stream, NSUInteger options, id *error)
{
    id data = read_to_end(stream, cmd, error);
    return data ? SEND(id, cls, "JSONObjectWithData:options:error:", data, options, error) : nil;
}

static NSInteger write_json(id cls, SEL cmd, id object, id stream, NSUInteger options, id *error)
{
    return write_all(cls, cmd,
                     SEND(id, cls, "dataWithJSONObject:options:error:", object, options, error),
                     stream, error);
}

OBJCRT_DEFINE_CATEGORY(NSJSONSerialization, NSStreams,
    .class_methods = OBJCRT_METHODS(
        METHOD("JSONObjectWithStream:options:error:", "@@:@Q^@", read_json, .out = ARG(4)),
        METHOD("writeJSONObject:toStream:options:error:", "q@:@@Q^@", write_json, .out = ARG(5))));
