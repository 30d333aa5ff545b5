/* objc-sync.h: the recursive lock per object that @synchronized uses. Locking nil does nothing. */
#ifndef OBJC_OBJC_SYNC_H
#define OBJC_OBJC_SYNC_H

#include <objc/objc.h>

OBJC_HEADER_BEGIN

enum { OBJC_SYNC_SUCCESS = 0, OBJC_SYNC_NOT_OWNING_THREAD_ERROR = -1 };

OBJC_EXPORT int objc_sync_enter(id object);
OBJC_EXPORT int objc_sync_exit(id object);

OBJC_HEADER_END

#endif
