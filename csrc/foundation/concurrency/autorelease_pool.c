/* autorelease_pool.c: NSAutoreleasePool.
 *
 * A pool can end without its object being told: an outer pool is popped, or the thread exits. So
 * the first thing in each pool is a marker, whose death reports that. Until then the two point at
 * each other, under one lock, since the object may be released on any thread. */
#include "calling/hosted.h"
#include "unregistered.h"

#include <objcrt/fault.h>

OBJCRT_DECLARE_CLASS(NSAutoreleasePool);
OBJCRT_DECLARE_CLASS(_NSAutoreleasePoolMarker);

static objcrt_lock markers_lock = OBJCRT_LOCK_INIT(LEAF);

struct pool {
    Class isa;
    struct marker *marker; /* null unless the pool is open */
    void *token;
    uint32_t thread;
};

struct marker {
    Class isa;
    struct pool *pool;
};

/* Draining gives up the caller's reference; but a host's proxy gives up its own, later. */
static bool is_released_by_draining(struct pool *pool)
{
    return !is_released_by_host((id)pool);
}

static void marker_dealloc(struct marker *self, SEL cmd)
{
    struct pool *skipped = NULL;
    {
        GUARD(&markers_lock);
        if (self->pool != NULL) {
            self->pool->marker = NULL;
            skipped = is_released_by_draining(self->pool) ? self->pool : NULL;
        }
    }
    objc_release((id)skipped);
    instance_finish((id)self);
}

static id pool_init(struct pool *self, SEL cmd)
{
    if (self->thread != 0)
        return (id)self;
    self->thread = objcrt_thread_number();
    self->token = objc_autoreleasePoolPush();
    self->marker = (struct marker *)create_unregistered(OBJCRT_CLASS(_NSAutoreleasePoolMarker));
    self->marker->pool = self;
    _objc_rootAutorelease((id)self->marker);
    return (id)self;
}

/* Returns whether the pool was open. Another thread's pool is left for that thread to pop. */
static bool close_pool(struct pool *self)
{
    {
        GUARD(&markers_lock);
        if (self->marker == NULL)
            return false;
        self->marker->pool = NULL;
        self->marker = NULL;
    }
    if (self->thread == objcrt_thread_number())
        objc_autoreleasePoolPop(self->token);
    return true;
}

static void pool_drain(struct pool *self, SEL cmd)
{
    if (self->thread != objcrt_thread_number() || !close_pool(self))
        objcrt_complain(OBJCRT_FAULT_BAD_POOL, self, cmd,
                        "-[NSAutoreleasePool drain]: this pool is not open on this thread; it may "
                        "already have been drained");
    else if (is_released_by_draining(self))
        objc_release((id)self);
}

static void pool_dealloc(struct pool *self, SEL cmd)
{
    close_pool(self);
    instance_finish((id)self);
}

OBJCRT_DEFINE_CLASS(_NSAutoreleasePoolMarker, NSObject, sizeof(struct marker),
    (.methods = OBJCRT_METHODS(
         METHOD("dealloc", "v@:", marker_dealloc))),
    ());

OBJCRT_DEFINE_CLASS(NSAutoreleasePool, NSObject, sizeof(struct pool),
    (.methods = OBJCRT_METHODS(
         METHOD("init", "@@:", pool_init),
         METHOD("drain", "v@:", pool_drain),
         METHOD("dealloc", "v@:", pool_dealloc))),
    ());
