/* os/log.h: Darwin's logging calls. There is no log store, so what a Mac would keep is written as
 * NSLog writes it, and info and debug messages are dropped. Nothing is redacted. */
#if __has_include_next(<os/log.h>)
#include_next <os/log.h> /* a ported program may bring a fuller one */
#elif !defined(OBJCRT_OS_LOG_H)
#define OBJCRT_OS_LOG_H

#include <objcrt/base.h>
#include <os/base.h>

#ifdef __OBJC__
#import <objc/NSObject.h>
typedef NSObject *os_log_t;
#else
typedef id os_log_t;
#endif

OS_ENUM(os_log_type, uint8_t, OS_LOG_TYPE_DEFAULT = 0, OS_LOG_TYPE_INFO = 1, OS_LOG_TYPE_DEBUG = 2,
        OS_LOG_TYPE_ERROR = 16, OS_LOG_TYPE_FAULT = 17);

OBJCRT_EXPORT const os_log_t objcrt_default_log;
#define OS_LOG_DEFAULT objcrt_default_log
#define OS_LOG_DISABLED ((os_log_t)0)

OBJCRT_EXPORT os_log_t os_log_create(const char *subsystem,
                                     const char *category) NS_RETURNS_RETAINED;
OBJCRT_EXPORT bool os_log_type_enabled(os_log_t log, os_log_type_t type);

/* The format is NSString's, with notes in braces such as %{public}@, which are passed over. */
OBJCRT_EXPORT void objcrt_log(os_log_t log, const char *format, ...);

#define os_log_with_type(log, type, ...)                                                           \
    do {                                                                                           \
        os_log_t objcrt_chosen_log = (log);                                                        \
        if (os_log_type_enabled(objcrt_chosen_log, (type)))                                        \
            objcrt_log(objcrt_chosen_log, __VA_ARGS__);                                            \
    } while (0)
#define os_log(log, ...) os_log_with_type(log, OS_LOG_TYPE_DEFAULT, __VA_ARGS__)
#define os_log_info(log, ...) os_log_with_type(log, OS_LOG_TYPE_INFO, __VA_ARGS__)
#define os_log_debug(log, ...) os_log_with_type(log, OS_LOG_TYPE_DEBUG, __VA_ARGS__)
#define os_log_error(log, ...) os_log_with_type(log, OS_LOG_TYPE_ERROR, __VA_ARGS__)
#define os_log_fault(log, ...) os_log_with_type(log, OS_LOG_TYPE_FAULT, __VA_ARGS__)
#define os_log_info_enabled(log) os_log_type_enabled(log, OS_LOG_TYPE_INFO)
#define os_log_debug_enabled(log) os_log_type_enabled(log, OS_LOG_TYPE_DEBUG)

#endif
