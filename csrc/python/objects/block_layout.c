#include "python/objects/block_layout.h"

#include "python/objects/closure.h"
#include "python/support/compat.h"
#include "python/support/lock.h"

#include <Block_private.h>
#include <objcrt/signature.h>
#include <objcrt/table.h>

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

id block_create(const objcrt_signature *signature, PyObject *function)
{
    struct descriptor *descriptor = descriptor_for(signature);
    if (!descriptor)
        return (id)PyErr_NoMemory();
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
    return block;
}
