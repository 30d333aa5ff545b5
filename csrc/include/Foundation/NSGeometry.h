/* NSGeometry.h: points, sizes and rectangles, under their CG and NS names. It is valid C. */
#ifndef FOUNDATION_NSGEOMETRY_H
#define FOUNDATION_NSGEOMETRY_H

#include <Foundation/NSObjCRuntime.h>
#include <float.h>

typedef double CGFloat;
#define CGFLOAT_IS_DOUBLE 1
#define CGFLOAT_DEFINED 1
#define CGFLOAT_MIN DBL_MIN
#define CGFLOAT_MAX DBL_MAX

typedef struct NS_BOXABLE CGPoint {
    CGFloat x;
    CGFloat y;
} CGPoint;

typedef struct NS_BOXABLE CGSize {
    CGFloat width;
    CGFloat height;
} CGSize;

typedef struct NS_BOXABLE CGRect {
    CGPoint origin;
    CGSize size;
} CGRect;

typedef CGPoint NSPoint;
typedef CGSize NSSize;
typedef CGRect NSRect;

FOUNDATION_EXPORT const CGPoint CGPointZero;
FOUNDATION_EXPORT const CGSize CGSizeZero;
FOUNDATION_EXPORT const CGRect CGRectZero;

NS_INLINE CGPoint CGPointMake(CGFloat x, CGFloat y)
{
    CGPoint point = {x, y};
    return point;
}

NS_INLINE CGSize CGSizeMake(CGFloat width, CGFloat height)
{
    CGSize size = {width, height};
    return size;
}

NS_INLINE CGRect CGRectMake(CGFloat x, CGFloat y, CGFloat width, CGFloat height)
{
    CGRect rect = {{x, y}, {width, height}};
    return rect;
}

NS_INLINE bool CGPointEqualToPoint(CGPoint a, CGPoint b)
{
    return a.x == b.x && a.y == b.y;
}

NS_INLINE bool CGSizeEqualToSize(CGSize a, CGSize b)
{
    return a.width == b.width && a.height == b.height;
}

NS_INLINE bool CGRectEqualToRect(CGRect a, CGRect b)
{
    return CGPointEqualToPoint(a.origin, b.origin) && CGSizeEqualToSize(a.size, b.size);
}

FOUNDATION_EXPORT NSString *NSStringFromPoint(NSPoint point);
FOUNDATION_EXPORT NSString *NSStringFromSize(NSSize size);
FOUNDATION_EXPORT NSString *NSStringFromRect(NSRect rect);
FOUNDATION_EXPORT NSPoint NSPointFromString(NSString *string);
FOUNDATION_EXPORT NSSize NSSizeFromString(NSString *string);
FOUNDATION_EXPORT NSRect NSRectFromString(NSString *string);

#define NSZeroPoint CGPointZero
#define NSZeroSize CGSizeZero
#define NSZeroRect CGRectZero
#define NSMakePoint CGPointMake
#define NSMakeSize CGSizeMake
#define NSMakeRect CGRectMake
#define NSEqualPoints CGPointEqualToPoint
#define NSEqualSizes CGSizeEqualToSize
#define NSEqualRects CGRectEqualToRect
#define NSStringFromCGPoint NSStringFromPoint
#define NSStringFromCGSize NSStringFromSize
#define NSStringFromCGRect NSStringFromRect
#define CGPointFromString NSPointFromString
#define CGSizeFromString NSSizeFromString
#define CGRectFromString NSRectFromString

#endif
