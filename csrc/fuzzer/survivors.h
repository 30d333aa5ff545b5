/* survivors.h: the objects that a run made and that are still alive after it.
 *
 * Judging them takes a scan of the whole process, so a search only picks the runs that deserve one.
 */
#ifndef FUZZER_SURVIVORS_H
#define FUZZER_SURVIVORS_H

#include <stdbool.h>

void survivors_prepare(void);
void survivors_begin_run(void);
void survivors_end_run(void);

/* Whether there are any, and nothing that the caller did accounts for them. */
bool may_have_leaked(void);

/* It may run the program again, and shorten it. `is_novel` says that it reached new code. */
bool leaves_unusual_survivors(bool is_novel);

/* Notes each ivar of this run's objects that still points to a dead one. */
void note_dangling_ivars(const void *dead);

/* Whether the last run left something going that would disturb the next. */
bool leaves_activity(void);

#endif
