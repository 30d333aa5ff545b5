/* variables.h: the objects that a program holds, as a test holds them in strong variables.
 *
 * Only the main thread uses them. In code, variable N is written as the byte 1, N, and the byte 2.
 */
#ifndef FUZZER_VARIABLES_H
#define FUZZER_VARIABLES_H

#include "fuzzer/catalog.h"
#include "fuzzer/words.h"

#define VARIABLE_CODE "\1%u\2"

struct variable {
    id object;
    unsigned number;
    uint64_t tag;                    /* the same in every run of a like program */
    const struct operation *origin;  /* null for a stand-in */
    const struct recipe *block_type; /* null for anything but a block */
    bool must_outlive;               /* something points to it, and was declared not to retain it */
};

/* A number that no other variable of this program has. */
unsigned variable_number(void);

bool variables_have_room(void);

/* Takes over the reference. `declared` is the type that the code gave it as. */
void variable_add(unsigned number, id object, const struct recipe *declared, struct site site);

bool variable_fits(const struct variable *variable, struct recipe *recipe);

/* Null if there is none. */
const struct variable *variable_at_random(void);
struct variable *variable_of(id object);

/* One that fits the recipe and is not `excluded`, or null. */
const struct variable *variable_pick(struct recipe *recipe, struct site site, id excluded);

/* Makes the object last until all others have gone. It is then in a variable, or this is false. */
bool variable_must_outlive(id object);

void variable_drop_one(struct site site);
void variables_drop_all(bool even_those_that_must_outlive);

/* The class that a recipe names; Nil if there is none. */
Class class_of_recipe(struct recipe *recipe);
Protocol *protocol_of_label(struct label *label);
bool is_kind_of(Class cls, Class ancestor);

#endif
