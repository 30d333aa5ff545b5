/* syntax.c: splitting, checking, joining and resolving URLs. */
#include "url.h"

#include "foundation/unicode/icu.h"
#include <unicode/uidna.h>

OBJCRT_INLINE bool has_any_of(uint64_t word, const char *marks)
{
    uint64_t found = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < strlen(marks); i++)
        found |= ((word ^ marks[i] * LOW_BITS) - LOW_BITS) & ~word;
    return found & HIGH_BITS;
}

/* The text from *index up to one of the marks, or to the end. *index moves past that text. */
OBJCRT_INLINE span take_until(span text, size_t *index, const char *marks)
{
    uint64_t stops = 0; /* a bit for each character from the space to the underscore */
#pragma GCC unroll 4
    for (size_t i = 0; i < strlen(marks); i++)
        stops |= 1ull << (marks[i] - ' ');
    size_t start = *index, end = start;
    while (!text.is_wide && end + 8 <= text.length &&
           !has_any_of(load_word(span_from(text, end).units), marks))
        end += 8;
    for (; end < text.length; end++) {
        unsigned bit = span_at(text, end) - (unsigned)' ';
        if (bit < 64 && stops >> bit & 1)
            break;
    }
    *index = end;
    return span_part(text, start, end - start);
}

OBJCRT_INLINE void split_authority(span text, url_parts *parts)
{
    size_t index = 0;
    take_until(text, &index, "@");
    index = index < text.length ? text.length : 0;
    while (index > 0 && span_at(text, index - 1) != '@')
        index--;
    if (index > 0) {
        span login = span_part(text, 0, index - 1);
        size_t colon = 0;
        parts->at[URL_USER] = take_until(login, &colon, ":");
        if (colon < login.length)
            parts->at[URL_PASSWORD] = span_from(login, colon + 1);
    }
    size_t start = index;
    if (span_accept(text, &index, "["))
        take_until(text, &index, "]");
    take_until(text, &index, ":");
    parts->at[URL_HOST] = span_part(text, start, index - start);
    if (index < text.length)
        parts->at[URL_PORT] = span_from(text, index + 1);
}

OBJCRT_INLINE url_parts split(span text)
{
    url_parts parts = {0};
    size_t index = 0;
    span scheme = take_until(text, &index, ":/?#");
    if (span_accept(text, &index, ":"))
        parts.at[URL_SCHEME] = scheme;
    else
        index = 0;
    size_t authority = index;
    if (span_accept_many(text, &authority, "/") && authority >= index + 2) {
        index += 2;
        split_authority(take_until(text, &index, "/?#"), &parts);
    }
    parts.at[URL_PATH] = take_until(text, &index, "?#");
    if (span_accept(text, &index, "?"))
        parts.at[URL_QUERY] = take_until(text, &index, "#");
    if (span_accept(text, &index, "#"))
        parts.at[URL_FRAGMENT] = span_from(text, index);
    return parts;
}

/* A valid URL is ASCII, so that case is compiled on its own. */
url_parts url_split(span text)
{
    return text.is_wide ? split(text) : split((span){text.units, text.length, false});
}

static void add_part(struct vector **run, const char *before, span part, const char *after)
{
    if (part.units) {
        text_add_ascii(run, before);
        text_add(run, part);
        text_add_ascii(run, after);
    }
}

void text_add_url(struct vector **run, const url_parts *parts)
{
    const span *at = parts->at;
    bool has_login = at[URL_USER].units || at[URL_PASSWORD].units;
    add_part(run, "", at[URL_SCHEME], ":");
    text_add_ascii(run, has_login || at[URL_HOST].units || at[URL_PORT].units ? "//" : "");
    add_part(run, "", at[URL_USER], "");
    add_part(run, ":", at[URL_PASSWORD], "");
    add_part(run, has_login ? "@" : "", at[URL_HOST].units ? at[URL_HOST] : span_of_ascii(""), "");
    add_part(run, ":", at[URL_PORT], "");
    add_part(run, "", at[URL_PATH], "");
    add_part(run, "?", at[URL_QUERY], "");
    add_part(run, "#", at[URL_FRAGMENT], "");
}

static bool is_valid_scheme(span text)
{
    for (size_t i = 0; i < text.length; i++) {
        unichar unit = span_at(text, i);
        bool is_letter = (unsigned)(unit | 0x20) - 'a' < 26;
        if (!is_letter && (i == 0 || !span_accept(text, &(size_t){i}, "0123456789+-.")))
            return false;
    }
    return text.length > 0;
}

bool url_part_is_valid(enum url_part part, span text)
{
    size_t index = 0;
    if (part == URL_SCHEME)
        return is_valid_scheme(text);
    if (part == URL_PORT)
        return !text.length ||
               (span_accept_many(text, &index, "0123456789") && index == text.length);
    if (part == URL_HOST && text.length) {
        bool is_literal = span_accept(text, &index, "[");
        take_until(text, &index, is_literal ? "[]" : "[]:");
        if ((is_literal && !span_accept(text, &index, "]")) || index < text.length)
            return false;
    }
    OBJCRT_CLEANUP(members_close) struct members allowed = {0};
    members_open(&allowed, url_allowed_characters(part), nil, NULL);
    for (index = 0;
         (index += span_leading(span_from(text, index), &allowed, true)) < text.length;) {
        if (part == URL_PASSWORD && span_accept(text, &index, ":"))
            continue;
        if (!span_accept(text, &index, "%") || index + 2 > text.length ||
            hex_digit_value(span_at(text, index)) < 0 ||
            hex_digit_value(span_at(text, index + 1)) < 0)
            return false;
    }
    return true;
}

static void close_idna(UIDNA **idna)
{
    ICU(uidna_close)(*idna);
}

static id host_in_ascii(span host)
{
    if (span_is_ascii(host))
        return nil;
    OBJCRT_CLEANUP(close_idna)
    UIDNA *idna = ICU_CHECKED("encoding a host's name",
                              ICU(uidna_openUTS46)(UIDNA_NONTRANSITIONAL_TO_ASCII, &status));
    UIDNAInfo info = UIDNA_INFO_INITIALIZER;
    id name = ICU_STRING(
        ICU(uidna_nameToASCII)(idna, host.units, host.length, out, capacity, &info, &status));
    return info.errors ? nil : name;
}

id url_string_checked(id self, SEL cmd, id written_string, bool encodes)
{
    id plain = string_plain(self, cmd, written_string);
    TEXT(text, plain);
    url_parts parts = url_split(text);
    struct text mended[URL_PART_COUNT]; /* of immutable strings, so they need no closing */
    bool was_mended = false;
    for (enum url_part part = 0; part < URL_PART_COUNT; part++) {
        span written = parts.at[part];
        if (!written.units || url_part_is_valid(part, written))
            continue;
        if (!encodes || part == URL_SCHEME || part == URL_PORT)
            return nil;
        struct escaping how = {url_allowed_characters(part), .keeps_escapes = true};
        id string = part == URL_HOST ? host_in_ascii(written) : string_escaped(written, how);
        if (!string)
            return nil;
        text_open(&mended[part], string, nil, NULL);
        parts.at[part] = mended[part].span;
        if (!url_part_is_valid(part, parts.at[part]))
            return nil;
        was_mended = true;
    }
    if (!was_mended)
        return plain;
    VECTOR(result);
    text_add_url(&result, &parts);
    return string_from_vector(result);
}

/* The length of a path up to and including its last slash. */
static size_t folder_length(span path)
{
    size_t length = path.length;
    while (length > 0 && span_at(path, length - 1) != '/')
        length--;
    return length;
}

/* A relative path keeps each ".." that it cannot resolve. */
void text_add_path_without_dots(struct vector **run, span path)
{
    size_t index = 0;
    bool is_absolute = span_accept(path, &index, "/");
    text_add_repeated(run, '/', is_absolute);
    size_t floor = vector_count(*run);
    while (index < path.length) {
        span name = take_until(path, &index, "/");
        bool has_slash = span_accept(path, &index, "/");
        bool goes_up = span_equal(name, span_of_ascii(".."));
        size_t length = vector_count(*run);
        if (goes_up && length > floor) {
            size_t kept = MAX(folder_length(span_part(span_of_vector(*run), 0, length - 1)), floor);
            text_replace(run, NSMakeRange(kept, length - kept), span_of_ascii(""));
        } else if (goes_up ? !is_absolute : !span_equal(name, span_of_ascii("."))) {
            text_add(run, name);
            text_add_repeated(run, '/', has_slash);
            floor = goes_up ? vector_count(*run) : floor;
        }
    }
}

id url_string_resolved(span reference, span base_text)
{
    url_parts parts = url_split(reference), base = url_split(base_text);
    span path = parts.at[URL_PATH];
    VECTOR(merged);
    if (!parts.at[URL_HOST].units) {
        memcpy(parts.at, base.at, URL_PATH * sizeof(span));
        span folder = base.at[URL_PATH];
        if (!path.length) {
            text_add(&merged, folder);
            if (!parts.at[URL_QUERY].units)
                parts.at[URL_QUERY] = base.at[URL_QUERY];
        } else if (span_at(path, 0) != '/') {
            text_add_repeated(&merged, '/', base.at[URL_HOST].units && !folder.length);
            text_add(&merged, span_part(folder, 0, folder_length(folder)));
        }
    }
    text_add(&merged, path);
    VECTOR(plain);
    text_add_path_without_dots(&plain, span_of_vector(merged));
    parts.at[URL_SCHEME] = base.at[URL_SCHEME];
    parts.at[URL_PATH] = span_of_vector(path.length ? plain : merged);
    VECTOR(result);
    text_add_url(&result, &parts);
    return string_from_vector(result);
}

id url_port_number(span text)
{
    unsigned long long port;
    bool is_good = text.length && span_read_digits(text, 10, &port) && port <= INT32_MAX;
    return is_good ? objc_autorelease(objcrt_number_new_integer((long long)port)) : nil;
}
