/* type.h: questions about interned types. */
#ifndef CALLING_TYPE_H
#define CALLING_TYPE_H

#include <objcrt/signature.h>

/* Interns a type that is part of a longer encoding. */
const objcrt_type *type_from_span(objcrt_span text, objcrt_encoding_error *error);

static inline bool type_is_object(const objcrt_type *type)
{
    return type->kind == OBJCRT_KIND_OBJECT || type->kind == OBJCRT_KIND_BLOCK ||
           type->kind == OBJCRT_KIND_CLASS;
}

/* Whether a value in a register is safe to use as another type. */
static inline bool type_can_stand_for(const objcrt_type *given, const objcrt_type *wanted)
{
    return objcrt_type_matches(given, wanted) ||
           (objcrt_type_is_integer(given) && objcrt_type_is_integer(wanted)) ||
           (type_is_object(given) && wanted->kind == OBJCRT_KIND_OBJECT);
}

#endif
