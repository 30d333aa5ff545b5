/* block_operation.c: NSBlockOperation. */
#include "operation.h"

#include "foundation/collections/list.h"
#include <Block.h>

struct block_operation {
    struct operation operation;
    struct vector *blocks; /* they change only while the operation is new */
};

static void operation_add_block(struct block_operation *self, SEL cmd, void *block)
{
    OBJCRT_OWNED id copy = _Block_copy(expect_block(block, sel_getName(cmd)));
    {
        GUARD(&operations_lock);
        if (__atomic_load_n(&self->operation.state, __ATOMIC_RELAXED) == OPERATION_NEW) {
            list_adopt(&self->blocks, take(&copy));
            return;
        }
    }
    raise_in((id)self, cmd, NSInvalidArgumentException,
             "blocks cannot be added after the operation has started executing or finished");
}

static id operation_with_block(Class cls, SEL cmd, void *block)
{
    id operation = objc_autorelease(objc_alloc_init(cls));
    SEND(void, operation, "addExecutionBlock:", block);
    return operation;
}

static void copy_blocks(struct block_operation *operation, struct vector **blocks)
{
    GUARD(&operations_lock);
    list_add_all(blocks, list_objects(operation->blocks), vector_count(operation->blocks));
}

static id operation_blocks(struct block_operation *self, SEL cmd)
{
    LIST(blocks);
    copy_blocks(self, &blocks);
    return array_from_list(blocks);
}

/* The first block runs on this thread, and the others beside it. */
static void operation_main(struct block_operation *self, SEL cmd)
{
    LIST(blocks);
    copy_blocks(self, &blocks);
    if (vector_count(blocks) == 0)
        return;
    OBJCRT_OWNED id owned = vector_count(blocks) > 1 ? (id)dispatch_group_create() : nil;
    dispatch_group_t others = (dispatch_group_t)owned;
    for (size_t i = 1; i < vector_count(blocks); i++)
        dispatch_group_async(others, dispatch_get_global_queue(0, 0), list_objects(blocks)[i]);
    objcrt_caught caught = {0};
    objcrt_try(call_block, list_objects(blocks)[0], &caught);
    if (others != NULL)
        dispatch_group_wait(others, DISPATCH_TIME_FOREVER);
    rethrow_caught(&caught);
}

void blocks_visit_locked(id operation, objcrt_reference_visitor visit, void *context)
{
    if (!is_instance_of(operation, OBJCRT_CLASS(NSBlockOperation)))
        return;
    const struct vector *blocks = ((struct block_operation *)operation)->blocks;
    for (size_t i = 0; i < vector_count(blocks); i++)
        visit(list_objects(blocks)[i], false, "block", i, context);
}

static void operation_dealloc(struct block_operation *self, SEL cmd)
{
    list_drop(&self->blocks);
    operation_finish_dealloc(&self->operation);
}

OBJCRT_DEFINE_CLASS(NSBlockOperation, NSOperation, sizeof(struct block_operation),
    (.methods = OBJCRT_METHODS(
         METHOD("addExecutionBlock:", "v@:@?<v@?>", operation_add_block),
         METHOD("executionBlocks", "@@:", operation_blocks),
         METHOD("main", "v@:", operation_main),
         METHOD("dealloc", "v@:", operation_dealloc)),
     .properties = OBJCRT_PROPERTIES({"executionBlocks", "T@\"NSArray\",R,C"})),
    (.methods = OBJCRT_METHODS(
         METHOD("blockOperationWithBlock:", "@@:@?<v@?>", operation_with_block))));
