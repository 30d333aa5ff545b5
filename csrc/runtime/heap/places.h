/* places.h: addresses in a report, which only debug information can turn into names and lines.
 *
 * If OBJC_SYMBOLIZER is set, a place is written as a mark: the byte 2, four fields with 0x1f
 * between them, and the byte 3. The fields are its kind, its image's path, its address in that
 * file, and a detail. The variable holds a shell command that reads the report and prints it with
 * the marks replaced: pyobjrt/compiling/symbolizer.py. Both ends ship together, so there is no
 * version. */
#ifndef RUNTIME_HEAP_PLACES_H
#define RUNTIME_HEAP_PLACES_H

#include "runtime/heap/users_code.h"
#include <stdio.h>

typedef enum {
    PLACE_CALL,     /* a return address */
    PLACE_BLOCK,    /* a block's function */
    PLACE_CAPTURE,  /* the same, with a capture's offset as the detail */
    PLACE_VARIABLE, /* a static one */
} place_kind;

void write_place(FILE *report, place_kind kind, const void *address, size_t detail);

/* Writes the first as "at ...", and each other on a line of its own after `indent`. */
void write_callers(FILE *report, const struct callers *callers, const char *indent);

/* Users' text cannot forge a mark or move the cursor. */
void write_escaped(FILE *report, const char *text);

/* Closing the stream leaves its text in *text, for the caller to free. */
FILE *report_open(char **text, size_t *length);

/* Prints to standard error. */
void report_print(const char *text);

#endif
