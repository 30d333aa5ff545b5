/* host.c: lends Foundation the bridge's notes on unretained references. */
#include "python/calls/calls.h"

#include <objcrt/foundation.h>

static bool owns_imp(IMP imp)
{
    return closure_of(imp) != NULL;
}

__attribute__((constructor)) static void become_host(void)
{
    static const objcrt_foundation_host host = {.store = unretained_store,
                                                .note = unretained_note,
                                                .is_noted = unretained_is_noted,
                                                .load = unretained_load,
                                                .owns_imp = owns_imp,
                                                .note_class = class_note_stored};
    objcrt_foundation_set_host(&host);
}
