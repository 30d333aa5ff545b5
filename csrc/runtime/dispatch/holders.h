/* holders.h: for each selector, the classes whose caches hold it. Guarded by runtime_lock.
 *
 * With it, a change to a method need not visit every subclass. Keeping it slows each cache miss, so
 * it is started only when a method is first changed above many classes. From then on a class is
 * listed under each selector that is live in its dynamic cache, and perhaps under some that were. A
 * class with a seal in force is listed under HOLDERS_OF_SEALS, as any change breaks that. */
#ifndef RUNTIME_HOLDERS_H
#define RUNTIME_HOLDERS_H

#include "runtime/classes/class.h"

#define HOLDERS_OF_SEALS ((SEL)1)

extern HIDDEN bool holders_are_listed;

void holders_add_locked(SEL selector, Class cls);
void holders_remove_locked(SEL selector, Class cls);
size_t holders_count_locked(SEL selector);

/* Whether adding would allocate. */
bool holders_must_grow_locked(SEL selector);

/* Drops each class for which `still_holds` gives false. It may ask twice about a class. */
void holders_filter_locked(SEL selector, bool (*still_holds)(Class cls, void *context),
                           void *context);

#endif
