#include "fuzzer/holdings.h"

#include "explorer/explorer.h"
#include "fuzzer/execution.h"
#include "fuzzer/process.h"
#include <Block_private.h>
#include <objc/runtime.h>
#include <objcrt/foundation.h>
#include <objcrt/instances.h>
#include <objcrt/references.h>

enum { MOST_HELD = 256, MOST_PASSINGS = 128 };

/* An object, and all that it holds. */
struct held {
    size_t count;
    bool follows_unretained; /* without ARC, nothing records which ivars retain */
    bool leads_to_first;
    struct {
        const void *address;
        bool is_byref;
    } items[MOST_HELD];
};

static struct {
    const struct call *call;
    id argument;
} passings[MOST_PASSINGS];
static size_t passing_count;
static uint8_t kin[MOST_OPERATIONS]; /* of each operation: another's index, or its own if eldest */

void holdings_forget(void)
{
    passing_count = 0;
    for (size_t i = 0; i < MOST_OPERATIONS; i++)
        kin[i] = (uint8_t)i;
}

static objcrt_table arguments;

void note_argument(id object)
{
    if (objcrt_instance_is_live(object))
        objcrt_map_set(&arguments, object, object);
}

bool was_argument(const void *object)
{
    return objcrt_map_get(&arguments, object);
}

void note_doubtful_passing(void)
{
    execution.may_own_leak = true;
    note("may own a cycle", 0, 0, "");
}

static uint8_t *eldest_kin(const struct operation *operation)
{
    size_t index = (size_t)(operation - desk->program.operations);
    while (kin[index] != index)
        index = kin[index];
    return &kin[index];
}

void note_use_of_variable(const struct operation *origin, struct site site)
{
    if (!origin)
        return;
    if (site.is_carried && eldest_kin(origin) == eldest_kin(site.operation))
        note_doubtful_passing();
    *eldest_kin(site.operation) = *eldest_kin(origin);
}

static bool holds(const struct held *held, const void *address)
{
    for (size_t i = 0; i < held->count; i++)
        if (held->items[i].address == address)
            return true;
    return false;
}

static void add(struct held *held, const void *address, bool is_byref)
{
    held->leads_to_first |= held->count && address == held->items[0].address;
    if (held->count < MOST_HELD && (is_byref || objcrt_instance_is_live(address)) &&
        !holds(held, address)) {
        held->items[held->count].address = address;
        held->items[held->count++].is_byref = is_byref;
    }
}

static void on_reference(const objcrt_reference *reference, void *context)
{
    struct held *held = context;
    bool counts = reference->strength != OBJCRT_UNRETAINED || held->follows_unretained;
    if (reference->target && reference->strength != OBJCRT_WEAK && counts)
        add(held, reference->target, reference->strength == OBJCRT_BYREF);
}

static void on_member(id target, bool is_weak, const char *role, size_t index, void *held)
{
    if (!is_weak)
        add(held, target, false);
}

static void on_ivar(const objcrt_reference *reference, void *word)
{
    if (reference->target == *(const void **)word)
        *(const void **)word = NULL;
}

/* A `void *` or a struct may own an object too. */
static void add_untyped_ivars(struct held *held, id object)
{
    const void *const *words = (const void *)object;
    size_t count = class_getInstanceSize(object_getClass(object)) / sizeof *words;
    for (size_t i = 1; i < count; i++) {
        const void *word = words[i];
        if (objcrt_instance_is_live(word) && !holds(held, word)) {
            objcrt_each_ivar_reference(object, on_ivar, &word);
            add(held, word, false);
        }
    }
}

static void gather(struct held *held, id first, bool follows_unretained)
{
    held->count = 0;
    held->leads_to_first = false;
    held->follows_unretained = follows_unretained;
    add(held, first, false);
    for (size_t i = 0; i < held->count; i++) {
        id object = (id)held->items[i].address;
        if (held->items[i].is_byref) {
            objcrt_each_byref_reference(object, on_reference, held);
            continue;
        }
        objcrt_each_association(object, on_reference, held);
        if (object_getClass(object) == (Class)_NSConcreteMallocBlock) {
            objcrt_each_capture(object, on_reference, held);
        } else {
            objcrt_each_ivar_reference(object, on_reference, held);
            objcrt_each_held_reference(object, on_member, held);
            if (follows_unretained && !objcrt_is_built_in(object))
                add_untyped_ivars(held, object);
        }
    }
}

static bool is_plain_value(id object)
{
    objcrt_family family = objcrt_family_of(object);
    return family >= OBJCRT_FAMILY_STRING && family <= OBJCRT_FAMILY_NULL;
}

static bool have_any_in_common(const struct held *one, const struct held *other)
{
    for (size_t i = 0; i < one->count; i++)
        if (!one->items[i].is_byref && holds(other, one->items[i].address) &&
            !is_plain_value((id)one->items[i].address))
            return true;
    return false;
}

bool hold_any_in_common(id one, id other)
{
    UNSCHEDULED;
    struct held by_one, by_other;
    gather(&by_one, one, true);
    gather(&by_other, other, true);
    return have_any_in_common(&by_one, &by_other);
}

bool holds_itself(id object)
{
    UNSCHEDULED;
    struct held held;
    gather(&held, object, false);
    return held.leads_to_first;
}

static bool was_passed(const struct call *call, id argument)
{
    for (size_t i = 0; i < passing_count; i++)
        if (passings[i].call == call && passings[i].argument == argument)
            return true;
    return passing_count == MOST_PASSINGS;
}

enum passing judge_passing(id argument, id receiver, const struct call *call)
{
    UNSCHEDULED;
    struct held by_argument, by_receiver;
    gather(&by_argument, argument, false);
    if (argument == receiver || holds(&by_argument, receiver))
        return MAKES_CYCLE;
    /* A call that is calling back may keep its own arguments only afterwards. */
    bool is_doubtful = execution.depth > 0;
    /* A method such as -addToParent: makes the argument hold the receiver. */
    gather(&by_receiver, receiver, true);
    bool may_be_held = holds(&by_receiver, argument);
    if (may_be_held) {
        gather(&by_receiver, receiver, false);
        is_doubtful |= holds(&by_receiver, argument) && was_passed(call, receiver);
        note("passes what is held", 0, 0, "");
    }
    if (passing_count < MOST_PASSINGS) {
        passings[passing_count].call = call;
        passings[passing_count++].argument = argument;
    }
    /* If each leads to the other, one of the two is a back pointer. */
    gather(&by_argument, argument, true);
    if (holds(&by_argument, receiver))
        is_doubtful |= !may_be_held || was_passed(call, receiver);
    return is_doubtful || by_argument.count == MOST_HELD ? MAY_MAKE_CYCLE : HARMLESS;
}
