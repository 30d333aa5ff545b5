/* snapshot_protocols.c: a protocol and those that it adopts. */
#include "runtime/classes/protocol.h"
#include "runtime/debug/snapshot.h"

/* Reads a protocol through an image's copy of it, without making any canonical. */
static const struct objcrt_protocol *peek_protocol(const struct objcrt_protocol *protocol)
{
    while (protocol->flags & PROTOCOL_REDIRECTED)
        protocol = (const struct objcrt_protocol *)protocol->protocols;
    return protocol;
}

static void put_protocol_members(objcrt_snapshot *out, const struct objcrt_protocol *protocol)
{
    const struct objcrt_list *lists[] = {protocol->methods, protocol->class_methods,
                                         protocol->optional_methods,
                                         protocol->optional_class_methods};
    BEGIN_LIST("methods");
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        FOR_EACH_ENTRY (struct objc_method, method, lists[i]) {
            BEGIN_RECORD(NULL, "ProtocolMethod");
            PUT_TEXT("selector", method->name);
            PUT_TEXT("types", method->types);
            PUT_FLAG("required", i < 2);
            PUT_FLAG("is_class_method", i % 2);
            END();
        }
    }
    END();
    BEGIN_LIST("properties");
    FOR_EACH_ENTRY (struct objc_property, property, protocol->properties) {
        BEGIN_RECORD(NULL, "Property");
        PUT_TEXT("name", property->name);
        PUT_TEXT("attributes", property->attributes);
        END();
    }
    END();
}

static void put_protocol(objcrt_snapshot *out, const struct objcrt_protocol *protocol)
{
    const struct objcrt_protocol_list *adopted = protocol->protocols;
    BEGIN_RECORD(NULL, "Protocol");
    PUT_TEXT("name", protocol->name);
    PUT_NUMBER("address", protocol);
    BEGIN_LIST("adopted");
    for (size_t i = 0; i < protocol_list_count(adopted); i++)
        PUT_NUMBER(NULL, peek_protocol(adopted->protocols[i]));
    END();
    put_protocol_members(out, protocol);
    END();
}

struct visit {
    const struct objcrt_protocol *protocol;
    size_t adopted_so_far;
};

/* Depth first with no recursion, since nothing limits the length of a chain of protocols. */
void objcrt_snapshot_protocols(objcrt_snapshot *out, Protocol *protocol)
{
    HOLD(&runtime_lock);
    objcrt_table seen = {0};
    VECTOR(struct visit) path = {0};
    vector_push(&path, (struct visit){peek_protocol((struct objcrt_protocol *)protocol), 0});
    BEGIN_LIST(NULL);
    while (path.count) {
        struct visit *last = &path.items[path.count - 1];
        const struct objcrt_protocol_list *adopted = last->protocol->protocols;
        if (last->adopted_so_far == protocol_list_count(adopted)) {
            put_protocol(out, path.items[--path.count].protocol);
            continue;
        }
        const struct objcrt_protocol *next =
            peek_protocol(adopted->protocols[last->adopted_so_far++]);
        if (objcrt_map_get(&seen, next) == NULL) {
            objcrt_map_set(&seen, next, &seen);
            vector_push(&path, (struct visit){next, 0});
        }
    }
    END();
    vector_clear(&path);
    objcrt_table_destroy(&seen);
}
