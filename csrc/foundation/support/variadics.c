/* variadics.c: which of Foundation's methods are variadic, as no type encoding tells. */
#include "support.h"

static const char *const format_selectors[] = {
    "stringWithFormat:",
    "initWithFormat:",
    "stringByAppendingFormat:",
    "appendFormat:",
    "raise:format:",
    "handleFailureInMethod:object:file:lineNumber:description:",
    "handleFailureInFunction:file:lineNumber:description:",
    NULL,
};

static const char *const list_selectors[] = {
    "initWithObjects:",
    "arrayWithObjects:",
    "setWithObjects:",
    "initWithObjectsAndKeys:",
    "dictionaryWithObjectsAndKeys:",
    NULL,
};

static bool is_among(SEL selector, const char *const *names)
{
    while (*names && strcmp(*names, sel_getName(selector)) != 0)
        names++;
    return *names;
}

objcrt_variadics objcrt_variadics_of(SEL selector)
{
    if (is_among(selector, format_selectors))
        return OBJCRT_VARIADIC_FORMAT;
    return is_among(selector, list_selectors) ? OBJCRT_VARIADIC_LIST : OBJCRT_NOT_VARIADIC;
}
