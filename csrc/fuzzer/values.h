/* values.h: making the arguments of a call from an operation's words, and making the call.
 *
 * Whatever is made is also written as code, if a replay narrates. So that one decision governs
 * both, there is no other description of what a program does. */
#ifndef FUZZER_VALUES_H
#define FUZZER_VALUES_H

#include "fuzzer/catalog.h"
#include "fuzzer/words.h"
#include <stdio.h>

enum { MOST_TEMPORARIES = 48, MOST_BLOCKS = 8, FRAME_SIZE = 512, SCRATCH_SIZE = 1024 };

/* What lasts for one statement. */
struct statement {
    FILE *code; /* null unless narrating */
    char *text;
    size_t text_length;
    unsigned depth;     /* of objects made for the sake of others */
    bool is_private;    /* a callback's result, which uses no variables and makes no callbacks */
    bool used_variable; /* since the current argument began */
    id receiver;
    size_t buffer_length, scratch_used, temporary_count, block_count;
    id temporaries[MOST_TEMPORARIES];
    struct our_block *blocks[MOST_BLOCKS];
    _Alignas(16) char scratch[SCRATCH_SIZE];
};

#define SAY(statement, ...)                                                                        \
    ((statement)->code ? (void)fprintf((statement)->code, __VA_ARGS__) : (void)0)

void statement_begin(struct statement *statement, unsigned depth, bool is_private);

/* What a call's statement begins with; see pyobjrt/fuzzing/reproducer.py. */
static inline void say_ownership(struct statement *statement, const struct call *call)
{
    SAY(statement, call->result_is_owned && !call->result->cast[0] ? "+" : "=");
}

/* The code so far; empty unless narrating. */
const char *statement_text(struct statement *statement);

/* Releases its temporaries, and ends the scope of its blocks. */
void statement_end(struct statement *statement);

/* Takes over the reference. False if the object is nil, or there is no room. */
bool statement_own(struct statement *statement, id object);

/* Returns false if no such value can be made now. */
bool make_value(struct statement *statement, struct recipe *recipe, struct site site, void *value);

/* literals.c: the forms that are plain data. */
bool make_literal(struct statement *statement, struct recipe *recipe, struct site site,
                  void *value);

/* invocation.c */
struct invocation {
    struct call *call;
    void *arguments[MOST_ARGUMENTS];
    _Alignas(16) char frame[FRAME_SIZE];
};

bool invocation_prepare(struct invocation *invocation, struct statement *statement,
                        struct call *call, struct site site);

/* Gives the result with a reference, if it is an object. It may throw. */
id invocation_perform(struct invocation *invocation);

/* Makes a call as a statement of its own. If it is `kept`, gives the variable of its result. */
struct made {
    id object;
    unsigned number;
};
struct made call_as_statement(struct call *call, struct site site, unsigned depth, bool is_kept);

#endif
