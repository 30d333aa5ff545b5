/* protocol.h: protocols. Guarded by runtime_lock.
 *
 * Every image carries its own copy of each protocol that it uses. One per name becomes canonical;
 * the others are redirected to it, because the image's protocol lists still point at them. Method
 * lists keep the compiler's order, which the extended types follow. Protocols are never freed. */
#ifndef RUNTIME_PROTOCOL_H
#define RUNTIME_PROTOCOL_H

#include "runtime/classes/class.h"

enum {
    PROTOCOL_CANONICAL = 1 << 29,
    PROTOCOL_REDIRECTED = 1 << 28,  /* its `protocols` field holds the canonical one */
    PROTOCOL_REPLACEABLE = 1 << 27, /* the host defined it, so a later image may redefine it */
};

OBJCRT_DECLARE_CLASS(Protocol);
OBJCRT_DECLARE_CLASS(__IncompleteProtocol);

/* Reads a compiled protocol, if that has not been done, and gives the canonical one. */
struct objcrt_protocol *protocol_read_locked(struct objcrt_protocol *protocol, bool replaces);

static inline struct objcrt_protocol *protocol_canonical_locked(const void *protocol)
{
    return protocol_read_locked((struct objcrt_protocol *)protocol, false);
}

struct objcrt_protocol *protocol_named_locked(const char *name);
void protocol_take_name_locked(struct objcrt_protocol *protocol);
/* Not journaled. A null protocol frees the name. */
void protocol_restore_name_locked(const char *name, struct objcrt_protocol *protocol);

/* Takes the lock itself. */
bool class_conforms_or_inherits(Class cls, Protocol *protocol);

/* One of the four method lists. */
struct objcrt_list **protocol_methods(struct objcrt_protocol *protocol, bool required,
                                      bool instance);

/* Older compilers end the structure early. */
#define PROTOCOL_HAS(protocol, field) ((protocol)->size > offsetof(struct objcrt_protocol, field))

static inline size_t protocol_list_count(const struct objcrt_protocol_list *list)
{
    return list ? list->count : 0;
}

/* For a list (or null) that came from here. It may move. */
struct objcrt_protocol_list *protocol_list_append(struct objcrt_protocol_list *list,
                                                  Protocol *protocol);

#endif
