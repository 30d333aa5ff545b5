/* NSGeometry.h: points, sizes and rectangles, under their NS names. It is valid C.
 *
 * Unlike the CG functions, these take a rectangle with a negative width or height to be empty. */
#ifndef FOUNDATION_NSGEOMETRY_H
#define FOUNDATION_NSGEOMETRY_H

#include <CoreGraphics/CGGeometry.h>

#define NSGEOMETRY_TYPES_SAME_AS_CGGEOMETRY_TYPES 1
typedef CGPoint NSPoint, *NSPointPointer, *NSPointArray;
typedef CGSize NSSize, *NSSizePointer, *NSSizeArray;
typedef CGRect NSRect, *NSRectPointer, *NSRectArray;

#define NSEDGEINSETS_DEFINED 1
typedef struct NS_BOXABLE NSEdgeInsets {
    CGFloat top;
    CGFloat left;
    CGFloat bottom;
    CGFloat right;
} NSEdgeInsets;

typedef NS_ENUM(NSUInteger, NSRectEdge) {
    NSRectEdgeMinX,
    NSRectEdgeMinY,
    NSRectEdgeMaxX,
    NSRectEdgeMaxY,
    NSMinXEdge = NSRectEdgeMinX,
    NSMinYEdge = NSRectEdgeMinY,
    NSMaxXEdge = NSRectEdgeMaxX,
    NSMaxYEdge = NSRectEdgeMaxY,
};

FOUNDATION_EXPORT const NSEdgeInsets NSEdgeInsetsZero;

NS_INLINE CGFloat NSMinX(NSRect rect)
{
    return rect.origin.x;
}

NS_INLINE CGFloat NSMinY(NSRect rect)
{
    return rect.origin.y;
}

NS_INLINE CGFloat NSMidX(NSRect rect)
{
    return rect.origin.x + rect.size.width / 2;
}

NS_INLINE CGFloat NSMidY(NSRect rect)
{
    return rect.origin.y + rect.size.height / 2;
}

NS_INLINE CGFloat NSMaxX(NSRect rect)
{
    return rect.origin.x + rect.size.width;
}

NS_INLINE CGFloat NSMaxY(NSRect rect)
{
    return rect.origin.y + rect.size.height;
}

NS_INLINE CGFloat NSWidth(NSRect rect)
{
    return rect.size.width;
}

NS_INLINE CGFloat NSHeight(NSRect rect)
{
    return rect.size.height;
}

NS_INLINE BOOL NSEqualRects(NSRect a, NSRect b)
{
    return CGPointEqualToPoint(a.origin, b.origin) && CGSizeEqualToSize(a.size, b.size);
}

NS_INLINE NSEdgeInsets NSEdgeInsetsMake(CGFloat top, CGFloat left, CGFloat bottom, CGFloat right)
{
    NSEdgeInsets insets = {top, left, bottom, right};
    return insets;
}

FOUNDATION_EXPORT BOOL NSEdgeInsetsEqual(NSEdgeInsets a, NSEdgeInsets b);
FOUNDATION_EXPORT BOOL NSIsEmptyRect(NSRect rect);
FOUNDATION_EXPORT BOOL NSPointInRect(NSPoint point, NSRect rect);
FOUNDATION_EXPORT BOOL NSMouseInRect(NSPoint point, NSRect rect, BOOL flipped);
FOUNDATION_EXPORT BOOL NSContainsRect(NSRect outer, NSRect inner);
FOUNDATION_EXPORT BOOL NSIntersectsRect(NSRect a, NSRect b);
FOUNDATION_EXPORT NSRect NSInsetRect(NSRect rect, CGFloat dx, CGFloat dy);
FOUNDATION_EXPORT NSRect NSOffsetRect(NSRect rect, CGFloat dx, CGFloat dy);
FOUNDATION_EXPORT NSRect NSIntegralRect(NSRect rect);
FOUNDATION_EXPORT NSRect NSUnionRect(NSRect a, NSRect b);
FOUNDATION_EXPORT NSRect NSIntersectionRect(NSRect a, NSRect b);
FOUNDATION_EXPORT void NSDivideRect(NSRect rect, NSRect *slice, NSRect *remainder, CGFloat amount,
                                    NSRectEdge edge);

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
#define NSPointFromCGPoint(value) ((CGPoint)(value))
#define NSPointToCGPoint(value) ((CGPoint)(value))
#define NSSizeFromCGSize(value) ((CGSize)(value))
#define NSSizeToCGSize(value) ((CGSize)(value))
#define NSRectFromCGRect(value) ((CGRect)(value))
#define NSRectToCGRect(value) ((CGRect)(value))
#define NSStringFromCGPoint NSStringFromPoint
#define NSStringFromCGSize NSStringFromSize
#define NSStringFromCGRect NSStringFromRect
#define CGPointFromString NSPointFromString
#define CGSizeFromString NSSizeFromString
#define CGRectFromString NSRectFromString

#endif
