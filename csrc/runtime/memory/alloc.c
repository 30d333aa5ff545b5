/* alloc.c: making instances. */
#include "runtime/classes/ivars.h"
#include "runtime/debug/options.h"
#include "runtime/dispatch/cache.h"
#include "runtime/memory/dealloc.h"
#include "runtime/memory/instances.h"
#include "runtime/root/root.h"

/* An instance owns as much as Darwin's malloc would give it, which is what malloc_size reports. */
enum { TINY_LIMIT = 1008, SMALL_LIMIT = 32 * 1024 };

static size_t darwin_granule(size_t size)
{
    return size <= TINY_LIMIT ? 16 : size <= SMALL_LIMIT ? 512 : 4096;
}

struct construction {
    id object;
    Class constructed; /* the most derived class whose ivars are ready */
    bool failed;
    bool owns_memory;
};

static void undo_failed_construction(struct construction *construction)
{
    if (!construction->failed)
        return;
    destruct_ivars(construction->object, construction->constructed);
    if (construction->owns_memory)
        alloc_cache_put(construction->object);
}

static bool construct_from_root(struct construction *construction, Class cls)
{
    if (cls == Nil || !(class_fast_flags(cls) & OBJCRT_FAST_HAS_CXX_CTOR)) {
        construction->constructed = cls;
        return true;
    }
    if (!construct_from_root(construction, cls->superclass))
        return false;
    Method method = load_acquire(&class_rw(cls)->cxx_construct);
    if (method) {
        LOG_IF(PRINT_CXX_CTORS, "CXX: calling C++ constructors for class %s", class_name(cls));
        if (!OBJCRT_CAST(id(*)(id, SEL), method->imp)(construction->object, method->name))
            return false;
    }
    construction->constructed = cls;
    return true;
}

/* Turns zeroed memory into an object. A constructor may fail, by returning nil or by throwing. */
static id construct(void *memory, Class cls, bool owns_memory)
{
    *isa_word(memory) = isa_for_new_instance(cls, class_fast_flags(cls));
    struct construction construction OBJCRT_CLEANUP(undo_failed_construction) = {
        .object = memory, .failed = true, .owns_memory = owns_memory};
    construction.failed = !construct_from_root(&construction, cls);
    return construction.failed ? nil : memory;
}

id objc_constructInstance(Class cls, void *bytes)
{
    if (cls == Nil || bytes == NULL)
        return nil;
    class_realize(cls);
    return construct(bytes, cls, false);
}

static void note_birth(id object, Class cls, size_t size)
{
    if (objcrt_mode_is_on(OBJCRT_MODE_TRACKING))
        instance_register(object);
    OBJCRT_PROBE(ALLOC, object, cls, NULL, size);
}

NOINLINE static void note_extra_bytes(Class cls)
{
    HOLD_AGAIN(&runtime_lock);
    class_change_flags_locked(cls, 0, RW_HAS_EXTRA_BYTES);
}

static size_t size_with_extra(Class cls, size_t extra_bytes)
{
    if (extra_bytes && unlikely(!class_has_flag(cls, RW_HAS_EXTRA_BYTES)))
        note_extra_bytes(cls);
    size_t size = class_instance_size(cls) + extra_bytes;
    return extra_bytes > PTRDIFF_MAX ? SIZE_MAX : round_up(size, darwin_granule(size));
}

size_t objcrt_darwin_block_size(const void *block, size_t usable)
{
    uintptr_t isa = usable >= 16 ? isa_load((id)block) : 0;
    bool has_isa =
        isa_is_raw(isa) ? isa == (uintptr_t)isa_class(isa) : (isa & ISA_MAGIC_MASK) == ISA_MAGIC;
    if (!has_isa || !address_is_realized_class(isa_class(isa)) || isa_is_of_class(isa))
        return usable;
    /* glibc adds 16 bytes now and then, which cannot be told from extra bytes that were asked for.
     */
    size_t size = class_has_flag(isa_class(isa), RW_HAS_EXTRA_BYTES)
                      ? usable & -darwin_granule(usable - 8)
                      : size_with_extra(isa_class(isa), 0);
    enum { MOST_SLACK = 32 }; /* a block with more is something else, such as a list of classes */
    if (!class_has_flag(isa_class(isa), RW_HAS_EXTRA_BYTES) && usable >= size + MOST_SLACK)
        return usable;
    return size < usable && size >= class_instance_size(isa_class(isa)) ? size : usable;
}

NOINLINE static id create_instance_slow(Class cls, size_t extra_bytes)
{
    class_realize(cls);
    size_t size = size_with_extra(cls, extra_bytes);
    void *memory = alloc_cache_malloc(size);
    id object = memory ? construct(memset(memory, 0, size), cls, true) : nil;
    if (object)
        note_birth(object, cls, size);
    return object;
}

NOINLINE static id note_birth_and_return(id object, Class cls, size_t size)
{
    note_birth(object, cls, size);
    return object;
}

/* For a class with no C++ constructor, and a block of that size class. */
ALWAYS_INLINE id make_small_instance(uintptr_t *words, size_t size_class, Class cls, unsigned flags)
{
    words[0] = isa_for_new_instance(cls, flags);
    size_t left = size_class;
    do {
        memset(&words[left * 2 - 1], 0, 16);
        /* Keeps the compiler from turning these few stores into a call to memset. */
        __asm__("" : "+r"(left));
    } while (--left);
    return objcrt_mode_is_on(~0U) ? note_birth_and_return((id)words, cls, size_class * 16)
                                  : (id)words;
}

id class_createInstance(Class cls, size_t extra_bytes)
{
    if (cls == Nil)
        return nil;
    unsigned flags = class_fast_flags(cls);
    size_t size_class = (flags & OBJCRT_FAST_ALLOC_MASK16) / 16;
    if (extra_bytes && size_class)
        size_class = extra_bytes <= TINY_LIMIT && class_has_flag(cls, RW_HAS_EXTRA_BYTES)
                         ? (class_instance_size(cls) + extra_bytes + 15) / 16
                         : 0;
    uintptr_t *words =
        likely(!(flags & OBJCRT_FAST_HAS_CXX_CTOR)) ? alloc_cache_take_or_make(size_class) : NULL;
    return likely(words) ? make_small_instance(words, size_class, cls, flags)
                         : create_instance_slow(cls, extra_bytes);
}

id class_createInstanceFromZone(Class cls, size_t extra_bytes, void *zone)
{
    return class_createInstance(cls, extra_bytes);
}

unsigned class_createInstances(Class cls, size_t extra_bytes, id *results, unsigned count)
{
    unsigned made = 0;
    while (made < count && (results[made] = class_createInstance(cls, extra_bytes)))
        made++;
    return made;
}

NOINLINE static id allocate_slow(Class cls)
{
    id object = class_createInstance(cls, 0);
    if (unlikely(object == nil))
        objcrt_fail(OBJCRT_FAULT_OUT_OF_MEMORY, cls, NULL,
                    "attempt to allocate object of class '%s' failed", class_getName(cls));
    return object;
}

ALWAYS_INLINE id allocate(Class cls)
{
    /* A class that is unrealized or very large has no size here, and no block has class zero. */
    unsigned flags = class_fast_flags(cls);
    size_t size_class = (flags & OBJCRT_FAST_ALLOC_MASK16) / 16;
    uintptr_t *words =
        likely(!(flags & OBJCRT_FAST_HAS_CXX_CTOR)) ? alloc_cache_take_or_make(size_class) : NULL;
    return likely(words) ? make_small_instance(words, size_class, cls, flags) : allocate_slow(cls);
}

ALWAYS_INLINE bool has_default_alloc(Class cls)
{
    return likely(cls && (class_fast_flags(cls->isa) & OBJCRT_FAST_HAS_DEFAULT_AWZ));
}

id _objc_rootAllocWithZone(Class cls, objc_zone_t zone)
{
    return allocate(cls);
}

id objc_allocWithZone(Class cls)
{
    return has_default_alloc(cls) ? allocate(cls)
                                  : OBJCRT_SEND(id, cls, "allocWithZone:", (void *)NULL);
}

id _objc_rootAlloc(Class cls)
{
    return objc_allocWithZone(cls);
}

id objc_alloc(Class cls)
{
    return has_default_alloc(cls) ? allocate(cls) : OBJCRT_SEND(id, cls, "alloc");
}

id objc_alloc_init(Class cls)
{
    if (!has_default_alloc(cls))
        return OBJCRT_SEND(id, objc_alloc(cls), "init");
    id object = allocate(cls);
    /* A constructor may have changed the object's class. */
    Class actual = isa_class(isa_load(object));
    if (cache_peek(actual, OBJCRT_SEL("init")) == OBJCRT_CAST(IMP, return_self))
        return object;
    return send_from_here(object, actual, OBJCRT_SEL("init"));
}

id object_copy(id object, size_t extra_bytes)
{
    if (is_nil_or_tagged(object))
        return object;
    Class cls = class_of(object);
    class_realize(cls);
    size_t size = size_with_extra(cls, extra_bytes);
    id copy = alloc_cache_malloc(size);
    if (copy == nil)
        return nil;
    /* Bit for bit, so C++ ivars get no constructor; ARC's ivars are then given their due. */
    size_t used = class_instance_size(cls) + extra_bytes;
    memset((char *)copy + used, 0, size - used);
    memcpy(isa_word(copy) + 1, isa_word(object) + 1, used - sizeof(Class));
    *isa_word(copy) = isa_for_new_instance(cls, class_fast_flags(cls));
    ivars_fix_up_copy(copy, object);
    note_birth(copy, cls, size);
    return copy;
}

id object_copyFromZone(id object, size_t extra_bytes, void *zone)
{
    return object_copy(object, extra_bytes);
}
