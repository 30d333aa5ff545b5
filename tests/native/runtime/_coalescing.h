/* How many slots four autoreleases take. By default it is two. */
#include "_support.h"

static long slots_for_a_a_b_a(void)
{
    void *outer = objc_autoreleasePoolPush();
    id a = [[NSObject new] autorelease], b = [[NSObject new] autorelease];
    id *start = objc_autoreleasePoolPush(), order[] = {a, a, b, a};
    for (size_t i = 0; i < COUNT(order); i++)
        [[order[i] retain] autorelease];
    id *end = objc_autoreleasePoolPush();
    objc_autoreleasePoolPop(outer);
    return end - start - 1;
}
