/* fast_path.h: calling through a site that is known to be good, with the receiver pinned. */
#ifndef PYOBJRT_FAST_PATH_H
#define PYOBJRT_FAST_PATH_H

#include "python/calls/site.h"
#include "python/control/guard.h"
#include "python/control/thread.h"
#include "python/convert/values.h"

#include <objcrt/signature.h>

struct bare_call {
    IMP imp;
    id object;
    SEL selector;
    uintptr_t result;
};

static inline void run_bare(void *context)
{
    struct bare_call *call = context;
    call->result = OBJCRT_CAST(uintptr_t(*)(id, SEL), call->imp)(call->object, call->selector);
}

OBJCRT_INLINE PyObject *call_bare(const struct site *site, id object)
{
    const objcrt_type *type = site->signature->result.type;
    struct bare_call call = {site->imp, object, site->selector, 0};
    bool returned;
    if (objcrt_likely(site->is_leaf)) {
        /* Such a method leaves nothing to do afterwards, unless it went wrong. */
        returned = guard_run(run_bare, &call, true);
        if (objcrt_likely(returned && !this_thread.incidents))
            return integer_to_python(type, call.result);
    } else {
        returned = guard_run(run_bare, &call, false);
    }
    return guard_finish(objcrt_likely(returned) ? integer_to_python(type, call.result) : NULL);
}

/* The cache entry may be reused during the call, so all but the simplest calls take a copy. */
PyObject *call_copy(const struct site *known, PyObject *receiver, id object, PyObject *const *args,
                    size_t count);

OBJCRT_INLINE PyObject *call_known(const struct site *site, PyObject *receiver, id object,
                                   PyObject *const *args, size_t count)
{
    if (objcrt_likely(site->is_bare && !count))
        return call_bare(site, object);
    return call_copy(site, receiver, object, args, count);
}

#endif
