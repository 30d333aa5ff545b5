/* rectangle.c: arithmetic on rectangles, by Core Graphics' rules and by Foundation's. */
#include <Foundation/NSGeometry.h>
#include <math.h>

const CGRect CGRectNull = {{INFINITY, INFINITY}, {0, 0}};
const CGRect CGRectInfinite = {{-DBL_MAX / 2, -DBL_MAX / 2}, {DBL_MAX, DBL_MAX}};
const NSEdgeInsets NSEdgeInsetsZero = {0, 0, 0, 0};

static CGRect between(CGFloat left, CGFloat bottom, CGFloat right, CGFloat top)
{
    return CGRectMake(left, bottom, right - left, top - bottom);
}

bool CGRectIsNull(CGRect rect)
{
    return rect.origin.x == INFINITY || rect.origin.y == INFINITY;
}

bool CGRectIsEmpty(CGRect rect)
{
    return CGRectIsNull(rect) || rect.size.width == 0 || rect.size.height == 0;
}

bool CGRectIsInfinite(CGRect rect)
{
    return NSEqualRects(rect, CGRectInfinite);
}

CGRect CGRectStandardize(CGRect rect)
{
    if (CGRectIsNull(rect))
        return CGRectNull;
    return CGRectMake(rect.origin.x + fmin(rect.size.width, 0),
                      rect.origin.y + fmin(rect.size.height, 0), fabs(rect.size.width),
                      fabs(rect.size.height));
}

#define DEFINE_MEASURE(name)                                                                       \
    CGFloat CGRectGet##name(CGRect rect)                                                           \
    {                                                                                              \
        return NS##name(CGRectStandardize(rect));                                                  \
    }

DEFINE_MEASURE(MinX)
DEFINE_MEASURE(MidX)
DEFINE_MEASURE(MaxX)
DEFINE_MEASURE(MinY)
DEFINE_MEASURE(MidY)
DEFINE_MEASURE(MaxY)
DEFINE_MEASURE(Width)
DEFINE_MEASURE(Height)

bool CGRectEqualToRect(CGRect a, CGRect b)
{
    return NSEqualRects(CGRectStandardize(a), CGRectStandardize(b));
}

bool CGRectContainsPoint(CGRect rect, CGPoint point)
{
    return NSPointInRect(point, CGRectStandardize(rect));
}

static bool encloses(CGRect outer, CGRect inner)
{
    return NSMinX(outer) <= NSMinX(inner) && NSMaxX(outer) >= NSMaxX(inner) &&
           NSMinY(outer) <= NSMinY(inner) && NSMaxY(outer) >= NSMaxY(inner);
}

bool CGRectContainsRect(CGRect outer, CGRect inner)
{
    return CGRectIsNull(inner) || encloses(CGRectStandardize(outer), CGRectStandardize(inner));
}

bool CGRectIntersectsRect(CGRect a, CGRect b)
{
    a = CGRectStandardize(a);
    b = CGRectStandardize(b);
    return NSMinX(a) < NSMaxX(b) && NSMinX(b) < NSMaxX(a) && NSMinY(a) < NSMaxY(b) &&
           NSMinY(b) < NSMaxY(a);
}

CGRect CGRectInset(CGRect rect, CGFloat dx, CGFloat dy)
{
    CGRect inner = NSInsetRect(CGRectStandardize(rect), dx, dy);
    return CGRectIsNull(rect) || inner.size.width < 0 || inner.size.height < 0 ? CGRectNull : inner;
}

CGRect CGRectOffset(CGRect rect, CGFloat dx, CGFloat dy)
{
    return NSOffsetRect(CGRectStandardize(rect), dx, dy);
}

CGRect CGRectIntegral(CGRect rect)
{
    rect = CGRectStandardize(rect);
    return CGRectIsNull(rect) ? rect
                              : between(floor(NSMinX(rect)), floor(NSMinY(rect)),
                                        ceil(NSMaxX(rect)), ceil(NSMaxY(rect)));
}

CGRect CGRectUnion(CGRect a, CGRect b)
{
    if (CGRectIsNull(a) || CGRectIsNull(b))
        return CGRectIsNull(a) ? b : a;
    a = CGRectStandardize(a);
    b = CGRectStandardize(b);
    return between(fmin(NSMinX(a), NSMinX(b)), fmin(NSMinY(a), NSMinY(b)),
                   fmax(NSMaxX(a), NSMaxX(b)), fmax(NSMaxY(a), NSMaxY(b)));
}

CGRect CGRectIntersection(CGRect a, CGRect b)
{
    a = CGRectStandardize(a);
    b = CGRectStandardize(b);
    CGRect shared = between(fmax(NSMinX(a), NSMinX(b)), fmax(NSMinY(a), NSMinY(b)),
                            fmin(NSMaxX(a), NSMaxX(b)), fmin(NSMaxY(a), NSMaxY(b)));
    return shared.size.width >= 0 && shared.size.height >= 0 ? shared : CGRectNull;
}

void CGRectDivide(CGRect rect, CGRect *slice, CGRect *remainder, CGFloat amount, CGRectEdge edge)
{
    CGRect low = CGRectStandardize(rect), high = low;
    bool is_across = edge == CGRectMinXEdge || edge == CGRectMaxXEdge;
    bool takes_low = edge == CGRectMinXEdge || edge == CGRectMinYEdge;
    CGFloat extent = is_across ? low.size.width : low.size.height;
    amount = fmin(fmax(amount, 0), extent);
    CGFloat cut = takes_low ? amount : extent - amount;
    *(is_across ? &low.size.width : &low.size.height) = cut;
    *(is_across ? &high.size.width : &high.size.height) = extent - cut;
    *(is_across ? &high.origin.x : &high.origin.y) += cut;
    if (slice)
        *slice = takes_low ? low : high;
    if (remainder)
        *remainder = takes_low ? high : low;
}

BOOL NSEdgeInsetsEqual(NSEdgeInsets a, NSEdgeInsets b)
{
    return (BOOL)(a.top == b.top && a.left == b.left && a.bottom == b.bottom && a.right == b.right);
}

BOOL NSIsEmptyRect(NSRect rect)
{
    return (BOOL) !(rect.size.width > 0 && rect.size.height > 0);
}

BOOL NSMouseInRect(NSPoint point, NSRect rect, BOOL flipped)
{
    return (BOOL)(point.x >= NSMinX(rect) && point.x < NSMaxX(rect) &&
                  (flipped ? point.y >= NSMinY(rect) && point.y < NSMaxY(rect)
                           : point.y > NSMinY(rect) && point.y <= NSMaxY(rect)));
}

BOOL NSPointInRect(NSPoint point, NSRect rect)
{
    return NSMouseInRect(point, rect, YES);
}

BOOL NSContainsRect(NSRect outer, NSRect inner)
{
    return (BOOL)(!NSIsEmptyRect(inner) && encloses(outer, inner));
}

BOOL NSIntersectsRect(NSRect a, NSRect b)
{
    return (BOOL)(!NSIsEmptyRect(a) && !NSIsEmptyRect(b) && CGRectIntersectsRect(a, b));
}

NSRect NSInsetRect(NSRect rect, CGFloat dx, CGFloat dy)
{
    return CGRectMake(rect.origin.x + dx, rect.origin.y + dy, rect.size.width - 2 * dx,
                      rect.size.height - 2 * dy);
}

NSRect NSOffsetRect(NSRect rect, CGFloat dx, CGFloat dy)
{
    return (NSRect){{rect.origin.x + dx, rect.origin.y + dy}, rect.size};
}

NSRect NSIntegralRect(NSRect rect)
{
    return NSIsEmptyRect(rect) ? NSZeroRect : CGRectIntegral(rect);
}

NSRect NSUnionRect(NSRect a, NSRect b)
{
    if (NSIsEmptyRect(a))
        return NSIsEmptyRect(b) ? NSZeroRect : b;
    return NSIsEmptyRect(b) ? a : CGRectUnion(a, b);
}

NSRect NSIntersectionRect(NSRect a, NSRect b)
{
    return NSIntersectsRect(a, b) ? CGRectIntersection(a, b) : NSZeroRect;
}

void NSDivideRect(NSRect rect, NSRect *slice, NSRect *remainder, CGFloat amount, NSRectEdge edge)
{
    CGRectDivide(NSIsEmptyRect(rect) ? NSZeroRect : rect, slice, remainder, amount,
                 (CGRectEdge)edge);
}
