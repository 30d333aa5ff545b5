#include "fuzzer/callbacks.h"

#include "explorer/explorer.h"
#include "fuzzer/execution.h"
#include "fuzzer/process.h"
#include "fuzzer/variables.h"
#include <Block_private.h>
#include <objc/objc-internal.h>
#include <objc/runtime.h>
#include <objcrt/foundation.h>
#include <objcrt/instances.h>
#include <pthread.h>

enum { MOST_CALLBACKS = 128, KEEP_ODDS = 3 };

struct callback {
    struct site site;
    bool was_called;
};

/* Callbacks are numbered throughout the process, so that a number says whose program it is. */
static struct callback callbacks[MOST_CALLBACKS];
static uint64_t first_number = 1, next_number = 1;

struct our_block {
    struct Block_layout layout;
    uint64_t number;
    struct {
        struct Block_descriptor_1 size;
        struct Block_descriptor_3 signature;
    } descriptor;
};

void callbacks_forget(void)
{
    first_number = next_number;
}

static uint64_t callback_new(struct statement *statement, struct site site)
{
    if (next_number - first_number == MOST_CALLBACKS)
        return 0;
    callbacks[next_number - first_number] = (struct callback){site, statement->is_private};
    site.operation->makes_callback |= !statement->is_private;
    return next_number++;
}

/* Answering. */

static void use_arguments(const struct call *call, void *const *arguments,
                          const struct site *keeping)
{
    for (size_t i = 1; i < call->argument_count; i++) {
        const struct recipe *given = call->arguments[i];
        id object = given->form == FORM_NOTHING ? nil : *(id *)arguments[signature_index(call, i)];
        bool is_block = given->form == FORM_BLOCK;
        bool can_be_kept =
            is_block ? object && !(((struct Block_layout *)object)->flags & BLOCK_IS_NOESCAPE)
                     : is_from_this_run(object) && !objcrt_family_of(object) &&
                           !_objc_rootIsDeallocating(object);
        if (keeping && can_be_kept && variables_have_room() &&
            choice_one_in(within(*keeping, i), KEEP_ODDS)) {
            unsigned variable = variable_number();
            say_statement(variable, "=argument%zu", i);
            variable_add(variable, is_block ? objc_retainBlock(object) : objc_retain(object), given,
                         within(*keeping, i));
        } else if (object) {
            objc_release(objc_retain(object));
        }
    }
}

static void give_result(const struct call *call, struct site site, uint64_t number, void *result)
{
    struct statement statement;
    statement_begin(&statement, 2, true);
    desk->results_begun++;
    bool is_made = make_value(&statement, call->result, site, result);
    desk->results_begun--;
    if (!is_made) /* and the code was promised something */
        execution_reject(nil);
    if (!is_made)
        memset(result, 0, call->result->type->size);
    else if (call->result->form == FORM_BLOCK)
        *(id *)result = objc_retainBlock(*(id *)result);
    else if (call->result->form == FORM_OBJECT)
        objc_retain(*(id *)result);
    if (call->result->form >= FORM_BLOCK && !call->result_is_owned)
        objc_autorelease(*(id *)result);
    if (desk->narrates)
        note("answer", (long)number, call_index(call), statement_text(&statement));
    statement_end(&statement);
}

static void answer(void *context, void *result, void *const *arguments)
{
    const struct call *call = context;
    id self = *(id *)arguments[0];
    uint64_t number = call->selector ? *(uint64_t *)object_getIndexedIvars(self)
                                     : ((struct our_block *)self)->number;
    if (number < first_number)
        return;
    struct callback *callback = &callbacks[number - first_number];
    struct site site = within(callback->site, call_index(call));
    if (callback->was_called || !execution_may_call_back()) {
        if (desk->narrates)
            note("later call", (long)number, call_index(call), "");
        use_arguments(call, arguments, NULL);
    } else {
        callback->was_called = true;
        struct scope outer = execution_enter_callback(number, call);
        use_arguments(call, arguments, &site);
        execution_run_body(site.operation);
        execution_leave_callback(outer);
    }
    give_result(call, within(site, 0), number, result);
}

static IMP answer_function(struct call *call)
{
    if (!call->answer && call->signature) {
        objcrt_closure *closure = objcrt_closure_create(call->signature, answer, call);
        if (!closure)
            process_end(STATUS_TOO_COSTLY);
        call->answer = closure->function;
    }
    return call->answer;
}

/* Blocks. */

static void call_dead_block(void *block, ...)
{
    note("fault", -1, 0,
         "A block was called after its scope had ended. It was kept, but not copied.");
    abort();
}

bool make_block(struct statement *statement, struct recipe *recipe, struct site site, id *value)
{
    struct call *call = recipe->calls[0];
    uint64_t number = callback_new(statement, site);
    if (!number || !answer_function(call) || statement->block_count == MOST_BLOCKS)
        return false;
    bool captures = choice_one_in(within(site, 0), 2);
    /* It is never freed, so that a late call finds it. */
    struct our_block *block = allocate(sizeof *block);
    *block = (struct our_block){
        {.isa = captures ? (void *)_NSConcreteStackBlock : (void *)_NSConcreteGlobalBlock,
         .flags = BLOCK_HAS_SIGNATURE | (captures ? 0 : BLOCK_IS_GLOBAL) |
                  (call->signature->is_stret ? BLOCK_USE_STRET : 0),
         .invoke = (void (*)(void *, ...))(void *)call->answer,
         .descriptor = &block->descriptor.size},
        number,
        {{0, offsetof(struct our_block, descriptor)}, {call->signature->types, NULL}}};
    if (captures)
        statement->blocks[statement->block_count++] = block;
    if (desk->narrates)
        note(captures ? "capturing block" : "block", (long)number, call_index(call), "");
    SAY(statement, "\3%lu\2", number);
    *value = (id)block;
    return true;
}

void block_leave_scope(struct our_block *block)
{
    block->layout.invoke = call_dead_block;
}

/* Stand-ins. */

static Class stand_in_class(struct recipe *recipe)
{
    if (recipe->cls)
        return recipe->cls;
    UNSCHEDULED;
    Class cls = objc_allocateClassPair(OBJCRT_CLASS(NSObject), recipe->class_name, 0);
    for (size_t i = 0; i < recipe->label_count; i++)
        class_addProtocol(cls, protocol_of_label(&recipe->labels[i]));
    for (size_t i = 0; i < recipe->call_count; i++) {
        struct call *call = recipe->calls[i];
        call->selector = sel_registerName(call->selector_name);
        if (answer_function(call))
            class_addMethod(cls, call->selector, call->answer, call->signature->types);
    }
    objc_registerClassPair(cls);
    objc_opt_self((id)cls); /* which initializes it */
    return recipe->cls = cls;
}

bool make_stand_in(struct statement *statement, struct recipe *recipe, struct site site, id *value)
{
    uint64_t number = callback_new(statement, site);
    if (!number || (!statement->is_private && !variables_have_room()))
        return false;
    Class cls = stand_in_class(recipe);
    *value = class_createInstance(cls, sizeof number);
    *(uint64_t *)object_getIndexedIvars(*value) = number;
    if (desk->narrates)
        note("stand-in", (long)number, recipe - catalog.recipes, "");
    if (statement->is_private) {
        SAY(statement, "\3%lu\2", number);
    } else {
        unsigned variable = variable_number();
        say_statement(variable, "+\3%lu\2", number);
        variable_add(variable, objc_retain(*value), recipe, site);
        SAY(statement, VARIABLE_CODE, variable);
        statement->used_variable = true;
    }
    return statement_own(statement, *value);
}
