/* instances.h: finding live objects, and keeping dead ones as zombies.
 *
 * The registry covers what class_createInstance, +alloc, object_copy and _Block_copy made while it
 * was on. It costs a few nanoseconds per object and a byte per 16 bytes of heap. */
#ifndef OBJCRT_INSTANCES_H
#define OBJCRT_INSTANCES_H

#include <objcrt/base.h>

/* Once on, the registry stays on. */
OBJCRT_EXPORT void objcrt_track_instances(void);

/* One function may hear of each object that enters or leaves the registry. It keeps to the rules of
 * a probe's listener, but unlike one it does not slow sends. */
OBJCRT_EXPORT void objcrt_set_registry_hook(void (*hook)(id object, bool has_entered));

/* Whether a registered object that has not been freed starts here. Any address is safe. */
OBJCRT_EXPORT bool objcrt_instance_is_live(const void *address);

/* Each object is marked with the generation that was current at its birth; the first is 1. */
enum { OBJCRT_MAX_GENERATION = 127 };
OBJCRT_EXPORT void objcrt_set_generation(unsigned generation);

/* Calls `visit` for each registered object of that generation or a later one, dying ones included.
 * Meanwhile its memory cannot be freed, so the visitor may read it or call _objc_rootTryRetain,
 * but must not release anything or run a user's code. */
OBJCRT_EXPORT void objcrt_each_instance(unsigned generation,
                                        void (*visit)(id object, void *context), void *context);

/* The same for one address, which may hold anything. Returns whether an object was there. */
OBJCRT_EXPORT bool objcrt_visit_instance(const void *address,
                                         void (*visit)(id object, void *context), void *context);

/* The generation of an object that is being visited. */
OBJCRT_EXPORT unsigned objcrt_instance_generation(id object);

/* Moves each object of this generation or a later one back by one. It must not be the first. */
OBJCRT_EXPORT void objcrt_remove_generation(unsigned generation);

/* While on, dead objects keep their memory and any message to one is an OBJCRT_FAULT_ZOMBIE.
 * NSZombieEnabled=YES in the environment turns it on at start. */
OBJCRT_EXPORT void objcrt_set_zombies(bool enabled);

/* Whether they were on at start and have never been off, so that every dead object is a zombie. */
OBJCRT_EXPORT bool objcrt_started_with_zombies(void);

/* Memory that may be given to free(), from a per-thread cache. It is not zeroed. */
OBJCRT_EXPORT void *objcrt_malloc(size_t size) __attribute__((malloc, returns_nonnull));
OBJCRT_EXPORT void objcrt_free(void *block);

/* As _Block_copy, for a block that is not null and that another thread will soon release. The copy
 * may share its malloc block with others. */
OBJCRT_EXPORT void *objcrt_block_copy_for_queue(const void *block);

/* For a malloc block of which `usable` bytes may be used: the size that Darwin's malloc would have
 * given it if it holds an instance, and otherwise `usable`. It takes no lock and realizes nothing.
 */
OBJCRT_EXPORT size_t objcrt_darwin_block_size(const void *block, size_t usable);

#endif
