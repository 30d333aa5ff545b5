/* define.h: classes, categories and protocols as static C data, in the form clang would emit.
 *
 *     OBJCRT_DECLARE_CLASS(Counter);
 *     struct counter { Class isa; long count; };
 *     static long counter_count(id self, SEL cmd) { ... }
 *
 *     OBJCRT_DEFINE_CLASS(Counter, NSObject, sizeof(struct counter),
 *         (.methods = OBJCRT_METHODS(OBJCRT_METHOD("count", "q@:", counter_count, .leaf = true)),
 *          .properties = OBJCRT_PROPERTIES({"count", "Tq,R"}),
 *          .protocols = OBJCRT_PROTOCOLS(OBJCRT_PROTOCOL_DATA(NSCopying))),
 *         (.methods = OBJCRT_METHODS(OBJCRT_METHOD("shared", "@@:", counter_shared))));
 *
 * The two parenthesized groups are fields of struct objcrt_class_ro, for the class and for its
 * metaclass; either may be empty. The file must be linked with the start-up object. */
#ifndef OBJCRT_DEFINE_H
#define OBJCRT_DEFINE_H

#include <objc/message.h>
#include <objcrt/contract.h>

#define OBJCRT_UNWRAP(...) __VA_ARGS__
#define OBJCRT_COUNT(type, ...) (sizeof((type[]){__VA_ARGS__}) / sizeof(type))

/* ASan must not pad section entries, or the runtime would read the padding as entries. */
#if defined(__clang__)
#define OBJCRT_IN_SECTION(name)                                                                    \
    __attribute__((section("objc_" #name), used, no_sanitize("address")))
#else
#define OBJCRT_IN_SECTION(name) __attribute__((section("objc_" #name), used))
#endif

/* The unique selector for a string literal, at the cost of one load. */
#define OBJCRT_SEL(name)                                                                           \
    (__extension__({                                                                               \
        static SEL volatile objcrt_selref OBJCRT_IN_SECTION(selrefs) = (SEL)(name);                \
        objcrt_selref;                                                                             \
    }))

/* Sends a message. Argument types are taken from the arguments, so cast literals and nil. For a
 * result in memory or a long double, cast the right objc_msgSend variant instead. */
#define OBJCRT_SEND(result, receiver, name, ...)                                                   \
    OBJCRT_SEND_AS(result (*)(id, SEL OBJCRT_TYPES_OF(__VA_ARGS__)))                               \
    ((id)(receiver), OBJCRT_SEL(name) __VA_OPT__(, ) __VA_ARGS__)

/* objc_msgSend as a function of that type. gcc refuses to call it through a plain cast. */
#define OBJCRT_SEND_AS(type) OBJCRT_CAST(type, objcrt_as_imp(OBJCRT_CAST(IMP, objc_msgSend)))

static inline IMP objcrt_as_imp(IMP function)
{
    return function;
}

#define OBJCRT_TYPES_OF(...)                                                                       \
    OBJCRT_TYPES_PICK(0 __VA_OPT__(, ) __VA_ARGS__, 6, 5, 4, 3, 2, 1, 0)(__VA_ARGS__)
#define OBJCRT_TYPES_PICK(z, a, b, c, d, e, f, count, ...) OBJCRT_TYPES_##count
#define OBJCRT_TYPES_0()
#define OBJCRT_TYPES_1(a) , __typeof__(a)
#define OBJCRT_TYPES_2(a, ...) , __typeof__(a) OBJCRT_TYPES_1(__VA_ARGS__)
#define OBJCRT_TYPES_3(a, ...) , __typeof__(a) OBJCRT_TYPES_2(__VA_ARGS__)
#define OBJCRT_TYPES_4(a, ...) , __typeof__(a) OBJCRT_TYPES_3(__VA_ARGS__)
#define OBJCRT_TYPES_5(a, ...) , __typeof__(a) OBJCRT_TYPES_4(__VA_ARGS__)
#define OBJCRT_TYPES_6(a, ...) , __typeof__(a) OBJCRT_TYPES_5(__VA_ARGS__)

#define OBJCRT_LIST(type, ...)                                                                     \
    (struct objcrt_list *)&(struct {                                                               \
        struct objcrt_list header;                                                                 \
        type entries[OBJCRT_COUNT(type, __VA_ARGS__)];                                             \
    })                                                                                             \
    {                                                                                              \
        {sizeof(type), OBJCRT_COUNT(type, __VA_ARGS__)},                                           \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

/* One row. What follows the function is its contract, as fields of objcrt_facts. */
#define OBJCRT_METHOD(name, types, function, ...)                                                  \
    {                                                                                              \
        {(SEL)(name), (types), OBJCRT_CAST(IMP, function)},                                        \
        {                                                                                          \
            .is_row = true, __VA_ARGS__                                                            \
        }                                                                                          \
    }
#define OBJCRT_METHODS(...) OBJCRT_LIST(struct objcrt_row, __VA_ARGS__)
#define OBJCRT_PROPERTIES(...) OBJCRT_LIST(struct objc_property, __VA_ARGS__)

#define OBJCRT_IVAR(instance, field, name, type)                                                   \
    {                                                                                              \
        &(int32_t){offsetof(instance, field)}, (name), (type),                                     \
            __builtin_ctz(__alignof__(((instance *)0)->field)),                                    \
            sizeof(__typeof__(((instance *)0)->field))                                             \
    }
#define OBJCRT_IVARS(...) OBJCRT_LIST(struct objc_ivar, __VA_ARGS__)

#define OBJCRT_PROTOCOLS(...)                                                                      \
    (struct objcrt_protocol_list *)&(struct {                                                      \
        uintptr_t count;                                                                           \
        struct objcrt_protocol *protocols[OBJCRT_COUNT(void *, __VA_ARGS__)];                      \
    })                                                                                             \
    {                                                                                              \
        OBJCRT_COUNT(void *, __VA_ARGS__),                                                         \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

/* Classes. */

#define OBJCRT_DECLARE_CLASS(Name)                                                                 \
    OBJCRT_EXPORT struct objc_class objcrt_class_##Name __asm__("OBJC_CLASS_$_" #Name),            \
        objcrt_metaclass_##Name __asm__("OBJC_METACLASS_$_" #Name)

/* A declared class, as an address constant. */
#define OBJCRT_CLASS(Name) (&objcrt_class_##Name)

#define OBJCRT_CLASS_PAIR(Name, Root, parent, meta_parent, root_flag, size, instance_side,         \
                          class_side)                                                              \
    static struct objcrt_class_ro objcrt_ro_##Name = {.flags =                                     \
                                                          (root_flag) | OBJCRT_RO_NEVER_SLIDES,    \
                                                      .instance_size = (size),                     \
                                                      .name = #Name,                               \
                                                      OBJCRT_UNWRAP instance_side};                \
    static struct objcrt_class_ro objcrt_meta_ro_##Name = {.flags = OBJCRT_RO_META | (root_flag),  \
                                                           .instance_size =                        \
                                                               sizeof(struct objc_class),          \
                                                           .name = #Name,                          \
                                                           OBJCRT_UNWRAP class_side};              \
    struct objc_class objcrt_metaclass_##Name = {.isa = &objcrt_metaclass_##Root,                  \
                                                 .superclass = (meta_parent),                      \
                                                 .cache = &_objc_empty_cache,                      \
                                                 .data = &objcrt_meta_ro_##Name};                  \
    struct objc_class objcrt_class_##Name = {.isa = &objcrt_metaclass_##Name,                      \
                                             .superclass = (parent),                               \
                                             .cache = &_objc_empty_cache,                          \
                                             .data = &objcrt_ro_##Name};                           \
    static Class objcrt_listed_##Name OBJCRT_IN_SECTION(classlist) = &objcrt_class_##Name

/* The size is that of the whole instance, inherited fields included; such a class never slides. */
#define OBJCRT_DEFINE_CLASS(Name, Super, size, instance_side, class_side)                          \
    OBJCRT_CLASS_PAIR(Name, NSObject, &objcrt_class_##Super, &objcrt_metaclass_##Super, 0, size,   \
                      instance_side, class_side)

#define OBJCRT_DEFINE_ROOT_CLASS(Name, size, instance_side, class_side)                            \
    OBJCRT_CLASS_PAIR(Name, Name, NULL, &objcrt_class_##Name, OBJCRT_RO_ROOT, size, instance_side, \
                      class_side)

/* Realizes a class when its image loads, and calls its +load if it has one. A class needs this if
 * it has static instances. */
#define OBJCRT_NONLAZY_CLASS(Name)                                                                 \
    static Class objcrt_nonlazy_##Name OBJCRT_IN_SECTION(nlclslist) = &objcrt_class_##Name

/* Categories: the remaining arguments are fields of struct objc_category. */
#define OBJCRT_DEFINE_CATEGORY(Target, Name, ...)                                                  \
    static struct objc_category objcrt_category_##Target##_##Name = {                              \
        .name = #Name, .cls = &objcrt_class_##Target, __VA_ARGS__};                                \
    static struct objc_category *objcrt_listed_##Target##_##Name OBJCRT_IN_SECTION(catlist) =      \
        &objcrt_category_##Target##_##Name

/* Protocols: the remaining arguments are fields of struct objcrt_protocol. */
#define OBJCRT_DECLARE_PROTOCOL(Name) OBJCRT_EXPORT struct objcrt_protocol objcrt_protocol_##Name
#define OBJCRT_PROTOCOL_DATA(Name) (&objcrt_protocol_##Name)
#define OBJCRT_DEFINE_PROTOCOL(Name, ...)                                                          \
    struct objcrt_protocol objcrt_protocol_##Name = {                                              \
        .name = #Name, .size = sizeof(struct objcrt_protocol), __VA_ARGS__};                       \
    static struct objcrt_protocol *objcrt_listed_protocol_##Name OBJCRT_IN_SECTION(protolist) =    \
        &objcrt_protocol_##Name

OBJCRT_DECLARE_CLASS(NSObject);
OBJCRT_DECLARE_PROTOCOL(NSObject);

#endif
