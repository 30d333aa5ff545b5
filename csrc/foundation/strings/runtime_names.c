/* runtime_names.c: the names of selectors, classes and protocols as strings, and NSLog. */
#include "text.h"

#include <errno.h>
#include <objcrt/platform.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static id string_from_name(const char *name)
{
    return objc_autorelease(objcrt_string_new(name, strlen(name)));
}

NSString *NSStringFromSelector(SEL selector)
{
    return selector ? string_from_name(sel_getName(selector)) : nil;
}

NSString *NSStringFromClass(Class cls)
{
    return cls ? string_from_name(class_getName(cls)) : nil;
}

NSString *NSStringFromProtocol(Protocol *protocol)
{
    return protocol ? string_from_name(protocol_getName(protocol)) : nil;
}

/* No name holds a NUL, and cutting the text short there would find something else. */
#define RETURN_LOOKED_UP(string, look_up)                                                          \
    if (!(string))                                                                                 \
        return NULL;                                                                               \
    OBJCRT_UTF8(text, string);                                                                     \
    return strlen(text.bytes) == text.length ? look_up(text.bytes) : NULL

SEL NSSelectorFromString(NSString *name)
{
    RETURN_LOOKED_UP(name, sel_registerName);
}

Class NSClassFromString(NSString *name)
{
    RETURN_LOOKED_UP(name, objc_lookUpClass);
}

Protocol *NSProtocolFromString(NSString *name)
{
    RETURN_LOOKED_UP(name, objc_getProtocol);
}

void NSLogv(NSString *format, va_list arguments)
{
    if (!format)
        return;
    va_list copy;
    va_copy(copy, arguments);
    OBJCRT_OWNED id message = string_new_format(format, &copy, nil, NULL);
    va_end(copy);

    struct timespec now;
    struct tm local;
    char when[32];
    clock_gettime(CLOCK_REALTIME, &now);
    (void)strftime(when, sizeof when, "%F %T", localtime_r(&now.tv_sec, &local));
    bool has_newline = SEND(BOOL, message, "hasSuffix:", OBJCRT_STRING("\n"));
    OBJCRT_OWNED id line = objcrt_string_new_format(
        "%s.%03ld %s[%d:%ld] %@%s", when, now.tv_nsec / 1000000, program_invocation_short_name,
        getpid(), objcrt_thread_id(), message, has_newline ? "" : "\n");
    OBJCRT_UTF8(text, line);
    (void)fwrite(text.bytes, 1, text.length, stderr);
}

void NSLog(NSString *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    NSLogv(format, arguments);
    va_end(arguments);
}
