/* modes.c: run loop modes. Their names are interned as selectors, so they compare with no message.
 */
#include "run_loop.h"

#define DEFAULT_NAME "kCFRunLoopDefaultMode"
#define COMMON_NAME "kCFRunLoopCommonModes"

static struct objcrt_constant_string default_name = OBJCRT_STRING_INIT(DEFAULT_NAME),
                                     common_name = OBJCRT_STRING_INIT(COMMON_NAME);

OBJCRT_EXPORT NSString *const NSDefaultRunLoopMode, *const NSRunLoopCommonModes;
NSString *const NSDefaultRunLoopMode = (id)&default_name;
NSString *const NSRunLoopCommonModes = (id)&common_name;
const CFRunLoopMode kCFRunLoopDefaultMode = (CFRunLoopMode)&default_name;
const CFRunLoopMode kCFRunLoopCommonModes = (CFRunLoopMode)&common_name;

enum { BUILT_IN_MODES = 2, MOST_MODES = 64 };

static SEL mode_names[MOST_MODES]; /* null for the built-in ones */

mode_set mode_named(id name)
{
    if (objcrt_equal(name, (id)&default_name))
        return DEFAULT_MODE;
    if (objcrt_equal(name, (id)&common_name))
        return COMMON_MODES;
    OBJCRT_UTF8(text, name);
    SEL interned = sel_registerName(text.bytes);
    for (unsigned i = BUILT_IN_MODES; i < MOST_MODES; i++) {
        SEL known = __sync_val_compare_and_swap(&mode_names[i], NULL, interned);
        if (known == NULL || known == interned)
            return (mode_set)1 << i;
    }
    objcrt_raise(NSInvalidArgumentException,
                 "no room for the run loop mode \"%@\": a process may have %d of its own", name,
                 MOST_MODES - BUILT_IN_MODES);
}

mode_set modes_named(id names)
{
    OBJCRT_ITEMS(items, names);
    mode_set modes = 0;
    for (size_t i = 0; i < items.count; i++)
        modes |= mode_named(items.at[i]);
    return modes;
}

id mode_name(mode_set mode)
{
    if (mode <= COMMON_MODES)
        return (id)(mode == DEFAULT_MODE ? &default_name : &common_name);
    return NSStringFromSelector(
        __atomic_load_n(&mode_names[__builtin_ctzll(mode)], __ATOMIC_ACQUIRE));
}
