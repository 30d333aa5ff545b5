/* show.h: draws a view of pyobjrt.inspect from compiled code, such as SHOW(isa, p) or SHOW(pool).
 *
 * Python does the drawing, so it works in a notebook's cells and under `pyobjrt run`. */
#ifndef OBJCRT_SHOW_H
#define OBJCRT_SHOW_H

#include <stdint.h>
#include <stdio.h>

/* Whoever loads the image may supply this. */
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((weak)) void
    objcrt_show_hook(const char *view, const char *expression, uintptr_t value);

static inline void objcrt_show(const char *view, const char *expression, uintptr_t value)
{
    if (objcrt_show_hook)
        objcrt_show_hook(view, expression, value);
    else
        (void)fprintf(stderr, "SHOW(%s) works only in a cell or under `pyobjrt run`\n", view);
}

#define SHOW(view, ...) objcrt_show(#view, "" #__VA_ARGS__, 0 __VA_OPT__(+(uintptr_t)(__VA_ARGS__)))

#endif
