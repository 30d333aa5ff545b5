/* debug_description.h: values in the words of _ivarDescription. */
#ifndef FOUNDATION_DEBUG_DESCRIPTION_H
#define FOUNDATION_DEBUG_DESCRIPTION_H

#include <objcrt/encoding.h>

/* An autoreleased string. No object that the value points to is looked at. */
id describe_encoded_value(const objcrt_encoding *type, const void *place);

#endif
