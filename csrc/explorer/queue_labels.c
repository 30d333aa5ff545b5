#include "explorer/queue_labels.h"

#include <dispatch/dispatch.h>
#include <string.h>

static char labels[UINT8_MAX + 1][sizeof pasts->queue];
static size_t count = 1;

static uint8_t number_of(const char *label)
{
    for (size_t number = 0; number < count; number++)
        if (strcmp(labels[number], label) == 0)
            return (uint8_t)number;
    if (count > UINT8_MAX)
        return 0;
    memcpy(labels[count], label, sizeof *labels);
    return (uint8_t)count++;
}

uint8_t current_queue_number(struct past *past)
{
    const char *own = dispatch_queue_get_label(DISPATCH_CURRENT_QUEUE_LABEL);
    if (own != past->numbered_label) {
        char label[sizeof *labels];
        get_current_queue_label(label, sizeof label);
        past->numbered_label = own;
        past->queue_number = number_of(label);
    }
    return past->queue_number;
}

const char *label_of_queue_number(uint8_t number)
{
    return labels[number];
}
