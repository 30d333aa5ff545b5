/* swift_names.c: the names that early Swift gave its protocols. */
#include "runtime/classes/protocol.h"
#include <stdio.h>

static const char prefix[] = "_TtP";

char *swift_protocol_mangle(const char *name)
{
    const char *dot = strchr(name, '.');
    if (dot == NULL || dot == name || dot[1] == '\0' || strchr(dot + 1, '.'))
        return NULL;
    int module_length = (int)(dot - name);
    char *mangled;
    int written = strncmp(name, "Swift.", strlen("Swift.")) == 0
                      ? asprintf(&mangled, "%ss%zu%s_", prefix, strlen(dot + 1), dot + 1)
                      : asprintf(&mangled, "%s%d%.*s%zu%s_", prefix, module_length, module_length,
                                 name, strlen(dot + 1), dot + 1);
    return written < 0 ? NULL : mangled;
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

char *swift_protocol_demangle(const char *name)
{
    if (strncmp(name, prefix, strlen(prefix)) != 0)
        return NULL;
    const char *cursor = name + strlen(prefix), *module = "Swift", *protocol = NULL;
    int module_length = (int)strlen(module);
    if (*cursor == 's')
        cursor++;
    else
        module_length = read_part(&cursor, &module);
    int protocol_length = module_length ? read_part(&cursor, &protocol) : 0;
    char *demangled;
    if (protocol_length == 0 || strcmp(cursor, "_") != 0 ||
        asprintf(&demangled, "%.*s.%.*s", module_length, module, protocol_length, protocol) < 0)
        return NULL;
    return demangled;
}
