#include "runtime/debug/options.h"

#include "runtime/support/basics.h"
#include <strings.h>

struct options options;

static const struct {
    const char *variable, *help;
    unsigned char *value;
} descriptions[] = {
#define OPTION_DESCRIPTION(name, help) {"OBJC_" #name, help, &options.name},
    RUNTIME_OPTIONS(OPTION_DESCRIPTION)
#undef OPTION_DESCRIPTION
};

enum option_value option_from_environment(const char *variable)
{
    static const char *const words_for_on[] = {"yes", "y", "true", "on", "1"};
    const char *text = secure_getenv(variable);
    if (text == NULL)
        return OPTION_OFF;
    if (strcasecmp(text, "fatal") == 0)
        return OPTION_FATAL;
    for (size_t i = 0; i < COUNT_OF(words_for_on); i++)
        if (strcasecmp(text, words_for_on[i]) == 0)
            return OPTION_ON;
    return OPTION_OFF;
}

void options_read(void)
{
    for (size_t i = 0; i < COUNT_OF(descriptions); i++)
        *descriptions[i].value = option_from_environment(descriptions[i].variable);

    LOG_IF(HELP, "Objective-C runtime debugging. Set a variable to YES to turn it on.");
    for (size_t i = 0; i < COUNT_OF(descriptions); i++) {
        LOG_IF(HELP, "%s: %s", descriptions[i].variable, descriptions[i].help);
        if (*descriptions[i].value)
            LOG_IF(PRINT_OPTIONS, "%s is set", descriptions[i].variable);
    }
}
