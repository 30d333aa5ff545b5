/* absent.h: lets a file mention the frameworks that pyobjrt does not have.
 *
 * A project's file gets this header only after it has failed to compile without it, so that
 * __has_include never finds them. Each class is empty, and has another name at run time, so
 * NSClassFromString does not find it and no object is of its kind. It is not Nil, which would end a
 * list or equal another Nil. None can be allocated, so a file that really uses one still fails, and
 * is left out. */
#ifdef __OBJC__
#import <CoreGraphics/CoreGraphics.h>
#import <Foundation/Foundation.h>

#pragma clang system_header

/* clang-format off */
#ifdef PYOBJRT_DEFINE_ABSENT
#define PYOBJRT_DEFINITION(Name)                                                                   \
    @implementation Name                                                                           \
    + (id)allocWithZone:(NSZone *)zone                                                             \
    {                                                                                              \
        [NSException raise:NSGenericException format:@"pyobjrt does not have " #Name];             \
        return nil;                                                                                \
    }                                                                                              \
    @end
#else
#define PYOBJRT_DEFINITION(Name)
#endif

#define PYOBJRT_ABSENT(Name, Super)                                                                \
    __attribute__((objc_runtime_name("PyobjrtAbsent" #Name))) @interface Name : Super              \
    + (instancetype)alloc NS_UNAVAILABLE;                                                          \
    + (instancetype)new NS_UNAVAILABLE;                                                            \
    @end                                                                                           \
    PYOBJRT_DEFINITION(Name)

PYOBJRT_ABSENT(UIResponder, NSObject)
PYOBJRT_ABSENT(UIApplication, UIResponder)
PYOBJRT_ABSENT(UIViewController, UIResponder)
PYOBJRT_ABSENT(UIView, UIResponder)
PYOBJRT_ABSENT(UIControl, UIView)
PYOBJRT_ABSENT(UIWindow, UIView)
PYOBJRT_ABSENT(UIColor, NSObject)
PYOBJRT_ABSENT(UIFont, NSObject)
PYOBJRT_ABSENT(UIImage, NSObject)

PYOBJRT_ABSENT(NSResponder, NSObject)
PYOBJRT_ABSENT(NSApplication, NSResponder)
PYOBJRT_ABSENT(NSViewController, NSResponder)
PYOBJRT_ABSENT(NSWindow, NSResponder)
PYOBJRT_ABSENT(NSView, NSResponder)
PYOBJRT_ABSENT(NSControl, NSView)
PYOBJRT_ABSENT(NSColor, NSObject)
PYOBJRT_ABSENT(NSFont, NSObject)
PYOBJRT_ABSENT(NSImage, NSObject)

PYOBJRT_ABSENT(NSURLConnection, NSObject)
PYOBJRT_ABSENT(NSURLSession, NSObject)
PYOBJRT_ABSENT(NSURLRequest, NSObject)
PYOBJRT_ABSENT(NSMutableURLRequest, NSURLRequest)
PYOBJRT_ABSENT(NSURLResponse, NSObject)
PYOBJRT_ABSENT(NSHTTPURLResponse, NSURLResponse)

PYOBJRT_ABSENT(NSManagedObject, NSObject)
PYOBJRT_ABSENT(NSManagedObjectContext, NSObject)
PYOBJRT_ABSENT(NSManagedObjectID, NSObject)
PYOBJRT_ABSENT(NSEntityDescription, NSObject)
/* clang-format on */

/* Model libraries have a branch for a caller who passes a managed object or a context. No caller
 * has one here, so these let that branch compile, and it never runs. */
@interface NSManagedObject (Absent)
@property (readonly) NSEntityDescription *entity;
@property (readonly) NSManagedObjectContext *managedObjectContext;
@property (readonly) NSManagedObjectID *objectID;
@end

@interface NSEntityDescription (Absent)
+ (NSEntityDescription *)entityForName:(NSString *)name
                inManagedObjectContext:(NSManagedObjectContext *)context;
+ (__kindof NSManagedObject *)insertNewObjectForEntityForName:(NSString *)name
                                       inManagedObjectContext:(NSManagedObjectContext *)context;
@property (readonly) NSString *name, *managedObjectClassName;
@property (readonly) NSDictionary *attributesByName, *relationshipsByName, *propertiesByName;
@end

/* Plain values. */
typedef struct UIEdgeInsets {
    CGFloat top, left, bottom, right;
} UIEdgeInsets;

typedef struct UIOffset {
    CGFloat horizontal, vertical;
} UIOffset;

typedef struct CATransform3D {
    CGFloat m11, m12, m13, m14, m21, m22, m23, m24, m31, m32, m33, m34, m41, m42, m43, m44;
} CATransform3D;

#define UIKIT_EXTERN FOUNDATION_EXPORT
#define UIKIT_STATIC_INLINE static inline
#define APPKIT_EXTERN FOUNDATION_EXPORT

/* There is no application, so nothing posts these. */
#define PYOBJRT_NEVER_POSTED(name) static NSString *const name = @ #name
PYOBJRT_NEVER_POSTED(UIApplicationDidFinishLaunchingNotification);
PYOBJRT_NEVER_POSTED(UIApplicationDidBecomeActiveNotification);
PYOBJRT_NEVER_POSTED(UIApplicationWillResignActiveNotification);
PYOBJRT_NEVER_POSTED(UIApplicationDidEnterBackgroundNotification);
PYOBJRT_NEVER_POSTED(UIApplicationWillEnterForegroundNotification);
PYOBJRT_NEVER_POSTED(UIApplicationDidReceiveMemoryWarningNotification);
PYOBJRT_NEVER_POSTED(UIApplicationWillTerminateNotification);
PYOBJRT_NEVER_POSTED(NSApplicationDidFinishLaunchingNotification);
PYOBJRT_NEVER_POSTED(NSApplicationDidBecomeActiveNotification);
PYOBJRT_NEVER_POSTED(NSApplicationWillResignActiveNotification);
PYOBJRT_NEVER_POSTED(NSApplicationDidResignActiveNotification);
PYOBJRT_NEVER_POSTED(NSApplicationWillTerminateNotification);
#endif
