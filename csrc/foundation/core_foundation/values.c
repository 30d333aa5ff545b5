/* values.c: CFNumber, CFBoolean, CFData, CFDate and CFUUID. */
#include "bridging.h"

#include "foundation/values/number.h"
#include <CoreFoundation/CFData.h>
#include <CoreFoundation/CFDate.h>
#include <CoreFoundation/CFNumber.h>
#include <CoreFoundation/CFUUID.h>

OBJCRT_DECLARE_CLASS(NSDate);
OBJCRT_DECLARE_CLASS(NSUUID);

DEFINE_TYPE_ID(CFBooleanGetTypeID, __NSCFBoolean)
DEFINE_TYPE_ID(CFNumberGetTypeID, NSNumber)
DEFINE_TYPE_ID(CFDataGetTypeID, NSData)
DEFINE_TYPE_ID(CFDateGetTypeID, NSDate)
DEFINE_TYPE_ID(CFUUIDGetTypeID, NSUUID)

/* Numbers. */

/* By CFNumberType, from 1. */
static const char type_codes[] = "csiqfdcsiqqfdqqd";

static bool is_number_type(CFNumberType type)
{
    return type >= kCFNumberSInt8Type && type <= kCFNumberMaxType;
}

Boolean CFBooleanGetValue(CFBooleanRef boolean)
{
    return SEND(BOOL, OBJECT(boolean), "boolValue") != NO;
}

CFNumberRef CFNumberCreate(CFAllocatorRef allocator, CFNumberType type, const void *value)
{
    return is_number_type(type) ? (CFNumberRef)objcrt_number_new(type_codes[type - 1], value)
                                : NULL;
}

CFNumberType CFNumberGetType(CFNumberRef number)
{
    char code = *SEND(const char *, OBJECT(number), "objCType");
    if (objcrt_number_type((id)number) == 'B')
        return kCFNumberCharType;
    const char *known = strchr(type_codes, code);
    return known ? known - type_codes + 1 : kCFNumberSInt64Type;
}

CFIndex CFNumberGetByteSize(CFNumberRef number)
{
    static const char sizes[] = {1, 2, 4, 8, 4, 8, 1};
    return sizes[CFNumberGetType(number) - 1];
}

Boolean CFNumberIsFloatType(CFNumberRef number)
{
    CFNumberType type = CFNumberGetType(number);
    return type == kCFNumberFloat32Type || type == kCFNumberFloat64Type;
}

CFComparisonResult CFNumberCompare(CFNumberRef a, CFNumberRef b, void *context)
{
    return (CFComparisonResult)numbers_compare(OBJECT(a), OBJECT(b));
}

Boolean CFNumberGetValue(CFNumberRef number, CFNumberType type, void *value)
{
    if (!is_number_type(type))
        return false;
    objcrt_number_read(OBJECT(number), type_codes[type - 1], value);
    OBJCRT_OWNED id stored = objcrt_number_new(type_codes[type - 1], value);
    return numbers_compare((id)number, stored) == NSOrderedSame;
}

/* Data. */

CFDataRef CFDataCreate(CFAllocatorRef allocator, const UInt8 *bytes, CFIndex length)
{
    return (CFDataRef)objcrt_data_new(bytes, (size_t)length);
}

CFDataRef CFDataCreateWithBytesNoCopy(CFAllocatorRef allocator, const UInt8 *bytes, CFIndex length,
                                      CFAllocatorRef deallocator)
{
    return SEND(CFDataRef, objc_alloc(OBJCRT_CLASS(NSData)),
                "initWithBytesNoCopy:length:freeWhenDone:", bytes, length,
                (BOOL)(deallocator != kCFAllocatorNull));
}

CFDataRef CFDataCreateCopy(CFAllocatorRef allocator, CFDataRef data)
{
    return SEND(CFDataRef, OBJECT(data), "copy");
}

CFMutableDataRef CFDataCreateMutable(CFAllocatorRef allocator, CFIndex capacity)
{
    return (CFMutableDataRef)objc_alloc_init(OBJCRT_CLASS(NSMutableData));
}

CFMutableDataRef CFDataCreateMutableCopy(CFAllocatorRef allocator, CFIndex capacity, CFDataRef data)
{
    return SEND(CFMutableDataRef, OBJECT(data), "mutableCopy");
}

CFIndex CFDataGetLength(CFDataRef data)
{
    return SEND(CFIndex, OBJECT(data), "length");
}

const UInt8 *CFDataGetBytePtr(CFDataRef data)
{
    return SEND(const UInt8 *, OBJECT(data), "bytes");
}

void CFDataGetBytes(CFDataRef data, CFRange range, UInt8 *buffer)
{
    SEND(void, OBJECT(data), "getBytes:range:", buffer, range_from_cf(range));
}

CFRange CFDataFind(CFDataRef data, CFDataRef wanted, CFRange range, CFDataSearchFlags flags)
{
    NSRange found = SEND(NSRange, OBJECT(data), "rangeOfData:options:range:", wanted, flags,
                         range_from_cf(range));
    return found.length ? CFRangeMake((CFIndex)found.location, (CFIndex)found.length)
                        : CFRangeMake(kCFNotFound, 0);
}

UInt8 *CFDataGetMutableBytePtr(CFMutableDataRef data)
{
    return SEND(UInt8 *, OBJECT(data), "mutableBytes");
}

void CFDataSetLength(CFMutableDataRef data, CFIndex length)
{
    SEND(void, OBJECT(data), "setLength:", length);
}

void CFDataIncreaseLength(CFMutableDataRef data, CFIndex extra)
{
    CFDataSetLength(data, CFDataGetLength(data) + extra);
}

void CFDataAppendBytes(CFMutableDataRef data, const UInt8 *bytes, CFIndex length)
{
    SEND(void, OBJECT(data), "appendBytes:length:", bytes, length);
}

void CFDataReplaceBytes(CFMutableDataRef data, CFRange range, const UInt8 *bytes, CFIndex length)
{
    SEND(void, OBJECT(data), "replaceBytesInRange:withBytes:length:", range_from_cf(range), bytes,
         length);
}

void CFDataDeleteBytes(CFMutableDataRef data, CFRange range)
{
    CFDataReplaceBytes(data, range, NULL, 0);
}

/* Dates. */

const CFTimeInterval kCFAbsoluteTimeIntervalSince1970 = 978307200;
const CFTimeInterval kCFAbsoluteTimeIntervalSince1904 = 3061152000;

CFDateRef CFDateCreate(CFAllocatorRef allocator, CFAbsoluteTime time)
{
    return SEND(CFDateRef, objc_alloc(OBJCRT_CLASS(NSDate)),
                "initWithTimeIntervalSinceReferenceDate:", time);
}

CFAbsoluteTime CFDateGetAbsoluteTime(CFDateRef date)
{
    return SEND(double, OBJECT(date), "timeIntervalSinceReferenceDate");
}

CFTimeInterval CFDateGetTimeIntervalSinceDate(CFDateRef date, CFDateRef other)
{
    return CFDateGetAbsoluteTime(date) - CFDateGetAbsoluteTime(other);
}

CFComparisonResult CFDateCompare(CFDateRef a, CFDateRef b, void *context)
{
    CFTimeInterval difference = CFDateGetTimeIntervalSinceDate(a, b);
    return (difference > 0) - (difference < 0);
}

/* Identifiers. */

CFUUIDRef CFUUIDCreate(CFAllocatorRef allocator)
{
    return (CFUUIDRef)objc_alloc_init(OBJCRT_CLASS(NSUUID));
}

CFUUIDRef CFUUIDCreateFromString(CFAllocatorRef allocator, CFStringRef text)
{
    return SEND(CFUUIDRef, objc_alloc(OBJCRT_CLASS(NSUUID)), "initWithUUIDString:", text);
}

CFUUIDRef CFUUIDCreateFromUUIDBytes(CFAllocatorRef allocator, CFUUIDBytes bytes)
{
    return SEND(CFUUIDRef, objc_alloc(OBJCRT_CLASS(NSUUID)), "initWithUUIDBytes:", &bytes);
}

CFStringRef CFUUIDCreateString(CFAllocatorRef allocator, CFUUIDRef uuid)
{
    return (CFStringRef)objc_retain(SEND(id, OBJECT(uuid), "UUIDString"));
}

CFUUIDBytes CFUUIDGetUUIDBytes(CFUUIDRef uuid)
{
    CFUUIDBytes bytes = {0};
    SEND(void, OBJECT(uuid), "getUUIDBytes:", &bytes);
    return bytes;
}
