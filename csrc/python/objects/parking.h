/* parking.h: making weakref.ref(proxy) last as long as the object does. */
#ifndef PYOBJRT_OBJECTS_PARKING_H
#define PYOBJRT_OBJECTS_PARKING_H

#include "python/objects/proxy.h"

/* The first is for a proxy whose count has reached zero, and revives it if it returns
 * true. If the second returns true, the caller has the table's reference to the proxy, which may be
 * null. */

extern size_t parked_proxy_count;
bool proxy_park(Proxy *proxy);
bool proxy_unpark_locked(Proxy *proxy);
bool parked_proxy_takes_last_reference(id object);

/* For a proxy that the collector tracks: when it begins to, and when the proxy goes. */
void parking_note_tracked(Proxy *proxy);
void parking_forget_locked(Proxy *proxy);

void parking_begin_collection(bool is_full, bool ages_the_young);
void parking_end_collection(void);

#endif
