/* site.c: finding out how to call a method. */
#include "python/calls/calls.h"
#include "python/control/control.h"
#include "python/convert/convert.h"

#include <objcrt/foundation.h>

enum { MAX_WORD_ARGUMENTS = 6 }; /* what x86-64 passes in registers */

struct known_site known_sites[2048];

static struct special_method {
    const char *name;
    enum role role;
    SEL selector;
    IMP original; /* NSObject's, which keeps its role under whatever name it is swizzled to */
} special_methods[] = {
    {.name = "retain", ROLE_RETAIN},
    {.name = "release", ROLE_RELEASE},
    {.name = "autorelease", ROLE_AUTORELEASE},
    {.name = "dealloc", ROLE_DEALLOC},
    {.name = "_tryRetain", ROLE_TRY_RETAIN},
    {.name = "retainWeakReference", ROLE_TRY_RETAIN},
    {.name = "retainCount", ROLE_COUNT_QUERY},
    {.name = "allowsWeakReference", ROLE_COUNT_QUERY},
    {.name = "_isDeallocating", ROLE_COUNT_QUERY},
    {.name = ".cxx_destruct", ROLE_DEALLOC},
    {.name = ".cxx_construct", ROLE_DEALLOC},
};

IMP root_alloc, root_init;

enum role selector_role(SEL selector)
{
    for (size_t i = 0; i < Py_ARRAY_LENGTH(special_methods); i++)
        if (special_methods[i].selector == selector)
            return special_methods[i].role;
    return ROLE_PLAIN;
}

static bool begins_with_word(const char *name, const char *word)
{
    size_t length = strlen(word);
    return strncmp(name, word, length) == 0 && !Py_ISLOWER(name[length]);
}

static const char *family_name(SEL selector)
{
    const char *name = sel_getName(selector);
    return name + strspn(name, "_");
}

static bool makes_instance(SEL selector)
{
    return begins_with_word(family_name(selector), "alloc") ||
           begins_with_word(family_name(selector), "new");
}

bool selector_is_init(SEL selector)
{
    return begins_with_word(family_name(selector), "init");
}

enum family selector_family(SEL selector, const objcrt_signature *signature)
{
    if (!selector || !type_is_object(signature->result.type))
        return FAMILY_NONE;
    const char *name = family_name(selector);
    if (selector_is_init(selector))
        return FAMILY_INIT;
    return makes_instance(selector) || begins_with_word(name, "copy") ||
                   begins_with_word(name, "mutableCopy")
               ? FAMILY_RETAINED
               : FAMILY_NONE;
}

static enum role site_role(const struct site *site)
{
    enum role role = selector_role(site->selector);
    for (size_t i = 0; role == ROLE_PLAIN && i < Py_ARRAY_LENGTH(special_methods); i++)
        if (special_methods[i].original == site->imp && special_methods[i].role < ROLE_COUNT_QUERY)
            role = special_methods[i].role;
    if (role == ROLE_COUNT_QUERY)
        return ROLE_PLAIN;
    if (role != ROLE_PLAIN)
        return role;
    if (site->closure)
        return site->closure->kind == CLOSURE_DEALLOC ? ROLE_DEALLOC : ROLE_PLAIN;
    if (!site->is_built_in)
        return ROLE_PLAIN;
    if (class_isMetaClass(site->cls) && makes_instance(site->selector))
        return ROLE_ALLOC;
    return site->selector == OBJCRT_SEL("performSelector:") ||
                   site->selector == OBJCRT_SEL("performSelector:withObject:") ||
                   site->selector == OBJCRT_SEL("performSelector:withObject:withObject:")
               ? ROLE_PERFORM
               : ROLE_PLAIN;
}

void site_classify(struct site *site)
{
    site->closure = closure_of(site->imp);
    if (site->closure)
        site->signature = site->closure->native->signature;
    site->is_built_in = is_built_in((const void *)site->imp);
    site->is_leaf =
        objcrt_imp_is_leaf(site->imp) ||
        (site->closure && site->closure->kind == CLOSURE_GETTER && !site->closure->holder);
    site->role = site->selector ? site_role(site) : ROLE_PLAIN;
    site->family = selector_family(site->selector, site->signature);
    if (site->family == FAMILY_INIT && class_isMetaClass(site->cls))
        site->family = FAMILY_NONE;
    if (site->role == ROLE_RETAIN || site->role == ROLE_AUTORELEASE ||
        (site->imp == root_init && site->family == FAMILY_INIT))
        site->family = FAMILY_RECEIVER;

    /* A pointer is good only during a native call, so such a call cannot stay in Python. */
    const objcrt_signature *signature = site->signature;
    bool has_pointers = signature->result.type->kind >= OBJCRT_KIND_STRING;
    site->is_words =
        type_is_word(signature->result.type) && signature->argument_count <= MAX_WORD_ARGUMENTS;
    for (uint32_t i = 0; i < signature->argument_count; i++) {
        has_pointers |= signature->arguments[i].type->kind >= OBJCRT_KIND_STRING;
        site->is_words &= type_is_word(signature->arguments[i].type);
    }
    if (has_pointers || site->role != ROLE_PLAIN)
        site->closure = NULL;
}

struct lookup {
    id object;
    Class cls;
    SEL selector;
    IMP imp;
};

static void look_up(void *context)
{
    struct lookup *lookup = context;
    lookup->imp = objcrt_lookup_imp(lookup->object, lookup->cls, lookup->selector);
}

int site_look_up(id object, Class cls, SEL selector, IMP *imp)
{
    struct lookup lookup = {object, cls, selector, objcrt_cached_imp(cls, selector)};
    int status = lookup.imp ? 0 : guard_call(look_up, &lookup);
    *imp = lookup.imp;
    return status;
}

static int describe(struct site *site, Method method, Class owner)
{
    const char *types = method_getTypeEncoding(method);
    site->signature = signature_get(types ? types : "");
    if (site->signature && !signature_is_for_method(site->signature)) {
        PyErr_Format(PyExc_ValueError, "\"%s\" is not the encoding of a method", types);
        site->signature = NULL;
    }
    if (!site->signature) {
        error_add_context("cannot call %s", sel_getName(site->selector));
        return -1;
    }
    if (!site->imp)
        site->imp = objcrt_signature_forwarder(site->signature);
    site_classify(site);
    site->is_variadic = site->is_built_in && foundation_is_variadic(owner, site->selector);
    if (!site->is_built_in && site->role == ROLE_PLAIN && site->signature->argument_count <= 3 &&
        !closure_of(site->imp))
        site->unretained_offset = (int32_t)accessor_unretained_offset(owner, site->selector);
    if (site->unretained_offset)
        site->role = ROLE_UNRETAINED;
    site->is_getter = site->closure && site->closure->kind == CLOSURE_GETTER &&
                      !site->closure->holder &&
                      class_descends_from(site->cls, site->closure->owner->cls);
    site->is_bare = site->role == ROLE_PLAIN && !site->closure &&
                    site->signature->argument_count == 2 && site->is_words &&
                    site->signature->result.type->kind <= OBJCRT_KIND_UNSIGNED;
    return 0;
}

int site_resolve(struct site *site, id object, Class cls, SEL selector)
{
    IMP imp;
    if (site_look_up(object, cls, selector, &imp) < 0)
        return -1;
    uint64_t epoch = __atomic_load_n(&objcrt_class_epoch, __ATOMIC_ACQUIRE);
    struct known_site *known = known_site_for(cls, selector);
    cache_lock(known);
    *site = known->site;
    cache_unlock(known);
    if (site->cls != cls || site->selector != selector || site->imp != imp ||
        site->epoch != epoch) {
        Class owner;
        Method method = objcrt_find_method(cls, selector, &owner);
        if (!method)
            return 0;
        *site = (struct site){.cls = cls, .selector = selector, .imp = imp, .epoch = epoch};
        if (describe(site, method, owner) < 0)
            return -1;
    }

    static const IMP nowhere;
    site->cache = __atomic_load_n(&cls->cache, __ATOMIC_ACQUIRE);
    site->slot = objcrt_cache_slot(cls, selector);
    if (!site->slot || site->cache == &_objc_empty_cache ||
        site->cache != __atomic_load_n(&cls->cache, __ATOMIC_ACQUIRE))
        site->slot = &nowhere;
    cache_lock(known);
    known->site = *site;
    cache_unlock(known);
    return 1;
}

PyObject *site_name(const struct site *site)
{
    if (!site->selector)
        return PyUnicode_FromFormat("block \"%s\"", site->signature->types);
    return PyUnicode_FromFormat("%c[%s %s]", class_isMetaClass(site->cls) ? '+' : '-',
                                objcrt_class_name(site->cls), sel_getName(site->selector));
}

PyObject *error_argument_count(const struct site *site, size_t wanted, size_t given)
{
    PyObject *name = site_name(site);
    if (name)
        PyErr_Format(PyExc_TypeError, "%U takes %zu argument%s (%zu given)", name, wanted,
                     wanted == 1 ? "" : "s", given);
    Py_XDECREF(name);
    return NULL;
}

void error_in_argument(const struct site *site, size_t index)
{
    PyObject *error = PyErr_GetRaisedException(), *name = site_name(site);
    PyErr_SetRaisedException(error);
    if (name && index)
        error_add_context("%U, argument %zu", name, index);
    else if (name)
        error_add_context("%U, result", name);
    Py_XDECREF(name);
}

static IMP root_imp(SEL selector)
{
    Method method = objcrt_find_method(OBJCRT_CLASS(NSObject), selector, NULL);
    return method ? method_getImplementation(method) : NULL;
}

int sites_init(PyObject *module)
{
    for (size_t i = 0; i < Py_ARRAY_LENGTH(special_methods); i++) {
        special_methods[i].selector = sel_registerName(special_methods[i].name);
        special_methods[i].original = root_imp(special_methods[i].selector);
    }
    root_init = root_imp(OBJCRT_SEL("init"));
    root_alloc = method_getImplementation(
        objcrt_find_method(OBJCRT_CLASS(NSObject)->isa, OBJCRT_SEL("alloc"), NULL));
    return 0;
}
