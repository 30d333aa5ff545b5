/* fork.h: keeps the runtime usable in the child of a fork, by holding every lock across it. */
#ifndef RUNTIME_FORK_H
#define RUNTIME_FORK_H

#include "runtime/threads/lock.h"

/* Those that a fork holds, in lock order. */
void for_each_lock(void (*action)(objcrt_lock *));

void fork_install_handlers(void);

#endif
