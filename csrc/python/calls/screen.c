/* screen.c: refusing the arguments with which a built-in method would corrupt memory later. */
#include "python/calls/calls.h"
#include "python/convert/convert.h"

#include <objcrt/define.h>

static bool mentions_any(const char *selector, const char *const *words, bool at_start)
{
    for (; *words; words++) {
        const char *found = strstr(selector, *words);
        if (found && (found == selector || !at_start))
            return true;
    }
    return false;
}

/* A built-in method that is given a selector will send it, perhaps later, unless it only asks. */
static int check_selector(const struct site *site, PyObject *value)
{
    static const char *const only_asking[] = {"espond",  "ForSelector:",     "cancel",
                                              "resolve", "doesNotRecognize", NULL};
    SEL selector;
    if (mentions_any(sel_getName(site->selector), only_asking, false))
        return 0;
    if (selector_from_python(value, &selector) < 0)
        return -1;
    enum role role = selector_role(selector);
    if ((role >= ROLE_RELEASE && role <= ROLE_DEALLOC) ||
        (selector_family(selector, signature_get("@@:")) == FAMILY_INIT &&
         site->selector != OBJCRT_SEL("setSelector:"))) {
        PyErr_Format(RuntimeFault, "%s must be sent directly, so that Python can account for it",
                     sel_getName(selector));
        return -1;
    }
    return 1;
}

static int check_pointer(const char *selector, const objcrt_type *type, PyObject *value)
{
    if (strstr(selector, "NoCopy:") && !PyLong_Check(value) && !is_ctypes_value(value))
        return error_expected("an address, as the method takes the memory over", value);
    if (type->element && type->element->kind == OBJCRT_KIND_UNKNOWN && Py_IS_TYPE(value, &Imp_Type))
        return error_expected("a ctypes function", value);
    return 0;
}

int argument_check(const struct site *site, id receiver, const objcrt_type *type, PyObject *value)
{
    static const char *const keeping_nothing[] = {"remove", "is",           "contains", "indexOf",
                                                  "cancel", "objectForKey", "member",   NULL};
    if (!site->selector || value == Py_None)
        return 0;
    if (type->kind == OBJCRT_KIND_SELECTOR) {
        int will_send = check_selector(site, value);
        if (will_send > 0 && object_isClass(receiver))
            class_note_stored((Class)receiver);
        return will_send < 0 ? -1 : 0;
    }
    const char *name = sel_getName(site->selector);
    if (type_is_pointer(type))
        return check_pointer(name, type, value);
    if (!is_proxy(value) || mentions_any(name, keeping_nothing, true) || strstr(name, "Format:"))
        return 0;
    return object_check_keepable(value);
}
