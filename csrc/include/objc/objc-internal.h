/* objc-internal.h: the entry points that ARC compiles to, and objc4's private API. */
#ifndef OBJC_OBJC_INTERNAL_H
#define OBJC_OBJC_INTERNAL_H

#include <objc/NSObject.h>
#include <objc/objc-abi.h>
#include <objc/objc-tagged.h>

OBJC_HEADER_BEGIN

/* Each has the effect of the message it is named for, but skips the send if the class keeps
 * NSObject's method. All accept nil. */
OBJC_EXPORT id objc_alloc(Class cls);
OBJC_EXPORT id objc_allocWithZone(Class cls);
OBJC_EXPORT id objc_alloc_init(Class cls);
OBJC_EXPORT id objc_opt_new(Class cls);
OBJC_EXPORT id objc_opt_self(id object);
OBJC_EXPORT Class objc_opt_class(id object);
OBJC_EXPORT BOOL objc_opt_isKindOfClass(id object, Class cls);
OBJC_EXPORT BOOL objc_opt_respondsToSelector(id object, SEL selector);
OBJC_EXPORT id objc_retain(id object);
OBJC_EXPORT void objc_release(id object);
OBJC_EXPORT id objc_autorelease(id object);
OBJC_EXPORT id objc_retainAutorelease(id object);
OBJC_EXPORT id objc_retain_autorelease(id object);

OBJC_EXPORT id objc_retainBlock(id block);
OBJC_EXPORT void objc_storeStrong(id *location, id object);

/* The return handshake. The callee offers its result with one of the first two. If the caller at
 * once takes it with one of the others, it never enters a pool. */
OBJC_EXPORT id objc_autoreleaseReturnValue(id object);
OBJC_EXPORT id objc_retainAutoreleaseReturnValue(id object);
OBJC_EXPORT id objc_retainAutoreleasedReturnValue(id object);
OBJC_EXPORT id objc_claimAutoreleasedReturnValue(id object);
OBJC_EXPORT id objc_unsafeClaimAutoreleasedReturnValue(id object);

/* Weak locations. Storing a dying object is fatal, except that the OrNil forms store nil. */
OBJC_EXPORT id objc_initWeak(id *location, id object);
OBJC_EXPORT id objc_initWeakOrNil(id *location, id object);
OBJC_EXPORT id objc_storeWeakOrNil(id *location, id object);
OBJC_EXPORT id objc_loadWeakRetained(id *location);
OBJC_EXPORT void objc_copyWeak(id *destination, id *source);
OBJC_EXPORT void objc_moveWeak(id *destination, id *source);
OBJC_EXPORT void objc_destroyWeak(id *location);

/* Autorelease pools. A pop also pops every pool pushed since its token. */
OBJC_EXPORT void *objc_autoreleasePoolPush(void);
OBJC_EXPORT void objc_autoreleasePoolPop(void *token);
OBJC_EXPORT void *_objc_autoreleasePoolPush(void);
OBJC_EXPORT void _objc_autoreleasePoolPop(void *token);
OBJC_EXPORT void _objc_autoreleasePoolPrint(void);

/* While it is on, each send is logged to standard error. */
OBJC_EXPORT void instrumentObjcMessageSends(BOOL enabled);

/* NSObject's behaviour, for other root classes to use. */
OBJC_EXPORT id _objc_rootAlloc(Class cls);
OBJC_EXPORT id _objc_rootAllocWithZone(Class cls, objc_zone_t zone);
OBJC_EXPORT id _objc_rootInit(id object);
OBJC_EXPORT void _objc_rootDealloc(id object);
OBJC_EXPORT id _objc_rootRetain(id object);
OBJC_EXPORT void _objc_rootRelease(id object);
/* Like _objc_rootRelease, but it leaves sending dealloc to the caller. */
OBJC_EXPORT bool _objc_rootReleaseWasZero(id object);
OBJC_EXPORT id _objc_rootAutorelease(id object);
OBJC_EXPORT uintptr_t _objc_rootRetainCount(id object);
OBJC_EXPORT bool _objc_rootTryRetain(id object);
OBJC_EXPORT bool _objc_rootIsDeallocating(id object);
OBJC_EXPORT uintptr_t _objc_rootHash(id object);

/* The last step of a teardown: sets the object's weak variables to nil, and forgets its count. */
OBJC_EXPORT void objc_clear_deallocating(id object);

/* Whether the object's retain count is 1. */
OBJC_EXPORT bool objc_isUniquelyReferenced(id object);

/* The last release of an instance then sends _objc_initiateDealloc, which must lead to dealloc. */
OBJC_EXPORT void _class_setCustomDeallocInitiation(Class cls);

/* Added to a policy: objc_removeAssociatedObjects spares the association, and dealloc releases it
 * after the others. */
#define _OBJC_ASSOCIATION_SYSTEM_OBJECT (1 << 16)

/* Returns how many instances it made. */
OBJC_EXPORT unsigned class_createInstances(Class cls, size_t extraBytes, id *results,
                                           unsigned count) OBJC_ARC_UNAVAILABLE;

/* Returns the selectors that the class had already, to be freed, or null if there were none. */
OBJC_EXPORT SEL *class_addMethodsBulk(Class cls, const SEL *names, const IMP *imps,
                                      const char **types, uint32_t count, uint32_t *failedCount);
OBJC_EXPORT void class_replaceMethodsBulk(Class cls, const SEL *names, const IMP *imps,
                                          const char **types, uint32_t count);

/* Changes an IMP and nothing else: caches and fast paths do not notice. */
OBJC_EXPORT void _method_setImplementationRawUnsafe(Method method, IMP imp);

typedef struct objc_imp_cache_entry {
    SEL sel;
    IMP imp;
} objc_imp_cache_entry;

OBJC_EXPORT objc_imp_cache_entry *class_copyImpCache(Class cls, int *count);

OBJC_EXPORT IMP object_getMethodImplementation(id object, SEL name);
OBJC_EXPORT IMP object_getMethodImplementation_stret(id object, SEL name) OBJC_ARM64_UNAVAILABLE;

/* Gives null for a name that was never registered. */
OBJC_EXPORT SEL sel_lookUpByName(const char *name);

/* The extended encoding, which has class names and block signatures, or null. */
OBJC_EXPORT const char *_protocol_getMethodTypeEncoding(Protocol *protocol, SEL selector,
                                                        BOOL isRequired, BOOL isInstance);

typedef enum {
    objc_ivar_memoryUnknown,
    objc_ivar_memoryStrong,
    objc_ivar_memoryWeak,
    objc_ivar_memoryUnretained,
} objc_ivar_memory_management_t;

OBJC_EXPORT objc_ivar_memory_management_t _class_getIvarMemoryManagement(Class cls, Ivar ivar);

/* Whether objc_getFutureClass gave this address, and the class has yet to load. */
OBJC_EXPORT BOOL _class_isFutureClass(Class cls);

OBJC_EXPORT Class *objc_copyClassesForImage(const char *image, unsigned int *count);

/* Like objc_copyClassList and objc_getClassList, but they realize nothing. The second allocates
 * nothing either, and gives SIZE_MAX if it would have to wait for the runtime's lock. */
OBJC_EXPORT Class *objc_copyRealizedClassList(unsigned int *count);
OBJC_EXPORT size_t _objc_getRealizedClassList_trylock(Class *buffer, size_t length);

/* The room that a compiler must leave for a class that it gives to objc_readClassPair. */
#define OBJC_MAX_CLASS_SIZE (32 * sizeof(void *))

/* Names and realizes a class and its metaclass, which no image lists. It does not send +load.
 * Gives Nil if the superclass is missing. */
OBJC_EXPORT Class objc_readClassPair(Class cls, const struct objc_image_info *info);

/* Whether the class has one of the Swift bits. */
OBJC_EXPORT BOOL _class_isSwift(Class cls);

/* A class that is made at run time from a Swift class starts as a copy of its Swift metadata, and
 * so does its metaclass. Each handler is then called for each copy. */
#define OBJC_SETCLASSCOPYFIXUPHANDLER_DEFINED 1
OBJC_EXPORT void _objc_setClassCopyFixupHandler(void (*handler)(Class original, Class copy));

/* Like objc_addLoadImageFunc. `sections` points at the image's objcrt_image_record. */
struct _dyld_section_location_info_s;
typedef void (*objc_func_loadImage2)(const struct mach_header *header,
                                     struct _dyld_section_location_info_s *sections);
OBJC_EXPORT void objc_addLoadImageFunc2(objc_func_loadImage2 function);

/* The function is called for each class that is initialized already, and then before each later
 * +initialize. */
#define OBJC_WILLINITIALIZECLASSFUNC_DEFINED 1
typedef void (*_objc_func_willInitializeClass)(void *context, Class cls);
OBJC_EXPORT void _objc_addWillInitializeClassFunc(_objc_func_willInitializeClass function,
                                                  void *context);

/* Returns whether it got the lock. */
OBJC_EXPORT BOOL objc_sync_try_enter(id object);

/* Reference counting in an int ivar of the class's own, for use inside an @implementation. The ivar
 * starts at zero and holds two for each extra reference; its low bit is set once the object dies.
 *
 * The block decides what the last release does next. */
typedef enum {
    _OBJC_RESURRECT_OBJECT = -1, /* the block has retained the object */
    _OBJC_DEALLOC_OBJECT_NOW = 1,
    _OBJC_DEALLOC_OBJECT_LATER = 2, /* the block has arranged for dealloc */
} _objc_object_disposition_t;

/* clang-format off */
#define _OBJC_SUPPORTED_INLINE_REFCNT_LOGIC_BLOCK(count, ...)                                      \
    - (id)retain                                                                                   \
    {                                                                                              \
        __atomic_fetch_add(&count, 2, __ATOMIC_RELAXED);                                           \
        return self;                                                                               \
    }                                                                                              \
    - (oneway void)release                                                                         \
    {                                                                                              \
        __typeof__(count) seen = __atomic_load_n(&count, __ATOMIC_RELAXED);                        \
        while (!__atomic_compare_exchange_n(&count, &seen, seen ? seen - 2 : 1, true,              \
                                            __ATOMIC_ACQ_REL, __ATOMIC_RELAXED)) {                 \
        }                                                                                          \
        if (seen == 1)                                                                             \
            __builtin_trap(); /* released once too often */                                        \
        if (seen != 0)                                                                             \
            return;                                                                                \
        _objc_object_disposition_t fate = (__VA_ARGS__)(self);                                     \
        if (fate == _OBJC_RESURRECT_OBJECT)                                                        \
            __atomic_fetch_sub(&count, 3, __ATOMIC_RELAXED);                                       \
        else if (fate == _OBJC_DEALLOC_OBJECT_NOW)                                                 \
            [self dealloc];                                                                        \
    }                                                                                              \
    - (NSUInteger)retainCount                                                                      \
    {                                                                                              \
        return (NSUInteger)__atomic_load_n(&count, __ATOMIC_RELAXED) / 2 + 1;                      \
    }                                                                                              \
    - (BOOL)_tryRetain                                                                             \
    {                                                                                              \
        __typeof__(count) seen = __atomic_load_n(&count, __ATOMIC_RELAXED);                        \
        while (!(seen & 1))                                                                        \
            if (__atomic_compare_exchange_n(&count, &seen, seen + 2, true, __ATOMIC_RELAXED,       \
                                            __ATOMIC_RELAXED))                                     \
                return YES;                                                                        \
        return NO;                                                                                 \
    }                                                                                              \
    - (BOOL)_isDeallocating                                                                        \
    {                                                                                              \
        return (__atomic_load_n(&count, __ATOMIC_RELAXED) & 1) != 0;                               \
    }

#define _OBJC_SUPPORTED_INLINE_REFCNT(count)                                                       \
    _OBJC_SUPPORTED_INLINE_REFCNT_LOGIC_BLOCK(count, ^(id dying) {                                 \
        (void)dying;                                                                               \
        return _OBJC_DEALLOC_OBJECT_NOW;                                                           \
    })

/* Sends dealloc on the main queue. It needs <dispatch/dispatch.h>. */
#define _OBJC_SUPPORTED_INLINE_REFCNT_WITH_DEALLOC2MAIN(count)                                     \
    _OBJC_SUPPORTED_INLINE_REFCNT_LOGIC_BLOCK(count, ^(id dying) {                                 \
        if (pthread_main_np())                                                                     \
            return _OBJC_DEALLOC_OBJECT_NOW;                                                       \
        dispatch_async_f(dispatch_get_main_queue(), dying, _objc_deallocOnMainThreadHelper);       \
        return _OBJC_DEALLOC_OBJECT_LATER;                                                         \
    })
/* clang-format on */

static inline void _objc_deallocOnMainThreadHelper(void *object)
{
    void (*volatile send)(void *, SEL) = (void (*)(void *, SEL))(void *)objc_msgSend;
    send(object, sel_registerName("dealloc"));
}

OBJC_HEADER_END

#endif
