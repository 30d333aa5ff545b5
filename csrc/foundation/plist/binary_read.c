/* binary_read.c: the reader of binary property lists. */
#include "binary.h"
#include <endian.h>

struct binary {
    struct reader *reader; /* its end is where the table starts */
    struct trailer trailer;
    id *made; /* by number: each object that may be shared, once it is read */
    size_t allowance;
};

static uint64_t big_endian(const char *bytes, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | (uint8_t)bytes[i];
    return value;
}

/* Moves past `count` items, and gives the first; or null if the objects end before that. */
static const char *take_items(struct binary *binary, uint64_t count, size_t size)
{
    struct reader *reader = binary->reader;
    const char *first = reader->at;
    if (count > MAX_LENGTH || count * size > (size_t)(reader->end - first))
        return refuse(reader, "An object runs past the end"), NULL;
    if (count > binary->allowance)
        return refuse(reader, "The objects are shared so much that the list would be too large"),
               NULL;
    binary->allowance -= count;
    reader->at += count * size;
    return first;
}

/* Gives a count that is too large, if it is malformed. */
static uint64_t read_count(struct binary *binary, uint8_t marker)
{
    if ((marker & COUNT_FOLLOWS) != COUNT_FOLLOWS)
        return marker & COUNT_FOLLOWS;
    const char *inner = take_items(binary, 1, 1);
    size_t size = inner && (*inner & 0xfc) == MARKER_INTEGER ? 1U << (*inner & 3) : 0;
    const char *bytes = size ? take_items(binary, 1, size) : NULL;
    return bytes ? big_endian(bytes, size) : UINT64_MAX;
}

/* Only integers of 8 bytes are signed. Those of 16 hold what is too large for that. */
static id read_integer(struct binary *binary, size_t size)
{
    const char *bytes = size <= 16 ? take_items(binary, 1, size) : NULL;
    if (!bytes)
        return refuse(binary->reader, "An integer has an unknown size");
    uint64_t value = big_endian(bytes, size), high = size == 16 ? big_endian(bytes, 8) : 0;
    if (high != 0 && !(high == UINT64_MAX && (int64_t)value < 0))
        return refuse(binary->reader, "An integer does not fit in 64 bits");
    return objcrt_number_new(size == 16 && high == 0 ? 'Q' : 'q', &value);
}

static id read_real(struct binary *binary, size_t size, bool is_date)
{
    const char *bytes = size == 8 || (size == 4 && !is_date) ? take_items(binary, 1, size) : NULL;
    if (!bytes)
        return refuse(binary->reader, "A real number or a date has an unknown size");
    union {
        uint64_t bits;
        double real;
    } value = {big_endian(bytes, size)};
    return is_date ? plist_date_new(value.real) : objcrt_number_new(size == 4 ? 'f' : 'd', &value);
}

static id read_reference(struct binary *binary, size_t size)
{
    const char *bytes = size <= 8 ? take_items(binary, 1, size) : NULL;
    uint64_t index = bytes ? big_endian(bytes, size) : UINT64_MAX;
    return index <= UINT32_MAX ? reference_new((uint32_t)index)
                               : refuse(binary->reader, "A UID does not fit in 32 bits");
}

static id read_leaf(struct binary *binary, uint8_t marker)
{
    enum marker kind = marker & 0xf0;
    uint64_t count = read_count(binary, marker);
    const char *bytes = take_items(binary, count, kind == MARKER_UTF16 ? 2 : 1);
    if (!bytes)
        return nil;
    id leaf = kind == MARKER_DATA ? objcrt_data_new(bytes, count)
              : kind == MARKER_ASCII
                  ? string_new_decoded(bytes, count, NSASCIIStringEncoding)
                  : string_new_decoded(bytes, 2 * count, NSUTF16BigEndianStringEncoding);
    return leaf ? reader_finish_leaf(binary->reader, leaf)
                : refuse(binary->reader, "A string is not in its encoding");
}

static id read_numbered(struct binary *binary, uint64_t number);

static bool read_members(struct binary *binary, const char *numbers, size_t count,
                         struct vector **list)
{
    size_t size = binary->trailer.number_size;
    for (size_t i = 0; i < count; i++) {
        id member = read_numbered(binary, big_endian(numbers + i * size, size));
        if (!member)
            return false;
        list_adopt(list, member);
    }
    return true;
}

/* A collection that contains itself is refused as too deep. */
static id read_collection(struct binary *binary, uint8_t marker)
{
    bool is_keyed = (marker & 0xf0) == MARKER_DICTIONARY;
    size_t count = read_count(binary, marker), size = binary->trailer.number_size;
    const char *numbers = take_items(binary, count, size << is_keyed);
    LIST(firsts);
    LIST(values);
    if (!numbers || !reader_descend(binary->reader) ||
        !read_members(binary, numbers, count, &firsts))
        return nil;
    if (!is_keyed)
        return reader_new_array(binary->reader, firsts);
    for (size_t i = 0; i < count; i++) {
        if (objcrt_family_of(list_objects(firsts)[i]) != OBJCRT_FAMILY_STRING)
            return refuse(binary->reader, "A dictionary has a key that is no string");
    }
    return read_members(binary, numbers + count * size, count, &values)
               ? reader_new_dictionary(binary->reader, firsts, values)
               : nil;
}

static id read_object(struct binary *binary, uint8_t marker)
{
    size_t low = marker & 0x0f;
    switch (marker & 0xf0) {
    case MARKER_INTEGER:
        return read_integer(binary, 1U << low);
    case MARKER_REAL:
    case MARKER_DATE:
        return read_real(binary, 1U << low, marker >= MARKER_DATE);
    case MARKER_DATA:
    case MARKER_ASCII:
    case MARKER_UTF16:
        return read_leaf(binary, marker);
    case MARKER_REFERENCE:
        return read_reference(binary, low + 1);
    case MARKER_ARRAY:
    case MARKER_DICTIONARY:
        return read_collection(binary, marker);
    default:
        return marker == MARKER_FALSE || marker == MARKER_TRUE
                   ? objcrt_number_new('B', &(bool){marker == MARKER_TRUE})
                   : refuse(binary->reader, "An object is of an unknown type");
    }
}

static id read_numbered(struct binary *binary, uint64_t number)
{
    struct reader *reader = binary->reader;
    if (number >= binary->trailer.object_count)
        return refuse(reader, "A collection has a member that does not exist");
    if (binary->made[number])
        return objc_retain(binary->made[number]);
    size_t size = binary->trailer.offset_size;
    uint64_t offset = big_endian(reader->end + number * size, size);
    if (offset < strlen(BINARY_PLIST_MAGIC) || offset >= binary->trailer.table_offset)
        return refuse(reader, "An object lies outside the file");
    uint8_t marker = reader->start[offset];
    reader->at = reader->start + offset + 1;
    id object = read_object(binary, marker);
    bool is_mutable =
        marker >= MARKER_ARRAY
            ? reader->options != 0
            : marker >= MARKER_DATA && reader->options & NSPropertyListMutableContainersAndLeaves;
    if (!is_mutable)
        binary->made[number] = objc_retain(object);
    return object;
}

static void binary_close(struct binary *binary)
{
    for (size_t i = 0; binary->made && i < binary->trailer.object_count; i++)
        objc_release(binary->made[i]);
    free(binary->made);
}

id read_binary_plist(struct reader *reader)
{
    size_t length = reader->end - reader->start;
    OBJCRT_CLEANUP(binary_close)
    struct binary binary = {.reader = reader, .allowance = plist_allowance(length)};
    struct trailer *trailer = &binary.trailer;
    if (length <= strlen(BINARY_PLIST_MAGIC) + sizeof *trailer)
        return refuse(reader, "The binary property list is cut short");
    length -= sizeof *trailer;
    memcpy(trailer, reader->start + length, sizeof *trailer);
    trailer->object_count = be64toh(trailer->object_count);
    trailer->table_offset = be64toh(trailer->table_offset);
    if (trailer->offset_size - 1U >= 8 || trailer->number_size - 1U >= 8 ||
        trailer->table_offset > length ||
        trailer->object_count > (length - trailer->table_offset) / trailer->offset_size)
        return refuse(reader, "The binary property list's trailer is damaged");
    reader->end = reader->start + trailer->table_offset;
    binary.made = allocate(trailer->object_count, sizeof(id));
    return read_numbered(&binary, be64toh(trailer->top_object));
}
