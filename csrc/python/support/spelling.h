/* spelling.h: how Python spells selectors. */
#ifndef PYOBJRT_SUPPORT_SPELLING_H
#define PYOBJRT_SUPPORT_SPELLING_H

#include "python/support/cpython.h"

/* A name that ends in an underscore spells a whole selector, unless it is a Python keyword's. Any
 * other is a stem, which may lack a colon. The name must not be empty. */
struct spelling {
    bool has_colons;
    size_t stem_length;
};

size_t selector_arity(SEL selector);
bool is_python_keyword(const char *name, size_t length);

/* The selector that a name spells, if every underscore but the leading ones is a colon. With
 * `register_it` false, it is null unless registered already. */
SEL selector_spelled_by(const char *name, bool register_it);
SEL selector_with_suffix(const char *name, size_t length, const char *suffix, bool register_it);
struct spelling spelling_of(const char *name);

#endif
