/* capi.h: the runtime's C functions, offered to Python from tables.
 *
 * An entry gives a function's signature in terms of kinds: "Method(Class? cls, SEL name)". A kind
 * converts one Python value to or from a machine word, and checks it on the way. After a
 * parameter's kind, ? admits None, and = lets the argument be left out; both pass zero. After the
 * result's kind, ? notes that it may be None, and [] makes it a list, from a null-terminated array
 * that is then freed. Words that no parameter fills are zero, which serves for every `count`.
 *
 * A call converts its arguments, runs the entry's check, and only then reaches the runtime. So a
 * refused call changes nothing. */
#ifndef PYOBJRT_CAPI_H
#define PYOBJRT_CAPI_H

#include "python/classes/class.h"
#include "python/objects/keep.h"

#include <objc/objc-internal.h>
#include <objcrt/define.h>
#include <objcrt/lookup.h>

/* The tables leave out what does not apply. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

enum { MOST_PARAMETERS = 6 };

typedef union {
    uintptr_t bits;
    void *pointer;
    id object;
    Class cls;
    SEL selector;
    const char *text;
    IMP imp;
    Method method;
    Ivar ivar;
} word;

struct call {
    const struct function *function;
    PyObject *const *args;
    size_t count;
    word argv[MOST_PARAMETERS];
    word result;
    struct keep keep;
};

struct entry {
    const char *name;
    void (*native)(void);
    const char *signature;
    const char *doc;
    int (*check)(struct call *call);
    PyObject *(*body)(struct call *call); /* in place of calling `native` and wrapping the result */
    bool runs_code;                       /* it may reach a user's code, so it gives up the GIL */
};

/* The first two fields of an entry. */
#define NATIVE(name) #name, OBJCRT_CAST(void (*)(void), name)
#define ADAPTED(name, function) #name, OBJCRT_CAST(void (*)(void), function)
#define CUSTOM(name) #name, NULL

/* Each ends with a null name. */
extern const struct entry class_entries[], method_entries[], send_entries[], property_entries[],
    protocol_entries[], object_entries[], ivar_entries[], association_entries[], lifetime_entries[],
    weak_entries[], hook_entries[], exception_entries[], queue_entries[];

/* call.c */

int function_add(PyObject *module, const struct entry *entry);

/* Calls the entry's native function with argv, and stores the result. */
int call_runtime(struct call *call);

/* The same, and then wraps the result by its kind. */
PyObject *call_and_wrap(struct call *call);

/* Raises, with the function's name before the message. Returns -1. */
int call_refuse(const struct call *call, PyObject *type, const char *format, ...);

/* kinds.c */

struct kind {
    const char *name;
    const char *accepts, *gives; /* Python annotations */
    int (*from_python)(PyObject *value, word *out, struct call *call);
    PyObject *(*to_python)(word value, const struct call *call);
    bool is_borrowed; /* a result that must be retained before the guarded call ends */
    bool is_class;    /* a result that needs an open lookup; see classes/remains.h */
};

const struct kind *kind_named(const char *name, size_t length);

/* handles.c: a Method, Ivar or property, which knows when the runtime has freed it. */

extern PyTypeObject MethodHandle_Type, IvarHandle_Type, PropertyHandle_Type;

int handles_init(PyObject *module);
PyObject *handle_wrap(PyTypeObject *type, void *member, Class owner);
int handle_from_python(PyTypeObject *type, PyObject *value, void **member);
Class handle_owner(PyObject *method);

/* methods.c */

PyObject *imp_wrap_method(Method method, Class cls);

/* module.c */

/* Adds a type of named tuple, which is made only once. */
int record_type_add(PyObject *module, PyTypeObject **type, PyStructSequence_Desc *fields);

/* properties.c */

int attributes_init(PyObject *module);

/* The attributes are the third argument, which C takes as an array and a count. */
PyObject *call_with_attributes(struct call *call);

/* protocols.c */

int descriptions_init(PyObject *module);
PyObject *description_wrap(SEL name, const char *types);

/* associations.c */

int key_from_python(PyObject *value, word *key, struct call *call);

/* layouts.c */

/* The nearest built-in class at or above this one whose fields only it understands, or Nil. */
Class opaque_ancestor(Class cls);

/* Why memory laid out for `old` cannot be used as an instance of `new`, or null if it can. */
const char *layout_obstacle(Class new, Class old);

/* The ivar at an offset in the class or its superclasses, or null. */
Ivar ivar_at_offset(Class cls, ptrdiff_t offset);

/* imp_checks.c */

/* Raises TypeError if a built-in IMP, as this method of this class, would meet receivers that it
 * was not written for, or callers that count references in another way. */
int imp_check_fit(PyObject *imp, Class cls, SEL selector, const char *types);

#endif
