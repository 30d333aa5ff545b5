/* name_table.h: a table from strings to pointers. A string must stay valid while it is in the
 * table. Callers do the locking. */
#ifndef RUNTIME_NAME_TABLE_H
#define RUNTIME_NAME_TABLE_H

#include <objcrt/table.h>

struct name_entry {
    const void *hash;
    const char *name;
    void *value;
};

void *names_get(const objcrt_table *names, const char *name);
/* A null value removes the name. */
void names_set(objcrt_table *names, const char *name, void *value);

#endif
