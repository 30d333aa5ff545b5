/* record.h: classes whose state is a list of fields, such as formatters, calendars and URLs.
 *
 *     #define FIELDS(X) \
 *         X(locale, OBJECT(NSLocale), Locale, 0) \
 *         X(lenient, FLAG(isLenient), Lenient, UNUM_LENIENT_PARSE)
 *     DEFINE_RECORD(NSThing, FIELDS, .fallback = thing_default);
 *
 * Each row has a name, a kind from properties.h, the setter's spelling, and a number for the
 * class's own use. A file holds one record. Every field is an object, with scalars boxed, and nil
 * means "not set". The list gives the accessors, dealloc, copying, archiving and what find_cycles
 * sees.
 *
 * A field is either changed as an atomic property is, or set once by record_initialize. A record
 * may keep ICU objects that were opened from its fields; changing a field retires them. */
#ifndef FOUNDATION_RECORD_H
#define FOUNDATION_RECORD_H

#include "fields.h"
#include "foundation/unicode/lease.h"
#include "properties.h"

/* The fields follow it. */
struct record {
    Class isa;
    uint32_t edits;
    bool is_initialized;
    struct handle_pool handles;
};

struct record_field {
    const char *name;
    Class cls; /* of its values; Nil if any object will do, and is retained and not copied */
    int detail;
};

struct record_type {
    Class cls;
    int count;
    const struct record_field *fields;
    id (*fallback)(id self, int field); /* what the getter gives for a field that is not set */
    void (*will_set)(id self, SEL cmd, int field, id value); /* may refuse it, by raising */
    struct handle_kind handle;
};

/* For a field that may change. The result is autoreleased. */
id record_get(id self, int field);
id record_get_or_fallback(id self, const struct record_type *type, int field);
void record_set(id self, SEL cmd, const struct record_type *type, int field, id value);

/* Retains the first `count` fields, for good. It raises if the record has been initialized. */
void record_initialize(id self, SEL cmd, const id *values, int count);

static inline id *record_slot(id self, int field)
{
    return (id *)((struct record *)self + 1) + field;
}

/* For a field that is set once. Of any other, the result may only be compared. */
static inline id record_constant(id self, int field)
{
    return __atomic_load_n(record_slot(self, field), __ATOMIC_ACQUIRE);
}

/* The same, for a field that every initializer sets. It raises if none has run. */
id record_required(id self, SEL cmd, int field);

struct pooled_handle *record_lease(id self, const struct record_type *type);

/* Takes over a handle that suits the fields as they are. */
void record_keep_handle(id self, const struct record_type *type, void *handle);

/* Retires every record's ICU objects, when a default that they were opened with has changed. */
void records_retire_handles(void);

void record_finish(id self, const struct field *held);
id record_copy(id self, const struct record_type *type);
bool records_are_equal(id self, id other, const struct record_type *type);

/* Archiving of the fields that are set, each under "NS." and its name, after a version. Decoding
 * starts with record_is_readable, which tells the coder to fail for any other version. */
void record_encode(id self, const struct record_type *type, id coder);
bool record_is_readable(const struct record_type *type, id coder);
void record_decode_from(id self, SEL cmd, const struct record_type *type, id coder, int first);

static inline bool record_decode(id self, SEL cmd, const struct record_type *type, id coder)
{
    if (!record_is_readable(type, coder))
        return false;
    record_decode_from(self, cmd, type, coder, 0);
    return true;
}

/* Raises unless the object is of that class, or is a proxy that says so. */
void require_kind(id self, SEL cmd, id object, Class cls);

/* clang-format off */
#define DEFINE_RECORD(Name, LIST, ...) \
    enum { LIST(FIELD_INDEX) FIELD_COUNT }; \
    static const struct record_field fields[] = {LIST(FIELD_ROW)}; \
    __attribute__((unused)) static const struct record_type record_type = {OBJCRT_CLASS(Name), FIELD_COUNT, .fields = fields, __VA_ARGS__}; \
    static const struct field held_fields[] = {LIST(HELD_FIELD){0}}; \
    static void record_dealloc(id self, SEL cmd) { record_finish(self, held_fields); } \
    static struct class_fields listed_fields OBJCRT_IN_SECTION(fields) = {OBJCRT_CLASS(Name), held_fields}

#define RECORD_SIZE (sizeof(struct record) + FIELD_COUNT * sizeof(id))
#define RECORD_DEALLOC_METHOD METHOD("dealloc", "v@:", record_dealloc)

#define FIELD_INDEX(name, ...) FIELD_##name,
#define HELD_FIELD(name, ...) {#name, sizeof(struct record) + FIELD_##name * sizeof(id), false},
#define FIELD_ROW(name, kind, Name, detail) {#name, FIELD_CLASS_##kind, detail},

/* LIST(FIELD_ACCESSORS) defines get_name and set_name; the other two give their rows. */
#define FIELD_ACCESSORS(name, kind, ...) \
    static FIELD_TYPE_##kind get_##name(id self, SEL cmd) \
    { \
        return FIELD_UNBOX_##kind(record_get_or_fallback(self, &record_type, FIELD_##name)); \
    } \
    static void set_##name(id self, SEL cmd, FIELD_TYPE_##kind value) \
    { \
        record_set(self, cmd, &record_type, FIELD_##name, FIELD_BOX_##kind(value)); \
    }
#define FIELD_METHODS(name, kind, Name, ...) \
    METHOD(GETTER_OF_##kind(#name), CODE_OF_##kind "@:", get_##name), \
    METHOD("set" #Name ":", "v@:" CODE_OF_##kind, set_##name),
#define FIELD_PROPERTY(name, kind, ...) \
    {#name, "T" CODE_OF_##kind CLASS_NAME_OF_##kind ATTRIBUTES_OF_##kind},

/* For fields that are set once, LIST(CONSTANT_GETTER) defines get_name. */
#define CONSTANT_GETTER(name, kind, ...) \
    static FIELD_TYPE_##kind get_##name(id self, SEL cmd) \
    { \
        return FIELD_UNBOX_##kind(record_constant(self, FIELD_##name)); \
    }
#define CONSTANT_METHOD(name, kind, ...) GETTER_METHOD(name, kind, get_##name)
/* clang-format on */

static inline id box_integer(NSInteger value)
{
    return objc_autorelease(objcrt_number_new_integer(value));
}

static inline id box_unsigned(NSUInteger value)
{
    return objc_autorelease(objcrt_number_new('Q', &value));
}

static inline id box_real(double value)
{
    return objc_autorelease(objcrt_number_new_double(value));
}

static inline id box_boolean(bool value)
{
    return objcrt_number_new('B', &value);
}

#define UNBOX_INTEGER(number) SEND(NSInteger, number, "integerValue")
#define UNBOX_BOOLEAN(number) SEND(BOOL, number, "boolValue")

#define FIELD_CLASS_OBJECT(Class) OBJCRT_CLASS(Class)
#define FIELD_CLASS_ANY Nil
#define FIELD_CLASS_INTEGER OBJCRT_CLASS(NSNumber)
#define FIELD_CLASS_UNSIGNED OBJCRT_CLASS(NSNumber)
#define FIELD_CLASS_REAL OBJCRT_CLASS(NSNumber)
#define FIELD_CLASS_BOOLEAN OBJCRT_CLASS(NSNumber)
#define FIELD_CLASS_FLAG(getter) OBJCRT_CLASS(NSNumber)

#define FIELD_TYPE_OBJECT(Class) id
#define FIELD_TYPE_ANY id
#define FIELD_TYPE_INTEGER NSInteger
#define FIELD_TYPE_UNSIGNED NSUInteger
#define FIELD_TYPE_REAL double
#define FIELD_TYPE_BOOLEAN BOOL
#define FIELD_TYPE_FLAG(getter) BOOL

#define FIELD_BOX_OBJECT(Class)
#define FIELD_BOX_ANY
#define FIELD_BOX_INTEGER box_integer
#define FIELD_BOX_UNSIGNED box_unsigned
#define FIELD_BOX_REAL box_real
#define FIELD_BOX_BOOLEAN box_boolean
#define FIELD_BOX_FLAG(getter) box_boolean

#define FIELD_UNBOX_OBJECT(Class)
#define FIELD_UNBOX_ANY
#define FIELD_UNBOX_INTEGER UNBOX_INTEGER
#define FIELD_UNBOX_UNSIGNED(number) SEND(NSUInteger, number, "unsignedIntegerValue")
#define FIELD_UNBOX_REAL(number) SEND(double, number, "doubleValue")
#define FIELD_UNBOX_BOOLEAN UNBOX_BOOLEAN
#define FIELD_UNBOX_FLAG(getter) UNBOX_BOOLEAN

#endif
