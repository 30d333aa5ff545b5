/* components.c: NSURLComponents. Its fields are the encoded parts, in the order of url_part. */
#include "url.h"

#include "foundation/collections/list.h"
#include "foundation/support/record.h"

OBJCRT_DECLARE_CLASS(NSURLComponents);
OBJCRT_DECLARE_CLASS(NSURLQueryItem);

/* clang-format off */
#define FIELDS(X) \
    X(scheme, OBJECT(NSString), Scheme, 0) \
    X(percentEncodedUser, OBJECT(NSString), PercentEncodedUser, 0) \
    X(percentEncodedPassword, OBJECT(NSString), PercentEncodedPassword, 0) \
    X(percentEncodedHost, OBJECT(NSString), PercentEncodedHost, 0) \
    X(port, OBJECT(NSNumber), Port, 0) \
    X(percentEncodedPath, OBJECT(NSString), PercentEncodedPath, 0) \
    X(percentEncodedQuery, OBJECT(NSString), PercentEncodedQuery, 0) \
    X(percentEncodedFragment, OBJECT(NSString), PercentEncodedFragment, 0)
#define DECODED(X) \
    X(user, OBJECT(NSString), User, URL_USER) \
    X(password, OBJECT(NSString), Password, URL_PASSWORD) \
    X(host, OBJECT(NSString), Host, URL_HOST) \
    X(path, OBJECT(NSString), Path, URL_PATH) \
    X(query, OBJECT(NSString), Query, URL_QUERY) \
    X(fragment, OBJECT(NSString), Fragment, URL_FRAGMENT)
#define OTHERS(X) \
    X(encodedHost, OBJECT(NSString), EncodedHost) \
    X(queryItems, OBJECT(NSArray), QueryItems) \
    X(percentEncodedQueryItems, OBJECT(NSArray), PercentEncodedQueryItems)
#define RANGES(X) \
    X(rangeOfScheme, RANGE, URL_SCHEME) \
    X(rangeOfUser, RANGE, URL_USER) \
    X(rangeOfPassword, RANGE, URL_PASSWORD) \
    X(rangeOfHost, RANGE, URL_HOST) \
    X(rangeOfPort, RANGE, URL_PORT) \
    X(rangeOfPath, RANGE, URL_PATH) \
    X(rangeOfQuery, RANGE, URL_QUERY) \
    X(rangeOfFragment, RANGE, URL_FRAGMENT)
/* clang-format on */

static id empty_path(id self, int field)
{
    return field == URL_PATH ? OBJCRT_STRING("") : nil;
}

static void check_part(id self, SEL cmd, int field, id value);

DEFINE_RECORD(NSURLComponents, FIELDS, .fallback = empty_path, .will_set = check_part);
FIELDS(FIELD_ACCESSORS)

static void check_part(id self, SEL cmd, int field, id value)
{
    if (field == URL_PORT && UNBOX_INTEGER(value) < 0)
        raise_in(self, cmd, NSInvalidArgumentException, "negative port number");
    if (field == URL_PORT || !value)
        return;
    TEXT(text, value);
    if (!url_part_is_valid(field, text))
        raise_in(self, cmd, NSInvalidArgumentException, "invalid characters in %s",
                 fields[field].name);
}

static void set_decoded(id self, SEL cmd, enum url_part part, id value)
{
    TEXT(text, value ? value : OBJCRT_STRING(""));
    bool is_literal = text.length > 1 && span_at(text, 0) == '[' && url_part_is_valid(part, text);
    struct escaping how = {url_allowed_characters(part),
                           .escaped = part == URL_HOST && !is_literal ? ":[]" : NULL};
    record_set(self, cmd, &record_type, part, value ? string_escaped(text, how) : nil);
}

#define DECODED_ACCESSORS(name, kind, Name, part)                                                  \
    static id get_##name(id self, SEL cmd)                                                         \
    {                                                                                              \
        return SEND(id, record_get_or_fallback(self, &record_type, part),                          \
                    "stringByRemovingPercentEncoding");                                            \
    }                                                                                              \
    static void set_##name(id self, SEL cmd, id value)                                             \
    {                                                                                              \
        set_decoded(self, cmd, part, value);                                                       \
    }
DECODED(DECODED_ACCESSORS)

#define get_encodedHost get_percentEncodedHost
#define set_encodedHost set_percentEncodedHost

/* From and to text. */

static id components_init_encoding(id self, SEL cmd, id string, BOOL encodes)
{
    CONSUME_SELF;
    id valid = url_string_checked(self, cmd, string, encodes);
    if (!valid)
        return nil;
    TEXT(text, valid);
    url_parts parts = url_split(text);
    for (enum url_part part = 0; part < URL_PART_COUNT; part++)
        record_set(self, cmd, &record_type, part,
                   (part == URL_PORT ? url_port_number : url_part_string)(parts.at[part]));
    return take(&consumed);
}

static id components_init(id self, SEL cmd, id string)
{
    return components_init_encoding(self, cmd, string, YES);
}

static id components_init_with_url(id self, SEL cmd, id url, BOOL resolves)
{
    CONSUME_SELF;
    require_kind(self, cmd, url, OBJCRT_CLASS(NSURL));
    id string = resolves ? SEND(id, url, "absoluteString") : SEND(id, url, "relativeString");
    return string ? components_init(take(&consumed), cmd, string) : nil;
}

DEFINE_FACTORY(components_with_string, "initWithString:")
DEFINE_FACTORY(components_with_string_encoding, "initWithString:encodingInvalidCharacters:")
DEFINE_FACTORY(components_with_url, "initWithURL:resolvingAgainstBaseURL:")

/* Nil if the path could not be told from the authority. */
static id components_string(id self, SEL cmd)
{
    struct text texts[URL_PART_COUNT]; /* of immutable strings, so they need no closing */
    url_parts parts = {0};
    bool has_authority = false;
    for (enum url_part part = 0; part < URL_PART_COUNT; part++) {
        id value = record_get_or_fallback(self, &record_type, part);
        if (!value)
            continue;
        if (part == URL_PORT)
            value = objc_autorelease(objcrt_string_new_format("%ld", UNBOX_INTEGER(value)));
        if (part == URL_PATH && !has_authority && !parts.at[URL_SCHEME].units) {
            TEXT(path, value);
            if (url_split(path).at[URL_SCHEME].units)
                value = SEND(id, value,
                             "stringByReplacingOccurrencesOfString:withString:", OBJCRT_STRING(":"),
                             OBJCRT_STRING("%3A"));
        }
        text_open(&texts[part], string_plain(self, cmd, value), self, cmd);
        parts.at[part] = texts[part].span;
        has_authority |= part > URL_SCHEME && part < URL_PATH;
    }
    size_t slashes = 0;
    span_accept_many(parts.at[URL_PATH], &slashes, "/");
    if (has_authority ? parts.at[URL_PATH].length && !slashes : slashes > 1)
        return nil;
    VECTOR(text);
    text_add_url(&text, &parts);
    return string_from_vector(text);
}

static id components_url_relative(id self, SEL cmd, id base)
{
    return SEND(id, OBJCRT_CLASS(NSURL),
                "URLWithString:relativeToURL:", components_string(self, cmd), base);
}

static id components_url(id self, SEL cmd)
{
    return components_url_relative(self, cmd, nil);
}

static NSRange range_of(id self, SEL cmd, enum url_part part)
{
    id string = components_string(self, cmd);
    TEXT(text, string ? string : OBJCRT_STRING(""));
    span found = url_split(text).at[part];
    return string && found.units
               ? NSMakeRange((const char *)found.units - (const char *)text.units, found.length)
               : NOT_FOUND_RANGE;
}

#define RANGE_GETTER(name, kind, part)                                                             \
    static NSRange get_##name(id self, SEL cmd)                                                    \
    {                                                                                              \
        return range_of(self, cmd, part);                                                          \
    }
RANGES(RANGE_GETTER)

/* Query items. */

static id items_of(id self, SEL cmd, id (*convert)(span))
{
    id query = get_percentEncodedQuery(self, cmd);
    if (!query)
        return nil;
    TEXT(text, query);
    LIST(items);
    for (size_t start = 0, end; text.length && start <= text.length; start = end + 1) {
        size_t sign = SIZE_MAX;
        for (end = start; end < text.length && span_at(text, end) != '&'; end++)
            sign = span_at(text, end) == '=' ? MIN(sign, end) : sign;
        id name = convert(span_part(text, start, MIN(sign, end) - start));
        id value = sign < end ? convert(span_part(text, sign + 1, end - sign - 1)) : nil;
        list_add(&items,
                 SEND(id, OBJCRT_CLASS(NSURLQueryItem), "queryItemWithName:value:", name, value));
    }
    return array_from_list(items);
}

static void add_item_text(id self, SEL cmd, struct vector **query, id string, bool encodes,
                          const char *reserved)
{
    TEXT(written, string);
    id encoded = string_escaped(written, (struct escaping){url_allowed_characters(URL_QUERY),
                                                           encodes ? "&=" : reserved, !encodes, 0});
    if (!encoded || (!encodes && !objcrt_equal(encoded, string)))
        raise_in(self, cmd, NSInvalidArgumentException, "invalid characters in \"%@\"", string);
    TEXT(text, encoded);
    text_add(query, text);
}

static void set_items(id self, SEL cmd, id array, bool encodes)
{
    ITEMS_OF(items, array, ARRAY);
    VECTOR(query);
    for (size_t i = 0; i < items.count; i++) {
        require_kind(self, cmd, items.at[i], OBJCRT_CLASS(NSURLQueryItem));
        id value = SEND(id, items.at[i], "value");
        text_add_repeated(&query, '&', i > 0);
        add_item_text(self, cmd, &query, SEND(id, items.at[i], "name"), encodes, "&=");
        text_add_repeated(&query, '=', value != nil);
        if (value)
            add_item_text(self, cmd, &query, value, encodes, "&");
    }
    set_percentEncodedQuery(self, cmd, array ? string_from_vector(query) : nil);
}

static id get_queryItems(id self, SEL cmd)
{
    return items_of(self, cmd, url_part_decoded);
}

static id get_percentEncodedQueryItems(id self, SEL cmd)
{
    return items_of(self, cmd, url_part_string);
}

static void set_queryItems(id self, SEL cmd, id items)
{
    set_items(self, cmd, items, true);
}

static void set_percentEncodedQueryItems(id self, SEL cmd, id items)
{
    set_items(self, cmd, items, false);
}

/* As a value. */

static id components_copy(id self, SEL cmd, NSZone *zone)
{
    return record_copy(self, &record_type);
}

static BOOL components_are_equal(id self, SEL cmd, id other)
{
    return records_are_equal(self, other, &record_type);
}

static NSUInteger components_hash(id self, SEL cmd)
{
    return objcrt_hash(components_string(self, cmd));
}

static id components_description(id self, SEL cmd)
{
    return objc_autorelease(objcrt_string_new_format(
        "<%s %p> {scheme = %@, user = %@, password = %@, host = %@, port = %@, path = %@, "
        "query = %@, fragment = %@}",
        object_getClassName(self), self, get_scheme(self, cmd), get_user(self, cmd),
        get_password(self, cmd), get_host(self, cmd), get_port(self, cmd), get_path(self, cmd),
        get_query(self, cmd), get_fragment(self, cmd)));
}

OBJCRT_DEFINE_CLASS(NSURLComponents, NSObject, RECORD_SIZE,
    (.methods = OBJCRT_METHODS(
         FIELDS(FIELD_METHODS)
         DECODED(FIELD_METHODS)
         OTHERS(FIELD_METHODS)
         RANGES(CONSTANT_METHOD)
         METHOD("initWithString:", "@@:@", components_init),
         METHOD("initWithString:encodingInvalidCharacters:", "@@:@c", components_init_encoding),
         METHOD("initWithURL:resolvingAgainstBaseURL:", "@@:@c", components_init_with_url),
         METHOD("string", "@@:", components_string),
         METHOD("URL", "@@:", components_url),
         METHOD("URLRelativeToURL:", "@@:@", components_url_relative),
         METHOD("isEqual:", "c@:@", components_are_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", components_hash),
         METHOD("description", "@@:", components_description),
         COPY_METHOD(components_copy),
         RECORD_DEALLOC_METHOD),
     .properties = OBJCRT_PROPERTIES(
         FIELDS(FIELD_PROPERTY)
         DECODED(FIELD_PROPERTY)
         OTHERS(FIELD_PROPERTY)
         RANGES(GETTER_PROPERTY)
         COPY_PROPERTY("string", NSString),
         COPY_PROPERTY("URL", NSURL)),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         METHOD("componentsWithString:", "@@:@", components_with_string),
         METHOD("componentsWithString:encodingInvalidCharacters:", "@@:@c", components_with_string_encoding),
         METHOD("componentsWithURL:resolvingAgainstBaseURL:", "@@:@c", components_with_url))));
