/* url.h: the syntax of URLs, by RFC 3986, and percent encoding. */
#ifndef FOUNDATION_URL_H
#define FOUNDATION_URL_H

#include "foundation/strings/character_set.h"

OBJCRT_DECLARE_CLASS(NSURL);

enum url_part {
    URL_SCHEME,
    URL_USER,
    URL_PASSWORD,
    URL_HOST,
    URL_PORT,
    URL_PATH,
    URL_QUERY,
    URL_FRAGMENT,
    URL_PART_COUNT,
};

/* Each part as it is written, without the marks around it. One that is absent has null units. The
 * path is never absent, and the host is there, if only empty, whenever "//" is. */
typedef struct {
    span at[URL_PART_COUNT];
} url_parts;

/* Any text can be split. */
url_parts url_split(span text);
void text_add_url(struct vector **run, const url_parts *parts);

bool url_part_is_valid(enum url_part part, span text);

/* The text as a valid URL, autoreleased. Characters that a part may not have are encoded if that is
 * allowed, and a host gets its IDNA form. Nil if it cannot be made valid. */
id url_string_checked(id self, SEL cmd, id string, bool encodes);

/* The absolute form of a reference, autoreleased. */
id url_string_resolved(span reference, span base);
void text_add_path_without_dots(struct vector **run, span path);

/* Percent encoding. */

struct escaping {
    id allowed;                /* a character set, of which only ASCII counts */
    const char *escaped;       /* null, or characters to encode all the same */
    bool keeps_escapes;        /* whether a % before two hex digits stays as it is */
    NSStringEncoding encoding; /* zero for UTF-8 */
};

id url_allowed_characters(enum url_part part);

/* These give an autoreleased string, or nil if the encoding does not suit or an escape is bad. */
id string_escaped(span text, struct escaping how);
id string_unescaped(span text, NSStringEncoding encoding, span kept);

static inline id url_part_encoded(enum url_part part, span text)
{
    return string_escaped(text, (struct escaping){.allowed = url_allowed_characters(part)});
}

/* These two give nil for a part that is absent. */
static inline id url_part_string(span text)
{
    return text.units ? string_from_span(text) : nil;
}

static inline id url_part_decoded(span text)
{
    return text.units ? string_unescaped(text, NSUTF8StringEncoding, span_of_ascii("")) : nil;
}

/* An autoreleased number; nil if the port is absent, empty or too large. */
id url_port_number(span text);

#endif
