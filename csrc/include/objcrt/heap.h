/* heap.h: the graph of live objects, and what it says about leaks.
 *
 * The graph has two kinds of edge. Exact ones come from layouts and from Foundation. A guessed one
 * is a word that merely looks like a pointer: in a static variable, a stack, an untyped ivar or a
 * malloc block. A word is taken for a reference only if exact edges leave some of its target's
 * retain count unexplained, so a stale pointer can hide a missing release, but never a cycle.
 *
 * Other threads may run meanwhile. That is safe, but the graph is exact only while they are idle.
 */
#ifndef OBJCRT_HEAP_H
#define OBJCRT_HEAP_H

#include <objcrt/references.h>

/* Finding leaks. Each object is judged by the generation of its birth (see instances.h). */

typedef enum {
    /* Reports what no root reaches, and what only a repeating timer or an observer holds. */
    OBJCRT_JUDGE_PROGRAM,
    /* Reports only what no root reaches. */
    OBJCRT_JUDGE_FIRST_RUN,
    /* The same code has run in the first generation and in the next. It also reports a root that
     * has gathered objects from both. */
    OBJCRT_JUDGE_TWO_RUNS,
    /* Of those, reports only what a variable has gathered, which may be a cache with a bound. */
    OBJCRT_JUDGE_VARIABLES,
} objcrt_judgement;

typedef struct {
    objcrt_judgement judgement;
    unsigned first_generation; /* older objects are never reported */
    Class harness;             /* its instances, and what they hold, are not reported; may be Nil */
} objcrt_leak_search;

/* `cause` is the same, within one process, for leaks that one fix would end. */
typedef void (*objcrt_leak_callback)(const char *text, uint64_t cause, void *context);

/* Reports once for each cause. Returns whether other objects that users' code made have survived,
 * and so whether two more runs could show more. */
OBJCRT_EXPORT bool objcrt_find_leaks(const objcrt_leak_search *search, objcrt_leak_callback report,
                                     void *context);

/* From now on, notes where each object is made. OBJC_DEBUG_LEAKS and OBJC_DEBUG_HISTORY call it.
 * It goes on until each call has been matched by one of the second. */
OBJCRT_EXPORT void objcrt_record_origins(void);
OBJCRT_EXPORT void objcrt_stop_recording_origins(void);

/* The innermost return address outside our libraries and the system's: in the calling thread, and
 * in the one that made an object while origins were recorded. Null if there is none. */
OBJCRT_EXPORT const void *objcrt_users_caller(void);
OBJCRT_EXPORT const void *objcrt_made_at(const void *object);

/* Returns whether OBJC_DEBUG_LEAKS is on. If so, looking for leaks is now the caller's job, and
 * nothing is reported at exit. */
OBJCRT_EXPORT bool objcrt_take_over_leak_check(void);

/* Reading the graph. */

typedef enum {
    OBJCRT_NODE_OBJECT,
    OBJCRT_NODE_BLOCK,
    OBJCRT_NODE_BYREF,
    OBJCRT_NODE_CLASS,
    OBJCRT_NODE_TAGGED,
    OBJCRT_NODE_MEMORY, /* a malloc block */
    /* The rest are roots. */
    OBJCRT_NODE_STATIC,  /* one word of an image's variables */
    OBJCRT_NODE_OWNER,   /* a class or constant that has associations */
    OBJCRT_NODE_THREAD,  /* a stack, its pools and its thread-local storage */
    OBJCRT_NODE_METHODS, /* the blocks that serve as IMPs */
} objcrt_node_kind;

typedef struct {
    const void *address;
    objcrt_node_kind kind;
    const char *class_name;
    const char *public_name; /* of its first class whose name is not private */
    size_t retain_count;     /* zero if it has none, or is dying */
    size_t explained_count;  /* by exact edges, and by the host */
    size_t size;
    const void *invoke;  /* of a block */
    const char *keeper;  /* of a repeating timer or an observer: words for what keeps it */
    unsigned generation; /* zero outside the registry */
    bool is_built_in;    /* its class, or its image, is not a user's */
    bool counts_itself;  /* so its retain count says nothing */
    bool is_cache;       /* Foundation may drop what it holds */
    bool awaits_members; /* a dispatch group that was released, and now counts them as one holder */
    void *host_note;
} objcrt_node;

typedef enum {
    OBJCRT_EDGE_IVAR,
    OBJCRT_EDGE_CAPTURE,
    OBJCRT_EDGE_COLLECTION,
    OBJCRT_EDGE_ASSOCIATION,
    OBJCRT_EDGE_WORD, /* of a root or a malloc block, or of an object outside its ivars */
} objcrt_edge_kind;

#define OBJCRT_NO_NODE SIZE_MAX

typedef struct {
    size_t from, to; /* indexes of nodes; `to` is set by objcrt_heap_add_guesses */
    objcrt_edge_kind kind;
    bool is_guess;
    objcrt_reference reference;
    bool is_doubtful; /* a guess at a word that is declared not to own its target */
} objcrt_edge;

typedef struct objcrt_heap objcrt_heap;

/* `note`, if any, sees each live object and block while it cannot be freed. It may add to the
 * node's explained_count and set its host_note, and must keep to the rules of a visitor
 * (references.h). */
OBJCRT_EXPORT objcrt_heap *objcrt_heap_new(void (*note)(objcrt_node *node));
OBJCRT_EXPORT void objcrt_heap_free(objcrt_heap *heap);

/* These add nodes with their exact edges. The second takes any address, and returns whether a
 * registered object was there. The third is for one that the caller keeps alive. */
OBJCRT_EXPORT void objcrt_heap_add_instances(objcrt_heap *heap);
OBJCRT_EXPORT bool objcrt_heap_add_instance(objcrt_heap *heap, const void *address);
OBJCRT_EXPORT void objcrt_heap_add_unregistered(objcrt_heap *heap, id object);

/* These come last, once each and in this order. The second needs all the instances. It adds the
 * roots too: a host's stacks and its own variables are left out. */
OBJCRT_EXPORT void objcrt_heap_add_associations(objcrt_heap *heap);
/* Given suspects, it scans no memory if known references explain the count of each. */
OBJCRT_EXPORT void objcrt_heap_add_guesses(objcrt_heap *heap, bool is_for_host,
                                           const void *const *suspects, size_t suspect_count);

OBJCRT_EXPORT const objcrt_node *objcrt_heap_nodes(const objcrt_heap *heap, size_t *count);
OBJCRT_EXPORT const objcrt_edge *objcrt_heap_edges(const objcrt_heap *heap, size_t *count);

/* What Foundation tells the runtime. */

enum { OBJCRT_VALUE_TEXT_SIZE = 64 };

/* The name of a table's reference to a value whose weak key has died. It goes when the table grows.
 */
#define OBJCRT_ORPHANED_VALUE "value of a dead key"

typedef struct {
    void (*each_reference)(id object, objcrt_reference_callback visit, void *context);
    /* For a node's `keeper`. It sends no message. */
    const char *(*keeper)(id object);
    /* For a node's `awaits_members`, given a dying object. It sends no message. */
    bool (*awaits_members)(id object);
    /* Spells a built-in string or number as a literal, and returns false for anything else, of
     * which it reads only the isa. It sends no message, and may be called from a visitor. */
    bool (*spell)(id object, char text[OBJCRT_VALUE_TEXT_SIZE]);
} objcrt_heap_helpers;

OBJCRT_EXPORT void objcrt_set_heap_helpers(const objcrt_heap_helpers *helpers);

#endif
