/* host.c: lends the calling layer and Foundation the bridge's notes on what ivars point to. */
#include "python/calls/calls.h"

__attribute__((constructor)) static void become_host(void)
{
    static const objcrt_calling_host host = {.store = unretained_store,
                                             .note = unretained_note,
                                             .is_noted = unretained_is_noted,
                                             .load = unretained_load,
                                             .keep_text = unretained_keep_text,
                                             .note_class = class_note_stored};
    objcrt_set_calling_host(&host);
}
