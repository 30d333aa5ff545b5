/* locale.h: what other classes need of a locale. */
#ifndef FOUNDATION_LOCALE_H
#define FOUNDATION_LOCALE_H

#include "foundation/support/record.h"
#include "foundation/unicode/icu.h"
#include <Foundation/NSLocale.h>

OBJCRT_DECLARE_CLASS(NSLocale);
OBJCRT_DECLARE_CLASS(NSFormatter);

/* They are never freed, and making them does not load ICU. */
id locale_current(void);
id locale_posix(void);

/* An identifier as ICU takes it, cut to ICU's limit. */
struct locale_name {
    char text[157];
};

/* Nil is the root locale, whose name is empty. It raises for an object that is no NSLocale. */
struct locale_name locale_name(id locale);

/* The same, with the calendar of that identifier unless it is nil. */
struct locale_name locale_name_with_calendar(id locale, id calendar_identifier);

/* A UCollator, whose strength, case level and numeric order the caller sets. */
struct pooled_handle *locale_lease_collator(id locale);

/* Appends a number that printf wrote, with the locale's digits and separators. */
void text_add_localized_number(struct vector **run, span printed, id locale);

#endif
