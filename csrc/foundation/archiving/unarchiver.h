/* unarchiver.h: what NSKeyedUnarchiver's files share.
 *
 * Nothing in an archive is trusted. A function that finds something wrong tells the coder to fail,
 * and gives nil if that returns. After a failure, every value reads as absent. */
#ifndef FOUNDATION_UNARCHIVER_H
#define FOUNDATION_UNARCHIVER_H

#include "archive.h"

/* What has been made of one member of $objects. */
struct slot {
    id object; /* `kept` owns it */
    Class cls; /* the class that it was decoded as, or that it describes */
    enum { SLOT_UNREAD, SLOT_READING, SLOT_READ } state;
    bool has_stand_in;
};

struct unarchiver {
    Class isa;
    id archive;
    id kept;
    id class_names, delegate, error;
    objcrt_items objects;
    struct slot *slots; /* one for each of those */
    size_t allowance;   /* how many more bytes and members the built-in classes may take */
    struct frame frame;
    id allowed; /* the classes of the innermost request that named any; not owned */
    bool is_secure, keeps_errors, is_finished;
};

/* The member of $objects that a value refers to. The key is for messages. */
id unarchiver_follow(struct unarchiver *self, id reference, id key);
id unarchiver_decode(struct unarchiver *self, id reference, id key);

#endif
