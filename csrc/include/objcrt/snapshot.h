/* snapshot.h: copies of the runtime's structures, for showing them.
 *
 * Taking one sends no message and changes no count, cache or class. It is made under the locks that
 * guard its subject, as a flat list of items that needs no lock to read and points at nothing in
 * the runtime. Start from all zeros, call one function to fill it, and end with
 * objcrt_snapshot_clear. The names of records and fields are those of pyobjrt.inspect. */
#ifndef OBJCRT_SNAPSHOT_H
#define OBJCRT_SNAPSHOT_H

#include <objc/hashtable2.h>
#include <objc/maptable.h>
#include <objcrt/base.h>

typedef enum {
    OBJCRT_ITEM_NOTHING,
    OBJCRT_ITEM_FLAG,
    OBJCRT_ITEM_NUMBER,
    OBJCRT_ITEM_TEXT,
    OBJCRT_ITEM_FUNCTION, /* an IMP in `number`, for the reader to find a name for */
    OBJCRT_ITEM_LIST,     /* its members follow, up to the matching END */
    OBJCRT_ITEM_RECORD,   /* likewise its fields; `text` names its type */
    OBJCRT_ITEM_END,
} objcrt_item_kind;

typedef struct {
    objcrt_item_kind kind;
    const char *field; /* static; it means nothing outside a record */
    uint64_t number;
    char *text;
} objcrt_item;

typedef struct {
    objcrt_item *items;
    size_t count, capacity;
} objcrt_snapshot;

OBJCRT_EXPORT void objcrt_snapshot_clear(objcrt_snapshot *snapshot);

/* These two find a class without realizing it or asking a hook. */
OBJCRT_EXPORT Class objcrt_peek_class_named(const char *name);
OBJCRT_EXPORT Class objcrt_peek_class_of(id object);

/* For a live object that is not nil. Where the subject does not exist (the isa of a tagged pointer,
 * say), the snapshot is one NOTHING. */
OBJCRT_EXPORT void objcrt_snapshot_isa(objcrt_snapshot *out, id object);
OBJCRT_EXPORT void objcrt_snapshot_tagged(objcrt_snapshot *out, id object);
OBJCRT_EXPORT void objcrt_snapshot_weak_entry(objcrt_snapshot *out, id object);
OBJCRT_EXPORT void objcrt_snapshot_associations(objcrt_snapshot *out, id object);

/* Any address is safe, short of a stack block whose scope has ended. */
OBJCRT_EXPORT void objcrt_snapshot_block(objcrt_snapshot *out, id object);

/* The class of the object at an address, if it is known to be alive, and its value if it is a
 * built-in string or number; or the class or selector there. Any address is safe. Hold no lock. */
OBJCRT_EXPORT void objcrt_snapshot_label(objcrt_snapshot *out, const void *address);

/* With nil, only the stripes. */
OBJCRT_EXPORT void objcrt_snapshot_side_table(objcrt_snapshot *out, id object);

/* The whole weak table of one side table. The stripe is taken modulo their number. */
OBJCRT_EXPORT void objcrt_snapshot_weak_table(objcrt_snapshot *out, size_t stripe);

/* The table of selectors, with those whose names start with the prefix. */
OBJCRT_EXPORT void objcrt_snapshot_selectors(objcrt_snapshot *out, const char *prefix);

/* The sections of the image that holds an address, or that defines a class. */
OBJCRT_EXPORT void objcrt_snapshot_image_at(objcrt_snapshot *out, const void *address);
OBJCRT_EXPORT void objcrt_snapshot_image(objcrt_snapshot *out, Class cls);

/* The calling thread's. */
OBJCRT_EXPORT void objcrt_snapshot_pool(objcrt_snapshot *out);

/* For a class or metaclass, realized or not. `instance` is one of it, or nil. */
OBJCRT_EXPORT void objcrt_snapshot_cache(objcrt_snapshot *out, Class cls);
OBJCRT_EXPORT void objcrt_snapshot_class_data(objcrt_snapshot *out, Class cls);
OBJCRT_EXPORT void objcrt_snapshot_header(objcrt_snapshot *out, Class cls);
OBJCRT_EXPORT void objcrt_snapshot_hierarchy(objcrt_snapshot *out, Class cls, id instance);
OBJCRT_EXPORT void objcrt_snapshot_layout(objcrt_snapshot *out, Class cls, id instance);
OBJCRT_EXPORT void objcrt_snapshot_methods(objcrt_snapshot *out, Class cls, bool inherited);

/* A list of the protocol and all that it adopts, each once and after those that it adopts. */
OBJCRT_EXPORT void objcrt_snapshot_protocols(objcrt_snapshot *out, Protocol *protocol);

/* The caller keeps the table from changing. A hash table lists each member of a bucket in turn. */
OBJCRT_EXPORT void objcrt_snapshot_hash_table(objcrt_snapshot *out, const NXHashTable *table);
OBJCRT_EXPORT void objcrt_snapshot_map_table(objcrt_snapshot *out, const NXMapTable *table);

#endif
