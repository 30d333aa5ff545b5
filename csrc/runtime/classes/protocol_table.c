/* protocol_table.c: which protocol has each name, and protocols that are built at run time. */
#include "runtime/classes/answers.h"
#include "runtime/classes/journal.h"
#include "runtime/classes/members.h"
#include "runtime/classes/protocol.h"
#include "runtime/classes/swift_names.h"
#include "runtime/debug/options.h"
#include "runtime/support/name_table.h"

static objcrt_table protocols_by_name;

struct objcrt_protocol *protocol_named_locked(const char *name)
{
    lock_assert_held(&runtime_lock);
    return names_get(&protocols_by_name, name);
}

void protocol_restore_name_locked(const char *name, struct objcrt_protocol *protocol)
{
    lock_assert_held(&runtime_lock);
    names_set(&protocols_by_name, protocol ? protocol->name : name, protocol);
    class_note_change_locked();
}

void protocol_take_name_locked(struct objcrt_protocol *protocol)
{
    lock_assert_held(&runtime_lock);
    journal_record_locked(
        (struct change){.kind = CHANGE_PROTOCOL_NAMED,
                        .protocol = {protocol, protocol_named_locked(protocol->name)}});
    protocol_restore_name_locked(protocol->name, protocol);
}

struct objcrt_list **protocol_methods(struct objcrt_protocol *protocol, bool required,
                                      bool instance)
{
    if (required)
        return instance ? &protocol->methods : &protocol->class_methods;
    return instance ? &protocol->optional_methods : &protocol->optional_class_methods;
}

/* Frame offsets are left out by some who write encodings. */
static bool same_apart_from_digits(const char *one, const char *other)
{
    for (;; one++, other++) {
        one += strspn(one, "0123456789");
        other += strspn(other, "0123456789");
        if (*one != *other || *one == '\0')
            return *one == *other;
    }
}

/* Methods and properties both start with two strings. */
static bool same_entries(const struct objcrt_list *one, const struct objcrt_list *other)
{
    if (list_count(one) != list_count(other))
        return false;
    for (size_t i = 0; i < list_count(one); i++) {
        const char *const *left = list_entry(one, i), *const *right = list_entry(other, i);
        if (strcmp(left[0], right[0]) != 0 || !same_apart_from_digits(left[1], right[1]))
            return false;
    }
    return true;
}

static bool same_content(struct objcrt_protocol *one, struct objcrt_protocol *other)
{
    for (int list = 0; list < 4; list++)
        if (!same_entries(*protocol_methods(one, list & 1, list & 2),
                          *protocol_methods(other, list & 1, list & 2)))
            return false;
    if (protocol_list_count(one->protocols) != protocol_list_count(other->protocols))
        return false;
    for (size_t i = 0; i < protocol_list_count(one->protocols); i++)
        if (strcmp(one->protocols->protocols[i]->name, other->protocols->protocols[i]->name) != 0)
            return false;
    return same_entries(one->properties, other->properties);
}

struct objcrt_protocol *protocol_read_locked(struct objcrt_protocol *protocol, bool replaces)
{
    lock_assert_held(&runtime_lock);
    if (protocol->flags & PROTOCOL_REDIRECTED)
        return (struct objcrt_protocol *)protocol->protocols;
    if (protocol->flags & PROTOCOL_CANONICAL)
        return protocol;

    protocol->isa = OBJCRT_CLASS(Protocol);
    for (int list = 0; list < 4; list++)
        method_list_expand(protocol_methods(protocol, list & 1, list & 2));
    struct objcrt_protocol *existing = protocol_named_locked(protocol->name);
    bool may_replace = replaces && existing && (existing->flags & PROTOCOL_REPLACEABLE);
    if (existing && (!may_replace || same_content(existing, protocol))) {
        protocol->flags |= PROTOCOL_REDIRECTED;
        protocol->protocols = (struct objcrt_protocol_list *)existing;
        return existing;
    }
    LOG_IF(PRINT_PROTOCOL_SETUP, "PROTOCOLS: protocol at %p is %s", (void *)protocol,
           protocol->name);
    protocol->flags |= PROTOCOL_CANONICAL | (replaces ? PROTOCOL_REPLACEABLE : 0);
    for (int list = 0; list < 4; list++)
        FOR_EACH_ENTRY (struct objc_method, method, *protocol_methods(protocol, list & 1, list & 2))
            method->name = sel_registerName((const char *)method->name);
    protocol_take_name_locked(protocol);
    return protocol;
}

NOINLINE static Protocol *find_protocol(const char *name)
{
    HOLD(&runtime_lock);
    struct objcrt_protocol *protocol = protocol_named_locked(name);
    char *mangled = protocol ? NULL : swift_protocol_mangle(name);
    if (mangled)
        protocol = protocol_named_locked(mangled);
    free(mangled);
    return answer_keep_locked(ASK_PROTOCOL, Nil, name, protocol);
}

Protocol *objc_getProtocol(const char *name)
{
    if (unlikely(name == NULL))
        return NULL;
    void *protocol;
    return answer_recall(ASK_PROTOCOL, Nil, name, &protocol) ? protocol : find_protocol(name);
}

Protocol **objc_copyProtocolList(unsigned *count)
{
    HOLD(&runtime_lock);
    pointer_vector protocols = {0};
    OBJCRT_FOR_EACH_SLOT (struct name_entry, entry, &protocols_by_name)
        vector_push(&protocols, entry->value);
    return pointer_vector_finish(&protocols, count);
}

/* Protocols built at run time, and their lists of properties. A class may still list one that has
 * lost its name, so none is ever freed; this keeps leak checkers from reporting them. */
static pointer_vector never_freed;

static Protocol *allocate(const char *name, uint32_t flags)
{
    if (name == NULL || strnlen(name, OBJCRT_MAX_NAME_LENGTH + 1) > OBJCRT_MAX_NAME_LENGTH)
        return NULL;
    struct objcrt_protocol *protocol = checked_calloc(sizeof *protocol);
    *protocol = (struct objcrt_protocol){.isa = OBJCRT_CLASS(__IncompleteProtocol),
                                         .name = checked_strdup(name),
                                         .size = sizeof *protocol,
                                         .flags = PROTOCOL_CANONICAL | flags};
    HOLD(&runtime_lock);
    vector_push(&never_freed, protocol);
    return (Protocol *)protocol;
}

Protocol *objc_allocateProtocol(const char *name)
{
    return objc_getProtocol(name) ? NULL : allocate(name, 0);
}

Protocol *objcrt_allocate_replacement_protocol(const char *name)
{
    return allocate(name, PROTOCOL_REPLACEABLE);
}

static bool is_under_construction(const struct objcrt_protocol *protocol)
{
    return protocol->isa == OBJCRT_CLASS(__IncompleteProtocol);
}

/* Gives the protocol if it may still be changed. Otherwise it logs "<complaint> 'Name' <why>". */
static struct objcrt_protocol *to_change(Protocol *handle, const char *complaint, const char *why)
{
    struct objcrt_protocol *protocol = (struct objcrt_protocol *)handle;
    if (protocol == NULL || is_under_construction(protocol))
        return protocol;
    log_line("%s '%s' %s", complaint, protocol->name, why);
    return NULL;
}

static const char not_under_construction[] = "is not under construction!";

void objc_registerProtocol(Protocol *handle)
{
    HOLD(&runtime_lock);
    struct objcrt_protocol *protocol =
        to_change(handle, "objc_registerProtocol: protocol", "was already registered!");
    if (protocol == NULL)
        return;
    store_release(&protocol->isa, OBJCRT_CLASS(Protocol));
    if ((protocol->flags & PROTOCOL_REPLACEABLE) || protocol_named_locked(protocol->name) == NULL)
        protocol_take_name_locked(protocol);
}

struct objcrt_protocol_list *protocol_list_append(struct objcrt_protocol_list *list,
                                                  Protocol *protocol)
{
    size_t count = protocol_list_count(list);
    list = checked_realloc(list, sizeof *list + (count + 1) * sizeof(Protocol *));
    list->count = count + 1;
    list->protocols[count] = (struct objcrt_protocol *)protocol;
    return list;
}

void protocol_addProtocol(Protocol *handle, Protocol *addition)
{
    if (addition == NULL)
        return;
    HOLD(&runtime_lock);
    struct objcrt_protocol *protocol =
        to_change(handle, "protocol_addProtocol: modified protocol", not_under_construction);
    if (protocol == NULL)
        return;
    if (is_under_construction((struct objcrt_protocol *)addition))
        log_line("protocol_addProtocol: added protocol '%s' is still under construction!",
                 ((struct objcrt_protocol *)addition)->name);
    else
        protocol->protocols = protocol_list_append(protocol->protocols, addition);
    class_note_change_locked(); /* a class may have adopted it already */
}

void protocol_addMethodDescription(Protocol *handle, SEL name, const char *types, BOOL required,
                                   BOOL instance)
{
    HOLD(&runtime_lock);
    struct objcrt_protocol *protocol =
        to_change(handle, "protocol_addMethodDescription: protocol", not_under_construction);
    if (protocol == NULL || name == NULL)
        return;
    struct objcrt_list **list = protocol_methods(protocol, required, instance);
    struct objc_method method = {name, checked_strdup(types ? types : ""), NULL};
    *list = list_append(*list, &method, sizeof method);
}

/* Handles into the list must stay good, so a full one is copied into twice the room, and kept. */
static void append_keeping_entries_locked(struct objcrt_list **list, struct objc_property property)
{
    size_t count = list_count(*list);
    if ((count & (count - 1)) == 0) {
        struct objcrt_list *grown =
            list_allocate(count, sizeof property, (count + 1) * sizeof property);
        if (*list)
            memcpy(grown, *list, list_size(*list));
        vector_push(&never_freed, grown);
        *list = grown;
    }
    (*list)->count++;
    *(objc_property_t)list_entry(*list, count) = property;
}

/* The ABI has no place for optional properties. */
void protocol_addProperty(Protocol *handle, const char *name,
                          const objc_property_attribute_t *attributes, unsigned count,
                          BOOL required, BOOL instance)
{
    HOLD(&runtime_lock);
    struct objcrt_protocol *protocol =
        to_change(handle, "protocol_addProperty: protocol", not_under_construction);
    if (protocol == NULL || name == NULL || !required)
        return;
    struct objcrt_list **list = instance ? &protocol->properties : &protocol->class_properties;
    struct objc_property property = {checked_strdup(name),
                                     property_attributes_format(attributes, count)};
    append_keeping_entries_locked(list, property);
}
