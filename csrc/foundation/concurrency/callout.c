#include "callout.h"

#include <objc/objc-exception.h>

void call_block(void *block)
{
    BLOCK_FUNCTION(void (*)(void *), block)(block);
}

void call_in_pool(dispatch_function_t function, void *context)
{
    /* As with @autoreleasepool, an exception leaves the pool, which may hold it, to an outer one.
     * There may be none, so the exception is kept alive and the pool is popped here. */
    void *pool = objc_autoreleasePoolPush();
    objcrt_caught caught = {0};
    objcrt_try(function, context, &caught);
    objc_autoreleasePoolPop(pool);
    rethrow_caught(&caught);
}

void call_detached(dispatch_function_t function, void *context)
{
    void *pool = objc_autoreleasePoolPush();
    objcrt_caught caught;
    if (!objcrt_try(function, context, &caught)) {
        objcrt_report_uncaught(&caught);
        objc_release(caught.object);
    }
    objc_autoreleasePoolPop(pool);
}

void rethrow_caught(const objcrt_caught *caught)
{
    if (caught->object != nil)
        objc_exception_throw(objc_autorelease(caught->object));
    if (caught->other != NULL)
        objcrt_fail(OBJCRT_FAULT_MISUSE, NULL, NULL,
                    "a C++ exception of type %s escaped from queued work", caught->other);
}
