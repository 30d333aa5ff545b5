/* binary_write.c: the writer of binary property lists.
 *
 * Leaves are written as they are met. Collections come last, since the size of a member's number is
 * known only when all have been counted. An object that is met twice is written once. */
#include "binary.h"
#include "foundation/values/data.h"
#include <endian.h>
#include <objcrt/table.h>

struct collection {
    enum marker marker;
    uint32_t number;
    size_t first, count; /* in `members` */
};

struct numbering {
    id object;
    uint32_t number;
    bool is_written; /* false while its members are being listed */
};

struct binary {
    struct writer *writer;
    struct vector *offsets;     /* uint32_t, by number */
    struct vector *collections; /* struct collection */
    struct vector *members;     /* uint32_t */
    struct vector *kept;        /* the objects in `numbers`, so that no address is used again */
    objcrt_table numbers;
};

static void binary_close(struct binary *binary)
{
    vector_drop(&binary->offsets);
    vector_drop(&binary->collections);
    vector_drop(&binary->members);
    list_drop(&binary->kept);
    objcrt_table_destroy(&binary->numbers);
}

static unsigned size_log(uint64_t value)
{
    return (value > UINT8_MAX) + (value > UINT16_MAX) + (value > UINT32_MAX);
}

static inline void put_number(struct vector **out, uint64_t value, size_t size)
{
    uint8_t *bytes = vector_extend(out, 1, size);
    for (size_t i = size; i > 0; i--, value >>= 8)
        bytes[i - 1] = (uint8_t)value;
}

static void put_sized(struct vector **out, enum marker marker, uint64_t value, unsigned log)
{
    put_number(out, marker | log, 1);
    put_number(out, value, 1U << log);
}

static void put_count(struct vector **out, enum marker marker, size_t count)
{
    put_number(out, marker | MIN(count, (size_t)COUNT_FOLLOWS), 1);
    if (count >= COUNT_FOLLOWS)
        put_sized(out, MARKER_INTEGER, count, size_log(count));
}

static void put_string(struct vector **out, id string)
{
    TEXT_FOR(text, string, nil, NULL);
    bool is_ascii = span_is_ascii(text);
    put_count(out, is_ascii ? MARKER_ASCII : MARKER_UTF16, text.length);
    if (is_ascii)
        span_copy(text, vector_extend(out, 1, text.length), false);
    for (size_t i = 0; !is_ascii && i < text.length; i++)
        put_number(out, span_at(text, i), 2);
}

static void put_data(const void *bytes, size_t length, void *out)
{
    put_count(out, MARKER_DATA, length);
    vector_append(out, 1, bytes, length);
}

static bool put_leaf(struct writer *writer, id object, enum plist_kind kind)
{
    struct vector **out = &writer->bytes;
    union {
        uint64_t bits;
        double real;
    } value = {0};
    switch (kind) {
    case PLIST_STRING:
        put_string(out, object);
        return true;
    case PLIST_DATA:
        objcrt_data_read(object, put_data, out);
        return true;
    case PLIST_BOOLEAN:
        put_number(out, SEND(BOOL, object, "boolValue") ? MARKER_TRUE : MARKER_FALSE, 1);
        return true;
    case PLIST_INTEGER: {
        bool is_unsigned = objcrt_number_type(object) == 'Q';
        objcrt_number_read(object, is_unsigned ? 'Q' : 'q', &value);
        if (!is_unsigned || value.bits <= INT64_MAX) {
            put_sized(out, MARKER_INTEGER, value.bits, size_log(value.bits));
            return true;
        }
        put_number(out, MARKER_INTEGER | 4, 1);
        put_number(out, 0, 8);
        put_number(out, value.bits, 8);
        return true;
    }
    case PLIST_REAL: {
        char type = objcrt_number_type(object);
        objcrt_number_read(object, type, &value);
        put_sized(out, MARKER_REAL, value.bits, type == 'f' ? 2 : 3);
        return true;
    }
    case PLIST_DATE:
        value.real = SEND(double, object, "timeIntervalSinceReferenceDate");
        put_sized(out, MARKER_DATE, value.bits, 3);
        return true;
    case PLIST_REFERENCE: {
        size_t size = 1U << size_log(reference_index(object));
        put_number(out, MARKER_REFERENCE | (size - 1), 1);
        put_number(out, reference_index(object), size);
        return true;
    }
    default:
        return writer_refuse(writer, "property lists cannot contain objects of class", object);
    }
}

static bool list_object(struct binary *binary, id object, uint32_t *number);

static bool list_collection(struct binary *binary, id object, bool is_keyed, uint32_t number)
{
    LIST(members);
    LIST(values);
    if (!writer_descend(binary->writer) ||
        (is_keyed && !writer_list_entries(binary->writer, object, &members, &values)))
        return false;
    list_add_all(&members, list_objects(values), vector_count(values));
    OBJCRT_CLEANUP(objcrt_items_close) objcrt_items items = {0};
    if (!is_keyed)
        objcrt_items_open(&items, object);
    const id *objects = is_keyed ? list_objects(members) : items.at;
    struct collection collection = {is_keyed ? MARKER_DICTIONARY : MARKER_ARRAY, number,
                                    vector_count(binary->members),
                                    is_keyed ? vector_count(members) : items.count};
    vector_append(&binary->collections, sizeof collection, &collection, 1);
    vector_extend(&binary->members, sizeof(uint32_t), collection.count);
    for (size_t i = 0; i < collection.count; i++) {
        uint32_t member = 0;
        if (!list_object(binary, objects[i], &member))
            return false;
        ((uint32_t *)vector_elements(binary->members))[collection.first + i] = member;
    }
    binary->writer->depth--;
    return true;
}

static bool list_object(struct binary *binary, id object, uint32_t *number)
{
    size_t known = binary->numbers.count;
    struct numbering *entry = objcrt_table_find_or_add(&binary->numbers, object, sizeof *entry);
    if (binary->numbers.count == known) {
        *number = entry->number;
        return entry->is_written ||
               writer_refuse(binary->writer, "a collection contains itself", nil);
    }
    enum plist_kind kind = plist_kind_of(object);
    bool is_leaf = kind != PLIST_ARRAY && kind != PLIST_DICTIONARY;
    *number = (uint32_t)known;
    *entry = (struct numbering){object, *number, is_leaf};
    list_add(&binary->kept, object);
    *(uint32_t *)vector_extend(&binary->offsets, sizeof(uint32_t), 1) =
        (uint32_t)vector_count(binary->writer->bytes);
    if (is_leaf)
        return put_leaf(binary->writer, object, kind);
    bool is_listed = list_collection(binary, object, kind == PLIST_DICTIONARY, *number);
    entry =
        objcrt_table_find_or_add(&binary->numbers, object, sizeof *entry); /* it may have moved */
    entry->is_written = true;
    return is_listed;
}

bool write_binary_plist(struct writer *writer, id list)
{
    OBJCRT_CLEANUP(binary_close) struct binary binary = {.writer = writer};
    struct vector **out = &writer->bytes;
    vector_append(out, 1, BINARY_PLIST_MAGIC, strlen(BINARY_PLIST_MAGIC));
    if (!list_object(&binary, list, &(uint32_t){0}))
        return false;
    size_t count = vector_count(binary.offsets), number_size = 1U << size_log(count);
    uint32_t *offsets = vector_elements(binary.offsets), *members = vector_elements(binary.members);
    const struct collection *each = vector_elements(binary.collections);
    for (size_t i = 0; i < vector_count(binary.collections); i++, each++) {
        offsets[each->number] = (uint32_t)vector_count(*out);
        put_count(out, each->marker, each->count >> (each->marker == MARKER_DICTIONARY));
        for (size_t j = 0; j < each->count; j++)
            put_number(out, members[each->first + j], number_size);
    }
    struct trailer trailer = {.offset_size = 1U << size_log(vector_count(*out)),
                              .number_size = number_size,
                              .object_count = htobe64(count),
                              .table_offset = htobe64(vector_count(*out))};
    for (size_t i = 0; i < count; i++)
        put_number(out, offsets[i], trailer.offset_size);
    vector_append(out, 1, &trailer, sizeof trailer);
    return true;
}
