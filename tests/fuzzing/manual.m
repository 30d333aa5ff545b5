// Classes with no ARC that store an argument as it is. Only Action means to.
#import <Foundation/Foundation.h>

@interface Action : NSObject
+ (instancetype)actionWithTarget:(id)target;
- (void)setTarget:(id)target;
- (void)setFallback:(id)fallback;
- (void)send;
@end

@interface Page : NSObject
- (NSUInteger)folderHash;
@end

@interface Car : NSObject
- (void)setManual:(Page *)manual;
@end

@interface Shelf : NSObject
@property (nonatomic, retain) Page *page;
@end

@interface Frame : NSObject
- (void)show:(Page *)page;
@end

@interface Caption : NSObject
- (void)setText:(NSString *)text;
- (NSUInteger)length;
@end

@interface Folder : NSObject
- (void)file:(Page *)page;
@end

@interface Playlist : NSObject
- (void)add:(Page *)page;
- (void)clear;
- (Page *)newest;
@end

@implementation Action {
    id _target;
    NSInvocation *_fallback;
}
+ (instancetype)actionWithTarget:(id)target
{
    Action *action = [[self new] autorelease];
    action.target = target;
    return action;
}
- (void)setTarget:(id)target
{
    _target = target;
}
- (void)setFallback:(id)fallback
{
    [_fallback release];
    NSMethodSignature *signature = [NSObject instanceMethodSignatureForSelector:@selector(hash)];
    _fallback = [[NSInvocation invocationWithMethodSignature:signature] retain];
    _fallback.selector = @selector(hash);
    _fallback.target = fallback;
}
- (void)send
{
    [[[_target retain] autorelease] hash];
    [_fallback invoke];
}
- (void)dealloc
{
    [_fallback release];
    [super dealloc];
}
@end

@implementation Page {
    Folder *_folder;
}
- (void)setFolder:(Folder *)folder
{
    _folder = folder;
}
- (NSUInteger)folderHash
{
    return _folder.hash;
}
@end

@implementation Car {
    Page *_manual;
}
- (void)setManual:(Page *)manual
{
    _manual = manual;
}
- (void)dealloc
{
    [_manual release];
    [super dealloc];
}
@end

@implementation Shelf
- (void)setPage:(Page *)page
{
    _page = page;
}
@end

@implementation Frame {
    Page *_shown;
}
- (void)show:(Page *)page
{
    Page *old = _shown;
    _shown = page;
    [old release];
}
@end

@implementation Caption {
    NSString *_text;
}
- (void)setText:(NSString *)text
{
    _text = text;
}
- (NSUInteger)length
{
    return _text.length;
}
@end

@implementation Folder
- (void)file:(Page *)page
{
    [page setFolder:self];
}
@end

@implementation Playlist {
    NSMutableArray *_pages;
    Page *_newest;
}
- (void)add:(Page *)page
{
    _pages = _pages ?: [NSMutableArray new];
    [_pages addObject:page];
    _newest = page;
}
- (void)clear
{
    [_pages removeAllObjects];
}
- (Page *)newest
{
    return _newest;
}
- (void)dealloc
{
    [_pages release];
    [super dealloc];
}
@end
