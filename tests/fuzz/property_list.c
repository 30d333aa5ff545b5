/* property_list.c: a libFuzzer target for property lists and keyed archives.
 *
 * Bytes are either refused with an error or read as a list, which must come back the same from each
 * format that can hold it. They are also decoded as an archive. Nothing may raise. */
#include <Foundation/NSPropertyList.h>
#include <objcrt/foundation.h>
#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : abort())
#define SEND OBJCRT_SEND

OBJCRT_DECLARE_CLASS(NSPropertyListSerialization);
OBJCRT_DECLARE_CLASS(NSKeyedUnarchiver);

static id read_list(id data, NSUInteger options, NSPropertyListFormat *format)
{
    id error = nil;
    id list = SEND(id, OBJCRT_CLASS(NSPropertyListSerialization),
                   "propertyListWithData:options:format:error:", data, options, format, &error);
    REQUIRE(!list != !error);
    return list;
}

static id write_list(id list, NSPropertyListFormat format)
{
    return SEND(id, OBJCRT_CLASS(NSPropertyListSerialization),
                "dataWithPropertyList:format:options:error:", list, format, 0UL, (id *)NULL);
}

/* XML's text is compared, since that is alike for equal lists and rounds dates alike. */
static void check_round_trips(id list)
{
    id binary = write_list(list, NSPropertyListBinaryFormat_v1_0);
    id xml = write_list(list, NSPropertyListXMLFormat_v1_0);
    id again = binary ? read_list(binary, 0, NULL) : nil;
    REQUIRE(again && objcrt_equal(xml, write_list(again, NSPropertyListXMLFormat_v1_0)));
    REQUIRE(!xml || read_list(xml, 0, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    void *pool = objc_autoreleasePoolPush();
    id data = objc_autorelease(objcrt_data_new(bytes, size));
    NSPropertyListFormat format = 0;
    bool is_list = read_list(data, NSPropertyListImmutable, &format);
    /* This one shares nothing, so its size is within the reader's limit. */
    id tree = read_list(data, NSPropertyListMutableContainersAndLeaves, NULL);
    REQUIRE(is_list == (tree != nil) || (is_list && format == NSPropertyListBinaryFormat_v1_0));
    if (tree)
        check_round_trips(tree);
    id error = nil;
    id root = is_list ? SEND(id, OBJCRT_CLASS(NSKeyedUnarchiver),
                             "unarchiveTopLevelObjectWithData:error:", data, &error)
                      : nil;
    REQUIRE(!is_list || !root != !error);
    objc_autoreleasePoolPop(pool);
    return 0;
}

/* An archive may describe a cycle, which is then the caller's to break. */
const char *__asan_default_options(void)
{
    return "detect_leaks=0";
}
