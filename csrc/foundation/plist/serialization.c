/* serialization.c: NSPropertyListSerialization, which tells the formats apart. */
#include "formats.h"
#include "foundation/values/data.h"
#include "foundation/values/error.h"
#include "foundation/values/number.h"
#include <iconv.h>

OBJCRT_DECLARE_CLASS(NSPropertyListSerialization);
OBJCRT_DEFINE_STRING(NSParseErrorException, "NSParseErrorException");

/* The encoding that text says it is in, by a byte order mark or an XML declaration. */
static const char *stated_encoding(struct reader reader, char name[static 32])
{
    if (is_next(&reader, "\xff\xfe") || is_next(&reader, "\xfe\xff"))
        return "UTF-16";
    struct reader declaration = reader;
    if (!skip(&reader, "<?xml") || !skip_past(&reader, "?>"))
        return NULL;
    declaration.end = reader.at;
    if (!skip_past(&declaration, "encoding=") ||
        !(skip(&declaration, "\"") || skip(&declaration, "'")))
        return NULL;
    size_t length = strcspn(declaration.at, "\"'/?"); /* the ?> stops it */
    *(char *)mempcpy(name, declaration.at, MIN(length, (size_t)31)) = '\0';
    /* Text that can be read this far is not UTF-16, whatever it says. */
    return length == 0 || strncasecmp(name, "UTF", 3) == 0 ? NULL : name;
}

static void convert_to_utf8(struct reader *reader, const char *encoding, struct vector **utf8)
{
    size_t left = reader->end - reader->at, room = MIN(3 * left, (size_t)MAX_LENGTH);
    char *in = (char *)reader->at, *start = vector_extend(utf8, 1, room), *out = start;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1)
        refuse(reader, "Encountered unknown encoding");
    else if (iconv(converter, &in, &left, &out, &room) == (size_t)-1)
        refuse(reader, "The text is not in its encoding");
    if (converter != (iconv_t)-1)
        iconv_close(converter);
    reader->start = start;
    reader->at = reader->problem ? out : start;
    reader->end = out;
}

/* OpenStep's data starts with < too, but goes on with hexadecimal digits up to the >. */
static bool looks_like_xml(struct reader reader)
{
    skip_white(&reader);
    if (!skip(&reader, "<"))
        return false;
    while (reader.at < reader.end && (hex_value(*reader.at) < 16 || is_white(*reader.at)))
        reader.at++;
    return !is_next(&reader, ">");
}

static id read_text_plist(struct reader *reader, NSPropertyListFormat *format, id *error)
{
    VECTOR(utf8);
    char name[32];
    const char *encoding = stated_encoding(*reader, name);
    if (encoding)
        convert_to_utf8(reader, encoding, &utf8);
    if (!reader->problem)
        skip(reader, "\xef\xbb\xbf");
    struct reader ending = *reader;
    while (ending.at < ending.end && *ending.at != '\n' && *ending.at != '\r')
        ending.at++;
    reader->line_ending = is_next(&ending, "\r\n") ? "\r\n" : is_next(&ending, "\r") ? "\r" : NULL;
    bool is_xml = looks_like_xml(*reader);
    *format = is_xml ? NSPropertyListXMLFormat_v1_0 : NSPropertyListOpenStepFormat;
    id list = reader->problem ? nil : is_xml ? read_xml_plist(reader) : read_openstep_plist(reader);
    size_t line = 1;
    for (const char *byte = reader->start; !list && byte < reader->at; byte++)
        line += *byte == '\n';
    if (!list)
        set_cocoa_error(error, NSPropertyListReadCorruptError, "%s on line %zu", reader->problem,
                        line);
    return list;
}

id plist_read(id data, NSPropertyListReadOptions options, NSPropertyListFormat *format, id *error)
{
    OBJCRT_CLEANUP(bytes_close) struct bytes bytes = {0};
    if (data)
        bytes_open(&bytes, data, nil, NULL);
    if (bytes.length == 0) {
        set_cocoa_error(error, NSPropertyListReadCorruptError,
                        "Cannot parse a NULL or zero-length data");
        return nil;
    }
    struct reader reader = {.start = bytes.at,
                            .at = bytes.at,
                            .end = bytes.at + bytes.length,
                            .options = options & (NSPropertyListMutableContainers |
                                                  NSPropertyListMutableContainersAndLeaves)};
    NSPropertyListFormat found = NSPropertyListBinaryFormat_v1_0;
    bool is_binary = is_next(&reader, BINARY_PLIST_MAGIC);
    id list = is_binary ? read_binary_plist(&reader) : read_text_plist(&reader, &found, error);
    if (!list && is_binary)
        set_cocoa_error(error, NSPropertyListReadCorruptError, "%s", reader.problem);
    if (list && format)
        *format = found;
    return objc_autorelease(list);
}

static void writer_close(struct writer *writer)
{
    vector_drop(&writer->bytes);
}

id plist_write(id list, NSPropertyListFormat format, id *error)
{
    OBJCRT_CLEANUP(writer_close) struct writer writer = {0};
    bool is_written = !list ? writer_refuse(&writer, "property lists cannot be nil", nil)
                      : format == NSPropertyListBinaryFormat_v1_0
                          ? write_binary_plist(&writer, list)
                      : format == NSPropertyListXMLFormat_v1_0
                          ? write_xml_plist(&writer, list)
                          : writer_refuse(&writer, "only XML and binary can be written", nil);
    if (is_written)
        return data_from_vector(writer.bytes);
    set_cocoa_error(error, NSPropertyListWriteStreamError,
                    "Property list invalid for format: %lu (%@)", format, writer.problem);
    return nil;
}

static id frozen_new(id object, unsigned depth);

static bool add_frozen(struct vector **copies, const id *objects, size_t count, unsigned depth)
{
    for (size_t i = 0; i < count; i++) {
        id copy = frozen_new(objects[i], depth + 1);
        if (!copy)
            return false;
        list_adopt(copies, copy);
    }
    return true;
}

static id frozen_collection_new(id collection, bool is_keyed, unsigned depth)
{
    LIST(firsts);
    LIST(seconds);
    if (depth >= MAX_PLIST_DEPTH || stack_is_low())
        return nil;
    if (!is_keyed) {
        OBJCRT_ITEMS(members, collection);
        return add_frozen(&firsts, members.at, members.count, depth)
                   ? objcrt_array_new(list_objects(firsts), members.count)
                   : nil;
    }
    LIST(keys);
    LIST(values);
    bool is_good = writer_list_entries(&(struct writer){0}, collection, &keys, &values) &&
                   add_frozen(&firsts, list_objects(keys), vector_count(keys), depth) &&
                   add_frozen(&seconds, list_objects(values), vector_count(keys), depth);
    return is_good ? objcrt_dictionary_new(list_objects(seconds), list_objects(firsts),
                                           vector_count(keys))
                   : nil;
}

static id frozen_new(id object, unsigned depth)
{
    if (string_is_plain(object) || number_is_plain(object))
        return objc_retain(object);
    enum plist_kind kind = plist_kind_of(object);
    if (kind == PLIST_ARRAY || kind == PLIST_DICTIONARY)
        return frozen_collection_new(object, kind == PLIST_DICTIONARY, depth);
    return objc_retain(
        plist_read(plist_write(object, NSPropertyListBinaryFormat_v1_0, NULL), 0, NULL, NULL));
}

/* It leaves room for the dictionary that the copy will be kept in. */
id plist_frozen_copy(id list)
{
    return objc_autorelease(frozen_new(list, 1));
}

static id serialization_read(id cls, SEL cmd, id data, NSPropertyListReadOptions options,
                             NSPropertyListFormat *format, id *error)
{
    require_family(cls, cmd, data, OBJCRT_FAMILY_DATA);
    return plist_read(data, options, format, error);
}

static id serialization_write(id cls, SEL cmd, id list, NSPropertyListFormat format,
                              NSUInteger options, id *error)
{
    return plist_write(list, format, error);
}

static BOOL serialization_is_valid(id cls, SEL cmd, id list, NSPropertyListFormat format)
{
    return (BOOL)(plist_write(list, format, NULL) != nil);
}

/* Old code passes a variable that it has not set, so the old value is not released. */
static void give_description(id *description, id error)
{
    if (description)
        *description = error ? objc_retain(error_detail(error)) : nil;
}

static id serialization_read_describing(id cls, SEL cmd, id data, NSPropertyListReadOptions options,
                                        NSPropertyListFormat *format, id *description)
{
    id error = nil, list = plist_read(data, options, format, &error);
    give_description(description, error);
    return list;
}

static id serialization_write_describing(id cls, SEL cmd, id list, NSPropertyListFormat format,
                                         id *description)
{
    id error = nil, data = plist_write(list, format, &error);
    give_description(description, error);
    return data;
}

OBJCRT_DEFINE_CLASS(NSPropertyListSerialization, NSObject, sizeof(Class),
    (),
    (.methods = OBJCRT_METHODS(
         METHOD("propertyList:isValidForFormat:", "c@:@Q", serialization_is_valid),
         METHOD("dataWithPropertyList:format:options:error:", "@@:@QQ^@", serialization_write, .out = ARG(5)),
         METHOD("propertyListWithData:options:format:error:", "@@:@Q^Q^@", serialization_read, .out = ARG(4) | ARG(5)),
         METHOD("dataFromPropertyList:format:errorDescription:", "@@:@Q^@", serialization_write_describing, .out = ARG(4), .strong_out = ARG(4)),
         METHOD("propertyListFromData:mutabilityOption:format:errorDescription:", "@@:@Q^Q^@", serialization_read_describing, .out = ARG(4) | ARG(5), .strong_out = ARG(5)))));

static id string_property_list(id self, SEL cmd)
{
    OBJCRT_UTF8(text, self);
    OBJCRT_OWNED id data = objcrt_data_new(text.bytes, text.length);
    id error = nil, list = plist_read(data, 0, NULL, &error);
    if (!list)
        raise_in(self, cmd, NSParseErrorException, "%@", error_detail(error));
    return list;
}

static id string_strings_table(id self, SEL cmd)
{
    id table = SEND(NSUInteger, self, "length") ? string_property_list(self, cmd) : nil;
    if (table && plist_kind_of(table) != PLIST_DICTIONARY)
        raise_in(self, cmd, NSParseErrorException, "the text is not in the strings file format");
    return table;
}

OBJCRT_DEFINE_CATEGORY(NSString, NSPropertyListParsing,
    .methods = OBJCRT_METHODS(
        METHOD("propertyList", "@@:", string_property_list),
        METHOD("propertyListFromStringsFileFormat", "@@:", string_strings_table)));
