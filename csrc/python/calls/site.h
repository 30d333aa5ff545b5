/* site.h: all that a send needs to know of a method.
 *
 * A send asks the class's real method cache for the IMP, as objc_msgSend would, and then makes the
 * call itself. A site is the rest: the method's contract and the way to call it. Sites are cached
 * by class and selector, and are good while the IMP and the runtime's epoch stay the same. A
 * block's has no class or selector. */
#ifndef PYOBJRT_CALLS_SITE_H
#define PYOBJRT_CALLS_SITE_H

#include "python/objects/closure.h"
#include "python/support/compat.h"

#include <objcrt/callee.h>
#include <objcrt/contract.h>
#include <objcrt/lookup.h>
#include <objcrt/signature.h>
#include <objcrt/table.h>

struct site {
    Class cls;
    SEL selector;
    IMP imp;
    uint64_t epoch;
    const void *cache; /* the class's, when the IMP was found at */
    const IMP *slot;
    const objcrt_signature *signature;
    struct closure *closure; /* if the call can stay in Python */
    uint8_t role;            /* plain, unless the call must go through call_special */
    bool is_bare;   /* no arguments, a result that is no object, and nothing special to do */
    bool is_getter; /* of a Python property that instances of this class have the ivar for */
    bool is_leaf;
    bool is_words : 1;         /* all goes in integer registers, and needs no other care */
    bool is_variadic : 1;      /* and the contract tells the types of the further arguments */
    bool ends_with_nil : 1;    /* the last argument in the signature is not the caller's to give */
    bool takes_pointers : 1;   /* among its declared arguments */
    bool returns_receiver : 1; /* and no count is to change on that account */
    objcrt_callee callee;
    id method_signature; /* of a message that goes to forwardInvocation:, and so has no IMP */
};

/* Whether two names have the same role and family. */
bool selectors_count_alike(SEL first, SEL second, const objcrt_signature *signature);

/* A Python override of such a method must get `self` without retaining it. */
static inline bool role_counts_references(objcrt_role role)
{
    return role != OBJCRT_ROLE_PLAIN && role <= OBJCRT_ROLE_COUNT_QUERY;
}

/* Raises TypeError if the selector is declared with types that no Python method can have. */
int method_check_implementable(Class cls, SEL selector);

/* Fills in the rest from the class, selector and IMP. The types and the name are those of the
 * method that the IMP was found in; a block has no name. */
int site_describe(struct site *site, const char *types, SEL written_as);

/* The same, once the callee is known. */
int site_classify(struct site *site);

/* All that a send does short of the call. The IMP is null if the message would be forwarded. */
int site_look_up(id object, Class cls, SEL selector, IMP *imp);

/* Returns 1, or 0 if the class has no method for the selector even after resolution. */
int site_resolve(struct site *site, id object, Class cls, SEL selector);

extern struct known_site {
    struct site site;
    CACHE_MUTEX
} known_sites[2048];

static inline struct known_site *known_site_for(Class cls, SEL selector)
{
    size_t hash = objcrt_hash_address((const char *)selector + 3 * (uintptr_t)cls);
    return &known_sites[hash % Py_ARRAY_LENGTH(known_sites)];
}

/* Declares a pointer to an entry's site, which without the GIL must be a copy. */
#ifdef Py_GIL_DISABLED
#define READ_SITE(name, known)                                                                     \
    cache_lock(known);                                                                             \
    const struct site name##_copy = (known)->site, *name = &name##_copy;                           \
    cache_unlock(known)
#else
#define READ_SITE(name, known) const struct site *name = &(known)->site
#endif

/* The class's cache is read last, as the epoch vouches for it. */
OBJCRT_INLINE bool site_is_current(const struct site *site, Class cls)
{
    return site->cls == cls && site->epoch == load_relaxed(&objcrt_class_epoch) &&
           site->cache == load_relaxed(&cls->cache) && load_relaxed(site->slot) == site->imp;
}

OBJCRT_INLINE bool site_is_good(const struct site *site, Class cls, SEL selector)
{
    return site->selector == selector && site_is_current(site, cls);
}

/* "-[Class selector]", or "block". */
PyObject *site_name(const struct site *site);
PyObject *error_argument_count(const struct site *site, size_t wanted, size_t given);
void error_in_argument(const struct site *site, size_t index); /* from 1; 0 is the result */

#endif
