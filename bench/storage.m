// Property lists, archives, files and settings: one source for this project and for GNUstep Base.
// It is built without ARC, and keeps to the Objective-C that gcc accepts. A small list has one
// record and a large one 300, as GNUstep takes quadratic time to write them; small data is 100
// bytes and large data a megabyte.
#include "rows.h"
#import <Foundation/Foundation.h>
#include <stdlib.h>
#include <unistd.h>

#define EACH(name, ...)                                                                            \
    static void name(long n)                                                                       \
    {                                                                                              \
        REPEAT                                                                                     \
        {                                                                                          \
            NSAutoreleasePool *pool = [NSAutoreleasePool new];                                     \
            __VA_ARGS__;                                                                           \
            [pool release];                                                                        \
        }                                                                                          \
    }

#define BOTH_SIZES(name, ...)                                                                      \
    EACH(name##_small, struct sample *s = &small; __VA_ARGS__)                                     \
    EACH(name##_large, struct sample *s = &large; __VA_ARGS__)

#define BOTH_ROWS(name, small_count, large_count)                                                  \
    ROW(name##_small, small_count), ROW(name##_large, large_count)

static struct sample {
    id list;
    NSData *xml, *binary, *openstep, *archive, *data;
    NSString *base64, *file, *folder;
} small, large;

static NSFileManager *manager;
static NSUserDefaults *defaults;
static NSBundle *bundle;

static NSData *write_list(id list, NSPropertyListFormat format)
{
    return [NSPropertyListSerialization dataWithPropertyList:list
                                                      format:format
                                                     options:0
                                                       error:NULL];
}

static id read_list(NSData *data)
{
    return [NSPropertyListSerialization propertyListWithData:data options:0 format:NULL error:NULL];
}

static void drain(NSInputStream *stream)
{
    uint8_t buffer[4096];
    [stream open];
    while ([stream read:buffer maxLength:sizeof buffer] > 0)
        continue;
    [stream close];
}

static void fill(NSOutputStream *stream, NSData *data)
{
    [stream open];
    for (NSUInteger done = 0; done < [data length]; done += 100)
        [stream write:(const uint8_t *)[data bytes] + done maxLength:100];
    [stream close];
}

BOTH_SIZES(xml_write, KEEP(write_list(s->list, NSPropertyListXMLFormat_v1_0)))
BOTH_SIZES(xml_read, KEEP(read_list(s->xml)))
BOTH_SIZES(binary_write, KEEP(write_list(s->list, NSPropertyListBinaryFormat_v1_0)))
BOTH_SIZES(binary_read, KEEP(read_list(s->binary)))
BOTH_SIZES(openstep_read, KEEP(read_list(s->openstep)))
BOTH_SIZES(archive, KEEP([NSKeyedArchiver archivedDataWithRootObject:s->list]))
BOTH_SIZES(unarchive, KEEP([NSKeyedUnarchiver unarchiveObjectWithData:s->archive]))
BOTH_SIZES(base64_encode, KEEP([s->data base64EncodedStringWithOptions:0]))
BOTH_SIZES(base64_decode, [[[NSData alloc] initWithBase64EncodedString:s->base64
                                                               options:0] release])
BOTH_SIZES(file_read, KEEP([NSData dataWithContentsOfFile:s->file]))
BOTH_SIZES(file_write, [s->data writeToFile:@"written" atomically:NO])
BOTH_SIZES(file_write_atomic, [s->data writeToFile:@"written" atomically:YES])
BOTH_SIZES(file_copy, [manager copyItemAtPath:s->file toPath:@"copy" error:NULL];
           [manager removeItemAtPath:@"copy" error:NULL])
BOTH_SIZES(folder_list, KEEP([manager contentsOfDirectoryAtPath:s->folder error:NULL]))
BOTH_SIZES(handle_read,
           KEEP([[NSFileHandle fileHandleForReadingAtPath:s->file] readDataToEndOfFile]))
BOTH_SIZES(stream_read, drain([NSInputStream inputStreamWithData:s->data]))
BOTH_SIZES(stream_write, fill([NSOutputStream outputStreamToMemory], s -> data))
BOTH_SIZES(defaults_set, [defaults setObject:i % 2 ? s->list : @"other" forKey:@"list"])
EACH(defaults_get, KEEP([defaults integerForKey:@"number"]))
EACH(file_exists, KEEP([manager fileExistsAtPath:small.file]))
EACH(file_attributes, KEEP([[manager attributesOfItemAtPath:small.file error:NULL] fileSize]))
EACH(bundle_resource, KEEP([bundle pathForResource:@"500" ofType:@"txt"]))
EACH(bundle_string, KEEP([bundle localizedStringForKey:@"key" value:@"" table:nil]))
EACH(process_environment, KEEP([[[NSProcessInfo processInfo] environment] objectForKey:@"HOME"]))
EACH(process_arguments, KEEP([[NSProcessInfo processInfo] arguments]))
EACH(transformer, KEEP([[NSValueTransformer valueTransformerForName:NSIsNilTransformerName]
                      transformedValue:nil]))

static void make_sample(struct sample *s, NSString *name, int records, int bytes, int files)
{
    s->list = [NSMutableArray array];
    for (int i = 0; i < records; i++)
        [s->list
            addObject:[NSDictionary
                          dictionaryWithObjectsAndKeys:[NSString
                                                           stringWithFormat:@"record number %d", i],
                                                       @"name", [NSNumber numberWithInt:i],
                                                       @"count",
                                                       [NSNumber numberWithDouble:i + 0.5],
                                                       @"weight",
                                                       [NSArray
                                                           arrayWithObjects:@"red", @"green", nil],
                                                       @"tags", nil]];
    s->xml = write_list(s->list, NSPropertyListXMLFormat_v1_0);
    s->binary = write_list(s->list, NSPropertyListBinaryFormat_v1_0);
    s->openstep = [[s->list description] dataUsingEncoding:NSUTF8StringEncoding];
    s->archive = [NSKeyedArchiver archivedDataWithRootObject:s->list];
    s->data = [NSData dataWithData:[NSMutableData dataWithLength:bytes]];
    s->base64 = [s->data base64EncodedStringWithOptions:0];
    s->folder =
        [NSString stringWithFormat:@"%@/%@/Resources", [manager currentDirectoryPath], name];
    s->file = [name stringByAppendingString:@".data"];
    [s->data writeToFile:s->file atomically:NO];
    [manager createDirectoryAtPath:s->folder
        withIntermediateDirectories:YES
                         attributes:nil
                              error:NULL];
    for (int i = 0; i < files; i++)
        [[NSData data] writeToFile:[NSString stringWithFormat:@"%@/%d.txt", s->folder, i]
                        atomically:NO];
    if (!read_list(s->xml) || !read_list(s->binary) || !read_list(s->openstep))
        abort();
}

static const struct row rows[] = {
    BOTH_ROWS(xml_write, 2000, 1),      BOTH_ROWS(xml_read, 2000, 1),
    BOTH_ROWS(binary_write, 2000, 1),   BOTH_ROWS(binary_read, 2000, 1),
    BOTH_ROWS(openstep_read, 2000, 1),  BOTH_ROWS(archive, 500, 1),
    BOTH_ROWS(unarchive, 500, 1),       BOTH_ROWS(base64_encode, 10000, 3),
    BOTH_ROWS(base64_decode, 10000, 3), BOTH_ROWS(file_read, 500, 10),
    BOTH_ROWS(file_write, 50, 3),       BOTH_ROWS(file_write_atomic, 5, 1),
    BOTH_ROWS(file_copy, 50, 3),        BOTH_ROWS(folder_list, 200, 3),
    BOTH_ROWS(handle_read, 500, 10),    BOTH_ROWS(stream_read, 5000, 20),
    BOTH_ROWS(stream_write, 5000, 3),   BOTH_ROWS(defaults_set, 1000, 2),
    ROW(defaults_get, 10000),           ROW(file_exists, 2000),
    ROW(file_attributes, 300),          ROW(bundle_resource, 300),
    ROW(bundle_string, 1000),           ROW(process_environment, 1000),
    ROW(process_arguments, 10000),      ROW(transformer, 10000),
};

int main(int argc, char **argv)
{
    char scratch[] = "/tmp/bench-storage-XXXXXX";
    if (!mkdtemp(scratch) || chdir(scratch) != 0)
        return 1;
    /* Both libraries then keep their defaults in the scratch folder. */
    FILE *settings = fopen("GNUstep.conf", "w");
    fprintf(settings, "GNUSTEP_USER_DEFAULTS_DIR=%s/defaults\n", scratch);
    fclose(settings);
    setenv("GNUSTEP_CONFIG_FILE", strcat(strcpy(malloc(64), scratch), "/GNUstep.conf"), 1);
    setenv("XDG_CONFIG_HOME", scratch, 1);

    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    manager = [NSFileManager defaultManager];
    defaults = [NSUserDefaults standardUserDefaults];
    [defaults setInteger:7 forKey:@"number"];
    make_sample(&small, @"small", 1, 100, 3);
    make_sample(&large, @"large", 300, 1000000, 1000);
    bundle = [NSBundle bundleWithPath:[NSString stringWithFormat:@"%s/large", scratch]];
    RUN_ROWS(rows, argc, argv);
    [defaults removeObjectForKey:@"list"];
    [defaults synchronize];
    [manager removeItemAtPath:[NSString stringWithUTF8String:scratch] error:NULL];
    [pool release];
    return 0;
}
