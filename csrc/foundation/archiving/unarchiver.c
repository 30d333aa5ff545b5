/* unarchiver.c: NSKeyedUnarchiver's methods. */
#include "unarchiver.h"

#include "foundation/collections/list.h"
#include "foundation/system/files.h"
#include "foundation/values/data.h"
#include "foundation/values/error.h"
#include <objcrt/encoding.h>

DEFINE_FIELDS(unarchiver, NSKeyedUnarchiver, FIELD(unarchiver, archive), FIELD(unarchiver, kept),
              FIELD(unarchiver, class_names), FIELD(unarchiver, error),
              WEAK_FIELD(unarchiver, delegate))

static id global_class_names;

static void unarchiver_destroy(struct unarchiver *self, SEL cmd)
{
    objcrt_items_close(&self->objects);
    free(self->slots);
    unarchiver_dealloc((id)self, cmd);
}

/* Opening. */

static bool open_archive(struct unarchiver *self, SEL cmd, id data, id *error)
{
    id cause = nil, archive = plist_read(data, 0, NULL, &cause);
    id keyed = plist_kind_of(archive) == PLIST_DICTIONARY ? archive : nil;
    id objects = SEND(id, keyed, "objectForKey:", OBJCRT_STRING("$objects"));
    id top = SEND(id, keyed, "objectForKey:", OBJCRT_STRING("$top"));
    id version = SEND(id, keyed, "objectForKey:", OBJCRT_STRING("$version"));
    if (plist_kind_of(objects) != PLIST_ARRAY || plist_kind_of(top) != PLIST_DICTIONARY ||
        plist_kind_of(version) != PLIST_INTEGER ||
        SEND(int64_t, version, "longLongValue") != ARCHIVE_VERSION) {
        set_cocoa_error(error, NSCoderReadCorruptError, "incomprehensible archive (%@)",
                        cause ? error_detail(cause)
                              : OBJCRT_STRING("it is not a keyed archive of version 100000"));
        return false;
    }
    SYNCHRONIZED(self);
    if (self->archive)
        raise_in((id)self, cmd, NSInvalidArgumentException, "the object is already initialized");
    self->slots = allocate(SEND(NSUInteger, objects, "count"), sizeof(struct slot));
    self->kept = objc_alloc_init(OBJCRT_CLASS(NSMutableArray));
    self->allowance = plist_allowance(SEND(NSUInteger, data, "length"));
    self->archive = objc_retain(archive);
    self->frame.record = top;
    objcrt_items_open(&self->objects, objects);
    return true;
}

static id init_securely(id self, SEL cmd, id data, id *error)
{
    CONSUME_SELF;
    struct unarchiver *unarchiver = (void *)self;
    if (!open_archive(unarchiver, cmd, data, error))
        return nil;
    unarchiver->is_secure = unarchiver->keeps_errors = true;
    return take(&consumed);
}

/* As on Apple, no data gives nil, where bad data raises. */
static id open_or_raise(id self, SEL cmd, id data, id exception_name)
{
    CONSUME_SELF;
    if (data)
        require_family(self, cmd, data, OBJCRT_FAMILY_DATA);
    if (SEND(NSUInteger, data, "length") == 0)
        return nil;
    id error = nil;
    if (!open_archive((struct unarchiver *)self, cmd, data, &error))
        coder_raise(exception_name, error);
    return take(&consumed);
}

static id init_with_data(id self, SEL cmd, id data)
{
    return open_or_raise(self, cmd, data, NSInvalidArchiveOperationException);
}

static void finish(struct unarchiver *self, SEL cmd)
{
    SYNCHRONIZED(self);
    if (self->is_finished)
        return;
    SEND(void, delegate_for(&self->delegate, OBJCRT_SEL("unarchiverWillFinish:")),
         "unarchiverWillFinish:", (id)self);
    self->is_finished = true;
    SEND(void, delegate_for(&self->delegate, OBJCRT_SEL("unarchiverDidFinish:")),
         "unarchiverDidFinish:", (id)self);
}

/* Values. */

static id stored_value(struct unarchiver *self, SEL cmd, id stored_key)
{
    if (self->is_finished)
        raise_in((id)self, cmd, NSInvalidUnarchiveOperationException,
                 "unarchive already finished, cannot decode anything more");
    return self->error ? nil : SEND(id, self->frame.record, "objectForKey:", stored_key);
}

static id value_for(struct unarchiver *self, SEL cmd, id key)
{
    return stored_value(self, cmd, archive_key(key, (id)self, cmd));
}

static BOOL contains_value(struct unarchiver *self, SEL cmd, id key)
{
    SYNCHRONIZED(self);
    return (BOOL)(value_for(self, cmd, key) != nil);
}

/* As on Apple, what was encoded as a scalar is no object. */
static id decode_object(struct unarchiver *self, SEL cmd, id key)
{
    SYNCHRONIZED(self);
    id value = value_for(self, cmd, key);
    return plist_kind_of(value) == PLIST_REFERENCE
               ? objc_retainAutorelease(unarchiver_decode(self, value, key))
               : nil;
}

struct permission {
    struct unarchiver *unarchiver;
    id outer;
};

static void withdraw(const struct permission *permission)
{
    permission->unarchiver->allowed = permission->outer;
}

static id decode_of_classes(struct unarchiver *self, SEL cmd, id classes, id key)
{
    OBJCRT_OWNED id allowed = SEND(id, classes, "copy");
    SYNCHRONIZED(self);
    OBJCRT_CLEANUP(withdraw) struct permission permission = {self, self->allowed};
    self->allowed = allowed;
    return coder_expect_classes((id)self, SEND(id, self, "decodeObjectForKey:", key), allowed, key);
}

static id expect_number(struct unarchiver *self, id value, id key, bool must_be_whole)
{
    enum plist_kind kind = plist_kind_of(value);
    if (!value || kind == PLIST_BOOLEAN || kind == PLIST_INTEGER ||
        (kind == PLIST_REAL && !must_be_whole))
        return value;
    return coder_fail((id)self, "value for key (%@) is not %s", key,
                      must_be_whole ? "an integer number" : "a number");
}

#define DEFINE_DECODER(function, type, getter, must_be_whole)                                      \
    static type function(struct unarchiver *self, SEL cmd, id key)                                 \
    {                                                                                              \
        SYNCHRONIZED(self);                                                                        \
        return SEND(type, expect_number(self, value_for(self, cmd, key), key, must_be_whole),      \
                    getter);                                                                       \
    }

DEFINE_DECODER(decode_bool, BOOL, "boolValue", true)
DEFINE_DECODER(decode_integer, int64_t, "longLongValue", true)
DEFINE_DECODER(decode_double, double, "doubleValue", false)

static const void *decode_bytes(struct unarchiver *self, SEL cmd, id key, NSUInteger *length)
{
    SYNCHRONIZED(self);
    id data = value_for(self, cmd, key);
    if (data && plist_kind_of(data) != PLIST_DATA)
        data = objcrt_equal(NULL_MARK, data)
                   ? nil
                   : coder_fail((id)self, "value for key (%@) is not raw bytes", key);
    if (length)
        *length = SEND(NSUInteger, data, "length");
    return SEND(const void *, data, "bytes");
}

id unarchiver_get_inline(id coder, id key)
{
    if (!is_instance_of(coder, OBJCRT_CLASS(NSKeyedUnarchiver)))
        return nil;
    SYNCHRONIZED(coder);
    struct unarchiver *self = (void *)coder;
    id value = stored_value(self, NULL, key);
    enum plist_kind kind = plist_kind_of(value);
    size_t size = kind == PLIST_ARRAY                          ? SEND(NSUInteger, value, "count")
                  : kind == PLIST_STRING || kind == PLIST_DATA ? SEND(NSUInteger, value, "length")
                                                               : 0;
    if (size > self->allowance)
        return coder_fail(coder, "the records share so much that the objects would be too large");
    self->allowance -= size;
    return value;
}

id unarchiver_get_members(id coder, id key)
{
    SYNCHRONIZED(coder);
    id references = unarchiver_get_inline(coder, key);
    if (plist_kind_of(references) != PLIST_ARRAY)
        return references ? coder_fail(coder, "value for key '%@' is not a list", key) : nil;
    OBJCRT_ITEMS(each, references);
    LIST(members);
    for (size_t i = 0; i < each.count; i++) {
        id member = unarchiver_decode((struct unarchiver *)coder, each.at[i], key);
        if (!member)
            return coder_fail(coder, "a member of '%@' was decoded as nil", key);
        list_add(&members, member);
    }
    return array_from_list(members);
}

/* Values without keys. An object comes with a reference, and text lasts as long as the pool. */

static void read_value(struct unarchiver *self, SEL cmd, const objcrt_encoding *type,
                       void *address);

static void read_c_array(struct unarchiver *self, SEL cmd, const objcrt_encoding *array, id record,
                         char *address)
{
    objcrt_encoding element;
    objcrt_encoding_parse(array->inner.start, &element, NULL);
    ENTER_RECORD(&self->frame, plist_kind_of(record) == PLIST_DICTIONARY ? record : nil);
    if ((uint64_t)decode_integer(self, cmd, OBJCRT_STRING("NS.count")) != array->count)
        coder_fail((id)self, "the array in the archive does not have %zu elements", array->count);
    for (size_t i = 0; i < array->count && !self->error; i++)
        read_value(self, cmd, &element, address + i * element.size);
}

static void *pointer_for_name(struct unarchiver *self, char code, id name, id key)
{
    if (name && !is_instance_of(name, OBJCRT_CLASS(NSString)))
        return coder_fail((id)self, "value for key (%@) is not a string", key);
    return code == '#'   ? (void *)NSClassFromString(name)
           : code == ':' ? (void *)NSSelectorFromString(name)
                         : SEND(void *, name, "UTF8String");
}

static void read_value(struct unarchiver *self, SEL cmd, const objcrt_encoding *type, void *address)
{
    id key = archive_next_unkeyed(&self->frame), value = stored_value(self, cmd, key);
    memset(address, 0, type->size);
    if (!value)
        return;
    if (strchr("cCsSiIlLqQfdB", type->code)) {
        if (expect_number(self, value, key, type->kind != OBJCRT_KIND_FLOAT))
            objcrt_number_read(value, type->code, address);
    } else if (type->kind == OBJCRT_KIND_ARRAY) {
        read_c_array(self, cmd, type, unarchiver_follow(self, value, key), address);
    } else if (type->kind == OBJCRT_KIND_OBJECT) {
        *(id *)address = objc_retain(unarchiver_decode(self, value, key));
    } else if (strchr("#:*", type->code)) {
        *(void **)address =
            pointer_for_name(self, type->code, unarchiver_decode(self, value, key), key);
    } else {
        raise_in((id)self, cmd, NSInvalidArgumentException,
                 "this unarchiver cannot decode values of that type");
    }
}

static void decode_value(struct unarchiver *self, SEL cmd, const char *text, void *address)
{
    SYNCHRONIZED(self);
    objcrt_encoding type;
    coder_parse_type((id)self, cmd, text, &type);
    require_pointer((id)self, cmd, address, "the address");
    read_value(self, cmd, &type, address);
}

static id decode_data(id self, SEL cmd)
{
    id data = SEND(id, self, "decodeObject");
    return !data || is_instance_of(data, OBJCRT_CLASS(NSData))
               ? data
               : coder_fail(self, "the next value is not data");
}

/* Failing. */

static void fail_with_error(struct unarchiver *self, SEL cmd, id error)
{
    require_family((id)self, cmd, error, OBJCRT_FAMILY_ERROR);
    SYNCHRONIZED(self);
    if (!self->keeps_errors)
        coder_raise(NSInvalidUnarchiveOperationException, error);
    if (!self->error)
        self->error = objc_retain(error);
}

static id take_error(struct unarchiver *self, SEL cmd)
{
    SYNCHRONIZED(self);
    return objc_autorelease(take(&self->error));
}

/* Settings. */

#define DEFINE_GETTER(function, type, value)                                                       \
    static type function(struct unarchiver *self, SEL cmd)                                         \
    {                                                                                              \
        SYNCHRONIZED(self);                                                                        \
        return (type)(value);                                                                      \
    }

DEFINE_GETTER(get_error, id, objc_retainAutorelease(self->error))
DEFINE_GETTER(get_allowed, id, objc_retainAutorelease(self->allowed))
DEFINE_GETTER(get_delegate, id, objc_loadWeak(&self->delegate))
DEFINE_GETTER(requires_secure, BOOL, self->is_secure)
DEFINE_GETTER(get_policy, NSInteger, self->keeps_errors)

static void set_delegate(struct unarchiver *self, SEL cmd, id delegate)
{
    objc_storeWeak(&self->delegate, delegate);
}

static void set_secure(struct unarchiver *self, SEL cmd, BOOL is_secure)
{
    SYNCHRONIZED(self);
    self->is_secure = is_secure;
}

static void set_policy(struct unarchiver *self, SEL cmd, NSInteger policy)
{
    SYNCHRONIZED(self);
    self->keeps_errors = policy;
}

/* Keyed archives do not record versions. */
static NSInteger version_for_name(id self, SEL cmd, id name)
{
    return NSNotFound;
}

/* These three serve the class and its instances. */

static id *class_names_of(id self)
{
    return object_isClass(self) ? &global_class_names : &((struct unarchiver *)self)->class_names;
}

static Class class_for_name(id self, SEL cmd, id name)
{
    return NSClassFromString(renaming_get(class_names_of(self), name));
}

static void set_class_for_name(id self, SEL cmd, Class cls, id name)
{
    renaming_set(class_names_of(self), name, NSStringFromClass(cls), self, cmd);
}

/* Whole archives. */

struct request {
    enum { ANY_ROOT, ROOT_OF_CLASSES, ROOT_ARRAY, ROOT_DICTIONARY } kind;
    id classes, key_classes;
    id unarchiver, root;
};

static void decode_root(void *context)
{
    struct request *request = context;
    id coder = request->unarchiver, key = NSKeyedArchiveRootObjectKey;
    set_secure((struct unarchiver *)coder, NULL, (BOOL)(request->kind != ANY_ROOT));
    request->root =
        request->kind == ROOT_ARRAY
            ? SEND(id, coder, "decodeArrayOfObjectsOfClasses:forKey:", request->classes, key)
        : request->kind == ROOT_DICTIONARY
            ? SEND(id, coder, "decodeDictionaryWithKeysOfClasses:objectsOfClasses:forKey:",
                   request->key_classes, request->classes, key)
            : SEND(id, coder, "decodeObjectOfClasses:forKey:", request->classes, key);
}

static id unarchive(Class cls, id data, struct request request, id *error)
{
    OBJCRT_OWNED id unarchiver =
        SEND(id, objc_alloc(cls), "initForReadingFromData:error:", data, error);
    request.unarchiver = unarchiver;
    return unarchiver
               ? coder_decode_top_level(unarchiver, decode_root, &request, &request.root, error)
               : nil;
}

static id unarchive_any(Class cls, SEL cmd, id data, id *error)
{
    return unarchive(cls, data, (struct request){.kind = ANY_ROOT}, error);
}

#define DEFINE_UNARCHIVERS(name, root_kind)                                                        \
    static id name##_of_classes(Class cls, SEL cmd, id classes, id data, id *error)                \
    {                                                                                              \
        return unarchive(cls, data, (struct request){.kind = (root_kind), .classes = classes},     \
                         error);                                                                   \
    }                                                                                              \
    static id name##_of_class(Class cls, SEL cmd, Class wanted, id data, id *error)                \
    {                                                                                              \
        return name##_of_classes(cls, cmd, set_of_class(wanted), data, error);                     \
    }

DEFINE_UNARCHIVERS(object, ROOT_OF_CLASSES)
DEFINE_UNARCHIVERS(array, ROOT_ARRAY)

static id dictionary_of_classes(Class cls, SEL cmd, id key_classes, id classes, id data, id *error)
{
    return unarchive(
        cls, data,
        (struct request){.kind = ROOT_DICTIONARY, .classes = classes, .key_classes = key_classes},
        error);
}

static id dictionary_of_class(Class cls, SEL cmd, Class key_class, Class wanted, id data, id *error)
{
    return dictionary_of_classes(cls, cmd, set_of_class(key_class), set_of_class(wanted), data,
                                 error);
}

static id root_of(id new_unarchiver)
{
    OBJCRT_OWNED id unarchiver = new_unarchiver;
    id root = SEND(id, unarchiver, "decodeObjectForKey:", NSKeyedArchiveRootObjectKey);
    SEND(void, unarchiver, "finishDecoding");
    return root;
}

static id unarchive_data(Class cls, SEL cmd, id data)
{
    return root_of(SEND(id, objc_alloc(cls), "initForReadingWithData:", data));
}

static id unarchive_file(Class cls, SEL cmd, id path)
{
    id data = file_read(path);
    return root_of(open_or_raise(objc_alloc(cls), cmd, data, NSInvalidArgumentException));
}

OBJCRT_DEFINE_CLASS(NSKeyedUnarchiver, NSCoder, sizeof(struct unarchiver),
    (.methods = OBJCRT_METHODS(
         METHOD("initForReadingFromData:error:", "@@:@^@", init_securely, .out = ARG(3)),
         METHOD("initForReadingWithData:", "@@:@", init_with_data),
         METHOD("finishDecoding", "v@:", finish),
         METHOD("allowsKeyedCoding", "c@:", method_yes, .leaf = true),
         METHOD("requiresSecureCoding", "c@:", requires_secure),
         METHOD("setRequiresSecureCoding:", "v@:c", set_secure),
         METHOD("decodingFailurePolicy", "q@:", get_policy),
         METHOD("setDecodingFailurePolicy:", "v@:q", set_policy),
         METHOD("delegate", "@@:", get_delegate),
         METHOD("setDelegate:", "v@:@", set_delegate),
         METHOD("allowedClasses", "@@:", get_allowed),
         METHOD("error", "@@:", get_error),
         METHOD("_takeError", "@@:", take_error),
         METHOD("failWithError:", "v@:@", fail_with_error),
         METHOD("classForClassName:", "#@:@", class_for_name),
         METHOD("setClass:forClassName:", "v@:#@", set_class_for_name),
         METHOD("versionForClassName:", "q@:@", version_for_name, .leaf = true),
         METHOD("containsValueForKey:", "c@:@", contains_value),
         METHOD("decodeObjectForKey:", "@@:@", decode_object),
         METHOD("decodeObjectOfClasses:forKey:", "@@:@@", decode_of_classes),
         METHOD("decodeBoolForKey:", "c@:@", decode_bool),
         METHOD("decodeInt64ForKey:", "q@:@", decode_integer),
         METHOD("decodeDoubleForKey:", "d@:@", decode_double),
         METHOD("decodeBytesForKey:returnedLength:", "r^C@:@^Q", decode_bytes, .out = ARG(3)),
         METHOD("decodeValueOfObjCType:at:", "v@:r*^v", decode_value, .buffer = {3, ENCODING_IN(2)}),
         METHOD("decodeDataObject", "@@:", decode_data),
         METHOD("dealloc", "v@:", unarchiver_destroy)),
     .properties = OBJCRT_PROPERTIES(
         {"requiresSecureCoding", "Tc"},
         {"decodingFailurePolicy", "Tq"},
         {"delegate", "T@,W"})),
    (.methods = OBJCRT_METHODS(
         METHOD("unarchivedObjectOfClass:fromData:error:", "@@:#@^@", object_of_class, .out = ARG(4)),
         METHOD("unarchivedObjectOfClasses:fromData:error:", "@@:@@^@", object_of_classes, .out = ARG(4)),
         METHOD("unarchivedArrayOfObjectsOfClass:fromData:error:", "@@:#@^@", array_of_class, .out = ARG(4)),
         METHOD("unarchivedArrayOfObjectsOfClasses:fromData:error:", "@@:@@^@", array_of_classes, .out = ARG(4)),
         METHOD("unarchivedDictionaryWithKeysOfClass:objectsOfClass:fromData:error:", "@@:##@^@", dictionary_of_class, .out = ARG(5)),
         METHOD("unarchivedDictionaryWithKeysOfClasses:objectsOfClasses:fromData:error:", "@@:@@@^@", dictionary_of_classes, .out = ARG(5)),
         METHOD("unarchiveObjectWithData:", "@@:@", unarchive_data),
         METHOD("unarchiveObjectWithFile:", "@@:@", unarchive_file),
         METHOD("unarchiveTopLevelObjectWithData:error:", "@@:@^@", unarchive_any, .out = ARG(3)),
         METHOD("classForClassName:", "#@:@", class_for_name),
         METHOD("setClass:forClassName:", "v@:#@", set_class_for_name))));
