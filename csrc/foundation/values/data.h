/* data.h: the bytes of a data object, whatever its class. */
#ifndef FOUNDATION_DATA_H
#define FOUNDATION_DATA_H

#include "foundation/support/vector.h"

/* The contents as they were on opening. Immutable data must outlive this. */
struct bytes {
    const char *at;
    size_t length;
    struct vector *run;
};

/* Raises, in the name of `cmd`, if the object is no NSData. */
void bytes_open(struct bytes *bytes, id data, id self, SEL cmd);

static inline void bytes_close(struct bytes *bytes)
{
    vector_drop(&bytes->run);
}

#define BYTES(name, data)                                                                          \
    OBJCRT_CLEANUP(bytes_close) struct bytes name = {0};                                           \
    bytes_open(&name, (data), self, cmd)

OBJCRT_DECLARE_CLASS(NSConcreteMutableData);

/* A reference to the vector of such an object. */
struct vector *mutable_data_share(id self);

/* A data object that frees these bytes, which came from malloc. If it raises, it has not. */
id data_new_adopting(void *bytes, size_t length);

/* The bytes of an unshared vector, which it may take, leaving null. It is autoreleased. */
id data_taking_vector(struct vector **bytes);

static inline id data_from_vector(const struct vector *bytes)
{
    return objc_autorelease(objcrt_data_new(vector_elements(bytes), vector_count(bytes)));
}

/* Ends an initializer with the contents of `data`, or with nil if that is nil. */
id data_init_or_fail(id self, SEL cmd, id data);

/* Raises if there are too many bytes, or some but no pointer to them. */
static inline void require_bytes(id self, SEL cmd, const void *bytes, size_t length)
{
    require_length(length);
    if (length)
        require_pointer(self, cmd, bytes, "the bytes");
}

/* "{length = 2, bytes = 0x6869}", autoreleased. */
id describe_bytes(const void *bytes, size_t length);

#endif
