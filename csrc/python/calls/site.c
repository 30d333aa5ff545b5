/* site.c: finding out how to call a method. */
#include "python/calls/calls.h"
#include "python/control/control.h"
#include "python/convert/convert.h"

#include <objcrt/foundation.h>
#include <objcrt/invocation.h>

enum { MAX_WORD_ARGUMENTS = 6 }; /* what x86-64 passes in registers */

struct known_site known_sites[2048];

void site_classify(struct site *site)
{
    site->closure = closure_of(site->imp);
    if (site->closure)
        site->signature = site->closure->native->signature;
    site->is_built_in = is_built_in((const void *)site->imp);
    site->is_leaf =
        objcrt_contract_for(site->imp, site->cls, site->selector).facts.leaf ||
        (site->closure && site->closure->kind == CLOSURE_GETTER && !site->closure->holder);
    site->role = site->selector ? site_role(site) : ROLE_PLAIN;
    site->family = site_family(site);
    if (site->role == ROLE_RETAIN || site->role == ROLE_AUTORELEASE ||
        (site->imp == root_init && site->family == FAMILY_INIT))
        site->family = FAMILY_RECEIVER;

    /* A pointer is good only during a native call, so such a call cannot stay in Python. */
    const objcrt_signature *signature = site->signature;
    bool has_pointers = signature->result.type->kind >= OBJCRT_KIND_STRING;
    site->takes_memory = false;
    site->is_words =
        type_is_word(signature->result.type) && signature->argument_count <= MAX_WORD_ARGUMENTS;
    for (uint32_t i = 0; i < signature->argument_count; i++) {
        has_pointers |= signature->arguments[i].type->kind >= OBJCRT_KIND_STRING;
        site->is_words &= type_is_word(signature->arguments[i].type);
        site->takes_memory |= type_is_pointer(signature->arguments[i].type);
    }
    site->takes_memory &= site->is_built_in && site->selector;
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

bool site_is_compiled(const struct site *site)
{
    return !site->is_built_in && site->role == ROLE_PLAIN && !closure_of(site->imp);
}

void site_learn_ownership(struct site *site, Class cls, SEL selector)
{
    objcrt_callee callee = objcrt_callee_in_class(cls, selector);
    site->family = (enum family)callee.family;
    site->unretained_offset = (int32_t)callee.unretained_offset;
    if (site->unretained_offset)
        site->role = ROLE_UNRETAINED;
}

static int describe(struct site *site, Method method)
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
    site->is_variadic = foundation_is_variadic(site->imp);
    if (site_is_compiled(site))
        site_learn_ownership(site, site->cls, site->selector);
    site->is_getter = site->closure && site->closure->kind == CLOSURE_GETTER &&
                      !site->closure->holder &&
                      objcrt_class_descends_from(site->cls, site->closure->owner->cls);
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
        Method method = objcrt_find_method(cls, selector, NULL);
        if (!method)
            return 0;
        *site = (struct site){.cls = cls, .selector = selector, .imp = imp, .epoch = epoch};
        if (describe(site, method) < 0)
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
