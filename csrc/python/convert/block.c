#include "python/convert/block.h"

#include "python/convert/annotations.h"
#include "python/objects/block_layout.h"
#include "python/objects/keep.h"
#include "python/objects/pin.h"
#include "python/objects/proxy.h"
#include "python/objects/unwrap.h"
#include "python/objects/wrap.h"
#include "python/support/compat.h"
#include "python/support/encodings.h"
#include "python/support/errors.h"
#include "python/support/module_parts.h"
#include "python/support/names.h"

#include <Block_private.h>
#include <objc/objc-internal.h>
#include <objcrt/signature.h>

static const objcrt_signature *parse_block_signature(const char *types)
{
    const objcrt_signature *signature = signature_get(types);
    if (!signature ||
        (signature->argument_count && signature->arguments[0].type->kind == OBJCRT_KIND_BLOCK))
        return signature;
    PyErr_Format(PyExc_ValueError, "in a block's encoding, @? follows the result type; got \"%s\"",
                 types);
    return NULL;
}

static PyObject *block_new(PyObject *function, const char *types)
{
    if (!PyCallable_Check(function))
        return PyErr_Format(PyExc_TypeError, "expected a block or a callable, not %s",
                            Py_TYPE(function)->tp_name);
    const objcrt_signature *signature =
        types ? parse_block_signature(types) : function_signature(function, 0, -1, "@?");
    if (!signature || function_check_arity(function, signature->argument_count - 1) < 0)
        return NULL;
    id block = block_create(signature, function);
    return block ? object_wrap_retained(block) : NULL;
}

static bool is_block(PyObject *value)
{
    Class cls = is_proxy(value) ? proxy_class((Proxy *)value) : Nil;
    return is_proxy(value) && (!cls || class_is_block(cls));
}

static const objcrt_signature *signature_of_pinned(PyObject *value, id block)
{
    const char *types = class_is_block(class_of(block)) ? _Block_signature(block) : NULL;
    if (!types)
        PyErr_Format(PyExc_TypeError, "%R has no block signature", value);
    return types ? parse_block_signature(types) : NULL;
}

const objcrt_signature *block_signature_of(PyObject *value)
{
    struct keep keep = KEEP_INIT;
    id block;
    const objcrt_signature *signature =
        object_pin(value, &block, &keep) > 0 ? signature_of_pinned(value, block) : NULL;
    keep_clear(&keep);
    return signature;
}

int block_check_described(const objcrt_type *type, PyObject *value)
{
    if (type->block_types || is_proxy(value) || !PyCallable_Check(value))
        return 0;
    PyObject *done = helper_call("_signatures", "require_annotations", "(O)", value);
    Py_XDECREF(done);
    return done ? 0 : -1;
}

/* A caller that wants no result can ignore an object, and one type of object is as another. */
static bool can_stand_for(const objcrt_signature *given, const objcrt_signature *wanted)
{
    if (given->argument_count != wanted->argument_count)
        return false;
    for (uint32_t i = 1; i < given->argument_count; i++)
        if (!types_agree(given->arguments[i].type, wanted->arguments[i].type))
            return false;
    return types_agree(given->result.type, wanted->result.type) ||
           (wanted->result.type->kind == OBJCRT_KIND_VOID && type_is_object(given->result.type));
}

/* A block that passed once passes again, and most calls repeat the last. `types` must be interned.
 */
static int check_fits(PyObject *value, id block, const char *types)
{
    static __thread struct {
        const char *types;
        const objcrt_signature *given;
    } last __attribute__((tls_model("initial-exec")));
    const char *own = last.types == types ? _Block_signature(block) : NULL;
    if (objcrt_likely(own && (own == last.given->types || strcmp(own, last.given->types) == 0)))
        return 0;
    const objcrt_signature *given = signature_of_pinned(value, block);
    const objcrt_signature *wanted = given ? parse_block_signature(types) : NULL;
    if (wanted && !can_stand_for(given, wanted))
        PyErr_Format(PyExc_TypeError, "expected a block of type \"%s\", not \"%s\"", types,
                     given->types);
    else if (wanted)
        last = (__typeof__(last)){types, given};
    return PyErr_Occurred() ? -1 : 0;
}

int block_argument(const objcrt_type *type, PyObject *value, id *block, struct keep *keep)
{
    if (is_block(value))
        return object_from_python(value, block, keep) < 0 ? -1
               : type->block_types ? check_fits(value, *block, type->block_types)
                                   : 0;
    PyObject *made = block_new(value, type->block_types);
    int status = made ? object_from_python(made, block, keep) : -1;
    Py_XDECREF(made);
    return status;
}

PyObject *block_from_python(PyObject *callable, const char *types)
{
    if (!is_block(callable))
        return block_new(callable, types);
    const objcrt_signature *wanted = types ? parse_block_signature(types) : NULL;
    struct keep keep = KEEP_INIT;
    id block;
    bool fits = !types || (wanted && object_pin(callable, &block, &keep) > 0 &&
                           check_fits(callable, block, wanted->types) == 0);
    keep_clear(&keep);
    return fits ? Py_NewRef(callable) : NULL;
}

static PyObject *block_type_new(PyTypeObject *type, PyObject *args, PyObject *keywords)
{
    PyObject *encoding = keywords ? PyDict_GetItemString(keywords, "encoding") : NULL;
    Py_ssize_t count = PyTuple_GET_SIZE(args);
    if (type != &Block_Type || count < 1 || (encoding && count > 1) ||
        (keywords && PyDict_GET_SIZE(keywords) != (encoding != NULL)))
        return PyErr_Format(PyExc_TypeError,
                            "make a block with Block(function), Block(function, "
                            "restype, *argtypes) or Block(function, encoding=...)");
    encoding = count > 1 ? encoding_of_types(&PyTuple_GET_ITEM(args, 1), count - 1, "@?")
                         : Py_NewRef(encoding ? encoding : Py_None);
    if (!encoding)
        return NULL;
    const char *types = encoding == Py_None ? NULL : name_from_python(encoding, "encoding");
    PyObject *block =
        types || encoding == Py_None ? block_from_python(PyTuple_GET_ITEM(args, 0), types) : NULL;
    Py_DECREF(encoding);
    return block;
}

static PyObject *block_get_encoding(PyObject *self, void *unused)
{
    const objcrt_signature *signature = block_signature_of(self);
    return signature ? PyUnicode_FromString(signature->types) : NULL;
}

PyTypeObject Block_Type = {
    TYPE_HEAD,
    .tp_name = "pyobjrt.Block",
    .tp_doc = "Block(function, /, *types, encoding=None)\n--\n\n"
              "A heap block that calls the function. Its signature comes from the function's "
              "annotations, from a result type followed by argument types, or from an encoding.\n\n"
              "Every block is an instance of this type, and can be called.",
    .tp_base = &Proxy_Type,
    .tp_flags = Py_TPFLAGS_BASETYPE,
    .tp_new = block_type_new,
    .tp_getset =
        (PyGetSetDef[]){{"encoding", block_get_encoding, NULL, "The block's signature.", NULL},
                        {0}},
};

int blocks_init(PyObject *module)
{
    return PyModule_AddType(module, &Block_Type);
}
