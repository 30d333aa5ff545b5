/* core_foundation.c: the functions of CFBase.h, on top of the classes that they are bridged to. */
#include "foundation/strings/text.h"
#include "number.h"
#include <CoreFoundation/CFBase.h>
#include <objcrt/fault.h>

static id required(CFTypeRef object, const char *function)
{
    if (!object)
        objcrt_fail(OBJCRT_FAULT_MISUSE, NULL, NULL, "*** %s() called with NULL ***", function);
    return (id)object;
}

CFTypeRef CFRetain(CFTypeRef object)
{
    return objc_retain(required(object, __func__));
}

void CFRelease(CFTypeRef object)
{
    objc_release(required(object, __func__));
}

CFTypeRef CFAutorelease(CFTypeRef object)
{
    return objc_autorelease(required(object, __func__));
}

CFIndex CFGetRetainCount(CFTypeRef object)
{
    return (CFIndex)MIN(SEND(NSUInteger, required(object, __func__), "retainCount"),
                        (NSUInteger)LONG_MAX);
}

Boolean CFEqual(CFTypeRef a, CFTypeRef b)
{
    return objcrt_equal(required(a, __func__), required(b, __func__));
}

CFHashCode CFHash(CFTypeRef object)
{
    return objcrt_hash(required(object, __func__));
}

/* A type's ID is the address of the class at the head of its family. */

CFTypeID CFStringGetTypeID(void)
{
    return (CFTypeID)OBJCRT_CLASS(NSString);
}

CFTypeID CFNumberGetTypeID(void)
{
    return (CFTypeID)OBJCRT_CLASS(NSNumber);
}

CFTypeID CFBooleanGetTypeID(void)
{
    return (CFTypeID)OBJCRT_CLASS(__NSCFBoolean);
}

CFTypeID CFGetTypeID(CFTypeRef object)
{
    Class cls = object_getClass(required(object, __func__));
    if (cls == OBJCRT_CLASS(__NSCFBoolean))
        return CFBooleanGetTypeID();
    objcrt_family family = objcrt_family_of_class(cls);
    if (family == OBJCRT_FAMILY_NONE)
        return (CFTypeID)OBJCRT_CLASS(NSObject);
    while (objcrt_family_of_class(cls->superclass) == family)
        cls = cls->superclass;
    return (CFTypeID)cls;
}

Boolean CFNumberGetValue(CFNumberRef number, CFNumberType type, void *value)
{
    static const char codes[] = "csiqfdcsiqqfdqqd";
    if (type < kCFNumberSInt8Type || type > kCFNumberCGFloatType)
        return false;
    char code = codes[type - kCFNumberSInt8Type];
    objcrt_number_read(required(number, __func__), code, value);
    OBJCRT_OWNED id stored = objcrt_number_new(code, value);
    return numbers_compare((id)number, stored) == NSOrderedSame;
}

CFMutableStringRef CFStringCreateMutable(CFAllocatorRef allocator, CFIndex limit)
{
    return (CFMutableStringRef)string_new_mutable(span_of_ascii(""));
}

/* ASCII is a part of UTF-8, so both encodings are read alike. */
void CFStringAppendCString(CFMutableStringRef string, const char *text, CFStringEncoding encoding)
{
    OBJCRT_OWNED id tail = objcrt_string_new(text, strlen(text));
    SEND(void, required(string, __func__), "appendString:", tail);
}
