/* enumeration.c: what for...in calls when its collection changes. */
#include "runtime/support/basics.h"

static void (*mutation_handler)(id);

void objc_setEnumerationMutationHandler(void (*handler)(id))
{
    store_release(&mutation_handler, handler);
}

void objc_enumerationMutation(id collection)
{
    void (*handler)(id) = load_acquire(&mutation_handler);
    if (handler == NULL)
        objcrt_fail(OBJCRT_FAULT_MISUSE, collection, NULL,
                    "mutation detected during 'for(... in ...)'  enumeration of object %p.",
                    (void *)collection);
    handler(collection);
}
