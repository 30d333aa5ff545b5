/* instance_dict.h: an object's __dict__.
 *
 * It holds the object's Python attributes. Indexing it also finds a declared property or an ivar,
 * since that is how unittest.mock decides to set an attribute back rather than delete it. */
#ifndef PYOBJRT_INSTANCE_DICT_H
#define PYOBJRT_INSTANCE_DICT_H

#include "python/bridge.h"

/* It does not retain the object, and may outlive it. */
PyObject *instance_dict_new(id object);

int instance_dict_init(void);

#endif
