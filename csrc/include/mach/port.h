/* mach/port.h: the type that names a thread. There are no Mach ports. */
#if __has_include_next(<mach/port.h>)
#include_next <mach/port.h> /* a ported program may bring a fuller one */
#elif !defined(OBJCRT_MACH_PORT_H)
#define OBJCRT_MACH_PORT_H

typedef unsigned int mach_port_t;
#define MACH_PORT_NULL 0

#endif
