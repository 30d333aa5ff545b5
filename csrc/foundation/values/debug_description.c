/* debug_description.c: _ivarDescription and _methodDescription, which people call in a debugger. */
#include "foundation/values/debug_description.h"

#include "foundation/strings/text.h"
#include <objcrt/fault.h>
#include <objcrt/platform.h>
#include <objcrt/spelling.h>
#include <stdarg.h>
#include <stdio.h>

/* Elements of an array that are shown. */
enum { MOST_ELEMENTS = 16 };

__attribute__((format(printf, 2, 3))) static void add(struct vector **out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    FREED char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        text = NULL;
        objcrt_fail(OBJCRT_FAULT_OUT_OF_MEMORY, NULL, NULL, "cannot allocate a description");
    }
    text_add_utf8(out, text, (size_t)length);
}

/* Only an object that is known to be alive is looked at: any other reference may dangle. */
static void add_object(struct vector **out, id object, bool is_alive)
{
    if (object == nil) {
        add(out, "nil");
    } else if (!is_alive && !(_objc_isTaggedPointer(object) && object_getClass(object))) {
        add(out, "%p", (void *)object);
    } else if (string_is_plain(object)) {
        add(out, "@\"");
        text_add_description(out, object);
        add(out, "\"");
    } else {
        add(out, "<%s: %p>", object_getClassName(object), (void *)object);
    }
}

static void add_float(struct vector **out, size_t size, const void *place)
{
    union {
        float narrow;
        double wide;
        long double widest;
    } number = {0};
    memcpy(&number, place, size);
    add(out, "%Lg",
        size == sizeof(float)    ? number.narrow
        : size == sizeof(double) ? number.wide
                                 : number.widest);
}

static void add_value(struct vector **out, const objcrt_encoding *type, const char *place);

static void add_members(struct vector **out, const objcrt_encoding *type, const char *place)
{
    objcrt_encoding element;
    add(out, "{");
    if (type->kind == OBJCRT_KIND_STRUCT) {
        size_t count = 0;
        for (objcrt_field field = {0}; objcrt_encoding_next_field(type, &field);) {
            add(out, "%s", count++ ? ", " : "");
            add_value(out, &field.type, place + field.offset);
        }
    } else if (objcrt_encoding_parse(type->inner.start, &element, NULL)) {
        /* Arrays within arrays are left out, or a short encoding could ask for endless text. */
        bool is_flat = memchr(type->inner.start, '[', type->inner.length) == NULL;
        size_t shown = is_flat ? MIN(type->count, (size_t)MOST_ELEMENTS) : 0;
        for (size_t i = 0; i < shown; i++) {
            add(out, "%s", i ? ", " : "");
            add_value(out, &element, place + i * element.size);
        }
        add(out, "%s", shown == type->count ? "" : shown ? ", ..." : "...");
    }
    add(out, "}");
}

static void add_value(struct vector **out, const objcrt_encoding *type, const char *place)
{
    uint64_t bits = 0;
    bool is_word = type->size && type->size <= sizeof bits;
    memcpy(&bits, place, is_word ? type->size : 0);
    unsigned spare_bits = 64 - 8 * (unsigned)type->size;
    if (type->kind == OBJCRT_KIND_STRUCT || type->kind == OBJCRT_KIND_ARRAY)
        add_members(out, type, place);
    else if (type->kind == OBJCRT_KIND_FLOAT)
        add_float(out, type->size, place);
    else if (!is_word || type->kind == OBJCRT_KIND_BITFIELD || type->kind == OBJCRT_KIND_UNION ||
             type->kind == OBJCRT_KIND_COMPLEX)
        add(out, "Value not representable, %.*s", (int)type->text.length, type->text.start);
    else if ((type->code == 'B' || type->code == 'c') && bits <= 1)
        add(out, "%s", bits ? "YES" : "NO");
    else if (type->kind == OBJCRT_KIND_SIGNED)
        add(out, "%ld", (long)(bits << spare_bits) >> spare_bits);
    else if (type->kind == OBJCRT_KIND_UNSIGNED || type->kind == OBJCRT_KIND_BOOL)
        add(out, "%lu", bits);
    else if (type->kind == OBJCRT_KIND_OBJECT || type->kind == OBJCRT_KIND_BLOCK)
        add_object(out, (id)bits, false);
    else if (type->kind == OBJCRT_KIND_CLASS && gdb_class_getClass((Class)bits))
        add(out, "%s", class_getName((Class)bits));
    else if (type->kind == OBJCRT_KIND_SELECTOR && objcrt_is_readable((void *)bits) &&
             sel_isMapped((SEL)bits))
        add(out, "%s", sel_getName((SEL)bits));
    else
        add(out, "%#lx", bits);
}

id describe_encoded_value(const objcrt_encoding *type, const void *place)
{
    VECTOR(out);
    add_value(&out, type, place);
    return string_from_vector(out);
}

static void add_ivar(struct vector **out, id object, Class cls, Ivar ivar)
{
    const char *name = ivar_getName(ivar), *encoding = ivar_getTypeEncoding(ivar);
    FREED char *spelled = objcrt_spell_variable(encoding, "");
    add(out, "\n\t%s (%s): ", name ? name : "", spelled);
    size_t offset = (size_t)ivar_getOffset(ivar);
    char *place = (char *)object + offset;
    objc_ivar_memory_management_t memory = _class_getIvarMemoryManagement(cls, ivar);
    objcrt_encoding type;
    if (offset == 0)
        add(out, "%s", object_getClassName(object));
    else if (_objc_isTaggedPointer(object) || encoding == NULL ||
             !objcrt_encoding_parse(encoding, &type, NULL) ||
             offset + type.size > class_getInstanceSize(cls))
        add(out, "Value not representable");
    else if (encoding[0] == '@' && memory == objc_ivar_memoryStrong)
        add_object(out,
                   objc_retainAutorelease(objc_getProperty(object, NULL, (ptrdiff_t)offset, YES)),
                   true);
    else if (encoding[0] == '@' && memory == objc_ivar_memoryWeak)
        add_object(out, objc_loadWeak((id *)place), true);
    else
        add_value(out, &type, place);
}

static id ivar_description(id self, SEL cmd)
{
    VECTOR(out);
    add(&out, "<%s: %p>:", object_getClassName(self), (void *)self);
    for (Class cls = object_getClass(self); cls; cls = class_getSuperclass(cls)) {
        add(&out, "\nin %s:", class_getName(cls));
        FREED Ivar *ivars = class_copyIvarList(cls, NULL);
        for (Ivar *ivar = ivars; ivar && *ivar; ivar++)
            add_ivar(&out, self, cls, *ivar);
    }
    return string_from_vector(out);
}

static void add_methods(struct vector **out, Class cls)
{
    FREED Method *methods = class_copyMethodList(cls, NULL);
    if (methods)
        add(out, "\n\t%s Methods:", class_isMetaClass(cls) ? "Class" : "Instance");
    for (Method *method = methods; method && *method; method++) {
        FREED char *spelled =
            objcrt_spell_method(sel_getName(method_getName(*method)),
                                method_getTypeEncoding(*method), class_isMetaClass(cls));
        add(out, "\n\t\t%s (%p)", spelled, (void *)method_getImplementation(*method));
    }
}

static void add_properties(struct vector **out, Class cls)
{
    FREED objc_property_t *properties = class_copyPropertyList(cls, NULL);
    if (properties)
        add(out, "\n\tProperties:");
    for (objc_property_t *property = properties; property && *property; property++) {
        FREED char *spelled = objcrt_spell_property(*property, false);
        FREED char *ivar = property_copyAttributeValue(*property, "V");
        add(out, "\n\t\t%s", spelled);
        if (ivar)
            add(out, "  (@synthesize %s = %s;)", property_getName(*property), ivar);
    }
}

/* The short form stops at NSObject, whose methods are the same for everyone. */
static id describe_methods(id self, bool is_short)
{
    VECTOR(out);
    bool is_class = object_isClass(self) && !class_isMetaClass((Class)self);
    Class first = is_class ? (Class)self : object_getClass(self);
    add(&out, "<%s: %p>:", class_getName(first), (void *)self);
    for (Class cls = first; cls; cls = class_getSuperclass(cls)) {
        if (is_short && cls != first && cls == OBJCRT_CLASS(NSObject)) {
            add(&out, "\n(NSObject ...)");
            break;
        }
        add(&out, "\nin %s:", class_getName(cls));
        add_methods(&out, object_getClass((id)cls));
        add_properties(&out, cls);
        add_methods(&out, cls);
    }
    return string_from_vector(out);
}

static id method_description(id self, SEL cmd)
{
    return describe_methods(self, false);
}

static id short_method_description(id self, SEL cmd)
{
    return describe_methods(self, true);
}

OBJCRT_DEFINE_CATEGORY(NSObject, IvarDescription,
    .methods = OBJCRT_METHODS(
        METHOD("_ivarDescription", "@@:", ivar_description),
        METHOD("_methodDescription", "@@:", method_description),
        METHOD("_shortMethodDescription", "@@:", short_method_description)));
