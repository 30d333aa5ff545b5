#include "python/calls/format_arguments.h"

#include "python/control/guard.h"
#include "python/objects/keep.h"
#include "python/objects/numbers.h"
#include "python/objects/unwrap.h"

#include <objcrt/contract.h>
#include <objcrt/foundation.h>

struct format {
    id string;
    char *types;
    bool is_predicate;
};

static void read_types(void *context)
{
    struct format *format = context;
    format->types = format->is_predicate ? objcrt_predicate_argument_types(format->string)
                                         : objcrt_format_argument_types(format->string);
}

/* Returns the encoding to pass the value with, or NUL if there is none. */
static char code_for(char type, PyObject *value)
{
    int overflow = 0;
    bool is_int = PyLong_Check(value);
    bool is_negative =
        is_int && PyLong_AsLongLongAndOverflow(value, &overflow) < 0 && overflow <= 0;
    switch (type) {
    case '^':
        return is_int ? 'Q' : '@';
    case 'I':
        return is_negative ? 'i' : 'I';
    case 'Q':
        return is_negative ? 'q' : 'Q';
    case 'S':
        return '\0';
    default:
        return type;
    }
}

static int type_format_arguments(SEL selector, const char *types, PyObject *const *args,
                                 size_t count, char *codes)
{
    if (strlen(types) != count) {
        PyErr_Format(PyExc_TypeError, "%s: the format takes %zu argument%s, not %zu",
                     sel_getName(selector), strlen(types), strlen(types) == 1 ? "" : "s", count);
        return -1;
    }
    for (size_t i = 0; i < count; i++) {
        PyObject *value = number_or_same(args[i]);
        if (!value)
            return -1;
        codes[i] = code_for(types[i], value);
        Py_DECREF(value);
        if (!codes[i]) {
            PyErr_Format(PyExc_TypeError, "%s: %%S takes a raw address; use %%@",
                         sel_getName(selector));
            return -1;
        }
    }
    return 0;
}

int type_variadic_arguments(objcrt_variadics form, SEL selector, PyObject *const *args,
                            size_t fixed, size_t count, char *codes)
{
    if (!fixed || !objcrt_follows_format(form)) {
        memset(codes, '@', count - fixed);
        return 0;
    }
    struct format format = {.is_predicate = form == OBJCRT_VARIADIC_PREDICATE};
    struct keep keep = KEEP_INIT;
    int status = object_from_python(args[fixed - 1], &format.string, &keep);
    if (status >= 0)
        status = guard_call(read_types, &format);
    keep_clear(&keep);
    if (status >= 0)
        status = type_format_arguments(selector, format.types, args + fixed, count - fixed, codes);
    free(format.types);
    return status;
}
