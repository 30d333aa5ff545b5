/* NSDecimal.h: decimal arithmetic, to 38 digits. It is valid C. */
#ifndef FOUNDATION_NSDECIMAL_H
#define FOUNDATION_NSDECIMAL_H

#include <Foundation/NSObjCRuntime.h>

typedef NS_ENUM(NSUInteger, NSRoundingMode) {
    NSRoundPlain, /* to the nearest, and a tie away from zero */
    NSRoundDown,  /* towards minus infinity */
    NSRoundUp,
    NSRoundBankers, /* to the nearest, and a tie to the even digit */
};

typedef NS_ENUM(NSUInteger, NSCalculationError) {
    NSCalculationNoError,
    NSCalculationLossOfPrecision,
    NSCalculationUnderflow,
    NSCalculationOverflow,
    NSCalculationDivideByZero,
};

#define NSDecimalMaxSize 8
#define NSDecimalNoScale SHRT_MAX

typedef struct {
    signed int _exponent : 8;
    unsigned int _length : 4;
    unsigned int _isNegative : 1;
    unsigned int _isCompact : 1;
    unsigned int _reserved : 18;
    unsigned short _mantissa[NSDecimalMaxSize];
} NSDecimal;

NS_INLINE BOOL NSDecimalIsNotANumber(const NSDecimal *number)
{
    return number->_length == 0 && number->_isNegative;
}

FOUNDATION_EXPORT void NSDecimalCopy(NSDecimal *destination, const NSDecimal *source);
FOUNDATION_EXPORT void NSDecimalCompact(NSDecimal *number);
FOUNDATION_EXPORT NSComparisonResult NSDecimalCompare(const NSDecimal *left,
                                                      const NSDecimal *right);
FOUNDATION_EXPORT void NSDecimalRound(NSDecimal *result, const NSDecimal *number, NSInteger scale,
                                      NSRoundingMode mode);
FOUNDATION_EXPORT NSString *NSDecimalString(const NSDecimal *number, id locale);

/* Gives both one exponent. */
FOUNDATION_EXPORT NSCalculationError NSDecimalNormalize(NSDecimal *first, NSDecimal *second,
                                                        NSRoundingMode mode);

/* The result may be one of the operands. After an error other than lost precision, it is NaN. */
FOUNDATION_EXPORT NSCalculationError NSDecimalAdd(NSDecimal *result, const NSDecimal *left,
                                                  const NSDecimal *right, NSRoundingMode mode);
FOUNDATION_EXPORT NSCalculationError NSDecimalSubtract(NSDecimal *result, const NSDecimal *left,
                                                       const NSDecimal *right, NSRoundingMode mode);
FOUNDATION_EXPORT NSCalculationError NSDecimalMultiply(NSDecimal *result, const NSDecimal *left,
                                                       const NSDecimal *right, NSRoundingMode mode);
FOUNDATION_EXPORT NSCalculationError NSDecimalDivide(NSDecimal *result, const NSDecimal *left,
                                                     const NSDecimal *right, NSRoundingMode mode);
FOUNDATION_EXPORT NSCalculationError NSDecimalPower(NSDecimal *result, const NSDecimal *number,
                                                    NSUInteger power, NSRoundingMode mode);
FOUNDATION_EXPORT NSCalculationError NSDecimalMultiplyByPowerOf10(NSDecimal *result,
                                                                  const NSDecimal *number,
                                                                  short power, NSRoundingMode mode);

#endif
