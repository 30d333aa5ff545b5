/* pointer_functions.c: NSPointerFunctions, and the functions that its options stand for. */
#include "column.h"

OBJCRT_DECLARE_CLASS(NSPointerFunctions);

typedef NSUInteger size_function(const void *item);

struct settings {
    struct callbacks calls;
    bool is_weak, is_raw, copies, has_strong_barrier;
};

struct pointer_functions {
    Class isa;
    struct settings settings;
};

#define SETTINGS(object) (&((struct pointer_functions *)(object))->settings)
#define AS_IMP(function) OBJCRT_CAST(IMP, function)

static NSUInteger hash_object(id item, size_function *size)
{
    return objcrt_hash(item);
}

static BOOL objects_are_equal(id a, id b, size_function *size)
{
    return objcrt_equal(a, b);
}

static id acquire_object(id item, size_function *size, BOOL copies)
{
    return copies ? copy_for_table(item) : objc_retain(item);
}

static void relinquish_object(id item, size_function *size)
{
    objc_release(item);
}

static id describe_object(id item)
{
    return SEND(id, item, "description");
}

static NSUInteger hash_address(const void *item, size_function *size)
{
    return (uintptr_t)item;
}

static BOOL addresses_are_equal(const void *a, const void *b, size_function *size)
{
    return a == b;
}

static NSUInteger c_string_size(const void *item)
{
    return strlen(item) + 1;
}

static id describe_c_string(const char *item)
{
    return objc_autorelease(objcrt_string_new_format("%s", item));
}

static NSUInteger hash_memory(const void *item, size_function *size)
{
    return item ? hash_bytes(item, size(item)) : 0;
}

static BOOL memory_is_equal(const void *a, const void *b, size_function *size)
{
    NSUInteger length = size(a);
    return length == size(b) && memcmp(a, b, length) == 0;
}

static const void *acquire_memory(const void *item, size_function *size, BOOL copies)
{
    return copies ? memcpy(allocate(size(item), 1), item, size(item)) : item;
}

static void relinquish_memory(void *item, size_function *size)
{
    free(item);
}

static struct settings settings_with_options(id self, SEL cmd, NSPointerFunctionsOptions options)
{
    NSUInteger memory = options & 0xff, personality = options & 0xff00;
    bool is_object = personality == NSPointerFunctionsObjectPersonality ||
                     personality == NSPointerFunctionsObjectPointerPersonality;
    bool is_sized = personality == NSPointerFunctionsCStringPersonality ||
                    personality == NSPointerFunctionsStructPersonality;
    bool is_strong = memory == NSPointerFunctionsStrongMemory && is_object;
    struct settings made = {
        .calls = {AS_IMP(hash_address), .is_equal = AS_IMP(addresses_are_equal)},
        .is_weak =
            memory == NSPointerFunctionsWeakMemory || memory == NSPointerFunctionsZeroingWeakMemory,
        .is_raw = !is_object,
        .copies = options & NSPointerFunctionsCopyIn,
    };
    if (memory > NSPointerFunctionsWeakMemory || memory == NSPointerFunctionsMachVirtualMemory ||
        personality > NSPointerFunctionsIntegerPersonality ||
        options >= 2 * NSPointerFunctionsCopyIn || (made.is_weak && is_sized) ||
        (made.copies && !is_strong && !is_sized) ||
        (is_object && memory == NSPointerFunctionsMallocMemory))
        raise_in(self, cmd, NSInvalidArgumentException, "options %#lx are not supported", options);

    if (personality == NSPointerFunctionsObjectPersonality)
        made.calls = (struct callbacks){AS_IMP(hash_object), .is_equal = AS_IMP(objects_are_equal)};
    if (is_sized)
        made.calls = (struct callbacks){AS_IMP(hash_memory), AS_IMP(memory_is_equal),
                                        .acquire = AS_IMP(acquire_memory)};
    if (personality == NSPointerFunctionsCStringPersonality) {
        made.calls.size = AS_IMP(c_string_size);
        made.calls.describe = AS_IMP(describe_c_string);
    }
    if (is_object)
        made.calls.describe = AS_IMP(describe_object);
    if (is_strong) {
        made.calls.acquire = AS_IMP(acquire_object);
        made.calls.relinquish = AS_IMP(relinquish_object);
    } else if (memory == NSPointerFunctionsMallocMemory ||
               (made.copies && memory == NSPointerFunctionsStrongMemory)) {
        made.calls.relinquish = AS_IMP(relinquish_memory);
    }
    return made;
}

static struct column column_with_settings(id self, SEL cmd, struct settings settings)
{
    struct callbacks calls = settings.calls;
    if (!calls.size &&
        (calls.hash == AS_IMP(hash_memory) || calls.is_equal == AS_IMP(memory_is_equal) ||
         (calls.acquire == AS_IMP(acquire_memory) && settings.copies)))
        raise_in(self, cmd, NSInvalidArgumentException, "structures need a sizeFunction");
    if (settings.is_weak && calls.size)
        raise_in(self, cmd, NSInvalidArgumentException, "only objects can be held weakly");
    if (calls.hash == AS_IMP(hash_address))
        calls.hash = NULL;
    if (calls.is_equal == AS_IMP(addresses_are_equal))
        calls.is_equal = NULL;
    if (calls.acquire == AS_IMP(acquire_memory) && !settings.copies)
        calls.acquire = NULL;
    bool retains =
        calls.acquire == AS_IMP(acquire_object) && calls.relinquish == AS_IMP(relinquish_object);
    struct column column = column_with_callbacks(calls,
                                                 settings.is_weak ? HELD_WEAKLY
                                                 : retains        ? HELD_STRONGLY
                                                                  : HELD_OPAQUELY,
                                                 calls.hash == AS_IMP(hash_object) &&
                                                     calls.is_equal == AS_IMP(objects_are_equal));
    column.copies = settings.copies;
    column.is_raw = settings.is_raw && column.holding == HELD_OPAQUELY;
    return column;
}

struct column column_with_options(id self, SEL cmd, NSPointerFunctionsOptions options)
{
    return column_with_settings(self, cmd, settings_with_options(self, cmd, options));
}

struct column column_with_functions(id self, SEL cmd, id pointer_functions)
{
    if (!is_instance_of(pointer_functions, OBJCRT_CLASS(NSPointerFunctions)))
        raise_in(self, cmd, NSInvalidArgumentException, "needs an NSPointerFunctions, not %s",
                 object_getClassName(pointer_functions));
    return column_with_settings(self, cmd, *SETTINGS(pointer_functions));
}

static id functions_new(struct settings settings)
{
    id functions = instance_new(OBJCRT_CLASS(NSPointerFunctions), 0);
    *SETTINGS(functions) = settings;
    return functions;
}

id column_functions(const struct column *column)
{
    static const NSUInteger memories[] = {
        [HELD_STRONGLY] = NSPointerFunctionsStrongMemory,
        [HELD_WEAKLY] = NSPointerFunctionsWeakMemory,
        [HELD_OPAQUELY] = NSPointerFunctionsOpaqueMemory,
    };
    NSUInteger personality = column->is_raw       ? NSPointerFunctionsOpaquePersonality
                             : column->by_address ? NSPointerFunctionsObjectPointerPersonality
                                                  : NSPointerFunctionsObjectPersonality;
    struct settings settings =
        settings_with_options(nil, NULL, memories[column->holding] | personality);
    settings.copies = column->copies;
    if (column->callbacks && column->callbacks->style == POINTER_FUNCTIONS)
        settings.calls = *column->callbacks;
    return objc_autorelease(functions_new(settings));
}

static id functions_init_with_options(id self, SEL cmd, NSPointerFunctionsOptions options)
{
    CONSUME_SELF;
    *SETTINGS(self) = settings_with_options(self, cmd, options);
    return take(&consumed);
}

static id functions_init(id self, SEL cmd)
{
    return functions_init_with_options(self, cmd, 0);
}

static id functions_copy(id self, SEL cmd, NSZone *zone)
{
    return functions_new(*SETTINGS(self));
}

DEFINE_FACTORY(functions_with_options, "initWithOptions:")

#define DEFINE_SETTING(name, type, field)                                                          \
    static type functions_##name(id self, SEL cmd)                                                 \
    {                                                                                              \
        return SETTINGS(self)->field;                                                              \
    }                                                                                              \
    static void functions_set_##name(id self, SEL cmd, type value)                                 \
    {                                                                                              \
        SETTINGS(self)->field = value;                                                             \
    }
DEFINE_SETTING(hash, IMP, calls.hash)
DEFINE_SETTING(is_equal, IMP, calls.is_equal)
DEFINE_SETTING(size, IMP, calls.size)
DEFINE_SETTING(describe, IMP, calls.describe)
DEFINE_SETTING(acquire, IMP, calls.acquire)
DEFINE_SETTING(relinquish, IMP, calls.relinquish)
DEFINE_SETTING(strong, BOOL, has_strong_barrier)
DEFINE_SETTING(weak, BOOL, is_weak)

OBJCRT_DEFINE_CLASS(NSPointerFunctions, NSObject, sizeof(struct pointer_functions),
    (.methods = OBJCRT_METHODS(
        METHOD("init", "@@:", functions_init),
        METHOD("initWithOptions:", "@@:Q", functions_init_with_options),
        METHOD("hashFunction", "^?@:", functions_hash, .leaf = true),
        METHOD("setHashFunction:", "v@:^?", functions_set_hash, .leaf = true),
        METHOD("isEqualFunction", "^?@:", functions_is_equal, .leaf = true),
        METHOD("setIsEqualFunction:", "v@:^?", functions_set_is_equal, .leaf = true),
        METHOD("sizeFunction", "^?@:", functions_size, .leaf = true),
        METHOD("setSizeFunction:", "v@:^?", functions_set_size, .leaf = true),
        METHOD("descriptionFunction", "^?@:", functions_describe, .leaf = true),
        METHOD("setDescriptionFunction:", "v@:^?", functions_set_describe, .leaf = true),
        METHOD("acquireFunction", "^?@:", functions_acquire, .leaf = true),
        METHOD("setAcquireFunction:", "v@:^?", functions_set_acquire, .leaf = true),
        METHOD("relinquishFunction", "^?@:", functions_relinquish, .leaf = true),
        METHOD("setRelinquishFunction:", "v@:^?", functions_set_relinquish, .leaf = true),
        METHOD("usesStrongWriteBarrier", "c@:", functions_strong, .leaf = true),
        METHOD("setUsesStrongWriteBarrier:", "v@:c", functions_set_strong, .leaf = true),
        METHOD("usesWeakReadAndWriteBarriers", "c@:", functions_weak, .leaf = true),
        METHOD("setUsesWeakReadAndWriteBarriers:", "v@:c", functions_set_weak, .leaf = true),
        COPY_METHOD(functions_copy)),
     .properties = OBJCRT_PROPERTIES(
        {"hashFunction", "T^?"}, {"isEqualFunction", "T^?"}, {"sizeFunction", "T^?"},
        {"descriptionFunction", "T^?"}, {"acquireFunction", "T^?"}, {"relinquishFunction", "T^?"},
        {"usesStrongWriteBarrier", "Tc"}, {"usesWeakReadAndWriteBarriers", "Tc"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
        METHOD("pointerFunctionsWithOptions:", "@@:Q", functions_with_options))));
