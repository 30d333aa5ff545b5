/* mach/mach.h: Mach's clock and plain types. Its calls on tasks and memory are absent. */
#if __has_include_next(<mach/mach.h>)
#include_next <mach/mach.h> /* a ported program may bring a fuller one */
#elif !defined(OBJCRT_MACH_MACH_H)
#define OBJCRT_MACH_MACH_H

#include <mach/mach_time.h>
#include <pthread/darwin.h>
#include <unistd.h>

typedef int boolean_t, integer_t;
typedef unsigned int natural_t;
typedef uintptr_t vm_address_t, vm_offset_t, vm_size_t;
typedef mach_port_t thread_t;

#define KERN_FAILURE 5
#define vm_page_size ((vm_size_t)getpagesize())
#define mach_thread_self() pthread_mach_thread_np(pthread_self())

#endif
