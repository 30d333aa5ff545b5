/* NSFormatter.h: the abstract class that turns values into text, and back. The constants are valid
 * C. */
#ifndef FOUNDATION_NSFORMATTER_H
#define FOUNDATION_NSFORMATTER_H

#include <Foundation/NSRange.h>

typedef NS_ENUM(NSInteger, NSFormattingContext) {
    NSFormattingContextUnknown,
    NSFormattingContextDynamic,
    NSFormattingContextStandalone,
    NSFormattingContextListItem,
    NSFormattingContextBeginningOfSentence,
    NSFormattingContextMiddleOfSentence,
};

typedef NS_ENUM(NSInteger, NSFormattingUnitStyle) {
    NSFormattingUnitStyleShort = 1,
    NSFormattingUnitStyleMedium,
    NSFormattingUnitStyleLong,
};

#ifdef __OBJC__
#import <Foundation/NSObject.h>

@class NSAttributedString, NSDictionary<KeyType, ObjectType>, NSError;

NS_ASSUME_NONNULL_BEGIN

/* A subclass implements the first two methods. */
@interface NSFormatter : NSObject <NSCopying, NSCoding>
- (nullable NSString *)stringForObjectValue:(nullable id)value;
- (BOOL)getObjectValue:(out id _Nullable *_Nullable)value
             forString:(NSString *)string
      errorDescription:(out NSString *_Nullable *_Nullable)complaint;

- (nullable NSAttributedString *)attributedStringForObjectValue:(id)value
                                          withDefaultAttributes:
                                              (nullable NSDictionary<NSString *, id> *)attributes;
- (nullable NSString *)editingStringForObjectValue:(id)value;
- (BOOL)isPartialStringValid:(NSString *)partial
            newEditingString:(NSString *_Nullable *_Nullable)replacement
            errorDescription:(NSString *_Nullable *_Nullable)complaint;
- (BOOL)isPartialStringValid:(NSString *_Nonnull *_Nonnull)partial
       proposedSelectedRange:(nullable NSRangePointer)selection
              originalString:(NSString *)original
       originalSelectedRange:(NSRange)originalSelection
            errorDescription:(NSString *_Nullable *_Nullable)complaint;
@end

NS_ASSUME_NONNULL_END
#endif

#endif
