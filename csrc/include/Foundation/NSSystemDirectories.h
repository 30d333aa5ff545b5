/* NSSystemDirectories.h: the user, and the standard folders. It is valid C. */
#ifndef FOUNDATION_NSSYSTEMDIRECTORIES_H
#define FOUNDATION_NSSYSTEMDIRECTORIES_H

#include <Foundation/NSObjCRuntime.h>

#ifdef __OBJC__
@class NSArray<ObjectType>;
typedef NSArray<NSString *> *NSSearchPaths_;
#else
typedef id NSSearchPaths_;
#endif

typedef NS_ENUM(NSUInteger, NSSearchPathDirectory) {
    NSApplicationDirectory = 1,
    NSDemoApplicationDirectory,
    NSDeveloperApplicationDirectory,
    NSAdminApplicationDirectory,
    NSLibraryDirectory,
    NSDeveloperDirectory,
    NSUserDirectory,
    NSDocumentationDirectory,
    NSDocumentDirectory,
    NSCoreServiceDirectory,
    NSAutosavedInformationDirectory,
    NSDesktopDirectory,
    NSCachesDirectory,
    NSApplicationSupportDirectory,
    NSDownloadsDirectory,
    NSInputMethodsDirectory,
    NSMoviesDirectory,
    NSMusicDirectory,
    NSPicturesDirectory,
    NSPrinterDescriptionDirectory,
    NSSharedPublicDirectory,
    NSPreferencePanesDirectory,
    NSApplicationScriptsDirectory,
    NSItemReplacementDirectory = 99,
    NSAllApplicationsDirectory,
    NSAllLibrariesDirectory,
    NSTrashDirectory,
};

typedef NS_OPTIONS(NSUInteger, NSSearchPathDomainMask) {
    NSUserDomainMask = 1,
    NSLocalDomainMask = 2,
    NSNetworkDomainMask = 4,
    NSSystemDomainMask = 8,
    NSAllDomainsMask = 0x0ffff,
};

FOUNDATION_EXPORT NSString *NSUserName(void);
FOUNDATION_EXPORT NSString *NSFullUserName(void);
FOUNDATION_EXPORT NSString *NSHomeDirectory(void);
FOUNDATION_EXPORT NSString *NSHomeDirectoryForUser(NSString *name);
FOUNDATION_EXPORT NSString *NSOpenStepRootDirectory(void);

/* It ends with a slash. */
FOUNDATION_EXPORT NSString *NSTemporaryDirectory(void);

/* Linux's folder for that purpose, such as ~/.cache; none if Linux has no such thing. */
FOUNDATION_EXPORT NSSearchPaths_ NSSearchPathForDirectoriesInDomains(
    NSSearchPathDirectory directory, NSSearchPathDomainMask domains, BOOL expandsTilde);

#endif
