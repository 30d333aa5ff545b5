/* paths.c: key paths. Each object takes the first key and hands the rest to what it finds there, so
 * that any class along the way can override the method. */
#include "coding.h"
#include <string.h>

void split_path_open(struct split_path *split, id path, SEL cmd)
{
    require_stack("a key path");
    /* Only literals are interned, since paths into dictionaries may be made from data. */
    if (object_getClass(path) == OBJCRT_CLASS(NSConstantString)) {
        const struct key *key = key_for(path, cmd);
        *split = (struct split_path){key_string(key->head), key->rest ? key_string(key->rest) : nil,
                                     key->string.bytes[0] == '@'};
        return;
    }
    OBJCRT_CLEANUP(objcrt_utf8_close) objcrt_utf8 text = {0};
    key_open(&text, path, cmd);
    size_t head_length = strcspn(text.bytes, ".");
    split->is_operator = text.bytes[0] == '@';
    split->head = objcrt_string_new(text.bytes, head_length);
    if (head_length < text.length)
        split->rest =
            objcrt_string_new(text.bytes + head_length + 1, text.length - head_length - 1);
}

void split_path_close(struct split_path *split)
{
    objc_release(split->head);
    objc_release(split->rest);
}

/* A getter further along may take this value out of its owner, and a host must survive that. */
static inline id first_value(id self, const struct split_path *path)
{
    id value = SEND(id, self, "valueForKey:", path->head);
    return path->rest != nil ? keep_while_in_use(value) : value;
}

id object_value_for_split_path(id self, const struct split_path *path)
{
    id value = first_value(self, path);
    return path->rest != nil ? SEND(id, value, "valueForKeyPath:", path->rest) : value;
}

static id object_value_for_key_path(id self, SEL cmd, id string)
{
    SPLIT_PATH(path, string, cmd);
    return object_value_for_split_path(self, &path);
}

static void object_set_value_for_key_path(id self, SEL cmd, id value, id string)
{
    SPLIT_PATH(path, string, cmd);
    if (path.rest == nil) {
        SEND(void, self, "setValue:forKey:", value, path.head);
        return;
    }
    OBJCRT_OWNED id next = objc_retain(first_value(self, &path));
    SEND(void, next, "setValue:forKeyPath:", value, path.rest);
}

static BOOL object_validate_for_key_path(id self, SEL cmd, id *value, id string, id *error)
{
    SPLIT_PATH(path, string, cmd);
    if (path.rest == nil)
        return SEND(BOOL, self, "validateValue:forKey:error:", value, path.head, error);
    id next = first_value(self, &path);
    return next == nil ||
           SEND(BOOL, next, "validateValue:forKeyPath:error:", value, path.rest, error);
}

#define DEFINE_PROXY_GETTER(function, Kind)                                                        \
    static id function(id self, SEL cmd, id string)                                                \
    {                                                                                              \
        SPLIT_PATH(path, string, cmd);                                                             \
        return path.rest == nil ? SEND(id, self, "mutable" #Kind "ValueForKey:", path.head)        \
                                : SEND(id, first_value(self, &path),                               \
                                       "mutable" #Kind "ValueForKeyPath:", path.rest);             \
    }

DEFINE_PROXY_GETTER(object_mutable_array_for_key_path, Array)
DEFINE_PROXY_GETTER(object_mutable_ordered_set_for_key_path, OrderedSet)
DEFINE_PROXY_GETTER(object_mutable_set_for_key_path, Set)

OBJCRT_DEFINE_CATEGORY(NSObject, NSKeyPaths,
    .methods = OBJCRT_METHODS(
        METHOD("valueForKeyPath:", "@@:@", object_value_for_key_path),
        METHOD("setValue:forKeyPath:", "v@:@@", object_set_value_for_key_path),
        METHOD("validateValue:forKeyPath:error:", "c@:N^@@o^@", object_validate_for_key_path, .out = ARG(2) | ARG(4)),
        METHOD("mutableArrayValueForKeyPath:", "@@:@", object_mutable_array_for_key_path),
        METHOD("mutableOrderedSetValueForKeyPath:", "@@:@", object_mutable_ordered_set_for_key_path),
        METHOD("mutableSetValueForKeyPath:", "@@:@", object_mutable_set_for_key_path)));
