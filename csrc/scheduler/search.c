#include "scheduler/search.h"

#include "scheduler/policy.h"
#include <objcrt/table.h>

enum {
    MAX_PREEMPTIONS = 64,
    MAX_BRANCHES = 1 << 20, /* with their turns, some tens of megabytes */
    MAX_KEPT_TURNS = 1 << 21,
    MAX_SITES = 512,
    /* Most races need one preemption, and the first failure should be a simple one. */
    SYSTEMATIC_HEAD_START = 100,
};

/* A schedule that follows an earlier one for a while, and then goes to another thread. */
struct branch {
    uint32_t first_turn, turn_count; /* among the kept turns */
    struct turn last;                /* of no length at the start of a run */
    uint32_t thread, next;           /* the next in its queue, counted from 1 */
};

struct visit {
    uint64_t key;
    uint64_t preemptions; /* the fewest that it was reached with, plus one */
};

struct search {
    uint64_t random, runs;
    uint32_t default_turn_steps, choices_in_a_run, site_count;
    uintptr_t sites[MAX_SITES];

    bool has_begun, was_systematic;
    uint32_t preemptions, fewest_dropped;
    uint32_t branch_count, kept_turn_count;
    struct {
        uint32_t first, last;
    } queues[MAX_PREEMPTIONS];
    objcrt_table visits;
    struct turn schedule[MAX_TURNS + 2];
    struct branch branches[MAX_BRANCHES];
    struct turn kept_turns[MAX_KEPT_TURNS];
};

struct search *search_new(uint64_t seed, uint32_t default_turn_steps)
{
    struct search *search = calloc(1, sizeof *search); /* pages are touched only as it fills */
    if (search) {
        search->random = seed;
        search->default_turn_steps = default_turn_steps;
        search_restart(search);
    }
    return search;
}

void search_free(struct search *search)
{
    if (search)
        objcrt_table_destroy(&search->visits);
    free(search);
}

void search_restart(struct search *search)
{
    search->has_begun = search->was_systematic = false;
    search->preemptions = search->branch_count = search->kept_turn_count = 0;
    search->fewest_dropped = UINT32_MAX;
    memset(search->queues, 0, sizeof search->queues);
    objcrt_table_destroy(&search->visits);
}

/* The systematic search. */

static uint32_t fewest_waiting(const struct search *search)
{
    uint32_t preemptions = 0;
    while (preemptions < MAX_PREEMPTIONS && !search->queues[preemptions].first)
        preemptions++;
    return preemptions;
}

int search_preemptions_covered(const struct search *search)
{
    uint32_t waiting = search->has_begun ? fewest_waiting(search) : 0;
    return (int)(waiting < search->fewest_dropped ? waiting : search->fewest_dropped) - 1;
}

static void plan_branch(struct search *search, struct plan *plan)
{
    search->preemptions = fewest_waiting(search);
    const struct branch *branch = &search->branches[search->queues[search->preemptions].first - 1];
    search->queues[search->preemptions].first = branch->next;
    uint32_t count = branch->turn_count;
    memcpy(search->schedule, search->kept_turns + branch->first_turn, count * sizeof(struct turn));
    if (branch->last.length.steps || branch->last.length.points)
        search->schedule[count++] = branch->last;
    search->schedule[count++] = (struct turn){branch->thread, {search->default_turn_steps, 0}};
    *plan = (struct plan){.turns = search->schedule, .turn_count = count};
}

/* Whether running this thread from this state is new, or cheaper than before. */
static bool visit(struct search *search, uint64_t state, uint32_t thread, uint32_t preemptions)
{
    if (!state)
        return true;
    uint64_t key = objcrt_hash_word(state + thread) | 1;
    struct visit *entry = objcrt_table_find_or_add(&search->visits, (void *)key, sizeof *entry);
    if (entry->preemptions && entry->preemptions <= preemptions + 1)
        return false;
    entry->preemptions = preemptions + 1;
    return true;
}

static void drop(struct search *search, uint32_t preemptions)
{
    if (preemptions < search->fewest_dropped)
        search->fewest_dropped = preemptions;
}

static void add_branch(struct search *search, struct branch branch, uint32_t preemptions)
{
    search->branches[search->branch_count++] = branch;
    if (search->queues[preemptions].first)
        search->branches[search->queues[preemptions].last - 1].next = search->branch_count;
    else
        search->queues[preemptions].first = search->branch_count;
    search->queues[preemptions].last = search->branch_count;
}

static void add_branches(struct search *search, const struct record *record)
{
    uint32_t first_turn = search->kept_turn_count;
    if (record->is_truncated || record->turn_count > MAX_KEPT_TURNS - first_turn)
        drop(search, search->preemptions);
    if (record->turn_count > MAX_KEPT_TURNS - first_turn)
        return;
    memcpy(search->kept_turns + first_turn, record->turns,
           record->turn_count * sizeof(struct turn));
    search->kept_turn_count += record->turn_count;

    for (uint32_t i = 0; i < record->decision_count; i++) {
        const struct decision *decision = &record->decisions[i];
        uint32_t preemptions = search->preemptions + decision->would_preempt;
        struct branch branch = {first_turn, decision->turns_before, decision->so_far, 0, 0};
        for (uint32_t word = 0; word < MAX_THREADS / 64; word++)
            for (uint64_t bits = decision->runnable.words[word]; bits; bits &= bits - 1) {
                branch.thread = 64 * word + (uint32_t)__builtin_ctzll(bits);
                if (branch.thread == decision->chosen)
                    continue;
                if (preemptions == MAX_PREEMPTIONS || search->branch_count == MAX_BRANCHES)
                    drop(search, preemptions);
                else if (visit(search, decision->state, branch.thread, preemptions))
                    add_branch(search, branch, preemptions);
            }
        if (!visit(search, decision->state, decision->chosen, search->preemptions))
            return; /* an earlier run went on from here */
    }
}

/* Sampling. */

static uint64_t random_below(struct search *search, uint64_t bound)
{
    return bound ? random_next(&search->random) % bound : 0;
}

static void plan_sample(struct search *search, struct plan *plan)
{
    *plan = (struct plan){.policy = PRIORITIES, .seed = random_next(&search->random)};
    uint64_t kind = random_below(search, 5), depth = 1 + random_below(search, 3);
    if (kind == 0) {
        plan->policy = RANDOM_WALK;
        plan->switch_odds = 1U << random_below(search, 5);
    } else if (kind <= 2) {
        for (uint64_t i = 0; i < depth; i++)
            plan->demotions[i] = 1 + (uint32_t)random_below(search, search->choices_in_a_run);
    } else {
        for (uint64_t i = 0; i < (depth + 1) / 2; i++)
            plan->delayed_sites[i] = search->sites[random_below(search, search->site_count)];
    }
}

static void note_site(struct search *search, uintptr_t site)
{
    for (uint32_t i = 0; i < search->site_count; i++)
        if (search->sites[i] == site)
            return;
    if (search->site_count < MAX_SITES)
        search->sites[search->site_count++] = site;
    else
        search->sites[random_below(search, MAX_SITES)] = site;
}

bool search_next(struct search *search, struct plan *plan)
{
    bool has_branches = fewest_waiting(search) < MAX_PREEMPTIONS;
    if (search->has_begun && !has_branches && search->fewest_dropped == UINT32_MAX)
        return false;
    bool is_its_turn = search->runs++ < SYSTEMATIC_HEAD_START || !search->was_systematic;
    search->was_systematic = !search->has_begun || (has_branches && is_its_turn);
    if (!search->has_begun)
        *plan = (struct plan){0};
    else if (search->was_systematic)
        plan_branch(search, plan);
    else
        plan_sample(search, plan);
    return true;
}

void search_learn(struct search *search, const struct record *record)
{
    if (search->was_systematic)
        add_branches(search, record);
    /* Only a run with no schedule to follow has a decision for each of its choices. */
    if (!search->has_begun || !search->was_systematic) {
        search->choices_in_a_run = record->decision_count;
        for (uint32_t i = 0; i < record->decision_count; i++)
            if (record->decisions[i].site)
                note_site(search, record->decisions[i].site);
    }
    search->has_begun |= search->was_systematic;
}
