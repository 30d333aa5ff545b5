/* formats.h: what the readers and writers of the three formats share.
 *
 * A reading function returns a new object, or nil after noting a problem. A writing function
 * returns false after noting one. Neither raises for bad input. */
#ifndef FOUNDATION_PLIST_FORMATS_H
#define FOUNDATION_PLIST_FORMATS_H

#include "foundation/collections/list.h"
#include "foundation/strings/text.h"
#include "plist.h"

#define BINARY_PLIST_MAGIC "bplist00"

struct reader {
    const char *start, *at, *end; /* the text formats are given UTF-8 */
    NSPropertyListReadOptions options;
    unsigned depth;
    const char *line_ending; /* the first in the file, if that has a carriage return */
    const char *problem;
};

id read_binary_plist(struct reader *reader);
id read_xml_plist(struct reader *reader);
id read_openstep_plist(struct reader *reader);

/* The first problem is the one that is kept. */
static inline id refuse(struct reader *reader, const char *problem)
{
    reader->problem = reader->problem ? reader->problem : problem;
    return nil;
}

static inline bool is_next(const struct reader *reader, const char *text)
{
    return (size_t)(reader->end - reader->at) >= strlen(text) &&
           memcmp(reader->at, text, strlen(text)) == 0;
}

static inline bool skip(struct reader *reader, const char *text)
{
    bool is_there = is_next(reader, text);
    reader->at += is_there ? strlen(text) : 0;
    return is_there;
}

static inline bool is_white(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline void skip_white(struct reader *reader)
{
    while (reader->at < reader->end && is_white(*reader->at))
        reader->at++;
}

/* Moves past the next occurrence, or returns false. */
bool skip_past(struct reader *reader, const char *text);

/* 0 to 15, or else more. */
static inline unsigned hex_value(char byte)
{
    unsigned digit = (unsigned)byte - '0', letter = (unsigned)(byte | 0x20) - 'a';
    return digit < 10 ? digit : letter < 6 ? letter + 10 : 16;
}

/* Appends text to a string's run. The file's own line ending is read as a line feed. */
bool reader_add_text(struct reader *reader, struct vector **run, const char *text, size_t length);

/* Counts a level, or notes that there are too many. Making the collection counts it off. */
bool reader_descend(struct reader *reader);
id reader_new_array(struct reader *reader, const struct vector *members);
id reader_new_dictionary(struct reader *reader, const struct vector *keys,
                         const struct vector *values);

/* Uses up a new string or data object, which may be nil, and gives it as mutable as it is wanted.
 */
id reader_finish_leaf(const struct reader *reader, id leaf);

struct writer {
    struct vector *bytes;
    unsigned depth;
    id problem; /* autoreleased */
};

bool write_binary_plist(struct writer *writer, id list);
bool write_xml_plist(struct writer *writer, id list);

bool writer_refuse(struct writer *writer, const char *problem, id culprit);
bool writer_descend(struct writer *writer);

/* Lists a dictionary's entries, or notes that a key is no string. */
bool writer_list_entries(struct writer *writer, id dictionary, struct vector **keys,
                         struct vector **values);

#endif
