/* instances.h: the registry of live objects.
 *
 * It is a sparse map with one byte for every 16 bytes of address space: zero, or the generation of
 * the object that starts there. It has no lock. Nodes are added by compare-and-swap and never
 * freed. A visitor sets the byte's top bit, and a dying object waits for that to clear. */
#ifndef RUNTIME_INSTANCES_H
#define RUNTIME_INSTANCES_H

#include <objcrt/instances.h>

void instance_register(id object);
void instance_unregister(id object);
void instance_note_class_change(id object, Class old, Class new);
void instances_recover_from_fork(void);

#endif
