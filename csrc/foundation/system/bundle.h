/* bundle.h: what NSBundle's files share.
 *
 * A bundle's paths and Info.plist are read once, when it is made, and never change. All are nil in
 * one that was merely allocated. */
#ifndef FOUNDATION_BUNDLE_H
#define FOUNDATION_BUNDLE_H

#include "files.h"

OBJCRT_DECLARE_CLASS(NSBundle);

struct bundle {
    Class isa;
    id path, resources, info;
    id executable; /* it may be found later, and is then set under @synchronized on the class */
    id tables;     /* a mutable dictionary of the string tables that have been read, by name */
};

/* A value of the Info.plist, or nil unless it is a string. */
id bundle_info_string(const struct bundle *bundle, id key);

#endif
