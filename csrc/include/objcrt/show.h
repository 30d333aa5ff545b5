/* show.h: draws a view of pyobjrt.inspect from compiled code, such as SHOW(isa, p) or SHOW(pool).
 *
 * Python does the drawing, so it works in a notebook's cells and under `pyobjrt run`. */
#ifndef OBJCRT_SHOW_H
#define OBJCRT_SHOW_H

#include <objc/hashtable2.h>
#include <objc/maptable.h>
#include <stdint.h>
#include <stdio.h>

/* What the value is. An object, a class and a block are all OBJCRT_SHOW_OBJECT. */
enum { OBJCRT_SHOW_OBJECT, OBJCRT_SHOW_TEXT, OBJCRT_SHOW_HASH_TABLE, OBJCRT_SHOW_MAP_TABLE };

/* Whoever loads the image may supply this. The caller's variables are found from the last two. */
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((weak)) void
    objcrt_show_hook(const char *view, const char *expression, uintptr_t value, int kind,
                     const void *frame, const void *return_address);

__attribute__((noinline, unused)) static void
objcrt_show(const char *view, const char *expression, uintptr_t value, int kind, const void *frame)
{
    if (objcrt_show_hook)
        objcrt_show_hook(view, expression, value, kind, frame, __builtin_return_address(0));
    else
        (void)fprintf(stderr, "SHOW(%s) works only in a cell or under `pyobjrt run`\n", view);
}

#define OBJCRT_SHOW_KIND(...)                                                                      \
    _Generic((__VA_ARGS__),                                                                        \
        char *: OBJCRT_SHOW_TEXT,                                                                  \
        const char *: OBJCRT_SHOW_TEXT,                                                            \
        NXHashTable *: OBJCRT_SHOW_HASH_TABLE,                                                     \
        NXMapTable *: OBJCRT_SHOW_MAP_TABLE,                                                       \
        default: OBJCRT_SHOW_OBJECT)

#define SHOW(view, ...)                                                                            \
    objcrt_show(#view, "" #__VA_ARGS__, 0 __VA_OPT__(+(uintptr_t)(__VA_ARGS__)),                   \
                0 __VA_OPT__(+OBJCRT_SHOW_KIND(__VA_ARGS__)), __builtin_frame_address(0))

#endif
