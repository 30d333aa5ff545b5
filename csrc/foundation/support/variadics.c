/* variadics.c: which of Foundation's methods are variadic, as no type encoding tells. */
#include "support.h"

#define SECTION_BOUND(name, symbol)                                                                \
    extern const char name[] __asm__(symbol) __attribute__((visibility("hidden")))

SECTION_BOUND(formats_start, "__start_objcrt_formattext");
SECTION_BOUND(formats_stop, "__stop_objcrt_formattext");
SECTION_BOUND(lists_start, "__start_objcrt_listtext");
SECTION_BOUND(lists_stop, "__stop_objcrt_listtext");

static bool is_between(IMP imp, const char *start, const char *stop)
{
    return (uintptr_t)imp >= (uintptr_t)start && (uintptr_t)imp < (uintptr_t)stop;
}

objcrt_variadics objcrt_variadics_of(IMP imp)
{
    if (is_between(imp, formats_start, formats_stop))
        return OBJCRT_VARIADIC_FORMAT;
    return is_between(imp, lists_start, lists_stop) ? OBJCRT_VARIADIC_LIST : OBJCRT_NOT_VARIADIC;
}
