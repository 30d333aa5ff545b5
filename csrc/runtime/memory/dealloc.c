#include "runtime/memory/dealloc.h"

#include "runtime/classes/ivars.h"
#include "runtime/debug/options.h"
#include "runtime/dispatch/cache.h"
#include "runtime/memory/associations.h"
#include "runtime/memory/instances.h"
#include "runtime/memory/weak.h"
#include "runtime/support/host.h"
#include <objcrt/thread_sanitizer.h>

NOINLINE static void report_and_send_dealloc(id object, Class cls, uint32_t traits)
{
    OBJCRT_PROBE(DEALLOC, object, cls, NULL, 0);
    if (unlikely(traits & OBJCRT_CLASS_CUSTOM_DEALLOC_START))
        OBJCRT_SEND(void, object, "_objc_initiateDealloc");
    else if (unlikely(traits & OBJCRT_CLASS_DEFAULT_DEALLOC))
        _objc_rootDealloc(object);
    else
        send_from_here(object, cls, OBJCRT_SEL("dealloc"));
}

static inline void send_dealloc(id object)
{
    Class cls = isa_class(isa_load(object));
    uint32_t traits = class_traits(cls);
    if (likely(dealloc_is_default(traits)) && !objcrt_mode_is_on(OBJCRT_MODE_PROBES))
        _objc_rootDealloc(object);
    else
        report_and_send_dealloc(object, cls, traits);
}

void dealloc_start(id object)
{
    dealloc_nest(object, send_dealloc);
}

/* ThreadSanitizer records a thread's calls in an array of 65,536, and writes past its end. */
enum { DEALLOC_DEPTH_UNDER_TSAN = 1000 };

static bool is_too_deep(size_t depth)
{
    if (depth >= DEALLOC_DEPTH_UNDER_TSAN && (OBJCRT_UNDER_TSAN || objcrt_has_thread_sanitizer()))
        return true;
    return thread_stack_is_half_used() || (host.is_deeply_nested && host.is_deeply_nested());
}

bool dealloc_defer_if_deep(struct dealloc dealloc, size_t depth)
{
    if (!is_too_deep(depth))
        return false;
    vector_push(&this_thread.deferred_deallocs, dealloc);
    return true;
}

void dealloc_run_deferred(struct dealloc_frame *outermost)
{
    __auto_type deferred = &this_thread.deferred_deallocs;
    while (deferred->count) {
        struct dealloc next = deferred->items[--deferred->count];
        outermost->object = next.object;
        next.run(next.object);
    }
    vector_clear(deferred);
}

bool objcrt_is_deallocating_here(id object)
{
    for (struct dealloc_frame *frame = this_thread.innermost_dealloc; frame; frame = frame->outer)
        if (frame->object == object)
            return true;
    __auto_type deferred = &this_thread.deferred_deallocs;
    for (size_t i = deferred->count; i-- > 0;)
        if (deferred->items[i].object == object)
            return true;
    return false;
}

ALWAYS_INLINE void run_destructors(id object, Class cls)
{
    for (; cls && (class_fast_flags(cls) & OBJCRT_FAST_HAS_CXX_DTOR); cls = cls->superclass) {
        const struct class_rw *rw = class_rw(cls);
        Method method = load_acquire(&rw->cxx_destruct);
        bool is_managed = rw_has_flag(rw, RW_MANAGES_IVARS);
        if (method || is_managed)
            OBJCRT_PROBE(CXX_DESTRUCT, object, cls, NULL, 0);
        if (likely(method)) {
            LOG_IF(PRINT_CXX_CTORS, "CXX: calling C++ destructors for class %s", class_name(cls));
            OBJCRT_CAST(void (*)(id, SEL), method->imp)(object, method->name);
        }
        if (unlikely(is_managed))
            ivars_destroy_managed(object, cls);
    }
}

void destruct_ivars(id object, Class cls)
{
    run_destructors(object, cls);
}

/* Returns whether the object had host state. */
static bool clear_side_table(id object, uintptr_t isa)
{
    HOLD(&side_table_for(object)->lock);
    weak_clear_locked(object);
    struct side_count *entry = side_count_find_locked(object);
    bool had_host_state = (isa & ISA_HAS_HOST_STATE) || (entry && entry->has_host_state);
    if (entry)
        side_count_remove_locked(entry);
    return had_host_state;
}

void objc_clear_deallocating(id object)
{
    if (!is_nil_or_tagged(object) && clear_side_table(object, isa_load(object)))
        TELL_HOST(object_died, object);
}

/* Each step of a teardown can run code that sets the next one's bit, so the isa is read afresh. */
ALWAYS_INLINE void tear_down_ivars(id object)
{
    uintptr_t isa = isa_load(object);
    if (likely(isa & ISA_HAS_CXX_DTOR) || unlikely(isa_is_raw(isa)))
        run_destructors(object, isa_class(isa));
}

static void tear_down_the_rest(id object)
{
    bool is_raw = isa_is_raw(isa_load(object));
    if (is_raw || (isa_load(object) & ISA_HAS_ASSOC))
        associations_remove_for_dealloc(object);

    uintptr_t isa = isa_load(object);
    bool has_host_state = is_raw || (isa & (ISA_WEAKLY_REFERENCED | ISA_HAS_SIDETABLE_RC))
                              ? clear_side_table(object, isa)
                              : isa & ISA_HAS_HOST_STATE;
    if (unlikely(this_thread.pool.offered == object))
        this_thread.pool.offered = nil;
    if (has_host_state)
        TELL_HOST(object_died, object);
}

/* After this, the object's class may be disposed of. */
static void forget(id object)
{
    if (objcrt_mode_is_on(OBJCRT_MODE_TRACKING))
        instance_unregister(object);
}

void *objc_destructInstance(id object)
{
    if (!is_nil_or_tagged(object)) {
        tear_down_ivars(object);
        tear_down_the_rest(object);
        forget(object);
    }
    return object;
}

NOINLINE static void finish_disposal(id object)
{
    tear_down_the_rest(object);
    OBJCRT_PROBE(FREE, object, class_of(object), NULL, 0);
    Class zombie_class = objcrt_mode_is_on(OBJCRT_MODE_ZOMBIES) ? zombie_class_for(object) : Nil;
    forget(object);
    if (zombie_class)
        store_release(isa_word(object), (uintptr_t)zombie_class);
    else
        alloc_cache_put(object);
}

void _objc_rootDealloc(id object)
{
    if (is_nil_or_tagged(object))
        return;
    tear_down_ivars(object);
    const uintptr_t elsewhere = (ISA_NEEDS_TEARDOWN & ~ISA_HAS_CXX_DTOR) | ISA_HAS_SIDETABLE_RC;
    bool is_done = (isa_load(object) & (ISA_NONPOINTER | elsewhere)) == ISA_NONPOINTER;
    if (likely(is_done && this_thread.pool.offered != object && !objcrt_mode_is_on(~0U)))
        alloc_cache_put(object);
    else
        finish_disposal(object);
}

id object_dispose(id object)
{
    _objc_rootDealloc(object);
    return nil;
}
