/* runtime.h: inspecting and changing objects, classes, methods, properties and protocols.
 *
 * A function with "copy" in its name returns memory for the caller to free(). Arrays end with a
 * null entry, an empty one is a null pointer, and `count` may be null. */
#ifndef OBJC_RUNTIME_H
#define OBJC_RUNTIME_H

#include <objc/objc.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

OBJC_HEADER_BEGIN

typedef struct objc_method *Method;
typedef struct objc_ivar *Ivar;
typedef struct objc_category *Category;
typedef struct objc_property *objc_property_t;

struct objc_method_description {
    SEL name;
    char *types;
};

typedef struct {
    const char *name;
    const char *value; /* "" if the attribute has none */
} objc_property_attribute_t;

/* Stands for an image. It points at the image's ELF header. */
struct mach_header;

/* Objects. */

OBJC_EXPORT Class object_getClass(id object);
/* Returns the previous class. */
OBJC_EXPORT Class object_setClass(id object, Class cls);
OBJC_EXPORT BOOL object_isClass(id object);
OBJC_EXPORT id object_copy(id object, size_t extraBytes) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT id object_dispose(id object) OBJC_ARC_UNAVAILABLE;

/* These respect an ivar's ownership if the compiler recorded it. If not, the plain forms assign and
 * the StrongDefault forms retain. */
OBJC_EXPORT id object_getIvar(id object, Ivar ivar);
OBJC_EXPORT void object_setIvar(id object, Ivar ivar, id value);
OBJC_EXPORT void object_setIvarWithStrongDefault(id object, Ivar ivar, id value);
OBJC_EXPORT Ivar object_getInstanceVariable(id object, const char *name,
                                            void **value) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT Ivar object_setInstanceVariable(id object, const char *name,
                                            void *value) OBJC_ARC_UNAVAILABLE;
OBJC_EXPORT Ivar object_setInstanceVariableWithStrongDefault(id object, const char *name,
                                                             void *value) OBJC_ARC_UNAVAILABLE;

OBJC_EXPORT id class_createInstance(Class cls, size_t extraBytes) OBJC_RETURNS_RETAINED;
/* Makes an instance in zeroed memory that the caller provides. */
OBJC_EXPORT id objc_constructInstance(Class cls, void *bytes) OBJC_ARC_UNAVAILABLE;
/* Runs destructors and clears associations and weak references, but frees nothing. */
OBJC_EXPORT void *objc_destructInstance(id object) OBJC_ARC_UNAVAILABLE;

/* Finding classes. */

OBJC_EXPORT Class objc_getClass(const char *name);
OBJC_EXPORT Class objc_getMetaClass(const char *name);
OBJC_EXPORT Class objc_lookUpClass(const char *name);
/* A missing class is a fatal error. */
OBJC_EXPORT Class objc_getRequiredClass(const char *name);
/* The address that the class of this name has, or will have once its image loads. */
OBJC_EXPORT Class objc_getFutureClass(const char *name) OBJC_ARC_UNAVAILABLE;
/* Fills as much of the buffer as it can, and returns the number of classes that exist. */
OBJC_EXPORT int objc_getClassList(Class *buffer, int capacity);
OBJC_EXPORT Class *objc_copyClassList(unsigned int *count);

#define OBJC_DYNAMIC_CLASSES ((const void *)-1)

/* Visits the classes of one image that pass each filter that is not null. The image is a header, a
 * handle from dlopen, null for the caller's own, or OBJC_DYNAMIC_CLASSES. */
#ifdef __BLOCKS__
OBJC_EXPORT void objc_enumerateClasses(const void *image, const char *namePrefix,
                                       Protocol *conformingTo, Class subclassing,
                                       void (^block)(Class cls, BOOL *stop)
                                           OBJC_NOESCAPE) OBJC_NOT_TAIL_CALLED;
#else
OBJC_EXPORT void objc_enumerateClasses(const void *image, const char *namePrefix,
                                       Protocol *conformingTo, Class subclassing, void *block);
#endif

/* Inspecting classes. "get" searches superclasses too, and "copy" does not. */

OBJC_EXPORT const char *class_getName(Class cls);
OBJC_EXPORT BOOL class_isMetaClass(Class cls);
OBJC_EXPORT Class class_getSuperclass(Class cls);
OBJC_EXPORT int class_getVersion(Class cls);
OBJC_EXPORT size_t class_getInstanceSize(Class cls);
OBJC_EXPORT Ivar class_getInstanceVariable(Class cls, const char *name);
OBJC_EXPORT Ivar class_getClassVariable(Class cls, const char *name);
OBJC_EXPORT Ivar *class_copyIvarList(Class cls, unsigned int *count);
OBJC_EXPORT const uint8_t *class_getIvarLayout(Class cls);
OBJC_EXPORT const uint8_t *class_getWeakIvarLayout(Class cls);
OBJC_EXPORT Method class_getInstanceMethod(Class cls, SEL name);
OBJC_EXPORT Method class_getClassMethod(Class cls, SEL name);
OBJC_EXPORT Method *class_copyMethodList(Class cls, unsigned int *count);
/* What a send would call, which for an unknown selector is the forwarding entry point. */
OBJC_EXPORT IMP class_getMethodImplementation(Class cls, SEL name);
OBJC_EXPORT IMP class_getMethodImplementation_stret(Class cls, SEL name) OBJC_ARM64_UNAVAILABLE;
OBJC_EXPORT BOOL class_respondsToSelector(Class cls, SEL selector);
/* Unlike +conformsToProtocol:, this ignores superclasses. */
OBJC_EXPORT BOOL class_conformsToProtocol(Class cls, Protocol *protocol);
OBJC_EXPORT Protocol *__unsafe_unretained *class_copyProtocolList(Class cls, unsigned int *count);
OBJC_EXPORT objc_property_t class_getProperty(Class cls, const char *name);
OBJC_EXPORT objc_property_t *class_copyPropertyList(Class cls, unsigned int *count);

/* Changing classes. "add" fails if the class already has the thing. */

OBJC_EXPORT BOOL class_addMethod(Class cls, SEL name, IMP imp, const char *types);
/* Returns the previous IMP, or null if it had to add the method. */
OBJC_EXPORT IMP class_replaceMethod(Class cls, SEL name, IMP imp, const char *types);
OBJC_EXPORT BOOL class_addProtocol(Class cls, Protocol *protocol);
OBJC_EXPORT BOOL class_addProperty(Class cls, const char *name,
                                   const objc_property_attribute_t *attributes, unsigned int count);
OBJC_EXPORT void class_replaceProperty(Class cls, const char *name,
                                       const objc_property_attribute_t *attributes,
                                       unsigned int count);
OBJC_EXPORT void class_setVersion(Class cls, int version);
/* Returns the previous superclass. */
OBJC_EXPORT Class class_setSuperclass(Class cls, Class superclass)
    OBJC_DEPRECATED("not recommended");

/* Making classes. Ivars and layouts can be given only between allocation and registration. */

/* Gives Nil if the name is taken. A Nil superclass makes a root class. */
OBJC_EXPORT Class objc_allocateClassPair(Class superclass, const char *name, size_t extraBytes);
OBJC_EXPORT BOOL class_addIvar(Class cls, const char *name, size_t size, uint8_t log2Alignment,
                               const char *types);
OBJC_EXPORT void class_setIvarLayout(Class cls, const uint8_t *layout);
OBJC_EXPORT void class_setWeakIvarLayout(Class cls, const uint8_t *layout);
OBJC_EXPORT void objc_registerClassPair(Class cls);
/* The class must come from objc_allocateClassPair, and have no instances or subclasses. */
OBJC_EXPORT void objc_disposeClassPair(Class cls);
/* The duplicate is registered, and shares the original's metaclass. */
OBJC_EXPORT Class objc_duplicateClass(Class original, const char *name, size_t extraBytes);

/* Methods. Arguments are counted from self, which is 0. */

OBJC_EXPORT SEL method_getName(Method method);
OBJC_EXPORT IMP method_getImplementation(Method method);
OBJC_EXPORT const char *method_getTypeEncoding(Method method);
OBJC_EXPORT struct objc_method_description *method_getDescription(Method method);
OBJC_EXPORT unsigned int method_getNumberOfArguments(Method method);
OBJC_EXPORT char *method_copyReturnType(Method method);
OBJC_EXPORT char *method_copyArgumentType(Method method, unsigned int index);
/* These two fill the buffer as strncpy would. */
OBJC_EXPORT void method_getReturnType(Method method, char *buffer, size_t size);
OBJC_EXPORT void method_getArgumentType(Method method, unsigned int index, char *buffer,
                                        size_t size);
/* Returns the previous IMP. */
OBJC_EXPORT IMP method_setImplementation(Method method, IMP imp);
OBJC_EXPORT void method_exchangeImplementations(Method first, Method second);

OBJC_EXPORT BOOL sel_isEqual(SEL first, SEL second);

/* The block takes self and then the method's arguments, with no _cmd. It is copied. */
OBJC_EXPORT IMP imp_implementationWithBlock(id block);
/* These give nil and NO for any other kind of IMP. */
OBJC_EXPORT id imp_getBlock(IMP imp);
OBJC_EXPORT BOOL imp_removeBlock(IMP imp);

/* Ivars and properties. */

OBJC_EXPORT const char *ivar_getName(Ivar ivar);
OBJC_EXPORT const char *ivar_getTypeEncoding(Ivar ivar);
OBJC_EXPORT ptrdiff_t ivar_getOffset(Ivar ivar);

OBJC_EXPORT const char *property_getName(objc_property_t property);
OBJC_EXPORT const char *property_getAttributes(objc_property_t property);
OBJC_EXPORT objc_property_attribute_t *property_copyAttributeList(objc_property_t property,
                                                                  unsigned int *count);
OBJC_EXPORT char *property_copyAttributeValue(objc_property_t property, const char *name);

/* Protocols. "get" searches adopted protocols too, and "copy" does not. */

OBJC_EXPORT Protocol *objc_getProtocol(const char *name);
OBJC_EXPORT Protocol *__unsafe_unretained *objc_copyProtocolList(unsigned int *count);
OBJC_EXPORT const char *protocol_getName(Protocol *protocol);
OBJC_EXPORT BOOL protocol_isEqual(Protocol *protocol, Protocol *other);
OBJC_EXPORT BOOL protocol_conformsToProtocol(Protocol *protocol, Protocol *other);
OBJC_EXPORT Protocol *__unsafe_unretained *protocol_copyProtocolList(Protocol *protocol,
                                                                     unsigned int *count);
/* Both fields are null if there is no such method. */
OBJC_EXPORT struct objc_method_description
protocol_getMethodDescription(Protocol *protocol, SEL selector, BOOL isRequired, BOOL isInstance);
OBJC_EXPORT struct objc_method_description *protocol_copyMethodDescriptionList(Protocol *protocol,
                                                                               BOOL isRequired,
                                                                               BOOL isInstance,
                                                                               unsigned int *count);
/* Every property counts as required. */
OBJC_EXPORT objc_property_t protocol_getProperty(Protocol *protocol, const char *name,
                                                 BOOL isRequired, BOOL isInstance);
OBJC_EXPORT objc_property_t *protocol_copyPropertyList(Protocol *protocol, unsigned int *count);
OBJC_EXPORT objc_property_t *protocol_copyPropertyList2(Protocol *protocol, unsigned int *count,
                                                        BOOL isRequired, BOOL isInstance);

/* Making protocols. One can be changed only between allocation and registration. */

OBJC_EXPORT Protocol *objc_allocateProtocol(const char *name);
OBJC_EXPORT void protocol_addMethodDescription(Protocol *protocol, SEL name, const char *types,
                                               BOOL isRequired, BOOL isInstance);
OBJC_EXPORT void protocol_addProtocol(Protocol *protocol, Protocol *addition);
OBJC_EXPORT void protocol_addProperty(Protocol *protocol, const char *name,
                                      const objc_property_attribute_t *attributes,
                                      unsigned int count, BOOL isRequired, BOOL isInstance);
OBJC_EXPORT void objc_registerProtocol(Protocol *protocol);

/* Images, named by their paths. */

OBJC_EXPORT const char **objc_copyImageNames(unsigned int *count);
OBJC_EXPORT const char *class_getImageName(Class cls);
OBJC_EXPORT const char **objc_copyClassNamesForImage(const char *image, unsigned int *count);

/* Weak references. A loaded object is retained and autoreleased. */

OBJC_EXPORT id objc_loadWeak(id *location);
OBJC_EXPORT id objc_storeWeak(id *location, id object);

/* Associated objects. Setting nil removes an association. */

typedef OBJC_ENUM(uintptr_t, objc_AssociationPolicy){
    OBJC_ASSOCIATION_ASSIGN = 0,         OBJC_ASSOCIATION_RETAIN_NONATOMIC = 1,
    OBJC_ASSOCIATION_COPY_NONATOMIC = 3, OBJC_ASSOCIATION_RETAIN = 01401,
    OBJC_ASSOCIATION_COPY = 01403,
};

OBJC_EXPORT void objc_setAssociatedObject(id object, const void *key, id value,
                                          objc_AssociationPolicy policy);
OBJC_EXPORT id objc_getAssociatedObject(id object, const void *key);
OBJC_EXPORT void objc_removeAssociatedObjects(id object);

/* Handlers and hooks. A hook should pass what it cannot answer to the one it replaced, which is
 * stored in `previous` before the new one can be called. */

/* Called by a for-in loop whose collection has changed. With no handler that is fatal. */
OBJC_EXPORT void objc_enumerationMutation(id collection);
OBJC_EXPORT void objc_setEnumerationMutationHandler(void (*handler)(id collection));

/* The handlers are jumped to with the arguments of a message that found no method. */
OBJC_EXPORT void objc_setForwardHandler(void *handler, void *stretHandler);

typedef BOOL (*objc_hook_getImageName)(Class cls, const char **name);
OBJC_EXPORT void objc_setHook_getImageName(objc_hook_getImageName hook,
                                           objc_hook_getImageName *previous);

/* Asked for a class name that the runtime does not know. */
#define OBJC_GETCLASSHOOK_DEFINED 1
typedef BOOL (*objc_hook_getClass)(const char *name, Class *cls);
OBJC_EXPORT void objc_setHook_getClass(objc_hook_getClass hook, objc_hook_getClass *previous);

/* Asked for the name of a class whose data has none. */
#define OBJC_SETHOOK_LAZYCLASSNAMER_DEFINED 1
typedef const char *(*objc_hook_lazyClassNamer)(Class cls);
OBJC_EXPORT void objc_setHook_lazyClassNamer(objc_hook_lazyClassNamer hook,
                                             objc_hook_lazyClassNamer *previous);

/* The function is called for each image that has loaded, and then for each that loads later. */
#define OBJC_ADDLOADIMAGEFUNC_DEFINED 1
typedef void (*objc_func_loadImage)(const struct mach_header *header);
OBJC_EXPORT void objc_addLoadImageFunc(objc_func_loadImage function);

/* Realizes class data that no image lists. `previously` is a stub that stood for it, or null. */
#define OBJC_REALIZECLASSFROMSWIFT_DEFINED 1
typedef Class (*_objc_swiftMetadataInitializer)(Class cls, void *argument);
OBJC_EXPORT Class _objc_realizeClassFromSwift(Class cls, void *previously);

/* The characters of type encodings. */

#define _C_ID '@'
#define _C_CLASS '#'
#define _C_SEL ':'
#define _C_CHR 'c'
#define _C_UCHR 'C'
#define _C_SHT 's'
#define _C_USHT 'S'
#define _C_INT 'i'
#define _C_UINT 'I'
#define _C_LNG 'l'
#define _C_ULNG 'L'
#define _C_LNG_LNG 'q'
#define _C_ULNG_LNG 'Q'
#define _C_INT128 't'
#define _C_UINT128 'T'
#define _C_FLT 'f'
#define _C_DBL 'd'
#define _C_LNG_DBL 'D'
#define _C_BFLD 'b'
#define _C_BOOL 'B'
#define _C_VOID 'v'
#define _C_UNDEF '?'
#define _C_PTR '^'
#define _C_CHARPTR '*'
#define _C_ATOM '%'
#define _C_ARY_B '['
#define _C_ARY_E ']'
#define _C_UNION_B '('
#define _C_UNION_E ')'
#define _C_STRUCT_B '{'
#define _C_STRUCT_E '}'
#define _C_VECTOR '!'
#define _C_COMPLEX 'j'
#define _C_ATOMIC 'A'
#define _C_CONST 'r'
#define _C_IN 'n'
#define _C_INOUT 'N'
#define _C_OUT 'o'
#define _C_BYCOPY 'O'
#define _C_BYREF 'R'
#define _C_ONEWAY 'V'
#define _C_GNUREGISTER '+'

/* Obsolete functions. */

/* Empties the caches of a class and its subclasses, or given Nil, of every class. */
OBJC_EXPORT void _objc_flush_caches(Class cls) OBJC_DEPRECATED("not recommended");
OBJC_EXPORT IMP class_lookupMethod(Class cls, SEL selector)
    OBJC_DEPRECATED("use class_getMethodImplementation instead");
OBJC_EXPORT BOOL class_respondsToMethod(Class cls, SEL selector)
    OBJC_DEPRECATED("use class_respondsToSelector instead");
OBJC_EXPORT id object_copyFromZone(id object, size_t extraBytes, void *zone) OBJC_ARC_UNAVAILABLE
    OBJC_DEPRECATED("use object_copy instead");
OBJC_EXPORT id class_createInstanceFromZone(Class cls, size_t extraBytes,
                                            void *zone) OBJC_RETURNS_RETAINED
    OBJC_DEPRECATED("use class_createInstance instead");

OBJC_HEADER_END

#endif
