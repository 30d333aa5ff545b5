/* dlfcn.h: glibc's header, with dladdr and RTLD_DEFAULT, which Darwin declares unasked. */
#pragma GCC system_header
#include <features.h>

#ifdef __USE_GNU
#include_next <dlfcn.h>
#else
#define __USE_GNU 1
#include_next <dlfcn.h>
#undef __USE_GNU
#endif
