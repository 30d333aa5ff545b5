/* format.c: a libFuzzer target for NSString's formats.
 *
 * A format is either refused or rendered with the arguments that it asks for, and one that the C
 * library also understands must come out as it does there. */
#include <objcrt/fault.h>
#include <objcrt/foundation.h>
#include <objcrt/signature.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* Signatures are interned for ever, so only formats with this few arguments are rendered. */
enum { MAX_RENDERED = 5, FIXED = 3 };

struct trial {
    id format;
    const char *text;
    char *types;
    id result;
};

static void read_types(void *context)
{
    struct trial *trial = context;
    trial->types = objcrt_format_argument_types(trial->format);
}

/* Calls function(first, second, third, ...), with a sample of each type that the format takes. */
static void call_with_samples(const char *types, IMP function, void *result,
                              const void *const fixed[FIXED])
{
    static int small = -7;
    static long long large = -(1LL << 40);
    static double real = 1234.5678;
    static long double longer = -0.001L;
    static const void *text = "h\xc3\xa9", *wide = u"wide", *address = (void *)0x10;
    id object = OBJCRT_STRING("object");
    char encoding[16] = "QQQQ";
    void *arguments[FIXED + MAX_RENDERED] = {(void *)&fixed[0], (void *)&fixed[1],
                                             (void *)&fixed[2]};
    for (size_t i = 0; types[i]; i++) {
        static const char kinds[] = "iIqQdD*S^@", passed[] = "iiqqdDqqqq";
        void *samples[] = {&small,  &small, &large, &large,   &real,
                           &longer, &text,  &wide,  &address, &object};
        REQUIRE(strchr(kinds, types[i]));
        size_t kind = strchr(kinds, types[i]) - kinds;
        encoding[1 + FIXED + i] = passed[kind];
        arguments[FIXED + i] = samples[kind];
    }
    objcrt_signature_call(objcrt_signature_get(encoding, NULL), function, result, arguments);
}

static void render(void *context)
{
    struct trial *trial = context;
    const void *fixed[] = {OBJCRT_CLASS(NSString), OBJCRT_SEL("stringWithFormat:"), trial->format};
    call_with_samples(trial->types, OBJCRT_CAST(IMP, objc_msgSend), &trial->result, fixed);
}

static const char *past_amount(const char *text)
{
    return text + (*text == '*' ? 1 : strspn(text, "0123456789"));
}

/* C leaves an unknown conversion undefined, where NSString takes it as plain text. */
static bool has_only_known_conversions(const char *text)
{
    while ((text = strchr(text, '%'))) {
        text = past_amount(text + 1 + strspn(text + 1, "-+ #0"));
        text = *text == '.' ? past_amount(text + 1) : text;
        text += *text == 'l' || *text == 'h';
        if (!*text || !strchr("%diuxXofeEgGaA", *text++))
            return false;
    }
    return true;
}

/* Numbers alone, with no positions, and no modifiers whose meaning C leaves open. */
static bool is_plain_c(const char *text, size_t length)
{
    return strspn(text, "%-+ #0123456789.*diuxXofeEgGaAlh,") == length && !strstr(text, "*0") &&
           !strstr(text, "ll") && !strstr(text, "hh") && length && text[length - 1] != '%';
}

static void compare_with_c(const struct trial *trial)
{
    char expected[512];
    long length = 0;
    const void *fixed[] = {expected, (void *)sizeof expected, trial->text};
    call_with_samples(trial->types, OBJCRT_CAST(IMP, snprintf), &length, fixed);
    OBJCRT_UTF8(actual, trial->result);
    REQUIRE((int)length == (int)actual.length &&
            strncmp(expected, actual.bytes, sizeof expected - 1) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    void *pool = objc_autoreleasePoolPush();
    char *text = strndup((const char *)data, size);
    struct trial trial = {objcrt_string_new((const char *)data, size), text, NULL, nil};
    bool is_utf8 = trial.format;
    if (!is_utf8)
        trial.format = OBJCRT_SEND(id, objc_alloc(OBJCRT_CLASS(NSString)),
                                   "initWithBytes:length:encoding:", data, size & ~1UL, 10UL);
    objcrt_caught caught = {0};
    if (!objcrt_try(read_types, &trial, &caught)) {
        REQUIRE(objcrt_equal(OBJCRT_SEND(id, caught.object, "name"), NSInvalidArgumentException));
    } else if (strlen(trial.types) <= MAX_RENDERED) {
        REQUIRE(objcrt_try(render, &trial, &caught) && trial.result);
        if (is_utf8 && is_plain_c(text, size) && has_only_known_conversions(text))
            compare_with_c(&trial);
    }
    objc_release(caught.object);
    objc_release(trial.format);
    free(trial.types);
    free(text);
    objc_autoreleasePoolPop(pool);
    return 0;
}
