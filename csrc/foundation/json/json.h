/* json.h: what the reading and the writing of JSON share. */
#ifndef FOUNDATION_JSON_H
#define FOUNDATION_JSON_H

#include "foundation/strings/text.h"
#include <Foundation/NSJSONSerialization.h>

OBJCRT_DECLARE_CLASS(NSJSONSerialization);

/* Each of these characters is written as a backslash and the letter at the same place. */
static const char escaped[] = "\"\\/\b\f\n\r\t", escape_letters[] = "\"\\/bfnrt";

/* Zero unless one of these eight bytes is the quote, a backslash or a control character. The lowest
 * bit that is set is then in the first such byte. */
static inline uint64_t special_bytes(uint64_t word, char quote)
{
    uint64_t quotes = word ^ (uint64_t)quote * LOW_BITS, slashes = word ^ '\\' * LOW_BITS;
    return ((quotes - LOW_BITS) | (slashes - LOW_BITS) | (word - ' ' * LOW_BITS)) & ~word &
           HIGH_BITS;
}

id json_read(id self, SEL cmd, id data, NSJSONReadingOptions options, id *error);

#endif
