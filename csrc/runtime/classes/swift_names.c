#include "runtime/classes/swift_names.h"

#include "runtime/support/basics.h"
#include <stdio.h>

static const char class_prefix[] = "_TtC", protocol_prefix[] = "_TtP";

static char *mangle(const char *prefix, const char *name, const char *suffix)
{
    const char *dot = strchr(name, '.');
    if (dot == NULL || dot == name || dot[1] == '\0' || strchr(dot + 1, '.'))
        return NULL;
    int module_length = (int)(dot - name);
    char *mangled;
    int written = strncmp(name, "Swift.", strlen("Swift.")) == 0
                      ? asprintf(&mangled, "%ss%zu%s%s", prefix, strlen(dot + 1), dot + 1, suffix)
                      : asprintf(&mangled, "%s%d%.*s%zu%s%s", prefix, module_length, module_length,
                                 name, strlen(dot + 1), dot + 1, suffix);
    return written < 0 ? NULL : mangled;
}

char *swift_class_mangle(const char *name)
{
    return mangle(class_prefix, name, "");
}

char *swift_protocol_mangle(const char *name)
{
    return mangle(protocol_prefix, name, "_");
}

/* Reads a length and that many characters; gives the length, or zero. */
static int read_part(const char **cursor, const char **part)
{
    if (**cursor < '1' || **cursor > '9')
        return 0;
    unsigned long length = strtoul(*cursor, (char **)part, 10);
    if (length > OBJCRT_MAX_NAME_LENGTH || strnlen(*part, length) < length)
        return 0;
    *cursor = *part + length;
    return (int)length;
}

static char *demangle(const char *prefix, const char *name, const char *suffix)
{
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return NULL;
    const char *cursor = name + strlen(prefix), *module = "Swift", *type = NULL;
    int module_length = (int)strlen(module);
    if (*cursor == 's')
        cursor++;
    else
        module_length = read_part(&cursor, &module);
    int type_length = module_length ? read_part(&cursor, &type) : 0;
    char *demangled;
    if (type_length == 0 || strcmp(cursor, suffix) != 0 ||
        asprintf(&demangled, "%.*s.%.*s", module_length, module, type_length, type) < 0)
        return NULL;
    return demangled;
}

static const char *lasting_name(const char *prefix, const char *name, const char *suffix)
{
    char *demangled = demangle(prefix, name, suffix);
    if (demangled)
        name = sel_getName(sel_registerName(demangled));
    free(demangled);
    return name;
}

const char *swift_class_demangle(const char *name)
{
    return lasting_name(class_prefix, name, "");
}

const char *swift_protocol_demangle(const char *name)
{
    return lasting_name(protocol_prefix, name, "_");
}
