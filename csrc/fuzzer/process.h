/* process.h: the fuzzing process, and what it tells Python.
 *
 * The fuzzer is the `main` of a program that is built for the explorer, so the explorer's server
 * forks it, schedules its threads, and tells of its races, deadlocks and crashes. One process
 * either replays one program or searches for a while. As in the explorer, nothing takes a lock, but
 * any send, retain or release may hand the turn to another thread. */
#ifndef FUZZER_PROCESS_H
#define FUZZER_PROCESS_H

#include "fuzzer/program.h"

/* Zeroed, and never null. */
void *allocate(size_t size) __attribute__((returns_nonnull));

void process_end(enum status status) __attribute__((noreturn));

/* Sends an event: "note", the kind, two numbers, and the text in one field or more. Only a replay
 * sends any. pyobjrt/fuzzing/worker.py lists the kinds. */
void note(const char *kind, long first, long second, const char *text);

/* Guards the corpus. The lock dies with its holder. */
void commons_lock(void);
void commons_unlock(void);

/* limits.c. A program that takes too long or asks for too much memory ends the process. */
void limits_prepare(void);
void limits_begin(void);

/* sandbox.c. From here on this process and its children can change no file, open no socket and
 * signal no other program. Returns false if the kernel cannot do that. */
bool sandbox_enter(void);

#endif
