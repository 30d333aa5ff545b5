/* number.h: what other classes need of NSNumber. */
#ifndef FOUNDATION_NUMBER_H
#define FOUNDATION_NUMBER_H

#include "foundation/support/support.h"
#include <Foundation/NSDecimal.h>

OBJCRT_DECLARE_CLASS(__NSCFNumber);
OBJCRT_DECLARE_CLASS(__NSCFBoolean);

/* Whether the object is a built-in number, tagged or not. */
static inline bool number_is_plain(id object)
{
    Class cls = real_class(object);
    return cls == OBJCRT_CLASS(__NSCFNumber) || cls == OBJCRT_CLASS(__NSCFBoolean);
}

/* Nil for a value that has no tagged form. */
id tagged_integer_make(long long value);

/* A built-in number as source would spell it, without the at sign. It sends no message. */
enum { NUMBER_TEXT_SIZE = 32 };
void number_spell(id number, char text[NUMBER_TEXT_SIZE]);

/* By exact value, whatever the types. NaN equals itself and comes before all else. */
NSComparisonResult numbers_compare(id a, id b);
NSUInteger number_hash(id self, SEL cmd);
NSDecimal number_decimal(id self, SEL cmd);

#endif
