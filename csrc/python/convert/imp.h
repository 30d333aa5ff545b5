/* imp.h: pyobjrt.IMP, a method's implementation as a callable of (self, _cmd, ...). */
#ifndef PYOBJRT_CONVERT_IMP_H
#define PYOBJRT_CONVERT_IMP_H

#include "python/objects/closure.h"

#include <objcrt/signature.h>

typedef struct {
    PyObject ob_base;
    vectorcallfunc vectorcall;
    IMP imp;
    const objcrt_signature *signature; /* null if unknown */
    struct closure *closure;           /* retained, if Python implements it */
    PyObject *owner;                   /* the type of the class whose layout it needs, or null */
    SEL found_as;                      /* the name of the method that it came from, or null */
    struct site *last_site;            /* from PyMem_Malloc; null until it has been called */
} Imp;

/* In Python an IMP is a callable of (self, _cmd, ...). */

extern PyTypeObject Imp_Type;

/* None for null. Without `types`, a call takes the signature from the receiver's method. */
PyObject *imp_wrap(IMP imp, const char *types);

/* An IMP object for any callable of (self, _cmd, ...), or the value itself if it is an IMP object
 * whose signature matches. Without `types`, the signature comes from the annotations. The address
 * is good while the object lives or a method holds it. */
PyObject *imp_from_python(PyObject *callable, SEL selector, const char *types);
IMP imp_address(PyObject *imp);
const char *imp_types(PyObject *imp); /* null if unknown; else it lasts for ever */

bool imp_is_forwarder(IMP imp);

/* Compiled code relies on its class's layout. An IMP object that is told the method it came from
 * refuses other receivers, and the check raises TypeError for a class that it does not suit. */
PyObject *imp_wrap_from(Class cls, SEL selector, IMP imp, const char *types);
int imp_check_class(PyObject *imp, Class cls, bool may_be_ancestor);

/* What an IMP object does when it is called; see type_slots.c. */
extern vectorcallfunc imp_vectorcall;

#endif
