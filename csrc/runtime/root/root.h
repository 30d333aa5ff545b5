/* root.h: what NSObject shares with the protocol classes and with the compiler's shortcuts. */
#ifndef RUNTIME_ROOT_H
#define RUNTIME_ROOT_H

#include "runtime/memory/isa.h"

static inline bool has_default_core(id object)
{
    return likely(class_traits(class_of(object)) & OBJCRT_CLASS_DEFAULT_CORE);
}

void do_nothing(id self, SEL cmd);
id return_self(id self, SEL cmd);
id return_nil(id self, SEL cmd);
BOOL return_yes(id self, SEL cmd);
BOOL return_no(id self, SEL cmd);
uintptr_t endless_retain_count(id self, SEL cmd);

#define M OBJCRT_METHOD
#define ZONE "^{_NSZone=}"

/* The counting methods of what lives for ever. */
#define IMMORTAL_METHODS                                                                           \
    M("retain", "@16@0:8", return_self), M("release", "Vv16@0:8", do_nothing),                     \
        M("autorelease", "@16@0:8", return_self),                                                  \
        M("retainCount", "Q16@0:8", endless_retain_count), M("_tryRetain", "c16@0:8", return_yes), \
        M("_isDeallocating", "c16@0:8", return_no),                                                \
        M("allowsWeakReference", "c16@0:8", return_yes),                                           \
        M("retainWeakReference", "c16@0:8", return_yes), M("dealloc", "v16@0:8", do_nothing),      \
        M("copy", "@16@0:8", return_self), M("copyWithZone:", "@24@0:8" ZONE "16", return_self)

#endif
