/* dispatch/queue.h: queues, and putting work on them.
 *
 * Each quality of service names its own global queue, but all share one pool of equal threads. */
#ifndef OBJCRT_DISPATCH_QUEUE_H
#define OBJCRT_DISPATCH_QUEUE_H

#include <dispatch/time.h>
#include <sys/qos.h>

typedef dispatch_queue_t dispatch_queue_global_t, dispatch_queue_main_t;
typedef dispatch_queue_t dispatch_queue_serial_t, dispatch_queue_concurrent_t;
typedef qos_class_t dispatch_qos_class_t;
typedef long dispatch_queue_priority_t;

#ifdef __BLOCKS__
typedef void (^dispatch_apply_block_t)(size_t index);
#else
typedef void *dispatch_apply_block_t;
#endif

#define DISPATCH_QUEUE_PRIORITY_HIGH 2
#define DISPATCH_QUEUE_PRIORITY_DEFAULT 0
#define DISPATCH_QUEUE_PRIORITY_LOW (-2)
#define DISPATCH_QUEUE_PRIORITY_BACKGROUND INT16_MIN

#define DISPATCH_CURRENT_QUEUE_LABEL NULL
#define DISPATCH_APPLY_AUTO NULL

/* Attributes. Every block has an autorelease pool of its own, whatever the frequency. */

typedef const struct dispatch_queue_attr_s *dispatch_queue_attr_t;

#define DISPATCH_QUEUE_SERIAL ((dispatch_queue_attr_t)0)
#define DISPATCH_QUEUE_CONCURRENT ((dispatch_queue_attr_t)1)
#define DISPATCH_QUEUE_SERIAL_INACTIVE ((dispatch_queue_attr_t)2)
#define DISPATCH_QUEUE_CONCURRENT_INACTIVE ((dispatch_queue_attr_t)3)
#define DISPATCH_QUEUE_SERIAL_WITH_AUTORELEASE_POOL DISPATCH_QUEUE_SERIAL
#define DISPATCH_QUEUE_CONCURRENT_WITH_AUTORELEASE_POOL DISPATCH_QUEUE_CONCURRENT

typedef unsigned long dispatch_autorelease_frequency_t;
enum {
    DISPATCH_AUTORELEASE_FREQUENCY_INHERIT,
    DISPATCH_AUTORELEASE_FREQUENCY_WORK_ITEM,
    DISPATCH_AUTORELEASE_FREQUENCY_NEVER,
};

OBJCRT_EXPORT dispatch_queue_attr_t
dispatch_queue_attr_make_initially_inactive(dispatch_queue_attr_t attributes);
OBJCRT_EXPORT dispatch_queue_attr_t dispatch_queue_attr_make_with_autorelease_frequency(
    dispatch_queue_attr_t attributes, dispatch_autorelease_frequency_t frequency);
OBJCRT_EXPORT dispatch_queue_attr_t dispatch_queue_attr_make_with_qos_class(
    dispatch_queue_attr_t attributes, dispatch_qos_class_t qos_class, int relative_priority);

/* Queues. */

OBJCRT_EXPORT dispatch_queue_t dispatch_get_main_queue(void);
OBJCRT_EXPORT dispatch_queue_t dispatch_get_global_queue(intptr_t identifier, uintptr_t flags);
OBJCRT_EXPORT dispatch_queue_t dispatch_get_current_queue(void);
OBJCRT_EXPORT DISPATCH_RETURNS_RETAINED dispatch_queue_t
dispatch_queue_create(const char *label, dispatch_queue_attr_t attributes);
OBJCRT_EXPORT DISPATCH_RETURNS_RETAINED dispatch_queue_t dispatch_queue_create_with_target(
    const char *label, dispatch_queue_attr_t attributes, dispatch_queue_t target);
OBJCRT_EXPORT const char *dispatch_queue_get_label(dispatch_queue_t queue);
OBJCRT_EXPORT dispatch_qos_class_t dispatch_queue_get_qos_class(dispatch_queue_t queue,
                                                                int *relative_priority);

/* dispatch_get_specific looks in the current queue, and then in its targets. */
OBJCRT_EXPORT void dispatch_queue_set_specific(dispatch_queue_t queue, const void *key,
                                               void *context, dispatch_function_t destructor);
OBJCRT_EXPORT void *dispatch_queue_get_specific(dispatch_queue_t queue, const void *key);
OBJCRT_EXPORT void *dispatch_get_specific(const void *key);

/* Each is a fatal error unless the caller is on the queue, is alone on it, or is not on it. */
OBJCRT_EXPORT void dispatch_assert_queue(dispatch_queue_t queue);
OBJCRT_EXPORT void dispatch_assert_queue_barrier(dispatch_queue_t queue);
OBJCRT_EXPORT void dispatch_assert_queue_not(dispatch_queue_t queue);

#ifdef NDEBUG
#define dispatch_assert_queue_debug(queue) ((void)(0 && (queue)))
#define dispatch_assert_queue_barrier_debug(queue) ((void)(0 && (queue)))
#define dispatch_assert_queue_not_debug(queue) ((void)(0 && (queue)))
#else
#define dispatch_assert_queue_debug(queue) dispatch_assert_queue(queue)
#define dispatch_assert_queue_barrier_debug(queue) dispatch_assert_queue_barrier(queue)
#define dispatch_assert_queue_not_debug(queue) dispatch_assert_queue_not(queue)
#endif

/* Serves the main queue for ever. The main thread's run loop serves it too. */
OBJCRT_EXPORT void dispatch_main(void) __attribute__((noreturn));

/* As on Apple, where <pthread.h> declares it: whether this is the process's main thread. */
OBJCRT_EXPORT int pthread_main_np(void);

/* Submitting work. */

OBJCRT_EXPORT void dispatch_async(dispatch_queue_t queue, dispatch_block_t block);
OBJCRT_EXPORT void dispatch_sync(dispatch_queue_t queue, DISPATCH_NOESCAPE dispatch_block_t block);
OBJCRT_EXPORT void dispatch_barrier_async(dispatch_queue_t queue, dispatch_block_t block);
OBJCRT_EXPORT void dispatch_barrier_sync(dispatch_queue_t queue,
                                         DISPATCH_NOESCAPE dispatch_block_t block);
OBJCRT_EXPORT void dispatch_after(dispatch_time_t when, dispatch_queue_t queue,
                                  dispatch_block_t block);
OBJCRT_EXPORT void dispatch_apply(size_t iterations, dispatch_queue_t queue,
                                  DISPATCH_NOESCAPE dispatch_apply_block_t block);

OBJCRT_EXPORT void dispatch_async_f(dispatch_queue_t queue, void *context,
                                    dispatch_function_t function);
OBJCRT_EXPORT void dispatch_sync_f(dispatch_queue_t queue, void *context,
                                   dispatch_function_t function);
OBJCRT_EXPORT void dispatch_barrier_async_f(dispatch_queue_t queue, void *context,
                                            dispatch_function_t function);
OBJCRT_EXPORT void dispatch_barrier_sync_f(dispatch_queue_t queue, void *context,
                                           dispatch_function_t function);
OBJCRT_EXPORT void dispatch_after_f(dispatch_time_t when, dispatch_queue_t queue, void *context,
                                    dispatch_function_t function);
OBJCRT_EXPORT void dispatch_apply_f(size_t iterations, dispatch_queue_t queue, void *context,
                                    void (*function)(void *context, size_t index));

/* As the synchronous forms, but in an autorelease pool. */
OBJCRT_EXPORT void dispatch_async_and_wait(dispatch_queue_t queue,
                                           DISPATCH_NOESCAPE dispatch_block_t block);
OBJCRT_EXPORT void dispatch_barrier_async_and_wait(dispatch_queue_t queue,
                                                   DISPATCH_NOESCAPE dispatch_block_t block);
OBJCRT_EXPORT void dispatch_async_and_wait_f(dispatch_queue_t queue, void *context,
                                             dispatch_function_t function);
OBJCRT_EXPORT void dispatch_barrier_async_and_wait_f(dispatch_queue_t queue, void *context,
                                                     dispatch_function_t function);

#endif
