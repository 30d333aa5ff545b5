/* users_code.h: telling users' code from ours and the system's, by the image that it lies in. */
#ifndef RUNTIME_HEAP_USERS_CODE_H
#define RUNTIME_HEAP_USERS_CODE_H

#include <objcrt/base.h>

typedef enum {
    IMAGE_OF_USER,
    IMAGE_BUILT_IN,
    IMAGE_OWNING_NOTHING, /* built in, and its variables keep no object alive */
} image_kind;

image_kind image_kind_of(const char *name);

/* It takes the dynamic loader's lock the first time. The others take none, and need it done. */
void users_code_prepare(void);

bool is_built_in_address(const void *address);

/* The innermost return addresses of this thread that lie in users' code; null after the last. */
enum { CALLERS_KEPT = 3 };
struct callers {
    const void *at[CALLERS_KEPT];
};
struct callers users_callers(size_t wanted);

#endif
