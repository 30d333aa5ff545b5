/* root.h: what NSObject shares with the protocol classes and with the compiler's shortcuts. */
#ifndef RUNTIME_ROOT_H
#define RUNTIME_ROOT_H

#include "runtime/memory/isa.h"

static inline bool has_default_core(id object)
{
    return likely(class_fast_flags(class_of(object)) & OBJCRT_FAST_HAS_DEFAULT_CORE);
}

void do_nothing(id self, SEL cmd);
id return_self(id self, SEL cmd);
id return_nil(id self, SEL cmd);
BOOL return_yes(id self, SEL cmd);
BOOL return_no(id self, SEL cmd);
uintptr_t endless_retain_count(id self, SEL cmd);

#define ZONE "^{_NSZone=}"

/* The counting methods of what lives for ever. */
/* clang-format off */
#define IMMORTAL_METHODS \
    METHOD("retain", "@16@0:8", return_self, .leaf = true), \
    METHOD("release", "Vv16@0:8", do_nothing, .leaf = true), \
    METHOD("autorelease", "@16@0:8", return_self, .leaf = true), \
    METHOD("retainCount", "Q16@0:8", endless_retain_count, .leaf = true), \
    METHOD("_tryRetain", "c16@0:8", return_yes, .leaf = true), \
    METHOD("_isDeallocating", "c16@0:8", return_no, .leaf = true), \
    METHOD("allowsWeakReference", "c16@0:8", return_yes, .leaf = true), \
    METHOD("retainWeakReference", "c16@0:8", return_yes, .leaf = true), \
    METHOD("dealloc", "v16@0:8", do_nothing, .leaf = true), \
    METHOD("copy", "@16@0:8", return_self, .leaf = true), \
    METHOD("copyWithZone:", "@24@0:8" ZONE "16", return_self, .opaque = ARG(2), .leaf = true)
/* clang-format on */

#endif
