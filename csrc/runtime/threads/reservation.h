/* reservation.h: lets the thread that keeps using an object's lock skip its atomic instruction.
 *
 * Once in a few thousand releases, a thread leaves the lock reserved: its owner is then the
 * thread's number with OBJCRT_LOCK_RESERVED. To hold it, that thread notes the lock as `entered`,
 * and reads the owner again (objcrt/object_lock.h). Any other thread first makes itself the owner,
 * has the kernel put a barrier in every thread, and then reads `entered`. So one always sees the
 * other.
 *
 * That barrier costs microseconds. But an object that no thread keeps using is seldom reserved, and
 * there is never more than one barrier for each reservation that is not held. */
#ifndef RUNTIME_RESERVATION_H
#define RUNTIME_RESERVATION_H

#include <objcrt/object_lock.h>

/* Releases a lock that the caller owns, by reserving it. If it gives false, nothing has changed. */
bool reservation_make(objcrt_lock *lock);

/* Acquires a lock whose owner was read as `reserved`, unless that has changed or it is held. */
bool reservation_take(objcrt_lock *lock, uint32_t reserved);

/* Afterwards, the caller sees each thread's `entered`, or that thread sees the caller's stores. */
void reservations_synchronize(void);

#endif
