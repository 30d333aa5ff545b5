/* encodings.h: the encodings that strings can be read from and written in. */
#ifndef FOUNDATION_ENCODINGS_H
#define FOUNDATION_ENCODINGS_H

#include "text.h"

struct encoding {
    NSStringEncoding number;
    uint32_t cf_number; /* a CFStringEncoding */
    const char *name;   /* IANA's, which ICU knows too */
    const char *title;
    uint8_t most_bytes; /* for one UTF-16 unit */
};

/* The last row is zeros. */
extern const struct encoding encodings[];

/* Null if there is none such. */
const struct encoding *encoding_numbered(NSStringEncoding number);

/* The encoding that a byte order mark at the start calls for; zero if there is none. */
NSStringEncoding encoding_by_mark(const void *bytes, size_t length);

/* Appends the byte order mark, for an encoding that leaves the order open. */
void add_byte_order_mark(NSStringEncoding encoding, struct vector **bytes);

/* Appends as many whole characters as the encoding has and `capacity` allows, and returns how many
 * units those were. Unless `stand_in` is zero, it takes the place of what the encoding lacks. */
size_t span_encode_some(span text, NSStringEncoding encoding, char stand_in, size_t capacity,
                        struct vector **bytes);

/* The same, into a buffer. A null one only measures. */
size_t span_get_bytes(span text, NSStringEncoding encoding, char stand_in, bool is_marked,
                      void *buffer, size_t capacity, size_t *written);

#endif
