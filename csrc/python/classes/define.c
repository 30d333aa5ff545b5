/* define.c: class and category statements. Nothing shows in the runtime until all has been checked.
 */
#include "python/calls/calls.h"
#include "python/classes/classes.h"
#include "python/control/control.h"
#include "python/convert/convert.h"

#include <objcrt/foundation.h>
#include <objcrt/probes.h>
#include <objcrt/redefine.h>

/* Raises unless the value is a class that Python may extend. */
static ClassObject *extensible_class(PyObject *value, bool by_subclass)
{
    Class cls;
    if (class_from_python(value, &cls) < 0 || class_check_usable((ClassObject *)value) < 0)
        return NULL;
    ClassObject *type = (ClassObject *)value;
    if (type->kind == CLASS_META || (by_subclass && type->kind > CLASS_META))
        return (ClassObject *)PyErr_Format(PyExc_TypeError, "%R cannot be extended", value);
    return type;
}

static Class allocate_class(Class superclass, const char *name)
{
    size_t depth = 1;
    for (Class cls = superclass; cls; cls = cls->superclass)
        depth++;
    Class cls = NULL;
    if (!*name)
        PyErr_SetString(PyExc_ValueError, "a class's name cannot be empty");
    else if (depth > OBJCRT_MAX_HIERARCHY_DEPTH)
        PyErr_Format(PyExc_ValueError, "class %s would be too deep: the limit is %d classes", name,
                     OBJCRT_MAX_HIERARCHY_DEPTH);
    else if (!(cls = objcrt_allocate_replacement_class(superclass, name)))
        PyErr_Format(RuntimeFault, "the runtime refused class %.200s", name);
    return cls;
}

/* The name of the ivar behind a declaration, as a bytes object. */
static PyObject *ivar_name(PyObject *name, StorageDeclaration *declaration)
{
    return PyBytes_FromFormat(Py_IS_TYPE(declaration, &Property_Type) ? "_%s" : "%s",
                              PyUnicode_AsUTF8(name));
}

static int add_storage(Class cls, PyObject *name, StorageDeclaration *declaration)
{
    PyObject *bytes = ivar_name(name, declaration);
    if (!bytes)
        return -1;
    const char *ivar = PyBytes_AS_STRING(bytes);
    const objcrt_type *type = declaration->type;
    bool added =
        class_addIvar(cls, ivar, type->size, __builtin_ctzl(type->alignment), type->encoding);
    if (!added)
        PyErr_Format(PyExc_TypeError, "%s: cannot add ivar %s, which is declared twice or too big",
                     class_getName(cls), ivar);
    if (added && declaration->ownership != OWNS_NOTHING &&
        declaration->ownership != OWNS_UNRETAINED)
        objcrt_class_manage_ivar(cls, ivar, declaration->ownership == OWNS_WEAK);
    Py_DECREF(bytes);
    return added ? 0 : -1;
}

static int add_property(Class cls, PyObject *name, StorageDeclaration *declaration)
{
    PyObject *ivar = ivar_name(name, declaration);
    if (!ivar)
        return -1;
    objc_property_attribute_t attributes[5];
    unsigned count = property_attributes(declaration, PyBytes_AS_STRING(ivar), attributes);
    class_addProperty(cls, PyUnicode_AsUTF8(name), attributes, count);
    Py_DECREF(ivar);
    return 0;
}

static int add_all_storage(Class cls, const struct body *body)
{
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(body->items); i++) {
        PyObject *item = PyList_GET_ITEM(body->items, i), *value = PyTuple_GET_ITEM(item, 1);
        if (is_storage_declaration(value) &&
            add_storage(cls, PyTuple_GET_ITEM(item, 0), (StorageDeclaration *)value) < 0)
            return -1;
    }
    /* What is added goes in front, so the last goes first. */
    for (Py_ssize_t i = PyList_GET_SIZE(body->items); i-- > 0;) {
        PyObject *item = PyList_GET_ITEM(body->items, i), *value = PyTuple_GET_ITEM(item, 1);
        if (Py_IS_TYPE(value, &Property_Type) &&
            add_property(cls, PyTuple_GET_ITEM(item, 0), (StorageDeclaration *)value) < 0)
            return -1;
    }
    return 0;
}

/* The ivars are in `holder`, which is the class itself unless this is a category. */
static struct closure *closure_for(const struct body *body, const struct body_method *method,
                                   ClassObject *owner, ClassObject *holder, Class holder_class)
{
    struct storage storage = {0};
    enum closure_kind kind = CLOSURE_METHOD;
    if (method->declaration) {
        PyObject *name = ivar_name(method->name, method->declaration);
        if (!name)
            return NULL;
        Ivar ivar = class_getInstanceVariable(holder_class, PyBytes_AS_STRING(name));
        Py_DECREF(name);
        storage = (struct storage){method->declaration->type, ivar_getOffset(ivar),
                                   method->declaration->ownership};
        kind = method->signature->argument_count == 2 ? CLOSURE_GETTER : CLOSURE_SETTER;
    } else if (method->selector == OBJCRT_SEL("dealloc") && !method->is_class_method) {
        kind = CLOSURE_DEALLOC;
    }
    struct closure *closure = closure_new(kind, method->signature, method->function);
    if (closure) {
        closure->owner = (ClassObject *)Py_NewRef(owner);
        closure->holder = holder == owner ? NULL : (ClassObject *)Py_XNewRef(holder);
        closure->storage = storage;
        closure->category = body->category;
    }
    return closure;
}

static void release_methods(struct objc_method *methods, size_t count)
{
    for (size_t i = 0; i < count; i++)
        imp_release(methods[i].imp);
    PyMem_Free(methods);
}

/* The body's methods as the runtime wants them, those of the instance side first. */
static struct objc_method *make_methods(const struct body *body, ClassObject *owner,
                                        ClassObject *holder, Class holder_class,
                                        size_t *instance_count)
{
    struct objc_method *methods = PyMem_Malloc((body->method_count + 1) * sizeof *methods);
    if (!methods)
        return (void *)PyErr_NoMemory();
    size_t count = 0;
    for (int side = 0; side < 2; side++) {
        *instance_count = count;
        for (const struct body_method *method = body->methods;
             method < body->methods + body->method_count; method++) {
            if (method->is_class_method != side)
                continue;
            struct closure *closure = closure_for(body, method, owner, holder, holder_class);
            if (!closure) {
                release_methods(methods, count);
                return NULL;
            }
            methods[count++] = (struct objc_method){method->selector, method->signature->types,
                                                    closure_imp(closure)};
        }
    }
    return methods;
}

/* Only a function with a closure can have a __class__ cell, or wrap one that does. */
static int rebind_super(const struct body *body, PyObject *target)
{
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(body->items); i++) {
        PyObject *value = PyTuple_GET_ITEM(PyList_GET_ITEM(body->items, i), 1);
        if (is_method_declaration(value))
            value = ((MethodDeclaration *)value)->function;
        if (PyFunction_Check(value)
                ? PyFunction_GET_CLOSURE(value) != NULL
                : Py_TYPE(value)->tp_descr_get && !is_storage_declaration(value)) {
            PyObject *done = helper_call("_super", "rebind", "(OO)", body->items, target);
            Py_XDECREF(done);
            return done ? 0 : -1;
        }
    }
    return 0;
}

/* As at image loading, +load is called directly, so it does not bring on +initialize. */
static int call_load(const struct body *body, ClassObject *type)
{
    for (size_t i = 0; i < body->method_count; i++) {
        const struct body_method *method = &body->methods[i];
        if (method->selector == OBJCRT_SEL("load") && method->is_class_method) {
            OBJCRT_PROBE(LOAD, type->cls, type->cls, method->selector, body->category);
            PyObject *result = PyObject_CallOneArg(method->function, (PyObject *)type);
            Py_XDECREF(result);
            return result ? 0 : -1;
        }
    }
    return 0;
}

static ClassObject *find_superclass(PyObject *name, PyObject *bases)
{
    PyObject *found = NULL;
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(bases); i++) {
        PyObject *base = PyTuple_GET_ITEM(bases, i);
        if (!is_class(base) ||
            (found && PyType_IsSubtype((PyTypeObject *)found, (PyTypeObject *)base)))
            continue;
        if (found)
            return (ClassObject *)PyErr_Format(
                PyExc_TypeError, "%U cannot have two superclasses, %R and %R", name, found, base);
        found = base;
    }
    if (!found)
        return (ClassObject *)PyErr_Format(PyExc_TypeError, "%U needs an Objective-C superclass",
                                           name);
    return extensible_class(found, true);
}

/* The class statement's namespace, over those of the plain Python classes that it mixes in. */
static PyObject *with_mixins(PyObject *namespace, PyObject *bases, ClassObject *superclass)
{
    if (PyTuple_GET_SIZE(bases) == 1)
        return Py_NewRef(namespace);
    return helper_call("_super", "with_mixins", "(OOO)", namespace, bases, superclass);
}

/* The namespace for the type: each method's name stands for its selector from now on. */
static PyObject *type_namespace(const struct body *body, PyObject *original)
{
    PyObject *namespace = PyDict_Copy(original);
    for (size_t i = 0; namespace && i < body->method_count; i++) {
        const struct body_method *method = &body->methods[i];
        if (!method->function)
            continue;
        MethodDeclaration *declared =
            method_declaration_new(method->function, method->is_class_method);
        if (declared) {
            declared->selector = method->selector;
            declared->message = message_for(method->selector, PyUnicode_AsUTF8(method->name));
        }
        if (!declared || !declared->message ||
            PyDict_SetItem(namespace, method->name, (PyObject *)declared) < 0)
            Py_CLEAR(namespace);
        Py_XDECREF(declared);
    }
    return namespace;
}

static ClassObject *make_type(PyTypeObject *metatype, const struct body *body, PyObject *args,
                              PyObject *keywords)
{
    PyObject *namespace = type_namespace(body, PyTuple_GET_ITEM(args, 2));
    PyObject *type_args =
        namespace ? PyTuple_Pack(3, PyTuple_GET_ITEM(args, 0), PyTuple_GET_ITEM(args, 1), namespace)
                  : NULL;
    ClassObject *type = type_args ? class_make_type(metatype, type_args, keywords) : NULL;
    for (size_t i = 0; type && i < body->method_count; i++)
        if (body->methods[i].function)
            ((MethodDeclaration *)PyDict_GetItem(namespace, body->methods[i].name))->owner =
                Py_NewRef(type);
    Py_XDECREF(type_args);
    Py_XDECREF(namespace);
    return type;
}

static int fill_and_register(const struct body *body, ClassObject *type, ClassObject *superclass)
{
    /* Python code has run since the superclass was checked. */
    Class cls =
        class_check_usable(superclass) < 0 ? Nil : allocate_class(superclass->cls, body->name);
    if (!cls)
        return -1;
    size_t instance_count;
    struct objc_method *methods = add_all_storage(cls, body) < 0
                                      ? NULL
                                      : make_methods(body, type, type, cls, &instance_count);
    if (!methods) {
        objc_disposeClassPair(cls);
        return -1;
    }
    for (size_t i = body->method_count; i-- > 0;)
        class_addMethod(i < instance_count ? cls : cls->isa, methods[i].name, methods[i].imp,
                        methods[i].types);
    release_methods(methods, body->method_count);
    for (size_t i = body->adopted_count; i-- > 0;)
        class_addProtocol(cls, body->protocols[i]);
    type->kind = superclass->kind;
    class_publish(type, cls);
    objc_registerClassPair(cls);
    return 0;
}

/* A subclass of ObjCClass among the bases' types must make the type, and only once. */
static PyTypeObject *most_derived_metatype(PyTypeObject *metatype, PyObject *bases)
{
    for (Py_ssize_t i = 0; i < PyTuple_GET_SIZE(bases); i++)
        if (PyType_IsSubtype(Py_TYPE(PyTuple_GET_ITEM(bases, i)), metatype))
            metatype = Py_TYPE(PyTuple_GET_ITEM(bases, i));
    return metatype;
}

PyObject *class_define(PyTypeObject *metatype, PyObject *args, PyObject *keywords)
{
    PyObject *name, *bases, *namespace;
    if (!PyArg_ParseTuple(args, "UO!O!:ObjCClass", &name, &PyTuple_Type, &bases, &PyDict_Type,
                          &namespace))
        return NULL;
    struct body body = {.name = name_from_python(name, "class name")};
    ClassObject *superclass = body.name ? find_superclass(name, bases) : NULL, *type = NULL;
    if (!superclass)
        return NULL;
    body.inherits = superclass->cls;

    PyObject *protocols = keywords ? PyDict_GetItemString(keywords, "protocols") : NULL;
    PyObject *others = protocols ? PyDict_Copy(keywords) : Py_XNewRef(keywords);
    PyObject *members = NULL;
    if (!protocols || (others && PyDict_DelItemString(others, "protocols") == 0))
        members = with_mixins(namespace, bases, superclass);
    if (members && body_read(&body, members, protocols) == 0 && rebind_super(&body, Py_None) == 0)
        type = make_type(most_derived_metatype(metatype, bases), &body, args, others);
    if (type && (fill_and_register(&body, type, superclass) < 0 || call_load(&body, type) < 0))
        Py_CLEAR(type);
    Py_XDECREF(members);
    Py_XDECREF(others);
    body_clear(&body);
    return (PyObject *)type;
}

/* A category cannot add ivars. Its properties live in an associated object, of a class made here.
 */
static PyObject *make_holder(const struct body *body, ClassObject *target)
{
    bool is_needed = false;
    for (Py_ssize_t i = 0; i < PyList_GET_SIZE(body->items); i++) {
        PyObject *item = PyList_GET_ITEM(body->items, i);
        if (Py_IS_TYPE(PyTuple_GET_ITEM(item, 1), &Ivar_Type))
            return PyErr_Format(PyExc_TypeError,
                                "%s.%U: a category cannot add an ivar; use a property", body->name,
                                PyTuple_GET_ITEM(item, 0));
        is_needed |= is_storage_declaration(PyTuple_GET_ITEM(item, 1));
    }
    if (!is_needed)
        Py_RETURN_NONE;
    PyObject *name =
        PyBytes_FromFormat("_%.200s_%.200s_Storage", class_getName(target->cls), body->name);
    Class cls = name ? allocate_class(OBJCRT_CLASS(NSObject), PyBytes_AS_STRING(name)) : Nil;
    Py_XDECREF(name);
    if (cls && add_all_storage(cls, body) < 0) {
        objc_disposeClassPair(cls);
        cls = Nil;
    }
    if (cls)
        objc_registerClassPair(cls);
    return cls ? class_wrap(cls) : NULL;
}

static int attach(const struct body *body, ClassObject *target, ClassObject *holder)
{
    size_t instance_count;
    Class holder_class = holder ? holder->cls : Nil;
    struct objc_method *methods =
        class_check_usable(target) < 0
            ? NULL
            : make_methods(body, target, holder, holder_class, &instance_count);
    if (!methods)
        return -1;

    /* The properties are the holder's, less the ivar that the target does not have. */
    unsigned count = 0;
    objc_property_t *held = holder ? class_copyPropertyList(holder_class, &count) : NULL;
    struct objc_property *properties = calloc(count + 1, sizeof *properties);
    int status = properties ? 0 : -1;
    for (unsigned i = 0; status == 0 && i < count; i++) {
        const char *attributes = property_getAttributes(held[i]);
        properties[i].name = property_getName(held[i]);
        properties[i].attributes =
            strndup(attributes, strlen(attributes) - strlen(",V_") - strlen(properties[i].name));
        status = properties[i].attributes ? 0 : -1;
    }
    if (status == 0)
        objcrt_class_attach_category(
            target->cls, &(objcrt_category_spec){body->name, methods, methods + instance_count,
                                                 properties, body->protocols, instance_count,
                                                 body->method_count - instance_count, count,
                                                 body->adopted_count});
    else
        PyErr_NoMemory();
    for (unsigned i = 0; properties && i < count; i++)
        free((char *)properties[i].attributes);
    free(properties);
    free(held);
    release_methods(methods, body->method_count);
    return status;
}

static PyObject *define_category(PyObject *module, PyObject *args)
{
    PyObject *name, *of, *namespace, *protocols, *holder = NULL;
    if (!PyArg_ParseTuple(args, "OOO!O", &name, &of, &PyDict_Type, &namespace, &protocols))
        return NULL;
    struct body body = {.name = name_from_python(name, "category name"), .takes_all = true};
    ClassObject *target = body.name ? extensible_class(of, false) : NULL;
    if (!target)
        return NULL;
    body.inherits = target->cls;
    body.category = sel_registerName(body.name);
    if (body_read(&body, namespace, protocols) == 0 && rebind_super(&body, of) == 0)
        holder = make_holder(&body, target);
    bool done = holder &&
                attach(&body, target, holder == Py_None ? NULL : (ClassObject *)holder) == 0 &&
                call_load(&body, target) == 0;
    Py_XDECREF(holder);
    body_clear(&body);
    return guard_finish(done ? Py_NewRef(Py_None) : NULL);
}

static PyObject *encode_annotation(PyObject *module, PyObject *annotation)
{
    return encoding_of_annotation(annotation);
}

int definitions_init(PyObject *module)
{
    static PyMethodDef functions[] = {{"define_category", define_category, METH_VARARGS, NULL},
                                      {"list_members", class_list_members, METH_VARARGS, NULL},
                                      {"encoding_of_annotation", encode_annotation, METH_O, NULL},
                                      {0}};
    return PyModule_AddFunctions(module, functions);
}
