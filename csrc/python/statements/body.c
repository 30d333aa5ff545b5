#include "python/statements/body.h"

#include "python/attributes/descriptors.h"
#include "python/calls/site.h"
#include "python/classes/class.h"
#include "python/classes/protocol.h"
#include "python/convert/annotations.h"
#include "python/objects/closure.h"
#include "python/support/compat.h"
#include "python/support/encodings.h"
#include "python/support/errors.h"
#include "python/support/names.h"
#include "python/support/spelling.h"

#include <objc/objc-internal.h>
#include <objcrt/abi.h>
#include <objcrt/callee.h>
#include <objcrt/contract.h>
#include <objcrt/define.h>
#include <objcrt/foundation.h>
#include <objcrt/lookup.h>
#include <objcrt/signature.h>
#include <objcrt/table.h>

static int add_protocols(struct body *body, Protocol *const *protocols, size_t count)
{
    Protocol **all = PyMem_Realloc(body->protocols, (body->protocol_count + count) * sizeof *all);
    if (!all) {
        PyErr_NoMemory();
        return -1;
    }
    body->protocols = all;
    for (size_t i = 0; i < count; i++)
        all[body->protocol_count++] = protocols[i];
    return 0;
}

static int read_protocols(struct body *body, PyObject *protocols)
{
    if (protocols && !PyList_Check(protocols) && !PyTuple_Check(protocols))
        return error_expected("a list of protocols", protocols);
    PyObject *adopted = protocols ? PySequence_Tuple(protocols) : PyTuple_New(0);
    int status = adopted ? 0 : -1;
    for (Py_ssize_t i = 0; status == 0 && i < PyTuple_GET_SIZE(adopted); i++) {
        Protocol *protocol;
        status = protocol_from_python(PyTuple_GET_ITEM(adopted, i), &protocol);
        if (status == 0)
            status = add_protocols(body, &protocol, 1);
    }
    Py_XDECREF(adopted);
    body->adopted_count = body->protocol_count;

    /* NSObject implements all of its own protocol. */
    for (Class cls = body->inherits; status == 0 && cls && cls != OBJCRT_CLASS(NSObject);
         cls = class_getSuperclass(cls)) {
        unsigned count;
        Protocol **inherited = class_copyProtocolList(cls, &count);
        status = count ? add_protocols(body, inherited, count) : 0;
        free(inherited);
    }
    return status;
}

/* The method that a new one would hide, leaving out those of the category being replaced. */
static Method inherited_method(const struct body *body, SEL selector, bool is_class_method)
{
    if (!body->inherits)
        return NULL;
    Class cls = is_class_method ? body->inherits->isa : body->inherits, owner;
    Method method = objcrt_find_method(cls, selector, &owner);
    if (!method || !body->category || owner != cls)
        return method;
    unsigned count;
    Method *methods = class_copyMethodList(cls, &count);
    method = NULL;
    for (unsigned i = 0; i < count && !method; i++)
        if (method_getName(methods[i]) == selector &&
            closure_category(method_getImplementation(methods[i])) != body->category)
            method = methods[i];
    free(methods);
    Class superclass = class_getSuperclass(cls);
    return method || !superclass ? method : objcrt_find_method(superclass, selector, NULL);
}

static struct body_method *own_method(const struct body *body, SEL selector, bool is_class_method)
{
    return objcrt_map_get(&body->by_selector[is_class_method], selector);
}

/* The encoding that a method must have, because a property, a superclass or a protocol says so. */
static const char *required_types(const struct body *body, SEL selector, bool is_class_method)
{
    if (!selector)
        return NULL;
    const struct body_method *accessor = own_method(body, selector, is_class_method);
    if (accessor && accessor->declaration)
        return accessor->signature->types;
    Method method = inherited_method(body, selector, is_class_method);
    if (method && method_getTypeEncoding(method))
        return method_getTypeEncoding(method);
    for (size_t i = 0; i < 2 * body->protocol_count; i++) {
        Protocol *protocol = body->protocols[i / 2];
        const char *types =
            protocol_getMethodDescription(protocol, selector, i % 2, !is_class_method).types;
        if (types) {
            const char *extended =
                _protocol_getMethodTypeEncoding(protocol, selector, i % 2, !is_class_method);
            return extended ? extended : types;
        }
    }
    /* NSObject calls these but does not have them. */
    if (is_class_method)
        return selector == OBJCRT_SEL("load") ? "v@:" : NULL;
    return selector == OBJCRT_SEL("copyWithZone:") || selector == OBJCRT_SEL("mutableCopyWithZone:")
               ? "@@:^v"
               : NULL;
}

/* A name that ends in an underscore has one for each argument; any more are kept, from the left.
 * Another name stands for itself, with a colon if it takes one argument. Null if it cannot fit. */
static SEL selector_for(const char *name, size_t least, size_t most, bool register_it)
{
    size_t length = strlen(name), leading = strspn(name, "_"), underscores = 0;
    if (name[length - 1] != '_')
        return least > 1 ? NULL : selector_with_suffix(name, length, least ? ":" : "", register_it);
    if (least == 0 && is_python_keyword(name, length - 1))
        return selector_with_suffix(name, length - 1, "", register_it);
    for (size_t i = leading; i < length; i++)
        underscores += name[i] == '_';
    if (underscores < least || most == 0)
        return NULL;
    char text[length + 1];
    memcpy(text, name, length + 1);
    for (size_t i = length, colons = 0; i-- > leading && colons < most;)
        if (text[i] == '_') {
            text[i] = ':';
            colons++;
        }
    return register_it ? sel_registerName(text) : sel_lookUpByName(text);
}

static int add_method(struct body *body, struct body_method method)
{
    struct body_method *same = own_method(body, method.selector, method.is_class_method);
    if (same && !(same->declaration && method.function)) {
        PyErr_Format(PyExc_TypeError, "%U and %U both define %s", same->name, method.name,
                     sel_getName(method.selector));
        return -1;
    }
    struct body_method *place = same ? same : &body->methods[body->method_count++];
    *place = method;
    objcrt_map_set(&body->by_selector[method.is_class_method], method.selector, place);
    return 0;
}

static int read_accessor(struct body *body, PyObject *name, StorageDeclaration *declaration,
                         SEL selector, const char *format)
{
    const objcrt_type *type = declaration->type;
    PyObject *text =
        PyUnicode_FromFormat(format, type->kind == OBJCRT_KIND_OBJECT ? "@" : type->encoding);
    const objcrt_signature *signature = text ? signature_get(PyUnicode_AsUTF8(text)) : NULL;
    Py_XDECREF(text);
    const char *required = required_types(body, selector, false);
    if (!signature ||
        (required && method_encodings_match(selector, signature->types, selector, required) < 0))
        return -1;
    if (objcrt_family_role(selector, false) != OBJCRT_ROLE_PLAIN) {
        PyErr_Format(PyExc_TypeError, "%s cannot be an accessor", sel_getName(selector));
        return -1;
    }
    return add_method(
        body, (struct body_method){selector, signature, .name = name, .declaration = declaration});
}

static int read_property(struct body *body, PyObject *name, StorageDeclaration *declaration)
{
    const char *text = PyUnicode_AsUTF8(name);
    if (read_accessor(body, name, declaration, sel_registerName(text), "%s@:") < 0)
        return -1;
    return declaration->is_readonly
               ? 0
               : read_accessor(body, name, declaration, objcrt_setter_for_name(text), "v@:%s");
}

static const objcrt_signature *signature_for(const struct body *body,
                                             const struct body_method *method, PyObject *encoding)
{
    const char *required = required_types(body, method->selector, method->is_class_method);
    Class inherits =
        body->inherits && method->is_class_method ? body->inherits->isa : body->inherits;
    if (required && inherits && method_check_implementable(inherits, method->selector) < 0)
        return NULL;
    const char *types = encoding ? PyUnicode_AsUTF8(encoding) : required;
    if (encoding && (method_encoding_check(method->selector, types) < 0 ||
                     (required && method_encodings_match(method->selector, types, method->selector,
                                                         required) < 0)))
        return NULL;
    const objcrt_signature *signature =
        types ? signature_get(types)
              : function_signature(method->function, 1, selector_arity(method->selector), "@:");
    if (signature && !signature_is_for_method(signature))
        return method_encoding_check(method->selector, signature->types) < 0 ? NULL : signature;
    return signature && function_check_arity(method->function, signature->argument_count - 1) == 0
               ? signature
               : NULL;
}

/* Whether an undecorated function overrides something, and if so on which side. */
static bool find_overridden(const struct body *body, struct body_method *method, SEL selector)
{
    for (int side = method->is_class_method; side < 2; side++)
        if (required_types(body, selector, side)) {
            method->selector = selector;
            method->is_class_method = side;
            return true;
        }
    return false;
}

static int read_function(struct body *body, struct body_method method, PyObject *encoding,
                         bool is_declared)
{
    const char *name = PyUnicode_AsUTF8(method.name);
    size_t least, most;
    if (function_arity(method.function, &least, &most) < 0) {
        if (is_declared || body->takes_all)
            return -1;
        PyErr_Clear(); /* such a function cannot be a method, but it is a fine helper */
        return 0;
    }
    least -= least > 0;
    most -= most > 0;
    bool must_be_method = is_declared || body->takes_all;
    if (!method.selector) {
        SEL fitting = selector_for(name, least, most, must_be_method);
        SEL spelled = name[strlen(name) - 1] == '_' || !strchr(name + strspn(name, "_"), '_')
                          ? selector_spelled_by(name, false)
                          : NULL;
        if (is_declared)
            method.selector = fitting;
        else if (!find_overridden(body, &method, fitting) && !(fitting && must_be_method) &&
                 !find_overridden(body, &method, spelled) && !must_be_method)
            return 0;
        if (!method.selector)
            method.selector = fitting;
    }
    if (!method.selector) {
        PyErr_Format(PyExc_TypeError,
                     "it takes %zu argument%s after self, so its name needs as many underscores, "
                     "the last at the end; or give selector=",
                     least, least == 1 ? "" : "s");
        return -1;
    }
    method.signature = signature_for(body, &method, encoding);
    return method.signature ? add_method(body, method) : -1;
}

/* A superclass may have given a method of this Python name a selector of another spelling. */
static void inherit_selector(const struct body *body, struct body_method *method)
{
    PyObject *type = body->inherits ? class_known_type(body->inherits) : NULL;
    PyObject *inherited = type ? _PyType_LookupRef((PyTypeObject *)type, method->name) : NULL;
    if (inherited && is_method_declaration(inherited) &&
        ((MethodDeclaration *)inherited)->is_class_method >= method->is_class_method) {
        method->selector = ((MethodDeclaration *)inherited)->selector;
        method->is_class_method = ((MethodDeclaration *)inherited)->is_class_method;
    }
    Py_XDECREF(inherited);
    Py_XDECREF(type);
}

/* Where a Python property has an inherited accessor's name, native callers must reach it too. */
static int read_python_property(struct body *body, PyObject *name, PyObject *property)
{
    const char *text = PyUnicode_AsUTF8(name);
    SEL selectors[] = {sel_lookUpByName(text), objcrt_setter_for_name(text)};
    int status = 0;
    for (int i = 0; status == 0 && i < 2 && required_types(body, selectors[i], false); i++) {
        PyObject *function = PyObject_GetAttrString(property, i ? "fset" : "fget");
        struct body_method method = {selectors[i], .name = name, .function = function,
                                     .keeps_name = true};
        status = !function             ? -1
                 : function == Py_None ? 0
                                       : read_function(body, method, NULL, false);
        Py_XDECREF(function); /* the property keeps it */
    }
    return status;
}

static int read_declared(struct body *body, PyObject *name, MethodDeclaration *declared,
                         PyObject *function)
{
    if (!function || (declared->is_optional && body->inherits)) {
        PyErr_SetString(PyExc_TypeError, function ? "only a protocol's method is optional"
                                                  : "objc_method needs a function");
        return -1;
    }
    struct body_method method = {declared->selector, .is_class_method = declared->is_class_method,
                                 .is_optional = declared->is_optional, .name = name,
                                 .function = function};
    return read_function(body, method, declared->encoding, true);
}

/* Most functions wrap nothing, which shows without asking Python. */
static bool may_be_decorator(PyObject *value)
{
    if (!PyFunction_Check(value))
        return Py_TYPE(value)->tp_descr_get && !PyObject_TypeCheck(value, &PyProperty_Type) &&
               !Py_IS_TYPE(value, &PyClassMethod_Type);
    PyObject *cells = PyFunction_GET_CLOSURE(value);
    for (Py_ssize_t i = 0; cells && i < PyTuple_GET_SIZE(cells); i++) {
        PyObject *held = PyCell_GET(PyTuple_GET_ITEM(cells, i));
        if (held && PyCallable_Check(held) && !PyType_Check(held))
            return true;
    }
    return ((PyFunctionObject *)value)->func_dict != NULL;
}

/* Gives the function or property that stands for a member, or None, and the declaration under its
 * decorators, or None. The body keeps both. */
static int look_under_decorators(struct body *body, PyObject *name, PyObject **value,
                                 PyObject **declaration)
{
    if (!body->stand_ins && !(body->stand_ins = PyList_New(0)))
        return -1;
    PyObject *pair = helper_call("_decorated", "as_member", "(OO)", name, *value);
    bool is_kept = pair && PyList_Append(body->stand_ins, pair) == 0 &&
                   PyArg_ParseTuple(pair, "OO", value, declaration);
    Py_XDECREF(pair);
    return is_kept ? 0 : -1;
}

static int read_item(struct body *body, PyObject *name, PyObject *value)
{
    if (is_method_declaration(value))
        return read_declared(body, name, (MethodDeclaration *)value,
                             ((MethodDeclaration *)value)->function);
    if (strncmp(PyUnicode_AsUTF8(name), "__", 2) == 0)
        return 0;
    PyObject *declaration = Py_None;
    if (may_be_decorator(value) && look_under_decorators(body, name, &value, &declaration) < 0)
        return -1;
    if (is_method_declaration(declaration))
        return read_declared(body, name, (MethodDeclaration *)declaration, value);

    struct body_method method = {.name = name, .function = value};
    if (Py_IS_TYPE(value, &PyClassMethod_Type)) {
        method.is_class_method = true;
        method.function = PyObject_GetAttrString(value, "__func__");
        if (!method.function)
            return -1;
        Py_DECREF(method.function); /* the classmethod keeps it */
        if (is_method_declaration(method.function)) {
            PyErr_SetString(PyExc_TypeError, "use @objc_classmethod alone");
            return -1;
        }
    } else if (!PyFunction_Check(value)) {
        return value == Py_None ? 0 : read_python_property(body, name, value);
    }
    inherit_selector(body, &method);
    return read_function(body, method, NULL, false);
}

int body_read(struct body *body, PyObject *namespace, PyObject *protocols)
{
    body->items = PyMapping_Items(namespace);
    if (!body->items || read_protocols(body, protocols) < 0)
        return -1;
    Py_ssize_t count = PyList_GET_SIZE(body->items);
    body->methods = PyMem_Malloc((2 * (size_t)count + 1) * sizeof *body->methods);
    if (!body->methods) {
        PyErr_NoMemory();
        return -1;
    }
    /* Properties come first, as a function may replace one of their accessors. */
    for (Py_ssize_t i = 0; i < 2 * count; i++) {
        PyObject *item = PyList_GET_ITEM(body->items, i % count);
        PyObject *name = PyTuple_GET_ITEM(item, 0), *value = PyTuple_GET_ITEM(item, 1);
        bool is_storage = is_storage_declaration(value);
        if (is_storage != (i < count) || !Py_TYPE(value)->tp_descr_get)
            continue;
        const char *text = name_from_python(name, "member name");
        if (text && !*text)
            PyErr_SetString(PyExc_ValueError, "a member's name cannot be empty");
        int status = !text || !*text ? -1
                     : !is_storage   ? read_item(body, name, value)
                     : Py_IS_TYPE(value, &Property_Type)
                         ? read_property(body, name, (StorageDeclaration *)value)
                         : 0;
        if (status < 0) {
            error_add_context("%s.%.200S", body->name, name);
            return -1;
        }
    }
    return 0;
}

void body_clear(struct body *body)
{
    Py_XDECREF(body->items);
    Py_XDECREF(body->stand_ins);
    PyMem_Free(body->protocols);
    PyMem_Free(body->methods);
    for (int side = 0; side < 2; side++)
        objcrt_table_destroy(&body->by_selector[side]);
}
