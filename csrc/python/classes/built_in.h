/* built_in.h: telling this project's own classes from a user's. */
#ifndef PYOBJRT_CLASSES_BUILT_IN_H
#define PYOBJRT_CLASSES_BUILT_IN_H

#include "python/support/cpython.h"

/* Whether it is one of the runtime's, Foundation's or the bridge's. */
bool class_is_built_in(Class cls);

/* Whether any such class has a row by this name. It realizes them all. */
bool selector_has_built_in_row(SEL selector);

/* Whether the class has a method for the selector, other than one that NSObject was born with. */
bool class_overrides(Class cls, SEL selector);

/* The built-in classes rely on what is in their ivars, and every class on its isa. */
bool ivar_is_attribute(Ivar ivar);

void built_in_init(void);

#endif
