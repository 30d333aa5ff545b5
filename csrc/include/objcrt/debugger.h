/* debugger.h: what the extensions for gdb and lldb call in a stopped process.
 *
 * A debugger writes a request, calls objcrt_debugger_answer on one thread, and reads the reply.
 * Only a debugger may use any of this, since nothing here takes a lock. Both ends ship together, so
 * the requests are not a stable interface. */
#ifndef OBJCRT_DEBUGGER_H
#define OBJCRT_DEBUGGER_H

#include <objcrt/base.h>

/* The request's name and then its arguments, each followed by a NUL. An empty word ends them, so
 * each word starts with a space that is no part of it. */
enum { OBJCRT_DEBUGGER_REQUEST_SIZE = 1 << 16 };
OBJCRT_EXPORT char objcrt_debugger_request[OBJCRT_DEBUGGER_REQUEST_SIZE];

/* Lines of JSON, each a flat list. It lasts until the next request. */
typedef struct {
    char *text;
    size_t length;
} objcrt_debugger_reply;

OBJCRT_EXPORT const objcrt_debugger_reply *objcrt_debugger_answer(void);

/* The name of one of the runtime's locks that the calling thread holds, or null. */
OBJCRT_EXPORT const char *objcrt_debugger_held_lock(void);

/* The process may be stopped in the middle of a weak store or a lookup. While every other thread
 * stays stopped, these make the runtime's locks seem free to code that only reads, and then give
 * them back to their owners. The second does nothing unless the first came before it. */
OBJCRT_EXPORT void objcrt_debugger_lift_locks(void);
OBJCRT_EXPORT void objcrt_debugger_restore_locks(void);

#endif
