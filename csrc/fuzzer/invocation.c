/* invocation.c: preparing and making one call. */
#include "explorer/explorer.h"
#include "fuzzer/execution.h"
#include "fuzzer/holdings.h"
#include "fuzzer/process.h"
#include "fuzzer/values.h"
#include "fuzzer/variables.h"
#include <Block_private.h>
#include <objc/objc-internal.h>
#include <objc/runtime.h>
#include <objcrt/foundation.h>
#include <objcrt/instances.h>

OBJCRT_DECLARE_CLASS(NSTimer);

static bool is_for_class(const struct call *call)
{
    return call->arguments[0]->form == FORM_CLASS;
}

/* It may be forwarded or resolved later, but it is more likely to be missing. */
static bool is_implemented(struct call *call, id receiver)
{
    if (call->action == INVOKE)
        return true;
    if (!call->selector)
        call->selector = sel_registerName(call->selector_name);
    UNSCHEDULED;
    Class cls = call->action == INITIALIZE ? (Class)receiver : object_getClass(receiver);
    return commons->calls[call_index(call)].returned ||
           class_respondsToSelector(cls, call->selector);
}

/* What the caller wraps in a collection or a notification may lead back to where that is kept. */
static bool wraps_part_of(id wrapper, id other)
{
    return !variable_of(wrapper) && hold_any_in_common(wrapper, other);
}

/* `others` are the receiver and the earlier arguments that came from variables. */
static bool may_pass(const struct call *call, id argument, const id *others, size_t other_count)
{
    for (size_t i = 0; i < other_count; i++) {
        bool is_to_receiver = i == 0 && !is_for_class(call);
        enum passing passing = judge_passing(argument, others[i], call);
        if (passing == MAKES_CYCLE && (is_to_receiver || argument == others[i]))
            return false;
        if (is_for_class(call) && call->action != INITIALIZE && passing == HARMLESS)
            passing = judge_passing(others[i], argument, call);
        if (passing != HARMLESS && (is_to_receiver || is_for_class(call)))
            note_doubtful_passing();
        if (!desk->search_ms &&
            (wraps_part_of(argument, others[i]) || (i && wraps_part_of(others[i], argument))))
            note("passes what is held", 0, 0, "");
    }
    return true;
}

/* One of the code's own. It may keep what a method hands to it. */
static bool is_singleton(id object)
{
    return objcrt_instance_is_live(object) && !is_from_this_run(object) &&
           !objcrt_is_built_in(object);
}

static void *argument_place(struct invocation *invocation, size_t index)
{
    return invocation->frame + invocation->call->signature->arguments[index].offset;
}

bool invocation_prepare(struct invocation *invocation, struct statement *statement,
                        struct call *call, struct site site)
{
    const objcrt_signature *signature = call->signature;
    if (!signature || signature->frame_size > FRAME_SIZE)
        return false;
    invocation->call = call;
    commons->calls[call_index(call)].tried++;
    for (size_t i = 0; i < signature->argument_count; i++)
        invocation->arguments[i] = argument_place(invocation, i);

    id others[MOST_ARGUMENTS];
    size_t other_count = 0;
    bool used_variable = statement->used_variable;
    for (size_t i = 0; i < call->argument_count; i++) {
        struct recipe *recipe = call->arguments[i];
        void *value = argument_place(invocation, signature_index(call, i));
        SAY(statement, "%s", call->texts[i]);
        statement->used_variable = false;
        struct site place = i == 1 && !call->is_operation ? site : within(site, i);
        place.is_carried |= i && recipe->is_untyped;
        if (!make_value(statement, recipe, place, value))
            return false;
        if (i == 0 && !is_implemented(call, *(id *)value))
            return false;
        if (i == 0 && (call->is_operation || !statement->receiver))
            statement->receiver = *(id *)value;
        if ((call->kept_arguments >> i & 1) && recipe->form >= FORM_BLOCK && *(id *)value &&
            !variable_must_outlive(*(id *)value))
            return false;
        if (statement->used_variable && call->is_operation) {
            if (i && !may_pass(call, *(id *)value, others, other_count))
                return false;
            others[other_count++] = *(id *)value;
            execution.uses_shared_state |= desk->search_ms == 0 && is_singleton(*(id *)value);
        }
        used_variable |= statement->used_variable;
    }
    statement->used_variable = used_variable;
    SAY(statement, "%s", call->texts[call->argument_count]);
    if (call->selector)
        *(SEL *)argument_place(invocation, 1) = call->selector;
    return true;
}

/* A singleton or a class that keeps what it is given does as it was asked. So does a timer or an
 * observer that the caller got, and has not ended. */
static void notice_shared_use(const struct call *call, id receiver, id result)
{
    bool is_fresh = is_from_this_run(result);
    if (is_for_class(call))
        execution.uses_shared_state |= call->argument_count > 1 && !is_fresh;
    else
        execution.uses_shared_state |= !is_from_this_run(receiver);
    execution.uses_shared_state |=
        is_fresh &&
        (is_kind_of(object_getClass(result), OBJCRT_CLASS(NSTimer)) ||
         (!objcrt_family_of(result) && class_getName(object_getClass(result))[0] == '_'));
}

/* What a class holds in its static variables shows only once the call has closed a cycle. */
static void notice_cycles_through_class(struct invocation *invocation)
{
    const struct call *call = invocation->call;
    for (size_t i = 1; is_for_class(call) && i < call->argument_count; i++)
        if (call->arguments[i]->form == FORM_OBJECT &&
            holds_itself(*(id *)argument_place(invocation, signature_index(call, i))))
            note("class closes a cycle", 0, 0, "");
}

id invocation_perform(struct invocation *invocation)
{
    const struct call *call = invocation->call;
    struct call_tally *tally = &commons->calls[call_index(call)];
    id *receiver = argument_place(invocation, 0);
    IMP function = call->action == INVOKE ? (IMP)(void *)((struct Block_layout *)*receiver)->invoke
                                          : objcrt_signature_messenger(call->signature);
    uint32_t outer_call = desk->current_call;
    desk->current_call = call_index(call);
    desk->calls_made += call->is_operation;
    tally->begun++;
    if (desk->narrates)
        note("call", call_index(call), 0, "");
    if (call->action == INITIALIZE)
        *receiver = objc_alloc((Class)*receiver);
    void *place = invocation->frame + call->signature->result.offset;
    objcrt_signature_call(call->signature, function, place, invocation->arguments);
    tally->returned++;

    id result = call->result->form == FORM_NOTHING ? nil : *(id *)place;
    if (desk->narrates && result && !call->result_is_owned)
        note("result", 0, (long)execution.scope.callback, "");
    if (!call->result_is_owned)
        result = call->result->form == FORM_BLOCK ? objc_retainBlock(result) : objc_retain(result);
    for (size_t i = 1; i < call->argument_count; i++) /* as ARC writes an error back */
        if (call->arguments[i]->form == FORM_OUT &&
            call->arguments[i]->parts[0]->form == FORM_OBJECT) {
            id *out = *(id **)argument_place(invocation, signature_index(call, i));
            objc_release(objc_retain(out ? *out : nil));
        }
    desk->current_call = execution.depth ? outer_call : desk->current_call;
    if (!desk->search_ms && call->is_operation && call->action != INITIALIZE) {
        notice_shared_use(call, *receiver, result);
        notice_cycles_through_class(invocation);
    }
    return result;
}

/* Strings and numbers are made afresh more easily than they are kept. */
static bool is_worth_keeping(id object)
{
    objcrt_family family = objcrt_family_of(object);
    return !object_isClass(object) &&
           (family < OBJCRT_FAMILY_STRING || family > OBJCRT_FAMILY_NULL);
}

struct made call_as_statement(struct call *call, struct site site, unsigned depth, bool is_kept)
{
    struct statement statement;
    struct invocation invocation;
    struct made made = {0};
    statement_begin(&statement, depth, false);
    say_ownership(&statement, call);
    if (invocation_prepare(&invocation, &statement, call, site) &&
        (depth || !site.operation->only_prepares) && (!depth || variables_have_room())) {
        made.number = is_kept ? variable_number() : 0;
        say_statement(made.number, "%s", statement_text(&statement));
        execution_will_call();
        made.object = invocation_perform(&invocation);
        if (is_kept && made.object && (depth || is_worth_keeping(made.object)) &&
            variables_have_room()) {
            variable_add(made.number, made.object, call->result, site);
        } else {
            objc_release(made.object);
            made.object = nil;
        }
    }
    statement_end(&statement);
    return made;
}
