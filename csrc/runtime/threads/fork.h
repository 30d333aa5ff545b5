/* fork.h: keeps the runtime usable in the child of a fork, by holding every lock across it. */
#ifndef RUNTIME_FORK_H
#define RUNTIME_FORK_H

void fork_install_handlers(void);

#endif
