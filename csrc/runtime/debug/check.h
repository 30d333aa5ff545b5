/* check.h: what the parts of objcrt_check share.
 *
 * Each structure is examined under its own lock, and compared only with what that lock keeps still.
 * Problems are gathered as text, and reported once all locks are released. */
#ifndef RUNTIME_CHECK_H
#define RUNTIME_CHECK_H

#include "runtime/classes/class.h"

struct problem {
    char *text;
    const void *unless_static; /* it is no problem if this address lies in an image */
};

struct checker {
    VECTOR(struct problem) problems;
    objcrt_table classes; /* a map: every realized class and metaclass, to itself */
};

void check_report(struct checker *checker, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));

/* Fills in `classes`. Returns false if the tree is too broken to search. */
bool check_classes(struct checker *checker);

/* Whether this is a realized class, even one that is newer than `classes`. */
bool check_knows_class(struct checker *checker, Class cls);

void check_memory(struct checker *checker);

#endif
