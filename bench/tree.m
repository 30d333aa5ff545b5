// View-like trees with weak parents and atomic properties, under ARC: build, walk, re-parent, free.
// The expected answers are the closed forms for a full binary tree.
#define ROW_CLOCK CLOCK_THREAD_CPUTIME_ID
#include "root.h"
#include "rows.h"

@interface View : NSObject
@property View *left, *right;
@property (weak) View *parent;
@property long tag;
@end
static long alive;
@implementation View
- (instancetype)initWithDepth:(int)depth parent:(View *)parent
{
    if ((self = [super init])) {
        alive++;
        self.parent = parent;
        self.tag = 1;
        if (depth) {
            self.left = [[View alloc] initWithDepth:depth - 1 parent:self];
            self.right = [[View alloc] initWithDepth:depth - 1 parent:self];
        }
    }
    return self;
}
- (void)dealloc
{
    alive--;
}
- (long)count
{
    return self.tag + [self.left count] + [self.right count];
}
- (long)depth
{
    long n = 0;
    for (View *v = self.parent; v; v = v.parent)
        n++;
    return n;
}
- (long)depths
{
    return [self depth] + [self.left depths] + [self.right depths];
}
- (void)mirror
{
    View *l = self.left;
    self.left = self.right;
    self.right = l;
    l.parent = self;
    [self.left mirror];
    [self.right mirror];
}
@end
@interface Pair : NSObject
@property (nonatomic) Pair *left, *right;
@end
@implementation Pair
+ (Pair *)ofDepth:(int)d
{
    Pair *p = [[self alloc] init];
    if (d) {
        p.left = [self ofDepth:d - 1];
        p.right = [self ofDepth:d - 1];
    }
    return p;
}
- (long)count
{
    return 1 + [self.left count] + [self.right count];
}
@end

static View *standing;

static long build_and_count(int depth)
{
    @autoreleasepool {
        return [[[View alloc] initWithDepth:depth parent:nil] count];
    }
}
static void tree_weak_small(long n)
{
    long before = alive;
    for (int i = 0; i < n / 255; i++)
        EXPECT(build_and_count(7), 255);
    EXPECT(alive, before);
}
static void tree_weak_large(long n)
{
    long before = alive;
    EXPECT(build_and_count(16), n);
    EXPECT(alive, before);
}
static void tree_plain_large(long n)
{
    @autoreleasepool {
        EXPECT([[Pair ofDepth:16] count], n);
    }
}
static View *standing_tree(void)
{
    return standing ?: (standing = [[View alloc] initWithDepth:12 parent:nil]);
}
static void tree_walk_up(long n)
{
    @autoreleasepool {
        EXPECT([standing_tree() depths], 11 * 8192 + 2);
    }
}
static void tree_mirror(long n)
{
    @autoreleasepool {
        [standing_tree() mirror];
        EXPECT([standing count], n);
    }
}

static const struct row rows[] = {
    ROW(tree_weak_small, 255 * 100), ROW(tree_weak_large, 131071), ROW(tree_plain_large, 131071),
    ROW(tree_walk_up, 8191),         ROW(tree_mirror, 8191),
};

int main(int argc, char **argv)
{
    return RUN_ROWS(rows, argc, argv);
}
