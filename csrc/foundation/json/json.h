/* json.h: what the reading and the writing of JSON share. */
#ifndef FOUNDATION_JSON_H
#define FOUNDATION_JSON_H

#include "foundation/strings/text.h"
#include <Foundation/NSJSONSerialization.h>

OBJCRT_DECLARE_CLASS(NSJSONSerialization);

/* Each of these characters is written as a backslash and the letter at the same place. */
static const char escaped[] = "\"\\/\b\f\n\r\t", escape_letters[] = "\"\\/bfnrt";

id json_read(id self, SEL cmd, id data, NSJSONReadingOptions options, id *error);

#endif
