#include "record.h"

#include "foundation/archiving/coding_rows.h"
#include <objc/objc-abi.h>

#define RECORD(object) ((struct record *)(object))

enum { RECORD_ARCHIVE_VERSION = 1 };

static uint32_t retirements;

static ptrdiff_t offset_of(int field)
{
    return (ptrdiff_t)(sizeof(struct record) + field * sizeof(id));
}

void require_kind(id self, SEL cmd, id object, Class cls)
{
    if (is_instance_of(object, cls))
        return;
    if (!object)
        raise_in(self, cmd, NSInvalidArgumentException, "nil argument where an %s is needed",
                 class_getName(cls));
    bool may_be_proxy =
        !is_instance_of(object, OBJCRT_CLASS(NSObject)) &&
        class_respondsToSelector(object_getClass(object), OBJCRT_SEL("isKindOfClass:"));
    if (!may_be_proxy || !SEND(BOOL, object, "isKindOfClass:", cls))
        raise_in(self, cmd, NSInvalidArgumentException, "the argument is %s %s, not an %s",
                 object_isClass(object) ? "the class" : "an instance of",
                 object_getClassName(object), class_getName(cls));
}

id record_get(id self, int field)
{
    if (!record_constant(self, field))
        return nil;
    return objc_getProperty(self, NULL, offset_of(field), YES);
}

id record_get_or_fallback(id self, const struct record_type *type, int field)
{
    id value = record_get(self, field);
    return value || !type->fallback ? value : type->fallback(self, field);
}

void record_set(id self, SEL cmd, const struct record_type *type, int field, id value)
{
    Class cls = type->fields[field].cls;
    if (value && cls)
        require_kind(self, cmd, value, cls);
    OBJCRT_OWNED id kept = cls ? SEND(id, value, "copyWithZone:", NULL) : objc_retain(value);
    if (kept != value)
        require_kind(self, cmd, kept, cls);
    if (type->will_set)
        type->will_set(self, cmd, field, kept);
    objc_setProperty_atomic(self, cmd, kept, offset_of(field));
    /* After the store, so that a handle opened from the old value has an old version. */
    __atomic_fetch_add(&RECORD(self)->edits, 1, __ATOMIC_RELEASE);
}

void record_initialize(id self, SEL cmd, const id *values, int count)
{
    if (__atomic_exchange_n(&RECORD(self)->is_initialized, true, __ATOMIC_RELAXED))
        raise_in(self, cmd, NSInvalidArgumentException, "the object is already initialized");
    /* The first is stored last, so that whoever sees it sees them all. */
    for (int field = count - 1; field >= 0; field--)
        __atomic_store_n(record_slot(self, field), objc_retain(values[field]), __ATOMIC_RELEASE);
}

id record_required(id self, SEL cmd, int field)
{
    id value = record_constant(self, field);
    if (!value)
        raise_in(self, cmd, NSInvalidArgumentException, "method sent to an uninitialized object");
    return value;
}

static uint64_t version_of(id self)
{
    return (uint64_t)__atomic_load_n(&retirements, __ATOMIC_ACQUIRE) << 32 |
           __atomic_load_n(&RECORD(self)->edits, __ATOMIC_ACQUIRE);
}

struct pooled_handle *record_lease(id self, const struct record_type *type)
{
    return lease_begin(&RECORD(self)->handles, version_of(self), &type->handle, self);
}

void record_keep_handle(id self, const struct record_type *type, void *handle)
{
    struct pooled_handle *kept =
        lease_of(&RECORD(self)->handles, version_of(self), &type->handle, handle);
    lease_end(&kept);
}

void records_retire_handles(void)
{
    __atomic_fetch_add(&retirements, 1, __ATOMIC_RELEASE);
}

void record_finish(id self, const struct field *held)
{
    handle_pool_empty(&RECORD(self)->handles);
    fields_dealloc(self, held);
}

id record_copy(id self, const struct record_type *type)
{
    Class cls = SEND(Class, self, "class");
    id copy = instance_new(objcrt_class_descends_from(cls, type->cls) ? cls : type->cls, 0);
    RECORD(copy)->is_initialized = true;
    for (int field = 0; field < type->count; field++)
        *record_slot(copy, field) = objc_retain(record_get(self, field));
    return copy;
}

bool records_are_equal(id self, id other, const struct record_type *type)
{
    if (self == other || !is_instance_of(other, type->cls))
        return self == other;
    NESTING(self, other);
    for (int field = 0; field < type->count; field++) {
        if (!objcrt_equal(record_get_or_fallback(self, type, field),
                          record_get_or_fallback(other, type, field)))
            return false;
    }
    return true;
}

static id key_of(const struct record_type *type, int field)
{
    return objc_autorelease(objcrt_string_new_format("NS.%s", type->fields[field].name));
}

void record_encode(id self, const struct record_type *type, id coder)
{
    bool is_keyed = coder_is_keyed(coder, self, OBJCRT_SEL("encodeWithCoder:"));
    coder_put_version(coder, RECORD_ARCHIVE_VERSION);
    for (int field = 0; field < type->count; field++) {
        id value = record_get(self, field);
        if (value || !is_keyed)
            coder_put(coder, key_of(type, field), value);
    }
}

bool record_is_readable(const struct record_type *type, id coder)
{
    return coder_has_version(coder, type->cls, RECORD_ARCHIVE_VERSION);
}

void record_decode_from(id self, SEL cmd, const struct record_type *type, id coder, int first)
{
    for (int field = first; field < type->count; field++) {
        Class cls = type->fields[field].cls;
        bool is_collection = cls == OBJCRT_CLASS(NSArray) || cls == OBJCRT_CLASS(NSDictionary);
        id value = is_collection
                       ? coder_get_any(coder, key_of(type, field), property_list_classes())
                       : coder_get(coder, key_of(type, field), cls);
        if (value && is_instance_of(value, cls))
            record_set(self, cmd, type, field, value);
    }
}
