/* NSTextCheckingResult.h: a regular expression's match, or another finding in text. The constants
 * are valid C. */
#ifndef FOUNDATION_NSTEXTCHECKINGRESULT_H
#define FOUNDATION_NSTEXTCHECKINGRESULT_H

#include <Foundation/NSRange.h>

typedef NS_OPTIONS(uint64_t, NSTextCheckingType) {
    NSTextCheckingTypeOrthography = 1 << 0,
    NSTextCheckingTypeSpelling = 1 << 1,
    NSTextCheckingTypeGrammar = 1 << 2,
    NSTextCheckingTypeDate = 1 << 3,
    NSTextCheckingTypeAddress = 1 << 4,
    NSTextCheckingTypeLink = 1 << 5,
    NSTextCheckingTypeQuote = 1 << 6,
    NSTextCheckingTypeDash = 1 << 7,
    NSTextCheckingTypeReplacement = 1 << 8,
    NSTextCheckingTypeCorrection = 1 << 9,
    NSTextCheckingTypeRegularExpression = 1 << 10,
    NSTextCheckingTypePhoneNumber = 1 << 11,
    NSTextCheckingTypeTransitInformation = 1 << 12,
};
typedef uint64_t NSTextCheckingTypes;

#ifdef __OBJC__
#import <Foundation/NSObject.h>

@class NSDate, NSDictionary<KeyType, ObjectType>, NSRegularExpression, NSTimeZone, NSURL;

NS_ASSUME_NONNULL_BEGIN

@interface NSTextCheckingResult : NSObject <NSCopying, NSSecureCoding>
@property (readonly) NSRange range;
@property (readonly) NSUInteger numberOfRanges;
@property (nullable, readonly, copy) NSDictionary *addressComponents;
@property (nullable, readonly, copy) NSRegularExpression *regularExpression;
@property (readonly) NSTextCheckingType resultType;
@property (nullable, readonly, copy) NSURL *URL;
@property (nullable, readonly, copy) NSDate *date;
@property (nullable, readonly, copy) NSTimeZone *timeZone;
@property (readonly) NSTimeInterval duration;
@property (nullable, readonly, copy) NSString *replacementString;
@property (nullable, readonly, copy) NSString *phoneNumber;
@property (nullable, readonly, copy) NSDictionary *components;
- (NSRange)rangeAtIndex:(NSUInteger)index;
- (NSRange)rangeWithName:(NSString *)name;
- (NSTextCheckingResult *)resultByAdjustingRangesWithOffset:(NSInteger)offset;

+ (NSTextCheckingResult *)regularExpressionCheckingResultWithRanges:(NSRangePointer)ranges
                                                              count:(NSUInteger)count
                                                  regularExpression:
                                                      (NSRegularExpression *)expression;
+ (NSTextCheckingResult *)spellCheckingResultWithRange:(NSRange)range;
+ (NSTextCheckingResult *)linkCheckingResultWithRange:(NSRange)range URL:(NSURL *)url;
+ (NSTextCheckingResult *)dateCheckingResultWithRange:(NSRange)range date:(NSDate *)date;
+ (NSTextCheckingResult *)dateCheckingResultWithRange:(NSRange)range
                                                 date:(NSDate *)date
                                             timeZone:(NSTimeZone *)zone
                                             duration:(NSTimeInterval)duration;
+ (NSTextCheckingResult *)addressCheckingResultWithRange:(NSRange)range
                                              components:(NSDictionary *)components;
+ (NSTextCheckingResult *)transitInformationCheckingResultWithRange:(NSRange)range
                                                         components:(NSDictionary *)components;
+ (NSTextCheckingResult *)phoneNumberCheckingResultWithRange:(NSRange)range
                                                 phoneNumber:(NSString *)number;
+ (NSTextCheckingResult *)quoteCheckingResultWithRange:(NSRange)range
                                     replacementString:(NSString *)string;
+ (NSTextCheckingResult *)dashCheckingResultWithRange:(NSRange)range
                                    replacementString:(NSString *)string;
+ (NSTextCheckingResult *)replacementCheckingResultWithRange:(NSRange)range
                                           replacementString:(NSString *)string;
+ (NSTextCheckingResult *)correctionCheckingResultWithRange:(NSRange)range
                                          replacementString:(NSString *)string;
@end

NS_ASSUME_NONNULL_END
#endif

#endif
