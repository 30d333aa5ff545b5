/* queue_labels.h: a small number for the queue that a thread is on, to keep with each access.
 *
 * Only the thread whose turn it is calls these. */
#ifndef EXPLORER_QUEUE_LABELS_H
#define EXPLORER_QUEUE_LABELS_H

#include "explorer/order.h"

/* Zero if it is on none, or if there have been too many. */
uint8_t current_queue_number(struct past *past);

const char *label_of_queue_number(uint8_t number);

#endif
