/* collector.h: letting Python's collector free cycles that run through native objects. */
#ifndef PYOBJRT_OBJECTS_COLLECTOR_H
#define PYOBJRT_OBJECTS_COLLECTOR_H

#include "python/objects/proxy.h"

extern bool collector_is_running;
enum { OLDEST_GENERATION = 2 };

/* Reads the arguments of one of gc.callbacks. Returns 1 at the start, and 0 at the end. */
int collection_is_starting(PyObject *args, long *generation);

int collector_add_callback(PyMethodDef *definition, bool *is_added); /* to gc.callbacks, once */
int collector_track(Proxy *proxy);
void collector_limit_freeze(void);
int proxy_traverse(PyObject *self, visitproc visit, void *arg);
int proxy_clear(PyObject *self);
void proxy_finalize(PyObject *self);

#endif
