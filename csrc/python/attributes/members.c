/* members.c: what an attribute name means for a class, and a cache of the answers.
 *
 * In order: an ordinary Python attribute of the type, a declared property, a method, an ivar. */
#include "python/attributes/members.h"

#include "python/attributes/descriptors.h"
#include "python/calls/message.h"
#include "python/classes/built_in.h"
#include "python/classes/class.h"
#include "python/support/compat.h"
#include "python/support/names.h"
#include "python/support/spelling.h"

#include <objcrt/callee.h>
#include <objcrt/foundation.h>
#include <objcrt/lookup.h>

struct known_member known_members[2048];

static bool is_spelled(const char *selector, const char *name)
{
    while (*name && (*selector == *name || (*selector == ':' && *name == '_')))
        selector++, name++;
    return !*name && !*selector;
}

/* Finds a selector with underscores of its own, or else notes one that begins with the stem. */
static SEL search_methods(Class cls, const char *name, size_t stem_length, bool *has_stem)
{
    SEL found = NULL;
    for (; cls && !found; cls = class_getSuperclass(cls)) {
        unsigned count;
        Method *methods = class_copyMethodList(cls, &count);
        for (unsigned i = 0; i < count && !found; i++) {
            const char *selector = sel_getName(method_getName(methods[i]));
            if (is_spelled(selector, name))
                found = method_getName(methods[i]);
            *has_stem |= strncmp(selector, name, stem_length) == 0 && selector[stem_length] == ':';
        }
        free(methods);
    }
    return found;
}

/* Returns false if there is none; the message is null if it could not be made. */
static bool find_method(Class cls, const char *name, struct member *member)
{
    struct spelling spelling = spelling_of(name);
    bool has_colons = spelling.has_colons, has_stem = false;
    size_t stem = spelling.stem_length;

    SEL selector =
        has_colons ? selector_spelled_by(name, false) : selector_with_suffix(name, stem, "", false);
    if (!class_has_method(cls, selector)) {
        selector = has_colons ? NULL : selector_with_suffix(name, stem, ":", false);
        if (!class_has_method(cls, selector))
            selector = search_methods(cls, name, stem, &has_stem);
    }
    if (!selector && has_stem && !has_colons)
        selector = selector_with_suffix(name, stem, ":", true);
    if (selector)
        *member = (struct member){MEMBER_METHOD, {.message = message_for(selector, name)}};
    return selector;
}

static bool find_property(Class cls, const char *name, struct member *member)
{
    objc_property_t property = class_getProperty(cls, name);
    if (!property)
        return false;
    SEL getter = objcrt_property_accessor(property, false);
    SEL setter = objcrt_property_accessor(property, true);
    /* A subclass or a class extension may add a setter to what was declared read-only. */
    if (objcrt_property_has_attribute(property, "R") && !class_has_method(cls, setter))
        setter = NULL;
    *member =
        (struct member){MEMBER_PROPERTY, {.message = message_for(getter, ""), .setter = setter}};
    return true;
}

/* Clang copies these from the NSObject protocol into any class that adopts a protocol, which must
 * not change how they are used. */
static bool is_always_called(const char *name)
{
    return strcmp(name, "hash") == 0 || strcmp(name, "description") == 0 ||
           strcmp(name, "debugDescription") == 0 || strcmp(name, "superclass") == 0;
}

static bool find_ivar(Class cls, const char *name, struct member *member)
{
    Ivar ivar = class_getInstanceVariable(cls, name);
    if (!ivar || !ivar_is_attribute(ivar))
        return false;
    *member = (struct member){MEMBER_IVAR, {.ivar = ivar}};
    return true;
}

static int resolve(PyObject *declared, Class cls, PyObject *name_object, struct member *member)
{
    *member = (struct member){.kind = MEMBER_NONE};
    if (declared && !is_method_declaration(declared) && !is_storage_declaration(declared)) {
        member->kind = MEMBER_PYTHON;
        return 0;
    }
    const char *name = name_from_python(name_object, "name");
    if (!name)
        PyErr_Clear(); /* it can still name a Python attribute */
    size_t length = name ? strlen(name) : 0;
    if (!length || (!declared && length > 4 && strncmp(name, "__", 2) == 0 &&
                    strcmp(name + length - 2, "__") == 0))
        return 0;

    if (declared && Py_IS_TYPE(declared, &Ivar_Type) && find_ivar(cls, name, member))
        return 0;
    if ((!is_always_called(name) || (declared && Py_IS_TYPE(declared, &Property_Type))) &&
        find_property(cls, name, member))
        return member->message ? 0 : -1;
    MethodDeclaration *method =
        declared && is_method_declaration(declared) ? (MethodDeclaration *)declared : NULL;
    if (method && method->message && class_has_method(cls, method->selector))
        *member = (struct member){MEMBER_METHOD, {.message = method->message}};
    else if (!find_method(cls, name, member))
        find_ivar(cls, name, member);
    return member->kind == MEMBER_METHOD && !member->message ? -1 : 0;
}

int member_resolve(struct known_member *known, PyTypeObject *type, Class cls, PyObject *name,
                   struct member *member)
{
    uint64_t epoch = __atomic_load_n(&objcrt_class_epoch, __ATOMIC_ACQUIRE);
    PyObject *declared = _PyType_LookupRef(type, name); /* this gives the type a version */
    unsigned type_version = load_relaxed(&type->tp_version_tag);
    int status = resolve(declared, cls, name, member);
    Py_XDECREF(declared);
    if (status < 0 || !type_version || !PyUnicode_CheckExact(name))
        return status;
    cache_lock(known);
    PyObject *evicted = known->name;
    known->name = Py_NewRef(name);
    known->cls = cls;
    known->epoch = epoch;
    known->type_version = type_version;
    known->member = *member;
    cache_unlock(known);
    Py_XDECREF(evicted);
    return 0;
}
