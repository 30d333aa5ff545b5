/* text.c: spans, and building text in a run. */
#include "text.h"

#include <pthread.h>

uint32_t span_next(span text, size_t *index)
{
    uint32_t unit = span_at(text, (*index)++);
    if ((unit & 0xfc00) != 0xd800 || *index == text.length ||
        (span_at(text, *index) & 0xfc00) != 0xdc00)
        return unit;
    return 0x10000 + ((unit & 0x3ff) << 10 | (span_at(text, (*index)++) & 0x3ff));
}

size_t span_count_pairs(span text)
{
    size_t pairs = 0;
    for (size_t index = 0; text.is_wide && index < text.length;)
        pairs += span_next(text, &index) > 0xffff;
    return pairs;
}

bool span_is_ascii(span text)
{
    unichar bits = 0;
    for (size_t i = 0; text.is_wide && i < text.length && bits < 0x80; i++)
        bits |= span_at(text, i);
    return bits < 0x80;
}

bool span_equal(span a, span b)
{
    if (a.length != b.length)
        return false;
    if (a.is_wide == b.is_wide)
        return memcmp(a.units, b.units, a.length << a.is_wide) == 0;
    for (size_t i = 0; i < a.length; i++) {
        if (span_at(a, i) != span_at(b, i))
            return false;
    }
    return true;
}

/* Wide ASCII must hash as narrow does, so high bytes count only where there are any. */
NSUInteger span_hash(span text)
{
    if (!text.is_wide)
        return hash_bytes(text.units, text.length);
    uint64_t hash = hash_mix(0, text.length);
    for (size_t done = 0; done < text.length; done += 8) {
        uint64_t low = 0, high = 0;
        for (size_t i = MIN(done + 8, text.length); i > done; i--) {
            low = low << 8 | (span_at(text, i - 1) & 0xff);
            high = high << 8 | span_at(text, i - 1) >> 8;
        }
        hash = hash_mix(hash, low);
        if (high)
            hash = hash_mix(hash, high);
    }
    return hash;
}

void span_copy(span text, void *out, bool is_wide)
{
    if (text.is_wide == is_wide) {
        memcpy(out, text.units, text.length << is_wide);
        return;
    }
    for (size_t i = 0; i < text.length; i++) {
        if (is_wide)
            ((unichar *)out)[i] = span_at(text, i);
        else
            ((char *)out)[i] = (char)span_at(text, i);
    }
}

/* Makes the run able to hold the text, and returns its width. */
static size_t width_for(struct run **run, span text)
{
    span old = span_of_run(*run);
    if (old.is_wide || span_is_ascii(text))
        return 1 << old.is_wide;
    struct run *wide = NULL;
    span_copy(old, run_extend(&wide, sizeof(unichar), old.length), true);
    run_drop(run);
    *run = wide;
    return sizeof(unichar);
}

void text_replace(struct run **run, NSRange range, span text)
{
    size_t width = width_for(run, text);
    span_copy(text, run_splice(run, width, range, text.length), width > 1);
}

void text_add(struct run **run, span text)
{
    size_t width = width_for(run, text);
    span_copy(text, run_extend(run, width, text.length), width > 1);
}

void text_add_code_point(struct run **run, uint32_t code_point)
{
    unichar units[2] = {(unichar)code_point};
    if (code_point > 0xffff) {
        units[0] = (unichar)(0xd800 | (code_point - 0x10000) >> 10);
        units[1] = (unichar)(0xdc00 | (code_point & 0x3ff));
    }
    text_add(run, (span){units, code_point > 0xffff ? 2 : 1, true});
}

void text_add_repeated(struct run **run, char ascii, size_t count)
{
    char chunk[64];
    memset(chunk, ascii, sizeof chunk);
    for (size_t done = 0; done < count; done += sizeof chunk)
        text_add(run, (span){chunk, MIN(count - done, sizeof chunk), false});
}

void text_add_description(struct run **run, id object)
{
    id description = string_is_plain(object) ? object : SEND(id, object, "description");
    TEXT_FOR(text, description ? description : OBJCRT_STRING("(null)"), object,
             OBJCRT_SEL("description"));
    text_add(run, text);
}

static locale_t fixed_locale;

static void make_locale(void)
{
    fixed_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!fixed_locale) /* glibc before 2.35 may lack it; only ASCII has case then */
        fixed_locale = newlocale(LC_ALL_MASK, "C", NULL);
}

locale_t text_locale(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_locale);
    return fixed_locale;
}
