/* members.h: what an attribute name means for a class, and a cache of the answers. */
#ifndef PYOBJRT_ATTRIBUTES_MEMBERS_H
#define PYOBJRT_ATTRIBUTES_MEMBERS_H

#include "python/calls/message.h"
#include "python/support/compat.h"

#include <objcrt/lookup.h>
#include <objcrt/table.h>

enum member_kind { MEMBER_NONE, MEMBER_PYTHON, MEMBER_METHOD, MEMBER_PROPERTY, MEMBER_IVAR };

struct member {
    enum member_kind kind;
    union {
        struct {
            struct message *message; /* of a method, or a property's getter */
            SEL setter;              /* null if the property is read-only */
        };
        Ivar ivar;
    };
};

extern struct known_member {
    PyObject *name; /* owned, so that its address is not reused */
    Class cls;
    uint64_t epoch;
    unsigned type_version;
    struct member member;
    CACHE_MUTEX
} known_members[2048];

int member_resolve(struct known_member *known, PyTypeObject *type, Class cls, PyObject *name,
                   struct member *member);

/* The key chooses the entry. The type, which is at hand sooner, will do for an instance's lookup.
 */
OBJCRT_INLINE int member_find_by(const void *key, PyTypeObject *type, Class cls, PyObject *name,
                                 struct member *member)
{
    size_t hash = objcrt_hash_address((char *)name + 3 * (uintptr_t)key);
    struct known_member *known = &known_members[hash % Py_ARRAY_LENGTH(known_members)];
    cache_lock(known);
    bool is_good = known->name == name && known->cls == cls &&
                   known->type_version == load_relaxed(&type->tp_version_tag) &&
                   known->epoch == load_relaxed(&objcrt_class_epoch);
    *member = known->member;
    cache_unlock(known);
    return objcrt_likely(is_good) ? 0 : member_resolve(known, type, cls, name, member);
}

/* The class may be a metaclass, and need not be the type's own. */
#define member_find(type, cls, name, member) member_find_by(cls, type, cls, name, member)

#endif
