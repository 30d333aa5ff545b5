/* CGBase.h: the number that geometry is measured in. */
#ifndef COREGRAPHICS_CGBASE_H
#define COREGRAPHICS_CGBASE_H

#include <Foundation/NSObjCRuntime.h>
#include <float.h>

typedef double CGFloat;
#define CGFLOAT_TYPE double
#define CGFLOAT_IS_DOUBLE 1
#define CGFLOAT_DEFINED 1
#define CGFLOAT_MIN DBL_MIN
#define CGFLOAT_MAX DBL_MAX
#define CGFLOAT_EPSILON DBL_EPSILON

#define CG_EXTERN FOUNDATION_EXPORT
#define CG_INLINE static inline
#define CG_BOXABLE NS_BOXABLE

#endif
