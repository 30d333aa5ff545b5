/* geometry.c: ranges, points, sizes and rectangles, to and from text. */
#include "foundation/strings/text.h"

const CGPoint CGPointZero = {0, 0};
const CGSize CGSizeZero = {0, 0};
const CGRect CGRectZero = {{0, 0}, {0, 0}};

NSRange NSUnionRange(NSRange a, NSRange b)
{
    NSUInteger start = MIN(a.location, b.location);
    return NSMakeRange(start, MAX(NSMaxRange(a), NSMaxRange(b)) - start);
}

NSRange NSIntersectionRange(NSRange a, NSRange b)
{
    NSUInteger start = MAX(a.location, b.location), end = MIN(NSMaxRange(a), NSMaxRange(b));
    return start < end ? NSMakeRange(start, end - start) : NSMakeRange(0, 0);
}

NSString *NSStringFromRange(NSRange range)
{
    return objc_autorelease(objcrt_string_new_format("{%lu, %lu}", range.location, range.length));
}

NSString *NSStringFromPoint(NSPoint point)
{
    char x[32], y[32];
    format_double(point.x, x);
    format_double(point.y, y);
    return objc_autorelease(objcrt_string_new_format("{%s, %s}", x, y));
}

NSString *NSStringFromSize(NSSize size)
{
    return NSStringFromPoint(CGPointMake(size.width, size.height));
}

NSString *NSStringFromRect(NSRect rect)
{
    return objc_autorelease(objcrt_string_new_format("{%@, %@}", NSStringFromPoint(rect.origin),
                                                     NSStringFromSize(rect.size)));
}

NSRange NSRangeFromString(NSString *string)
{
    OBJCRT_UTF8(text, string ? string : OBJCRT_STRING(""));
    char *rest = (char *)text.bytes;
    NSUInteger location = strtoul(rest + strcspn(rest, "0123456789"), &rest, 10);
    return NSMakeRange(location, strtoul(rest + strcspn(rest, "0123456789"), NULL, 10));
}

/* Whatever lies between the numbers is skipped, and those that are missing are zero. */
NSRect NSRectFromString(NSString *string)
{
    TEXT_FOR(text, string ? string : OBJCRT_STRING(""), nil, NULL);
    double numbers[4] = {0};
    for (size_t index = 0, found = 0; index < text.length && found < 4;) {
        unichar unit = span_at(text, index);
        size_t consumed = 1;
        if ((unit >= '0' && unit <= '9') || unit == '-' || unit == '.')
            numbers[found++] = span_read_double(span_from(text, index), &consumed);
        index += consumed;
    }
    return CGRectMake(numbers[0], numbers[1], numbers[2], numbers[3]);
}

NSPoint NSPointFromString(NSString *string)
{
    return NSRectFromString(string).origin;
}

NSSize NSSizeFromString(NSString *string)
{
    NSPoint point = NSPointFromString(string);
    return CGSizeMake(point.x, point.y);
}
