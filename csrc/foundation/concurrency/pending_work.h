/* pending_work.h: the count, for objcrt_has_pending_work, of work that is on no queue or run loop
 * but will lead to some: threads, operations, and one-shot timers on the dispatch clock. */
#ifndef FOUNDATION_PENDING_WORK_H
#define FOUNDATION_PENDING_WORK_H

/* End one only after submitting whatever follows from it. */
void pending_work_begin(void);
void pending_work_end(void);

#endif
