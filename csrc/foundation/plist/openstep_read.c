/* openstep_read.c: the reader of OpenStep property lists, and of .strings files, which are such a
 * dictionary without its braces. Every scalar in them is a string. */
#include "formats.h"
#include "foundation/values/data.h"

static void skip_filler(struct reader *reader)
{
    for (;;) {
        skip_white(reader);
        if (skip(reader, "//")) {
            while (reader->at < reader->end && *reader->at != '\n' && *reader->at != '\r')
                reader->at++;
        } else if (!skip(reader, "/*")) {
            return;
        } else if (!skip_past(reader, "*/")) {
            refuse(reader, "Unterminated comment");
            return;
        }
    }
}

static bool skip_mark(struct reader *reader, const char *mark)
{
    skip_filler(reader);
    return skip(reader, mark);
}

static unsigned read_digits(struct reader *reader, unsigned base, int most)
{
    unsigned value = 0;
    for (; most > 0 && reader->at < reader->end && hex_value(*reader->at) < base; most--)
        value = value * base + hex_value(*reader->at++);
    return value;
}

/* After the backslash. A character that is no escape stands for itself. */
static void read_escape(struct reader *reader, struct vector **text)
{
    static const char letters[] = "abfnrtv\\\"'", meanings[] = "\a\b\f\n\r\t\v\\\"'";
    const char *letter =
        reader->at < reader->end ? memchr(letters, *reader->at, sizeof letters - 1) : NULL;
    if (letter) {
        reader->at++;
        text_add_code_point(text, meanings[letter - letters]);
    } else if (skip(reader, "U")) {
        text_add_code_point(text, read_digits(reader, 16, 4));
    } else if (reader->at < reader->end && hex_value(*reader->at) < 8) {
        unsigned byte = read_digits(reader, 8, 3);
        if (byte >= 0x80)
            refuse(reader, "An octal escape is in the NeXTSTEP encoding; write it with \\U");
        text_add_code_point(text, byte);
    }
}

static bool is_bare(char byte)
{
    return (unsigned)(byte | 0x20) - 'a' < 26 || hex_value(byte) < 10 ||
           (byte && strchr("_$/:.-", byte));
}

static id read_string(struct reader *reader)
{
    char quote = skip_mark(reader, "\"") ? '"' : skip(reader, "'") ? '\'' : '\0';
    const char *start = reader->at;
    while (!quote && reader->at < reader->end && is_bare(*reader->at))
        reader->at++;
    if (!quote)
        return reader->at > start
                   ? string_new((span){start, reader->at - start, false})
                   : refuse(reader, reader->at < reader->end ? "Unexpected character"
                                                             : "Unexpected end of file");
    VECTOR(text);
    while (!reader->problem && reader->at < reader->end) {
        char byte = *reader->at++;
        if (byte != quote && byte != '\\')
            continue;
        if (reader_add_text(reader, &text, start, reader->at - 1 - start) && byte == quote)
            return string_new(span_of_vector(text));
        read_escape(reader, &text);
        start = reader->at;
    }
    return refuse(reader, "Unterminated quoted string");
}

static id read_data(struct reader *reader)
{
    VECTOR(bytes);
    while (skip_white(reader), !skip(reader, ">")) {
        const char *start = reader->at;
        uint8_t byte = (uint8_t)read_digits(reader, 16, 2);
        if (reader->at != start + 2)
            return refuse(reader, "Malformed data byte group");
        vector_append(&bytes, 1, &byte, 1);
    }
    return objcrt_data_new(vector_elements(bytes), vector_count(bytes));
}

static id read_value(struct reader *reader);

static id read_array(struct reader *reader)
{
    LIST(members);
    for (bool has_comma = reader_descend(reader); !reader->problem;) {
        if (skip_mark(reader, ")"))
            return reader_new_array(reader, members);
        if (!has_comma)
            return refuse(reader, "Expected ',' or ')' in array");
        list_adopt(&members, read_value(reader));
        has_comma = !reader->problem && skip_mark(reader, ",");
    }
    return nil;
}

static id read_entries(struct reader *reader, bool has_braces)
{
    LIST(keys);
    LIST(values);
    reader_descend(reader);
    while (skip_filler(reader), !reader->problem) {
        if (has_braces ? skip(reader, "}") : reader->at == reader->end)
            return reader_new_dictionary(reader, keys, values);
        id key = read_string(reader);
        list_adopt(&keys, key);
        if (key)
            list_adopt(&values, skip_mark(reader, "=")
                                    ? read_value(reader)
                                    : reader_finish_leaf(reader, objc_retain(key)));
        if (!reader->problem && !skip_mark(reader, ";"))
            return refuse(reader, "Missing ';' or '=' in dictionary");
    }
    return nil;
}

static id read_value(struct reader *reader)
{
    if (skip_mark(reader, "{"))
        return read_entries(reader, true);
    if (skip(reader, "("))
        return read_array(reader);
    return reader_finish_leaf(reader, skip(reader, "<") ? read_data(reader) : read_string(reader));
}

id read_openstep_plist(struct reader *reader)
{
    skip_filler(reader);
    const char *start = reader->at;
    OBJCRT_OWNED id list = start < reader->end ? read_value(reader) : nil;
    if (!reader->problem)
        skip_filler(reader);
    if (reader->problem || (list && reader->at == reader->end))
        return reader->problem ? nil : take(&list);
    if (list && plist_kind_of(list) != PLIST_STRING)
        return refuse(reader, "Junk after plist");
    reader->at = start;
    return read_entries(reader, false);
}
