/* fault.c: logging, halting, and handing errors to the fault hook. */
#include "runtime/debug/options.h"
#include "runtime/support/basics.h"
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

/* Messages are built on the stack, since one may say that memory has run out. */
enum { MESSAGE_SIZE = 2048 };

#define FORMAT_MESSAGE(message, format)                                                            \
    char message[MESSAGE_SIZE];                                                                    \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    vsnprintf(message, sizeof(message), format, arguments);                                        \
    va_end(arguments)

static objcrt_fault_hook fault_hook;

objcrt_fault_hook objcrt_set_fault_hook(objcrt_fault_hook hook)
{
    return exchange(&fault_hook, hook);
}

bool fault_hook_is_installed(void)
{
    return load_acquire(&fault_hook);
}

void log_line(const char *format, ...)
{
    FORMAT_MESSAGE(message, format);
    /* Each line of the message gets the prefix. */
    char *rest = message;
    for (const char *line; (line = strsep(&rest, "\n"));)
        dprintf(STDERR_FILENO, "objc[%d]: %s\n", getpid(), line);
}

void flush_before_abort(void)
{
    if (ftrylockfile(stdout) == 0) {
        (void)fflush(stdout);
        funlockfile(stdout);
    }
}

void halt(const char *format, ...)
{
    FORMAT_MESSAGE(message, format);
    flush_before_abort();
    log_line("%s", message);
    if (options.DEBUG_DONT_CRASH) {
        log_line("HALTED");
        _exit(1);
    }
    abort();
}

void objcrt_fail(objcrt_fault_kind kind, const void *object, SEL selector, const char *format, ...)
{
    FORMAT_MESSAGE(message, format);
    objcrt_fault_hook hook = load_acquire(&fault_hook);
    if (hook)
        hook(&(objcrt_fault){kind, message, object, selector, false});
    halt("%s", message);
}

void objcrt_complain(objcrt_fault_kind kind, const void *object, SEL selector, const char *format,
                     ...)
{
    FORMAT_MESSAGE(message, format);
    objcrt_fault_hook hook = load_acquire(&fault_hook);
    if (hook == NULL)
        halt("%s", message);
    hook(&(objcrt_fault){kind, message, object, selector, true});
}
