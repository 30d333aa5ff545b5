/* decimal.h: what other classes need of NSDecimal and NSDecimalNumber. */
#ifndef FOUNDATION_DECIMAL_H
#define FOUNDATION_DECIMAL_H

#include "foundation/strings/text.h"
#include <Foundation/NSDecimal.h>

#define DECIMAL_TYPE "{?=b8b4b1b1b18[8S]}"
#define DECIMAL_NAN ((NSDecimal){._isNegative = 1})

OBJCRT_DECLARE_CLASS(NSDecimalNumber);

struct decimal_number {
    Class isa;
    NSDecimal value;
    bool is_set;
};

static inline bool is_decimal_number(id object)
{
    return is_instance_of(object, OBJCRT_CLASS(NSDecimalNumber));
}

id decimal_number_new(NSDecimal value);

/* Ends an initializer of an NSDecimalNumber. */
id decimal_number_init(id self, SEL cmd, NSDecimal value);

NSDecimal decimal_with_parts(uint64_t mantissa, int exponent, bool is_negative);

/* The shortest decimal that reads back as the value; NaN if that is out of range. */
NSDecimal decimal_from_real(double value, bool is_float);

/* Reads a numeral at *index, and moves past it. With none, it gives NaN and does not move. */
NSDecimal decimal_read(span text, size_t *index, span separator);

double decimal_to_double(const NSDecimal *decimal);

/* The part before the point. Returns false if its size takes more than 64 bits. */
bool decimal_whole_part(const NSDecimal *decimal, uint64_t *size, bool *is_exact);

/* The decimal separator of an NSLocale, or of a dictionary that stands for one, or of nil. */
id decimal_separator(id locale);

#endif
