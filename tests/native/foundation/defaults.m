// NSUserDefaults within one process, and NSValueTransformer. See also test_defaults.py.
#import "_scratch.h"

@interface Listener : NSObject
@property NSMutableArray *heard;
@end

@implementation Listener
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(id)object
                        change:(NSDictionary *)change
                       context:(void *)context
{
    [_heard addObject:change[NSKeyValueChangeNewKey]];
}
@end

static void domains_are_searched_in_order(void)
{
    NSUserDefaults *defaults = NSUserDefaults.standardUserDefaults;
    NSUserDefaults *suite = [[NSUserDefaults alloc] initWithSuiteName:@"a/suite"];
    [defaults registerDefaults:@{@"size" : @"1"}];
    CHECK_EQ([defaults integerForKey:@"size"], 1);
    [suite setInteger:2 forKey:@"size"];
    [defaults addSuiteNamed:@"a/suite"];
    CHECK_SAME([defaults stringForKey:@"size"], @"2");
    [[NSUserDefaults new] setDouble:3.5 forKey:@"size"];
    CHECK_SAME(
        defaults.dictionaryRepresentation,
        @{@"size" : @3.5});
    [defaults setVolatileDomain:@{@"size" : @4} forName:NSArgumentDomain];
    CHECK([defaults boolForKey:@"size"] && [defaults floatForKey:@"size"] == 4);
    CHECK([defaults arrayForKey:@"size"] == nil && [defaults synchronize]);
    CHECK_SAME(
        [NSDictionary dictionaryWithContentsOfFile:@"pyobjrt/defaults/a%2Fsuite.plist"],
        @{@"size" : @2});
    [defaults removePersistentDomainForName:@"a/suite"];
    CHECK([defaults persistentDomainForName:@"a/suite"] == nil);
}

static void values_are_copied_and_observed(void)
{
    NSUserDefaults *defaults = NSUserDefaults.standardUserDefaults;
    Listener *listener = [Listener new];
    listener.heard = [NSMutableArray new];
    [defaults addObserver:listener
               forKeyPath:@"list"
                  options:NSKeyValueObservingOptionNew
                  context:NULL];
    __block int notices = 0;
    id token =
        [NSNotificationCenter.defaultCenter addObserverForName:NSUserDefaultsDidChangeNotification
                                                        object:defaults
                                                         queue:nil
                                                    usingBlock:^(id note) {
                                                        notices++;
                                                    }];
    NSMutableString *text = [@"a" mutableCopy];
    [defaults setValue:@[ text ] forKey:@"list"];
    [text appendString:@"b"];
    CHECK_SAME([defaults stringArrayForKey:@"list"], @[ @"a" ]);
    CHECK_RAISES(NSInvalidArgumentException, "non-property list",
                 [defaults setObject:@[ listener ] forKey:@"list"]);
    [defaults removeObjectForKey:@"list"];
    CHECK_SAME(listener.heard, @[ @[ @"a" ], NSNull.null ]);
    CHECK_EQ(notices, 2);
    [defaults removeObserver:listener forKeyPath:@"list"];
    [NSNotificationCenter.defaultCenter removeObserver:token];
    for (NSURL *url in @[ [NSURL fileURLWithPath:@"/a b"], [NSURL URLWithString:@"other:thing"] ]) {
        [defaults setURL:url forKey:@"place"];
        CHECK_SAME([defaults URLForKey:@"place"], url);
    }
    CHECK([defaults synchronize]);
}

@interface Doubler : NSValueTransformer
@end
@implementation Doubler
- (id)transformedValue:(NSNumber *)value
{
    return @(2 * value.intValue);
}
@end

static void transformers_are_found_by_name(void)
{
    NSValueTransformer *doubler = [NSValueTransformer valueTransformerForName:@"Doubler"];
    CHECK_SAME([doubler reverseTransformedValue:@2], @4);
    CHECK(doubler == [NSValueTransformer valueTransformerForName:@"Doubler"]);
    CHECK([NSValueTransformer valueTransformerForName:@"Listener"] == nil);
    CHECK([[NSValueTransformer valueTransformerForName:NSNegateBooleanTransformerName]
              transformedValue:@0] == @YES);
    NSValueTransformer *is_nil =
        [NSValueTransformer valueTransformerForName:NSIsNilTransformerName];
    CHECK([is_nil transformedValue:nil] == @YES);
    CHECK_RAISES(NSInternalInconsistencyException, "reverse",
                 [is_nil reverseTransformedValue:@YES]);
    NSValueTransformer *secure =
        [NSValueTransformer valueTransformerForName:NSSecureUnarchiveFromDataTransformerName];
    CHECK_SAME([secure transformedValue:[secure reverseTransformedValue:@[ NSNull.null ]]],
               @[ NSNull.null ]);
    CHECK_RAISES(NSInvalidUnarchiveOperationException, "unexpected class",
                 [secure transformedValue:[NSKeyedArchiver
                                              archivedDataWithRootObject:[NSIndexSet indexSet]]]);
}

int main(void)
{
    @autoreleasepool {
        setenv("XDG_CONFIG_HOME", NSFileManager.defaultManager.currentDirectoryPath.UTF8String, 1);
        domains_are_searched_in_order();
        values_are_copied_and_observed();
        transformers_are_found_by_name();
    }
    return 0;
}
