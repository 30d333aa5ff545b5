/* NSBundle.h: a folder that holds code and its resources. */
#import <Foundation/NSString.h>

@class NSArray<ObjectType>, NSDictionary<KeyType, ObjectType>, NSError, NSURL;

NS_ASSUME_NONNULL_BEGIN

/* There is one object for each folder, and it is never freed. */
@interface NSBundle : NSObject
@property (class, readonly, strong) NSBundle *mainBundle;
@property (class, readonly, copy) NSArray<NSBundle *> *allBundles;
@property (class, readonly, copy) NSArray<NSBundle *> *allFrameworks;
+ (NSBundle *)bundleForClass:(Class)cls;
+ (nullable NSBundle *)bundleWithIdentifier:(NSString *)identifier;
+ (nullable instancetype)bundleWithPath:(NSString *)path;
+ (nullable instancetype)bundleWithURL:(NSURL *)url;
- (nullable instancetype)initWithPath:(NSString *)path NS_DESIGNATED_INITIALIZER;
- (nullable instancetype)initWithURL:(NSURL *)url;

@property (readonly, copy) NSString *bundlePath;
@property (readonly, copy) NSURL *bundleURL;
@property (nullable, readonly, copy) NSString *resourcePath;
@property (nullable, readonly, copy) NSURL *resourceURL;
@property (nullable, readonly, copy) NSString *executablePath;
@property (nullable, readonly, copy) NSURL *executableURL;

@property (nullable, readonly, copy) NSString *bundleIdentifier;
@property (nullable, readonly, copy) NSDictionary<NSString *, id> *infoDictionary;
@property (nullable, readonly, copy) NSDictionary<NSString *, id> *localizedInfoDictionary;
- (nullable id)objectForInfoDictionaryKey:(NSString *)key;

/* The executable is a shared object. Once loaded, it stays. */
@property (readonly, getter=isLoaded) BOOL loaded;
@property (nullable, readonly) Class principalClass;
- (BOOL)load;
- (BOOL)loadAndReturnError:(NSError **)error;
- (nullable Class)classNamed:(NSString *)name;
@end

@interface NSBundle (NSBundleResources)
- (nullable NSString *)pathForResource:(nullable NSString *)name
                                ofType:(nullable NSString *)extension;
- (nullable NSString *)pathForResource:(nullable NSString *)name
                                ofType:(nullable NSString *)extension
                           inDirectory:(nullable NSString *)subfolder;
- (nullable NSString *)pathForResource:(nullable NSString *)name
                                ofType:(nullable NSString *)extension
                           inDirectory:(nullable NSString *)subfolder
                       forLocalization:(nullable NSString *)localization;
- (NSArray<NSString *> *)pathsForResourcesOfType:(nullable NSString *)extension
                                     inDirectory:(nullable NSString *)subfolder;
- (NSArray<NSString *> *)pathsForResourcesOfType:(nullable NSString *)extension
                                     inDirectory:(nullable NSString *)subfolder
                                 forLocalization:(nullable NSString *)localization;
- (nullable NSURL *)URLForResource:(nullable NSString *)name
                     withExtension:(nullable NSString *)extension;
- (nullable NSURL *)URLForResource:(nullable NSString *)name
                     withExtension:(nullable NSString *)extension
                      subdirectory:(nullable NSString *)subfolder;
- (nullable NSURL *)URLForResource:(nullable NSString *)name
                     withExtension:(nullable NSString *)extension
                      subdirectory:(nullable NSString *)subfolder
                      localization:(nullable NSString *)localization;
- (nullable NSArray<NSURL *> *)URLsForResourcesWithExtension:(nullable NSString *)extension
                                                subdirectory:(nullable NSString *)subfolder;
+ (nullable NSString *)pathForResource:(nullable NSString *)name
                                ofType:(nullable NSString *)extension
                           inDirectory:(NSString *)bundlePath;
+ (NSArray<NSString *> *)pathsForResourcesOfType:(nullable NSString *)extension
                                     inDirectory:(NSString *)bundlePath;

@property (readonly, copy) NSArray<NSString *> *localizations;
@property (readonly, copy) NSArray<NSString *> *preferredLocalizations;
@property (nullable, readonly, copy) NSString *developmentLocalization;
+ (NSArray<NSString *> *)preferredLocalizationsFromArray:(NSArray<NSString *> *)localizations;
+ (NSArray<NSString *> *)preferredLocalizationsFromArray:(NSArray<NSString *> *)localizations
                                          forPreferences:
                                              (nullable NSArray<NSString *> *)preferences;
- (NSString *)localizedStringForKey:(NSString *)key
                              value:(nullable NSString *)value
                              table:(nullable NSString *)table NS_FORMAT_ARGUMENT(1);
@end

FOUNDATION_EXPORT const CFStringRef kCFBundleIdentifierKey;
FOUNDATION_EXPORT const CFStringRef kCFBundleExecutableKey;
FOUNDATION_EXPORT const CFStringRef kCFBundleNameKey;
FOUNDATION_EXPORT const CFStringRef kCFBundleVersionKey;
FOUNDATION_EXPORT const CFStringRef kCFBundleDevelopmentRegionKey;

NS_ASSUME_NONNULL_END

#define NSLocalizedStringWithDefaultValue(key, name, bundle, fallback, comment)                    \
    [(bundle) localizedStringForKey:(key) value:(fallback)table:(name)]
#define NSLocalizedStringFromTableInBundle(key, name, bundle, comment)                             \
    NSLocalizedStringWithDefaultValue(key, name, bundle, @"", comment)
#define NSLocalizedStringFromTable(key, name, comment)                                             \
    NSLocalizedStringFromTableInBundle(key, name, [NSBundle mainBundle], comment)
#define NSLocalizedString(key, comment) NSLocalizedStringFromTable(key, nil, comment)
