/* observers.h: who observes an object. These calls send no message and change nothing. */
#ifndef OBJCRT_OBSERVERS_H
#define OBJCRT_OBSERVERS_H

#include <objcrt/base.h>

/* An observer listens to one key of each object along its key path, and to the keys that those
 * depend on. The strings lie in the list's own block. */
typedef struct {
    const char *key;      /* the key of the object that was asked about */
    const void *observer; /* an address only, as is the next */
    const void *observed; /* the object that got addObserver:... */
    const char *key_path; /* these three are as they were given to it */
    unsigned long options;
    const void *context;
    const void *registration; /* the same for all the keys that one addObserver:... listens to */
    bool is_direct;           /* the object is `observed`, and the key is the first in the path */
} objcrt_observance;

/* Gives a list, newest first, that the caller frees; or null if there is nothing to list. */
OBJCRT_EXPORT objcrt_observance *objcrt_copy_observances(const void *object, size_t *count);

/* Whether this is an NSKVONotifying_ subclass. */
OBJCRT_EXPORT bool objcrt_class_is_notifying(Class cls);

#endif
