/* protocol.c: questions about protocols, and about the protocols of a class. */
#include "runtime/classes/protocol.h"

#include "runtime/classes/answers.h"
#include "runtime/classes/members.h"
#include "runtime/classes/swift_names.h"

/* Any object at all can be passed to -conformsToProtocol:. */
static bool is_protocol(Protocol *object)
{
    Class cls = object_getClass(object);
    return cls == OBJCRT_CLASS(Protocol) || cls == OBJCRT_CLASS(__IncompleteProtocol);
}

typedef bool protocol_test(struct objcrt_protocol *protocol, void *context);

/* Depth first. A lattice of protocols has exponentially many paths, so once a search has grown
 * long, it notes what it has seen. No test searches again, so one stack serves them all. */
ALWAYS_INLINE bool any_in_closure_locked(const void *start, protocol_test *test, void *context)
{
    enum { LONG_SEARCH = 32 };
    static pointer_vector pending;
    pending.count = 0;
    objcrt_table seen = {0};
    struct objcrt_protocol *protocol = protocol_canonical_locked(start);
    bool is_found;
    for (size_t pushed = 0; !(is_found = test(protocol, context));
         protocol = pending.items[--pending.count]) {
        for (size_t i = protocol_list_count(protocol->protocols); i-- > 0;) {
            struct objcrt_protocol *next =
                protocol_canonical_locked(protocol->protocols->protocols[i]);
            if (next->protocols && pushed > LONG_SEARCH) {
                if (objcrt_map_get(&seen, next))
                    continue;
                objcrt_map_set(&seen, next, next);
            }
            vector_push(&pending, next);
            pushed++;
        }
        if (pending.count == 0)
            break;
    }
    if (seen.entries)
        objcrt_table_destroy(&seen);
    return is_found;
}

static bool has_same_name(struct objcrt_protocol *protocol, void *other)
{
    const char *name = ((struct objcrt_protocol *)other)->name;
    return protocol == other || (protocol->name[0] == name[0] && strcmp(protocol->name, name) == 0);
}

BOOL protocol_conformsToProtocol(Protocol *protocol, Protocol *other)
{
    if (!is_protocol(protocol) || !is_protocol(other))
        return NO;
    HOLD(&runtime_lock);
    return any_in_closure_locked(protocol, has_same_name, other);
}

BOOL protocol_isEqual(Protocol *protocol, Protocol *other)
{
    return protocol == other || (is_protocol(protocol) && is_protocol(other) &&
                                 has_same_name((struct objcrt_protocol *)protocol, other));
}

const char *protocol_getName(Protocol *handle)
{
    return handle ? swift_protocol_demangle(((struct objcrt_protocol *)handle)->name) : "nil";
}

struct method_query {
    SEL selector;
    bool required, instance;
    Method method;
    const char *extended_types;
};

static size_t position_among_all_methods(struct objcrt_protocol *protocol,
                                         struct objcrt_list *const *list, size_t index)
{
    for (struct objcrt_list *const *earlier = &protocol->methods; earlier < list; earlier++)
        index += list_count(*earlier);
    return index;
}

static bool declares_method(struct objcrt_protocol *protocol, void *context)
{
    struct method_query *query = context;
    struct objcrt_list **list = protocol_methods(protocol, query->required, query->instance);
    for (size_t i = 0; (query->method = list_entry(*list, i)); i++) {
        if (query->method->name != query->selector)
            continue;
        if (PROTOCOL_HAS(protocol, extended_types) && protocol->extended_types)
            query->extended_types =
                protocol->extended_types[position_among_all_methods(protocol, list, i)];
        return true;
    }
    return false;
}

static struct method_query find_method_locked(Protocol *protocol, SEL selector, bool required,
                                              bool instance)
{
    struct method_query query = {selector, required, instance, NULL, NULL};
    if (protocol)
        any_in_closure_locked(protocol, declares_method, &query);
    return query;
}

static struct objc_method_description describe(Method method)
{
    return method ? *method_getDescription(method) : (struct objc_method_description){0};
}

struct objc_method_description protocol_getMethodDescription(Protocol *protocol, SEL selector,
                                                             BOOL required, BOOL instance)
{
    HOLD(&runtime_lock);
    return describe(find_method_locked(protocol, selector, required, instance).method);
}

const char *_protocol_getMethodTypeEncoding(Protocol *protocol, SEL selector, BOOL required,
                                            BOOL instance)
{
    HOLD(&runtime_lock);
    return find_method_locked(protocol, selector, required, instance).extended_types;
}

struct objc_method_description *protocol_copyMethodDescriptionList(Protocol *protocol,
                                                                   BOOL required, BOOL instance,
                                                                   unsigned *out_count)
{
    HOLD(&runtime_lock);
    const struct objcrt_list *list =
        protocol ? *protocol_methods(protocol_canonical_locked(protocol), required, instance)
                 : NULL;
    size_t count = list_count(list);
    if (out_count)
        *out_count = (unsigned)count;
    if (count == 0)
        return NULL;
    struct objc_method_description *copy = checked_calloc((count + 1) * sizeof *copy);
    for (size_t i = 0; i < count; i++)
        copy[i] = describe(list_entry(list, i));
    return copy;
}

static const struct objcrt_list *properties_of(const struct objcrt_protocol *protocol,
                                               bool instance)
{
    if (instance)
        return protocol->properties;
    return PROTOCOL_HAS(protocol, class_properties) ? protocol->class_properties : NULL;
}

struct property_query {
    const char *name;
    bool instance;
    objc_property_t property;
};

static bool declares_property(struct objcrt_protocol *protocol, void *context)
{
    struct property_query *query = context;
    query->property = property_list_search(properties_of(protocol, query->instance), query->name);
    return query->property;
}

objc_property_t protocol_getProperty(Protocol *protocol, const char *name, BOOL required,
                                     BOOL instance)
{
    struct property_query query = {name, instance, NULL};
    HOLD(&runtime_lock);
    if (protocol && name && required)
        any_in_closure_locked(protocol, declares_property, &query);
    return query.property;
}

objc_property_t *protocol_copyPropertyList2(Protocol *protocol, unsigned *count, BOOL required,
                                            BOOL instance)
{
    pointer_vector properties = {0};
    HOLD(&runtime_lock);
    if (protocol && required) {
        const struct objcrt_list *list =
            properties_of(protocol_canonical_locked(protocol), instance);
        FOR_EACH_ENTRY (struct objc_property, property, list)
            vector_push(&properties, property);
    }
    return pointer_vector_finish(&properties, count);
}

objc_property_t *protocol_copyPropertyList(Protocol *protocol, unsigned *count)
{
    return protocol_copyPropertyList2(protocol, count, YES, YES);
}

static void collect_locked(pointer_vector *protocols, const struct objcrt_protocol_list *list)
{
    for (size_t i = 0; i < protocol_list_count(list); i++)
        vector_push(protocols, protocol_canonical_locked(list->protocols[i]));
}

Protocol **protocol_copyProtocolList(Protocol *protocol, unsigned *count)
{
    pointer_vector protocols = {0};
    HOLD(&runtime_lock);
    if (protocol)
        collect_locked(&protocols, protocol_canonical_locked(protocol)->protocols);
    return pointer_vector_finish(&protocols, count);
}

Protocol **class_copyProtocolList(Class cls, unsigned *count)
{
    pointer_vector protocols = {0};
    if (cls) {
        class_realize_genuine(cls);
        HOLD(&runtime_lock);
        FOR_EACH_LIST (struct objcrt_protocol_list, list, cls, LIST_PROTOCOLS)
            collect_locked(&protocols, list);
    }
    return pointer_vector_finish(&protocols, count);
}

static bool class_conforms_locked(Class cls, Protocol *protocol)
{
    FOR_EACH_LIST (struct objcrt_protocol_list, list, cls, LIST_PROTOCOLS)
        for (size_t i = 0; i < list->count; i++)
            if (any_in_closure_locked(list->protocols[i], has_same_name, protocol))
                return true;
    return false;
}

NOINLINE static bool work_out_conformance(enum question_kind kind, Class cls, Protocol *protocol)
{
    if (!is_protocol(protocol))
        return false;
    class_realize_genuine(cls);
    HOLD(&runtime_lock);
    Class adopter = Nil;
    FOR_EACH_ANCESTOR (ancestor, cls) {
        adopter = class_conforms_locked(ancestor, protocol) ? ancestor : Nil;
        if (adopter || kind == ASK_ADOPTS)
            break;
    }
    return answer_keep_locked(kind, cls, protocol, adopter);
}

ALWAYS_INLINE bool conforms(enum question_kind kind, Class cls, Protocol *protocol)
{
    if (unlikely(cls == Nil || protocol == NULL))
        return false;
    void *adopter;
    return answer_recall(kind, cls, protocol, &adopter) ? adopter != NULL
                                                        : work_out_conformance(kind, cls, protocol);
}

BOOL class_conformsToProtocol(Class cls, Protocol *protocol)
{
    return conforms(ASK_ADOPTS, cls, protocol);
}

bool class_conforms_or_inherits(Class cls, Protocol *protocol)
{
    return conforms(ASK_CONFORMS, cls, protocol);
}

BOOL class_addProtocol(Class cls, Protocol *protocol)
{
    if (cls == Nil || !is_protocol(protocol))
        return NO;
    class_realize_genuine(cls);
    HOLD(&runtime_lock);
    if (class_conforms_locked(cls, protocol))
        return NO;
    class_attach_locked(cls, LIST_PROTOCOLS,
                        (struct attached_list){protocol_list_append(NULL, protocol), NULL, true});
    return YES;
}
