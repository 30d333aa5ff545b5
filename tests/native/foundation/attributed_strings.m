// NSAttributedString and NSMutableAttributedString.
#import "_text.h"

static NSArray *stretches(NSAttributedString *text, NSString *name)
{
    NSMutableArray *found = [NSMutableArray array];
    [text enumerateAttribute:name
                     inRange:all_of(text.string)
                     options:0
                  usingBlock:^(id value, NSRange range, BOOL *stop) {
                      [found addObject:[NSString
                                           stringWithFormat:@"%@=%@",
                                                            [text.string substringWithRange:range],
                                                            value]];
                  }];
    return found;
}

static void test_editing(void)
{
    NSMutableAttributedString *text = [[NSMutableAttributedString alloc] initWithString:@"abcdef"
                                                                             attributes:@{
                                                                                 @"a" : @1
                                                                             }];
    [text addAttribute:@"b" value:@2 range:NSMakeRange(2, 2)];
    NSAttributedString *before = [text copy];
    CHECK_JOINED(stretches(text, @"a"), "abcdef=1");
    CHECK_JOINED(stretches(text, @"b"), "ab=(null)|cd=2|ef=(null)");
    [text.mutableString insertString:@"X" atIndex:4];
    [text replaceCharactersInRange:NSMakeRange(1, 2) withString:@"Y"];
    [text appendAttributedString:[text attributedSubstringFromRange:NSMakeRange(2, 3)]];
    CHECK_JOINED(stretches(text, @"b"), "aY=(null)|dX=2|ef=(null)|dX=2|e=(null)");
    CHECK_TEXT(text.mutableString, "aYdXefdXe");
    CHECK_SAME(after_archiving(text), text);
    CHECK(![before isEqual:text] && before.length == 6);

    [text enumerateAttribute:@"b"
                     inRange:all_of(text.string)
                     options:0
                  usingBlock:^(id value, NSRange range, BOOL *stop) {
                      if (value)
                          [text deleteCharactersInRange:range];
                  }];
    CHECK_SAME(text, [[NSAttributedString alloc] initWithString:@"aYefe" attributes:@{@"a" : @1}]);
    CHECK_TEXT(text, "aYefe{\n    a = 1;\n}");
    CHECK_RAISES(NSRangeException, "out of bounds", [text attributesAtIndex:5 effectiveRange:NULL]);
    CHECK_RAISES(NSRangeException, "out of bounds",
                 [text removeAttribute:@"a" range:NSMakeRange(1, 5)]);
}

// The model has one number for each character.
static void test_against_a_model(void)
{
    NSMutableAttributedString *text = [NSMutableAttributedString new];
    NSMutableArray *model = [NSMutableArray array];
    unsigned seed = 6;
    for (int round = 0; round < 2000; round++) {
        NSUInteger start = rand_r(&seed) % (model.count + 1),
                   length = rand_r(&seed) % (MIN(model.count - start, 3ul) + 1);
        NSRange range = NSMakeRange(start, length);
        id value = @(rand_r(&seed) % 3);
        if (rand_r(&seed) % 2) {
            [text setAttributes:[value intValue] ? @{@"n" : value} : nil range:range];
        } else {
            value = !model.count ? @0 : model[length || !start ? start : start - 1];
            length = rand_r(&seed) % 4;
            [text replaceCharactersInRange:range withString:[@"xyz" substringToIndex:length]];
        }
        [model removeObjectsInRange:range];
        while (length--)
            [model insertObject:value atIndex:start];
        CHECK_EQ(text.length, model.count);
        for (NSUInteger i = 0; i < model.count; i++)
            CHECK_EQ([[text attribute:@"n" atIndex:i effectiveRange:NULL] intValue],
                     [model[i] intValue]);
    }
}

@interface Striped : NSAttributedString
@end
@implementation Striped
- (NSString *)string
{
    return @"abcd";
}
- (NSDictionary *)attributesAtIndex:(NSUInteger)index effectiveRange:(NSRangePointer)range
{
    *range = NSMakeRange(index, 1);
    return @{@"n" : @(index / 2)};
}
@end

int main(void)
{
    @autoreleasepool {
        test_editing();
        test_against_a_model();
        CHECK_JOINED(stretches([[Striped new] mutableCopy], @"n"), "ab=0|cd=1");
    }
}
