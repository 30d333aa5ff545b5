/* findings.c: which objects have leaked, gathered by cause. */
#include "runtime/heap/finding.h"

#include "runtime/heap/history.h"

struct judge {
    const objcrt_leak_search *search;
    objcrt_heap *heap;
    struct reach reach;
    VECTOR(struct finding) findings;
    objcrt_table by_cause; /* the index of a finding, plus one */
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
    return objcrt_hash_word(hash + objcrt_hash_word(word + 1));
}

static uint64_t hash_name(const char *name)
{
    return name ? objcrt_hash_text(name, strlen(name)) : 0;
}

static uint64_t hash_type(const objcrt_node *node)
{
    return mix(hash_name(node->class_name), (uintptr_t)node->invoke);
}

/* Objects of one type that one line made. It is a table's key, and so never null. */
static const void *birth_key(const objcrt_node *node)
{
    return (void *)(mix(hash_type(node), (uintptr_t)origin_of(node->address).callers.at[0]) | 1);
}

/* Neither the length of a chain, nor an index, nor where a loop is entered changes the cause. */
static uint64_t cause_of(const struct reach *reach, const struct finding *finding)
{
    const objcrt_node *start = &reach->nodes[finding->start];
    /* Only its line tells one cycle of Foundation's collections from another. */
    bool is_anonymous = finding->kind == FOUND_CYCLE && start->is_built_in;
    uint64_t cause = finding->kind == FOUND_UNRELEASED || is_anonymous ? (uintptr_t)birth_key(start)
                     : node_is_root(start)                             ? (uintptr_t)start->address
                                                                       : 0;
    objcrt_table steps = {0};
    for (size_t i = 0; i < finding->path.count; i++) {
        const objcrt_edge *edge = &reach->edges[finding->path.items[i]];
        const objcrt_node *source = &reach->nodes[edge->from];
        uint64_t step = mix(hash_type(source), hash_name(edge->reference.name));
        if (source->keeper)
            step = (uintptr_t)birth_key(source);
        if (source->kind != OBJCRT_NODE_MEMORY && !objcrt_map_get(&steps, (void *)(step | 1))) {
            objcrt_map_set(&steps, (void *)(step | 1), &steps);
            cause += step;
        }
    }
    objcrt_table_destroy(&steps);
    return mix(cause, finding->kind) | 1;
}

/* Takes over the path, and gives the finding that the occurrence's objects are to be added to. */
static size_t add_occurrence(struct judge *judge, struct finding finding)
{
    finding.cause = cause_of(&judge->reach, &finding);
    if (objcrt_map_get(&judge->by_cause, (void *)finding.cause)) {
        vector_clear(&finding.path);
    } else {
        vector_push(&judge->findings, finding);
        objcrt_map_set(&judge->by_cause, (void *)finding.cause, (void *)judge->findings.count);
    }
    size_t index = (size_t)objcrt_map_get(&judge->by_cause, (void *)finding.cause) - 1;
    judge->findings.items[index].occurrences++;
    return index;
}

/* The path that ends with an edge, or is only the node if there is no edge. */
static struct finding finding_by_path(const struct reach *reach, finding_kind kind, size_t node,
                                      size_t last_edge)
{
    struct finding finding = {.kind = kind, .start = node};
    for (size_t edge = last_edge; edge != OBJCRT_NO_NODE; edge = reach->of[finding.start].arrival) {
        vector_push(&finding.path, edge);
        finding.start = reach->edges[edge].from;
    }
    for (size_t *low = finding.path.items, left = finding.path.count; left > 1; low++, left -= 2) {
        size_t first = *low;
        *low = low[left - 1];
        low[left - 1] = first;
    }
    return finding;
}

static bool is_users_object(const objcrt_node *node)
{
    return node->kind == OBJCRT_NODE_OBJECT && !node->is_built_in;
}

/* Of two runs, only the earlier is counted. */
static bool is_counted(const struct judge *judge, const objcrt_node *node)
{
    unsigned first = judge->search->first_generation;
    objcrt_judgement judgement = judge->search->judgement;
    return node_is_mortal(node) && node->generation >= first &&
           judgement != OBJCRT_JUDGE_VARIABLES &&
           (judgement != OBJCRT_JUDGE_TWO_RUNS || node->generation == first);
}

/* What no root reaches. */

/* Lists the unreached nodes so that the last is in a group which no other leads to (Kosaraju). */
static index_vector in_order_of_finishing(const struct reach *reach)
{
    index_vector finished = {0}, stack = {0};
    size_t *followed = checked_calloc(reach->count * sizeof *followed); /* edges, plus one */
    for (size_t first = 0; first < reach->count; first++) {
        if (reach->of[first].kind != UNREACHED || followed[first])
            continue;
        followed[first] = 1;
        vector_push(&stack, first);
        while (stack.count) {
            size_t node = stack.items[stack.count - 1];
            size_t at = reach->outgoing.first[node] + followed[node]++ - 1;
            if (at == reach->outgoing.first[node + 1]) {
                vector_push(&finished, node);
                stack.count--;
                continue;
            }
            size_t target = reach->edges[reach->outgoing.edges[at]].to;
            if (reach->of[target].kind == UNREACHED && !followed[target]) {
                followed[target] = 1;
                vector_push(&stack, target);
            }
        }
    }
    free(followed);
    vector_clear(&stack);
    return finished;
}

/* A reader knows a cycle best by the oldest object of their own. */
static uint64_t rank_as_start(const objcrt_node *node)
{
    if (!node_is_mortal(node))
        return UINT64_MAX;
    return origin_of(node->address).serial + (is_users_object(node) ? 0 : UINT64_MAX / 2);
}

static size_t best_of_group(const struct reach *reach, size_t member, bool *is_grouped)
{
    index_vector group = {0};
    size_t best = member;
    is_grouped[member] = true;
    vector_push(&group, member);
    for (size_t i = 0; i < group.count; i++) {
        if (rank_as_start(&reach->nodes[group.items[i]]) < rank_as_start(&reach->nodes[best]))
            best = group.items[i];
        FOR_EACH_EDGE (edge, &reach->incoming, group.items[i]) {
            size_t source = reach->edges[edge].from;
            if (reach->of[source].kind == UNREACHED && !is_grouped[source]) {
                is_grouped[source] = true;
                vector_push(&group, source);
            }
        }
    }
    vector_clear(&group);
    return best;
}

static size_t closing_edge(const struct reach *reach, size_t first)
{
    for (size_t i = first; i < reach->order.count; i++) {
        FOR_EACH_EDGE (edge, &reach->outgoing, reach->order.items[i])
            if (reach->edges[edge].to == reach->order.items[first])
                return edge;
    }
    return OBJCRT_NO_NODE;
}

static void find_unreached(struct judge *judge)
{
    struct reach *reach = &judge->reach;
    index_vector finished = in_order_of_finishing(reach);
    bool *is_grouped = checked_calloc(reach->count);
    while (finished.count) {
        size_t member = finished.items[--finished.count], first = reach->order.count;
        if (reach->of[member].kind != UNREACHED)
            continue;
        size_t start = best_of_group(reach, member, is_grouped);
        if (reach->nodes[start].kind == OBJCRT_NODE_MEMORY)
            continue; /* only a doubtful edge leads to it */
        reach_from_leak(reach, start);
        if (!is_counted(judge, &reach->nodes[start]))
            continue;
        size_t edge = closing_edge(reach, first);
        finding_kind kind = edge == OBJCRT_NO_NODE ? FOUND_UNRELEASED : FOUND_CYCLE;
        size_t index = add_occurrence(judge, finding_by_path(reach, kind, start, edge));
        for (size_t i = first; i < reach->order.count; i++)
            if (node_is_mortal(&reach->nodes[reach->order.items[i]]))
                vector_push(&judge->findings.items[index].leaked, reach->order.items[i]);
    }
    free(is_grouped);
    vector_clear(&finished);
}

/* What a root should have let go of. */

static bool is_held_and_young(const struct reach *reach, size_t node)
{
    return (reach->of[node].kind == BY_VARIABLE || reach->of[node].kind == BY_KEEPER) &&
           node_is_mortal(&reach->nodes[node]) &&
           reach->nodes[node].generation >= reach->first_generation;
}

static bool *select_kept(const struct reach *reach)
{
    bool *is_selected = checked_calloc(reach->count);
    for (size_t i = 0; i < reach->count; i++)
        is_selected[i] = reach->of[i].kind == BY_KEEPER && is_users_object(&reach->nodes[i]);
    return is_selected;
}

static bool *select_growing(const struct reach *reach, bool includes_keepers)
{
    bool *is_selected = checked_calloc(reach->count);
    objcrt_table from_later_run = {0};
    for (size_t i = 0; i < reach->count; i++)
        if (is_held_and_young(reach, i) && reach->nodes[i].generation > reach->first_generation)
            objcrt_map_set(&from_later_run, birth_key(&reach->nodes[i]), is_selected);
    for (size_t i = 0; i < reach->count; i++)
        is_selected[i] = is_held_and_young(reach, i) &&
                         (includes_keepers || reach->of[i].kind != BY_KEEPER) &&
                         reach->nodes[i].generation == reach->first_generation &&
                         objcrt_map_get(&from_later_run, birth_key(&reach->nodes[i]));
    objcrt_table_destroy(&from_later_run);
    return is_selected;
}

/* Takes over the selection. An occurrence is all of it that hangs from one older holder, or from
 * one timer or observer. It is shown by the path to its first object of a user's class. */
static void find_held(struct judge *judge, finding_kind kind, bool *is_selected)
{
    const struct reach *reach = &judge->reach;
    struct {
        size_t anchor, shown,
            finding; /* the last two are an anchor's, and one more than an index */
    } *of = checked_calloc(reach->count * sizeof *of);
    for (size_t i = 0; i < reach->order.count; i++) {
        size_t node = reach->order.items[i], holder = reach->of[node].holder;
        bool is_below = holder != node && (is_held_and_young(reach, holder) ||
                                           reach->nodes[holder].kind == OBJCRT_NODE_BYREF);
        size_t anchor = of[node].anchor = is_below ? of[holder].anchor : holder;
        if (is_selected[node] &&
            (!of[anchor].shown || (is_users_object(&reach->nodes[node]) &&
                                   !is_users_object(&reach->nodes[of[anchor].shown - 1]))))
            of[anchor].shown = node + 1;
    }
    for (size_t node = 0; node < reach->count; node++) {
        if (!is_selected[node])
            continue;
        size_t anchor = of[node].anchor, shown = of[anchor].shown - 1;
        if (!of[anchor].finding)
            of[anchor].finding =
                1 + add_occurrence(judge,
                                   finding_by_path(reach, kind, shown, reach->of[shown].arrival));
        vector_push(&judge->findings.items[of[anchor].finding - 1].leaked, node);
    }
    free(of);
    free(is_selected);
}

static bool has_users_survivors(const struct reach *reach)
{
    for (size_t i = 0; i < reach->count; i++) {
        const objcrt_node *node = &reach->nodes[i];
        if (node_is_mortal(node) && node->generation >= reach->first_generation &&
            reach->of[i].kind != BY_LEAK && origin_of(node->address).callers.at[0])
            return true;
    }
    return false;
}

static uint64_t birth_of(const struct finding *finding, const struct reach *reach)
{
    return origin_of(reach->nodes[finding->leaked.items[0]].address).serial;
}

static int compare_births(const void *one, const void *other, void *reach)
{
    uint64_t a = birth_of(one, reach), b = birth_of(other, reach);
    return (a > b) - (a < b);
}

static void judge_heap(struct judge *judge, const objcrt_leak_search *search)
{
    *judge = (struct judge){.search = search, .heap = objcrt_heap_new(NULL)};
    objcrt_heap_add_instances(judge->heap);
    objcrt_heap_add_associations(judge->heap);
    objcrt_heap_add_guesses(judge->heap, false, NULL, 0);
    reach_from_roots(&judge->reach, judge->heap, search);
    find_unreached(judge);
    if (search->judgement == OBJCRT_JUDGE_PROGRAM)
        find_held(judge, FOUND_KEPT, select_kept(&judge->reach));
    else if (search->judgement != OBJCRT_JUDGE_FIRST_RUN)
        find_held(judge, FOUND_GROWING,
                  select_growing(&judge->reach, search->judgement == OBJCRT_JUDGE_TWO_RUNS));
}

/* Leaves only the table of causes. */
static void judge_finish(struct judge *judge)
{
    for (size_t i = 0; i < judge->findings.count; i++) {
        vector_clear(&judge->findings.items[i].path);
        vector_clear(&judge->findings.items[i].leaked);
    }
    vector_clear(&judge->findings);
    reach_destroy(&judge->reach);
    objcrt_heap_free(judge->heap);
}

bool objcrt_find_leaks(const objcrt_leak_search *search, objcrt_leak_callback report, void *context)
{
    struct judge judge;
    judge_heap(&judge, search);
    /* A thread that woke during the scan may have made a holder too late to be seen. */
    objcrt_table first_causes = {0};
    if (judge.findings.count && judge.heap->has_other_threads) {
        first_causes = judge.by_cause;
        judge_finish(&judge);
        judge_heap(&judge, search);
    }
    bool has_survivors = has_users_survivors(&judge.reach);
    if (judge.findings.count) /* so that the order does not depend on addresses */
        qsort_r(judge.findings.items, judge.findings.count, sizeof *judge.findings.items,
                compare_births, &judge.reach);

    for (size_t i = 0; i < judge.findings.count; i++) {
        const struct finding *finding = &judge.findings.items[i];
        if (first_causes.count && !objcrt_map_get(&first_causes, (void *)finding->cause))
            continue;
        char *text = finding_text(finding, &judge.reach);
        report(text, finding->cause, context);
        free(text);
    }
    judge_finish(&judge);
    objcrt_table_destroy(&judge.by_cause);
    objcrt_table_destroy(&first_causes);
    return has_survivors;
}
