/* CFRunLoop.h: running and stopping a run loop from C. A CFRunLoopRef is the NSRunLoop itself. */
#ifndef COREFOUNDATION_CFRUNLOOP_H
#define COREFOUNDATION_CFRUNLOOP_H

#include <objcrt/base.h>

typedef struct __CFRunLoop *CFRunLoopRef;
typedef const struct __CFString *CFRunLoopMode;

typedef enum {
    kCFRunLoopRunFinished = 1,
    kCFRunLoopRunStopped,
    kCFRunLoopRunTimedOut,
    kCFRunLoopRunHandledSource,
} CFRunLoopRunResult;

OBJCRT_EXPORT const CFRunLoopMode kCFRunLoopDefaultMode;

OBJCRT_EXPORT CFRunLoopRef CFRunLoopGetCurrent(void);
OBJCRT_EXPORT CFRunLoopRef CFRunLoopGetMain(void);
OBJCRT_EXPORT void CFRunLoopRun(void);
OBJCRT_EXPORT CFRunLoopRunResult CFRunLoopRunInMode(CFRunLoopMode mode, double seconds,
                                                    bool return_after_source);
OBJCRT_EXPORT void CFRunLoopStop(CFRunLoopRef loop);

#endif
