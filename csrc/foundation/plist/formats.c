#include "formats.h"

#include "foundation/collections/table_classes.h"

OBJCRT_DECLARE_CLASS(__NSCFKeyedArchiverUID);

enum plist_kind plist_kind_of(id object)
{
    if (object_getClass(object) == OBJCRT_CLASS(__NSCFKeyedArchiverUID))
        return PLIST_REFERENCE;
    switch (objcrt_family_of(object)) {
    case OBJCRT_FAMILY_STRING:
        return PLIST_STRING;
    case OBJCRT_FAMILY_DATA:
        return PLIST_DATA;
    case OBJCRT_FAMILY_ARRAY:
        return PLIST_ARRAY;
    case OBJCRT_FAMILY_DICTIONARY:
        return PLIST_DICTIONARY;
    case OBJCRT_FAMILY_NUMBER: {
        char type = objcrt_number_type(object);
        return type == 'B'                  ? PLIST_BOOLEAN
               : type == 'f' || type == 'd' ? PLIST_REAL
                                            : PLIST_INTEGER;
    }
    default:
        return is_instance_of(object, OBJCRT_CLASS(NSDate)) ? PLIST_DATE : PLIST_NONE;
    }
}

id plist_date_new(double since_2001)
{
    return objc_retain(
        SEND(id, OBJCRT_CLASS(NSDate), "dateWithTimeIntervalSinceReferenceDate:", since_2001));
}

/* References. */

struct reference {
    Class isa;
    uint32_t index;
};

id reference_new(uint32_t index)
{
    struct reference *reference = (void *)instance_new(OBJCRT_CLASS(__NSCFKeyedArchiverUID), 0);
    reference->index = index;
    return (id)reference;
}

uint32_t reference_index(id reference)
{
    return ((struct reference *)reference)->index;
}

static NSUInteger reference_hash(id self, SEL cmd)
{
    return reference_index(self);
}

static BOOL reference_is_equal(id self, SEL cmd, id other)
{
    return (BOOL)(object_getClass(other) == OBJCRT_CLASS(__NSCFKeyedArchiverUID) &&
                  reference_index(other) == reference_index(self));
}

static id reference_description(id self, SEL cmd)
{
    return objc_autorelease(objcrt_string_new_format("<CFKeyedArchiverUID %p>{value = %u}", self,
                                                     reference_index(self)));
}

OBJCRT_DEFINE_CLASS(__NSCFKeyedArchiverUID, NSObject, sizeof(struct reference),
    (.methods = OBJCRT_METHODS(
         METHOD("hash", "Q@:", reference_hash, .leaf = true),
         METHOD("isEqual:", "c@:@", reference_is_equal, .borrows = ARG(2), .leaf = true),
         METHOD("description", "@@:", reference_description),
         COPY_METHOD(method_retained_self))),
    ());

/* Reading. */

bool skip_past(struct reader *reader, const char *text)
{
    const char *found = memmem(reader->at, reader->end - reader->at, text, strlen(text));
    reader->at = found ? found + strlen(text) : reader->at;
    return found;
}

bool reader_add_text(struct reader *reader, struct vector **run, const char *text, size_t length)
{
    bool is_good = true;
    const char *ending = reader->line_ending;
    for (const char *end; ending && (end = memmem(text, length, ending, strlen(ending)));) {
        is_good &= text_add_utf8(run, text, end - text);
        text_add_code_point(run, '\n');
        length -= end + strlen(ending) - text;
        text = end + strlen(ending);
    }
    return (is_good && text_add_utf8(run, text, length)) || refuse(reader, "The text is not UTF-8");
}

bool reader_descend(struct reader *reader)
{
    return (++reader->depth <= MAX_PLIST_DEPTH && !stack_is_low()) ||
           refuse(reader, "Too many nested arrays or dictionaries");
}

static id finish_collection(struct reader *reader, id collection)
{
    OBJCRT_OWNED id made = collection;
    reader->depth--;
    return reader->options ? SEND(id, made, "mutableCopy") : take(&made);
}

id reader_new_array(struct reader *reader, const struct vector *members)
{
    return finish_collection(reader,
                             objcrt_array_new(list_objects(members), vector_count(members)));
}

id reader_new_dictionary(struct reader *reader, const struct vector *keys,
                         const struct vector *values)
{
    return finish_collection(reader, objcrt_dictionary_new(list_objects(values), list_objects(keys),
                                                           vector_count(keys)));
}

id reader_finish_leaf(const struct reader *reader, id leaf)
{
    OBJCRT_OWNED id made = leaf;
    return reader->options & NSPropertyListMutableContainersAndLeaves
               ? SEND(id, made, "mutableCopy")
               : take(&made);
}

/* Writing. */

bool writer_refuse(struct writer *writer, const char *problem, id culprit)
{
    writer->problem = objc_autorelease(objcrt_string_new_format(culprit ? "%s '%s'" : "%s", problem,
                                                                object_getClassName(culprit)));
    return false;
}

bool writer_descend(struct writer *writer)
{
    return (++writer->depth <= MAX_PLIST_DEPTH && !stack_is_low()) ||
           writer_refuse(
               writer, "too many nested arrays or dictionaries, or one that contains itself", nil);
}

bool writer_list_entries(struct writer *writer, id dictionary, struct vector **keys,
                         struct vector **values)
{
    dictionary_list(dictionary, keys, values);
    for (size_t i = 0; i < vector_count(*keys); i++) {
        id key = list_objects(*keys)[i];
        if (objcrt_family_of(key) != OBJCRT_FAMILY_STRING)
            return writer_refuse(
                writer, "property list dictionaries may only have keys which are strings, not",
                key);
    }
    return true;
}
