/* paths.c: strings as the paths of files. */
#include "foundation/collections/list.h"
#include "foundation/support/properties.h"
#include "text.h"

#include <Foundation/NSSystemDirectories.h>
#include <dirent.h>

static bool starts_with(span text, char mark)
{
    return text.length && span_at(text, 0) == mark;
}

/* The next name between slashes; it is empty at the end. */
static span next_name(span path, size_t *index)
{
    span_accept_many(path, index, "/");
    size_t start = *index;
    while (*index < path.length && span_at(path, *index) != '/')
        ++*index;
    return span_part(path, start, *index - start);
}

/* Adds each name in `path`, with single slashes between them and none at the end. */
static void add_path(struct vector **result, span path)
{
    if (!vector_count(*result) && starts_with(path, '/'))
        text_add_ascii(result, "/");
    size_t index = 0;
    for (span name; (name = next_name(path, &index)).length;) {
        span done = span_of_vector(*result);
        if (done.length && span_at(done, done.length - 1) != '/')
            text_add_ascii(result, "/");
        text_add(result, name);
    }
}

static id joined(span first, span second)
{
    VECTOR(result);
    add_path(&result, first);
    add_path(&result, second);
    return string_from_vector(result);
}

/* The root is its own last component. */
static NSRange last_component(span path)
{
    size_t end = path.length;
    while (end > 1 && span_at(path, end - 1) == '/')
        end--;
    size_t start = end - (end > 0);
    while (start > 0 && span_at(path, start - 1) != '/')
        start--;
    return NSMakeRange(start, end - start);
}

/* Where the last component's last dot is, or its end if it has no extension. */
static size_t extension_dot(span path)
{
    NSRange name = last_component(path);
    for (size_t dot = NSMaxRange(name); dot-- > name.location + 1;) {
        if (span_at(path, dot) == '.')
            return dot + 1 == NSMaxRange(name) && span_at(path, dot - 1) == '.' ? dot + 1 : dot;
    }
    return NSMaxRange(name);
}

static id string_last_component(id self, SEL cmd)
{
    TEXT(path, self);
    NSRange name = last_component(path);
    return string_from_span(span_part(path, name.location, name.length));
}

static id string_deleting_component(id self, SEL cmd)
{
    TEXT(path, self);
    size_t kept = MAX(last_component(path).location, (size_t)starts_with(path, '/'));
    return joined(span_part(path, 0, kept), span_of_ascii(""));
}

static id string_appending_component(id self, SEL cmd, id component)
{
    TEXT(path, self);
    TEXT(tail, component ? component : OBJCRT_STRING(""));
    return joined(path, tail);
}

static id string_extension(id self, SEL cmd)
{
    TEXT(path, self);
    size_t end = NSMaxRange(last_component(path)), start = MIN(extension_dot(path) + 1, end);
    return string_from_span(span_part(path, start, end - start));
}

static id string_deleting_extension(id self, SEL cmd)
{
    TEXT(path, self);
    return string_from_span(span_part(path, 0, extension_dot(path)));
}

static id string_appending_extension(id self, SEL cmd, id extension)
{
    TEXT(path, self);
    TEXT(tail, extension);
    NSRange name = last_component(path);
    if (!name.length || span_at(path, name.location) == '/' || starts_with(tail, '/'))
        return nil;
    VECTOR(result);
    text_add(&result, span_part(path, 0, NSMaxRange(name)));
    text_add_repeated(&result, '.', tail.length > 0);
    text_add(&result, tail);
    return string_from_vector(result);
}

static id string_components(id self, SEL cmd)
{
    TEXT(path, self);
    LIST(parts);
    if (starts_with(path, '/'))
        list_adopt(&parts, OBJCRT_STRING("/"));
    size_t index = 0;
    for (span name; (name = next_name(path, &index)).length;)
        list_adopt(&parts, string_new(name));
    if (path.length > 1 && span_at(path, path.length - 1) == '/')
        list_adopt(&parts, OBJCRT_STRING("/"));
    return array_from_list(parts);
}

static id path_with_components(id self, SEL cmd, id components)
{
    ITEMS_OF(parts, components, ARRAY);
    VECTOR(result);
    for (size_t i = 0; i < parts.count; i++) {
        TEXT(part, parts.at[i]);
        add_path(&result, part);
    }
    return string_from_vector(result);
}

static id string_appending_paths(id self, SEL cmd, id paths)
{
    ITEMS_OF(tails, paths, ARRAY);
    LIST(results);
    for (size_t i = 0; i < tails.count; i++)
        list_add(&results, string_appending_component(self, cmd, tails.at[i]));
    return array_from_list(results);
}

static BOOL string_is_absolute(id self, SEL cmd)
{
    TEXT(path, self);
    return starts_with(path, '/') || starts_with(path, '~');
}

static id string_expanding_tilde(id self, SEL cmd)
{
    TEXT(path, self);
    size_t index = 0;
    id home = nil;
    if (starts_with(path, '~')) {
        span user = span_from(next_name(path, &index), 1);
        home = user.length ? NSHomeDirectoryForUser(string_from_span(user)) : NSHomeDirectory();
    }
    TEXT(start, home ? home : OBJCRT_STRING(""));
    return joined(start, span_from(path, home ? index : 0));
}

static id string_abbreviating_tilde(id self, SEL cmd)
{
    TEXT(path, string_expanding_tilde(self, cmd));
    TEXT(home, string_expanding_tilde(OBJCRT_STRING("~"), cmd));
    bool is_inside = span_common_prefix(path, home) == home.length &&
                     (path.length == home.length || span_at(path, home.length) == '/');
    return is_inside ? joined(span_of_ascii("~"), span_from(path, home.length))
                     : string_from_span(path);
}

/* ".." is resolved in absolute paths only. */
static id string_standardized(id self, SEL cmd)
{
    TEXT(path, string_expanding_tilde(self, cmd));
    bool is_absolute = starts_with(path, '/');
    VECTOR(result);
    text_add_repeated(&result, '/', is_absolute);
    size_t index = 0;
    for (span name; (name = next_name(path, &index)).length;) {
        if (is_absolute && span_equal(name, span_of_ascii(".."))) {
            size_t kept = MAX(last_component(span_of_vector(result)).location, 2ul) - 1;
            text_replace(&result, NSMakeRange(kept, vector_count(result) - kept),
                         span_of_ascii(""));
        } else if (!span_equal(name, span_of_ascii("."))) {
            add_path(&result, name);
        }
    }
    return vector_count(result) || !path.length ? string_from_vector(result) : OBJCRT_STRING(".");
}

static id string_resolving_links(id self, SEL cmd)
{
    id path = string_expanding_tilde(self, cmd);
    OBJCRT_UTF8(name, path);
    FREED char *real = name.bytes[0] == '/' ? realpath(name.bytes, NULL) : NULL;
    id resolved = real ? objc_autorelease(objcrt_string_new(real, strlen(real))) : nil;
    return resolved ? resolved : string_standardized(path, cmd);
}

static void close_folder(DIR **folder)
{
    if (*folder)
        closedir(*folder);
}

static NSUInteger string_complete(id self, SEL cmd, id *longest, BOOL is_case_sensitive, id *all,
                                  id extensions)
{
    TEXT(path, self);
    size_t start = path.length;
    while (start > 0 && span_at(path, start - 1) != '/')
        start--;
    id folder = string_from_span(span_part(path, 0, start)), common = nil;
    OBJCRT_UTF8(name, start ? string_expanding_tilde(folder, cmd) : OBJCRT_STRING("."));
    OBJCRT_CLEANUP(close_folder) DIR *entries = opendir(name.bytes);
    NSStringCompareOptions options = is_case_sensitive ? 0 : NSCaseInsensitiveSearch;
    LIST(matches);
    for (const struct dirent *entry; entries && (entry = readdir(entries));) {
        OBJCRT_OWNED id file = objcrt_string_new(entry->d_name, strlen(entry->d_name));
        if (!file || !strcmp(entry->d_name, ".") || !strcmp(entry->d_name, ".."))
            continue;
        TEXT(text, file);
        if ((start < path.length &&
             !span_find(text, span_from(path, start), options | NSAnchoredSearch,
                        NSMakeRange(0, text.length))
                  .length) ||
            (extensions && !SEND(BOOL, extensions, "containsObject:", string_extension(file, cmd))))
            continue;
        id match = SEND(id, folder, "stringByAppendingString:", file);
        common =
            common ? SEND(id, common, "commonPrefixWithString:options:", match, options) : match;
        list_add(&matches, match);
    }
    if (longest && common)
        *longest = common;
    if (all && common)
        *all = array_from_list(matches);
    return vector_count(matches);
}

static const char *string_file_system_form(id self, SEL cmd)
{
    const char *bytes = SEND(const char *, self, "UTF8String");
    if (!bytes || !*bytes)
        raise_in(self, cmd, NSCharacterConversionException, "conversion failed for \"%@\"", self);
    return bytes;
}

static BOOL string_get_file_system_form(id self, SEL cmd, char *buffer, NSUInteger capacity)
{
    return SEND(NSUInteger, self, "length") &&
           SEND(BOOL, self, "getCString:maxLength:encoding:", buffer, capacity,
                (NSUInteger)NSUTF8StringEncoding);
}

static id array_matching_extensions(id self, SEL cmd, id extensions)
{
    ITEMS_OF(paths, self, ARRAY);
    require_family(self, cmd, extensions, OBJCRT_FAMILY_ARRAY);
    OBJCRT_ITEMS(listed, extensions);
    OBJCRT_OWNED id wanted = objcrt_set_new(listed.at, listed.count);
    LIST(matches);
    for (size_t i = 0; i < paths.count; i++) {
        if (SEND(BOOL, wanted, "containsObject:", string_extension(paths.at[i], cmd)))
            list_add(&matches, paths.at[i]);
    }
    return array_from_list(matches);
}

/* clang-format off */
#define GETTERS(X) \
    X(pathComponents, OBJECT(NSArray), string_components) \
    X(absolutePath, FLAG(isAbsolutePath), string_is_absolute) \
    X(lastPathComponent, OBJECT(NSString), string_last_component) \
    X(stringByDeletingLastPathComponent, OBJECT(NSString), string_deleting_component) \
    X(pathExtension, OBJECT(NSString), string_extension) \
    X(stringByDeletingPathExtension, OBJECT(NSString), string_deleting_extension) \
    X(stringByExpandingTildeInPath, OBJECT(NSString), string_expanding_tilde) \
    X(stringByAbbreviatingWithTildeInPath, OBJECT(NSString), string_abbreviating_tilde) \
    X(stringByStandardizingPath, OBJECT(NSString), string_standardized) \
    X(stringByResolvingSymlinksInPath, OBJECT(NSString), string_resolving_links)
/* clang-format on */

OBJCRT_DEFINE_CATEGORY(NSString, NSStringPathExtensions,
    .methods = OBJCRT_METHODS(
        GETTERS(GETTER_METHOD)
        METHOD("stringByAppendingPathComponent:", "@@:@", string_appending_component),
        METHOD("stringByAppendingPathExtension:", "@@:@", string_appending_extension),
        METHOD("stringsByAppendingPaths:", "@@:@", string_appending_paths),
        METHOD("completePathIntoString:caseSensitive:matchesIntoArray:filterTypes:", "Q@:^@c^@@", string_complete, .out = ARG(2) | ARG(4)),
        METHOD("fileSystemRepresentation", "r*@:", string_file_system_form),
        METHOD("getFileSystemRepresentation:maxLength:", "c@:*Q", string_get_file_system_form, .buffer = {2, LENGTH_IN(3)})),
    .class_methods = OBJCRT_METHODS(
        METHOD("pathWithComponents:", "@@:@", path_with_components)),
    .properties = OBJCRT_PROPERTIES(GETTERS(GETTER_PROPERTY) {"fileSystemRepresentation", "Tr*,R"}));

OBJCRT_DEFINE_CATEGORY(NSArray, NSArrayPathExtensions,
    .methods = OBJCRT_METHODS(
        METHOD("pathsMatchingExtensions:", "@@:@", array_matching_extensions)));
