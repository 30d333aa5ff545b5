/* affine_transform.c: CGAffineTransform. */
#include <CoreGraphics/CGAffineTransform.h>
#include <math.h>

const CGAffineTransform CGAffineTransformIdentity = {1, 0, 0, 1, 0, 0};

CGAffineTransform CGAffineTransformMake(CGFloat a, CGFloat b, CGFloat c, CGFloat d, CGFloat tx,
                                        CGFloat ty)
{
    return (CGAffineTransform){a, b, c, d, tx, ty};
}

CGAffineTransform CGAffineTransformMakeTranslation(CGFloat tx, CGFloat ty)
{
    return (CGAffineTransform){1, 0, 0, 1, tx, ty};
}

CGAffineTransform CGAffineTransformMakeScale(CGFloat sx, CGFloat sy)
{
    return (CGAffineTransform){sx, 0, 0, sy, 0, 0};
}

CGAffineTransform CGAffineTransformMakeRotation(CGFloat angle)
{
    return (CGAffineTransform){cos(angle), sin(angle), -sin(angle), cos(angle), 0, 0};
}

CGSize CGSizeApplyAffineTransform(CGSize size, CGAffineTransform t)
{
    return CGSizeMake(t.a * size.width + t.c * size.height, t.b * size.width + t.d * size.height);
}

CGPoint CGPointApplyAffineTransform(CGPoint point, CGAffineTransform t)
{
    CGSize turned = CGSizeApplyAffineTransform(CGSizeMake(point.x, point.y), t);
    return CGPointMake(turned.width + t.tx, turned.height + t.ty);
}

CGRect CGRectApplyAffineTransform(CGRect rect, CGAffineTransform t)
{
    CGRect bounds = CGRectNull;
    for (int i = 0; i < 4 && !CGRectIsNull(rect); i++) {
        CGPoint corner = {rect.origin.x + (i & 1 ? rect.size.width : 0),
                          rect.origin.y + (i & 2 ? rect.size.height : 0)};
        bounds = CGRectUnion(bounds, (CGRect){CGPointApplyAffineTransform(corner, t), CGSizeZero});
    }
    return bounds;
}

CGAffineTransform CGAffineTransformConcat(CGAffineTransform first, CGAffineTransform second)
{
    CGSize x = CGSizeApplyAffineTransform(CGSizeMake(first.a, first.b), second);
    CGSize y = CGSizeApplyAffineTransform(CGSizeMake(first.c, first.d), second);
    CGPoint origin = CGPointApplyAffineTransform(CGPointMake(first.tx, first.ty), second);
    return (CGAffineTransform){x.width, x.height, y.width, y.height, origin.x, origin.y};
}

CGAffineTransform CGAffineTransformTranslate(CGAffineTransform t, CGFloat tx, CGFloat ty)
{
    return CGAffineTransformConcat(CGAffineTransformMakeTranslation(tx, ty), t);
}

CGAffineTransform CGAffineTransformScale(CGAffineTransform t, CGFloat sx, CGFloat sy)
{
    return CGAffineTransformConcat(CGAffineTransformMakeScale(sx, sy), t);
}

CGAffineTransform CGAffineTransformRotate(CGAffineTransform t, CGFloat angle)
{
    return CGAffineTransformConcat(CGAffineTransformMakeRotation(angle), t);
}

CGAffineTransform CGAffineTransformInvert(CGAffineTransform t)
{
    CGFloat scale = t.a * t.d - t.b * t.c;
    if (scale == 0)
        return t;
    CGAffineTransform turn = {t.d / scale, -t.b / scale, -t.c / scale, t.a / scale, 0, 0};
    return CGAffineTransformTranslate(turn, -t.tx, -t.ty);
}

bool CGAffineTransformEqualToTransform(CGAffineTransform s, CGAffineTransform t)
{
    return s.a == t.a && s.b == t.b && s.c == t.c && s.d == t.d && s.tx == t.tx && s.ty == t.ty;
}

bool CGAffineTransformIsIdentity(CGAffineTransform t)
{
    return CGAffineTransformEqualToTransform(t, CGAffineTransformIdentity);
}
