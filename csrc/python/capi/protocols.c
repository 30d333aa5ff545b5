/* protocols.c: protocols. */
#include "python/capi/capi.h"
#include "python/support/encodings.h"
#include "python/support/names.h"

#include <objc/objc-internal.h>

static PyTypeObject *description_type;

/* The protocols that objc_allocateProtocol made and that are not registered yet. */
static PyObject *unregistered;

int descriptions_init(PyObject *module)
{
    static PyStructSequence_Field fields[] = {{"name"}, {"types"}, {NULL}};
    static PyStructSequence_Desc record = {"pyobjrt.runtime.objc_method_description",
                                           "A method's selector and type encoding.", fields, 2};
    if (unregistered == NULL && (unregistered = PySet_New(NULL)) == NULL)
        return -1;
    return record_type_add(module, &description_type, &record);
}

PyObject *description_wrap(SEL name, const char *types)
{
    if (name == NULL)
        Py_RETURN_NONE;
    return PyObject_CallFunction((PyObject *)description_type, "((Nz))", selector_wrap(name),
                                 types);
}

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
        list_append_new(&list, description_wrap(found[i].name, found[i].types));
    free(found);
    return list;
}

static objc_property_t *copy_properties(Protocol *protocol, BOOL is_required, BOOL is_instance)
{
    return protocol_copyPropertyList2(protocol, NULL, is_required, is_instance);
}

#define WHICH "bool isRequired, bool isInstance"

const struct entry protocol_entries[] = {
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
