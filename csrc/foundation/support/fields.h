/* fields.h: the objects that a class's instances hold, listed once for dealloc and for find_cycles.
 *
 *     DEFINE_FIELDS(pipe, NSPipe, FIELD(pipe, reading), FIELD(pipe, writing))
 *
 * lists fields of `struct pipe`, and defines pipe_dealloc, which releases them. */
#ifndef FOUNDATION_FIELDS_H
#define FOUNDATION_FIELDS_H

#include "support.h"

struct field {
    const char *role; /* null at the end of a list */
    size_t offset;
    bool is_weak;
};

struct class_fields {
    Class cls;
    const struct field *fields;
};

/* clang-format off */
#define FIELD(type, name) {#name, offsetof(struct type, name), false}
#define WEAK_FIELD(type, name) {#name, offsetof(struct type, name), true}

#define DEFINE_FIELDS(type, Name, ...) \
    static const struct field type##_fields[] = {__VA_ARGS__, {0}}; \
    static struct class_fields type##_listed OBJCRT_IN_SECTION(fields) = {OBJCRT_CLASS(Name), type##_fields}; \
    static void type##_dealloc(id self, SEL cmd) { fields_dealloc(self, type##_fields); }
/* clang-format on */

void fields_dealloc(id self, const struct field *fields);

/* A method that gives zero, NO or nil. */
NSUInteger method_zero(id self, SEL cmd);

#endif
