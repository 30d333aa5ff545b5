/* attributed_string.h: what the abstract attributed strings need of the concrete ones. */
#ifndef FOUNDATION_ATTRIBUTED_STRING_H
#define FOUNDATION_ATTRIBUTED_STRING_H

#include "foundation/strings/text.h"

OBJCRT_DECLARE_CLASS(NSAttributedString);
OBJCRT_DECLARE_CLASS(NSMutableAttributedString);
OBJCRT_DECLARE_CLASS(NSConcreteAttributedString);
OBJCRT_DECLARE_CLASS(NSConcreteMutableAttributedString);

/* A new one of either concrete class, with a range of any attributed string. */
id attributed_string_new(Class cls, id source, NSRange range);

/* The primitive, made safe from a subclass's mistakes: the range holds the index, and lies within
 * `limit`. The result is a dictionary, and is autoreleased. */
id attributes_at(id string, NSUInteger index, NSRange limit, NSRange *range);

#endif
