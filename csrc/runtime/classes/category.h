/* category.h: categories, which wait ("park") until their class is realized. */
#ifndef RUNTIME_CATEGORY_H
#define RUNTIME_CATEGORY_H

#include "runtime/classes/class.h"

struct category_load {
    const struct objc_category *category;
    bool has_class_properties; /* older compilers end the structure before that field */
    bool replaces;             /* it takes the place of a category with the same name */
};

/* `target` is a class, or the stub of one that does not exist yet. */
void category_load_locked(struct category_load load, Class target);

/* Attaches to a realized class what was parked for `target`. */
void category_attach_parked_locked(const void *target, Class cls);

/* What is parked for `target`, oldest first. */
const struct category_load *category_parked_locked(const void *target, size_t *count);

#endif
