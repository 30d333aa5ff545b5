/* wording.c: a finding as text. A path has a line for each object, and folds collections, __block
 * variables and malloc blocks into the name of the step that passes through them. */
#include "runtime/heap/finding.h"

#include "runtime/heap/history.h"
#include "runtime/heap/places.h"
#include "runtime/platform/platform.h"
#include "runtime/platform/process_memory.h"
#include <objc/objc-internal.h>
#include <objcrt/instances.h>

enum { MOST_CLASSES = 5, MOST_STEPS = 16 };

#define SAY(...) (void)fprintf(report, __VA_ARGS__)

struct tally {
    const char *name;
    size_t count;
};

static int most_first(const void *one, const void *other)
{
    const struct tally *a = one, *b = other;
    return a->count != b->count ? (a->count < b->count ? 1 : -1) : strcmp(a->name, b->name);
}

static void write_tally(FILE *report, const struct reach *reach, const index_vector *leaked)
{
    objcrt_table by_name = {0};
    VECTOR(struct tally) tallies = {0};
    for (size_t i = 0; i < leaked->count; i++) {
        const char *name = reach->nodes[leaked->items[i]].public_name;
        ((struct tally *)objcrt_table_find_or_add(&by_name, name, sizeof(struct tally)))->count++;
    }
    OBJCRT_FOR_EACH_SLOT (struct tally, tally, &by_name)
        vector_push(&tallies, *tally);
    if (tallies.count)
        qsort(tallies.items, tallies.count, sizeof *tallies.items, most_first);
    size_t left = leaked->count;
    for (size_t i = 0; i < tallies.count && i < MOST_CLASSES; left -= tallies.items[i++].count) {
        SAY("%s%zu ", i ? ", " : "", tallies.items[i].count);
        write_escaped(report, tallies.items[i].name);
    }
    if (left)
        SAY(" and %zu more", left);
    objcrt_table_destroy(&by_name);
    vector_clear(&tallies);
}

static bool spell(const objcrt_node *node, char text[OBJCRT_VALUE_TEXT_SIZE])
{
    bool is_object = node->kind == OBJCRT_NODE_OBJECT || node->kind == OBJCRT_NODE_TAGGED;
    return is_object && heap_spell(node->address, text);
}

static void write_root(FILE *report, const objcrt_node *node)
{
    if (node->kind == OBJCRT_NODE_OWNER) {
        SAY(node->class_name ? "the associations of " : "the associations of a constant");
        write_escaped(report, node->class_name ? node->class_name : "");
    } else if (node->is_built_in) {
        SAY("Foundation");
    } else {
        SAY("the static variable ");
        write_place(report, PLACE_VARIABLE, node->address, 0);
    }
}

static void write_node(FILE *report, const objcrt_node *node, size_t callers_shown)
{
    char value[OBJCRT_VALUE_TEXT_SIZE];
    if (node_is_root(node)) {
        write_root(report, node);
    } else if (node->kind == OBJCRT_NODE_BLOCK && !node->is_built_in) {
        SAY("the block at ");
        write_place(report, PLACE_BLOCK, node->invoke, 0);
    } else {
        write_escaped(report, node->public_name ? node->public_name : "memory");
        SAY(" ");
        if (spell(node, value))
            write_escaped(report, value);
        else
            SAY("%p", node->address);
        struct callers callers = origin_of(node->address).callers;
        memset(&callers.at[callers_shown], 0, (CALLERS_KEPT - callers_shown) * sizeof *callers.at);
        if (node->generation && callers.at[0]) {
            SAY(", made ");
            write_callers(report, &callers, "      ");
        }
    }
}

static void write_key(FILE *report, const struct reach *reach, const objcrt_edge *value)
{
    char text[OBJCRT_VALUE_TEXT_SIZE];
    const char *name = "a key";
    for (const objcrt_edge *key = value; key-- > reach->edges && key->from >= value->from;) {
        if (key->from != value->from)
            continue; /* of a block that the key holds */
        if (edge_has_role(key, "key") && key->reference.place == value->reference.place &&
            key->to != OBJCRT_NO_NODE)
            name = spell(&reach->nodes[key->to], text) ? text : reach->nodes[key->to].public_name;
        break;
    }
    SAY("[");
    write_escaped(report, name);
    SAY("]");
}

static void note_if_variable(const struct segment *segment, void *context)
{
    const void **address = context;
    if (segment->is_writable && extent_holds(segment->extent, *address))
        *address = NULL;
}

/* A pointer in a variable may look like a short string. */
static bool is_in_variables(const void *address)
{
    platform_each_segment(note_if_variable, (void *)&address);
    return !address;
}

/* A key is often a string, or else the address of a variable. */
static void write_association_key(FILE *report, const objcrt_reference *reference)
{
    enum { SHORTEST_TEXT = 2 };
    char text[OBJCRT_VALUE_TEXT_SIZE] = "";
    platform_read(text, (void *)reference->place, sizeof text - 1);
    size_t length = 0;
    while (text[length] >= ' ' && text[length] <= '~')
        length++;
    if (reference->name)
        write_escaped(report, reference->name);
    else if (length >= SHORTEST_TEXT && !text[length] && !is_in_variables((void *)reference->place))
        SAY("\"%s\"", text);
    else
        write_place(report, PLACE_VARIABLE, (void *)reference->place, 0);
}

static void write_edge(FILE *report, const struct reach *reach, const objcrt_edge *edge)
{
    const objcrt_node *source = &reach->nodes[edge->from];
    const objcrt_reference *reference = &edge->reference;
    if (source->kind == OBJCRT_NODE_BLOCK && edge->kind == OBJCRT_EDGE_CAPTURE) {
        if (source->is_built_in)
            SAY("capture");
        else
            write_place(report, PLACE_CAPTURE, source->invoke, reference->place);
    } else if (edge_has_role(edge, "element")) {
        SAY("[%zu]", (size_t)reference->place);
    } else if (edge_has_role(edge, "value")) {
        write_key(report, reach, edge);
    } else if (edge->kind == OBJCRT_EDGE_ASSOCIATION) {
        SAY("association ");
        write_association_key(report, reference);
    } else if (reference->name) {
        write_escaped(report, reference->name);
        if (edge->kind == OBJCRT_EDGE_IVAR && reference->place)
            SAY("[%zu]", (size_t)reference->place);
    }
}

static bool is_folded(const struct reach *reach, const struct finding *finding, size_t step)
{
    if (step + 1 == finding->path.count)
        return false;
    const objcrt_edge *next = &reach->edges[finding->path.items[step + 1]];
    objcrt_node_kind kind = reach->nodes[next->from].kind;
    return kind == OBJCRT_NODE_MEMORY || kind == OBJCRT_NODE_BYREF ||
           edge_has_role(next, "element") || edge_has_role(next, "value");
}

static void write_path(FILE *report, const struct reach *reach, const struct finding *finding)
{
    SAY("\n  ");
    write_node(report, &reach->nodes[finding->start], CALLERS_KEPT);
    size_t step = 0;
    for (size_t lines = 0; step < finding->path.count && lines < MOST_STEPS; lines++) {
        SAY("\n  --");
        long start_of_name = ftell(report);
        const objcrt_edge *edge;
        bool is_guess = false;
        do {
            edge = &reach->edges[finding->path.items[step]];
            write_edge(report, reach, edge);
            /* A variable that points straight at an object leaves little doubt. */
            is_guess |= edge->is_guess && !node_is_root(&reach->nodes[edge->from]);
        } while (is_folded(reach, finding, step++));
        bool is_named = ftell(report) > start_of_name;
        if (is_guess)
            SAY(is_named ? " (conservative scan)" : "(conservative scan)");
        SAY(is_named || is_guess ? "--> " : "> ");
        if (edge->to == finding->start) {
            SAY("the same ");
            write_escaped(report, reach->nodes[edge->to].public_name);
        } else {
            write_node(report, &reach->nodes[edge->to],
                       step == finding->path.count ? CALLERS_KEPT : 1);
        }
    }
    if (step < finding->path.count)
        SAY("\n  and %zu more steps", finding->path.count - step);
}

static bool is_pointed_at(const struct reach *reach, size_t node)
{
    for (size_t i = 0; i < reach->edge_count; i++)
        if (reach->edges[i].to == node && reach->edges[i].is_guess)
            return true;
    return false;
}

char *finding_text(const struct finding *finding, const struct reach *reach)
{
    char *text;
    size_t length;
    FILE *report = report_open(&text, &length);
    const objcrt_node *start = &reach->nodes[finding->start];
    static const char *const openings[] = {[FOUND_CYCLE] = "A retain cycle leaks ",
                                           [FOUND_UNRELEASED] = "A missing release leaks ",
                                           [FOUND_KEPT] = "Nothing but ",
                                           [FOUND_GROWING] = "Each run adds "};
    SAY("%s", finding->kind == FOUND_UNRELEASED && start->awaits_members
                  ? "A missing dispatch_group_leave leaks "
                  : openings[finding->kind]);
    if (finding->kind == FOUND_KEPT)
        SAY("%s holds ", start->keeper);
    write_tally(report, reach, &finding->leaked);
    if (finding->kind == FOUND_GROWING) {
        SAY(" to what is held by ");
        if (start->keeper)
            SAY("%s", start->keeper);
        else
            write_root(report, start);
    }
    if (finding->occurrences > 1)
        SAY(". It happened %zu times, such as", finding->occurrences);
    SAY(":");
    write_path(report, reach, finding);
    if (finding->kind == FOUND_UNRELEASED && !start->awaits_members)
        SAY("\n  %s to it, but its retain count is %zu.",
            is_pointed_at(reach, finding->start) ? "Only unretained pointers lead"
                                                 : "Nothing points",
            start->retain_count);
    (void)fclose(report);
    return text;
}
