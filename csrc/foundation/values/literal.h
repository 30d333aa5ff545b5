/* literal.h: a built-in string or number as source would spell it, for reports and pictures. */
#ifndef FOUNDATION_LITERAL_H
#define FOUNDATION_LITERAL_H

#include <objcrt/heap.h>

/* Returns false for any other object, of which it reads only the isa. It sends no message and makes
 * no object. It takes a mutable string's lock. */
bool spell_literal(id object, char text[OBJCRT_VALUE_TEXT_SIZE]);

#endif
