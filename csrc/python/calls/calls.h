/* calls.h: sends from Python, and the IMPs that lead back into it.
 *
 * A send asks the class's real method cache for the IMP, as objc_msgSend would, and then makes the
 * call itself. A site is all else that it needs to know; sites are cached by class and selector,
 * and are good while the IMP and the runtime's epoch stay the same. */
#ifndef PYOBJRT_CALLS_H
#define PYOBJRT_CALLS_H

#include "python/classes/classes.h"

/* Methods that the bridge cannot treat like any other. */
enum role {
    ROLE_PLAIN,
    ROLE_RETAIN,
    ROLE_TRY_RETAIN,
    ROLE_RELEASE,
    ROLE_AUTORELEASE,
    ROLE_DEALLOC,
    ROLE_COUNT_QUERY, /* up to here, a Python override must get `self` without retaining it */
    ROLE_ALLOC,
    ROLE_PERFORM,
    ROLE_UNRETAINED, /* a compiled accessor of an assign property */
};

/* Who owns the result, by ARC's method families. */
enum family {
    FAMILY_NONE = OBJCRT_RESULT_LENT,      /* nobody: it is claimed through the return handshake */
    FAMILY_RETAINED = OBJCRT_RESULT_OWNED, /* the caller */
    FAMILY_INIT = OBJCRT_RESULT_INITIALIZED, /* the caller, and the method takes over a reference to
                                                the receiver */
    FAMILY_RECEIVER, /* it is the receiver, and no count is to change on that account */
};

extern IMP root_alloc, root_init; /* NSObject's own */

enum role selector_role(SEL selector);
enum family selector_family(SEL selector, const objcrt_signature *signature);

/* Whether two methods have the same role and family. */
bool selectors_count_alike(SEL first, SEL second, const objcrt_signature *signature);

/* The innermost Python method on this thread that overrides one of the counting methods. */
struct activation {
    struct activation *outer;
    id object;
    enum role role;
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
    struct closure *closure;   /* if the call can stay in Python */
    int32_t unretained_offset; /* for ROLE_UNRETAINED */
    uint8_t role, family;
    bool is_bare;   /* no arguments, a result that is no object, and nothing special to do */
    bool is_getter; /* of a Python property that instances of this class have the ivar for */
    bool is_leaf : 1;
    bool is_words : 1; /* all goes in integer registers */
    bool is_variadic : 1;
    bool ends_with_nil : 1; /* the last argument in the signature is not the caller's to give */
    bool is_built_in : 1;
    bool takes_memory : 1; /* it is built in, and one of its declared arguments is a pointer */
};

enum role site_role(const struct site *site);
enum family site_family(const struct site *site);

/* Fills in the rest from the class, selector, IMP and signature. */
void site_classify(struct site *site);

/* A user's compiled method may be a property's accessor, which has rules of its own. The class and
 * selector are those of the method that has the site's IMP. */
bool site_is_compiled(const struct site *site);
void site_learn_ownership(struct site *site, Class cls, SEL selector);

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
OBJCRT_INLINE bool site_is_good(const struct site *site, Class cls, SEL selector)
{
    return site->cls == cls && site->selector == selector &&
           site->epoch == load_relaxed(&objcrt_class_epoch) &&
           site->cache == load_relaxed(&cls->cache) && load_relaxed(site->slot) == site->imp;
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
IMP hidden_dealloc(Class cls);

/* If the site has no IMP, the arguments go to forwardInvocation:. */
PyObject *call_native(const struct site *site, PyObject *receiver, id object, PyObject *const *args,
                      size_t count);

/* For one of Foundation's variadic methods. */
PyObject *call_variadic(struct site site, PyObject *receiver, id object, PyObject *const *args,
                        size_t count);

/* No encoding says that a compiled method is variadic, so its caller gives the `extra` apart. */
PyObject *send_variadic(PyObject *receiver, SEL selector, PyObject *const *args, size_t count,
                        PyObject *extra);

/* Raises TypeError unless a built-in method can safely be given this argument. */
int argument_check(const struct site *site, id receiver, const objcrt_type *type, PyObject *value);

/* Raises unless each buffer is as long as the other arguments say. `values` points to what the
 * Python arguments were converted to. */
int extents_check(const struct site *site, id receiver, PyObject *const *args, size_t count,
                  void *const *values);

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
    PyObject
        *function; /* takes the receiver first; a builtin, as the interpreter calls those best */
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
void specialize_method_load(ClassObject *type, PyObject *name, struct message *message);

int roles_init(PyObject *module);
int sends_init(PyObject *module);
int messages_init(PyObject *module);
int bound_init(PyObject *module);
int imps_init(PyObject *module);
int closures_init(PyObject *module);
int super_init(PyObject *module);

#endif
