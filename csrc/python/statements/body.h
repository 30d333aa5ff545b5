/* body.h: all that a class, category or protocol statement declares.
 *
 * A statement's namespace is first read into a body, which finds every mistake in it. Only then is
 * anything put into the runtime, so a refused statement changes nothing. */
#ifndef PYOBJRT_STATEMENTS_BODY_H
#define PYOBJRT_STATEMENTS_BODY_H

#include "python/attributes/descriptors.h"

#include <objcrt/signature.h>
#include <objcrt/table.h>

struct body_method {
    SEL selector;
    const objcrt_signature *signature;
    bool is_class_method, is_optional;
    bool keeps_name;                 /* the name goes on standing for a Python property */
    PyObject *name;                  /* in the class body */
    PyObject *function;              /* null for an accessor */
    StorageDeclaration *declaration; /* of an accessor */
};

struct body {
    const char *name;
    Class inherits;      /* where overridden methods are found; Nil for a protocol */
    SEL category;        /* its name, if this is one */
    bool takes_all;      /* every function is a method */
    PyObject *items;     /* a private list of (name, value), which keeps all the below alive */
    PyObject *stand_ins; /* null, or a list of the functions made for decorated members */
    Protocol **protocols;
    size_t adopted_count, protocol_count; /* the inherited protocols follow the adopted ones */
    struct body_method *methods;
    size_t method_count;
    objcrt_table by_selector[2]; /* into `methods`: the instance side, and the class side */
};

int body_read(struct body *body, PyObject *namespace, PyObject *protocols);
void body_clear(struct body *body);

#endif
