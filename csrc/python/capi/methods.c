/* methods.c: selectors, methods and IMPs. */
#include "python/capi/capi.h"
#include "python/convert/imp.h"
#include "python/objects/closure.h"
#include "python/support/encodings.h"
#include "python/support/errors.h"
#include "python/support/names.h"

#include <objc/message.h>
#include <objc/objc-internal.h>
#include <objcrt/lookup.h>
#include <objcrt/signature.h>

/* Makes the callable at `index` an IMP for a method of `cls`, and puts its address in argv. The
 * result keeps that address good. */
static PyObject *prepare_imp(struct call *call, size_t index, Class cls, SEL selector,
                             const char *types)
{
    PyObject *imp = imp_from_python(call->args[index], selector, types);
    if (imp != NULL && imp_check_fit(imp, cls, selector, types ?: imp_types(imp)) < 0)
        Py_CLEAR(imp);
    if (imp == NULL) {
        error_add_context("%c[%s %s]", class_isMetaClass(cls) ? '+' : '-', class_getName(cls),
                          sel_getName(selector));
        return NULL;
    }
    call->argv[index].imp = imp_address(imp);
    const objcrt_signature *signature = types != NULL ? objcrt_signature_get(types, NULL) : NULL;
    if (imp_is_forwarder(imp_address(imp)) && signature != NULL)
        call->argv[index].imp = objcrt_signature_forwarder(signature);
    return imp;
}

/* Calls a function that gives back the IMP which it took out of a method. */
static PyObject *take_old_imp(struct call *call, Class cls, SEL selector, const char *types)
{
    const objcrt_signature *lasting = types != NULL ? objcrt_signature_get(types, NULL) : NULL;
    if (call_runtime(call) < 0)
        return NULL;
    PyObject *old =
        imp_wrap_from(cls, selector, call->result.imp, lasting != NULL ? lasting->types : NULL);
    imp_release(call->result.imp);
    return old;
}

/* For class_addMethod and class_replaceMethod. Callers of an inherited or existing method go on
 * using its signature, so a new one must match it. */
static PyObject *prepare_method(struct call *call)
{
    Class cls = call->argv[0].cls;
    SEL selector = call->argv[1].selector;
    Method existing = objcrt_find_method(cls, selector, NULL);
    const char *given = call->argv[3].text, *known = method_getTypeEncoding(existing);
    if (given != NULL && method_encoding_check(selector, given) < 0)
        return NULL;
    if (given != NULL && known != NULL &&
        method_encodings_match(selector, known, selector, given) < 0)
        return NULL;
    PyObject *imp = prepare_imp(call, 2, cls, selector, given ?: known);
    if (imp == NULL)
        return NULL;
    call->argv[3].text = given ?: known ?: imp_types(imp);
    if (call->argv[3].text != NULL)
        return imp;
    Py_DECREF(imp);
    call_refuse(call, PyExc_TypeError, "%s needs a type encoding", sel_getName(selector));
    return NULL;
}

static PyObject *add_method(struct call *call)
{
    Class owner = Nil;
    bool is_taken = objcrt_find_method(call->argv[0].cls, call->argv[1].selector, &owner) != NULL &&
                    owner == call->argv[0].cls;
    if (is_taken && call->argv[3].text != NULL &&
        method_encoding_check(call->argv[1].selector, call->argv[3].text) < 0)
        return NULL;
    if (is_taken)
        Py_RETURN_FALSE;
    PyObject *imp = prepare_method(call);
    PyObject *result = imp != NULL ? call_and_wrap(call) : NULL;
    Py_XDECREF(imp);
    return result;
}

static PyObject *replace_method(struct call *call)
{
    PyObject *imp = prepare_method(call);
    PyObject *old = imp != NULL ? take_old_imp(call, call->argv[0].cls, call->argv[1].selector,
                                               call->argv[3].text)
                                : NULL;
    Py_XDECREF(imp);
    return old;
}

static PyObject *set_implementation(struct call *call)
{
    Method method = call->argv[0].method;
    PyObject *imp = prepare_imp(call, 1, handle_owner(call->args[0]), method_getName(method),
                                method_getTypeEncoding(method));
    /* Reading the callable's signature ran Python code, which may have disposed of the class. */
    bool is_ready = imp != NULL && handle_from_python(&MethodHandle_Type, call->args[0],
                                                      &call->argv[0].pointer) == 0;
    PyObject *old = is_ready ? take_old_imp(call, handle_owner(call->args[0]),
                                            method_getName(method), method_getTypeEncoding(method))
                             : NULL;
    Py_XDECREF(imp);
    return old;
}

PyObject *imp_wrap_method(Method method, Class cls)
{
    return imp_wrap_from(cls, method_getName(method), method_getImplementation(method),
                         method_getTypeEncoding(method));
}

/* Whether the IMP of one of the two arguments may go to the other. */
static int check_move(const struct call *call, size_t from, size_t to)
{
    Method target = call->argv[to].method;
    PyObject *imp = imp_wrap_method(call->argv[from].method, handle_owner(call->args[from]));
    int status = imp == NULL ? -1 : 0;
    if (imp != NULL && imp != Py_None)
        status = imp_check_fit(imp, handle_owner(call->args[to]), method_getName(target),
                               method_getTypeEncoding(target));
    Py_XDECREF(imp);
    return status;
}

static int check_exchange(struct call *call)
{
    Method first = call->argv[0].method, second = call->argv[1].method;
    if (method_encodings_match(method_getName(first), method_getTypeEncoding(first),
                               method_getName(second), method_getTypeEncoding(second)) < 0)
        return -1;
    if (check_move(call, 0, 1) == 0 && check_move(call, 1, 0) == 0)
        return 0;
    error_add_context("cannot exchange %s and %s", sel_getName(method_getName(first)),
                      sel_getName(method_getName(second)));
    return -1;
}

static PyObject *get_implementation(struct call *call)
{
    return imp_wrap_method(call->argv[0].method, handle_owner(call->args[0]));
}

/* The lookup runs +initialize and the resolvers without the GIL, so the IMP that it found may be
 * gone by now. The method has the current one. */
static PyObject *look_up_imp(struct call *call, Class cls)
{
    if (call_runtime(call) < 0)
        return NULL;
    Class owner;
    Method method = cls != Nil ? objcrt_find_method(cls, call->argv[1].selector, &owner) : NULL;
    if (method != NULL)
        return imp_wrap_method(method, owner);
    return imp_wrap(cls != Nil ? (IMP)_objc_msgForward : NULL, NULL);
}

static PyObject *class_imp(struct call *call)
{
    return look_up_imp(call, call->argv[0].cls);
}

static PyObject *object_imp(struct call *call)
{
    return look_up_imp(call, object_getClass(call->argv[0].object));
}

static PyObject *get_description(struct call *call)
{
    Method method = call->argv[0].method;
    return description_wrap(method_getName(method), method_getTypeEncoding(method));
}

static PyObject *wrap_selector(struct call *call)
{
    return selector_wrap(call->argv[0].selector);
}

static BOOL is_mapped(const char *name)
{
    return name != NULL && sel_lookUpByName(name) != NULL;
}

static int check_native_imp(struct call *call)
{
    if (PyObject_TypeCheck(call->args[0], &Imp_Type))
        call->argv[0].imp = imp_address(call->args[0]);
    return 0;
}

static PyObject *python_function(struct call *call)
{
    PyObject *function = call->argv[0].imp != NULL ? imp_function(call->argv[0].imp) : NULL;
    return function != NULL ? function : Py_NewRef(call->args[0]);
}

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#define CLASS_IMP(name)                                                                            \
    {                                                                                              \
        ADAPTED(name, class_getMethodImplementation), "callable?(Registered? cls, SEL name)",      \
            "What a send would call: for an unknown selector, _objc_msgForward.",                  \
            .body = class_imp, .runs_code = true                                                   \
    }

const struct entry method_entries[] = {
    {CUSTOM(sel_registerName), "SEL(SEL name)", "The one selector that has this name.",
     .body = wrap_selector},
    {CUSTOM(sel_getUid), "SEL(SEL name)", "The one selector that has this name.",
     .body = wrap_selector},
    {NATIVE(sel_lookUpByName), "SEL?(text name)", "The selector, if it has been registered."},
    {NATIVE(sel_getName), "text(SEL? selector)", "The selector's name."},
    {NATIVE(sel_isEqual), "bool(SEL? first, SEL? second)", "Whether two selectors are the same."},
    {ADAPTED(sel_isMapped, is_mapped), "bool(text? selector)",
     "Whether the selector has been registered."},

    {NATIVE(class_getInstanceMethod), "Method?(Class? cls, SEL? name)",
     "The instance method of the class or a superclass, after asking the resolver.",
     .runs_code = true},
    {NATIVE(class_getClassMethod), "Method?(Class? cls, SEL? name)",
     "The class method of the class or a superclass, after asking the resolver.",
     .runs_code = true},
    {NATIVE(class_copyMethodList), "Method[](Class? cls)",
     "The class's own methods in lookup order, with those that categories hide."},
    {NATIVE(class_respondsToSelector), "bool(Class? cls, SEL? selector)",
     "Whether instances have the method, after asking the resolver.", .runs_code = true},
    {NATIVE(class_respondsToMethod), "bool(Class? cls, SEL? selector)",
     "An old name for class_respondsToSelector.", .runs_code = true},
    CLASS_IMP(class_getMethodImplementation),
    CLASS_IMP(class_getMethodImplementation_stret),
    CLASS_IMP(class_lookupMethod),
    {NATIVE(object_getMethodImplementation), "callable?(id? object, SEL name)",
     "What a send to the object would call.", .body = object_imp, .runs_code = true},
    {NATIVE(class_addMethod), "bool(Class cls, SEL name, callable imp, types?= types)",
     "Adds a method, or gives False if the class itself has one by that name. Without `types`, the "
     "signature is the inherited method's, or else comes from the annotations.",
     .body = add_method},
    {NATIVE(class_replaceMethod), "callable?(Class cls, SEL name, callable imp, types?= types)",
     "Replaces the class's own method and returns the old IMP, or adds it and returns None.",
     .body = replace_method},

    {NATIVE(method_getName), "SEL(Method method)", "The method's selector."},
    {NATIVE(method_getTypeEncoding), "text(Method method)", "The method's type encoding."},
    {CUSTOM(method_getDescription), "description(Method method)", "The selector and the encoding.",
     .body = get_description},
    {NATIVE(method_getNumberOfArguments), "unsigned(Method method)",
     "How many arguments the method takes, counting self and _cmd."},
    {NATIVE(method_copyReturnType), "copied(Method method)", "The encoding of the result."},
    {ADAPTED(method_getReturnType, method_copyReturnType), "copied(Method method)",
     "The encoding of the result."},
    {NATIVE(method_copyArgumentType), "copied?(Method method, unsigned index)",
     "The encoding of an argument; self is number 0."},
    {ADAPTED(method_getArgumentType, method_copyArgumentType),
     "copied?(Method method, unsigned index)", "The encoding of an argument; self is number 0."},
    {CUSTOM(method_getImplementation), "callable(Method method)",
     "The method's IMP, a callable of (self, _cmd, ...).", .body = get_implementation},
    {NATIVE(method_setImplementation), "callable(Method method, callable imp)",
     "Gives the method a new IMP, and returns the old one.", .body = set_implementation},
    {NATIVE(method_exchangeImplementations), "void(Method first, Method second)",
     "Swaps the IMPs of two methods whose signatures match.", check_exchange},

    {ADAPTED(trampoline_block_, imp_getBlock), "id(callable imp)",
     "The block behind an IMP that compiled code made from one.", check_native_imp},
    {ADAPTED(remove_trampoline_, imp_removeBlock), "bool(callable imp)",
     "Frees an IMP that compiled code made from a block.", check_native_imp, .runs_code = true},
    {CUSTOM(function_of_), "any(callable imp)",
     "The Python callable behind an IMP, or else the argument.", check_native_imp, python_function},
    {NULL},
};
