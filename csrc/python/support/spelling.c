#include "python/support/spelling.h"

#include <objc/objc-internal.h>

size_t selector_arity(SEL selector)
{
    size_t arity = 0;
    for (const char *c = sel_getName(selector); *c; c++)
        arity += *c == ':';
    return arity;
}

bool is_python_keyword(const char *name, size_t length)
{
    static const char *const keywords[] = {
        "False", "None",     "True",  "and",    "as",   "assert", "async",  "await",    "break",
        "class", "continue", "def",   "del",    "elif", "else",   "except", "finally",  "for",
        "from",  "global",   "if",    "import", "in",   "is",     "lambda", "nonlocal", "not",
        "or",    "pass",     "raise", "return", "try",  "while",  "with",   "yield"};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(keywords); i++)
        if (keywords[i][0] == name[0] && strncmp(keywords[i], name, length) == 0 &&
            !keywords[i][length])
            return true;
    return false;
}

SEL selector_with_suffix(const char *name, size_t length, const char *suffix, bool register_it)
{
    char text[length + strlen(suffix) + 1];
    memcpy(stpncpy(text, name, length), suffix, strlen(suffix) + 1);
    return register_it ? sel_registerName(text) : sel_lookUpByName(text);
}

SEL selector_spelled_by(const char *name, bool register_it)
{
    size_t length = strlen(name);
    char text[length + 1];
    memcpy(text, name, length + 1);
    for (size_t i = strspn(name, "_"); i < length; i++)
        if (text[i] == '_')
            text[i] = ':';
    return register_it ? sel_registerName(text) : sel_lookUpByName(text);
}

struct spelling spelling_of(const char *name)
{
    size_t length = strlen(name);
    bool has_underscore = name[length - 1] == '_';
    bool is_keyword = has_underscore && is_python_keyword(name, length - 1);
    return (struct spelling){has_underscore && !is_keyword, length - is_keyword};
}
