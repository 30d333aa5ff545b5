/* classes.c: blocks as objects. NSBlock has a subclass for each place that a block can live. */
#include "runtime/blocks/block.h"

#include <objcrt/fault.h>
#include <objcrt/rows.h>
#include <string.h>

bool block_counting_was_changed;

static id block_refuse_alloc(Class cls, SEL cmd)
{
    objcrt_fail(OBJCRT_FAULT_MISUSE, cls, cmd, "+[%s %s]: only a block literal can make a block",
                class_getName(cls), sel_getName(cmd));
}

/* For a heap block this is also retain. */
static id block_copy(id self, SEL cmd)
{
    return _Block_copy(self);
}

/* Such a result may need memory from the caller, or be left on the x87 stack. */
static bool is_bulky(const char *type)
{
    return *type && strchr("{(Dj", *type);
}

static void block_invoke(struct Block_layout *self, SEL cmd)
{
    struct objc_method call = {.types = _Block_signature(self)};
    if (call.types && (method_getNumberOfArguments(&call) > 1 || is_bulky(call.types)))
        objcrt_fail(OBJCRT_FAULT_MISUSE, self, cmd,
                    "-[NSBlock invoke] passes no arguments and takes no result, but the block's "
                    "signature is %s",
                    call.types);
    OBJCRT_CAST(void (*)(void *), self->invoke)(self);
}

static BOOL block_try_retain(id self, SEL cmd)
{
    return _Block_tryRetain(self);
}

static BOOL block_is_deallocating(id self, SEL cmd)
{
    return _Block_isDeallocating(self);
}

static BOOL block_allows_weak_reference(id self, SEL cmd)
{
    return !_Block_isDeallocating(self);
}

/* Global and stack blocks are not counted. */

static id uncounted_self(id self, SEL cmd)
{
    return self;
}

static void uncounted_release(id self, SEL cmd) {}

static unsigned long uncounted_retain_count(id self, SEL cmd)
{
    return 1;
}

/* clang-format off */
#define UNCOUNTED_METHODS OBJCRT_METHODS( \
    METHOD("retain", "@16@0:8", uncounted_self, .leaf = true), \
    METHOD("autorelease", "@16@0:8", uncounted_self, .leaf = true), \
    METHOD("release", "Vv16@0:8", uncounted_release, .leaf = true), \
    METHOD("retainCount", "Q16@0:8", uncounted_retain_count, .leaf = true))
/* clang-format on */

static void heap_release(id self, SEL cmd)
{
    _Block_release(self);
}

static unsigned long heap_retain_count(struct Block_layout *self, SEL cmd)
{
    return block_retain_count(self);
}

static void heap_note_runtime_state(struct Block_layout *self, SEL cmd)
{
    block_note_runtime_state(self);
}

OBJCRT_DECLARE_CLASS(NSBlock);

/* clang-format off */
OBJCRT_DEFINE_CLASS(NSBlock, NSObject, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("copy", "@16@0:8", block_copy),
         METHOD("copyWithZone:", "@24@0:8^{_NSZone=}16", block_copy, .opaque = ARG(2)),
         METHOD("invoke", "v16@0:8", block_invoke),
         METHOD("_tryRetain", "c16@0:8", block_try_retain),
         METHOD("retainWeakReference", "c16@0:8", block_try_retain),
         METHOD("_isDeallocating", "c16@0:8", block_is_deallocating),
         METHOD("allowsWeakReference", "c16@0:8", block_allows_weak_reference))),
    (.methods = OBJCRT_METHODS(
         METHOD("allocWithZone:", "@24@0:8^{_NSZone=}16", block_refuse_alloc, .opaque = ARG(2)))));

OBJCRT_DEFINE_CLASS(__NSGlobalBlock__, NSBlock, sizeof(Class),
    (.methods = UNCOUNTED_METHODS),
    ());
OBJCRT_DEFINE_CLASS(__NSStackBlock__, NSBlock, sizeof(Class),
    (.methods = UNCOUNTED_METHODS),
    ());

OBJCRT_DEFINE_CLASS(__NSMallocBlock__, NSBlock, sizeof(Class),
    (.methods = OBJCRT_METHODS(
         METHOD("retain", "@16@0:8", block_copy),
         METHOD("release", "Vv16@0:8", heap_release),
         METHOD("retainCount", "Q16@0:8", heap_retain_count, .leaf = true),
         METHOD("_setWeaklyReferenced", "v16@0:8", heap_note_runtime_state),
         METHOD("_noteAssociatedObjects", "v16@0:8", heap_note_runtime_state),
         METHOD("_noteHostState", "v16@0:8", heap_note_runtime_state))),
    ());
/* clang-format on */

OBJCRT_NONLAZY_CLASS(__NSGlobalBlock__);
OBJCRT_NONLAZY_CLASS(__NSStackBlock__);
OBJCRT_NONLAZY_CLASS(__NSMallocBlock__);
