/* folding.h: the form in which strings are compared and searched, under a set of options. */
#ifndef FOUNDATION_FOLDING_H
#define FOUNDATION_FOLDING_H

#include "foundation/unicode/icu.h"

/* Beside NSStringCompareOptions: the locale has a dotless i, so I is not i's capital. */
enum { FOLD_TURKIC = 1 << 30 };

/* Raises for an option that Apple does not have. Adds FOLD_TURKIC if the locale calls for it. */
NSStringCompareOptions checked_options(id self, SEL cmd, NSStringCompareOptions options, id locale);

/* Whether ASCII folds to ASCII, unit for unit. */
static inline bool folds_ascii_simply(NSStringCompareOptions options)
{
    return !(options & FOLD_TURKIC);
}

static inline unichar fold_ascii(unichar unit, NSStringCompareOptions options)
{
    return options & NSCaseInsensitiveSearch && (unichar)(unit - 'A') < 26 ? unit | 0x20 : unit;
}

/* Whether a code point belongs with the one before it, as an accent does. */
bool is_combining_slowly(uint32_t code_point);

static inline bool is_combining(uint32_t code_point)
{
    return code_point >= 0x300 && is_combining_slowly(code_point);
}

struct folding {
    struct utf16 buffers[2];
};

static inline void folding_close(struct folding *folding)
{
    utf16_close(&folding->buffers[0]);
    utf16_close(&folding->buffers[1]);
}

#define FOLDING(name)                                                                              \
    OBJCRT_CLEANUP(folding_close) struct folding name;                                             \
    name.buffers[0].allocated = name.buffers[1].allocated = NULL

/* The text, decomposed unless the options say literal, and without whatever they ignore. The result
 * lasts until `scratch` is used again. */
span span_fold(struct folding *scratch, span text, NSStringCompareOptions options);

#endif
