/* object_lock.h: keeps a fork from catching another thread half way through changing an object.
 *
 * Objects' locks are too many to be taken before a fork, so each thread counts those that it holds.
 * The thread that forks closes a gate, and waits for every other count to be zero. A thread raises
 * its count before it reads the gate, so one of the two always sees the other. A lock
 * that is held by a reservation counts too.
 *
 * Both waits are bounded, because a custom retain runs under such a lock and may wait for anything.
 * The child then takes the lock over; a retain may throw, so the object is whole at that point. */
#ifndef RUNTIME_OBJECT_LOCK_H
#define RUNTIME_OBJECT_LOCK_H

#include <objcrt/lock.h>

/* These nest. */
void object_locks_close_gate(void);
void object_locks_open_gate(void);
void object_locks_open_gate_in_child(void);

void object_locks_end_thread(void);

/* Whether the calling thread holds any. */
bool object_locks_are_held(void);

/* Whether some thread holds this one by a reservation. */
bool object_lock_is_entered(const objcrt_lock *lock);

#endif
