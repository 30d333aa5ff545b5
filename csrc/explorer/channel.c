#include "explorer/explorer.h"

#include <execinfo.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_FIELD = 1024 };

int channel;

static char pending[1 << 16];
static size_t pending_length;

static void flush(void)
{
    for (size_t sent = 0; sent < pending_length;) {
        ssize_t count = write(channel, pending + sent, pending_length - sent);
        if (count <= 0)
            _exit(EXIT_FAILURE); /* nobody is listening */
        sent += (size_t)count;
    }
    pending_length = 0;
}

void tell(const char *format, ...)
{
    if (pending_length > sizeof pending - 2 * (size_t)LONGEST_FIELD)
        flush();
    va_list values;
    va_start(values, format);
    vsnprintf(pending + pending_length, LONGEST_FIELD, format, values);
    va_end(values);
    for (; pending[pending_length]; pending_length++)
        if (pending[pending_length] == '\xff')
            pending[pending_length] = '?';
    pending_length++;
}

struct stack current_stack(void)
{
    void *frames[MOST_FRAMES];
    struct stack stack = {0};
    for (int i = 0, count = backtrace(frames, MOST_FRAMES), kept = 0; i < count; i++)
        if (program_offset((uintptr_t)frames[i]))
            stack.frames[kept++] = program_offset((uintptr_t)frames[i]);
    return stack;
}

void tell_stack(struct stack stack)
{
    char text[LONGEST_FIELD] = "";
    for (int i = 0, length = 0; stack.frames[i]; i++)
        length += sprintf(text + length, "%u ", stack.frames[i]);
    tell("%s", text);
}

void tell_abandon(void)
{
    pending_length = 0;
}

void tell_end(void)
{
    pending[pending_length++] = '\xff';
    flush();
}
