// NSFileManager, NSFileHandle and streams.
#import "_scratch.h"

#define manager NSFileManager.defaultManager

static void trees_are_copied_moved_and_removed(void)
{
    put_file("outside/kept", "kept");
    put_file("tree/b/deep/file", "deep");
    put_file("tree/a", "first");
    put_file("tree/.hidden", "");
    CHECK([manager createSymbolicLinkAtPath:@"tree/link"
                        withDestinationPath:@"../outside"
                                      error:NULL]);
    NSDate *date = [NSDate dateWithTimeIntervalSince1970:1000.5];
    CHECK([manager setAttributes:@{
        NSFilePosixPermissions : @0750,
        NSFileModificationDate : date
    }
                    ofItemAtPath:@"tree/a"
                           error:NULL]);

    CHECK([manager copyItemAtPath:@"tree" toPath:@"copy" error:NULL]);
    CHECK([manager contentsEqualAtPath:@"tree" andPath:@"copy"]);
    NSDictionary *attributes = [manager attributesOfItemAtPath:@"copy/a" error:NULL];
    CHECK(attributes.fileSize == 5 && attributes.filePosixPermissions == 0750);
    CHECK_SAME(attributes.fileModificationDate, date);
    CHECK_SAME([manager attributesOfItemAtPath:@"copy/link" error:NULL].fileType,
               NSFileTypeSymbolicLink);
    CHECK_SAME([manager destinationOfSymbolicLinkAtPath:@"copy/link" error:NULL], @"../outside");
    put_file("copy/b/deep/file", "DEEP");
    CHECK(![manager contentsEqualAtPath:@"tree" andPath:@"copy"]);

    CHECK_FAILS(NSFileWriteFileExistsError, [manager copyItemAtPath:@"tree"
                                                             toPath:@"copy"
                                                              error:&error]);
    CHECK_FAILS(NSFileWriteFileExistsError, [manager moveItemAtPath:@"tree/a"
                                                             toPath:@"copy/a"
                                                              error:&error]);
    CHECK_FAILS(NSFileReadNoSuchFileError, [manager copyItemAtPath:@"absent"
                                                            toPath:@"new"
                                                             error:&error]);
    CHECK_FAILS(NSFileWriteUnknownError, [manager copyItemAtPath:@"tree"
                                                          toPath:@"tree/b/inner"
                                                           error:&error]);
    CHECK(![manager fileExistsAtPath:@"tree/b/inner"]);
    CHECK_FILE(@"copy/b/deep/file", "DEEP");

    CHECK([manager moveItemAtPath:@"copy" toPath:@"moved" error:NULL]);
    CHECK_FAILS(NSFileWriteUnknownError, [manager removeItemAtPath:@"moved/b/." error:&error]);
    CHECK_FILE(@"moved/b/deep/file", "DEEP");
    CHECK([manager removeItemAtPath:@"moved/link/" error:NULL]);
    CHECK([manager linkItemAtPath:@"tree" toPath:@"moved/linked" error:NULL]);
    CHECK_SAME([manager attributesOfItemAtPath:@"tree/a" error:NULL][NSFileReferenceCount], @2);
    CHECK([manager removeItemAtPath:@"moved" error:NULL]);
    CHECK_FAILS(NSFileNoSuchFileError, [manager removeItemAtPath:@"moved" error:&error]);
    CHECK_FILE(@"outside/kept", "kept");
}

static void folders_are_listed_in_order(void)
{
    CHECK_SAME([manager contentsOfDirectoryAtPath:@"tree" error:NULL],
               @[ @".hidden", @"a", @"b", @"link" ]);
    CHECK_SAME([manager subpathsAtPath:@"tree"],
               @[ @".hidden", @"a", @"b", @"b/deep", @"b/deep/file", @"link" ]);
    CHECK_FAILS(NSFileReadNoSuchFileError, [manager subpathsOfDirectoryAtPath:@"absent"
                                                                        error:&error]);
    NSDirectoryEnumerator *walk = [manager enumeratorAtPath:@"tree"];
    while (![walk.nextObject isEqual:@"b/deep"])
        continue;
    CHECK(walk.level == 2 && [walk.fileAttributes.fileType isEqual:NSFileTypeDirectory]);
    [walk skipDescendants];
    CHECK_SAME(walk.allObjects, @[ @"link" ]);
}

static void files_and_folders_are_made(void)
{
    CHECK_FAILS(NSFileNoSuchFileError, [manager createDirectoryAtPath:@"x/y"
                                           withIntermediateDirectories:NO
                                                            attributes:nil
                                                                 error:&error]);
    for (int i = 0; i < 2; i++)
        CHECK([manager createDirectoryAtPath:@"x/y/"
                 withIntermediateDirectories:YES
                                  attributes:nil
                                       error:NULL]);
    CHECK([manager createFileAtPath:@"x/y/secret"
                           contents:utf8("s")
                         attributes:@{
                             NSFilePosixPermissions : @0400
                         }]);
    CHECK_EQ([manager attributesOfItemAtPath:@"x/y/secret" error:NULL].filePosixPermissions, 0400);
    CHECK_FAILS(NSFileWriteFileExistsError, [manager createDirectoryAtPath:@"x/y/secret"
                                                withIntermediateDirectories:YES
                                                                 attributes:nil
                                                                      error:&error]);
    BOOL is_folder = NO;
    CHECK([manager fileExistsAtPath:@"x/y" isDirectory:&is_folder] && is_folder);
    CHECK([manager isDeletableFileAtPath:@"x"] && ![manager isExecutableFileAtPath:@"x/y/secret"]);
    CHECK([manager changeCurrentDirectoryPath:@"x"] &&
          [manager.currentDirectoryPath hasSuffix:@"/x"]);
}

static void urls_stand_for_paths(void)
{
    NSURL *folder = [NSURL fileURLWithPath:@"by url"],
          *file = [folder URLByAppendingPathComponent:@"é"];
    CHECK([manager createDirectoryAtURL:folder
            withIntermediateDirectories:NO
                             attributes:nil
                                  error:NULL]);
    CHECK([utf8("old") writeToURL:file atomically:YES]);
    put_file("by url/.hidden/inner", "");
    NSArray<NSURL *> *listed =
        [manager contentsOfDirectoryAtURL:folder
               includingPropertiesForKeys:nil
                                  options:NSDirectoryEnumerationSkipsHiddenFiles
                                    error:NULL];
    CHECK(listed.count == 1 && [listed[0].path isEqual:file.path]);
    CHECK_FAILS(NSFileReadUnsupportedSchemeError,
                [NSData dataWithContentsOfURL:[NSURL URLWithString:@"other:thing"]
                                      options:0
                                        error:&error]);
    __block NSInteger code = 0;
    NSEnumerator *walk = [manager enumeratorAtURL:[NSURL fileURLWithPath:@"absent"]
                       includingPropertiesForKeys:nil
                                          options:0
                                     errorHandler:^BOOL(NSURL *url, NSError *error) {
                                         code = error.code;
                                         return YES;
                                     }];
    CHECK(walk.nextObject == nil && code == NSFileReadNoSuchFileError);

    NSURL *staging = [manager URLForDirectory:NSItemReplacementDirectory
                                     inDomain:NSUserDomainMask
                            appropriateForURL:file
                                       create:YES
                                        error:NULL];
    NSURL *draft = [staging URLByAppendingPathComponent:@"draft"];
    CHECK([utf8("new") writeToURL:draft atomically:NO]);
    CHECK([manager replaceItemAtURL:file
                      withItemAtURL:draft
                     backupItemName:@"backup"
                            options:NSFileManagerItemReplacementWithoutDeletingBackupItem
                   resultingItemURL:NULL
                              error:NULL]);
    CHECK_FILE(@"by url/é", "new");
    CHECK_FILE(@"by url/backup", "old");
    CHECK(rmdir(staging.path.UTF8String) == 0);
}

static void handles_read_write_and_seek(void)
{
    CHECK([NSFileHandle fileHandleForWritingAtPath:@"log"] == nil);
    put_file("log", "0123456789");
    NSFileHandle *handle = [NSFileHandle fileHandleForUpdatingAtPath:@"log"];
    CHECK_SAME([handle readDataOfLength:4], utf8("0123"));
    [handle writeData:utf8("ab")];
    CHECK_SAME([handle readDataToEndOfFile], utf8("6789"));
    [handle truncateFileAtOffset:7];
    CHECK(handle.offsetInFile == 7 && handle.availableData.length == 0);
    [handle closeFile];
    CHECK_FILE(@"log", "0123ab6");
    CHECK_RAISES(NSFileHandleOperationException, "Bad file descriptor",
                 [handle writeData:utf8("x")]);
    CHECK_FAILS(NSFileReadUnknownError, [handle readDataUpToLength:1 error:&error]);

    NSPipe *pipe = [NSPipe pipe];
    [pipe.fileHandleForWriting writeData:utf8("now")];
    CHECK_SAME(pipe.fileHandleForReading.availableData, utf8("now"));
    NSData *large = [NSMutableData dataWithLength:300000];
    dispatch_async(dispatch_get_global_queue(0, 0), ^{
        [pipe.fileHandleForWriting writeData:large];
        [pipe.fileHandleForWriting closeFile];
    });
    CHECK_SAME([pipe.fileHandleForReading readDataToEndOfFile], large);
}

static void handles_are_read_in_the_background(void)
{
    NSPipe *pipe = [NSPipe pipe];
    NSFileHandle *reading = pipe.fileHandleForReading;
    NSMutableArray *heard = [NSMutableArray new];
    id token = [NSNotificationCenter.defaultCenter
        addObserverForName:nil
                    object:reading
                     queue:nil
                usingBlock:^(NSNotification *note) {
                    CHECK(NSThread.isMainThread);
                    [heard addObject:note.userInfo[NSFileHandleNotificationDataItem] ?: note.name];
                }];
    [reading waitForDataInBackgroundAndNotify];
    [pipe.fileHandleForWriting writeData:utf8("one")];
    [reading readInBackgroundAndNotifyForModes:@[ @"later" ]];
    [pipe.fileHandleForWriting closeFile];
    for (NSUInteger count = 0; count < 2; count++) {
        while (heard.count == count)
            CHECK([NSRunLoop.currentRunLoop runMode:count ? @"later" : NSDefaultRunLoopMode
                                         beforeDate:NSDate.distantFuture]);
    }
    CHECK_SAME(heard, @[ NSFileHandleDataAvailableNotification, utf8("one") ]);
    [NSNotificationCenter.defaultCenter removeObserver:token];

    pipe = [NSPipe pipe];
    NSMutableData *all = [NSMutableData new];
    dispatch_semaphore_t ended = dispatch_semaphore_create(0);
    pipe.fileHandleForReading.readabilityHandler = ^(NSFileHandle *handle) {
        NSData *piece = handle.availableData;
        [all appendData:piece];
        if (piece.length == 0) {
            handle.readabilityHandler = nil;
            dispatch_semaphore_signal(ended);
        }
    };
    [pipe.fileHandleForWriting writeData:utf8("two")];
    [pipe.fileHandleForWriting closeFile];
    dispatch_semaphore_wait(ended, DISPATCH_TIME_FOREVER);
    CHECK_SAME(all, utf8("two"));
}

@interface Reader : NSObject <NSStreamDelegate>
@property NSMutableString *log;
@end

@implementation Reader
- (void)stream:(NSInputStream *)stream handleEvent:(NSStreamEvent)event
{
    uint8_t text[4] = {0};
    if (event == NSStreamEventHasBytesAvailable)
        [stream read:text maxLength:3];
    [_log appendFormat:@"%lu%s ", event, text];
}
@end

static NSString *events_of(NSInputStream *stream)
{
    __attribute__((objc_precise_lifetime)) Reader *reader = [Reader new];
    reader.log = [NSMutableString new];
    stream.delegate = reader;
    [stream scheduleInRunLoop:NSRunLoop.currentRunLoop forMode:@"streams"];
    [stream open];
    while (![reader.log hasSuffix:@"16 "] && ![reader.log hasSuffix:@"8 "])
        [NSRunLoop.currentRunLoop runMode:@"streams" beforeDate:NSDate.distantFuture];
    [stream close];
    return reader.log;
}

static void streams_carry_bytes_and_events(void)
{
    NSOutputStream *appender = [NSOutputStream outputStreamToFileAtPath:@"log" append:YES];
    CHECK_EQ([appender write:(const uint8_t *)"z" maxLength:1], -1);
    [appender open];
    CHECK_EQ([appender write:(const uint8_t *)"z" maxLength:1], 1);
    CHECK_SAME([appender propertyForKey:NSStreamFileCurrentOffsetKey], @8);
    NSInputStream *tail = [NSInputStream inputStreamWithFileAtPath:@"log"];
    CHECK([tail setProperty:@4 forKey:NSStreamFileCurrentOffsetKey]);
    CHECK_SAME(events_of(tail), @"1 2ab6 2z 2 16 ");
    CHECK_SAME(events_of([NSInputStream inputStreamWithData:utf8("abcd")]), @"1 2abc 2d 16 ");
    NSInputStream *absent = [NSInputStream inputStreamWithFileAtPath:@"absent"];
    CHECK_SAME(events_of(absent), @"8 ");
    CHECK(absent.streamStatus == NSStreamStatusError && absent.streamError.code == ENOENT);

    uint8_t small[4];
    NSOutputStream *bounded = [NSOutputStream outputStreamToBuffer:small capacity:sizeof small];
    NSOutputStream *memory = [NSOutputStream outputStreamToMemory];
    [bounded open];
    [memory open];
    CHECK_EQ([NSJSONSerialization writeJSONObject:@[ @100 ] toStream:bounded options:0 error:NULL],
             0);
    CHECK([NSPropertyListSerialization writePropertyList:@[ @1 ]
                                                toStream:memory
                                                  format:NSPropertyListBinaryFormat_v1_0
                                                 options:0
                                                   error:NULL] > 0);
    NSInputStream *again = [NSInputStream
        inputStreamWithData:[memory propertyForKey:NSStreamDataWrittenToMemoryStreamKey]];
    [again open];
    CHECK_SAME([NSPropertyListSerialization propertyListWithStream:again
                                                           options:0
                                                            format:NULL
                                                             error:NULL],
               @[ @1 ]);
}

int main(void)
{
    @autoreleasepool {
        trees_are_copied_moved_and_removed();
        folders_are_listed_in_order();
        files_and_folders_are_made();
        urls_stand_for_paths();
        handles_read_write_and_seek();
        handles_are_read_in_the_background();
        streams_carry_bytes_and_events();
    }
    return 0;
}
