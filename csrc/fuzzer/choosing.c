#include "fuzzer/choosing.h"

#include "fuzzer/variables.h"

enum {
    ENDING_COST = 300, /* a process costs about as much as this many calls */
    FIRST_TRIES = 8,   /* which each call gets before any other test */
    RARELY = 16,
    MOST_SAMPLES = 200,
};

static bool is_worth_calling(const struct call *call)
{
    const struct call_tally *tally = &commons->calls[call_index(call)];
    if (tally->begun < tally->tried / RARELY && !one_in(RARELY)) /* its objects are hard to get */
        return false;
    return random_below(tally->begun + ENDING_COST * (tally->endings + 1)) >=
           ENDING_COST * tally->endings;
}

static bool uses(const struct call *call, const struct variable *variable, bool as_argument)
{
    for (size_t i = as_argument; i < (as_argument ? call->argument_count : 1); i++) {
        struct recipe *recipe = call->arguments[i];
        if ((recipe->form == FORM_OBJECT || recipe->form == FORM_BLOCK) &&
            variable_fits(variable, recipe))
            return true;
    }
    return false;
}

static struct call *random_operation(void)
{
    return catalog.operations[random_below(catalog.operation_count)];
}

static struct call *choose(enum place place)
{
    /* The catalog begins with these: dropping a variable, popping the pool, and waiting. */
    static const uint8_t others[] = {0, 0, 0, 1, 2, 2};
    const struct variable *variable = variable_at_random();
    if ((variable && place != IN_PARALLEL && one_in(6)) || !catalog.operation_count)
        return &catalog.calls[others[random_below(sizeof others)]];
    struct call *call = random_operation();
    if (commons->calls[call_index(call)].tried < FIRST_TRIES)
        return call;
    variable = one_in(place == ON_MAIN ? 4 : 12) ? NULL : variable;
    bool as_argument = one_in(6);
    for (size_t i = 0; i < MOST_SAMPLES; i++, call = random_operation())
        if (variable ? uses(call, variable, as_argument) &&
                           (call->action == INVOKE || is_worth_calling(call))
                     : is_worth_calling(call))
            break;
    return call;
}

struct call *call_of(struct operation *operation)
{
    if (operation->is_undecided && desk->search_ms)
        operation->call = (uint16_t)call_index(choose(operation->place));
    operation->is_undecided = false;
    return &catalog.calls[operation->call];
}
