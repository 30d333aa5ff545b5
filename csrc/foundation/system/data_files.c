/* data_files.c: NSData, to and from files. */
#include "files.h"
#include "foundation/values/data.h"
#include <Foundation/NSData.h>

static id data_init_reading(id self, SEL cmd, id location, NSDataReadingOptions options, id *error)
{
    CONSUME_SELF;
    id contents = file_result(file_read(location), error, location);
    return data_init_or_fail(take(&consumed), cmd, contents);
}

static id data_init_with_file(id self, SEL cmd, id location)
{
    return data_init_reading(self, cmd, location, 0, NULL);
}

static BOOL data_write(id self, SEL cmd, id location, NSDataWritingOptions options, id *error)
{
    if (options & NSDataWritingAtomic && options & NSDataWritingWithoutOverwriting)
        raise_in(self, cmd, NSInvalidArgumentException,
                 "NSDataWritingWithoutOverwriting is not supported with NSDataWritingAtomic");
    BYTES(contents, self);
    return file_write(location, contents.at, contents.length, options)
               ? YES
               : file_failed(error, location, FILE_WRITING);
}

static BOOL data_write_simply(id self, SEL cmd, id location, BOOL is_atomic)
{
    return data_write(self, cmd, location, is_atomic ? NSDataWritingAtomic : 0, NULL);
}

DEFINE_FACTORY(data_with_file, "initWithContentsOfFile:")
DEFINE_FACTORY(data_with_url, "initWithContentsOfURL:")
DEFINE_FACTORY(data_reading_file, "initWithContentsOfFile:options:error:")
DEFINE_FACTORY(data_reading_url, "initWithContentsOfURL:options:error:")

OBJCRT_DEFINE_CATEGORY(NSData, NSDataFiles,
    .methods = OBJCRT_METHODS(
        METHOD("initWithContentsOfFile:", "@@:@", data_init_with_file),
        METHOD("initWithContentsOfURL:", "@@:@", data_init_with_file),
        METHOD("initWithContentsOfMappedFile:", "@@:@", data_init_with_file),
        METHOD("initWithContentsOfFile:options:error:", "@@:@Q^@", data_init_reading, .out = ARG(4)),
        METHOD("initWithContentsOfURL:options:error:", "@@:@Q^@", data_init_reading, .out = ARG(4)),
        METHOD("writeToFile:atomically:", "c@:@c", data_write_simply),
        METHOD("writeToURL:atomically:", "c@:@c", data_write_simply),
        METHOD("writeToFile:options:error:", "c@:@Q^@", data_write, .out = ARG(4)),
        METHOD("writeToURL:options:error:", "c@:@Q^@", data_write, .out = ARG(4))),
    .class_methods = OBJCRT_METHODS(
        METHOD("dataWithContentsOfFile:", "@@:@", data_with_file),
        METHOD("dataWithContentsOfURL:", "@@:@", data_with_url),
        METHOD("dataWithContentsOfMappedFile:", "@@:@", data_with_file),
        METHOD("dataWithContentsOfFile:options:error:", "@@:@Q^@", data_reading_file, .out = ARG(4)),
        METHOD("dataWithContentsOfURL:options:error:", "@@:@Q^@", data_reading_url, .out = ARG(4))));
