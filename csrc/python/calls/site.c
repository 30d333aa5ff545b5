#include "python/calls/site.h"

#include "python/control/guard.h"
#include "python/objects/closure.h"
#include "python/support/compat.h"
#include "python/support/encodings.h"
#include "python/support/errors.h"

#include <objcrt/abi.h>
#include <objcrt/callee.h>
#include <objcrt/contract.h>
#include <objcrt/foundation.h>
#include <objcrt/invocation.h>
#include <objcrt/lookup.h>
#include <objcrt/signature.h>

enum { MAX_WORD_ARGUMENTS = 6 }; /* what x86-64 passes in registers */

struct known_site known_sites[2048];

bool selectors_count_alike(SEL first, SEL second, const objcrt_signature *signature)
{
    return objcrt_family_role(first, false) == objcrt_family_role(second, false) &&
           (!type_is_object(signature->result.type) ||
            objcrt_family_result(first, false) == objcrt_family_result(second, false));
}

static int refuse_unsupported(const char *action, SEL selector, const char *reason)
{
    if (reason)
        PyErr_Format(PyExc_TypeError, "Python cannot %s %s: %s", action, sel_getName(selector),
                     reason);
    return reason ? -1 : 0;
}

int method_check_implementable(Class cls, SEL selector)
{
    return refuse_unsupported("implement", selector,
                              objcrt_contract_for(NULL, cls, selector).unsupported);
}

/* Callers go by the name that they send, so a counting name makes any IMP a counting method. */
static objcrt_role role_of(const struct site *site)
{
    objcrt_role role = site->selector ? objcrt_family_role(site->selector, false) : 0;
    if (role == OBJCRT_ROLE_PLAIN)
        role = site->callee.facts.role;
    switch (role) {
    case OBJCRT_ROLE_ALLOC:
        return site->callee.origin == OBJCRT_ORIGIN_BUILT_IN ? role : OBJCRT_ROLE_PLAIN;
    case OBJCRT_ROLE_COUNT_QUERY:
    case OBJCRT_ROLE_ROOT_INIT:
    case OBJCRT_ROLE_FIND_IMP:
    case OBJCRT_ROLE_FIND_INSTANCE_IMP:
        return OBJCRT_ROLE_PLAIN;
    default:
        return role;
    }
}

int site_classify(struct site *site)
{
    objcrt_facts *facts = &site->callee.facts;
    if (refuse_unsupported("call", site->selector, site->callee.unsupported) < 0)
        return -1;
    if (facts->variadic == OBJCRT_VARIADIC_OTHER && site->callee.origin == OBJCRT_ORIGIN_BUILT_IN)
        return refuse_unsupported("call", site->selector,
                                  "its variable arguments cannot be checked");
    const objcrt_signature *signature = site->signature = site->callee.signature;
    struct closure *closure = site->closure;
    site->is_leaf = facts->leaf || (closure && closure->kind == CLOSURE_GETTER && !closure->holder);
    site->role = role_of(site);
    site->returns_receiver = site->role == OBJCRT_ROLE_RETAIN ||
                             site->role == OBJCRT_ROLE_AUTORELEASE ||
                             facts->role == OBJCRT_ROLE_ROOT_INIT;
    if (site->returns_receiver)
        facts->consumes = 0;
    site->is_variadic =
        objcrt_follows_format(facts->variadic) || facts->variadic == OBJCRT_VARIADIC_LIST;

    /* A pointer is good only during a native call, so such a call cannot stay in Python. */
    bool has_pointers = signature->result.type->kind >= OBJCRT_KIND_STRING;
    site->is_words = site->imp && type_is_word(signature->result.type) &&
                     signature->argument_count <= MAX_WORD_ARGUMENTS &&
                     !objcrt_callee_needs_care(&site->callee) &&
                     facts->variadic == OBJCRT_NOT_VARIADIC;
    for (uint32_t i = 0; i < signature->argument_count; i++) {
        has_pointers |= signature->arguments[i].type->kind >= OBJCRT_KIND_STRING;
        site->is_words &= type_is_word(signature->arguments[i].type);
        site->takes_pointers |= site->selector && type_is_pointer(signature->arguments[i].type);
    }
    if (has_pointers || site->role != OBJCRT_ROLE_PLAIN)
        site->closure = NULL;
    return 0;
}

int site_describe(struct site *site, const char *types, SEL written_as)
{
    struct closure *closure = site->closure = closure_of(site->imp);
    const objcrt_signature *signature =
        closure ? closure->native->signature : objcrt_signature_get(types, NULL);
    if (signature && !site->imp)
        site->imp = objcrt_signature_forwarder(signature);
    if (signature && !site->selector) {
        site->callee = (objcrt_callee){.signature = signature,
                                       .facts.result = OBJCRT_RESULT_LENT,
                                       .leads_to_host = closure != NULL};
        return site_classify(site);
    }
    bool is_for_method = signature && signature_is_for_method(signature);
    site->callee = objcrt_callee_for(site->imp, site->cls, closure ? site->selector : written_as,
                                     is_for_method ? signature : NULL);
    if (is_for_method || site->callee.unsupported)
        return site_classify(site);
    if (signature_get(types ? types : ""))
        PyErr_Format(PyExc_ValueError, "\"%s\" is not the encoding of a method", types);
    error_add_context("cannot call %s", sel_getName(site->selector));
    return -1;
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

static int describe(struct site *site, Method method)
{
    if (site_describe(site, method_getTypeEncoding(method), site->selector) < 0)
        return -1;
    site->is_getter = site->closure && site->closure->kind == CLOSURE_GETTER &&
                      !site->closure->holder &&
                      objcrt_class_descends_from(site->cls, site->closure->owner->cls);
    site->is_bare = site->role == OBJCRT_ROLE_PLAIN && !site->closure &&
                    !site->callee.facts.consumes && site->signature->argument_count == 2 &&
                    site->is_words && site->signature->result.type->kind <= OBJCRT_KIND_UNSIGNED;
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
