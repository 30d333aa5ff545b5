// The numbers that are written without printf come out as printf would write them.
#import "../check.h"
#import <Foundation/Foundation.h>
#include <math.h>

#define CHECK_FORMAT(format, ...)                                                                  \
    do {                                                                                           \
        char expected[400];                                                                        \
        snprintf(expected, sizeof expected, format, __VA_ARGS__);                                  \
        CHECK_STR(([NSString stringWithFormat:@format, __VA_ARGS__].UTF8String), expected);        \
    } while (0)

static void check_double(double value)
{
    int places = (int)(random() % 25);
    CHECK_FORMAT("%f %.0f %.2f %09.3f %12.1f %.*f", value, value, value, value, value, places,
                 value);
    char shortest[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(shortest, sizeof shortest, "%.*g", digits, value);
        if (strtod(shortest, NULL) == value)
            break;
    }
    NSData *json = [NSJSONSerialization dataWithJSONObject:@(value)
                                                   options:NSJSONWritingFragmentsAllowed
                                                     error:NULL];
    CHECK_STR([[NSString alloc] initWithData:json encoding:NSUTF8StringEncoding].UTF8String,
              shortest);
}

static void check_around(double value)
{
    @autoreleasepool {
        check_double(nextafter(value, 0));
        check_double(value);
        check_double(-nextafter(value, INFINITY));
    }
}

int main(void)
{
    srandom(1);
    for (int power = -70; power <= 70; power++)
        check_around(ldexp(1, power));
    for (int power = -8; power <= 20; power++)
        check_around(pow(10, power));
    for (int eighths = 0; eighths < 200; eighths++)
        check_around(eighths / 8.0);
    for (int i = 0; i < 4000; i++) {
        check_around(random() / pow(10, random() % 14));
        check_around(ldexp(random() * 0x1p31 + random(), (int)(random() % 90) - 85));
    }
    @autoreleasepool {
        const long integers[] = {0, 7, -7, 123456, -123456, LONG_MAX, LONG_MIN};
        for (size_t i = 0; i < sizeof integers / sizeof *integers; i++) {
            long n = integers[i];
            CHECK_FORMAT("%ld %06ld %6ld %-6ld| %lu %02d %hhd %*ld %0*ld %ld %ld", n, n, n, n, n,
                         (int)n, (signed char)n, -9, n, 9, n, n, n);
            CHECK([@(n).stringValue isEqual:([NSString stringWithFormat:@"%ld", n])]);
        }
    }
}
