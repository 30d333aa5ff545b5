/* text.c: spans, and building text in a run. */
#include "text.h"

#include <pthread.h>

/* Loops over units go by blocks of a fixed size, which compilers turn into vector code. */
enum { BLOCK = 32 };

static inline unichar block_bits(const unichar *units)
{
    unichar bits = 0;
    for (size_t i = 0; i < BLOCK; i++)
        bits |= units[i];
    return bits;
}

size_t span_count_pairs(span text)
{
    const unichar *units = text.units;
    size_t pairs = 0;
    for (size_t start = 0; text.is_wide && start < text.length; start += BLOCK) {
        if (start + BLOCK <= text.length) {
            unichar has_high = 0;
            for (size_t i = 0; i < BLOCK; i++)
                has_high |= (units[start + i] & 0xfc00) == 0xd800;
            if (!has_high)
                continue;
        }
        for (size_t i = start; i < start + BLOCK && i + 1 < text.length; i++)
            pairs += paired(units[i], units[i + 1]) != 0;
    }
    return pairs;
}

size_t ascii_prefix(const char *bytes, size_t length)
{
    size_t done = 0;
    for (; done + 2 * BLOCK <= length; done += 2 * BLOCK) {
        uint8_t bits = 0;
        for (size_t i = 0; i < 2 * BLOCK; i++)
            bits |= (uint8_t)bytes[done + i];
        if (bits & 0x80)
            break;
    }
    while (done + 8 <= length && !(load_word(bytes + done) & HIGH_BITS))
        done += 8;
    while (done < length && (uint8_t)bytes[done] < 0x80)
        done++;
    return done;
}

bool units_are_ascii(const unichar *units, size_t length)
{
    size_t done = 0;
    while (done + BLOCK <= length && block_bits(units + done) < 0x80)
        done += BLOCK;
    while (done < length && units[done] < 0x80)
        done++;
    return done == length;
}

size_t span_common_prefix(span a, span b)
{
    enum { PAGE = 1024 };
    size_t length = MIN(a.length, b.length), done = 0;
    if (a.is_wide == b.is_wide) {
        const char *x = a.units, *y = b.units;
        size_t size = length << a.is_wide;
        while (done + PAGE <= size && memcmp(x + done, y + done, PAGE) == 0)
            done += PAGE;
        for (; done + 8 <= size; done += 8) {
            uint64_t differences = load_word(x + done) ^ load_word(y + done);
            if (differences)
                return (done + __builtin_ctzll(differences) / 8) >> a.is_wide;
        }
        done >>= a.is_wide;
    }
    while (done < length && span_at(a, done) == span_at(b, done))
        done++;
    return done;
}

/* Wide ASCII must hash as narrow does. */
NSUInteger span_hash(span text)
{
    if (!text.is_wide || !span_is_ascii(text))
        return hash_bytes(text.units, text.length << text.is_wide);
    FREED char *narrow = allocate(text.length, 1);
    span_copy(text, narrow, false);
    return hash_bytes(narrow, text.length);
}

#define DEFINE_CONVERSION(function, From, To)                                                      \
    void function(const From *restrict from, To *restrict to, size_t length)                       \
    {                                                                                              \
        size_t done = 0;                                                                           \
        for (; done + BLOCK <= length; done += BLOCK) {                                            \
            for (size_t i = 0; i < BLOCK; i++)                                                     \
                to[done + i] = (To)from[done + i];                                                 \
        }                                                                                          \
        for (; done + 8 <= length; done += 8) {                                                    \
            for (size_t i = 0; i < 8; i++)                                                         \
                to[done + i] = (To)from[done + i];                                                 \
        }                                                                                          \
        for (; done < length; done++)                                                              \
            to[done] = (To)from[done];                                                             \
    }
DEFINE_CONVERSION(units_widen, uint8_t, unichar)
DEFINE_CONVERSION(units_narrow, unichar, uint8_t)

/* Makes the run able to hold the text, and returns its width. */
static size_t width_for(struct vector **run, span text)
{
    span old = span_of_vector(*run);
    if (old.is_wide || span_is_ascii(text))
        return 1 << old.is_wide;
    struct vector *wide = NULL;
    span_copy(old, vector_extend(&wide, sizeof(unichar), old.length), true);
    vector_drop(run);
    *run = wide;
    return sizeof(unichar);
}

void text_replace(struct vector **run, NSRange range, span text)
{
    size_t width = width_for(run, text);
    span_copy(text, vector_splice(run, width, range, text.length), width > 1);
}

void text_add_converting(struct vector **run, span text)
{
    size_t width = width_for(run, text);
    span_copy(text, vector_extend(run, width, text.length), width > 1);
}

void text_add_code_point(struct vector **run, uint32_t code_point)
{
    if (code_point < 0x80 && !span_of_vector(*run).is_wide) {
        *(char *)vector_extend(run, 1, 1) = (char)code_point;
        return;
    }
    unichar units[2] = {(unichar)code_point};
    if (code_point > 0xffff) {
        units[0] = (unichar)(0xd800 | (code_point - 0x10000) >> 10);
        units[1] = (unichar)(0xdc00 | (code_point & 0x3ff));
    }
    text_add(run, (span){units, code_point > 0xffff ? 2 : 1, true});
}

void text_add_repeated(struct vector **run, char ascii, size_t count)
{
    char chunk[64];
    memset(chunk, ascii, sizeof chunk);
    for (size_t done = 0; done < count; done += sizeof chunk)
        text_add(run, (span){chunk, MIN(count - done, sizeof chunk), false});
}

/* It asks the class and not the object, which may be a mock that expects no such question. */
void text_add_description_in(struct vector **run, id object, id locale)
{
    id description = object;
    if (!string_is_plain(object))
        description =
            class_respondsToSelector(object_getClass(object), OBJCRT_SEL("descriptionWithLocale:"))
                ? SEND(id, object, "descriptionWithLocale:", locale)
                : SEND(id, object, "description");
    TEXT_FOR(text, description ? description : OBJCRT_STRING("(null)"), object,
             OBJCRT_SEL("description"));
    text_add(run, text);
}

static locale_t fixed_locale;

static void make_locale(void)
{
    fixed_locale = newlocale(LC_ALL_MASK, "C", NULL);
}

locale_t text_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_locale);
    return fixed_locale;
}
