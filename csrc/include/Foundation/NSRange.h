/* NSRange.h: a run of indexes. It is valid C. */
#ifndef FOUNDATION_NSRANGE_H
#define FOUNDATION_NSRANGE_H

#include <Foundation/NSObjCRuntime.h>

typedef struct NS_BOXABLE _NSRange {
    NSUInteger location;
    NSUInteger length;
} NSRange, *NSRangePointer;

NS_INLINE NSRange NSMakeRange(NSUInteger location, NSUInteger length)
{
    NSRange range = {location, length};
    return range;
}

NS_INLINE NSUInteger NSMaxRange(NSRange range)
{
    return range.location + range.length;
}

NS_INLINE BOOL NSLocationInRange(NSUInteger location, NSRange range)
{
    return location >= range.location && location - range.location < range.length;
}

NS_INLINE BOOL NSEqualRanges(NSRange a, NSRange b)
{
    return a.location == b.location && a.length == b.length;
}

FOUNDATION_EXPORT NSRange NSUnionRange(NSRange a, NSRange b);
FOUNDATION_EXPORT NSRange NSIntersectionRange(NSRange a, NSRange b);
FOUNDATION_EXPORT NSString *NSStringFromRange(NSRange range);
FOUNDATION_EXPORT NSRange NSRangeFromString(NSString *string);

#endif
