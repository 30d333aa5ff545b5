#include "python/calls/callables.h"

#include "python/calls/forward.h"
#include "python/calls/send.h"
#include "python/calls/site.h"
#include "python/convert/block.h"
#include "python/convert/imp.h"
#include "python/convert/ref.h"
#include "python/objects/keep.h"
#include "python/objects/unwrap.h"
#include "python/support/compat.h"
#include "python/support/encodings.h"
#include "python/support/names.h"

#include <Block_private.h>
#include <objc/message.h>
#include <objcrt/contract.h>
#include <objcrt/lookup.h>
#include <objcrt/signature.h>

static bool is_ref_for_chars(const objcrt_signature *signature, PyObject *args, uint32_t index)
{
    return index > 0 && index <= PyTuple_GET_SIZE(args) &&
           Py_IS_TYPE(PyTuple_GET_ITEM(args, index - 1), &Ref_Type) &&
           strcmp(signature->arguments[index].type->encoding, "*") == 0;
}

/* Some versions of clang encode a BOOL * as a char *, and no declaration corrects a block's own
 * signature. A Ref shows which was meant. */
static const objcrt_signature *signature_for_refs(const objcrt_signature *signature, PyObject *args)
{
    uint32_t first = 1;
    while (first < signature->argument_count && !is_ref_for_chars(signature, args, first))
        first++;
    if (first == signature->argument_count)
        return signature;
    PyObject *types = PyBytes_FromString(signature->result.type->encoding);
    for (uint32_t i = 0; i < signature->argument_count; i++) {
        const char *own = signature->arguments[i].type->encoding;
        PyBytes_ConcatAndDel(&types,
                             PyBytes_FromString(is_ref_for_chars(signature, args, i) ? "^c" : own));
    }
    signature = types ? signature_get(PyBytes_AS_STRING(types)) : NULL;
    Py_XDECREF(types);
    return signature;
}

PyObject *block_call(PyObject *self, PyObject *args, PyObject *keywords)
{
    if (has_keywords(keywords))
        return PyErr_Format(PyExc_TypeError, "a block takes no keyword arguments");
    struct keep keep = KEEP_INIT;
    id block;
    PyObject *result = NULL;
    const objcrt_signature *signature = block_signature_of(self);
    signature = signature ? signature_for_refs(signature, args) : NULL;
    if (signature && object_pin(self, &block, &keep) > 0) {
        struct site site = {.imp = OBJCRT_CAST(IMP, ((struct Block_layout *)block)->invoke)};
        if (site_describe(&site, signature->types, NULL) == 0)
            result =
                call_site(&site, self, block, &PyTuple_GET_ITEM(args, 0), PyTuple_GET_SIZE(args));
    }
    keep_clear(&keep);
    return result;
}

/* Failing all else, the IMP is taken to have the types of the method that has the selector. */
static const char *types_for_call(const Imp *self, const struct site *site)
{
    const char *types = self->signature
                            ? self->signature->types
                            : objcrt_contract_for(self->imp, site->cls, site->selector).types;
    if (!types)
        types = method_getTypeEncoding(objcrt_find_method(site->cls, site->selector, NULL));
    if (!types)
        PyErr_Format(PyExc_TypeError,
                     "the signature of this IMP is unknown, as %s has no method %s",
                     class_getName(site->cls), sel_getName(site->selector));
    return types;
}

static int describe(Imp *self, struct site *site)
{
    site->epoch = __atomic_load_n(&objcrt_class_epoch, __ATOMIC_ACQUIRE);
    bool is_known;
    Py_BEGIN_CRITICAL_SECTION(self);
    is_known = self->last_site && self->last_site->cls == site->cls &&
               self->last_site->selector == site->selector && self->last_site->epoch == site->epoch;
    if (is_known)
        *site = *self->last_site;
    Py_END_CRITICAL_SECTION();
    if (is_known)
        return 0;
    const char *types =
        imp_check_class((PyObject *)self, site->cls, false) < 0 ? NULL : types_for_call(self, site);
    /* A name of one's own is all that is known of an IMP with no contract. */
    bool is_undeclared = objcrt_imp_origin(self->imp) == OBJCRT_ORIGIN_UNKNOWN && self->found_as;
    if (!types || site_describe(site, types, is_undeclared ? self->found_as : site->selector) < 0)
        return -1;
    Py_BEGIN_CRITICAL_SECTION(self);
    if (self->last_site || (self->last_site = PyMem_Malloc(sizeof *site)))
        *self->last_site = *site;
    Py_END_CRITICAL_SECTION();
    return 0;
}

PyObject *imp_call(PyObject *object, PyObject *const *args, size_t flags, PyObject *names)
{
    Imp *self = (Imp *)object;
    size_t count = PyVectorcall_NARGS(flags);
    struct site site = {.imp = self->imp};
    if (count < 2 || names)
        return PyErr_Format(PyExc_TypeError, "an IMP is called with (self, _cmd, *arguments)");
    if (selector_from_python(args[1], &site.selector) < 0)
        return NULL;
    struct keep keep = KEEP_INIT;
    id receiver = nil;
    int found = object_pin(args[0], &receiver, &keep);
    PyObject *result = NULL;
    site.cls = found > 0 ? object_getClass(receiver) : Nil;
    if (found >= 0 && !site.cls)
        PyErr_Format(PyExc_TypeError, "an IMP's self must be an object, not %s",
                     Py_TYPE(args[0])->tp_name);
    else if (site.cls && self->imp == OBJCRT_CAST(IMP, _objc_msgForward))
        result = forward_message(args[0], receiver, site.cls, site.selector, args + 2, count - 2);
    else if (site.cls && describe(self, &site) == 0)
        result = call_site(&site, args[0], receiver, args + 2, count - 2);
    if (keep_has_reference(&keep))
        result = result_without_pin(site.selector, result);
    keep_clear(&keep);
    return result;
}
