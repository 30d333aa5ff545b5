/* module_parts.h: the parts of pyobjrt._core, each of which adds its names to the module.
 *
 * A folder becomes a module of its own by defining `PyMODINIT_FUNC PyInit__name(void)` in the usual
 * way, with multi-phase initialization and BRIDGE_MODULE_SLOTS. `import pyobjrt._name` then finds
 * it in this library, on first use, and its stub is pyobjrt/_name.pyi. */
#ifndef PYOBJRT_SUPPORT_MODULE_PARTS_H
#define PYOBJRT_SUPPORT_MODULE_PARTS_H

#include "python/support/cpython.h"

int sends_init(PyObject *module);
int messages_init(PyObject *module);
int bound_init(PyObject *module);
int imps_init(PyObject *module);
int closures_init(PyObject *module);
int super_init(PyObject *module);

int classes_init(PyObject *module);
int protocols_init(PyObject *module);
int listing_init(PyObject *module);
int swizzle_init(PyObject *module);
int scope_init(PyObject *module);

int errors_init(PyObject *module);
int guard_init(PyObject *module);
int callback_init(PyObject *module);
int contexts_init(PyObject *module);

int names_init(PyObject *module);
int ref_init(PyObject *module);
int aggregates_init(PyObject *module);

int proxy_init(PyObject *module);
int weak_init(PyObject *module);

int declarations_init(PyObject *module);
int functions_init(PyObject *module);
int categories_init(PyObject *module);

int frame_variables_init(PyObject *module);
int scope_pools_init(PyObject *module);

int blocks_init(PyObject *module);
int replaced_init(PyObject *module);
int instance_dict_init(PyObject *module);

/* These two come before all the parts. */
void become_host(void);
void connect_layers(void);

#endif
