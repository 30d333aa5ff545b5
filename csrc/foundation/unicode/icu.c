#include "icu.h"

#include "foundation/collections/list.h"
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <unicode/uenum.h>

extern struct icu_call_site __start_objc_icu_calls[] __attribute__((visibility("hidden")));
extern struct icu_call_site __stop_objc_icu_calls[] __attribute__((visibility("hidden")));

static __attribute__((noreturn)) void raise_missing(void)
{
    objcrt_raise(NSInternalInconsistencyException,
                 "pyobjrt needs ICU " U_ICU_VERSION_SHORT " (the package libicu" U_ICU_VERSION_SHORT
                 " or libicu), or to be built again: %s",
                 dlerror());
}

/* It takes no lock of ours, which a +load could hold against it. Racing threads store the same. */
void icu_load(void)
{
    Dl_info image;
    dladdr(__start_objc_icu_calls, &image);
    const char *slash = strrchr(image.dli_fname, '/');
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*sicu.so", slash ? (int)(slash + 1 - image.dli_fname) : 0,
                   image.dli_fname);
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        raise_missing();
    for (struct icu_call_site *site = __start_objc_icu_calls; site < __stop_objc_icu_calls;
         site++) {
        void *function = dlsym(library, site->symbol);
        if (!function)
            raise_missing();
        __atomic_store_n(&site->function, function, __ATOMIC_RELEASE);
    }
}

void icu_require(UErrorCode status, const char *activity)
{
    if (U_FAILURE(status))
        objcrt_raise(status == U_MEMORY_ALLOCATION_ERROR ? NSMallocException
                                                         : NSInvalidArgumentException,
                     "%s failed: %s", activity, ICU(u_errorName)(status));
}

UChar *utf16_reserve(struct utf16 *buffer, size_t length)
{
    UChar *units = buffer->small;
    if (length > sizeof buffer->small / sizeof *units) {
        require_length(length);
        units = realloc(buffer->allocated, length * sizeof *units);
        if (!units)
            objcrt_raise(NSMallocException, "out of memory for %zu characters", length);
        buffer->allocated = units;
    }
    buffer->at = units;
    buffer->length = (int32_t)length;
    return units;
}

void utf16_open(struct utf16 *buffer, span text)
{
    buffer->at = text.units;
    buffer->length = (int32_t)text.length;
    if (!text.is_wide)
        span_copy(text, utf16_reserve(buffer, text.length), true);
}

static void close_enumeration(UEnumeration **names)
{
    ICU(uenum_close)(*names);
}

id array_from_enumeration(UEnumeration *names)
{
    OBJCRT_CLEANUP(close_enumeration) UEnumeration *owned = names;
    LIST(list);
    UErrorCode status = U_ZERO_ERROR;
    int32_t length;
    for (const UChar *name; (name = ICU(uenum_unext)(owned, &length, &status));)
        list_adopt(&list, objcrt_string_new_utf16(name, length));
    return array_from_list(list);
}
