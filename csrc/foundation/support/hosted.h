/* hosted.h: the care that Foundation takes under a host such as Python, whose users' mistakes must
 * raise. A native program has no host, and gets Apple's behaviour at Apple's cost. */
#ifndef FOUNDATION_HOSTED_H
#define FOUNDATION_HOSTED_H

#include "support.h"
#include <objcrt/signature.h>

extern const objcrt_foundation_host *foundation_host;

static inline bool is_hosted(void)
{
    return foundation_host != NULL;
}

/* Whether the host can be told of this object's death. A block on the stack just vanishes. */
bool is_watchable(id object);

/* False for a host's object that is in its dealloc, since no retain can keep that. */
static inline bool is_keepable(id object)
{
    return !is_hosted() || object == nil || !objcrt_has_host_state(object) ||
           !_objc_rootIsDeallocating(object);
}

static inline void note_if_class(const objcrt_type *type, id value)
{
    if (type->kind == OBJCRT_KIND_CLASS && is_hosted())
        foundation_host->note_class((Class)value);
}

void require_keepable(id object);

/* For a value that is about to be collected. A dying one reads as it would through a weak slot. */
static inline id nil_if_dying(id object)
{
    return is_keepable(object) ? object : nil;
}

/* Object ivars, by their own memory semantics. A load gives a +0 result, and a store into an ivar
 * of unknown ownership retains. */
id ivar_load(id object, Ivar ivar);
void ivar_store(id object, Ivar ivar, id value);

/* These two need a host. The first is a fault if the object in the slot is known to have died. */
id unretained_slot_load(id owner, id *slot);
void unretained_slot_note(id owner, id *slot, id value);

#endif
