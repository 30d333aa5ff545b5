/* calendar.h: a cursor that moves about in an NSCalendar. */
#ifndef FOUNDATION_CALENDAR_H
#define FOUNDATION_CALENDAR_H

#include "date_components.h"

/* ICU's calendar at a whole second, and the rest of that second. Once `status` shows a failure,
 * nothing moves it, and what it gives means nothing. */
struct cursor {
    struct pooled_handle *lease;
    UCalendar *icu;
    double fraction;
    UErrorCode status;
};

/* A zone that is not nil takes the place of the calendar's own. */
void cursor_open(struct cursor *cursor, id calendar, id zone);
void cursor_close(struct cursor *cursor);

#define CURSOR_IN(name, zone)                                                                      \
    OBJCRT_CLEANUP(cursor_close) struct cursor name = {0};                                         \
    cursor_open(&name, self, (zone))

/* Declares a cursor of the receiver's, at a date. */
#define CURSOR_AT(name, date)                                                                      \
    double name##_origin = date_seconds(self, cmd, (date));                                        \
    CURSOR_IN(name, nil);                                                                          \
    cursor_move(&name, name##_origin)

void cursor_move(struct cursor *cursor, double seconds);
double cursor_seconds(struct cursor *cursor);

/* Nil after a failure. */
id cursor_date(struct cursor *cursor);

NSInteger cursor_get(struct cursor *cursor, enum unit unit);
void cursor_add(struct cursor *cursor, enum unit unit, NSInteger amount, bool wraps);

/* The last value that a unit has in the month or year of the cursor. */
NSInteger cursor_last(struct cursor *cursor, enum unit unit);

/* Moves back to the first moment of the year, day or other unit that it is in. */
void cursor_truncate(struct cursor *cursor, enum unit unit);

/* Moves on to the first moment of the next. */
void cursor_advance(struct cursor *cursor, enum unit unit);

/* Moves to a time on the clock in the same day. ICU's attributes settle one that is skipped or
 * repeated. */
void cursor_set_clock(struct cursor *cursor, int hour, int minute, int second);

#endif
