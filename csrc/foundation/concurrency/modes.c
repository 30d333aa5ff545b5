/* modes.c: run loop modes. Their names are interned as selectors, so they compare with no message.
 */
#include "run_loop.h"

OBJCRT_DEFINE_STRING(NSDefaultRunLoopMode, "kCFRunLoopDefaultMode");
OBJCRT_DEFINE_STRING(NSRunLoopCommonModes, "kCFRunLoopCommonModes");
const CFRunLoopMode kCFRunLoopDefaultMode =
    (CFRunLoopMode) & (struct objcrt_constant_string)OBJCRT_STRING_INIT("kCFRunLoopDefaultMode");

enum { MOST_MODES = 64 };

static SEL mode_names[MOST_MODES]; /* the first is the default mode's, and stays null */

mode_set mode_named(id name)
{
    if (objcrt_equal(name, NSDefaultRunLoopMode) || objcrt_equal(name, NSRunLoopCommonModes))
        return DEFAULT_MODE;
    OBJCRT_UTF8(text, name);
    SEL interned = sel_registerName(text.bytes);
    for (unsigned i = 1; i < MOST_MODES; i++) {
        SEL known = __sync_val_compare_and_swap(&mode_names[i], NULL, interned);
        if (known == NULL || known == interned)
            return (mode_set)1 << i;
    }
    objcrt_raise(NSInvalidArgumentException,
                 "no room for the run loop mode \"%@\": a process may have %d", name, MOST_MODES);
}

id mode_name(mode_set mode)
{
    if (mode == DEFAULT_MODE)
        return NSDefaultRunLoopMode;
    return NSStringFromSelector(
        __atomic_load_n(&mode_names[__builtin_ctzll(mode)], __ATOMIC_ACQUIRE));
}
