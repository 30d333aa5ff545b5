/* pthread/darwin.h: the thread calls that Darwin's <pthread.h> has and glibc's lacks. */
#ifndef OBJCRT_PTHREAD_DARWIN_H
#define OBJCRT_PTHREAD_DARWIN_H

#include <dispatch/dispatch.h> /* pthread_main_np */
#include <mach/port.h>
#include <pthread.h>

#define PTHREAD_RECURSIVE_MUTEX_INITIALIZER                                                        \
    {                                                                                              \
        .__data = {.__kind = PTHREAD_MUTEX_RECURSIVE_NP }                                          \
    }
#define PTHREAD_ERRORCHECK_MUTEX_INITIALIZER                                                       \
    {                                                                                              \
        .__data = {.__kind = PTHREAD_MUTEX_ERRORCHECK_NP }                                         \
    }

/* Both give the kernel's number for the thread. For the first, zero is the calling thread. */
OBJCRT_EXPORT int pthread_threadid_np(pthread_t thread, uint64_t *number);
OBJCRT_EXPORT mach_port_t pthread_mach_thread_np(pthread_t thread);

/* The address is the stack's highest, from which it grows down. */
OBJCRT_EXPORT void *pthread_get_stackaddr_np(pthread_t thread);
OBJCRT_EXPORT size_t pthread_get_stacksize_np(pthread_t thread);

OBJCRT_EXPORT int pthread_cond_timedwait_relative_np(pthread_cond_t *condition,
                                                     pthread_mutex_t *mutex,
                                                     const struct timespec *delay);
OBJCRT_EXPORT void pthread_yield_np(void);

#ifndef __USE_GNU
OBJCRT_EXPORT int pthread_getname_np(pthread_t thread, char *name, size_t size);
OBJCRT_EXPORT int pthread_setname_np(pthread_t thread, const char *name);
#endif

/* Darwin's pthread_setname_np takes only a name, and glibc's a thread too. Both forms work. Linux
 * keeps the first 15 bytes. */
OBJCRT_EXPORT int objcrt_name_this_thread(const char *name);
#define pthread_setname_np(...)                                                                    \
    OBJCRT_SETNAME_PICK(__VA_ARGS__, pthread_setname_np, objcrt_name_this_thread, )(__VA_ARGS__)
#define OBJCRT_SETNAME_PICK(first, second, function, ...) function

#endif
