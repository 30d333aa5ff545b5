/* properties.c: declared properties. */
#include "python/capi/capi.h"
#include "python/support/errors.h"

#include <objcrt/encoding.h>

/* Far more than the dozen attributes that have a meaning. */
enum { MOST_ATTRIBUTES = 64 };

static PyTypeObject *attribute_type;

static PyObject *attribute_list(struct call *call)
{
    unsigned count = 0;
    objc_property_attribute_t *attributes =
        property_copyAttributeList(call->argv[0].pointer, &count);
    PyObject *list = PyList_New(0);
    for (unsigned i = 0; list != NULL && i < count; i++)
        list_append_new(&list, PyObject_CallFunction((PyObject *)attribute_type, "((ss))",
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

PyObject *call_with_attributes(struct call *call)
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
    if (read == count) {
        call->argv[5] = call->argv[4];
        call->argv[4] = call->argv[3];
        call->argv[3].bits = (uintptr_t)count;
        call->argv[2].pointer = attributes;
        result = call_and_wrap(call);
    }
    Py_DECREF(pairs);
    return result;
}

int attributes_init(PyObject *module)
{
    static PyStructSequence_Field fields[] = {{"name"}, {"value"}, {NULL}};
    static PyStructSequence_Desc record = {"pyobjrt.runtime.objc_property_attribute_t",
                                           "One attribute of a property.", fields, 2};
    return record_type_add(module, &attribute_type, &record);
}

const struct entry property_entries[] = {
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
    {NULL},
};
