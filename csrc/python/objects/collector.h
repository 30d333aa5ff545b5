/* collector.h: letting Python's collector free cycles that run through native objects. */
#ifndef PYOBJRT_OBJECTS_COLLECTOR_H
#define PYOBJRT_OBJECTS_COLLECTOR_H

#include "python/objects/proxy.h"

extern bool collector_is_running;
enum { OLDEST_GENERATION = 2 };

/* Reads the arguments of one of gc.callbacks. Returns 1 at the start, and 0 at the end. */
int collection_is_starting(PyObject *args, long *generation);

int collector_add_callback(PyMethodDef *definition, bool *is_added); /* to gc.callbacks, once */

/* The first does the other two, which are for a proxy that is not yet in use. */
int collector_track(Proxy *proxy);
int collector_install(void);
void collector_begin_tracking(Proxy *proxy);

void collector_limit_freeze(void);
bool proxy_is_sole_owner(Proxy *proxy); /* of its object, as far as the collector can know */
int proxy_traverse(PyObject *self, visitproc visit, void *arg);
int proxy_clear(PyObject *self);
void proxy_finalize(PyObject *self);

#endif
