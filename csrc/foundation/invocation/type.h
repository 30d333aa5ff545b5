/* type.h: interning a type that is part of a longer encoding. */
#ifndef FOUNDATION_TYPE_H
#define FOUNDATION_TYPE_H

#include <objcrt/signature.h>

const objcrt_type *type_from_span(objcrt_span text, objcrt_encoding_error *error);

static inline bool type_is_object(const objcrt_type *type)
{
    return type->kind == OBJCRT_KIND_OBJECT || type->kind == OBJCRT_KIND_BLOCK ||
           type->kind == OBJCRT_KIND_CLASS;
}

#endif
