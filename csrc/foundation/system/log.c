/* log.c: os_log. A log is the string that its lines start with. */
#include "foundation/strings/text.h"
#include <os/log.h>

const os_log_t objcrt_default_log = (id) & (struct objcrt_constant_string)OBJCRT_STRING_INIT("");

os_log_t os_log_create(const char *subsystem, const char *category)
{
    return objcrt_string_new_format("[%s:%s] ", subsystem, category);
}

bool os_log_type_enabled(os_log_t log, os_log_type_t type)
{
    return log != OS_LOG_DISABLED && type != OS_LOG_TYPE_INFO && type != OS_LOG_TYPE_DEBUG;
}

void objcrt_log(os_log_t log, const char *format, ...)
{
    FREED char *plain = allocate(strlen(format) + 1, 1);
    for (char *end = plain; *format;) {
        bool starts_conversion = (*end++ = *format++) == '%';
        if (starts_conversion && *format == '%')
            *end++ = *format++;
        else if (starts_conversion && *format == '{' && strchr(format, '}'))
            format = strchr(format, '}') + 1;
    }
    va_list arguments;
    va_start(arguments, format);
    OBJCRT_OWNED id message = string_new_c_format(plain, &arguments);
    va_end(arguments);
    NSLog(OBJCRT_STRING("%@%@"), log, message);
}
