#include "python/support/encodings.h"

#include "python/support/errors.h"
#include "python/support/spelling.h"

#include <objcrt/encoding.h>
#include <objcrt/signature.h>

const objcrt_type *type_get(const char *encoding)
{
    objcrt_encoding_error error;
    const objcrt_type *type = objcrt_type_get(encoding, &error);
    if (!type)
        PyErr_Format(PyExc_ValueError, "%s", error.message);
    return type;
}

const objcrt_signature *signature_get(const char *types)
{
    objcrt_encoding_error error;
    const objcrt_signature *signature = objcrt_signature_get(types, &error);
    if (!signature)
        PyErr_Format(PyExc_ValueError, "%s", error.message);
    return signature;
}

bool types_agree(const objcrt_type *a, const objcrt_type *b)
{
    if (a == b || (a->size == b->size && objcrt_type_is_integer(a) && objcrt_type_is_integer(b)))
        return true;
    if (a->kind != b->kind || a->size != b->size || a->count != b->count)
        return objcrt_type_matches(a, b);
    if (a->kind == OBJCRT_KIND_ARRAY)
        return types_agree(a->element, b->element);
    for (size_t i = 0; a->members && b->members && i < a->count; i++)
        if (!types_agree(a->members[i].type, b->members[i].type))
            return false;
    return true;
}

int method_encoding_check(SEL selector, const char *types)
{
    const objcrt_signature *signature = signature_get(types);
    size_t arity = selector_arity(selector);
    if (!signature)
        error_add_context("%s", sel_getName(selector));
    else if (!signature_is_for_method(signature))
        PyErr_Format(PyExc_ValueError,
                     "%s: in a method's encoding, @: follows the result type; got "
                     "\"%s\"",
                     sel_getName(selector), types);
    else if (signature->argument_count - 2 != arity)
        PyErr_Format(PyExc_ValueError, "%s takes %zu argument%s, but the encoding \"%s\" has %u",
                     sel_getName(selector), arity, arity == 1 ? "" : "s", types,
                     signature->argument_count - 2);
    else
        return 0;
    return -1;
}

int method_encodings_match(SEL selector, const char *types, SEL other, const char *other_types)
{
    const objcrt_signature *a = signature_get(types ? types : "");
    const objcrt_signature *b = a ? signature_get(other_types ? other_types : "") : NULL;
    if (!b) {
        error_add_context("%s", sel_getName(a ? other : selector));
        return -1;
    }
    bool agree =
        a->argument_count == b->argument_count && types_agree(a->result.type, b->result.type);
    for (uint32_t i = 2; agree && i < a->argument_count; i++)
        agree = types_agree(a->arguments[i].type, b->arguments[i].type);
    if (agree)
        return 0;
    bool lacks_void = (a->result.type->code == 'v' && b->result.type->code == '@') ||
                      (a->result.type->code == '@' && b->result.type->code == 'v');
    PyErr_Format(PyExc_TypeError, "the signatures of %s (%s) and %s (%s) do not match%s",
                 sel_getName(selector), types, sel_getName(other), other_types,
                 lacks_void ? "; a Python function returns an object unless annotated -> None"
                            : "");
    return -1;
}
