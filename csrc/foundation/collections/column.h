/* column.h: how a collection holds, compares and describes its members, keys or values.
 *
 * All zeros is a column of strong objects, compared with -isEqual:. A column never changes once
 * its collection has a member. Callbacks are users' code, so they run with no lock held. */
#ifndef FOUNDATION_COLUMN_H
#define FOUNDATION_COLUMN_H

#include "list.h"
#include <Foundation/NSPointerFunctions.h>

typedef enum __attribute__((packed)) { HELD_STRONGLY, HELD_WEAKLY, HELD_OPAQUELY } holding;

/* Three families of API take callbacks, each with signatures of its own. */
typedef enum { POINTER_FUNCTIONS, CORE_FOUNDATION_CALLBACKS, TABLE_CALLBACKS } callback_style;

/* Any function may be null: the pointer is then compared by address, or just stored. */
struct callbacks {
    IMP hash, is_equal, acquire, relinquish, describe, size;
    uintptr_t style; /* a whole word, so that there is no padding */
};

struct column {
    holding holding; /* callbacks acquire and relinquish only what is held opaquely */
    bool by_address;
    bool copies;
    bool is_raw;                       /* its pointers need not be objects */
    const struct callbacks *callbacks; /* immortal; null if the fields above say everything */
};

/* A column for callbacks. Those that do what a column can do by itself are given as flags. */
struct column column_with_callbacks(struct callbacks callbacks, holding holding,
                                    bool compares_objects);

/* These raise, in the name of `cmd`, for what makes no sense. */
struct column column_with_options(id self, SEL cmd, NSPointerFunctionsOptions options);
struct column column_with_functions(id self, SEL cmd, id pointer_functions);

/* An autoreleased NSPointerFunctions. */
id column_functions(const struct column *column);

/* In all of these, `owner` is the collection, which some callbacks are given. */

NSUInteger column_hash(const struct column *column, id owner, id pointer);
bool column_equal(const struct column *column, id owner, id a, id b);
void column_describe(const struct column *column, id owner, id pointer, struct vector **text);

/* The result of -copyWithZone:, which must not be nil. */
id copy_for_table(id object);

id column_acquire_specially(const struct column *column, id owner, id pointer);
void column_call_relinquish(const struct column *column, id owner, id pointer);

/* Gives what to store for a pointer: retained, copied or as it is. */
static inline id column_acquire(const struct column *column, id owner, id pointer)
{
    if (column->holding == HELD_STRONGLY && !column->copies)
        return retain_member(pointer);
    return pointer ? column_acquire_specially(column, owner, pointer) : nil;
}

static inline void column_relinquish(const struct column *column, id owner, id pointer)
{
    if (pointer && column->holding == HELD_STRONGLY)
        release_member(pointer);
    else if (pointer && column->holding == HELD_OPAQUELY && column->callbacks)
        column_call_relinquish(column, owner, pointer);
}

/* Whether it takes over the pointers that it is given, as with malloc memory that is not copied. */
static inline bool column_adopts(const struct column *column)
{
    return column->is_raw && column->callbacks && !column->callbacks->acquire &&
           column->callbacks->style != CORE_FOUNDATION_CALLBACKS;
}

/* An acquired pointer on its way in or out. It is relinquished at the end of the scope, unless its
 * column has been set to null. */
struct acquired {
    const struct column *column;
    id owner, pointer;
};

static inline void acquired_drop(struct acquired *acquired)
{
    if (acquired->column)
        column_relinquish(acquired->column, acquired->owner, acquired->pointer);
}

#define ACQUIRED(name, column, owner, pointer)                                                     \
    OBJCRT_CLEANUP(acquired_drop) struct acquired name = {(column), (owner), (pointer)}

/* Cells: where a pointer is stored. The runtime may clear a weak one at any time. */

__attribute__((no_sanitize("thread"))) static inline id cell_peek(const id *cell)
{
    return *(const id volatile *)cell;
}

/* With a reference for the caller, unless it is held opaquely. */
static inline id cell_copy(const struct column *column, id *cell)
{
    if (column->holding == HELD_WEAKLY)
        return objc_loadWeakRetained(cell);
    return column->holding == HELD_STRONGLY ? retain_member(*cell) : *cell;
}

static inline void release_member_at(id *local)
{
    release_member(*local);
}

/* Declares `name`, a result of cell_copy, which stays alive to the end of the scope. */
#define CELL_COPY(name, column, copy)                                                              \
    id name = (copy);                                                                              \
    OBJCRT_CLEANUP(release_member_at)                                                              \
    id name##_owned = (column)->holding == HELD_OPAQUELY ? nil : name

/* Makes a result of cell_copy the +0 result of a method. */
static inline id column_lend(id owner, const struct column *column, id pointer)
{
    if (column->holding == HELD_STRONGLY)
        return lend(owner, pointer);
    return column->holding == HELD_WEAKLY ? objc_autoreleaseReturnValue(pointer) : pointer;
}

/* Raises if a host, which passes only objects, is about to fill a column that manages C memory. */
void column_require_fit_for_host(const struct column *column, id self, SEL cmd);

#endif
