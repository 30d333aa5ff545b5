/* url.c: NSURL, as a value. It keeps its text, and splits that for each question. */
#include "url.h"

#include "foundation/collections/list.h"
#include "foundation/support/record.h"
#include "foundation/values/coder.h"
#include "foundation/values/error.h"
#include <Foundation/FoundationErrors.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

OBJCRT_DEFINE_STRING(NSURLFileScheme, "file");

/* clang-format off */
#define FIELDS(X) \
    X(relativeString, OBJECT(NSString), RelativeString, 0) \
    X(absoluteString, OBJECT(NSString), AbsoluteString, 0) \
    X(baseURL, OBJECT(NSURL), BaseURL, 0)
/* clang-format on */
DEFINE_RECORD(NSURL, FIELDS);
FIELDS(CONSTANT_GETTER)

/* One that was sent a plain -init is empty. */
#define PARTS(name, field)                                                                         \
    id name##_string = record_constant(self, FIELD_##field);                                       \
    TEXT(name##_text, name##_string ? name##_string : OBJCRT_STRING(""));                          \
    url_parts name = url_split(name##_text)

/* Making URLs. */

/* The string is valid, or nil. A base is kept only for a relative one, and in its absolute form. */
static id init_with_valid(id self, SEL cmd, id string, id base)
{
    CONSUME_SELF;
    if (!string)
        return nil;
    TEXT(text, string);
    id absolute = string;
    if (base)
        require_kind(self, cmd, base, OBJCRT_CLASS(NSURL));
    base = base && !url_split(text).at[URL_SCHEME].units ? SEND(id, base, "absoluteURL") : nil;
    if (base) {
        id base_string = SEND(id, base, "absoluteString");
        TEXT(base_text, base_string ? base_string : OBJCRT_STRING(""));
        absolute = url_string_resolved(text, base_text);
    }
    record_initialize(self, cmd, (id[]){string, absolute, base}, FIELD_COUNT);
    return take(&consumed);
}

static id url_from_parts(const url_parts *parts, id base)
{
    VECTOR(text);
    text_add_url(&text, parts);
    return objc_autorelease(init_with_valid(instance_new(OBJCRT_CLASS(NSURL), 0), NULL,
                                            string_from_vector(text), base));
}

static id init_with_text(id self, SEL cmd, id string, id base, bool encodes)
{
    CONSUME_SELF;
    id valid = url_string_checked(self, cmd, string, encodes);
    return init_with_valid(take(&consumed), cmd, valid, base);
}

static id url_init_relative(id self, SEL cmd, id string, id base)
{
    return init_with_text(self, cmd, string, base, true);
}

static id url_init(id self, SEL cmd, id string)
{
    return SEND(id, self, "initWithString:relativeToURL:", string, (id)nil);
}

static id url_init_encoding(id self, SEL cmd, id string, BOOL encodes)
{
    return init_with_text(self, cmd, string, nil, encodes);
}

static id url_init_with_data(id self, SEL cmd, id data, id base)
{
    CONSUME_SELF;
    OBJCRT_OWNED id string = SEND(id, objc_alloc(OBJCRT_CLASS(NSString)),
                                  "initWithData:encoding:", data, (NSUInteger)NSUTF8StringEncoding);
    return string ? url_init_relative(take(&consumed), cmd, string, base) : nil;
}

static id url_init_with_scheme(id self, SEL cmd, id scheme, id host, id path)
{
    CONSUME_SELF;
    TEXT(text, path);
    if (!text.length || span_at(text, 0) != '/')
        raise_in(self, cmd, NSInvalidArgumentException, "path %@ is not absolute", path);
    OBJCRT_OWNED id string = objcrt_string_new_format(
        "%@://%@%@", scheme, host ? host : OBJCRT_STRING(""), url_part_encoded(URL_PATH, text));
    return url_init(take(&consumed), cmd, string);
}

/* Unlike the initializers, these give nil for nil. */
static id url_with_string_relative(id cls, SEL cmd, id string, id base)
{
    return string ? objc_autorelease(SEND(id, objc_alloc((Class)cls),
                                          "initWithString:relativeToURL:", string, base))
                  : nil;
}

static id url_with_string(id cls, SEL cmd, id string)
{
    return url_with_string_relative(cls, cmd, string, nil);
}

static id url_with_string_encoding(id cls, SEL cmd, id string, BOOL encodes)
{
    return string ? objc_autorelease(SEND(id, objc_alloc((Class)cls),
                                          "initWithString:encodingInvalidCharacters:", string,
                                          encodes))
                  : nil;
}

DEFINE_FACTORY(url_with_data, "initWithDataRepresentation:relativeToURL:")

/* File URLs. */

enum directory { IS_NOT_DIRECTORY, IS_DIRECTORY, ASK_FILE_SYSTEM };

static bool ends_with_slash(span text)
{
    return text.length && span_at(text, text.length - 1) == '/';
}

static bool is_directory(id path)
{
    struct stat status;
    if (!path)
        return false;
    OBJCRT_UTF8(name, path);
    return stat(name.bytes, &status) == 0 && S_ISDIR(status.st_mode);
}

static id file_url(id path, enum directory kind);

static id working_directory(void)
{
    FREED char *name = getcwd(NULL, 0);
    OBJCRT_OWNED id path = name ? objcrt_string_new(name, strlen(name)) : nil;
    return file_url(path ? path : OBJCRT_STRING("/"), IS_DIRECTORY);
}

static id init_with_path(id self, SEL cmd, id path, enum directory kind, id base)
{
    CONSUME_SELF;
    TEXT(text, path);
    if (!text.length)
        return nil;
    bool is_absolute = span_at(text, 0) == '/';
    if (base)
        require_kind(self, cmd, base, OBJCRT_CLASS(NSURL));
    if (kind == ASK_FILE_SYSTEM)
        kind = ends_with_slash(text) ||
               is_directory(is_absolute || !base ? path
                                                 : SEND(id, SEND(id, base, "path"),
                                                        "stringByAppendingPathComponent:", path));
    while (text.length > 1 && ends_with_slash(text))
        text.length--;
    /* A colon in a relative path could be taken for the end of a scheme. */
    id encoded = string_escaped(text, (struct escaping){url_allowed_characters(URL_PATH),
                                                        .escaped = is_absolute ? NULL : ":"});
    if (!encoded)
        return nil;
    OBJCRT_OWNED id string =
        objcrt_string_new_format("%s%@%s", is_absolute ? "file://" : "", encoded,
                                 kind == IS_DIRECTORY && !ends_with_slash(text) ? "/" : "");
    base = is_absolute || base ? base : working_directory();
    return init_with_valid(take(&consumed), cmd, string, base);
}

static id file_url(id path, enum directory kind)
{
    return objc_autorelease(
        init_with_path(instance_new(OBJCRT_CLASS(NSURL), 0), NULL, path, kind, nil));
}

static id url_init_file_in(id self, SEL cmd, id path, BOOL is_folder, id base)
{
    return init_with_path(self, cmd, path, is_folder != NO, base);
}

static id url_init_file(id self, SEL cmd, id path, BOOL is_folder)
{
    return url_init_file_in(self, cmd, path, is_folder, nil);
}

static id url_init_path_in(id self, SEL cmd, id path, id base)
{
    return init_with_path(self, cmd, path, ASK_FILE_SYSTEM, base);
}

static id url_init_path(id self, SEL cmd, id path)
{
    return url_init_path_in(self, cmd, path, nil);
}

static id url_init_bytes(id self, SEL cmd, const char *bytes, BOOL is_folder, id base)
{
    CONSUME_SELF;
    id path = SEND(id, OBJCRT_CLASS(NSString), "stringWithUTF8String:", bytes);
    return path ? url_init_file_in(take(&consumed), cmd, path, is_folder, base) : nil;
}

DEFINE_FACTORY(url_with_file_in, "initFileURLWithPath:isDirectory:relativeToURL:")
DEFINE_FACTORY(url_with_file, "initFileURLWithPath:isDirectory:")
DEFINE_FACTORY(url_with_path_in, "initFileURLWithPath:relativeToURL:")
DEFINE_FACTORY(url_with_path, "initFileURLWithPath:")
DEFINE_FACTORY(url_with_bytes, "initFileURLWithFileSystemRepresentation:isDirectory:relativeToURL:")

static id url_with_components(id cls, SEL cmd, id components)
{
    return SEND(id, cls, "fileURLWithPath:",
                SEND(id, OBJCRT_CLASS(NSString), "pathWithComponents:", components));
}

/* Parts. */

#define DEFINE_PART(function, part, convert)                                                       \
    static id function(id self, SEL cmd)                                                           \
    {                                                                                              \
        PARTS(parts, absoluteString);                                                              \
        return convert(parts.at[part]);                                                            \
    }

static id bare_host(span host)
{
    bool is_literal = host.length > 1 && span_at(host, 0) == '[';
    return host.length ? url_part_decoded(span_part(host, is_literal, host.length - 2 * is_literal))
                       : nil;
}

DEFINE_PART(url_scheme, URL_SCHEME, url_part_string)
DEFINE_PART(url_user, URL_USER, url_part_decoded)
DEFINE_PART(url_password, URL_PASSWORD, url_part_string)
DEFINE_PART(url_host, URL_HOST, bare_host)
DEFINE_PART(url_port, URL_PORT, url_port_number)
DEFINE_PART(url_query, URL_QUERY, url_part_string)
DEFINE_PART(url_fragment, URL_FRAGMENT, url_part_string)

/* A URL such as mailto:ada has no path. */
static id path_of(const url_parts *parts)
{
    span path = parts->at[URL_PATH];
    if (parts->at[URL_SCHEME].units && !parts->at[URL_HOST].units &&
        (!path.length || span_at(path, 0) != '/'))
        return nil;
    while (path.length > 1 && ends_with_slash(path))
        path.length--;
    return url_part_decoded(path);
}

static id url_path(id self, SEL cmd)
{
    PARTS(parts, absoluteString);
    return path_of(&parts);
}

static id url_relative_path(id self, SEL cmd)
{
    PARTS(parts, relativeString);
    return path_of(&parts);
}

static id url_resource_specifier(id self, SEL cmd)
{
    PARTS(parts, relativeString);
    parts.at[URL_SCHEME].units = NULL;
    if (!parts.at[URL_HOST].length)
        parts.at[URL_HOST].units = NULL;
    VECTOR(text);
    text_add_url(&text, &parts);
    return string_from_vector(text);
}

/* Parameters after a semicolon are a part of the path. */
static id url_parameter_string(id self, SEL cmd)
{
    return nil;
}

static BOOL url_is_file(id self, SEL cmd)
{
    id scheme = url_scheme(self, cmd);
    return scheme && SEND(NSInteger, scheme, "caseInsensitiveCompare:", NSURLFileScheme) == 0;
}

static BOOL url_is_file_reference(id self, SEL cmd)
{
    return NO;
}

static id url_file_path_url(id self, SEL cmd)
{
    return url_is_file(self, cmd) ? self : nil;
}

static BOOL url_has_directory_path(id self, SEL cmd)
{
    PARTS(parts, absoluteString);
    return ends_with_slash(parts.at[URL_PATH]);
}

static id url_absolute(id self, SEL cmd)
{
    PARTS(parts, absoluteString);
    return get_baseURL(self, cmd) ? url_from_parts(&parts, nil) : self;
}

static id url_data(id self, SEL cmd)
{
    return SEND(id, get_relativeString(self, cmd),
                "dataUsingEncoding:", (NSUInteger)NSUTF8StringEncoding);
}

static const char *url_file_system_form(id self, SEL cmd)
{
    return SEND(const char *, url_path(self, cmd), "fileSystemRepresentation");
}

static BOOL url_get_file_system_form(id self, SEL cmd, char *buffer, NSUInteger capacity)
{
    return SEND(BOOL, url_path(self, cmd), "getFileSystemRepresentation:maxLength:", buffer,
                capacity);
}

static id url_path_components(id self, SEL cmd)
{
    PARTS(parts, absoluteString);
    if (!path_of(&parts))
        return nil;
    /* Each is decoded after the split, since it may hold an encoded slash. */
    OBJCRT_ITEMS(names, SEND(id, string_from_span(parts.at[URL_PATH]), "pathComponents"));
    LIST(decoded);
    size_t count = names.count - (names.count > 1 && ends_with_slash(parts.at[URL_PATH]));
    for (size_t i = 0; i < count; i++)
        list_add(&decoded, SEND(id, names.at[i], "stringByRemovingPercentEncoding"));
    return array_from_list(decoded);
}

static id url_last_component(id self, SEL cmd)
{
    PARTS(parts, absoluteString);
    id name =
        path_of(&parts) ? SEND(id, string_from_span(parts.at[URL_PATH]), "lastPathComponent") : nil;
    return SEND(id, name, "stringByRemovingPercentEncoding");
}

static id url_extension(id self, SEL cmd)
{
    return SEND(id, url_path(self, cmd), "pathExtension");
}

static BOOL url_is_reachable(id self, SEL cmd, id *error)
{
    id path = url_is_file(self, cmd) ? url_path(self, cmd) : nil;
    OBJCRT_UTF8(name, path ? path : OBJCRT_STRING(""));
    if (access(name.bytes, F_OK) == 0)
        return YES;
    NSInteger code = !path             ? NSFileReadUnsupportedSchemeError
                     : errno == EACCES ? NSFileReadNoPermissionError
                                       : NSFileReadNoSuchFileError;
    set_cocoa_error(error, code, "%@ cannot be reached.", self);
    return NO;
}

/* URLs with another path. They keep the base, the query and the fragment. */

static id with_path(id self, SEL cmd, url_parts *parts, const struct vector *path)
{
    parts->at[URL_PATH] = span_of_vector(path);
    return url_from_parts(parts, get_baseURL(self, cmd));
}

static id url_appending(id self, SEL cmd, id component, BOOL is_folder)
{
    TEXT(name, component);
    PARTS(parts, relativeString);
    span old = parts.at[URL_PATH];
    bool is_first = !old.length && !parts.at[URL_HOST].units;
    id encoded = string_escaped(name, (struct escaping){url_allowed_characters(URL_PATH),
                                                        .escaped = is_first ? ":" : NULL});
    if (!encoded)
        return nil;
    TEXT(tail, encoded);
    VECTOR(path);
    text_add(&path, old);
    size_t start = 0;
    span_accept(tail, &start, "/");
    text_add_repeated(&path, '/', !ends_with_slash(old) && (!is_first || start));
    text_add(&path, span_from(tail, start));
    text_add_repeated(&path, '/', is_folder && !ends_with_slash(span_of_vector(path)));
    return with_path(self, cmd, &parts, path);
}

static id url_appending_component(id self, SEL cmd, id component)
{
    id url = url_appending(self, cmd, component, NO);
    bool is_folder = url && url_is_file(url, cmd) && is_directory(url_path(url, cmd));
    return is_folder ? url_appending(self, cmd, component, YES) : url;
}

static id url_deleting_component(id self, SEL cmd)
{
    PARTS(parts, relativeString);
    span old = parts.at[URL_PATH];
    size_t end = old.length - ends_with_slash(old), start = end;
    while (start > 0 && span_at(old, start - 1) != '/')
        start--;
    span name = span_part(old, start, end - start);
    VECTOR(path);
    if (!old.length || span_equal(old, span_of_ascii("/"))) {
        text_add(&path, old);
    } else if (span_equal(name, span_of_ascii(".."))) {
        text_add(&path, span_part(old, 0, end));
        text_add_ascii(&path, "/../");
    } else {
        text_add(&path, span_part(old, 0, start));
        text_add_ascii(&path, span_equal(name, span_of_ascii(".")) ? "../" : start ? "" : "./");
    }
    return with_path(self, cmd, &parts, path);
}

/* With a nil extension, it deletes the one that is there. */
static id with_extension(id self, SEL cmd, id extension)
{
    PARTS(parts, relativeString);
    id old = string_from_span(parts.at[URL_PATH]);
    id changed = extension ? SEND(id, old, "stringByAppendingPathExtension:", extension)
                           : SEND(id, old, "stringByDeletingPathExtension");
    TEXT(text, changed ? changed : old);
    VECTOR(path);
    text_add(&path, text);
    text_add_repeated(&path, '/', ends_with_slash(parts.at[URL_PATH]) && !ends_with_slash(text));
    return with_path(self, cmd, &parts, path);
}

static id url_appending_extension(id self, SEL cmd, id extension)
{
    TEXT(text, extension);
    id encoded = url_part_encoded(URL_PATH, text);
    return encoded ? with_extension(self, cmd, encoded) : nil;
}

static id url_deleting_extension(id self, SEL cmd)
{
    return with_extension(self, cmd, nil);
}

static id url_standardized(id self, SEL cmd)
{
    PARTS(parts, relativeString);
    VECTOR(path);
    text_add_path_without_dots(&path, parts.at[URL_PATH]);
    return with_path(self, cmd, &parts, path);
}

static id with_file_path(id self, SEL cmd, id path)
{
    bool applies = url_is_file(self, cmd) && SEND(NSUInteger, path, "length");
    return applies
               ? file_url(path, url_has_directory_path(self, cmd) ? IS_DIRECTORY : ASK_FILE_SYSTEM)
               : self;
}

static id url_standardizing_path(id self, SEL cmd)
{
    return with_file_path(self, cmd, SEND(id, url_path(self, cmd), "stringByStandardizingPath"));
}

static id url_resolving_links(id self, SEL cmd)
{
    return with_file_path(self, cmd,
                          SEND(id, url_path(self, cmd), "stringByResolvingSymlinksInPath"));
}

/* As a value. */

static BOOL url_is_equal(id self, SEL cmd, id other)
{
    return self == other ||
           (is_instance_of(other, OBJCRT_CLASS(NSURL)) &&
            objcrt_equal(get_relativeString(self, cmd), get_relativeString(other, cmd)) &&
            objcrt_equal(get_baseURL(self, cmd), get_baseURL(other, cmd)));
}

static NSUInteger url_hash(id self, SEL cmd)
{
    return objcrt_hash(get_relativeString(self, cmd));
}

static id url_description(id self, SEL cmd)
{
    id string = get_relativeString(self, cmd), base = get_baseURL(self, cmd);
    return base     ? objc_autorelease(objcrt_string_new_format("%@ -- %@", string, base))
           : string ? string
                    : OBJCRT_STRING("");
}

static void url_encode(id self, SEL cmd, id coder)
{
    coder_put(coder, OBJCRT_STRING("NS.base"), get_baseURL(self, cmd));
    coder_put(coder, OBJCRT_STRING("NS.relative"), get_relativeString(self, cmd));
}

static id url_decode(id self, SEL cmd, id coder)
{
    CONSUME_SELF;
    id base = coder_get(coder, OBJCRT_STRING("NS.base"), OBJCRT_CLASS(NSURL));
    id string = coder_get(coder, OBJCRT_STRING("NS.relative"), OBJCRT_CLASS(NSString));
    return string ? url_init_relative(take(&consumed), cmd, string, base) : nil;
}

/* clang-format off */
#define GETTERS(X) \
    X(absoluteURL, OBJECT(NSURL), url_absolute) \
    X(dataRepresentation, OBJECT(NSData), url_data) \
    X(scheme, OBJECT(NSString), url_scheme) \
    X(resourceSpecifier, OBJECT(NSString), url_resource_specifier) \
    X(user, OBJECT(NSString), url_user) \
    X(password, OBJECT(NSString), url_password) \
    X(host, OBJECT(NSString), url_host) \
    X(port, OBJECT(NSNumber), url_port) \
    X(path, OBJECT(NSString), url_path) \
    X(relativePath, OBJECT(NSString), url_relative_path) \
    X(parameterString, OBJECT(NSString), url_parameter_string) \
    X(query, OBJECT(NSString), url_query) \
    X(fragment, OBJECT(NSString), url_fragment) \
    X(hasDirectoryPath, BOOLEAN, url_has_directory_path) \
    X(fileURL, FLAG(isFileURL), url_is_file) \
    X(filePathURL, OBJECT(NSURL), url_file_path_url) \
    X(standardizedURL, OBJECT(NSURL), url_standardized) \
    X(pathComponents, OBJECT(NSArray), url_path_components) \
    X(lastPathComponent, OBJECT(NSString), url_last_component) \
    X(pathExtension, OBJECT(NSString), url_extension) \
    X(URLByDeletingLastPathComponent, OBJECT(NSURL), url_deleting_component) \
    X(URLByDeletingPathExtension, OBJECT(NSURL), url_deleting_extension) \
    X(URLByStandardizingPath, OBJECT(NSURL), url_standardizing_path) \
    X(URLByResolvingSymlinksInPath, OBJECT(NSURL), url_resolving_links)
/* clang-format on */

OBJCRT_DEFINE_CLASS(NSURL, NSObject, RECORD_SIZE,
    (.methods = OBJCRT_METHODS(
         FIELDS(CONSTANT_METHOD)
         GETTERS(GETTER_METHOD)
         METHOD("initWithString:", "@@:@", url_init),
         METHOD("initWithString:relativeToURL:", "@@:@@", url_init_relative),
         METHOD("initWithString:encodingInvalidCharacters:", "@@:@c", url_init_encoding),
         METHOD("initWithDataRepresentation:relativeToURL:", "@@:@@", url_init_with_data),
         METHOD("initWithScheme:host:path:", "@@:@@@", url_init_with_scheme),
         METHOD("initFileURLWithPath:", "@@:@", url_init_path),
         METHOD("initFileURLWithPath:relativeToURL:", "@@:@@", url_init_path_in),
         METHOD("initFileURLWithPath:isDirectory:", "@@:@c", url_init_file),
         METHOD("initFileURLWithPath:isDirectory:relativeToURL:", "@@:@c@", url_init_file_in),
         METHOD("initFileURLWithFileSystemRepresentation:isDirectory:relativeToURL:", "@@:r*c@", url_init_bytes),
         METHOD("fileSystemRepresentation", "r*@:", url_file_system_form),
         METHOD("getFileSystemRepresentation:maxLength:", "c@:*Q", url_get_file_system_form, .buffer = {2, LENGTH_IN(3)}),
         METHOD("isFileReferenceURL", "c@:", url_is_file_reference, .leaf = true),
         METHOD("checkResourceIsReachableAndReturnError:", "c@:^@", url_is_reachable, .out = ARG(2)),
         METHOD("URLByAppendingPathComponent:", "@@:@", url_appending_component),
         METHOD("URLByAppendingPathComponent:isDirectory:", "@@:@c", url_appending),
         METHOD("URLByAppendingPathExtension:", "@@:@", url_appending_extension),
         METHOD("isEqual:", "c@:@", url_is_equal, .borrows = ARG(2)),
         METHOD("hash", "Q@:", url_hash),
         METHOD("description", "@@:", url_description),
         METHOD("encodeWithCoder:", "v@:@", url_encode),
         METHOD("initWithCoder:", "@@:@", url_decode),
         COPY_METHOD(method_retained_self),
         RECORD_DEALLOC_METHOD),
     .properties = OBJCRT_PROPERTIES(FIELDS(GETTER_PROPERTY) GETTERS(GETTER_PROPERTY) {"fileSystemRepresentation", "Tr*,R"}),
     .protocols = OBJCRT_PROTOCOLS(COPYING_PROTOCOL, SECURE_CODING_PROTOCOL)),
    (.methods = OBJCRT_METHODS(
         SECURE_CODING_METHOD,
         METHOD("URLWithString:", "@@:@", url_with_string),
         METHOD("URLWithString:relativeToURL:", "@@:@@", url_with_string_relative),
         METHOD("URLWithString:encodingInvalidCharacters:", "@@:@c", url_with_string_encoding),
         METHOD("URLWithDataRepresentation:relativeToURL:", "@@:@@", url_with_data),
         METHOD("fileURLWithPath:", "@@:@", url_with_path),
         METHOD("fileURLWithPath:relativeToURL:", "@@:@@", url_with_path_in),
         METHOD("fileURLWithPath:isDirectory:", "@@:@c", url_with_file),
         METHOD("fileURLWithPath:isDirectory:relativeToURL:", "@@:@c@", url_with_file_in),
         METHOD("fileURLWithFileSystemRepresentation:isDirectory:relativeToURL:", "@@:r*c@", url_with_bytes),
         METHOD("fileURLWithPathComponents:", "@@:@", url_with_components))));
