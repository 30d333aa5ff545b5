/* instance_dict.h: an object's __dict__.
 *
 * It holds the object's Python attributes. Indexing it also finds a declared property or an ivar,
 * since that is how unittest.mock decides to set an attribute back rather than delete it. */
#ifndef PYOBJRT_INSTANCE_DICT_H
#define PYOBJRT_INSTANCE_DICT_H

#include "python/objects/proxy.h"

/* The object's attributes, made on first use. The reference is borrowed. */
PyObject *proxy_attributes(Proxy *proxy);

#endif
