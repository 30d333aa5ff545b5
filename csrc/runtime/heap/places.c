#include "runtime/heap/places.h"

#include "runtime/platform/process_memory.h"
#include <limits.h>
#include <signal.h>

static const char *symbolizer(void)
{
    const char *command = secure_getenv("OBJC_SYMBOLIZER");
    return command && *command ? command : NULL;
}

void write_place(FILE *report, place_kind kind, const void *address, size_t detail)
{
    static const char *const kinds[] = {"call", "block", "capture", "variable"};
    char path[PATH_MAX];
    uintptr_t offset;
    bool is_in_image = platform_locate(address, path, sizeof path, &offset);
    if (is_in_image && symbolizer())
        (void)fprintf(report, "\2%s\37%s\37%lu\37%zu\3", kinds[kind], path, offset, detail);
    else if (kind == PLACE_CAPTURE)
        (void)fprintf(report, "capture at +%zu", detail);
    else if (is_in_image)
        (void)fprintf(report, "%s+%#lx", basename(path), offset);
    else
        (void)fprintf(report, "%p", address);
}

void write_callers(FILE *report, const struct callers *callers, const char *indent)
{
    for (size_t i = 0; i < CALLERS_KEPT && callers->at[i]; i++) {
        (void)(i ? fprintf(report, "\n%sfrom ", indent) : fputs("at ", report));
        write_place(report, PLACE_CALL, callers->at[i], 0);
    }
}

void write_escaped(FILE *report, const char *text)
{
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        (void)fprintf(report, *byte < ' ' || *byte == 0x7f ? "\\x%02x" : "%c", *byte);
}

FILE *report_open(char **text, size_t *length)
{
    FILE *report = open_memstream(text, length);
    if (!report)
        halt("out of memory for a report");
    return report;
}

static bool print_through(const char *command, const char *text)
{
    FILE *pipe = popen(command, "we"); /* NOLINT(cert-env33-c): the user's own command */
    if (!pipe)
        return false;
    sighandler_t handler = signal(SIGPIPE, SIG_IGN);
    (void)fputs(text, pipe);
    int status = pclose(pipe); /* which is -1 if the program ignores SIGCHLD */
    (void)signal(SIGPIPE, handler);
    return status <= 0;
}

void report_print(const char *text)
{
    flush_before_abort();
    if (!symbolizer() || !print_through(symbolizer(), text))
        (void)fputs(text, stderr);
}
