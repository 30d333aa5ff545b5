/* host.h: the embedding language's callbacks. Set once, then read with no lock. */
#ifndef RUNTIME_HOST_H
#define RUNTIME_HOST_H

#include <objcrt/host.h>

extern objcrt_host host;

/* Call with no runtime lock held. */
#define TELL_HOST(notice, ...) (host.notice ? host.notice(__VA_ARGS__) : (void)0)

#endif
