/* coding.h: NSObject's key-value coding, for the classes that override it. */
#ifndef FOUNDATION_CODING_H
#define FOUNDATION_CODING_H

#include "accessor.h"
#include "calling/hosted.h"

id object_value_for_key(id self, SEL cmd, id key);
void object_set_value_for_key(id self, SEL cmd, id value, id key);

/* Sets a value as -setValue:forKey: would, but so that observers are not told. */
void accessor_set_quietly(const struct accessor *accessor, id object, id value);

/* A key path cut at its first dot. The strings are owned; `rest` is nil if there is no dot. */
struct split_path {
    id head, rest;
    bool is_operator; /* the head starts with @ */
};

void split_path_open(struct split_path *split, id path, SEL cmd);
void split_path_close(struct split_path *split);

#define SPLIT_PATH(name, path, cmd)                                                                \
    OBJCRT_CLEANUP(split_path_close) struct split_path name = {0};                                 \
    split_path_open(&name, (path), (cmd))

id object_value_for_split_path(id self, const struct split_path *path);

/* -valueForKeyPath: of arrays and sets, which understands the collection operators. */
id collection_value_for_key_path(id self, SEL cmd, id path);

/* A value as a collection or a change can hold it. */
static inline id null_for_nil(id value)
{
    return nil_if_dying(value) != nil ? value : objcrt_null();
}

#endif
