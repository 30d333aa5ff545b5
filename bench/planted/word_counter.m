// -reset stores an autoreleased set in an ivar, so it dies with the pool.
// options: --no-arc
// finds: dead-object
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@interface WordCounter : NSObject
- (void)addText:(NSString *)text;
- (NSUInteger)countOfWord:(NSString *)word;
- (NSArray<NSString *> *)words;
- (void)reset;
@end
NS_ASSUME_NONNULL_END

@implementation WordCounter {
    NSCountedSet<NSString *> *_words;
}

- (instancetype)init
{
    if ((self = [super init]))
        _words = [[NSCountedSet alloc] init];
    return self;
}

- (void)dealloc
{
    [_words release];
    [super dealloc];
}

- (void)addText:(NSString *)text
{
    for (NSString *word in [text componentsSeparatedByString:@" "])
        if (word.length > 0)
            [_words addObject:word.lowercaseString];
}

- (NSUInteger)countOfWord:(NSString *)word
{
    return [_words countForObject:word.lowercaseString];
}

- (NSArray<NSString *> *)words
{
    return [_words.allObjects sortedArrayUsingSelector:@selector(compare:)];
}

- (void)reset
{
    [_words release];
#if PLANTED
    _words = [NSCountedSet set];
#else
    _words = [[NSCountedSet alloc] init];
#endif
}
@end
