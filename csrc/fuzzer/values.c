#include "fuzzer/values.h"

#include "fuzzer/callbacks.h"
#include "fuzzer/holdings.h"
#include "fuzzer/process.h"
#include "fuzzer/variables.h"
#include <dispatch/dispatch.h>
#include <objcrt/foundation.h>

enum { DEEPEST = 4, MOST_ELEMENTS = 3, NIL_ODDS = 8, NEW_ODDS = 6 };

void statement_begin(struct statement *statement, unsigned depth, bool is_private)
{
    memset(statement, 0, offsetof(struct statement, temporaries));
    statement->depth = depth;
    statement->is_private = is_private;
    if (desk->narrates)
        statement->code = open_memstream(&statement->text, &statement->text_length);
}

const char *statement_text(struct statement *statement)
{
    return statement->code && fflush(statement->code) == 0 ? statement->text : "";
}

void statement_end(struct statement *statement)
{
    if (statement->code) {
        (void)fclose(statement->code);
        free(statement->text);
    }
    while (statement->block_count)
        block_leave_scope(statement->blocks[--statement->block_count]);
    while (statement->temporary_count)
        objc_release(statement->temporaries[--statement->temporary_count]);
}

bool statement_own(struct statement *statement, id object)
{
    if (object && statement->temporary_count < MOST_TEMPORARIES) {
        statement->temporaries[statement->temporary_count++] = object;
        return true;
    }
    objc_release(object);
    return false;
}

static bool use_variable(struct statement *statement, id object, unsigned number, id *value)
{
    SAY(statement, VARIABLE_CODE, number);
    statement->used_variable = true;
    return statement_own(statement, *value = objc_retain(object));
}

static bool use_earlier(struct statement *statement, const struct variable *variable,
                        struct site site, id *value)
{
    note_use_of_variable(variable->origin, site);
    return use_variable(statement, variable->object, variable->number, value);
}

static bool make_struct(struct statement *statement, struct recipe *recipe, struct site site,
                        char *value)
{
    SAY(statement, "((%s){", recipe->spelling); /* in brackets, since a macro may get it */
    for (size_t i = 0; i < recipe->part_count; i++) {
        SAY(statement, i ? ", " : "");
        if (!make_value(statement, recipe->parts[i], within(site, i),
                        value + recipe->type->members[i].offset))
            return false;
    }
    SAY(statement, "})");
    return true;
}

static bool make_collection(struct statement *statement, struct recipe *recipe, struct site site,
                            id *value)
{
    bool has_keys = recipe->form == FORM_DICTIONARY;
    id items[2][MOST_ELEMENTS];
    size_t count = 0, most = statement->depth < DEEPEST ? MOST_ELEMENTS : 0;
    SAY(statement, has_keys ? "@{" : "@[");
    statement->depth += 2;
    for (size_t i = 0; i < most; i++) {
        struct site entry = within(site, i); /* each is there or not, so that any one can go */
        if (!choice_one_in(entry, 2))
            continue;
        for (size_t part = 0; part < recipe->part_count; part++) {
            id *item = &items[part][count];
            SAY(statement, part ? ": " : count ? ", " : "");
            if (!make_value(statement, recipe->parts[part], within(entry, part), (void *)item) ||
                !*item)
                return false;
        }
        count++;
    }
    statement->depth -= 2;
    SAY(statement, has_keys ? "}" : "]");
    *value = has_keys ? objcrt_dictionary_new(items[1], items[0], count)
                      : objcrt_array_new(items[0], count);
    return statement_own(statement, *value);
}

/* An object that the program could go on using gets a statement and a variable of its own. */
static bool make_by_call(struct statement *statement, struct recipe *recipe, struct site site,
                         id *value)
{
    if (!recipe->call_count || statement->depth > DEEPEST)
        return false;
    struct call *call = recipe->calls[choice_below(site, recipe->call_count)];
    site = call->is_operation ? within(site, call_index(call)) : site;
    bool is_unique = call->result_is_owned && call->argument_count == 1; /* as a new UUID is */
    if (!statement->is_private && (call->is_operation || is_unique || !statement->receiver)) {
        struct made made = call_as_statement(call, site, statement->depth + 1, true);
        return made.object && use_variable(statement, made.object, made.number, value);
    }
    struct invocation invocation;
    id receiver = statement->receiver;
    statement->depth++;
    bool is_prepared = invocation_prepare(&invocation, statement, call, site);
    statement->depth--;
    statement->receiver = receiver;
    return is_prepared && statement_own(statement, *value = invocation_perform(&invocation));
}

static bool is_mostly_made_afresh(const struct recipe *recipe)
{
    enum form first = recipe->part_count ? recipe->parts[0]->form : FORM_NOTHING;
    return recipe->is_untyped || (first >= FORM_STRING && first <= FORM_DICTIONARY);
}

static bool make_object(struct statement *statement, struct recipe *recipe, struct site site,
                        id *value)
{
    site.wrappings++;
    struct site own = within(site, MOST_ARGUMENTS + site.wrappings);
    const struct variable *variable =
        statement->is_private ? NULL : variable_pick(recipe, within(own, 0), statement->receiver);
    uint64_t new_odds = statement->receiver && is_mostly_made_afresh(recipe) ? 2 : NEW_ODDS;
    if (variable && (!recipe->part_count || !choice_one_in(within(own, 1), new_odds)))
        return use_earlier(statement, variable, site, value);
    if (!recipe->part_count)
        return false;
    size_t way = choice_below(within(own, 2), recipe->part_count);
    return make_value(statement, recipe->parts[way], site, (void *)value);
}

static bool make_queue(struct statement *statement, id *value)
{
    SAY(statement, "dispatch_queue_create(\"caller\", NULL)");
    return statement_own(statement, *value = (id)dispatch_queue_create("caller", NULL));
}

bool make_value(struct statement *statement, struct recipe *recipe, struct site site, void *value)
{
    /* Zero, which is the simplest, means something and not nil. */
    if (recipe->is_nullable && choice_one_in(within(site, MOST_ARGUMENTS), NIL_ODDS)) {
        SAY(statement, recipe->type->code == '@' && !recipe->cast[0] ? "nil" : "NULL");
        *(id *)value = nil;
        return true;
    }
    SAY(statement, "%s", recipe->cast);
    const struct variable *variable;
    switch (recipe->form) {
    case FORM_STRUCT:
        return make_struct(statement, recipe, site, value);
    case FORM_OBJECT:
        if (!make_object(statement, recipe, site, value))
            return false;
        if (statement->receiver || statement->is_private)
            note_argument(*(id *)value);
        return true;
    case FORM_ARRAY:
    case FORM_DICTIONARY:
        return make_collection(statement, recipe, site, value);
    case FORM_QUEUE:
        return make_queue(statement, value);
    case FORM_MADE:
        return make_by_call(statement, recipe, site, value);
    case FORM_STAND_IN:
        return make_stand_in(statement, recipe, site, value);
    case FORM_BLOCK:
        if (recipe->call_count)
            return make_block(statement, recipe, site, value);
        variable = variable_pick(recipe, site, nil); /* one that the code gave */
        return variable && use_earlier(statement, variable, site, value);
    default:
        return make_literal(statement, recipe, site, value);
    }
}
