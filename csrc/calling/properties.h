/* properties.h: what a class's declared properties say about its methods. */
#ifndef CALLING_PROPERTIES_H
#define CALLING_PROPERTIES_H

#include <objcrt/abi.h>

/* The property that the selector gets or sets. *owner is where to start, and where it was found. */
objc_property_t property_with_accessor(Class *owner, SEL selector, bool is_setter);

/* Null if it has none. */
Ivar property_ivar(Class owner, objc_property_t property);

bool property_is_unretained(Class owner, objc_property_t property, Ivar ivar);

#endif
