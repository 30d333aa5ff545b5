/* xml_write.c: the writer of XML property lists, laid out as Apple's are. */
#include "formats.h"
#include "foundation/values/base64.h"
#include "foundation/values/data.h"
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

static inline void put(struct writer *writer, const char *text)
{
    vector_append(&writer->bytes, 1, text, strlen(text));
}

static inline void start_line(struct writer *writer, const char *text)
{
    memset(vector_extend(&writer->bytes, 1, writer->depth), '\t', writer->depth);
    put(writer, text);
}

static void put_element(struct writer *writer, const char *name, const char *text)
{
    start_line(writer, "<");
    const char *parts[] = {name, ">", text, "</", name, ">\n"};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        put(writer, parts[i]);
}

/* A reader of XML would take a bare carriage return for a line ending. */
static bool put_string(struct writer *writer, const char *opening, id string, const char *closing)
{
    TEXT_FOR(text, string, nil, NULL);
    VECTOR(utf8);
    if (text.is_wide && !span_encode(text, NSUTF8StringEncoding, &utf8))
        return writer_refuse(writer, "a string has a lone surrogate, which XML cannot hold", nil);
    const char *bytes = text.is_wide ? vector_elements(utf8) : text.units;
    size_t length = text.is_wide ? vector_count(utf8) : text.length, done = 0;
    start_line(writer, opening);
    for (size_t i = 0; i < length; i++) {
        const char *escape = bytes[i] == '<'    ? "&lt;"
                             : bytes[i] == '>'  ? "&gt;"
                             : bytes[i] == '&'  ? "&amp;"
                             : bytes[i] == '\r' ? "&#13;"
                                                : NULL;
        if (escape) {
            vector_append(&writer->bytes, 1, bytes + done, i - done);
            put(writer, escape);
            done = i + 1;
        }
    }
    vector_append(&writer->bytes, 1, bytes + done, length - done);
    put(writer, closing);
    return true;
}

static void put_data(const void *bytes, size_t length, void *context)
{
    struct writer *writer = context;
    size_t line = (size_t)MAX(76 - 8 * (int)writer->depth, 16) / 4 * 3;
    start_line(writer, "<data>\n");
    for (size_t done = 0; done < length; done += line) {
        start_line(writer, "");
        base64_encode(&writer->bytes, (const char *)bytes + done, MIN(line, length - done));
        put(writer, "\n");
    }
    start_line(writer, "</data>\n");
}

static bool put_date(struct writer *writer, id date)
{
    double seconds = floor(SEND(double, date, "timeIntervalSinceReferenceDate"));
    struct tm time;
    if (!(fabs(seconds) < 1e16) || !gmtime_r(&(time_t){(time_t)seconds + PLIST_EPOCH}, &time))
        return writer_refuse(writer, "a date is too distant to be written", nil);
    char text[80];
    (void)snprintf(text, sizeof text, "%04d-%02d-%02dT%02d:%02d:%02dZ", time.tm_year + 1900,
                   time.tm_mon + 1, time.tm_mday, time.tm_hour, time.tm_min, time.tm_sec);
    put_element(writer, "date", text);
    return true;
}

static void put_real(struct writer *writer, double value)
{
    char text[32];
    format_double(value, text);
    put_element(writer, "real",
                isnan(value)    ? "nan"
                : !isinf(value) ? text
                : value > 0     ? "+infinity"
                                : "-infinity");
}

static void put_integer(struct writer *writer, uint64_t bits, bool is_unsigned)
{
    char text[32];
    (void)snprintf(text, sizeof text, is_unsigned ? "%" PRIu64 : "%" PRId64, bits);
    put_element(writer, "integer", text);
}

static bool put_object(struct writer *writer, id object);

static bool put_array(struct writer *writer, id array)
{
    OBJCRT_ITEMS(members, array);
    start_line(writer, members.count ? "<array>\n" : "<array/>\n");
    bool is_good = writer_descend(writer);
    for (size_t i = 0; i < members.count && is_good; i++)
        is_good = put_object(writer, members.at[i]);
    writer->depth--;
    if (members.count)
        start_line(writer, "</array>\n");
    return is_good;
}

static int compare_keys(const void *a, const void *b)
{
    TEXT_FOR(first, **(id *const *)a, nil, NULL);
    TEXT_FOR(second, **(id *const *)b, nil, NULL);
    for (size_t i = 0; i < first.length && i < second.length; i++) {
        if (span_at(first, i) != span_at(second, i))
            return span_at(first, i) - span_at(second, i);
    }
    return (first.length > second.length) - (first.length < second.length);
}

static bool put_dictionary(struct writer *writer, id dictionary)
{
    LIST(keys);
    LIST(values);
    if (!writer_list_entries(writer, dictionary, &keys, &values))
        return false;
    size_t count = vector_count(keys);
    FREED id **sorted = allocate(count, sizeof(id *));
    for (size_t i = 0; i < count; i++)
        sorted[i] = &list_objects(keys)[i];
    qsort(sorted, count, sizeof(id *), compare_keys);
    start_line(writer, count ? "<dict>\n" : "<dict/>\n");
    bool is_good = writer_descend(writer);
    for (size_t i = 0; i < count && is_good; i++)
        is_good = put_string(writer, "<key>", *sorted[i], "</key>\n") &&
                  put_object(writer, list_objects(values)[sorted[i] - list_objects(keys)]);
    writer->depth--;
    if (count)
        start_line(writer, "</dict>\n");
    return is_good;
}

static bool put_object(struct writer *writer, id object)
{
    switch (plist_kind_of(object)) {
    case PLIST_STRING:
        return put_string(writer, "<string>", object, "</string>\n");
    case PLIST_ARRAY:
        return put_array(writer, object);
    case PLIST_DICTIONARY:
        return put_dictionary(writer, object);
    case PLIST_DATE:
        return put_date(writer, object);
    case PLIST_DATA:
        objcrt_data_read(object, put_data, writer);
        return true;
    case PLIST_BOOLEAN:
        start_line(writer, SEND(BOOL, object, "boolValue") ? "<true/>\n" : "<false/>\n");
        return true;
    case PLIST_INTEGER:
        put_integer(writer, SEND(uint64_t, object, "unsignedLongLongValue"),
                    objcrt_number_type(object) == 'Q');
        return true;
    case PLIST_REAL:
        put_real(writer, SEND(double, object, "doubleValue"));
        return true;
    case PLIST_REFERENCE:
        start_line(writer, "<dict>\n");
        writer->depth++;
        put_element(writer, "key", "CF$UID");
        put_integer(writer, reference_index(object), true);
        writer->depth--;
        start_line(writer, "</dict>\n");
        return true;
    default:
        return writer_refuse(writer, "property lists cannot contain objects of class", object);
    }
}

bool write_xml_plist(struct writer *writer, id list)
{
    put(writer, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                "<!DOCTYPE plist PUBLIC \"-//Apple//DTD PLIST 1.0//EN\" "
                "\"http://www.apple.com/DTDs/PropertyList-1.0.dtd\">\n<plist version=\"1.0\">\n");
    bool is_good = put_object(writer, list);
    put(writer, "</plist>\n");
    return is_good;
}
