/* encodings.h: parsing encodings, and telling whether two of them agree. */
#ifndef PYOBJRT_SUPPORT_ENCODINGS_H
#define PYOBJRT_SUPPORT_ENCODINGS_H

#include "python/support/cpython.h"

#include <objcrt/signature.h>

/* Raises ValueError unless this is the encoding of a method that takes the selector's arguments. */
int method_encoding_check(SEL selector, const char *types);

/* Raises TypeError unless an IMP made for one method encoding can be called with the other. */
int method_encodings_match(SEL selector, const char *types, SEL other, const char *other_types);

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

#endif
