#include "runtime/debug/check.h"

#include "runtime/platform/platform.h"
#include <objcrt/check.h>
#include <stdarg.h>
#include <stdio.h>

void check_report(struct checker *checker, const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        halt("out of memory while checking the runtime");
    va_end(arguments);
    vector_push(&checker->problems, (struct problem){text, NULL});
}

size_t objcrt_check(void (*report)(const char *problem, void *context), void *context)
{
    struct checker checker = {0};
    if (check_classes(&checker))
        check_memory(&checker);
    objcrt_table_destroy(&checker.classes);

    size_t count = 0;
    for (size_t i = 0; i < checker.problems.count; i++) {
        struct problem problem = checker.problems.items[i];
        if (problem.unless_static == NULL || !platform_image_containing(problem.unless_static)) {
            count++;
            if (report)
                report(problem.text, context);
            else
                log_line("CHECK: %s", problem.text);
        }
        free(problem.text);
    }
    vector_clear(&checker.problems);
    return count;
}
