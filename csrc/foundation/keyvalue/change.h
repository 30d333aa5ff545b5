/* change.h: telling observers, from the will of a change to its did. */
#ifndef FOUNDATION_CHANGE_H
#define FOUNDATION_CHANGE_H

#include "registry.h"
#include <Foundation/NSKeyValueObserving.h>

struct change {
    id object, key;
    NSKeyValueChange kind;              /* for a change to an array */
    NSKeyValueSetMutationKind mutation; /* for a change to a set */
    id operand;                         /* the indexes, or the set's objects; nil for a setting */
    uint64_t mark;                      /* while between will and did, where the will began */
};

/* These send the will and did messages that suit the change, since a class may override them. */
void change_will(struct change *change);
void change_did(struct change *change);

/* Keeps the object alive, and forgets the will if an exception comes before the did. */
void change_close(struct change *change);
#define CHANGE_SCOPE(name, changed, key_name)                                                      \
    OBJCRT_CLEANUP(change_close)                                                                   \
    struct change name = {.object = objc_retain(changed), .key = (key_name)}

/* Drops this thread's wills that have lost all their observers, since their dids may never come. */
void change_forget_unheard(void);

/* Makes a will or a did for the key of a relay, from a notification that it was sent. */
void change_relay(id relay, const struct key *key, id dictionary);

/* Sends the notification that NSKeyValueObservingOptionInitial asks for. */
void change_send_initial(struct registration *registration, id object);

/* The members of a collection that are, or are not, in another. Either may be nil. */
id new_filtered_set(id collection, id other, bool keeps_shared);

#endif
