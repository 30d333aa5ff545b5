/* image.h: the images that have been read.
 *
 * The list only grows, under load_lock and runtime_lock, and an image never changes once it is in
 * it. So it is walked with no lock. Images are pinned, since the runtime points into them. */
#ifndef RUNTIME_IMAGE_H
#define RUNTIME_IMAGE_H

#include "runtime/classes/class.h"

struct image {
    struct objcrt_image_record record;
    const char *path;
    struct image *next; /* the one that was read after it */
};

extern struct image *first_image;

#define FOR_EACH_IMAGE(each)                                                                       \
    for (struct image *each = load_acquire(&first_image); each; each = load_acquire(&each->next))

/* The place of each pointer in one of an image's sections. */
#define FOR_EACH_IN_SECTION(type, place, image, section)                                           \
    for (type *place = (type *)(image)->record.section.start;                                      \
         place < (type *)(image)->record.section.stop; place++)

/* Null if no such image has been read. */
struct image *image_with_header(const void *header);

/* Points every image's class references at where their classes now are. */
void images_remap_references_locked(void);

/* Changes an ivar's offset variable. On ELF, one that the compiler took for a constant is in
 * read-only memory, where on Mach-O it can be written. */
void image_store_offset(int32_t *variable, int32_t offset);

/* Sets the runtime up. The first image to be announced is the runtime's own, and does this. */
void runtime_start(void);

#endif
