/* convert.h: Python values to and from C values, by type.
 *
 * Scalars and objects are converted here. Structs and typed pointers are ctypes values in Python;
 * pyobjrt/_ctypes.py knows their classes, and is imported only once one is met. */
#ifndef PYOBJRT_CONVERT_H
#define PYOBJRT_CONVERT_H

#include "python/objects/objects.h"

#include <objcrt/callee.h>

enum kept_kind {
    KEPT_OBJECT, /* an object to release */
    KEPT_PYTHON, /* a Python reference */
    KEPT_BUSY,   /* a Python reference to a proxy that must not give its object up meanwhile */
    KEPT_CLASS,  /* a Python reference to a class that must not be disposed of meanwhile */
    KEPT_MEMORY, /* from PyMem_Malloc */
    KEPT_OUT,    /* a Ref or list, and the memory that stands for it */
};

/* These take over the item, even if they fail. */
int keep_add(struct keep *keep, enum kept_kind kind, void *item);
int keep_busy(struct keep *keep, Proxy *proxy);
int keep_class_busy(struct keep *keep, PyObject *value, Class *cls);

/* Raises unless the value is a class that can be used. */
int keep_class(struct keep *keep, PyObject *value, Class *cls);

/* Zeroed memory that lasts as long as `keep`. */
void *keep_allocate(struct keep *keep, size_t size);

/* After a call, copies what it wrote into the Refs and lists that it was given. */
int keep_write_back(struct keep *keep);

/* Moves the contents, and a reference to `value`, into the thread's autorelease pool. */
int keep_autorelease(struct keep *keep, PyObject *value);

/* The parsers, raising ValueError. */
const objcrt_type *type_get(const char *encoding);
const objcrt_signature *signature_get(const char *types);

static inline bool type_is_object(const objcrt_type *type)
{
    return type->kind == OBJCRT_KIND_OBJECT || type->kind == OBJCRT_KIND_BLOCK;
}

static inline bool type_is_pointer(const objcrt_type *type)
{
    return type->kind == OBJCRT_KIND_STRING || type->kind == OBJCRT_KIND_POINTER;
}

static inline bool type_is_function_pointer(const objcrt_type *type)
{
    return type->kind == OBJCRT_KIND_POINTER && type->element->kind == OBJCRT_KIND_UNKNOWN;
}

/* Raises TypeError if the type does not give a block's signature, and the value is a callable whose
 * annotations leave it to a guess. */
int block_check_described(const objcrt_type *type, PyObject *value);

static inline bool signature_is_for_method(const objcrt_signature *signature)
{
    return signature->argument_count >= 2 && signature->arguments[0].size == sizeof(id) &&
           signature->arguments[1].type->kind == OBJCRT_KIND_SELECTOR;
}

/* Whether a value of the type travels in one integer register. */
static inline bool type_is_word(const objcrt_type *type)
{
    return type->kind <= OBJCRT_KIND_POINTER && type->kind != OBJCRT_KIND_FLOAT &&
           type->size <= sizeof(uintptr_t);
}

/* Whether a value of one type can be passed as the other: struct tags and signs do not count. */
bool types_agree(const objcrt_type *a, const objcrt_type *b);

/* For a word type. A narrow value is extended to the whole word, and read from its low bits. */
int word_from_python(const objcrt_type *type, PyObject *value, uintptr_t *word, struct keep *keep);
PyObject *word_to_python(const objcrt_type *type, uintptr_t word);

/* The same, for void, bool and the integers. */
OBJCRT_INLINE PyObject *integer_to_python(const objcrt_type *type, uintptr_t word)
{
    if (type->kind == OBJCRT_KIND_VOID)
        Py_RETURN_NONE;
    /* BOOL and char share an encoding. True and False are equal to 1 and 0 in any case. */
    if (type->kind == OBJCRT_KIND_BOOL || (type->code == 'c' && (uint8_t)word <= 1))
        return Py_NewRef((uint8_t)word ? Py_True : Py_False);
    unsigned spare = 64 - 8 * (unsigned)type->size;
    long number = (long)(word << spare);
    return type->kind == OBJCRT_KIND_SIGNED
               ? PyLong_FromLong(number >> spare)
               : PyLong_FromUnsignedLong((unsigned long)number >> spare);
}

/* For any type, at its natural size. */
int value_from_python(const objcrt_type *type, PyObject *value, void *out, struct keep *keep);
PyObject *value_to_python(const objcrt_type *type, const void *in);

/* What a value would be after passing through the type. */
PyObject *value_coerce(const objcrt_type *type, PyObject *value);

int aggregate_from_python(const objcrt_type *type, PyObject *value, void *out, struct keep *keep);
int pointer_from_python(const objcrt_type *type, PyObject *value, void **out, struct keep *keep);
PyObject *ctypes_value(const objcrt_type *type, const void *in);
bool is_ctypes_value(PyObject *value);

/* Raises "expected <what>, not <the value's type>", and returns -1. */
int error_expected(const char *what, PyObject *value);

/* pyobjrt.Ref: an out-parameter. */

typedef struct {
    PyObject ob_base;
    PyObject *value; /* null until one is given */
} Ref;

extern PyTypeObject Ref_Type;
PyObject *ref_value(PyObject *ref); /* null, with no exception, if it has none */
void ref_set_value(PyObject *ref, PyObject *value);

struct out_parameter {
    PyObject *holder; /* a Ref, or a sequence with `count` items to write back */
    const objcrt_type *type;
    size_t count;
    char *before;
    size_t length;  /* the items that were given */
    bool is_strong; /* each place in `variable` owns its object */
    _Alignas(16) char variable[];
};

/* For the pointer that a Ref, list or tuple was converted to. */
static inline struct out_parameter *out_parameter_of(const void *pointer)
{
    return (struct out_parameter *)((char *)pointer - offsetof(struct out_parameter, variable));
}

/* For a pointer to __strong objects, which the callee will release as it replaces them. */
int out_parameter_make_strong(PyObject *value, void *pointer);

/* Selectors and Python's spelling of them. */

/* For SEL() and ObjCClass(), which take bytes too: a str for those, and any other value as it is.
 */
PyObject *name_decoded(PyObject *value);

static inline bool name_is_private(PyObject *name)
{
    return !PyUnicode_GET_LENGTH(name) || PyUnicode_READ_CHAR(name, 0) == '_';
}

size_t selector_arity(SEL selector);
bool is_python_keyword(const char *name, size_t length);

/* The selector that a name spells, if every underscore but the leading ones is a colon. With
 * `register_it` false, it is null unless registered already. */
SEL selector_spelled_by(const char *name, bool register_it);
SEL selector_with_suffix(const char *name, size_t length, const char *suffix, bool register_it);

/* A name that ends in an underscore spells a whole selector, unless it is a Python keyword's. Any
 * other is a stem, which may lack a colon. The name must not be empty. */
struct spelling {
    bool has_colons;
    size_t stem_length;
};
struct spelling spelling_of(const char *name);

int names_init(PyObject *module);
int ref_init(PyObject *module);
int aggregates_init(PyObject *module);

#endif
