#include "interned.h"

#include <objcrt/table.h>

/* Gives the node with that text, or else null and the empty link where it belongs. */
static struct interned *find(struct interned ***link, objcrt_span text, uint64_t hash)
{
    for (uint64_t path = hash;; path <<= INTERNED_FAN_OUT_BITS) {
        struct interned *node = __atomic_load_n(*link, __ATOMIC_ACQUIRE);
        if (node == NULL || (node->hash == hash && node->length == text.length &&
                             memcmp(node->text, text.start, text.length) == 0))
            return node;
        *link = &node->children[path >> (64 - INTERNED_FAN_OUT_BITS)];
    }
}

static void *insert(struct interned **root, struct interned *fresh)
{
    for (;;) {
        struct interned **link = root;
        struct interned *rival =
            find(&link, (objcrt_span){fresh->text, fresh->length}, fresh->hash);
        if (rival != NULL) {
            free(fresh->value);
            free(fresh);
            return rival->value;
        }
        if (__atomic_compare_exchange_n(link, &rival, fresh, false, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
            return fresh->value;
    }
}

void *interned_get(struct interned **root, objcrt_span text, interned_maker make, void *context)
{
    uint64_t hash = objcrt_hash_text(text.start, text.length);
    struct interned **link = root;
    struct interned *node = find(&link, text, hash);
    if (objcrt_likely(node != NULL))
        return node->value;
    if (make == NULL)
        return NULL;

    node = zeroed_alloc(sizeof *node + text.length + 1);
    node->hash = hash;
    node->length = text.length;
    memcpy(node->text, text.start, text.length);
    node->value = make(node->text, context);
    if (node->value != NULL)
        return insert(root, node);
    free(node);
    return NULL;
}
