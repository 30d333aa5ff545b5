/* ivars.h: instance variables and their layouts.
 *
 * A layout is a string of bytes, each giving words to skip (high nibble) and then words to count
 * (low nibble), from the first whole word of the class's own ivars. Ivars and layouts are fixed
 * once a class is registered, and are read with no lock. */
#ifndef RUNTIME_IVARS_H
#define RUNTIME_IVARS_H

#include "runtime/classes/class.h"

enum { NIBBLE_MAX = 15 };

struct layout_cursor {
    const uint8_t *next;
    size_t offset; /* of the word that was last counted */
    unsigned left; /* words still to count in this run */
};

static inline struct layout_cursor layout_begin(Class cls, const uint8_t *layout)
{
    size_t start = round_up(class_ro(cls)->instance_start, sizeof(id));
    return (struct layout_cursor){layout, start - sizeof(id), 0};
}

static inline bool layout_advance(struct layout_cursor *cursor)
{
    for (; cursor->left == 0; cursor->next++) {
        if (cursor->next == NULL || *cursor->next == 0)
            return false;
        cursor->offset += (*cursor->next >> 4) * sizeof(id);
        cursor->left = *cursor->next & NIBBLE_MAX;
    }
    cursor->left--;
    cursor->offset += sizeof(id);
    return true;
}

#define FOR_EACH_WORD(word, cls, layout)                                                           \
    for (struct layout_cursor word = layout_begin(cls, class_ro(cls)->layout);                     \
         layout_advance(&word);)

static inline id *word_of(id object, size_t offset)
{
    return (id *)((char *)object + offset);
}

static inline bool has_exact_layouts(Class cls)
{
    return class_ro(cls)->flags & (OBJCRT_RO_IS_ARC | OBJCRT_RO_HAS_WEAK_WITHOUT_ARC);
}

/* ivars.c */

Ivar class_own_ivar_locked(Class cls, const char *name);
bool class_may_change_layout(Class cls);

/* For an allocated class that is being disposed of. Call with no lock held. */
void ivars_free(struct objcrt_class_ro *ro);

/* Moves a class's ivars up, if its superclass has grown since it was compiled. It must never have
 * had an instance or a realized subclass. */
void ivars_slide_locked(Class cls, uint32_t superclass_size);

/* layouts.c */

/* After a bitwise copy: retains the strong ivars and registers the weak ones. */
void ivars_fix_up_copy(id copy, id original);

/* For a class with RW_MANAGES_IVARS. */
void ivars_destroy_managed(id object, Class cls);

/* Whether the object has no destructor to run, and its managed ivars hold nothing. */
bool ivars_need_no_destruction(id object, Class cls);

#endif
