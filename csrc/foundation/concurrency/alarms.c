/* alarms.c: a binary heap of deadlines, from which any entry can be removed. */
#include "scheduler.h"

#include <stdio.h>
#include <stdlib.h>

enum { SMALLEST_CAPACITY = 8 };

bool alarm_is_before(const struct alarm *first, const struct alarm *second)
{
    if (first->deadline != second->deadline)
        return first->deadline < second->deadline;
    return first->arrival < second->arrival;
}

static void resize(struct alarms *alarms, size_t capacity)
{
    alarms->heap = reallocarray(alarms->heap, capacity, sizeof(struct alarm *));
    if (alarms->heap == NULL) { /* a fault cannot be reported under the lock */
        perror("objc: scheduling a timer");
        abort();
    }
    alarms->capacity = capacity;
}

static void place(struct alarms *alarms, struct alarm *alarm, size_t index)
{
    alarms->heap[index] = alarm;
    alarm->index = index;
}

/* Moves the hole at `index` up or down to where the alarm belongs, and puts it there. */
static void settle(struct alarms *alarms, struct alarm *alarm, size_t index)
{
    struct alarm **heap = alarms->heap;
    for (; index > 0 && alarm_is_before(alarm, heap[(index - 1) / 2]); index = (index - 1) / 2)
        place(alarms, heap[(index - 1) / 2], index);
    for (size_t child; (child = 2 * index + 1) < alarms->count; index = child) {
        if (child + 1 < alarms->count && alarm_is_before(heap[child + 1], heap[child]))
            child++;
        if (!alarm_is_before(heap[child], alarm))
            break;
        place(alarms, heap[child], index);
    }
    place(alarms, alarm, index);
}

void alarms_add(struct alarms *alarms, struct alarm *alarm)
{
    static uint64_t arrivals;
    if (alarms->count == alarms->capacity)
        resize(alarms, alarms->capacity == 0 ? SMALLEST_CAPACITY : alarms->capacity * 2);
    alarm->arrival = arrivals++;
    settle(alarms, alarm, alarms->count++);
}

void alarms_remove(struct alarms *alarms, struct alarm *alarm)
{
    struct alarm *last = alarms->heap[--alarms->count];
    if (last != alarm)
        settle(alarms, last, alarm->index);
    if (alarms->capacity > SMALLEST_CAPACITY && alarms->count < alarms->capacity / 4)
        resize(alarms, alarms->capacity / 2);
}
