/* bridge.h: what the core of the Python extension offers to the folders beside it.
 *
 * Unless a comment says otherwise, a function needs the GIL (an attached thread state), returns a
 * new reference, and reports failure as null or -1 with a Python exception set. None throws.
 *
 * A folder becomes a module of its own by defining `PyMODINIT_FUNC PyInit__name(void)` in the usual
 * way, with multi-phase initialization and BRIDGE_MODULE_SLOTS. `import pyobjrt._name` then finds
 * it in this library, on first use, and its stub is pyobjrt/_name.pyi. */
#ifndef PYOBJRT_BRIDGE_H
#define PYOBJRT_BRIDGE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <objcrt/contract.h>

/* The last entries of a module's m_slots. */
#ifdef Py_GIL_DISABLED
#define BRIDGE_MODULE_SLOTS                                                                        \
    {Py_mod_gil, Py_MOD_GIL_NOT_USED},                                                             \
    {                                                                                              \
        0, NULL                                                                                    \
    }
#else
#define BRIDGE_MODULE_SLOTS                                                                        \
    {                                                                                              \
        0, NULL                                                                                    \
    }
#endif

#define BRIDGE_FUNCTION(function) OBJCRT_CAST(PyCFunction, function)

/* Appends a new reference to a list. If that fails or the item is null, it drops the list. */
static inline void list_append_new(PyObject **list, PyObject *item)
{
    if (!item || PyList_Append(*list, item) < 0)
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

/* Errors. */

extern PyObject *ObjCError, *ObjCException, *UnrecognizedSelector, *ZombieError, *OverReleaseError,
    *RuntimeFault, *InvariantError, *CompileError;

/* Puts "<prefix>: " before the message of the current TypeError, ValueError or OverflowError. The
 * format is PyUnicode_FromFormat's. */
void error_add_context(const char *format, ...);

/* Calls into the runtime.
 *
 * Whatever may throw, report a fault, autorelease or run a method goes through one of these. They
 * catch what is thrown, raise the faults that were reported, and drain loose objects if this is the
 * outermost call. So a body retains any object that it hands back. */

/* Gives up the GIL meanwhile: for a body that may reach a user's code. It must not touch Python. */
int guard_call(void (*body)(void *), void *context);

/* Keeps the GIL, which any wait inside the runtime still gives up. */
int guard_call_leaf(void (*body)(void *), void *context);

/* Releases an object (or nil), as a proxy does when it goes. It keeps the current exception, and
 * reports new ones as unraisable. */
void guard_release(id object);

/* Objects. */

extern PyTypeObject Proxy_Type; /* the base of every class's type */
#define Proxy_Check(value) PyObject_TypeCheck(value, &Proxy_Type)

/* The Python face of an object: None, a class's or protocol's type, a boxed value, or the object's
 * one proxy. The caller keeps the object alive meanwhile. */
PyObject *object_wrap(id object);

/* The same, but it uses up a reference of the caller's, even if it fails. */
PyObject *object_wrap_retained(id object);

/* Wraps what is at an address that may hold anything; raises if that is plainly no object. */
PyObject *object_wrap_address(const void *address);

/* The object behind None, a proxy, a class or a protocol, pinned for as long as `keep` lasts.
 * Returns 1, or 0 with no exception for another value, or -1 for a dead object or disposed class.
 */
struct keep;
int object_pin(PyObject *value, id *object, struct keep *keep);

/* Raises if the value is a dead object or a disposed class. */
int object_check_alive(PyObject *value);

/* Like object_pin, for an address that is only to be shown or compared. */
int object_address(PyObject *value, const void **address);

/* The same, but it gives the object's class, which is safe even if another thread is freeing it. */
int object_peek_class(PyObject *value, Class *cls);

/* What must outlive a native call: converted objects, copied strings, exported buffers. Start from
 * `struct keep keep = KEEP_INIT` and always end with keep_clear, which keeps any exception. */
struct keep {
    size_t count;
    struct kept {
        int kind;
        void *item;
    } * spilled, first[6];
};
#define KEEP_INIT                                                                                  \
    {                                                                                              \
        0                                                                                          \
    }
void keep_clear(struct keep *keep);

/* Whether the last thing pinned was an object that its proxy does not own, so that the pin shows in
 * its count. Forgetting leaves that reference to the caller. */
bool keep_has_reference(struct keep *keep);
void keep_forget_reference(struct keep *keep);

/* Any Python value as an object, valid while both the value and `keep` are. Strings, numbers and
 * collections become Foundation objects, and other values are boxed. */
int object_from_python(PyObject *value, id *object, struct keep *keep);

/* The same, but the caller owns the result, and gives it up with guard_release. */
int object_from_python_retained(PyObject *value, id *object);

/* Raises RuntimeFault for an object that is being deallocated, which no retain can save. */
int object_check_keepable(PyObject *value);

/* Python's share of an object. `proxy` and `attributes` are new references or null; `payload`
 * likewise, and is the value in a box or the function of a block. It changes no retain count. */
struct holdings {
    PyObject *proxy, *attributes, *payload;
    bool proxy_owns;
    size_t retains;
};
void object_holdings(id object, struct holdings *holdings);

/* Unretained references. Note what Python stores under a key of an owner; when the same address is
 * read back, the check says whether that object has died since. Neither needs the GIL. The key
 * of an ivar is its address. */
void unretained_note(id owner, const void *key, id value);
void unretained_copy(id copy, id original); /* the notes on its ivars, after object_copy */
bool unretained_is_noted(id owner, const void *key, id value);
bool unretained_is_dead(id owner, const void *key, id value);

/* Classes and protocols. A class's type is an instance of ObjCClass, and so is a metaclass's. */

extern PyTypeObject ObjCClass_Type, ObjCProtocol_Type;

/* None for Nil. It does not realize or initialize the class. */
PyObject *class_wrap(Class cls);
PyObject *protocol_wrap(Protocol *protocol);

/* These refuse None, a disposed class and anything else. */
int class_from_python(PyObject *value, Class *cls);
int protocol_from_python(PyObject *value, Protocol **protocol);

/* Between objc_allocateClassPair and registration, a class must take no message or subclass. */
void class_set_under_construction(PyObject *type, bool under_construction);
bool class_is_under_construction(PyObject *type);

/* Whether the class or its metaclass has been used as an object, and may be in a collection. */
bool class_may_be_stored(PyObject *type);

/* Whether a call from Python that is still in progress has it as its receiver or an argument. */
bool class_is_in_use(Class cls);

/* Names. */

extern PyTypeObject Selector_Type; /* pyobjrt.SEL: a subclass of str */

PyObject *selector_wrap(SEL selector);                    /* None for null */
int selector_from_python(PyObject *value, SEL *selector); /* from a str or SEL */

/* The UTF-8 of a str, which lasts as long as the str. It refuses a NUL and an overlong name. `what`
 * is for the message: "class name". */
const char *name_from_python(PyObject *value, const char *what);

/* Values, by the encoding of one type. */

int encoded_from_python(const char *encoding, PyObject *value, void *out, struct keep *keep);
PyObject *encoded_to_python(const char *encoding, const void *in);

/* The encoding, as a str, that an annotation such as `int` or a ctypes type stands for. */
PyObject *encoding_of_annotation(PyObject *annotation);

/* Raises ValueError unless this is the encoding of a method that takes the selector's arguments. */
int method_encoding_check(SEL selector, const char *types);

/* Raises TypeError unless an IMP made for one method encoding can be called with the other. */
int method_encodings_match(SEL selector, const char *types, SEL other, const char *other_types);

/* Sends. With a class as `start`, lookup begins there, as in a send to super. */

PyObject *send_message(PyObject *receiver, Class start, SEL selector, PyObject *const *args,
                       size_t count);

/* A send to super that starts at the type's class, or above it. For a receiver that is a class, the
 * type stands for its metaclass. */
PyObject *send_from(PyObject *type, bool starts_above, PyObject *receiver, SEL selector,
                    PyObject *const *args, size_t count, PyObject *names);

/* IMPs. In Python an IMP is a callable of (self, _cmd, ...). */

extern PyTypeObject Imp_Type;

/* None for null. Without `types`, a call takes the signature from the receiver's method. */
PyObject *imp_wrap(IMP imp, const char *types);

/* An IMP object for any callable of (self, _cmd, ...), or the value itself if it is an IMP object
 * whose signature matches. Without `types`, the signature comes from the annotations. The address
 * is good while the object lives or a method holds it. */
PyObject *imp_from_python(PyObject *callable, SEL selector, const char *types);
IMP imp_address(PyObject *imp);
const char *imp_types(PyObject *imp); /* null if unknown; else it lasts for ever */

bool imp_is_forwarder(IMP imp);

/* Compiled code relies on its class's layout. An IMP object that is told the method it came from
 * refuses other receivers, and the check raises TypeError for a class that it does not suit. */
PyObject *imp_wrap_from(Class cls, SEL selector, IMP imp, const char *types);
int imp_check_class(PyObject *imp, Class cls, bool may_be_ancestor);

/* Gives up the hold on an old IMP that method_setImplementation or class_replaceMethod passed to
 * its caller. Wrap the IMP first. It does not need the GIL. */
void imp_release(IMP imp);

/* The Python function behind an IMP; null, with no exception, if there is none. */
PyObject *imp_function(IMP imp);

/* Blocks. A callable becomes a block, typed by `types` ("v@?q") or else by its annotations; a block
 * is returned as it is, if its signature matches. The result is a proxy. */

PyObject *block_from_python(PyObject *callable, const char *types);

/* Weak references. */

extern PyTypeObject Weak_Type;

/* The __weak variable inside a pyobjrt.Weak; it is always initialized. */
id *weak_slot(PyObject *weak);

/* Notices for other folders, null until set. This one arrives on any thread, perhaps with no GIL.
 */
extern void (*bridge_member_dropped)(const void *member);

/* What the core needs from foundation/. */

/* Converts a str, number, bytes, list, tuple, set or dict. Returns 1 and an object that the caller
 * owns, or 0 for a value of another kind. */
int foundation_from_python(PyObject *value, id *object);

/* A type that gives Python's protocols to the instances of this very class and so of its
 * subclasses; null, with no exception, for most classes. It is asked once, when the class's type is
 * made, and goes first among the bases. It must add no fields to `object` or Proxy_Type. */
PyObject *foundation_mixin(Class cls);

/* For a method that takes a format's arguments or a list, called with `count` values of which the
 * first `fixed` are declared: writes a one-character encoding for each of the others to `codes`.
 * The caller adds the final nil. */
int foundation_type_variadics(objcrt_variadics form, SEL selector, PyObject *const *args,
                              size_t fixed, size_t count, char *codes);

#endif
