/* archiver.c: NSKeyedArchiver. */
#include "archive.h"
#include "foundation/collections/list.h"
#include "foundation/values/data.h"
#include "foundation/values/error.h"
#include <objcrt/encoding.h>
#include <objcrt/table.h>

/* An object that has been met, or a class that has been described. */
struct place {
    const void *key;
    id reference;    /* `kept` owns it */
    bool is_written; /* false if it was only encoded conditionally */
};

struct archiver {
    Class isa;
    id objects, top;
    id kept; /* whatever has a place, so that no address is used again */
    id output, class_names, delegate;
    objcrt_table places, class_places;
    struct frame frame;
    NSPropertyListFormat format;
    bool is_secure, is_finished;
};

DEFINE_FIELDS(archiver, NSKeyedArchiver, FIELD(archiver, objects), FIELD(archiver, top),
              FIELD(archiver, kept), FIELD(archiver, output), FIELD(archiver, class_names),
              WEAK_FIELD(archiver, delegate))

static id global_class_names;

static void archiver_destroy(struct archiver *self, SEL cmd)
{
    objcrt_table_destroy(&self->places);
    objcrt_table_destroy(&self->class_places);
    archiver_dealloc((id)self, cmd);
}

/* Gives a reference to a new place, which stands for nil until it is filled. */
static id add_place(struct archiver *self)
{
    OBJCRT_OWNED id reference = reference_new((uint32_t)SEND(NSUInteger, self->objects, "count"));
    SEND(void, self->objects, "addObject:", NULL_MARK);
    SEND(void, self->kept, "addObject:", reference);
    return reference;
}

static void fill_place(struct archiver *self, id reference, id list)
{
    SEND(void, self->objects,
         "replaceObjectAtIndex:withObject:", (NSUInteger)reference_index(reference), list);
}

static id nil_reference(struct archiver *self)
{
    return SEND(id, self->kept, "firstObject");
}

static void require_open(struct archiver *self, SEL cmd)
{
    if (self->is_finished)
        raise_in((id)self, cmd, NSInvalidArchiveOperationException,
                 "archive already finished, cannot encode anything more");
    if (self->top)
        return;
    self->objects = objc_alloc_init(OBJCRT_CLASS(NSMutableArray));
    self->kept = objc_alloc_init(OBJCRT_CLASS(NSMutableArray));
    self->frame.record = self->top = objc_alloc_init(OBJCRT_CLASS(NSMutableDictionary));
    add_place(self);
}

#define WRITING(self)                                                                              \
    SYNCHRONIZED(self);                                                                            \
    require_open(self, cmd)

/* The entry moves when another is added. */
static struct place *share_place(struct archiver *self, id object, id reference)
{
    SEND(void, self->kept, "addObject:", object);
    struct place *place = objcrt_table_find_or_add(&self->places, object, sizeof *place);
    place->reference = reference;
    return place;
}

static struct place *place_for(struct archiver *self, id object)
{
    struct place *place = objcrt_table_find(&self->places, object, sizeof *place);
    return place ? place : share_place(self, object, add_place(self));
}

static void put(struct archiver *self, id key, id list)
{
    SEND(void, self->frame.record, "setObject:forKey:", list, key);
}

static void put_number(struct archiver *self, id key, char type, const void *value)
{
    OBJCRT_OWNED id number = objcrt_number_new(type, value);
    put(self, key, number);
}

/* Classes. */

static id describe_class(struct archiver *self, id name, id ancestry, id fallbacks)
{
    id keys[] = {OBJCRT_STRING("$classname"), OBJCRT_STRING("$classes"),
                 OBJCRT_STRING("$classhints")};
    OBJCRT_OWNED id description = objcrt_dictionary_new(
        (id[]){name, ancestry, fallbacks}, keys, SEND(NSUInteger, fallbacks, "count") ? 3 : 2);
    id reference = add_place(self);
    fill_place(self, reference, description);
    return reference;
}

static id class_reference(struct archiver *self, Class cls)
{
    id reference = objcrt_map_get(&self->class_places, cls);
    if (reference)
        return reference;
    id name = SEND(id, self, "classNameForClass:", cls);
    name = name ? name : SEND(id, OBJCRT_CLASS(NSKeyedArchiver), "classNameForClass:", cls);
    LIST(ancestry);
    list_add(&ancestry, name ? name : NSStringFromClass(cls));
    for (Class each = class_getSuperclass(cls); each; each = class_getSuperclass(each))
        list_add(&ancestry, NSStringFromClass(each));
    reference = describe_class(self, list_objects(ancestry)[0], array_from_list(ancestry),
                               SEND(id, cls, "classFallbacksForKeyedArchiver"));
    objcrt_map_set(&self->class_places, cls, reference);
    return reference;
}

/* Objects. */

static void write_record(struct archiver *self, id object, Class cls, id reference)
{
    if (self->is_secure &&
        !(SEND(BOOL, cls, "respondsToSelector:", OBJCRT_SEL("supportsSecureCoding")) &&
          SEND(BOOL, cls, "supportsSecureCoding")))
        objcrt_raise(
            NSInvalidArchiveOperationException,
            "This archiver requires secure coding, and class '%s' does not adopt NSSecureCoding",
            class_getName(cls));
    OBJCRT_OWNED id record = objc_alloc_init(OBJCRT_CLASS(NSMutableDictionary));
    ENTER_RECORD(&self->frame, record);
    SEND(void, object, "encodeWithCoder:", (id)self);
    put(self, OBJCRT_STRING("$class"), class_reference(self, cls));
    fill_place(self, reference, record);
}

static id replacement_for(struct archiver *self, id object)
{
    id replacement = SEND(id, object, "replacementObjectForKeyedArchiver:", (id)self);
    id delegate =
        replacement ? delegate_for(&self->delegate, OBJCRT_SEL("archiver:willEncodeObject:")) : nil;
    if (delegate)
        replacement = SEND(id, delegate, "archiver:willEncodeObject:", (id)self,
                           objc_retainAutorelease(replacement));
    objc_retainAutorelease(replacement == object ? nil : replacement);
    if (replacement != object)
        SEND(void,
             delegate_for(&self->delegate, OBJCRT_SEL("archiver:willReplaceObject:withObject:")),
             "archiver:willReplaceObject:withObject:", (id)self, object, replacement);
    return replacement;
}

/* An object whose encoding raised may be tried again, and must not pass for nil then. */
struct attempt {
    struct archiver *archiver;
    id object, replacement;
};

static void undo_attempt(const struct attempt *attempt)
{
    if (attempt->object) {
        place_for(attempt->archiver, attempt->object)->is_written = false;
        place_for(attempt->archiver, attempt->replacement)->is_written = false;
    }
}

/* An object and its replacement share a place, which a conditional encoding may have promised. */
static id write_object(struct archiver *self, id object)
{
    const struct place *known =
        object ? objcrt_table_find(&self->places, object, sizeof *known) : NULL;
    if (!object || (known && known->is_written))
        return object ? known->reference : nil_reference(self);
    id promised = known ? known->reference : nil;
    require_stack("a graph of objects to be archived");
    id replacement = replacement_for(self, object);
    if (!replacement)
        return nil_reference(self);
    if (promised && !objcrt_table_find(&self->places, replacement, sizeof *known))
        share_place(self, replacement, promised);
    struct place target = *place_for(self, replacement);
    place_for(self, replacement)->is_written = true;
    if (replacement != object)
        share_place(self, object, target.reference)->is_written = true;
    if (!target.is_written) {
        OBJCRT_CLEANUP(undo_attempt) struct attempt attempt = {self, object, replacement};
        Class cls = SEND(Class, replacement, "classForKeyedArchiver");
        cls = cls ? cls : SEND(Class, replacement, "class");
        bool is_leaf = cls == OBJCRT_CLASS(NSNumber) || cls == OBJCRT_CLASS(NSData) ||
                       (cls == OBJCRT_CLASS(NSString) && !objcrt_equal(NULL_MARK, replacement));
        OBJCRT_OWNED id leaf =
            is_leaf && is_instance_of(replacement, cls) ? SEND(id, replacement, "copy") : nil;
        if (leaf)
            fill_place(self, target.reference, leaf);
        else
            write_record(self, replacement, cls, target.reference);
        attempt.object = nil;
        SEND(void, delegate_for(&self->delegate, OBJCRT_SEL("archiver:didEncodeObject:")),
             "archiver:didEncodeObject:", (id)self, replacement);
    }
    return target.reference;
}

static id write_conditionally(struct archiver *self, id object)
{
    return object ? place_for(self, object)->reference : nil_reference(self);
}

static void encode_object(struct archiver *self, SEL cmd, id object, id key)
{
    WRITING(self);
    key = archive_key(key, (id)self, cmd);
    put(self, key, write_object(self, object));
}

static void encode_conditional(struct archiver *self, SEL cmd, id object, id key)
{
    WRITING(self);
    put(self, archive_key(key, (id)self, cmd), write_conditionally(self, object));
}

static void encode_conditional_unkeyed(struct archiver *self, SEL cmd, id object)
{
    WRITING(self);
    put(self, archive_next_unkeyed(&self->frame), write_conditionally(self, object));
}

bool archiver_put_inline(id coder, id key, id list)
{
    struct archiver *self = (void *)coder;
    if (!is_instance_of(coder, OBJCRT_CLASS(NSKeyedArchiver)))
        return false;
    SEL cmd = NULL;
    WRITING(self);
    put(self, key, list);
    return true;
}

bool archiver_put_members(id coder, id key, const id *objects, size_t count)
{
    struct archiver *self = (void *)coder;
    if (!is_instance_of(coder, OBJCRT_CLASS(NSKeyedArchiver)))
        return false;
    SEL cmd = NULL;
    WRITING(self);
    LIST(references);
    for (size_t i = 0; i < count; i++)
        list_add(&references, write_object(self, objects[i]));
    put(self, key, array_from_list(references));
    return true;
}

/* Scalars. */

#define DEFINE_ENCODER(function, type, stored_type, code)                                          \
    static void function(struct archiver *self, SEL cmd, type value, id key)                       \
    {                                                                                              \
        WRITING(self);                                                                             \
        put_number(self, archive_key(key, (id)self, cmd), code, &(stored_type){value});            \
    }

DEFINE_ENCODER(encode_bool, BOOL, bool, 'B')
DEFINE_ENCODER(encode_integer, int64_t, int64_t, 'q')
DEFINE_ENCODER(encode_float, float, float, 'f')
DEFINE_ENCODER(encode_double, double, double, 'd')

static void encode_bytes(struct archiver *self, SEL cmd, const void *bytes, NSUInteger length,
                         id key)
{
    WRITING(self);
    require_bytes((id)self, cmd, bytes, length);
    OBJCRT_OWNED id data = objcrt_data_new(bytes, length);
    put(self, archive_key(key, (id)self, cmd), data);
}

static void write_value(struct archiver *self, SEL cmd, const objcrt_encoding *type,
                        const void *address);

static id write_c_array(struct archiver *self, SEL cmd, const objcrt_encoding *array,
                        const char *address)
{
    objcrt_encoding element;
    objcrt_encoding_parse(array->inner.start, &element, NULL);
    OBJCRT_OWNED id record = objc_alloc_init(OBJCRT_CLASS(NSMutableDictionary));
    ENTER_RECORD(&self->frame, record);
    put_number(self, OBJCRT_STRING("NS.count"), 'Q', &array->count);
    put_number(self, OBJCRT_STRING("NS.size"), 'Q', &element.size);
    put_number(self, OBJCRT_STRING("NS.type"), 'c', &element.code);
    for (size_t i = 0; i < array->count; i++)
        write_value(self, cmd, &element, address + i * element.size);
    OBJCRT_OWNED id ancestry =
        objcrt_array_new((id[]){C_ARRAY_CLASS_NAME, OBJCRT_STRING("NSObject")}, 2);
    put(self, OBJCRT_STRING("$class"), describe_class(self, C_ARRAY_CLASS_NAME, ancestry, nil));
    id reference = add_place(self);
    fill_place(self, reference, record);
    return reference;
}

static void write_value(struct archiver *self, SEL cmd, const objcrt_encoding *type,
                        const void *address)
{
    id key = archive_next_unkeyed(&self->frame);
    if (strchr("cCsSiIlLqQfdB", type->code)) {
        put_number(self, key, type->code, address);
    } else if (type->kind == OBJCRT_KIND_ARRAY) {
        put(self, key, write_c_array(self, cmd, type, address));
    } else if (type->kind == OBJCRT_KIND_OBJECT) {
        put(self, key, write_object(self, *(const id *)address));
    } else if (strchr("#:*", type->code)) {
        void *pointer = *(void *const *)address;
        const char *text = !pointer || type->code == '*' ? pointer
                           : type->code == '#'           ? class_getName(pointer)
                                                         : sel_getName(pointer);
        OBJCRT_OWNED id string = text ? objcrt_string_new(text, strlen(text)) : nil;
        if (text && !string)
            raise_in((id)self, cmd, NSInvalidArgumentException, "a C string is not UTF-8");
        put(self, key, write_object(self, string));
    } else {
        raise_in((id)self, cmd, NSInvalidArgumentException, "this archiver cannot encode %s",
                 type->kind == OBJCRT_KIND_STRUCT ? "structs" : "values of that type");
    }
}

static void encode_value(struct archiver *self, SEL cmd, const char *text, const void *address)
{
    WRITING(self);
    objcrt_encoding type;
    coder_parse_type((id)self, cmd, text, &type);
    require_pointer((id)self, cmd, address, "the address");
    write_value(self, cmd, &type, address);
}

static void encode_data(id self, SEL cmd, id data)
{
    SEND(void, self, "encodeObject:", data);
}

/* Starting and finishing. */

static void set_secure(struct archiver *self, SEL cmd, BOOL is_secure)
{
    SYNCHRONIZED(self);
    self->is_secure = is_secure;
}

static BOOL requires_secure(struct archiver *self, SEL cmd)
{
    SYNCHRONIZED(self);
    return (BOOL)self->is_secure;
}

static id init_secure(struct archiver *self, SEL cmd, BOOL is_secure)
{
    set_secure(self, cmd, is_secure);
    return (id)self;
}

static id init_with_data(id self, SEL cmd, id data)
{
    CONSUME_SELF;
    expect_instance(data, OBJCRT_CLASS(NSMutableData), sel_getName(cmd));
    WRITING((struct archiver *)self);
    objc_storeStrong(&((struct archiver *)self)->output, data);
    return take(&consumed);
}

static NSPropertyListFormat output_format(struct archiver *self, SEL cmd)
{
    SYNCHRONIZED(self);
    return self->format ? self->format : NSPropertyListBinaryFormat_v1_0;
}

static void set_output_format(struct archiver *self, SEL cmd, NSPropertyListFormat format)
{
    if (format != NSPropertyListBinaryFormat_v1_0 && format != NSPropertyListXMLFormat_v1_0)
        raise_in((id)self, cmd, NSInvalidArgumentException, "the format must be XML or binary");
    SYNCHRONIZED(self);
    self->format = format;
}

static void finish(struct archiver *self, SEL cmd)
{
    SYNCHRONIZED(self);
    if (self->is_finished)
        return;
    require_open(self, cmd);
    if (self->frame.record != self->top)
        raise_in((id)self, cmd, NSInvalidArchiveOperationException,
                 "an object is still being encoded");
    SEND(void, delegate_for(&self->delegate, OBJCRT_SEL("archiverWillFinish:")),
         "archiverWillFinish:", (id)self);
    OBJCRT_OWNED id version = objcrt_number_new_integer(ARCHIVE_VERSION);
    OBJCRT_OWNED id archive = objcrt_dictionary_new(
        (id[]){version, OBJCRT_STRING("NSKeyedArchiver"), self->top, self->objects},
        (id[]){OBJCRT_STRING("$version"), OBJCRT_STRING("$archiver"), OBJCRT_STRING("$top"),
               OBJCRT_STRING("$objects")},
        4);
    id error = nil, data = plist_write(archive, output_format(self, cmd), &error);
    if (!data)
        coder_raise(NSInvalidArchiveOperationException, error);
    self->is_finished = true;
    if (self->output)
        SEND(void, self->output, "setData:", data);
    else
        self->output = objc_retain(data);
    SEND(void, delegate_for(&self->delegate, OBJCRT_SEL("archiverDidFinish:")),
         "archiverDidFinish:", (id)self);
}

static id encoded_data(struct archiver *self, SEL cmd)
{
    SYNCHRONIZED(self);
    if (!self->is_finished)
        SEND(void, self, "finishEncoding");
    return objc_retainAutorelease(self->output);
}

struct request {
    Class cls;
    id object, data;
    BOOL is_secure;
};

static void archive_root(void *context)
{
    struct request *request = context;
    OBJCRT_OWNED id archiver =
        SEND(id, objc_alloc(request->cls), "initRequiringSecureCoding:", request->is_secure);
    SEND(void, archiver, "encodeObject:forKey:", request->object, NSKeyedArchiveRootObjectKey);
    request->data = SEND(id, archiver, "encodedData");
}

static id archived_or_error(Class cls, SEL cmd, id object, BOOL is_secure, id *error)
{
    struct request request = {cls, object, nil, is_secure};
    id failure = nil;
    if (!coder_try(archive_root, &request, &failure))
        set_cocoa_error(error, NSCoderInvalidValueError, "%@", error_detail(failure));
    return request.data;
}

static id archived(Class cls, SEL cmd, id object)
{
    struct request request = {cls, object, nil, NO};
    archive_root(&request);
    return request.data;
}

static BOOL archive_to_file(Class cls, SEL cmd, id object, id path)
{
    return SEND(BOOL, archived(cls, cmd, object), "writeToFile:atomically:", path, YES);
}

static id get_delegate(struct archiver *self, SEL cmd)
{
    return objc_loadWeak(&self->delegate);
}

static void set_delegate(struct archiver *self, SEL cmd, id delegate)
{
    objc_storeWeak(&self->delegate, delegate);
}

/* These serve the class and its instances. */

static id *class_names_of(id self)
{
    return object_isClass(self) ? &global_class_names : &((struct archiver *)self)->class_names;
}

static id name_for_class(id self, SEL cmd, Class cls)
{
    return renaming_get(class_names_of(self), NSStringFromClass(cls));
}

static void set_name_for_class(id self, SEL cmd, id name, Class cls)
{
    renaming_set(class_names_of(self), NSStringFromClass(cls), name, self, cmd);
}

OBJCRT_DEFINE_CLASS(NSKeyedArchiver, NSCoder, sizeof(struct archiver),
    (.methods = OBJCRT_METHODS(
         METHOD("initRequiringSecureCoding:", "@@:c", init_secure),
         METHOD("initForWritingWithMutableData:", "@@:@", init_with_data),
         METHOD("allowsKeyedCoding", "c@:", method_yes, .leaf = true),
         METHOD("requiresSecureCoding", "c@:", requires_secure),
         METHOD("setRequiresSecureCoding:", "v@:c", set_secure),
         METHOD("delegate", "@@:", get_delegate),
         METHOD("setDelegate:", "v@:@", set_delegate),
         METHOD("outputFormat", "Q@:", output_format),
         METHOD("setOutputFormat:", "v@:Q", set_output_format),
         METHOD("encodedData", "@@:", encoded_data),
         METHOD("finishEncoding", "v@:", finish),
         METHOD("classNameForClass:", "@@:#", name_for_class),
         METHOD("setClassName:forClass:", "v@:@#", set_name_for_class),
         METHOD("encodeObject:forKey:", "v@:@@", encode_object),
         METHOD("encodeConditionalObject:forKey:", "v@:@@", encode_conditional),
         METHOD("encodeBool:forKey:", "v@:c@", encode_bool),
         METHOD("encodeInt64:forKey:", "v@:q@", encode_integer),
         METHOD("encodeFloat:forKey:", "v@:f@", encode_float),
         METHOD("encodeDouble:forKey:", "v@:d@", encode_double),
         METHOD("encodeBytes:length:forKey:", "v@:r*Q@", encode_bytes, .buffer = {2, LENGTH_IN(3)}),
         METHOD("encodeValueOfObjCType:at:", "v@:r*r^v", encode_value, .buffer = {3, ENCODING_IN(2)}),
         METHOD("encodeConditionalObject:", "v@:@", encode_conditional_unkeyed),
         METHOD("encodeDataObject:", "v@:@", encode_data),
         METHOD("dealloc", "v@:", archiver_destroy)),
     .properties = OBJCRT_PROPERTIES(
         {"requiresSecureCoding", "Tc"},
         {"delegate", "T@,W"},
         {"outputFormat", "TQ"},
         {"encodedData", "T@\"NSData\",R,&"})),
    (.methods = OBJCRT_METHODS(
         METHOD("archivedDataWithRootObject:requiringSecureCoding:error:", "@@:@c^@", archived_or_error, .out = ARG(4)),
         METHOD("archivedDataWithRootObject:", "@@:@", archived),
         METHOD("archiveRootObject:toFile:", "c@:@@", archive_to_file),
         METHOD("classNameForClass:", "@@:#", name_for_class),
         METHOD("setClassName:forClass:", "v@:@#", set_name_for_class))));
