/* objects.h: the accesses that the runtime and Foundation make on the program's behalf. */
#ifndef EXPLORER_OBJECTS_H
#define EXPLORER_OBJECTS_H

#include "scheduler/takeover.h"

/* For the functions that store to a strong variable without a lock, and for munmap. */
extern const struct stand_in object_stand_ins[];

void objects_on_event(struct player *self, const objcrt_event *event);
void objects_note_free(struct player *self, const void *object, Class cls);
void describe_event(const objcrt_event *event, char *text, size_t size);

#endif
