/* base64.h: bytes as the text of RFC 4648. */
#ifndef FOUNDATION_BASE64_H
#define FOUNDATION_BASE64_H

#include "foundation/support/vector.h"

/* Appends one line to a vector of bytes. */
void base64_encode(struct vector **out, const char *bytes, size_t length);

/* A new data object, or nil if the text is malformed. A lenient reading passes over whatever is no
 * digit or padding. */
id base64_new_decoded(const char *text, size_t length, bool is_lenient);

#endif
