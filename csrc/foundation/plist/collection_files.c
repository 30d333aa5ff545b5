/* collection_files.c: arrays and dictionaries, to and from property list files. */
#include "foundation/system/files.h"
#include "foundation/values/error.h"
#include "plist.h"
#include <Foundation/NSData.h>

static id read_file(id location, objcrt_family family, NSPropertyListReadOptions options, id *error)
{
    id data = file_read(location);
    if (!data)
        return file_failed(error, location, FILE_READING), nil;
    id list = plist_read(data, options, NULL, error);
    if (!list || objcrt_family_of(list) == family)
        return list;
    set_cocoa_error(error, NSFileReadCorruptFileError, "%@ did not contain a top-level %s",
                    location, family == OBJCRT_FAMILY_ARRAY ? "array" : "dictionary");
    return nil;
}

id plist_read_file(id location, objcrt_family family, id *error)
{
    return read_file(location, family, NSPropertyListImmutable, error);
}

/* As on Apple, the collections within a mutable one are mutable too. */
static id collection_init_reading(id self, SEL cmd, id location, id *error)
{
    CONSUME_SELF;
    objcrt_family family = objcrt_family_of(self);
    bool is_mutable = is_instance_of(self, OBJCRT_CLASS(NSMutableArray)) ||
                      is_instance_of(self, OBJCRT_CLASS(NSMutableDictionary));
    id list =
        read_file(location, family,
                  is_mutable ? NSPropertyListMutableContainers : NSPropertyListImmutable, error);
    if (!list)
        return nil;
    return family == OBJCRT_FAMILY_ARRAY ? SEND(id, take(&consumed), "initWithArray:", list)
                                         : SEND(id, take(&consumed), "initWithDictionary:", list);
}

static id collection_init_with_file(id self, SEL cmd, id location)
{
    return collection_init_reading(self, cmd, location, NULL);
}

static BOOL write_file(id list, id location, NSDataWritingOptions options, id *error)
{
    id data = plist_write(list, NSPropertyListXMLFormat_v1_0, error);
    return SEND(BOOL, data, "writeToFile:options:error:", location, options, error);
}

static BOOL collection_write(id self, SEL cmd, id location, id *error)
{
    return write_file(self, location, NSDataWritingAtomic, error);
}

static BOOL collection_write_simply(id self, SEL cmd, id location, BOOL is_atomic)
{
    return write_file(self, location, is_atomic ? NSDataWritingAtomic : 0, NULL);
}

DEFINE_FACTORY(collection_with_file, "initWithContentsOfFile:")
DEFINE_FACTORY(collection_with_url, "initWithContentsOfURL:")
DEFINE_FACTORY(collection_reading_url, "initWithContentsOfURL:error:")

/* clang-format off */
#define FILE_METHODS \
    METHOD("initWithContentsOfFile:", "@@:@", collection_init_with_file), \
    METHOD("initWithContentsOfURL:", "@@:@", collection_init_with_file), \
    METHOD("initWithContentsOfURL:error:", "@@:@^@", collection_init_reading, .out = ARG(3)), \
    METHOD("writeToFile:atomically:", "c@:@c", collection_write_simply), \
    METHOD("writeToURL:atomically:", "c@:@c", collection_write_simply), \
    METHOD("writeToURL:error:", "c@:@^@", collection_write, .out = ARG(3))
/* clang-format on */

OBJCRT_DEFINE_CATEGORY(NSArray, NSPropertyListFiles,
    .methods = OBJCRT_METHODS(
        FILE_METHODS),
    .class_methods = OBJCRT_METHODS(
        METHOD("arrayWithContentsOfFile:", "@@:@", collection_with_file),
        METHOD("arrayWithContentsOfURL:", "@@:@", collection_with_url),
        METHOD("arrayWithContentsOfURL:error:", "@@:@^@", collection_reading_url, .out = ARG(3))));

OBJCRT_DEFINE_CATEGORY(NSDictionary, NSPropertyListFiles,
    .methods = OBJCRT_METHODS(
        FILE_METHODS),
    .class_methods = OBJCRT_METHODS(
        METHOD("dictionaryWithContentsOfFile:", "@@:@", collection_with_file),
        METHOD("dictionaryWithContentsOfURL:", "@@:@", collection_with_url),
        METHOD("dictionaryWithContentsOfURL:error:", "@@:@^@", collection_reading_url, .out = ARG(3))));
