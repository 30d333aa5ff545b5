/* json.c: a libFuzzer target for NSJSONSerialization.
 *
 * Under any options, bytes give either an error or a value, and one that can be written reads back
 * as itself. */
#include <Foundation/NSJSONSerialization.h>
#include <objcrt/foundation.h>
#include <stdlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

OBJCRT_DECLARE_CLASS(NSJSONSerialization);
#define JSON OBJCRT_CLASS(NSJSONSerialization)

static id parse(id data, NSJSONReadingOptions options)
{
    id error = nil;
    id value = OBJCRT_SEND(id, JSON, "JSONObjectWithData:options:error:", data, options, &error);
    REQUIRE(!value != !error);
    return value;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const NSJSONReadingOptions choices[] = {
        NSJSONReadingFragmentsAllowed,
        NSJSONReadingJSON5Allowed | NSJSONReadingMutableContainers | NSJSONReadingMutableLeaves,
        NSJSONReadingJSON5Allowed | NSJSONReadingTopLevelDictionaryAssumed,
    };
    void *pool = objc_autoreleasePoolPush();
    id data = objc_autorelease(objcrt_data_new(bytes, size));
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        id value = parse(data, choices[i]);
        if (!OBJCRT_SEND(BOOL, JSON, "isValidJSONObject:", value))
            continue;
        id written =
            OBJCRT_SEND(id, JSON, "dataWithJSONObject:options:error:", value, i, (id *)NULL);
        id again = parse(written, 0);
        REQUIRE(again &&
                OBJCRT_SEND(NSUInteger, again, "count") == OBJCRT_SEND(NSUInteger, value, "count"));
        REQUIRE(objcrt_equal(again, value));
    }
    objc_autoreleasePoolPop(pool);
    return 0;
}
