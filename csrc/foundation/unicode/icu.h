/* icu.h: calling ICU, which is loaded when it is first needed.
 *
 * Linking it would add half again to the start of every native program, and most never leave ASCII.
 * So Foundation does not link it: write ICU(u_strToUpper)(...), and the first such call opens
 * lib/icu.so, an empty library that depends on ICU's, and fills in every call site at once. That
 * takes the dynamic loader's lock, so a method that calls ICU is never a leaf.
 *
 * Use nothing newer than ICU 60, which release wheels are built with. */
#ifndef FOUNDATION_ICU_H
#define FOUNDATION_ICU_H

#include "foundation/strings/text.h"
#include <unicode/utypes.h>

struct icu_call_site {
    const char *symbol;
    void *function;
};

/* Raises if ICU cannot be loaded. */
void icu_load(void) __attribute__((cold));

static inline void *icu_function(struct icu_call_site *site)
{
    if (objcrt_unlikely(!__atomic_load_n(&site->function, __ATOMIC_ACQUIRE)))
        icu_load();
    return __atomic_load_n(&site->function, __ATOMIC_RELAXED);
}

/* ICU's headers add the version to each name, so it is expanded before it is quoted. */
#define ICU(name) ICU_VERSIONED(name)
#define ICU_VERSIONED(name)                                                                        \
    (__extension__({                                                                               \
        static struct icu_call_site site OBJCRT_IN_SECTION(icu_calls) = {#name, NULL};             \
        (__typeof__(&name))icu_function(&site);                                                    \
    }))

/* Raises for a failure, naming what was being done. */
void icu_require(UErrorCode status, const char *activity);

/* The value of a call that should not fail. Its last argument is &status. */
#define ICU_CHECKED(activity, call)                                                                \
    (__extension__({                                                                               \
        UErrorCode status = U_ZERO_ERROR;                                                          \
        __auto_type checked = (call);                                                              \
        icu_require(status, activity);                                                             \
        checked;                                                                                   \
    }))

/* Text in the form that ICU takes. It is not ended by a NUL. */
struct utf16 {
    const UChar *at;
    int32_t length;
    UChar *allocated;
    UChar small[128];
};

/* Makes room for that many units, to be written. */
UChar *utf16_reserve(struct utf16 *buffer, size_t length);
void utf16_open(struct utf16 *buffer, span text);

static inline void utf16_close(struct utf16 *buffer)
{
    free(buffer->allocated);
}

#define UTF16_BUFFER(name)                                                                         \
    OBJCRT_CLEANUP(utf16_close) struct utf16 name;                                                 \
    name.allocated = NULL
#define UTF16(name, text)                                                                          \
    UTF16_BUFFER(name);                                                                            \
    utf16_open(&name, (text))
#define UTF16_OF(name, string)                                                                     \
    TEXT_FOR(name##_text, string, nil, NULL);                                                      \
    UTF16(name, name##_text)

/* Makes a call that writes UTF-16 to `out`, of size `capacity`, and sets `status`; and makes it
 * again if `guess` units were too few. The text is left in the buffer. It gives false on failure.
 */
#define ICU_FILL(buffer, guess, call)                                                              \
    (__extension__({                                                                               \
        UErrorCode status;                                                                         \
        int32_t capacity, written = (int32_t)MIN(MAX((size_t)(guess), 128ul), (size_t)MAX_LENGTH); \
        do {                                                                                       \
            UChar *out = utf16_reserve(&(buffer), capacity = written);                             \
            status = U_ZERO_ERROR;                                                                 \
            written = (call);                                                                      \
        } while (status == U_BUFFER_OVERFLOW_ERROR && written > capacity);                         \
        (buffer).length = U_SUCCESS(status) ? written : 0;                                         \
        U_SUCCESS(status);                                                                         \
    }))

static inline span span_of_utf16(const struct utf16 *buffer)
{
    return (span){buffer->at, (size_t)buffer->length, true};
}

/* The same, giving an autoreleased string, or nil on failure. */
#define ICU_STRING(call) ICU_LONG_STRING(0, call)
#define ICU_LONG_STRING(guess, call)                                                               \
    (__extension__({                                                                               \
        UTF16_BUFFER(filled);                                                                      \
        ICU_FILL(filled, guess, call) ? string_from_span(span_of_utf16(&filled)) : nil;            \
    }))

/* The same, for a call that writes a short ASCII name. An empty one gives nil too. */
#define ICU_NAME(call)                                                                             \
    (__extension__({                                                                               \
        enum { capacity = 512 };                                                                   \
        char out[capacity];                                                                        \
        UErrorCode status = U_ZERO_ERROR;                                                          \
        int32_t written = (call);                                                                  \
        U_SUCCESS(status) && written > 0 ? objc_autorelease(objcrt_string_new(out, written))       \
                                         : nil;                                                    \
    }))

/* An autoreleased array of what an enumeration gives. It closes the enumeration. */
struct UEnumeration;
id array_from_enumeration(struct UEnumeration *names);

#endif
