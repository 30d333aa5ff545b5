/* snapshot.h: how the snapshot_ files write items. None of this takes a lock. */
#ifndef RUNTIME_SNAPSHOT_H
#define RUNTIME_SNAPSHOT_H

#include "runtime/memory/isa.h"
#include "runtime/platform/platform.h"
#include <objcrt/snapshot.h>

void put_item(objcrt_snapshot *out, objcrt_item_kind kind, const char *field, uint64_t number,
              const char *text);

/* These write to the `out` that is in scope. Null text is NOTHING. */
#define PUT_NOTHING(field) put_item(out, OBJCRT_ITEM_NOTHING, field, 0, NULL)
#define PUT_FLAG(field, flag) put_item(out, OBJCRT_ITEM_FLAG, field, (flag) != 0, NULL)
#define PUT_NUMBER(field, number) put_item(out, OBJCRT_ITEM_NUMBER, field, (uint64_t)(number), NULL)
#define PUT_TEXT(field, text) put_item(out, OBJCRT_ITEM_TEXT, field, 0, (const char *)(text))
#define BEGIN_LIST(field) put_item(out, OBJCRT_ITEM_LIST, field, 0, NULL)
#define BEGIN_RECORD(field, type) put_item(out, OBJCRT_ITEM_RECORD, field, 0, type)
#define END() put_item(out, OBJCRT_ITEM_END, NULL, 0, NULL)

/* A list of the names of the bits that are set. The table ends with a null name. */
struct bit_name {
    uint64_t bit;
    const char *name;
};
void put_bit_names(objcrt_snapshot *out, const char *field, uint64_t bits,
                   const struct bit_name *names);

/* The first of these bytes, as hexadecimal text. */
void put_contents(objcrt_snapshot *out, const void *bytes, size_t size);

/* The class name of what a reference points to; null for nil. One that owns nothing may dangle, and
 * gets a name only if its object is known to be alive. */
const char *referent_class_name(id object, bool is_owned);

#endif
