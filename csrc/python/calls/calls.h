/* calls.h: sends from Python, and the IMPs that lead back into it.
 *
 * A send asks the class's real method cache for the IMP, as objc_msgSend would, and then makes the
 * call itself. A site is all else that it needs to know; sites are cached by class and selector,
 * and are good while the IMP and the runtime's epoch stay the same. */
#ifndef PYOBJRT_CALLS_H
#define PYOBJRT_CALLS_H

#include "python/classes/classes.h"

#include <objcrt/callee.h>

/* Whether two names have the same role and family. */
bool selectors_count_alike(SEL first, SEL second, const objcrt_signature *signature);

/* A Python override of such a method must get `self` without retaining it. */
static inline bool role_counts_references(objcrt_role role)
{
    return role != OBJCRT_ROLE_PLAIN && role <= OBJCRT_ROLE_COUNT_QUERY;
}

/* Raises TypeError if the selector is declared with types that no Python method can have. */
int method_check_implementable(Class cls, SEL selector);

/* The innermost Python method on this thread that overrides one of the counting methods. */
struct activation {
    struct activation *outer;
    id object;
    objcrt_role role;
    bool chains; /* the superclass's dealloc follows by itself */
    bool has_sent_dealloc;
};

/* Closures: the IMPs and block functions that Python implements.
 *
 * The runtime counts the methods that hold one. Native code may keep an IMP without saying so, so a
 * closure is never freed: it waits, harmless, until its signature is wanted again. */

enum closure_kind {
    CLOSURE_UNUSED,
    CLOSURE_METHOD,   /* function(self, ...) */
    CLOSURE_FUNCTION, /* function(self, _cmd, ...) */
    CLOSURE_BLOCK,    /* function(...) */
    CLOSURE_DEALLOC,  /* function(self), and then the dealloc of the owner's superclass */
    CLOSURE_GETTER,
    CLOSURE_SETTER,
};

struct closure {
    enum closure_kind kind;
    unsigned references;
    objcrt_closure *native;
    PyObject *function;
    ClassObject *owner;  /* of a method */
    ClassObject *holder; /* of a category's accessor: the class of the object that has the ivar */
    struct storage storage;
    SEL category;
    Class home; /* the owner's class or metaclass, to be compared with and never read */
    size_t retired_as;
    struct closure *next_unused;
    CACHE_MUTEX
};

struct closure *closure_new(enum closure_kind kind, const objcrt_signature *signature,
                            PyObject *function);

/* These do not need the GIL, and never wait for it. */
struct closure *closure_of(IMP imp);
SEL closure_category(IMP imp);
bool closure_retain(struct closure *closure); /* false if it has fallen out of use */
void closure_release(struct closure *closure);
void imp_retain(IMP imp);

static inline IMP closure_imp(const struct closure *closure)
{
    return closure->native->function;
}

/* A new reference; null, with no exception, if it has none. */
static inline PyObject *closure_function(struct closure *closure)
{
    cache_lock(closure);
    PyObject *function = Py_XNewRef(closure->function);
    cache_unlock(closure);
    return function;
}

/* What every closure runs. */
void closure_enter(void *context, void *result, void *const *arguments);

/* Sites. A block's has no class or selector. */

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

/* Calls. `object` is the receiver's, and the caller keeps it alive. */

PyObject *call_site(const struct site *site, PyObject *receiver, id object, PyObject *const *args,
                    size_t count);
PyObject *call_special(const struct site *site, PyObject *receiver, id object,
                       PyObject *const *args, size_t count);
PyObject *call_python(const struct site *site, PyObject *receiver, id object, PyObject *const *args,
                      size_t count);

/* The dealloc that a built-in class was born with, or null. An override in that very class has only
 * super to send to, but this must run: others may point into the object. */
static inline IMP hidden_dealloc(Class cls)
{
    return objcrt_built_in_imp(cls, sel_registerName("dealloc"));
}

/* If the site has no IMP, the arguments go to forwardInvocation:. */
PyObject *call_native(const struct site *site, PyObject *receiver, id object, PyObject *const *args,
                      size_t count);

/* For a method that takes a format's arguments or a nil-terminated list. */
PyObject *call_variadic(struct site site, PyObject *receiver, id object, PyObject *const *args,
                        size_t count);

/* For send() and send_super(), whose one keyword gives the further arguments of a variadic method.
 * `start` is as for send_message. */
PyObject *send_with_keywords(PyObject *receiver, Class start, SEL selector, PyObject *const *args,
                             size_t count, PyObject *names);

/* Raises unless the method can safely be given this value. The index is into the signature. */
int argument_check(const struct site *site, id receiver, size_t index, PyObject *value);

/* Raises unless each buffer is as long as the contract says. `values` points to the receiver, the
 * selector and what `args` were converted to. */
int pointers_check(const struct site *site, PyObject *const *args, void *const *values);

/* "-[Class selector]", or "block". */
PyObject *site_name(const struct site *site);
PyObject *error_argument_count(const struct site *site, size_t wanted, size_t given);
void error_in_argument(const struct site *site, size_t index); /* from 1; 0 is the result */

/* Whether NSObject's +alloc would run nobody's code for this class, so that the call below can do.
 */
static inline bool class_allocates_plainly(const ClassObject *type)
{
    return type->kind < CLASS_META &&
           objcrt_class_traits(type->cls->isa) & OBJCRT_CLASS_DEFAULT_ALLOC &&
           !(objcrt_class_traits(type->cls) & OBJCRT_CLASS_HAS_CXX_CTOR);
}

PyObject *call_root_alloc(ClassObject *type);
PyObject *send_alloc_init(ClassObject *type);

/* For a call during which a watched receiver had one more reference: hides that from retainCount.
 */
PyObject *result_without_pin(SEL selector, PyObject *result);

/* Raises unless a send to the receiver may start at this class. */
int send_check_start(PyObject *receiver, Class start);

/* Forwarding. A route is what the receiver's forwarding methods answered for a selector. */

bool class_forwards(Class cls);
PyObject *forward_route(PyObject *receiver, SEL selector);

/* Whether something at the route's end takes the name. If it is a property, this gives its value.
 */
int forward_route_reaches(PyObject *route, PyObject *name, PyObject **property);

PyObject *forward_along(PyObject *route, PyObject *receiver, SEL selector, PyObject *const *args,
                        size_t count);
PyObject *forward_message(PyObject *receiver, id object, Class cls, SEL selector,
                          PyObject *const *args, size_t count);

/* Messages: what a method's Python name stands for. They are never freed. */

struct message {
    PyObject ob_base;
    SEL selector;
    size_t arity;
    struct known_site *last_site; /* a guess that saves waiting for a hash */
    size_t stem_length;           /* zero if the name spelled the whole selector */
    SEL other_selector;           /* what the last call with other arguments came to, */
    PyObject *other_names;        /* and its keywords */
};

/* Sends the message's own selector. */
PyObject *send_own(struct message *message, PyObject *receiver, PyObject *const *args,
                   size_t count);

PyObject *message_send_otherwise(struct message *message, PyObject *receiver, Class start,
                                 PyObject *const *args, size_t count, PyObject *names);

static inline PyObject *message_send(struct message *message, PyObject *receiver, Class start,
                                     PyObject *const *args, size_t count, PyObject *names)
{
    if (objcrt_likely(!names && count == message->arity))
        return start ? send_message(receiver, start, message->selector, args, count)
                     : send_own(message, receiver, args, count);
    return message_send_otherwise(message, receiver, start, args, count, names);
}

/* What a stem comes to, with that many positional arguments and these keywords (or null). */
SEL selector_for_call(const char *stem, size_t stem_length, size_t count, PyObject *names);

struct message *message_for(SEL selector, const char *python_name);
PyObject *message_bind(struct message *message, PyObject *receiver, Class start, PyObject *route);

bool is_bound_message(PyObject *value);

/* Lets the instruction that is loading this method skip the lookup from now on. */
void specialize_method_load(ClassObject *type, PyObject *name);

int sends_init(PyObject *module);
int messages_init(PyObject *module);
int bound_init(PyObject *module);
int imps_init(PyObject *module);
int closures_init(PyObject *module);
int super_init(PyObject *module);

#endif
