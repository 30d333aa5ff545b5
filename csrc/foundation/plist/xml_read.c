/* xml_read.c: the reader of XML property lists. It defines no entities and opens no other file. */
#include "formats.h"
#include "foundation/values/base64.h"
#include <errno.h>
#include <math.h>
#include <time.h>

struct tag {
    const char *name;
    size_t length;
    bool is_empty; /* as in <true/> */
};

static inline bool is_named(const struct tag *tag, const char *name)
{
    return tag->length == strlen(name) && memcmp(tag->name, name, strlen(name)) == 0;
}

/* Moves past the > that ends a tag or a declaration, but not one in quotes. */
static bool skip_rest_of_tag(struct reader *reader)
{
    for (char quote = 0; reader->at < reader->end;) {
        char byte = *reader->at++;
        if (!quote && byte == '[')
            return refuse(reader, "Encountered an in-line DTD, which is not supported");
        if (!quote && byte == '>')
            return true;
        if (quote ? byte == quote : byte == '"' || byte == '\'')
            quote = quote ? '\0' : byte;
    }
    return refuse(reader, "Encountered unexpected EOF");
}

/* White space, comments, processing instructions and the document type. */
static bool skip_filler(struct reader *reader)
{
    for (bool is_closed = true; is_closed;) {
        skip_white(reader);
        if (skip(reader, "<!--"))
            is_closed = skip_past(reader, "-->");
        else if (skip(reader, "<?"))
            is_closed = skip_past(reader, "?>");
        else if (skip(reader, "<!DOCTYPE"))
            is_closed = skip_rest_of_tag(reader);
        else
            return true;
    }
    return refuse(reader, "Encountered unexpected EOF");
}

static bool read_open_tag(struct reader *reader, struct tag *tag)
{
    if (!skip_filler(reader) || !skip(reader, "<"))
        return refuse(reader, reader->at == reader->end
                                  ? "Encountered unexpected EOF"
                                  : "Encountered unexpected text while looking for open tag");
    tag->name = reader->at;
    while (reader->at < reader->end && *reader->at != '>' && *reader->at != '/' &&
           !is_white(*reader->at))
        reader->at++;
    tag->length = reader->at - tag->name;
    if (!skip_rest_of_tag(reader))
        return false;
    tag->is_empty = reader->at[-2] == '/';
    return true;
}

static bool read_close_tag(struct reader *reader, const struct tag *tag)
{
    if (tag->is_empty)
        return true;
    bool is_named_so = skip(reader, "</") && (size_t)(reader->end - reader->at) > tag->length &&
                       memcmp(reader->at, tag->name, tag->length) == 0;
    reader->at += is_named_so ? tag->length : 0;
    skip_white(reader);
    return (is_named_so && skip(reader, ">")) ||
           refuse(reader, "Close tag does not match open tag");
}

static bool has_more_members(struct reader *reader, const struct tag *tag)
{
    return !tag->is_empty && skip_filler(reader) && !is_next(reader, "</");
}

/* After the &. */
static bool read_entity(struct reader *reader, struct vector **text)
{
    static const char *const names[] = {"lt;", "gt;", "amp;", "quot;", "apos;"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (skip(reader, names[i])) {
            text_add_code_point(text, "<>&\"'"[i]);
            return true;
        }
    }
    unsigned base = skip(reader, "#x") ? 16 : skip(reader, "#") ? 10 : 0, code_point = 0;
    const char *digits = reader->at;
    while (reader->at < reader->end && hex_value(*reader->at) < base && code_point <= 0x10ffff)
        code_point = code_point * base + hex_value(*reader->at++);
    if (reader->at == digits || code_point > 0x10ffff || !skip(reader, ";"))
        return refuse(reader, "Encountered unknown ampersand-escape sequence");
    text_add_code_point(text, code_point);
    return true;
}

/* Reads an element's text and its closing tag. */
static bool read_text(struct reader *reader, const struct tag *tag, struct vector **text)
{
    while (!tag->is_empty) {
        const char *start = reader->at;
        while (reader->at < reader->end && *reader->at != '<' && *reader->at != '&')
            reader->at++;
        if (!reader_add_text(reader, text, start, reader->at - start))
            return false;
        if (skip(reader, "&")) {
            if (!read_entity(reader, text))
                return false;
        } else if (skip(reader, "<![CDATA[")) {
            start = reader->at;
            if (!skip_past(reader, "]]>") ||
                !reader_add_text(reader, text, start, reader->at - strlen("]]>") - start))
                return refuse(reader, "Could not find end of CDATA");
        } else if (!skip(reader, "<!--") || !skip_past(reader, "-->")) {
            break;
        }
    }
    return read_close_tag(reader, tag);
}

static id read_string(struct reader *reader, const struct tag *tag)
{
    VECTOR(text);
    return read_text(reader, tag, &text) ? string_new(span_of_vector(text)) : nil;
}

static id parse_integer(const char *text)
{
    bool is_negative = *text == '-';
    const char *digits = text + (is_negative || *text == '+');
    char *end = NULL;
    errno = 0;
    uint64_t value =
        strtoull(digits, &end, digits[0] == '0' && (digits[1] | 0x20) == 'x' ? 16 : 10);
    if (hex_value(*digits) > 9 || *end || errno || (is_negative && value > (uint64_t)INT64_MAX + 1))
        return nil;
    value = is_negative ? -value : value;
    return objcrt_number_new(is_negative ? 'q' : 'Q', &value);
}

static id parse_real(const char *text)
{
    char *end = NULL;
    double value = strtod_l(text, &end, text_locale());
    return *text && !*end ? objcrt_number_new_double(value) : nil;
}

/* As the document type allows, the smaller units may be left out. */
static id parse_date(const char *text)
{
    static const char separators[] = "--T::Z";
    static const long limits[] = {999999999, 12, 31, 24, 59, 60};
    long parts[] = {0, 1, 1, 0, 0, 0};
    for (int i = 0; i < 6 && *text; i++) {
        char *end = NULL;
        parts[i] = strtol(text, &end, 10);
        if (end == text || parts[i] > limits[i] || parts[i] < (i == 0 ? -limits[0] : i < 3) ||
            (*end != 'Z' && *end != separators[i]))
            return nil;
        text = end + 1;
        if (*end == 'Z' && !*text) {
            struct tm time = {.tm_year = (int)parts[0] - 1900,
                              .tm_mon = (int)parts[1] - 1,
                              .tm_mday = (int)parts[2],
                              .tm_hour = (int)parts[3],
                              .tm_min = (int)parts[4],
                              .tm_sec = (int)parts[5]};
            return plist_date_new((double)(timegm(&time) - PLIST_EPOCH));
        }
    }
    return nil;
}

/* An element of ASCII text, which `parse` is given without the white space around it. */
static id read_scalar(struct reader *reader, const struct tag *tag, id (*parse)(const char *),
                      const char *problem)
{
    VECTOR(text);
    if (!read_text(reader, tag, &text))
        return nil;
    text_add_code_point(&text, '\0');
    char *start = vector_elements(text), *end = start + vector_count(text) - 1;
    if (span_of_vector(text).is_wide || start + strlen(start) != end)
        return refuse(reader, problem);
    while (end > start && is_white(end[-1]))
        *--end = '\0';
    while (is_white(*start))
        start++;
    id value = parse(start);
    return value ? value : refuse(reader, problem);
}

static id parse_data(const char *text)
{
    return base64_new_decoded(text, strlen(text), true);
}

static id read_value(struct reader *reader);

static id read_collection(struct reader *reader, const struct tag *tag, bool is_keyed)
{
    LIST(keys);
    LIST(values);
    if (!reader_descend(reader))
        return nil;
    while (!reader->problem && has_more_members(reader, tag)) {
        struct tag key;
        if (is_keyed && (!read_open_tag(reader, &key) || !is_named(&key, "key")))
            return refuse(reader, "Found non-key inside <dict>");
        if (is_keyed)
            list_adopt(&keys, read_string(reader, &key));
        if (is_keyed && !reader->problem && !has_more_members(reader, tag))
            return refuse(reader, "Value missing for key inside <dict>");
        if (!reader->problem)
            list_adopt(&values, read_value(reader));
    }
    if (reader->problem || !read_close_tag(reader, tag))
        return nil;
    id only = vector_count(keys) == 1 ? list_objects(values)[0] : nil;
    if (plist_kind_of(only) == PLIST_INTEGER &&
        objcrt_equal(list_objects(keys)[0], OBJCRT_STRING("CF$UID")) &&
        SEND(uint64_t, only, "unsignedLongLongValue") <= UINT32_MAX) {
        reader->depth--;
        return reference_new(SEND(uint32_t, only, "unsignedIntValue"));
    }
    return is_keyed ? reader_new_dictionary(reader, keys, values)
                    : reader_new_array(reader, values);
}

static id read_element(struct reader *reader, const struct tag *tag)
{
    if (is_named(tag, "string"))
        return reader_finish_leaf(reader, read_string(reader, tag));
    if (is_named(tag, "dict") || is_named(tag, "array"))
        return read_collection(reader, tag, is_named(tag, "dict"));
    if (is_named(tag, "integer"))
        return read_scalar(reader, tag, parse_integer, "Malformed or too large <integer>");
    if (is_named(tag, "real"))
        return read_scalar(reader, tag, parse_real, "Malformed <real>");
    if (is_named(tag, "date"))
        return read_scalar(reader, tag, parse_date, "Could not interpret <date>");
    if (is_named(tag, "data"))
        return reader_finish_leaf(
            reader, read_scalar(reader, tag, parse_data, "Could not interpret <data>"));
    bool is_true = is_named(tag, "true");
    if (!is_true && !is_named(tag, "false"))
        return refuse(reader, "Encountered unknown tag");
    return !has_more_members(reader, tag) && read_close_tag(reader, tag)
               ? objcrt_number_new('B', &is_true)
               : refuse(reader, "Encountered a boolean that is not empty");
}

static id read_value(struct reader *reader)
{
    struct tag tag;
    return read_open_tag(reader, &tag) ? read_element(reader, &tag) : nil;
}

id read_xml_plist(struct reader *reader)
{
    struct tag tag;
    if (!read_open_tag(reader, &tag))
        return nil;
    bool is_wrapped = is_named(&tag, "plist");
    if (is_wrapped && !has_more_members(reader, &tag))
        return refuse(reader, "Encountered empty plist tag");
    OBJCRT_OWNED id list = is_wrapped ? read_value(reader) : read_element(reader, &tag);
    if (list && is_wrapped && (has_more_members(reader, &tag) || !read_close_tag(reader, &tag)))
        return refuse(reader, "A plist can only include one object");
    if (list && (!skip_filler(reader) || (reader->at < reader->end && *reader->at)))
        return refuse(reader, "Junk after plist");
    return take(&list);
}
