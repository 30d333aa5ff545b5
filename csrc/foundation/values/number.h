/* number.h: what other classes need of NSNumber. */
#ifndef FOUNDATION_NUMBER_H
#define FOUNDATION_NUMBER_H

#include "foundation/support/support.h"
#include <Foundation/NSDecimal.h>

OBJCRT_DECLARE_CLASS(__NSCFNumber);
OBJCRT_DECLARE_CLASS(__NSCFBoolean);

/* Whether the object is a built-in number, tagged or not. */
bool number_is_plain(id object);

/* By exact value, whatever the types. NaN equals itself and comes before all else. */
NSComparisonResult numbers_compare(id a, id b);
NSUInteger number_hash(id self, SEL cmd);
NSDecimal number_decimal(id self, SEL cmd);

#endif
