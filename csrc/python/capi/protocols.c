/* protocols.c: protocols and declared properties. */
#include "python/capi/capi.h"

#include <objcrt/encoding.h>

/* Far more than the dozen attributes that have a meaning. */
enum { MOST_ATTRIBUTES = 64 };

static PyTypeObject *description_type, *attribute_type;

/* The protocols that objc_allocateProtocol made and that are not registered yet. */
static PyObject *unregistered;

static int add_record_type(PyObject *module, PyTypeObject **type, PyStructSequence_Desc *fields)
{
    if (*type == NULL && (*type = PyStructSequence_NewType(fields)) == NULL)
        return -1;
    return PyModule_AddType(module, *type);
}

int records_init(PyObject *module)
{
    static PyStructSequence_Desc description = {"pyobjrt.runtime.objc_method_description",
                                                "A method's selector and type encoding.", NULL, 2};
    static PyStructSequence_Desc attribute = {"pyobjrt.runtime.objc_property_attribute_t",
                                              "One attribute of a property.", NULL, 2};
    static PyStructSequence_Field description_fields[] = {{"name"}, {"types"}, {NULL}};
    static PyStructSequence_Field attribute_fields[] = {{"name"}, {"value"}, {NULL}};
    description.fields = description_fields;
    attribute.fields = attribute_fields;
    if (unregistered == NULL && (unregistered = PySet_New(NULL)) == NULL)
        return -1;
    if (add_record_type(module, &description_type, &description) < 0)
        return -1;
    return add_record_type(module, &attribute_type, &attribute);
}

PyObject *description_wrap(SEL name, const char *types)
{
    if (name == NULL)
        Py_RETURN_NONE;
    return PyObject_CallFunction((PyObject *)description_type, "((Nz))", selector_wrap(name),
                                 types);
}

/* Appends a new reference, or drops the list if there is none. */
static void append(PyObject **list, PyObject *item)
{
    if (item == NULL || PyList_Append(*list, item) < 0)
        Py_CLEAR(*list);
    Py_XDECREF(item);
}

/* Properties. */

static PyObject *attribute_list(struct call *call)
{
    unsigned count = 0;
    objc_property_attribute_t *attributes =
        property_copyAttributeList(call->argv[0].pointer, &count);
    PyObject *list = PyList_New(0);
    for (unsigned i = 0; list != NULL && i < count; i++)
        append(&list, PyObject_CallFunction((PyObject *)attribute_type, "((ss))",
                                            attributes[i].name, attributes[i].value));
    free(attributes);
    return list;
}

static int read_attribute(struct call *call, PyObject *pair, objc_property_attribute_t *attribute)
{
    const char *property = call->argv[1].text;
    if (!PyTuple_Check(pair) || PyTuple_GET_SIZE(pair) != 2)
        return call_refuse(call, PyExc_TypeError,
                           "property %s: an attribute is a (name, value) tuple, not %R", property,
                           pair);
    if (!PyArg_ParseTuple(pair, "ss", &attribute->name, &attribute->value)) {
        error_add_context("property %s: attribute %R", property, pair);
        return -1;
    }
    if (attribute->name[0] == '\0' || strpbrk(attribute->name, ",\"") != NULL)
        return call_refuse(call, PyExc_ValueError, "property %s: %R is not an attribute's name",
                           property, PyTuple_GET_ITEM(pair, 0));
    objcrt_encoding type;
    objcrt_encoding_error error;
    if (strcmp(attribute->name, "T") == 0 &&
        !objcrt_encoding_parse(attribute->value, &type, &error))
        return call_refuse(call, PyExc_ValueError, "property %s: %s", property, error.message);
    return 0;
}

/* The attributes are the third argument, which C takes as an array and a count. */
static PyObject *call_with_attributes(struct call *call)
{
    PyObject *given = call->args[2], *result = NULL;
    objc_property_attribute_t attributes[MOST_ATTRIBUTES];
    PyObject *pairs = given == Py_None                        ? PyList_New(0)
                      : PyObject_HasAttrString(given, "keys") ? PyMapping_Items(given)
                                                              : PySequence_List(given);
    if (pairs == NULL)
        return NULL;
    Py_ssize_t count = PyList_GET_SIZE(pairs), read = 0;
    if (count > MOST_ATTRIBUTES)
        call_refuse(call, PyExc_ValueError, "a property may have %d attributes", MOST_ATTRIBUTES);
    else
        while (read < count &&
               read_attribute(call, PyList_GET_ITEM(pairs, read), &attributes[read]) == 0)
            read++;
    /* Iterating ran Python code, which may have disposed of the class. */
    if (read == count && object_peek(call->args[0], &call->argv[0].object) > 0) {
        call->argv[5] = call->argv[4];
        call->argv[4] = call->argv[3];
        call->argv[3].bits = (uintptr_t)count;
        call->argv[2].pointer = attributes;
        result = call_and_wrap(call);
    }
    Py_DECREF(pairs);
    return result;
}

/* Protocols. */

static PyObject *allocate_protocol(struct call *call)
{
    PyObject *protocol = call_and_wrap(call);
    if (protocol != NULL && protocol != Py_None && PySet_Add(unregistered, protocol) < 0)
        Py_CLEAR(protocol);
    return protocol;
}

static int check_unregistered(struct call *call)
{
    int found = PySet_Contains(unregistered, call->args[0]);
    if (found != 0)
        return found > 0 ? 0 : -1;
    return call_refuse(call, PyExc_ValueError, "protocol %s is already registered",
                       protocol_getName(call->argv[0].object));
}

static int check_addition(struct call *call)
{
    int found = PySet_Contains(unregistered, call->args[1]);
    if (found <= 0)
        return found;
    return call_refuse(call, PyExc_ValueError,
                       "protocol %s is not registered yet; call objc_registerProtocol",
                       protocol_getName(call->argv[1].object));
}

static int check_adoption(struct call *call)
{
    return check_unregistered(call) < 0 ? -1 : check_addition(call);
}

static int check_description(struct call *call)
{
    return check_unregistered(call) < 0
               ? -1
               : method_encoding_check(call->argv[1].selector, call->argv[2].text);
}

static PyObject *register_protocol(struct call *call)
{
    return PySet_Discard(unregistered, call->args[0]) < 0 ? NULL : call_and_wrap(call);
}

static PyObject *get_description(struct call *call)
{
    const word *argv = call->argv;
    struct objc_method_description found = protocol_getMethodDescription(
        argv[0].object, argv[1].selector, (BOOL)argv[2].bits, (BOOL)argv[3].bits);
    return description_wrap(found.name, found.types);
}

static PyObject *description_list(struct call *call)
{
    unsigned count = 0;
    struct objc_method_description *found = protocol_copyMethodDescriptionList(
        call->argv[0].object, (BOOL)call->argv[1].bits, (BOOL)call->argv[2].bits, &count);
    PyObject *list = PyList_New(0);
    for (unsigned i = 0; list != NULL && i < count; i++)
        append(&list, description_wrap(found[i].name, found[i].types));
    free(found);
    return list;
}

static objc_property_t *copy_properties(Protocol *protocol, BOOL is_required, BOOL is_instance)
{
    return protocol_copyPropertyList2(protocol, NULL, is_required, is_instance);
}

#define WHICH "bool isRequired, bool isInstance"

const struct entry protocol_entries[] = {
    {NATIVE(class_getProperty), "Property?(Class? cls, text? name)",
     "The property of this name, in the class or a superclass."},
    {NATIVE(class_copyPropertyList), "Property[](Class? cls)",
     "The properties that the class itself declares."},
    {NATIVE(class_addProperty), "bool(Class cls, name name, attributes? attributes)",
     "Declares a property, with no accessors. Gives False if the class has one by that name.",
     .body = call_with_attributes},
    {NATIVE(class_replaceProperty), "void(Class cls, name name, attributes? attributes)",
     "Declares a property, or changes its attributes.", .body = call_with_attributes},
    {NATIVE(property_getName), "text(Property property)", "The property's name."},
    {NATIVE(property_getAttributes), "text(Property property)",
     "The property's attributes, as one string."},
    {CUSTOM(property_copyAttributeList), "attributes[](Property? property)",
     "The property's attributes, as (name, value) pairs.", .body = attribute_list},
    {NATIVE(property_copyAttributeValue), "copied?(Property? property, text name)",
     "The value of one attribute: \"\" if it has none, and None if it is absent."},

    {NATIVE(class_conformsToProtocol), "bool(Class? cls, Protocol? protocol)",
     "Whether the class itself, and not a superclass, adopts the protocol."},
    {NATIVE(class_copyProtocolList), "Protocol[](Class? cls)",
     "The protocols that the class itself adopts."},
    {NATIVE(class_addProtocol), "bool(Class cls, Protocol protocol)",
     "Makes the class adopt a protocol. Gives False if it already conforms.", check_addition},

    {NATIVE(objc_getProtocol), "Protocol(text name)", "The protocol of this name, or None."},
    {NATIVE(objc_copyProtocolList), "Protocol[]()", "Every registered protocol."},
    {NATIVE(protocol_getName), "text(Protocol? protocol)", "The protocol's name."},
    {NATIVE(protocol_isEqual), "bool(Protocol? protocol, Protocol? other)",
     "Whether two protocols are the same."},
    {NATIVE(protocol_conformsToProtocol), "bool(Protocol? protocol, Protocol? other)",
     "Whether the protocol is, or adopts, the other."},
    {NATIVE(protocol_copyProtocolList), "Protocol[](Protocol? protocol)",
     "The protocols that this one itself adopts."},
    {CUSTOM(protocol_getMethodDescription), "description?(Protocol? protocol, SEL name, " WHICH ")",
     "A method of the protocol or of one that it adopts.", .body = get_description},
    {CUSTOM(protocol_copyMethodDescriptionList), "description[](Protocol? protocol, " WHICH ")",
     "One of the protocol's four method lists.", .body = description_list},
    {NATIVE(_protocol_getMethodTypeEncoding), "text?(Protocol? protocol, SEL name, " WHICH ")",
     "A method's extended encoding, which has class names and block signatures."},
    {NATIVE(protocol_getProperty), "Property?(Protocol? protocol, text name, " WHICH ")",
     "A property of the protocol or of one that it adopts."},
    {NATIVE(protocol_copyPropertyList), "Property[](Protocol? protocol)",
     "The protocol's own instance properties."},
    {ADAPTED(protocol_copyPropertyList2, copy_properties),
     "Property[](Protocol? protocol, " WHICH ")",
     "The protocol's own instance or class properties."},

    {NATIVE(objc_allocateProtocol), "Protocol(name name)",
     "Starts a protocol. Gives None if the name is taken.", .body = allocate_protocol},
    {NATIVE(protocol_addMethodDescription),
     "void(Protocol protocol, SEL name, types types, " WHICH ")",
     "Adds a method to a protocol that is not registered yet.", check_description},
    {NATIVE(protocol_addProtocol), "void(Protocol protocol, Protocol addition)",
     "Makes a protocol that is not registered yet adopt one that is.", check_adoption},
    {NATIVE(protocol_addProperty),
     "void(Protocol protocol, name name, attributes? attributes, " WHICH ")",
     "Adds a property to a protocol that is not registered yet.", check_unregistered,
     call_with_attributes},
    {NATIVE(objc_registerProtocol), "void(Protocol protocol)", "Finishes a protocol.",
     check_unregistered, register_protocol},
    {NULL},
};
