// A setter releases the old value before it retains the new one, and -commit may give it the value
// that it already has.
// options: --no-arc
// finds: dead-object
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@interface TextField : NSObject
@property (nonatomic, readonly) NSString *text;
@property (nonatomic) NSUInteger maximumLength; // 0 for no limit
- (void)insertText:(NSString *)text;
- (void)commit;
- (void)clear;
@end
NS_ASSUME_NONNULL_END

@implementation TextField {
    NSMutableString *_storage;
}

- (void)dealloc
{
    [_storage release];
    [super dealloc];
}

- (void)setStorage:(NSMutableString *)storage
{
#if PLANTED
    [_storage release];
    _storage = [storage retain];
#else
    [storage retain];
    [_storage release];
    _storage = storage;
#endif
}

- (NSString *)text
{
    return _storage ? [NSString stringWithString:_storage] : @"";
}

- (void)insertText:(NSString *)text
{
    if (_storage == nil)
        [self setStorage:[NSMutableString string]];
    if (_storage.length < 4096)
        [_storage appendString:text];
}

- (void)commit
{
    NSMutableString *accepted = _storage;
    if (_maximumLength != 0 && accepted.length > _maximumLength)
        accepted = [NSMutableString stringWithString:[accepted substringToIndex:_maximumLength]];
    [self setStorage:accepted];
}

- (void)clear
{
    [self setStorage:nil];
}
@end
