/* signature.h: parsed types and signatures, calls through them, and functions made from them.
 *
 * These are the calling layer, which is linked into the Foundation library. Types and signatures
 * are interned by their text: they are immutable, never freed, and found without a lock. Exceptions
 * unwind through calls and closures.
 *
 * Values are always passed by address, at their natural size: a char result is one byte. What fits
 * in registers, small structs included, takes a direct path; the rest goes through libffi. */
#ifndef OBJCRT_SIGNATURE_H
#define OBJCRT_SIGNATURE_H

#include <objcrt/contract.h>
#include <objcrt/encoding.h>

/* Limits that keep a call from overflowing the stack. */
enum {
    OBJCRT_MAX_ARGUMENTS = 1024,
    OBJCRT_MAX_FRAME_SIZE = 65536, /* bytes in the arguments and the result together */
};

typedef struct objcrt_type objcrt_type;

typedef struct {
    const objcrt_type *type;
    const char *name; /* null if the encoding gives none */
    size_t offset;    /* these two are as in objcrt_field */
    unsigned bit_offset;
} objcrt_member;

struct objcrt_type {
    objcrt_kind kind; /* these six are as in objcrt_encoding */
    char code;
    uint8_t qualifiers;
    bool is_complete;
    size_t size, alignment;
    size_t count;
    const char *encoding;         /* the whole text */
    const char *bare_encoding;    /* the same, from after the qualifiers */
    const char *name;             /* a struct's tag or an object's class name; or null */
    const char *block_types;      /* a block's own signature, if the encoding gives it */
    const objcrt_type *element;   /* of a pointer, array or complex number */
    const objcrt_member *members; /* `count` of them, for a struct or union */
};

/* The text must be exactly one type. Returns null and fills in `error` (which may be null). */
OBJCRT_EXPORT const objcrt_type *objcrt_type_get(const char *text, objcrt_encoding_error *error);

/* objcrt_encoding_matches, for interned types. "*" and "^c" match as well. */
OBJCRT_EXPORT bool objcrt_type_matches(const objcrt_type *a, const objcrt_type *b);

static inline bool objcrt_type_is_integer(const objcrt_type *type)
{
    return type->kind >= OBJCRT_KIND_BOOL && type->kind <= OBJCRT_KIND_UNSIGNED;
}

typedef struct {
    const objcrt_type *type;
    uint32_t size;   /* the type's, except that an array argument is passed as a pointer */
    uint32_t offset; /* a place for the value in a 16-byte aligned buffer of frame_size bytes */
} objcrt_parameter;

typedef struct {
    const char *types; /* the text that it was made from */
    objcrt_parameter result;
    const objcrt_parameter *arguments; /* self and _cmd, or the block itself, included */
    uint32_t argument_count;
    uint32_t frame_size; /* every value has a multiple of 8 bytes to itself */
    bool is_stret;       /* a send needs objc_msgSend_stret; never so on AArch64 */
    bool is_direct;      /* calls and closures do without libffi */
    void *cif;           /* its ffi_cif */
} objcrt_signature;

/* Parses a result type followed by argument types, with or without frame offsets. It refuses what
 * cannot be passed: incomplete and empty types, and 128-bit integers.
 *
 * Both CPUs pass variadic arguments like named ones. So to call a variadic function, append the
 * promoted types of the extra arguments to its encoding. */
OBJCRT_EXPORT const objcrt_signature *objcrt_signature_get(const char *types,
                                                           objcrt_encoding_error *error);

/* Whether a function of one signature may be called with the other: all their types match. */
OBJCRT_EXPORT bool objcrt_signature_matches(const objcrt_signature *a, const objcrt_signature *b);

/* Calls a function. `result` may be null only if the result is void. */
OBJCRT_EXPORT void objcrt_signature_call(const objcrt_signature *signature, IMP function,
                                         void *result, void *const *arguments);

/* The variant of objc_msgSend, and of _objc_msgForward, that suits the signature. */
OBJCRT_EXPORT IMP objcrt_signature_messenger(const objcrt_signature *signature);
OBJCRT_EXPORT IMP objcrt_signature_forwarder(const objcrt_signature *signature);

/* The body of a closure. `result` is zeroed beforehand. */
typedef void (*objcrt_closure_handler)(void *context, void *result, void *const *arguments);

typedef struct {
    IMP function; /* what to call */
    const objcrt_signature *signature;
    objcrt_closure_handler handler;
    void *context;
} objcrt_closure;

/* Makes a C function with that signature. Returns null if the system has no executable memory. */
OBJCRT_EXPORT objcrt_closure *objcrt_closure_create(const objcrt_signature *signature,
                                                    objcrt_closure_handler handler, void *context);

/* No call may start afterwards. Calls that have reached the handler finish safely. */
OBJCRT_EXPORT void objcrt_closure_destroy(objcrt_closure *closure);

#endif
