/* contract.h: what a caller must know of a method, beyond its type encoding.
 *
 * One table, keyed by IMP, holds the contracts, so a method keeps its contract under any name.
 * Three things fill it: the rows of built-in methods (see define.h), when their class is realized;
 * a host's own methods; and the declarations that travel inside a compiled image. Nothing is ever
 * guessed from an IMP's address, or from a selector's spelling beyond ARC's method families.
 *
 * The runtime's lock guards the table, and contracts are copied in and out. The strings in one are
 * not copied, and must last as long as it does. */
#ifndef OBJCRT_CONTRACT_H
#define OBJCRT_CONTRACT_H

#include <objcrt/abi.h>

/* Who owns what after the call. */
typedef enum {
    OBJCRT_RESULT_BY_FAMILY,   /* as ARC reads the method's own name; a lookup never gives this */
    OBJCRT_RESULT_LENT,        /* the caller does not own the result */
    OBJCRT_RESULT_OWNED,       /* alloc, copy, mutableCopy and new: the caller must release it */
    OBJCRT_RESULT_INITIALIZED, /* init: the same, and a reference to the receiver is used up */
} objcrt_result_rule;

/* The methods that a host cannot call as it does any other. Those up to ALLOC follow from ARC's
 * families, and need not be declared. */
typedef enum {
    OBJCRT_ROLE_PLAIN,
    OBJCRT_ROLE_RETAIN,
    OBJCRT_ROLE_TRY_RETAIN,
    OBJCRT_ROLE_RELEASE,
    OBJCRT_ROLE_AUTORELEASE,
    OBJCRT_ROLE_DEALLOC,
    OBJCRT_ROLE_STRUCTOR,    /* .cxx_construct and .cxx_destruct */
    OBJCRT_ROLE_COUNT_QUERY, /* it may be sent to an object that is being deallocated */
    OBJCRT_ROLE_ALLOC,       /* a class method that makes an instance of its receiver */
    OBJCRT_ROLE_ROOT_ALLOC,  /* one that does no more than _objc_rootAlloc */
    OBJCRT_ROLE_ROOT_INIT,   /* an initializer that only returns its receiver */
    OBJCRT_ROLE_PERFORM,     /* sends argument 2, and takes whatever comes back for an object */
    OBJCRT_ROLE_FIND_IMP,    /* gives the IMP that the receiver has for argument 2 */
    OBJCRT_ROLE_FIND_INSTANCE_IMP, /* the same, for the receiver's instances */
} objcrt_role;

/* What follows the last declared argument. */
typedef enum {
    OBJCRT_NOT_VARIADIC,
    OBJCRT_VARIADIC_FORMAT,    /* what that argument, an NSString format, asks for */
    OBJCRT_VARIADIC_LIST,      /* objects, up to a nil */
    OBJCRT_VARIADIC_OTHER,     /* values whose types only the caller knows */
    OBJCRT_VARIADIC_PREDICATE, /* what that argument, an NSPredicate format, asks for */
} objcrt_variadics;

static inline bool objcrt_follows_format(objcrt_variadics form)
{
    return form == OBJCRT_VARIADIC_FORMAT || form == OBJCRT_VARIADIC_PREDICATE;
}

/* How many elements a method reads or writes through a pointer. A void pointer counts bytes. */
typedef enum {
    OBJCRT_MEASURE_NONE,
    OBJCRT_MEASURE_FIXED,         /* `from` of them */
    OBJCRT_MEASURE_LENGTH,        /* as many as argument `from`, an NSUInteger, says */
    OBJCRT_MEASURE_RANGE,         /* the length of the NSRange in argument `from` */
    OBJCRT_MEASURE_ENCODING,      /* one value of the type that argument `from` encodes */
    OBJCRT_MEASURE_RECEIVER_TYPE, /* one value of the receiver's -objCType */
} objcrt_measure;

typedef struct {
    uint8_t argument, measure, from;
} objcrt_buffer;

/* Arguments are numbered as in a signature: self is 0, _cmd is 1, and the first after those is 2.
 * A set of them is written OBJCRT_ARG(2) | OBJCRT_ARG(4). */
#define OBJCRT_ARG(index) (1u << (index))
enum { OBJCRT_CONTRACT_ARGUMENTS = 16 };

/* All zeros is right for most methods, and is always the cautious reading.
 *
 * In a built-in row, each pointer argument is a `buffer`, or is in `out`, `opaque` or `raw`. A
 * const C string needs none of those if it ends with a NUL, nor does a function pointer. One that
 * is in both `out` and `strong_out` gets an object at +1, and its old value is never read. */
typedef struct {
    bool is_row : 1; /* OBJCRT_METHOD sets this, so that a row need state nothing */

    /* It sends no message and releases no object, so it cannot reach a user's code, and a host may
     * call it without giving up its own lock. It may throw. */
    bool leaf : 1;

    uint8_t result;   /* an objcrt_result_rule */
    uint8_t role;     /* an objcrt_role */
    uint8_t variadic; /* an objcrt_variadics */

    /* Objects that it only looks at, so that one in its dealloc may be passed, and selectors that
     * it only asks about. Any other object may be kept, and any other selector may be sent. */
    uint16_t borrows;
    uint16_t consumes; /* objects of which it uses up a reference: ns_consumed, and 0 for self */

    uint16_t out;        /* pointers to one value, or null; an object is written there at +0 */
    uint16_t strong_out; /* pointers to a __strong variable: it releases the old object there */
    uint16_t opaque;     /* pointers that it stores or hands back but never follows: a context */
    uint16_t raw;        /* pointers to what only C can describe, such as a va_list */
    uint16_t adopts;     /* buffers that it keeps using, or frees, after the call */
    uint16_t nullable;   /* buffers that may be null whatever their length */
    objcrt_buffer buffer, second_buffer;
} objcrt_facts;

typedef enum {
    OBJCRT_ORIGIN_UNKNOWN, /* compiled code with no declaration: only the families are known */
    OBJCRT_ORIGIN_BUILT_IN,
    OBJCRT_ORIGIN_HOST,
    OBJCRT_ORIGIN_DECLARED,
} objcrt_origin;

typedef struct {
    IMP imp;      /* null for a declaration with no implementation */
    SEL selector; /* the name that it was written under */
    Class owner;  /* the class or metaclass that it was written for; compared, but never read */

    /* For a protocol's requirement, in place of an owner. */
    const char *protocol;
    bool is_class_method;

    /* A method encoding in which each block has its signature: "v@:@?<c@?@Q^c>". Null if the
     * method's own encoding says all that is known. */
    const char *types;

    /* Null, or why no encoding describes how to call it: "its result is a packed struct". */
    const char *unsupported;

    objcrt_origin origin;
    objcrt_facts facts;
} objcrt_contract;

/* Files a contract under its IMP if it has one, and a declared one under its owner or protocol and
 * its selector too. It replaces one that has the same IMP, owner and selector. */
OBJCRT_EXPORT void objcrt_contract_declare(const objcrt_contract *contract);

/* The contract of an IMP, when it is called for this class and selector; any of the three may be
 * null. Where one function has several rows, the row that suits the class and selector is taken.
 * Where it has none, the declaration of the selector in the class, its ancestors or their protocols
 * serves, and failing that the selector's family. A host's method has no name of its own, so it too
 * counts references as the declaration says. */
OBJCRT_EXPORT objcrt_contract objcrt_contract_for(IMP imp, Class cls, SEL selector);

/* Which of the three has filed a contract under this IMP. "Built in" means only this. */
OBJCRT_EXPORT objcrt_origin objcrt_imp_origin(IMP imp);

/* The IMP of a built-in class's own row for a selector, whatever has replaced it since; or null. */
OBJCRT_EXPORT IMP objcrt_built_in_imp(Class cls, SEL selector);

/* Whether a method written for `owner` may run on instances of `cls`. */
OBJCRT_EXPORT bool objcrt_class_suits_owner(Class cls, Class owner);

/* ARC's method families. Only a method that returns an object has the first. */
OBJCRT_EXPORT objcrt_result_rule objcrt_family_result(SEL selector, bool is_class_method);
OBJCRT_EXPORT objcrt_role objcrt_family_role(SEL selector, bool is_class_method);

static inline bool objcrt_role_gives_up_receiver(objcrt_role role)
{
    return role >= OBJCRT_ROLE_RELEASE && role <= OBJCRT_ROLE_STRUCTOR;
}

/* An entry of a built-in method list, whose entry size tells it from the compiler's. */
struct objcrt_row {
    struct objc_method method;
    objcrt_facts facts;
};

#endif
