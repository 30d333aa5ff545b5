/* weak.h: zeroing weak variables.
 *
 * A weak variable that holds an object is a referrer of that object's entry, and changes only under
 * the lock of that object's side table. One that holds nil or a tagged pointer is in no entry, and
 * changes under the lock for its own address. Readers load the variable, lock, and load it again.
 *
 * An entry keeps four referrers inline. With the fifth they move to a table, and stay there. */
#ifndef RUNTIME_WEAK_H
#define RUNTIME_WEAK_H

#include "runtime/memory/side_table.h"

enum { WEAK_INLINE_COUNT = 4 };

/* No variable has this address. */
#define WEAK_OUT_OF_LINE ((id *)2)

struct weak_entry {
    id referent;
    union {
        id *inline_referrers[WEAK_INLINE_COUNT]; /* unused ones are null */
        struct {
            id *marker;             /* WEAK_OUT_OF_LINE */
            objcrt_table referrers; /* of id * */
        };
    };
};

static inline bool weak_entry_is_out_of_line(const struct weak_entry *entry)
{
    return entry->marker == WEAK_OUT_OF_LINE;
}

/* The entry's referrers as one array, in which unused places are null. */
static inline id *const *weak_entry_referrers(const struct weak_entry *entry, size_t *length)
{
    bool out_of_line = weak_entry_is_out_of_line(entry);
    *length = out_of_line ? entry->referrers.capacity : WEAK_INLINE_COUNT;
    return out_of_line ? (id *const *)entry->referrers.entries : entry->inline_referrers;
}

static inline struct weak_entry *weak_entry_find_locked(id object)
{
    return objcrt_table_find(&side_table_for(object)->weak_entries, object,
                             sizeof(struct weak_entry));
}

/* Sets every variable that points to the object to nil. */
void weak_clear_locked(id object);

void weak_recover_from_fork(void);

/* Logs each variable that does not hold the object it is registered with, and counts them. */
size_t weak_scan(void);
void weak_start_background_scan(void);

#endif
