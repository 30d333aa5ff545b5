/* error.h: making errors. They are autoreleased, as an out parameter needs. */
#ifndef FOUNDATION_ERROR_H
#define FOUNDATION_ERROR_H

#include "foundation/support/support.h"
#include <Foundation/NSError.h>

id error_make(id domain, NSInteger code, id user_info);

/* Unless `error` is null, stores one of NSCocoaErrorDomain, with this as its NSDebugDescription.
 * The format is NSString's. */
void set_cocoa_error(id *error, NSInteger code, const char *format, ...) __attribute__((cold));

/* The most exact account that an error has, for the reason of an exception. */
id error_detail(id error);

#endif
