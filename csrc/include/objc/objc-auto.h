/* objc-auto.h: what is left of garbage collection. There is no collector, so the queries answer no,
 * the controls do nothing and the write barriers are plain stores. */
#ifndef OBJC_OBJC_AUTO_H
#define OBJC_OBJC_AUTO_H

#include <objc/runtime.h>
#include <string.h>

OBJC_HEADER_BEGIN

#if defined(OBJC_SILENCE_GC_DEPRECATIONS) && OBJC_SILENCE_GC_DEPRECATIONS
#define OBJC_GC_RELIC static __inline __attribute__((unused))
#else
#define OBJC_GC_RELIC                                                                              \
    static __inline __attribute__((unused)) OBJC_DEPRECATED("there is no garbage collector")
#endif

enum {
    OBJC_RATIO_COLLECTION = 0,
    OBJC_GENERATIONAL_COLLECTION = 1,
    OBJC_FULL_COLLECTION = 2,
    OBJC_EXHAUSTIVE_COLLECTION = 3,
    OBJC_COLLECT_IF_NEEDED = 1 << 3,
    OBJC_WAIT_UNTIL_DONE = 1 << 4,
};

enum { OBJC_CLEAR_RESIDENT_STACK = 1 };

#define OBJC_GC_CONTROL(name, parameter)                                                           \
    OBJC_GC_RELIC void name(parameter) {}
#define OBJC_GC_IGNORED(type) type ignored __attribute__((unused))

/* clang-format off */
OBJC_GC_CONTROL(objc_collect, OBJC_GC_IGNORED(unsigned long))
OBJC_GC_CONTROL(objc_clear_stack, OBJC_GC_IGNORED(unsigned long))
OBJC_GC_CONTROL(objc_setCollectionThreshold, OBJC_GC_IGNORED(size_t))
OBJC_GC_CONTROL(objc_set_collection_threshold, OBJC_GC_IGNORED(size_t))
OBJC_GC_CONTROL(objc_setCollectionRatio, OBJC_GC_IGNORED(size_t))
OBJC_GC_CONTROL(objc_set_collection_ratio, OBJC_GC_IGNORED(size_t))
OBJC_GC_CONTROL(objc_finalizeOnMainThread, OBJC_GC_IGNORED(Class))
OBJC_GC_CONTROL(objc_startCollectorThread, void)
OBJC_GC_CONTROL(objc_start_collector_thread, void)
OBJC_GC_CONTROL(objc_registerThreadWithCollector, void)
OBJC_GC_CONTROL(objc_unregisterThreadWithCollector, void)
OBJC_GC_CONTROL(objc_assertRegisteredThreadWithCollector, void)

OBJC_GC_RELIC BOOL objc_collectingEnabled(void) { return NO; }
OBJC_GC_RELIC BOOL objc_collecting_enabled(void) { return NO; }
OBJC_GC_RELIC BOOL objc_is_finalized(OBJC_GC_IGNORED(void *)) { return NO; }
OBJC_GC_RELIC objc_zone_t objc_collectableZone(void) { return nil; }

OBJC_GC_RELIC void *objc_memmove_collectable(void *destination, const void *source, size_t size)
{
    return memmove(destination, source, size);
}

#if !__has_feature(objc_arc)

#define OBJC_GC_STORE(name) OBJC_GC_RELIC id name(id value, id *slot) { return *slot = value; }
OBJC_GC_STORE(objc_assign_strongCast)
OBJC_GC_STORE(objc_assign_global)
OBJC_GC_STORE(objc_assign_threadlocal)
OBJC_GC_STORE(objc_assign_weak)

#define OBJC_GC_SWAP(name)                                                                         \
    OBJC_GC_RELIC BOOL name(id expected, id value, volatile id *slot)                              \
    {                                                                                              \
        return __atomic_compare_exchange_n((void *volatile *)slot, (void **)&expected,             \
                                           (void *)value, false, __ATOMIC_SEQ_CST,                 \
                                           __ATOMIC_SEQ_CST);                                      \
    }
OBJC_GC_SWAP(objc_atomicCompareAndSwapPtr)
OBJC_GC_SWAP(objc_atomicCompareAndSwapPtrBarrier)
OBJC_GC_SWAP(objc_atomicCompareAndSwapGlobal)
OBJC_GC_SWAP(objc_atomicCompareAndSwapGlobalBarrier)
OBJC_GC_SWAP(objc_atomicCompareAndSwapInstanceVariable)
OBJC_GC_SWAP(objc_atomicCompareAndSwapInstanceVariableBarrier)

OBJC_GC_RELIC id objc_read_weak(id *slot) { return *slot; }

OBJC_GC_RELIC id objc_assign_ivar(id value, id object, ptrdiff_t offset)
{
    return *(id *)((intptr_t)object + offset) = value;
}

OBJC_GC_RELIC id objc_allocate_object(Class cls, int extraBytes)
{
    return class_createInstance(cls, (size_t)extraBytes);
}

#endif
/* clang-format on */

OBJC_HEADER_END

#endif
