/* references.h: what an object refers to. Nothing here sends a message or changes a count.
 *
 * A visitor may run under the lock that guards the reference, so that a strong target stays alive
 * until it returns. It may take notes and call objcrt_each_capture, and nothing else. */
#ifndef OBJCRT_REFERENCES_H
#define OBJCRT_REFERENCES_H

#include <objcrt/base.h>

typedef enum {
    OBJCRT_STRONG,
    OBJCRT_WEAK,
    OBJCRT_UNRETAINED,
    OBJCRT_BYREF, /* a strong reference to a __block variable, which is not an object */
} objcrt_strength;

typedef struct {
    const void *target; /* may be nil or a tagged pointer */
    objcrt_strength strength;
    const char *name; /* of an ivar: its property's name if it has one */
    uintptr_t place;  /* a word's index in its ivar, a capture's offset, or an association's key */
} objcrt_reference;

typedef void (*objcrt_reference_callback)(const objcrt_reference *reference, void *context);

/* Without ARC the compiler records only weak ivars. Of the others, those behind a retain or copy
 * property count as strong and the rest as unretained. */
OBJCRT_EXPORT void objcrt_each_ivar_reference(id object, objcrt_reference_callback visit,
                                              void *context);

/* It does not read the owner, so any address is safe. */
OBJCRT_EXPORT void objcrt_each_association(const void *owner, objcrt_reference_callback visit,
                                           void *context);

/* These go by the extended layout, and visit nothing if there is none. */
OBJCRT_EXPORT void objcrt_each_capture(const void *block, objcrt_reference_callback visit,
                                       void *context);
OBJCRT_EXPORT void objcrt_each_byref_reference(const void *variable,
                                               objcrt_reference_callback visit, void *context);

#endif
