/* catalog.h: the calls that may be made, and a recipe for each argument.
 *
 * pyobjrt/fuzzing/catalog_file.py writes it. It is read before the first fork, and afterwards only
 * its caches change. */
#ifndef FUZZER_CATALOG_H
#define FUZZER_CATALOG_H

#include <objcrt/signature.h>

enum { MOST_ARGUMENTS = 16 };

enum form {
    FORM_NOTHING, /* a value that the code gives, and that is ignored */
    FORM_ZERO,
    FORM_INTEGER,
    FORM_REAL,
    FORM_LABEL,   /* one of its labels, whose values are numbers */
    FORM_OPTIONS, /* none, one or two of them */
    FORM_CLASS,   /* these three are labels whose values are names */
    FORM_SELECTOR,
    FORM_PROTOCOL,
    FORM_STRUCT,
    FORM_C_STRING,
    FORM_BUFFER,
    FORM_LENGTH, /* of the last of those two */
    FORM_OUT,    /* the address of a variable of its part's type */
    FORM_BLOCK,  /* its call is its answer */
    FORM_OBJECT, /* a variable of its class and its labels' protocols, or else one of its parts */
    FORM_STRING,
    FORM_NUMBER,
    FORM_DATA, /* bytes that need not be text */
    FORM_ARRAY,
    FORM_DICTIONARY,
    FORM_QUEUE,
    FORM_STAND_IN, /* its calls are its methods */
    FORM_MADE,     /* by one of its calls */
};

struct label {
    const char *code, *name;
    uint64_t value; /* a number, or the cache of a class, selector or protocol */
};

struct recipe {
    enum form form;
    const objcrt_type *type;
    const char *class_name, *spelling, *cast;
    bool is_nullable, is_key;
    bool is_untyped; /* it takes any object, and so is a value to carry and not a collaborator */
    size_t part_count, call_count, label_count;
    struct recipe **parts;
    struct call **calls;
    struct label *labels;
    Class cls; /* a cache */
    Class last_fit, last_misfit;
};

enum action { SEND, INITIALIZE, INVOKE, ANSWER, DROP, POP_POOL, WAIT };

struct call {
    enum action action;
    const char *selector_name, *parameter_names;
    const objcrt_signature *signature;
    bool is_operation, result_is_owned;
    bool is_awaited;       /* the work that it starts ends before the next call */
    size_t kept_arguments; /* a bit for each that it is declared to keep without retaining it */
    struct recipe *result;
    size_t argument_count, text_count;
    struct recipe **arguments; /* the receiver first */
    const char **texts;        /* the code before each argument, and after the last */
    SEL selector;              /* these two are caches; a block has neither */
    IMP answer;
};

struct list {
    size_t count;
    const char **items;
};

extern struct catalog {
    struct list strings, numbers, public_classes;
    size_t key_count; /* so many of the first strings are the names of properties */
    size_t recipe_count, call_count, operation_count;
    struct recipe *recipes;
    struct call *calls, **operations;
} catalog;

void catalog_read(const char *text);

/* A signature has the selector as well. */
static inline size_t signature_index(const struct call *call, size_t argument)
{
    return argument + (argument && call->selector_name[0]);
}

static inline uint32_t call_index(const struct call *call)
{
    return (uint32_t)(call - catalog.calls);
}

#endif
