// NSBundle, NSProcessInfo and the standard folders.
// PLUGIN: _bundled.m
// ENV: HOME=/nowhere/home
// ENV: XDG_CACHE_HOME=/nowhere/cache
// ENV: TMPDIR=/nowhere/tmp
#import "_scratch.h"

#define CHECK_PATH(path, ending) CHECK([path hasSuffix:@ending])

@interface Local : NSObject
@end
@implementation Local
@end

static void a_bundle_finds_its_resources(void)
{
    put_file("A.bundle/Contents/Info.plist",
             "{CFBundleIdentifier = org.example.a; CFBundleExecutable = A; CFBundleName = Plain; "
             "CFBundleDevelopmentRegion = de;}");
    put_file("A.bundle/Contents/Resources/b.json", "");
    put_file("A.bundle/Contents/Resources/a.json", "");
    put_file("A.bundle/Contents/Resources/more/c.txt", "");
    put_file("A.bundle/Contents/Resources/de.lproj/note.txt", "");
    put_file("A.bundle/Contents/Resources/de.lproj/InfoPlist.strings", "CFBundleName = Schlicht;");
    put_file("A.bundle/Contents/Resources/de.lproj/Localizable.strings",
             "/* note */ \"Yes\" = \"Jä\\n\";");
    NSBundle *bundle = [NSBundle bundleWithPath:@"A.bundle/"];
    CHECK(bundle && bundle == [NSBundle bundleWithIdentifier:@"org.example.a"]);
    CHECK([NSBundle bundleWithPath:@"B.bundle"] == nil);
    CHECK_PATH([bundle pathForResource:@"b" ofType:@"json"], "/A.bundle/Contents/Resources/b.json");
    CHECK_PATH([bundle pathForResource:@"b.json" ofType:nil], "/b.json");
    CHECK_PATH([bundle pathForResource:nil ofType:@".json"], "/a.json");
    CHECK_PATH([bundle pathForResource:@"c" ofType:@"txt" inDirectory:@"more"], "/more/c.txt");
    CHECK_PATH([bundle pathForResource:@"note" ofType:@"txt"], "/de.lproj/note.txt");
    CHECK([bundle pathForResource:@"c" ofType:@"txt"] == nil);
    CHECK_PATH([bundle URLForResource:@"a" withExtension:@"json"].absoluteString,
               "/Resources/a.json");
    CHECK([NSBundle bundleWithURL:bundle.bundleURL] == bundle);
    CHECK_EQ([bundle pathsForResourcesOfType:@"json" inDirectory:nil].count, 2);
    CHECK_SAME([bundle objectForInfoDictionaryKey:(NSString *)kCFBundleNameKey], @"Schlicht");
    CHECK_SAME(NSLocalizedStringFromTableInBundle(@"Yes", nil, bundle, nil), @"Jä\n");
    CHECK_SAME(NSLocalizedStringWithDefaultValue(@"No", nil, bundle, @"Nein", nil), @"Nein");
    CHECK_SAME(NSLocalizedString(@"Yes", nil), @"Yes");
    NSArray *offered = @[ @"en", @"pt_BR", @"pt", @"zh-Hans" ];
    CHECK_SAME([NSBundle preferredLocalizationsFromArray:offered
                                          forPreferences:(@[ @"fr", @"pt-PT" ])],
               @[ @"pt" ]);
    CHECK_SAME([NSBundle preferredLocalizationsFromArray:offered forPreferences:@[ @"pt-BR" ]],
               @[ @"pt_BR" ]);
}

static void a_bundle_loads_its_code(void)
{
    CHECK_FAILS(NSFileNoSuchFileError,
                [[NSBundle bundleWithPath:@"A.bundle"] loadAndReturnError:&error]);
    put_file("C.xctest/Info.plist", "{CFBundleExecutable = C.so;}");
    CHECK(rename("_bundled.so", "C.xctest/C.so") == 0);
    NSBundle *bundle = [NSBundle bundleWithPath:@"C.xctest"];
    CHECK(!bundle.loaded);
    CHECK_TEXT(bundle.principalClass, "Bundled");
    CHECK(bundle.loaded && [NSBundle bundleForClass:NSClassFromString(@"Bundled")] == bundle);
    CHECK([bundle classNamed:@"Local"] == Nil);
    CHECK([NSBundle bundleForClass:Local.class] == NSBundle.mainBundle);
    CHECK([NSBundle bundleForClass:NSString.class] != NSBundle.mainBundle);
    CHECK([NSBundle.allBundles containsObject:bundle]);
}

static void the_process_is_described(int argc, char **argv)
{
    NSProcessInfo *process = NSProcessInfo.processInfo;
    CHECK((int)process.arguments.count == argc && process.processIdentifier == getpid());
    CHECK_TEXT(process.arguments[0], argv[0]);
    setenv("LATE", "first", 1);
    CHECK_SAME(process.environment[@"LATE"], @"first");
    setenv("LATE", "a=b", 1);
    CHECK_SAME(process.environment[@"LATE"], @"a=b");
    process.processName = @"renamed";
    CHECK_SAME(process.processName, @"renamed");
    CHECK(![process.globallyUniqueString isEqual:process.globallyUniqueString]);
    CHECK(process.activeProcessorCount >= 1 && process.physicalMemory > 1 << 20);
    CHECK([process isOperatingSystemAtLeastVersion:(NSOperatingSystemVersion){10, 15, 7}]);
    CHECK(![process isOperatingSystemAtLeastVersion:(NSOperatingSystemVersion){15, 0, 1}]);

    CHECK_SAME(NSTemporaryDirectory(), @"/nowhere/tmp/");
    CHECK_SAME(NSHomeDirectoryForUser(NSUserName()), @"/nowhere/home");
    CHECK_SAME(NSSearchPathForDirectoriesInDomains(NSCachesDirectory, NSAllDomainsMask, YES),
               @[ @"/nowhere/cache", @"/var/cache" ]);
    CHECK_SAME(NSSearchPathForDirectoriesInDomains(NSDocumentDirectory, NSUserDomainMask, NO),
               @[ @"~/Documents" ]);
}

int main(int argc, char **argv)
{
    @autoreleasepool {
        a_bundle_finds_its_resources();
        a_bundle_loads_its_code();
        the_process_is_described(argc, argv);
    }
    return 0;
}
