/* callbacks.h: the blocks and stand-ins that the fuzzer passes.
 *
 * Neither holds any object, so neither can be part of a cycle. When one is called, it uses its
 * arguments as ARC code would, and gives a fresh result. The first time that happens on the main
 * thread, it may also keep an argument and run its operation's body. In code, block N is written as
 * the byte 3, N, and the byte 2. */
#ifndef FUZZER_CALLBACKS_H
#define FUZZER_CALLBACKS_H

#include "fuzzer/values.h"

bool make_block(struct statement *statement, struct recipe *recipe, struct site site, id *value);
bool make_stand_in(struct statement *statement, struct recipe *recipe, struct site site, id *value);

/* A block on the stack is dead once its statement has ended. */
void block_leave_scope(struct our_block *block);

/* Callbacks of earlier programs do nothing from here on. */
void callbacks_forget(void);

#endif
