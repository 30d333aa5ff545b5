/* _text.h: checks for the tests of text and time. */
#import "_checks.h"

#define CHECK_RANGE(range, location, length)                                                       \
    CHECK_TEXT(NSStringFromRange(range), "{" #location ", " #length "}")
#define CHECK_NOT_FOUND(range) CHECK_EQ((range).location, NSNotFound)
#define CHECK_JOINED(array, expected) CHECK_TEXT([(array) componentsJoinedByString:@"|"], expected)

static inline NSRange all_of(NSString *string)
{
    return NSMakeRange(0, string.length);
}

static inline NSLocale *locale(NSString *identifier)
{
    return [NSLocale localeWithLocaleIdentifier:identifier];
}

static inline id after_archiving(id object)
{
    NSError *error = nil;
    NSData *data = [NSKeyedArchiver archivedDataWithRootObject:object
                                         requiringSecureCoding:YES
                                                         error:&error];
    id result = [NSKeyedUnarchiver unarchivedObjectOfClass:[object classForCoder]
                                                  fromData:data
                                                     error:&error];
    if (!result)
        CHECK_FAIL("%s", error.description.UTF8String);
    return result;
}
