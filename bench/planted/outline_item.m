// A child points to its parent without retaining it, and a parent that dies does not tell them.
// finds: dead-object
#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN
@interface OutlineItem : NSObject
@property (nonatomic, copy, nullable) NSString *title;
@property (nonatomic, readonly) NSArray<OutlineItem *> *children;
- (OutlineItem *)addChildWithTitle:(NSString *)title;
- (void)removeFromParent;
- (NSUInteger)depth;
@end
NS_ASSUME_NONNULL_END

@interface OutlineItem ()
@property (nonatomic, unsafe_unretained) OutlineItem *parent;
@end

@implementation OutlineItem {
    NSMutableArray<OutlineItem *> *_items;
}

#if !PLANTED
- (void)dealloc
{
    for (OutlineItem *child in _items)
        child.parent = nil;
}
#endif

- (NSArray<OutlineItem *> *)children
{
    return [_items copy] ?: @[];
}

- (OutlineItem *)addChildWithTitle:(NSString *)title
{
    OutlineItem *child = [OutlineItem new];
    child.title = title;
    child.parent = self;
    if (_items == nil)
        _items = [NSMutableArray array];
    [_items addObject:child];
    return child;
}

- (void)removeFromParent
{
    OutlineItem *parent = self.parent;
    self.parent = nil;
    if (parent)
        [parent->_items removeObjectIdenticalTo:self];
}

- (NSUInteger)depth
{
    return self.parent ? self.parent.depth + 1 : 0;
}
@end
