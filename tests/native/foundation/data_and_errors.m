// NSData's searching, base64 and files; NSError; NSException's equality and call stack.
#import "_scratch.h"
#import <dirent.h>
#import <sys/resource.h>

static void data_is_searched(void)
{
    NSMutableData *long_data = [utf8("abcabc") mutableCopy];
    long_data.length = 1000;
    NSRange all = {0, 1000};
    CHECK_EQ([long_data rangeOfData:utf8("bc") options:0 range:all].location, 1);
    CHECK_EQ([long_data rangeOfData:utf8("bc") options:NSDataSearchBackwards range:all].location,
             4);
    CHECK_EQ([long_data rangeOfData:utf8("bc") options:NSDataSearchAnchored range:all].location,
             NSNotFound);
    CHECK_EQ([long_data rangeOfData:utf8("bc")
                            options:NSDataSearchAnchored | NSDataSearchBackwards
                              range:NSMakeRange(0, 3)]
                 .location,
             1);
    CHECK_EQ([long_data rangeOfData:utf8("") options:0 range:all].location, NSNotFound);
    CHECK_RAISES(NSRangeException, "out of bounds",
                 [utf8("a") rangeOfData:utf8("a") options:0 range:all]);
}

static void bytes_are_given_back_once(void)
{
    __block int given = 0;
    @autoreleasepool {
        for (Class cls in @[ NSData.class, NSMutableData.class ]) {
            NSData *data = [[cls alloc] initWithBytesNoCopy:strdup("abc")
                                                     length:3
                                                deallocator:^(void *bytes, NSUInteger length) {
                                                    given += length;
                                                    free(bytes);
                                                }];
            CHECK_SAME(data, utf8("abc"));
        }
    }
    CHECK_EQ(given, 6);
}

static void base64_follows_the_rfc(void)
{
    const char *texts[] = {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    for (int i = 0; i < 7; i++) {
        NSData *data = [NSData dataWithBytes:"foobar" length:i];
        CHECK_TEXT([data base64EncodedStringWithOptions:0], texts[i]);
        CHECK_SAME([[NSMutableData alloc] initWithBase64EncodedString:@(texts[i]) options:0], data);
    }
    for (NSString *bad in @[ @"Zg", @"Zg=", @"Z===", @"Zg==Zg==", @"Zg===", @"Zm9v\n", @"Zm9é" ])
        CHECK([[NSData alloc] initWithBase64EncodedString:bad options:0] == nil);
    NSData *zeros = [NSMutableData dataWithLength:96];
    NSData *lines = [zeros base64EncodedDataWithOptions:NSDataBase64Encoding64CharacterLineLength];
    CHECK(lines.length == 130 && memcmp((const char *)lines.bytes + 63, "A\r\nA", 4) == 0);
    CHECK_SAME([[NSData alloc]
                   initWithBase64EncodedData:lines
                                     options:NSDataBase64DecodingIgnoreUnknownCharacters],
               zeros);
}

static int count_entries(const char *path)
{
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, NULL);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return count - 2;
}

static void an_atomic_write_is_whole_or_nothing(void)
{
    put_file("folder/file", "old");
    CHECK(chmod("folder/file", 0640) == 0 && symlink("folder/file", "link") == 0);
    int reader = open("folder/file", O_RDONLY);
    CHECK([utf8("new") writeToFile:@"link" atomically:YES]);
    char seen[4] = {0};
    CHECK(read(reader, seen, 3) == 3 && strcmp(seen, "old") == 0);
    CHECK_FILE(@"folder/file", "new");
    struct stat status;
    CHECK(lstat("link", &status) == 0 && S_ISLNK(status.st_mode));
    CHECK(stat("link", &status) == 0 && (status.st_mode & 0777) == 0640);

    struct rlimit usual, tiny;
    getrlimit(RLIMIT_FSIZE, &usual);
    tiny = (struct rlimit){4096, usual.rlim_max};
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &tiny);
    CHECK_FAILS(NSFileWriteOutOfSpaceError,
                [[NSMutableData dataWithLength:9000] writeToFile:@"folder/file"
                                                         options:NSDataWritingAtomic
                                                           error:&error]);
    setrlimit(RLIMIT_FSIZE, &usual);
    CHECK_FILE(@"folder/file", "new");
    CHECK_EQ(count_entries("folder"), 1);
}

static void file_errors_name_the_cause(void)
{
    CHECK_FAILS(NSFileWriteFileExistsError, [utf8("") writeToFile:@"link"
                                                          options:NSDataWritingWithoutOverwriting
                                                            error:&error]);
    CHECK_FAILS(NSFileNoSuchFileError, [utf8("") writeToFile:@"no/file"
                                                     options:NSDataWritingAtomic
                                                       error:&error]);
    CHECK_FAILS(NSFileReadUnknownError, [NSData dataWithContentsOfFile:@"folder"
                                                               options:0
                                                                 error:&error]);
    CHECK_FAILS(NSFileReadInvalidFileNameError,
                [NSData dataWithContentsOfFile:[NSString stringWithFormat:@"link%Cx", (unichar)0]
                                       options:0
                                         error:&error]);
    CHECK(truncate("folder/file", 3L << 30) == 0);
    CHECK_FAILS(NSFileReadTooLargeError, [NSData dataWithContentsOfFile:@"folder/file"
                                                                options:0
                                                                  error:&error]);
    NSError *error = nil;
    CHECK([NSData dataWithContentsOfFile:@"absent" options:0 error:&error] == nil);
    CHECK_EQ(error.code, NSFileReadNoSuchFileError);
    CHECK_EQ(error.underlyingErrors.firstObject.code, ENOENT);
    CHECK_SAME(error.userInfo[NSFilePathErrorKey], @"absent");
    CHECK_TEXT(error.localizedDescription,
               "The file “absent” couldn’t be opened. The file doesn’t exist.");
    CHECK([NSData dataWithContentsOfFile:@"/proc/self/maps"].length > 100); /* its size is zero */
}

static void errors_ask_their_provider(void)
{
    [NSError setUserInfoValueProviderForDomain:@"Mine"
                                      provider:^id(NSError *error, NSString *key) {
                                          return [key isEqual:NSLocalizedDescriptionKey]
                                                     ? @(error.code).stringValue
                                                     : nil;
                                      }];
    CHECK_TEXT([NSError errorWithDomain:@"Mine" code:7 userInfo:nil].localizedDescription, "7");
    CHECK_TEXT([NSError errorWithDomain:@"Mine"
                                   code:7
                               userInfo:@{NSLocalizedFailureErrorKey : @"No."}]
                   .localizedDescription,
               "No.");
    CHECK_TEXT([NSError errorWithDomain:NSPOSIXErrorDomain code:ENOENT userInfo:nil],
               "Error Domain=NSPOSIXErrorDomain Code=2 \"No such file or directory\"");
}

@interface Thing : NSObject
@property NSArray<NSString *> *lines;
@end

@implementation Thing
- (void)look
{
    self.lines = NSThread.callStackSymbols;
}
+ (void)throw:(id)exception
{
    @throw exception;
}
@end

static void call_stacks_have_darwins_columns(void)
{
    Thing *thing = [Thing new];
    [thing look];
    NSString *top = thing.lines[0];
    CHECK([top hasPrefix:@"0   "] && [[top substringFromIndex:39] hasPrefix:@" 0x0000"]);
    CHECK([[top substringFromIndex:59] hasPrefix:@"-[Thing look] + "]);

    NSException *exception = [NSException exceptionWithName:@"A" reason:@"b" userInfo:@{@1 : @2}];
    CHECK(exception.callStackSymbols == nil);
    CHECK_THROWS([Thing throw:exception]);
    CHECK_THROWS([exception raise]);
    CHECK([exception.callStackSymbols[0] containsString:@" objc_exception_throw + "]);
    CHECK([exception.callStackSymbols[1] containsString:@" +[Thing throw:] + "]);
    CHECK_EQ(exception.callStackSymbols.count, exception.callStackReturnAddresses.count);
    CHECK_SAME(exception, [NSException exceptionWithName:@"A" reason:@"b" userInfo:@{@1 : @2}]);
    CHECK(![exception isEqual:[NSException exceptionWithName:@"A" reason:@"b" userInfo:nil]]);
}

int main(void)
{
    @autoreleasepool {
        data_is_searched();
        bytes_are_given_back_once();
        base64_follows_the_rfc();
        an_atomic_write_is_whole_or_nothing();
        file_errors_name_the_cause();
        errors_ask_their_provider();
        call_stacks_have_darwins_columns();
        [Thing setVersion:3];
        CHECK(Thing.version == 3 && class_getVersion(Thing.class) == 3);
        CHECK([@1 isLessThan:@2] && [@2 isGreaterThanOrEqualTo:@2] && [@1 isNotEqualTo:@2]);
    }
    return 0;
}
