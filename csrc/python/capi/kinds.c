/* kinds.c: the kinds of parameter and result, and their conversions. */
#include "python/capi/capi.h"
#include "python/classes/class.h"
#include "python/classes/protocol.h"
#include "python/classes/remains.h"
#include "python/convert/values.h"
#include "python/objects/keep.h"
#include "python/objects/unwrap.h"
#include "python/objects/weak.h"
#include "python/objects/wrap.h"
#include "python/support/errors.h"
#include "python/support/names.h"

#include <objcrt/lookup.h>

/* Far more than any object needs, and little enough that asking for it is harmless. */
enum { MOST_BYTES = 1 << 28 };

/* Arguments. */

static int any_from(PyObject *value, word *out, struct call *call)
{
    return 0;
}

static int callable_from(PyObject *value, word *out, struct call *call)
{
    return PyCallable_Check(value) ? 0 : error_expected("a callable", value);
}

/* For the one function that needs its class to be in nobody's use. */
static int doomed_from(PyObject *value, word *out, struct call *call)
{
    return class_from_python(value, &out->cls);
}

static int class_from(PyObject *value, word *out, struct call *call)
{
    return keep_class_busy(&call->keep, value, &out->cls);
}

static int id_from(PyObject *value, word *out, struct call *call)
{
    /* No such first argument is kept, so a class given there can still be disposed of. */
    if (out == call->argv && is_class(value))
        return class_from(value, out, call);
    return object_from_python(value, &out->object, &call->keep);
}

/* For what the function goes on referring to. */
static int kept_from(PyObject *value, word *out, struct call *call)
{
    return object_check_keepable(value) < 0 ? -1
                                            : object_from_python(value, &out->object, &call->keep);
}

/* For where a converted value would be a temporary, and the call would come to nothing. */
static int object_from(PyObject *value, word *out, struct call *call)
{
    const void *address;
    int found = object_address(value, &address);
    if (found == 0)
        error_expected("an Objective-C object", value);
    return found > 0 ? id_from(value, out, call) : -1;
}

/* For what changes or shows a count, which a pin could disturb. The word is only its class,
 * and the entry's body pins it for itself. */
static int counted_from(PyObject *value, word *out, struct call *call)
{
    int found = object_peek_class(value, &out->cls);
    return found > 0 ? 0 : found < 0 ? -1 : error_expected("an Objective-C object", value);
}

static int registered_from(PyObject *value, word *out, struct call *call)
{
    if (class_from(value, out, call) < 0)
        return -1;
    if (!class_is_under_construction(value))
        return 0;
    PyErr_Format(PyExc_ValueError, "class %s is not registered yet; call objc_registerClassPair",
                 objcrt_class_name(out->cls));
    return -1;
}

static int protocol_from(PyObject *value, word *out, struct call *call)
{
    return protocol_from_python(value, &out->object);
}

static int selector_from(PyObject *value, word *out, struct call *call)
{
    return selector_from_python(value, &out->selector);
}

static int text_from(PyObject *value, word *out, struct call *call)
{
    out->text = name_from_python(value, "name");
    return out->text != NULL ? 0 : -1;
}

static int name_from(PyObject *value, word *out, struct call *call)
{
    if (text_from(value, out, call) < 0)
        return -1;
    if (out->text[0] != '\0')
        return 0;
    PyErr_SetString(PyExc_ValueError, "the name is empty");
    return -1;
}

static int types_from(PyObject *value, word *out, struct call *call)
{
    out->text = name_from_python(value, "type encoding");
    return out->text != NULL ? 0 : -1;
}

static int bool_from(PyObject *value, word *out, struct call *call)
{
    if (!PyLong_Check(value))
        return error_expected("a bool", value);
    int truth = PyObject_IsTrue(value);
    out->bits = truth > 0;
    return truth < 0 ? -1 : 0;
}

static int int_from(PyObject *value, word *out, struct call *call)
{
    return encoded_from_python("i", value, out, &call->keep);
}

static int unsigned_from(PyObject *value, word *out, struct call *call)
{
    return encoded_from_python("I", value, out, &call->keep);
}

static int long_from(PyObject *value, word *out, struct call *call)
{
    return encoded_from_python("q", value, out, &call->keep);
}

static int word_from(PyObject *value, word *out, struct call *call)
{
    return encoded_from_python("Q", value, out, &call->keep);
}

static int size_from(PyObject *value, word *out, struct call *call)
{
    if (word_from(value, out, call) < 0)
        return -1;
    if (out->bits <= MOST_BYTES)
        return 0;
    PyErr_Format(PyExc_OverflowError, "%R is above the limit of %d", value, MOST_BYTES);
    return -1;
}

static int address_from(PyObject *value, word *out, struct call *call)
{
    return encoded_from_python("^v", value, out, &call->keep);
}

static int weak_from(PyObject *value, word *out, struct call *call)
{
    if (!PyObject_TypeCheck(value, &Weak_Type))
        return error_expected("a pyobjrt.Weak", value);
    out->pointer = weak_slot(value);
    return 0;
}

static int method_from(PyObject *value, word *out, struct call *call)
{
    return handle_from_python(&MethodHandle_Type, value, &out->pointer);
}

static int ivar_from(PyObject *value, word *out, struct call *call)
{
    return handle_from_python(&IvarHandle_Type, value, &out->pointer);
}

static int property_from(PyObject *value, word *out, struct call *call)
{
    return handle_from_python(&PropertyHandle_Type, value, &out->pointer);
}

/* Results. */

static PyObject *void_to(word value, const struct call *call)
{
    Py_RETURN_NONE;
}

static PyObject *bool_to(word value, const struct call *call)
{
    return PyBool_FromLong((uint8_t)value.bits);
}

static PyObject *int_to(word value, const struct call *call)
{
    return PyLong_FromLong((int)value.bits);
}

static PyObject *unsigned_to(word value, const struct call *call)
{
    return PyLong_FromUnsignedLong((unsigned)value.bits);
}

static PyObject *long_to(word value, const struct call *call)
{
    return PyLong_FromLong((long)value.bits);
}

static PyObject *word_to(word value, const struct call *call)
{
    return PyLong_FromSize_t(value.bits);
}

static PyObject *address_to(word value, const struct call *call)
{
    return value.bits != 0 ? word_to(value, call) : Py_NewRef(Py_None);
}

static PyObject *text_to(word value, const struct call *call)
{
    if (value.text == NULL)
        Py_RETURN_NONE;
    return PyUnicode_DecodeUTF8(value.text, (Py_ssize_t)strlen(value.text), "surrogateescape");
}

static PyObject *copied_to(word value, const struct call *call)
{
    PyObject *text = text_to(value, call);
    free(value.pointer);
    return text;
}

static PyObject *bytes_to(word value, const struct call *call)
{
    return value.text != NULL ? PyBytes_FromString(value.text) : Py_NewRef(Py_None);
}

static PyObject *id_to(word value, const struct call *call)
{
    return object_wrap_retained(value.object);
}

static PyObject *class_to(word value, const struct call *call)
{
    return class_wrap_found(value.cls);
}

static PyObject *protocol_to(word value, const struct call *call)
{
    return value.object != nil ? protocol_wrap(value.object) : Py_NewRef(Py_None);
}

static PyObject *selector_to(word value, const struct call *call)
{
    return selector_wrap(value.selector);
}

/* Every function that gives methods takes first the class whose lists, or whose ancestors' lists,
 * hold them. A method that lookup does not find is one of the class's own, hidden by a category. */
static PyObject *method_to(word value, const struct call *call)
{
    Class cls = call->argv[0].cls, owner = cls;
    SEL name = method_getName(value.method);
    if (value.method != NULL && objcrt_find_method(cls, name, &owner) != value.method &&
        objcrt_find_method(object_getClass((id)cls), name, &owner) != value.method)
        owner = cls;
    return handle_wrap(&MethodHandle_Type, value.pointer, owner);
}

static PyObject *ivar_to(word value, const struct call *call)
{
    return handle_wrap(&IvarHandle_Type, value.pointer, Nil);
}

static PyObject *property_to(word value, const struct call *call)
{
    return handle_wrap(&PropertyHandle_Type, value.pointer, Nil);
}

#define IMP_LIKE "Callable[..., Any]"
#define ATTRIBUTES "Mapping[str, str] | Iterable[tuple[str, str]]"

/* A kind without a conversion to Python names the result of an entry that has a body. */
static const struct kind kinds[] = {
    {"void", NULL, "None", NULL, void_to},
    {"bool", "bool", "bool", bool_from, bool_to},
    {"int", "int", "int", int_from, int_to},
    {"unsigned", "int", "int", unsigned_from, unsigned_to},
    {"long", "int", "int", long_from, long_to},
    {"word", "int", "int", word_from, word_to},
    {"size", "int", "int", size_from, word_to},
    {"address", "Address", "int", address_from, address_to},
    {"text", "str", "str", text_from, text_to},
    {"name", "str", NULL, name_from},
    {"types", "str", NULL, types_from},
    {"copied", NULL, "str", NULL, copied_to},
    {"bytes", "bytes", "bytes", any_from, bytes_to},
    {"id", "Any", "Any", id_from, id_to, .is_borrowed = true},
    {"kept", "Any", NULL, kept_from},
    {"owned", NULL, "Any", NULL, id_to},
    {"object", "Any", NULL, object_from},
    {"counted", "Any", NULL, counted_from},
    {"any", "Any", "Any", any_from},
    {"callable", IMP_LIKE, "IMP", callable_from},
    {"Class", "type", "Any", class_from, class_to, .is_class = true},
    {"Doomed", "type", NULL, doomed_from},
    {"Registered", "type", NULL, registered_from},
    {"Protocol", "type", "Any", protocol_from, protocol_to},
    {"SEL", "str", "SEL", selector_from, selector_to},
    {"Method", "Method", "Method", method_from, method_to},
    {"Ivar", "Ivar", "Ivar", ivar_from, ivar_to},
    {"Property", "Property", "Property", property_from, property_to},
    {"Weak", "Weak[Any]", NULL, weak_from},
    {"key", "Any", NULL, key_from_python},
    {"attributes", ATTRIBUTES, "objc_property_attribute_t", any_from},
    {"description", NULL, "objc_method_description"},
    {"cached", NULL, "tuple[SEL, IMP]"},
};

const struct kind *kind_named(const char *name, size_t length)
{
    for (size_t i = 0; i < Py_ARRAY_LENGTH(kinds); i++)
        if (strncmp(kinds[i].name, name, length) == 0 && kinds[i].name[length] == '\0')
            return &kinds[i];
    return NULL;
}
