/* block.c: Python functions as blocks, and blocks as Python callables. */
#include "python/calls/calls.h"
#include "python/classes/classes.h"
#include "python/control/control.h"
#include "python/convert/convert.h"
#include "python/objects/objects.h"
#include "python/statements/statements.h"

#include <Block_private.h>
#include <objc/objc-internal.h>

struct descriptor {
    struct Block_descriptor_1 size;
    struct Block_descriptor_2 helpers;
    struct Block_descriptor_3 types;
};

struct python_block {
    struct Block_layout header;
    struct closure *closure;
};

static objcrt_table descriptors; /* by signature; like those, they are never freed */

static void copy_block(void *destination, const void *source)
{
    closure_retain(((const struct python_block *)source)->closure);
}

static void dispose_block(const void *block)
{
    closure_release(((const struct python_block *)block)->closure);
}

bool class_is_block(Class cls)
{
    return cls == (Class)_NSConcreteMallocBlock || cls == (Class)_NSConcreteGlobalBlock ||
           cls == (Class)_NSConcreteStackBlock;
}

PyObject *block_function(id object)
{
    if (object_getClass(object) != (Class)_NSConcreteMallocBlock)
        return NULL;
    const struct python_block *block = (const struct python_block *)object;
    bool is_ours = load_relaxed(&block->header.flags) & BLOCK_HAS_COPY_DISPOSE &&
                   ((struct descriptor *)block->header.descriptor)->helpers.copy == copy_block;
    return is_ours ? block->closure->function : NULL;
}

static struct descriptor *descriptor_for(const objcrt_signature *signature)
{
    tables_lock();
    struct descriptor *descriptor = objcrt_map_get(&descriptors, signature);
    if (!descriptor && (descriptor = malloc(sizeof *descriptor))) {
        *descriptor = (struct descriptor){{0, sizeof(struct python_block)},
                                          {copy_block, dispose_block},
                                          {signature->types, NULL}};
        objcrt_map_set(&descriptors, signature, descriptor);
    }
    tables_unlock();
    return descriptor;
}

static const objcrt_signature *block_signature_get(const char *types)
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
        types ? block_signature_get(types) : function_signature(function, 0, -1, "@?");
    if (!signature || function_check_arity(function, signature->argument_count - 1) < 0)
        return NULL;
    struct descriptor *descriptor = descriptor_for(signature);
    if (!descriptor)
        return PyErr_NoMemory();
    struct closure *closure = closure_new(CLOSURE_BLOCK, signature, function);
    if (!closure)
        return NULL;

    int32_t flags = BLOCK_HAS_COPY_DISPOSE | BLOCK_HAS_SIGNATURE;
    struct python_block literal = {
        {_NSConcreteStackBlock, flags | (signature->is_stret ? BLOCK_USE_STRET : 0), 0,
         OBJCRT_CAST(void (*)(void *, ...), closure_imp(closure)), &descriptor->size},
        closure};
    id block = _Block_copy(&literal);
    closure_release(closure);
    return object_wrap_retained(block);
}

static bool is_block(PyObject *value)
{
    Class cls = is_proxy(value) ? proxy_class((Proxy *)value) : Nil;
    return is_proxy(value) && (!cls || class_is_block(cls));
}

static const objcrt_signature *signature_of(PyObject *value)
{
    struct keep keep = KEEP_INIT;
    id block = nil;
    const char *types = NULL;
    if (object_pin(value, &block, &keep) >= 0 &&
        !(class_is_block(object_getClass(block)) && (types = _Block_signature(block))))
        PyErr_Format(PyExc_TypeError, "%R has no block signature", value);
    keep_clear(&keep);
    return types ? block_signature_get(types) : NULL;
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

PyObject *block_from_python(PyObject *callable, const char *types)
{
    if (!is_block(callable))
        return block_new(callable, types);
    if (types) {
        const objcrt_signature *given = signature_of(callable);
        const objcrt_signature *wanted = given ? block_signature_get(types) : NULL;
        if (!wanted)
            return NULL;
        if (!can_stand_for(given, wanted))
            return PyErr_Format(PyExc_TypeError, "expected a block of type \"%s\", not \"%s\"",
                                types, given->types);
    }
    return Py_NewRef(callable);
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

static PyObject *block_call(PyObject *self, PyObject *args, PyObject *keywords)
{
    if (has_keywords(keywords))
        return PyErr_Format(PyExc_TypeError, "a block takes no keyword arguments");
    struct keep keep = KEEP_INIT;
    id block;
    PyObject *result = NULL;
    const objcrt_signature *signature = signature_of(self);
    if (signature && object_pin(self, &block, &keep) > 0) {
        struct site site = {.imp = OBJCRT_CAST(IMP, ((struct Block_layout *)block)->invoke)};
        if (site_describe(&site, signature->types, NULL) == 0)
            result =
                call_site(&site, self, block, &PyTuple_GET_ITEM(args, 0), PyTuple_GET_SIZE(args));
    }
    keep_clear(&keep);
    return result;
}

static PyObject *block_get_encoding(PyObject *self, void *unused)
{
    const objcrt_signature *signature = signature_of(self);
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
    .tp_call = block_call,
    .tp_getset =
        (PyGetSetDef[]){{"encoding", block_get_encoding, NULL, "The block's signature.", NULL},
                        {0}},
};
