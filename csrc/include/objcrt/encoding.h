/* encoding.h: the one parser of type encodings, such as "{CGPoint=dd}" and "v24@0:8@16".
 *
 * It allocates nothing and takes no lock; what it gives points into the text it was given. For a
 * tree that lasts, and for calls, see signature.h.
 *
 * An encoding does not tell of packing, of raised alignment or of the type that holds a bitfield.
 * Layouts are therefore the natural ones, with bitfields in units of unsigned int (of unsigned
 * long long if wider than that). */
#ifndef OBJCRT_ENCODING_H
#define OBJCRT_ENCODING_H

#include <objcrt/base.h>

/* Limits, far above real use. Past them, parsing fails. */
enum {
    OBJCRT_MAX_ENCODING_DEPTH = 128,    /* types within types, pointers included */
    OBJCRT_MAX_ENCODING_LENGTH = 65535, /* bytes in the encoding of one type */
    OBJCRT_MAX_TYPE_SIZE = INT32_MAX,   /* bytes in a value */
};

typedef enum {
    OBJCRT_KIND_VOID,     /* v */
    OBJCRT_KIND_BOOL,     /* B; BOOL is c */
    OBJCRT_KIND_SIGNED,   /* c s i l q t; l is 32 bits wide and t is 128 */
    OBJCRT_KIND_UNSIGNED, /* C S I L Q T */
    OBJCRT_KIND_FLOAT,    /* f d D */
    OBJCRT_KIND_OBJECT,   /* @ and @"Name<Protocol>" */
    OBJCRT_KIND_BLOCK,    /* @? and @?<signature> */
    OBJCRT_KIND_CLASS,    /* # */
    OBJCRT_KIND_SELECTOR, /* : */
    OBJCRT_KIND_STRING,   /* * */
    OBJCRT_KIND_POINTER,  /* ^type */
    OBJCRT_KIND_ARRAY,    /* [4type] */
    OBJCRT_KIND_STRUCT,   /* {Name=types} and {Name="field"type...} */
    OBJCRT_KIND_UNION,    /* (Name=types) */
    OBJCRT_KIND_BITFIELD, /* b3 */
    OBJCRT_KIND_COMPLEX,  /* jtype */
    OBJCRT_KIND_UNKNOWN,  /* ? as in a function pointer, and the space that stands for _Float16 */
} objcrt_kind;

enum {
    OBJCRT_QUALIFIER_CONST = 1 << 0,  /* r */
    OBJCRT_QUALIFIER_IN = 1 << 1,     /* n */
    OBJCRT_QUALIFIER_INOUT = 1 << 2,  /* N */
    OBJCRT_QUALIFIER_OUT = 1 << 3,    /* o */
    OBJCRT_QUALIFIER_BYCOPY = 1 << 4, /* O */
    OBJCRT_QUALIFIER_BYREF = 1 << 5,  /* R */
    OBJCRT_QUALIFIER_ONEWAY = 1 << 6, /* V */
    OBJCRT_QUALIFIER_ATOMIC = 1 << 7, /* A */
};

/* Part of an encoding, with no NUL after it. The start is null if the part is absent. */
typedef struct {
    const char *start;
    size_t length;
} objcrt_span;

typedef struct {
    objcrt_kind kind;
    char code; /* the first character after the qualifiers */
    uint8_t qualifiers;
    bool is_complete; /* false for v, ?, {Name} and whatever holds one: their size is unknown */
    size_t size, alignment;
    size_t count;      /* elements of an array or complex number, fields, or bits of a bitfield */
    objcrt_span text;  /* the whole type, qualifiers included */
    objcrt_span name;  /* the tag of a struct or union, or what an object has in quotes */
    objcrt_span inner; /* the type pointed to, the element, the fields, or a block's signature */
} objcrt_encoding;

typedef struct {
    char message[256]; /* quotes the text and gives the cause and the position */
} objcrt_encoding_error;

/* Reads the type at the start of `text`. Returns what follows it, or null if it is malformed.
 * `error` may be null, here and below. */
OBJCRT_EXPORT const char *objcrt_encoding_parse(const char *text, objcrt_encoding *type,
                                                objcrt_encoding_error *error);

/* The same for one item of a method's or block's encoding: it also skips the frame offset. */
OBJCRT_EXPORT const char *objcrt_encoding_next(const char *text, objcrt_encoding *type,
                                               objcrt_encoding_error *error);

/* Whether values of two types are laid out alike and mean the same. Qualifiers, field names and
 * class names do not count, nor does what a pointer points to. Tags do, unless one is "?". */
OBJCRT_EXPORT bool objcrt_encoding_matches(const objcrt_encoding *a, const objcrt_encoding *b);

/* Walks the fields of a struct or union:
 *     for (objcrt_field field = {0}; objcrt_encoding_next_field(&type, &field);) ... */
typedef struct {
    objcrt_encoding type;
    objcrt_span name;
    size_t offset;       /* in bytes; for a bitfield, that of its unit of type.size bytes */
    unsigned bit_offset; /* of a bitfield in its unit, counted from the least significant bit */
} objcrt_field;

OBJCRT_EXPORT bool objcrt_encoding_next_field(const objcrt_encoding *aggregate,
                                              objcrt_field *field);

/* Words an error about an encoding as the parser does, for the layers that find more of them. */
OBJCRT_EXPORT void objcrt_encoding_reject(objcrt_encoding_error *error, const char *text,
                                          const char *format, ...)
    __attribute__((cold, format(printf, 3, 4)));

#endif
