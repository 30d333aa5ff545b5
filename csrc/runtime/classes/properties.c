/* properties.c: declared properties and their attribute strings. */
#include "runtime/classes/answers.h"
#include "runtime/classes/journal.h"
#include "runtime/classes/members.h"

struct objcrt_list *property_list_create(const struct objc_property *properties, size_t count)
{
    size_t text_size = 0;
    for (size_t i = 0; i < count; i++)
        text_size += strlen(properties[i].name) + strlen(properties[i].attributes) + 2;
    struct objcrt_list *list = list_allocate(count, sizeof *properties, text_size);
    char *text = (char *)list + list_size(list);
    struct objc_property *copies = (struct objc_property *)(list + 1);
    for (size_t i = 0; i < count; i++) {
        copies[i].name = list_copy_text(&text, properties[i].name);
        copies[i].attributes = list_copy_text(&text, properties[i].attributes);
    }
    return list;
}

objc_property_t property_list_search(const struct objcrt_list *list, const char *name)
{
    FOR_EACH_ENTRY (struct objc_property, property, list)
        if (strcmp(property->name, name) == 0)
            return property;
    return NULL;
}

static objc_property_t find_property_locked(Class cls, const char *name, Class *owner)
{
    FOR_EACH_ANCESTOR (ancestor, cls) {
        FOR_EACH_LIST (struct objcrt_list, list, ancestor, LIST_PROPERTIES) {
            objc_property_t property = property_list_search(list, name);
            *owner = ancestor;
            if (property)
                return property;
        }
    }
    return NULL;
}

NOINLINE static objc_property_t find_property(Class cls, const char *name)
{
    class_realize_genuine(cls);
    HOLD(&runtime_lock);
    Class owner;
    return answer_keep_locked(ASK_PROPERTY, cls, name, find_property_locked(cls, name, &owner));
}

objc_property_t class_getProperty(Class cls, const char *name)
{
    if (unlikely(cls == Nil || name == NULL))
        return NULL;
    void *property;
    return answer_recall(ASK_PROPERTY, cls, name, &property) ? property : find_property(cls, name);
}

objc_property_t *class_copyPropertyList(Class cls, unsigned *count)
{
    pointer_vector properties = {0};
    if (cls) {
        class_realize_genuine(cls);
        HOLD(&runtime_lock);
        properties = class_list_members_locked(cls, LIST_PROPERTIES);
    }
    return pointer_vector_finish(&properties, count);
}

/* Attributes are joined by commas. Each is its name, in quotes if longer than one character, and
 * then its value. One with a null value is left out. */
char *property_attributes_format(const objc_property_attribute_t *attributes, unsigned count)
{
    size_t size = 1;
    for (unsigned i = 0; i < count; i++)
        if (attributes[i].value)
            size += strlen(attributes[i].name) + strlen(attributes[i].value) + strlen("\"\",");
    char *text = checked_calloc(size), *end = text;
    for (unsigned i = 0; i < count; i++) {
        if (attributes[i].value == NULL)
            continue;
        const char *quote = strlen(attributes[i].name) > 1 ? "\"" : "";
        end = stpcpy(stpcpy(end, end == text ? "" : ","), quote);
        end = stpcpy(stpcpy(stpcpy(end, attributes[i].name), quote), attributes[i].value);
    }
    return text;
}

static bool add_property(Class cls, const char *name, const objc_property_attribute_t *attributes,
                         unsigned count, bool replace)
{
    if (cls == Nil || name == NULL)
        return false;
    class_realize_genuine(cls);
    HOLD(&runtime_lock);
    Class owner;
    objc_property_t existing = find_property_locked(cls, name, &owner);
    if (existing && !replace)
        return false;
    char *text = property_attributes_format(attributes, count);
    if (existing) {
        /* Interned, since whoever has read the old string may still hold it. */
        journal_record_locked((struct change){.kind = CHANGE_ATTRIBUTES,
                                              .cls = owner,
                                              .attributes = {existing, existing->attributes}});
        store_release(&existing->attributes, sel_getName(sel_registerName(text)));
        class_note_change_locked();
    } else {
        struct objcrt_list *list = property_list_create(&(struct objc_property){name, text}, 1);
        class_attach_locked(cls, LIST_PROPERTIES, (struct attached_list){list, NULL, true});
    }
    free(text);
    return true;
}

BOOL class_addProperty(Class cls, const char *name, const objc_property_attribute_t *attributes,
                       unsigned count)
{
    return add_property(cls, name, attributes, count, false);
}

void class_replaceProperty(Class cls, const char *name, const objc_property_attribute_t *attributes,
                           unsigned count)
{
    add_property(cls, name, attributes, count, true);
}

const char *property_getName(objc_property_t property)
{
    return property ? property->name : NULL;
}

const char *property_getAttributes(objc_property_t property)
{
    return property ? load_acquire(&property->attributes) : NULL;
}

struct attribute_text {
    const char *name, *value;
    size_t name_length, value_length;
};

/* A C++ type in a struct's encoding may have commas of its own. */
static size_t value_length(const char *value)
{
    size_t length = 0;
    for (int depth = 0; value[length] && (value[length] != ',' || depth > 0); length++)
        depth += (value[length] == '{') - (value[length] == '}');
    return value[length] || strchr(value, '}') ? length : strcspn(value, ",");
}

/* One whose quoted name is not closed is skipped. */
static bool next_attribute(const char **cursor, struct attribute_text *attribute)
{
    for (const char *text = *cursor; *(text += strspn(text, ","));) {
        size_t quotes = *text == '"', length = quotes ? strcspn(text + 1, "\",") : 1;
        const char *name = text + quotes;
        text = name + length;
        if (quotes && *text != '"')
            continue;
        *attribute =
            (struct attribute_text){name, text + quotes, length, value_length(text + quotes)};
        *cursor = attribute->value + attribute->value_length;
        return true;
    }
    return false;
}

static const char *copy_span(char **space, const char *text, size_t length)
{
    const char *copy = memcpy(*space, text, length);
    *space += length + 1;
    return copy;
}

objc_property_attribute_t *property_copyAttributeList(objc_property_t property, unsigned *out_count)
{
    const char *text = property_getAttributes(property);
    struct attribute_text attribute;
    unsigned count = 0;
    for (const char *cursor = text; cursor && next_attribute(&cursor, &attribute);)
        count++;
    if (out_count)
        *out_count = count;
    if (count == 0)
        return NULL;

    size_t array_size = (count + 1) * sizeof(objc_property_attribute_t);
    objc_property_attribute_t *list = checked_calloc(array_size + strlen(text) + 2 * (size_t)count);
    char *space = (char *)list + array_size;
    for (objc_property_attribute_t *entry = list; next_attribute(&text, &attribute); entry++) {
        entry->name = copy_span(&space, attribute.name, attribute.name_length);
        entry->value = copy_span(&space, attribute.value, attribute.value_length);
    }
    return list;
}

char *property_copyAttributeValue(objc_property_t property, const char *name)
{
    const char *text = property_getAttributes(property);
    struct attribute_text attribute;
    while (text && name && next_attribute(&text, &attribute))
        if (attribute.name_length == strlen(name) && !memcmp(attribute.name, name, strlen(name)))
            return strndup(attribute.value, attribute.value_length);
    return NULL;
}
