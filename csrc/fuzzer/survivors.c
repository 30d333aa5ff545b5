#include "fuzzer/survivors.h"

#include "explorer/explorer.h"
#include "explorer/objects.h"
#include "fuzzer/execution.h"
#include "fuzzer/process.h"
#include "fuzzer/tallies.h"
#include "fuzzer/variables.h"
#include "fuzzer/verdict.h"
#include <Block_private.h>
#include <objc/runtime.h>
#include <objcrt/foundation.h>
#include <objcrt/instances.h>
#include <objcrt/references.h>
#include <stdio.h>

OBJCRT_DECLARE_CLASS(NSTimer);

enum { MOST_BIRTHS = 1 << 14, KNOWN_CYCLE_ODDS = 256 };

static struct birth {
    id object;
    uint32_t call;
} births[MOST_BIRTHS];
static size_t count;

static void on_registry_change(id object, bool has_entered)
{
    if (has_entered && count < MOST_BIRTHS)
        births[count++] = (struct birth){object, desk->current_call};
    else if (!has_entered && is_unwatched && scheduled_thread())
        objects_note_free(scheduled_thread(), object, object_getClass(object));
}

void survivors_prepare(void)
{
    objcrt_set_registry_hook(on_registry_change);
}

void survivors_begin_run(void)
{
    count = 0;
}

void survivors_end_run(void)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (objcrt_instance_is_live(births[i].object))
            births[kept++] = births[i];
    count = kept;
}

bool may_have_leaked(void)
{
    return count && !desk->is_rejected && !execution.may_own_leak && !execution.has_work_left;
}

struct dangling_search {
    const void *dead;
    id holder;
};

/* Every subclass has the same fault, even one that KVO made. */
static Class declarer_of(const char *member, Class cls)
{
    Class above = class_getSuperclass(cls);
    bool is_inherited =
        class_getProperty(above, member) || class_getInstanceVariable(above, member);
    return is_inherited ? declarer_of(member, above) : cls;
}

static void note_if_dangling(const objcrt_reference *reference, void *context)
{
    const struct dangling_search *search = context;
    char name[256];
    if (reference->target != search->dead || reference->strength != OBJCRT_UNRETAINED)
        return;
    Class declarer = declarer_of(reference->name, object_getClass(search->holder));
    (void)snprintf(name, sizeof name, "%s->%s", class_getName(declarer), reference->name);
    note("dangles", 0, 0, name);
}

void note_dangling_ivars(const void *dead)
{
    UNSCHEDULED;
    for (size_t i = 0; i < count && !desk->search_ms; i++)
        if (objcrt_instance_is_live(births[i].object))
            objcrt_each_ivar_reference(births[i].object, note_if_dangling,
                                       &(struct dangling_search){dead, births[i].object});
}

bool leaves_activity(void)
{
    for (size_t i = 0; i < count; i++)
        if (objcrt_instance_is_live(births[i].object) &&
            is_kind_of(object_getClass(births[i].object), OBJCRT_CLASS(NSTimer)))
            return true;
    return execution.has_work_left || !child_is_quiet();
}

/* Zero for anything but a block of the program's. */
static uint32_t block_offset(id object)
{
    bool is_block = object_getClass(object) == (Class)_NSConcreteMallocBlock;
    return is_block ? program_offset((uintptr_t)((struct Block_layout *)object)->invoke) : 0;
}

static bool block_survives(uint32_t offset)
{
    for (size_t i = 0; i < count; i++)
        if (block_offset(births[i].object) == offset)
            return true;
    return false;
}

static bool has_known_cycle(void)
{
    for (size_t i = 0; i < MOST_KNOWN_CYCLES && commons->known_cycles[i][0]; i++) {
        const uint32_t *offsets = commons->known_cycles[i];
        size_t found = 0;
        while (found < BLOCKS_NOTED && offsets[found] && block_survives(offsets[found]))
            found++;
        if (found == BLOCKS_NOTED || !offsets[found])
            return true;
    }
    return false;
}

/* The same in every process. */
static uint64_t kind_of(id object)
{
    if (block_offset(object))
        return objcrt_hash_word(block_offset(object));
    const char *name = object_getClassName(object);
    return objcrt_hash_text(name, strlen(name));
}

static uint64_t origin_of(const struct birth *birth)
{
    return kind_of(birth->object) + birth->call;
}

static uint64_t set_of_kinds(void)
{
    uint64_t kinds = 0;
    for (size_t i = 0; i < count; i++)
        kinds |= UINT64_C(1) << kind_of(births[i].object) % 64;
    return kinds;
}

static uint64_t rarest_origin(void)
{
    uint64_t rarest = origin_of(births);
    for (size_t i = 1; i < count; i++)
        if (*tally_of(origin_of(&births[i])) < *tally_of(rarest))
            rarest = origin_of(&births[i]);
    return rarest;
}

static bool survives_again(uint64_t origin)
{
    run_program(0);
    for (size_t i = 0; may_have_leaked() && i < count; i++)
        if (origin_of(&births[i]) == origin)
            return true;
    return false;
}

/* A run here costs a thousandth of a replay. Gives the kinds that the shorter program leaves. */
static uint64_t shorten_keeping(uint64_t origin)
{
    static struct program best;
    uint64_t kinds = set_of_kinds();
    program_copy(&best, &desk->program);
    for (size_t i = best.count; i-- > 0 && !leaves_activity() && !shared->has_news;) {
        program_remove(&desk->program, i);
        if (survives_again(origin) || shared->has_news) {
            kinds = set_of_kinds();
            program_copy(&best, &desk->program);
        }
        program_copy(&desk->program, &best);
    }
    return kinds;
}

bool leaves_unusual_survivors(bool is_novel)
{
    if (desk->ignores_survivors || !may_have_leaked())
        return false;
    /* Another leak is sure to turn up without it too, unless it needs the same calls. */
    if (has_known_cycle() && !is_novel && !one_in(KNOWN_CYCLE_ODDS))
        return false;
    bool are_due = tally_is_due(set_of_kinds(), UINT32_MAX) || is_novel;
    for (size_t i = 0; i < count; i++)
        are_due |= tally_is_due(origin_of(&births[i]), UINT32_MAX);
    if (!are_due)
        return false;
    uint64_t rarest = rarest_origin();
    /* What is made lazily survives only the first time. */
    if (!leaves_activity() && !survives_again(rarest)) {
        if (!may_have_leaked())
            return false;
        rarest = rarest_origin();
    }
    uint64_t key = shorten_keeping(rarest), calls = 0;
    for (size_t i = 0; i < desk->program.count; i++)
        calls |= UINT64_C(1) << objcrt_hash_word(desk->program.operations[i].call) % 64;
    return tally_is_due(objcrt_hash_word(key) + calls, 0x11111111);
}
