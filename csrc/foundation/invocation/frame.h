/* frame.h: the values in an NSInvocation, and what keeps them alive.
 *
 * Values are numbered as -getArgument:atIndex: numbers them, with the result at -1. They lie in a
 * frame that is allocated with the object.
 *
 * Like Apple's, an invocation does not own its arguments until it is told to. But once a host such
 * as Python has seen it, it is guarded: it owns its result, watches its other objects through weak
 * slots, and holds its lock while it reads or changes a value. */
#ifndef FOUNDATION_FRAME_H
#define FOUNDATION_FRAME_H

#include "calling/convention.h"
#include "calling/hosted.h"
#include "foundation/collections/list.h"

enum { RESULT = -1, TARGET = 0, SELECTOR = 1 };

/* Whether a reference to the result is on its way to whoever takes it, as the result of -copy is.
 */
enum result_debt {
    DEBT_NONE,     /* no: the invocation has its own hold, and nothing more */
    DEBT_DEFERRED, /* the method gave one, which a guarded call released; compiled code expects it
                    */
    DEBT_NATIVE,   /* compiled code put the result there or took it, and answers for that */
};

struct forwarded_registers {
    struct registers given, returned;
    bool has_returned; /* and the result has not been set since */
};

struct invocation {
    Class isa;
    const objcrt_signature *signature; /* null in one that was merely allocated */
    char *frame;
    struct hold *holds; /* the result's, then the arguments'; null until one is needed */
    struct forwarded_registers *registers; /* null unless forwarding has kept them */
    objcrt_lock lock;
    enum result_debt debt;
    bool retains;
};

static inline bool frame_is_guarded(const struct invocation *invocation)
{
    return guards_unretained((id)invocation);
}

static inline NSInteger frame_argument_count(const struct invocation *invocation)
{
    return invocation->signature->argument_count;
}

static inline const objcrt_parameter *frame_parameter(const struct invocation *invocation,
                                                      NSInteger index)
{
    return index == RESULT ? &invocation->signature->result
                           : &invocation->signature->arguments[index];
}

static inline void *frame_value(const struct invocation *invocation, NSInteger index)
{
    return invocation->frame + frame_parameter(invocation, index)->offset;
}

/* Copies a value out; a dead one is a fault. In a guarded frame it returns a reference that keeps
 * the value alive, or nil if none is needed. */
id frame_get(struct invocation *invocation, NSInteger index, void *value);

/* With `keeps`, it holds this one value as -retainArguments would. */
void frame_set(struct invocation *invocation, NSInteger index, const void *value, bool keeps);

/* The same, for a value that is in place already. */
void frame_keep(struct invocation *invocation, NSInteger index);

/* Copies a guarded frame for a call, with references that keep its values alive meanwhile. For
 * each argument, `sizes` gets the size of the frame's own copy of a C string, or else SIZE_MAX. */
void frame_copy(struct invocation *invocation, char *copy, size_t *sizes,
                struct vector **references);

void frame_retain_all(struct invocation *invocation);

/* Once a forwarded call has returned, what its arguments point to may go. */
void frame_outlive_call(struct invocation *invocation);

void frame_destroy(struct invocation *invocation);

#endif
